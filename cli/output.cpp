#include "output.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "abut/error.hpp"

namespace abut::cli {

namespace {

[[noreturn]] void fail_to_write() {
  throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void report(std::string_view message) {
  std::fputs(fmt::format("abut: {}\n", printable(message)).c_str(), stderr);
}

std::string printable(std::string_view text) {
  std::u32string letters = utf8::utf8to32(utf8::replace_invalid(text));
  const auto is_control = [](char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0); };
  std::replace_if(letters.begin(), letters.end(), is_control, U'?');
  return utf8::utf32to8(letters);
}

void print_field(std::string_view label, std::string_view value) {
  print(fmt::format("{:<14}{}\n", label, printable(value)));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string first_few(std::span<const std::size_t> numbers) {
  constexpr std::size_t most_listed = 10;
  std::string list;
  for (std::size_t i = 0; i < std::min(numbers.size(), most_listed); ++i) {
    list += fmt::format("{}{}", i == 0 ? "" : ", ", numbers[i]);
  }
  if (numbers.size() > most_listed)
    list += fmt::format(" and {} more", numbers.size() - most_listed);
  return list;
}

// Adding zero turns -0 into 0.
std::string rounded(double value) { return fmt::format("{:.9g}", value + 0.0); }

std::string rounded(const Vec2& point) {
  return fmt::format("({}, {})", rounded(point.x), rounded(point.y));
}

std::string rounded(const Vec3& point) {
  return fmt::format("({}, {}, {})", rounded(point.x), rounded(point.y), rounded(point.z));
}

}  // namespace abut::cli
