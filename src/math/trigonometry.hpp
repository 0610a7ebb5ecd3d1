#pragma once

namespace abut::detail {

/// The largest angle, in radians, that `sine_cosine` reduces without loss.
inline constexpr double max_angle = 1e9;

struct SineCosine {
  double sine;
  double cosine;
};

/// Each within 2^-52 of the true value, and the same bits everywhere, unlike the platform's.
SineCosine sine_cosine(double radians);

/// Throws InvalidInput unless the angle is within `max_angle`.
void require_angle(double radians);

}  // namespace abut::detail
