// Along a direction that is square to both shapes, the gap is a sum of their sizes. It is the
// signed distance if a line in that direction passes through both shapes' soles, and doubles can
// show that.

#include "convex/exact/resting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

#include "convex/exact/solid.hpp"
#include "math/exact_values.hpp"
#include "math/vec.hpp"
#include "number/double_double.hpp"

namespace abut::detail::exact {
namespace {

/// Sizes between these neither underflow nor overflow here.
constexpr double least_size = 0x1p-200;
constexpr double endless = 0x1p400;
/// Far above the rounding of what is measured within the contact plane, relative to the lengths.
constexpr double relative_margin = 0x1p-40;
/// A hint with a component this close to 1 suggests that axis.
constexpr double nearly_one = 1 - 0x1p-30;

/// Bit i is set if component i of a vector is not zero.
using Pattern = unsigned;

Pattern pattern_of(const Vec3& v) { return axis_bits(v.x != 0, v.y != 0, v.z != 0); }

std::optional<int> axis_near(const Vec3& unit) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(coordinate(unit, axis)) > nearly_one) return axis;
  }
  return std::nullopt;
}

/// The pattern of a world axis in the turned frame, if it is exactly an axis there too; else full.
Pattern pattern_in_frame(const Quaternion& q, int axis) {
  const int next = (axis + 1) % 3;
  const int last = (axis + 2) % 3;
  const Vec3 v = {q.x, q.y, q.z};
  const double own = coordinate(v, axis);
  const double second = coordinate(v, next);
  const double third = coordinate(v, last);
  if ((second == 0 && third == 0) || (q.w == 0 && own == 0)) return 1U << axis;
  if ((own == second && q.w == -third) || (own == -second && q.w == third)) return 1U << next;
  if ((own == third && q.w == second) || (own == -third && q.w == -second)) return 1U << last;
  return 7;
}

/// The part of a shape that is farthest along a direction: a point, segment, rectangle or disc,
/// centred over the shape's position.
struct Sole {
  /// Its height over the position is the exact sum of these two.
  double core = 0;
  double ball = 0;
  /// Unit vectors and half lengths.
  std::array<Vec3, 2> sides{};
  std::array<double, 2> extents{};
  double radius = 0;
  /// For a segment, the pattern of its direction in the shape's frame.
  Pattern along = 0;
  /// A half-space's is an endless disc, and `sides[0]` is its normal.
  bool is_plane = false;

  [[nodiscard]] bool has_area() const { return radius > 0 || extents[1] > 0; }
  [[nodiscard]] double size() const { return is_plane ? 0 : radius + extents[0] + extents[1]; }
  /// The largest ball that the shape holds against a point well inside its sole.
  [[nodiscard]] double room() const {
    if (is_plane) return endless;
    return ball > 0 ? ball : core;
  }

  /// For a sole with area.
  [[nodiscard]] bool holds(const Vec3& p, double margin) const {
    if (radius > 0) return norm(p) < radius - margin;
    return std::abs(dot(p, sides[0])) < extents[0] - margin &&
           std::abs(dot(p, sides[1])) < extents[1] - margin;
  }

  /// The nearest point of the sole, shrunk to this fraction of its size.
  [[nodiscard]] Vec3 nearest(const Vec3& p, double fraction) const {
    if (radius > 0) return fraction * radius / std::max(norm(p), fraction * radius) * p;
    const auto part = [&](std::size_t i) {
      return std::clamp(dot(p, sides[i]), -fraction * extents[i], fraction * extents[i]) * sides[i];
    };
    return part(0) + part(1);
  }
};

bool is_ordinary(double size) { return size == 0 || size > least_size; }

std::optional<Sole> box_sole(const Vec3& half_extents, int axis, const Matrix3& rotation) {
  Sole sole = {.core = coordinate(half_extents, axis)};
  for (int i = 0; i < 2; ++i) {
    sole.sides[i] = rotation * unit_axis((axis + 1 + i) % 3);
    sole.extents[i] = coordinate(half_extents, (axis + 1 + i) % 3);
    if (sole.extents[i] == 0) return std::nullopt;
  }
  return sole;
}

/// The sole along a direction of the given pattern, if the shape is square to it.
std::optional<Sole> find_sole(const Anatomy& shape, Pattern pattern, const Matrix3& rotation) {
  const double half = shape.length / 2;
  if (shape.has_ball && shape.length == 0) return Sole{.ball = shape.radius};
  if (shape.has_apex || shape.is_slab) return std::nullopt;
  const bool is_axis = std::has_single_bit(pattern);
  if (is_axis && shape.half_extents != Vec3{}) {
    return box_sole(shape.half_extents, std::countr_zero(pattern), rotation);
  }
  const Pattern along = pattern_of(shape.axis);
  if (!is_axis || pattern != along) {
    if ((pattern & along) != 0 || half < least_size) return std::nullopt;
    return Sole{.core = shape.radius,
                .sides = {rotation * normalized(shape.axis)},
                .extents = {half},
                .along = along};
  }
  if (shape.is_half_space) {
    return Sole{.sides = {rotation * normalized(shape.axis)}, .radius = endless, .is_plane = true};
  }
  // Without a radius it has no room, however long it is.
  if (shape.radius == 0 || !is_ordinary(shape.length)) return std::nullopt;
  return shape.has_ball ? Sole{.core = half, .ball = shape.radius}
                        : Sole{.core = half, .radius = shape.radius};
}

/// A sum of doubles, as terms whose bits do not overlap, in growing order.
class ExactSum {
 public:
  void add(double value) {
    if (value == 0) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      const auto [sum, error] = exact_sum(value, terms_[i]);
      if (error != 0) terms_[kept++] = error;
      value = sum;
    }
    if (value != 0) terms_[kept++] = value;
    count_ = kept;
  }

  [[nodiscard]] int sign() const {
    if (count_ == 0) return 0;
    return terms_[count_ - 1] > 0 ? 1 : -1;
  }

  [[nodiscard]] double rounded() const {
    double sum = 0;
    for (std::size_t i = 0; i < count_; ++i) sum += terms_[i];
    return sum;
  }

 private:
  /// Two positions, two heights of each shape, and a threshold.
  std::array<double, 7> terms_;
  std::size_t count_ = 0;
};

/// Two soles that face each other.
struct Stack {
  std::array<Sole, 2> soles;
  /// From b toward a.
  Vec3 normal;
  double gap = 0;
  /// Of the exact gap less the threshold.
  int sign = 0;
  /// The positions are exactly in line with the normal.
  bool is_centred = false;
  /// The two soles lie exactly along one line.
  bool is_collinear = false;
};

class RestingPair {
 public:
  RestingPair(const Anatomy& a, const Pose& pose_a, const Anatomy& b, const Pose& pose_b)
      : shapes_{&a, &b},
        poses_{&pose_a, &pose_b},
        offset_(pose_a.position.vec() - pose_b.position.vec()) {}

  /// For a normal along a world axis, in doubles alone.
  [[nodiscard]] std::optional<Stack> stack_in_world(const Vec3& hint, double threshold) const {
    const std::optional<int> axis = axis_near(hint);
    if (!axis) return std::nullopt;
    const double side = coordinate(hint, *axis) > 0 ? 1 : -1;
    const auto pattern = [&](std::size_t i, int world_axis) {
      return pattern_in_frame(poses_[i]->rotation.quaternion(), world_axis);
    };
    auto stack = stack_of({pattern(0, *axis), pattern(1, *axis)}, side * unit_axis(*axis));
    if (!stack) return std::nullopt;

    ExactSum gap;
    gap.add(side * coordinate(poses_[0]->position.vec(), *axis));
    gap.add(-side * coordinate(poses_[1]->position.vec(), *axis));
    for (const Sole& sole : stack->soles) {
      gap.add(-sole.core);
      gap.add(-sole.ball);
    }
    stack->gap = gap.rounded();
    gap.add(-threshold);
    stack->sign = gap.sign();

    const Pattern aside = pattern_of(offset_) & ~(1U << *axis);
    stack->is_centred = aside == 0;
    const auto is_along_offset = [&](std::size_t i) {
      const Sole& sole = stack->soles[i];
      if (sole.along == 0) return !sole.has_area();
      return std::has_single_bit(sole.along) && sole.along == pattern(i, std::countr_zero(aside));
    };
    stack->is_collinear = std::has_single_bit(aside) && is_along_offset(0) && is_along_offset(1);
    return stack;
  }

  /// For a normal along an axis of one shape's frame, in exact numbers.
  [[nodiscard]] [[gnu::noinline]] std::optional<Stack> stack_in_frame(
      const std::array<const ShapeData*, 2>& shapes, std::size_t own, const Vec3& hint,
      double threshold) const {
    const Matrix3& matrix = poses_[own]->rotation.matrix();
    const Vec3 local = transposed_times(matrix, hint);
    const std::optional<int> axis = axis_near(local);
    if (!axis) return std::nullopt;
    const Vec3 local_normal = (coordinate(local, *axis) > 0 ? 1.0 : -1.0) * unit_axis(*axis);
    std::array<Pattern, 2> patterns = {1U << *axis, 1U << *axis};
    if (!sole_of(own, patterns[own])) return std::nullopt;

    StackReals<std::size_t{48} << 10> numbers;
    Reals& reals = numbers.reals;
    const RealRotation rotation = Solid::of(*shapes[own], *poses_[own]).rotation(reals);
    const RealVec n = rotation.to_world(exactly(reals, local_normal));
    if (const Pose& other = *poses_[1 - own]; other.rotation != poses_[own]->rotation) {
      const RealVec seen = Solid::of(*shapes[1 - own], other).rotation(reals).to_local(n);
      const auto side = [](Real x) { return static_cast<double>(sign(x)); };
      patterns[1 - own] = pattern_of({side(seen.x), side(seen.y), side(seen.z)});
    }
    auto stack = stack_of(patterns, matrix * local_normal);
    if (!stack) return std::nullopt;

    const RealVec offset =
        exactly(reals, poses_[0]->position.vec()) - exactly(reals, poses_[1]->position.vec());
    Real heights = reals.number(0);
    for (const Sole& sole : stack->soles) {
      heights = heights + reals.number(sole.core) + reals.number(sole.ball);
    }
    const Real gap = dot(n, offset) - heights * rotation.weight;
    stack->gap = nearest_double({gap, rotation.weight});
    stack->sign = sign(gap - threshold * rotation.weight);
    stack->is_centred =
        !stack->soles[0].has_area() && !stack->soles[1].has_area() && is_zero(cross(n, offset));
    return stack;
  }

  [[nodiscard]] std::optional<Answer> answer(const Stack& stack, bool only_centres = false) const {
    const auto& [a, b] = stack.soles;
    const double size = a.size() + b.size() + max_abs(offset_);
    // In overlap, one shape must hold a ball as large as the depth about the other's witness.
    const double margin = relative_margin * size + least_size + 2 * std::max(-stack.gap, 0.0);
    if (stack.gap <= 0 && std::min(a.room(), b.room()) < margin) return std::nullopt;

    const Vec3 shift = offset_ - dot(offset_, stack.normal) * stack.normal;
    const std::optional<Vec3> spot =
        only_centres ? held_centre(stack, shift, margin) : common_spot(stack, shift, margin);
    if (!spot) return std::nullopt;
    const Vec3 on_a = (*spot - shift) - (a.core + a.ball) * stack.normal;
    const Vec3 on_b = *spot + (b.core + b.ball) * stack.normal;
    const Vec3 point_b = without_negative_zero(poses_[1]->position.vec() + on_b);
    const Vec3 point_a = without_negative_zero(poses_[0]->position.vec() + on_a);
    return Answer{stack.sign, stack.gap, without_negative_zero(stack.normal),
                  stack.gap == 0 ? point_b : point_a, point_b};
  }

 private:
  [[nodiscard]] std::optional<Sole> sole_of(std::size_t index, Pattern pattern) const {
    return find_sole(*shapes_[index], pattern, poses_[index]->rotation.matrix());
  }

  [[nodiscard]] std::optional<Stack> stack_of(const std::array<Pattern, 2>& patterns,
                                              const Vec3& normal) const {
    const std::optional<Sole> a = sole_of(0, patterns[0]);
    const std::optional<Sole> b = sole_of(1, patterns[1]);
    if (!a || !b || (a->is_plane && dot(a->sides[0], normal) > 0)) return std::nullopt;
    if (b->is_plane && dot(b->sides[0], normal) < 0) return std::nullopt;
    return Stack{{*a, *b}, normal};
  }

  /// A point of `other`, whose centre is at `shift`, that is surely within `area`.
  static std::optional<Vec3> spot_within(const Sole& area, const Sole& other, const Vec3& shift,
                                         double margin) {
    if (!area.has_area()) return std::nullopt;
    Vec3 spot = shift;
    for (const double fraction : {0.5, 0.9, 0.99, 0.999}) {
      if (area.holds(spot, margin)) break;
      spot = shift + other.nearest(area.nearest(spot, fraction) - shift, 1);
    }
    return area.holds(spot, margin) ? std::optional(spot) : std::nullopt;
  }

  /// As `common_spot`: a's centre if b's sole holds it, or b's if that surely does not.
  static std::optional<Vec3> held_centre(const Stack& stack, const Vec3& shift, double margin) {
    const auto& [a, b] = stack.soles;
    if (b.has_area() && b.holds(shift, margin)) return shift;
    if (a.has_area() && a.holds(-shift, margin) &&
        (b.size() == 0 || norm(shift) > b.size() + margin))
      return Vec3{};
    return std::nullopt;
  }

  /// Where both soles are, seen along the normal and from b's position; a's is at `shift`.
  static std::optional<Vec3> common_spot(const Stack& stack, const Vec3& shift, double margin) {
    const auto& [a, b] = stack.soles;
    if (b.has_area() && (!a.has_area() || b.is_plane || (!a.is_plane && b.size() >= a.size()))) {
      return spot_within(b, a, shift, margin);
    }
    if (a.has_area()) {
      const std::optional<Vec3> spot = spot_within(a, b, -shift, margin);
      return spot ? std::optional(*spot + shift) : std::nullopt;
    }
    const auto is_short = [&](const Sole& sole) {
      return sole.along != 0 && sole.extents[0] <= 2 * margin;
    };
    if (is_short(a) || is_short(b)) return std::nullopt;
    if (stack.is_centred) return Vec3{};
    if (stack.is_collinear) {
      const double apart = norm(shift);
      const double reach = a.extents[0] + b.extents[0];
      if (apart + 4 * margin >= reach) return std::nullopt;
      return b.extents[0] / reach * shift;
    }
    // Two segments that cross. Each test is that of a distance along one, times the sine.
    const double sine = dot(stack.normal, cross(b.sides[0], a.sides[0]));
    const double along_b = dot(stack.normal, cross(shift, a.sides[0]));
    const double along_a = dot(stack.normal, cross(shift, b.sides[0]));
    if (std::abs(along_b) + margin >= std::abs(sine) * b.extents[0]) return std::nullopt;
    if (std::abs(along_a) + margin >= std::abs(sine) * a.extents[0]) return std::nullopt;
    if (std::abs(sine) < 0x1p-10) return std::nullopt;
    return along_b / sine * b.sides[0];
  }

  std::array<const Anatomy*, 2> shapes_;
  std::array<const Pose*, 2> poses_;
  Vec3 offset_;
};

}  // namespace

std::optional<Answer> solve_resting(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                    const Pose& pose_b, const Vec3& hint, double threshold) {
  const double length = norm(hint);
  if (!(length > least_size && length < endless && std::abs(threshold) < endless)) {
    return std::nullopt;
  }
  const Vec3 direction = hint / length;
  const RestingPair pair(a.anatomy, pose_a, b.anatomy, pose_b);
  std::optional<Stack> stack = pair.stack_in_world(direction, threshold);
  if (!stack) stack = pair.stack_in_frame({&a, &b}, 1, direction, threshold);
  if (!stack) stack = pair.stack_in_frame({&a, &b}, 0, direction, threshold);
  return stack ? pair.answer(*stack) : std::nullopt;
}

std::optional<Answer> solve_centred(const Anatomy& a, const Pose& pose_a, const Anatomy& b,
                                    const Pose& pose_b, const Vec3& unit_hint) {
  const RestingPair pair(a, pose_a, b, pose_b);
  const std::optional<Stack> stack = pair.stack_in_world(unit_hint, 0);
  return stack ? pair.answer(*stack, true) : std::nullopt;
}

}  // namespace abut::detail::exact
