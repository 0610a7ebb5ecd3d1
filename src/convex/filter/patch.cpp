#include "convex/filter/patch.hpp"

#include <algorithm>
#include <cmath>

#include "convex/simplex_solver.hpp"

namespace abut::detail::floating {

[[gnu::flatten]] Patch::Patch(const Core& core, const Vec3& normal, double tolerance)
    : core_(core), normal_(normal), tolerance_(tolerance) {
  members_[0] = members_[1] = members_[2] = 0;
  if (core.has_discs()) {
    gather_discs();
  } else if (core.is_box) {
    gather_box();
  } else if (!core.neighbours || !spread()) {
    scan();
  }
}

void Patch::gather_box() {
  const Vec3& half = core_.vertices[7];
  const Vec3 size = abs(normal_);
  const double level = tolerance_ / 2;
  top_ = dot(size, half);
  const Index free =
      axis_bits(size.x * half.x <= level, size.y * half.y <= level, size.z * half.z <= level);
  if (free == 0b111) return scan();
  const Index corner = walked_vertex(core_, normal_) & ~free;
  const Index first = free & -free;
  members_[0] = corner;
  members_[1] = corner | first;
  members_[2] = corner | (free ^ first);
  members_[3] = corner | free;
  count_ = std::size_t{1} << (static_cast<int>(free != 0) + static_cast<int>(free != first));
}

void Patch::scan() {
  top_ = core_.neighbours ? dot(normal_, core_.vertices[scan_vertices(core_.vertices, normal_)])
                          : polytope_support(core_, normal_);
  const double lowest = top_ - tolerance_;
  std::size_t count = 0;
  for (Index i = 0; i < core_.vertices.size(); ++i) {
    members_[std::min(count, capacity)] = i;
    count += static_cast<std::size_t>(dot(normal_, core_.vertices[i]) >= lowest);
  }
  count_ = count;
}

// The vertices above any level are connected, so a flood from where the walk ended finds them all.
bool Patch::spread() {
  members_[0] = walked_vertex(core_, normal_);
  count_ = 1;
  const double start = dot(normal_, core_.vertices[members_[0]]);
  top_ = start;
  for (std::size_t next = 0; next < count_; ++next) {
    for (const Index i : (*core_.neighbours)[members_[next]]) {
      const double height = dot(normal_, core_.vertices[i]);
      if (height < start - tolerance_) continue;
      const auto end = members_.begin() + count_;
      if (std::find(members_.begin(), end, i) != end) continue;
      if (count_ == capacity || height > start + tolerance_) return false;
      members_[count_++] = i;
      top_ = std::max(top_, height);
    }
  }
  for (std::size_t i = 1; i < count_; ++i) {
    for (std::size_t j = i; j > 0 && members_[j] < members_[j - 1]; --j) {
      std::swap(members_[j], members_[j - 1]);
    }
  }
  return true;
}

void Patch::gather_discs() {
  const Round& round = core_.round;
  const Vec3 tangent = cross(round.axis, normal_);
  const double sine = std::sqrt(squared_norm(tangent) + least_square);
  lift_ = round.radius * sine;
  whole_discs_ = 2 * lift_ <= tolerance_;
  if (!whole_discs_) spoke_ = (1 / sine) * cross(tangent, round.axis);

  const double up = round.half_height * dot(normal_, round.axis);
  const double far = round.half_length * dot(normal_, round.along);
  const std::array<double, 4> heights = {lift_ - up - far, (round.has_apex ? 0 : lift_) + up - far,
                                         lift_ - up + far, lift_ + up + far};
  top_ = std::max(heights[0], heights[1]);
  if (round.is_slab) top_ = std::max({top_, heights[2], heights[3]});
  for (int i = 0; i < disc_count(round); ++i) {
    members_[count_] = i;
    count_ += static_cast<std::size_t>(heights[i] >= top_ - tolerance_);
  }
}

FeatureKind Patch::round_kind() const {
  const bool has_disc = core_.round.radius > 0 && !(core_.round.has_apex && members_[0] == 1);
  if (count_ > 2 || (whole_discs_ && has_disc)) return FeatureKind::face;
  const bool along_axis = count_ == 1 || (members_[0] ^ members_[1]) == 1;
  // Rim and side follow vertex and edge by three.
  return static_cast<FeatureKind>(count_ - 1 + (has_disc && along_axis ? 3 : 0));
}

std::optional<Vec3> Patch::nearest(const Vec3& target) const {
  if (core_.is_box && count_ <= 4) {
    return min(max(target, core_.vertices[members_[0]]), core_.vertices[members_[count_ - 1]]);
  }
  if (widened_ || count_ > 3) return {};
  const Vec3 first = point(0);
  if (whole_discs_) {
    if (count_ > 1) return {};
    const Vec3 radial = across(target - first, core_.round.axis);
    const double radius = disc(core_.round, static_cast<int>(members_[0])).radius;
    return first + std::min(1.0, radius / std::sqrt(squared_norm(radial) + least_square)) * radial;
  }
  if (count_ == 1) return first;
  const Vec3 u = point(1) - first;
  if (count_ == 2) return first + clamped_share(dot(target - first, u), squared_norm(u)) * u;
  const Vec3 third = point(2);
  const SimplexSlots corners = {first - target, point(1) - target, third - target};
  const SimplexNearest found = simplex::on_triangle(corners, 0, 1, 2, simplex::no_slot);
  return first + found.weights[1] * u + found.weights[2] * (third - first);
}

Vec3 Patch::middle() const {
  const std::size_t used = std::min<std::size_t>(count_, 4);
  Vec3 sum = point(0);
  for (std::size_t i = 1; i < used; ++i) sum = sum + point(i);
  return used == 1 ? sum : sum / static_cast<double>(used);
}

Vec3 Patch::spoke_toward(const Vec3& direction) const {
  if (is_straight()) return spoke_;
  const Vec3 radial = across(direction, core_.round.axis);
  const double square = squared_norm(radial);
  if (!(square > least_square)) return spoke_;
  const Vec3 spoke = (1 / std::sqrt(square)) * radial;
  const double versine = tolerance_ / lift_;
  if (whole_discs_ || squared_norm(spoke - spoke_) <= 2 * versine) return spoke;
  const Vec3 aside = cross(core_.round.axis, spoke_);
  const double sine = std::sqrt(versine * (2 - versine));
  return (1 - versine) * spoke_ + (dot(aside, spoke) < 0 ? -sine : sine) * aside;
}

Vec3 Patch::farthest(const Vec3& direction) const {
  Vec3 best = point(0);
  double top = -infinity;
  const auto consider = [&](const Vec3& candidate) {
    const double height = dot(direction, candidate);
    if (height > top) {
      top = height;
      best = candidate;
    }
  };
  if (core_.has_discs()) {
    const Vec3 spoke = spoke_toward(direction);
    for (std::size_t i = 0; i < count_; ++i) consider(rim_point(i, spoke));
  } else if (count_ <= capacity) {
    for (std::size_t i = 0; i < count_; ++i) consider(core_.vertices[members_[i]]);
  } else {
    for (const Vec3& vertex : core_.vertices) {
      if (dot(normal_, vertex) >= top_ - tolerance_) consider(vertex);
    }
  }
  return best;
}

}  // namespace abut::detail::floating
