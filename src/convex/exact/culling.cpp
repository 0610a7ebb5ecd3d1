#include "convex/exact/culling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "math/vec.hpp"

namespace abut::detail::exact {
namespace {

/// Lengths here are below 16, and come from inputs within 2^-41 of the exact ones by a few dozen
/// roundings.
constexpr double padding = 0x1p-32;

/// A region is halved while it holds more than one pair of vertices, or from `usual_depth` on more
/// than `many_pairs`.
constexpr std::size_t many_pairs = 64;
constexpr int usual_depth = 5;
constexpr int max_depth = 12;

/// The points within `radius` of the segment from centre - half to centre + half.
struct Blob {
  Vec3 centre;
  Vec3 half;
  double radius = 0;
  /// radius + |half|
  double reach = 0;
};

/// Whether the sum of two blobs in one plane can hold the origin.
bool may_cancel(const Blob& a, const Blob& b) {
  const Vec3 centre = a.centre + b.centre;
  const double reach = a.reach + b.reach;
  if (squared_norm(centre) > reach * reach) return false;
  const auto is_clear_across = [&](const Blob& one, const Blob& other) {
    return norm(cross(centre, one.half)) - norm(cross(other.half, one.half)) >
           (a.radius + b.radius) * (one.reach - one.radius) + padding * reach;
  };
  return !is_clear_across(a, b) && !is_clear_across(b, a);
}

/// A body in doubles, in the pair's unit.
class RoughBody {
 public:
  RoughBody(const Body& body, double side, double unit)
      : body_(body), unit_(unit), padding_(padding * unit * body.solid.size() + 0x1p-500) {
    const Solid& solid = body.solid;
    const double scale = solid.quaternion_scale();
    const Vec3 v = scale * solid.quaternion_xyz.rounded;
    const Matrix3 rows = Rotation(scale * solid.quaternion_w.rounded, v.x, v.y, v.z).matrix();
    rotation_ = {side * rows[0], side * rows[1], side * rows[2]};

    const Skeleton& skeleton = body.skeleton;
    const Vec3 axis = normalized(solid.axis.rounded);
    disc_axis_ = skeleton.disc_axis == Skeleton::Span::along_axis ? axis : Vec3{0, 1, 0};
    radius_ = skeleton.has_disc ? unit * solid.radius.rounded : 0;
    for (Index i = 0; i < skeleton.span_count; ++i) {
      const Vec3 half = skeleton.spans[i] == Skeleton::Span::along_axis
                            ? unit * solid.length.rounded / 2 * axis
                            : Vec3{0, unit * solid.half_thickness.rounded, 0};
      for (Index k = 0; k < 4; ++k) corners_[k] = corners_[k] + ((k >> i & 1) != 0 ? half : -half);
    }
  }

  struct Top {
    Index vertex;
    Vec3 point;
  };

  /// The highest of these vertices or rims along the unit n, and its highest point.
  [[nodiscard]] Top top(const Vec3& n, std::span<const Index> vertices) const {
    const Vec3 local = transposed_times(rotation_, n);
    const Vec3 spoke = spoke_toward(local);
    Top best = {vertices[0], point(vertices[0], spoke)};
    double greatest = dot(local, best.point);
    for (const Index index : vertices.subspan(1)) {
      const Vec3 p = point(index, spoke);
      if (const double height = dot(local, p); height > greatest) {
        greatest = height;
        best = {index, p};
      }
    }
    return {best.vertex, rotation_ * best.point};
  }

  /// Moves to the front those vertices that can be as high as `top` within `spread` of n.
  [[nodiscard]] std::span<Index> rivals(const Vec3& n, double spread, Index top,
                                        std::span<Index> vertices) const {
    const Vec3 local = transposed_times(rotation_, n);
    const bool is_cone = body_.skeleton.is_cone;
    const Vec3 spoke = is_cone ? spoke_toward(local) : Vec3{};
    const Vec3 summit = point(top, spoke);
    const auto end = std::partition(vertices.begin(), vertices.end(), [&](Index index) {
      const Vec3 drop = summit - point(index, spoke);
      const double lead = dot(local, drop) - padding_;
      // How fast the lead can change with the direction, squared.
      const double rate2 =
          is_cone ? 4 * squared_norm(corners_[1]) + radius_ * radius_ : squared_norm(drop);
      return lead <= 0 || lead * lead <= spread * spread * rate2;
    });
    return {vertices.begin(), end};
  }

  /// Holds the points of a ridge or cell that support any direction within `spread` of n, as seen
  /// along n and turned by a right angle.
  [[nodiscard]] Blob seen(const Site& site, const Vec3& n, double spread) const {
    const Vec3 local = transposed_times(rotation_, n);
    const Vec3 spoke = spoke_toward(local);
    const Vec3 first = point(site.vertex, spoke);
    const Vec3 last = site.kind == Site::Kind::ridge ? point(site.other, spoke) : first;
    const Vec3 half = cross(n, rotation_ * (0.5 * (last - first)));
    const double swing = 2 * radius_ * spread / std::max(spread, norm(cross(local, disc_axis_)));
    return {cross(n, rotation_ * first) + half, half, swing, swing + norm(half)};
  }

 private:
  [[nodiscard]] Vec3 spoke_toward(const Vec3& local) const {
    if (radius_ == 0) return {};
    // Crossing last with the axis keeps the spoke in the disc's plane however near the pole n is.
    const Vec3 radial = cross(disc_axis_, cross(local, disc_axis_));
    const double length = norm(radial);
    return length > 0x1p-60 ? radius_ / length * radial : Vec3{};
  }

  [[nodiscard]] Vec3 point(Index index, const Vec3& spoke) const {
    if (body_.solid.topology != nullptr) return unit_ * body_.solid.vertices[index];
    return body_.skeleton.is_rim(index) ? corners_[index] + spoke : corners_[index];
  }

  const Body& body_;
  double unit_;
  /// For differences within this body, which may be far smaller than the pair.
  double padding_;
  Matrix3 rotation_;
  Vec3 disc_axis_;
  double radius_;
  std::array<Vec3, 4> corners_{};
};

using Lists = std::array<std::span<Index>, 2>;

Lists all_vertices(const Pair& pair) {
  Lists lists;
  for (std::size_t i = 0; i < 2; ++i) {
    lists[i] = pair.reals.memory().filled(pair.bodies[i].skeleton.size(), Index{0});
    std::iota(lists[i].begin(), lists[i].end(), Index{0});
  }
  return lists;
}

bool holds(std::span<const Index> ascending, Index vertex) {
  return std::ranges::binary_search(ascending, vertex);
}

/// The ridges and cells that have only these vertices, which are ascending.
template <class Visit>
void for_each_site(const Body& body, std::span<const Index> vertices, const Visit& visit) {
  for (const Index vertex : vertices) {
    for (const Index other : body.skeleton.neighbours(vertex)) {
      if (other < vertex || !holds(vertices, other)) continue;
      const Site ridge = {Site::Kind::ridge, vertex, other};
      visit(ridge);
      if (body.has_branches(ridge)) visit(Site{Site::Kind::ridge, vertex, other, 1});
    }
    visit(Site{Site::Kind::cell, vertex});
  }
}

/// All caps, and the faces that start with three of these vertices.
void visit_corners(const Pair& pair, const Lists& lists, SiteVisitor& visitor) {
  for (std::size_t own = 0; own < 2; ++own) {
    const Skeleton& skeleton = pair.bodies[own].skeleton;
    const auto visit = [&](const Site& site) {
      visitor.visit_corner(own, site, lists[1 - own][0]);
    };
    if (skeleton.has_disc) visit({.kind = Site::Kind::cap});
    if (skeleton.has_disc && !skeleton.is_cone) visit({.kind = Site::Kind::cap, .branch = 1});
    for (const Index vertex : lists[own]) {
      skeleton.for_faces_from(vertex, [&](Index face) {
        const std::span<const Index> corners = skeleton.face(face);
        if (holds(lists[own], corners[1]) && holds(lists[own], corners[2])) {
          visit({Site::Kind::face, face});
        }
      });
    }
  }
}

/// Branch and bound over squares on the faces of the cube [-1, 1]³, seen from its centre.
class Culler {
 public:
  Culler(const Pair& pair, double& ceiling, SiteVisitor& visitor)
      : pair_(pair),
        bodies_{RoughBody(pair.bodies[0], -1, pair.unit), RoughBody(pair.bodies[1], 1, pair.unit)},
        offset_(pair.unit * rough_offset(pair.bodies[0].solid, pair.bodies[1].solid)),
        ceiling_(ceiling),
        visitor_(visitor) {}

  void run(const Lists& lists, const Vec3& hint) {
    if (const double size = max_abs(hint); size > 0 && std::isfinite(squared_norm(hint))) {
      probe({normalized(hint)}, 0, lists);
    }
    constexpr Vec3 x = {1, 0, 0};
    constexpr Vec3 y = {0, 1, 0};
    constexpr Vec3 z = {0, 0, 1};
    search<6>({{{x, y, z}, {-x, y, z}, {y, z, x}, {-y, z, x}, {z, x, y}, {-z, x, y}}}, 0, lists);
  }

 private:
  struct Square {
    Vec3 centre;
    Vec3 half_side;
    Vec3 other_half_side;
  };

  struct Probe {
    Vec3 n;
    std::array<Index, 2> tops;
    double height;
    /// No direction in the square has a smaller h.
    double floor;
  };

  /// Bounds the distance between the unit vectors toward a square's centre and any of its points.
  static double spread_at(int depth) { return 1.4143 / (1 << depth); }

  Probe probe(const Square& square, int depth, const Lists& lists) {
    const Vec3 n = square.centre / norm(square.centre);
    const RoughBody::Top a = bodies_[0].top(n, lists[0]);
    const RoughBody::Top b = bodies_[1].top(n, lists[1]);
    const Vec3 point = offset_ + a.point + b.point;
    const double height = dot(n, point);
    ceiling_ = std::min(ceiling_, height + padding);
    const double spread = spread_at(depth);
    const double loss = spread * (norm(cross(n, point)) + spread / 2 * std::max(height, 0.0));
    return {n, {a.vertex, b.vertex}, height, height - loss - padding};
  }

  template <std::size_t count>
  void search(const std::array<Square, count>& squares, int depth, const Lists& lists) {
    std::array<Probe, count> probes;
    for (std::size_t i = 0; i < count; ++i) probes[i] = probe(squares[i], depth, lists);
    // The lowest goes first, to bring the ceiling down.
    const auto lowest = static_cast<std::size_t>(
        std::ranges::min_element(probes, {}, &Probe::height) - probes.begin());
    for (std::size_t step = 0; step < count; ++step) {
      const std::size_t i = (lowest + step) % count;
      if (probes[i].floor <= ceiling_) enter(squares[i], probes[i], depth, lists);
    }
  }

  void enter(const Square& square, const Probe& at, int depth, Lists lists) {
    for (std::size_t i = 0; i < 2 && depth > 0; ++i) {
      lists[i] = bodies_[i].rivals(at.n, spread_at(depth), at.tops[i], lists[i]);
    }
    const std::size_t pairs = lists[0].size() * lists[1].size();
    if (depth == max_depth || pairs <= (depth < usual_depth ? 1 : many_pairs)) {
      for (const std::span<Index> list : lists) std::ranges::sort(list);
      visit_corners(pair_, lists, visitor_);
      return visit_pairings(at, spread_at(depth), lists);
    }
    const Vec3 u = 0.5 * square.half_side;
    const Vec3 v = 0.5 * square.other_half_side;
    const Vec3& c = square.centre;
    search<4>({{{c - u - v, u, v}, {c + u - v, u, v}, {c + u + v, u, v}, {c - u + v, u, v}}},
              depth + 1, lists);
  }

  // At an optimum, a point of each site and the offset add up to h n. Seen along n, that is
  // nothing.
  [[gnu::noinline]] void visit_pairings(const Probe& at, double spread, const Lists& lists) {
    const Vec3 shift = cross(at.n, offset_);
    const double slack = spread * std::max(std::abs(at.floor), std::abs(ceiling_)) + padding;
    std::array<std::pair<Site, Blob>, 64> batch;
    std::size_t count = 0;
    const auto pair_with_batch = [&] {
      for_each_site(pair_.bodies[0], lists[0], [&](const Site& site) {
        const Blob blob = bodies_[0].seen(site, at.n, spread);
        const Blob moved = {blob.centre + shift, blob.half, blob.radius + slack,
                            blob.reach + slack};
        for (const auto& [other, other_blob] : std::span(batch).first(count)) {
          if (may_cancel(moved, other_blob)) visitor_.visit_pairing({site, other});
        }
      });
      count = 0;
    };
    for_each_site(pair_.bodies[1], lists[1], [&](const Site& site) {
      if (count == batch.size()) pair_with_batch();
      batch[count++] = {site, bodies_[1].seen(site, at.n, spread)};
    });
    pair_with_batch();
  }

  const Pair& pair_;
  std::array<RoughBody, 2> bodies_;
  Vec3 offset_;
  double& ceiling_;
  SiteVisitor& visitor_;
};

}  // namespace

void visit_promising_sites(const Pair& pair, const Vec3& hint, double& ceiling,
                           SiteVisitor& visitor) {
  Culler(pair, ceiling, visitor).run(all_vertices(pair), hint);
}

void visit_all_sites(const Pair& pair, SiteVisitor& visitor) {
  const Lists lists = all_vertices(pair);
  visit_corners(pair, lists, visitor);
  for_each_site(pair.bodies[0], lists[0], [&](const Site& first) {
    for_each_site(pair.bodies[1], lists[1], [&](const Site& second) {
      visitor.visit_pairing({first, second});
    });
  });
}

}  // namespace abut::detail::exact
