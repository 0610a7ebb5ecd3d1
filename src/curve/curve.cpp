#include "abut/curve.hpp"

#include <string>
#include <utility>

#include "abut/error.hpp"
#include "curve/curve_data.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "number/double_double.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

std::vector<Vec3> checked_vertices(std::span<const Loop> loops) {
  if (loops.empty()) throw InvalidInput("loops", "there are none");
  std::vector<Vec3> vertices;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const std::vector<Vec2>& points = loops[i].points;
    if (points.empty()) throw InvalidInput(indexed("loops", i), "has no point");
    if (points.size() > max_facets - vertices.size()) {
      throw InvalidInput("loops",
                         "have more points than the limit of " + std::to_string(max_facets));
    }
    for (std::size_t j = 0; j < points.size(); ++j) {
      const Vec3 vertex = without_negative_zero({points[j].x, points[j].y, 0});
      if (!is_coordinate(vertex))
        require_coordinate(vertex, indexed(indexed("loops", i) + ".points", j));
      vertices.push_back(vertex);
    }
  }
  return vertices;
}

std::vector<Facet> segments_of(std::span<const Loop> loops) {
  std::vector<Facet> segments;
  std::uint32_t first = 0;
  for (const Loop& loop : loops) {
    const auto last = static_cast<std::uint32_t>(first + loop.points.size() - 1);
    for (std::uint32_t i = first; i < last; ++i) segments.push_back({i, i + 1, i + 1});
    if (loop.closed || first == last) segments.push_back({last, first, first});
    first = last + 1;
  }
  return segments;
}

Mesh sheet_of(std::span<const Loop> loops) {
  std::vector<Vec3> vertices = checked_vertices(loops);
  return {std::move(vertices), segments_of(loops), {.threads = {1}, .inside = Inside::sheet}};
}

}  // namespace

CurveData::CurveData(std::vector<Loop> given) : loops(std::move(given)), sheet(sheet_of(loops)) {}

Curve::Curve(std::vector<Loop> loops) {
  const StrictFloats strict;
  data_ = std::make_shared<const CurveData>(std::move(loops));
}

std::span<const Loop> Curve::loops() const noexcept { return data_->loops; }
std::size_t Curve::segment_count() const noexcept { return data_->sheet.facets().size(); }
Vec2 Curve::bounds_min() const noexcept { return in_plane(data_->sheet.bounds().min); }
Vec2 Curve::bounds_max() const noexcept { return in_plane(data_->sheet.bounds().max); }

std::array<Vec2, 2> Curve::segment(std::size_t index) const {
  require_index(index, segment_count(), "segment");
  const Triangle facet = data_->sheet.triangle(index);
  return {in_plane(facet.points[0]), in_plane(facet.points[1])};
}

double Curve::length() const {
  const StrictFloats strict;
  DoubleDouble sum;
  const std::span<const Vec3> vertices = data_->sheet.vertices();
  for (const Facet& ends : data_->sheet.facets()) {
    sum = sum + DoubleDouble{safe_norm(vertices[ends[1]] - vertices[ends[0]])};
  }
  return sum.high;
}

Curve Curve::moved(const Pose2& pose) const {
  std::vector<Loop> loops = data_->loops;
  for (Loop& loop : loops) {
    for (Vec2& point : loop.points) point = pose.to_world(point);
  }
  return Curve(std::move(loops));
}

}  // namespace abut
