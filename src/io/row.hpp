#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace abut::detail::io {

/// A longer row is cut off after one cell more.
inline constexpr std::size_t max_row_cells = 100'000;

/// One line of a table, as people and spreadsheets write it.
struct Row {
  /// Without quotes and outer spaces. Empty ones at the end are dropped.
  std::vector<std::string_view> cells;
  /// What follows a '#'.
  std::string_view comment;
  bool has_comment = false;
  /// ';', '\t', ',' or ' '.
  char separator = ' ';
};

/// Unless it is given, the separator is a semicolon if there is one, else a tab or spaces between
/// numbers (which may then have decimal commas), else a comma.
Row split_row(std::string_view line, std::optional<char> separator = std::nullopt);

/// How many cells a line has if all that are filled are numbers, or else zero.
std::size_t count_numbers(std::string_view line);

}  // namespace abut::detail::io
