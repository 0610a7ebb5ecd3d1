#include "convex/filter/overlap_test.hpp"

#include <cmath>

#include "convex/filter/closed_forms.hpp"
#include "convex/filter/solvers.hpp"

namespace abut::detail::floating {
namespace {

/// By then a curved pair is so near contact that the full query is the faster way on.
constexpr int most_overlap_steps = 24;

/// What a test knows before it looks at the poses' rotations.
struct Sizes {
  /// The limit and both balls.
  double growth;
  /// The pair's, with `growth`.
  double scale;

  [[nodiscard]] double noise() const { return noise_ratio * scale; }
  /// Bounds the error in six times the volume of a tetrahedron of the cores' points, or of M's.
  [[nodiscard]] double volume_noise() const { return 4 * noise() * scale * scale; }
  /// Whether this height, along a direction of this squared length, is below -`gap` beyond
  /// rounding.
  [[nodiscard]] bool is_gap(double height, double square, double gap) const {
    return height * std::abs(height) < -(gap + noise()) * (gap + noise()) * (square + 0x1p-400);
  }
};

/// Whether the origin is surely in the ball that M, grown, holds about its centre.
bool holds_origin(const Core& a, const Core& b, const Vec3& centre, const Sizes& sizes) {
  const double held = a.inner_radius + b.inner_radius + sizes.growth - 2 * sizes.noise();
  return squared_norm(centre) < held * std::abs(held);
}

/// Whether the origin is inside the tetrahedron by more than its corners can be off.
bool surely_encloses(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, double least) {
  const Vec3 ab = cross(a, b);
  const Vec3 cd = cross(c, d);
  const double v0 = dot(b, cd);
  const double v1 = -dot(a, cd);
  const double v2 = dot(d, ab);
  const double v3 = -dot(c, ab);
  return std::min(std::min(v0, v1), std::min(v2, v3)) > least ||
         std::max(std::max(v0, v1), std::max(v2, v3)) < -least;
}

/// Positive if a point is inside a round by more than `margin`. It may miss one in a slab.
double room_in(const Round& round, const Vec3& point, double margin) {
  const Vec3 arm = point - round.centre;
  const double height = dot(arm, round.axis);
  const double width =
      (round.has_apex ? (round.half_height - height) * round.rise : round.radius) - margin;
  const double spread = round.spread * round.spread * squared_norm(cross(arm, round.axis));
  return std::min(round.half_height - margin - std::abs(height), width * std::abs(width) - spread);
}

/// The core's `centre`, for a round that was placed.
Vec3 inner_centre(const Core& core, const Round& round) {
  return round.has_apex ? round.centre + (core.inner_radius - round.half_height) * round.axis
                        : round.centre;
}

/// Whether the normal of a round's side that faces the origin shows a gap. `rest` is the partner's
/// support function, and `centre` is M's.
template <class Rest>
bool is_gap_beside(const Round& round, const Rest& rest, const Vec3& centre, const Sizes& sizes) {
  if (round.has_apex) {
    // The apex supports every normal of the side.
    const Vec3 radial = across(centre, round.axis);
    const double length = norm(radial);
    const Vec3 n = (round.rise * length) * round.axis - round.spread * radial;
    const double apex = dot(n, round.centre) + round.half_height * round.rise * length;
    return rest(n) + apex < -(sizes.growth + sizes.noise()) * (length + 0x1p-200);
  }
  const Vec3 n = dot(centre, round.axis) * round.axis - centre;
  if (round.is_slab)
    return sizes.is_gap(rest(n) + support_value(round, n), squared_norm(n), sizes.growth);
  // The radius counts as growth, which spares a square root.
  const double height = dot(n, round.centre) + round.half_height * std::abs(dot(n, round.axis));
  return sizes.is_gap(rest(n) + height, squared_norm(n), sizes.growth + round.radius);
}

// M for each pairing of kinds, in the frame that is cheapest to reach. `farthest` may fall short on
// a large hull, but `height` is the support function. `shows_gap` tries the shapes' own normals,
// which part most pairs that the line between the positions does not. `shows_overlap` is whether
// one shape's point is inside the other, as it soon is in most shallow overlaps.

struct TwoRounds {
  static constexpr bool is_curved = true;

  TwoRounds(const Placed& first, const Placed& second, const Vec3& between)
      : base(placed_round(first.core, {},
                          [&](const Vec3& v) { return first.pose.rotation.matrix() * v; })),
        mirror(placed_round(second.core, between,
                            [&](const Vec3& v) { return -(second.pose.rotation.matrix() * v); })),
        centre(inner_centre(first.core, base) + inner_centre(second.core, mirror)) {}

  [[nodiscard]] static bool has_large_hull() { return false; }
  [[nodiscard]] Witnesses farthest(const Vec3& n) const {
    return {support_point(base, n), support_point(mirror, n)};
  }
  [[nodiscard]] double height(const Vec3& n) const {
    return support_value(base, n) + support_value(mirror, n);
  }
  [[nodiscard]] bool shows_gap(const Sizes& sizes) const {
    const auto beside = [&](const Round& own, const Round& partner) {
      return is_gap_beside(
          own, [&](const Vec3& n) { return support_value(partner, n); }, centre, sizes);
    };
    return beside(base, mirror) || beside(mirror, base);
  }
  [[nodiscard]] bool shows_overlap(const Witnesses& far, const Sizes& sizes) const {
    const double margin = sizes.noise();
    return std::max(room_in(base, -far.on_mirror, margin), room_in(mirror, -far.on_base, margin)) >
           0;
  }

  Round base;
  Round mirror;
  Vec3 centre;
};

double triangle_support(const Core& core, const Vec3& n) {
  const std::span<const Vec3> v = core.vertices;
  return std::max(std::max(dot(n, v[0]), dot(n, v[1])), dot(n, v[2]));
}

/// In the direction's own unit, and within rounding even on a large hull.
double polytope_height(const Core& core, const Vec3& n) {
  if (is_triangle(core)) return triangle_support(core, n);
  return core.neighbours ? dot(n, core.vertices[support_vertex(core, n)])
                         : polytope_support(core, n);
}

struct PolytopeAndRound {
  static constexpr bool is_curved = true;

  PolytopeAndRound(const Placed& first, const Placed& second, const Vec3& between)
      : base(first.core),
        mirror(placed_round(second.core, transposed_times(first.pose.rotation.matrix(), between),
                            [&](const Vec3& v) {
                              return -transposed_times(first.pose.rotation.matrix(),
                                                       second.pose.rotation.matrix() * v);
                            })),
        centre(base.centre + inner_centre(second.core, mirror)) {}

  [[nodiscard]] bool has_large_hull() const { return base.neighbours != nullptr; }
  [[nodiscard]] Witnesses farthest(const Vec3& n) const {
    return {base.vertices[far_vertex(base, n)], support_point(mirror, n)};
  }
  [[nodiscard]] double height(const Vec3& n) const {
    return polytope_height(base, n) + support_value(mirror, n);
  }
  [[nodiscard]] bool shows_gap(const Sizes& sizes) const {
    if (has_large_hull()) return false;
    const bool beside = is_gap_beside(
        mirror, [&](const Vec3& n) { return polytope_height(base, n); }, centre, sizes);
    if (!is_triangle(base)) return beside;
    const Corner& face = base.corners[static_cast<int>(dot(base.corners[0].normal, centre) > 0)];
    const Vec3 pole = std::copysign(1.0, -dot(mirror.axis, centre)) * mirror.axis;
    const double flat =
        std::min(face.offset + support_value(mirror, face.normal),
                 triangle_support(base, pole) + dot(pole, mirror.centre) + mirror.half_height);
    return beside | sizes.is_gap(flat, 1, sizes.growth);
  }
  [[nodiscard]] bool shows_overlap(const Witnesses& far, const Sizes& sizes) const {
    const double margin = sizes.noise();
    if (is_segment(base) && sizes.growth > margin) {
      const Vec3 arm = far.on_mirror + base.centre;
      const double beyond = std::abs(dot(arm, base.direction)) - base.half_length;
      const double over = 0.5 * (beyond + std::abs(beyond));
      return squared_norm(cross(arm, base.direction)) + over * over <
             (sizes.growth - margin) * (sizes.growth - margin);
    }
    const double in_round = room_in(mirror, -far.on_base, margin);
    if (!base.is_box) return in_round > 0;
    const Vec3 room = base.vertices[7] - abs(far.on_mirror);
    return std::max(in_round, std::min(std::min(room.x, room.y), room.z) - margin) > 0;
  }

  const Core& base;
  Round mirror;
  Vec3 centre;
};

/// The other core is a point or a polytope.
struct CoreAndVertices {
  static constexpr bool is_curved = false;

  explicit CoreAndVertices(const Pair& both) : pair(both), centre(both.centre()) {}

  [[nodiscard]] bool has_large_hull() const {
    return pair.base.neighbours || pair.other.neighbours;
  }
  [[nodiscard]] Witnesses farthest(const Vec3& n) const {
    const Core& base = pair.base;
    return {base.has_discs() ? support_point(base.round, n) : base.vertices[far_vertex(base, n)],
            pair.mirror_point(pair.other.vertices[far_vertex(pair.other, pair.other_vector(n))])};
  }
  [[nodiscard]] double height(const Vec3& n) const {
    return polytope_height(pair.base, n) + polytope_height(pair.other, pair.other_vector(n)) +
           dot(n, pair.shift);
  }
  [[nodiscard]] static bool shows_overlap(const Witnesses& /*far*/, const Sizes& /*sizes*/) {
    return false;
  }

  const Pair& pair;
  Vec3 centre;
};

/// The other core is any bounded one.
struct SmoothAndCore {
  static constexpr bool is_curved = true;

  [[nodiscard]] static bool has_large_hull() { return false; }
  [[nodiscard]] Witnesses farthest(const Vec3& n) const {
    return {smooth_support(pair.base.radii, n),
            pair.mirror_point(core_support(pair.other, pair.other_vector(n)))};
  }
  [[nodiscard]] double height(const Vec3& n) const {
    const Witnesses far = farthest(n);
    return dot(n, far.on_base + far.on_mirror);
  }
  [[nodiscard]] static bool shows_overlap(const Witnesses& /*far*/, const Sizes& /*sizes*/) {
    return false;
  }

  const Pair& pair;
};

/// The Gilbert-Johnson-Keerthi iteration with directions only. M's centre is its first point, for
/// nothing. Only the verdicts are proven: a poor direction costs a step.
class Enclosure {
 public:
  explicit Enclosure(const Vec3& centre) : toward_(-centre), b_(centre), c_(centre), d_(centre) {}

  template <class Sum>
  Verdict run(const Sum& sum, const Sizes& sizes) {
    for (int step = 0; step < most_overlap_steps; ++step) {
      const double square = squared_norm(toward_);
      if (!(square > 0x1p-800)) return Verdict::unsure;
      const Witnesses far = sum.farthest(toward_);
      Vec3 a = far.on_base + far.on_mirror;
      if (sizes.growth > 0) a = a + (sizes.growth / std::sqrt(square)) * toward_;
      const double height = dot(a, toward_);
      if (height < 0) {
        const bool is_apart = sum.has_large_hull()
                                  ? sizes.is_gap(sum.height(toward_), square, sizes.growth)
                                  : sizes.is_gap(height, square, 0);
        return is_apart ? Verdict::above : Verdict::unsure;
      }
      if (sum.shows_overlap(far, sizes)) return Verdict::below;
      if (Sum::is_curved && step == 0) {
        // Downhill on the sphere of directions, as far as would suit a rather round M.
        b_ = a;
        count_ = 2;
        toward_ = (1 + 1.5 * height / square) * toward_ - 1.5 * a;
      } else if (step == 0 || (Sum::is_curved && step == 1 && a == b_)) {
        keep_edge(a, c_);
      } else if (count_ == 2) {
        keep_triangle(a, b_, c_);
      } else if (!keep_face(a)) {
        return surely_encloses(a, b_, c_, d_, sizes.volume_noise()) ? Verdict::below
                                                                    : Verdict::unsure;
      }
    }
    return Verdict::unsure;
  }

 private:
  void keep_edge(const Vec3& a, Vec3 b) {
    const Vec3 ab = b - a;
    toward_ = cross(cross(a, ab), ab);
    b_ = a;
    c_ = b;
    count_ = 2;
  }

  void keep_triangle(const Vec3& a, Vec3 b, Vec3 c) {
    const Vec3 ab = b - a;
    const Vec3 ac = c - a;
    const Vec3 normal = cross(ab, ac);
    if (dot(cross(ab, normal), a) < 0) return keep_edge(a, b);
    if (dot(cross(normal, ac), a) < 0) return keep_edge(a, c);
    const bool above = dot(normal, a) < 0;
    toward_ = above ? normal : -normal;
    b_ = a;
    c_ = above ? b : c;
    d_ = above ? c : b;
    count_ = 3;
  }

  /// False if no face at the new vertex hides the origin.
  bool keep_face(const Vec3& a) {
    const Vec3 ab = cross(a, b_);
    const bool over_bc = dot(ab, c_) < 0;
    const bool over_cd = dot(cross(a, c_), d_) < 0;
    const bool over_db = dot(ab, d_) > 0;
    if (over_bc) {
      keep_triangle(a, b_, c_);
    } else if (over_cd) {
      keep_triangle(a, c_, d_);
    } else if (over_db) {
      keep_triangle(a, d_, b_);
    }
    return over_bc || over_cd || over_db;
  }

  Vec3 toward_;
  /// The simplex. A triangle is anticlockwise as seen from the origin.
  Vec3 b_;
  Vec3 c_;
  Vec3 d_;
  int count_ = 0;
};

template <class Sum>
[[gnu::flatten, gnu::noinline]] Verdict test_with_round(Placed base, Placed other, Sizes sizes) {
  const Sum sum(base, other, base.pose.position.vec() - other.pose.position.vec());
  if (holds_origin(base.core, other.core, sum.centre, sizes)) return Verdict::below;
  if (sum.shows_gap(sizes)) return Verdict::above;
  return Enclosure(sum.centre).run(sum, sizes);
}

[[gnu::flatten, gnu::noinline]] Verdict test_with_vertices(Placed base, Placed other, Sizes sizes) {
  const Pair pair(base, other);
  const CoreAndVertices sum(pair);
  if (holds_origin(base.core, other.core, sum.centre, sizes)) return Verdict::below;
  if (pair.base.is_box && pair.other.is_box) {
    const double height = least_face_height(pair);
    const double reach = sizes.growth + sizes.noise();
    const int side = static_cast<int>(height < -reach * reach) -
                     static_cast<int>(height > sizes.noise() * sizes.noise());
    if (side != 0) return static_cast<Verdict>(side);
  }
  return Enclosure(sum.centre).run(sum, sizes);
}

[[gnu::noinline]] Verdict test_with_smooth(Placed base, Placed other, double growth) {
  const Pair pair(base, other);
  const Sizes sizes = {growth, pair.scale + growth};
  if (!is_in_range(sizes.scale)) return Verdict::unsure;
  if (holds_origin(base.core, other.core, pair.centre(), sizes)) return Verdict::below;
  return Enclosure(pair.centre()).run(SmoothAndCore{pair}, sizes);
}

/// At least the support function, for a direction in the world of the given square and length.
double reach_along(const Placed& body, const Vec3& direction, double square, double length) {
  const Core& core = body.core;
  const Vec3 n = transposed_times(body.pose.rotation.matrix(), direction);
  if (is_triangle(core)) return triangle_support(core, n);
  if (!core.has_discs()) {
    return core.neighbours ? core.reach * length : polytope_support(core, n);
  }
  const Round& round = core.round;
  if (round.is_slab) return support_value(round, n);
  // The factor covers what the subtraction cancels.
  const double along = dot(n, round.axis);
  const double out = round.radius * std::sqrt((1 + 0x1p-44) * square - along * along);
  const double up = round.half_height * along;
  return round.has_apex ? std::max(up, out - up) : std::abs(up) + out;
}

[[gnu::noinline]] Verdict test_two_triangles(Placed base, Placed other, Sizes sizes) {
  const Verdict verdict = test_triangles(base, other, sizes.volume_noise());
  return verdict != Verdict::unsure ? verdict : test_with_vertices(base, other, sizes);
}

Verdict test_in_order(Placed base, Placed other, double limit) {
  const double growth = base.core.ball + other.core.ball + limit;
  if (growth < 0 || base.core.is_half_space()) return Verdict::unsure;
  if (is_box_and_point(base.core, other.core)) return test_box_point(base, other, growth);
  if (is_segment(base.core) && is_segment(other.core)) return test_segments(base, other, growth);

  if (base.core.is_smooth()) return test_with_smooth(base, other, growth);
  const Vec3 between = base.pose.position.vec() - other.pose.position.vec();
  const double square = squared_norm(between);
  const double length = std::sqrt(square);
  const Sizes sizes = {growth, base.core.reach + other.core.reach + growth + length};
  if (!is_in_range(sizes.scale)) return Verdict::unsure;
  // Most pairs that are apart are so along the line between their positions.
  if (reach_along(base, -between, square, length) + reach_along(other, between, square, length) <
      square - (growth * length + sizes.noise() * sizes.scale))
    return Verdict::above;
  if (other.core.has_discs()) {
    return base.core.has_discs() ? test_with_round<TwoRounds>(base, other, sizes)
                                 : test_with_round<PolytopeAndRound>(base, other, sizes);
  }
  if (is_triangle(base.core) && is_triangle(other.core) && growth == 0)
    return test_two_triangles(base, other, sizes);
  return test_with_vertices(base, other, sizes);
}

}  // namespace

[[gnu::flatten]] Verdict test_distance(Placed a, Placed b, double limit) {
  return is_base(a.core, b.core) ? test_in_order(a, b, limit) : test_in_order(b, a, limit);
}

}  // namespace abut::detail::floating
