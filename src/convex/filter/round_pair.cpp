#include <cmath>

#include "convex/filter/certificate.hpp"
#include "convex/filter/rim_search.hpp"
#include "convex/filter/round_features.hpp"
#include "convex/filter/solvers.hpp"

namespace abut::detail::floating {
namespace {

/// The discs that have a rim: all but a cone's apex.
int rim_count(const Round& round) { return round.has_apex ? 1 : disc_count(round); }

/// The rim nearest to being the round's highest along `n`.
int leading_rim(const Round& round, const Vec3& n) {
  if (round.has_apex) return 0;
  return static_cast<int>(dot(n, round.axis) > 0) + 2 * static_cast<int>(dot(n, round.along) > 0);
}

/// Both cores are round.
class RoundPair {
 public:
  explicit RoundPair(const Pair& pair)
      : pair_(pair), a_(pair.base.round), b_(pair.mirror_round()), search_(pair) {}

  bool solve(CoreContact& contact) {
    offer_flats(
        a_, [&](const Vec3& n) { return support_value(b_, n); }, search_);
    offer_flats(
        b_, [&](const Vec3& n) { return support_value(a_, n); }, search_);
    search_lines(a_, b_);
    search_lines(b_, a_);
    if (a_.has_apex) search_cone(a_, b_);
    if (b_.has_apex) search_cone(b_, a_);
    if (a_.has_apex && b_.has_apex) cross_sides();
    if (search_.is_outside() && certify_quickly(pair_, search_, contact)) return true;
    if (!search_rims()) search_.complete();
    return certify(pair_, search_, contact);
  }

 private:
  void offer(const Vec3& n) { search_.offer(n, support_value(a_, n) + support_value(b_, n)); }

  /// Along the circle across `direction`, the own support function is n · anchor + lift.
  void search_line(const Round& partner, const Vec3& anchor, const Vec3& direction, double lift) {
    for (const Candidate& line : LineCandidates(partner, anchor, direction, search_.value - lift)) {
      if (line.value + lift < search_.value) offer(line.normal);
    }
  }

  /// The side between equal discs. A slab has two, and four straight edges.
  void search_lines(const Round& own, const Round& partner) {
    if (own.has_apex) return;
    if (!own.is_slab) return search_line(partner, own.centre, own.axis, own.radius);
    const Vec3 side = own.radius * cross(own.axis, own.along);
    for (const double sign : {-1.0, 1.0}) {
      search_line(partner, own.centre + sign * own.half_length * own.along, own.axis, own.radius);
      const Vec3 level = own.centre + sign * own.half_height * own.axis;
      search_line(partner, level - side, own.along, 0);
      search_line(partner, level + side, own.along, 0);
    }
  }

  void search_cone(const Round& cone, const Round& partner) {
    const Vec3 apex = disc(cone, 1).centre;
    offer(best_for_point(partner, apex));
    // The nearest feature need not be one that the apex supports, so the others are offered too.
    if (partner.has_apex) {
      const Vec3 radial = profile(partner, apex).radial;
      offer(side_normal(partner, spoke_of(partner, radial, norm(radial))));
    }
    for (int j = 0; j < rim_count(partner); ++j) {
      search_side_and_rim(cone, partner, j, pair_, search_);
    }
  }

  /// Where two cones' circles of side normals cross.
  void cross_sides() {
    // Along the smaller circle, the other cone's base and apex tie at one sine of the angle.
    const Round& small = a_.spread < b_.spread ? a_ : b_;
    const Round& large = a_.spread < b_.spread ? b_ : a_;
    const Vec3 lean = across(large.axis, small.axis);
    const double sine = norm(lean);
    const Vec3 toward = spoke_of(small, lean, sine);
    const Vec3 aside = cross(small.axis, toward);
    // large.rise - cosine * small.rise, without the cancellation of two flat cones.
    const double need =
        0.5 * small.rise * squared_norm(large.axis - small.axis) +
        (small.spread - large.spread) * (small.spread + large.spread) / (small.rise + large.rise);
    const double rough = large.rise - dot(large.axis, small.axis) * small.rise;
    const double room = small.spread * sine;
    const double gap = large.rise > large.spread ? need : rough;
    const double c = std::abs(gap) < room ? gap / room : std::copysign(1.0, gap);
    const double s = std::sqrt((1 - c) * (1 + c));
    offer(side_normal(small, c * toward + s * aside));
    offer(side_normal(small, c * toward - s * aside));
  }

  /// True if it has found the nearest points of cores that are apart.
  bool search_rims() {
    const int first_a = leading_rim(a_, search_.normal);
    const int first_b = leading_rim(b_, search_.normal);
    for (int i = 0; i < rim_count(a_); ++i) {
      for (int j = 0; j < rim_count(b_); ++j) {
        if (search_rim_pair(a_, i ^ first_a, b_, j ^ first_b, pair_, search_)) return true;
      }
    }
    return false;
  }

  const Pair& pair_;
  const Round& a_;
  Round b_;
  BestDirection search_;
};

}  // namespace

bool solve_rounds(const Pair& pair, CoreContact& contact) { return RoundPair(pair).solve(contact); }

}  // namespace abut::detail::floating
