#include "slide/surroundings.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "abut/bounding.hpp"
#include "convex/filter/estimate.hpp"
#include "runtime/cancel.hpp"
#include "slide/facet_gap.hpp"

namespace abut::detail::sliding {
namespace {

// Shares of the shape's size...
constexpr double depth_share = 0x1p-34;
constexpr double skin_share = 0x1p-26;
/// Above the steps that single precision leaves between the tiles of a level.
constexpr double lip_share = 0x1p-14;
/// Obstacles this near a path are always at hand.
constexpr double nearby_share = 0x1p-7;
// ...and of the largest number in play. The depth is four times what `estimate` may be off.
constexpr double noise_share = 0x1p-46;
constexpr double least_depth_share = 0x1p-39;
constexpr double point_size_share = 0x1p-6;

constexpr std::size_t usual_obstacles = 16;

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

Proximity nearest_to(const Vec3& point, const Obstacle& obstacle) {
  static const Shape probe = Point{};
  return nearest_of({probe, Pose{point}}, obstacle);
}

// The first stretch of a move for which the ground is gathered. Each one after it is longer.
double first_leg(double size, const Vec3& move) {
  if (size == 0) return 1.0 / 16;
  if (max_abs(move) <= 4 * size) return 1;
  const double share = size / max_abs(move);
  // One that is far longer than the shape would coarsen the margins.
  return std::max(4 * share, std::min(1024 * share, 1.0 / 16));
}

// Zero for a facet without area.
Vec3 face_of(const Triangle& facet) {
  const auto& [a, b, c] = facet.points;
  const double scale = unit_scale(std::max(max_abs(b - a), max_abs(c - a)));
  const Vec3 normal = cross(scale * (b - a), scale * (c - a));
  const double square = squared_norm(normal);
  return square > least_square ? normal / std::sqrt(square) : Vec3{};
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
                           const Vec3& up, const Vec3& move, double step)
    : shape_(shape),
      core_(core_of(shape)),
      pose_{{}, rotation},
      ground_(ground),
      up_(up),
      box_(box_of(core_, rotation)),
      own_size_(safe_norm(box_.max - box_.min) / 2) {
  widen_margins(core_.reach);
  obstacles_.reserve(usual_obstacles);
  const Vec3 end = first_leg(own_size_, move) * move;
  const Vec3 lift = abs(std::min(step, own_size_) * up);
  gather(grown(swept(min({}, end) - lift, max({}, end) + lift), spare(end)));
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

// However a move is deflected, it stays within half its length of its middle.
double Surroundings::spare(const Vec3& move) const {
  return 2 * nearby_share * own_size_ + 8 * margins_.skin +
         std::min(safe_norm(move), own_size_) / 2;
}

void Surroundings::gather_for(const Vec3& from, const Vec3& to) {
  while (!contains(region_, grown(swept(from, to), nearby_share * own_size_ + 4 * margins_.skin)))
    gather(grown(swept(from, to), spare(to - from)));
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
      known.face = face_of(obstacle.corners);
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

Vec3 Surroundings::face_toward(std::size_t obstacle, const Vec3& place) const {
  const Obstacle& piece = obstacles_[obstacle];
  const Vec3& face = known_[obstacle].face;
  const bool is_behind =
      !piece.shape && dot(face, place + centre(box_) - piece.corners.points[0]) < 0;
  return is_behind ? -face : face;
}

// The last plane that was found, or before any, that of the face.
const Plane& Surroundings::plane_at(std::size_t obstacle, const Vec3& place) {
  Known& known = known_[obstacle];
  if (known.plane.normal == Vec3{} && known.face != Vec3{})
    known.plane = plane_along(obstacle, face_toward(obstacle, place));
  return known.plane;
}

// A face wins a tie with its edges. Where both its sides tie, a shape is taken to lie on top.
Plane Surroundings::face_or(std::size_t obstacle, const Plane& other, const Vec3& place) const {
  const Vec3& face = known_[obstacle].face;
  if (face == Vec3{}) return other;
  const Vec3 upper = !obstacles_[obstacle].shape && dot(face, up_) < 0 ? -face : face;
  for (const Vec3& side : {upper, -upper}) {
    const Plane plane = plane_along(obstacle, side);
    if (plane.gap(place) >= other.gap(place) - margins_.noise) return plane;
  }
  return other;
}

// Spares the convex engine, if it can. The touch lacks its point if its plane only `will_do`.
template <class WillDo>
std::optional<Touch> Surroundings::glance(std::size_t obstacle, const Vec3& place,
                                          const WillDo& will_do) const {
  const Obstacle& piece = obstacles_[obstacle];
  const Vec3& face = known_[obstacle].face;
  if (piece.shape || face == Vec3{} || !floating::is_in_range(scale_)) return std::nullopt;
  const PlacedCore shape = {core_, pose_.rotation.matrix(), place};
  const Vec3 normal = face_toward(obstacle, place);
  const Vec3 lowest = shape.support(-normal);
  const double height = dot(normal, lowest - piece.corners.points[0]);
  if (height - core_.ball >= margins_.level - std::abs(margins_.level) / 2 &&
      is_over(lowest, piece.corners, face, 4 * margins_.skin))
    return Touch{plane_along(obstacle, normal), lowest - height * normal, piece.body, true};

  const std::optional<FacetGap> gap =
      gap_to_facet(shape, piece.corners, lowest, margins_.noise, will_do);
  if (!gap) return std::nullopt;
  if (!gap->point) return Touch{gap->plane};
  return Touch{face_or(obstacle, gap->plane, place), *gap->point, piece.body};
}

// Empty if a plane `will_do`. Either way the plane is kept.
template <class WillDo>
std::optional<Touch> Surroundings::measure(std::size_t obstacle, const Vec3& place,
                                           const WillDo& will_do) {
  std::optional<Touch> touch = glance(obstacle, place, will_do);
  if (!touch) {
    pose_.position = place;
    const Proximity found = nearest_of({shape_, pose_}, obstacles_[obstacle]);
    touch = {face_or(obstacle, plane_along(obstacle, found.normal), place), found.point_b,
             obstacles_[obstacle].body};
  }
  known_[obstacle].plane = touch->plane;
  return will_do(touch->plane) ? std::nullopt : touch;
}

std::optional<Touch> Surroundings::touch_within(std::size_t obstacle, const Vec3& place,
                                                double reach) {
  const auto is_beyond = [&](const Plane& plane) { return plane.gap(place) > reach; };
  return is_beyond(plane_at(obstacle, place)) ? std::nullopt : measure(obstacle, place, is_beyond);
}

// The signed distance is convex along a path, so Newton's method never steps past the level.
auto Surroundings::entry(std::size_t obstacle, const Vec3& from, const Vec3& move, double until)
    -> std::optional<Entry> {
  const Plane& plane = plane_at(obstacle, from);
  const double level = margins_.level;
  const double reached = level + std::abs(level) / 8;
  double time = 0;
  const auto clears = [&](const Plane& each) {
    return each.gap(from + time * move) > reached && each.gap(from + until * move) >= level;
  };
  if (clears(plane)) return std::nullopt;
  for (int step = 0;; ++step) {
    if (const double gap = plane.gap(from + time * move); gap > reached)
      time = std::min(time + (gap - level) / std::abs(dot(plane.normal, move)), until);
    const Vec3 place = from + time * move;
    const std::optional<Touch> touch = measure(obstacle, place, clears);
    if (!touch || dot(plane.normal, move) >= -margins_.noise) return std::nullopt;
    if (plane.gap(place) <= reached || step == most_newton_steps)
      return Entry{obstacle, time, *touch};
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
  std::vector<std::size_t> near;
  const auto list_those = [&](bool that_stand_out) {
    for (std::size_t i = 0; i < known_.size(); ++i) {
      if (overlap(known_[i].box, around) && plane_at(i, back).gap(back) <= reach &&
          stands_out(i) == that_stand_out && touch_within(i, back, reach))
        near.push_back(i);
    }
  };
  list_those(true);
  if (near.empty()) return std::nullopt;
  const auto standing_out = std::ssize(near);
  list_those(false);

  std::optional<Plane> best;
  auto least = std::pair(standing_out, -infinity);
  const auto offer = [&](const Vec3& normal, double gap) {
    if (normal == Vec3{} || !is_behind(entry.obstacle, normal, margins_.lip)) return;
    const auto is_left = [&](std::size_t j) { return !is_behind(j, normal, margins_.lip); };
    const auto rank = std::pair(std::ranges::count_if(near, is_left), gap);
    if (rank >= least) return;
    least = rank;
    best = plane_along(entry.obstacle, normal);
  };
  for (const std::size_t i : near) offer(known_[i].plane.normal, known_[i].plane.gap(back));
  // A tip in a crack sees only the crack's edges, but the middle of the shape sees the surface.
  if (least.first > 0 && core_.ball == 0 && !entry.touch.is_on_face) {
    const Vec3 middle = place + pose_.rotation.matrix() * core_.centre;
    for (const std::size_t i : near) offer(nearest_to(middle, obstacles_[i]).normal, reach);
  }
  return best;
}

// A shape that has stopped a skin short of one grid line is as far over the next, and clips corners
// that it should graze. Gives the side that it clips, unless something else is in the way too.
std::optional<Plane> Surroundings::clipped_side(std::size_t obstacle, const Hit& hit,
                                                const Vec3& place, const Vec3& move) {
  if (margins_.is_thin()) return std::nullopt;
  const auto resistance = [&](const Plane& plane, int axis) {
    return -coordinate(plane.normal, axis) * coordinate(move, axis);
  };
  const Plane& blocker =
      hit.top && dot(hit.top->normal, move) < dot(hit.plane.normal, move) ? *hit.top : hit.plane;
  const int ahead = std::max(
      {0, 1, 2}, [&](int i, int j) { return resistance(blocker, i) < resistance(blocker, j); });
  const auto side_of = [&](const Bounds& box) {
    std::optional<Vec3> best;
    for (const int axis : {(ahead + 1) % 3, (ahead + 2) % 3}) {
      if (coordinate(box_.max - box_.min, axis) <= 4 * margins_.lip) continue;
      const bool is_above = coordinate(place + box_.min - box.max, axis) >= -margins_.lip;
      const bool is_below = coordinate(box.min - box_.max - place, axis) >= -margins_.lip;
      const Vec3 normal = is_above ? unit_axis(axis) : -unit_axis(axis);
      if ((is_above || is_below) && (!best || dot(normal, move) > dot(*best, move))) best = normal;
    }
    return best;
  };
  const std::optional<Vec3> side = side_of(known_[obstacle].box);
  // Between two faces that are square to the axes, the one that takes less of the move wins.
  const double least_rate = max_abs(blocker.normal) == 1 ? dot(blocker.normal, move) : 0;
  if (!side || dot(*side, move) < least_rate - margins_.noise) return std::nullopt;
  const Bounds around = swept(place, place);
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, around) || side_of(known_[i].box)) continue;
    const std::optional<Touch> touch = touch_within(i, place, 2 * margins_.skin);
    if (touch && resistance(touch->plane, ahead) > 0) return std::nullopt;
  }
  return plane_along(obstacle, *side);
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
    if (const auto side = clipped_side(found->obstacle, hit, from + time * move, move)) {
      hit.top = side;
      hit.is_clipped = true;
    }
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
  if (safe_norm(to - from) < core_.ball + core_.inner_radius) return std::nullopt;
  const std::optional<Entry> found = first_entry(from, to - from, true);
  return found ? std::optional(found->touch) : std::nullopt;
}

std::optional<Touch> Surroundings::deepest(const Vec3& place, Test test, const Vec3& surface) {
  const Vec3 at = ground_.rounded(place);
  gather_for(at, at);
  const Bounds around = swept(at, at);
  if (margins_.is_thin()) test = Test::sunk;
  double least = test == Test::sunk ? margins_.level / 2 : margins_.noise;
  std::optional<Touch> found;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, around)) continue;
    const std::optional<Touch> touch = touch_within(i, at, least);
    if (!touch || (test == Test::exact && !ground_.overlaps(i, place))) continue;
    least = touch->plane.gap(at);
    found = touch;
    if (surface == Vec3{}) continue;
    if (const Plane top = plane_along(i, surface); top.gap(at) >= -margins_.lip) found->plane = top;
  }
  return found;
}

Vec3 Surroundings::normal_toward(const Vec3& point, double reach) const {
  Proximity nearest = {.distance = reach};
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!overlap(known_[i].box, grown({point, point}, reach))) continue;
    const Proximity found = nearest_to(point, obstacles_[i]);
    if (found.distance < nearest.distance) nearest = found;
  }
  return nearest.normal;
}

}  // namespace abut::detail::sliding
