#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "abut/field.hpp"
#include "math/bounds.hpp"

namespace abut::detail {

/// A node's plane, its row in that and its column in that: the order of memory.
using NodeIndex = std::array<std::size_t, 3>;

/// The nodes from `begin` up to `end`.
struct Block {
  NodeIndex begin = {};
  NodeIndex end = {};

  [[nodiscard]] std::size_t length(std::size_t level) const { return end[level] - begin[level]; }
  [[nodiscard]] std::size_t size() const { return length(0) * length(1) * length(2); }

  /// Calls `visit` with the first node of each row.
  template <class Visit>
  void for_rows(const Visit& visit) const {
    for (std::size_t plane = begin[0]; plane < end[0]; ++plane) {
      for (std::size_t row = begin[1]; row < end[1]; ++row) visit(NodeIndex{plane, row, begin[2]});
    }
  }
  template <class Visit>
  void for_nodes(const Visit& visit) const {
    for_rows([&](NodeIndex node) {
      for (; node[2] < end[2]; ++node[2]) visit(node);
    });
  }
};

/// A ball that holds some nodes, whatever the rounding.
struct NodeBall {
  explicit NodeBall(const Bounds& box)
      : middle(centre(box)),
        radius(safe_norm(box.max - middle) + 0x1p-36 * max_abs(box) + 0x1p-1020) {}

  Vec3 middle;
  double radius;
};

/// A grid that has been checked, with its axes in the order of memory.
class Nodes {
 public:
  /// Throws InvalidInput.
  explicit Nodes(const Grid& grid);

  /// The world's axis along which planes (level 0), rows (1) or columns (2) follow each other.
  [[nodiscard]] int axis(std::size_t level) const { return axes_[level]; }
  [[nodiscard]] std::span<const double> coordinates(std::size_t level) const {
    return coordinates_[axes_[level]];
  }
  [[nodiscard]] const Block& all() const { return all_; }

  [[nodiscard]] Vec3 point(const NodeIndex& node) const {
    return {coordinates_[0][node[levels_[0]]], coordinates_[1][node[levels_[1]]],
            coordinates_[2][node[levels_[2]]]};
  }
  /// In the caller's arrays.
  [[nodiscard]] std::size_t place(const NodeIndex& node) const {
    return (node[0] * all_.end[1] + node[1]) * all_.end[2] + node[2];
  }

  /// Of a block that is not empty.
  [[nodiscard]] Bounds box(const Block& block) const {
    return {point(block.begin), point({block.end[0] - 1, block.end[1] - 1, block.end[2] - 1})};
  }
  /// The block's nodes whose coordinate at a level is from `low` to `high`, as a begin and an end.
  [[nodiscard]] std::array<std::size_t, 2> between(const Block& block, std::size_t level,
                                                   double low, double high) const;
  /// The block's nodes in a box.
  [[nodiscard]] Block within(const Block& block, const Bounds& region) const;
  /// Cuts a block of several nodes across its longest side, leaving pairs of nodes together.
  [[nodiscard]] std::array<Block, 2> halves(const Block& block) const;

  /// Offers a block to `settle(block)`, and each of its halves in turn if that gives false.
  /// One of at most `few` nodes goes to `finish(block)` instead.
  template <class Settle, class Finish>
  void divide(const Block& block, std::size_t few, const Settle& settle,
              const Finish& finish) const {
    if (settle(block)) return;
    if (block.size() <= few) return finish(block);
    for (const Block& half : halves(block)) divide(half, few, settle, finish);
  }

 private:
  std::array<std::vector<double>, 3> coordinates_;
  std::array<int, 3> axes_;
  std::array<std::size_t, 3> levels_;
  Block all_;
};

/// A byte for each node of a block.
class Marks {
 public:
  /// All are then zero.
  void reset(const Block& block) {
    block_ = block;
    bytes_.assign(block.size(), 0);
  }

  [[nodiscard]] const Block& block() const { return block_; }
  /// Those of a row follow each other.
  [[nodiscard]] std::uint8_t& operator[](const NodeIndex& node) {
    const std::size_t row =
        (node[0] - block_.begin[0]) * block_.length(1) + node[1] - block_.begin[1];
    return bytes_[row * block_.length(2) + node[2] - block_.begin[2]];
  }
  void set(const Block& part);
  [[nodiscard]] bool any(const Block& part);

 private:
  Block block_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace abut::detail
