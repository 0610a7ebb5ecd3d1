#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "number/real.hpp"

namespace abut::detail {

/// The steps of a computation in an order that puts operands first. While it lives, ask nothing of
/// any number, and make no other list.
class NodeList {
 public:
  explicit NodeList(Reals& reals) : reals_(reals) {
    const std::size_t most = reals.nodes_.used() / sizeof(Node);
    reals.make_room(most * working_bytes + register_bytes);
    mark_ = memory().mark();
    nodes_ = memory().allocate<Node*>(most);
  }
  NodeList(const NodeList&) = delete;
  NodeList& operator=(const NodeList&) = delete;
  ~NodeList() { memory().release(mark_); }

  /// Lists the node after its operands, unless `is_leaf` says to go no further there.
  template <class IsLeaf>
  void add(Node& node, const IsLeaf& is_leaf) {
    if (holds(node)) return;
    if (!is_leaf(node)) for_each_operand(node, [&](Node& operand) { add(operand, is_leaf); });
    node.place = size_;
    nodes_[size_++] = &node;
  }

  /// Each node's `place` is its index here.
  [[nodiscard]] std::span<Node* const> nodes() const { return {nodes_, size_}; }

  /// Memory that lives as long as the list.
  Arena& memory() { return reals_.evaluations_; }

 private:
  /// What the list and its users take for each node.
  static constexpr std::size_t working_bytes = 28;
  /// And for the few values that are in use at one time.
  static constexpr std::size_t register_bytes = std::size_t{16} << 10;

  [[nodiscard]] bool holds(const Node& node) const {
    return node.place < size_ && nodes_[node.place] == &node;
  }

  Reals& reals_;
  Arena::Mark mark_{};
  Node** nodes_;
  std::uint32_t size_ = 0;
};

}  // namespace abut::detail
