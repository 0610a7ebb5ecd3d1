#include "convex/q32/contact.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "convex/exact/resting.hpp"
#include "convex/filter/closed_forms.hpp"
#include "convex/filter/estimate.hpp"
#include "convex/q32/stationary.hpp"
#include "convex/q32/touch.hpp"
#include "convex/q32/upright.hpp"

// All lengths here count raw units.
namespace abut::detail::floating {
namespace {

/// What is not part of a touching feature lies this fraction of the scale below it...
constexpr double feature_ratio = 0x1p-30;
/// ...so it stays below while the normal turns by no more than this.
constexpr double largest_turn = 0x1p-33;
/// A minimum that is isolated by less is not worth a second search.
constexpr double least_isolation = 0x1p-17;

template <class Number>
constexpr double rounding_of = std::is_same_v<Number, double> ? 0x1p-47 : 0x1p-92;

/// Rounds numbers, and keeps the least distance of any from a tie.
class Rounder {
 public:
  template <class Number>
  Fixed64 operator()(const Number& x) {
    const double whole = nearest_integer(high(x));
    const double rest = high(x - Number{whole});
    room_ = std::min(room_, 0.5 - std::abs(rest));
    return {static_cast<std::int64_t>(whole)};
  }

  /// Where `constant` is not zero, it is the exact value, and a tie goes to the even side.
  template <class Vector>
  fixed::Vec3 operator()(const Vector& v, const Vec3& constant) {
    const auto part = [&](const auto& x, double exact) {
      return exact != 0 ? Fixed64{static_cast<std::int64_t>(nearest_integer(exact))} : (*this)(x);
    };
    return {part(v.x, constant.x), part(v.y, constant.y), part(v.z, constant.z)};
  }

  [[nodiscard]] bool is_sure(double error) const { return room_ > error + 0x1p-50; }

 private:
  double room_ = 0.5;
};

/// The two touching features, a's first.
struct Touches {
  std::array<Touch, 2> sides;
  Vec3 between;
  Vec3 first_normal;
  double scale;
  bool wants_anchors;
};

/// Newton's method for the stationary point of h on two features. The residuals are computed in
/// `Number`, and the derivatives in doubles.
template <class Number, class Vector>
class Refinement {
 public:
  using Matrix = std::array<Vector, 3>;

  Refinement(const Touches& touches, const std::array<FeatureSpan<Vector>, 2>& spans,
             const std::array<const Matrix*, 2>& frames, const Vec3& normal,
             const std::array<double, 2>& shares)
      : touches_(touches),
        spans_(spans),
        frames_(frames),
        normal_(converted<Vector>(normal)),
        shares_{Number{shares[0]}, Number{shares[1]}} {}

  /// One step, and then the residual that is left.
  void refine() {
    evaluate();
    const NewtonStep step = newton_step(at_);
    normal_ = normal_ + converted<Vector>(step.turn);
    shares_ = {shares_[0] + Number{step.shares[0]}, shares_[1] + Number{step.shares[1]}};
    evaluate();
  }

  [[nodiscard]] const Linearised& at() const { return at_; }
  [[nodiscard]] std::array<double, 2> shares() const {
    return {high(shares_[0]), high(shares_[1])};
  }
  [[nodiscard]] bool on_one_face() const {
    return at_.edge_count == 2 && touches_.sides[0].edge_count() != 1;
  }

  /// The least distance from a witness to where its feature ends.
  [[nodiscard]] double clearance() const {
    if (on_one_face()) {
      const int side = touches_.sides[0].edge_count() == 2 ? 0 : 1;
      return touches_.sides[side].clearance(high(points_[side]));
    }
    double least = touches_.scale;
    for (int i = 0; i < at_.edge_count; ++i) {
      least = std::min(least, (0.5 - std::abs(high(shares_[i]) - 0.5)) * at_.lengths[i]);
    }
    return least;
  }

  /// Sets the numbers of `contact`, if a stationary point is proven to lie inside both features
  /// and to round one way only.
  bool round(double clearance, fixed::Proximity& contact) const {
    const auto& [a, b] = touches_.sides;
    const double rounding = rounding_of<Number>;
    const ErrorBox box = enclose(at_, rounding, touches_.scale);
    const double balls = a.core().ball + b.core().ball;
    const double speed = at_.rim_speed + balls + std::abs(at_.value);
    const double error =
        speed * box.angle + box.slide + rounding * (touches_.scale + at_.rim_speed);
    const Number depth = value_ + Number{balls};
    const double turned = 2 * max_abs(at_.normal - touches_.first_normal) + box.angle;
    if (!(error < 0.25 && turned < largest_turn && std::abs(high(depth)) > error &&
          clearance > 2 * error + noise_ratio * touches_.scale)) {
      return false;
    }
    Rounder lengths;
    Rounder directions;
    const auto anchor = [&](int side) {
      const Touch& touch = touches_.sides[side];
      return lengths(points_[side] + Number{touch.core().ball} * outward_[side],
                     touch.constant_coordinate());
    };
    contact.distance = lengths(-depth);
    contact.normal = directions(Number{0x1p32} * normal_, {});
    if (touches_.wants_anchors) {
      contact.anchor_a.terms[0] = anchor(0);
      contact.anchor_b.terms[0] = anchor(1);
    }
    return lengths.is_sure(error) && directions.is_sure(0x1p32 * (box.angle + rounding));
  }

 private:
  void evaluate() {
    normal_ = (Number{1.5} - Number{0.5} * dot(normal_, normal_)) * normal_;
    at_.normal = high(normal_);
    at_.edge_count = 0;
    at_.rim_speed = at_.rim_twist = at_.edge_speed = 0;
    const Vector on_a = evaluate_side(0);
    const Vector chord = evaluate_side(1) - on_a - converted<Vector>(touches_.between);
    value_ = dot(normal_, chord);
    at_.value = high(value_);
    at_.miss = high(chord - value_ * normal_);
  }

  /// The side's point, turned to the world's axes.
  Vector evaluate_side(int side) {
    const Touch& touch = touches_.sides[side];
    const FeatureSpan<Vector>& span = spans_[side];
    const Matrix& frame = *frames_[side];
    const Matrix3 rough = {high(frame[0]), high(frame[1]), high(frame[2])};
    const Vector m = outward_[side] = transposed_times(frame, side == 0 ? -normal_ : normal_);
    Vector point = span.origin;
    Vector spoke{};
    double speed = 0;
    if (touch.rim_radius() > 0) {
      const Vector tangent = cross(span.axis, m);
      const Number inverse = inverse_root(dot(tangent, tangent));
      spoke = (Number{touch.rim_radius()} * inverse) * cross(tangent, span.axis);
      point = point + spoke;
      speed = touch.rim_radius() * high(inverse);
      const double share = touch.ends_at_apex() ? 1 - high(shares_[at_.edge_count]) : 1;
      at_.rims[side] = {rough * (high(inverse) * high(tangent)), share * speed};
      at_.rim_speed += speed;
      at_.rim_twist += speed * high(inverse);
      at_.least_sine = std::min(at_.least_sine, 1 / high(inverse));
    }
    for (int i = 0; i < touch.edge_count(); ++i) {
      const int slot = at_.edge_count++;
      const Vector edge = touch.ends_at_apex() ? span.edges[i] - spoke : span.edges[i];
      point = point + shares_[slot] * edge;
      at_.lengths[slot] = norm(high(edge));
      const double inverse = 1 / at_.lengths[slot];
      at_.edges[slot] = (side == 0 ? -inverse : inverse) * (rough * high(edge));
      at_.tilts[slot] = high(dot(m, edge)) * inverse;
      if (touch.ends_at_apex()) at_.edge_speed += speed * inverse;
    }
    points_[side] = point;
    return frame * point;
  }

  const Touches& touches_;
  const std::array<FeatureSpan<Vector>, 2>& spans_;
  std::array<const Matrix*, 2> frames_;
  Vector normal_;
  std::array<Number, 2> shares_;

  Linearised at_;
  Number value_{};
  /// In each shape's own frame: its normal, and its core's witness.
  std::array<Vector, 2> outward_;
  std::array<Vector, 2> points_;
};

using Narrow = Refinement<double, Vec3>;

[[gnu::noinline]] bool round_widely(const Touches& touches, const Narrow& narrow, double clearance,
                                    fixed::Proximity& contact) {
  const std::array spans = {touches.sides[0].wide_span(), touches.sides[1].wide_span()};
  const WideMatrix frame_a = wide_matrix(contact.anchor_a.frame.rotation.quaternion());
  const WideMatrix frame_b = wide_matrix(contact.anchor_b.frame.rotation.quaternion());
  Refinement<DoubleDouble, WideVec> wide(touches, spans, {&frame_a, &frame_b}, narrow.at().normal,
                                         narrow.shares());
  wide.refine();
  return wide.round(std::min(clearance, wide.clearance()), contact);
}

/// Whether every global minimum lies within `angle` of `normal`. Pushing the shapes together along
/// it deepens that direction more than any other, so a rival would then win by a clear margin.
bool is_only_minimum(const Placed& a, const Placed& b, const Vec3& normal,
                     const DistanceBounds& bounds, double angle, double scale) {
  if (!(angle > least_isolation)) return false;
  const double push = 0x1p-40 * scale / (angle * angle);
  const Pose pushed = {a.pose.position.vec() - push * normal, a.pose.rotation};
  DistanceBounds deeper;
  estimate({a.core, pushed}, b, deeper);
  return deeper.high + push - bounds.low < push * angle * angle / 4;
}

/// `b` is at the origin.
[[gnu::flatten, gnu::noinline]] bool round_on_features(
    const std::array<const FixedShapeData*, 2>& shapes, const Placed& a, const Placed& b,
    const Vec3& normal, const DistanceBounds& bounds, double scale, FixedWants wants,
    fixed::Proximity& contact) {
  const Matrix3& frame_a = a.pose.rotation.matrix();
  const Matrix3& frame_b = b.pose.rotation.matrix();
  const Touches touches = {
      {Touch(*shapes[0], transposed_times(frame_a, -normal), feature_ratio * scale),
       Touch(*shapes[1], transposed_times(frame_b, normal), feature_ratio * scale)},
      a.pose.position.vec(),
      normal,
      scale,
      wants.anchors};
  const auto& [touch_a, touch_b] = touches.sides;
  if (!touch_a.is_clear() || !touch_b.is_clear() ||
      touch_a.edge_count() + touch_b.edge_count() > 2) {
    return false;
  }
  const std::array spans = {touch_a.span(), touch_b.span()};
  Narrow narrow(touches, spans, {&frame_a, &frame_b}, normal, {});
  narrow.refine();
  const double clearance = narrow.clearance();
  if (!narrow.round(clearance, contact) && !round_widely(touches, narrow, clearance, contact))
    return false;

  // Cores that are apart have one stationary direction with a negative h.
  if (bounds.low > 0 || narrow.at().value < -feature_ratio * scale) return true;
  const double angle = isolation_angle(narrow.at(), clearance / 2, narrow.on_one_face());
  return is_only_minimum(a, b, normal, bounds, angle, scale);
}

fixed::Vec3 rounded_anchor(Rounder& lengths, const Pose& pose, const Vec3& point) {
  return lengths(transposed_times(pose.rotation.matrix(), point - pose.position.vec()), {});
}

/// For shapes that stand or lie squarely on each other, whose normal and depth are exact.
[[gnu::noinline]] bool round_resting(const FixedShapeData& a, const Pose& pose_a,
                                     const FixedShapeData& b, const Pose& pose_b,
                                     const Vec3& normal, double scale, fixed::Proximity& contact) {
  if (!is_short(pose_a.rotation.quaternion()) || !is_short(pose_b.rotation.quaternion()))
    return false;
  const auto found = exact::solve_centred(a.anatomy, pose_a, b.anatomy, pose_b, normal);
  if (!found) return false;
  Rounder lengths;
  contact.relation = fixed_relation(found->sign);
  contact.distance = lengths(found->distance);
  contact.normal = lengths(0x1p32 * found->normal, {});
  contact.anchor_a.terms[0] = rounded_anchor(lengths, pose_a, found->point_a);
  contact.anchor_b.terms[0] = rounded_anchor(lengths, pose_b, found->point_b);
  return lengths.is_sure(0x1p-46 * scale);
}

/// For the pairs with a closed form, while their cores are apart: the nearest points then move
/// little with the input, so the estimate's own error can be bounded.
bool round_closed_form(const Placed& a, const Placed& b, const Proximity& found, double scale,
                       fixed::Proximity& contact) {
  const double rounding = 0x1p-46 * scale;
  const double balls = a.core.ball + b.core.ball;
  const double gap = found.distance + balls;
  const double core_error =
      is_segment(a.core) && is_segment(b.core) ? segment_witness_error(a, b) : rounding;
  const double angle = 3 * core_error / gap + 0x1p-47;
  const double error = 2 * core_error + balls * angle + rounding;
  if (!(gap > 4 * core_error && error < 0.25)) return false;
  Rounder lengths;
  Rounder directions;
  contact.distance = lengths(found.distance);
  contact.normal = directions(0x1p32 * found.normal, {});
  contact.anchor_a.terms[0] = rounded_anchor(lengths, a.pose, found.point_a);
  contact.anchor_b.terms[0] = rounded_anchor(lengths, b.pose, found.point_b);
  return lengths.is_sure(error) && directions.is_sure(0x1p32 * angle);
}

/// Exact below 2^53. One that overflows comes out as 2^63, which is less.
double difference(Fixed64 a, Fixed64 b) {
  const auto x = static_cast<std::uint64_t>(a.raw);
  const auto y = static_cast<std::uint64_t>(b.raw);
  const auto wrapped = static_cast<std::int64_t>(x - y);
  return (wrapped < 0) == (a.raw < b.raw) ? static_cast<double>(wrapped) : 0x1p63;
}

Quaternion quaternion_of(const fixed::Pose& pose) {
  const auto part = [](Fixed64 x) { return static_cast<double>(x.raw); };
  const fixed::Quaternion& q = pose.rotation.quaternion();
  return {part(q.w), part(q.x), part(q.y), part(q.z)};
}

/// For a polytope that is no prism, and meets an upright shape with a level or vertical edge or as
/// a wall. The best exit of an edge alone is the whole's too, if the edge is still what touches.
[[gnu::noinline]] bool round_parts(const RoughQuery& query, const Placed& a, const Placed& b,
                                   const Vec3& normal, const DistanceBounds& bounds,
                                   fixed::Proximity& contact) {
  const auto part_of = [&](const Placed& body, const Vec3& outward) {
    upright::Part part;
    if (!body.core.has_vertices()) return part;
    const Patch patch(body.core, transposed_times(body.pose.rotation.matrix(), outward),
                      feature_ratio * query.scale);
    if (patch.size() == 2 || (patch.size() == 3 && is_triangle(body.core)))
      part.size = patch.size();
    for (std::size_t i = 0; i < part.size; ++i) part.vertices[i] = patch.member(i);
    return part;
  };
  const std::optional<UprightExit> exit =
      round_upright(query, {part_of(a, -normal), part_of(b, normal)}, contact);
  if (!exit || !(max_abs(exit->normal - normal) < largest_turn / 2)) return false;
  const double clearance = exit->clearance - feature_ratio * query.scale;
  const double core_depth = -bounds.low - (a.core.ball + b.core.ball);
  if (!(clearance > 0) || clearance == infinity || core_depth < 0) return clearance > 0;
  return is_only_minimum(a, b, normal, bounds, std::min(0.125, clearance / (2 * core_depth)),
                         query.scale);
}

/// A point or ball seldom ties, and its estimate is quicker than the upright route.
bool has_point(const RoughQuery& query) {
  return query.a.prepared.core().is_point() || query.b.prepared.core().is_point();
}

bool round_estimate(const RoughQuery& query, fixed::Proximity& contact, Vec3& hint) {
  const auto& [a, b, turn_a, turn_b, between, scale, wants] = query;
  const Pose rough_a = {between, turn_a};
  const Pose rough_b = {{}, turn_b};
  const Placed placed_a = {a.prepared.core(), rough_a};
  const Placed placed_b = {b.prepared.core(), rough_b};
  DistanceBounds bounds;
  const Proximity found = estimate(placed_a, placed_b, bounds);
  if (!bounds.is_bounded()) return false;
  hint = found.normal;
  if (bounds.low > 0 && !wants.gap) {
    contact.relation = fixed::Relation::separated;
    return true;
  }
  const Vec3 size = abs(found.normal);
  if (std::min({size.x, size.y, size.z}) < feature_ratio && !has_point(query) &&
      round_parts(query, placed_a, placed_b, found.normal, bounds, contact)) {
    return true;
  }
  contact.relation = bounds.low > 0 ? fixed::Relation::separated : fixed::Relation::overlapping;

  const bool is_rounded =
      bounds.excludes(0) && ((has_closed_form(placed_a.core, placed_b.core) &&
                              round_closed_form(placed_a, placed_b, found, scale, contact)) ||
                             round_on_features({&a, &b}, placed_a, placed_b, found.normal, bounds,
                                               scale, wants, contact));
  return is_rounded || round_resting(a, rough_a, b, rough_b, found.normal, scale, contact);
}

}  // namespace

[[gnu::flatten]] bool filter_proximity(const FixedShapeData& a, const fixed::Pose& pose_a,
                                       const FixedShapeData& b, const fixed::Pose& pose_b,
                                       FixedWants wants, fixed::Proximity& found, Vec3& hint) {
  if (a.is_degenerate || b.is_degenerate || !a.is_prepared || !b.is_prepared) return false;
  const Vec3 between = {difference(pose_a.position.x, pose_b.position.x),
                        difference(pose_a.position.y, pose_b.position.y),
                        difference(pose_a.position.z, pose_b.position.z)};
  const double reach = a.prepared.core().reach + b.prepared.core().reach;
  const double scale = reach + norm(between);
  if (!wants.gap && scale * (1 - noise_ratio) > 2 * reach) return true;
  if (scale > largest_scale) return false;

  found.anchor_a.frame = pose_a;
  found.anchor_b.frame = pose_b;
  const RoughQuery query = {a,     b,    quaternion_of(pose_a), quaternion_of(pose_b), between,
                            scale, wants};
  const bool is_rounded =
      has_point(query) ? round_estimate(query, found, hint) || round_upright(query, {}, found)
                       : round_upright(query, {}, found) || round_estimate(query, found, hint);
  if (!is_rounded) return false;
  if (!wants.gap && found.relation == fixed::Relation::separated) found = {};
  return true;
}

}  // namespace abut::detail::floating
