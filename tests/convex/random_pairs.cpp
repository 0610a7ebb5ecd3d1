#include "convex/random_pairs.hpp"

#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <type_traits>
#include <vector>

#include "abut/shape_fields.hpp"

namespace abut::test {
namespace {

using namespace detail;

class ShapeMaker {
 public:
  ShapeMaker(Random& random, Style style) : random_(random), style_(style) {}

  Shape make(int kind) {
    switch (kind) {
      case 0:
        return Point{};
      case 1:
        return Segment{{point(), point()}};
      case 2: {
        const std::vector<Vec3> p = points(3);
        return Triangle{{p[0], p[1], p[2]}};
      }
      case 3:
        return Hull{points(std::array{4, 5, 8, 12, 30, 100}[random_.integer(0, 5)])};
      case 4:
        return Sphere{size()};
      case 5:
        return Box{{size(), size(), size()}};
      case 6:
        return Capsule{size(), 2 * size(), axis()};
      case 7:
        return Cylinder{size(), 2 * size(), axis()};
      case 8:
        return Cone{size(), 2 * size(), axis()};
      case 9:
        return CircleSlab{size(), size()};
      case 10:
        return CapsuleSlab{size(), 2 * size(), size(), {1, 0, aligned() ? 0 : coordinate()}};
      default:
        return Prism{footprint(), size()};
    }
  }

 private:
  [[nodiscard]] bool aligned() const { return style_ == Style::aligned; }
  bool collapses() { return style_ == Style::degenerate && random_.integer(0, 2) == 0; }

  double size() {
    if (aligned()) return random_.integer(1, 5) / 4.0;
    const double plain = random_.uniform(0.2, 1.2);
    return collapses() ? plain * 1e-6 * random_.integer(0, 1) : plain;
  }

  double coordinate() { return aligned() ? random_.integer(-2, 2) / 2.0 : random_.uniform(-1, 1); }
  Vec3 point() { return {coordinate(), coordinate(), coordinate()}; }
  Vec3 axis() { return aligned() ? Vec3{0, 1, 0} : random_.direction(); }

  std::vector<Vec3> points(int count) {
    const Vec3 squash = {1, collapses() ? size() * 1e-3 : 1, collapses() ? 0.0 : 1.0};
    const Pose turn = style_ == Style::degenerate ? random_.pose(0.2) : Pose{};
    std::vector<Vec3> list(count);
    for (Vec3& p : list) {
      p = count >= 30 && !aligned() ? random_.direction() : point();
      p = turn.to_world({p.x, p.y * squash.y, p.z * squash.z});
    }
    return list;
  }

  std::vector<Vec2> footprint() {
    const double s = size();
    const double t = size();
    if (random_.integer(0, 1) == 0) return {{-s, -t}, {2 * s, -t}, {-s, 2 * t}};
    return {{-2 * s, 0}, {-s, -t}, {s, -t}, {2 * s, 0}, {s, t}, {-s, t}};
  }

  Random& random_;
  Style style_;
};

Rotation right_angle(Random& random, bool tilted) {
  constexpr std::array<Quaternion, 7> turns = {{{1, 0, 0, 0},
                                                {1, 0, 0, 0},
                                                {1, 0, 0, 0},
                                                {1, 1, 0, 0},
                                                {1, 0, 0, 1},
                                                {2, 0, 1, 0},
                                                {0, 1, 0, 0}}};
  Quaternion q = turns[random.integer(0, 6)];
  if (tilted) {
    const double angle = std::ldexp(1.0, -random.integer(13, 50));
    const Vec3 tilt = angle * random.direction();
    q = {q.w, q.x + tilt.x, q.y + tilt.y, q.z + tilt.z};
  }
  return q;
}

void write(std::ostream& out, const char* key, const Vec3& v) {
  out << key << '[' << v.x << ',' << v.y << ',' << v.z << ']';
}

void write(std::ostream& out, const char* key, double x) { out << key << x; }
void write(std::ostream& out, const char* key, const Vec2& v) {
  out << key << '[' << v.x << ',' << v.y << ']';
}

template <std::ranges::range Points>
void write(std::ostream& out, const char* key, const Points& points) {
  out << key;
  for (const auto& point : points) write(out, &point == &points[0] ? "[" : ",", point);
  out << ']';
}

void write_body(std::ostream& out, const Shape& shape, const Pose& pose) {
  out << "{\"type\":\"" << type_of(shape.description()).name << '"';
  for_each_field(shape.description(), [&](std::string_view name, const auto& member) {
    write(out << ",\"" << name << "\":", "", member);
  });
  write(out, ",\"position\":", pose.position.vec());
  const Quaternion& q = pose.rotation.quaternion();
  out << ",\"quat_wxyz\":[" << q.w << ',' << q.x << ',' << q.y << ',' << q.z << "]}";
}

}  // namespace

Shape random_shape(Random& random, int kind, Style style) {
  return ShapeMaker(random, style).make(kind);
}

std::string PosedPair::json() const {
  std::ostringstream out;
  out << std::setprecision(17) << "{\"a\":";
  write_body(out, a, pose_a);
  out << ",\"b\":";
  write_body(out, b, pose_b);
  out << '}';
  return out.str();
}

void scatter(Random& random, Style style, PosedPair& pair) {
  if (style != Style::aligned) {
    pair.pose_b = random.pose(2);
    pair.pose_a = {pair.pose_b.position.vec() + random.point(random.uniform(0, 2)),
                   random.rotation()};
    return;
  }
  const auto eighths = [&] {
    return random.integer(0, 2) == 0 ? 0 : random.integer(-12, 12) / 8.0;
  };
  pair.pose_b = {{}, right_angle(random, false)};
  pair.pose_a = {{eighths(), eighths(), eighths()}, right_angle(random, random.integer(0, 1) == 0)};
}

void slide(const Proximity& found, double distance, PosedPair& pair) {
  pair.pose_a.position = pair.pose_a.position.vec() + (distance - found.distance) * found.normal;
}

PosedPair random_pair(Random& random, Style style) {
  const auto shape = [&] {
    return random_shape(random, random.integer(0, bounded_kinds - 1), style);
  };
  PosedPair pair = {shape(), {}, shape(), {}};
  scatter(random, style, pair);
  return pair;
}

}  // namespace abut::test
