#include "primitive/simplex_distance.hpp"

#include <limits>

#include "predicate/triangle_intersection.hpp"
#include "predicate/triangle_relation.hpp"
#include "primitive/feature_search.hpp"

namespace abut::detail {
namespace {

template <std::size_t N>
Triangle as_triangle(const Corners<N>& corners) {
  return {{corners.front(), corners[N / 2], corners.back()}};
}

template <std::size_t N>
auto as_segment_or_triangle(const Corners<N>& corners) {
  if constexpr (N == 3) {
    return Triangle{corners};
  } else {
    return Segment{{corners.front(), corners.back()}};
  }
}

template <std::size_t N, std::size_t M>
bool share_a_point(const Corners<N>& a, const Corners<M>& b) {
  return meet(as_segment_or_triangle(a), as_segment_or_triangle(b));
}

// Nothing if the two meet.
template <std::size_t N, std::size_t M>
std::optional<ClosestPoints> closest_if_apart(const Corners<N>& a, const Corners<M>& b,
                                              double reach) {
  const Vec3 gap = gaps(bounds_of(a), bounds_of(b));
  FeatureSearch search(a, b, reach);
  const bool at_corners = search.corners_are_closest();
  if (!at_corners && gap == Vec3{} && share_a_point(a, b)) return std::nullopt;
  ClosestPoints found = at_corners ? search.nearest_corners() : search.nearest_features();
  found.distance = std::max({found.distance, max_abs(gap), (1 - 0x1p-48) * safe_norm(gap),
                             std::numeric_limits<double>::denorm_min()});
  return found;
}

// Where an edge passes through the face, if plain arithmetic finds that to a few roundings.
template <std::size_t N, std::size_t M>
std::optional<Vec3> piercing_point(const Corners<N>& edges, const Corners<M>& face) {
  if constexpr (M == 3) {
    const double size = max_abs(bounds_of(edges));
    const double scale = unit_scale(max_abs(bounds_of(face)));
    const Vec3 normal = cross(scale * (face[1] - face[0]), scale * (face[2] - face[0]));
    for (std::size_t i = 0; i < N; ++i) {
      const Vec3& from = edges[i];
      const Vec3& to = edges[(i + 1) % N];
      const double fraction = dot(normal, face[0] - from) / dot(normal, to - from);
      if (!(fraction >= 0 && fraction < 1)) continue;
      const Corners<1> point = {without_negative_zero(from + fraction * (to - from))};
      const double tolerance = 2 * epsilon * size;
      if (FeatureSearch(point, face, tolerance).nearest_features().distance <= tolerance)
        return point[0];
    }
  }
  return std::nullopt;
}

template <std::size_t N, std::size_t M>
Vec3 common_point(const Corners<N>& a, const Corners<M>& b) {
  if (N == 1) return without_negative_zero(a[0]);
  if (const std::optional<Vec3> point = piercing_point(a, b)) return *point;
  if (const std::optional<Vec3> point = piercing_point(b, a)) return *point;
  return common_part(as_triangle(a), as_triangle(b)).front();
}

}  // namespace

template <std::size_t N, std::size_t M>
ClosestPoints closest(const Corners<N>& a, const Corners<M>& b) {
  if (const std::optional<ClosestPoints> found = closest_if_apart(a, b, infinity)) return *found;
  const Vec3 point = common_point(a, b);
  return {0, point, point};
}

template <std::size_t N, std::size_t M>
ClosestPoints closest_within(const Corners<N>& a, const Corners<M>& b, double reach) {
  if (reach == 0) return {share_a_point(a, b) ? 0 : infinity};
  return closest_if_apart(a, b, reach).value_or(ClosestPoints{});
}

template ClosestPoints closest(const Corners<1>&, const Corners<2>&);
template ClosestPoints closest(const Corners<1>&, const Corners<3>&);
template ClosestPoints closest(const Corners<2>&, const Corners<2>&);
template ClosestPoints closest(const Corners<2>&, const Corners<3>&);
template ClosestPoints closest(const Corners<3>&, const Corners<3>&);
template ClosestPoints closest_within(const Corners<1>&, const Corners<2>&, double);
template ClosestPoints closest_within(const Corners<1>&, const Corners<3>&, double);
template ClosestPoints closest_within(const Corners<2>&, const Corners<2>&, double);
template ClosestPoints closest_within(const Corners<3>&, const Corners<3>&, double);

}  // namespace abut::detail
