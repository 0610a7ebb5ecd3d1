#include "convex/flat_part.hpp"

#include <algorithm>
#include <cmath>

#include "math/bounds.hpp"

namespace abut::detail {

namespace {

/// The cosine of the steepest tilt at which a part is still projected on.
constexpr double least_alignment = 0.7;

/// The cosine of a thousandth of a radian. Single precision tilts the slivers of a cap by less.
constexpr double least_levelness = 1 - 0x1p-21;

/// Cosines and sines of the sixteenths of a turn, through a half turn about zero.
constexpr std::array<Vec2, 9> half_turn = {{{0, -1},
                                            {0.3826834323650898, -0.9238795325112867},
                                            {0.7071067811865476, -0.7071067811865476},
                                            {0.9238795325112867, -0.3826834323650898},
                                            {1, 0},
                                            {0.9238795325112867, 0.3826834323650898},
                                            {0.7071067811865476, 0.7071067811865476},
                                            {0.3826834323650898, 0.9238795325112867},
                                            {0, 1}}};

constexpr Stretch nowhere = {infinity, -infinity};

// Keeps the part where value + t slope <= 0. With slack, a segment along the border stays whole,
// while one that crosses it is still cut at the border itself.
void keep_below(Stretch& stretch, double value, double slope, double slack) {
  const bool start_out = value > slack;
  const bool end_out = value + slope > slack;
  if (start_out && end_out) {
    stretch = nowhere;
  } else if (start_out) {
    stretch.from = std::max(stretch.from, std::min(-value / slope, 1.0));
  } else if (end_out) {
    stretch.to = std::min(stretch.to, std::max(-value / slope, 0.0));
  }
}

Stretch clip_to_disc(const Vec3& from, const Vec3& step, double radius, double slack) {
  const double square = squared_norm(step);
  if (square < least_square) return norm(from) <= radius + slack ? Stretch{} : nowhere;
  const double middle = -dot(from, step) / square;
  const double nearest = std::clamp(middle, 0.0, 1.0);
  if (norm(from + nearest * step) > radius + slack) return nowhere;
  const double half =
      std::sqrt(std::max(0.0, radius * radius - squared_norm(from + middle * step)) / square);
  return {std::clamp(middle - half, 0.0, nearest), std::clamp(middle + half, nearest, 1.0)};
}

}  // namespace

std::optional<FlatPart> FlatPart::facing(const ShapeData& shape, const Placement& place,
                                         const Vec3& direction) {
  const Core& core = shape.prepared.core();
  const Vec3 n = transposed_times(place.turn, direction);
  FlatPart part(place, direction);
  bool found = !core.is_point();
  if (core.is_half_space()) {
    part.normal_ = direction;
    part.points_[0] = place({});
  } else if (core.has_discs()) {
    found = part.set_round(core.round, n);
  } else if (core.is_smooth()) {
    found = part.set_ellipse(core.radii, n);
  } else if (found && core.vertices.size() == 2) {
    found = part.set_segment(core.vertices[0] + core.ball * n, core.vertices[1] + core.ball * n, n);
  } else if (found) {
    found = part.set_polytope(shape, n);
  }
  return found ? std::optional(part) : std::nullopt;
}

// The most level edge at the top vertex is the edge that is in contact, if one is, and belongs to
// the face that is, if one is.
bool FlatPart::set_polytope(const ShapeData& shape, const Vec3& n) {
  const Polytope& hull = shape.polytope;
  const Index top = support_vertex(shape.prepared.core(), n);
  const auto rise = [&](Index edge) {
    const auto [low, high] = hull.edges[edge].vertices;
    return -std::abs(dot(normalized(hull.vertices[high] - hull.vertices[low]), n));
  };
  const Edge& edge = hull.edges[std::ranges::max(hull.vertex_edges[top], {}, rise)];
  const auto alignment = [&](Index face) { return dot(hull.normals[face], n); };
  const Index face = std::ranges::max(edge.faces, {}, alignment);
  if (alignment(face) < least_alignment) {
    return set_segment(hull.vertices[edge.vertices[0]], hull.vertices[edge.vertices[1]], n);
  }
  hull_ = &hull;
  set_face(face, top);
  gather_level_faces(face);
  return true;
}

void FlatPart::set_face(Index face, Index anchor) {
  face_ = hull_->face_vertices[face];
  normal_ = place_.turn * hull_->normals[face];
  points_[0] = place_(hull_->vertices[anchor]);
}

void FlatPart::gather_level_faces(Index face) {
  faces_[0] = face;
  for (std::size_t done = 0; done < face_count_; ++done) {
    for (const Index edge : hull_->face_edges[faces_[done]]) {
      const auto [left, right] = hull_->edges[edge].faces;
      const Index next = left == faces_[done] ? right : left;
      if (dot(hull_->normals[next], hull_->normals[face]) < least_levelness) continue;
      if (std::ranges::count(std::span(faces_).first(face_count_), next) > 0) continue;
      if (face_count_ == most_faces) return;
      faces_[face_count_++] = next;
    }
  }
}

void FlatPart::select_face(std::size_t index) {
  if (face_count_ > 1) set_face(faces_[index], hull_->face_vertices[faces_[index]][0]);
}

bool FlatPart::set_round(const Round& round, const Vec3& n) {
  const double up = dot(n, round.axis);
  const Vec3 sideways = across(n, round.axis);
  const double out = norm(sideways);
  const Vec3 lift = round.half_height * round.axis;
  const Vec3 half = round.half_length * round.along;
  const double side_alignment = round.rise * up + round.spread * out;
  const double cap_alignment = round.has_apex ? -up : std::abs(up);
  if (cap_alignment > least_alignment &&
      (cap_alignment > side_alignment || round.half_height == 0)) {
    const double end = up > 0 ? 1 : -1;
    set_stadium(end * lift - half, end * lift + half, round.radius, end * round.axis);
    return true;
  }
  if (out == 0) return false;
  const Vec3 spoke = round.radius * normalized(sideways);
  if (round.has_apex) return set_segment(spoke - lift, lift, n);

  const Vec3 wall = cross(round.axis, round.along);
  if (std::abs(dot(wall, n)) < least_alignment) {
    const Vec3 foot = spoke + std::copysign(1.0, dot(n, round.along)) * half;
    return set_segment(foot - lift, foot + lift, n);
  }
  if (round.half_height == 0) return set_segment(spoke - half, spoke + half, n);
  // The flat wall of a slab, moved around the round end to pass through the farthest point.
  const double way = dot(wall, n) > 0 ? 1 : -1;
  normal_ = place_.turn * (way * wall);
  points_ = {place_(spoke - way * half - lift), place_(spoke - way * half + lift),
             place_(spoke + way * half + lift), place_(spoke + way * half - lift)};
  point_count_ = 4;
  wall_sides_ = {place_.turn * round.axis, place_.turn * (way * round.along)};
  return true;
}

// Only a flat one has a face. The rhombus of its axes spans that.
bool FlatPart::set_ellipse(const Vec3& radii, const Vec3& n) {
  for (int axis = 0; axis < 3; ++axis) {
    if (coordinate(radii, axis) > 0 || std::abs(coordinate(n, axis)) < least_alignment) continue;
    const double way = std::copysign(1.0, coordinate(n, axis));
    const Vec3 u = stretched(radii, unit_axis((axis + 1) % 3));
    const Vec3 v = way * stretched(radii, unit_axis((axis + 2) % 3));
    normal_ = place_.turn * (way * unit_axis(axis));
    points_ = {place_(u), place_(v), place_(-u), place_(-v)};
    point_count_ = 4;
    wall_sides_ = {place_.turn * normalized(v - u), place_.turn * normalized(-u - v)};
    return true;
  }
  return false;
}

bool FlatPart::set_segment(const Vec3& from, const Vec3& to, const Vec3& n) {
  if (from == to) return false;
  const Vec3 normal = across(n, normalized(to - from));
  if (norm(normal) < least_alignment) return false;
  set_stadium(from, to, 0, normalized(normal));
  return true;
}

void FlatPart::set_stadium(const Vec3& from, const Vec3& to, double radius, const Vec3& normal) {
  points_ = {place_(from), place_(to)};
  point_count_ = 2;
  radius_ = place_.scale * radius;
  normal_ = place_.turn * normal;
  along_ = place_.turn * (from == to ? perpendicular(normal) : normalized(to - from));
}

void FlatPart::aim_at(const FlatPart& other) {
  if (!is_round() || points_[0] != points_[1]) return;
  // Anything shorter is rounding, in a frame where the pair's scale is about one.
  constexpr double least_lead = 0x1p-40;
  const Vec3 tilt = across(other.normal_, normal_);
  const Vec3 offset = across(other.points_[0] - points_[0], normal_);
  if (norm(tilt) > least_lead) {
    along_ = normalized(tilt);
  } else if (other.is_round() && norm(offset) > least_lead) {
    along_ = normalized(offset);
  }
}

Vec3 FlatPart::project(const Vec3& point) const {
  return point + (dot(points_[0] - point, normal_) / dot(direction_, normal_)) * direction_;
}

std::size_t FlatPart::corner_count() const {
  return is_round() ? 2 * half_turn.size() : face_.size() + point_count_;
}

Vec3 FlatPart::corner(std::size_t index) const {
  if (!face_.empty()) return place_(hull_->vertices[face_[index]]);
  if (!is_round()) return points_[index];
  const std::size_t end = index / half_turn.size();
  const Vec2& spoke = half_turn[index % half_turn.size()];
  return points_[end] +
         (end == 0 ? -radius_ : radius_) * (spoke.x * along_ + spoke.y * cross(normal_, along_));
}

Stretch FlatPart::clip(const Vec3& from, const Vec3& to, double slack) const {
  const Vec3 start = project(from);
  const Vec3 step = project(to) - start;
  if (point_count_ == 2) return clip_to_stadium(start, step, slack);
  Stretch stretch;
  // A whole plane has no sides.
  if (corner_count() > 0) clip_to_sides({start, step, slack}, 0, corner_count(), stretch);
  return stretch;
}

void FlatPart::clip_to_sides(const Probe& probe, std::size_t first, std::size_t last,
                             Stretch& stretch) const {
  constexpr std::size_t few_sides = 8;
  if (stretch.is_empty()) return;
  Vec3 before = side((first == 0 ? corner_count() : first) - 1);
  if (last - first > few_sides) {
    const std::size_t middle = (first + last) / 2;
    if (is_behind_sides(probe, {before, side(last - 1)}, corner(middle))) return;
    clip_to_sides(probe, first, middle, stretch);
    return clip_to_sides(probe, middle, last, stretch);
  }
  for (std::size_t i = first; i < last && !stretch.is_empty(); ++i) {
    const Vec3 offset = probe.start - corner(i);
    const auto keep_behind = [&](const Vec3& outward) {
      keep_below(stretch, dot(offset, outward), dot(probe.step, outward), probe.slack);
    };
    const Vec3 after = side(i);
    keep_behind(cross(after, normal_));
    // The slack of two sides alone would reach far beyond a sharp corner.
    if (dot(before, after) < 0) keep_behind(before - after);
    before = after;
  }
}

// Where the outline turns by less than a right angle, each side's normal is a blend of the two at
// the ends, and any corner is behind each side.
bool FlatPart::is_behind_sides(const Probe& probe, const std::array<Vec3, 2>& ends,
                               const Vec3& any_corner) const {
  if (!(dot(ends[0], ends[1]) > 0 && dot(cross(ends[0], ends[1]), normal_) > 0x1p-40)) return false;
  return std::ranges::all_of(ends, [&](const Vec3& along) {
    const Vec3 outward = cross(along, normal_);
    return dot(probe.start - any_corner, outward) + std::max(dot(probe.step, outward), 0.0) <= 0;
  });
}

Vec3 FlatPart::side(std::size_t index) const {
  const std::size_t next = (index + 1) % corner_count();
  if (face_.empty()) return index < 2 ? wall_sides_[index] : -wall_sides_[index - 2];
  // In the shape's own frame even the shortest side has a direction.
  return place_.turn * normalized(hull_->vertices[face_[next]] - hull_->vertices[face_[index]]);
}

Stretch FlatPart::clip_to_stadium(const Vec3& from, const Vec3& step, double slack) const {
  Stretch whole;
  const Vec3 wide = cross(normal_, along_);
  for (std::size_t end = 0; end < 2; ++end) {
    const double way = end == 0 ? -1 : 1;
    const Vec3 offset = from - points_[end];
    keep_below(whole, way * dot(offset, along_), way * dot(step, along_), slack);
    keep_below(whole, way * dot(offset, wide) - radius_, way * dot(step, wide), slack);
  }
  if (whole.is_empty()) whole = nowhere;
  for (std::size_t end = 0; end < 2; ++end) {
    const Stretch round = clip_to_disc(from - points_[end], step, radius_, slack);
    whole = {std::min(whole.from, round.from), std::max(whole.to, round.to)};
  }
  return whole;
}

}  // namespace abut::detail
