#include "abut/mass.hpp"

#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "abut/error.hpp"
#include "overlap/skin.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"
#include "solid/cut_facets.hpp"

namespace abut {

using namespace detail;

namespace {

constexpr double pi = std::numbers::pi;

// In a body's own frame. The volume and the moments are in a unit near its size, since they go
// with the third and the fifth power of lengths.
struct Moments {
  double unit = 1;
  double volume = 0;
  Vec3 centroid;
  // The integral of x xᵀ, x being the offset from the centroid.
  Matrix3 second = {};

  void add_second(double weight, const Vec3& along) {
    for (int i = 0; i < 3; ++i) second[i] = second[i] + weight * (coordinate(along, i) * along);
  }
};

// Sums the tetrahedra from an apex to triangles that are wound outward. A second pass has the
// centroid for its apex, so that nothing large cancels.
Moments moments_within(const Bounds& box, std::span<const Triangle> walls) {
  const double scale = unit_scale(max_abs(box.max - box.min));
  const auto for_each_tetrahedron = [&](const Vec3& apex, const auto& visit) {
    for (const Triangle& wall : walls) {
      const auto& [a, b, c] = wall.points;
      const std::array arms = {scale * (a - apex), scale * (b - apex), scale * (c - apex)};
      visit(dot(arms[0], cross(scale * (b - a), scale * (c - a))), arms);
    }
  };
  double sixfold = 0;
  Vec3 first;
  for_each_tetrahedron(centre(box), [&](double weight, const Corners<3>& arms) {
    sixfold += weight;
    first = first + weight * (arms[0] + arms[1] + arms[2]);
  });
  if (!(sixfold > 0)) return {.centroid = centre(box)};
  Moments moments = {1 / scale, sixfold / 6, centre(box) + first / (4 * sixfold) / scale};
  for_each_tetrahedron(moments.centroid, [&](double weight, const Corners<3>& arms) {
    for (const Vec3& arm : {arms[0], arms[1], arms[2], arms[0] + arms[1] + arms[2]})
      moments.add_second(weight, arm);
  });
  for (Vec3& row : moments.second) row = row / 120;
  return moments;
}

// The boundary of a mesh's solid, wound outward.
std::vector<Triangle> boundary_of(const Mesh& mesh, const Solid& solid) {
  std::vector<Triangle> walls;
  const auto add = [&](Triangle wall, int outward) {
    if (outward < 0) std::swap(wall.points[1], wall.points[2]);
    if (outward != 0) walls.push_back(wall);
  };
  const auto add_pieces = [&](std::uint32_t /*facet*/, const CutFacet& cut) {
    for (const CutFacet::Piece& piece : cut.pieces) add(piece.triangle, piece.outward);
  };
  if (solid.is_estimated()) {
    const std::optional<Mesh>& covered = Skin::of(mesh).mesh;
    for (std::size_t i = 0; covered && i < covered->facets().size(); ++i)
      add(covered->triangle(i), 1);
  } else if (!cut_facets(mesh, add_pieces)) {
    for (std::size_t i = 0; i < mesh.facets().size(); ++i) add(mesh.triangle(i), solid.outward(i));
  }
  return walls;
}

Moments moments_of(const Mesh& mesh) {
  const Solid& solid = Solid::of(mesh);
  const bool may_enclose = solid.has_inside || (solid.is_closed && mesh.inside() != Inside::sheet);
  return moments_within(mesh.bounds(),
                        may_enclose ? boundary_of(mesh, solid) : std::vector<Triangle>());
}

Moments moments_of(const Polytope& hull) {
  Bounds box = empty_bounds;
  for (const Vec3& vertex : hull.vertices) box = merged(box, vertex);
  std::vector<Triangle> walls;
  for (std::size_t face = 0; hull.dimension == 3 && face < hull.face_vertices.size(); ++face) {
    const auto corner = [&](std::size_t i) { return hull.vertices[hull.face_vertices[face][i]]; };
    for (std::size_t i = 2; i < hull.face_vertices[face].size(); ++i)
      walls.push_back({{corner(0), corner(i - 1), corner(i)}});
  }
  return moments_within(box, walls);
}

// A round shape's volume, and the integrals of the squares of its coordinates: along its axis,
// across that, and along the third direction, which for a slab is Y.
struct RoundMoments {
  double volume;
  Vec3 squares;
};

RoundMoments round_moments(const Anatomy& shape, double scale) {
  const double r = scale * shape.radius;
  const double h = scale * shape.length;
  if (shape.is_slab) {
    const double t = 2 * scale * shape.half_thickness;
    const double box = 2 * r * h * t;
    const double disc = pi * r * r * t;
    return {box + disc,
            {box * h * h / 12 + disc * ((r * r + h * h) / 4 + 4 * r * h / (3 * pi)),
             (box / 3 + disc / 4) * r * r, (box + disc) * t * t / 12}};
  }
  const double rod = pi * r * r * h;
  if (shape.has_apex) return {rod / 3, {rod * h * h / 80, rod * r * r / 20, rod * r * r / 20}};
  const double ball = shape.has_ball ? 4 * pi * r * r * r / 3 : 0;
  const double across = (rod / 4 + ball / 5) * r * r;
  return {rod + ball,
          {rod * h * h / 12 + ball * (r * r / 5 + 3 * r * h / 8 + h * h / 4), across, across}};
}

Moments moments_of(const Shape& shape) {
  const ShapeData& data = ShapeData::of(shape);
  const Anatomy& parts = data.anatomy;
  if (parts.is_half_space) throw InvalidInput("body", "is a half-space, whose volume has no end");
  if (!data.polytope.vertices.empty()) return moments_of(data.polytope);
  const double scale = unit_scale(data.prepared.core().reach);
  Moments moments = {1 / scale};
  if (parts.radii != Vec3{}) {
    const Vec3 radii = scale * parts.radii;
    moments.volume = 4 * pi * radii.x * radii.y * radii.z / 3;
    for (int i = 0; i < 3; ++i)
      moments.add_second(moments.volume / 5, stretched(radii, unit_axis(i)));
    return moments;
  }
  const auto [volume, squares] = round_moments(parts, scale);
  const Vec3 axis = normalized(parts.axis);
  const Vec3 third = parts.is_slab ? Vec3{0, 1, 0} : perpendicular(axis);
  moments.volume = volume;
  if (parts.has_apex && volume > 0) moments.centroid = -parts.length / 4 * axis;
  moments.add_second(squares.x, axis);
  moments.add_second(squares.y, cross(axis, third));
  moments.add_second(squares.z, third);
  return moments;
}

}  // namespace

MassProperties mass_properties(BodyRef body, const Pose& pose) {
  const StrictFloats strict;
  if (body.cloud) throw InvalidInput("body", "is a point cloud, which has no mass properties");
  const Moments own = body.mesh ? moments_of(*body.mesh) : moments_of(*body.shape);
  const Matrix3& turn = pose.rotation.matrix();
  const auto [x, y, z] = turn * own.second * transposed(turn);
  Matrix3 inertia = {{{y.y + z.z, -x.y, -x.z}, {-x.y, x.x + z.z, -y.z}, {-x.z, -y.z, x.x + y.y}}};
  const double unit = own.unit;
  for (Vec3& row : inertia)
    row = without_negative_zero(unit * (unit * (unit * (unit * (unit * row)))));
  return {own.volume * unit * unit * unit, without_negative_zero(to_world(pose, own.centroid)),
          inertia, body.mesh && Solid::of(*body.mesh).is_estimated()};
}

}  // namespace abut
