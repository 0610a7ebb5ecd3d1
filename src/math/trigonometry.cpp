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

// 1 - x²/(n(n+1)) (1 - x²/((n+2)(n+3)) (...)): the tail of both Taylor series, for |x| <= π/4.
double series_from(int first, double x_squared) {
  double sum = 1;
  for (int n = first + 16; n >= first; n -= 2) sum = 1 - x_squared / (n * (n + 1)) * sum;
  return sum;
}

}  // namespace

ABUT_API SineCosine sine_cosine(double radians) {
  const auto quarters =
      static_cast<std::int64_t>(radians * (2 / std::numbers::pi) + (radians < 0 ? -0.5 : 0.5));
  double x = radians;
  for (const double part : quarter_turn) x -= static_cast<double>(quarters) * part;

  const double sine = x - x * (x * x / 6 * series_from(4, x * x));
  const double cosine = series_from(1, x * x);
  switch (quarters & 3) {
    case 0:
      return {sine, cosine};
    case 1:
      return {cosine, -sine};
    case 2:
      return {-sine, -cosine};
    default:
      return {-cosine, sine};
  }
}

void require_angle(double radians) {
  require_finite(radians, "angle");
  if (std::abs(radians) > max_angle) {
    throw InvalidInput("angle", to_text(radians) + " is beyond the limit of " + to_text(max_angle));
  }
}

}  // namespace abut::detail
