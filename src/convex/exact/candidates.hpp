#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "convex/exact/pair.hpp"
#include "number/polynomial.hpp"

namespace abut::detail::exact {

/// A circle without square roots: (cos, sin) = (cosine, sine) / weight, at the ratio x : y.
template <class Term>
struct Turn {
  Term cosine;
  Term sine;
  Term weight;
};

/// The equation drift² spread = (with_drift drift + with_along along)², of degree 8.
struct Stationarity {
  Polynomial drift;
  Polynomial along;
  Polynomial spread;
  Polynomial with_drift;
  Polynomial with_along;
  /// Its roots are double roots that stand for no direction.
  Polynomial idle;
};

class CandidateSink {
 public:
  /// Whether doubles leave it possible that the sites support the direction.
  [[nodiscard]] virtual bool is_plausible(const RealVec& direction,
                                          const std::array<Site, 2>& sites) const = 0;
  /// Whether a direction so far has shown that the cores do not overlap.
  [[nodiscard]] virtual bool is_parted() const = 0;
  /// Whether doubles leave it possible that this height is the least.
  [[nodiscard]] virtual bool may_be_least(const Fraction& height) const = 0;
  /// The height is right only if the sites do support the direction.
  virtual void offer(const Candidate& candidate) = 0;

 protected:
  ~CandidateSink() = default;
};

/// Finds the directions at which h can be least. docs/exact-stage.md derives each case.
class Candidates {
 public:
  Candidates(const Pair& pair, CandidateSink& sink);

  /// For a ridge or cell of each body: offers the stationary points of h among the directions that
  /// both support, in a fixed order.
  void offer_for(const std::array<Site, 2>& sites);

  /// Lets go of the Reals that it has kept.
  void forget() {
    hinge_.reset();
    knows_hinge_ = false;
  }

 private:
  /// Three perpendicular vectors of one length: the last is along one disc's axis, and the second
  /// is across both axes.
  struct Frame {
    std::array<RealVec, 3> axes;
    Real length;
  };

  /// Across both discs' axes.
  struct Hinge {
    RealVec direction;
    Real length;
  };

  [[nodiscard]] const Body& body(std::size_t index) const { return pair_.bodies[index]; }
  [[nodiscard]] bool is_rim(std::size_t index) const;
  [[nodiscard]] bool discs_are_parallel();
  [[nodiscard]] Frame frame_about(std::size_t own) const;

  /// Offers the direction with the height n·centre + lift |n|, plus the rims' parts.
  void offer(const RealVec& n, std::optional<Real> length = std::nullopt);

  void submit(const Candidate& candidate);
  /// Calls `visit` with each root that may give the optimum.
  template <class Visit>
  bool for_each_useful_root(const Polynomial& form, const Visit& visit);
  template <class Visit>
  void for_each_stationary_turn(const Stationarity& equation, const Visit& visit);

  void ridge_and_ridge(const Ridge& first, const Ridge& second);
  void cross_small_circles(const Ridge& first, const Ridge& second, const RealVec& across);
  void ridge_and_cell(std::size_t own, const Ridge& ridge);
  void lowest_on_circle(std::size_t own, const Ridge& ridge);
  void great_circle_and_rim(const Ridge& ridge, const Body::Disc& disc);
  void small_circle_and_rim(std::size_t own);
  void cell_and_cell();
  void nearest_point(const RealVec& point, Real denominator);
  void vertex_and_rim(const RealVec& axis, Real axis_length, Real radius);
  void rim_and_rim();
  void offer_across_rims(const Frame& frame, const Turn<Real>& turn);
  void rims_in_plane_of_axes(const Frame& frame);

  const Pair& pair_;
  CandidateSink& sink_;
  /// Only with two discs that are not parallel.
  std::optional<Hinge> hinge_;
  bool knows_hinge_ = false;

  // The pairing at hand.
  std::array<Site, 2> sites_;
  RealVec centre_;
  Real lift_;
  /// While a root is only roughly known, nothing exact may be asked, and nothing is offered.
  bool is_probing_ = false;
  bool could_count_ = false;
};

/// The direction of a cap or face of body `own`. The other body's site is left as a cell at its
/// highest vertex, which is climbed to from `start`.
Candidate corner_candidate(const Pair& pair, std::size_t own, const Site& site, Index start);

}  // namespace abut::detail::exact
