#include <coal/collision.h>
#include <coal/distance.h>
#include <coal/shape/convex.h>
#include <coal/shape/geometric_shapes.h>

#include <exception>
#include <limits>
#include <vector>

#include "convex/engine.hpp"
#include "shape/shape_data.hpp"

namespace abut::bench {
namespace {

using Geometry = std::shared_ptr<coal::CollisionGeometry>;

/// Triangles go this way too: Coal's distance refuses its own TriangleP.
Geometry convex_of(const detail::Polytope& polytope) {
  if (polytope.dimension < 2) return nullptr;
  auto points = std::make_shared<std::vector<coal::Vec3s>>();
  for (const Vec3& p : polytope.vertices) points->emplace_back(p.x, p.y, p.z);
  auto triangles = std::make_shared<std::vector<coal::Triangle>>();
  for (std::size_t face = 0; face < polytope.face_vertices.size(); ++face) {
    const auto corners = polytope.face_vertices[face];
    for (std::size_t i = 2; i < corners.size(); ++i) {
      triangles->emplace_back(corners[0], corners[i - 1], corners[i]);
    }
  }
  return std::make_shared<coal::Convex<coal::Triangle>>(
      points, static_cast<unsigned>(points->size()), triangles,
      static_cast<unsigned>(triangles->size()));
}

struct Body {
  Body(const Shape& shape, std::span<const Pose> poses) {
    const Vec3 z = {0, 0, 1};
    Vec3 axis = z;
    const Shape::Description& kind = shape.description();
    if (const auto* sphere = std::get_if<Sphere>(&kind)) {
      geometry = std::make_shared<coal::Sphere>(sphere->radius);
    } else if (const auto* box = std::get_if<Box>(&kind)) {
      const Vec3& half = box->half_extents;
      geometry = std::make_shared<coal::Box>(2 * half.x, 2 * half.y, 2 * half.z);
    } else if (const auto* capsule = std::get_if<Capsule>(&kind)) {
      geometry = std::make_shared<coal::Capsule>(capsule->radius, capsule->length);
      axis = capsule->axis;
    } else if (const auto* cylinder = std::get_if<Cylinder>(&kind)) {
      geometry = std::make_shared<coal::Cylinder>(cylinder->radius, cylinder->height);
      axis = cylinder->axis;
    } else if (const auto* cone = std::get_if<Cone>(&kind)) {
      geometry = std::make_shared<coal::Cone>(cone->radius, cone->height);
      axis = cone->axis;
    } else if (const auto* slab = std::get_if<CircleSlab>(&kind)) {
      geometry = std::make_shared<coal::Cylinder>(slab->radius, 2 * slab->half_thickness);
      axis = {0, 1, 0};
    } else {
      geometry = convex_of(detail::ShapeData::of(shape).polytope);
    }
    if (geometry) geometry->computeLocalAABB();
    for (const Pose& given : poses) {
      const Pose pose = axis == z ? given : with_axis(given, z, axis);
      const Quaternion& q = pose.rotation.quaternion();
      const Vec3& p = pose.position.vec();
      transforms.emplace_back(coal::Quatf(q.w, q.x, q.y, q.z).normalized(),
                              coal::Vec3s(p.x, p.y, p.z));
    }
  }

  Geometry geometry;
  std::vector<coal::Transform3s> transforms;
};

/// The pair's routine is looked up once, and the request and result are reused.
class CoalEngine final : public Engine {
 public:
  CoalEngine(Body a, Body b) : a_(std::move(a)), b_(std::move(b)) {}

  void distances(Range poses, std::span<double> answers) override {
    const coal::ComputeDistance compute(a_.geometry.get(), b_.geometry.get());
    const coal::DistanceRequest request;
    coal::DistanceResult result;
    for (std::size_t i = poses.begin; i < poses.end; ++i) {
      result.clear();
      try {
        answers[i] = compute(a_.transforms[i], b_.transforms[i], request, result);
      } catch (const std::exception&) {
        answers[i] = std::numeric_limits<double>::quiet_NaN();
      }
    }
  }

  void intersections(Range poses, std::span<double> answers) override {
    const coal::ComputeCollision compute(a_.geometry.get(), b_.geometry.get());
    coal::CollisionRequest request;
    // No depth, and the search stops at the first separating direction.
    request.enable_contact = false;
    request.distance_upper_bound = 0;
    coal::CollisionResult result;
    for (std::size_t i = poses.begin; i < poses.end; ++i) {
      result.clear();
      answers[i] = compute(a_.transforms[i], b_.transforms[i], request, result) > 0;
    }
  }

 private:
  Body a_;
  Body b_;
};

}  // namespace

std::unique_ptr<Engine> make_coal(const Workload& work) {
  Body a(work.a, work.poses_a);
  Body b(work.b, work.poses_b);
  if (!a.geometry || !b.geometry) return nullptr;
  return std::make_unique<CoalEngine>(std::move(a), std::move(b));
}

}  // namespace abut::bench
