#include "body/balls.hpp"

#include <cmath>

#include "abut/bounding.hpp"
#include "abut/error.hpp"
#include "body/ball_filter.hpp"
#include "body/shape_pair.hpp"
#include "cloud/cloud_data.hpp"
#include "runtime/cancel.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {
namespace {

/// More than a distance is off by, as a fraction of the coordinates involved.
constexpr double ball_rounding = 0x1p-36;

Bounds own_bounds(BodyRef body) {
  if (body.cloud) return body.cloud->bounds();
  return body.mesh ? body.mesh->bounds() : bounds(*body.shape);
}

// Finds the balls of a cloud that are near another body. It refers to its arguments.
class BallSearch {
 public:
  BallSearch(const Member& cloud, const Member& other, MeshAs mesh_as,
             const BallFilter* may_reach = nullptr)
      : may_reach_(may_reach),
        cloud_(CloudData::of(*cloud.body.cloud)),
        cloud_pose_(cloud.pose),
        other_(other),
        box_(own_bounds(other.body)),
        is_bounded_(std::isfinite(max_abs(box_))),
        mesh_as_(mesh_as),
        has_holes_(mesh_as == MeshAs::solid && other.body.mesh &&
                   Solid::of(*other.body.mesh).is_estimated()),
        error_(ball_rounding *
               ((is_bounded_ ? max_abs(box_) : 0) + max_abs(cloud_.box()) + cloud_.radius +
                max_abs(other.pose.position.vec()) + max_abs(cloud.pose.position.vec()))) {}

  template <class Test>
  bool any(double clearance, const Test& test) const {
    double reach = clearance + cloud_.radius;
    search(reach, [&](std::uint32_t index, const Vec3&) {
      if (test(ball(index))) reach = -infinity;
    });
    return reach == -infinity;
  }

  [[nodiscard]] std::optional<Member> nearest(double limit) const {
    double reach = std::max(limit, 0.0) + cloud_.radius + error_;
    std::optional<std::uint32_t> best;
    search(reach, [&](std::uint32_t index, const Vec3& point) {
      const double distance = distance_to(point, reach);
      if (distance > reach || (distance == reach && best && *best < index)) return;
      reach = distance;
      best = index;
    });
    std::optional<Member> found = best ? std::optional(ball(*best)) : std::nullopt;
    // Rounding, or a hole that is far from any facet, can hide a ball that meets the body.
    if (has_holes_ || (best && std::abs(reach - cloud_.radius) <= error_)) {
      Relation worst = found ? relation_of(*found) : Relation::separated;
      const auto improves = [&](const Member& each) {
        if (const Relation relation = relation_of(each); relation > worst) {
          worst = relation;
          found = each;
        }
        return worst == Relation::overlapping;
      };
      if (worst != Relation::overlapping) any(0, improves);
    }
    return found;
  }

 private:
  [[nodiscard]] Member ball(std::uint32_t index) const {
    return {cloud_.ball, {to_world(cloud_pose_, cloud_.points[index])}, index};
  }

  [[nodiscard]] Relation relation_of(const Member& ball) const {
    const auto& [body, pose, number] = other_;
    if (mesh_as_ == MeshAs::facets)
      return intersects(body, pose, ball.body, ball.pose) ? Relation::overlapping : Relation{};
    if (!collides(body, pose, ball.body, ball.pose)) return Relation::separated;
    return closer_than(body, pose, ball.body, ball.pose, 0) ? Relation::overlapping
                                                            : Relation::touching;
  }

  // Calls `visit(index, world_point)` for at least each centre whose signed distance is at most
  // `reach`, which it may lower.
  template <class Visit>
  void search(const double& reach, const Visit& visit) const {
    const double size = safe_norm(box_.max - box_.min);
    std::size_t rounds = 0;
    cloud_.tree.search(
        cloud_pose_.to_local(to_world(other_.pose, is_bounded_ ? centre(box_) : Vec3{})),
        [&](const Bounds& node) {
          cancellation_point(rounds++);
          const Vec3 point = to_world(cloud_pose_, centre(node));
          const double extent = safe_norm(node.max - node.min) / 2 + error_;
          if (!is_by_box(point, extent, reach) || !passes(node, reach)) return false;
          if (may_reach_ && reach >= 0) return true;
          // A node far larger than the body is cheaper to open than to test again.
          return extent > size + std::abs(reach) || is_by_body(point, extent, reach);
        },
        [&](const BoundsTree::Item& item) {
          const Vec3 point = to_world(cloud_pose_, item.centre);
          if (is_by_box(point, error_, reach) && passes({item.centre, item.centre}, reach))
            visit(item.index, point);
        });
  }

  [[nodiscard]] bool passes(const Bounds& box, double reach) const {
    return !may_reach_ || reach == infinity || (*may_reach_)(box, std::max(reach, 0.0));
  }
  [[nodiscard]] double beyond_box(const Vec3& point) const {
    const Pose& pose = other_.pose;
    const Vec3 local = transposed_times(pose.rotation.matrix(), point - pose.position.vec());
    return safe_norm(gaps(box_, {local, local}));
  }
  [[nodiscard]] bool is_by_box(const Vec3& point, double extent, double reach) const {
    return reach > -infinity && beyond_box(point) <= std::max(reach, 0.0) + extent;
  }
  [[nodiscard]] bool is_by_body(const Vec3& point, double extent, double reach) const {
    // The signed distance to an open mesh changes its sign in a hole.
    if (has_holes_ && beyond_box(point) <= extent + std::max(reach, 0.0)) return true;
    return distance_to(point, reach + extent) <= reach + extent;
  }

  // The signed distance, or anything above `limit` if it is.
  [[nodiscard]] double distance_to(const Vec3& point, double limit) const {
    const auto& [body, pose, number] = other_;
    if (body.cloud) return surface_point_of(*body.cloud, pose, point).signed_distance;
    if (body.shape) return surface_point_of({*body.shape, pose}, point).signed_distance;
    const PlacedSolid mesh(*body.mesh, pose);
    if (mesh_as_ == MeshAs::solid && beyond_box(point) <= error_)
      return mesh.surface_point(point).signed_distance;
    const ClosestPair facet = limit < 0 ? ClosestPair{} : mesh.nearest_facet(point, limit);
    return facet.is_found() ? facet.reach : infinity;
  }

  const BallFilter* may_reach_;
  const CloudData& cloud_;
  const Pose& cloud_pose_;
  const Member& other_;
  Bounds box_;
  bool is_bounded_;
  MeshAs mesh_as_;
  bool has_holes_;
  double error_;
};

}  // namespace

bool any_members(const Member& a, const Member& b, double reach,
                 const std::function<bool(const Member&, const Member&)>& test) {
  if (!a.body.cloud && !b.body.cloud) return test(a, b);
  const bool opens_b = b.body.cloud != nullptr;
  return BallSearch(opens_b ? b : a, opens_b ? a : b, MeshAs::solid)
      .any(reach, [&](const Member& ball) {
        return opens_b ? any_members(a, ball, reach, test) : test(ball, b);
      });
}

std::optional<std::array<Member, 2>> nearest_members(const Member& a, const Member& b, double limit,
                                                     MeshAs mesh_as) {
  const auto narrowed = [&](const Member& body, const Member& other) {
    return body.body.cloud ? BallSearch(body, other, mesh_as).nearest(limit) : body;
  };
  const std::optional<Member> second = narrowed(b, a);
  const std::optional<Member> first = second ? narrowed(a, *second) : std::nullopt;
  if (!first || !second) return std::nullopt;
  return std::array{*first, *second};
}

std::optional<std::uint32_t> nearest_ball(BodyRef body, const Pose& pose, const PointCloud& cloud,
                                          const Pose& cloud_pose, double limit,
                                          const BallFilter& may_reach) {
  const std::optional<Member> found =
      BallSearch({cloud, cloud_pose}, {body, pose}, MeshAs::solid, &may_reach).nearest(limit);
  return found ? found->ball : std::nullopt;
}

SurfacePoint surface_point_of(const PointCloud& cloud, const Pose& pose, const Vec3& point) {
  const CloudData& data = CloudData::of(cloud);
  const Vec3 local = transposed_times(pose.rotation.matrix(), point - pose.position.vec());
  const double error = ball_rounding * (max_abs(data.box()) + max_abs(point) + data.radius +
                                        max_abs(pose.position.vec()));
  double reach = infinity;
  const auto is_near = [&](const Bounds& box) {
    return squared_norm(gaps(box, {local, local})) <= reach * reach;
  };
  const auto rank = [](const SurfacePoint& each) {
    return std::tuple(-static_cast<int>(each.location), each.signed_distance, each.facet);
  };
  SurfacePoint best = {.signed_distance = infinity};
  data.tree.search(local, is_near, [&](const BoundsTree::Item& item) {
    if (!is_near({item.centre, item.centre})) return;
    reach = std::min(reach, safe_norm(item.centre - local) + error);
    SurfacePoint found = surface_point_of({data.ball, {to_world(pose, item.centre)}}, point);
    found.facet = item.index;
    if (rank(found) < rank(best)) best = found;
  });
  return best;
}

void refuse_clouds(std::string_view query, BodyRef a, BodyRef b) {
  if (!a.cloud && !b.cloud) return;
  throw InvalidInput(a.cloud ? "a" : "b",
                     "is a point cloud, which " + std::string(query) + " does not take");
}

Separation of_clouds(Separation found, const Member& a, const Member& b) {
  if (found.relation > BodyRelation::overlapping) {
    const Vec3 inner = found.relation == BodyRelation::a_inside_b ? found.point_a : found.point_b;
    found.point_a = found.point_b = inner;
    found.distance = 0;
    found.relation = BodyRelation::overlapping;
  }
  return with_ball_numbers(found, a, b);
}

Proximity of_clouds(Proximity found, const Member& a, const Member& b) {
  found.nesting = Nesting::none;
  if (found.relation == Relation::overlapping) {
    found.is_proven = false;
    found.error_bound = infinity;
  }
  return with_ball_numbers(found, a, b);
}

}  // namespace abut::detail
