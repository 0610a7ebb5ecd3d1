#include "sim/solver.hpp"

#include <utility>

namespace abut::detail::dynamics {
namespace {

Vec3 whole_impulse(const Load& load, const Vec3& normal) {
  return load.normal * normal + load.shear;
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
  const std::size_t count = nodes.size();
  islands_.reset(count);
  row_bodies_.clear();
  for (const Row& row : rows) {
    islands_.join(row.a, row.b);
    row_bodies_.push_back(std::min(row.a, row.b));
  }
  const Index islands = islands_.number();
  island_bodies_.fill(islands, count, [&](Index i) { return islands_.set_of(i); });
  island_rows_.fill(islands, rows.size(), [&](Index i) { return islands_.set_of(row_bodies_[i]); });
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
  for (const Index i : bodies) nodes[i].initial = nodes[i].velocity;
  const auto ground = static_cast<Index>(nodes.size() - 1);
  bool is_passive = true;
  interleave(island_rows, order_);
  work_.clear();
  for (const Index i : order_) {
    const Row& row = rows[i];
    const Index a = std::min(row.a, ground);
    const Index b = std::min(row.b, ground);
    const double mass = 1 / (nodes[a].inverse_mass + nodes[b].inverse_mass);
    work_.push_back(
        {a, b, row.normal, row.low, row.high, row.friction, row.damping, mass, row.lag, row.load});
    push(work_.back(), whole_impulse(row.load, row.normal));
    is_passive = is_passive && !row.may_work;
  }
  // A guess from the last step may be far too strong. Half the limit leaves the least energy.
  if (is_passive) limit_energy(bodies, 0.5);

  const std::size_t sweeps = std::max(effort.visits / work_.size(), effort.least_sweeps);
  double run = 0;  // sweeps since the momentum was last dropped
  for (std::size_t done = 0; done < sweeps; ++done) {
    const double momentum = std::max(run - 1, 0.0) / (run + 2);
    for (const Index i : bodies) {
      Node& node = nodes[i];
      const Vec3 ahead = node.velocity + momentum * (node.velocity - node.previous);
      node.previous = std::exchange(node.velocity, ahead);
    }
    const Progress progress = sweep(momentum);
    if (progress.largest_error <= tolerance) break;
    run = progress.alignment < 0 ? 0 : run + 1;
  }

  if (is_passive) limit_energy(bodies, 1);
  for (std::size_t i = 0; i < work_.size(); ++i) rows[order_[i]].load = work_[i].load;
}

inline void Solver::push(const Work& row, const Vec3& impulse) {
  Node& a = nodes[row.a];
  Node& b = nodes[row.b];
  a.velocity = a.velocity + a.inverse_mass * impulse;
  b.velocity = b.velocity - b.inverse_mass * impulse;
}

// A body's mass is the same in all directions, so each row's own problem is solved exactly.
Solver::Progress Solver::sweep(double momentum) {
  Progress progress;
  for (Work& row : work_) {
    // The velocities have gone ahead already, and each load catches up as it is reached.
    const Load before = row.load;
    const Load ahead = {before.normal + momentum * (before.normal - row.previous.normal),
                        before.shear + momentum * (before.shear - row.previous.shear)};
    row.previous = before;

    const double inverse_mass = nodes[row.a].inverse_mass + nodes[row.b].inverse_mass;
    const Vec3 relative = nodes[row.a].velocity - nodes[row.b].velocity;
    const double along = dot(relative, row.normal);
    const double unloaded = along - inverse_mass * ahead.normal;
    Load load = {row.mass * (std::min(std::max(unloaded, row.low), row.high) - unloaded)};
    if (row.friction > 0 || row.damping > 0) {
      const Vec3 to_stick = ahead.shear - row.mass * (relative - along * row.normal);
      const double most = row.friction * load.normal;
      const double share = std::min(most / std::sqrt(squared_norm(to_stick) + least_square), 1.0);
      load.shear = (share + row.damping) * to_stick;
    }
    const Load change = {load.normal - ahead.normal, load.shear - ahead.shear};
    push(row, whole_impulse(change, row.normal));
    row.load = load;

    const double largest = std::max(std::abs(change.normal), max_abs(change.shear));
    progress.largest_error = std::max(progress.largest_error, inverse_mass * largest);
    progress.alignment += inverse_mass * (change.normal * (load.normal - before.normal) +
                                          dot(change.shear, load.shear - before.shear));
  }
  return progress;
}

// With all loads scaled by s, the kinetic energy changes by s * work + s² * stir, so it is no
// larger than it was up to a limit of s = -work / stir.
void Solver::limit_energy(std::span<const Index> bodies, double share_of_limit) {
  double stir = 0;
  for (const Index i : bodies) {
    stir += 0.5 * squared_norm(nodes[i].velocity - nodes[i].initial) / nodes[i].inverse_mass;
  }
  if (stir == 0) return;
  double work = 0;
  for (const Work& row : work_) {
    work += dot(whole_impulse(row.load, row.normal), nodes[row.a].initial - nodes[row.b].initial) +
            row.load.normal * row.lag;
  }
  const double scale = std::max(-share_of_limit * work / stir, 0.0);
  if (!(scale < 1 - 0x1p-40)) return;
  for (Work& row : work_) row.load = {scale * row.load.normal, scale * row.load.shear};
  for (const Index i : bodies) {
    nodes[i].velocity = nodes[i].initial + scale * (nodes[i].velocity - nodes[i].initial);
  }
}

}  // namespace abut::detail::dynamics
