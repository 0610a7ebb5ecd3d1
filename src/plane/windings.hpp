#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "curve/curve_data.hpp"
#include "tree/bounds_tree.hpp"

// How often each closed loop of a curve winds round a point. Exact.
namespace abut::detail {

/// A point infinitely near `at`: a step toward `toward`, and then a far smaller one to the left if
/// `side` is 1, or to the right if it is -1. So it lies on no segment, unless the two are the same.
struct PlaneProbe {
  Vec2 at;
  Vec2 toward = at;
  int side = 1;
};

struct LoopWinding {
  std::uint32_t loop;
  int turns;
};

/// Only the loops whose number is not zero, in no set order.
using Windings = std::vector<LoopWinding>;

void add_winding(Windings& windings, std::uint32_t loop, int turns);

/// Which loop each segment belongs to, and where the loops are.
class LoopIndex {
 public:
  explicit LoopIndex(const Curve& curve);

  [[nodiscard]] std::uint32_t loop_of(std::uint32_t segment) const { return loop_of_[segment]; }
  [[nodiscard]] bool is_closed(std::uint32_t loop) const { return loops_[loop].is_closed; }

  /// It adds the segments that hold `probe.at` to `through`, if that is given.
  [[nodiscard]] Windings windings_at(const PlacedCurve& curve, const PlaneProbe& probe,
                                     std::vector<std::uint32_t>* through = nullptr) const;

 private:
  struct Entry {
    std::uint32_t first_segment = 0;
    std::uint32_t segment_count = 0;
    bool is_closed = false;
    /// For a loop with many segments. A ray in the tree of all loops would meet the others too.
    std::optional<Mesh> alone;
  };

  std::vector<std::uint32_t> loop_of_;
  std::vector<Entry> loops_;
  std::vector<Bounds> boxes_;
  BoundsTree tree_;
};

}  // namespace abut::detail
