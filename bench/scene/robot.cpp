#include "scene/robot.hpp"

#include <tinyxml2.h>

#include <map>
#include <sstream>

#include "abut/io.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using Element = const tinyxml2::XMLElement*;

Element child(Element parent, const char* name) {
  return parent ? parent->FirstChildElement(name) : nullptr;
}

Vec3 vector_of(Element element, const char* attribute) {
  Vec3 v;
  if (element && element->Attribute(attribute))
    std::istringstream(element->Attribute(attribute)) >> v.x >> v.y >> v.z;
  return v;
}

Pose turn(const Vec3& axis, double angle) {
  return {.rotation = Rotation::from_axis_angle(axis, angle)};
}

Pose origin_of(Element element) {
  const Vec3 angles = vector_of(child(element, "origin"), "rpy");
  const Pose turned = compose(turn({0, 0, 1}, angles.z),
                              compose(turn({0, 1, 0}, angles.y), turn({1, 0, 0}, angles.x)));
  return {vector_of(child(element, "origin"), "xyz"), turned.rotation};
}

// Each link's frame. The joints are listed from the base on.
std::map<std::string, Pose> random_frames(Element robot, test::Random& random) {
  std::map<std::string, Pose> frames;
  for (Element joint = child(robot, "joint"); joint; joint = joint->NextSiblingElement("joint")) {
    Pose frame = compose(frames[child(joint, "parent")->Attribute("link")], origin_of(joint));
    if (joint->Attribute("type", "revolute")) {
      const Element limit = child(joint, "limit");
      const double angle =
          random.uniform(limit->DoubleAttribute("lower"), limit->DoubleAttribute("upper"));
      frame = compose(frame, turn(vector_of(child(joint, "axis"), "xyz"), angle));
    }
    frames[child(joint, "child")->Attribute("link")] = frame;
  }
  return frames;
}

}  // namespace

Robot load_robot(const std::string& urdf, std::size_t configurations) {
  const std::string path = ABUT_PACKAGES "/example-robot-data/robots/" + urdf;
  tinyxml2::XMLDocument document;
  if (document.LoadFile(path.c_str()) != tinyxml2::XML_SUCCESS)
    throw Error(path + ": cannot be read");

  Robot robot;
  std::vector<Element> links;
  for (Element link = child(document.RootElement(), "link"); link;
       link = link->NextSiblingElement("link")) {
    const Element mesh = child(child(child(link, "collision"), "geometry"), "mesh");
    if (!mesh) continue;
    const std::string address = mesh->Attribute("filename");
    robot.meshes.push_back(read_mesh(ABUT_PACKAGES + address.substr(address.find("//") + 1)));
    links.push_back(link);
  }
  test::Random random(1);
  for (std::size_t row = 0; row < configurations; ++row) {
    std::map<std::string, Pose> frames = random_frames(document.RootElement(), random);
    for (const Element link : links)
      robot.poses.push_back(
          compose(frames[link->Attribute("name")], origin_of(child(link, "collision"))));
  }
  return robot;
}

}  // namespace abut::bench
