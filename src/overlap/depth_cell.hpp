#pragma once

#include <memory>
#include <tuple>
#include <utility>

#include "overlap/minimax.hpp"
#include "overlap/simplex_cell.hpp"

namespace abut::detail {

/// A part of one body, the intruder, in the search for its deepest point in another, the host.
struct DepthCell {
  SimplexCell simplex;
  /// None of its points is deeper in the host.
  double bound = infinity;
  /// Those that gave the bound.
  std::array<const Wall*, most_minimax_functions> walls{};
  std::size_t wall_count = 0;
  /// If given: the host's facets that can be nearest to one of its points in the common region.
  std::shared_ptr<const std::vector<std::uint32_t>> rivals;
  /// Where the bound is reached, if the walls' distances are linear.
  Vec3 peak;
  std::size_t serial = 0;

  /// Of each wall, from the corners.
  [[nodiscard]] std::array<CornerValues, most_minimax_functions> wall_distances() const {
    std::array<CornerValues, most_minimax_functions> distances;
    for (std::size_t f = 0; f < wall_count; ++f) {
      for (std::size_t i = 0; i < simplex.count; ++i)
        distances[f][i] = walls[f]->distance(simplex.points[i]);
    }
    return distances;
  }

  /// It keeps only the walls that the bound needs, which are at most four.
  void tighten() {
    const auto distances = wall_distances();
    const Minimax game = minimax(std::span(distances).first(wall_count), simplex.count);
    bound = std::min(bound, game.bound);
    peak = simplex.at(game.corner_weights);
    const std::size_t before = std::exchange(wall_count, 0);
    for (std::size_t f = 0; f < before; ++f) {
      if (game.function_weights[f] > 0) walls[wall_count++] = walls[f];
    }
  }

  bool operator<(const DepthCell& other) const {
    return std::tie(bound, serial) < std::tie(other.bound, other.serial);
  }
};

}  // namespace abut::detail
