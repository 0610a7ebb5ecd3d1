#include "convex/exact/culling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/vec.hpp"

namespace abut::detail::exact {
namespace {

/// Lengths here are below 16, and come from inputs within 2^-41 of the exact ones by a few dozen
/// roundings.
constexpr double padding = 0x1p-32;

/// Halving a region costs about as much as a pairing of two sites. Regions are halved while they
/// hold more pairs of vertices than `few_pairs`, and past `usual_depth` while more than
/// `many_pairs`.
constexpr std::size_t few_pairs = 1;
constexpr std::size_t many_pairs = 64;
constexpr int usual_depth = 5;
constexpr int max_depth = 12;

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

 private:
  [[nodiscard]] Vec3 spoke_toward(const Vec3& local) const {
    if (radius_ == 0) return {};
    // Crossing last with the axis keeps the spoke in the disc's plane however near the pole n is.
    const Vec3 radial = cross(disc_axis_, cross(local, disc_axis_));
    const double length = norm(radial);
    return length > 0x1p-60 ? radius_ / length * radial : Vec3{};
  }

  [[nodiscard]] Vec3 point(Index index, const Vec3& spoke) const {
    if (body_.solid.topology != nullptr) return unit_ * body_.solid.vertex(index).rounded;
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

/// Branch and bound over squares on the faces of the cube [-1, 1]³, seen from its centre.
class Culler {
 public:
  Culler(const Pair& pair, double& ceiling, RegionVisitor& visitor)
      : bodies_{RoughBody(pair.bodies[0], -1, pair.unit), RoughBody(pair.bodies[1], 1, pair.unit)},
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
    if (depth == max_depth || pairs <= (depth < usual_depth ? few_pairs : many_pairs)) {
      for (const std::span<Index> list : lists) std::ranges::sort(list);
      return visitor_.visit({lists[0], lists[1]});
    }
    const Vec3 u = 0.5 * square.half_side;
    const Vec3 v = 0.5 * square.other_half_side;
    const Vec3& c = square.centre;
    search<4>({{{c - u - v, u, v}, {c + u - v, u, v}, {c + u + v, u, v}, {c - u + v, u, v}}},
              depth + 1, lists);
  }

  std::array<RoughBody, 2> bodies_;
  Vec3 offset_;
  double& ceiling_;
  RegionVisitor& visitor_;
};

}  // namespace

void visit_promising_regions(const Pair& pair, const Vec3& hint, double& ceiling,
                             RegionVisitor& visitor) {
  Culler(pair, ceiling, visitor).run(all_vertices(pair), hint);
}

void visit_whole_sphere(const Pair& pair, RegionVisitor& visitor) {
  const Lists lists = all_vertices(pair);
  visitor.visit({lists[0], lists[1]});
}

}  // namespace abut::detail::exact
