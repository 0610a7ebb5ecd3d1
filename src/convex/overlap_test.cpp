#include "convex/overlap_test.hpp"

#include <cmath>

#include "convex/closed_forms.hpp"
#include "convex/solvers.hpp"

namespace abut::detail::floating {
namespace {

/// By then a curved pair is so near contact that the full query is the faster way on.
constexpr int most_overlap_steps = 24;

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
      (round.is_cone ? (round.half_height - height) * round.rise : round.radius) - margin;
  const double spread = round.spread * round.spread * squared_norm(cross(arm, round.axis));
  return std::min(round.half_height - margin - std::abs(height), width * std::abs(width) - spread);
}

/// A round core, moved to `centre` and with its directions mapped by `turn`.
template <class Turn>
Round placed_round(const Core& core, const Vec3& centre, const Turn& turn) {
  Round round = core.round;
  round.centre = centre;
  round.axis = turn(round.axis);
  if (round.is_slab) round.along = turn(round.along);
  return round;
}

/// The core's `centre`, for a round that was placed.
Vec3 inner_centre(const Core& core, const Round& round) {
  return round.is_cone ? round.centre + (core.inner_radius - round.half_height) * round.axis
                       : round.centre;
}

// M for each pairing of kinds, in the frame that is cheapest to reach. `farthest` may fall short on
// a large hull, but `height` is the support function. `shows_overlap` is whether one core's point
// is inside the other, as it soon is in most shallow overlaps.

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
  [[nodiscard]] bool shows_overlap(const Witnesses& far, double margin) const {
    return std::max(room_in(base, -far.on_mirror, margin), room_in(mirror, -far.on_base, margin)) >
           0;
  }

  Round base;
  Round mirror;
  Vec3 centre;
};

/// In the direction's own unit, and within rounding even on a large hull.
double polytope_height(const Core& core, const Vec3& n) {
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
  [[nodiscard]] bool shows_overlap(const Witnesses& far, double margin) const {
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
    return {base.kind == CoreKind::round ? support_point(base.round, n)
                                         : base.vertices[far_vertex(base, n)],
            pair.mirror_point(pair.other.vertices[far_vertex(pair.other, pair.other_vector(n))])};
  }
  [[nodiscard]] double height(const Vec3& n) const {
    return polytope_height(pair.base, n) + polytope_height(pair.other, pair.other_vector(n)) +
           dot(n, pair.shift);
  }
  [[nodiscard]] static bool shows_overlap(const Witnesses& /*far*/, double /*margin*/) {
    return false;
  }

  const Pair& pair;
  Vec3 centre;
};

/// What a test knows before it looks at the poses' rotations.
struct Sizes {
  /// The limit and both balls.
  double growth;
  /// With `growth`. At most √3 times the pair's.
  double scale;
  /// M, grown, surely holds a ball of this radius about its centre.
  double held;

  [[nodiscard]] double noise() const { return noise_ratio * scale; }
  /// Whether this height, along a direction of this squared length, is below -`gap` beyond
  /// rounding.
  [[nodiscard]] bool is_gap(double height, double square, double gap) const {
    return height * std::abs(height) < -(gap + noise()) * (gap + noise()) * (square + 0x1p-400);
  }
};

/// The Gilbert-Johnson-Keerthi iteration with directions only. M's centre is its first point, for
/// nothing. Only the verdicts are proven: a poor direction costs a step.
class Enclosure {
 public:
  template <class Sum>
  Verdict run(const Sum& sum, const Sizes& sizes) {
    if (squared_norm(sum.centre) < sizes.held * std::abs(sizes.held)) return Verdict::below;
    toward_ = -sum.centre;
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
      if (sum.shows_overlap(far, sizes.noise())) return Verdict::below;
      if (step == 0 && !Sum::is_curved) {
        keep_edge(a, sum.centre);
      } else if (step == 0) {
        // Downhill on the sphere of directions, as far as would suit a rather round M.
        b_ = a;
        c_ = sum.centre;
        count_ = 2;
        toward_ = (1 + 1.5 * height / square) * toward_ - 1.5 * a;
      } else if (Sum::is_curved && step == 1 && a == b_) {
        keep_edge(a, c_);
      } else if (count_ == 2) {
        keep_triangle(a, b_, c_);
      } else if (!keep_face(a)) {
        const double least = 4 * sizes.noise() * sizes.scale * sizes.scale;
        return surely_encloses(a, b_, c_, d_, least) ? Verdict::below : Verdict::unsure;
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
[[gnu::flatten, gnu::noinline]] Verdict test_with_round(const Placed& base, const Placed& other,
                                                        const Vec3& between, const Sizes& sizes) {
  const Sum sum(base, other, between);
  return Enclosure().run(sum, sizes);
}

[[gnu::flatten, gnu::noinline]] Verdict test_with_vertices(const Placed& base, const Placed& other,
                                                           const Sizes& sizes) {
  const Pair pair(base, other);
  if (pair.base.is_box && pair.other.is_box) {
    if (squared_norm(pair.shift) < sizes.held * std::abs(sizes.held)) return Verdict::below;
    const double height = least_face_height(pair);
    const double reach = sizes.growth + sizes.noise();
    const int side = static_cast<int>(height < -reach * reach) -
                     static_cast<int>(height > sizes.noise() * sizes.noise());
    if (side != 0) return static_cast<Verdict>(side);
  }
  return Enclosure().run(CoreAndVertices(pair), sizes);
}

/// At least the support function, for a direction in the world that has this squared length.
double reach_along(const Placed& body, const Vec3& direction, double square) {
  const Core& core = body.core;
  const Vec3 n = transposed_times(body.pose.rotation.matrix(), direction);
  if (core.kind != CoreKind::round) {
    return core.neighbours ? (core.reach - core.ball) * std::sqrt(square)
                           : polytope_support(core, n);
  }
  const Round& round = core.round;
  if (round.is_slab) return support_value(round, n);
  // The factor covers what the subtraction cancels.
  const double along = dot(n, round.axis);
  const double out = round.radius * std::sqrt((1 + 0x1p-44) * square - along * along);
  const double up = round.half_height * along;
  return round.is_cone ? std::max(up, out - up) : std::abs(up) + out;
}

}  // namespace

[[gnu::flatten]] Verdict test_distance(const Placed& a, const Placed& b, double limit) {
  const bool swapped = is_base(a.core, b.core);
  const Placed& base = swapped ? a : b;
  const Placed& other = swapped ? b : a;
  const double growth = base.core.ball + other.core.ball + limit;
  if (growth < 0 || base.core.kind == CoreKind::half_space) return Verdict::unsure;
  if (is_box_and_point(base.core, other.core)) return test_box_point(base, other, growth);
  if (is_stick(base.core) && is_stick(other.core)) return test_sticks(base, other, growth);

  const Vec3 between = base.pose.position.vec() - other.pose.position.vec();
  const double scale = a.core.reach + b.core.reach + growth +
                       (std::abs(between.x) + std::abs(between.y) + std::abs(between.z));
  if (!is_in_range(scale)) return Verdict::unsure;
  const Sizes sizes = {
      growth, scale, a.core.inner_radius + b.core.inner_radius + growth - 2 * noise_ratio * scale};
  // Most pairs that are apart are so along the line between their positions.
  const double square = squared_norm(between);
  if (sizes.is_gap(
          reach_along(base, -between, square) + reach_along(other, between, square) - square,
          square, growth))
    return Verdict::above;
  if (other.core.kind != CoreKind::round) return test_with_vertices(base, other, sizes);
  return base.core.kind == CoreKind::round
             ? test_with_round<TwoRounds>(base, other, between, sizes)
             : test_with_round<PolytopeAndRound>(base, other, between, sizes);
}

}  // namespace abut::detail::floating
