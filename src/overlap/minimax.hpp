#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace abut::detail {

inline constexpr std::size_t most_minimax_functions = 8;

/// A function's values at the corners of a simplex.
using CornerValues = std::array<double, 4>;

struct Minimax {
  /// Nowhere on the simplex is the least of the functions greater, if they are convex.
  double bound = 0;
  /// The weights of the corners at which it is reached, if they are linear.
  CornerValues corner_weights{};
  /// The weights of the mean of the functions whose greatest value at a corner is `bound`.
  std::array<double, most_minimax_functions> function_weights{};
};

/// Solves the matrix game between corners and functions by the simplex method. Rounding can only
/// make the bound looser.
Minimax minimax(std::span<const CornerValues> functions, std::size_t corners);

}  // namespace abut::detail
