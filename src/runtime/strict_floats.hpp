#pragma once

#include <cstdint>

namespace abut::detail {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing, whatever the
/// host program has set. Every public function that computes starts with one.
class StrictFloats {
 public:
  StrictFloats() : host_(read()) {
    if (!is_strict()) write((host_ & ~mode_bits) | strict_mode);
  }
  ~StrictFloats() {
    if (!is_strict()) write(host_);
  }
  StrictFloats(const StrictFloats&) = delete;
  StrictFloats& operator=(const StrictFloats&) = delete;

 private:
  // The memory clobbers keep loads of the input and stores of the result inside the scope.
#if defined(__x86_64__)
  using Register = std::uint32_t;
  static constexpr Register mode_bits = 0xffc0;
  static constexpr Register strict_mode = 0x1f80;

  static Register read() {
    Register value = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(value) : : "memory");
    return value;
  }
  static void write(Register value) { __asm__ volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#elif defined(__aarch64__)
  using Register = std::uint64_t;
  static constexpr Register mode_bits = 0x1c09f03;
  static constexpr Register strict_mode = 0;

  static Register read() {
    Register value = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(value) : : "memory");
    return value;
  }
  static void write(Register value) { __asm__ volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#else
  // Elsewhere the host must keep the default modes.
  using Register = std::uint32_t;
  static constexpr Register mode_bits = 0;
  static constexpr Register strict_mode = 0;

  static Register read() { return 0; }
  static void write(Register /*value*/) {}
#endif

  [[nodiscard]] bool is_strict() const { return (host_ & mode_bits) == strict_mode; }

  Register host_;
};

}  // namespace abut::detail
