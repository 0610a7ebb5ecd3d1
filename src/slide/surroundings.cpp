#include "slide/surroundings.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "abut/bounding.hpp"
#include "convex/filter/estimate.hpp"
#include "runtime/cancel.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail::sliding {
namespace {

// Shares of the shape's size...
constexpr double depth_share = 0x1p-34;
constexpr double skin_share = 0x1p-26;
/// Above the steps that single precision leaves between the tiles of a level.
constexpr double lip_share = 0x1p-14;
/// Obstacles this near a path are always at hand.
constexpr double nearby_share = 0x1p-6;
// ...and of the largest number in play. The depth is four times what `estimate` may be off.
constexpr double noise_share = 0x1p-46;
constexpr double least_depth_share = 0x1p-39;
constexpr double point_size_share = 0x1p-6;

/// A path that only grazes needs about 20.
constexpr int most_newton_steps = 64;

const Core& core_of(const Shape& shape) { return ShapeData::of(shape).prepared.core(); }

double extent_of(const Core& core, const Rotation& rotation, const Vec3& direction) {
  const Vec3 own = transposed_times(rotation.matrix(), direction);
  return dot(core_support(core, own), own) + core.ball;
}

// `proximity`, without the cost of proving the sign of a distance near zero.
Proximity nearest_of(const BodyView& shape, const Obstacle& obstacle) {
  std::optional<TriangleCore> room;
  const BodyView other = obstacle.view(room);
  floating::DistanceBounds bounds;
  const Proximity found = floating::estimate(shape.placed(), other.placed(), bounds);
  return bounds.is_bounded() ? found : proximity_of(shape, other);
}

// The first stretch of a move for which the ground is gathered. Each one after it is longer.
double first_leg(double size, const Vec3& move) {
  if (size == 0) return 1.0 / 16;
  const double share = size / safe_norm(move);
  // One that is far longer than the shape would coarsen the margins.
  return std::min(std::max(4 * share, std::min(1024 * share, 1.0 / 16)), 1.0);
}

Bounds box_of(const Core& core, const Rotation& rotation) {
  const auto along = [&](double sign) {
    const auto end = [&](int axis) {
      return sign * extent_of(core, rotation, sign * unit_axis(axis));
    };
    return Vec3{end(0), end(1), end(2)};
  };
  return {along(-1), along(1)};
}

}  // namespace

Surroundings::Surroundings(const Shape& shape, const Rotation& rotation, Ground& ground,
                           const Vec3& up, const Vec3& move)
    : shape_(shape),
      core_(core_of(shape)),
      pose_{{}, rotation},
      ground_(ground),
      up_(up),
      box_(box_of(core_, rotation)),
      own_size_(safe_norm(box_.max - box_.min) / 2) {
  widen_margins(core_.reach);
  gather_for({}, first_leg(own_size_, move) * move);
}

double Surroundings::extent(const Vec3& direction) const {
  return extent_of(core_, pose_.rotation, direction);
}

void Surroundings::widen_margins(double scale) {
  scale_ = std::max(scale_, scale);
  const double size = own_size_ > 0 ? own_size_ : point_size_share * scale_;
  const double depth =
      std::max({depth_share * size, least_depth_share * scale_, 2 * ground_.resolution()});
  const double skin = std::max(skin_share * size, 8 * depth);
  margins_ = {.size = size,
              .noise = noise_share * scale_,
              .level = core_.ball + core_.inner_radius > 4 * depth ? -depth : depth,
              .skin = skin,
              .lip = std::max(lip_share * own_size_, 2 * skin)};
}

Bounds Surroundings::swept(const Vec3& from, const Vec3& to) const {
  return grown({box_.min + min(from, to), box_.max + max(from, to)}, 4 * margins_.skin);
}

void Surroundings::gather_for(const Vec3& from, const Vec3& to) {
  for (;;) {
    const double nearby = nearby_share * own_size_ + 4 * margins_.skin;
    const Bounds needed = grown(swept(from, to), nearby);
    if (contains(region_, needed)) return;
    // However a move is deflected, it stays within half its length of its middle.
    gather(grown(needed, nearby + std::min(safe_norm(to - from), own_size_) / 2));
  }
}

void Surroundings::gather(const Bounds& region) {
  region_ = region;
  obstacles_.clear();
  ground_.gather(region, obstacles_);
  known_.resize(obstacles_.size());
  double largest = 0;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    const Obstacle& obstacle = obstacles_[i];
    Known& known = known_[i] = {.plane = {.offset = -infinity}};
    double size = 0;
    if (obstacle.shape) {
      const Core& core = core_of(*obstacle.shape);
      known.box = bounds(*obstacle.shape, obstacle.pose);
      if (core.is_half_space()) known.face = obstacle.pose.rotation.matrix() * core.round.axis;
      size = core.reach + max_abs(obstacle.pose.position.vec());
    } else {
      known.box = bounds_of(obstacle.corners);
      known.face = unit_normal(obstacle.corners.points);
      size = max_abs(known.box);
    }
    largest = std::max(largest, size + obstacle.scale);
  }
  widen_margins(largest + core_.reach + max_abs(region));
}

Plane Surroundings::plane_along(std::size_t obstacle, const Vec3& normal) const {
  const Obstacle& piece = obstacles_[obstacle];
  double top = dot(normal, piece.pose.position.vec());
  if (!piece.shape) {
    const auto& [a, b, c] = piece.corners.points;
    top = std::max({dot(normal, a), dot(normal, b), dot(normal, c)});
  } else if (const Core& core = core_of(*piece.shape); !core.is_half_space()) {
    top += extent_of(core, piece.pose.rotation, normal);
  } else if (normal != known_[obstacle].face) {
    top = infinity;
  }
  return {normal, -top - extent(-normal)};
}

// The last plane that was found, or before any, that of the face toward the shape.
const Plane& Surroundings::plane_at(std::size_t obstacle, const Vec3& place) {
  Known& known = known_[obstacle];
  if (known.plane.normal == Vec3{} && known.face != Vec3{}) {
    const Obstacle& piece = obstacles_[obstacle];
    const Vec3 offset = place + centre(box_) - piece.corners.points[0];
    const bool is_behind = !piece.shape && dot(known.face, offset) < 0;
    known.plane = plane_along(obstacle, is_behind ? -known.face : known.face);
  }
  return known.plane;
}

Touch Surroundings::measure(std::size_t obstacle, const Vec3& place) {
  const Obstacle& piece = obstacles_[obstacle];
  Known& known = known_[obstacle];
  pose_.position = place;
  const Proximity found = nearest_of({shape_, pose_}, piece);
  known.plane = plane_along(obstacle, found.normal);
  if (known.face != Vec3{}) {
    // A face wins a tie with its edges. Where both sides tie, a shape is taken to lie on top.
    const Vec3 upper = !piece.shape && dot(known.face, up_) < 0 ? -known.face : known.face;
    for (const Vec3& side : {upper, -upper}) {
      const Plane face = plane_along(obstacle, side);
      if (face.gap(place) < known.plane.gap(place) - margins_.noise) continue;
      known.plane = face;
      break;
    }
  }
  return {known.plane, found.point_b, piece.body};
}

// The signed distance is convex along a path, so Newton's method never steps past the level.
auto Surroundings::entry(std::size_t obstacle, const Vec3& from, const Vec3& move, double until)
    -> std::optional<Entry> {
  const Plane& plane = plane_at(obstacle, from);
  const double level = margins_.level;
  const double reached = level + std::abs(level) / 8;
  double time = 0;
  for (int step = 0;; ++step) {
    const double gap = plane.gap(from + time * move);
    const double slope = dot(plane.normal, move);
    if (gap > reached) {
      if (gap + slope * (until - time) >= level) return std::nullopt;
      time += (gap - level) / -slope;
    }
    const Vec3 place = from + time * move;
    const Touch touch = measure(obstacle, place);
    if (dot(touch.plane.normal, move) >= -margins_.noise) return std::nullopt;
    if (touch.plane.gap(place) <= reached || step == most_newton_steps)
      return Entry{obstacle, time, touch};
  }
}

auto Surroundings::first_entry(const Vec3& from, const Vec3& move, bool skips_sunk)
    -> std::optional<Entry> {
  gather_for(from, from + move);
  Bounds path = swept(from, from + move);
  std::optional<Entry> first;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, path)) continue;
    const std::optional<Entry> found = entry(i, from, move, first ? first->time : 1);
    if (!found || (first && found->time >= first->time) || (skips_sunk && found->time == 0))
      continue;
    first = found;
    path = swept(from, from + first->time * move);
  }
  return first;
}

// At a seam, an obstacle can show a normal that the ground as a whole has not, and a neighbour then
// stands out from its plane. From a little way back, the obstacles there show other normals. Gives
// the one behind which this obstacle and most of the others lie, but for a lip.
std::optional<Plane> Surroundings::surface_over(const Entry& entry, const Vec3& place,
                                                const Vec3& move) {
  const Vec3 back = place - 2 * margins_.skin * normalized(move);
  const Bounds around = grown(swept(back, back), margins_.lip);
  const double reach = margins_.lip + 2 * margins_.skin;
  const auto is_behind = [&](std::size_t obstacle, const Vec3& normal, double but_for) {
    return plane_along(obstacle, normal).gap(place) >= -but_for;
  };
  const auto stands_out = [&](std::size_t obstacle) {
    return obstacle != entry.obstacle &&
           !is_behind(obstacle, entry.touch.plane.normal, 2 * std::abs(margins_.level));
  };
  const auto is_near = [&](std::size_t i) {
    return overlap(known_[i].box, around) && plane_at(i, back).gap(back) <= reach;
  };
  const auto is_proven_near = [&](std::size_t i) {
    return measure(i, back).plane.gap(back) <= reach;
  };
  std::vector<std::size_t> near;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (is_near(i) && stands_out(i) && is_proven_near(i)) near.push_back(i);
  }
  if (near.empty()) return std::nullopt;
  const auto standing_out = std::ssize(near);
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (is_near(i) && !stands_out(i) && is_proven_near(i)) near.push_back(i);
  }

  std::optional<Plane> best;
  auto least = std::pair(standing_out, -infinity);
  for (const std::size_t i : near) {
    const Plane& plane = known_[i].plane;
    if (!is_behind(entry.obstacle, plane.normal, margins_.lip)) continue;
    const auto is_left = [&](std::size_t j) { return !is_behind(j, plane.normal, margins_.lip); };
    const auto rank = std::pair(std::ranges::count_if(near, is_left), plane.gap(back));
    if (rank >= least) continue;
    least = rank;
    best = plane_along(entry.obstacle, plane.normal);
  }
  return best;
}

std::optional<Hit> Surroundings::cast(const Vec3& from, const Vec3& move) {
  if (move == Vec3{}) return std::nullopt;
  double done = 0;
  for (double leg = first_leg(own_size_, move); done < 1; done += leg, leg *= 2) {
    cancellation_point();
    const double length = std::min(leg, 1 - done);
    const std::optional<Entry> found = first_entry(from + done * move, length * move, false);
    if (!found) continue;
    const double time = done + found->time * length;
    Hit hit = {found->touch};
    hit.top = surface_over(*found, from + time * move, move);
    if (hit.top && hit.top->gap(from) > margins_.level + std::abs(margins_.level) / 2 &&
        dot(hit.top->normal, move) < 0) {
      hit.plane = *std::exchange(hit.top, {});
    }
    // A shape that rests near the skin stays just where it is.
    if (const double gap = hit.plane.gap(from); gap > 1.5 * margins_.skin)
      hit.share = std::min((gap - margins_.skin) / -dot(hit.plane.normal, move), time);
    return hit;
  }
  return std::nullopt;
}

std::optional<Touch> Surroundings::crossing(const Vec3& from, const Vec3& to) {
  const std::optional<Entry> found = first_entry(from, to - from, true);
  return found ? std::optional(found->touch) : std::nullopt;
}

std::optional<Touch> Surroundings::deepest(const Vec3& place, Test test) {
  const Vec3 at = ground_.rounded(place);
  gather_for(at, at);
  const Bounds around = swept(at, at);
  if (margins_.is_thin()) test = Test::sunk;
  double least = test == Test::sunk ? margins_.level / 2 : margins_.noise;
  std::optional<Touch> found;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, around) || plane_at(i, at).gap(at) > least) continue;
    const Touch touch = measure(i, at);
    const double gap = touch.plane.gap(at);
    if (gap > least || (test == Test::exact && !ground_.overlaps(i, place))) continue;
    least = gap;
    found = touch;
  }
  return found;
}

Vec3 Surroundings::normal_toward(const Vec3& point, double reach) const {
  static const Shape probe = Point{};
  const Pose pose = {point};
  Proximity nearest = {.distance = reach};
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, grown({point, point}, reach))) continue;
    const Proximity found = nearest_of({probe, pose}, obstacles_[i]);
    if (found.distance < nearest.distance) nearest = found;
  }
  return nearest.normal;
}

}  // namespace abut::detail::sliding
