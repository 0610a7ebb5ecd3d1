#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "abut/fixed_shape.hpp"
#include "convex/lines/straight.hpp"

namespace abut::detail {

/// The vector base + t rate.
struct Moving {
  RealVec base;
  RealVec rate;
};

/// The exact range of t for which a moving point is in a convex set, narrowed one condition at a
/// time. Of conditions that set the same end, the first one names the surface.
class Passage {
 public:
  /// A surface's normal is `lean`, plus `spread` times the direction of its spoke if it is curved.
  /// In doubles the sum is unit, and in exact numbers it has any length.
  struct Facing {
    Vec3 lean;
    /// Unset where it is zero.
    std::optional<RealVec> exact_lean;
    double spread = 0;
    /// Set if a curved surface leans.
    Real exact_spread;
  };

  struct End {
    enum class Kind : std::uint8_t { unbounded, given, flat, curved };

    Kind kind = Kind::unbounded;
    Fraction t;
    Facing facing;
    Moving spoke;
  };

  /// All of a line, ray or segment.
  explicit Passage(const Straight& straight);

  static Passage nowhere() { return {}; }

  /// Keeps value + t slope <= 0, a half-space.
  void keep_below(Real value, Real slope, const Facing& facing);

  /// Keeps |spoke| <= radius + t growth. With growth, the right side must be kept from going
  /// negative by another condition.
  void keep_within(const Moving& spoke, Real radius, Real growth, const Facing& facing);

  /// Takes the normals of its curved ends from another spoke.
  void aim_normals(const Moving& spoke) { ends_[0].spoke = ends_[1].spoke = spoke; }

  /// Becomes the least range that holds both. Of equal ends, its own stays.
  void unite(const Passage& other);

  [[nodiscard]] bool is_empty() const { return is_empty_; }

  /// Whether an end is the very same number as the other's.
  [[nodiscard]] bool has_end_of(const Passage& other, std::size_t way) const {
    const Fraction& own = ends_[way].t;
    const Fraction& theirs = other.ends_[way].t;
    return own.numerator.node == theirs.numerator.node &&
           own.denominator.node == theirs.denominator.node;
  }

  /// Way 0 is the entry, and way 1 the exit.
  [[nodiscard]] const End& end(std::size_t way) const { return ends_[way]; }
  [[nodiscard]] std::optional<Vec3> normal(std::size_t way) const;
  /// Of an end that is flat or curved. It has any length, and is zero only if there is no telling.
  [[nodiscard]] RealVec exact_normal(std::size_t way) const;

 private:
  Passage() : is_empty_(true) {}

  void narrow(std::size_t way, const End& end);
  void keep_end_below(Real value, Real slope, End end);
  [[nodiscard]] RealVec spoke_at(std::size_t way) const;

  std::array<End, 2> ends_;
  bool is_empty_ = false;
};

/// A ray's passage through a shape in Q32.32. Its normals are in the shape's frame.
Passage passage_of_ray(Reals& reals, const fixed::Vec3& origin, const fixed::Vec3& direction,
                       const fixed::Shape& shape, const fixed::Pose& pose);

}  // namespace abut::detail
