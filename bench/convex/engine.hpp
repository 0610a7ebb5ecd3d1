#pragma once

#include <memory>
#include <span>

#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut::bench {

struct Range {
  std::size_t begin;
  std::size_t end;
};

/// One library, with a pair of shapes and a list of poses in its own types. Every query starts
/// cold, from the two world poses.
class Engine {
 public:
  virtual ~Engine() = default;

  /// For each pose, the signed distance, computed with its witnesses; NaN if the library gives up.
  virtual void distances(Range poses, std::span<double> answers) = 0;

  /// For each pose, 1 if the shapes intersect and 0 if not.
  virtual void intersections(Range poses, std::span<double> answers) = 0;
};

struct Workload {
  const Shape& a;
  std::span<const Pose> poses_a;
  const Shape& b;
  std::span<const Pose> poses_b;
};

// A peer's is null if it has no such shape.

std::unique_ptr<Engine> make_abut(const Workload& work);
std::unique_ptr<Engine> make_coal(const Workload& work);
std::unique_ptr<Engine> make_jolt(const Workload& work);

/// `pose`, after a turn that takes the unit vector `from` to the direction `to`.
Pose with_axis(const Pose& pose, const Vec3& from, const Vec3& to);

}  // namespace abut::bench
