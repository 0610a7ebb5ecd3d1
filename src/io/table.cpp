#include "io/table.hpp"

#include <algorithm>

#include "io/named_columns.hpp"
#include "io/readers.hpp"

namespace abut::detail::io {

namespace {

// Numbers that cannot be a part of a pose. Others, such as "yaw", are not silently left out.
constexpr std::string_view label_columns =
    "t time timestamp stamp date step frame sample index i n no nr id row pose point name label "
    "note notes comment comments remark remarks unnamed0";

// What stands in a table of the right width, and is no coordinate.
constexpr std::string_view no_coordinates =
    "roll pitch yaw heading rx ry rz qw qx qy qz rotx roty rotz alpha beta gamma phi theta psi "
    "azimuth rad t time timestamp step frame index id";

// "pose.Position.X (mm)" and "position_x_mm" become "positionx", and "q_RS_w" becomes "qw".
std::string plain_name(std::string_view cell) {
  cell = cell.substr(0, max_name_bytes);
  cell = trimmed(cell.substr(0, cell.find_first_of("([/")));
  cell.remove_prefix(cell.substr(0, cell.rfind('.')).rfind('.') + 1);
  const std::size_t gap = cell.find_last_of("_ ");
  if (gap != std::string_view::npos && is_among(cell.substr(gap + 1), "mm cm m in s rad")) {
    cell = cell.substr(0, gap);
  }
  if (cell.size() > 4 && (cell.starts_with("p_") || cell.starts_with("q_")) &&
      cell.end()[-2] == '_') {
    return {cell.front(), lower_case(cell.back())};
  }
  std::string name;
  for (const char c : cell) {
    if (is_letter(c) || is_digit(c)) name += lower_case(c);
  }
  return name;
}

bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

bool is_in_degrees(std::string_view name) {
  return contains(lower_case(name), "deg") || contains(name, "°");
}

// As "NACA 2412" is, and "O.5 1" is not.
bool is_prose(const Row& row) {
  const std::string_view first = row.cells[0];
  return row.separator == ' ' && first.size() > 2 && !is_number(first) &&
         std::all_of(first.begin(), first.begin() + 3, is_letter);
}

bool is_no_coordinate(std::string_view cell) {
  const std::string name = plain_name(cell);
  return is_among(name, no_coordinates) || is_in_degrees(cell) || contains(name, "angle") ||
         contains(name, "euler") || name.starts_with("rotation") || name.starts_with("orientation");
}

// As most words of a title are, and most names of a pose's columns are not.
bool is_plain_word(std::string_view word) {
  return word.size() > 2 && std::all_of(word.begin(), word.end(), is_letter) &&
         (word.size() < 4 || !contains("wxyz", lower_case(word.substr(word.size() - 1))));
}

bool may_group_thousands(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  const std::size_t first = cell.find_first_of("0123456789");
  return comma + 4 == cell.size() && first < comma && comma - first <= 3 && cell[first] != '0';
}

}  // namespace

bool Table::next() {
  values_.clear();
  const std::optional<std::string_view> line = text_.next_line();
  if (!line) {
    if (!in_data_ && doubtful_title_) adopt_header();
    if (doubtful_number_ && !has_decimal_commas_) {
      text_.input().fail_at(doubtful_number_->first, doubtful_number_->second);
    }
    return false;
  }
  row_ = split_row(*line);
  if (row_.cells.size() > max_row_cells) {
    text_.fail("it has more than the limit of {} cells", max_row_cells);
  }
  if (!in_data_) {
    if (passes_as_heading()) return true;
    adopt_header();
    in_data_ = true;
  }
  if (row_.cells.empty()) return true;
  // Where tabs do more than align, they leave cells empty.
  if (header_ && row_.separator == ' ' && row_.cells.size() < header_->names.size() &&
      contains(*line, "\t")) {
    row_ = split_row(*line, '\t');
  }
  header_ ? read_by_header(*header_) : read_in_order();
  return true;
}

bool Table::Heading::is_sentence() const {
  const auto is_word = [](std::string_view name) {
    return is_plain_word(name) && !is_no_coordinate(name);
  };
  return is_spaced && 2 * std::ranges::count_if(names, is_word) >= std::ssize(names);
}

std::vector<Table::Label> Table::labels() const {
  std::vector<Label> found;
  for (std::size_t cell = 0; header_ && cell < row_.cells.size(); ++cell) {
    if (!header_->uses(cell)) found.push_back({cell, header_->names[cell], row_.cells[cell]});
  }
  return found;
}

Table::Heading Table::heading_of(const Row& row, bool is_comment) const {
  Heading heading = {.names = {row.cells.begin(), row.cells.end()},
                     .line = text_.line_number(),
                     .is_comment = is_comment,
                     .is_spaced = row.separator == ' '};
  heading.cells.resize(layout_.columns.size());
  for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
    const std::string name = plain_name(row.cells[cell]);
    for (std::size_t column = 0; column < layout_.columns.size(); ++column) {
      if (!is_among(name, layout_.columns[column])) continue;
      heading.cells[column] = cell;
      ++heading.known;
    }
  }
  return heading;
}

// Above the data, the line that names the most columns is the header.
bool Table::passes_as_heading() {
  const bool is_comment = row_.cells.empty();
  Heading heading = heading_of(is_comment ? split_row(row_.comment) : row_, is_comment);
  const bool has_numbers = std::any_of(row_.cells.begin(), row_.cells.end(), is_number);
  if (has_numbers && ((header_ && !header_->is_comment) || !is_prose(row_))) {
    const auto word = std::find_if(row_.cells.begin(), row_.cells.end(), [](std::string_view cell) {
      return !cell.empty() && !is_number(cell);
    });
    if (header_ || word == row_.cells.end()) return false;
    if (!doubtful_title_) doubtful_title_ = {heading.line, shown(*word) + " is not a number"};
    return true;
  }
  const std::size_t least = is_comment ? layout_.required : 2;
  const auto merit = [](const Heading& h) { return std::pair(!h.is_comment, h.known); };
  if (heading.known >= least && (!header_ || merit(heading) >= merit(*header_))) {
    header_ = std::move(heading);
    doubtful_title_.reset();
  } else if (heading.names.size() == layout_.required) {
    if (std::ranges::any_of(heading.names, is_no_coordinate) && !heading.is_sentence())
      short_header_ = std::move(heading);
  } else if (heading.names.size() == layout_.columns.size() && !heading.is_sentence()) {
    unknown_header_ = std::move(heading);
  }
  return true;
}

void Table::adopt_header() {
  if (doubtful_title_) text_.input().fail_at(doubtful_title_->first, doubtful_title_->second);
  if (header_ && header_->names.size() != row_.cells.size()) {
    // Words such as "(mm)" or "columns:" may stand among the names. But a comment that names only
    // x and y may be a sentence about them.
    if (header_->known == row_.cells.size() &&
        (header_->is_comment ? header_->known > layout_.required : header_->is_spaced)) {
      header_ = without_other_words(*header_);
    } else if (header_->is_comment) {
      header_.reset();
    }
  }
  // Rotations come in several orders, so names that we do not know cannot be passed over.
  if (!header_) header_ = row_.cells.size() > layout_.required ? unknown_header_ : short_header_;
  if (header_) check_header(*header_);
}

Table::Heading Table::without_other_words(const Heading& header) const {
  Row names;
  for (std::size_t cell = 0; cell < header.names.size(); ++cell) {
    const std::string& name = header.names[cell];
    if (header.uses(cell)) {
      names.cells.emplace_back(name);
    } else if (is_in_degrees(name)) {
      fail_header(header, "has degrees");
    }
  }
  Heading shorter = heading_of(names, header.is_comment);
  shorter.line = header.line;
  return shorter;
}

void Table::check_header(const Heading& header) const {
  const std::size_t found = header.found();
  if (found < header.known) fail_header(header, "names a column twice");
  const std::size_t needed = found > layout_.required ? layout_.columns.size() : layout_.required;
  for (std::size_t column = 0; column < needed; ++column) {
    std::string_view names = layout_.columns[column];
    const std::optional<std::size_t> cell = header.cells[column];
    if (!cell) fail_header(header, "has no column " + shown(take_word(names)));
    if (is_in_degrees(header.names[*cell])) fail_header(header, "has degrees");
  }
}

void Table::check_unused_cells(const Heading& header) const {
  const bool is_complete = header.found() == layout_.columns.size();
  for (std::size_t cell = 0; cell < row_.cells.size(); ++cell) {
    if (header.uses(cell) || !is_number(row_.cells[cell])) continue;
    const std::string name = plain_name(header.names[cell]);
    if (is_complete ? name == "z" : !name.empty() && !is_among(name, label_columns)) {
      fail_header(header, "has the unknown column " + shown(header.names[cell]));
    }
  }
}

void Table::fail_header(const Heading& header, std::string_view cause) const {
  text_.input().fail_at(header.line,
                        fmt::format("the header {}: a row is {}", cause, layout_.description));
}

void Table::read_in_order() {
  std::span<const std::string_view> cells = row_.cells;
  for (const std::string_view cell : cells) {
    if (cell.empty()) text_.fail("column {} is empty", values_.size() + 1);
    add_value(cell);
  }
  if (cells.size() != layout_.required && cells.size() != layout_.columns.size()) {
    text_.fail("it has {} number{}, and a row is {}", cells.size(), cells.size() == 1 ? "" : "s",
               layout_.description);
  }
}

void Table::read_by_header(const Heading& header) {
  // Tables that were joined repeat their header.
  if (std::equal(row_.cells.begin(), row_.cells.end(), header.names.begin(), header.names.end())) {
    return;
  }
  if (row_.cells.size() > header.names.size()) {
    text_.fail("it has {} cells, and the header has {}", row_.cells.size(), header.names.size());
  }
  check_unused_cells(header);
  const auto cell_of = [&](std::optional<std::size_t> cell) {
    return cell && *cell < row_.cells.size() ? row_.cells[*cell] : std::string_view();
  };
  const bool is_full =
      std::any_of(header.cells.begin() + std::ptrdiff_t(layout_.required), header.cells.end(),
                  [&](auto cell) { return !cell_of(cell).empty(); });
  for (const auto cell :
       std::span(header.cells).first(is_full ? header.cells.size() : layout_.required)) {
    if (cell_of(cell).empty())
      text_.fail("column {} is empty", shown(header.names[cell.value_or(0)]));
    add_value(cell_of(cell));
  }
}

void Table::add_value(std::string_view cell) {
  values_.push_back(text_.number(cell));
  if (!contains(cell, ",")) return;
  if (row_.separator != ',' || !may_group_thousands(cell)) {
    has_decimal_commas_ = true;
  } else if (!doubtful_number_) {
    doubtful_number_ = {text_.line_number(),
                        shown(cell) +
                            " may have a decimal comma or a separator of thousands: "
                            "write it with a point, or without the comma"};
  }
}

std::vector<double> read_named_columns(const std::filesystem::path& path,
                                       std::span<const std::string> names) {
  constexpr std::size_t max_values = 500'000'000;
  std::vector<std::string> plain_names;
  std::string description;
  for (const std::string& name : names) {
    plain_names.push_back(plain_name(name));
    description += (description.empty() ? "" : ",") + name;
  }
  const std::vector<std::string_view> columns(plain_names.begin(), plain_names.end());
  Input input(path);
  require_text(input);
  Table table(input, {columns, columns.size(), description});
  std::vector<double> values;
  while (table.next()) {
    values.insert(values.end(), table.values().begin(), table.values().end());
    if (values.size() > max_values)
      input.fail("it has more than the limit of {} numbers", max_values);
  }
  if (values.empty()) input.fail("it has no rows: a row is {}", description);
  return values;
}

}  // namespace abut::detail::io
