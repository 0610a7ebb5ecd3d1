#include "convex/filter/rim_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "convex/filter/round_features.hpp"

namespace abut::detail::floating {
namespace {

/// A circle that needs more parts than this is so degenerate that the exact stage is cheaper.
constexpr int most_parts = 1500;
constexpr int most_polishing_steps = 12;
/// In radians. A narrower part is a point, as far as doubles can tell.
constexpr double narrowest_part = 0x1p-48;
/// The rounding of a short formula, as a fraction of its operands.
constexpr double rounding = 16 * epsilon;

/// A direction in a circle's plane, as a cosine and a sine.
using Angle = Vec2;

/// Turns by atan(tangent).
Angle turned(const Angle& u, double tangent) {
  const Angle v = {u.x - tangent * u.y, u.y + tangent * u.x};
  const double inverse = 1 / std::sqrt(v.x * v.x + v.y * v.y);
  return {inverse * v.x, inverse * v.y};
}

/// The angles within atan(width) of `middle`.
struct Part {
  Angle middle;
  double width = 0;
};

/// A function of the angle at one place, and what is known of it over a part around that place.
struct Jet {
  double slope = 0;
  double bend = 0;
  /// Bounds the rounding of `slope`.
  double error = 0;
  /// Bound the first and third derivatives over the part.
  double steepest = 0;
  double twist = 0;
};

/// A circle, in a frame whose z axis is a disc's. Its first spoke is level and along x.
struct Circle {
  Circle(const Vec3& middle, double size, const Vec3& own_axis, const Vec3& disc_axis)
      : radius(size) {
    const Vec3 lean = across(own_axis, disc_axis);
    const double length = norm(lean);
    frame[2] = disc_axis;
    frame[1] = length > 0x1p-64 ? (-1 / length) * lean : perpendicular(disc_axis);
    frame[0] = cross(frame[1], disc_axis);
    cosine = dot(own_axis, disc_axis);
    sine = length;
    centre = frame * middle;
    const double first = 2 * radius * norm({centre.x, cosine * centre.y, 0});
    const double second = 0.5 * radius * sine * radius * sine;
    const double error = rounding * radius * (max_abs(centre) + radius * sine);
    swing = {first + 2 * second + error, first + 4 * second + error, first + 8 * second + error};
  }

  [[nodiscard]] Vec3 spoke(const Angle& u) const { return {u.x, cosine * u.y, sine * u.y}; }
  [[nodiscard]] Vec3 tangent(const Angle& u) const { return spoke({-u.y, u.x}); }
  [[nodiscard]] Vec3 at(const Angle& u) const { return centre + radius * spoke(u); }

  Matrix3 frame;
  Vec3 centre;
  double radius;
  double cosine = 0;
  double sine = 0;
  /// Bound the first three derivatives of the squared distance from the z axis.
  std::array<double, 3> swing{};
};

/// The distance of a circle's point from the z axis, with its derivatives by the angle.
struct Radial {
  Radial(const Circle& circle, const Part& part) : point(circle.at(part.middle)) {
    const Vec3 spoke = circle.radius * circle.spoke(part.middle);
    const Vec3 tangent = circle.radius * circle.tangent(part.middle);
    value = std::sqrt(point.x * point.x + point.y * point.y + least_square);
    inverse = 1 / value;
    slope = (point.x * tangent.x + point.y * tangent.y) * inverse;
    const double sideways = (point.x * tangent.y - point.y * tangent.x) * inverse;
    bend = (sideways * sideways - point.x * spoke.x - point.y * spoke.y) * inverse;
    const double blur = rounding * (max_abs(circle.centre) + circle.radius);
    error = rounding * circle.radius + blur * std::abs(sideways) * inverse;

    // Near the axis the derivatives have no bound, and the part is left to be split.
    const double least = value - part.width * circle.radius - blur;
    inverse_least = least > 0 ? 1 / least : 0x1p200;
    // The first of each two bounds holds for any ellipse. The second is small for a level circle
    // that is nearly centred.
    const double r = circle.radius;
    const double ratio = r * inverse_least;
    const auto& swing = circle.swing;
    most[0] = std::min(r, 0.5 * swing[0] * inverse_least);
    most[1] = std::min(r * (1 + ratio), (0.5 * swing[1] + most[0] * most[0]) * inverse_least);
    most[2] = std::min(r * (1 + ratio * (3 + 1.16 * ratio)),
                       (0.5 * swing[2] + 3 * most[0] * most[1]) * inverse_least);
  }

  Vec3 point;
  double value;
  double inverse;
  double slope;
  double bend;
  /// Bounds the rounding of `slope`.
  double error;
  /// Over the part: bounds on 1 / value and on the first three derivatives.
  double inverse_least;
  std::array<double, 3> most{};
};

/// Newton's method on a part where the function is convex. `problem.found` gets the minimum, if it
/// is inside, as a part whose width bounds its error.
template <class Problem>
[[gnu::noinline]] void polish(Problem& problem, const Part& part, Jet jet) {
  const double least_bend = jet.bend - part.width * jet.twist;
  const Angle& middle = part.middle;
  Angle u = middle;
  double place = 0;
  for (int step = 0; step < most_polishing_steps && std::abs(jet.slope) > jet.error / 8; ++step) {
    const double next =
        std::clamp(place - jet.slope / jet.bend * (1 + place * place), -part.width, part.width);
    if (next == place) {
      if (std::abs(place) == part.width && std::abs(jet.slope) > jet.error) return;
      break;
    }
    place = next;
    u = turned(middle, place);
    jet = problem.jet({u, 0}, Radial(problem.circle, {u, 0}));
  }
  problem.found({u, (std::abs(jet.slope) + jet.error) / least_bend}, jet);
}

/// Calls `problem.found` for every local minimum that `problem` does not exclude, beginning near
/// `first`. False if the circle needs too many parts.
template <class Problem>
[[gnu::flatten]] bool search_circle(Problem& problem, const Angle& first) {
  constexpr double diagonal = 0.70710678118654752;
  constexpr double eighth_width = 0.4143;
  Room<Part, 64> stack;
  int size = 0;
  const Angle second = {diagonal * (first.x - first.y), diagonal * (first.x + first.y)};
  for (const Angle& u : {Angle{-first.x, -first.y}, Angle{-second.x, -second.y},
                         Angle{-second.y, second.x}, Angle{first.y, -first.x},
                         Angle{-first.y, first.x}, Angle{second.y, -second.x}, second, first}) {
    stack.at[size++] = {u, eighth_width};
  }
  for (int visits = 0; size > 0 && !problem.finished; ++visits) {
    if (visits == most_parts) return false;
    const Part part = stack.at[--size];
    const Radial radial(problem.circle, part);
    if (problem.excludes(part, radial)) continue;
    const Jet jet = problem.jet(part, radial);
    const double drift = part.width * jet.twist;
    const double change = part.width * (std::abs(jet.bend) + 0.5 * drift);
    if (std::abs(jet.slope) > change + jet.error || jet.bend < -1.5 * drift) continue;
    const double steepest = std::min(jet.steepest, std::abs(jet.slope) + change + jet.error);
    if (part.width < narrowest_part || problem.is_level(part.width * steepest, radial)) {
      problem.found(part, {.slope = steepest});
    } else if (jet.bend > 1.5 * drift) {
      polish(problem, part, jet);
    } else {
      // The halves overlap a little, so that rounding leaves no gap. The downhill one is first.
      const double half = std::copysign(0.5 * part.width, jet.slope);
      const double width = 0.5 * part.width + 4 * epsilon;
      stack.at[size++] = {turned(part.middle, half), width};
      stack.at[size++] = {turned(part.middle, -half), width};
    }
  }
  return true;
}

/// The directions n at which a disc can be a round's highest: n · normal >= -level for each wall.
struct Cell {
  Cell(const Round& round, int index)
      : cap((index & 1) != 0 ? round.axis : -round.axis),
        level(round.rise),
        end((index & 2) != 0 ? round.along : -round.along) {}

  Vec3 cap;
  double level;
  /// Zero unless the round is a slab.
  Vec3 end;
};

/// Half the squared distance from a point of one rim to the other rim. At a minimum the chord X is
/// h * n, where h is positive in overlap.
class RimPair {
 public:
  RimPair(const Round& a, int i, const Round& b, int j, const Pair& pair, BestDirection& search)
      : circle(disc(a, i).centre + disc(b, j).centre, a.radius, a.axis, Cell(b, j).cap),
        a_(a),
        b_(b),
        cell_(a, i),
        level_(b.rise),
        other_end_(circle.frame * Cell(b, j).end),
        scale_(pair.scale),
        search_(search) {
    cell_.cap = circle.frame * cell_.cap;
    cell_.end = circle.frame * cell_.end;
  }

  [[nodiscard]] Angle highest(const Vec3& n) const {
    const Vec3 m = circle.frame * n;
    const Vec3 u = unit_or_up({m.x, dot(m, circle.spoke({0, 1})), 0});
    return {u.x, u.y};
  }

  [[nodiscard]] bool excludes(const Part& part, const Radial& radial) const {
    const double inside = b_.radius - radial.value;
    const double z = radial.point.z;
    const double length = std::sqrt(inside * inside + z * z);
    const double move = part.width * circle.radius + search_.slack;
    const double inside_blur = part.width * radial.most[0] + search_.slack;
    const double z_blur = part.width * circle.radius * circle.sine + search_.slack;
    const double longest = length + move;
    const double z_room = z_blur + level_ * longest;
    bool overlap = inside >= -inside_blur && z >= -z_room && length - move < search_.bar();
    bool apart = inside <= inside_blur && z <= z_room && -longest < search_.bar();
    if (!overlap && !apart) return true;

    const Vec3 x = chord(radial);
    // How far the other rim's nearest point can move.
    const double slide = move * b_.radius * radial.inverse_least;
    const double blur = move + slide;
    const auto wall = [&](double reach, double room) {
      overlap = overlap && reach >= -room;
      apart = apart && reach <= room;
    };
    wall(dot(x, cell_.cap), slide * circle.sine + search_.slack + cell_.level * longest);
    wall(dot(x, circle.spoke(part.middle)), blur + part.width * length);
    if (a_.is_slab) wall(dot(x, cell_.end), blur);
    if (b_.is_slab) wall(dot(x, other_end_), blur);
    return !overlap && !apart;
  }

  [[nodiscard]] Jet jet(const Part& part, const Radial& radial) const {
    const double out = radial.value - b_.radius;
    const double z = radial.point.z;
    const double swing = circle.radius * circle.sine;
    const double z_slope = swing * part.middle.x;
    const auto& most = radial.most;
    const double most_out = std::abs(out) + part.width * most[0];
    const double most_z = std::abs(z) + part.width * swing;
    return {.slope = out * radial.slope + z * z_slope,
            .bend = radial.slope * radial.slope + out * radial.bend + z_slope * z_slope -
                    z * swing * part.middle.y,
            .error =
                rounding * scale_ * (std::abs(radial.slope) + swing) + std::abs(out) * radial.error,
            .steepest = most_out * most[0] + most_z * swing,
            .twist = 3 * most[0] * most[1] + most_out * most[2] + (3 * swing + most_z) * swing};
  }

  [[nodiscard]] bool is_level(double change, const Radial& radial) const {
    return change <= search_.slack * std::abs(radial.point.z) * 0x1p-4;
  }

  [[gnu::noinline]] void found(const Part& part, const Jet& jet) {
    const Radial radial(circle, part);
    if (excludes(part, radial)) return;
    const Vec3 x = chord(radial);
    const double length = norm(x);
    const double move = part.width * circle.radius + rounding * scale_;
    const double turn = move * radial.inverse_least;

    // The chord loses its direction where the rims meet, and their tangents where they are
    // parallel.
    const Vec3 other_tangent = radial.inverse * Vec3{-radial.point.y, radial.point.x, 0};
    const Vec3 across_both = cross(circle.tangent(part.middle), other_tangent);
    const double chord_error = (move + b_.radius * turn) / length;
    const double cross_error = (part.width + turn + rounding) / norm(across_both);
    const bool use_chord = chord_error < cross_error;
    const double error = 2 * scale_ * (use_chord ? chord_error : cross_error);
    const Vec3 n = transposed_times(circle.frame, unit_or_up(use_chord ? x : across_both));

    const double sag = std::min(move, 2 * (std::abs(jet.slope) + jet.error) * part.width / length);
    const double reach = dot(circle.frame * n, x);
    for (const double sign : {1.0, -1.0}) {
      const double value = support_value(a_, sign * n) + support_value(b_, sign * n);
      search_.offer(sign * n, value);
      const bool overlap = sign * reach > length / 2 && error < scale_ / 4;
      search_.doubt =
          std::min(search_.doubt, std::max(value - error, (overlap ? 1 : -1) * length - sag));
      if (value < 0 && value + length <= search_.slack) finished = true;
    }
  }

  Circle circle;
  bool finished = false;

 private:
  [[nodiscard]] Vec3 chord(const Radial& radial) const {
    const double kept = (radial.value - b_.radius) * radial.inverse;
    return {kept * radial.point.x, kept * radial.point.y, radial.point.z};
  }

  const Round& a_;
  const Round& b_;
  Cell cell_;
  double level_;
  Vec3 other_end_;
  double scale_;
  BestDirection& search_;
};

/// n · (apex + disc's centre) + radius * |n × axis|, along the circle of a cone's side normals.
class SideAndRim {
 public:
  SideAndRim(const Round& cone, const Round& b, int j, const Pair& pair, BestDirection& search)
      : circle(cone.rise * cone.axis, cone.spread, cone.axis, Cell(b, j).cap),
        cone_(cone),
        b_(b),
        offset_(circle.frame * (disc(cone, 1).centre + disc(b, j).centre)),
        swing_(cone.spread * norm({offset_.x, dot(offset_, circle.spoke({0, 1})), 0})),
        scale_(pair.scale),
        search_(search) {}

  [[nodiscard]] bool excludes(const Part& part, const Radial& radial) const {
    if (radial.point.z + part.width * circle.radius + b_.rise < -rounding) return true;
    // The function is at least n · w, for the rim's point w that is highest at the part's middle.
    const double reach = b_.radius * radial.inverse;
    const Vec3 w = offset_ + Vec3{reach * radial.point.x, reach * radial.point.y, 0};
    const double slope = circle.radius * std::abs(dot(w, circle.tangent(part.middle)));
    const double bend = circle.radius * std::max(dot(w, circle.spoke(part.middle)), 0.0);
    return dot(w, radial.point) - part.width * (slope + 0.5 * part.width * bend) >= search_.bar();
  }

  [[nodiscard]] Jet jet(const Part& part, const Radial& radial) const {
    const double r = b_.radius;
    return {.slope = circle.radius * dot(offset_, circle.tangent(part.middle)) + r * radial.slope,
            .bend = r * radial.bend - circle.radius * dot(offset_, circle.spoke(part.middle)),
            .error = rounding * scale_ * circle.radius + r * radial.error,
            .steepest = swing_ + r * radial.most[0],
            .twist = swing_ + r * radial.most[2]};
  }

  [[nodiscard]] bool is_level(double change, const Radial& /*radial*/) const {
    return change <= search_.slack / 4;
  }

  void found(const Part& part, const Jet& jet) {
    const Vec3 n = transposed_times(circle.frame, circle.at(part.middle));
    const double value = support_value(cone_, n) + support_value(b_, n);
    search_.offer(n, value);
    // Only here can the function fall by more than rounding between this place and the minimum.
    const double sag = std::abs(jet.slope) * std::min(part.width, 1.0);
    if (sag > search_.slack) search_.doubt = std::min(search_.doubt, value - scale_ * part.width);
  }

  Circle circle;
  bool finished = false;

 private:
  const Round& cone_;
  const Round& b_;
  Vec3 offset_;
  double swing_;
  double scale_;
  BestDirection& search_;
};

/// Whether a rim of `a` is everywhere so far beyond a cap of `b` that it cannot touch that cap's
/// rim at a better direction.
bool is_beyond_cap(const Round& a, const Round& b, int j, const Vec3& centre, double sine,
                   const BestDirection& search) {
  const double least = dot(centre, Cell(b, j).cap) - a.radius * sine;
  return !b.has_apex && least > std::max(search.value, 0.0) + search.slack;
}

}  // namespace

bool search_rim_pair(const Round& a, int i, const Round& b, int j, const Pair& pair,
                     BestDirection& search) {
  // The search is singular on the axis of `b`, which matters less the larger its radius.
  if (a.radius > b.radius) return search_rim_pair(b, j, a, i, pair, search);
  const Vec3 centre = disc(a, i).centre + disc(b, j).centre;
  const double sine = norm(cross(a.axis, b.axis));
  if (is_beyond_cap(a, b, j, centre, sine, search) ||
      is_beyond_cap(b, a, i, centre, sine, search)) {
    return false;
  }
  if (a.radius * sine <= search.slack / 4) {
    // Parallel discs sum to one, and the rim of one disc holds no minimum in overlap.
    const Vec3 n = best_for_point({.axis = b.axis, .radius = a.radius + b.radius}, centre);
    search.offer(n, support_value(a, n) + support_value(b, n));
    return false;
  }
  RimPair problem(a, i, b, j, pair, search);
  if (!search_circle(problem, problem.highest(search.normal))) search.doubt = -infinity;
  return problem.finished;
}

void search_side_and_rim(const Round& cone, const Round& b, int j, const Pair& pair,
                         BestDirection& search) {
  SideAndRim problem(cone, b, j, pair, search);
  if (!search_circle(problem, {1, 0})) search.doubt = -infinity;
}

}  // namespace abut::detail::floating
