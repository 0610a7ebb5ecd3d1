#include "contact/mesh_exits.hpp"

#include <algorithm>
#include <span>

#include "abut/bounding.hpp"
#include "abut/manifold.hpp"
#include "abut/probes.hpp"
#include "contact/seams.hpp"
#include "mesh/mesh_data.hpp"
#include "mesh/nearby_facets.hpp"
#include "runtime/cancel.hpp"
#include "solid/solid.hpp"

// Each facet that the shape meets offers exits: along its normal, and from one of its edges or
// corners. From the shortest up, an exit is taken if it leads out of the body and no exit that was
// taken makes it needless.
namespace abut::detail {
namespace {

constexpr Pose unposed;
/// Unit vectors that differ by less than this are one direction.
constexpr double same_direction = 0x1p-30;
/// The same for the normals of facets, whose corners may have been rounded to single precision.
constexpr double same_plane = 0x1p-16;
constexpr int most_steps = 32;
/// An exit is compared with this many that were taken: the longest, which clear the most.
constexpr std::size_t most_compared = 256;

/// A move that takes the shape off a facet.
struct Exit {
  std::uint32_t facet = 0;
  Vec3 normal;
  double depth = 0;
  /// On the facet: where the shape touches it last.
  Vec3 point;
  bool is_face = false;
};

Vec3 centroid_of(const Triangle& triangle) {
  return (triangle.points[0] + triangle.points[1] + triangle.points[2]) / 3;
}

// Zero for a facet without area.
Vec3 unit_normal_of(const Triangle& triangle) {
  const auto& [p, q, r] = triangle.points;
  const double scale = unit_scale(std::max(max_abs(q - p), max_abs(r - p)));
  const Vec3 normal = cross(scale * (q - p), scale * (r - p));
  return normal == Vec3{} ? normal : normalized(normal);
}

class ExitFinder {
 public:
  ExitFinder(BodyRef shape, const Pose& shape_pose, BodyRef mesh, const Pose& mesh_pose,
             std::span<const std::uint32_t> met)
      : shape_(*shape.shape),
        pose_(shape_pose),
        core_(ShapeData::of(shape_).prepared.core()),
        mesh_(mesh),
        mesh_pose_(mesh_pose),
        facets_(place(*mesh.mesh, mesh_pose)),
        met_(met.empty() ? facets_met(pose_) : std::vector(met.begin(), met.end())),
        seam_width_(std::max(std::min(0x1p-20 * facets_.placed.tree.radius, 0x1p-10 * core_.reach),
                             0x1p4 * facets_.placed.rounding)) {}

  std::vector<PatchContact> contacts() {
    if (met_.empty()) return {};
    for (const Exit& offer : offers()) consider(offer);
    take_glancing_exits();
    if (taken_.empty()) taken_.push_back(exit_from_within());
    std::ranges::stable_sort(taken_, {}, &Exit::facet);
    std::vector<PatchContact> found;
    for (const Exit& exit : taken_) found.push_back(contact_of(exit));
    return found;
  }

 private:
  [[nodiscard]] Triangle triangle_of(std::uint32_t facet) const { return {facets_.corners(facet)}; }

  // The exact sign of the facet's distance from the shape at a pose, less `limit`.
  [[nodiscard]] int compare_facet(std::uint32_t facet, const Pose& pose, double limit) const {
    cancellation_point();
    return compare_distance({shape_, pose}, {TriangleCore(triangle_of(facet)), unposed}, limit);
  }

  [[nodiscard]] std::vector<std::uint32_t> facets_met(const Pose& pose) const {
    std::vector<std::uint32_t> met = facets_meeting(*mesh_.mesh, mesh_pose_, bounds(shape_, pose));
    std::erase_if(met, [&](std::uint32_t facet) { return compare_facet(facet, pose, 0) > 0; });
    return met;
  }

  [[nodiscard]] Vec3 lowest_point(const Vec3& normal) const {
    const Vec3 down = transposed_times(pose_.rotation.matrix(), -normal);
    return to_world(pose_, shape_support(core_, down));
  }

  [[nodiscard]] Pose moved_pose(const Vec3& move) const {
    return {pose_.position.vec() + move, pose_.rotation};
  }

  [[nodiscard]] Proximity proximity_to(std::uint32_t facet, const Vec3& move = {}) const {
    cancellation_point();
    return proximity_of({shape_, moved_pose(move)}, {TriangleCore(triangle_of(facet)), unposed});
  }

  // The facet's own shortest exit, which takes no heed of the others.
  [[nodiscard]] Exit own_exit(std::uint32_t facet) const {
    const Proximity found = proximity_to(facet);
    return {facet, found.normal, -found.distance, found.point_b};
  }

  [[nodiscard]] Exit through_plane(std::uint32_t facet, const Vec3& normal) const {
    const Vec3 lowest = lowest_point(normal);
    const double depth = std::max(dot(normal, triangle_of(facet).points[0] - lowest), 0.0);
    return {facet, normal, depth, lowest + depth * normal, true};
  }

  [[nodiscard]] Exit deepest_exit() const {
    Exit deepest = {.depth = -infinity};
    for (const std::uint32_t facet : met_) {
      if (const Exit exit = own_exit(facet); exit.depth > deepest.depth) deepest = exit;
    }
    return deepest;
  }

  // Shortest first, and within rounding a face before an edge.
  [[nodiscard]] std::vector<Exit> offers() const {
    const Solid& solid = Solid::of(*mesh_.mesh);
    std::vector<Exit> all;
    for (const std::uint32_t facet : met_) {
      const Triangle triangle = triangle_of(facet);
      const Vec3 face = unit_normal_of(triangle);
      const Exit own = own_exit(facet);
      if (face == Vec3{} || max_abs(cross(own.normal, face)) > same_direction) all.push_back(own);
      if (face == Vec3{}) continue;
      // Of a facet with two sides, the shape leaves by the nearer.
      const std::array sides = {through_plane(facet, face), through_plane(facet, -face)};
      const int outward = solid.outward(facet);
      all.push_back(sides[(outward == 0 ? sides[1].depth < sides[0].depth : outward < 0) ? 1 : 0]);
    }
    std::ranges::stable_sort(all, {}, [&](const Exit& exit) {
      return exit.depth + (exit.is_face ? 0 : facets_.placed.rounding);
    });
    return all;
  }

  void consider(Exit exit) {
    cancellation_point();
    const std::uint32_t facet = exit.facet;
    const auto lies_behind = [&](const Exit& taken) {
      const auto is_corner_behind = [&](const Vec3& corner) { return is_behind(corner, taken); };
      return std::ranges::all_of(triangle_of(facet).points, is_corner_behind);
    };
    if (std::ranges::any_of(latest(), lies_behind)) return;
    if (exit.is_face ? !settle_on_face(exit) : !is_outer_edge(exit)) return;
    // In a groove, a shape that only touches both sides still has a contact with each.
    const auto covers = [&](const Exit& taken) {
      return is_behind(exit.point, taken) && clears(taken, facet);
    };
    if (std::ranges::none_of(latest(), covers)) taken_.push_back(exit);
  }

  // They serve only where no other exit does, as for a thin rod that passes under a ridge.
  void take_glancing_exits() {
    const auto is_cleared = [&](std::uint32_t facet) {
      return std::ranges::any_of(latest(), [&](const Exit& taken) { return clears(taken, facet); });
    };
    std::vector<std::pair<Exit, std::uint32_t>> whole;
    for (const Exit& glancing : glancing_) {
      if (is_cleared(glancing.facet)) continue;
      const Exit near = lowered(glancing);
      if (leads_out(near)) whole.emplace_back(followed(near), glancing.facet);
    }
    std::ranges::stable_sort(whole, {}, [](const auto& each) { return each.first.depth; });
    for (const auto& [exit, facet] : whole) {
      if (!is_cleared(facet)) taken_.push_back(exit);
    }
  }

  [[nodiscard]] std::span<const Exit> latest() const {
    return std::span(taken_).last(std::min(taken_.size(), most_compared));
  }

  [[nodiscard]] bool is_behind(const Vec3& point, const Exit& exit) const {
    return dot(exit.normal, point - exit.point) <= seam_width_;
  }

  // Whether the exit takes the shape off this facet too.
  [[nodiscard]] bool clears(const Exit& exit, std::uint32_t facet) const {
    const Pose beyond = moved_pose((exit.depth + seam_width_) * exit.normal);
    return compare_facet(facet, beyond, 0.25 * seam_width_) > 0;
  }

  // Whether the body does not go on beyond the point. A face is tried a little within its edges.
  [[nodiscard]] bool leads_out(const Exit& exit) const {
    Vec3 probe = exit.point + seam_width_ * exit.normal;
    if (exit.is_face) {
      const Vec3 inward = centroid_of(triangle_of(exit.facet)) - exit.point;
      probe = probe + std::min(0x1p4 * seam_width_ / safe_norm(inward), 1.0) * inward;
    }
    return locate(mesh_, mesh_pose_, probe) != Location::inside;
  }

  [[nodiscard]] std::vector<std::uint32_t> facets_at(const Vec3& point) const {
    return facets_meeting(*mesh_.mesh, mesh_pose_, grown({point, point}, seam_width_));
  }

  [[nodiscard]] bool is_outer_edge(const Exit& exit) const {
    const auto hides = [&](std::uint32_t facet) {
      const TriangleCore triangle(triangle_of(facet));
      return hides_normal({triangle, unposed}, exit.point, exit.normal, seam_width_);
    };
    return std::ranges::none_of(facets_at(exit.point), hides) && leads_out(exit);
  }

  // Finds the point of an exit through a facet's plane. Returns false if it leads into the body,
  // or is glancing.
  bool settle_on_face(Exit& exit) {
    // It is first the foot of the shape's lowest point, which may be on another facet of the plane.
    for (const std::uint32_t facet : facets_at(exit.point)) {
      Exit there = exit;
      there.facet = facet;
      const Vec3 face = unit_normal_of(triangle_of(facet));
      if (face == Vec3{} || max_abs(cross(face, exit.normal)) > same_plane) continue;
      if (!leads_out(there)) continue;
      exit = there;
      return true;
    }
    // A flat or straight side has other points as low.
    const Vec3 clear = (exit.depth + 0x1p-10 * core_.reach + seam_width_) * exit.normal;
    const Proximity above = proximity_to(exit.facet, clear);
    if (max_abs(above.normal - exit.normal) > same_direction) {
      glancing_.push_back(exit);
      return false;
    }
    const Shape facet = ShapeData::unchecked(triangle_of(exit.facet));
    for (const ContactPoint& corner :
         manifold(shape_, moved_pose(clear), facet, unposed, above, 0.5 * seam_width_)) {
      exit.point = corner.point_b;
      if (leads_out(exit)) return true;
    }
    return false;
  }

  // Where the shape leaves the facet along the exit's normal, by Newton's method from beyond it.
  [[nodiscard]] Exit lowered(Exit exit) const {
    const Triangle triangle = triangle_of(exit.facet);
    const Vec3& top = triangle.points[scan_vertices(triangle.points, exit.normal)];
    exit.depth = dot(exit.normal, top - lowest_point(exit.normal));
    for (int step = 0; step < most_steps; ++step) {
      const Proximity found = proximity_to(exit.facet, exit.depth * exit.normal);
      const double slope = dot(found.normal, exit.normal);
      exit.point = found.point_b;
      if (found.distance <= facets_.placed.rounding || !(slope > 0)) break;
      exit.depth = std::max(exit.depth - found.distance / slope, 0.0);
    }
    return exit;
  }

  // Takes the exit on past the facets that it runs into.
  [[nodiscard]] Exit followed(Exit exit) const {
    for (int step = 0; step < most_steps; ++step) {
      const double before = exit.depth;
      for (const std::uint32_t facet :
           facets_met(moved_pose((before + seam_width_) * exit.normal))) {
        if (std::ranges::binary_search(met_, facet)) continue;
        const Exit next = lowered({facet, exit.normal});
        if (next.depth > exit.depth) exit = next;
      }
      if (exit.depth == before) break;
    }
    return exit;
  }

  // For a shape that meets only buried walls: through the nearest point of the body's boundary.
  [[nodiscard]] Exit exit_from_within() const {
    const Vec3 middle = to_world(pose_, core_.centre);
    const SurfacePoint nearest = closest_surface_point(mesh_, mesh_pose_, middle);
    if (nearest.closest == middle) return deepest_exit();
    const double side = nearest.location == Location::inside ? 1 : -1;
    const Vec3 normal = side * normalized(nearest.closest - middle);
    const double depth = dot(normal, nearest.closest - lowest_point(normal));
    return {static_cast<std::uint32_t>(nearest.facet), normal, std::max(depth, 0.0),
            nearest.closest};
  }

  [[nodiscard]] PatchContact contact_of(const Exit& exit) const {
    const bool overlaps = exit.depth > seam_width_ || compare_facet(exit.facet, pose_, 0) < 0;
    const double depth = overlaps ? exit.depth : 0;
    return {.is_face_exit = exit.is_face,
            .triangle = exit.facet,
            .relation = overlaps ? Relation::overlapping : Relation::touching,
            .distance = 0 - depth,
            .normal = without_negative_zero(exit.normal),
            .point_a = exit.point - depth * exit.normal,
            .point_b = exit.point};
  }

  const Shape& shape_;
  const Pose& pose_;
  const Core& core_;
  BodyRef mesh_;
  const Pose& mesh_pose_;
  PlacedFacets<3> facets_;
  /// Ascending.
  std::vector<std::uint32_t> met_;
  /// Cracks and steps up to this size count as flush: single precision leaves such in a mesh.
  double seam_width_;
  std::vector<Exit> taken_;
  /// Through the planes of facets that the shape's lowest point is beside.
  std::vector<Exit> glancing_;
};

}  // namespace

std::vector<PatchContact> exits_from_mesh(BodyRef shape, const Pose& shape_pose, BodyRef mesh,
                                          const Pose& mesh_pose,
                                          std::span<const std::uint32_t> met) {
  return ExitFinder(shape, shape_pose, mesh, mesh_pose, met).contacts();
}

}  // namespace abut::detail
