// urdfdom reads the tree, the joints and the geometry. The XML is looked at beside it for what it
// would drop without failing, and for angles, which it turns with the platform's sine.

#include "abut/urdf.hpp"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "abut/mesh_cache.hpp"
#include "io/named_columns.hpp"
#include "math/quaternion.hpp"
#include "robot/packages.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::robot {

using namespace detail;

namespace {

using XmlElement = pugi::xml_node;

// Keeps urdfdom's errors, which it only logs, through a handler that the whole process shares.
class UrdfdomLog : console_bridge::OutputHandler {
 public:
  UrdfdomLog() {
    console_bridge::useOutputHandler(this);
    console_bridge::setLogLevel(console_bridge::CONSOLE_BRIDGE_LOG_ERROR);
  }
  UrdfdomLog(const UrdfdomLog&) = delete;
  ~UrdfdomLog() override {
    console_bridge::setLogLevel(level_);
    // Twice, since it also remembers the handler before.
    console_bridge::useOutputHandler(host_);
    console_bridge::useOutputHandler(host_);
  }

  std::string errors;

 private:
  void log(const std::string& text, console_bridge::LogLevel, const char*, int) override {
    errors += (errors.empty() ? "" : "; ") + text;
  }

  static inline std::mutex mutex_;
  std::scoped_lock<std::mutex> lock_{mutex_};
  console_bridge::OutputHandler* host_ = console_bridge::getOutputHandler();
  console_bridge::LogLevel level_ = console_bridge::getLogLevel();
};

// The link or joint that an element is in, for messages.
std::string owner_of(XmlElement element) {
  while (element.parent().parent().parent()) element = element.parent();
  const std::string name = element.attribute("name").value();
  return element.name() + (name.empty() ? "" : " \"" + name + '"');
}

XmlElement load_robot_element(pugi::xml_document& document, const std::filesystem::path& path) {
  const pugi::xml_parse_result result = document.load_file(path.c_str());
  if (!result) {
    const std::string place = result.offset > 0 ? " at byte " + std::to_string(result.offset) : "";
    throw FileError(path, {}, result.description() + place);
  }
  if (!document.child("robot")) throw FileError(path, {}, "it has no <robot> element");
  return document.child("robot");
}

// A fault in any of these would cost a link its collision elements.
void remove_unused(XmlElement robot) {
  for (const auto& unused :
       robot.select_nodes("material | gazebo | transmission | ros2_control | link/visual | "
                          "link/inertial | joint/dynamics | joint/calibration | "
                          "joint/safety_controller"))
    unused.node().parent().remove_child(unused.node());
}

void refuse_any(XmlElement robot, const char* query, const std::string& cause) {
  if (const XmlElement found = robot.select_node(query).node())
    throw InvalidInput(owner_of(found), '<' + std::string(found.name()) + "> " + cause);
}

void refuse_xacro(XmlElement robot) {
  refuse_any(robot,
             ".//*[starts-with(name(), 'xacro:') or @*[contains(., '${') or contains(., '$(')]]",
             "is unexpanded xacro: run xacro on the file first");
}

urdf::ModelInterfaceSharedPtr parse_model(XmlElement robot) {
  remove_unused(robot);
  refuse_xacro(robot);
  refuse_any(
      robot,
      "link/collision/geometry/*[not(self::box or self::sphere or self::cylinder or self::mesh)]",
      "is no geometry of URDF, which has box, cylinder, sphere and mesh");
  refuse_any(robot, "link/collision[count(geometry/*) != 1]", "must hold exactly one geometry");
  std::ostringstream text;
  robot.print(text, "", pugi::format_raw);
  UrdfdomLog log;
  urdf::ModelInterfaceSharedPtr model = urdf::parseURDF(text.str());
  if (!model || !log.errors.empty()) throw InvalidInput("urdfdom", log.errors);
  return model;
}

Vec3 vec_of(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

Pose origin_of(XmlElement element, const urdf::Pose& parsed) {
  urdf::Vector3 angles;
  angles.init(element.child("origin").attribute("rpy").as_string("0 0 0"));
  const auto about = [](int axis, double angle) {
    return Rotation::from_axis_angle(unit_axis(axis), angle).quaternion();
  };
  return {vec_of(parsed.position),
          product(about(2, angles.z), product(about(1, angles.y), about(0, angles.x)))};
}

class UrdfReader {
 public:
  UrdfReader(XmlElement robot, const std::filesystem::path& path, const UrdfOptions& options)
      : model_(parse_model(robot)),
        folder_(std::filesystem::absolute(path).lexically_normal().parent_path()),
        options_(options) {
    for (const XmlElement element : robot.children())
      elements_[{element.name(), element.attribute("name").value()}] = element;
  }

  Description read() {
    Description description = {model_->getName()};
    std::set<std::string> seen;
    std::vector<urdf::LinkConstSharedPtr> stack = {model_->getRoot()};
    while (!stack.empty()) {
      const urdf::LinkConstSharedPtr link = stack.back();
      stack.pop_back();
      const std::string field = "link \"" + link->name + '"';
      if (!seen.insert(link->name).second) throw InvalidInput(field, "two joints have it as child");
      try {
        add_link(*link, description.links);
      } catch (const InvalidInput& error) {
        throw InvalidInput(field, error.what());
      }
      stack.insert(stack.end(), link->child_links.rbegin(), link->child_links.rend());
    }
    for (const auto& [name, link] : model_->links_) {
      if (!seen.contains(name))
        throw InvalidInput("link \"" + name + '"', "it is in a loop of joints");
    }
    return description;
  }

 private:
  Mesh mesh_of(const urdf::Mesh& mesh) {
    const std::string path = resource_path(mesh.filename, folder_, options_.package_dirs).string();
    const double unit = meshes_.load(path).metres_per_unit.value_or(1);
    return meshes_.load(path, unit * vec_of(mesh.scale)).mesh;
  }

  Body body_of(const urdf::Geometry& geometry) {
    if (geometry.type == urdf::Geometry::SPHERE)
      return Sphere{static_cast<const urdf::Sphere&>(geometry).radius};
    if (geometry.type == urdf::Geometry::BOX)
      return Box{0.5 * vec_of(static_cast<const urdf::Box&>(geometry).dim)};
    if (geometry.type == urdf::Geometry::MESH)
      return mesh_of(static_cast<const urdf::Mesh&>(geometry));
    const auto& cylinder = static_cast<const urdf::Cylinder&>(geometry);
    return Cylinder{cylinder.radius, cylinder.length, {0, 0, 1}};
  }

  Joint joint_of(const urdf::Joint& parsed) const {
    const Pose origin =
        origin_of(elements_.at({"joint", parsed.name}), parsed.parent_to_joint_origin_transform);
    Joint joint = {.name = parsed.name, .origin = origin};
    if (parsed.type == urdf::Joint::FIXED || parsed.type == urdf::Joint::FLOATING) return joint;
    joint.type = parsed.type == urdf::Joint::PRISMATIC ? JointType::prismatic : JointType::revolute;
    joint.axis = vec_of(parsed.axis);
    if (parsed.type == urdf::Joint::PRISMATIC || parsed.type == urdf::Joint::REVOLUTE) {
      joint.lower = parsed.limits->lower;
      joint.upper = parsed.limits->upper;
    }
    if (parsed.mimic) {
      joint.mimics = parsed.mimic->joint_name;
      joint.multiplier = parsed.mimic->multiplier;
      joint.offset = parsed.mimic->offset;
    }
    return joint;
  }

  // A floating or planar joint becomes a chain of joints, through links without parts.
  static void add_free_axes(Link& link, bool is_planar, std::vector<Link>& links) {
    const std::string name = link.joint.name;
    const Vec3 normal =
        is_planar && link.joint.axis != Vec3{} ? normalized(link.joint.axis) : unit_axis(2);
    const Vec3 x = normalized(across(unit_axis(std::abs(normal.x) < 0.9 ? 0 : 1), normal));
    const Vec3 y = cross(normal, x);
    std::vector<std::pair<std::string, Vec3>> axes = {{"x", x}, {"y", y}, {"yaw", normal}};
    if (!is_planar)
      axes = {{"x", x}, {"y", y}, {"z", normal}, {"yaw", normal}, {"pitch", y}, {"roll", x}};
    for (const auto& [suffix, axis] : axes) {
      const JointType type = suffix.size() == 1 ? JointType::prismatic : JointType::revolute;
      const std::string step = (name + '_').append(suffix);
      links.push_back({step, link.parent, {step, type, link.joint.origin, axis}});
      link.parent = step;
      link.joint = {name};
    }
  }

  void add_link(const urdf::Link& parsed, std::vector<Link>& links) {
    Link link = {parsed.name};
    if (const urdf::JointSharedPtr& joint = parsed.parent_joint) {
      link.parent = joint->parent_link_name;
      link.joint = joint_of(*joint);
      if (joint->type == urdf::Joint::PLANAR || joint->type == urdf::Joint::FLOATING)
        add_free_axes(link, joint->type == urdf::Joint::PLANAR, links);
    }
    for (const XmlElement element : elements_.at({"link", parsed.name}).children("collision")) {
      if (link.parts.size() == parsed.collision_array.size())
        throw InvalidInput("collision", "urdfdom could not read it");
      const urdf::Collision& collision = *parsed.collision_array[link.parts.size()];
      link.parts.push_back({body_of(*collision.geometry), origin_of(element, collision.origin)});
    }
    links.push_back(std::move(link));
  }

  urdf::ModelInterfaceSharedPtr model_;
  std::filesystem::path folder_;
  const UrdfOptions& options_;
  std::map<std::pair<std::string, std::string>, XmlElement> elements_;
  MeshCache meshes_;
};

// One SRDF often serves several variants of a robot, so it may name links that this one lacks.
std::vector<LinkPair> disabled_in(XmlElement srdf, const std::vector<Link>& links) {
  refuse_xacro(srdf);
  refuse_any(srdf, "link | joint", "belongs in a URDF, and not in an SRDF");
  refuse_any(srdf, "disable_collisions[not(@link1 and @link2)]", "needs link1 and link2");
  std::set<std::string> names;
  for (const Link& link : links) names.insert(link.name);
  const auto sorted = [](const std::string& a, const std::string& b) {
    return LinkPair{std::min(a, b), std::max(a, b)};
  };
  const auto pair_in = [&](XmlElement element) {
    return sorted(element.attribute("link1").value(), element.attribute("link2").value());
  };
  std::set<LinkPair> pairs;
  for (const XmlElement element : srdf.children("disable_default_collisions")) {
    for (const std::string& name : names)
      pairs.insert(sorted(element.attribute("link").value(), name));
  }
  for (const XmlElement element : srdf.children("enable_collisions")) pairs.erase(pair_in(element));
  for (const XmlElement element : srdf.children("disable_collisions"))
    pairs.insert(pair_in(element));
  const std::size_t unknown = std::erase_if(pairs, [&](const LinkPair& pair) {
    return !names.contains(pair[0]) || !names.contains(pair[1]);
  });
  if (unknown > 0 && pairs.empty())
    throw InvalidInput("disable_collisions", "no pair is of this robot's links");
  return {pairs.begin(), pairs.end()};
}

// `read(<robot> element)`, with its errors laid to the file.
template <class Read>
auto read_robot_file(const std::filesystem::path& path, const Read& read) {
  pugi::xml_document document;
  try {
    return read(load_robot_element(document, path));
  } catch (const InvalidInput& error) {
    throw FileError(path, {}, error.what());
  }
}

}  // namespace

Robot read_urdf(const std::filesystem::path& path, const UrdfOptions& options) {
  const StrictFloats strict;
  return read_robot_file(path, [&](XmlElement robot) {
    Description description = UrdfReader(robot, path, options).read();
    if (options.srdf) {
      description.disabled_pairs = read_robot_file(
          *options.srdf, [&](XmlElement srdf) { return disabled_in(srdf, description.links); });
    }
    const Robot whole(std::move(description));
    return options.srdf ? whole : whole.with_default_pairs();
  });
}

std::vector<double> read_waypoints(const std::filesystem::path& path, const Robot& robot) {
  const StrictFloats strict;
  if (robot.joint_names().empty()) throw FileError(path, {}, "the robot has no joint to move");
  return io::read_named_columns(path, robot.joint_names());
}

}  // namespace abut::robot
