#pragma once

#include <memory>

#include "abut/world.hpp"

namespace abut::bench {

/// A copy of a world of spheres, boxes and hulls in Jolt: one thread, rotation locked, no sleeping
/// or damping, and otherwise its defaults.
class JoltWorld {
 public:
  /// Jolt rounds a hull's corners by `convex_radius`, which spares it work in shallow contact.
  JoltWorld(const sim::World& world, float convex_radius);
  ~JoltWorld();

  void step();
  [[nodiscard]] Vec3 position(BodyId id) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace abut::bench
