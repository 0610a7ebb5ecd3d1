// The slide in Q32.32. Its doubles count raw units.

#include "abut/fixed_slide.hpp"

#include "math/bounds.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "mesh/mesh_data.hpp"
#include "runtime/strict_floats.hpp"
#include "scene/fixed_scene_pieces.hpp"
#include "slide/slider.hpp"

namespace abut {
namespace detail::sliding {
namespace {

struct PlacedFixedBody {
  fixed::BodyRef body;
  const fixed::Pose* pose;
  fixed::BodyId id = 0;
};

/// `Find` gives the PlacedFixedBodies that may meet a world box.
template <class Find>
class FixedGround final : public Ground {
 public:
  FixedGround(const fixed::Shape& shape, const fixed::Pose& pose, const fixed::Vec3& move,
              const Find& find)
      : shape_(shape),
        start_(pose),
        goal_(pose.position + move),
        move_(twin_of(goal_, pose.position)),
        find_(find) {}

  void gather(const Bounds& box, std::vector<Obstacle>& obstacles) override {
    const Vec3 origin = twin_of(start_.position);
    const Bounds world = grown({box.min + origin, box.max + origin}, 2 * epsilon * max_abs(origin));
    bodies_ = find_(world);
    pieces_.clear();
    pieces_.reserve(obstacles.capacity());
    for (const auto& [body, pose, id] : bodies_) add_pieces_near(body, *pose, world, pieces_, id);
    for (const FixedPiece& piece : pieces_) {
      Obstacle& obstacle = obstacles.emplace_back(Obstacle{.body = piece.body});
      if (piece.shape) {
        obstacle.shape = &twin_of(*piece.shape);
        obstacle.pose = twin_of(*piece.pose, start_.position);
        continue;
      }
      obstacle.corners = piece.twin_triangle(start_.position);
      if (const auto& [w, x, y, z] = piece.pose->rotation.quaternion();
          (x.raw | y.raw | z.raw) != 0) {
        for (const fixed::Vec3& corner : piece.corners.points)
          obstacle.scale = std::max(obstacle.scale, max_abs(twin_of(corner)));
      }
    }
  }

  [[nodiscard]] double resolution() const override { return 1; }
  [[nodiscard]] Vec3 on_grid(const Vec3& place, double) const override { return place; }
  [[nodiscard]] Vec3 rounded(const Vec3& place) const override {
    return twin_of(position_at(place), start_.position);
  }
  [[nodiscard]] bool is_in_range(const Vec3& place) const override {
    return max_abs(rounded(place) - place) <= 0.5;
  }

  [[nodiscard]] bool overlaps(std::size_t obstacle, const Vec3& place) const override {
    return relation_to(shape_, pose_at(place), pieces_[obstacle]) == fixed::Relation::overlapping;
  }

  [[nodiscard]] double enclosure(const Vec3& place) const override {
    for (const auto& [body, pose, id] : bodies_) {
      if (body.mesh && lies_inside(shape_, pose_at(place), *body.mesh, *pose))
        return MeshData::of(FixedMeshData::of(*body.mesh).twin).tree.radius;
    }
    return 0;
  }

  /// Up to the end of the range.
  [[nodiscard]] const Vec3& move() const { return move_; }

  /// A double does not hold every move, so a place that is the move stands for its exact end.
  [[nodiscard]] fixed::Vec3 position_at(const Vec3& place) const {
    const fixed::Vec3 near = from_twin(place, start_.position);
    return {place.x == move_.x ? goal_.x : near.x, place.y == move_.y ? goal_.y : near.y,
            place.z == move_.z ? goal_.z : near.z};
  }

 private:
  [[nodiscard]] fixed::Pose pose_at(const Vec3& place) const {
    return {position_at(place), start_.rotation};
  }

  const fixed::Shape& shape_;
  const fixed::Pose& start_;
  fixed::Vec3 goal_;
  Vec3 move_;
  const Find& find_;
  std::vector<PlacedFixedBody> bodies_;
  std::vector<FixedPiece> pieces_;
};

template <class Find>
fixed::Slide slide_in_fixed(const fixed::Shape& shape, const fixed::Pose& pose,
                            const fixed::Vec3& move, const fixed::SlideOptions& options,
                            const Find& find) {
  const StrictFloats strict;
  SlideOptions twin = {.up = twin_of(options.up),
                       .step_height = static_cast<double>(options.step_height.raw)};
  if (options.max_slope) twin.max_slope = options.max_slope->to_double();
  FixedGround ground(shape, pose, move, find);
  const Slide found =
      slide_over(ground, twin_of(shape), twin_of(pose).rotation, ground.move(), twin);
  return {ground.position_at(found.position),
          from_twin(0x1p32 * found.normal),
          from_twin(0x1p32 * found.ground_normal),
          found.body,
          found.ground_body,
          found.hit,
          found.on_ground,
          found.stuck};
}

}  // namespace
}  // namespace detail::sliding

namespace fixed {

Slide slide(const Shape& shape, const Pose& pose, const Vec3& move, BodyRef ground,
            const Pose& ground_pose, const SlideOptions& options) {
  using namespace detail::sliding;
  return slide_in_fixed(shape, pose, move, options, [&](const Bounds&) {
    return std::vector<PlacedFixedBody>{{ground, &ground_pose}};
  });
}

Slide slide(const Shape& shape, const Pose& pose, const Vec3& move, const Scene& ground,
            const Filter& filter, const SlideOptions& options) {
  using namespace detail::sliding;
  return slide_in_fixed(shape, pose, move, options, [&](const Bounds& box) {
    const std::vector<const SceneBody*> bodies = detail::bodies_near(ground, filter, box);
    std::vector<PlacedFixedBody> near;
    near.reserve(bodies.size());
    for (const SceneBody* each : bodies) near.push_back({each->body, &each->pose, each->id});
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
  return detail::map_indices<Slide>(count_moves(poses.size(), moves.size()), slide_grain, threads,
                                    at);
}

std::vector<Slide> slide_batch(const Shape& shape, std::span<const Pose> poses,
                               std::span<const Vec3> moves, const Scene& ground,
                               std::span<const Filter> filters, const SlideOptions& options,
                               Threads threads) {
  using namespace detail::sliding;
  const auto at = [&](std::size_t i) {
    const Filter filter = filters.empty() ? Filter{} : entry_for(filters, i);
    return slide(shape, entry_for(poses, i), entry_for(moves, i), ground, filter, options);
  };
  const std::size_t count = count_moves(poses.size(), moves.size(), filters.size(), "filters");
  return detail::map_indices<Slide>(count, slide_grain, threads, at);
}

}  // namespace fixed
}  // namespace abut
