#pragma once

#include <algorithm>
#include <numeric>

#include "math/bounds.hpp"
#include "runtime/parallel.hpp"
#include "tree/box_tree.hpp"

namespace abut::detail {

/// Facets that are worth a task of their own.
inline constexpr std::size_t facet_grain = 4096;

/// Sets all that a tree knows of the whole mesh, from the vertices that `lists` name.
template <std::size_t N>
void fit_frame(BoxTree& tree, std::span<const Vec3> vertices,
               std::span<const std::array<std::uint32_t, N>> lists, Threads threads) {
  // Folds `add(value, vertex)` over the vertices, and the partial values with `merge`.
  const auto fold = [&]<class Value>(const Value& start, const auto& add, const auto& merge) {
    std::vector<Value> parts((lists.size() + facet_grain - 1) / facet_grain);
    parallel_for(parts.size(), 1, threads, [&](std::size_t part) {
      Value value = start;
      const auto rest = lists.subspan(part * facet_grain);
      for (const auto& list : rest.first(std::min(rest.size(), facet_grain))) {
        for (const std::uint32_t vertex : list) value = add(value, vertices[vertex]);
      }
      parts[part] = value;
    });
    return std::accumulate(parts.begin(), parts.end(), start, merge);
  };
  const auto grow = [](const Bounds& box, const auto& more) { return merged(box, more); };
  tree.bounds = fold(empty_bounds, grow, grow);
  const Vec3 middle = centre(tree.bounds);
  const double scale =
      unit_scale(max_abs(Bounds{tree.bounds.min - middle, tree.bounds.max - middle}));

  const auto larger = [](double a, double b) { return std::max(a, b); };
  const auto farther = [&](double most, const Vec3& point) {
    return std::max(most, squared_norm(scale * (point - middle)));
  };
  tree.centre = middle;
  tree.unit = 1 / scale;
  tree.radius = tree.unit * std::sqrt(fold(0.0, farther, larger));
  tree.outreach = max_abs(middle) + tree.radius;
}

/// Takes a mesh's vertices into its tree's frame. Each coordinate is then off by at most 2^-24.
class IntoTree {
 public:
  explicit IntoTree(const BoxTree& tree) : centre_(tree.centre), scale_(1 / tree.unit) {}

  std::array<float, 3> operator()(const Vec3& vertex) const {
    return narrowed(scale_ * (vertex - centre_));
  }

 private:
  Vec3 centre_;
  double scale_;
};

}  // namespace abut::detail
