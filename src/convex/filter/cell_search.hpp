#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "convex/filter/pair.hpp"

namespace abut::detail::floating {

/// Narrows the search between a large hull and a round, whose cores overlap, to a few of the hull's
/// features. It divides the directions into square cells, and drops those where h is not below the
/// search's bar. docs/convex-method.md has the proof.
class CellSearch {
 public:
  /// The hull is the pair's base, and has `neighbours`. `search` is offered directions on the way.
  CellSearch(const Pair& pair, const Round& round, BestDirection& search);

  /// Moves on to a cell that could not be dropped. False if none is left, or if it has given up.
  bool next();

  /// Whether every direction was in a cell that was dropped, or that `next` stopped at. It gives up
  /// if the cores do not overlap, or if a visit to all features would be quicker.
  [[nodiscard]] bool is_complete() const { return cell_count_ == 0; }

  /// These include all that support a direction in the present cell.
  [[nodiscard]] std::span<const Index> vertices() const { return {vertices_.at, vertex_count_}; }
  [[nodiscard]] std::span<const GaussArc* const> arcs() const { return {arcs_.at, arc_count_}; }

 private:
  struct Sample {
    /// On the cube [-1, 1]³, where halving is exact.
    Vec3 place;
    Vec3 normal;
    /// The round's farthest point, and a vertex of the hull that is high if not the highest.
    Vec3 on_round;
    Index vertex;
  };

  struct Cell {
    /// In order around it.
    std::array<Sample, 4> corners;
    int depth;
    /// If it is positive, h is no lower in the cell.
    double bound;
  };

  /// By then a cell is so small that a smooth h changes by less than the slack.
  static constexpr int deepest = 27;
  static constexpr std::size_t most_vertices = 16;

  [[nodiscard]] double height(const Sample& sample, Index vertex) const;
  [[nodiscard]] Sample sample(const Vec3& place, std::span<const Index> guesses) const;
  void offer(const Vec3& n, Index guess);
  void offer_plane(const Cell& cell);
  void measure(Cell& cell) const;
  void push(const std::array<Sample, 4>& corners, int depth, std::size_t first_sibling);
  void split(const Cell& cell);
  void climb(Cell& cell) const;
  [[nodiscard]] bool may_lead(const Cell& cell, Index vertex) const;
  [[nodiscard]] bool has(Index vertex) const;
  /// False if there are too many, or the budget runs out.
  bool gather_vertices(const Cell& cell);
  void gather_arcs();

  const Core& hull_;
  const Round& round_;
  BestDirection& search_;
  /// What is left to spend, in about the time of one vertex's height.
  std::ptrdiff_t budget_;
  Room<Cell, 6 + 3 * deepest> cells_;
  Room<Index, most_vertices> vertices_;
  /// A planar graph has fewer than three edges a vertex, and an edge has one arc or two.
  Room<const GaussArc*, 6 * most_vertices> arcs_;
  std::size_t cell_count_ = 0;
  std::size_t vertex_count_ = 0;
  std::size_t arc_count_ = 0;
};

}  // namespace abut::detail::floating
