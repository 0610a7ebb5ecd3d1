#include "math/trigonometry.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "abut/error.hpp"
#include "abut/export.hpp"
#include "math/checks.hpp"

namespace abut::detail {
namespace {

// π/2 as a sum. The first three terms have 22 bits, so a count below 2^31 multiplies them exactly.
constexpr std::array<double, 4> quarter_turn = {0x1.921fbp+0, 0x1.5110bp-22, 0x1.184698p-44,
                                                0x1.3198a2e037073p-69};

using Tails [[gnu::vector_size(16)]] = double;

// 1 - x²/(n(n+1)) (1 - x²/((n+2)(n+3)) (...)), from n = 4 and from n = 1: the tails of the Taylor
// series of the sine and the cosine, for |x| <= π/4. Side by side, they take a third of the time.
Tails series_tails(double x_squared) {
  Tails sums = {1, 1};
#pragma GCC unroll 9
  for (int n = 17; n >= 1; n -= 2)
    sums = 1 - x_squared / Tails{(n + 3.0) * (n + 4), n * (n + 1.0)} * sums;
  return sums;
}

}  // namespace

ABUT_API SineCosine sine_cosine(double radians) {
  const auto quarters =
      static_cast<std::int64_t>(radians * (2 / std::numbers::pi) + std::copysign(0.5, radians));
  double x = radians;
  for (const double part : quarter_turn) x -= static_cast<double>(quarters) * part;

  const Tails tails = series_tails(x * x);
  const double sine = x - x * (x * x / 6 * tails[0]);
  const double cosine = tails[1];
  // A table, since no processor can predict the quarter.
  const std::array<double, 5> turned = {sine, cosine, -sine, -cosine, sine};
  return {turned[quarters & 3], turned[(quarters & 3) + 1]};
}

void require_angle(double radians) {
  require_finite(radians, "angle");
  if (std::abs(radians) > max_angle) {
    throw InvalidInput("angle", to_text(radians) + " is beyond the limit of " + to_text(max_angle));
  }
}

}  // namespace abut::detail
