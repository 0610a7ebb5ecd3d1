// A search that opens up to sixteen of the nearest pairs of boxes at once, so that the processor
// can overlap their work: see docs/mesh-method.md.

#include "tree/wave_search.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <limits>
#include <span>

#include "runtime/cancel.hpp"
#include "tree/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/wave_search.cpp"
#include <hwy/foreach_target.h>

#include "tree/box_gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

// A pair of boxes has a rank, and lower ranks go first. From the top, its bits are its grade, its
// row counted backward, and the side to open next. Boxes that are apart have their gap for a grade,
// rounded down. Those that may meet have their least facet of `a`, made negative.
using Rank = std::int32_t;
constexpr int grade_bits = 20;
constexpr int tag_bits = 11;
constexpr std::int32_t grade_count = 1 << grade_bits;
constexpr Rank tag_mask = (1 << tag_bits) - 1;
constexpr Rank no_rank = std::numeric_limits<Rank>::max();

constexpr std::size_t row_count = 1 << (tag_bits - 1);
// Past this many rows the search goes depth first. The rest hold a way down the two deepest trees.
constexpr std::size_t crowded_rows = row_count - 300;
constexpr std::size_t wave_size = 2 * node_width;

// Room for vectors, left unset. GCC for AArch64 cannot compile their implicit constructors.
template <class Vectors>
union WaveOf {
  HWY_INLINE WaveOf() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  std::array<Vectors, wave_size> of;
};
constexpr std::size_t steps_between_sweeps = 256;

// A box of one tree against those in a node of the other.
struct Row {
  const BoxNode* kept;
  const BoxNode* opened;
  std::uint32_t kept_slot;
  std::uint32_t opened_side;
  // The pair in slot 0.
  BoxIndices first;
};

class WaveSearch {
 public:
  WaveSearch(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
             const PairVisitor& visit)
      : trees_{&a.tree, &b.tree},
        nodes_{a.tree.nodes.data(), b.tree.nodes.data()},
        frame_(a, b),
        meeting_gap_(frame_.largest_gap(0)),
        grades_in_unit_(1 / std::max(frame_.padding(), 0x1p-100F)),
        facet_shift_(
            static_cast<int>(std::bit_width(a.tree.nodes.size() * node_width >> grade_bits))),
        has_shape_(b.tree.envelope),
        limit_(limit),
        visit_(visit) {
    follow_limit();
  }

  void run() {
    take_up({}, 0, last_rank_);
    std::size_t next_sweep = steps_between_sweeps;
    for (std::size_t steps = 0; last_rank_ != ended;) {
      steps += end_ - count_;
      has_shape_ || frame_.is_far ? rank_rows() : rank_plain_rows();
      count_ = end_;
      if ((dives_ || count_ > crowded_rows) && dive()) continue;
      if (steps >= next_sweep) {
        cancellation_point();
        drop_spent_rows();
        next_sweep = steps + std::max(steps_between_sweeps, count_);
      }
      if (!take_wave()) return;
    }
  }

 private:
  static constexpr Rank ended = std::numeric_limits<Rank>::min();

  static Rank tag_of(std::size_t row) { return static_cast<Rank>(2 * (row_count - 1 - row)); }

  // A bit for each slot.
  static HWY_INLINE unsigned slots_up_to(const Slots<Rank>& ranks, Rank last) {
    unsigned beyond = 0;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      std::array<std::uint8_t, 8> bits;
      hn::StoreMaskBits(integers, hn::LoadU(integers, &ranks[i]) > all_integers(last), bits.data());
      beyond |= unsigned{bits[0]} << i;
    }
    return beyond ^ 0xff;
  }

  void follow_limit() {
    const auto facet = static_cast<std::int32_t>(
        std::min<std::uint32_t>(limit_.facet_a >> facet_shift_, grade_count - 1));
    const float gap = frame_.largest_gap(limit_.reach) * grades_in_unit_;
    const auto grade = static_cast<std::int32_t>(std::clamp<float>(gap, 0, grade_count - 2));
    last_rank_ = limit_.reach < 0
                     ? ended
                     : (limit_.reach == 0 ? facet - grade_count : grade) << tag_bits | tag_mask;
  }

  // Takes the nearest pair of the newest row, which soon gives a first limit. False at a dead end.
  bool dive() {
    for (; count_ > 0; end_ = --count_) {
      const Rank rank = least_of(ranks_[count_ - 1]);
      if (rank <= last_rank_) {
        take(std::countr_zero(slots_up_to(ranks_[count_ - 1], rank)), rank);
        return true;
      }
      dives_ = false;
      if (count_ <= crowded_rows) break;
    }
    return false;
  }

  // Takes each slot's nearest pair of the even rows and of the odd, unless it is so far that it is
  // likely to lose before its turn. Once facets have met they go strictly in order, and so they do
  // against a shape, whose few pairs cost less than a needless visit.
  HWY_INLINE bool take_wave() {
    std::array<Slots<Rank>, 2> least;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const auto row = [&](std::size_t k) HWY_ATTR { return hn::LoadU(integers, &ranks_[k][i]); };
      Integers even = all_integers(no_rank);
      Integers odd = even;
      for (std::size_t k = 0; k < 4; ++k) hn::StoreU(even, integers, &ranks_[count_ + k][i]);
      for (std::size_t k = 0; k < count_; k += 4) {
        even = hn::Min(hn::Min(even, row(k)), row(k + 2));
        odd = hn::Min(hn::Min(odd, row(k + 1)), row(k + 3));
      }
      hn::StoreU(even, integers, &least[0][i]);
      hn::StoreU(odd, integers, &least[1][i]);
    }
    const Rank first = std::min(least_of(least[0]), least_of(least[1]));
    if (first > last_rank_) return false;
    Rank last = first < 0 ? -1 : last_rank_ - (last_rank_ - first) / 4;
    if (last_rank_ < 0 || has_shape_) last = first | tag_mask;
    unsigned due = slots_up_to(least[0], last) | slots_up_to(least[1], last) << node_width;
    for (; due != 0; due &= due - 1) {
      const unsigned place = std::countr_zero(due);
      take(place % node_width, least[place / node_width][place % node_width]);
    }
    return true;
  }

  HWY_INLINE void take(std::uint32_t slot, Rank rank) {
    const std::size_t index = row_count - 1 - (rank & tag_mask) / 2;
    const Row& row = rows_[index];
    ranks_[index][slot] = no_rank;
    take_up(
        {row.first[0] + (slot & (row.opened_side - 1)), row.first[1] + (slot & -row.opened_side)},
        rank & 1, rank);
  }

  // Adds the pair's row, not yet ranked, or visits its two facets.
  HWY_INLINE void take_up(const BoxIndices& boxes, std::uint32_t side, Rank rank) {
    const std::uint32_t a = boxes[0];
    const std::uint32_t b = boxes[1];
    const auto facets = [&] {
      return std::pair(trees_[0]->least_facet(a), trees_[1]->least_facet(b));
    };
    if (limit_.reach == 0 && facets() > std::pair(limit_.facet_a, limit_.facet_b)) return;
    const std::uint32_t child_a = nodes_[0][a / node_width].child[a % node_width];
    const std::uint32_t child_b = nodes_[1][b / node_width].child[b % node_width];
    if ((child_a | child_b) == 0) {
      dives_ = false;
      if (rank > last_rank_) return;
      cancellation_point(visits_++);
      visit_(facets().first, facets().second);
      return follow_limit();
    }
    // No branch could predict the side.
    side = (side | static_cast<std::uint32_t>(child_a == 0)) &
           static_cast<std::uint32_t>(child_b != 0);
    const auto by_side = [&](std::uint32_t of_a, std::uint32_t of_b) {
      return of_a ^ ((of_a ^ of_b) & -side);
    };
    const std::uint32_t child = by_side(child_a, child_b);
    const std::uint32_t kept = by_side(b, a);
    const auto first = static_cast<std::uint32_t>(child * node_width);
    const BoxNode* opened = nodes_[side] + child;
    rows_[end_++] = {nodes_[1 - side] + kept / node_width,
                     opened,
                     static_cast<std::uint32_t>(kept % node_width),
                     side,
                     {by_side(first, a), by_side(b, first)}};
    HWY_UNROLL(8)
    for (std::size_t line = 0; line < sizeof(BoxNode); line += 64)
      hwy::Prefetch(reinterpret_cast<const char*>(opened) + line);
  }

  void drop_spent_rows() {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < count_; ++row) {
      const bool is_live = slots_up_to(ranks_[row], last_rank_) != 0;
      for (std::size_t i = 0; i < node_width; i += lane_count) {
        const Integers ranks = hn::LoadU(integers, &ranks_[row][i]);
        const Integers moved = ranks + all_integers(tag_of(kept) - tag_of(row));
        hn::StoreU(hn::IfThenElse(ranks == all_integers(no_rank), ranks, moved), integers,
                   &ranks_[kept][i]);
      }
      rows_[kept] = rows_[row];
      kept += is_live ? 1 : 0;
    }
    count_ = end_ = kept;
  }

  HWY_NOINLINE void rank_rows() {
    for (std::size_t index = count_; index < end_; ++index) {
      const Row& row = rows_[index];
      const Transfer& transfer = frame_.into[row.opened_side];
      const Boxes one = turned_box(*row.kept, row.kept_slot, transfer);
      for (std::size_t i = 0; i < node_width; i += lane_count) {
        const Boxes many = load_boxes(*row.opened, i, transfer.other_unit);
        store_ranks(index, i, padded_gaps(one, many, transfer, frame_));
      }
    }
  }

  // The same for two near meshes, in three passes. Each is short enough to overlap the next row's.
  [[gnu::flatten]] HWY_NOINLINE void rank_plain_rows() {
    const std::span rows = std::span(rows_).subspan(count_, end_ - count_);
    const auto one_of = [&](const Row& row) HWY_ATTR {
      return one_prism(*row.kept, row.kept_slot, frame_.into[row.opened_side].one_unit);
    };
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const auto many_of = [&](const Row& row) HWY_ATTR {
        return load_prisms(*row.opened, i, frame_.into[row.opened_side].other_unit);
      };
      WaveOf<Views> views;
      for (std::size_t k = 0; k < rows.size(); ++k) {
        const Transfer& transfer = frame_.into[rows[k].opened_side];
        const Boxes one = turned_box(*rows[k].kept, rows[k].kept_slot, transfer);
        const Boxes many = load_boxes(*rows[k].opened, i, transfer.other_unit);
        views.of[k] = views_of(one, many, one.centre + all(transfer.offset) - many.centre);
      }
      WaveOf<Floats3> ways;
      for (std::size_t k = 0; k < rows.size(); ++k)
        ways.of[k] = near_way(one_of(rows[k]), many_of(rows[k]), views.of[k]);
      for (std::size_t k = 0; k < rows.size(); ++k) {
        const Prisms one = one_of(rows[k]);
        const Prisms many = many_of(rows[k]);
        store_ranks(count_ + k, i,
                    padded(near_gaps(one, many, views.of[k], ways.of[k]), one, many));
      }
    }
  }

  HWY_INLINE void store_ranks(std::size_t index, std::size_t i, const Gaps& found) {
    const Row& row = rows_[index];
    const Integers facets = hn::LoadU(integers, &row.opened->least_facet[i]);
    const auto side = static_cast<Rank>(row.opened_side);
    const Integers facets_a = hn::IfThenElse(all_integers(side) == hn::Zero(integers), facets,
                                             all_integers(row.kept->least_facet[row.kept_slot]));
    const Floats gaps = hn::Clamp(found.gap * all(grades_in_unit_), all(0), all(grade_count - 2));
    const Integers grades =
        select(found.gap > all(meeting_gap_), hn::ConvertTo(integers, gaps),
               hn::ShiftRightSame(facets_a, facet_shift_) - all_integers(grade_count));
    const Integers tags = all_integers(tag_of(index) + side) ^
                          select(found.excess_depth > all(0), all_integers(1), all_integers(0));
    hn::StoreU(hn::IfThenElse(facets < hn::Zero(integers), all_integers(no_rank),
                              hn::ShiftLeft<tag_bits>(grades) | tags),
               integers, &ranks_[index][i]);
  }

  std::array<const BoxTree*, 2> trees_;
  std::array<const BoxNode*, 2> nodes_;
  PairFrame frame_;
  float meeting_gap_;
  float grades_in_unit_;
  int facet_shift_;
  bool has_shape_;
  const SearchLimit& limit_;
  const PairVisitor& visit_;
  Rank last_rank_ = 0;
  bool dives_ = !has_shape_;
  std::size_t visits_ = 0;

  // The rows before `count_` are ranked, and those from there to `end_` are not yet.
  std::size_t count_ = 0;
  std::size_t end_ = 0;
  alignas(32) std::array<Slots<Rank>, row_count> ranks_;
  std::array<Row, row_count> rows_;
};

}  // namespace

void waves_on_target(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                     const PairVisitor& visit) {
  WaveSearch(a, b, limit, visit).run();
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(waves_on_target);

void search_in_waves(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                     const PairVisitor& visit) {
  HWY_DYNAMIC_DISPATCH(waves_on_target)(a, b, limit, visit);
}

}  // namespace abut::detail
#endif
