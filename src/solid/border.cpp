#include "solid/border.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <tuple>

#include "predicate/orientation.hpp"

namespace abut::detail {

struct Border::Loop {
  std::uint32_t first;
  std::uint32_t last;
  Vec3 start;
};

namespace {

constexpr std::uint32_t most_leaf_edges = 4;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double pi = std::numbers::pi;

// atan2 for y >= 0, within 1e-13, with the same bits everywhere.
double upper_angle(double y, double x) {
  const double large = std::max(y, std::abs(x));
  const double small = std::min(y, std::abs(x));
  const bool is_wide = small > (std::numbers::sqrt2 - 1) * large;
  const double t = is_wide ? (small - large) / (small + large) : small / large;
  constexpr auto terms = [] {
    std::array<double, 16> reciprocals{};
    for (std::size_t i = 0; i < 16; ++i) reciprocals[i] = 1 / (31 - 2 * static_cast<double>(i));
    return reciprocals;
  }();
  const double square = t * t;
  std::array<double, 2> halves{};
  for (std::size_t i = 0; i < 16; ++i) halves[i % 2] = terms[i] + square * square * halves[i % 2];
  const double series = halves[1] - square * halves[0];
  const double octant = t * series + (is_wide ? pi / 4 : 0);
  const double quadrant = y > std::abs(x) ? pi / 2 - octant : octant;
  return x < 0 ? pi - quadrant : quadrant;
}

// A vertex as the point sees it.
struct Sighting {
  Vec3 vertex;
  Vec2 across;
  // Its distance less its advance along the ray. With `across`, the largest is about one.
  double lag;

  Sighting(const PlacedFacets<3>& mesh, const FacePoint& point, std::uint32_t index)
      : vertex(mesh.placed.rotation * mesh.vertices[index] + mesh.position) {
    const Vec3 unscaled = point.offset_to(vertex);
    const Vec3 offset = unit_scale(max_abs(unscaled)) * unscaled;
    const double advance = point.way * coordinate(offset, point.axis);
    across = seen_along(point.axis, offset);
    const double square = across.x * across.x + across.y * across.y;
    lag = advance > 0 ? square / (norm(offset) + advance) : norm(offset) - advance;
    const double scale = unit_scale(std::max({lag, std::abs(across.x), std::abs(across.y)}));
    across = {scale * across.x, scale * across.y};
    lag = max_abs(unscaled) > mesh.placed.rounding ? scale * lag : not_a_number;
  }
};

// It jumps by one where the ray passes the edge, as the count of crossings does, by the same sign.
double edge_winding(const FacePoint& point, const Sighting& a, const Sighting& b) {
  const double sine = std::abs(a.across.x * b.across.y - a.across.y * b.across.x);
  const double cosine = a.lag * b.lag + a.across.x * b.across.x + a.across.y * b.across.y;
  const bool is_off_edge = sine + std::abs(cosine) > 0x1p-30;
  if (!is_off_edge) return not_a_number;
  return -point.way * point.turn(a.vertex, b.vertex) * upper_angle(sine, cosine) / (2 * pi);
}

// The most that an edge changes the solid angle by, within `reach` of the origin.
double edge_spread(const Vec3& a, const Vec3& b, double reach) {
  const Vec3 along = b - a;
  const double length = norm(along);
  if (length == 0) return 0;
  const double distance =
      norm(a + std::clamp(-dot(a, along) / (length * length), 0.0, 1.0) * along);
  const double d = distance - reach;
  return d > 0 ? reach * std::min(length, pi * distance) / (d * d) : infinity;
}

Vec3 in_tree(const BoxTree& tree, const Vec3& local) { return (local - tree.centre) / tree.unit; }

}  // namespace

Border::Border(const MeshData& mesh, std::span<const BorderEdge> edges) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> steps;
  for (const BorderEdge& edge : edges) steps.emplace_back(edge.from, edge.to);
  std::ranges::sort(steps);
  // For the first step from each vertex, how many from there have been taken.
  std::vector<std::uint32_t> taken(steps.size());
  const auto take_step = [&](std::uint32_t from) -> std::optional<std::uint32_t> {
    const auto first = std::ranges::lower_bound(steps, std::pair(from, 0U)) - steps.begin();
    const auto step = static_cast<std::size_t>(first) + taken[first];
    if (step == steps.size() || steps[step].first != from) return std::nullopt;
    ++taken[first];
    return steps[step].second;
  };

  std::vector<Loop> loops;
  for (const BorderEdge& edge : edges) {
    std::optional<std::uint32_t> next = take_step(edge.from);
    if (!next) continue;
    const auto first = static_cast<std::uint32_t>(path_.size());
    path_.insert(path_.end(), {edge.from, *next});
    while (path_.back() != edge.from) path_.push_back(take_step(path_.back()).value());
    loops.push_back(
        {first, static_cast<std::uint32_t>(path_.size() - 1), mesh.vertices[edge.from]});
  }
  if (!loops.empty()) add_loops(mesh, loops);
}

Border::Node Border::node_of(const MeshData& mesh, std::span<const Loop> runs) const {
  const auto at = [&](std::uint32_t i) { return in_tree(mesh.tree, mesh.vertices[path_[i]]); };
  Node node = {.first = runs[0].first, .last = runs[0].last};
  node.is_whole = path_[node.first] == path_[node.last];
  Bounds box = empty_bounds;
  for (const auto& [first, last, start] : runs) {
    for (std::uint32_t i = first; i <= last; ++i) box = merged(box, at(i));
    for (std::uint32_t i = first + 1; i < last; ++i) {
      const Vec3 area = 0.5 * cross(at(i) - at(first), at(i + 1) - at(first));
      node.area = node.area + area;
      node.fans += norm(area);
    }
    for (std::uint32_t i = first; i < last; ++i) node.length += norm(at(i + 1) - at(i));
  }
  node.centre = centre(box);
  for (const auto& [first, last, start] : runs) {
    for (std::uint32_t i = first; i <= last; ++i)
      node.radius = std::max(node.radius, norm(at(i) - node.centre));
  }
  node.spread = std::min(node.radius, 2 * std::sqrt(node.fans));
  return node;
}

void Border::add_loops(const MeshData& mesh, std::span<Loop> loops) {
  if (loops.size() == 1) return add_run(mesh, loops[0].first, loops[0].last);
  Bounds box = empty_bounds;
  for (const Loop& loop : loops) box = merged(box, loop.start);
  const int axis = longest_axis(box);
  std::ranges::sort(loops, {}, [&](const Loop& loop) {
    return std::pair(coordinate(loop.start, axis), loop.first);
  });
  const std::size_t index = nodes_.size();
  nodes_.push_back(node_of(mesh, loops));
  add_loops(mesh, loops.first(loops.size() / 2));
  add_loops(mesh, loops.subspan(loops.size() / 2));
  nodes_[index].next = static_cast<std::uint32_t>(nodes_.size());
}

void Border::add_run(const MeshData& mesh, std::uint32_t first, std::uint32_t last) {
  const std::size_t index = nodes_.size();
  nodes_.push_back(node_of(mesh, std::array{Loop{first, last}}));
  if (last - first > most_leaf_edges) {
    add_run(mesh, first, std::midpoint(first, last));
    add_run(mesh, std::midpoint(first, last), last);
  }
  nodes_[index].next = static_cast<std::uint32_t>(nodes_.size());
}

// A node counts as a dipole if the ray misses it and it is far: `far` times its radius away, or
// less if its holes are sparse.
double Border::sum(const PlacedFacets<3>& mesh, const FacePoint& point, double far) const {
  const PlacedTree& placed = mesh.placed;
  const Vec3 origin =
      transposed_times(placed.rotation, point.origin() - placed.centre) / placed.tree.unit;
  const Vec3 direction = transposed_times(placed.rotation, point.direction());
  const double padding = 0x1p-20 + 4 * placed.rounding / placed.tree.unit;

  // Runs follow each other, so most start where the last one ended.
  std::optional<Sighting> end;
  std::uint32_t end_place = 0;
  const auto chord = [&](std::uint32_t from, std::uint32_t to) {
    const Sighting start = end && end_place == from ? *end : Sighting(mesh, point, path_[from]);
    end_place = to;
    return edge_winding(point, start, end.emplace(mesh, point, path_[to]));
  };
  double edges = 0;
  double dipoles = 0;
  for (std::uint32_t i = 0; i < nodes_.size();) {
    const Node& node = nodes_[i];
    const Vec3 offset = node.centre - origin;
    const double square = squared_norm(offset);
    const double advance = std::max(dot(offset, direction), 0.0);
    const double radius = node.radius + padding;
    const double least = radius + (far - 1) * (node.spread + padding);
    const bool is_far = square > least * least && square - advance * advance > radius * radius;
    if (is_far) {
      dipoles += dot(node.area, offset) / (square * std::sqrt(square));
      if (!node.is_whole) edges += chord(node.first, node.last);
    } else if (node.next == i + 1) {
      for (std::uint32_t k = node.first; k < node.last; ++k) edges += chord(k, k + 1);
    }
    i = is_far ? node.next : i + 1;
  }
  return edges + dipoles / (4 * pi);
}

// The gradient is the border's Biot-Savart field: a piece of it at a distance d adds at most its
// length / 4πd², and a closed one at most 2 area / 4πd³. The latter also bounds a dipole's error.
std::array<double, 2> Border::range(const PlacedFacets<3>& mesh, const Vec3& centre,
                                    double radius) const {
  const PlacedTree& placed = mesh.placed;
  const Vec3 origin = transposed_times(placed.rotation, centre - placed.centre) / placed.tree.unit;
  const double reach = (radius + 4 * placed.rounding) / placed.tree.unit;
  const FacePoint point = beside(centre);
  struct Range {
    double middle;
    double spread;
    // Most of the spread is the dipoles' error.
    bool is_rough = false;
  };
  const auto look = [&](double allowance) -> Range {
    // The runs of edges that count as their chords.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> chords;
    double dipoles = 0;
    double spread = 0;
    double errors = 0;
    for (std::uint32_t i = 0; i < nodes_.size() && spread < 2 * pi;) {
      const Node& node = nodes_[i];
      const Vec3 offset = node.centre - origin;
      const double distance = norm(offset);
      const double d = distance - node.radius - reach;
      const double slope =
          std::min(node.length, node.is_whole ? 2 * node.fans / d : infinity) / (d * d);
      const double error = 2 * node.fans * node.radius / (d * d * d);
      const bool is_far = d > node.radius && error <= reach * slope + allowance;
      if (is_far) {
        dipoles += dot(node.area, offset) / (distance * distance * distance);
        spread += reach * slope + error;
        errors += error;
        if (!node.is_whole) chords.emplace_back(node.first, node.last);
      } else if (node.next == i + 1) {
        for (std::uint32_t k = node.first; k < node.last; ++k) {
          const auto at = [&](std::uint32_t place) {
            return in_tree(placed.tree, mesh.vertices[path_[place]]) - origin;
          };
          spread += edge_spread(at(k), at(k + 1), reach);
          chords.emplace_back(k, k + 1);
        }
      }
      i = is_far ? node.next : i + 1;
    }
    if (!(spread < 2 * pi)) return {0, infinity, 2 * errors > spread};
    double middle = dipoles / (4 * pi);
    std::optional<Sighting> end;
    for (std::size_t k = 0; k < chords.size(); ++k) {
      const auto [from, to] = chords[k];
      const bool follows = end && chords[k - 1].second == from;
      const Sighting start = follows ? *end : Sighting(mesh, point, path_[from]);
      middle += edge_winding(point, start, end.emplace(mesh, point, path_[to]));
    }
    if (std::isnan(middle)) return {0, infinity};
    return {middle, spread / (4 * pi), 2 * errors > spread};
  };
  // Far edges may first count roughly, which mostly suffices to keep clear of every half.
  Range found = look(0.1);
  if (found.is_rough && found.spread >= std::abs(found.middle - std::floor(found.middle) - 0.5))
    found = look(0);
  return {found.middle - found.spread, found.middle + found.spread};
}

double Border::winding(const PlacedFacets<3>& mesh, const FacePoint& point,
                       double crossings) const {
  // Each distance, with several times the error that it has been seen to give.
  for (const auto& [far, margin] : {std::pair(2.0, 0.25), std::pair(6.0, 0.05)}) {
    const double rough = crossings + sum(mesh, point, far);
    if (!(std::abs(rough - std::floor(rough) - 0.5) <= margin)) return rough;
  }
  return crossings + sum(mesh, point, infinity);
}

}  // namespace abut::detail
