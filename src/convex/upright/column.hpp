#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <optional>
#include <span>

#include "math/vec.hpp"
#include "shape/anatomy.hpp"
#include "shape/polytope.hpp"

namespace abut::detail::upright {

/// Three of a frame's axes, with signs, that are right-handed. The third is up.
struct Axes {
  std::array<int, 3> axis{};
  std::array<double, 3> sign{};

  [[nodiscard]] double part(const Vec3& v, std::size_t i) const {
    static constexpr std::array members = {&Vec3::x, &Vec3::y, &Vec3::z};
    return sign[i] * v.*members[axis[i]];
  }
};

/// A direction's place in the order of ties: caps, then faces, A's before B's. All others are
/// alike.
struct Rank {
  static constexpr std::size_t other = 4;

  static Rank of_cap(std::size_t side, Index end) { return {side, end}; }
  static Rank of_face(std::size_t side, Index face) { return {2 + side, face}; }

  [[nodiscard]] bool is_known() const { return family != other; }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implicit comparison with 0
  friend auto operator<=>(const Rank&, const Rank&) = default;

  std::size_t family = other;
  Index index = 0;
};

/// Some of a polytope's vertices: an edge's, or all three of a triangle.
struct Part {
  std::array<Index, 3> vertices{};
  std::size_t size = 0;
};

/// An upright shape, as the sum of a footprint, a solid of revolution and a ball. The footprint is
/// a point, a segment or a polygon. The solid is the hull of a disc at each end.
struct Column {
  /// An end's disc.
  struct End {
    double radius = 0;
    double height = 0;
  };

  [[nodiscard]] bool has_height() const { return ends[0].height != ends[1].height; }
  [[nodiscard]] bool has_disc() const { return ends[0].radius + ends[1].radius > 0; }

  /// It is the rectangle round a vertical triangle.
  [[nodiscard]] bool is_wall() const { return part.size == 3; }

  /// For a polytope: its footprint's corners, in the order of one of its end faces.
  [[nodiscard]] std::span<const Index> corners(Index face) const {
    if (part.size == 0) return polytope->face_vertices[face];
    return {part.vertices.data(), part.size == 2 && has_height() ? 1U : 2U};
  }
  /// For a polytope: a vertex along the first two axes.
  [[nodiscard]] Vec2 shadow(Index vertex) const {
    return {axes.part(polytope->vertices[vertex], 0), axes.part(polytope->vertices[vertex], 1)};
  }
  [[nodiscard]] double height(Index vertex) const {
    return axes.part(polytope->vertices[vertex], 2);
  }
  /// For a polytope: the face at the bottom or the top.
  [[nodiscard]] Index end_face(bool is_top) const { return end_faces[is_top ? 1 : 0]; }
  /// The footprint's corners are anticlockwise from above, and edge i leaves corner i.
  [[nodiscard]] Rank side_rank(std::size_t side, std::size_t edge) const;
  [[nodiscard]] Rank end_rank(std::size_t side, bool is_top) const;
  /// Orders the vertices as the exact stage does.
  [[nodiscard]] Index label(std::size_t corner, bool is_top) const;

  /// Its own axes that `yaw` alone takes to the common ones.
  Axes axes;
  /// The cosine and sine of half the angle, at any scale.
  Vec2 yaw;

  /// A footprint is the top of a polytope; or else reaches this far each way along `heading`.
  const Polytope* polytope = nullptr;
  std::array<Index, 2> end_faces{};
  /// If it stands for only these. A vertical edge starts at its bottom, and a wall at its two ends.
  Part part;
  double half_length = 0;
  Vec2 heading = {1, 0};

  /// The bottom and the top.
  std::array<End, 2> ends;
  double ball = 0;
  /// The shape's own axis points down.
  bool is_inverted = false;
};

/// A shape and how it is turned. It owns nothing.
struct Turned {
  const Anatomy& anatomy;
  const Polytope& polytope;
  Quaternion rotation;
  /// What stands in for a polytope that is no prism, if it is level or vertical.
  Part part;
};

/// Two shapes that are upright along one axis.
struct Columns {
  /// A and B.
  std::array<Column, 2> sides;
  /// The axis that is up: of the world, or of `tilt` if there is one.
  int up = 0;
  /// The rotation of both.
  std::optional<Quaternion> tilt;
};

std::optional<Columns> as_columns(const Turned& a, const Turned& b);

}  // namespace abut::detail::upright
