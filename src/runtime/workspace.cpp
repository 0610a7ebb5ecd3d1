#include "runtime/workspace.hpp"

#include <array>
#include <atomic>

namespace abut::detail {
namespace {

// Only the pages that a query touches take up memory.
struct WorkspaceSlot {
  alignas(64) std::atomic<bool> is_lent;
  alignas(64) std::array<std::byte, Workspace::bytes> memory;
};

constexpr std::size_t slot_count = 32;
std::array<WorkspaceSlot, slot_count> workspace_slots;

// Gives `slot_count` if none is free. A thread tries its last one first, which its cache holds.
std::size_t take_slot() {
  thread_local std::size_t last = 0;
  for (std::size_t i = 0; i < slot_count; ++i) {
    const std::size_t slot = (last + i) % slot_count;
    if (!workspace_slots[slot].is_lent.exchange(true, std::memory_order_acquire))
      return last = slot;
  }
  return slot_count;
}

}  // namespace

Workspace::Workspace()
    : slot_(take_slot()),
      memory_(slot_ < slot_count ? workspace_slots[slot_].memory.data() : new std::byte[bytes]) {}

Workspace::~Workspace() {
  if (slot_ < slot_count) {
    workspace_slots[slot_].is_lent.store(false, std::memory_order_release);
  } else {
    delete[] memory_;
  }
}

}  // namespace abut::detail
