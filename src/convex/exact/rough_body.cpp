#include "convex/exact/rough_body.hpp"

#include <bit>
#include <cstdint>

namespace abut::detail::exact {

RoughBody::RoughBody(const Body& body, double side, double unit)
    : body_(body), unit_(unit), padding_(rough_padding * unit * body.solid.size() + 0x1p-500) {
  const Solid& solid = body.solid;
  const double scale = solid.quaternion_scale();
  const Vec3 v = scale * solid.quaternion_xyz.rounded;
  const Matrix3 rows = Rotation(scale * solid.quaternion_w.rounded, v.x, v.y, v.z).matrix();
  rotation_ = {side * rows[0], side * rows[1], side * rows[2]};

  const Skeleton& skeleton = body.skeleton;
  const Vec3 axis = normalized(solid.axis.rounded);
  disc_axis_ = skeleton.disc_axis == Skeleton::Span::along_axis ? axis : Vec3{0, 1, 0};
  radius_ = skeleton.has_disc ? unit * solid.radius.rounded : 0;
  for (Index i = 0; i < skeleton.span_count; ++i) {
    const Vec3 half = skeleton.spans[i] == Skeleton::Span::along_axis
                          ? unit * solid.length.rounded / 2 * axis
                          : Vec3{0, unit * solid.half_thickness.rounded, 0};
    for (Index k = 0; k < 4; ++k) corners_[k] = corners_[k] + ((k >> i & 1) != 0 ? half : -half);
  }
}

RoughBody::Top RoughBody::top(const Vec3& n, std::span<const Index> vertices) const {
  const Vec3 local = transposed_times(rotation_, n);
  const Vec3 spoke = spoke_toward(local);
  Top best = {vertices[0], point(vertices[0], spoke)};
  double greatest = dot(local, best.point);
  for (const Index index : vertices.subspan(1)) {
    const Vec3 p = point(index, spoke);
    const double height = dot(local, p);
    // The list comes in the order that std::partition left.
    if (height > greatest || (height == greatest && index < best.vertex)) {
      greatest = height;
      best = {index, p};
    }
  }
  return {best.vertex, rotation_ * best.point};
}

RoughBody::Top RoughBody::climb(const Vec3& n, Index start) const {
  const Vec3 local = transposed_times(rotation_, n);
  double greatest = dot(local, point(start, {}));
  for (;;) {
    const Index from = start;
    for (const Index index : body_.skeleton.neighbours(from)) {
      if (const double height = dot(local, point(index, {})); height > greatest) {
        greatest = height;
        start = index;
      }
    }
    if (start == from) return {start, rotation_ * point(start, {})};
  }
}

RoughBody::Rivalry::Rivalry(const RoughBody& body, const Vec3& n, double spread, Index top)
    : body_(body), local_(transposed_times(body.rotation_, n)), spread_(spread), top_(top) {
  if (body.body_.skeleton.has_apex) {
    spoke_ = body.spoke_toward(local_);
    cone_rate2_ = 4 * squared_norm(body.corners_[1]) + body.radius_ * body.radius_;
  }
  summit_ = body.point(top, spoke_);
}

std::span<Index> RoughBody::Rivalry::flood(std::span<Index, most_listed> room) const {
  // A hash table of the listed vertices, each plus one.
  std::array<Index, 2 * most_listed> table{};
  std::size_t count = 0;
  const auto list = [&](Index vertex) {
    std::size_t slot = vertex * std::uint32_t{0x9e3779b1} >> (32 - std::countr_zero(table.size()));
    while (table[slot] != 0 && table[slot] != vertex + 1) slot = (slot + 1) % table.size();
    if (table[slot] != 0) return true;
    if (count == room.size()) return false;
    table[slot] = vertex + 1;
    room[count++] = vertex;
    return true;
  };
  list(top_);
  for (std::size_t next = 0; next < count; ++next) {
    for (const Index neighbour : body_.body_.skeleton.neighbours(room[next])) {
      if (admits(neighbour) && !list(neighbour)) return {};
    }
  }
  return room.first(count);
}

Blob RoughBody::seen(const Site& site, const Vec3& n, double spread) const {
  const Vec3 local = transposed_times(rotation_, n);
  const Vec3 spoke = spoke_toward(local);
  const Vec3 first = point(site.vertex, spoke);
  const Vec3 last = site.kind == Site::Kind::ridge ? point(site.other, spoke) : first;
  const Vec3 half = cross(n, rotation_ * (0.5 * (last - first)));
  const double swing = 2 * radius_ * spread / std::max(spread, norm(cross(local, disc_axis_)));
  return {cross(n, rotation_ * first) + half, half, swing, swing + norm(half)};
}

Vec3 RoughBody::spoke_toward(const Vec3& local) const {
  if (radius_ == 0) return {};
  // Crossing last with the axis keeps the spoke in the disc's plane however near the pole n is.
  const Vec3 radial = cross(disc_axis_, cross(local, disc_axis_));
  const double length = norm(radial);
  return length > 0x1p-60 ? radius_ / length * radial : Vec3{};
}

}  // namespace abut::detail::exact
