#include "tree/taper.hpp"

#include <vector>

#include "tree/heights.hpp"

namespace abut::detail {
namespace {

// Relative to the group's size, this exceeds what a coordinate's rounding can do to a side's line,
// whose slope `most_stoutness` bounds.
constexpr double taper_padding = 0x1p-36;
constexpr double most_stoutness = 16;

// Along the facet from its sharpest corner, which in a fan is the hub.
std::optional<Taper> frame_along(const Corners<3>& corners, double scale) {
  const auto opposite = [&](std::size_t i) {
    return max_abs(corners[(i + 2) % 3] - corners[(i + 1) % 3]);
  };
  std::size_t tip = opposite(1) < opposite(0) ? 1 : 0;
  if (opposite(2) < opposite(tip)) tip = 2;
  const Vec3 origin = scale * corners[tip];
  const Vec3 first = scale * corners[(tip + 1) % 3];
  const Vec3 base = scale * corners[(tip + 2) % 3] - first;
  if (max_abs(first - origin) < 0x1p-200) return std::nullopt;

  const Vec3 along = normalized(first - origin);
  const Vec3 rest = across(base, along);
  const Vec3 aside = max_abs(rest) > 0 ? across(normalized(rest), along) : Vec3{};
  const Vec3 side = squared_norm(aside) > 0.25 ? normalized(aside) : perpendicular(along);
  return Taper{origin, {along, side, cross(along, side)}};
}

// The third coordinate is off by one rounding of itself, and the others by a few of the offset.
std::vector<Vec3> coordinates_in(const Taper& frame, const PlacedFacets<3>& mesh, std::uint32_t box,
                                 double scale) {
  const Vec3& through = frame.axes[2];
  const DoubleDouble level = wide_dot(through, frame.origin);
  const Vec2 skew = {wide_dot(through, frame.axes[0]).high, wide_dot(through, frame.axes[1]).high};
  std::vector<Vec3> points;
  mesh.placed.tree.all_facets(box, [&](std::uint32_t facet) {
    for (const Vec3& corner : mesh.corners(facet)) {
      const Vec3 offset = scale * corner - frame.origin;
      const double x = dot(frame.axes[0], offset);
      const double y = dot(frame.axes[1], offset);
      const double height = (wide_dot(through, scale * corner) - level).high;
      points.push_back({x, y, height - (x * skew.x + y * skew.y)});
    }
    return true;
  });
  return points;
}

// The slope of z in y, by least squares: one facet's own is tilted by its rounding.
double sideways_slope(std::span<const Vec3> points, double scale) {
  Vec3 mean;
  for (const Vec3& point : points) mean = mean + point;
  mean = mean / static_cast<double>(points.size());
  Vec3 with_x;
  Vec3 with_y;
  for (const Vec3& point : points) {
    const Vec3 p = scale * (point - mean);
    with_x = with_x + p.x * p;
    with_y = with_y + p.y * p;
  }
  const double determinant = with_x.x * with_y.y - with_x.y * with_x.y;
  const double slope = with_x.x * with_y.z - with_x.y * with_x.z;
  return std::abs(slope) < determinant ? slope / determinant : 0;
}

// The values at x = 0 and x = 1 of a line above `value(point)` at all points. The lower end, or the
// first if `is_pointed`, is as low as the points of its half allow.
template <class Value>
std::array<double, 2> ceiling_of(std::span<const Vec3> points, bool is_pointed,
                                 const Value& value) {
  std::array ends = {-infinity, -infinity};
  for (const Vec3& point : points) {
    double& end = ends[point.x < 0.5 ? 0 : 1];
    end = std::max(end, value(point));
  }
  const std::size_t fixed = is_pointed || ends[0] < ends[1] ? 0 : 1;
  double rise = -infinity;
  for (const Vec3& point : points) {
    if ((point.x < 0.5) == (fixed == 0)) continue;
    rise = std::max(rise, (value(point) - ends[fixed]) / (fixed == 0 ? point.x : 1 - point.x));
  }
  ends[1 - fixed] = ends[fixed] + rise;
  return ends;
}

constexpr double section_count = std::tuple_size_v<Profile>;

// In sections from the first end.
double station_of(const Taper& taper, double along) {
  const double start = taper.ends[0].along;
  return (along - start) / (taper.ends[1].along - start) * section_count;
}

// In sections, and far more than the error of a station.
constexpr double section_padding = 0x1p-24;

std::size_t section_at(double station) {
  return static_cast<std::size_t>(std::clamp(station, 0.0, section_count - 1));
}

}  // namespace

std::optional<Taper> fit_taper(const PlacedFacets<3>& mesh, std::uint32_t box, double scale) {
  std::optional<Taper> taper = frame_along(mesh.corners(mesh.placed.tree.least_facet(box)), scale);
  if (!taper) return taper;
  std::vector<Vec3> points = coordinates_in(*taper, mesh, box, scale);
  Bounds extent = empty_bounds;
  for (const Vec3& point : points) extent = merged(extent, point);
  const double size = max_abs(extent);
  if (size > most_stoutness * (extent.max.x - extent.min.x)) return std::nullopt;

  taper->is_pointed = std::ranges::all_of(
      points, [&](const Vec3& point) { return point == Vec3{} || point.x > 0.51 * extent.max.x; });
  const double padding = taper_padding * size;
  const double start = taper->is_pointed ? 0 : extent.min.x - padding;
  const double stop = extent.max.x + padding;
  taper->shear = sideways_slope(points, unit_scale(size));
  for (auto& [x, y, z] : points) {
    x = (x - start) / (stop - start);
    z -= taper->shear * y;
  }

  const double thickness = std::max(-extent.min.z, extent.max.z) + std::abs(taper->shear) * size;
  taper->ends = {{{start}, {stop}}};
  for (const std::size_t upper : {0, 1}) {
    const double sign = upper == 1 ? 1 : -1;
    const auto sides = ceiling_of(points, taper->is_pointed, [&](auto& p) { return sign * p.y; });
    const auto faces = ceiling_of(points, taper->is_pointed, [&](auto& p) { return sign * p.z; });
    for (std::size_t end = taper->is_pointed ? 1 : 0; end < 2; ++end) {
      taper->ends[end].sides[upper] = sign * (sides[end] + padding);
      taper->ends[end].faces[upper] = sign * (faces[end] + taper_padding * thickness);
    }
  }
  return taper;
}

Profile fit_profile(const Taper& taper, const PlacedFacets<3>& mesh, std::uint32_t box,
                    double scale) {
  std::vector<Vec3> points = coordinates_in(taper, mesh, box, scale);
  double size = 0;
  double thickness = 0;
  for (Vec3& point : points) {
    size = std::max(size, max_abs(point));
    thickness = std::max(thickness, std::abs(point.z));
    point = {station_of(taper, point.x), 0, point.z - taper.shear * point.y};
  }
  Profile profile;
  profile.fill({infinity, -infinity});
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3 p = points[i];
    Vec3 q = points[i - i % 3 + (i + 1) % 3];
    if (q.x < p.x) std::swap(p, q);
    const double rate = 1 / std::max(q.x - p.x, section_padding / 1024);
    const auto height_at = [&](double x) {
      return p.z + std::clamp((x - p.x) * rate, 0.0, 1.0) * (q.z - p.z);
    };
    const std::size_t last = section_at(q.x + section_padding / 2);
    for (std::size_t k = section_at(p.x - section_padding / 2); k <= last; ++k) {
      const double first = height_at(static_cast<double>(k) - section_padding);
      const double second = height_at(static_cast<double>(k + 1) + section_padding);
      profile[k] = {std::min({profile[k][0], first, second}),
                    std::max({profile[k][1], first, second})};
    }
  }
  const double padding = taper_padding * (thickness + std::abs(taper.shear) * size);
  for (auto& [low, high] : profile) {
    low -= padding;
    high += padding;
  }
  return profile;
}

Taper section_of(const Taper& taper, const Profile& profile, double from, double to) {
  const auto& [start, stop] = taper.ends;
  Taper::End end = {
      0,
      {std::min(start.sides[0], stop.sides[0]), std::max(start.sides[1], stop.sides[1])},
      {infinity, -infinity}};
  for (std::size_t k = section_at(station_of(taper, from)); k <= section_at(station_of(taper, to));
       ++k)
    end.faces = {std::min(end.faces[0], profile[k][0]), std::max(end.faces[1], profile[k][1])};
  // Where the group has nothing, any hull holds that.
  if (end.faces[0] > end.faces[1]) end.faces = stop.faces;
  return {taper.origin,
          taper.axes,
          taper.shear,
          {{{from, end.sides, end.faces}, {to, end.sides, end.faces}}},
          false};
}

}  // namespace abut::detail
