#pragma once

#include "overlap/intrusion.hpp"

namespace abut::detail {

/// The skins of a pair, with a polytope in each shape standing for it. It refers to the pair.
class PairSkins {
 public:
  /// A curved shape gets this many segments to a circle, and a cylinder or cone 16 times as many.
  PairSkins(const OverlappingPair& pair, unsigned segments);

  /// Whether both bodies are solids, and one is bounded.
  [[nodiscard]] bool exist() const;
  [[nodiscard]] const Skin& operator[](std::size_t i) const {
    return made_[i] ? *made_[i] : *pair_.bodies[i].skin;
  }
  [[nodiscard]] Meeting meeting() const {
    return meeting_of((*this)[0], pair_.bodies[0].pose, (*this)[1], pair_.bodies[1].pose);
  }

  /// Gives a shape that curves both ways many more corners within a box, which may be empty, and
  /// about a point that is `depth` deep.
  void refine(const Bounds& box, const Vec3& point, double depth);

 private:
  const OverlappingPair& pair_;
  std::array<std::optional<Skin>, 2> made_;
};

}  // namespace abut::detail
