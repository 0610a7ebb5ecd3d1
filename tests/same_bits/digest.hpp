#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "abut/abut.hpp"
#include "abut/world.hpp"
#include "support/random.hpp"

namespace abut::test {

/// A hash of every bit of the answers that it is given, the sign of zero included.
class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (take(values), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  template <class Whole,
            class = std::enable_if_t<std::is_integral_v<Whole> || std::is_enum_v<Whole>>>
  void take(Whole whole) {
    value_ = Random(value_ ^ static_cast<std::uint64_t>(whole)).bits();
  }
  template <class Value>
  void take(const std::optional<Value>& maybe) {
    add(maybe.has_value());
    if (maybe) add(*maybe);
  }
  template <class Value>
  void take(const std::vector<Value>& list) {
    add(list.size());
    for (const auto& value : list) add(static_cast<const Value&>(value));
  }

  void take(double x) { add(std::bit_cast<std::uint64_t>(x)); }
  void take(const Vec2& v) { add(v.x, v.y); }
  void take(const Vec3& v) { add(v.x, v.y, v.z); }
  void take(const Bounds& box) { add(box.min, box.max); }
  void take(const Pose& pose) {
    const Quaternion& q = pose.rotation.quaternion();
    add(pose.position.vec(), q.w, q.x, q.y, q.z);
  }

  void take(const MeshDistance& d) {
    add(d.distance, d.intersecting, d.facet_a, d.facet_b, d.point_a, d.point_b);
  }
  void take(const CurveDistance& d) {
    add(d.distance, d.intersecting, d.segment_a, d.segment_b, d.point_a, d.point_b);
  }
  void take(const ScenePair& pair) {
    const Separation& s = pair.separation;
    add(pair.a, pair.b, s.relation, s.inside_unknown, s.clearance, s.distance, s.point_a, s.point_b,
        s.facet_a, s.facet_b);
  }
  void take(const SurfacePoint& p) { add(p.location, p.signed_distance, p.closest, p.facet); }
  void take(const RayHit& hit) { add(hit.t, hit.point, hit.normal, hit.facet); }

  void take(const Feature& f) { add(f.kind, f.count, f.parts[0], f.parts[1], f.parts[2]); }
  void take(const Proximity& p) {
    add(p.relation, p.distance, p.normal, p.point_a, p.point_b, p.midpoint, p.half_axis,
        p.feature_a, p.feature_b);
  }
  void take(const Overlap& o) {
    add(o.intrusion, o.intrusion_bound, o.at, o.volume, o.centroid, o.bounds);
  }
  void take(const PatchContact& c) { add(c.triangle, c.distance, c.normal, c.point_a, c.point_b); }
  void take(const Manifold& m) {
    for (const ContactPoint& point : m) add(m.normal, point.point_a, point.point_b, point.distance);
  }
  void take(const BoundedDistance& d) {
    add(d.status, d.lower_bound, d.upper_bound, d.normal, d.point_a, d.point_b);
  }
  void take(const Crossing& c) { add(c.from, c.to); }

  void take(const fixed::Vec3& v) { add(v.x.raw, v.y.raw, v.z.raw); }
  void take(const fixed::Anchor& a) { add(a.terms[0], a.terms[1], a.world_point()); }
  void take(const fixed::Manifold& m) {
    const fixed::Contact& c = m.primary;
    add(c.relation, c.depth.raw, c.depth_is_clamped, c.normal, c.anchor_a, c.anchor_b);
    for (const fixed::AnchorPair& pair : m) add(pair.a, pair.b);
  }

  void take(const FirstContact& c) {
    add(c.outcome, c.time, c.point_a, c.point_b, c.normal, c.facet_a, c.facet_b, c.tolerance,
        c.steps);
  }

  void take(const sim::Event& e) { add(e.kind, e.a, e.b, e.time, e.normal, e.speed, e.impulse); }
  void take(const sim::Contact& c) { add(c.a, c.b, c.normal, c.distance, c.point, c.impulse); }

  std::uint64_t value_ = 0;
};

}  // namespace abut::test
