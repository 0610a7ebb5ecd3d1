#include "math/principal_axes.hpp"

#include <array>
#include <utility>

namespace abut::detail {

// Jacobi's method: each turn in a plane of two axes cancels their covariance.
Matrix3 Scatter::principal_axes() const {
  const Vec3 mean = sum_ / count_;
  std::array spread = {squares_.x - mean.x * sum_.x, squares_.y - mean.y * sum_.y,
                       squares_.z - mean.z * sum_.z};
  // Entry k is the covariance of the two axes other than k.
  std::array shared = {products_.x - mean.y * sum_.z, products_.y - mean.z * sum_.x,
                       products_.z - mean.x * sum_.y};
  Matrix3 axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  const double negligible = 0x1p-20 * std::abs(spread[0] + spread[1] + spread[2]) + 0x1p-400;
  for (std::size_t turn = 0; turn < 15; ++turn) {
    const std::size_t k = turn % 3;
    const std::size_t i = (k + 1) % 3;
    const std::size_t j = (k + 2) % 3;
    if (std::abs(shared[k]) <= negligible) continue;
    const double lead = (spread[j] - spread[i]) / 2;
    const double tangent =
        shared[k] / (lead + std::copysign(std::sqrt(lead * lead + shared[k] * shared[k]), lead));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const double sine = tangent * cosine;
    const auto rotate = [&](auto& first, auto& second) {
      second = sine * std::exchange(first, cosine * first - sine * second) + cosine * second;
    };
    spread[i] -= tangent * shared[k];
    spread[j] += tangent * shared[k];
    shared[k] = 0;
    rotate(shared[j], shared[i]);
    rotate(axes[i], axes[j]);
  }

  for (const std::size_t i : {0, 1, 0}) {
    if (spread[i] >= spread[i + 1]) continue;
    std::swap(spread[i], spread[i + 1]);
    std::swap(axes[i], axes[i + 1]);
  }
  return axes;
}

}  // namespace abut::detail
