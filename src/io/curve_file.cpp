#include <array>
#include <map>
#include <utility>

#include "io/readers.hpp"
#include "io/table.hpp"

namespace abut::detail::io {

namespace {

constexpr std::array<std::string_view, 2> point_columns = {"u x", "v y"};

bool marks_open(std::string_view comment) {
  // A spreadsheet adds the separators of the row's empty cells.
  return is_keyword(trimmed(comment.substr(0, comment.find_first_of(",;"))), "open");
}

// Follows the columns beside the points. One that is called "loop", or the like, numbers the loops.
// Any other that stays the same for some rows, and then changes, may or may not.
class LoopLabels {
 public:
  /// Whether the table's current point starts another loop. `is_first` if it does so anyway.
  bool starts_loop(const Table& table, bool is_first) {
    bool starts = false;
    for (const Table::Label& label : table.labels()) {
      if (label.text.empty()) continue;
      Column& column = columns_[label.column];
      if (column.rows == 0) column.is_loop = names_loops(label.name);
      are_given_ = are_given_ || column.is_loop;
      if (column.rows > 0 && label.text != column.text) {
        starts = starts || column.is_loop;
        if (!is_first && column.change_line == 0) column.change_line = table.text().line_number();
        column.has_single_row = column.has_single_row || column.rows == 1;
        column.rows = 0;
      }
      if (column.rows++ == 0) column.text = label.text;
      if (column.name.empty()) column.name = shown(label.name);
    }
    return starts;
  }

  [[nodiscard]] bool are_given() const { return are_given_; }

  void refuse_doubt(const Input& input) const {
    if (are_given_) return;
    for (const auto& [index, column] : columns_) {
      if (column.change_line == 0 || column.has_single_row || column.rows == 1) continue;
      input.fail_at(column.change_line,
                    fmt::format("the column {} may number the loops: if it does, call it 'loop', "
                                "and if not, remove it",
                                column.name));
    }
  }

 private:
  struct Column {
    std::string name;
    bool is_loop = false;
    /// The latest label, and how many rows in a row have had it.
    std::string text;
    std::size_t rows = 0;
    bool has_single_row = false;
    /// Where the label first changes within a loop, or 0.
    std::size_t change_line = 0;
  };

  static bool names_loops(std::string_view name) {
    return is_among(name.substr(0, name.find_first_of(" _.")), "loop contour ring polygon outline");
  }

  std::map<std::size_t, Column> columns_;
  bool are_given_ = false;
};

}  // namespace

Curve read_loops(Input& input) {
  Table table(input, {point_columns, 2, "a curve's point, u v"});
  std::vector<Loop> loops;
  Loop loop;
  LoopLabels labels;
  bool is_marked = false;
  std::size_t points = 0;
  const auto end_loop = [&] {
    if (!loop.points.empty()) loops.push_back(std::exchange(loop, {}));
  };
  while (table.next()) {
    const Row& row = table.row();
    const bool is_point = !table.values().empty();
    if (is_point && labels.starts_loop(table, loop.points.empty())) end_loop();
    // Where the loops are numbered, a blank line ends none, and a mark waits for the next point.
    is_marked = is_marked || marks_open(row.comment);
    if (labels.are_given() && !is_point) continue;
    if (std::exchange(is_marked, false)) loop.closed = false;
    if (row.cells.empty() && !row.has_comment) end_loop();
    if (!is_point) continue;
    if (++points > max_facets) input.fail("it has more than the limit of {} points", max_facets);
    loop.points.push_back({table.values()[0], table.values()[1]});
  }
  end_loop();
  labels.refuse_doubt(input);
  if (loops.empty()) input.fail("it has no points: a curve has 'u v' on each line");
  if (!loop.closed || is_marked)
    input.fail("the last '# open' belongs to no loop: put it above the points");
  return Curve(std::move(loops));
}

}  // namespace abut::detail::io
