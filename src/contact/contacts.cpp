#include <algorithm>

#include "abut/manifold.hpp"
#include "abut/mesh_contact.hpp"
#include "body/dispatch.hpp"
#include "contact/mesh_exits.hpp"
#include "contact/piece_contacts.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

std::vector<PatchContact> contacts_of_shapes(const Shape& a, const Pose& pose_a, const Shape& b,
                                             const Pose& pose_b, double margin) {
  std::vector<PatchContact> found;
  const Proximity pair = proximity(a, pose_a, b, pose_b);
  if (pair.relation == Relation::separated && (margin == 0 || pair.distance > margin)) return found;
  const double spare = margin - std::max(pair.distance, 0.0);
  for (const ContactPoint& point : manifold(a, pose_a, b, pose_b, pair, spare)) {
    found.push_back(
        {.relation = margin > 0 && point.distance > 0 ? Relation::separated : pair.relation,
         .distance = point.distance,
         .normal = pair.normal,
         .point_a = point.point_a,
         .point_b = point.point_b});
  }
  return found;
}

std::vector<PatchContact> contacts_with_mesh(BodyRef a, const Pose& pose_a, BodyRef mesh,
                                             const Pose& pose_b, double margin) {
  const bool is_bounded_shape =
      a.shape && !std::holds_alternative<HalfSpace>(a.shape->description());
  std::vector<PatchContact> found;
  if (is_bounded_shape) found = exits_from_mesh(a, pose_a, mesh, pose_b);
  if (!is_bounded_shape || margin > 0) {
    for (const PatchContact& each :
         contacts_of_pieces(a, pose_a, mesh, pose_b, margin, !found.empty()))
      found.push_back(each);
  }
  std::ranges::stable_sort(found, {}, &PatchContact::triangle);
  return found;
}

std::vector<PatchContact> contacts_of_balls(const Member& a, const Member& b, double margin) {
  std::vector<PatchContact> found;
  any_members(a, b, margin, [&](const Member& p, const Member& q) {
    for (PatchContact contact : contacts(p.body, p.pose, q.body, q.pose, margin)) {
      contact.triangle = q.ball.value_or(p.ball.value_or(0));
      found.push_back(contact);
    }
    return false;
  });
  std::ranges::stable_sort(found, {}, &PatchContact::triangle);
  return found;
}

}  // namespace

std::vector<PatchContact> contacts(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                                   double margin) {
  const StrictFloats strict;
  require_length(margin, "margin");
  if (a.shape && b.shape) return contacts_of_shapes(*a.shape, pose_a, *b.shape, pose_b, margin);
  if (a.cloud || b.cloud) return contacts_of_balls({a, pose_a}, {b, pose_b}, margin);
  if (b.mesh) return contacts_with_mesh(a, pose_a, b, pose_b, margin);
  std::vector<PatchContact> found = contacts_with_mesh(b, pose_b, a, pose_a, margin);
  for (PatchContact& contact : found) {
    contact.normal = without_negative_zero(-contact.normal);
    std::swap(contact.point_a, contact.point_b);
  }
  return found;
}

std::vector<std::vector<PatchContact>> contacts_batch(BodyRef a, std::span<const Pose> poses_a,
                                                      BodyRef b, std::span<const Pose> poses_b,
                                                      double margin, Threads threads) {
  return pair_batch<contacts>(a, poses_a, b, poses_b, threads, margin);
}

}  // namespace abut
