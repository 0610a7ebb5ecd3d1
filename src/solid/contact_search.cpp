#include "solid/contact_search.hpp"

#include "runtime/cancel.hpp"
#include "shape/core.hpp"
#include "tree/fold_boxes.hpp"

namespace abut::detail {
namespace {

unsigned zero_axes(const Vec3& v) { return axis_bits(v.x == 0, v.y == 0, v.z == 0); }

const std::vector<std::uint8_t>& level_axes_of(const PlacedSolid& solid) {
  return solid.solid().level_axes.get([&] {
    const MeshData& mesh = MeshData::of(solid.mesh);
    const std::vector<Bounds> boxes = fold_boxes(
        mesh.tree, [&](std::uint32_t facet) { return bounds_of(mesh.triangle(facet)); },
        [](const Bounds& a, const Bounds& b) { return merged(a, b); });
    std::vector<std::uint8_t> axes(boxes.size());
    std::ranges::transform(boxes, axes.begin(), [](const Bounds& box) {
      return static_cast<std::uint8_t>(zero_axes(box.max - box.min));
    });
    return axes;
  });
}

// Whether the vertices of two boxes, as they are placed, all share a coordinate.
class LevelTest {
 public:
  LevelTest(const PlacedSolid& a, const PlacedSolid& b)
      : solids_{&a, &b}, own_axes_{&level_axes_of(a), &level_axes_of(b)} {}

  bool operator()(const BoxIndices& boxes) const {
    const unsigned axes = world_axes(0, boxes[0]) & world_axes(1, boxes[1]);
    const auto corner = [&](std::size_t side) {
      return solids_[side]->corners(solids_[side]->placed.tree.least_facet(boxes[side]))[0];
    };
    return axes != 0 && (axes & zero_axes(corner(0) - corner(1))) != 0;
  }

 private:
  // Those that depend only on coordinates that the vertices share.
  [[nodiscard]] unsigned world_axes(std::size_t side, std::uint32_t box) const {
    const auto is_level = [&](const Vec3& row) {
      return (zero_axes(row) | (*own_axes_[side])[box]) == 0b111;
    };
    const auto& [x, y, z] = solids_[side]->placed.rotation;
    return axis_bits(is_level(x), is_level(y), is_level(z));
  }

  std::array<const PlacedSolid*, 2> solids_;
  std::array<const std::vector<std::uint8_t>*, 2> own_axes_;
};

}  // namespace

void search_contacts(const PlacedSolid& a, const PlacedSolid& b, bool skips_level,
                     const std::function<bool(std::uint32_t, std::uint32_t)>& visit) {
  const std::optional<LevelTest> is_level =
      skips_level ? std::optional(LevelTest(a, b)) : std::nullopt;
  const PairFrame frame(a.placed, b.placed);
  std::vector<OfferedBoxes> due(1);
  Slots<OfferedBoxes> inner;
  for (std::size_t step = 0; !due.empty(); ++step) {
    cancellation_point(step);
    const OfferedBoxes pair = due.back();
    due.pop_back();
    if (is_level && (*is_level)(pair.boxes)) continue;
    const auto [i, j] = pair.boxes;
    if (a.placed.tree.child(i) != 0 || b.placed.tree.child(j) != 0) {
      const std::size_t count = open_pair(a.placed, b.placed, frame, 0, pair, inner);
      due.insert(due.end(), inner.begin(), inner.begin() + count);
    } else if (!visit(a.placed.tree.least_facet(i), b.placed.tree.least_facet(j))) {
      return;
    }
  }
}

}  // namespace abut::detail
