#include "predicate/triangle_relation.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "math/bounds.hpp"
#include "predicate/orientation.hpp"

namespace abut::detail {
namespace {

using Signs = std::array<int, 3>;

Signs sides_of(const Triangle& corners, const Triangle& plane) {
  const OrientedPlane oriented(plane.points[0], plane.points[1], plane.points[2]);
  const auto& [a, b, c] = corners.points;
  return {oriented.side(a), oriented.side(b), oriented.side(c)};
}

bool all_on_one_side(const Signs& s) { return std::abs(s[0] + s[1] + s[2]) == 3; }
bool has_both_signs(const Signs& s) {
  return s[0] * s[1] < 0 || s[1] * s[2] < 0 || s[2] * s[0] < 0;
}

Segment edge(const Triangle& triangle, int i) {
  return {{triangle.points[i], triangle.points[(i + 1) % 3]}};
}

// For corners in the triangle's plane: -1 if they all lie strictly outside one of its edges,
// else 0 if they all lie outside or on one, else 1.
int reach_into(const Triangle& triangle, const View& view, const Triangle& corners) {
  int least = 1;
  for (int i = 0; i < 3 && least >= 0; ++i) {
    const auto [from, to] = edge(triangle, i).points;
    int most = -1;
    for (const Vec3& corner : corners.points) {
      if (most < 1) most = std::max(most, view.winding * turn_about(view.axis, from, to, corner));
    }
    least = std::min(least, most);
  }
  return least;
}

// The triangles are coplanar, or one of them has no area.
TriangleRelation flat_relation(const Triangle& a, const Triangle& b) {
  const std::optional<View> view_a = view_of(a);
  const std::optional<View> view_b = view_of(b);
  if (view_a && view_b) {
    const int reach = std::min(reach_into(a, *view_a, b), reach_into(b, *view_b, a));
    if (reach > 0) return TriangleRelation::coplanar_overlap;
    return reach == 0 ? TriangleRelation::touching : TriangleRelation::disjoint;
  }
  const Triangle& thin = view_a ? b : a;
  const Triangle& other = view_a ? a : b;
  const bool touching = meet(edge(thin, 0), other) || meet(edge(thin, 1), other);
  return touching ? TriangleRelation::touching : TriangleRelation::disjoint;
}

// The corner whose two edges both reach the other triangle's plane without lying in it, and the
// side on which it counts.
std::pair<int, int> lone_corner(const Signs& signs) {
  for (int i = 0; i < 3; ++i) {
    const int next = signs[(i + 1) % 3];
    const int last = signs[(i + 2) % 3];
    if (signs[i] != 0 && next != signs[i] && last != signs[i]) return {i, signs[i]};
  }
  const auto on_plane = static_cast<int>(std::find(signs.begin(), signs.end(), 0) - signs.begin());
  return {on_plane, -signs[(on_plane + 1) % 3]};
}

// Each triangle cuts the planes' common line in an interval, whose ends lie on the edges at its
// lone corner. One orientation compares an end of one interval with an end of the other
// (Guigue and Devillers, 2003).
TriangleRelation skew_relation(const Triangle& a, const Signs& signs_a, const Triangle& b,
                               const Signs& signs_b) {
  const auto [i, side_a] = lone_corner(signs_a);
  const auto [j, side_b] = lone_corner(signs_b);
  const auto corner = [](const Triangle& t, int lone, int step) -> const Vec3& {
    return t.points[(lone + 3 + step) % 3];
  };
  const int first = side(a.points[i], corner(a, i, side_b), b.points[j], corner(b, j, side_a));
  if (first > 0) return TriangleRelation::disjoint;
  const int second = side(a.points[i], corner(a, i, -side_b), corner(b, j, -side_a), b.points[j]);
  if (second > 0) return TriangleRelation::disjoint;
  const bool crossing =
      first < 0 && second < 0 && has_both_signs(signs_a) && has_both_signs(signs_b);
  return crossing ? TriangleRelation::crossing : TriangleRelation::touching;
}

}  // namespace

std::optional<View> view_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.points;
  for (int axis = 0; axis < 3; ++axis) {
    if (const int winding = turn_about(axis, a, b, c)) return View{axis, winding};
  }
  return std::nullopt;
}

TriangleRelation relation_of(const Triangle& a, const Triangle& b) {
  const Signs signs_a = sides_of(a, b);
  if (all_on_one_side(signs_a)) return TriangleRelation::disjoint;
  const Signs signs_b = sides_of(b, a);
  if (all_on_one_side(signs_b)) return TriangleRelation::disjoint;
  if (signs_a == Signs{} || signs_b == Signs{}) return flat_relation(a, b);
  return skew_relation(a, signs_a, b, signs_b);
}

bool cuts_inside(const Segment& segment, const Triangle& triangle, const View& view) {
  const auto& [p, q] = segment.points;
  const auto& [a, b, c] = triangle.points;
  return side(a, b, c, p) == 0 && side(a, b, c, q) == 0 &&
         has_both_signs({turn_about(view.axis, p, q, a), turn_about(view.axis, p, q, b),
                         turn_about(view.axis, p, q, c)}) &&
         reach_into(triangle, view, {{p, q, q}}) > 0;
}

bool meet(const Segment& a, const Segment& b) {
  const auto& [p, q] = a.points;
  const auto& [r, s] = b.points;
  // The boxes settle collinear segments. Other coplanar ones miss in some axis' view if at all.
  if (!overlap({min(p, q), max(p, q)}, {min(r, s), max(r, s)})) return false;
  if (side(p, q, r, s) != 0) return false;
  for (int axis = 0; axis < 3; ++axis) {
    if (turn_about(axis, p, q, r) * turn_about(axis, p, q, s) > 0) return false;
    if (turn_about(axis, r, s, p) * turn_about(axis, r, s, q) > 0) return false;
  }
  return true;
}

bool meet(const Segment& a, const Triangle& b) {
  const auto& [p, q] = a.points;
  const auto& [r, s, t] = b.points;
  const OrientedPlane plane(r, s, t);
  const int side_p = plane.side(p);
  const int side_q = plane.side(q);
  if (side_p != side_q) {
    return !has_both_signs({side(p, q, r, s), side(p, q, s, t), side(p, q, t, r)});
  }
  if (side_p != 0) return false;
  const std::optional<View> view = view_of(b);
  if (view && reach_into(b, *view, {{p, p, p}}) >= 0) return true;
  return meet(a, edge(b, 0)) || meet(a, edge(b, 1)) || meet(a, edge(b, 2));
}

}  // namespace abut::detail
