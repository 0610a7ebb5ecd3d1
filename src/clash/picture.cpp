#include <algorithm>
#include <cmath>
#include <tuple>

#include "abut/clash.hpp"
#include "abut/tessellate.hpp"
#include "math/bounds.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr std::size_t picture_width = 480;
constexpr std::size_t picture_height = 320;
// Rays to a pixel, along each side.
constexpr std::size_t rays_across = 2;
constexpr std::size_t ray_columns = picture_width * rays_across;
constexpr std::size_t ray_rows = picture_height * rays_across;

constexpr std::array<Vec3, 2> body_colors = {{{242, 142, 43}, {66, 140, 230}}};
constexpr Vec3 common_color = {235, 25, 50};
constexpr Vec3 paper_color = {255, 255, 255};

// Where a ray enters or leaves a body.
struct PixelHit {
  std::uint32_t ray = 0;
  double depth = 0;
  std::uint8_t side = 0;
  bool enters = false;
  // In the camera's frame.
  Vec3 normal;
};

// It looks along parallel rays, and measures in their spacing: x to the right, y down, z away.
class Camera {
 public:
  explicit Camera(const Bounds& view) : centre_(centre(view)) {
    const Vec3 away = normalized({-0.55, 0.7, -0.5});
    const Vec3 right = normalized(cross(away, {0, 0, 1}));
    axes_ = {right, cross(away, right), away};
    const Vec3 size = view.max - view.min;
    spacing_ =
        1.1 * std::max(dot(abs(axes_[0]), size) / ray_columns, dot(abs(axes_[1]), size) / ray_rows);
    if (!(spacing_ > 0)) spacing_ = 1;
  }

  [[nodiscard]] double spacing() const { return spacing_; }
  [[nodiscard]] Vec3 see(const Vec3& point) const {
    return axes_ * (point - centre_) / spacing_ + Vec3{ray_columns / 2.0, ray_rows / 2.0, 0};
  }

 private:
  Vec3 centre_;
  Matrix3 axes_{};
  double spacing_ = 1;
};

// Twice the area of the triangle from an edge to a ray. It changes only its sign with the edge's
// direction, so no ray slips between two facets.
double edge_area(const Vec3& from, const Vec3& to, double x, double y) {
  return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
}

void add_hits(const std::array<Vec3, 3>& corners, std::uint8_t side, std::vector<PixelHit>& hits) {
  const auto& [a, b, c] = corners;
  const Vec3 normal = cross(b - a, c - a);
  if (!std::isnormal(normal.z)) return;
  const Bounds box = bounds_of(corners);
  const auto ray_at = [](double place, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(count)));
  };
  for (std::size_t row = ray_at(box.min.y, ray_rows); row < ray_at(box.max.y + 1, ray_rows);
       ++row) {
    const std::size_t end = ray_at(box.max.x + 1, ray_columns);
    for (std::size_t column = ray_at(box.min.x, ray_columns); column < end; ++column) {
      // Off the middle, where a symmetric part has its edges.
      const double x = static_cast<double>(column) + 0.4871;
      const double y = static_cast<double>(row) + 0.5193;
      const Vec3 weights =
          Vec3{edge_area(b, c, x, y), edge_area(c, a, x, y), edge_area(a, b, x, y)} / normal.z;
      if (weights.x < 0 || weights.y < 0 || weights.z < 0) continue;
      hits.push_back({static_cast<std::uint32_t>(row * ray_columns + column),
                      dot(weights, {a.z, b.z, c.z}), side, normal.z < 0, normalized(normal)});
    }
  }
}

// What one ray shows: the first surface of each body, and that of the common region.
struct RaySight {
  std::array<const PixelHit*, 3> firsts{};

  // `hits` are one ray's, nearest first. Mated faces leave slivers, which are under `least_depth`.
  RaySight(std::span<const PixelHit> hits, double least_depth) {
    std::array<int, 2> windings{};
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const PixelHit& hit = hits[i];
      if (!firsts.at(hit.side)) firsts.at(hit.side) = &hit;
      windings.at(hit.side) += hit.enters ? 1 : -1;
      if (!firsts[2] && windings[0] != 0 && windings[1] != 0 && i + 1 < hits.size() &&
          hits[i + 1].depth - hit.depth > least_depth) {
        firsts[2] = &hit;
      }
    }
  }
};

Vec3 lit(const Vec3& color, const PixelHit& hit) {
  const double facing = std::abs(dot(hit.normal, normalized({0.3, 0.6, 0.75})));
  return (0.6 + 0.4 * facing) * color;
}

// Whether two neighbouring rays see a fold, a step or a rim between them.
bool is_outline(const PixelHit* one, const PixelHit* other) {
  if (!one || !other) return one != other;
  const double steepest = std::min(std::abs(one->normal.z), std::abs(other->normal.z));
  return std::abs(dot(one->normal, other->normal)) < 0.85 ||
         std::abs(one->depth - other->depth) * steepest > 3;
}

Vec3 color_of_ray(const RaySight& ray, const RaySight& left, const RaySight& above) {
  constexpr std::array<double, 3> opacities = {0.3, 0.3, 0.95};
  Vec3 color = paper_color;
  for (std::size_t layer = 0; layer < 3; ++layer) {
    const PixelHit* hit = ray.firsts.at(layer);
    const Vec3 own = layer < 2 ? body_colors.at(layer) : common_color;
    if (is_outline(hit, left.firsts.at(layer)) || is_outline(hit, above.firsts.at(layer))) {
      color = 0.55 * own;
    } else if (hit) {
      color = color + opacities.at(layer) * (lit(own, *hit) - color);
    }
  }
  return color;
}

std::vector<cad::Color> develop(std::vector<PixelHit> hits, double least_depth) {
  std::ranges::sort(hits, {}, [](const PixelHit& hit) {
    return std::tuple(hit.ray, hit.depth, hit.enters, hit.side);
  });
  std::vector<RaySight> rays;
  rays.reserve(ray_columns * ray_rows);
  std::vector<Vec3> sums(picture_width * picture_height);
  auto next = hits.begin();
  for (std::size_t ray = 0; ray < ray_columns * ray_rows; ++ray) {
    const auto end =
        std::find_if(next, hits.end(), [&](const PixelHit& h) { return h.ray != ray; });
    rays.emplace_back(std::span(std::exchange(next, end), end), least_depth);
    const std::size_t row = ray / ray_columns;
    const std::size_t column = ray % ray_columns;
    Vec3& sum = sums[row / rays_across * picture_width + column / rays_across];
    sum = sum + color_of_ray(rays[ray], rays[column > 0 ? ray - 1 : ray],
                             rays[row > 0 ? ray - ray_columns : ray]);
  }
  const auto byte = [](double sum) {
    return static_cast<std::uint8_t>(sum / (rays_across * rays_across));
  };
  std::vector<cad::Color> pixels;
  pixels.reserve(sums.size());
  for (const Vec3& sum : sums) pixels.push_back({byte(sum.x), byte(sum.y), byte(sum.z)});
  return pixels;
}

Bounds view_of(const Finding& pair, const std::array<Pose, 2>& poses, Framing framing) {
  Bounds both = empty_bounds;
  double smaller = infinity;
  for (std::size_t side = 0; side < 2; ++side) {
    const Bounds box = pair.bodies.at(side).bounds(poses.at(side));
    if (max_abs(box) == infinity) continue;
    both = merged(both, box);
    smaller = std::min(smaller, max_abs(box.max - box.min));
  }
  if (smaller == infinity) return {pair.separation.point_a, pair.separation.point_a};
  if (framing == Framing::both_bodies) return both;
  const Bounds spot = pair.overlap.overlaps
                          ? pair.overlap.bounds
                          : bounds_of(std::array{pair.separation.point_a, pair.separation.point_b});
  return grown(spot, std::max(0.15 * max_abs(spot.max - spot.min), 0.02 * smaller));
}

// A half-space is a thick disc that fills the view.
Mesh mesh_to_draw(const Body& body, const Pose& pose, const Bounds& view) {
  if (body.mesh()) return *body.mesh();
  if (body.cloud()) return display_mesh(*body.cloud());
  const auto* ground = std::get_if<HalfSpace>(&body.shape()->description());
  if (!ground) return tessellate(*body.shape(), 64);
  const double size = max_abs(view.max - view.min);
  const Vec3 up = normalized(ground->normal);
  const Vec3 middle = across(pose.to_local(centre(view)), up) - 0.5 * size * up;
  return tessellate(Cylinder{.radius = size, .height = size, .axis = up}).moved({middle});
}

}  // namespace

Picture draw_pair(const Assembly& assembly, const Finding& pair, Framing framing) {
  const std::array poses = {assembly.scene.pose(pair.a), assembly.scene.pose(pair.b)};
  const Bounds view = view_of(pair, poses, framing);
  const Camera camera(view);
  std::vector<PixelHit> hits;
  for (std::uint8_t side = 0; side < 2; ++side) {
    const Mesh mesh = mesh_to_draw(pair.bodies.at(side), poses.at(side), view);
    std::vector<Vec3> seen;
    for (const Vec3& vertex : mesh.vertices())
      seen.push_back(camera.see(to_world(poses.at(side), vertex)));
    for (const auto& [a, b, c] : mesh.facets()) add_hits({seen[a], seen[b], seen[c]}, side, hits);
  }
  const double sliver = std::min(4 * pair.error_bound, pair.overlap.intrusion / 2);
  const double least_depth = pair.is_clash() ? sliver / camera.spacing() + 1e-6 : infinity;
  return {picture_width, picture_height, develop(std::move(hits), least_depth),
          camera.spacing() * ray_columns};
}

}  // namespace abut
