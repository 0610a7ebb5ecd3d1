#pragma once

#include "overlap/depth_field.hpp"
#include "overlap/meeting.hpp"

namespace abut::detail {

/// A convex polygon within a facet. It may have no area.
struct FacetPiece {
  static constexpr std::size_t most_corners = 8;

  std::array<Vec3, most_corners> points;
  std::size_t count = 3;
  /// A facet of the other body that is near it, if one is known.
  std::uint32_t beside = no_facet;

  [[nodiscard]] std::span<const Vec3> corners() const { return std::span(points).first(count); }
  [[nodiscard]] Vec3 middle() const;
  template <class Function>
  [[nodiscard]] double greatest(const Function& function) const {
    double top = -infinity;
    for (const Vec3& corner : corners()) top = std::max(top, function(corner));
    return top;
  }

  /// Gives what lies above the plane, and keeps the rest. Nothing, unless it reaches more than
  /// `slack` to both sides and each part has room for its corners.
  std::optional<FacetPiece> cut_off(const CuttingPlane& plane, double slack);
};

/// Divides what lies in the other solid, of each facet of one skin, into trapezoids. It refers to
/// its arguments.
class FacetClipper {
 public:
  FacetClipper(const Meeting& meeting, std::size_t side, const PlacedWalls& skin);

  /// Appends the pieces of the i-th of the meeting's facets. They are right up to rounding.
  void add_pieces(std::size_t i, std::vector<FacetPiece>& pieces);

 private:
  // A segment of the outline, from left to right.
  struct Stroke {
    std::array<Vec3, 2> ends;
    std::array<Vec2, 2> seen;
    // What the winding number gains from below it to above.
    int step = 0;
    std::uint32_t beside = no_facet;
    // In the middle of the current slab.
    double height = 0;
    // The trapezoid that stands on it, and is still growing.
    const Stroke* roof = nullptr;
    double start = 0;

    [[nodiscard]] Vec3 at(double x) const;
  };

  void trace_outline(std::span<const FacetCrossing* const> crossings, const Corners<3>& corners,
                     int winding);
  void sweep(std::vector<FacetPiece>& pieces);
  static void set_roof(Stroke& floor, const Stroke* roof, double x,
                       std::vector<FacetPiece>& pieces);

  const Meeting& meeting_;
  std::size_t side_;
  const PlacedWalls& skin_;
  // By this skin's facet.
  std::vector<const FacetCrossing*> crossings_;
  // Room for one facet's work.
  std::vector<Stroke> strokes_;
  std::vector<std::pair<double, const Piercing*>> stops_;
  std::vector<double> borders_;
  std::vector<Stroke*> active_;
};

}  // namespace abut::detail
