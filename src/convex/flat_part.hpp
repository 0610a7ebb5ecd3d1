#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "shape/shape_data.hpp"

namespace abut::detail {

/// A part of the way along a segment.
struct Stretch {
  double from = 0;
  double to = 1;

  [[nodiscard]] bool is_empty() const { return !(from <= to); }
};

/// Takes a shape's own frame to the one that a query works in.
struct Placement {
  Matrix3 turn;
  Vec3 shift;
  double scale = 1;

  [[nodiscard]] Vec3 operator()(const Vec3& point) const { return turn * (scale * point) + shift; }
};

/// A flat subset of a shape: a polygon, a segment grown by a radius within a plane (so also a disc
/// or a bare segment), or a whole plane.
class FlatPart {
 public:
  /// The part that holds the farthest point along a unit direction and is nearest to square with
  /// it. Empty if that is only the point. The direction is in the working frame.
  static std::optional<FlatPart> facing(const ShapeData& shape, const Placement& place,
                                        const Vec3& direction);

  /// Where the line through `point` along the facing direction meets the plane.
  [[nodiscard]] Vec3 project(const Vec3& point) const;

  /// The stretch of a segment that projects to within `slack` of the part.
  [[nodiscard]] Stretch clip(const Vec3& from, const Vec3& to, double slack) const;

  /// The corners of a polygon within the part: its own, or points of its round boundary.
  [[nodiscard]] std::size_t corner_count() const;
  [[nodiscard]] Vec3 corner(std::size_t index) const;

  /// Turns a disc's corners so that one is its lowest toward a tilted partner, or else its nearest
  /// to the partner.
  void aim_at(const FlatPart& other);

  /// Rounded coordinates break a hull's flat side into faces that are almost level. The
  /// functions above speak of the selected one. Any other part counts as one face.
  [[nodiscard]] std::size_t face_count() const { return face_count_; }
  void select_face(std::size_t index);

 private:
  static constexpr std::size_t most_faces = 64;

  /// A segment in the plane that is being clipped.
  struct Probe {
    Vec3 start;
    Vec3 step;
    double slack;
  };

  FlatPart(const Placement& place, const Vec3& direction) : place_(place), direction_(direction) {}

  [[nodiscard]] bool is_round() const { return radius_ > 0; }

  // These take the shape's own frame.
  bool set_polytope(const ShapeData& shape, const Vec3& n);
  void set_face(Index face, Index anchor);
  void gather_level_faces(Index face);
  bool set_round(const Round& round, const Vec3& n);
  bool set_ellipse(const Vec3& radii, const Vec3& n);
  bool set_segment(const Vec3& from, const Vec3& to, const Vec3& n);
  void set_stadium(const Vec3& from, const Vec3& to, double radius, const Vec3& normal);

  /// The unit direction of the side that leaves a corner of a face or wall.
  [[nodiscard]] Vec3 side(std::size_t index) const;
  /// To the sides from `first` up to `last`, which is not one of them.
  void clip_to_sides(const Probe& probe, std::size_t first, std::size_t last,
                     Stretch& stretch) const;
  /// True only if no side from the first of these directions to the second cuts the probe.
  [[nodiscard]] bool is_behind_sides(const Probe& probe, const std::array<Vec3, 2>& ends,
                                     const Vec3& any_corner) const;
  [[nodiscard]] Stretch clip_to_stadium(const Vec3& from, const Vec3& step, double slack) const;

  Placement place_;
  Vec3 direction_;
  Vec3 normal_;
  /// A face of a polytope, in its own frame.
  const Polytope* hull_ = nullptr;
  std::span<const Index> face_;
  std::array<Index, most_faces> faces_{};
  std::size_t face_count_ = 1;
  /// Else two ends or four corners. The first is in the plane in every case.
  std::array<Vec3, 4> points_{};
  std::size_t point_count_ = 0;
  /// With four corners, the directions of the first two sides.
  std::array<Vec3, 2> wall_sides_{};
  double radius_ = 0;
  /// Unit, in the plane, and from one end to the other if they differ.
  Vec3 along_;
};

}  // namespace abut::detail
