#include "robot/posture.hpp"

#include "abut/mesh_distance.hpp"
#include "body/ball_filter.hpp"
#include "cloud/cloud_data.hpp"
#include "math/quaternion.hpp"
#include "math/trigonometry.hpp"

namespace abut::detail {
namespace {

using robot::JointType;

Matrix3 matrix_of_unit(const Quaternion& q) {
  const auto [w, x, y, z] = q;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

Frame seen_from(const Frame& viewer, const Frame& frame) {
  return {transposed(viewer.rotation) * frame.rotation, viewer.to_local(frame.position)};
}

// A bound that is at most about `enough`. `frame` is that of the cover in the cloud's.
double gap_to_cloud(const Cover& cover, const Frame& frame, const CloudData& cloud, double useless,
                    double enough) {
  const Vec3 middle = frame.to_world(cover.centre);
  double least = infinity;
  // Whether the box may be nearer than what is known, in which case it must be opened.
  const auto is_open = [&](const Bounds& box, bool is_point) {
    if (least <= useless) return false;
    // Nine tenths of the least are good enough, and save opening all the boxes of a wall.
    const double wanted = std::min(enough, std::max(useless, 0.9 * least));
    double width = norm(gaps(box, {middle, middle})) - cover.radius - cloud.radius;
    // A box far larger than the cover is cheaper to open than to test again.
    if (width <= wanted && max_abs(box.max - box.min) <= 4 * cover.radius) {
      const Cover balls = cover_of(box, cloud.radius);
      width = gap_between(cover, frame, balls, is_point ? useless : wanted, wanted).width;
    }
    if (width <= wanted && !is_point) return true;
    least = std::min(least, width);
    return false;
  };
  cloud.tree.search(
      middle, [&](const Bounds& box) { return is_open(box, false); },
      [&](const BoundsTree::Item& item) {
        is_open({item.centre, item.centre}, true);
      });
  return least <= useless ? -infinity : least;
}

}  // namespace

Posture::Posture(const RobotData& robot_data, const ObstacleData& obstacle_data, Memory& memory)
    : robot(robot_data), obstacles(obstacle_data) {
  memory.nodes.resize(robot.nodes.size());
  memory.centres.resize(robot.parts.size());
  nodes_ = memory.nodes;
  centres_ = memory.centres;
}

void Posture::move_to(std::span<const double> q) {
  // The joints' own turns come first, since none of those waits for another.
  for (std::size_t i = 1; i < nodes_.size(); ++i) {
    const RobotData::Node& node = robot.nodes[i];
    Quaternion& turn = nodes_[i].rotation = node.rotation;
    if (node.type != JointType::revolute) continue;
    const auto [sine, cosine] = sine_cosine(node.value(q) / 2);
    turn = product(turn, from_parts(cosine, sine * node.axis));
  }
  double scale = 0;
  for (std::size_t i = 1; i < nodes_.size(); ++i) {
    const RobotData::Node& node = robot.nodes[i];
    const PlacedNode& parent = nodes_[node.parent];
    PlacedNode& placed = nodes_[i];
    placed.rotation = product(parent.rotation, placed.rotation);
    placed.frame = {matrix_of_unit(placed.rotation), parent.frame.to_world(node.position)};
    if (node.type == JointType::prismatic)
      placed.frame.position = placed.frame.to_world(node.value(q) * node.axis);
    scale = std::max(scale, max_abs(placed.frame.position));
  }
  for (std::size_t i = 0; i < centres_.size(); ++i) {
    centres_[i] = frame(robot.parts[i].node).to_world(robot.parts[i].centre);
  }
  rounding_ = cover_rounding * (scale + robot.part_scale);
}

Pose Posture::pose(std::uint32_t node) const {
  return {nodes_[node].frame.position, nodes_[node].rotation};
}

Frame Posture::part_frame(std::uint32_t part) const {
  return frame(robot.parts[part].node) * Frame::of(robot.parts[part].origin);
}

Pose Posture::part_pose(std::uint32_t part) const {
  return compose(pose(robot.parts[part].node), robot.parts[part].origin);
}

Pose Posture::pose_of_b(PartPair pair) const {
  return obstacle(pair) ? obstacle(pair)->pose : part_pose(pair.b);
}

Gap Posture::rough_gap(PartPair pair) const {
  const double radius = robot.parts[pair.a].cover.radius + rounding(pair);
  const ObstacleData::Obstacle* other = obstacle(pair);
  if (!other) {
    const Vec3 offset = centres_[pair.a] - centres_[pair.b];
    const double length = norm(offset);
    if (length < 0x1p-400) return {};
    return {length - radius - robot.parts[pair.b].cover.radius, (1 / length) * offset};
  }
  const Matrix3& turn = other->pose.rotation.matrix();
  const Vec3 local = transposed_times(turn, centres_[pair.a] - other->pose.position.vec());
  const Gap found = gap_of_ball(local, radius, other->cover);
  return {found.width, turn * found.normal};
}

Gap Posture::gap(PartPair pair, double useless, double enough) const {
  const ObstacleData::Obstacle* other = obstacle(pair);
  const Frame frame_b = other ? Frame::of(other->pose) : part_frame(pair.b);
  const Frame relative = seen_from(frame_b, part_frame(pair.a));
  const Cover& cover = robot.parts[pair.a].cover;
  const double error = rounding(pair);
  if (other && other->body.cloud()) {
    const CloudData& cloud = CloudData::of(*other->body.cloud());
    return {gap_to_cloud(cover, relative, cloud, useless + error, enough + error) - error};
  }
  const Gap found = gap_between(cover, relative, cover_of_b(pair), useless + error, enough + error);
  return {found.width - error, frame_b.rotation * found.normal};
}

bool Posture::collides(PartPair pair) const {
  if (rough_gap(pair).width > 0 || gap(pair, 0, 0).width > 0) return false;
  return abut::collides(robot.parts[pair.a].body, part_pose(pair.a), body_of_b(pair),
                        pose_of_b(pair));
}

std::optional<Proximity> Posture::proximity_near(PartPair pair, double limit) const {
  const RobotData::Part& a = robot.parts[pair.a];
  const Body& b = body_of_b(pair);
  const Pose pose_a = part_pose(pair.a);
  const Pose pose_b = pose_of_b(pair);
  if (const PointCloud* cloud = b.cloud()) {
    const Frame relative = seen_from(Frame::of(pose_b), part_frame(pair.a));
    const auto may_reach = [&](const Bounds& box, double reach) {
      const double most = reach + rounding(pair);
      return gap_between(a.cover, relative, cover_of(box, 0), most, most).width <= most;
    };
    const auto ball = nearest_ball(a.body, pose_a, *cloud, pose_b, limit, std::cref(may_reach));
    if (!ball) return std::nullopt;
    const PointCloud alone({cloud->points()[*ball]}, cloud->radius());
    Proximity found = proximity(a.body, pose_a, alone, pose_b);
    found.facet_b = *ball;
    return found;
  }
  // An obstacle's box says little of its mesh, and a search with a limit is the quicker.
  if (obstacle(pair) && b.mesh() && limit < infinity) {
    const double reach = std::max(limit, 0.0) + rounding(pair);
    if (!closer_than(a.body, pose_a, b, pose_b, reach) && reach > 0) return std::nullopt;
  }
  return proximity(a.body, pose_a, b, pose_b);
}

std::optional<robot::Pair> Posture::pair_within(PartPair pair, double limit) const {
  const std::optional<Proximity> found = proximity_near(pair, limit);
  if (!found || found->distance > limit || found->distance == infinity) return std::nullopt;
  const RobotData::Part& a = robot.parts[pair.a];
  const ObstacleData::Obstacle* other = obstacle(pair);
  const std::size_t links = nodes_.size() - 1;
  return robot::Pair{.a = a.node - 1,
                     .b = other ? links + pair.b - centres_.size() : node_of_b(pair) - 1,
                     .part_a = a.number,
                     .part_b = other ? 0 : robot.parts[pair.b].number,
                     .proximity = *found};
}

double Posture::surface_gap(PartPair pair, double limit) const {
  const std::optional<MeshDistance> found = distance_below(
      robot.parts[pair.a].body, part_pose(pair.a), body_of_b(pair), pose_of_b(pair), limit);
  return found ? found->distance : limit;
}

HoleCells::Room Posture::room_by_holes(PartPair pair, double limit, double finest) const {
  const RobotData::Part& a = robot.parts[pair.a];
  const Pose pose_a = part_pose(pair.a);
  const Pose pose_b = pose_of_b(pair);
  HoleCells::Room first = {limit};
  if (a.cover.holes) first = a.cover.holes->room(pose_a, body_of_b(pair), pose_b, limit, finest);
  const std::shared_ptr<const HoleCells>& holes = cover_of_b(pair).holes;
  if (!holes || first.distance == 0) return first;
  const HoleCells::Room second = holes->room(pose_b, a.body, pose_a, first.distance, finest);
  return {second.distance, first.work + second.work};
}

void Posture::add_gradient(const robot::Pair& pair, std::span<double> gradient) const {
  const auto node_a = static_cast<std::uint32_t>(pair.a + 1);
  const auto node_b = static_cast<std::uint32_t>(pair.b + 1 < nodes_.size() ? pair.b + 1 : 0);
  const std::uint32_t common = robot.common_ancestor(node_a, node_b);
  const auto add_chain = [&](std::uint32_t last, const Vec3& point, const Vec3& normal) {
    for (std::uint32_t i = last; i != common; i = robot.nodes[i].parent) {
      const RobotData::Node& node = robot.nodes[i];
      if (node.type == JointType::fixed) continue;
      const Vec3 axis = frame(i).rotation * node.axis;
      const Vec3 velocity =
          node.type == JointType::revolute ? cross(axis, point - frame(i).position) : axis;
      gradient[node.variable] += node.multiplier * dot(normal, velocity);
    }
  };
  add_chain(node_a, pair.proximity.point_a, pair.proximity.normal);
  add_chain(node_b, pair.proximity.point_b, -pair.proximity.normal);
}

}  // namespace abut::detail
