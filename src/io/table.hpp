#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/row.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

/// The columns that a table should have.
struct Layout {
  /// For each column, the names that a header may give it, separated by spaces.
  std::span<const std::string_view> columns;
  /// A row has this many of the columns, or all.
  std::size_t required = 0;
  /// What a row should hold, for messages.
  std::string_view description;
};

/// Reads rows of numbers below any titles and header. A header that names the columns may order
/// them as it likes and add others.
class Table {
 public:
  Table(Input& input, const Layout& layout) : text_(input), layout_(layout) {}

  /// Moves to the next line, of any kind. False at the end.
  bool next();

  [[nodiscard]] const Row& row() const { return row_; }
  /// In the layout's order. Empty for a blank line, a comment, a title or the header.
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] const TextReader& text() const { return text_; }

  /// A cell under a name that is none of the layout's.
  struct Label {
    std::size_t column = 0;
    std::string_view name;
    std::string_view text;
  };
  /// Those of the current row, which has values.
  [[nodiscard]] std::vector<Label> labels() const;

 private:
  struct Heading {
    std::vector<std::string> names;
    std::size_t line = 0;
    bool is_comment = false;
    bool is_spaced = false;
    /// For each of the layout's columns, which cell names it.
    std::vector<std::optional<std::size_t>> cells;
    /// How many cells name a column.
    std::size_t known = 0;

    /// Whether it is a title that only happens to have a word for each column.
    [[nodiscard]] bool is_sentence() const;
    [[nodiscard]] std::size_t found() const {
      return cells.size() -
             static_cast<std::size_t>(std::count(cells.begin(), cells.end(), std::nullopt));
    }
    [[nodiscard]] bool uses(std::size_t cell) const {
      return std::find(cells.begin(), cells.end(), cell) != cells.end();
    }
  };

  [[nodiscard]] Heading heading_of(const Row& row, bool is_comment) const;
  bool passes_as_heading();
  void adopt_header();
  [[nodiscard]] Heading without_other_words(const Heading& header) const;
  void check_header(const Heading& header) const;
  void check_unused_cells(const Heading& header) const;
  [[noreturn]] void fail_header(const Heading& header, std::string_view cause) const;
  void read_in_order();
  void read_by_header(const Heading& header);
  void add_value(std::string_view cell);

  TextReader text_;
  Layout layout_;
  Row row_;
  std::vector<double> values_;
  bool in_data_ = false;
  std::optional<Heading> header_;
  /// A line with a cell for every column, and no names that we know.
  std::optional<Heading> unknown_header_;
  /// The same for the required columns, if one of its names is that of an angle or a time.
  std::optional<Heading> short_header_;
  /// A line above the data that is a title if a header follows, and otherwise a faulty row.
  std::optional<std::pair<std::size_t, std::string>> doubtful_title_;
  /// A number such as "1,234" between commas, while no other shows what its comma means.
  std::optional<std::pair<std::size_t, std::string>> doubtful_number_;
  bool has_decimal_commas_ = false;
};

}  // namespace abut::detail::io
