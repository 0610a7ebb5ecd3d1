#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vec.hpp"
#include "shape/anatomy.hpp"
#include "shape/polytope.hpp"
#include "shape/round.hpp"
#include "shape/smooth.hpp"

namespace abut::detail {

/// A direction at which a polytope's support function has a corner, or one that splits a long arc.
struct Corner {
  Vec3 normal;
  /// The support function there.
  double offset = 0;
};

/// An arc of the Gauss map: the directions between two corners, at most a third of a turn apart,
/// that one edge supports. A polytope's arcs are sorted by `vertices`, so those of one edge are
/// consecutive.
struct GaussArc {
  std::array<Index, 2> corners{};
  std::array<Index, 2> vertices{};
  /// The edge's unit direction.
  Vec3 direction;
};

/// The vertices that support the four corners of a cell of directions.
using CellStarts = std::array<Index, 4>;

/// Of two cores, the later kind is the one in whose frame a query works.
enum class CoreKind : std::uint8_t { point, round, polytope, smooth, half_space };

/// A shape as the floating-point queries read it: a core, grown by a ball. It owns nothing. Its
/// numbers are within a few ulps of `reach` of the exact shape's.
struct Core {
  CoreKind kind = CoreKind::point;
  /// A solid box, whose vertex i has the signs of i's bits.
  bool is_box = false;
  double ball = 0;
  /// The bounding radius about the frame's origin, with the ball.
  double reach = 0;
  /// A point of the core, and the radius of a ball about it that the core holds.
  Vec3 centre;
  double inner_radius = 0;

  // A segment is its centre, plus or minus `half_length` along the unit `direction`.
  Vec3 direction;
  double half_length = 0;

  // A point or polytope.
  std::span<const Vec3> vertices;
  std::span<const Corner> corners;
  std::span<const GaussArc> arcs;
  /// Each vertex's number in a Feature.
  std::span<const Index> labels;
  /// Only where walking beats a scan: the graph, and the starts for each `direction_cell`.
  const IndexLists* neighbours = nullptr;
  std::span<const CellStarts> starts;
  int cells_per_side = 0;

  /// A round core. Of a half-space, only `axis` is set: the outward normal.
  Round round;
  /// A smooth core is the unit ball, stretched by these.
  Vec3 radii;

  // Exactly one of the last four holds.
  [[nodiscard]] bool is_point() const { return kind == CoreKind::point; }
  [[nodiscard]] bool has_vertices() const { return !vertices.empty(); }
  [[nodiscard]] bool has_discs() const { return kind == CoreKind::round; }
  [[nodiscard]] bool is_smooth() const { return kind == CoreKind::smooth; }
  [[nodiscard]] bool is_half_space() const { return kind == CoreKind::half_space; }
};

/// The arrays behind a shape's Core.
class PreparedCore {
 public:
  PreparedCore() = default;
  PreparedCore(const PreparedCore&) = delete;
  PreparedCore& operator=(const PreparedCore&) = delete;

  /// `polytope` must stay where it is for as long as the core is used.
  void prepare(const Anatomy& anatomy, const Polytope& polytope);

  [[nodiscard]] const Core& core() const { return core_; }

 private:
  void prepare_segment(const Vec3& direction, double half_length);
  void add_arcs(const Polytope& polytope, const Edge& edge);
  void prepare_polytope(const Polytope& polytope);
  void prepare_walk(const Polytope& polytope);

  Core core_;
  std::vector<Vec3> vertices_;
  std::vector<Corner> corners_;
  std::vector<GaussArc> arcs_;
  std::vector<CellStarts> starts_;
};

/// The Core of a bare triangle, which may be degenerate, made without allocating.
class TriangleCore {
 public:
  explicit TriangleCore(const Triangle& triangle);
  TriangleCore(const TriangleCore&) = delete;
  TriangleCore& operator=(const TriangleCore&) = delete;

  [[nodiscard]] const Core& core() const { return core_; }
  [[nodiscard]] Triangle triangle() const { return {vertices_}; }

 private:
  Core core_;
  std::array<Vec3, 3> vertices_;
  std::array<Corner, 5> corners_;
  std::array<GaussArc, 6> arcs_;
};

/// The cell of a cube map that a direction falls in. Any vector, even NaN, gets a valid one.
inline int direction_cell(const Vec3& n, int cells_per_side) {
  const Vec3 size = abs(n);
  const double half = 0.5 * cells_per_side;
  const double stretch = half / std::max(std::max(size.x, size.y), size.z);
  const std::array<double, 5> c = {n.x, n.y, n.z, n.x, n.y};
  const int upper = 1 + static_cast<int>(size.z > size.y);
  const int major = upper & -static_cast<int>(std::max(size.y, size.z) > size.x);
  const double last = 2 * half - 0.5;
  const auto place = [&](double x) {
    const double position = std::abs(half + stretch * x);
    return static_cast<int>(position < last ? position : last);
  };
  const int face = 2 * major + static_cast<int>(c[major] < 0);
  return (face * cells_per_side + place(c[major + 1])) * cells_per_side + place(c[major + 2]);
}

/// By a mask, since compilers turn a conditional into a branch, which here cannot be predicted.
inline Index choose(bool condition, Index yes, Index no) {
  return no ^ ((no ^ yes) & -static_cast<Index>(condition));
}

inline Index axis_bits(bool x, bool y, bool z) {
  return static_cast<Index>(x) | static_cast<Index>(y) << 1 | static_cast<Index>(z) << 2;
}

inline Index scan_vertices(std::span<const Vec3> vertices, const Vec3& n) {
  Index best = 0;
  double top = dot(vertices[0], n);
  for (Index i = 1; i < vertices.size(); ++i) {
    const double height = dot(vertices[i], n);
    best = choose(height > top, i, best);
    top = std::max(top, height);
  }
  return best;
}

/// A vertex that is nearly always the farthest along `n`, found without a branch.
inline Index guess_vertex(const Core& core, const Vec3& n) {
  const auto [a, b, c, d] = core.starts[direction_cell(n, core.cells_per_side)];
  const std::array<double, 4> heights = {dot(core.vertices[a], n), dot(core.vertices[b], n),
                                         dot(core.vertices[c], n), dot(core.vertices[d], n)};
  const Index first = choose(heights[1] > heights[0], b, a);
  const Index second = choose(heights[3] > heights[2], d, c);
  return choose(std::max(heights[2], heights[3]) > std::max(heights[0], heights[1]), second, first);
}

inline Index walk_vertices(const Core& core, const Vec3& n, Index best) {
  double top = dot(core.vertices[best], n);
  for (;;) {
    const Index from = best;
    for (const Index i : (*core.neighbours)[from]) {
      const double height = dot(core.vertices[i], n);
      best = choose(height > top, i, best);
      top = std::max(top, height);
    }
    if (best == from) return best;
  }
}

/// A walk that may stop short, but whose steps stay cheap at the apex of a finely divided cone.
Index walk_roughly(const Core& core, const Vec3& n, Index best);

/// A farthest vertex along `n`. A walk can stop early among vertices whose heights tie within
/// rounding, so a proof must look at the vertex's neighbours too.
inline Index walked_vertex(const Core& core, const Vec3& n) {
  if (core.is_box) return axis_bits(n.x > 0, n.y > 0, n.z > 0);
  if (core.neighbours) return walk_vertices(core, n, guess_vertex(core, n));
  return scan_vertices(core.vertices, n);
}

/// `top`, where a walk along `n` ended, unless it stopped short: then the farthest vertex.
Index confirm_vertex(const Core& core, const Vec3& n, Index top);

/// A farthest vertex along `n`, to within rounding.
inline Index support_vertex(const Core& core, const Vec3& n) {
  const Index top = walked_vertex(core, n);
  return core.neighbours ? confirm_vertex(core, n, top) : top;
}

/// The same, but on a large hull it may fall a little short.
inline Index far_vertex(const Core& core, const Vec3& n) {
  return core.neighbours ? guess_vertex(core, n) : walked_vertex(core, n);
}

/// A farthest point of a bounded core, without its ball, along `n`, whose square must be in range.
inline Vec3 core_support(const Core& core, const Vec3& n) {
  if (core.has_discs()) return support_point(core.round, n);
  return core.is_smooth() ? smooth_support(core.radii, n) : core.vertices[support_vertex(core, n)];
}

/// The support function of a bounded core, without its ball. Unlike a walk, it is never short.
inline double core_height(const Core& core, const Vec3& n) {
  if (core.has_discs()) return support_value(core.round, n);
  if (core.is_box) return dot(abs(n), core.vertices[7]);
  if (core.is_smooth()) return smooth_height(core.radii, n);
  double top = dot(n, core.vertices[0]);
  for (const Vec3& vertex : core.vertices.subspan(1)) top = std::max(top, dot(n, vertex));
  return top;
}

/// A farthest point of a bounded shape along any non-zero `n`, in its own frame.
inline Vec3 shape_support(const Core& core, const Vec3& n) {
  const Vec3 unit = normalized(n);
  return core_support(core, unit) + core.ball * unit;
}

}  // namespace abut::detail
