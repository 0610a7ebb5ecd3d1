#include "convex/filter/round_features.hpp"

#include <algorithm>
#include <cmath>

namespace abut::detail::floating {
namespace {

/// At a double root Newton's method gains a bit a step, and the function is flat long before.
constexpr int most_newton_steps = 80;

/// After a relative step this small, the next would be rounding.
constexpr double last_step = 0x1p-28;

/// Ratios below this are far under rounding. Raising them to it keeps every slope finite.
constexpr double least_ratio = 0x1p-64;

Vec3 unit_blend(double s, const Vec3& u, double t, const Vec3& v) {
  const double scale = unit_scale(std::max(std::abs(s), std::abs(t)));
  const double inverse = 1 / std::sqrt(scale * s * (scale * s) + scale * t * (scale * t));
  return (scale * s * inverse) * u + (scale * t * inverse) * v;
}

/// The slope t in [low, high] at which x t - y - k t / sqrt(1 + c² t²) rises through zero, or a
/// negative number if there is none. The function is convex, so Newton's method descends to it.
double rising_root(double x, double y, double k, double c, double low, double high) {
  double t = std::min(high, (y * c + k) / (x * c));
  if (x > k) t = std::min(t, y / (x - k));
  const double c2 = c * c;
  for (int step = 0; step < most_newton_steps && t > low; ++step) {
    const double w2 = 1 + c2 * t * t;
    const double w3 = w2 * std::sqrt(w2);
    const double slope = x * w3 - k;
    if (!(slope > 0)) return -1;
    const double next = (y * w3 + k * c2 * t * t * t) / slope;
    if (next > high) return -1;
    if (t - next <= last_step * t) return std::min(t, next);
    t = next;
  }
  return t > low ? t : -1;
}

}  // namespace

Vec3 best_for_point(const Round& round, const Vec3& anchor) {
  const auto [radial, height] = profile(round, anchor);
  const double length = norm(radial);
  const Vec3 spoke = spoke_of(round, radial, length);
  const double out = length - round.radius;
  if (!round.has_apex) {
    const Vec3 pole = height < 0 ? -round.axis : round.axis;
    const double above = std::abs(height) - round.half_height;
    if (out > 0 && above > 0) return unit_blend(out, spoke, above, pole);
    return above >= out ? pole : spoke;
  }
  const double over_apex = height - round.half_height;
  const double over_base = height + round.half_height;
  if (length * round.rise < over_apex * round.spread) {
    return unit_blend(length, spoke, over_apex, round.axis);
  }
  if (out > 0 && out * round.rise > over_base * round.spread) {
    return unit_blend(out, spoke, over_base, round.axis);
  }
  const double off_side = over_apex * round.rise + length * round.spread;
  return -over_base >= off_side ? -round.axis : side_normal(round, spoke);
}

LineCandidates::LineCandidates(const Round& round, const Vec3& anchor, const Vec3& direction,
                               double bar)
    : round_(round), bar_(bar) {
  project(anchor, direction);
  gather();
}

LineCandidates::LineCandidates(const Round& round, const Vec3& anchor, const Vec3& direction,
                               double bar, const Vec3& from, const Vec3& to)
    : round_(round), bar_(bar), whole_(false) {
  project(anchor, direction);
  ends_ = {Vec2{dot(from, x_), dot(from, y_)}, Vec2{dot(to, x_), dot(to, y_)}};
  gather();
}

void LineCandidates::project(const Vec3& anchor, const Vec3& direction) {
  const Vec3 lean = across(round_.axis, direction);
  sine_ = norm(lean);
  y_ = sine_ > least_ratio ? (1 / sine_) * lean : perpendicular(direction);
  x_ = cross(direction, y_);
  cosine_ = std::max(std::abs(dot(direction, round_.axis)), least_ratio);
  const Vec3 centre = round_.centre + anchor;
  centre_ = {dot(centre, x_), dot(centre, y_)};
  if (round_.is_slab) {
    half_length_ = {round_.half_length * dot(round_.along, x_),
                    round_.half_length * dot(round_.along, y_)};
  }
}

void LineCandidates::add(double x, double y) {
  const double up = round_.half_height * sine_ * y;
  const double out = round_.radius * std::sqrt(x * x + cosine_ * y * (cosine_ * y));
  const double reach = round_.has_apex
                           ? std::max(up, out - up)
                           : std::abs(up) + out + std::abs(half_length_.x * x + half_length_.y * y);
  const double value = centre_.x * x + centre_.y * y + reach;
  if (value < bar_) found_.at[count_++] = {x * x_ + y * y_, value};
}

void LineCandidates::add_scaled(double x, double y) {
  const double square = x * x + y * y;
  if (!(square > least_square)) return;
  const double inverse = 1 / std::sqrt(square);
  add(inverse * x, inverse * y);
}

// Seen along the line, a disc is an ellipse. Each half of the circle, y >= 0 or y <= 0, has at most
// one local minimum, in the quadrant that faces the origin.
void LineCandidates::add_rim(const Vec2& centre, double side) {
  const double facing = centre.x > 0 ? -1 : 1;
  double low = least_ratio;
  double high = infinity;
  if (!whole_) {
    const Vec2 p = {facing * ends_[0].x, side * ends_[0].y};
    const Vec2 q = {facing * ends_[1].x, side * ends_[1].y};
    if (std::max(p.y, q.y) <= 0 || std::max(p.x, q.x) <= 0) return;
    const double slope_p = p.x > 0 ? p.y / p.x : infinity;
    const double slope_q = q.x > 0 ? q.y / q.x : infinity;
    if (std::min(p.y, q.y) > 0) low = std::max(low, std::min(slope_p, slope_q));
    high = std::max(slope_p, slope_q);
  }
  const double k = round_.radius * sine_ * sine_;
  const double y = -side * centre.y;
  if (!(y * cosine_ + k > 0)) return;
  const double x = std::max(std::abs(centre.x), least_ratio * (std::abs(y) + k));
  const double slope = rising_root(x, y, k, cosine_, low, high);
  if (slope > 0) add_scaled(facing, side * slope);
}

void LineCandidates::add_cone() {
  const double lift = round_.half_height * sine_;
  add_scaled(-centre_.x, -centre_.y - lift);
  add_rim({centre_.x, centre_.y - lift}, -1);
  add_rim({centre_.x, centre_.y - lift}, 1);
  // Where the circle crosses the side's normals. The smaller pair of numbers cancels less.
  const double room = round_.rise < round_.spread
                          ? (sine_ - round_.rise) * (sine_ + round_.rise)
                          : (round_.spread - cosine_) * (round_.spread + cosine_);
  if (room < 0) return;
  add_scaled(std::sqrt(room), round_.rise);
  add_scaled(-std::sqrt(room), round_.rise);
}

[[gnu::flatten]] void LineCandidates::gather() {
  // Between the halves: across the axis, where equal discs tie.
  if (whole_) {
    add(1, 0);
    add(-1, 0);
  } else if ((ends_[0].y > 0) != (ends_[1].y > 0)) {
    const double x = ends_[0].x * std::abs(ends_[1].y) + ends_[1].x * std::abs(ends_[0].y);
    add(x < 0 ? -1 : 1, 0);
  }
  if (round_.has_apex) return add_cone();
  const double lift = round_.half_height * sine_;
  for (const double side : {-1.0, 1.0}) {
    const Vec2 level = {centre_.x, centre_.y + side * lift};
    add_rim({level.x - half_length_.x, level.y - half_length_.y}, side);
    if (!round_.is_slab) continue;
    add_rim({level.x + half_length_.x, level.y + half_length_.y}, side);
    add_scaled(side * half_length_.y, -side * half_length_.x);
  }
}

}  // namespace abut::detail::floating
