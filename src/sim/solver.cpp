#include "sim/solver.hpp"

#include <utility>

namespace abut::detail::dynamics {
namespace {

/// An island of this many rows is a pile: after one sweep, the work keeps to where it is needed.
constexpr std::size_t least_pile_rows = 1024;
/// In tolerances. A pile's smaller errors are left to the first sweeps of the steps to come.
constexpr double notable_error = 3000;
/// How many rows deep a pile is swept again around a notable error.
constexpr std::uint8_t error_reach = 2;

[[gnu::always_inline]] inline double size_of(const Impulse& impulse) {
  return std::max(std::abs(impulse.normal), max_abs(impulse.tangent));
}

Vec3 whole_impulse(const Impulse& impulse, const Vec3& normal) {
  return impulse.normal * normal + impulse.tangent;
}

// Neighbouring rows share a body, so each would wait for the last. In a large island they are dealt
// out from several places at once, and the processor overlaps their work.
void interleave(std::span<const Index> rows, std::vector<Index>& order) {
  const std::size_t strands = rows.size() < 64 ? 1 : 4;
  const std::size_t length = (rows.size() + strands - 1) / strands;
  order.clear();
  for (std::size_t first = 0; first < length; ++first) {
    for (std::size_t i = first; i < rows.size(); i += length) order.push_back(rows[i]);
  }
}

}  // namespace

void Solver::solve(const Effort& effort, double tolerance) {
  if (std::ranges::none_of(rows, &Row::is_urgent)) return;
  const auto count = static_cast<Index>(nodes.size());
  islands_.reset(count);
  graph_.reset(count + 1);
  for (Row& row : rows) {
    islands_.join(row.a, row.b);
    row.a = std::min(row.a, count);
    row.b = std::min(row.b, count);
    graph_.add_edge(row.a, row.b);
  }
  const Index islands = islands_.number();
  island_bodies_.fill(islands, count, [&](Index i) { return islands_.set_of(i); });
  island_rows_.fill(islands, rows.size(),
                    [&](Index i) { return islands_.set_of(std::ranges::min(graph_.ends(i))); });
  nodes.emplace_back();  // stands for every fixed body
  for (Index island = 0; island < islands; ++island) {
    if (std::ranges::any_of(island_rows_[island], [&](Index i) { return rows[i].is_urgent; })) {
      solve_island(island_bodies_[island], island_rows_[island], effort, tolerance);
    }
  }
  nodes.pop_back();
}

void Solver::solve_island(std::span<const Index> bodies, std::span<const Index> island_rows,
                          const Effort& effort, double tolerance) {
  const bool is_pile = island_rows.size() >= least_pile_rows;
  interleave(island_rows, order_);
  for (const Index i : bodies) nodes[i].initial = nodes[i].velocity;
  bool is_passive = true;
  double work = 0;
  for (const Index i : order_) {
    push(rows[i], whole_impulse(rows[i].impulse, rows[i].normal));
    work += work_of(rows[i]);
    is_passive = is_passive && !rows[i].may_work;
  }
  // A guess from the last step may be far too strong. Half the limit leaves the least energy.
  if (is_passive) limit_energy(bodies, work, 0.5);

  const std::size_t more = std::max(effort.visits / island_rows.size(), effort.least_sweeps) - 1;
  const double error = first_sweep(notable_error * tolerance);
  if (!is_pile && error > tolerance) converge(bodies, order_, more, tolerance);
  if (is_pile && error > notable_error * tolerance) {
    near_rows_ = order_;
    graph_.keep_near(near_rows_, error_reach);
    near_bodies_.clear();
    for (const Index i : bodies) {
      if (graph_.is_near(i)) near_bodies_.push_back(i);
    }
    converge(near_bodies_, near_rows_, more, tolerance);
  }
  if (!is_passive) return;
  work = 0;
  for (const Index i : order_) work += work_of(rows[i]);
  limit_energy(bodies, work, 1);
}

inline double Solver::inverse_mass(const Row& row) const {
  return nodes[row.a].inverse_mass + nodes[row.b].inverse_mass;
}

inline void Solver::push(const Row& row, const Vec3& impulse) {
  Node& a = nodes[row.a];
  Node& b = nodes[row.b];
  a.velocity = a.velocity + a.inverse_mass * impulse;
  b.velocity = b.velocity - b.inverse_mass * impulse;
}

// Solves one row exactly, as a body's mass is the same in all directions. The velocities are those
// that `guess` gives. Returns what it added to that.
[[gnu::always_inline]] inline Impulse Solver::relax(Row& row, const Impulse& guess) {
  const double mass = 1 / inverse_mass(row);
  const Vec3 relative = nodes[row.a].velocity - nodes[row.b].velocity;
  const double along = dot(relative, row.normal);
  const double unloaded = along - inverse_mass(row) * guess.normal;
  Impulse impulse = {mass * (std::min(std::max(unloaded, row.low), row.high) - unloaded)};
  if (row.friction > 0 || row.damping > 0) {
    const Vec3 to_stick = guess.tangent - mass * (relative - along * row.normal);
    const double most = row.friction * impulse.normal;
    const double share = std::min(most / std::sqrt(squared_norm(to_stick) + least_square), 1.0);
    impulse.tangent = (share + row.damping) * to_stick;
  }
  const Impulse change = {impulse.normal - guess.normal, impulse.tangent - guess.tangent};
  push(row, whole_impulse(change, row.normal));
  row.impulse = impulse;
  return change;
}

// Returns the largest error, and marks the nodes of the rows whose error is above `least_marked`.
double Solver::first_sweep(double least_marked) {
  double largest_error = 0;
  for (const Index i : order_) {
    Row& row = rows[i];
    const double error = inverse_mass(row) * size_of(relax(row, row.impulse));
    largest_error = std::max(largest_error, error);
    if (error > least_marked) graph_.mark_ends(i);
  }
  return largest_error;
}

// `bodies` must hold the moving ones of all these rows.
void Solver::converge(std::span<const Index> bodies, std::span<const Index> order,
                      std::size_t sweeps, double tolerance) {
  previous_.assign(order.size(), {});
  double run = 1;  // sweeps since the momentum was last dropped
  for (std::size_t done = 0; done < sweeps; ++done) {
    const double momentum = std::max(run - 1, 0.0) / (run + 2);
    for (const Index i : bodies) {
      Node& node = nodes[i];
      const Vec3 ahead = node.velocity + momentum * (node.velocity - node.previous);
      node.previous = std::exchange(node.velocity, ahead);
    }
    const Progress progress = sweep(order, momentum);
    if (progress.largest_error <= tolerance) break;
    run = progress.alignment < 0 ? 0 : run + 1;
  }
}

Solver::Progress Solver::sweep(std::span<const Index> order, double momentum) {
  Progress progress;
  for (std::size_t i = 0; i < order.size(); ++i) {
    Row& row = rows[order[i]];
    // The velocities have gone ahead already, and each impulse catches up as it is reached.
    const Impulse before = row.impulse;
    const Impulse ahead = {before.normal + momentum * (before.normal - previous_[i].normal),
                           before.tangent + momentum * (before.tangent - previous_[i].tangent)};
    previous_[i] = before;
    const double weight = inverse_mass(row);
    const Impulse change = relax(row, ahead);
    progress.largest_error = std::max(progress.largest_error, weight * size_of(change));
    progress.alignment += weight * (change.normal * (row.impulse.normal - before.normal) +
                                    dot(change.tangent, row.impulse.tangent - before.tangent));
  }
  return progress;
}

// That of its impulse, against the velocities that the bodies came with.
inline double Solver::work_of(const Row& row) const {
  return dot(whole_impulse(row.impulse, row.normal), nodes[row.a].initial - nodes[row.b].initial) +
         row.impulse.normal * row.lag;
}

// With all impulses scaled by s, the kinetic energy changes by s * work + s² * stir, so it is no
// larger than it was up to a limit of s = -work / stir.
void Solver::limit_energy(std::span<const Index> bodies, double work, double share_of_limit) {
  double stir = 0;
  for (const Index i : bodies) {
    stir += 0.5 * squared_norm(nodes[i].velocity - nodes[i].initial) / nodes[i].inverse_mass;
  }
  if (stir == 0) return;
  const double scale = std::max(-share_of_limit * work / stir, 0.0);
  if (!(scale < 1 - 0x1p-40)) return;
  for (const Index i : order_) {
    rows[i].impulse = {scale * rows[i].impulse.normal, scale * rows[i].impulse.tangent};
  }
  for (const Index i : bodies) {
    nodes[i].velocity = nodes[i].initial + scale * (nodes[i].velocity - nodes[i].initial);
  }
}

}  // namespace abut::detail::dynamics
