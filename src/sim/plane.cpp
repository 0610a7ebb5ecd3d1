#include "sim/plane.hpp"

#include <bit>
#include <optional>

#include "abut/proximity.hpp"
#include "convex/gjk.hpp"

namespace abut::detail::dynamics {
namespace {

/// Of a piece's reach: more than the errors in its core, its rotation and one support value.
constexpr double height_error = 0x1p-44;

constexpr int most_simplex_steps = 24;
constexpr int most_advances = 16;

// Up to four points of A - B, moved by `between`.
class DifferenceSimplex {
 public:
  DifferenceSimplex(const PiecePair& pieces, const Vec3& between)
      : pieces_(pieces), between_(between) {}

  void put(int slot, const std::array<Index, 2>& vertices) {
    vertices_[slot] = vertices;
    points_[slot] = between_ + (pieces_.a.vertex(vertices[0]) - pieces_.b.vertex(vertices[1]));
  }

  void start(const SimplexCache& features, const Vec3& normal) {
    if (features.count == 0) put(0, least_along(normal));
    for (int i = 0; i < features.count; ++i) put(i, features.vertices[i]);
    const unsigned mask = (1U << std::max<int>(features.count, 1)) - 1;
    nearest_ = nearest_on_simplex(points_, mask, simplex::no_slot);
  }

  // From the origin toward the simplex, unless they meet.
  [[nodiscard]] std::optional<Vec3> direction() const {
    Vec3 toward = nearest_.point;
    if (std::popcount(nearest_.mask) == 2)
      toward = across(toward, simplex_edge(points_, nearest_.mask));
    const double square = squared_norm(toward);
    if (!(square > least_square)) return {};
    return (1 / std::sqrt(square)) * toward;
  }

  // The direction along which no point gains more than `slack`, for cores that are apart. If the
  // first is `known`, no vertex is looked at.
  std::optional<Vec3> descend(std::optional<Vec3> known, double slack) {
    std::optional<Vec3> found;
    gjk<true>(points_, nearest_, most_simplex_steps, [&](int slot) {
      const std::optional<Vec3> normal = direction();
      if (!normal) return false;
      if (known && max_abs(*normal - *known) < 0x1p-44) {
        found = known;
        return false;
      }
      known.reset();
      put(slot, least_along(*normal));
      if (dot(*normal, nearest_.point - points_[slot]) <= slack) found = normal;
      return !found;
    });
    return found;
  }

  [[nodiscard]] SimplexCache features() const {
    SimplexCache found;
    for (unsigned mask = nearest_.mask; mask != 0; mask &= mask - 1) {
      found.vertices[found.count++] = vertices_[std::countr_zero(mask)];
    }
    return found;
  }

 private:
  [[nodiscard]] std::array<Index, 2> least_along(const Vec3& normal) const {
    const auto& [a, b] = pieces_;
    return {a.farthest_vertex(a.to_own_frame(-normal)), b.farthest_vertex(b.to_own_frame(normal))};
  }

  const PiecePair& pieces_;
  Vec3 between_;
  SimplexSlots points_;
  std::array<std::array<Index, 2>, 4> vertices_{};
  SimplexNearest nearest_;
};

// GJK from the last features, for cores that are apart. While the nearest point stays on one face
// of A - B, the normal is the known one and no vertex is looked at.
std::optional<Vec3> normal_between_vertices(const PiecePair& pieces, const Vec3& between,
                                            const Vec3& known, SimplexCache& features) {
  const double slack = 0x1p-40 * (pieces.a.reach() + pieces.b.reach());
  DifferenceSimplex simplex(pieces, between);
  simplex.start(features, known);
  const auto normal =
      simplex.descend(features.count > 0 ? std::optional(known) : std::nullopt, slack);
  if (normal) {
    features = simplex.features();
  } else {
    features.count = 0;
  }
  return normal;
}

Vec3 best_normal(const PiecePair& pieces, const Vec3& between, const Vec3& known,
                 SimplexCache& features) {
  const auto& [a, b] = pieces;
  if (a.core() && b.core() && a.core()->is_point() && b.core()->is_point()) {
    const Vec3 apart = between + (a.vertex(0) - b.vertex(0));
    const double square = squared_norm(apart);
    if (square > least_square) return (1 / std::sqrt(square)) * apart;
  } else if (!a.vertices().empty() && !b.vertices().empty()) {
    if (const auto normal = normal_between_vertices(pieces, between, known, features)) {
      return *normal;
    }
  }
  const auto [shape_a, pose_a] = a.moved_by(between);
  const auto [shape_b, pose_b] = b.moved_by({});
  return proximity(shape_a, pose_a, shape_b, pose_b).normal;
}

}  // namespace

TurnedPiece::TurnedPiece(const Triangle& posed_facet, const Vec3& position)
    : ConvexPiece(Triangle{{posed_facet.points[0] - position, posed_facet.points[1] - position,
                            posed_facet.points[2] - position}}),
      reach_(2 * max_abs(bounds_of(triangle()))) {}

double TurnedPiece::height(const Vec3& direction) const {
  if (is_half_space()) return 0;
  const double top =
      core() ? core_height(*core(), to_own_frame(direction)) : dot(direction, support(direction));
  return top + ball() + height_error * reach_;
}

std::pair<Shape, Pose> TurnedPiece::moved_by(const Vec3& shift) const {
  if (shape_) return {*shape_, {shift, *rotation_}};
  return {triangle(), {shift}};
}

Plane PiecePair::plane_along(const Vec3& normal) const {
  Vec3 allowed = normal;
  if (a.is_half_space()) allowed = -a.outward();
  if (b.is_half_space()) allowed = b.outward();
  return {allowed, a.height(-allowed) + b.height(allowed)};
}

Plane PiecePair::best_plane(const Vec3& between, const Plane& known, SimplexCache& features) const {
  if (a.is_half_space() || b.is_half_space()) return known;
  const Vec3 normal = best_normal(*this, between, known.normal, features);
  if (normal == known.normal) return known;
  const Plane found = plane_along(normal);
  if (found.gap(between) >= known.gap(between)) return found;
  features.count = 0;
  return known;
}

bool PiecePair::meet_on_path(const Vec3& from, const Vec3& to, double least, Plane& plane,
                             SimplexCache& features) const {
  // Each plane clears the path as far as `reached`, where the next one takes over.
  Plane current = plane;
  Vec3 reached = from;
  for (int advance = 0; advance < most_advances && current.gap(to) < least; ++advance) {
    const double gap = current.gap(reached);
    // Newton's method ends where rounding does, so no trace of the first plane is left.
    if (advance > 0 && gap <= (1 + 0x1p-20) * least + Plane::rounding(reached)) break;
    reached = reached + std::max((gap - least) / (gap - current.gap(to)), 0.0) * (to - reached);
    current = best_plane(reached, current, features);
  }
  if (current.gap(from) >= least) {
    plane = current;
  } else {
    features.count = 0;
  }
  return !(current.gap(to) >= least);
}

}  // namespace abut::detail::dynamics
