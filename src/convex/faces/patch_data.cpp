#include "convex/faces/patch_data.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "abut/error.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/fixed_points.hpp"
#include "shape/hull.hpp"

namespace abut {

using namespace detail;

namespace {

using Side = std::array<Index, 2>;

struct Layout {
  std::vector<std::size_t> filled;
  std::vector<Side> border;
};

// For each point, the first one that equals it.
std::vector<Index> first_equals(const PointSet& points) {
  std::vector<Index> order(points.size());
  std::iota(order.begin(), order.end(), Index{0});
  std::ranges::stable_sort(order, [&](Index a, Index b) { return points.precedes(a, b); });
  std::vector<Index> first(points.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool is_new = i == 0 || points.precedes(order[i - 1], order[i]);
    first[order[i]] = is_new ? order[i] : first[order[i - 1]];
  }
  return first;
}

// Triangle i has the corners 3i, 3i + 1 and 3i + 2.
Layout lay_out(const PointSet& corners) {
  Index seed = 0;
  while (seed < corners.size() && viewing_axis(corners, seed, seed + 1, seed + 2) == 3) seed += 3;
  if (seed == corners.size()) throw InvalidInput("triangles", "none has an area");
  for (Index i = 0; i < corners.size(); ++i) {
    if (corners.side(seed, seed + 1, seed + 2, i) == 0) continue;
    throw InvalidInput("triangles[" + std::to_string(i / 3) + "]",
                       "is not exactly in the plane of triangle " + std::to_string(seed / 3));
  }
  const int axis = viewing_axis(corners, seed, seed + 1, seed + 2);
  const std::vector<Index> vertex = first_equals(corners);
  Layout layout;
  std::vector<Side> sides;
  for (Index start = 0; start < corners.size(); start += 3) {
    const int turn = corners.turn(start, start + 1, start + 2, axis);
    if (turn == 0) continue;
    layout.filled.push_back(start / 3);
    for (Index i = 0; i < 3; ++i) {
      sides.push_back({vertex[start + i], vertex[start + (i + (turn > 0 ? 1 : 2)) % 3]});
    }
  }
  std::ranges::sort(sides);
  for (const Side& side : sides) {
    if (!std::ranges::binary_search(sides, Side{side[1], side[0]})) layout.border.push_back(side);
  }
  return layout;
}

template <class Owner, class Points, class Data = FlatPatchData<Owner>>
std::shared_ptr<const Data> make_patch(std::span<const typename Data::Given> triangles) {
  const StrictFloats strict;
  require_point_count(3 * triangles.size(), "triangles");
  auto data = std::make_shared<Data>();
  data->triangles.assign(triangles.begin(), triangles.end());
  std::vector<typename Data::Vector> corners;
  for (const auto& triangle : triangles) {
    corners.insert(corners.end(), triangle.points.begin(), triangle.points.end());
    try {
      data->shapes.emplace_back(triangle);
    } catch (const InvalidInput& error) {
      throw InvalidInput("triangles[" + std::to_string(data->shapes.size()) + "]", error.cause());
    }
  }
  Layout layout = lay_out(Points(corners));
  data->filled = std::move(layout.filled);
  for (const auto [from, to] : layout.border) data->border.push_back({corners[from], corners[to]});
  return data;
}

}  // namespace

FlatPatch::FlatPatch(std::span<const Triangle> triangles)
    : data_(make_patch<FlatPatch, DoublePoints>(triangles)) {}

fixed::FlatPatch::FlatPatch(std::span<const Triangle> triangles)
    : data_(make_patch<FlatPatch, FixedPoints>(triangles)) {}

}  // namespace abut
