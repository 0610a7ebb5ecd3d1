#include "convex/exact/pair.hpp"

#include "math/vec.hpp"

namespace abut::detail::exact {

Pair::Pair(Reals& numbers, const Solid& a, const Solid& b)
    : reals(numbers),
      unit(unit_scale(a.size() + b.size() + max_abs(rough_offset(a, b)))),
      bodies{Body(numbers, a, true, unit), Body(numbers, b, false, unit)},
      weight(bodies[0].weight * bodies[1].weight),
      offset(weight * (unit * (b.position.real(numbers, 1) - a.position.real(numbers, 1)))) {
  bodies[0].clear_denominator(bodies[1].weight);
  bodies[1].clear_denominator(bodies[0].weight);
}

Fraction Pair::distance(const Fraction& core_height) const {
  const auto& [height, per] = core_height;
  return {-(height + (bodies[0].ball + bodies[1].ball) * per), unit * weight * per};
}

}  // namespace abut::detail::exact
