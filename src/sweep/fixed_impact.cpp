#include "sweep/fixed_impact.hpp"

#include "body/exact_gap.hpp"
#include "convex/exact/approximate.hpp"
#include "convex/filter/estimate.hpp"
#include "runtime/cancel.hpp"

// Along a line the signed distance is convex in time, so Newton's method never steps past its first
// zero. Doubles take it as far as they can prove, and exact numbers take the last raw steps.
namespace abut::detail {
namespace {

/// An overlap that begins and ends between two raw times counts if it may be deeper than this.
constexpr double least_hidden_depth = 0x1p-8;
constexpr int most_rough_steps = 64;

/// The exact state at a raw time.
struct ExactMoment {
  FixedImpact impact;
  int sign = 0;
  /// How fast the gap closes along the normal, for each raw unit of time. Its sign is exact.
  double approach = 0;
  /// At that rate the gap lasts one raw unit of time.
  bool lasts = false;
};

class ImpactSearch {
 public:
  ImpactSearch(const FixedPiece& shape, const fixed::Vec3& move, const FixedPiece& piece,
               std::int64_t latest)
      : shape_(shape),
        piece_(piece),
        move_(move),
        latest_(latest),
        start_(shape, shape.pose->position),
        other_(piece, shape.pose->position),
        step_(0x1p-32 * twin_of(move)),
        error_(start_.error() + other_.error() + 0x1p-13 * max_abs(step_)),
        is_solid_(has_volume(*shape.shape)) {}

  std::optional<FixedImpact> run() {
    if (!advance_roughly()) return std::nullopt;
    floating::DistanceBounds bounds;
    const Proximity next = estimate_at(time_ + 1, bounds);
    if (bounds.high < -2 * error_)
      return FixedImpact{time_, next.distance, next.normal, next.point_b};
    if (is_solid_ && rests_on_a_face()) return std::nullopt;
    return advance_exactly();
  }

 private:
  [[nodiscard]] Vec3 position_at(std::int64_t time) const {
    return static_cast<double>(time) * step_;
  }

  Proximity estimate_at(std::int64_t time, floating::DistanceBounds& bounds) const {
    const Pose pose = {position_at(time), start_.view().pose().rotation};
    return floating::estimate({start_.view().core(), pose}, other_.view().placed(), bounds);
  }

  // How far the shape now lies beyond the piece along a unit direction.
  [[nodiscard]] double gap_along(const Vec3& normal) const {
    const auto height = [](const BodyView& body, const Vec3& n) {
      return core_height(body.core(), transposed_times(body.pose().rotation.matrix(), n)) +
             body.core().ball + dot(n, body.pose().position.vec());
    };
    return dot(normal, position_at(time_)) - height(start_.view(), -normal) -
           height(other_.view(), normal);
  }

  // Returns false if the way is clear.
  bool advance_roughly() {
    for (int round = 0; round < most_rough_steps; ++round) {
      floating::DistanceBounds bounds;
      const Proximity found = estimate_at(time_, bounds);
      if (!bounds.is_bounded()) break;
      normal_ = found.normal;
      const double gap = gap_along(normal_) - error_;
      const double approach = 0x1p-48 * max_abs(step_) - dot(normal_, step_);
      if (gap <= 0) break;
      if (gap > approach * static_cast<double>(latest_ + 1 - time_)) return false;
      if (gap < approach) break;
      time_ += static_cast<std::int64_t>(gap / approach);
    }
    return time_ <= latest_;
  }

  // A shape that moves along a floor grazes each seam, which Newton's method is slow to prove.
  [[nodiscard]] bool rests_on_a_face() const {
    const ExactGap pair(shape_, piece_, move_, {time_});
    const std::vector<Vec3> normals = pair.face_normals();
    for (std::size_t face = 0; face < normals.size(); ++face) {
      if (dot(normals[face], step_) < -0x1p-40 * max_abs(step_) ||
          gap_along(normals[face]) < -error_)
        continue;
      const exact::Candidate along = pair.along_face(face);
      if (sign(dot(along.direction, exactly(pair.reals(), move_))) >= 0 &&
          sign(pair.gap(along).numerator) >= 0)
        return true;
    }
    return false;
  }

  [[nodiscard]] ExactMoment moment_at(std::int64_t time) const {
    cancellation_point();
    const ExactGap pair(shape_, piece_, move_, {time});
    const exact::Candidate optimum = pair.optimum(normal_);
    const Fraction gap = pair.gap(optimum);
    const Fraction approach = {-0x1p-32 * dot(optimum.direction, exactly(pair.reals(), move_)),
                               optimum.length};
    const Vec3 point =
        approximate(pair.arm_of_b(optimum)) + twin_of(piece_.pose->position, shape_.pose->position);
    return {{time, approximate(gap), approximate_direction(optimum.direction), point},
            sign(gap.numerator),
            approximate(approach),
            !is_solid_ && sign(gap.numerator * approach.denominator -
                               approach.numerator * gap.denominator) >= 0};
  }

  // Whether it may be stopped between two moments that are one raw time apart and both free. The
  // distance there is at least the height at which their tangents cross.
  [[nodiscard]] bool may_dip(const ExactMoment& before, const ExactMoment& after) const {
    if (after.approach > 0) return false;
    if (after.sign == 0 && !is_solid_) return !before.lasts;
    const double down = before.approach;
    const double up = -after.approach;
    const double least =
        (before.impact.distance * up + after.impact.distance * down - down * up) / (down + up);
    return least <= (is_solid_ ? -least_hidden_depth : 0x1p-36 * std::min(down, up));
  }

  std::optional<FixedImpact> advance_exactly() {
    ExactMoment now = moment_at(time_);
    while (is_solid_ || now.sign > 0) {
      if (now.approach <= 0) return std::nullopt;
      const double free_time = (1 - 0x1p-36) * now.impact.distance / now.approach;
      if (free_time >= static_cast<double>(latest_ + 1 - time_)) return std::nullopt;
      normal_ = now.impact.normal;
      const std::int64_t next_time =
          time_ + std::max<std::int64_t>(static_cast<std::int64_t>(free_time), 1);
      ExactMoment next = moment_at(next_time);
      // Where a shape only touches, its normal may be any of many.
      if (next.sign == 0 && !is_solid_) next.impact.normal = normal_;
      if (next.sign < 0) {
        FixedImpact impact = now.sign > 0 && !is_solid_ ? now.impact : next.impact;
        impact.time = time_;
        return impact;
      }
      if (free_time < 1 && may_dip(now, next)) return now.impact;
      if (next_time > latest_) return std::nullopt;
      time_ = next_time;
      now = next;
    }
    return now.impact;
  }

  const FixedPiece& shape_;
  const FixedPiece& piece_;
  const fixed::Vec3& move_;
  std::int64_t latest_;
  PieceTwin start_;
  PieceTwin other_;
  /// The move in one raw unit of time.
  Vec3 step_;
  double error_;
  bool is_solid_;
  /// Nothing stops the shape before this time.
  std::int64_t time_ = 0;
  Vec3 normal_;
};

}  // namespace

std::optional<FixedImpact> first_impact(const FixedPiece& shape, const fixed::Vec3& move,
                                        const FixedPiece& piece, std::int64_t latest) {
  return ImpactSearch(shape, move, piece, latest).run();
}

}  // namespace abut::detail
