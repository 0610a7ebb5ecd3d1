#include "convex/q32/touch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <variant>

#include "convex/filter/round_features.hpp"

namespace abut::detail::floating {
Touch::Touch(const FixedShapeData& shape, const Vec3& normal, double tolerance)
    : shape_(shape), core_(shape.prepared.core()) {
  if (core_.is_point()) return;
  const Patch patch(core_, normal, tolerance);
  const std::size_t size = patch.size();
  edge_count_ = static_cast<int>(std::min<std::size_t>(size, 3)) - 1;
  for (int i = 0; i < 3; ++i) members_[i] = patch.member(std::min(i, edge_count_));
  if (!core_.has_discs()) {
    if (size > 2) find_face(normal, size);
    return;
  }
  is_level_ = size < 3 && ((members_[0] ^ members_[1]) & 1) == 0;
  const double radius = disc(core_.round, static_cast<int>(members_[0])).radius;
  is_cap_ = radius > 0 && !patch.is_straight();
  rim_radius_ = is_cap_ ? 0 : radius;
  if (is_cap_) edge_count_ = 2;
  clear_ = is_cap_ ? is_level_ : size != 3 && (members_[0] ^ members_[1]) != 3;
}

void Touch::find_face(const Vec3& normal, std::size_t size) {
  if (core_.is_box) {
    clear_ = size == 4;
    return;
  }
  const Polytope& polytope = shape_.polytope;
  Least least;
  for (const Index edge : polytope.vertex_edges[members_[0]]) {
    for (const Index face : polytope.edges[edge].faces) {
      least.take(face, -dot(normal, polytope.normals[face]));
    }
  }
  // The face's own corners give its plane. If it is level and has as many, they are the patch.
  face_ = static_cast<Index>(least.place);
  const auto corners = polytope.face_vertices[face_];
  members_ = {corners[0], corners[1], corners[2]};
  clear_ = corners.size() == size && max_abs(normal - polytope.normals[face_]) < 0x1p-36;
}

template <class Number, class Vector>
FeatureSpan<Vector> Touch::span_from(const Vector& axis, const Vector& along) const {
  const bool has_ball = shape_.anatomy.has_ball;
  if (!core_.has_discs() && !has_ball) {
    const Vec3& first = core_.vertices[members_[0]];
    return {converted<Vector>(first),
            {converted<Vector>(core_.vertices[members_[1]] - first),
             converted<Vector>(core_.vertices[members_[2]] - first)},
            axis};
  }
  const double half_height = has_ball ? core_.half_length : core_.round.half_height;
  const auto place = [&](double up, double far) {
    return Number{up * half_height} * axis + Number{far * core_.round.half_length} * along;
  };
  const auto up = [&](int i) { return 2.0 * (members_[i] & 1) - 1; };
  const auto far = [&](int i) { return (members_[i] & 2) - 1.0; };
  const Vector origin = place(up(0), far(0));
  if (is_cap_) {
    const Vector first = cross(axis, converted<Vector>(perpendicular(core_.round.axis)));
    return {origin, {first, cross(axis, first)}, axis};
  }
  return {
      origin, {place(up(1) - up(0), far(1) - far(0)), place(up(2) - up(0), far(2) - far(0))}, axis};
}

FeatureSpan<Vec3> Touch::span() const {
  return span_from<double>(core_.has_discs() ? core_.round.axis : core_.direction,
                           core_.round.along);
}

FeatureSpan<WideVec> Touch::wide_span() const {
  const WideVec axis =
      converted<WideVec>(shape_.anatomy.axis) + converted<WideVec>(shape_.rests.axis);
  const WideVec given = inverse_root(dot(axis, axis)) * axis;
  return span_from<DoubleDouble>(shape_.anatomy.is_slab ? converted<WideVec>({0, 1, 0}) : given,
                                 given);
}

double Touch::clearance(const Vec3& point) const {
  const Round& round = core_.round;
  if (is_cap_) return round.radius - norm(profile(round, -point).radial);
  if (core_.has_discs()) {
    return std::min(round.half_height - std::abs(dot(point, round.axis)),
                    round.half_length - std::abs(dot(point, round.along)));
  }
  if (core_.is_box) {
    const Vec3 room = core_.vertices[7] - abs(point);
    // The two axes that lie in the face.
    const Index free = members_[1] ^ members_[2];
    const std::array<double, 3> rooms = {room.x, room.y, room.z};
    return std::min(rooms[std::countr_zero(free | 0b100)], rooms[std::bit_width(free >> 1)]);
  }
  const auto corners = shape_.polytope.face_vertices[face_];
  double least = infinity;
  Vec3 from = core_.vertices[corners.back()];
  for (const Index corner : corners) {
    const Vec3& to = core_.vertices[corner];
    const Vec3 inward = cross(shape_.polytope.normals[face_], to - from);
    least = std::min(least, dot(inward, point - from) / norm(inward));
    from = to;
  }
  return least;
}

Vec3 Touch::constant_coordinate() const {
  const Vec3& axis = core_.round.axis;
  if (!is_level_ || std::popcount(axis_bits(axis.x != 0, axis.y != 0, axis.z != 0)) != 1) return {};
  return ((members_[0] & 1) != 0 ? core_.round.half_height : -core_.round.half_height) * axis;
}

}  // namespace abut::detail::floating
