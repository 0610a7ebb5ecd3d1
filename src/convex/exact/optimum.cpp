#include "convex/exact/optimum.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "convex/exact/candidates.hpp"
#include "convex/exact/culling.hpp"

namespace abut::detail::exact {
namespace {

using Kind = Site::Kind;

/// A place in feature order: caps, faces, then pairings with more ridges first; A's before B's.
struct Rank {
  int family = -1;
  std::array<Site, 2> sites;

  static Rank of_corner(std::size_t own, const Site& site) {
    return {2 * static_cast<int>(site.kind) + static_cast<int>(own), {site, Site{}}};
  }
  static Rank of_pairing(const std::array<Site, 2>& sites) {
    return {static_cast<int>(sites[0].kind) + static_cast<int>(sites[1].kind), sites};
  }

  [[nodiscard]] bool is_corner() const { return family < 4; }
  /// The body whose cap or face it is.
  [[nodiscard]] std::size_t owner() const { return family % 2; }

  [[nodiscard]] std::size_t hash() const {
    auto mixed = static_cast<std::uint64_t>(family);
    for (const Site& site : sites) {
      for (const Index part : {site.vertex, site.other, site.branch}) {
        mixed = (mixed + part + 1) * 0x9e3779b97f4a7c15;
        mixed ^= mixed >> 32;
      }
    }
    return mixed;
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implicit comparison with 0
  friend auto operator<=>(const Rank&, const Rank&) = default;
};

Candidate with_both_sites(const Pair& pair, Candidate corner, std::size_t own) {
  Site& site = corner.sites[1 - own];
  site = pair.bodies[1 - own].locate(corner.direction, site.vertex);
  return corner;
}

class Finder final : CandidateSink, SiteVisitor {
 public:
  Finder(const Pair& pair, const SearchOptions& search)
      : pair_(pair), search_(search), candidates_(pair, *this) {}

  Candidate run() {
    if (search_.culls) {
      visit_promising_sites(pair_, search_.hint, ceiling_, *this);
    } else {
      visit_all_sites(pair_, *this);
    }
    assert(best_rank_.family >= 0);
    return best_rank_.is_corner() ? with_both_sites(pair_, best_, best_rank_.owner()) : best_;
  }

 private:
  /// What former bests may take, beyond the one in hand, before they are cleared away.
  static constexpr std::size_t litter_bytes = std::size_t{48} << 10;

  void visit_corner(std::size_t own, const Site& site, Index start) override {
    if (begin(Rank::of_corner(own, site))) offer_all(start);
    if (pair_.reals.memory().used() > tidy_above_) tidy();
  }

  void visit_pairing(const std::array<Site, 2>& sites) override {
    if (begin(Rank::of_pairing(sites))) offer_all(0);
    if (pair_.reals.memory().used() > tidy_above_) tidy();
  }

  void offer_all(Index start) {
    const Reals::Scope scope(pair_.reals);
    if (!rank_.is_corner()) return candidates_.offer_for(rank_.sites);
    offer(corner_candidate(pair_, rank_.owner(), rank_.sites[0], start));
  }

  /// Frees all that the search has kept, and finds the best again from its sites. If the ceiling
  /// has fallen below it meanwhile, it is not missed.
  void tidy() {
    rank_ = std::exchange(best_rank_, Rank{});
    pair_.reals.rewind(start_);
    candidates_.forget();
    if (rank_.family >= 0) offer_all(best_.sites[1 - rank_.owner()].vertex);
    tidy_above_ = pair_.reals.memory().used() + litter_bytes;
  }

  /// Whether these candidates are still to be offered. Regions share many; forgetting some of those
  /// already done costs only time.
  bool begin(const Rank& rank) {
    Rank& slot = done_[rank.hash() % done_.size()];
    if (slot == rank || best_rank_ == rank) return false;
    slot = rank_ = rank;
    return true;
  }

  [[nodiscard]] bool is_supported(const RealVec& n, const std::array<Site, 2>& sites,
                                  Effort effort) const {
    const Reals::Scope scope(pair_.reals);
    return pair_.bodies[0].supports(sites[0], n, effort) &&
           pair_.bodies[1].supports(sites[1], n, effort);
  }

  [[nodiscard]] bool is_plausible(const RealVec& n,
                                  const std::array<Site, 2>& sites) const override {
    return is_supported(n, sites, Effort::doubles);
  }

  [[nodiscard]] bool is_parted() const override {
    return best_rank_.family >= 0 && sign(best_.height.numerator) <= 0;
  }

  /// In the pair's unit. Twice the radius covers the rounding of the interval's ends.
  [[nodiscard]] std::pair<double, double> bounds_of(const Fraction& height) const {
    const Node& rough = *quotient(height.numerator, height.denominator * pair_.weight).node;
    return {rough.middle - 2 * rough.radius, rough.middle + 2 * rough.radius};
  }

  [[nodiscard]] bool may_be_least(const Fraction& height) const override {
    return !(search_.culls && bounds_of(height).first > ceiling_);
  }

  void offer(const Candidate& candidate) override {
    if (!may_be_least(candidate.height)) return;
    if (!rank_.is_corner() && !is_supported(candidate.direction, candidate.sites, Effort::exact)) {
      return;
    }
    if (best_rank_.family >= 0 && !beats_best(candidate)) return;
    best_ = candidate;
    best_rank_ = rank_;
    if (const double above = bounds_of(candidate.height).second; above < ceiling_) ceiling_ = above;
    pair_.reals.keep();
  }

  [[nodiscard]] bool beats_best(const Candidate& candidate) const {
    const Reals::Scope scope(pair_.reals);
    const auto excess = [&] {
      return candidate.height.numerator * best_.height.denominator -
             best_.height.numerator * candidate.height.denominator;
    };
    if (const int evident = excess().evident_sign(); evident != 0) return evident < 0;

    const bool is_earlier = rank_ < best_rank_;
    if (rank_.is_corner() && best_rank_.is_corner() &&
        is_zero(cross(candidate.direction, best_.direction)) &&
        sign(dot(candidate.direction, best_.direction)) > 0) {
      return is_earlier;
    }
    // Each distance is cheaper to compare with a number than with the other, and that is exact.
    const auto side_of = [&](const Candidate& one, Real mark) {
      const auto [distance, per] = pair_.distance(one.height);
      return sign(distance - mark * per);
    };
    const Real threshold = pair_.reals.number(search_.threshold);
    const int side = side_of(candidate, threshold);
    int lead = side - side_of(best_, threshold);
    if (lead == 0 && side != 0) lead = -sign(excess());
    if (lead == 0 && search_.rounds) {
      const auto [distance, per] = pair_.distance(best_.height);
      const Real mark = 0.5 * pair_.reals.integer(nearest_integer({2.0 * distance, per}));
      lead = side_of(candidate, mark) - side_of(best_, mark);
    }
    return lead == 0 ? is_earlier : lead > 0;
  }

  const Pair& pair_;
  SearchOptions search_;
  Candidates candidates_;
  Reals::Checkpoint start_ = pair_.reals.checkpoint();
  std::size_t tidy_above_ = pair_.reals.memory().used() + 2 * litter_bytes;
  double ceiling_ = std::numeric_limits<double>::infinity();
  std::array<Rank, 256> done_;
  Rank rank_;
  Rank best_rank_;
  Candidate best_;
};

}  // namespace

Candidate find_optimum(const Pair& pair, const SearchOptions& search) {
  for (std::size_t own = 0; own < 2; ++own) {
    if (!pair.bodies[own].solid.anatomy.is_half_space) continue;
    return with_both_sites(pair, corner_candidate(pair, own, {Kind::face}, 0), own);
  }
  return Finder(pair, search).run();
}

}  // namespace abut::detail::exact
