#include "runtime/workspace.hpp"

#include <array>
#include <atomic>
#include <new>

namespace abut::detail {
namespace {

// Atomic flags, since a fork could leave a mutex locked for ever.
struct alignas(64) WorkspaceSlot {
  std::atomic<bool> is_lent;
  std::byte* memory;
};

constexpr std::size_t slot_count = 256;
std::array<WorkspaceSlot, slot_count> workspace_slots;
alignas(64) std::array<std::array<std::byte, Workspace::bytes>, 2> static_blocks;

bool take_slot(std::size_t slot) {
  return !workspace_slots[slot].is_lent.exchange(true, std::memory_order_acquire);
}

// Gives `slot_count` if none is free. A thread tries its last one first, which its cache holds.
std::size_t take_free_slot() {
  thread_local std::size_t last = 0;
  if (take_slot(last)) return last;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (take_slot(slot)) return last = slot;
  }
  return slot_count;
}

void give_back_slot(std::size_t slot) {
  workspace_slots[slot].is_lent.store(false, std::memory_order_release);
}

std::byte* block_of(std::size_t slot) {
  if (slot < static_blocks.size()) return static_blocks[slot].data();
  if (slot == slot_count) return new std::byte[Workspace::bytes];
  std::byte*& kept = workspace_slots[slot].memory;
  if (kept == nullptr) kept = new (std::nothrow) std::byte[Workspace::bytes];
  if (kept != nullptr) return kept;
  give_back_slot(slot);
  throw std::bad_alloc();
}

}  // namespace

Workspace::Workspace() : slot_(take_free_slot()), memory_(block_of(slot_)) {}

Workspace::~Workspace() {
  if (slot_ < slot_count) {
    give_back_slot(slot_);
  } else {
    delete[] memory_;
  }
}

}  // namespace abut::detail
