#include "body/touching_normal.hpp"

#include <algorithm>

namespace abut::detail {
namespace {

// Normals come from this many of the facets round a point. All of them judge.
constexpr std::size_t most_sources = 8;

// A mesh near one of its points.
struct Neighbourhood {
  std::vector<std::uint32_t> facets;
  // Unit: from the point to each corner, along the edges, and out of the solid.
  std::vector<Vec3> spokes;
  std::vector<Vec3> edges;
  std::vector<Vec3> normals;

  Neighbourhood(const PlacedSolid& mesh, const Vec3& point, double error)
      : facets(mesh.facets_near({{point, point, point}}, error)) {
    for (std::size_t k = 0; k < facets.size(); ++k) {
      const Corners<3> corners = mesh.corners(facets[k]);
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 edge = corners[(i + 1) % 3] - corners[i];
        if (max_abs(corners[i] - point) > error) spokes.push_back(normalized(corners[i] - point));
        if (k < most_sources && edge != Vec3{}) edges.push_back(normalized(edge));
      }
      const int outward = mesh.solid().outward(facets[k]);
      for (const int way : {1, -1}) {
        if (k < most_sources && outward != -way) normals.push_back(way * unit_normal(corners));
      }
    }
    facets.resize(std::min(facets.size(), most_sources));
  }

  // The sine of the steepest climb from the point along `up`.
  [[nodiscard]] double rise(const Vec3& up) const {
    double most = 0;
    for (const Vec3& spoke : spokes) most = std::max(most, dot(spoke, up));
    return most;
  }
};

// The first that is least, but for rounding.
template <class Rise>
Vec3 least_rising(std::span<const Vec3> candidates, const Rise& rise) {
  Vec3 best;
  double least = infinity;
  for (const Vec3& candidate : candidates) {
    if (candidate == Vec3{} || least < 1e-9) continue;
    const Vec3 unit = normalized(candidate);
    if (const double climb = rise(unit); climb < least - 1e-9)
      std::tie(best, least) = std::pair(unit, climb);
  }
  return without_negative_zero(best);
}

}  // namespace

Vec3 touching_normal(const MeshAndShape& pair, const Vec3& point) {
  const BodyView& shape = pair.shape();
  const Matrix3& rotation = shape.pose().rotation.matrix();
  if (shape.core().is_half_space())
    return without_negative_zero(rotation * shape.core().round.axis);
  const Neighbourhood mesh(pair.mesh(), point, pair.error());
  std::vector<Vec3> candidates;
  for (const Vec3& normal : mesh.normals) candidates.push_back(-normal);
  for (const std::uint32_t facet : mesh.facets)
    candidates.push_back(pair.facet_proximity(facet).normal);
  return least_rising(candidates, [&](const Vec3& normal) {
    const Vec3 top =
        to_world(shape.pose(), shape_support(shape.core(), transposed_times(rotation, normal)));
    const double height = std::max(dot(normal, top - point) - pair.error(), 0.0);
    return mesh.rise(-normal) + height / (shape.core().reach + pair.error());
  });
}

Vec3 touching_normal(const PlacedSolid& a, const PlacedSolid& b, const Vec3& point,
                     const Vec3& of_facets) {
  const double error = a.placed.rounding + b.placed.rounding;
  const Neighbourhood first(a, point, error);
  const Neighbourhood second(b, point, error);
  std::vector<Vec3> candidates = second.normals;
  for (const Vec3& normal : first.normals) candidates.push_back(-normal);
  candidates.push_back(of_facets);
  for (const Vec3& u : first.edges) {
    for (const Vec3& v : second.edges)
      candidates.insert(candidates.end(), {cross(u, v), cross(v, u)});
  }
  return least_rising(
      candidates, [&](const Vec3& normal) { return first.rise(-normal) + second.rise(normal); });
}

}  // namespace abut::detail
