#include "convex/upright/column.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "convex/upright/planar.hpp"

namespace abut::detail::upright {
namespace {

struct Stance {
  Axes axes;
  Vec2 yaw;
};

/// Empty unless the rotation takes one of the frame's axes exactly to `up`.
///
/// With i along `up`, the quaternion is z + z' j for complex z and z', and a yaw multiplies both.
/// So their ratio tells which turn of a cube comes before the yaw.
[[gnu::always_inline]] inline std::optional<Stance> stance_of(const Quaternion& q, int up) {
  const int i = up;
  const int j = (up + 1) % 3;
  const int k = (up + 2) % 3;
  const std::array v = {q.x, q.y, q.z};
  const Vec2 z = {q.w, v[i]};
  const Vec2 other = {v[j], v[k]};
  if (other == Vec2{}) return Stance{{{j, k, i}, {1, 1, 1}}, z};
  if (z == Vec2{}) return Stance{{{j, k, i}, {1, -1, -1}}, other};
  if (other == z) return Stance{{{j, i, k}, {1, -1, 1}}, z};
  if (other == Vec2{-z.x, -z.y}) return Stance{{{j, i, k}, {1, 1, -1}}, z};
  if (other == Vec2{-z.y, z.x}) return Stance{{{i, k, j}, {1, 1, -1}}, z};
  if (other == Vec2{z.y, -z.x}) return Stance{{{i, k, j}, {-1, 1, 1}}, z};
  return std::nullopt;
}

bool stand_edge(Column& column) {
  auto& [from, to, unused] = column.part.vertices;
  if (column.height(from) > column.height(to)) std::swap(from, to);
  column.ends = {{{0, column.height(from)}, {0, column.height(to)}}};
  return !column.has_height() || column.shadow(from) == column.shadow(to);
}

bool stand_wall(Column& column) {
  auto& vertices = column.part.vertices;
  std::ranges::sort(vertices, {}, [&](Index vertex) {
    const auto [x, y] = column.shadow(vertex);
    return std::tuple(x, y, vertex);
  });
  std::swap(vertices[1], vertices[2]);
  const auto [low, high] = std::minmax({column.height(0), column.height(1), column.height(2)});
  column.ends = {{{0, low}, {0, high}}};
  const auto point = [&](std::size_t i) { return Planar<double>::of(column.shadow(vertices[i])); };
  return cross(point(1) - point(0), point(2) - point(0)).is_zero();
}

bool stand_polytope(const Polytope& polytope, const Part& part, Column& column) {
  const auto& faces = polytope.end_faces[column.axes.axis[2]];
  column.polytope = &polytope;
  if (!faces) {
    column.part = part;
    return part.size == 3 ? stand_wall(column) : part.size == 2 && stand_edge(column);
  }
  for (std::size_t end = 0; end < 2; ++end) {
    const Index face = column.end_faces[end] = (*faces)[column.axes.sign[2] > 0 ? end : 1 - end];
    column.ends[end].height = column.height(polytope.face_vertices[face][0]);
  }
  return true;
}

/// Sizes of zero change a shape's features, and are left to the general method.
bool stand_round(const Anatomy& shape, Column& column) {
  const Axes& axes = column.axes;
  const Vec2 heading = {axes.part(shape.axis, 0), axes.part(shape.axis, 1)};
  const double rise = axes.part(shape.axis, 2);
  const double half = shape.is_slab ? shape.half_thickness : shape.length / 2;
  if (shape.radius == 0 || (half == 0 && !shape.has_ball)) return false;
  if (shape.length / 2 * 2 != shape.length) return false;
  if (shape.has_ball) column.ball = shape.radius;
  const double disc = shape.radius - column.ball;

  if (shape.is_slab || (shape.has_ball && (rise == 0 || half == 0))) {
    if (shape.length != 0) {
      column.half_length = shape.length / 2;
      column.heading = heading;
    }
    if (shape.has_ball) return true;
    column.ends = {{{disc, -half}, {disc, half}}};
    column.is_inverted = axes.sign[2] < 0;
    return axes.axis[2] == 1;
  }
  column.ends = {{{disc, -half}, {disc, half}}};
  column.is_inverted = rise < 0;
  if (shape.has_apex) column.ends[column.is_inverted ? 0 : 1].radius = 0;
  return heading == Vec2{};
}

bool stand(const Turned& shape, const Stance& stance, Column& column) {
  column.axes = stance.axes;
  column.yaw = stance.yaw;
  return shape.polytope.vertices.empty() ? stand_round(shape.anatomy, column)
                                         : stand_polytope(shape.polytope, shape.part, column);
}

}  // namespace

Rank Column::side_rank(std::size_t side, std::size_t edge) const {
  if (!has_height()) return {};
  if (polytope == nullptr) return Rank::of_face(side, (edge != 0) != is_inverted ? 1 : 0);
  if (is_wall()) {
    const Vec2 from = shadow(part.vertices[edge]);
    const Vec2 to = shadow(part.vertices[1 - edge]);
    const Vec3& first = polytope->normals[0];
    const double facing =
        axes.part(first, 0) * (to.y - from.y) - axes.part(first, 1) * (to.x - from.x);
    return Rank::of_face(side, facing > 0 ? 0 : 1);
  }
  const Index top = end_face(true);
  const auto [first, second] = polytope->edges[polytope->face_edges[top][edge]].faces;
  return Rank::of_face(side, first == top ? second : first);
}

Rank Column::end_rank(std::size_t side, bool is_top) const {
  if (polytope != nullptr && part.size == 0) return Rank::of_face(side, end_face(is_top));
  if (ends[is_top ? 1 : 0].radius == 0) return {};
  return Rank::of_cap(side, is_top != is_inverted ? 1 : 0);
}

Index Column::label(std::size_t corner, bool is_top) const {
  if (polytope == nullptr) return static_cast<Index>(corner) + (is_top != is_inverted ? 2 : 0);
  if (part.size != 0) return part.vertices[has_height() && is_top ? 1 : corner];
  const Index above = polytope->face_vertices[end_face(true)][corner];
  if (is_top || !has_height()) return above;
  return *std::ranges::find_if(polytope->neighbours[above], [&](Index neighbour) {
    return height(neighbour) == ends[0].height;
  });
}

std::optional<Columns> as_columns(const Turned& a, const Turned& b) {
  std::optional<Columns> found;
  for (const bool is_tilted : {false, true}) {
    if (is_tilted && a.rotation != b.rotation) break;
    for (const int up : {1, 2, 0}) {
      const std::optional<Stance> first = stance_of(is_tilted ? Quaternion{} : a.rotation, up);
      if (!first) continue;
      const std::optional<Stance> second = stance_of(is_tilted ? Quaternion{} : b.rotation, up);
      if (!second) continue;
      Columns& columns = found.emplace();
      columns.up = up;
      if (is_tilted) columns.tilt = a.rotation;
      if (stand(a, *first, columns.sides[0]) && stand(b, *second, columns.sides[1])) return found;
    }
  }
  found.reset();
  return found;
}

}  // namespace abut::detail::upright
