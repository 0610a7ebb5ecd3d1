#include "convex/overlap_test.hpp"

#include <cmath>

#include "convex/closed_forms.hpp"
#include "convex/patch.hpp"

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

/// The Gilbert-Johnson-Keerthi iteration with directions only: no weights, and no divisions.
class Enclosure {
 public:
  Enclosure(const Pair& pair, double growth)
      : pair_(pair), growth_(growth), mirror_(pair.mirror_round()) {}

  Verdict run(const Vec3& centre) {
    const double held = pair_.base.inner_radius + pair_.other.inner_radius + growth_ - 2 * noise_;
    if (squared_norm(centre) < held * std::abs(held)) return Verdict::below;
    toward_ = -centre;
    for (int step = 0; step < most_overlap_steps; ++step) {
      const double square = squared_norm(toward_);
      if (!(square > 0x1p-800)) return Verdict::unsure;
      const Vec3 a = support(square);
      const double height = dot(a, toward_);
      if (height < 0) return separates(height, square) ? Verdict::above : Verdict::unsure;
      if (count_ == 0) {
        b_ = a;
        count_ = 1;
        toward_ = -a;
      } else if (count_ == 1) {
        keep_edge(a, b_);
      } else if (count_ == 2) {
        keep_triangle(a, b_, c_);
      } else if (!keep_face(a)) {
        const double size = pair_.scale + growth_;
        const double least = 4 * noise_ * size * size;
        return surely_encloses(a, b_, c_, d_, least) ? Verdict::below : Verdict::unsure;
      }
    }
    return Verdict::unsure;
  }

 private:
  [[nodiscard]] Vec3 support(double square) const {
    const Vec3 other =
        pair_.other.kind == CoreKind::round
            ? support_point(mirror_, toward_)
            : pair_.mirror_point(
                  pair_.other.vertices[far_vertex(pair_.other, pair_.other_vector(toward_))]);
    const Core& base = pair_.base;
    const Vec3 sum =
        other + (base.kind == CoreKind::round ? support_point(base.round, toward_)
                                              : base.vertices[far_vertex(base, toward_)]);
    return growth_ > 0 ? sum + (growth_ / std::sqrt(square)) * toward_ : sum;
  }

  [[nodiscard]] bool separates(double height, double square) const {
    if (!pair_.base.neighbours && !pair_.other.neighbours) {
      return height * height > noise_ * noise_ * square;
    }
    const Vec3 n = (1 / std::sqrt(square)) * toward_;
    const double top = Patch(pair_.base, n, pair_.slack()).top() +
                       Patch(pair_.other, pair_.other_vector(n), pair_.slack()).top();
    return top + dot(n, pair_.shift) + growth_ < -noise_;
  }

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

  const Pair& pair_;
  double growth_;
  double noise_ = noise_ratio * (pair_.scale + growth_);
  Round mirror_;
  Vec3 toward_;
  /// The simplex. A triangle is anticlockwise as seen from the origin.
  Vec3 b_;
  Vec3 c_;
  Vec3 d_;
  int count_ = 0;
};

[[gnu::flatten, gnu::noinline]] Verdict test_by_steps(const Placed& base, const Placed& other,
                                                      double growth) {
  const Pair pair(base, other);
  return Enclosure(pair, growth).run(pair.centre());
}

/// At least the support function, for a direction of the given length in the world.
double reach_along(const Placed& body, const Vec3& direction, double length) {
  const Core& core = body.core;
  if (core.neighbours) return (core.reach - core.ball) * length;
  const Vec3 n = transposed_times(body.pose.rotation.matrix(), direction);
  return core.kind == CoreKind::round ? support_value(core.round, n) : polytope_support(core, n);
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

  // Most pairs that are apart are so along the line between their positions.
  const Vec3 between = a.pose.position.vec() - b.pose.position.vec();
  const double length = norm(between);
  const double scale = a.core.reach + b.core.reach + length + growth;
  if (!is_in_range(scale)) return Verdict::unsure;
  const double room = (length - growth - noise_ratio * scale) * length;
  if (length > least_scale &&
      reach_along(a, -between, length) + reach_along(b, between, length) < room) {
    return Verdict::above;
  }
  return test_by_steps(base, other, growth);
}

}  // namespace abut::detail::floating
