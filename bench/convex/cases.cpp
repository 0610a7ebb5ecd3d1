#include "convex/cases.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace abut::bench {
namespace {

using Json = nlohmann::json;

Vec3 vector_of(const Json& v) { return {v.at(0), v.at(1), v.at(2)}; }

Shape shape_of(const Json& spec) {
  const std::string type = spec.at("type");
  const auto number = [&](const char* key) { return spec.at(key).get<double>(); };
  const Vec3 plain_axis = type == "capsule_slab" ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  const Vec3 axis = spec.contains("axis") ? vector_of(spec["axis"]) : plain_axis;
  std::vector<Vec3> points;
  for (const Json& point : spec.value("points", Json::array())) points.push_back(vector_of(point));
  std::vector<Vec2> footprint;
  for (const Json& p : spec.value("footprint", Json::array())) footprint.push_back({p[0], p[1]});

  if (type == "point") return Point{};
  if (type == "segment") return Segment{{points.at(0), points.at(1)}};
  if (type == "triangle") return Triangle{{points.at(0), points.at(1), points.at(2)}};
  if (type == "hull") return Hull{points};
  if (type == "sphere") return Sphere{number("radius")};
  if (type == "box") return Box{vector_of(spec.at("half_extents"))};
  if (type == "capsule") return Capsule{number("radius"), number("length"), axis};
  if (type == "cylinder") return Cylinder{number("radius"), number("height"), axis};
  if (type == "cone") return Cone{number("radius"), number("height"), axis};
  if (type == "circle_slab") return CircleSlab{number("radius"), number("half_thickness")};
  if (type == "capsule_slab") {
    return CapsuleSlab{number("radius"), number("length"), number("half_thickness"), axis};
  }
  if (type == "prism") return Prism{footprint, number("half_thickness")};
  throw std::runtime_error("unknown shape type " + type);
}

Pose pose_of(const Json& spec) {
  Pose pose;
  if (spec.contains("position")) pose.position = vector_of(spec["position"]);
  if (spec.contains("quat_wxyz")) {
    const Json& q = spec["quat_wxyz"];
    pose.rotation = Rotation(q.at(0), q.at(1), q.at(2), q.at(3));
  } else if (spec.contains("quat_xyzw")) {
    const Json& q = spec["quat_xyzw"];
    pose.rotation = Rotation(q.at(3), q.at(0), q.at(1), q.at(2));
  }
  return pose;
}

Relation relation_of(const std::string& name) {
  if (name == "touching") return Relation::touching;
  return name == "separated" ? Relation::separated : Relation::overlapping;
}

}  // namespace

std::vector<ReferenceCase> read_cases(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<ReferenceCase> cases;
  for (std::string line; std::getline(file, line);) {
    const Json query = Json::parse(line);
    const Json& expect = query.at("expect");
    cases.push_back({query.at("id"), shape_of(query.at("a")), pose_of(query.at("a")),
                     shape_of(query.at("b")), pose_of(query.at("b")),
                     relation_of(expect.at("relation")), expect.at("distance"),
                     expect.at("scale")});
  }
  return cases;
}

}  // namespace abut::bench
