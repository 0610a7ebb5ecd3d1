#include "tree/pair_search.hpp"

#include <bit>
#include <limits>

#include "runtime/cancel.hpp"
#include "tree/search_front.hpp"
#include "tree/vector_targets.hpp"
#include "tree/wave_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tree/pair_search.cpp"
#include <hwy/foreach_target.h>

#include "tree/box_gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace abut::detail::HWY_NAMESPACE {
namespace {

// A pair of boxes has a key, and smaller keys go first. Boxes that are apart have the bits of their
// gap, and those that tie have twice their least facet, made negative. The last bit is the side to
// open next.
using Key = std::int32_t;
constexpr Key lowest_key = std::numeric_limits<Key>::min();
constexpr Key first_facet_key = lowest_key + 2;
constexpr Key no_key = std::numeric_limits<Key>::max();
constexpr float least_gap = std::numeric_limits<float>::min();

struct BoxPair {
  BoxIndices boxes;
  std::uint32_t side_to_open;
};

// The pairs that opening one box of a pair gives.
struct Fan {
  Slots<Key> keys;
  std::array<std::uint32_t, 2> first;
  std::uint32_t opened_side;

  [[nodiscard]] HWY_INLINE Key least_key() const { return least_of(keys); }

  // Removes the first pair that has this key.
  HWY_INLINE BoxPair take(Key key) {
    for (std::size_t i = 0;; i += lane_count) {
      const Integers some = hn::LoadU(integers, &keys[i]);
      const auto lane = static_cast<Key>(hn::FindFirstTrue(integers, some == all_integers(key)));
      if (lane_count < node_width && lane < 0) continue;
      const auto is_taken = hn::Iota(integers, 0) == all_integers(lane);
      hn::StoreU(hn::IfThenElse(is_taken, all_integers(no_key), some), integers, &keys[i]);
      const auto slot = static_cast<std::uint32_t>(i + lane);
      return {{first[0] + slot * (1 - opened_side), first[1] + slot * opened_side},
              static_cast<std::uint32_t>(key & 1)};
    }
  }
};

// `meeting` is `depth_first` for two near meshes and a reach of zero.
enum class Walk { depth_first, meeting, steered, warm };

template <Walk walk>
class Search {
 public:
  Search(const PlacedTree& a, const PlacedTree& b, const PairFrame& frame, const SearchLimit& limit,
         const PairVisitor& visit)
      : nodes_{a.tree.nodes.data(), b.tree.nodes.data()},
        frame_(frame),
        meeting_gap_(frame_.largest_gap(0)),
        limit_(limit),
        visit_(visit) {
    follow_limit();
  }

  void depth_first(const BoxPair& pair) {
    Fan fan;
    if (!open(pair, fan)) return;
    for (Key key = fan.least_key(); key <= last_key_; key = fan.least_key())
      depth_first(fan.take(key));
  }

  std::size_t step(const BoxPair& pair, Slots<OfferedBoxes>& inner) {
    Fan fan;
    if (!open(pair, fan)) return 0;
    std::size_t count = 0;
    for (Key key = fan.least_key(); key <= last_key_; key = fan.least_key()) {
      const BoxPair taken = fan.take(key);
      inner[count++] = {taken.boxes, taken.side_to_open, key < 0,
                        std::bit_cast<float>(std::max(key & ~1, 0))};
    }
    return count;
  }

  // Brings the branch under a pair up to date, and gives a key that bounds all its facets. A key
  // that is still beyond the limit once the motion is taken off spares everything under it.
  Key revisit(const BoxPair& pair, std::uint32_t& index, SearchFront& front) {
    SearchFront::Branch branch = {};
    Fan fan;
    if (index != SearchFront::none) {
      branch = front.branches[index];
      renew(pair, branch, fan, front);
    } else if (front.is_full()) {
      depth_first(pair);
      return 0;
    } else if (open(pair, fan)) {
      index = front.add();
    } else {
      return 0;
    }
    Fan due = fan;
    for (Key key = due.least_key(); key <= last_key_; key = due.least_key()) {
      const BoxPair inner = due.take(key);
      const std::size_t slot = inner.boxes[fan.opened_side] % node_width;
      const Key below = revisit(inner, branch.below[slot], front);
      fan.keys[slot] = std::max(key, (below & ~1) | (key & 1));
    }
    front.branches[index] = {fan.keys, branch.below, fan.opened_side, front.travelled};
    return fan.least_key();
  }

 private:
  // Gives the branch's fan as it is now, and cuts off what its own boxes now rule out.
  HWY_INLINE void renew(const BoxPair& pair, SearchFront::Branch& branch, Fan& fan,
                        SearchFront& front) {
    const Floats moved = all(frame_.largest_gap(front.travelled - branch.travelled));
    bool has_bare_pair = false;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Integers old = hn::LoadU(integers, &branch.keys[i]);
      const Integers less =
          hn::BitCast(integers, hn::Max(hn::BitCast(floats, old) - moved, all(least_gap)));
      const Integers keys =
          hn::IfThenElse(old == all_integers(no_key), old,
                         hn::AndNot(all_integers(1), less) | (old & all_integers(1)));
      hn::StoreU(keys, integers, &branch.keys[i]);
      const auto is_bare = load_words(branch.below, i) == all_integers(SearchFront::none);
      has_bare_pair |= !hn::AllFalse(integers, hn::AndNot(keys > all_integers(last_key_), is_bare));
    }
    const std::uint32_t side = branch.opened_side;
    if (!has_bare_pair) {
      fan = {branch.keys, pair.boxes, side};
      const std::uint32_t box = pair.boxes[side];
      fan.first[side] = nodes_[side][box / node_width].child[box % node_width] * node_width;
      return;
    }
    open({pair.boxes, side}, fan);
    for (std::size_t slot = 0; slot < node_width; ++slot) {
      if (branch.below[slot] != SearchFront::none && fan.keys[slot] > last_key_)
        front.cut_off(branch.below[slot]);
    }
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      hn::StoreU(hn::Max(hn::LoadU(integers, &fan.keys[i]), hn::LoadU(integers, &branch.keys[i])),
                 integers, &fan.keys[i]);
    }
  }

  void follow_limit() {
    largest_gap_ = frame_.largest_gap(limit_.reach);
    if (limit_.reach < 0) {
      last_key_ = lowest_key;
    } else if (walk == Walk::depth_first || walk == Walk::meeting) {
      last_key_ = no_key - 1;
    } else {
      last_key_ = std::bit_cast<Key>(std::max(least_gap, largest_gap_)) | 1;
    }
  }

  // Opens one box into `fan`. With nothing left to open it visits the facets and gives false.
  HWY_INLINE bool open(const BoxPair& pair, Fan& fan) {
    const auto [a, b] = pair.boxes;
    const std::array nodes = {nodes_[0] + a / node_width, nodes_[1] + b / node_width};
    const std::array slots = {a % node_width, b % node_width};
    const auto facet = [&](std::size_t side) {
      return static_cast<std::uint32_t>(nodes[side]->least_facet[slots[side]]);
    };
    if (limit_.reach == 0 && facet(0) == limit_.facet_a && facet(1) > limit_.facet_b) return false;

    const std::array children = {nodes[0]->child[slots[0]], nodes[1]->child[slots[1]]};
    if ((children[0] | children[1]) == 0) {
      cancellation_point(visits_++);
      visit_(facet(0), facet(1));
      follow_limit();
      return false;
    }
    const std::uint32_t side =
        pair.side_to_open ^ static_cast<std::uint32_t>(children[pair.side_to_open] == 0);
    fan.opened_side = side;
    fan.first = pair.boxes;
    fan.first[side] = children[side] * node_width;
    const BoxNode& opened = nodes_[side][children[side]];
    if constexpr (walk == Walk::meeting) {
      return find_meeting(*nodes[1 - side], slots[1 - side], opened, fan);
    } else {
      find_keys(*nodes[1 - side], slots[1 - side], opened, fan);
      return true;
    }
  }

  // By the fifteen axes that can part two boxes. False if none meets, which six mostly show.
  HWY_INLINE bool find_meeting(const BoxNode& kept, std::size_t slot, const BoxNode& opened,
                               Fan& fan) const {
    const Transfer& transfer = frame_.into[fan.opened_side];
    Boxes one = turned_box(kept, slot, transfer);
    one.prism.disc = 0;
    bool any_meets = false;
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Boxes many = load_boxes(opened, i, transfer.other_unit);
      const Floats3 between = one.centre - many.centre + all(transfer.offset);
      const Views views = views_of(one, many, between);
      const Floats most =
          hn::MulAdd(all(box_rounding), one.prism.size() + many.prism.size(), all(largest_gap_));
      const auto is_empty = hn::LoadU(integers, &opened.least_facet[i]) < all_integers(0);
      const auto is_apart =
          hn::Or(hn::RebindMask(floats, is_empty),
                 hn::Max(thin_gaps(one.prism, many.prism, views),
                         side_gaps(one.prism.half, many.prism.half, views)) > most);
      Integers keys = all_integers(no_key);
      if (!hn::AllTrue(floats, is_apart)) {
        any_meets = true;
        const auto parts =
            hn::Or(is_apart, edge_gaps(one.prism.half, many.prism.half, views) > most);
        keys = select(parts, keys,
                      tagged(hn::BitCast(integers, dot(between, between)),
                             one.prism.size() > many.prism.size(), fan));
      }
      hn::StoreU(keys, integers, &fan.keys[i]);
    }
    return any_meets;
  }

  static HWY_INLINE Integers tagged(Integers keys, hn::Mask<decltype(floats)> opens_kept,
                                    const Fan& fan) {
    const Integers side = all_integers(static_cast<Key>(fan.opened_side));
    return hn::AndNot(all_integers(1), keys) | select(opens_kept, side ^ all_integers(1), side);
  }

  HWY_INLINE void find_keys(const BoxNode& kept, std::size_t slot, const BoxNode& opened,
                            Fan& fan) const {
    const Transfer& transfer = frame_.into[fan.opened_side];
    const Boxes one = turned_box(kept, slot, transfer);
    for (std::size_t i = 0; i < node_width; i += lane_count) {
      const Boxes many = load_boxes(opened, i, transfer.other_unit);
      const auto [gaps, excess_depth] = padded_gaps(one, many, transfer, frame_);
      const Integers facets = hn::LoadU(integers, &opened.least_facet[i]);

      Integers keys = hn::BitCast(integers, hn::Max(gaps, all(least_gap)));
      if constexpr (walk == Walk::depth_first) {
        // Boxes whose centres are close are the likeliest to hold a contact.
        const Floats3 between = one.centre - many.centre + all(transfer.offset);
        if (!frame_.is_far) keys = hn::BitCast(integers, dot(between, between));
        keys = select(gaps > all(largest_gap_), all_integers(no_key), keys);
      } else if constexpr (walk == Walk::warm) {
        // Without this frame's allowance, so that it bounds the distance in any other.
        keys = hn::BitCast(integers, hn::Max(gaps - all(meeting_gap_), all(least_gap)));
      } else {
        const Floats doubt = hn::MulAdd(all(4 * box_rounding), one.prism.size() + many.prism.size(),
                                        all(box_rounding * largest_gap_ + 4 * frame_.padding()));
        const auto ties = hn::And(gaps <= all(largest_gap_), gaps + doubt > all(largest_gap_));
        keys = select(ties, facets + facets + all_integers(first_facet_key), keys);
      }
      const auto is_void = hn::Or(facets < all_integers(0), keys == all_integers(no_key));
      hn::StoreU(
          hn::IfThenElse(is_void, all_integers(no_key), tagged(keys, excess_depth > all(0), fan)),
          integers, &fan.keys[i]);
    }
  }

  std::array<const BoxNode*, 2> nodes_;
  const PairFrame& frame_;
  float meeting_gap_;
  float largest_gap_ = 0;
  Key last_key_ = 0;
  std::size_t visits_ = 0;
  const SearchLimit& limit_;
  const PairVisitor& visit_;
};

}  // namespace

void search_on_target(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                      const PairVisitor& visit) {
  const PairFrame frame(a, b);
  if (limit.reach == 0 && !frame.is_far && !b.tree.envelope) {
    Search<Walk::meeting>(a, b, frame, limit, visit).depth_first({});
  } else {
    Search<Walk::depth_first>(a, b, frame, limit, visit).depth_first({});
  }
}

std::size_t open_on_target(const PlacedTree& a, const PlacedTree& b, const PairFrame& frame,
                           double reach, const OfferedBoxes& pair, Slots<OfferedBoxes>& inner) {
  return Search<Walk::steered>(a, b, frame, {reach}, {})
      .step({pair.boxes, pair.side_to_open}, inner);
}

void resume_on_target(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                      SearchFront& front, const PairVisitor& visit) {
  const PairFrame frame(a, b);
  // From afar, gaps are measured from a baseline that moves.
  if (frame.is_far) return search_in_waves(a, b, limit, visit);
  Search<Walk::warm>(a, b, frame, limit, visit).revisit({}, front.root, front);
}

}  // namespace abut::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace abut::detail {

HWY_EXPORT(search_on_target);
HWY_EXPORT(open_on_target);
HWY_EXPORT(resume_on_target);

void search_pairs(const PlacedTree& a, const PlacedTree& b, SearchOrder order,
                  const SearchLimit& limit, const PairVisitor& visit) {
  if (order == SearchOrder::best_first) return search_in_waves(a, b, limit, visit);
  HWY_DYNAMIC_DISPATCH(search_on_target)(a, b, limit, visit);
}

std::size_t open_pair(const PlacedTree& a, const PlacedTree& b, const PairFrame& frame,
                      double reach, const OfferedBoxes& pair, Slots<OfferedBoxes>& inner) {
  return HWY_DYNAMIC_DISPATCH(open_on_target)(a, b, frame, reach, pair, inner);
}

void resume_search(const PlacedTree& a, const PlacedTree& b, const SearchLimit& limit,
                   SearchFront& front, const PairVisitor& visit) {
  HWY_DYNAMIC_DISPATCH(resume_on_target)(a, b, limit, front, visit);
}

}  // namespace abut::detail
#endif
