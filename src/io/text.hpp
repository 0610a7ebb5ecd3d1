#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "abut/geometry.hpp"
#include "io/input.hpp"

// Lines, words and numbers. Nothing here depends on the locale.
namespace abut::detail::io {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;
/// Longer names are cut, since one name may be copied or searched for every later line.
inline constexpr std::size_t max_name_bytes = 1024;

/// What programs and transfers leave behind the end of a file: zeros, Ctrl-Z and line ends.
inline constexpr std::string_view padding_bytes("\0\x1a \t\r\n", 6);

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return lower_case(c) >= 'a' && lower_case(c) <= 'z'; }
std::string lower_case(std::string_view text);

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Whether `word` is the lower-case `keyword`, in any case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                    [](char a, char b) { return lower_case(a) == b; });
}

/// Whether `word` is one of the space-separated `keywords`.
bool is_among(std::string_view word, std::string_view keywords);

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view without_plus(std::string_view word) {
  return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

constexpr std::string_view without_padding(std::string_view bytes) {
  return bytes.substr(0, bytes.find_last_not_of(padding_bytes) + 1);
}

/// The text before any '#'.
constexpr std::string_view without_comment(std::string_view text) {
  return text.substr(0, text.find('#'));
}

/// Removes the first word from `text` and returns it. It is empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
  std::size_t start = 0;
  while (start < text.size() && is_space(text[start])) ++start;
  std::size_t end = start;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view word(text.data() + start, end - start);
  text.remove_prefix(end);
  return word;
}

/// Text from a file for a message: in quotes, shortened, valid UTF-8.
std::string shown(std::string_view text);

/// The double nearest to a word, which may have a plus sign, a decimal comma or a D exponent.
std::optional<double> parse_number(std::string_view word);

inline std::optional<std::int64_t> parse_integer(std::string_view word) {
  word = without_plus(word);
  std::int64_t value = 0;
  const char* end = word.data() + word.size();
  const auto parsed = std::from_chars(word.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

/// Reads lines that end in LF, CRLF or CR, and names the current one in every refusal.
class TextReader {
 public:
  explicit TextReader(Input& input) : input_(input) {}

  /// The next line, without its end. Valid until the next call.
  std::optional<std::string_view> next_line();
  /// The next line that holds more than a comment, without its comment.
  std::optional<std::string_view> next_content();

  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  /// Whether the file stops in the current line, without a line end.
  [[nodiscard]] bool line_is_unfinished() const { return line_is_unfinished_; }
  /// Whether the current line ends in a CR alone.
  [[nodiscard]] bool line_ends_in_return() const { return line_ends_in_return_; }
  [[nodiscard]] Input& input() const { return input_; }

  /// It may be NaN or infinite. A file may use points or commas as decimal marks, but not both,
  /// since one of them would then separate thousands.
  double any_number(std::string_view word);
  /// Finite and within `max_coordinate`.
  double number(std::string_view word);
  [[nodiscard]] std::int64_t integer(std::string_view word) const;
  /// Takes three numbers from `text`, which `read` converts.
  Vec3 take_point(std::string_view& text,
                  double (TextReader::*read)(std::string_view) = &TextReader::number);

  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<const Values&...> cause,
                         const Values&... values) const {
    input_.fail_at(line_number_, fmt::format(cause, values...));
  }

 private:
  void note_decimal_mark(std::string_view word, char mark);

  Input& input_;
  std::size_t line_number_ = 0;
  bool line_is_unfinished_ = false;
  bool line_ends_in_return_ = false;
  char decimal_mark_ = 0;
  std::size_t decimal_mark_line_ = 0;
};

/// The words of OFF or PLY, whose records mostly stand on a line each, but need not.
class WordReader {
 public:
  explicit WordReader(TextReader& text) : text_(text) {}

  /// Moves to the next line that has a word. False at the end of the file.
  bool next_line() {
    rest_ = text_.next_content().value_or("");
    return !rest_.empty();
  }
  /// The same, but only if the current line has no word left.
  bool find_word() { return !rest_.empty() || next_line(); }
  /// Empty at the end of the line, or with `across_lines`, of the file.
  std::string_view take(bool across_lines) {
    if (across_lines) find_word();
    return take_word(rest_);
  }
  /// Gives back the end of the word that was just taken.
  void put_back(std::size_t count) { rest_ = {rest_.data() - count, rest_.size() + count}; }

 private:
  TextReader& text_;
  std::string_view rest_;
};

}  // namespace abut::detail::io
