#include <array>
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

}  // namespace

Curve read_loops(Input& input) {
  Table table(input, {point_columns, 2, "a curve's point, u v"});
  std::vector<Loop> loops;
  Loop loop;
  std::size_t points = 0;
  const auto end_loop = [&] {
    if (!loop.points.empty()) loops.push_back(std::exchange(loop, {}));
  };
  while (table.next()) {
    const Row& row = table.row();
    if (marks_open(row.comment)) loop.closed = false;
    if (row.cells.empty() && !row.has_comment) end_loop();
    if (table.values().empty()) continue;
    if (++points > max_facets) input.fail("it has more than the limit of {} points", max_facets);
    loop.points.push_back({table.values()[0], table.values()[1]});
  }
  end_loop();
  if (loops.empty()) input.fail("it has no points: a curve has 'u v' on each line");
  if (!loop.closed) input.fail("the last '# open' belongs to no loop: put it above the points");
  return Curve(std::move(loops));
}

}  // namespace abut::detail::io
