// A grid is filled tile by tile, so that the work needs a byte for each node of one tile and no
// more. Within a tile, blocks are halved until they are clear of the band or are small.

#include "field/fill.hpp"

#include <algorithm>
#include <cmath>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"
#include "tree/bounds_tree.hpp"

namespace abut::detail {
namespace {

// Rows are long, since each costs a ray.
constexpr NodeIndex tile_shape = {8, 32, 2048};
// The least nodes for which it pays to ask whether they are all beyond the band.
constexpr std::size_t worth_a_look = 48;

void require_entries(std::size_t size, const Nodes& nodes, std::string_view field) {
  if (size == nodes.all().size()) return;
  throw InvalidInput(std::string(field), "has " + std::to_string(size) + " entries for " +
                                             std::to_string(nodes.all().size()) + " nodes");
}

template <class Work>
void for_tiles(const Nodes& nodes, Threads threads, const Work& work) {
  const NodeIndex& shape = nodes.all().end;
  if (nodes.all().size() == 0) return;
  NodeIndex counts;
  for (std::size_t i = 0; i < 3; ++i) counts[i] = (shape[i] + tile_shape[i] - 1) / tile_shape[i];
  parallel_for(counts[0] * counts[1] * counts[2], 1, threads, [&](std::size_t number) {
    cancellation_point();
    const NodeIndex place = {number / counts[2] / counts[1], number / counts[2] % counts[1],
                             number % counts[2]};
    Block tile;
    for (std::size_t i = 0; i < 3; ++i) {
      tile.begin[i] = place[i] * tile_shape[i];
      tile.end[i] = std::min(shape[i], tile.begin[i] + tile_shape[i]);
    }
    work(tile);
  });
}

template <class Value>
void fill_block(const Nodes& nodes, const Block& block, std::span<Value> array, Value value) {
  if (array.empty()) return;
  block.for_rows([&](const NodeIndex& first) {
    std::fill_n(&array[nodes.place(first)], block.length(2), value);
  });
}

// As unsigned numbers, `no_body` comes after every body.
std::int32_t first_body(std::int32_t a, std::int32_t b) {
  return static_cast<std::uint32_t>(a) < static_cast<std::uint32_t>(b) ? a : b;
}

class BodyFinder {
 public:
  explicit BodyFinder(GridBodies bodies) : bodies_(bodies) {
    const Bounds space = grown({}, 8 * max_coordinate);
    std::vector<BoundsTree::Item> items(bodies.size());
    std::vector<Bounds> boxes(bodies.size());
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
      boxes[i] = {max(bodies[i]->bounds.min, space.min), min(bodies[i]->bounds.max, space.max)};
      items[i] = {centre(boxes[i]), i};
    }
    tree_ = BoundsTree(std::move(items), boxes);
  }

  // Visits the bodies whose bounds are within `reach` of a box, roughly from near to far. The
  // visits may shorten it.
  template <class Visit>
  void for_near(const Bounds& box, const double& reach, const Visit& visit) const {
    const auto is_near = [&](const Bounds& other) {
      return (1 - 0x1p-36) * safe_norm(gaps(box, other)) <= reach;
    };
    tree_.search(centre(box), is_near, [&](const BoundsTree::Item& item) {
      if (is_near(bodies_[item.index]->bounds)) visit(*bodies_[item.index]);
    });
  }

  // Calls `visit(body, marks)` with the inside of each body that may hold a node of the tile.
  template <class Visit>
  void for_insides(const Nodes& nodes, const Block& tile, const Visit& visit) const {
    Marks marks;
    for_near(nodes.box(tile), 0, [&](const GridBody& body) {
      const Block part = nodes.within(tile, body.bounds);
      if (part.size() == 0) return;
      marks.reset(part);
      body.mark_inside(nodes, marks);
      visit(body, marks);
    });
  }

 private:
  GridBodies bodies_;
  BoundsTree tree_;
};

// Nodes that are inside come first, body by body. The others then need no signs, so each brick of
// them can choose its own bodies.
class DistanceFiller {
 public:
  DistanceFiller(GridBodies bodies, const Nodes& nodes, double band, std::span<double> values,
                 std::span<std::int32_t> ids)
      : bodies_(bodies), nodes_(nodes), band_(band), values_(values), ids_(ids) {}

  void fill(const Block& tile) const {
    fill_block(nodes_, tile, values_, band_);
    fill_block(nodes_, tile, ids_, no_body);
    bodies_.for_insides(nodes_, tile,
                        [&](const GridBody& body, Marks& marks) { fill_inside(body, marks); });
    nodes_.divide(
        tile, Brick::most, [&](const Block& block) { return is_clear(block); },
        [&](const Block& block) { fill_outside(block); });
  }

 private:
  void offer(std::size_t place, double value, std::int32_t id) const {
    if (value > values_[place]) return;
    if (!ids_.empty()) ids_[place] = value < values_[place] ? id : first_body(id, ids_[place]);
    values_[place] = value;
  }

  // False if the body's surface may be within the band of a node.
  [[nodiscard]] bool is_beyond_band(const GridBody& body, const NodeBall& ball) const {
    const double reach = (1 + 0x1p-30) * (band_ + ball.radius) + body.error;
    return reach < infinity && std::abs(body.from_outside(ball.middle, reach)) > reach;
  }

  void fill_inside(const GridBody& body, Marks& marks) const {
    const auto for_marked = [&](const Block& block, const auto& visit) {
      block.for_rows([&](NodeIndex node) {
        const std::uint8_t* const row = &marks[node];
        const std::size_t start = nodes_.place(node);
        for (std::size_t i = 0; i < block.length(2); ++i, ++node[2]) {
          if (row[i] != 0) visit(node, start + i);
        }
      });
    };
    const auto settle = [&](const Block& block) {
      if (block.size() < worth_a_look) return false;
      cancellation_point();
      if (!marks.any(block)) return true;
      if (!is_beyond_band(body, NodeBall(nodes_.box(block)))) return false;
      for_marked(block,
                 [&](const NodeIndex&, std::size_t place) { offer(place, -band_, body.id); });
      return true;
    };
    nodes_.divide(marks.block(), Brick::most, settle, [&](const Block& block) {
      Brick brick;
      for_marked(block, [&](const NodeIndex& node, std::size_t place) {
        brick.add(nodes_.point(node), place, band_);
      });
      if (brick.count == 0) return;
      body.measure_inside(brick);
      for (std::size_t i = 0; i < brick.count; ++i)
        offer(brick.places[i], std::max(brick.values[i], -band_), body.id);
    });
  }

  [[nodiscard]] bool is_clear(const Block& block) const {
    if (block.size() < worth_a_look) return false;
    cancellation_point();
    const Bounds box = nodes_.box(block);
    double reach = band_;
    bodies_.for_near(box, reach, [&](const GridBody& body) {
      if (!is_beyond_band(body, NodeBall(box))) reach = -1;
    });
    return reach > 0;
  }

  void fill_outside(const Block& block) const {
    Brick outside;
    block.for_nodes([&](const NodeIndex& node) {
      const std::size_t place = nodes_.place(node);
      if (!std::signbit(values_[place])) outside.add(nodes_.point(node), place, band_);
    });
    if (outside.count == 0) return;
    double greatest = band_;
    bodies_.for_near(nodes_.box(block), greatest, [&](const GridBody& body) {
      Brick brick = outside;
      body.measure_outside(brick);
      greatest = 0;
      for (std::size_t i = 0; i < brick.count; ++i) {
        offer(brick.places[i], brick.values[i], body.id);
        outside.values[i] = values_[brick.places[i]];
        greatest = std::max(greatest, outside.values[i]);
      }
    });
  }

  BodyFinder bodies_;
  const Nodes& nodes_;
  double band_;
  std::span<double> values_;
  std::span<std::int32_t> ids_;
};

}  // namespace

void require_band(double band) {
  require_number(band, "band");
  if (band <= 0) throw InvalidInput("band", "must be positive, not " + to_text(band));
}

void fill_distances(GridBodies bodies, const Nodes& nodes, double band, std::span<double> values,
                    std::span<std::int32_t> ids, Threads threads) {
  require_band(band);
  require_entries(values.size(), nodes, "values");
  if (!ids.empty()) require_entries(ids.size(), nodes, "ids");
  const DistanceFiller filler(bodies, nodes, band, values, ids);
  for_tiles(nodes, threads, [&](const Block& tile) { filler.fill(tile); });
}

void fill_mask(GridBodies bodies, const Nodes& nodes, std::span<std::uint8_t> mask,
               std::span<std::int32_t> ids, Threads threads) {
  require_entries(mask.size(), nodes, "mask");
  if (!ids.empty()) require_entries(ids.size(), nodes, "ids");
  const BodyFinder finder(bodies);
  for_tiles(nodes, threads, [&](const Block& tile) {
    fill_block<std::uint8_t>(nodes, tile, mask, 0);
    fill_block(nodes, tile, ids, no_body);
    finder.for_insides(nodes, tile, [&](const GridBody& body, Marks& marks) {
      marks.block().for_rows([&](const NodeIndex& first) {
        const std::span<const std::uint8_t> row(&marks[first], marks.block().length(2));
        const std::size_t start = nodes.place(first);
        std::ranges::transform(row, mask.subspan(start), &mask[start], std::bit_or<std::uint8_t>());
        for (std::size_t i = 0; !ids.empty() && i < row.size(); ++i) {
          if (row[i] != 0) ids[start + i] = first_body(body.id, ids[start + i]);
        }
      });
    });
  });
}

}  // namespace abut::detail
