#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace abut::detail {

/// Memory that is taken and given back like a stack. It uses the caller's buffer, and turns to the
/// heap only when that is full.
class Arena {
  struct Chunk {
    Chunk* previous;
    /// In this chunk and those before it.
    std::size_t heap_bytes;
    std::size_t size;
  };

 public:
  struct Mark {
    Chunk* chunk;
    std::byte* top;
    std::byte* end;
  };

  /// The buffer is aligned to eight bytes.
  explicit Arena(std::span<std::byte> buffer)
      : start_{nullptr, buffer.data(), buffer.data() + buffer.size()}, now_(start_) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    clear();
    if (spare_ != nullptr) ::operator delete(spare_);
  }

  /// Room for `count` objects, not initialised.
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the objects may be pointers
    const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
    if (bytes > static_cast<std::size_t>(now_.end - now_.top)) [[unlikely]] {
      grow(bytes);
    }
    void* const place = now_.top;
    now_.top += bytes;
    return static_cast<T*>(place);
  }

  template <class T>
  std::span<T> filled(std::size_t count, const T& value) {
    T* const items = allocate<T>(count);
    std::fill_n(items, count, value);
    return {items, count};
  }

  [[nodiscard]] Mark mark() const { return now_; }

  /// Gives back all that was taken since the mark.
  void release(const Mark& mark) {
    while (now_.chunk != mark.chunk) {
      Chunk* const spent = now_.chunk;
      now_.chunk = spent->previous;
      ::operator delete(std::exchange(spare_, spent));
    }
    now_ = mark;
  }

  void clear() { release(start_); }

  /// How many bytes are taken or passed over.
  [[nodiscard]] std::size_t used() const {
    const auto own = static_cast<std::size_t>(start_.end - start_.top);
    const std::size_t whole = now_.chunk != nullptr ? own + now_.chunk->heap_bytes : own;
    return whole - static_cast<std::size_t>(now_.end - now_.top);
  }

 private:
  static constexpr std::size_t alignment = 8;
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

  [[gnu::noinline]] void grow(std::size_t bytes) {
    std::size_t size = sizeof(Chunk) + std::max(bytes, chunk_bytes);
    const bool reuses = spare_ != nullptr && spare_->size >= size;
    if (reuses) size = spare_->size;
    auto* const memory =
        static_cast<std::byte*>(reuses ? std::exchange(spare_, nullptr) : ::operator new(size));
    const std::size_t before = now_.chunk != nullptr ? now_.chunk->heap_bytes : 0;
    now_ = {new (memory) Chunk{now_.chunk, before + size, size}, memory + sizeof(Chunk),
            memory + size};
  }

  Mark start_;
  Mark now_;
  /// The last chunk given back, so that work at a chunk's edge does not allocate at each step.
  Chunk* spare_ = nullptr;
};

}  // namespace abut::detail
