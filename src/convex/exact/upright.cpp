#include "convex/exact/upright.hpp"

#include <bit>
#include <cmath>
#include <cstdint>

#include "convex/filter/pair.hpp"
#include "convex/upright/upright.hpp"

namespace abut::detail::exact {
namespace {

using WideEnclosure = Enclosure<DoubleDouble>;
using EnclosedVec = upright::Enclosed<DoubleDouble>;

EnclosedVec position_of(const Pose& pose) {
  const Vec3& p = pose.position.vec();
  return {p.x, p.y, p.z};
}

double scale_of(const ShapeData& a, const Pose& pose_a, const ShapeData& b, const Pose& pose_b) {
  return a.prepared.core().reach + b.prepared.core().reach +
         norm(pose_a.position.vec() - pose_b.position.vec());
}

std::optional<upright::Answer<DoubleDouble>> enclose_answer(const ShapeData& a, const Pose& pose_a,
                                                            const ShapeData& b, const Pose& pose_b,
                                                            upright::Wants wants) {
  const std::optional<upright::Columns> columns =
      upright::as_columns({a.anatomy, a.polytope, pose_a.rotation.quaternion()},
                          {b.anatomy, b.polytope, pose_b.rotation.quaternion()});
  const double scale = scale_of(a, pose_a, b, pose_b);
  if (!columns || !floating::is_in_range(scale)) return std::nullopt;
  return upright::solve(*columns, position_of(pose_b) - position_of(pose_a), scale, wants,
                        upright::PointAxes::world);
}

/// Rounds as `nearest_double` and `close_double` do, and remembers whether it was ever unsure.
class DoubleRounder {
 public:
  explicit DoubleRounder(double scale) : least_(0x1p-100 * std::max(scale, 1.0)) {}

  double nearest(const WideEnclosure& x) { return rounded(x, false); }
  Vec3 close(const EnclosedVec& v) {
    return {rounded(v.x, true), rounded(v.y, true), rounded(v.z, true)};
  }
  [[nodiscard]] bool is_sure() const { return is_sure_; }

 private:
  double rounded(const WideEnclosure& x, bool ties_go_outward) {
    if (x.is_zero()) return 0;
    const auto [value, rest] = exact_sum(x.middle.high, x.middle.low);
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const bool is_outward = (rest > 0) == (value > 0);
    const auto neighbour = std::bit_cast<double>(is_outward ? bits + 1 : bits - 1);
    const double half_step = std::abs(neighbour - value) / 2;
    const bool is_tie = x.radius == 0 && std::abs(rest) == half_step;
    is_sure_ &= std::abs(value) > least_ && x.error() < half_step / 2 &&
                (is_tie || std::abs(rest) + x.error() < (1 - 0x1p-50) * half_step);
    return is_tie && is_outward && ties_go_outward ? neighbour : value;
  }

  /// Far above what `close_double` takes for zero.
  double least_;
  bool is_sure_ = true;
};

/// Of two enclosures of one point, each coordinate from the narrower.
EnclosedVec narrower(const EnclosedVec& p, const EnclosedVec& q) {
  const auto part = [&](int axis) { return q[axis].radius < p[axis].radius ? q[axis] : p[axis]; };
  return {part(0), part(1), part(2)};
}

}  // namespace

std::optional<Answer> solve_upright(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                    const Pose& pose_b) {
  const auto found = enclose_answer(a, pose_a, b, pose_b, {});
  if (!found) return std::nullopt;
  const EnclosedVec on_a = position_of(pose_a) + found->points[0];
  const EnclosedVec on_b = position_of(pose_b) + found->points[1];
  const EnclosedVec chord = found->distance * found->normal;
  DoubleRounder round(scale_of(a, pose_a, b, pose_b));
  const Answer answer = {found->sign, round.nearest(found->distance), round.close(found->normal),
                         round.close(narrower(on_a, on_b + chord)),
                         round.close(narrower(on_b, on_a - chord))};
  return round.is_sure() ? std::optional(answer) : std::nullopt;
}

std::optional<int> compare_upright(const ShapeData& a, const Pose& pose_a, const ShapeData& b,
                                   const Pose& pose_b, double threshold) {
  const auto found = enclose_answer(a, pose_a, b, pose_b, {.gap = false, .anchors = false});
  if (!found) return std::nullopt;
  Signs sign;
  const int side = sign(found->distance - threshold);
  return sign.are_sure() ? std::optional(side) : std::nullopt;
}

}  // namespace abut::detail::exact
