#include "convex/filter/closed_forms.hpp"

#include <algorithm>
#include <cmath>
#include <new>

namespace abut::detail::floating {
namespace {

/// A core with a ball has its centre at its position.
Vec3 turned_centre(const Placed& body) {
  return body.core.centre == Vec3{} ? Vec3{} : body.pose.rotation.matrix() * body.core.centre;
}

/// What their centres add to the step from b's position to a's. Inline it would slow those with
/// balls.
[[gnu::noinline]] Vec3 centres_apart(Placed a, Placed b) {
  return turned_centre(a) - turned_centre(b);
}

/// The centres of two cores, from the second's position.
struct Centres {
  Centres(const Placed& first, const Placed& second)
      : origin(second.pose.position.vec()),
        between(first.pose.position.vec() - origin),
        a(turned_centre(first) + between),
        b(turned_centre(second)),
        scale(first.core.reach + second.core.reach +
              (std::abs(between.x) + std::abs(between.y) + std::abs(between.z))) {}

  const Vec3& origin;
  Vec3 between;
  Vec3 a;
  Vec3 b;
  /// At most √3 times the pair's, and with no square root.
  double scale;
};

DistanceBounds bounds_about(double distance, double error, double scale) {
  if (!is_in_range(scale)) return {};
  return {distance - (error + noise_ratio * scale), distance + noise_ratio * scale};
}

double within(double x, double half) { return std::max(std::min(x, half), -half); }

/// The nearest points of two segments.
struct SegmentPair {
  SegmentPair(const Placed& a, const Placed& b)
      : centres(a, b),
        u(a.pose.rotation.matrix() * a.core.direction),
        v(b.pose.rotation.matrix() * b.core.direction) {
    const double half_a = a.core.half_length;
    const double half_b = b.core.half_length;
    const Vec3 offset = centres.a - centres.b;
    const Vec3 normal = cross(u, v);
    const double cosine = dot(u, v);
    s = within(dot(cross(v, offset), normal) / (squared_norm(normal) + least_square), half_a);
    t = within(dot(offset, v) + s * cosine, half_b);
    s = within(t * cosine - dot(offset, u), half_a);
    gap = (offset - t * v) + s * u;
    rise_a = -dot(gap, u);
    rise_b = dot(gap, v);
    excess = (std::abs(rise_a) * half_a - rise_a * s) + (std::abs(rise_b) * half_b - rise_b * t);
  }

  [[nodiscard]] double slack() const { return slack_ratio * centres.scale; }
  /// Whether the gap, of this length, has a direction that attains it.
  [[nodiscard]] bool is_sure(double length) const {
    return length > slack() && excess <= 2 * slack() * length;
  }

  Centres centres;
  Vec3 u;
  Vec3 v;
  /// From each centre, along `u` and `v`.
  double s;
  double t;
  /// From the point of b to that of a. The rest are multiplied by its length.
  Vec3 gap;
  /// How steeply each segment leans toward the other.
  double rise_a;
  double rise_b;
  /// How much nearer than the points their supporting planes are: zero but for rounding.
  double excess;
};

Feature segment_feature(const Core& core, double rise, double tolerance) {
  const Index last = core.labels[core.vertices.size() - 1];
  const bool level = std::abs(rise) * 2 * core.half_length <= tolerance;
  const auto edge = static_cast<Index>(level) & static_cast<Index>(core.vertices.size() - 1);
  return {static_cast<FeatureKind>(edge),
          static_cast<std::uint8_t>(1 + edge),
          {choose(rise * (1 - edge) > 0, last, core.labels[0]), edge * last, 0}};
}

Proximity estimate_from(const SegmentPair& segments, const Core& a, const Core& b,
                        DistanceBounds& bounds) {
  const Centres& centres = segments.centres;
  const double length = norm(segments.gap);
  const double distance = length - (a.ball + b.ball);
  bounds = segments.is_sure(length) ? bounds_about(distance, 2 * segments.slack(), centres.scale)
                                    : DistanceBounds{};
  const Vec3 normal = segments.gap / length;
  const double tolerance = contact_ratio * centres.scale * length;
  return assemble(distance, normal, centres.origin,
                  centres.a + segments.s * segments.u - a.ball * normal,
                  centres.b + segments.t * segments.v + b.ball * normal,
                  segment_feature(a, segments.rise_a, tolerance),
                  segment_feature(b, segments.rise_b, tolerance));
}

/// The feature of a box on which `normal` is zero along the free axes.
Feature box_feature(const Vec3& normal) {
  const Index corner = axis_bits(normal.x > 0, normal.y > 0, normal.z > 0);
  const Index free = 0b111 ^ corner ^ axis_bits(normal.x < 0, normal.y < 0, normal.z < 0);
  const Index first = free & -free;
  const Index second = free ^ first;
  const auto has_first = static_cast<Index>(first != 0);
  const auto has_second = static_cast<Index>(second != 0);
  return {static_cast<FeatureKind>(has_first + has_second),
          static_cast<std::uint8_t>(1 + has_first + has_second),
          {corner, has_first * (corner | first), has_second * (corner | second)}};
}

template <bool box_is_a>
Proximity estimate_with_box(const Placed& box, const Placed& point, DistanceBounds& bounds) {
  const Centres centres(point, box);
  const Matrix3& frame = box.pose.rotation.matrix();
  const Vec3& half = box.core.vertices[7];
  const Vec3 q = transposed_times(frame, centres.a);
  Vec3 gap = q - max(min(q, half), -half);
  const double square = squared_norm(gap);
  double length = std::sqrt(square);
  double distance = length;
  if (!(square > least_square)) {
    const Vec3 room = half - abs(q);
    const double depth = std::min(std::min(room.x, room.y), room.z);
    const auto sign = [](bool chosen, double x) { return chosen ? (x < 0 ? -1.0 : 1.0) : 0.0; };
    gap = {sign(room.x == depth, q.x), sign(room.y == depth && room.x != depth, q.y),
           sign(room.x != depth && room.y != depth, q.z)};
    length = 1;
    distance = 0 - depth;
  }
  distance -= point.core.ball;
  bounds = bounds_about(distance, 0, centres.scale);
  const Vec3 outward = (frame * gap) / length;
  const Vec3 on_point = centres.a - point.core.ball * outward;
  const Feature of_point = {FeatureKind::vertex, 1, {point.core.labels[0], 0, 0}};
  const Vec3 on_box = on_point - distance * outward;
  if constexpr (box_is_a) {
    return assemble(distance, -outward, centres.origin, on_box, on_point, box_feature(gap),
                    of_point);
  }
  return assemble(distance, outward, centres.origin, on_point, on_box, of_point, box_feature(gap));
}

/// A triangle in the world's axes. Edge i leaves corner i.
struct TriangleLines {
  TriangleLines(const Placed& body, const Vec3& shift) {
    const Matrix3& turn = body.pose.rotation.matrix();
    const std::span<const Vec3> own = body.core.vertices;
    corners = {turn * own[0] + shift, turn * own[1] + shift, turn * own[2] + shift};
    const auto& [p, q, r] = corners;
    edges = {q - p, r - q, p - r};
    moments = {cross(p, q), cross(q, r), cross(r, p)};
  }

  /// How far the corners of `other` are above its plane, times twice its area.
  [[nodiscard]] Vec3 heights_of(const TriangleLines& other) const {
    const Vec3 normal = moments[0] + moments[1] + moments[2];
    const double level = dot(moments[0], corners[2]);
    return other.corners * normal - Vec3{level, level, level};
  }

  Matrix3 corners;
  Matrix3 edges;
  Matrix3 moments;
};

/// Bit i is set if coordinate i is negative.
Index sign_bits(const Vec3& v) { return axis_bits(v.x < 0, v.y < 0, v.z < 0); }

/// Bit i is set if the ends of edge i, whose corners have these heights, are on opposite sides.
Index crossing_edges(const Vec3& heights) {
  const Index below = sign_bits(heights);
  return (below ^ (below >> 1 | below << 2)) & 0b111;
}

}  // namespace

[[gnu::flatten]] Proximity estimate_segments(const Placed& a, const Placed& b,
                                             DistanceBounds& bounds) {
  return estimate_from(SegmentPair(a, b), a.core, b.core, bounds);
}

// As SegmentPair, but from four products. The squared gap is convex in s and t, so its value and
// slopes anywhere bracket its minimum. It cancels, and so has the noise of a square.
[[gnu::flatten]] Verdict test_segments(Placed a, Placed b, double growth) {
  const Vec3 between = a.pose.position.vec() - b.pose.position.vec();
  const bool centred = std::min(a.core.ball, b.core.ball) > 0;
  const Vec3 offset = centred ? between : between + centres_apart(a, b);
  const Vec3 u = a.pose.rotation.matrix() * a.core.direction;
  const double along_u = dot(offset, u);
  const Vec3 v = b.pose.rotation.matrix() * b.core.direction;
  const double along_v = dot(offset, v);
  const double cosine = dot(u, v);
  const double half_a = a.core.half_length;
  const double half_b = b.core.half_length;
  double s = within((cosine * along_v - along_u) / (1 + 0x1p-44 - cosine * cosine), half_a);
  const double t = within(along_v + s * cosine, half_b);
  const double best_s = t * cosine - along_u;
  s = within(best_s, half_a);
  const double rise_a = best_s - s;
  const double rise_b = along_v + s * cosine - t;
  const double apart = squared_norm(offset);
  const double most = apart + s * (along_u - rise_a) - t * (along_v + rise_b) - growth * growth;
  const double excess =
      (std::abs(rise_a) * half_a - rise_a * s) + (std::abs(rise_b) * half_b - rise_b * t);
  const double reach = a.core.reach + b.core.reach + growth;
  const double noise = 8 * noise_ratio * (reach * reach + apart) + 0x1p-400;
  return static_cast<Verdict>(static_cast<int>(most - 2 * excess > noise) -
                              static_cast<int>(most < -noise));
}

// The squared gap is a quadratic in s and t whose least curvature is 1 - |cosine|, so its slopes
// bound the distance to its minimum.
[[gnu::flatten]] double segment_witness_error(const Placed& a, const Placed& b) {
  const SegmentPair segments(a, b);
  const double rounding = 0x1p-47 * segments.centres.scale;
  const auto slope = [&](double rise, double place, double half) {
    const bool held = std::min(std::abs(place) - half, rise * place) >= 0;
    return std::abs(rise) * static_cast<double>(!held) + rounding;
  };
  const bool both = a.core.half_length > 0 && b.core.half_length > 0;
  const double curvature = 1 - 0x1p-40 - (both ? std::abs(dot(segments.u, segments.v)) : 0);
  if (!(curvature > 0 && segments.is_sure(norm(segments.gap)))) return infinity;
  return (slope(segments.rise_a, segments.s, a.core.half_length) +
          slope(segments.rise_b, segments.t, b.core.half_length)) /
             curvature +
         rounding;
}

[[gnu::flatten]] Proximity estimate_box_point(const Placed& box, const Placed& point,
                                              DistanceBounds& bounds) {
  return estimate_with_box<true>(box, point, bounds);
}

[[gnu::flatten]] Proximity estimate_point_box(const Placed& point, const Placed& box,
                                              DistanceBounds& bounds) {
  return estimate_with_box<false>(box, point, bounds);
}

[[gnu::flatten]] void estimate_run(const PlacedRun& a, const PlacedRun& b,
                                   std::span<Proximity> found, std::span<DistanceBounds> bounds) {
  const auto fill = [&](const auto& estimate_at) {
    for (std::size_t i = 0; i < found.size(); ++i) new (&found[i]) Proximity(estimate_at(i));
  };
  if (is_box_and_point(a.core, b.core))
    return fill([&](std::size_t i) { return estimate_with_box<true>(a[i], b[i], bounds[i]); });
  if (is_box_and_point(b.core, a.core))
    return fill([&](std::size_t i) { return estimate_with_box<false>(b[i], a[i], bounds[i]); });
  // In two passes, each short enough for the processor to overlap one pose with the next.
  Room<SegmentPair, longest_run> segments;
  for (std::size_t i = 0; i < found.size(); ++i) new (&segments.at[i]) SegmentPair(a[i], b[i]);
  fill([&](std::size_t i) { return estimate_from(segments.at[i], a.core, b.core, bounds[i]); });
}

[[gnu::flatten]] Verdict test_box_point(Placed box, Placed point, double growth) {
  const Centres centres(point, box);
  const Vec3 over =
      abs(transposed_times(box.pose.rotation.matrix(), centres.a)) - box.core.vertices[7];
  const double square = 0.25 * squared_norm(over + abs(over));
  if (!is_in_range(centres.scale + growth)) return Verdict::unsure;
  const double noise = noise_ratio * (centres.scale + growth);
  const bool above = square > (growth + noise) * (growth + noise);
  const bool below = square < (growth - noise) * std::abs(growth - noise);
  return static_cast<Verdict>(static_cast<int>(above) - static_cast<int>(below));
}

// Triangles meet if an edge of one passes through the other: its ends are on opposite sides, and
// its line passes the three edges with the same hand. Each of those is the sign of a volume.
[[gnu::flatten]] Verdict test_triangles(const Placed& a, const Placed& b, double volume_noise) {
  const TriangleLines first(a, a.pose.position.vec() - b.pose.position.vec());
  const TriangleLines second(b, {});
  const auto hands_of = [&](int i) {
    return second.moments * first.edges[i] + second.edges * first.moments[i];
  };
  const Matrix3 hands = {hands_of(0), hands_of(1), hands_of(2)};
  const Vec3 over_first = first.heights_of(second);
  const Vec3 over_second = second.heights_of(first);
  const Vec3 least = min(min(min(abs(hands[0]), abs(hands[1])), abs(hands[2])),
                         min(abs(over_first), abs(over_second)));
  if (!(std::min(std::min(least.x, least.y), least.z) > volume_noise)) return Verdict::unsure;

  const Index p = sign_bits(hands[0]);
  const Index q = sign_bits(hands[1]);
  const Index r = sign_bits(hands[2]);
  const auto agree = [](Index signs) { return ((signs + 1) & 0b110) == 0; };
  const Index piercing = (crossing_edges(over_first) & ~((p ^ q) | (q ^ r))) |
                         (crossing_edges(over_second) & axis_bits(agree(p), agree(q), agree(r)));
  return piercing != 0 ? Verdict::below : Verdict::above;
}

}  // namespace abut::detail::floating
