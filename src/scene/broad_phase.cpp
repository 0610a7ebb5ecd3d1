// Sweep and prune within the columns of a grid. Nothing is kept between calls, so the cost does not
// depend on how far the boxes have moved.

#include "scene/broad_phase.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <numeric>

#include "abut/error.hpp"
#include "abut/scene.hpp"
#include "math/bounds.hpp"
#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace detail {
namespace {

// Below this many boxes, trying all pairs is faster.
constexpr std::size_t few_boxes = 48;
constexpr std::size_t sample_size = 128;
// A column is at least this many typical boxes wide, and holds at least this many on average.
constexpr double boxes_across_column = 6;
constexpr double boxes_in_column = 64;
// A column with this many times the average, and at least `crowd` boxes, gets a grid of its own.
constexpr std::size_t crowding = 8;
constexpr std::size_t crowd = 256;

// Rounding never reverses an order, so boxes that meet still do as floats.
struct FloatBox {
  std::array<float, 3> low;
  std::array<float, 3> high;
};

// The boxes that are chosen, or all if none is.
struct BoxList {
  std::span<const Bounds> all;
  std::span<const std::uint32_t> chosen;

  [[nodiscard]] std::size_t size() const { return chosen.empty() ? all.size() : chosen.size(); }
  [[nodiscard]] std::uint32_t index(std::size_t i) const {
    return chosen.empty() ? static_cast<std::uint32_t>(i) : chosen[i];
  }
  const Bounds& operator[](std::size_t i) const { return all[index(i)]; }
};

// How a sample of the boxes lies along one axis, without its outliers.
struct Axis {
  double Vec3::*coordinate;
  double start;
  double span;
  double typical_size;

  Axis(const BoxList& boxes, double Vec3::*member) : coordinate(member) {
    std::vector<double> lows;
    std::vector<double> sizes;
    const auto finite = [](double x) { return std::clamp(x, -0x1p1000, 0x1p1000); };
    for (std::size_t i = 0; i < sample_size; ++i) {
      const Bounds& box = boxes[(i * 0x9e3779b9) % boxes.size()];
      lows.push_back(finite(box.min.*member));
      sizes.push_back(finite(box.max.*member) - lows.back());
    }
    const auto quantile = [](std::vector<double>& values, std::size_t rank) {
      std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
      return values[rank];
    };
    start = quantile(lows, 3);
    span = std::max(quantile(lows, sample_size - 4) - start, 0x1p-1000);
    typical_size = quantile(sizes, sample_size / 2);
  }

  // How many boxes fit along it.
  [[nodiscard]] double room() const { return span / (typical_size + 0x1p-30 * span); }
};

// The longest axis is swept, and the others are cut into columns.
class Grid {
 public:
  explicit Grid(const BoxList& boxes)
      : axes_{{{boxes, &Vec3::x}, {boxes, &Vec3::y}, {boxes, &Vec3::z}}} {
    std::ranges::stable_sort(axes_, std::greater(), &Axis::room);
    for (std::size_t k = 0; k < 3; ++k) scales_[k] = 1 / axes_[k].span;
    const double most = static_cast<double>(boxes.size()) / boxes_in_column;
    cells_[1] = cell_count(axes_[2], std::sqrt(most));
    cells_[0] = cell_count(axes_[1], most / cells_[1]);
  }

  // The sample runs from 0 to 1.
  [[nodiscard]] FloatBox narrowed(const Bounds& box) const {
    const auto along = [&](const Vec3& point, std::size_t k) {
      return static_cast<float>(std::min(
                 std::max((point.*axes_[k].coordinate - axes_[k].start) * scales_[k], -1e30),
                 1e30)) +
             0.0F;
    };
    return {{along(box.min, 0), along(box.min, 1), along(box.min, 2)},
            {along(box.max, 0), along(box.max, 1), along(box.max, 2)}};
  }

  [[nodiscard]] std::size_t column_count() const { return cells_[0] * cells_[1]; }
  [[nodiscard]] std::size_t column_at(float y, float z) const {
    return cell(y, 0) * cells_[1] + cell(z, 1);
  }

  template <class Visit>
  void for_each_column(const FloatBox& box, const Visit& visit) const {
    const std::uint32_t last_y = cell(box.high[1], 0);
    const std::uint32_t first_z = cell(box.low[2], 1);
    const std::uint32_t last_z = cell(box.high[2], 1);
    for (std::uint32_t y = cell(box.low[1], 0); y <= last_y; ++y) {
      for (std::uint32_t z = first_z; z <= last_z; ++z) visit(y * cells_[1] + z);
    }
  }

  // Where each column starts in a list of them all. Large boxes make the grid coarser.
  std::vector<std::size_t> column_starts(std::span<const FloatBox> boxes) {
    for (;; cells_ = {(cells_[0] + 1) / 2, (cells_[1] + 1) / 2}) {
      std::vector<std::size_t> starts(column_count() + 1);
      std::size_t total = 0;
      for (auto box = boxes.begin(); box != boxes.end() && total <= 4 * boxes.size(); ++box) {
        for_each_column(*box, [&](std::size_t column) {
          ++starts[column + 1];
          ++total;
        });
      }
      if (total > 4 * boxes.size()) continue;
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      return starts;
    }
  }

 private:
  static std::uint32_t cell_count(const Axis& axis, double most) {
    return static_cast<std::uint32_t>(
        std::max(1.0, std::min({axis.room() / boxes_across_column, most, 4096.0})));
  }

  [[nodiscard]] std::uint32_t cell(float at, std::size_t k) const {
    const auto count = static_cast<float>(cells_[k]);
    return static_cast<std::uint32_t>(
        static_cast<int>(std::min(std::max(at * count, 0.0F), count - 1)));
  }

  std::array<Axis, 3> axes_;
  std::array<double, 3> scales_{};
  std::array<std::uint32_t, 2> cells_{};
};

// By radix, with a sortable key in the upper half of each entry and the index in the lower.
std::vector<std::uint64_t> sweep_order(std::span<const FloatBox> boxes) {
  constexpr std::size_t digit_bits = 11;
  constexpr std::size_t digits = 1 << digit_bits;
  const auto digit = [](std::uint64_t entry, std::size_t pass) {
    return (entry >> (32 + pass * digit_bits)) % digits;
  };
  std::vector<std::uint64_t> order(boxes.size());
  std::vector<std::uint32_t> starts(3 * digits);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto bits = std::bit_cast<std::int32_t>(boxes[i].low[0]);
    order[i] = std::uint64_t{static_cast<std::uint32_t>(
                   bits ^ (bits >> 31 | std::numeric_limits<std::int32_t>::min()))}
                   << 32 |
               i;
    for (std::size_t pass = 0; pass < 3; ++pass) ++starts[pass * digits + digit(order[i], pass)];
  }
  std::vector<std::uint64_t> spare(order.size());
  for (std::size_t pass = 0; pass < 3; ++pass) {
    std::uint32_t* next = &starts[pass * digits];
    std::exclusive_scan(next, next + digits, next, 0U);
    for (const std::uint64_t entry : order) spare[next[digit(entry, pass)]++] = entry;
    order.swap(spare);
  }
  return order;
}

void fill_row(BoxRow& row, std::span<const FloatBox> boxes,
              std::span<const std::uint32_t> members) {
  for (std::size_t k = 0; k < 3; ++k) {
    row.low[k].resize(members.size() + 8);
    row.high[k].resize(members.size() + 8);
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto [low, high] = boxes[members[i]];
    std::tie(row.low[0][i], row.low[1][i], row.low[2][i]) = std::tie(low[0], low[1], low[2]);
    std::tie(row.high[0][i], row.high[1][i], row.high[2][i]) = std::tie(high[0], high[1], high[2]);
  }
  std::fill(row.low[0].end() - 8, row.low[0].end(), std::numeric_limits<float>::infinity());
}

// Two counting sorts: by the second index, then by the first.
void sort_pairs(std::vector<IndexPair>& pairs, std::size_t box_count) {
  std::vector<IndexPair> spare(pairs.size());
  std::vector<std::size_t> next;
  for (const std::size_t side : {1, 0}) {
    next.assign(box_count, 0);
    for (const IndexPair& pair : pairs) ++next[pair[side]];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const IndexPair& pair : pairs) spare[next[pair[side]]++] = pair;
    pairs.swap(spare);
  }
}

// A heap that is far from the others is lost in one cell of their grid, and in single precision.
bool is_heap(std::size_t members, std::size_t box_count, std::size_t column_count) {
  return members >= crowd && members < box_count - box_count / 64 &&
         members * column_count > crowding * box_count;
}

// Boxes that share several columns count in the one where their common part starts.
std::size_t column_of(const Grid& grid, const FloatBox& a, const FloatBox& b) {
  return grid.column_at(std::max(a.low[1], b.low[1]), std::max(a.low[2], b.low[2]));
}

// Each heap's boxes in their order, by its column.
using Heaps = std::map<std::size_t, std::vector<std::uint32_t>>;

Heaps find_heaps(const BoxList& boxes, std::span<const FloatBox> narrow, const Grid& grid,
                 std::span<const std::size_t> starts) {
  Heaps heaps;
  std::vector<std::vector<std::uint32_t>*> by_column(grid.column_count());
  for (std::size_t column = 0; column < by_column.size(); ++column) {
    if (is_heap(starts[column + 1] - starts[column], boxes.size(), by_column.size()))
      by_column[column] = &heaps[column];
  }
  for (std::size_t i = 0; i < narrow.size() && !heaps.empty(); ++i) {
    grid.for_each_column(narrow[i], [&](std::size_t column) {
      if (by_column[column]) by_column[column]->push_back(boxes.index(i));
    });
  }
  return heaps;
}

// Adds the pairs that may meet in every column but the heaps, which it returns.
[[gnu::flatten]] Heaps sweep_columns(const BoxList& boxes, Grid& grid,
                                     std::vector<IndexPair>& pairs) {
  std::vector<FloatBox> narrow(boxes.size());
  for (std::size_t i = 0; i < narrow.size(); ++i) narrow[i] = grid.narrowed(boxes[i]);

  const std::vector<std::size_t> starts = grid.column_starts(narrow);
  Heaps heaps = find_heaps(boxes, narrow, grid, starts);
  std::size_t heaped = 0;
  for (const auto& [column, heap] : heaps) heaped += heap.size();
  if (heaped == starts.back()) return heaps;

  std::vector<std::size_t> next = starts;
  std::vector<std::uint32_t> members(starts.back());
  for (const std::uint64_t entry : sweep_order(narrow)) {
    const auto i = static_cast<std::uint32_t>(entry);
    grid.for_each_column(narrow[i], [&](std::size_t column) { members[next[column]++] = i; });
  }

  std::vector<IndexPair> met;
  BoxRow row;
  for (std::size_t column = 0; column < grid.column_count(); ++column) {
    const auto here =
        std::span(members).subspan(starts[column], starts[column + 1] - starts[column]);
    if (heaps.contains(column)) continue;
    fill_row(row, narrow, here);
    met.clear();
    sweep_row(row, here.size(), met);
    for (const auto [i, j] : met) {
      if (column_of(grid, narrow[here[i]], narrow[here[j]]) != column) continue;
      const auto [a, b] = std::minmax({boxes.index(here[i]), boxes.index(here[j])});
      pairs.push_back({a, b});
    }
  }
  return heaps;
}

// Adds each pair that meets once, and a few others.
void add_likely_pairs(const BoxList& boxes, std::vector<IndexPair>& pairs) {
  Grid grid(boxes);
  for (const auto& heap : sweep_columns(boxes, grid, pairs)) {
    const auto before = std::ssize(pairs);
    add_likely_pairs({boxes.all, heap.second}, pairs);
    const auto counts_elsewhere = [&](const IndexPair& pair) {
      return column_of(grid, grid.narrowed(boxes.all[pair[0]]),
                       grid.narrowed(boxes.all[pair[1]])) != heap.first;
    };
    pairs.erase(std::remove_if(pairs.begin() + before, pairs.end(), counts_elsewhere), pairs.end());
  }
}

std::vector<IndexPair> meeting_pairs(std::span<const Bounds> boxes) {
  std::vector<IndexPair> pairs;
  if (boxes.size() < few_boxes) {
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
      for (std::uint32_t j = i + 1; j < boxes.size(); ++j) {
        if (overlap(boxes[i], boxes[j])) pairs.push_back({i, j});
      }
    }
    return pairs;
  }
  pairs.reserve(boxes.size());
  add_likely_pairs({boxes}, pairs);
  sort_pairs(pairs, boxes.size());
  std::erase_if(pairs,
                [&](const IndexPair& pair) { return !overlap(boxes[pair[0]], boxes[pair[1]]); });
  return pairs;
}

}  // namespace

std::vector<IndexPair> pairs_of_boxes_within(std::span<const Bounds> boxes, double limit) {
  if (limit == 0) return meeting_pairs(boxes);
  std::vector<Bounds> larger(boxes.begin(), boxes.end());
  for (Bounds& box : larger) box = grown(box, 0.5001 * limit + 0x1p-1070);
  return meeting_pairs(larger);
}

}  // namespace detail

std::vector<std::array<std::uint32_t, 2>> overlapping_pairs(std::span<const Bounds> boxes) {
  const detail::StrictFloats strict;
  if (boxes.size() > std::numeric_limits<std::int32_t>::max())
    throw InvalidInput("boxes", "there are 2^31 or more");
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (!detail::overlap(boxes[i], boxes[i]))
      throw InvalidInput(detail::indexed("boxes", i), "min exceeds max, or one is NaN");
  }
  return detail::meeting_pairs(boxes);
}

}  // namespace abut
