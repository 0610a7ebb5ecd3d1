#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tree/placed_facets.hpp"

namespace abut::detail {

/// The hull of two parallelograms across one axis, around the placed vertices of a group of facets.
/// It fits a bundle of slivers more closely than they were rounded, and a fan's hub exactly.
struct Taper {
  /// In `axes`. Every corner lies `shear` times its second coordinate further along the third axis.
  struct End {
    double along;
    std::array<double, 2> sides;
    std::array<double, 2> faces;
  };

  /// A vertex, scaled.
  Vec3 origin;
  /// Lengthwise, sideways and through. Orthonormal up to rounding.
  Matrix3 axes;
  double shear;
  std::array<End, 2> ends;

  /// The first end is the origin and nothing else.
  bool is_pointed;
};

/// For a box of the tree, with `scale` a power of two that takes all coordinates below 2. Nothing
/// if the box's least facet is too small to give it an axis, or the group is too wide across that.
std::optional<Taper> fit_taper(const PlacedFacets<3>& mesh, std::uint32_t box, double scale);

/// A group's `faces` in each of equal sections from one end of its taper to the other. Midway, the
/// highest of many slivers is lower than the line between their highest ends.
using Profile = std::array<std::array<double, 2>, 32>;

/// For the box that the taper was fitted to.
Profile fit_profile(const Taper& taper, const PlacedFacets<3>& mesh, std::uint32_t box,
                    double scale);

/// Holds what the group has from `from` to `to` along the taper's axis.
Taper section_of(const Taper& taper, const Profile& profile, double from, double to);

}  // namespace abut::detail
