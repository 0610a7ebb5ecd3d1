#pragma once

#include <span>
#include <vector>

#include "sim/state.hpp"

namespace abut::detail::dynamics {

/// One constraint, made linear: it keeps the velocity of `a` relative to `b`, along `normal`,
/// between `low` and `high`. For positions, read displacement for velocity.
struct Row {
  /// Places among the solver's bodies, or `no_set` for a fixed body. Solving renumbers that.
  Index a = 0;
  Index b = 0;
  Vec3 normal;
  double low = 0;
  double high = infinity;
  /// The tangent is at most this many times the normal impulse.
  double friction = 0;
  /// In place of friction: the share of the motion across the normal that is damped away.
  double damping = 0;
  /// Added to the relative velocity when the row's work is reckoned.
  double lag = 0;
  /// The first guess, and then the answer.
  Impulse impulse;
  /// An island is solved only if it has such a row.
  bool is_urgent = true;
  /// It may do work on the bodies, so their energy is no check on the answer.
  bool may_work = false;
};

/// How hard to try, for each island.
struct Effort {
  /// At most so many visits to rows, unless that allows fewer sweeps than `least_sweeps`.
  std::size_t visits = 0;
  std::size_t least_sweeps = 0;
};

/// Projected Gauss-Seidel with Nesterov's momentum, island by island.
class Solver {
 public:
  struct Node {
    Vec3 velocity;
    double inverse_mass = 0;
    Vec3 previous;
    Vec3 initial;
  };

  std::vector<Node> nodes;
  std::vector<Row> rows;

  /// Changes the nodes' velocities and the rows' impulses. Unless a row `may_work`, an island's
  /// kinetic energy does not grow, however far from converged it is.
  /// `tolerance` is the error in velocity that is good enough.
  void solve(const Effort& effort, double tolerance);

 private:
  struct Progress {
    double largest_error = 0;
    /// Negative once the momentum leads uphill.
    double alignment = 0;
  };

  void solve_island(std::span<const Index> bodies, std::span<const Index> island_rows,
                    const Effort& effort, double tolerance);
  void push(const Row& row, const Vec3& impulse);
  Impulse relax(Row& row, const Impulse& guess);
  [[nodiscard]] double inverse_mass(const Row& row) const;
  double first_sweep(double least_marked);
  void converge(std::span<const Index> bodies, std::span<const Index> order, std::size_t sweeps,
                double tolerance);
  Progress sweep(std::span<const Index> order, double momentum);
  [[nodiscard]] double work_of(const Row& row) const;
  void limit_energy(std::span<const Index> bodies, double work, double share_of_limit);

  DisjointSets islands_;
  /// The nodes and rows again, so that a search need not read the rows.
  Neighbourhood graph_;
  Buckets island_bodies_;
  Buckets island_rows_;
  /// The island's rows, in the order of a sweep.
  std::vector<Index> order_;
  /// For each row of a sweep, its impulse before the last one.
  std::vector<Impulse> previous_;
  std::vector<Index> near_rows_;
  std::vector<Index> near_bodies_;
};

}  // namespace abut::detail::dynamics
