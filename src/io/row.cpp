#include "io/row.hpp"

#include "io/text.hpp"

namespace abut::detail::io {

namespace {

// The first place outside double quotes where `matches(rest of the text)`, or the text's size.
template <class Test>
std::size_t find_unquoted(std::string_view text, const Test& matches) {
  bool in_quotes = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_quotes = !in_quotes;
    if (!in_quotes && matches(text.substr(i))) return i;
  }
  return text.size();
}

// A spreadsheet's failed formula must not turn its row into a comment.
bool starts_comment(std::string_view text) {
  if (text.front() != '#') return false;
  constexpr std::size_t longest_failure = 32;
  text = text.substr(0, longest_failure);
  const std::string_view cell = text.substr(0, text.find_first_of(",; \t"));
  const bool is_capitals = std::none_of(cell.begin(), cell.end(), [](char c) { return c >= 'a'; });
  return !(is_among(cell, "#n/a #nv") ||
           (is_capitals && (cell.ends_with('!') || cell.ends_with('?'))));
}

std::string_view bare(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  cell = trimmed(cell);
  if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"')) {
    cell = trimmed(cell.substr(1, cell.size() - 2));
  }
  while (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
  while (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  return cell;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  const auto separates = [&](std::string_view rest) {
    return separator == ' ' ? is_space(rest.front()) : rest.front() == separator;
  };
  std::vector<std::string_view> cells;
  while (!text.empty()) {
    if (cells.size() > max_row_cells) return cells;
    const std::size_t end = find_unquoted(text, separates);
    if (end > 0 || separator != ' ') cells.push_back(bare(text.substr(0, end)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool are_numbers(const std::vector<std::string_view>& cells) {
  return std::all_of(cells.begin(), cells.end(),
                     [](std::string_view cell) { return cell.empty() || parse_number(cell); });
}

char separator_of(std::string_view text) {
  const auto has = [&](char c) {
    return contains(text, {&c, 1}) &&
           find_unquoted(text, [&](std::string_view rest) { return rest[0] == c; }) < text.size();
  };
  if (has(';')) return ';';
  if (has(' ') || has('\t')) {
    const std::vector<std::string_view> words = split(text, ' ');
    const auto is_cut = [](std::string_view word) { return word.starts_with(','); };
    if (words.size() > 1 && are_numbers(words) &&
        std::none_of(words.begin(), words.end(), is_cut)) {
      return ' ';
    }
  }
  if (has('\t') && !contains(text, ",\t") && !contains(text, "\t,")) return '\t';
  return has(',') ? ',' : ' ';
}

}  // namespace

Row split_row(std::string_view line, std::optional<char> separator) {
  Row row;
  const std::size_t hash = contains(line, "#") ? find_unquoted(line, starts_comment) : line.size();
  row.has_comment = hash < line.size();
  if (row.has_comment) row.comment = trimmed(line.substr(hash + 1));
  row.separator = separator ? *separator : separator_of(trimmed(line.substr(0, hash)));
  row.cells = split(line.substr(0, hash), row.separator);
  // A spreadsheet puts a comment with a comma in quotes.
  if (!row.cells.empty() && row.cells[0].starts_with('#') && starts_comment(row.cells[0])) {
    return {.comment = trimmed(row.cells[0].substr(1)), .has_comment = true};
  }
  return row;
}

std::size_t count_numbers(std::string_view line) {
  std::vector<std::string_view> cells = split_row(line).cells;
  std::erase(cells, "");
  return are_numbers(cells) ? cells.size() : 0;
}

}  // namespace abut::detail::io
