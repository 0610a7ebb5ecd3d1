#include "convex/filter/cell_search.hpp"

#include <algorithm>
#include <cmath>

#include "convex/simplex_solver.hpp"

namespace abut::detail::floating {
namespace {

// In the budget's unit.
constexpr std::ptrdiff_t cost_of_an_arc = 8;
constexpr std::ptrdiff_t cost_of_a_neighbour = 12;
constexpr std::ptrdiff_t cost_of_a_split = 400;

/// A cell's side on the cube.
double side_at(int depth) { return 2 / static_cast<double>(std::uint64_t{1} << depth); }

/// A point of the points' hull, however thin that is, and about its nearest to the origin.
Vec3 nearest_blend(const SimplexSlots& points) {
  const SimplexNearest nearest = nearest_on_simplex(points, 0b1111);
  Vec3 blend;
  for (int i = 0; i < 4; ++i) blend = blend + nearest.weights[i] * points[i];
  return blend;
}

}  // namespace

CellSearch::CellSearch(const Pair& pair, const Round& round, BestDirection& search)
    : hull_(pair.base),
      round_(round),
      search_(search),
      budget_(cost_of_an_arc * std::ssize(hull_.arcs)) {
  std::array<Sample, 8> cube;
  for (Index i = 0; i < 8; ++i) {
    const auto sign = [&](int bit) { return (i >> bit & 1) != 0 ? 1.0 : -1.0; };
    cube[i] = sample({sign(0), sign(1), sign(2)}, {});
  }
  for (int face = 0; face < 6; ++face) {
    const int first = (face % 2) << (face / 2);
    const int u = 1 << ((face / 2 + 1) % 3);
    const int v = 1 << ((face / 2 + 2) % 3);
    push({cube[first], cube[first | u], cube[first | u | v], cube[first | v]}, 0, 0);
  }
}

bool CellSearch::next() {
  while (cell_count_ > 0 && budget_ > 0 && !search_.is_outside()) {
    Cell cell = cells_.at[cell_count_ - 1];
    if (cell.bound < search_.bar()) climb(cell);
    if (cell.bound >= search_.bar()) {
      --cell_count_;
      continue;
    }
    // Were the vertices spread evenly, no more than `most_vertices` would be gathered.
    const double side = side_at(cell.depth);
    if (side * side * static_cast<double>(hull_.vertices.size()) < 2 * most_vertices) {
      if (gather_vertices(cell)) {
        gather_arcs();
        --cell_count_;
        return true;
      }
      offer_plane(cell);
    }
    if (cell.depth == deepest) return false;
    --cell_count_;
    split(cell);
  }
  return false;
}

double CellSearch::height(const Sample& sample, Index vertex) const {
  return dot(sample.normal, hull_.vertices[vertex]);
}

CellSearch::Sample CellSearch::sample(const Vec3& place, std::span<const Index> guesses) const {
  const Vec3 normal = unit_or_up(place);
  Sample made = {place, normal, support_point(round_, normal), guess_vertex(hull_, normal)};
  for (const Index guess : guesses)
    made.vertex = choose(height(made, guess) > height(made, made.vertex), guess, made.vertex);
  return made;
}

void CellSearch::offer(const Vec3& n, Index guess) {
  const double rest = support_value(round_, n);
  if (dot(n, hull_.vertices[guess]) + rest >= search_.bar()) return;
  const Index top = confirm_vertex(hull_, n, walk_vertices(hull_, n, guess));
  search_.offer(n, dot(n, hull_.vertices[top]) + rest);
}

// A face with too many corners to gather is found as the plane through three of them.
void CellSearch::offer_plane(const Cell& cell) {
  const auto corner = [&](int i) { return hull_.vertices[cell.corners[i].vertex]; };
  const Vec3 normal = cross(corner(2) - corner(0), corner(3) - corner(1));
  const double facing = dot(normal, cell.corners[0].normal);
  if (!(facing * facing > 0.5 * squared_norm(normal) + least_square)) return;
  offer(unit_or_up(facing < 0 ? -normal : normal), cell.corners[0].vertex);
}

// Any point of M gives a bound. The nearest blend of the samples is balanced across a crease.
void CellSearch::measure(Cell& cell) const {
  SimplexSlots points;
  for (int i = 0; i < 4; ++i)
    points[i] = hull_.vertices[cell.corners[i].vertex] + cell.corners[i].on_round;
  const Vec3 blend = nearest_blend(points);
  cell.bound = infinity;
  for (const Sample& corner : cell.corners)
    cell.bound = std::min(cell.bound, dot(corner.normal, blend));
}

// Of siblings, the lowest is on top, so that the bar comes down early.
void CellSearch::push(const std::array<Sample, 4>& corners, int depth, std::size_t first_sibling) {
  Cell cell = {corners, depth, 0};
  measure(cell);
  if (cell.bound >= search_.bar() && !search_.is_outside()) return;
  std::size_t place = cell_count_++;
  for (; place > first_sibling && cells_.at[place - 1].bound < cell.bound; --place)
    cells_.at[place] = cells_.at[place - 1];
  cells_.at[place] = cell;
}

void CellSearch::split(const Cell& cell) {
  budget_ -= cost_of_a_split;
  const auto& corners = cell.corners;
  std::array<Sample, 4> middles;
  for (int i = 0; i < 4; ++i) {
    const Sample& from = corners[i];
    const Sample& to = corners[(i + 1) % 4];
    middles[i] = sample(0.5 * (from.place + to.place), std::array{from.vertex, to.vertex});
  }
  const Sample centre = sample(
      0.5 * (corners[0].place + corners[2].place),
      std::array{middles[0].vertex, middles[1].vertex, middles[2].vertex, middles[3].vertex});
  offer(centre.normal, centre.vertex);
  const std::size_t first = cell_count_;
  for (int i = 0; i < 4; ++i)
    push({corners[i], middles[i], centre, middles[(i + 3) % 4]}, cell.depth + 1, first);
}

// Only for a cell that its guesses could not drop, since a walk along a fine rim is long.
void CellSearch::climb(Cell& cell) const {
  for (Sample& corner : cell.corners)
    corner.vertex = walk_roughly(hull_, corner.normal, corner.vertex);
  measure(cell);
}

// Whether, along some direction in the cell, the vertex may be as high as all the samples' are. It
// is not if one point of their hull is clearly higher along all four corners.
bool CellSearch::may_lead(const Cell& cell, Index vertex) const {
  const auto is_higher = [&](const Vec3& step) {
    return std::ranges::all_of(cell.corners, [&](const Sample& corner) {
      return dot(corner.normal, step) > search_.slack;
    });
  };
  SimplexSlots steps;
  for (int i = 0; i < 4; ++i) {
    steps[i] = hull_.vertices[cell.corners[i].vertex] - hull_.vertices[vertex];
    if (is_higher(steps[i])) return false;
  }
  return !is_higher(nearest_blend(steps));
}

bool CellSearch::has(Index vertex) const { return std::ranges::count(vertices(), vertex) > 0; }

// Along any direction, the vertices that are as high as all the samples' are connected, and one of
// them is a sample's. So a flood from those finds the highest.
bool CellSearch::gather_vertices(const Cell& cell) {
  vertex_count_ = 0;
  for (const Sample& corner : cell.corners) {
    if (!has(corner.vertex)) vertices_.at[vertex_count_++] = corner.vertex;
  }
  for (std::size_t done = 0; done < vertex_count_; ++done) {
    const std::span<const Index> around = (*hull_.neighbours)[vertices_.at[done]];
    budget_ -= cost_of_a_neighbour * std::ssize(around);
    if (budget_ <= 0) return false;
    for (const Index vertex : around) {
      if (has(vertex) || !may_lead(cell, vertex)) continue;
      if (vertex_count_ == most_vertices) return false;
      vertices_.at[vertex_count_++] = vertex;
    }
  }
  return true;
}

void CellSearch::gather_arcs() {
  const auto lower_end = [](const GaussArc& arc) { return arc.vertices[0]; };
  arc_count_ = 0;
  for (const Index vertex : vertices()) {
    auto arc = std::ranges::lower_bound(hull_.arcs, vertex, {}, lower_end);
    for (; arc != hull_.arcs.end() && lower_end(*arc) == vertex; ++arc) {
      if (has(arc->vertices[1])) arcs_.at[arc_count_++] = &*arc;
    }
  }
}

}  // namespace abut::detail::floating
