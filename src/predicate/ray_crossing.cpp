#include "predicate/ray_crossing.hpp"

#include "math/bounds.hpp"
#include "predicate/orientation.hpp"
#include "predicate/rational_point.hpp"
#include "predicate/triangle_relation.hpp"

namespace abut::detail {
namespace {

// The sign of an affine function at the point.
template <class Sign>
int sign_at(const FacePoint& point, const Sign& sign_of) {
  for (const RationalPoint* term : point.leading) {
    if (const int sign = sign_of(*term)) return sign;
  }
  for (const Vec3& term : point.points) {
    if (const int sign = sign_of(term)) return sign;
  }
  return 0;
}

}  // namespace

const Vec3& FacePoint::origin() const { return leading.empty() ? points[0] : leading[0]->rounded; }

Vec3 FacePoint::direction() const { return way * unit_axis(axis); }

int FacePoint::turn(const Vec3& from, const Vec3& to) const {
  return sign_at(*this, [&](const auto& term) { return turn_about(axis, from, to, term); });
}

Vec3 FacePoint::offset_to(const Vec3& vertex) const {
  const Vec3 offset = vertex - origin();
  const double rounding = leading.empty() ? 0 : 0x1p-22 * max_abs(vertex);
  if (max_abs(with_coordinate(offset, axis, 0)) > rounding) return offset;

  // The first term that is off the vertex's line decides. Later ones are infinitely short.
  double length = 1;
  const auto across_from = [&](const RationalPoint& term) {
    const RationalPoint exact(direction_between(term, RationalPoint(vertex)), term.weight);
    return std::exchange(length, 0x1p-200) * with_coordinate(exact.rounded, axis, 0);
  };
  Vec3 across;
  for (const RationalPoint* term : leading) {
    if (across == Vec3{}) across = across_from(*term);
  }
  for (const Vec3& term : points) {
    if (across == Vec3{}) across = across_from(RationalPoint(term));
  }
  return with_coordinate(across, axis, coordinate(offset, axis));
}

FacePoint beside(const Vec3& point, int axis, int way) {
  const auto moved = [&](int along) {
    return with_coordinate(point, along % 3, coordinate(point, along % 3) == 0 ? 1 : 0);
  };
  return {{point, moved(axis + 1), moved(axis + 2)}, axis, way};
}

WindingSteps winding_beside(const FacePoint& point, const Triangle& triangle) {
  const auto& [a, b, c] = triangle.points;
  const int turn = point.turn(a, b);
  if (turn == 0 || point.turn(b, c) != turn || point.turn(c, a) != turn) return {};
  const int facing = point.way * turn;
  const int height =
      facing * sign_at(point, [&](const auto& term) {
        return side(triangle.points[0], triangle.points[1], triangle.points[2], term);
      });
  return {height < 0 ? facing : 0, height <= 0 ? facing : 0};
}

bool holds(const Triangle& triangle, const Vec3& point) {
  return contains(bounds_of(triangle), {point, point}) && meet(Segment{{point, point}}, triangle);
}

bool holds(const Triangle& triangle, const RationalPoint& point) {
  const std::optional<View> view = view_of(triangle);
  const auto is_within = [&](std::size_t i) {
    const auto& corners = triangle.points;
    return turn_about(view->axis, corners[i], corners[(i + 1) % 3], point) != -view->winding;
  };
  return view && is_within(0) && is_within(1) && is_within(2) &&
         side(triangle.points[0], triangle.points[1], triangle.points[2], point) == 0;
}

}  // namespace abut::detail
