#include "clash/judge_pair.hpp"

#include <algorithm>

#include "overlap/intrusion.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

namespace {

// Faces are refined until they cost a gap, an intrusion or a volume at most this share of it.
constexpr double wanted_accuracy = 0.05;

// For the intrusion between parts from CAD, whose facets are not exact anyway.
constexpr double cad_precision = 1e-3;
// For a first look, which only says how far to refine.
constexpr double rough_precision = 0.5;
constexpr std::size_t cells_to_look = 50;

struct Side : PairMember {
  FacetedPart::Nearby nearby;

  [[nodiscard]] double precision() const { return part ? part->precision() : 0; }

  [[nodiscard]] double resolution() const { return part ? part->resolution() : 0; }

  // The face that gives an intrusion may be far from the other body, as from a nested one.
  [[nodiscard]] double deflection_about(const Overlap& common) const {
    if (!part) return 0;
    const Body point = Shape(Segment{{{common.at, common.at}}});
    return std::max(nearby.deflection,
                    part->faces_near(pose, point, {}, common.intrusion).deflection);
  }

  void find_faces_near(const Side& other, double reach) {
    if (part) nearby = part->faces_near(pose, other.body, other.pose, reach);
  }

  [[nodiscard]] bool can_refine(double wanted) const {
    return std::ranges::any_of(nearby.faces,
                               [&](std::size_t face) { return part->can_refine(face, wanted); });
  }
};

class PairCheck {
 public:
  PairCheck(const PairMember& a, const PairMember& b, double limit, std::optional<double> tolerance)
      : a_{a}, b_{b}, limit_(limit), tolerance_(tolerance), found_{.bodies = {a.body, b.body}} {}

  PairVerdict run() {
    const std::optional<Separation> apart = separation_within(
        a_.body, a_.pose, b_.body, b_.pose, limit_ + a_.roughest() + b_.roughest());
    if (!apart) return {};
    found_.separation = *apart;
    // No other face can make the true gap less, or a point of the common region shallower.
    a_.find_faces_near(b_, apart->clearance + b_.roughest());
    b_.find_faces_near(a_, apart->clearance + a_.nearby.deflection);
    found_.error_bound = a_.nearby.deflection + b_.nearby.deflection;
    if (apart->clearance > limit_ + found_.error_bound) return {};
    return apart->clearance > found_.error_bound ? judge_gap() : judge_contact();
  }

 private:
  [[nodiscard]] std::optional<PairVerdict> refine(double wanted) const {
    if (!a_.can_refine(wanted) && !b_.can_refine(wanted)) return std::nullopt;
    return PairVerdict{std::nullopt, {a_.nearby.faces, b_.nearby.faces}, wanted};
  }

  PairVerdict judge_gap() {
    const double gap = found_.separation.clearance;
    const double spare = std::min(wanted_accuracy * gap, std::abs(limit_ - gap));
    found_.grazes = tolerance_ && gap <= *tolerance_;
    if (found_.error_bound <= spare) return {found_};
    return refine(spare / 4).value_or(PairVerdict{found_});
  }

  [[nodiscard]] bool insides_meet() const {
    return found_.separation.relation > BodyRelation::touching;
  }

  // Along the best of the bodies' axes. No common point is deeper in either.
  [[nodiscard]] double boxes_overlap_by() const {
    const auto in_frame_of = [](const Side& own, const Side& other) {
      const Bounds box = own.body.bounds(Pose{});
      const Bounds seen = other.body.bounds(compose(inverse(own.pose), other.pose));
      const Vec3 depths = min(box.max - seen.min, seen.max - box.min);
      return std::min({depths.x, depths.y, depths.z});
    };
    return std::min(in_frame_of(a_, b_), in_frame_of(b_, a_));
  }

  [[nodiscard]] Bounds common_box() const {
    const std::array boxes = {a_.body.bounds(a_.pose), b_.body.bounds(b_.pose)};
    return {max(boxes[0].min, boxes[1].min), min(boxes[0].max, boxes[1].max)};
  }

  void measure(const OverlapOptions& options) {
    if (!insides_meet() || is_flush_) return;
    found_.overlap = pair_ ? overlap_of(*pair_, found_.separation, options)
                           : overlap(a_.body, a_.pose, b_.body, b_.pose, options);
  }

  [[nodiscard]] bool grazes(double tolerance) const {
    return pair_ ? grazes_within(*pair_, tolerance)
                 : !insides_meet() || only_grazes(a_.body, a_.pose, b_.body, b_.pose, tolerance);
  }

  [[nodiscard]] bool is_within(double depth) const {
    return found_.overlap.intrusion_bound <= depth + (pair_ ? 4 * pair_->rounding : 0);
  }

  [[nodiscard]] double thinnest() const {
    return std::min(found_.error_bound, a_.resolution() + b_.resolution());
  }

  // As `grazes`, but no wall is seen that is thinner than the finest facets' error. And without a
  // tolerance, a sheet may lie on a solid.
  [[nodiscard]] bool is_mate(double depth) const {
    if (is_flush_ || !is_within(depth)) return is_flush_;
    const int solids = (a_.body.has_inside() ? 1 : 0) + (b_.body.has_inside() ? 1 : 0);
    if (!pair_ || solids < (tolerance_ ? 2 : 1)) return grazes(depth);
    return solids == 1 || !reaches_middle_of_wall(*pair_, found_.overlap.intrusion_bound,
                                                  thinnest() + 4 * pair_->rounding);
  }

  // The deflection at which the faces cost a clash little of its intrusion and volume.
  [[nodiscard]] double enough_for_clash() const {
    const double error = found_.error_bound;
    const double lost_volume = a_.nearby.volume + b_.nearby.volume;
    const double share = wanted_accuracy *
                         std::min(found_.overlap.intrusion / error,
                                  lost_volume > 0 ? found_.overlap.volume / lost_volume : infinity);
    return share < 1 ? share * error / 4 : infinity;
  }

  PairVerdict judge_contact() {
    const double error = found_.error_bound;
    const double precision = a_.precision() + b_.precision();
    if (insides_meet() && precision > 0 && boxes_overlap_by() <= precision) {
      const Vec3& at = found_.separation.point_a;
      found_.overlap = {0, precision, at, 0, at, common_box(), true};
      is_flush_ = true;
    } else if (insides_meet() && !a_.body.cloud() && !b_.body.cloud()) {
      pair_.emplace(a_.body, a_.pose, b_.body, b_.pose);
    }
    if (error == 0) {
      measure({});
      found_.grazes =
          tolerance_ && !(found_.overlap.intrusion > 2 * *tolerance_) && grazes(*tolerance_);
      return {found_};
    }
    const double tolerance = tolerance_.value_or(0);
    // The files' precision is the least tolerance, and what curved faces add to it is doubt.
    const double doubt = error - precision;
    const bool can_be_sure = tolerance > 2 * error;
    const double depth = std::max(tolerance - precision, precision) + doubt;
    const double negligible = can_be_sure ? tolerance - error : depth;
    const bool is_curved = !a_.nearby.faces.empty() || !b_.nearby.faces.empty();
    const auto finer_faces = [&](bool is_unsure) {
      if (found_.overlap.intrusion > depth) return refine(enough_for_clash());
      return is_unsure || !can_be_sure ? refine(can_be_sure ? 0 : tolerance / 8) : std::nullopt;
    };
    if (a_.can_refine(0) || b_.can_refine(0)) {
      measure({rough_precision, cells_to_look, negligible});
      if (const auto finer = finer_faces(found_.overlap.intrusion > negligible)) return *finer;
    }
    measure({.precision = cad_precision, .negligible = thinnest()});
    if (found_.overlap.intrusion <= depth && !is_within(depth))
      measure({.precision = 0x1p-20, .negligible = depth});
    if (const auto finer = finer_faces(!is_within(negligible))) return *finer;
    found_.grazes = is_mate(depth);
    found_.in_doubt = found_.grazes && is_curved && !(can_be_sure && is_within(negligible));
    if (!found_.grazes)
      found_.error_bound =
          a_.deflection_about(found_.overlap) + b_.deflection_about(found_.overlap);
    return {found_};
  }

  Side a_;
  Side b_;
  double limit_;
  std::optional<double> tolerance_;
  Finding found_;
  // Their boxes show that they overlap by no more than the files' precision.
  bool is_flush_ = false;
  // Otherwise, if the insides meet and neither is a cloud.
  std::optional<OverlappingPair> pair_;
};

}  // namespace

PairVerdict judge_pair(const PairMember& a, const PairMember& b, double limit,
                       std::optional<double> tolerance) {
  const StrictFloats strict;
  return PairCheck(a, b, limit, tolerance).run();
}

}  // namespace abut::detail
