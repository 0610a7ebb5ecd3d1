#include "abut/fixed_contact.hpp"

#include "convex/q32/exact_contact.hpp"
#include "convex/q32/filter.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::fixed {

using namespace detail;

Contact contact(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  const StrictFloats strict;
  const FixedShapeData& data_a = FixedShapeData::of(a);
  const FixedShapeData& data_b = FixedShapeData::of(b);
  Contact found;
  abut::Vec3 hint;
  if (!floating::filter_contact(data_a, pose_a, data_b, pose_b, found, hint)) {
    found = exact::contact(data_a, pose_a, data_b, pose_b, hint);
  }
  return found;
}

}  // namespace abut::fixed
