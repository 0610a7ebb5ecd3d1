#include "shape/core.hpp"

#include <algorithm>
#include <cmath>

namespace abut::detail {
namespace {

/// Up to this many vertices a scan is faster than a walk.
constexpr std::size_t most_scanned = 12;

/// Along an edge shorter than this fraction of the reach, rounding would often stop a walk. A
/// hull that has one is scanned, unless it is so large that scans would cost more than the stops.
constexpr double shortest_walked_edge = 0x1p-30;
constexpr std::size_t most_scanned_with_short_edges = 256;

/// A walk that only looks for a start tries about this many of a vertex's neighbours.
constexpr std::size_t most_tried_neighbours = 64;

constexpr int most_cells_per_side = 64;

constexpr std::array<Index, 3> plain_labels = {0, 1, 2};

double farthest(std::span<const Vec3> vertices) {
  double reach = 0;
  for (const Vec3& vertex : vertices) reach = std::max(reach, safe_norm(vertex));
  return reach;
}

Core round_core(const Anatomy& shape) {
  const double half_height = shape.is_slab ? shape.half_thickness : shape.length / 2;
  const double half_length = shape.is_slab ? shape.length / 2 : 0;
  Core core = {.kind = CoreKind::round,
               .reach = safe_norm({half_length + shape.radius, half_height, 0}),
               .inner_radius = std::min(shape.radius, half_height),
               .round = {.axis = shape.is_slab ? Vec3{0, 1, 0} : normalized(shape.axis),
                         .along = half_length > 0 ? normalized(shape.axis) : Vec3{},
                         .radius = shape.radius,
                         .half_height = half_height,
                         .half_length = half_length,
                         .is_slab = half_length > 0}};
  if (!shape.has_apex || shape.radius == 0 || half_height == 0) return core;
  Round& round = core.round;
  const Vec3 slope = normalized({shape.radius, shape.length, 0});
  round.has_apex = true;
  round.rise = slope.x;
  round.spread = slope.y;
  core.inner_radius = shape.length * round.rise / (1 + round.rise);
  core.centre = (core.inner_radius - half_height) * round.axis;
  return core;
}

/// Four corners around a segment, and the arcs between them.
void ring_segment(const Vec3& direction, std::span<const Vec3> vertices,
                  const std::array<Index, 2>& ends, std::span<Corner> corners,
                  std::span<GaussArc> arcs) {
  const Vec3 u = perpendicular(direction);
  const Vec3 v = cross(direction, u);
  const std::array<Vec3, 4> normals = {u, v, -u, -v};
  for (Index i = 0; i < 4; ++i) {
    corners[i] = {normals[i], dot(normals[i], vertices[ends[0]])};
    arcs[i] = {{i, (i + 1) % 4}, ends, direction};
  }
}

/// A corner of the cells of `direction_cell`.
Vec3 cell_corner(int face, int row, int column, int cells_per_side) {
  const auto edge = [&](int place) { return 2.0 * place / cells_per_side - 1; };
  std::array<double, 3> c{};
  c[face / 2] = face % 2 == 0 ? 1 : -1;
  c[(face / 2 + 1) % 3] = edge(row);
  c[(face / 2 + 2) % 3] = edge(column);
  return {c[0], c[1], c[2]};
}

}  // namespace

Index walk_roughly(const Core& core, const Vec3& n, Index best) {
  double top = dot(core.vertices[best], n);
  for (;;) {
    const Index from = best;
    const std::span<const Index> around = (*core.neighbours)[from];
    for (std::size_t i = 0; i < around.size(); i += around.size() / most_tried_neighbours + 1) {
      if (const double height = dot(core.vertices[around[i]], n); height > top) {
        top = height;
        best = around[i];
      }
    }
    if (best == from) return best;
  }
}

// A vertex that is clearly above all its neighbours is the highest. Exported for abut::sim.
ABUT_API Index confirm_vertex(const Core& core, const Vec3& n, Index top) {
  const double rounding = 4 * epsilon * core.reach * max_abs(n);
  const double height = dot(core.vertices[top], n);
  const auto is_level = [&](Index i) { return dot(core.vertices[i], n) >= height - 2 * rounding; };
  if (std::ranges::none_of((*core.neighbours)[top], is_level)) return top;
  const Index highest = scan_vertices(core.vertices, n);
  return dot(core.vertices[highest], n) > height + rounding ? highest : top;
}

void PreparedCore::prepare(const Anatomy& anatomy, const Polytope& polytope) {
  if (!polytope.vertices.empty()) {
    prepare_polytope(polytope);
    core_.is_box = anatomy.half_extents != Vec3{} && polytope.dimension == 3;
  } else if (anatomy.has_ball) {
    prepare_segment(normalized(anatomy.axis), anatomy.length / 2);
    core_.ball = anatomy.radius;
    core_.reach = anatomy.length / 2 + anatomy.radius;
  } else if (anatomy.is_half_space) {
    core_ = {.kind = CoreKind::half_space, .round = {.axis = normalized(anatomy.axis)}};
  } else if (const Vec3& radii = anatomy.radii; radii != Vec3{}) {
    core_ = {.kind = CoreKind::smooth,
             .reach = max_abs(radii),
             .inner_radius = std::min({radii.x, radii.y, radii.z}),
             .radii = radii};
  } else {
    core_ = round_core(anatomy);
  }
}

void PreparedCore::prepare_segment(const Vec3& direction, double half_length) {
  vertices_ = {-half_length * direction};
  if (half_length > 0) {
    vertices_.push_back(half_length * direction);
    corners_.resize(4);
    arcs_.resize(4);
    ring_segment(direction, vertices_, {0, 1}, corners_, arcs_);
  }
  core_ = {.kind = half_length > 0 ? CoreKind::polytope : CoreKind::point,
           .direction = direction,
           .half_length = half_length,
           .vertices = vertices_,
           .corners = corners_,
           .arcs = arcs_,
           .labels = plain_labels};
}

void PreparedCore::add_arcs(const Polytope& polytope, const Edge& edge) {
  const Vec3& from = polytope.vertices[edge.vertices[0]];
  const Vec3 direction = normalized(polytope.vertices[edge.vertices[1]] - from);
  if (polytope.dimension == 1) {
    corners_.resize(4);
    arcs_.resize(4);
    ring_segment(direction, polytope.vertices, edge.vertices, corners_, arcs_);
    return;
  }
  const Vec3& left = polytope.normals[edge.faces[0]];
  const Vec3& right = polytope.normals[edge.faces[1]];
  if (dot(left, right) > -0.5) {
    arcs_.push_back({edge.faces, edge.vertices, direction});
    return;
  }
  const Vec3 middle = normalized(cross(direction, left - right));
  const auto index = static_cast<Index>(corners_.size());
  corners_.push_back({middle, dot(middle, from)});
  arcs_.push_back({{edge.faces[0], index}, edge.vertices, direction});
  arcs_.push_back({{index, edge.faces[1]}, edge.vertices, direction});
}

void PreparedCore::prepare_polytope(const Polytope& polytope) {
  const std::vector<Vec3>& vertices = polytope.vertices;
  corners_.reserve(polytope.normals.size());
  arcs_.reserve(polytope.edges.size());
  for (std::size_t face = 0; face < polytope.normals.size(); ++face) {
    const Vec3& normal = polytope.normals[face];
    corners_.push_back({normal, dot(normal, vertices[polytope.face_vertices[face][0]])});
  }
  for (const Edge& edge : polytope.edges) add_arcs(polytope, edge);

  // Any point of the core serves as its centre, so it is kept clear of a long sum's rounding.
  const std::size_t stride = vertices.size() / 32 + 1;
  Vec3 sum;
  double count = 0;
  for (std::size_t i = 0; i < vertices.size(); i += stride, ++count) sum = sum + vertices[i];
  // The sample can lie in one face, as on a cone's base, and a solid's centre must be inside it.
  for (int tries = 0; tries < 3 && stride > 1 && polytope.dimension == 3; ++tries, ++count) {
    const auto room = [&](const Corner& corner) {
      return corner.offset - dot(corner.normal, sum / count);
    };
    const Corner tightest = std::ranges::min(corners_, {}, room);
    const Vec3& opposite = vertices[scan_vertices(vertices, -tightest.normal)];
    if (room(tightest) > 0x1p-10 * (tightest.offset - dot(tightest.normal, opposite))) break;
    sum = sum + opposite;
  }
  core_ = {.kind = polytope.dimension == 0 ? CoreKind::point : CoreKind::polytope,
           .reach = farthest(vertices),
           .centre = sum / count,
           .vertices = vertices,
           .corners = corners_,
           .arcs = arcs_,
           .labels = polytope.source};
  if (polytope.dimension == 1) {
    core_.direction = arcs_[0].direction;
    core_.half_length = safe_norm(vertices[1] - vertices[0]) / 2;
  } else if (polytope.dimension == 3) {
    double room = core_.reach;
    for (const Corner& corner : corners_) {
      room = std::min(room, corner.offset - dot(corner.normal, core_.centre));
    }
    core_.inner_radius = std::max(room, 0.0);
  }
  if (vertices.size() > most_scanned) prepare_walk(polytope);
}

void PreparedCore::prepare_walk(const Polytope& polytope) {
  const std::vector<Vec3>& vertices = polytope.vertices;
  const auto is_short = [&](const Edge& edge) {
    const double length = max_abs(vertices[edge.vertices[0]] - vertices[edge.vertices[1]]);
    return length < shortest_walked_edge * core_.reach;
  };
  if (vertices.size() <= most_scanned_with_short_edges &&
      std::ranges::any_of(polytope.edges, is_short))
    return;
  // About six cells a vertex: few vertices then lie wholly between the corners.
  const int side = std::min(static_cast<int>(std::sqrt(static_cast<double>(vertices.size()))) + 1,
                            most_cells_per_side);
  core_.cells_per_side = side;
  core_.neighbours = &polytope.neighbours;
  starts_.reserve(std::size_t{6} * side * side);
  Index last = 0;
  std::array<Index, most_cells_per_side + 1> tops{};
  for (int face = 0; face < 6; ++face) {
    for (int row = 0; row <= side; ++row) {
      const auto before = tops;
      for (int step = 0; step <= side; ++step) {
        const int column = row % 2 == 0 ? step : side - step;
        last = tops[column] = walk_roughly(core_, cell_corner(face, row, column, side), last);
      }
      for (int i = 0; i < side && row > 0; ++i)
        starts_.push_back({before[i], before[i + 1], tops[i], tops[i + 1]});
    }
  }
  core_.starts = starts_;
}

TriangleCore::TriangleCore(const Triangle& triangle) : vertices_(triangle.points) {
  const auto& v = vertices_;
  const auto length = [&](Index i) { return max_abs(v[(i + 1) % 3] - v[i]); };
  Index first = length(1) > length(0) ? 1 : 0;
  if (length(2) > length(first)) first = 2;
  const std::array<Index, 3> order = {first, (first + 1) % 3, (first + 2) % 3};
  core_ = {.reach = farthest(v),
           .centre = (v[0] + v[1] + v[2]) / 3,
           .vertices = std::span(v).first(1),
           .labels = plain_labels};
  if (length(first) == 0) return;

  // Built on the longest edge, the frame is exact for a triangle that is a few ulps from this one.
  const Vec3 base = normalized(v[order[1]] - v[order[0]]);
  const Vec3 tip = v[order[2]] - v[order[0]];
  const Vec3 height = across(unit_scale(length(first)) * tip, base);
  const bool flat = max_abs(height) < 16 * epsilon;
  core_.kind = CoreKind::polytope;
  core_.vertices = v;
  core_.corners = std::span(corners_).first(flat ? 4 : 5);
  core_.arcs = std::span(arcs_).first(flat ? 4 : 6);
  if (flat) {
    ring_segment(base, v, {order[0], order[1]}, corners_, arcs_);
    return;
  }
  const Vec3 normal = normalized(cross(base, height));
  corners_[0] = {normal, dot(normal, v[first])};
  corners_[1] = {-normal, -corners_[0].offset};
  for (Index i = 0; i < 3; ++i) {
    const std::array<Index, 2> ends = {order[i], order[(i + 1) % 3]};
    const Vec3 outward = normalized(cross(normalized(v[ends[1]] - v[ends[0]]), normal));
    corners_[2 + i] = {outward, dot(outward, v[ends[0]])};
    arcs_[2 * i] = {{0, 2 + i}, ends, cross(normal, outward)};
    arcs_[2 * i + 1] = {{2 + i, 1}, ends, arcs_[2 * i].direction};
  }
}

}  // namespace abut::detail
