#pragma once

#include <optional>
#include <vector>

#include "solid/border.hpp"
#include "solid/shells.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {

struct Skin;

/// The boundary of a solid that has buried walls.
struct OuterSurface {
  /// The pieces of facets that are not buried, their new corners rounded. Nothing if that is all of
  /// every facet.
  std::optional<Mesh> mesh;
  /// The facet of which each is a piece, ascending.
  std::vector<std::uint32_t> facets;
};

/// What is inside a mesh. docs/solids.md gives the rules.
///
/// The solid is a union of lumps. A closed shell and its cavities make one; all shells with a
/// border make one more, the open lump.
struct Solid {
  static constexpr std::uint32_t open_lump = no_facet;

  explicit Solid(const Mesh& mesh);

  /// Examines the mesh on first use. It is exported for abut::sim.
  ABUT_API static const Solid& of(const Mesh& mesh);

  /// 1 if the facet's normal points out of its lump, -1 if into it, and 0 if it bounds none.
  [[nodiscard]] int outward(std::size_t facet) const {
    const std::uint32_t shell = shells.facet_shell[facet];
    const bool is_flat = shells.list[shell].volume == 0 && lumps[shell] != open_lump;
    return is_flat ? 0 : turn(facet);
  }
  /// The same, but a closed shell counts even if its volume is lost in rounding.
  [[nodiscard]] int turn(std::size_t facet) const {
    return shells.facet_sign[facet] * turns[shells.facet_shell[facet]];
  }

  /// Whether a closed lump holds the points about which it winds so often.
  [[nodiscard]] bool fills(std::uint32_t lump, int winding) const {
    return is_hollow[lump] ? winding > 0 : winding != 0;
  }

  [[nodiscard]] bool is_estimated() const { return has_open_lump() && !is_closed; }
  [[nodiscard]] bool has_open_lump() const { return open_bounds != empty_bounds; }

  /// Too many to try each, as a rule.
  [[nodiscard]] bool has_many_shells() const { return shells.list.size() > 8; }
  /// Calls `visit` with each shell whose bounds meet a box in the mesh's frame, in no set order.
  template <class Visit>
  void for_shells_meeting(const Bounds& box, const Visit& visit) const {
    const auto meets = [&](const Bounds& other) { return overlap(other, box); };
    shell_tree().search(box.min, meets, [&](const BoundsTree::Item& item) {
      if (meets(shells.list[item.index].bounds)) visit(item.index);
    });
  }

  Shells shells;
  /// For each shell: what its winding is multiplied by, and its lump's outer shell or `open_lump`.
  std::vector<std::int8_t> turns;
  std::vector<std::uint32_t> lumps;
  /// Whether each shell has a cavity.
  std::vector<bool> is_hollow;

  /// Of the open lump, if there is one.
  Bounds open_bounds = empty_bounds;
  Border border;
  std::optional<Mesh> lids;

  /// No shell has a hole or a crack.
  bool is_closed = true;
  bool has_inside = false;
  /// The open lump is so open that it may be meant as a sheet.
  bool is_doubtful = false;

  Lazy<OuterSurface> outer_surface;
  Lazy<Skin> skin;
  /// For each box of the mesh's tree, a bit for each coordinate that all its vertices share.
  Lazy<std::vector<std::uint8_t>> level_axes;

 private:
  void orient_shells(Inside declared);
  void turn_loose_shells_outward();
  [[nodiscard]] bool open_lump_encloses(Inside declared);
  [[nodiscard]] const BoundsTree& shell_tree() const;

  Lazy<BoundsTree> shell_tree_;
};

}  // namespace abut::detail
