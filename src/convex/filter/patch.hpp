#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "convex/filter/pair.hpp"

namespace abut::detail::floating {

/// The points of a bounded core within a tolerance of its supporting plane, in the core's frame.
class Patch {
 public:
  /// `normal` is a unit vector.
  Patch(const Core& core, const Vec3& normal, double tolerance);

  /// The support function at the normal. Unlike a walk's, it is within rounding of the true one.
  [[nodiscard]] double top() const { return top_; }

  [[nodiscard]] Feature feature() const {
    const bool round = core_.has_discs();
    const auto count = static_cast<std::uint8_t>(std::min<std::size_t>(count_, 3));
    const auto part = [&](int i) {
      return choose(i < count, round ? members_[i] : core_.labels[members_[i]], 0);
    };
    // The kinds start with vertex, edge and face.
    return {round ? round_kind() : static_cast<FeatureKind>(count - 1),
            count,
            {part(0), part(1), part(2)}};
  }

  /// How many vertices or discs it has.
  [[nodiscard]] std::size_t size() const { return count_; }
  /// Whether it is the hull of its `point`s, with no disc or arc.
  [[nodiscard]] bool is_straight() const { return !whole_discs_ && !widened_; }
  [[nodiscard]] bool is_point() const { return count_ == 1 && is_straight(); }
  /// For i below both `size` and four.
  [[nodiscard]] Vec3 point(std::size_t i) const {
    return core_.has_discs() ? rim_point(i, spoke_) : core_.vertices[members_[i]];
  }
  [[nodiscard]] Index member(std::size_t i) const { return members_[i]; }
  [[nodiscard]] Vec3 middle() const;

  /// Its point nearest to `target`, where that has a closed form.
  [[nodiscard]] std::optional<Vec3> nearest(const Vec3& target) const;

  /// A farthest point along `direction`.
  [[nodiscard]] Vec3 farthest(const Vec3& direction) const;

  /// At first a rim gives only its highest point, which is ill-defined on a nearly level disc.
  /// This adds the whole arc that is within the tolerance.
  void widen() { widened_ = core_.has_discs() && !whole_discs_; }

 private:
  static constexpr std::size_t capacity = 16;

  [[nodiscard]] FeatureKind round_kind() const;
  void gather_box();
  void scan();
  bool spread();
  void gather_discs();
  [[nodiscard]] Vec3 rim_point(std::size_t i, const Vec3& spoke) const {
    const auto [centre, radius] = disc(core_.round, static_cast<int>(members_[i]));
    return centre + radius * spoke;
  }
  [[nodiscard]] Vec3 spoke_toward(const Vec3& direction) const;

  const Core& core_;
  Vec3 normal_;
  double tolerance_;
  double top_ = 0;
  /// Ascending. If `count_` is above `capacity`, only the first are here.
  std::array<Index, capacity + 1> members_;
  std::size_t count_ = 0;

  /// From a disc's centre toward its highest point, and how much higher that is.
  Vec3 spoke_;
  double lift_ = 0;
  bool whole_discs_ = false;
  bool widened_ = false;
};

}  // namespace abut::detail::floating
