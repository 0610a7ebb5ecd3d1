#include "clash/judge_pair.hpp"

#include <algorithm>

#include "math/bounds.hpp"

namespace abut::detail {

namespace {

// Faces are refined until they cost a gap, an intrusion or a volume at most this share of it.
constexpr double wanted_accuracy = 0.05;

// For the intrusion between parts from CAD, whose facets are not exact anyway.
constexpr double cad_precision = 1e-3;
// The search for the deepest point finds it long before it can prove that. These are the cells for
// a first look, and for a last one before a pair is settled.
constexpr std::size_t cells_to_look = 200;
constexpr std::size_t cells_to_confirm = 2000;

double surface_area(const Bounds& box) {
  const Vec3 size = box.max - box.min;
  return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

struct Side : PairMember {
  FacetedPart::Nearby nearby;

  [[nodiscard]] double precision() const { return part ? part->precision() : 0; }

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

  PairVerdict judge_exact_bodies() {
    found_.grazes = tolerance_ && only_grazes(a_.body, a_.pose, b_.body, b_.pose, *tolerance_);
    if (insides_meet()) found_.overlap = overlap(a_.body, a_.pose, b_.body, b_.pose);
    return {found_};
  }

  // Whether it finds a point deeper than `depth`.
  bool measure(std::size_t cells, double negligible, double depth) {
    found_.overlap =
        overlap(a_.body, a_.pose, b_.body, b_.pose, {cad_precision, cells, negligible});
    return found_.overlap.intrusion > depth;
  }

  // Flat mates leave only rounding. Even a needle as thin as the file's precision has more volume.
  bool shares_no_volume(double depth) {
    if (!insides_meet()) return true;
    if (!a_.body.is_closed() || !b_.body.is_closed() || measure(0, infinity, depth)) return false;
    const double width = 2 * (a_.precision() + b_.precision());
    return found_.overlap.volume <= width * width * depth;
  }

  // To prove that mated parts hold no deep point inside takes long. But if neither surface goes
  // deep, and the volume is no more than the facets explain, there is none.
  bool still_grazes(double negligible, double depth) {
    const Overlap& common = found_.overlap;
    if (common.intrusion_bound > depth && measure(cells_to_confirm, negligible, depth))
      return false;
    const bool has_sheet = !a_.body.has_inside() || !b_.body.has_inside();
    const bool has_solid = a_.body.has_inside() || b_.body.has_inside();
    const double film = a_.nearby.volume + b_.nearby.volume +
                        (a_.precision() + b_.precision()) * surface_area(common.bounds);
    if (common.volume <= film && (tolerance_ ? !has_sheet : has_solid)) return true;
    if (only_grazes(a_.body, a_.pose, b_.body, b_.pose, depth)) return true;
    measure(OverlapOptions{}.most_cells, 0, depth);
    return false;
  }

  PairVerdict judge_contact() {
    const double error = found_.error_bound;
    if (error == 0) return judge_exact_bodies();
    const double tolerance = tolerance_.value_or(0);
    // The files' precision is the least tolerance, and what curved faces add to it is doubt.
    const double precision = a_.precision() + b_.precision();
    const double doubt = error - precision;
    const bool can_be_sure = tolerance > 2 * error;
    const double depth = std::max(tolerance, precision) + doubt;
    const double negligible = can_be_sure ? tolerance - doubt : depth;
    const bool is_flush = shares_no_volume(depth);
    if (!is_flush && measure(cells_to_look, negligible, depth)) return judge_clash();

    const bool is_curved = !a_.nearby.faces.empty() || !b_.nearby.faces.empty();
    const bool in_doubt = is_curved && (!can_be_sure || found_.overlap.intrusion > negligible);
    if (const auto finer = refine(can_be_sure ? 0 : tolerance / 8); finer && in_doubt)
      return *finer;
    if (!is_flush && !still_grazes(negligible, depth)) return judge_clash();
    found_.grazes = true;
    found_.in_doubt = in_doubt;
    return {found_};
  }

  PairVerdict judge_clash() {
    const double error = found_.error_bound;
    const double lost_volume = a_.nearby.volume + b_.nearby.volume;
    const double share = wanted_accuracy *
                         std::min(found_.overlap.intrusion / error,
                                  lost_volume > 0 ? found_.overlap.volume / lost_volume : infinity);
    if (const auto finer = refine(share * error / 4); finer && share < 1) return *finer;
    const Overlap first = found_.overlap;
    if (first.intrusion_bound > (1 + wanted_accuracy) * first.intrusion &&
        !measure(cells_to_confirm, first.intrusion / 2, first.intrusion * (1 - cad_precision))) {
      found_.overlap = first;
    }
    return {found_};
  }

  Side a_;
  Side b_;
  double limit_;
  std::optional<double> tolerance_;
  Finding found_;
};

}  // namespace

PairVerdict judge_pair(const PairMember& a, const PairMember& b, double limit,
                       std::optional<double> tolerance) {
  return PairCheck(a, b, limit, tolerance).run();
}

}  // namespace abut::detail
