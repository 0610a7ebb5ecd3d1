#include "io/faceted_part.hpp"

#include <algorithm>
#include <utility>

#include "abut/error.hpp"
#include "math/bounds.hpp"

namespace abut::detail {

namespace {

// In millimetres. Two such faces still show the slightest press fit.
constexpr double finest_deflection = 0.002;
// A large ball would need millions for that.
constexpr double most_facets_of_a_face = 20'000;

Mesh stretched_mesh(cad::Tessellation& tessellation, const FacetedPart::Source& source) {
  const Matrix3& stretch = source.stretch;
  for (Vec3& vertex : tessellation.vertices) vertex = stretch * vertex;
  if (dot(stretch[0], cross(stretch[1], stretch[2])) < 0) {
    for (Facet& facet : tessellation.facets) std::swap(facet[1], facet[2]);
  }
  return {std::move(tessellation.vertices),
          std::move(tessellation.facets),
          {.threads = {1},
           .inside = source.inside,
           .part_starts = std::move(tessellation.part_starts)}};
}

}  // namespace

double lengthening_of(const Matrix3& stretch) {
  return norm(std::ranges::max(transposed(stretch), {}, squared_norm));
}

FacetedPart::FacetedPart(const Source& source, const std::vector<double>& aims)
    : FacetedPart(source, aims, source.part->tessellate(aims)) {}

FacetedPart::FacetedPart(Source source, std::vector<double> aims, cad::Tessellation tessellation)
    : source_(std::move(source)),
      scale_(lengthening_of(source_.stretch)),
      aims_(std::move(aims)),
      faces_(std::move(tessellation.faces)),
      mesh_(stretched_mesh(tessellation, source_)),
      deflection_(source_.precision),
      resolution_(source_.precision) {
  aims_.resize(faces_.size(), infinity);
  for (std::size_t number = 0; number < faces_.size(); ++number) {
    const double deflection = scale_ * faces_[number].deflection;
    if (deflection <= source_.precision) continue;
    deflection_ = std::max(deflection_, deflection);
    if (faces_[number].is_curved)
      resolution_ = std::max(resolution_, 2 * scale_ * finest_deflection);
    RoughFace& face = *rough_faces_.emplace_back(std::make_unique<RoughFace>());
    face.number = number;
    face.bounds = empty_bounds;
    for (const Triangle& triangle : triangles_of(faces_[number])) {
      const auto& [a, b, c] = triangle.points;
      face.bounds = merged(face.bounds, bounds_of(triangle));
      face.area += norm(cross(b - a, c - a)) / 2;
    }
  }
}

std::vector<Triangle> FacetedPart::triangles_of(const cad::Face& face) const {
  std::vector<Triangle> triangles(face.facet_count);
  for (std::size_t i = 0; i < triangles.size(); ++i)
    triangles[i] = mesh_.triangle(face.first_facet + i);
  return triangles;
}

FacetedPart::Nearby FacetedPart::faces_near(const Pose& pose, const Body& other,
                                            const Pose& other_pose, double reach) const {
  Nearby nearby = {.deflection = source_.precision};
  if (rough_faces_.empty()) return nearby;
  const Bounds other_box = other.bounds(compose(inverse(pose), other_pose));
  for (const std::unique_ptr<RoughFace>& face : rough_faces_) {
    const double deflection = scale_ * faces_[face->number].deflection;
    if (!overlap(grown(face->bounds, reach + deflection), other_box)) continue;
    const Mesh& sheet = face->sheet.get([&] {
      return Mesh(triangles_of(faces_[face->number]), {.threads = {1}, .inside = Inside::sheet});
    });
    if (!closer_than(sheet, pose, other, other_pose, reach + deflection)) continue;
    nearby.faces.push_back(face->number);
    nearby.deflection = std::max(nearby.deflection, deflection);
    nearby.volume += deflection * face->area;
  }
  return nearby;
}

// At worst, the facets grow in number as the deflection shrinks.
double FacetedPart::next_aim(std::size_t face, double wanted) const {
  const cad::Face& now = faces_[face];
  const double aim = std::max({wanted / scale_, finest_deflection,
                               now.deflection * now.facet_count / most_facets_of_a_face});
  const bool is_a_gain = now.is_curved && aim < now.deflection && aim < aims_[face] / 2;
  return is_a_gain ? aim : aims_[face];
}

bool FacetedPart::can_refine(std::size_t face, double wanted) const {
  return next_aim(face, wanted) < aims_[face];
}

std::shared_ptr<const FacetedPart> FacetedPart::all_refined(double wanted) const {
  const auto is_rough = [&](const auto& face) { return can_refine(face->number, wanted); };
  if (std::ranges::none_of(rough_faces_, is_rough)) return nullptr;
  return refined(std::vector(faces_.size(), wanted));
}

std::shared_ptr<const FacetedPart> FacetedPart::refined(std::span<const double> wanted) const {
  std::vector<double> aims = aims_;
  for (std::size_t face = 0; face < wanted.size(); ++face)
    aims[face] = next_aim(face, wanted[face]);
  try {
    auto finer = std::make_shared<FacetedPart>(source_, aims);
    if (Body(finer->mesh_).is_closed() || !Body(mesh_).is_closed()) return finer;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the facets that it has are sound
  }
  auto same = std::make_shared<FacetedPart>(source_, aims_);
  same->aims_ = std::move(aims);
  return same;
}

}  // namespace abut::detail
