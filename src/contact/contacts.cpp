#include "abut/error.hpp"
#include "abut/manifold.hpp"
#include "abut/mesh_contact.hpp"
#include "contact/mesh_exits.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

std::vector<PatchContact> contacts_of_shapes(const Shape& a, const Pose& pose_a, const Shape& b,
                                             const Pose& pose_b) {
  std::vector<PatchContact> found;
  const Proximity pair = proximity(a, pose_a, b, pose_b);
  if (pair.relation == Relation::separated) return found;
  for (const ContactPoint& point : manifold(a, pose_a, b, pose_b, pair)) {
    found.push_back({.relation = pair.relation,
                     .distance = point.distance,
                     .normal = pair.normal,
                     .point_a = point.point_a,
                     .point_b = point.point_b});
  }
  return found;
}

}  // namespace

std::vector<PatchContact> contacts(const Body& a, const Pose& pose_a, const Body& b,
                                   const Pose& pose_b) {
  const StrictFloats strict;
  if (a.shape() && b.shape()) return contacts_of_shapes(*a.shape(), pose_a, *b.shape(), pose_b);
  if (a.shape()) return exits_from_mesh(a, pose_a, b, pose_b);
  if (!b.shape()) {
    throw InvalidInput("b", "two meshes have no contacts: give one of them as its convex hull");
  }
  std::vector<PatchContact> found = exits_from_mesh(b, pose_b, a, pose_a);
  for (PatchContact& contact : found) {
    contact.normal = without_negative_zero(-contact.normal);
    std::swap(contact.point_a, contact.point_b);
  }
  return found;
}

}  // namespace abut
