#include <cmath>

#include "abut/bounding.hpp"
#include "abut/error.hpp"
#include "abut/probes.hpp"
#include "body/dispatch.hpp"
#include "cloud/cloud_data.hpp"
#include "math/checks.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// Finds the points of a cloud whose signed distance from a body may be at most `reach`.
class PointsNearBody {
 public:
  PointsNearBody(BodyRef body, const Pose& pose, const FilteredCloud& cloud, const Pose& cloud_pose)
      : body_(body),
        pose_(pose),
        cloud_(cloud),
        cloud_pose_(cloud_pose),
        box_(body.mesh ? body.mesh->bounds() : bounds(*body.shape)),
        is_open_(body.mesh && !Body(*body.mesh).is_closed()) {}

  // `visit(index, world_point)` may lower `reach`.
  template <class Visit>
  void search(const double& reach, const Visit& visit) const {
    const Vec3 middle = std::isfinite(max_abs(box_)) ? centre(box_) : Vec3{};
    std::size_t rounds = 0;
    cloud_.data.tree.search(
        cloud_pose_.to_local(to_world(pose_, middle)),
        [&](const Bounds& node) {
          cancellation_point(rounds++);
          const Vec3 point = to_world(cloud_pose_, centre(node));
          const double radius = safe_norm(node.max - node.min) / 2;
          if (!may_be_near(point, radius, reach) || !passes(node, reach)) return false;
          return (cloud_.may_reach && reach >= 0) || is_near(point, radius, reach);
        },
        [&](const BoundsTree::Item& item) {
          const Vec3 point = to_world(cloud_pose_, item.centre);
          if (may_be_near(point, 0, reach) && passes({item.centre, item.centre}, reach))
            visit(item.index, point);
        });
  }

 private:
  [[nodiscard]] bool passes(const Bounds& box, double reach) const {
    return !cloud_.may_reach || cloud_.may_reach(box, std::max(reach, 0.0));
  }
  [[nodiscard]] double padded(const Vec3& point, double radius) const {
    const double size = std::isfinite(max_abs(box_)) ? max_abs(box_) : 0;
    return radius + 0x1p-30 * (radius + size + max_abs(point) + max_abs(pose_.position.vec()) +
                               max_abs(cloud_pose_.position.vec()));
  }
  [[nodiscard]] double beyond_box(const Vec3& point) const {
    const Vec3 local = transposed_times(pose_.rotation.matrix(), point - pose_.position.vec());
    return safe_norm(gaps(box_, {local, local}));
  }
  [[nodiscard]] bool may_be_near(const Vec3& point, double radius, double reach) const {
    return reach > -infinity && beyond_box(point) <= std::max(reach, 0.0) + padded(point, radius);
  }
  [[nodiscard]] bool is_near(const Vec3& point, double radius, double reach) const {
    if (!is_coordinate(point)) return true;
    const double extent = padded(point, radius);
    const double distance = closest_surface_point(body_, pose_, point).signed_distance;
    // The signed distance to an open mesh changes its sign in a hole, far from any facet.
    const bool may_flip = is_open_ && beyond_box(point) <= extent;
    return (may_flip ? -std::abs(distance) : distance) - extent <= reach;
  }

  BodyRef body_;
  const Pose& pose_;
  const FilteredCloud& cloud_;
  const Pose& cloud_pose_;
  Bounds box_;
  bool is_open_;
};

}  // namespace

PointCloud::PointCloud(std::vector<Vec3> points, double radius) {
  const StrictFloats strict;
  require_length(radius, "radius");
  if (points.size() > max_facets)
    throw InvalidInput("points", "are more than the limit of " + std::to_string(max_facets));
  std::vector<BoundsTree::Item> items;
  items.reserve(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const auto [x, y, z] = points[i];
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) continue;
    if (!is_coordinate(points[i])) require_coordinate(points[i], indexed("points", i));
    items.push_back({points[i], i});
  }
  data_ = std::make_shared<const CloudData>(
      CloudData{std::move(points), radius, Sphere{radius}, BoundsTree(std::move(items))});
}

std::span<const Vec3> PointCloud::points() const noexcept { return data_->points; }
double PointCloud::radius() const noexcept { return data_->radius; }

bool detail::collides(BodyRef a, const Pose& pose_a, const FilteredCloud& b, const Pose& pose_b) {
  const StrictFloats strict;
  const CloudData& cloud = b.data;
  double reach = cloud.radius;
  PointsNearBody(a, pose_a, b, pose_b).search(reach, [&](std::uint32_t, const Vec3& point) {
    if (abut::collides(a, pose_a, cloud.ball, {point})) reach = -infinity;
  });
  return reach == -infinity;
}

std::optional<Proximity> detail::nearest_ball(BodyRef a, const Pose& pose_a, const FilteredCloud& b,
                                              const Pose& pose_b, double limit) {
  const StrictFloats strict;
  require_number(limit, "limit");
  const CloudData& cloud = b.data;
  // A ball's `proximity` decides, and may round otherwise.
  double reach = std::max(limit, 0.0) + cloud.radius;
  reach += 0x1p-30 * (reach + max_abs(pose_a.position.vec()));
  std::optional<std::uint32_t> nearest;
  PointsNearBody(a, pose_a, b, pose_b).search(reach, [&](auto index, const Vec3& point) {
    const double distance = closest_surface_point(a, pose_a, point).signed_distance;
    if (distance > reach || (distance == reach && nearest && *nearest < index)) return;
    reach = distance;
    nearest = index;
  });
  if (!nearest) return std::nullopt;
  Proximity found = proximity(a, pose_a, cloud.ball, {to_world(pose_b, cloud.points[*nearest])});
  found.facet_b = *nearest;
  return found.distance <= limit ? std::optional(found) : std::nullopt;
}

bool collides(BodyRef a, const Pose& pose_a, const PointCloud& b, const Pose& pose_b) {
  return detail::collides(a, pose_a, {CloudData::of(b)}, pose_b);
}

std::optional<Proximity> nearest_ball(BodyRef a, const Pose& pose_a, const PointCloud& b,
                                      const Pose& pose_b, double limit) {
  return detail::nearest_ball(a, pose_a, {CloudData::of(b)}, pose_b, limit);
}

bool closer_than(BodyRef a, const Pose& pose_a, const PointCloud& b, const Pose& pose_b,
                 double limit) {
  const std::optional<Proximity> found = nearest_ball(a, pose_a, b, pose_b, limit);
  if (!found) return false;
  const CloudData& cloud = CloudData::of(b);
  return closer_than(a, pose_a, cloud.ball, {pose_b.to_world(cloud.points[found->facet_b])}, limit);
}

Proximity proximity(BodyRef a, const Pose& pose_a, const PointCloud& b, const Pose& pose_b) {
  const std::optional<Proximity> found = nearest_ball(a, pose_a, b, pose_b);
  if (!found) throw InvalidInput("cloud", "has no finite point");
  return *found;
}

bool collides(const PointCloud& a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  return collides(b, pose_b, a, pose_a);
}

bool closer_than(const PointCloud& a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                 double limit) {
  return closer_than(b, pose_b, a, pose_a, limit);
}

Proximity proximity(const PointCloud& a, const Pose& pose_a, BodyRef b, const Pose& pose_b) {
  const StrictFloats strict;
  return mirrored(proximity(b, pose_b, a, pose_a));
}

}  // namespace abut
