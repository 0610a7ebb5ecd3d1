#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "abut/flat_patch.hpp"

namespace abut::detail {

/// What a FlatPatch or a fixed::FlatPatch holds.
template <class Owner>
struct FlatPatchData {
  static constexpr bool is_fixed = std::is_same_v<Owner, fixed::FlatPatch>;
  using Given = std::conditional_t<is_fixed, fixed::Triangle, Triangle>;
  using Vector = std::conditional_t<is_fixed, fixed::Vec3, Vec3>;

  std::vector<Given> triangles;
  std::vector<std::conditional_t<is_fixed, fixed::Shape, Shape>> shapes;
  /// The triangles that have an area, ascending. There is at least one.
  std::vector<std::size_t> filled;
  /// The sides that do not have a triangle on both hands. They cover the patch's boundary.
  std::vector<std::array<Vector, 2>> border;

  static const FlatPatchData& of(const Owner& patch) { return *patch.data_; }
};

}  // namespace abut::detail
