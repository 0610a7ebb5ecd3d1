#include "abut/fixed_contact.hpp"

#include "convex/exact/fixed.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::fixed {

using namespace detail;

Contact contact(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const StrictFloats strict;
  return exact::contact(FixedShapeData::of(a), pose_a, FixedShapeData::of(b), pose_b);
}

}  // namespace abut::fixed
