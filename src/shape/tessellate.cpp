#include "abut/tessellate.hpp"

#include <numbers>
#include <utility>
#include <vector>

#include "abut/error.hpp"
#include "math/trigonometry.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr unsigned most_segments = 1024;

// Exact at each quarter turn, so that the mesh reaches as far as the shape along its axes.
std::vector<SineCosine> circle(unsigned segments) {
  std::vector<SineCosine> turns;
  for (unsigned i = 0; i < segments / 4; ++i) {
    turns.push_back(sine_cosine(2 * std::numbers::pi * i / segments));
  }
  for (unsigned i = 0; turns.size() < segments; ++i) {
    turns.push_back({.sine = turns[i].cosine, .cosine = -turns[i].sine});
  }
  return turns;
}

void add_ring(const Disc& ring, const Vec3& axis, const Vec3& start,
              std::span<const SineCosine> turns, std::vector<Vec3>& points) {
  const Vec3 quarter = cross(axis, start);
  for (const auto& [sine, cosine] : turns) {
    points.push_back(ring.centre + ring.radius * (cosine * start + sine * quarter));
  }
}

std::vector<Vec3> round_points(const Round& round, std::span<const SineCosine> turns) {
  std::vector<Vec3> points;
  const Vec3 start = round.is_slab ? round.along : perpendicular(round.axis);
  for (int i = 0; i < disc_count(round); ++i)
    add_ring(disc(round, i), round.axis, start, turns, points);
  return points;
}

// Half a ball at each end of the core.
std::vector<Vec3> ball_points(const Core& core, std::span<const SineCosine> turns) {
  std::vector<Vec3> points;
  const Vec3& axis = core.direction;
  for (const auto& [sine, cosine] : turns.first(turns.size() / 4 + 1)) {
    for (const double end : {-1.0, 1.0}) {
      const Disc ring = {end * (core.half_length + core.ball * sine) * axis, core.ball * cosine};
      add_ring(ring, axis, perpendicular(axis), turns, points);
    }
  }
  return points;
}

std::vector<Vec3> curved_points(const Core& core, std::span<const SineCosine> turns) {
  if (core.has_discs()) return round_points(core.round, turns);
  if (!core.is_smooth()) return ball_points(core, turns);
  std::vector<Vec3> points = ball_points({.ball = 1, .direction = {0, 1, 0}}, turns);
  for (Vec3& point : points) point = stretched(core.radii, point);
  return points;
}

Mesh mesh_of(std::vector<Vec3> vertices, const IndexLists& faces) {
  std::vector<Facet> facets;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const std::span<const Index> corners = faces[face];
    for (std::size_t i = 2; i < corners.size(); ++i)
      facets.push_back({corners[0], corners[i - 1], corners[i]});
  }
  if (facets.empty()) facets.push_back({0, 0, static_cast<Index>(vertices.size() - 1)});
  return {std::move(vertices), std::move(facets)};
}

}  // namespace

Mesh tessellate(const Shape& shape, unsigned segments) {
  const StrictFloats strict;
  if (segments == 0 || segments % 4 != 0 || segments > most_segments) {
    throw InvalidInput("segments", "must be a multiple of 4 from 4 to 1024");
  }
  const ShapeData& data = ShapeData::of(shape);
  const Core& core = data.prepared.core();
  if (core.is_half_space()) throw InvalidInput("shape", "a half-space has no bounds");
  if (!data.polytope.vertices.empty())
    return mesh_of(data.polytope.vertices, data.polytope.face_vertices);

  Polytope hull = make_polytope(curved_points(core, circle(segments)));
  return mesh_of(std::move(hull.vertices), hull.face_vertices);
}

}  // namespace abut
