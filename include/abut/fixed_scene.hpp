#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "abut/export.hpp"
#include "abut/fixed_body.hpp"
#include "abut/fixed_cast.hpp"
#include "abut/fixed_proximity.hpp"
#include "abut/threads.hpp"

namespace abut::detail {
struct FixedSceneData;
}

namespace abut::fixed {

/// A body's number in its scene: 0, 1, 2 as they are added. A removed body's is never used again.
using BodyId = std::size_t;

/// Each body of a scene is in one group, from 0 to 63. A set of groups has bit g for group g.
using Groups = std::uint64_t;
inline constexpr std::size_t group_count = 64;
inline constexpr Groups all_groups = ~Groups{0};

/// Which bodies of a scene a query sees.
struct Filter {
  Groups groups = all_groups;
  /// Such as the one who asks.
  std::optional<BodyId> skip;
};

struct SceneBody {
  BodyId id = 0;
  Body body;
  Pose pose;
  std::size_t group = 0;
};

/// All that a scene holds, for saving it.
struct SceneContents {
  /// By ascending id.
  std::vector<SceneBody> bodies;
  /// The id that the next body gets.
  BodyId next_id = 0;
  /// For each group, those whose bodies make no pair with its own.
  std::array<Groups, group_count> excluded{};
};

struct ScenePair {
  /// `a` < `b`.
  BodyId a = 0;
  BodyId b = 0;
  Proximity proximity;

  friend bool operator==(const ScenePair&, const ScenePair&) = default;
};

/// Bodies at poses in Q32.32. Its answers depend on its contents alone, never on how it came by
/// them or on the number of threads.
///
/// A copy shares nearly all its memory with the original, and each changes on its own: keep one for
/// each tick to roll back to. Any number of threads may query a scene that none is changing. A
/// function that is given an id that is not in the scene, or a group above 63, throws InvalidInput.
class ABUT_API Scene {
 public:
  Scene();
  /// Throws InvalidInput unless the ids ascend and are below `next_id`.
  explicit Scene(const SceneContents& contents);
  Scene(const Scene& other);
  Scene& operator=(const Scene& other);
  ~Scene();

  BodyId add(const Body& body, const Pose& pose = {}, std::size_t group = 0);
  void move(BodyId id, const Pose& pose);
  void set_group(BodyId id, std::size_t group);
  void remove(BodyId id);

  /// `pairs` will leave out each pair with one body in each group. Give one group twice to leave
  /// out the pairs within it.
  void exclude_groups(std::size_t group_a, std::size_t group_b);

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] bool contains(BodyId id) const noexcept;
  [[nodiscard]] SceneBody at(BodyId id) const;
  [[nodiscard]] SceneContents contents() const;

  /// Of the contents, with the bodies' geometry. It is the same on every machine, is kept up to
  /// date as the scene changes, and guards against accidents only.
  [[nodiscard]] std::uint64_t hash() const noexcept;

  /// The pairs that touch or overlap, ordered by (a, b).
  [[nodiscard]] std::vector<ScenePair> pairs(Threads threads = {}) const;

  /// Ascending: the bodies that this one touches or overlaps. Exact.
  [[nodiscard]] std::vector<BodyId> overlaps(BodyRef body, const Pose& pose,
                                             const Filter& filter = {}) const;

 private:
  friend struct detail::FixedSceneData;
  std::unique_ptr<detail::FixedSceneData> data_;
};

// The first hit on any body that the filter admits: see abut/fixed_cast.hpp.

[[nodiscard]] ABUT_API std::optional<RayHit> cast_ray(const Scene& scene, const Ray& ray,
                                                      std::optional<Fixed64> max_t = {},
                                                      const Filter& filter = {});

[[nodiscard]] ABUT_API std::vector<std::optional<RayHit>> cast_ray_batch(
    const Scene& scene, std::span<const Ray> rays, std::optional<Fixed64> max_t = {},
    const Filter& filter = {}, Threads threads = {});

[[nodiscard]] ABUT_API std::optional<ShapeHit> cast_shape(const Shape& shape, const Pose& pose,
                                                          const Vec3& move, const Scene& scene,
                                                          const Filter& filter = {});

[[nodiscard]] ABUT_API std::vector<std::optional<ShapeHit>> cast_shape_batch(
    const Shape& shape, std::span<const Pose> poses, std::span<const Vec3> moves,
    const Scene& scene, const Filter& filter = {}, Threads threads = {});

}  // namespace abut::fixed
