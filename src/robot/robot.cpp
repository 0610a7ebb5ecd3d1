// What a robot holds. Its queries are in queries.cpp and path.cpp.

#include <algorithm>
#include <map>
#include <numbers>
#include <random>
#include <set>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "math/quaternion.hpp"
#include "math/trigonometry.hpp"
#include "robot/posture.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

std::size_t RobotData::count_rows(std::span<const double> rows, const char* field) const {
  const std::size_t width = joint_names.size();
  if (width == 0 && rows.empty()) return 1;
  if (width == 0 || rows.size() % width != 0) {
    throw InvalidInput(field, "has " + std::to_string(rows.size()) + " values, but the robot has " +
                                  std::to_string(width) + " joints");
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::abs(rows[i]) <= max_angle) continue;
    const std::string row = rows.size() > width ? " in row " + std::to_string(i / width) : "";
    throw InvalidInput(field, "joint \"" + joint_names[i % width] + "\" is " + to_text(rows[i]) +
                                  row + ", but must be finite and within ±1e9");
  }
  return rows.size() / width;
}

namespace robot {
namespace {

using NodesByName = std::map<std::string, std::uint32_t, std::less<>>;
using NodePairs = std::set<std::pair<std::uint32_t, std::uint32_t>>;

std::string named(std::string_view kind, const std::string& name) {
  return std::string(kind) + " \"" + name + '"';
}

std::uint32_t node_called(const NodesByName& links, const std::string& name,
                          const std::string& field) {
  const auto found = links.find(name);
  if (found == links.end()) throw InvalidInput(field, "there is no " + named("link", name));
  return found->second;
}

RobotData::Node node_of_joint(const Joint& joint, std::uint32_t parent) {
  const Quaternion q = near_unit(joint.origin.rotation.quaternion());
  const double size = std::sqrt(q.w * q.w + squared_norm(vector_part(q)));
  RobotData::Node node = {.parent = parent,
                          .type = joint.type,
                          .position = joint.origin.position.vec(),
                          .rotation = from_parts(q.w / size, vector_part(q) / size)};
  if (joint.type == JointType::fixed) return node;
  const std::string field = named("joint", joint.name);
  require_direction(joint.axis, field + ": axis");
  if (!(joint.lower <= joint.upper) && joint.mimics.empty())
    throw InvalidInput(field, "its lower limit is above its upper");
  node.axis = normalized(joint.axis);
  return node;
}

NodesByName add_nodes(RobotData& robot) {
  NodesByName links;
  robot.nodes.emplace_back();
  for (const Link& link : robot.description.links) {
    const std::string field = named("link", link.name);
    const std::uint32_t parent = link.parent.empty() ? 0 : node_called(links, link.parent, field);
    if (link.name.empty() || !links.emplace(link.name, robot.nodes.size()).second)
      throw InvalidInput(field, "the name is empty or taken");
    robot.nodes.push_back(node_of_joint(link.joint, parent));
    if (link.joint.type == JointType::fixed || !link.joint.mimics.empty()) continue;
    robot.nodes.back().variable = static_cast<std::uint32_t>(robot.joint_names.size());
    robot.joint_names.push_back(link.joint.name);
    robot.lower.push_back(link.joint.lower);
    robot.upper.push_back(link.joint.upper);
  }
  return links;
}

void follow_mimics(RobotData& robot) {
  const std::vector<Link>& links = robot.description.links;
  NodesByName joints;
  for (std::uint32_t i = 0; i < links.size(); ++i) {
    const Joint& joint = links[i].joint;
    if (joint.type != JointType::fixed && !joints.emplace(joint.name, i + 1).second)
      throw InvalidInput(named("joint", joint.name), "the name is taken");
  }
  for (const auto& [name, index] : joints) {
    RobotData::Node& node = robot.nodes[index];
    const std::string field = named("joint", name);
    const Joint* joint = &links[index - 1].joint;
    for (std::size_t depth = 0; !joint->mimics.empty(); ++depth) {
      const auto leader = joints.find(joint->mimics);
      if (leader == joints.end())
        throw InvalidInput(field, "it mimics \"" + joint->mimics + "\", which is no moving joint");
      if (depth == joints.size()) throw InvalidInput(field, "joints mimic each other in a circle");
      node.offset += node.multiplier * joint->offset;
      node.multiplier *= joint->multiplier;
      node.variable = robot.nodes[leader->second].variable;
      joint = &links[leader->second - 1].joint;
    }
    if (!(std::abs(node.multiplier) <= 1e6 && std::abs(node.offset) <= max_angle))
      throw InvalidInput(field, "its multiplier is beyond ±1e6, or its offset beyond ±1e9");
  }
}

// The first parts have the covers of `prepared`, if there is one.
void add_parts(RobotData& robot, const RobotData* prepared) {
  for (std::uint32_t i = 0; i < robot.description.links.size(); ++i) {
    const Link& link = robot.description.links[i];
    for (std::uint32_t k = 0; k < link.parts.size(); ++k) {
      const auto& [body, origin] = link.parts[k];
      const std::size_t index = robot.parts.size();
      const Cover cover = prepared && index < prepared->parts.size() ? prepared->parts[index].cover
                                                                     : cover_of(body, true);
      if (cover.is_half_space())
        throw InvalidInput(named("link", link.name), "a half-space cannot be a part");
      robot.parts.push_back({body, origin, cover, i + 1, k, to_world(origin, cover.centre)});
      robot.part_scale = std::max(
          robot.part_scale, max_abs(origin.position.vec()) + max_abs(cover.centre) + cover.radius);
    }
  }
}

void add_pairs(RobotData& robot, const NodesByName& links) {
  NodePairs disabled;
  for (const auto* list : {&robot.description.disabled_pairs, &robot.description.always_touching}) {
    for (const auto& [a, b] : *list) {
      disabled.insert(std::minmax(
          {node_called(links, a, "disabled_pairs"), node_called(links, b, "disabled_pairs")}));
    }
  }
  // For each node, the first that it is fixed to.
  std::vector<std::uint32_t> rigid = {0};
  for (std::uint32_t i = 1; i < robot.nodes.size(); ++i)
    rigid.push_back(robot.nodes[i].type == JointType::fixed ? rigid[robot.nodes[i].parent] : i);
  for (std::uint32_t a = 0; a < robot.parts.size(); ++a) {
    for (std::uint32_t b = a + 1; b < robot.parts.size(); ++b) {
      const std::pair nodes = {robot.parts[a].node, robot.parts[b].node};
      if (rigid[nodes.first] != rigid[nodes.second] && !disabled.contains(nodes))
        robot.pairs.push_back({a, b});
    }
  }
}

NodePairs nodes_of_pairs(const RobotData& robot) {
  NodePairs nodes;
  for (const auto& [a, b] : robot.pairs) nodes.emplace(robot.parts[a].node, robot.parts[b].node);
  return nodes;
}

std::vector<LinkPair> names_of_pairs(const RobotData& robot, const NodePairs& nodes) {
  const std::vector<Link>& links = robot.description.links;
  std::vector<LinkPair> names;
  for (const auto& [a, b] : nodes) names.push_back({links[a - 1].name, links[b - 1].name});
  return names;
}

std::vector<double> rest_of(const RobotData& robot) {
  std::vector<double> q(robot.joint_names.size());
  for (std::size_t i = 0; i < q.size(); ++i)
    q[i] = std::clamp(std::clamp(0.0, robot.lower[i], robot.upper[i]), -max_angle, max_angle);
  return q;
}

// The pairs of links that collide in a configuration, of those in `among`.
NodePairs colliding_nodes(const RobotData& robot, std::span<const double> q,
                          const NodePairs& among) {
  static const Obstacles none;
  Posture::Memory memory;
  Posture posture(robot, ObstacleData::of(none), memory);
  posture.move_to(q);
  NodePairs found;
  for (const auto& [a, b] : robot.pairs) {
    const std::pair nodes = {robot.parts[a].node, robot.parts[b].node};
    if (among.contains(nodes) && !found.contains(nodes) && posture.collides({a, b}))
      found.insert(nodes);
  }
  return found;
}

// Those of `nodes` that collide at rest, and in two thirds of the samples. A maker's limits do not
// allow that of real parts, so their geometry must be coarser than they are.
NodePairs touching_by_design(const RobotData& robot, NodePairs nodes) {
  constexpr int samples = 1000;
  std::vector<double> q = rest_of(robot);
  nodes = colliding_nodes(robot, q, nodes);
  std::map<NodePairs::value_type, int> counts;
  NodePairs found;
  std::mt19937_64 random;
  for (int sample = 0; sample < samples && !nodes.empty(); ++sample) {
    cancellation_point();
    for (std::size_t i = 0; i < q.size(); ++i) {
      // A whole turn is all there is to see, and stands in for limits that are missing.
      const double span = std::min(robot.upper[i] - robot.lower[i], 2 * std::numbers::pi);
      const double first = std::max(robot.lower[i], std::min(-span / 2, robot.upper[i] - span));
      q[i] = std::clamp(first + span * 0x1p-53 * static_cast<double>(random() >> 11), -max_angle,
                        max_angle);
    }
    for (const auto& pair : colliding_nodes(robot, q, nodes)) {
      if (3 * ++counts[pair] > 2 * samples) found.insert(nodes.extract(pair));
    }
    std::erase_if(nodes, [&](const auto& pair) { return 3 * (sample - counts[pair]) > samples; });
  }
  return found;
}

}  // namespace

Robot::Robot(Description description) : Robot(std::move(description), nullptr) {}

Robot::Robot(Description description, const RobotData* prepared) {
  const StrictFloats strict;
  RobotData data = {std::move(description)};
  const NodesByName links = add_nodes(data);
  follow_mimics(data);
  add_parts(data, prepared);
  add_pairs(data, links);
  data_ = std::make_shared<const RobotData>(std::move(data));
}

const Description& Robot::description() const noexcept { return data_->description; }
std::span<const std::string> Robot::joint_names() const noexcept { return data_->joint_names; }
std::span<const double> Robot::lower() const noexcept { return data_->lower; }
std::span<const double> Robot::upper() const noexcept { return data_->upper; }

std::vector<LinkPair> Robot::checked_pairs() const {
  return names_of_pairs(*data_, nodes_of_pairs(*data_));
}

std::vector<double> Robot::rest() const { return rest_of(*data_); }

std::vector<LinkPair> Robot::colliding_pairs(std::span<const double> q) const {
  const StrictFloats strict;
  if (data_->count_rows(q, "q") != 1) throw InvalidInput("q", "must be one configuration");
  return names_of_pairs(*data_, colliding_nodes(*data_, q, nodes_of_pairs(*data_)));
}

Robot Robot::without_pairs(std::span<const LinkPair> pairs) const {
  Description changed = description();
  changed.disabled_pairs.insert(changed.disabled_pairs.end(), pairs.begin(), pairs.end());
  return {std::move(changed), data_.get()};
}

Robot Robot::with_default_pairs() const {
  const StrictFloats strict;
  Description changed = description();
  NodePairs others = nodes_of_pairs(*data_);
  NodePairs adjacent;
  for (const RobotData::Part& part : data_->parts) {
    // Links without parts, as between the axes of a wrist, do not count.
    std::uint32_t parent = data_->nodes[part.node].parent;
    while (parent != 0 && changed.links[parent - 1].parts.empty())
      parent = data_->nodes[parent].parent;
    if (others.erase({parent, part.node}) > 0) adjacent.emplace(parent, part.node);
  }
  std::ranges::copy(names_of_pairs(*data_, adjacent), std::back_inserter(changed.disabled_pairs));
  std::ranges::copy(names_of_pairs(*data_, touching_by_design(*data_, others)),
                    std::back_inserter(changed.always_touching));
  return {std::move(changed), data_.get()};
}

Robot Robot::with_attached(const std::string& name, const Body& body, const std::string& link,
                           const Pose& pose, std::span<const std::string> touching) const {
  if (link.empty()) throw InvalidInput("link", "is empty");
  Description changed = description();
  changed.links.push_back({name, link, {.origin = pose}, {{body}}});
  for (const std::string& other : touching) changed.disabled_pairs.push_back({other, name});
  return {std::move(changed), data_.get()};
}

}  // namespace robot
}  // namespace abut
