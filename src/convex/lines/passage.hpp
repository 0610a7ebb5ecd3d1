#pragma once

#include <array>
#include <cstdint>
#include <optional>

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
  struct End {
    enum class Kind : std::uint8_t { unbounded, given, flat, curved };

    Kind kind = Kind::unbounded;
    Fraction t;
    /// The normal is this, plus `spread` times the direction of `spoke` if it is curved.
    Vec3 lean;
    double spread = 0;
    Moving spoke;
  };

  /// All of a line, ray or segment.
  explicit Passage(const Straight& straight);

  static Passage nowhere() { return {}; }

  /// Keeps value + t slope <= 0, a half-space with this unit normal.
  void keep_below(Real value, Real slope, const Vec3& normal);

  /// Keeps |spoke| <= radius + t growth. With growth, the right side must be kept from going
  /// negative by another condition.
  void keep_within(const Moving& spoke, Real radius, Real growth, const Vec3& lean = {},
                   double spread = 1);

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

 private:
  Passage() : is_empty_(true) {}

  void narrow(std::size_t way, const End& end);
  void keep_below(Real value, Real slope, End end);

  std::array<End, 2> ends_;
  bool is_empty_ = false;
};

}  // namespace abut::detail
