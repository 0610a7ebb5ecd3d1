#include "io/text.hpp"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <cmath>

#include "math/checks.hpp"

namespace abut::detail::io {

namespace {

std::optional<double> parse_plain_number(std::string_view word) {
  double value = 0;
  const char* end = word.data() + word.size();
  const auto parsed = fast_float::from_chars(word.data(), end, value);
  // Some versions of fast_float report a range error beside the right zero or infinity.
  if (parsed.ec == std::errc::invalid_argument || parsed.ptr != end) return std::nullopt;
  return value;
}

std::optional<double> parse_respelled_number(std::string_view word) {
  constexpr std::string_view minus_sign = "\xe2\x88\x92";
  std::string plain(without_plus(word));
  if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), 1, '-');
  if (plain.ends_with(',')) return std::nullopt;
  // How Microsoft's C library once printed what is not finite.
  if (contains(plain, ".#QNAN") || contains(plain, ".#IND")) plain = "nan";
  for (char& c : plain) {
    if (c == ',') c = '.';
    if (c == 'D' || c == 'd') c = 'e';
  }
  return parse_plain_number(plain);
}

// Where the first line of `text` ends, or its size.
std::size_t line_length(std::string_view text) {
  // Searching a short stretch at a time keeps a file without LF from being searched to its end.
  constexpr std::size_t stretch = 256;
  for (std::size_t start = 0; start < text.size(); start += stretch) {
    const std::string_view part = text.substr(start, stretch);
    const std::size_t feed = part.find('\n');
    const std::size_t end = std::min(feed, part.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return start + end;
  }
  return text.size();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

bool is_among(std::string_view word, std::string_view keywords) {
  while (!keywords.empty()) {
    if (is_keyword(word, take_word(keywords))) return true;
  }
  return false;
}

std::string shown(std::string_view text) {
  constexpr std::size_t most = 40;
  std::string start = utf8::replace_invalid(text.substr(0, most));
  std::replace_if(
      start.begin(), start.end(), [](unsigned char c) { return c < ' '; }, '?');
  return fmt::format("'{}{}'", start, text.size() > most ? "..." : "");
}

std::optional<double> parse_number(std::string_view word) {
  const std::optional<double> plain = parse_plain_number(word);
  return plain ? plain : parse_respelled_number(word);
}

std::optional<std::string_view> TextReader::next_line() {
  // CR CR LF is what writing CRLF through a Windows text stream gives.
  constexpr std::string_view longest_end = "\r\r\n";
  for (std::size_t wanted = 256;;) {
    std::string_view ahead = input_.peek(wanted);
    if (ahead.empty()) return std::nullopt;
    const std::size_t length = line_length(ahead);
    if (length > max_line_bytes) {
      input_.fail_at(line_number_ + 1,
                     fmt::format("it is longer than the limit of {} MiB", max_line_bytes >> 20));
    }
    if (length + longest_end.size() > ahead.size() && ahead.size() >= wanted) {
      wanted = 2 * ahead.size();
      continue;
    }
    ++line_number_;
    line_is_unfinished_ = length == ahead.size();
    if (length > 0 && (ahead[length - 1] == '\0' || ahead[length - 1] == '\x1a')) {
      // Old programs pad a file with zeros or end it with Ctrl-Z, and a line end may follow that.
      constexpr std::size_t most_padding = 4096;
      const std::string_view tail = input_.peek(length + most_padding);
      const bool is_last = tail.size() < length + most_padding &&
                           tail.find_first_not_of(padding_bytes, length) == std::string_view::npos;
      if (is_last) {
        input_.skip(tail.size());
        return without_padding(tail);
      }
      ahead = tail;
    }
    const std::string_view end = ahead.substr(length);
    const std::size_t end_size = end.starts_with(longest_end) ? 3 : end.starts_with("\r\n") ? 2 : 1;
    line_ends_in_return_ = end_size == 1 && end.starts_with('\r');
    input_.skip(length + std::min(end_size, end.size()));
    return ahead.substr(0, length);
  }
}

std::optional<std::string_view> TextReader::next_content() {
  while (const std::optional<std::string_view> line = next_line()) {
    const std::string_view content = trimmed(without_comment(*line));
    if (!content.empty()) return content;
  }
  return std::nullopt;
}

double TextReader::any_number(std::string_view word) {
  std::optional<double> value = parse_plain_number(word);
  if (!value) {
    value = parse_respelled_number(word);
    if (!value) fail("{} is not a number", shown(word));
    if (contains(word, ",")) note_decimal_mark(word, ',');
  }
  if (decimal_mark_ != '.' && contains(word, ".")) note_decimal_mark(word, '.');
  return *value;
}

double TextReader::number(std::string_view word) {
  const double value = any_number(word);
  if (!std::isfinite(value)) fail("{} is not a finite number", shown(word));
  if (!is_coordinate(value)) fail("{} is beyond the limit of {}", shown(word), max_coordinate);
  return value;
}

std::int64_t TextReader::integer(std::string_view word) const {
  if (const std::optional<std::int64_t> value = parse_integer(word)) return *value;
  if (word.empty()) fail("the line ends too soon");
  // Scripts print whole numbers as 3.0 or 3e+00.
  const std::optional<double> value = parse_plain_number(word);
  if (!value || *value != std::floor(*value)) fail("{} is not a whole number", shown(word));
  if (std::abs(*value) > 0x1p53) fail("{} is too large", shown(word));
  return static_cast<std::int64_t>(*value);
}

Vec3 TextReader::take_point(std::string_view& text, double (TextReader::*read)(std::string_view)) {
  std::array<double, 3> xyz{};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string_view word = take_word(text);
    if (word.empty()) fail("a vertex needs 3 coordinates, and this one has {}", i);
    xyz[i] = (this->*read)(word);
  }
  return {xyz[0], xyz[1], xyz[2]};
}

void TextReader::note_decimal_mark(std::string_view word, char mark) {
  if (decimal_mark_ == mark) return;
  if (decimal_mark_ != 0) {
    fail(
        "{} has '{}', and line {} has '{}' in a number: use one decimal mark, and no separator "
        "of thousands",
        shown(word), mark, decimal_mark_line_, decimal_mark_);
  }
  decimal_mark_ = mark;
  decimal_mark_line_ = line_number_;
}

}  // namespace abut::detail::io
