#include "shape/anatomy.hpp"

namespace abut::detail {

template <>
Anatomy dissect(const Point& /*shape*/) {
  return {.corners = {Vec3{}}};
}

}  // namespace abut::detail
