// The slide in doubles.

#include "abut/error.hpp"
#include "body/envelope.hpp"
#include "cloud/cloud_data.hpp"
#include "math/checks.hpp"
#include "mesh/nearby_facets.hpp"
#include "runtime/strict_floats.hpp"
#include "slide/slider.hpp"
#include "solid/placed_solid.hpp"

namespace abut {
namespace detail::sliding {
namespace {

struct PlacedBody {
  BodyRef body;
  Pose pose;
  BodyId id = 0;
};

// In the world frame.
template <class Visit>
void for_each_piece(const PlacedBody& placed, const Bounds& box, const Visit& visit) {
  const BodyRef& body = placed.body;
  const Pose& pose = placed.pose;
  if (body.shape) return visit({.shape = body.shape, .pose = pose, .body = placed.id});
  if (body.mesh) {
    const PlacedSolid mesh(*body.mesh, pose);
    for (const std::uint32_t facet : facets_meeting(*body.mesh, pose, box))
      visit({.corners = mesh.triangle(facet), .body = placed.id});
    return;
  }
  const CloudData& cloud = CloudData::of(*body.cloud);
  const double rounding = 0x1p-40 * (max_abs(box) + max_abs(pose.position.vec()));
  const double reach = safe_norm(box.max - box.min) / 2 + cloud.radius + rounding;
  const Vec3 middle = transposed_times(pose.rotation.matrix(), centre(box) - pose.position.vec());
  const auto is_near = [&](const Bounds& other) {
    return safe_norm(gaps(other, {middle, middle})) <= reach;
  };
  cloud.tree.search(middle, is_near, [&](const BoundsTree::Item& item) {
    if (is_near({item.centre, item.centre}))
      visit({.shape = &cloud.ball, .pose = {to_world(pose, item.centre)}, .body = placed.id});
  });
}

/// `Find` gives the PlacedBodies that may meet a world box.
template <class Find>
class DoubleGround final : public Ground {
 public:
  DoubleGround(const Shape& shape, const Pose& pose, const Find& find)
      : shape_(shape), start_(pose), find_(find) {}

  void gather(const Bounds& box, std::vector<Obstacle>& obstacles) override {
    const Vec3& origin = start_.position.vec();
    const Bounds world = grown({box.min + origin, box.max + origin}, 2 * resolution());
    bodies_ = find_(world);
    sources_.clear();
    sources_.reserve(obstacles.capacity());
    for (const PlacedBody& each : bodies_) {
      const auto add = [&](const Obstacle& in_world) {
        sources_.push_back(in_world);
        Obstacle& seen = obstacles.emplace_back(in_world);
        if (seen.shape) seen.pose.position = seen.pose.position.vec() - origin;
        for (Vec3& corner : seen.corners.points) corner = corner - origin;
      };
      for_each_piece(each, world, add);
    }
  }

  [[nodiscard]] double resolution() const override {
    return epsilon * max_abs(start_.position.vec()) + 0x1p-1020;
  }
  [[nodiscard]] Vec3 on_grid(const Vec3& place, double spacing) const override {
    const double scale = unit_scale(std::max(spacing, resolution()));
    const auto [x, y, z] = scale * position_at(place);
    return Vec3{std::round(x), std::round(y), std::round(z)} / scale - start_.position.vec();
  }
  [[nodiscard]] Vec3 rounded(const Vec3& place) const override {
    return position_at(place) - start_.position.vec();
  }
  [[nodiscard]] bool is_in_range(const Vec3& place) const override {
    return is_coordinate(position_at(place));
  }

  [[nodiscard]] bool overlaps(std::size_t obstacle, const Vec3& place) const override {
    std::optional<TriangleCore> room;
    return compare_distance(sources_[obstacle].view(room), {shape_, pose_at(place)}, 0) < 0;
  }

  [[nodiscard]] double enclosure(const Vec3& place) const override {
    for (const auto& [body, pose, id] : bodies_) {
      if (!body.mesh || !Solid::of(*body.mesh).has_inside) continue;
      const Pose end = pose_at(place);
      const PlacedSolid mesh(*body.mesh, pose);
      const Vec3 middle = to_world(end, ShapeData::of(shape_).prepared.core().centre);
      if (mesh.solid().is_closed ? mesh.locate(middle) == Location::inside
                                 : closer_than(shape_, end, body, pose, 0))
        return mesh.placed.tree.radius;
    }
    return 0;
  }

  [[nodiscard]] Vec3 position_at(const Vec3& place) const { return start_.position.vec() + place; }

 private:
  [[nodiscard]] Pose pose_at(const Vec3& place) const {
    return {position_at(place), start_.rotation};
  }

  const Shape& shape_;
  const Pose& start_;
  const Find& find_;
  std::vector<PlacedBody> bodies_;
  /// The obstacles in the world frame, as the other queries see them.
  std::vector<Obstacle> sources_;
};

template <class Find>
Slide slide_in_doubles(const Shape& shape, const Pose& pose, const Vec3& move,
                       const SlideOptions& options, const Find& find) {
  const StrictFloats strict;
  if (ShapeData::of(shape).anatomy.is_half_space)
    throw InvalidInput("shape", "is a half-space, which can be the ground but cannot slide");
  require_coordinate(move, "move");
  require_coordinate(pose.position.vec() + move, "position + move");
  DoubleGround ground(shape, pose, find);
  Slide found = slide_over(ground, shape, pose.rotation, move, options);
  found.position = ground.position_at(found.position);
  return found;
}

}  // namespace
}  // namespace detail::sliding

using namespace detail;

Slide slide(const Shape& shape, const Pose& pose, const Vec3& move, BodyRef ground,
            const Pose& ground_pose, const SlideOptions& options) {
  return sliding::slide_in_doubles(shape, pose, move, options, [&](const Bounds& box) {
    std::vector<sliding::PlacedBody> near;
    if (overlap(world_bounds(ground, ground_pose), box)) near.push_back({ground, ground_pose});
    return near;
  });
}

Slide slide(const Shape& shape, const Pose& pose, const Vec3& move, const Scene& ground,
            std::optional<BodyId> self, const SlideOptions& options) {
  if (self) static_cast<void>(ground.pose(*self));
  return sliding::slide_in_doubles(shape, pose, move, options, [&](const Bounds& box) {
    std::vector<sliding::PlacedBody> near;
    for (const BodyImage& image : ground.images_in(box)) {
      if (self && (image.id == *self || ground.is_excluded(*self, image.id))) continue;
      // The scene's own copy of the body keeps what this borrows.
      near.push_back({ground.body(image.id), image.pose, image.id});
    }
    return near;
  });
}

std::vector<Slide> slide_batch(const Shape& shape, std::span<const Pose> poses,
                               std::span<const Vec3> moves, BodyRef ground, const Pose& ground_pose,
                               const SlideOptions& options, Threads threads) {
  using namespace detail::sliding;
  const auto at = [&](std::size_t i) {
    return slide(shape, entry_for(poses, i), entry_for(moves, i), ground, ground_pose, options);
  };
  return map_indices<Slide>(count_moves(poses.size(), moves.size()), slide_grain, threads, at);
}

std::vector<Slide> slide_batch(const Shape& shape, std::span<const Pose> poses,
                               std::span<const Vec3> moves, const Scene& ground,
                               std::span<const BodyId> selves, const SlideOptions& options,
                               Threads threads) {
  using namespace detail::sliding;
  const auto at = [&](std::size_t i) {
    const auto self = selves.empty() ? std::nullopt : std::optional(entry_for(selves, i));
    return slide(shape, entry_for(poses, i), entry_for(moves, i), ground, self, options);
  };
  const std::size_t count = count_moves(poses.size(), moves.size(), selves.size(), "selves");
  return map_indices<Slide>(count, slide_grain, threads, at);
}

}  // namespace abut
