#include <gtest/gtest.h>

#include "abut/error.hpp"
#include "abut/fixed_cast.hpp"
#include "fixed/levels.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

using RationalCorners = std::array<RationalVec, 3>;

RationalVec along_ray(const RationalVec& origin, const RationalVec& direction, const mpq_class& t) {
  return origin - direction * -t;
}

bool is_null(const RationalVec& a) { return a.dot(a) == 0; }

// For a ray from zero, in the plane of the triangle or of none.
std::optional<mpq_class> time_in_plane(const RationalVec& way, const RationalCorners& corners) {
  const RationalVec normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  std::optional<mpq_class> first;
  const auto keep = [&](const mpq_class& t) {
    first = t >= 0 && (!first || t < *first) ? t : first;
  };
  bool starts_inside = !is_null(normal);
  for (std::size_t i = 0; i < 3; ++i) {
    const RationalVec& p = corners[i];
    const RationalVec& q = corners[(i + 1) % 3];
    starts_inside = starts_inside && p.cross(q).dot(normal) >= 0;
    if (is_null(p.cross(q)) && p.dot(q) <= 0) keep(0);
    if (is_null(p.cross(way))) keep(p.dot(way) / way.dot(way));
    const RationalVec across = way.cross(q - p);
    if (is_null(across) || across.dot(p) != 0) continue;
    const mpq_class share = p.cross(way).dot(across) / across.dot(across);
    if (share >= 0 && share <= 1) keep(p.cross(q - p).dot(across) / across.dot(across));
  }
  return starts_inside ? mpq_class(0) : first;
}

fixed::Vec3 facing_unit(const RationalVec& normal, const RationalVec& way) {
  return nearest(normal * ((normal.dot(way) > 0 ? -1 : 1) / root(normal.dot(normal))));
}

// By barycentric coordinates, over all facets.
std::optional<fixed::RayHit> rational_hit(const fixed::Mesh& mesh, const fixed::Pose& pose,
                                          const fixed::Ray& ray) {
  const RationalVec way = exact(ray.direction);
  const RationalVec origin = exact(ray.origin) - exact(pose.position);
  std::optional<fixed::RayHit> hit;
  mpq_class first;
  for (std::size_t facet = 0; facet < mesh.facets().size(); ++facet) {
    const auto corner = [&](std::size_t i) {
      return turned(pose.rotation, exact(facet_of(mesh, facet).points[i])) - origin;
    };
    const RationalCorners corners = {corner(0), corner(1), corner(2)};
    const RationalVec u = corners[1] - corners[0];
    const RationalVec v = corners[2] - corners[0];
    const RationalVec normal = u.cross(v);
    const mpq_class rate = normal.dot(way);
    std::optional<mpq_class> t;
    if (rate != 0) {
      t = normal.dot(corners[0]) / rate;
      const mpq_class a = v.cross(corners[0]).dot(way) / rate;
      const mpq_class b = corners[0].cross(u).dot(way) / rate;
      if (*t < 0 || a < 0 || b < 0 || a + b > 1) t.reset();
    } else if (normal.dot(corners[0]) == 0) {
      t = time_in_plane(way, corners);
    }
    if (!t || (hit && *t >= first)) continue;
    first = *t;
    hit = {nearest(first),
           nearest(along_ray(exact(ray.origin), way, first)),
           facing_unit(rate != 0 ? normal : way, way),
           facet,
           0,
           first > exact(Fixed64::max())};
  }
  return hit;
}

void expect_same_hit(const std::optional<fixed::RayHit>& found,
                     const std::optional<fixed::RayHit>& expected) {
  ASSERT_EQ(found.has_value(), expected.has_value());
  if (!found) return;
  EXPECT_EQ(found->t, expected->t);
  EXPECT_EQ(found->point, expected->point);
  EXPECT_EQ(found->normal, expected->normal);
  EXPECT_EQ(found->facet, expected->facet);
  EXPECT_EQ(found->t_is_clamped, expected->t_is_clamped);
}

// Of one style: any, on a coarse lattice, of any size at all, or a raw unit or two from far away.
fixed::Vec3 styled_point(Random& random, int style) {
  const auto part = [&]() -> Fixed64 {
    if (style == 0) return number(random.uniform(-50, 50));
    if (style == 1) return number(random.integer(-2, 2));
    if (style == 2) return any_raw(random);
    return {Fixed64::max().raw - random.integer(0, 4)};
  };
  return {part(), part(), part()};
}

TEST(FixedRay, EqualsRationalsOnMeshes) {
  Random random(20);
  int hits = 0;
  for (int trial = 0; trial < 48; ++trial) {
    const int style = trial % 4;
    std::vector<fixed::Vec3> vertices(5);
    for (fixed::Vec3& vertex : vertices) vertex = styled_point(random, style);
    const fixed::Mesh mesh(vertices, {{0, 1, 2}, {2, 1, 3}, {0, 3, 4}, {4, 4, 1}}, Inside::sheet);
    fixed::Pose pose;
    if (trial % 3 == 0 && style < 3) pose = {styled_point(random, style), any_turn(random)};
    if (trial % 6 == 0) pose.rotation = fixed::Quaternion{{1}, {}, {1}, {}};
    const fixed::Shape triangle = facet_of(mesh, 0);
    const fixed::Mesh one_facet(vertices, {{0, 1, 2}});
    for (int i = 0; i < 16; ++i) {
      // At a corner, an edge's middle, a facet's middle, or anywhere.
      fixed::Vec3 aim = vertices[i % 5];
      for (int k = 1; k <= i % 4; ++k) aim = aim + (vertices[(i + k) % 5] - aim) / number(k + 1);
      aim = pose.position + pose.rotation.rotate(aim);
      fixed::Ray ray = {styled_point(random, i % 7 == 0 ? 2 : style)};
      ray.direction = i % 8 == 5 ? fixed::Vec3{{1}, {i - 13}, {}} : aim - ray.origin;
      if (ray.direction == fixed::Vec3{}) continue;
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", ray " << i);
      const std::optional<fixed::RayHit> expected = rational_hit(mesh, pose, ray);
      expect_same_hit(fixed::cast_ray(mesh, pose, ray), expected);
      hits += expected.has_value();

      const auto on_facet = fixed::cast_ray(one_facet, pose, ray);
      const auto on_shape = fixed::cast_ray(triangle, pose, ray);
      ASSERT_EQ(on_shape.has_value(), on_facet.has_value());
      if (on_facet) {
        EXPECT_EQ(std::pair(on_shape->t, on_shape->point), std::pair(on_facet->t, on_facet->point));
      }
    }
  }
  EXPECT_GT(hits, 360);
}

TEST(FixedRay, SlipsThroughNoSeamOfALevel) {
  const fixed::Mesh level = fixed_floor(4, 0.3);
  Random random(3);
  for (std::size_t i = 0; i < 50; ++i) {
    const fixed::Vec3 origin = vec(random.point(3)) + vec(0, 20, 0);
    const fixed::Vec3 corner = level.vertices()[i / 2];
    const fixed::Ray ray =
        i % 2 == 0 ? fixed::Ray{origin, corner - origin} : fixed::Ray{corner + fixed_up, -fixed_up};
    const auto hit = fixed::cast_ray(level, {}, ray);
    expect_same_hit(hit, rational_hit(level, {}, ray));
    EXPECT_EQ(hit.value().point, corner);
  }
}

/// Negative inside, and smooth wherever the surface is.
struct ImplicitSurface {
  RationalVec p;

  [[nodiscard]] std::pair<mpq_class, mpq_class> along_and_off(const fixed::Vec3& axis) const {
    const RationalVec a = exact(axis);
    const RationalVec off = p.cross(a);
    return {p.dot(a) / root(a.dot(a)), off.dot(off) / a.dot(a)};
  }
  mpq_class operator()(const fixed::Sphere& s) const { return (*this)(fixed::Capsule{s.radius}); }
  mpq_class operator()(const fixed::Capsule& s) const {
    const auto [along, off] = along_and_off(s.axis);
    const mpq_class past = std::max<mpq_class>(abs(along) - exact(s.length) / 2, 0);
    return past * past + off - exact(s.radius) * exact(s.radius);
  }
  mpq_class operator()(const fixed::Cylinder& s) const {
    const auto [along, off] = along_and_off(s.axis);
    return std::max<mpq_class>(abs(along) - exact(s.height) / 2,
                               off - exact(s.radius) * exact(s.radius));
  }
  mpq_class operator()(const fixed::Cone& s) const {
    const auto [along, off] = along_and_off(s.axis);
    const mpq_class width = exact(s.radius) * (mpq_class(1, 2) - along / exact(s.height));
    return std::max<mpq_class>(abs(along) - exact(s.height) / 2, off - width * width);
  }
  mpq_class operator()(const fixed::CircleSlab& s) const {
    return (*this)(fixed::CapsuleSlab{s.radius, {}, s.half_thickness});
  }
  mpq_class operator()(const fixed::CapsuleSlab& s) const {
    return std::max<mpq_class>(
        abs(p.y) - exact(s.half_thickness),
        ImplicitSurface{{p.x, 0, p.z}}(fixed::Capsule{s.radius, s.length, s.axis}));
  }
  mpq_class operator()(const fixed::Box& s) const {
    const RationalVec half = exact(s.half_extents);
    return std::max<mpq_class>({abs(p.x) - half.x, abs(p.y) - half.y, abs(p.z) - half.z});
  }
  mpq_class operator()(const auto& /*other*/) const { return 1; }
};

// By bisection between a time outside and one inside, and by differences for the normal.
fixed::RayHit bisected_hit(const fixed::Shape& shape, const fixed::Pose& pose,
                           const fixed::Ray& ray, mpq_class outside, mpq_class inside) {
  const auto value = [&](const RationalVec& p) {
    return std::visit(ImplicitSurface{p}, shape.description());
  };
  const RationalVec origin = turned(pose.rotation, exact(ray.origin) - exact(pose.position), -1);
  const RationalVec way = turned(pose.rotation, exact(ray.direction), -1);
  for (int step = 0; step < 100; ++step) {
    const mpq_class middle = (outside + inside) / 2;
    (value(along_ray(origin, way, middle)) > 0 ? outside : inside) = middle;
  }
  const RationalVec p = along_ray(origin, way, outside);
  const auto slope = [&](const Vec3& axis) -> mpq_class {
    return value(along_ray(p, axis, mpq_class(1) >> 190)) - value(p);
  };
  const RationalVec normal = {slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
  return {nearest(outside), nearest(along_ray(exact(ray.origin), exact(ray.direction), outside)),
          facing_unit(turned(pose.rotation, normal), exact(ray.direction))};
}

TEST(FixedRay, EqualsBisectionOnShapes) {
  Random random(21);
  for (int trial = 0; trial < 84; ++trial) {
    SCOPED_TRACE(trial);
    const double size = std::array{1.0, 0x1p-20, 0x1p28}[trial / 7 % 3];
    const fixed::Shape shape = any_solid(random, trial % 7, size);
    const fixed::Pose pose = {vec(random.point(trial % 2 == 0 ? size : 0x1p30)), any_turn(random)};
    const fixed::Vec3 inner = pose.position + vec(random.point(0.02 * size));
    const fixed::Vec3 way = vec(detail::operator*(2 * size, random.direction()));
    const bool leaves = trial % 4 == 3;
    const fixed::Ray ray = {leaves ? inner : inner - way, way};
    expect_same_hit(fixed::cast_ray(shape, pose, ray),
                    bisected_hit(shape, pose, ray, leaves, !leaves));
  }
}

TEST(FixedRay, OneRawUnitTurnsAGrazeIntoAMiss) {
  const Fixed64 one = Fixed64::one();
  const fixed::Pose far = {{Fixed64::max() - number(9), Fixed64::min(), {}}};
  for (const fixed::Shape& shape : std::vector<fixed::Shape>{
           fixed::Sphere{one}, fixed::Capsule{number(0.5), one}, fixed::Cone{one, number(2)},
           fixed::Segment{{fixed_up, {}}},
           fixed::Hull{{fixed_up, vec(1, 0, 1), vec(-1, 0, 1), vec(0, 0, -1)}}}) {
    fixed::Ray ray = {far.position + vec(-4, 1, 0), vec(2, 0, 0)};
    const fixed::RayHit hit = fixed::cast_ray(shape, far, ray).value();
    EXPECT_EQ(hit.t, number(2));
    EXPECT_EQ(hit.point, far.position + fixed_up);
    ++ray.origin.y.raw;
    EXPECT_FALSE(fixed::cast_ray(shape, far, ray));
  }
}

TEST(FixedRay, LimitsAndTiesAreExact) {
  const fixed::Mesh floor = fixed_floor(2);
  const fixed::Shape slab =
      fixed::Prism{{{number(-1), number(-1)}, {number(3), number(-1)}, {{}, number(3)}}, {}};
  for (const fixed::BodyRef body : {fixed::BodyRef(floor), fixed::BodyRef(slab)}) {
    const auto drop = [&](Fixed64 height, Fixed64 speed, std::optional<Fixed64> max_t = {}) {
      return fixed::cast_ray(body, {}, {{number(0.25), height, number(0.5)}, {{}, -speed, {}}},
                             max_t);
    };
    EXPECT_EQ(drop({1}, number(2)).value().t.raw, 0);
    EXPECT_EQ(drop({3}, number(2)).value().t.raw, 2);
    EXPECT_FALSE(drop({1}, number(2), Fixed64{}));
    EXPECT_TRUE(drop(number(3), number(1), number(3)));
    EXPECT_FALSE(drop(number(3), number(1), number(3) - Fixed64{1}));
    EXPECT_FALSE(drop(number(3), number(1), number(-1)));
    EXPECT_FALSE(drop(number(3), number(-1)));
    const fixed::RayHit slow = drop(Fixed64::max(), {1}).value();
    EXPECT_EQ(slow,
              (fixed::RayHit{Fixed64::max(), vec(0.25, 0, 0.5), fixed_up, slow.facet, 0, true}));
    EXPECT_THROW(drop({1}, {}), InvalidInput);
  }
}

TEST(FixedRay, LeavesAUnionAtItsOuterWall) {
  const fixed::Mesh both(joined({cube_mesh(0, 2), cube_mesh(1, 3)}));
  EXPECT_EQ(fixed::cast_ray(both, {}, {vec(0.5, 1.5, 1.25), vec(1, 0, 0)}).value().t, number(2.5));
}

}  // namespace
}  // namespace abut::test
