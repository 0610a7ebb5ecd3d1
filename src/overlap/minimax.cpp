#include "overlap/minimax.hpp"

#include <algorithm>

#include "math/bounds.hpp"

namespace abut::detail {
namespace {

// Maximises the sum of the functions' weights, while their mean is at most 1 at each corner.
class GameTableau {
 public:
  GameTableau(std::span<const CornerValues> functions, std::size_t corners)
      : corners_(corners), columns_(functions.size() + corners) {
    double low = infinity;
    double high = -infinity;
    for (const CornerValues& values : functions) {
      low = std::min(low, *std::min_element(values.begin(), values.begin() + corners));
      high = std::max(high, *std::max_element(values.begin(), values.begin() + corners));
    }
    const double scale = unit_scale(high - low);
    for (std::size_t i = 0; i < corners; ++i) {
      for (std::size_t f = 0; f < functions.size(); ++f)
        rows_[i][f] = 1 + scale * (functions[f][i] - low);
      basis_[i] = functions.size() + i;
      rows_[i][basis_[i]] = rows_[i][columns_] = 1;
    }
    std::fill_n(rows_[corners].begin(), functions.size(), -1.0);
    for (int step = 0; step < 24 && pivot(); ++step) {
    }
  }

  [[nodiscard]] double function_weight(std::size_t f) const {
    for (std::size_t i = 0; i < corners_; ++i) {
      if (basis_[i] == f) return std::max(rows_[i][columns_], 0.0);
    }
    return 0;
  }
  [[nodiscard]] double corner_weight(std::size_t i) const {
    return std::max(rows_[corners_][columns_ - corners_ + i], 0.0);
  }

 private:
  bool pivot() {
    const auto& costs = rows_[corners_];
    const auto column = static_cast<std::size_t>(
        std::min_element(costs.begin(), costs.begin() + columns_) - costs.begin());
    if (costs[column] > -4 * epsilon) return false;
    std::size_t row = corners_;
    double least = infinity;
    for (std::size_t i = 0; i < corners_; ++i) {
      if (rows_[i][column] > 0x1p-44 && rows_[i][columns_] < least * rows_[i][column]) {
        least = rows_[i][columns_] / rows_[i][column];
        row = i;
      }
    }
    if (row == corners_) return false;
    const double divisor = rows_[row][column];
    for (std::size_t j = 0; j <= columns_; ++j) rows_[row][j] /= divisor;
    for (std::size_t i = 0; i <= corners_; ++i) {
      const double factor = i == row ? 0 : rows_[i][column];
      for (std::size_t j = 0; j <= columns_; ++j) rows_[i][j] -= factor * rows_[row][j];
    }
    basis_[row] = column;
    return true;
  }

  std::size_t corners_;
  std::size_t columns_;
  std::array<std::array<double, most_minimax_functions + 5>, 5> rows_{};
  std::array<std::size_t, 4> basis_{};
};

template <std::size_t N>
void scale_to_one(std::array<double, N>& weights) {
  double sum = 0;
  for (const double weight : weights) sum += weight;
  if (sum == 0) weights[0] = sum = 1;
  for (double& weight : weights) weight /= sum;
}

}  // namespace

Minimax minimax(std::span<const CornerValues> functions, std::size_t corners) {
  const GameTableau solved(functions, corners);
  Minimax found = {-infinity};
  for (std::size_t f = 0; f < functions.size(); ++f)
    found.function_weights[f] = solved.function_weight(f);
  for (std::size_t i = 0; i < corners; ++i) found.corner_weights[i] = solved.corner_weight(i);
  scale_to_one(found.function_weights);
  scale_to_one(found.corner_weights);
  for (std::size_t i = 0; i < corners; ++i) {
    double mean = 0;
    for (std::size_t f = 0; f < functions.size(); ++f)
      mean += found.function_weights[f] * functions[f][i];
    found.bound = std::max(found.bound, mean);
  }
  return found;
}

}  // namespace abut::detail
