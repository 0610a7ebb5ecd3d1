#pragma once

#include <cstddef>
#include <span>

namespace abut::detail {

/// Memory for one query that would not fit on a small stack. Two blocks are static. Another is
/// allocated when more are in use at once than ever before, and is kept for later queries.
class Workspace {
 public:
  static constexpr std::size_t bytes = std::size_t{640} << 10;

  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// Not initialised, and aligned for any number.
  [[nodiscard]] std::span<std::byte> memory() const { return {memory_, bytes}; }

 private:
  std::size_t slot_;
  std::byte* memory_;
};

}  // namespace abut::detail
