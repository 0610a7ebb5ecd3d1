#include "convex/witness_check.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "convex/simplex_solver.hpp"
#include "math/bounds.hpp"
#include "shape/shape_data.hpp"

namespace abut::test {
namespace {

using namespace detail;

constexpr double distance_tolerance = 1e-12;
constexpr double point_tolerance = 1e-9;
constexpr int probes = 4;

double outside(double x, double y) { return std::hypot(std::max(x, 0.0), std::max(y, 0.0)); }

/// A vector's parts along an axis and across it.
Vec2 split(const Vec3& v, const Vec3& axis) {
  const Vec3 unit = normalized(axis);
  return {dot(v, unit), norm(cross(v, unit))};
}

double distance_to_triangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  // By weights, so that the result is a true distance even on a sliver.
  const SimplexSlots slots = {a - p, b - p, c - p};
  const auto w = nearest_on_simplex(slots, 0b111).weights;
  return norm(w[0] * slots[0] + w[1] * slots[1] + w[2] * slots[2]);
}

double distance_to_boundary(const Polytope& polytope, const Vec3& p) {
  const std::vector<Vec3>& v = polytope.vertices;
  double least = distance_to_triangle(p, v.front(), v.back(), v.back());
  for (std::size_t face = 0; face < polytope.normals.size(); ++face) {
    const auto corners = polytope.face_vertices[face];
    const Vec3& normal = polytope.normals[face];
    const double height = std::abs(dot(normal, p - v[corners[0]]));
    if (height >= least) continue;
    bool above = true;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3& from = v[corners[i]];
      const Vec3& to = v[corners[(i + 1) % corners.size()]];
      above = above && dot(cross(to - from, p - from), normal) > 0;
      least = std::min(least, distance_to_triangle(p, from, to, to));
    }
    if (above) least = std::min(least, height);
  }
  return least;
}

/// A shape's support function at the unit vector `v`, or else its distance from the point `v`.
struct Measure {
  const Polytope& polytope;
  Vec3 v;
  bool support;

  double operator()(const Sphere& s) const { return (*this)(Capsule{s.radius}); }
  double operator()(const CircleSlab& s) const {
    return (*this)(Cylinder{s.radius, 2 * s.half_thickness});
  }
  double operator()(const Capsule& s) const {
    const auto [along, out] = split(v, s.axis);
    if (support) return std::abs(along) * s.length / 2 + s.radius;
    return outside(outside(std::abs(along) - s.length / 2, out) - s.radius, 0);
  }
  double operator()(const Cylinder& s) const {
    const auto [along, out] = split(v, s.axis);
    if (support) return std::abs(along) * s.height / 2 + s.radius * out;
    return outside(std::abs(along) - s.height / 2, out - s.radius);
  }
  double operator()(const Cone& s) const {
    const auto [along, out] = split(v, s.axis);
    const double half = s.height / 2;
    if (support) return std::max(along * half, s.radius * out - along * half);
    const Vec3 rim = {s.radius, -half, 0};
    return std::min(distance_to_triangle({out, along, 0}, rim, rim, {0, half, 0}),
                    distance_to_triangle({out, along, 0}, rim, rim, {0, -half, 0}));
  }
  double operator()(const CapsuleSlab& s) const {
    const auto [along, out] = split({v.x, 0, v.z}, s.axis);
    if (support) {
      return std::abs(along) * s.length / 2 + s.radius * std::hypot(v.x, v.z) +
             s.half_thickness * std::abs(v.y);
    }
    return outside(outside(std::abs(along) - s.length / 2, out) - s.radius,
                   std::abs(v.y) - s.half_thickness);
  }
  // The nearest point is r² v / (r² + t), for the t that puts it on the surface.
  double operator()(const Ellipsoid& s) const {
    const Vec3& r = s.radii;
    if (support) return std::hypot(r.x * v.x, r.y * v.y, r.z * v.z);
    const auto on_ball = [&](double t) {
      return Vec3{r.x * v.x / (r.x * r.x + t), r.y * v.y / (r.y * r.y + t),
                  r.z * v.z / (r.z * r.z + t)};
    };
    double low = 1e-300;
    double high = max_abs(r) * norm(v) + low;
    for (int step = 0; step < 70; ++step) {
      const double middle = std::sqrt(low) * std::sqrt(high);
      (norm(on_ball(middle)) > 1 ? low : high) = middle;
    }
    return norm(v - stretched(r, on_ball(high)));
  }
  template <class Kind>
  double operator()(const Kind& /*polytope*/) const {
    if (!support) return distance_to_boundary(polytope, v);
    double top = -infinity;
    for (const Vec3& vertex : polytope.vertices) top = std::max(top, dot(vertex, v));
    return top;
  }
};

double measure(const Shape& shape, const Pose& pose, const Vec3& world, bool support) {
  const Vec3 local = transposed_times(pose.rotation.matrix(), world);
  return std::visit(Measure{ShapeData::of(shape).polytope, local, support}, shape.description());
}

const Core& core_of(const Shape& shape) { return ShapeData::of(shape).prepared.core(); }

}  // namespace

double distance_along(const PosedPair& pair, const Vec3& n) {
  return dot(n, pair.pose_a.position.vec() - pair.pose_b.position.vec()) -
         measure(pair.a, pair.pose_a, -n, true) - measure(pair.b, pair.pose_b, n, true);
}

double scale_of(const PosedPair& pair) {
  return core_of(pair.a).reach + core_of(pair.b).reach +
         safe_norm(pair.pose_a.position.vec() - pair.pose_b.position.vec());
}

std::string_view fault_in(const Proximity& found, const PosedPair& pair, Random& random) {
  const Vec3& origin_a = pair.pose_a.position.vec();
  const Vec3& origin_b = pair.pose_b.position.vec();
  const double world_error = 4 * epsilon * std::max(max_abs(origin_a), max_abs(origin_b));
  const double fine = distance_tolerance * scale_of(pair);
  const double coarse = point_tolerance * scale_of(pair) + world_error;
  // Written so that NaN fails.
  const auto exceeds = [](double error, double tolerance) {
    return !(std::abs(error) <= tolerance);
  };
  const Vec3& n = found.normal;
  const double d = found.distance;
  const Vec3 between = found.point_a - found.point_b;

  if (exceeds(norm(n) - 1, 1e-14)) return "the normal is not unit";
  if ((d > 0 && found.relation != Relation::separated) ||
      (d < 0 && found.relation != Relation::overlapping)) {
    return "the relation contradicts the distance";
  }
  if (exceeds(distance_along(pair, n) - d, fine)) return "the normal does not attain the distance";
  if (exceeds(measure(pair.a, pair.pose_a, found.point_a - origin_a, false), coarse)) {
    return "point_a is not on a";
  }
  if (exceeds(measure(pair.b, pair.pose_b, found.point_b - origin_b, false), coarse)) {
    return "point_b is not on b";
  }
  if (exceeds(norm(between - d * n), coarse)) return "the witnesses are not along the normal";
  // A ball's witness is its core's, moved along the normal, so the cores' gap is the one to prove.
  const double balls = core_of(pair.a).ball + core_of(pair.b).ball;
  if (d + balls > 0 && exceeds(norm(between + balls * n) - balls - d, fine + world_error)) {
    return "the gap is not the least";
  }
  if (exceeds(norm(found.midpoint - found.half_axis - found.point_a), coarse) ||
      exceeds(norm(found.midpoint + found.half_axis - found.point_b), coarse)) {
    return "the midpoint and half axis miss the witnesses";
  }
  for (int i = 0; i < probes && d < 0; ++i) {
    const Vec3 probe = normalized(n + std::ldexp(4.0, -3 * i) * random.direction());
    if (distance_along(pair, probe) > d + fine) return "another direction gives less depth";
  }
  return {};
}

}  // namespace abut::test
