#include "deform/self_intersections.hpp"

#include <algorithm>
#include <mutex>

#include "abut/deform.hpp"
#include "mesh/self_search.hpp"
#include "predicate/orientation.hpp"
#include "predicate/triangle_relation.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace detail {
namespace {

bool has_corner(const Triangle& triangle, const Vec3& point) {
  return std::ranges::find(triangle.points, point) != triangle.points.end();
}

bool lies_on(const Vec3& point, const Triangle& triangle) {
  return meet(Segment{{point, point}}, triangle);
}

// Whether `b` holds the far end of a segment that runs in `a` from their common corner to its rim.
bool rim_meets(const Vec3& corner, Triangle a, const Triangle& b) {
  std::swap(a.points[0], *std::ranges::find(a.points, corner));
  const Vec3& p = a.points[1];
  const Vec3& q = a.points[2];
  if (!collinear(corner, p, q)) return meet(Segment{{p, q}}, b);
  return (p != corner && lies_on(p, b)) || (q != corner && lies_on(q, b));
}

// Whether the triangles on the edge pq with the apexes r and s, which differ, share more than it.
bool fold_over(const Vec3& p, const Vec3& q, const Vec3& r, const Vec3& s) {
  if (side(p, q, r, s) != 0) return false;
  if (const std::optional<View> view = view_of({{p, q, r}}))
    return turn_about(view->axis, p, q, s) == view->winding;
  const Bounds edge = {min(p, q), max(p, q)};
  const Bounds with_r = merged(edge, r);
  const Bounds with_s = merged(edge, s);
  return collinear(p, q, s) &&
         edge != Bounds{max(with_r.min, with_s.min), min(with_r.max, with_s.max)};
}

// Whether they have a common point outside the hull of their common corners, or are one triangle.
bool cross_each_other(const Triangle& a, const Triangle& b) {
  std::array<Vec3, 3> shared;
  auto last = shared.begin();
  for (const Vec3& corner : a.points) {
    if (has_corner(b, corner) && std::find(shared.begin(), last, corner) == last) *last++ = corner;
  }
  const auto apex = [&](const Triangle& triangle) {
    for (const Vec3& corner : triangle.points) {
      if (corner != shared[0] && corner != shared[1]) return corner;
    }
    return shared[0];
  };
  switch (last - shared.begin()) {
    case 0:
      return meet(a, b);
    case 1:
      return rim_meets(shared[0], a, b) || rim_meets(shared[0], b, a);
    case 2:
      return fold_over(shared[0], shared[1], apex(a), apex(b));
    default:
      return view_of(a).has_value();
  }
}

// Calls `visit`, which says whether to go on, with each pair that counts.
template <class Visit>
bool for_each_crossing(const Mesh& mesh, Threads threads, const Visit& visit) {
  const MeshData& data = MeshData::of(mesh);
  return search_self(data, welded_facets(data), threads, [&](std::uint32_t i, std::uint32_t j) {
    return !cross_each_other(data.triangle(i), data.triangle(j)) || visit(FacetPair{i, j});
  });
}

}  // namespace

bool intersects_itself(const Mesh& mesh, Threads threads) {
  return !for_each_crossing(mesh, threads, [](const FacetPair&) { return false; });
}

}  // namespace detail

std::vector<FacetPair> self_intersections(const Mesh& mesh, Threads threads) {
  const detail::StrictFloats strict;
  std::vector<FacetPair> pairs;
  std::mutex mutex;
  detail::for_each_crossing(mesh, threads, [&](const FacetPair& pair) {
    const std::scoped_lock lock(mutex);
    pairs.push_back(pair);
    return true;
  });
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace abut
