#pragma once

#include <memory>
#include <span>

#include "abut/mesh.hpp"
#include "abut/pose.hpp"

namespace abut::bench {

/// One library's way to answer for a pair of meshes, of which the second moves.
class Contender {
 public:
  virtual ~Contender() = default;

  /// Makes the library's own form of mesh 0 or 1 from the arrays, on one thread.
  virtual void build(std::size_t which, const Mesh& mesh) = 0;

  /// Converts the poses beforehand, so that no query pays for it.
  virtual void set_poses(std::span<const Pose> poses) = 0;

  /// With both closest points. Zero or less for crossing meshes.
  virtual void distances(std::span<double> answers) = 0;

  /// 1 or 0, stopping at the first contact.
  virtual void intersections(std::span<double> answers) = 0;
};

std::unique_ptr<Contender> make_coal();
std::unique_ptr<Contender> make_fcl();

}  // namespace abut::bench
