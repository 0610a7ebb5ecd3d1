#include "csv.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>

#include "output.hpp"

namespace abut::cli {

namespace {

// Alphabets, kana, ideographs and Hangul; not currency signs, or wide forms of '=' and the digits.
bool is_letter(char32_t c) {
  const char32_t small = c | 0x20;
  return (small >= 'a' && small <= 'z') || (c >= 0xc0 && c < 0x600) || (c >= 0x3041 && c < 0xd800);
}

// "MAR1", "sept 2", "True": the first word is a month or a truth value, or the start of one.
bool is_known_word(std::string text) {
  constexpr std::string_view known =
      " january february march april may june july august september october november december"
      " januar februar märz mrz mai juni juli oktober dezember janvier février mars avril juin"
      " juillet août septembre octobre novembre décembre enero abril agosto diciembre"
      " true false wahr falsch vrai faux verdadero falso";
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  const std::size_t end = std::min(text.find_first_of(" 0123456789-/.,:"), text.size());
  const std::string start = " " + text.substr(0, end);
  return end >= 3 && known.find(start) != std::string_view::npos;
}

}  // namespace

std::string cells(const Vec2& point) { return fmt::format("{},{}", point.x, point.y); }
std::string cells(const Vec3& point) { return fmt::format("{},{},{}", point.x, point.y, point.z); }

std::string text_cell(std::string_view text) {
  if (text.empty()) return "";
  const std::string safe = printable(text);
  const bool is_plain =
      is_letter(utf8::peek_next(safe.begin(), safe.end())) && !is_known_word(safe);
  std::string cell = is_plain ? "\"" : "\"'";
  for (const char c : safe) {
    // Where the list separator is a semicolon, a spreadsheet starts a new cell there.
    if (cell.back() == ';' && std::string_view("=+-@\" ").find(c) != std::string_view::npos)
      cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

}  // namespace abut::cli
