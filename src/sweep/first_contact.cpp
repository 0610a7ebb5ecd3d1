#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "abut/sweep.hpp"
#include "convex/query.hpp"
#include "math/checks.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"
#include "sweep/advance.hpp"
#include "sweep/holes.hpp"
#include "sweep/spin_bound.hpp"

namespace abut {
namespace detail::sweep {
namespace {

/// A group is opened once the gap is less than this fraction of its radius.
constexpr double opening_gap = 0.125;

/// A flat group is read whole only if the other piece covers this fraction of its radius.
constexpr double least_slide = 0.125;

/// Hulls may read each facet this many times, on average. After that, boxes do the work.
constexpr std::size_t reads_per_facet = 64;

/// Two meshes get a SpinBound after this many steps, and as many more as it costs.
constexpr std::size_t steps_without_spin_bound = 2048;
constexpr std::size_t facets_for_a_step = 4;

/// Two pieces that are known to be apart before `time`.
struct PartPair {
  double time = 0;
  /// Of pairs at one time the newest goes first, so that the search reaches facets soon.
  std::size_t serial = 0;
  PartId a = whole_body;
  PartId b = whole_body;
  bool must_open = false;

  friend bool operator<(const PartPair& x, const PartPair& y) {
    return std::tie(y.time, x.serial) < std::tie(x.time, y.serial);
  }
};

std::size_t facet_count(const Body& body) { return body.mesh() ? body.mesh()->facets().size() : 0; }

// It refers to `pose`, and for a cloud sets it to the ball's.
BodyView view_of(const Body& body, std::size_t facet, Pose& pose,
                 std::optional<TriangleCore>& room) {
  if (body.shape()) return {*body.shape(), pose};
  if (const PointCloud* cloud = body.cloud()) {
    pose = {to_world(pose, cloud->points()[facet])};
    return {CloudData::of(*cloud).ball, pose};
  }
  return {room.emplace(MeshData::of(*body.mesh()).triangle(facet)), pose};
}

bool has_no_ball(const Body& body) {
  return body.cloud() && CloudData::of(*body.cloud()).tree.nodes().empty();
}

bool opens_a(const BodyPart& a, const BodyPart& b) {
  return a.is_group() && (!b.is_group() || a.radius() >= b.radius());
}

/// Always works on the pair that is earliest, so that its time is safe for the whole bodies.
class TimeOfImpact {
 public:
  TimeOfImpact(const Body& a, const Body& b, const Course& course)
      : a_(a),
        b_(b),
        course_(course),
        now_(course, 0),
        most_reads_(reads_per_facet * (facet_count(a) + facet_count(b))),
        last_normal_(course.velocity) {}

  FirstContact run(std::size_t max_steps) {
    if (has_no_ball(a_) || has_no_ball(b_)) return {.tolerance = course_.tolerance};
    if (collides(a_, now_.a, b_, now_.b)) return at_nearest(SweepOutcome::contact_at_start);
    if (tilts_half_spaces()) return at_nearest(SweepOutcome::undecided);
    for (push({}); !queue_.empty();) {
      const PartPair pair = queue_.top();
      queue_.pop();
      if (spin_keeps_apart(pair)) continue;
      const BodyPart a(a_, pair.a);
      const BodyPart b(b_, pair.b);
      if (pair.must_open) {
        open(pair, a, b);
        continue;
      }
      if (pair.time != now_.time) now_ = Instant(course_, pair.time);
      if (steps_ == max_steps) return at_nearest(SweepOutcome::undecided);
      cancellation_point(steps_++);
      if (a.is_group() || b.is_group()) {
        step_groups(pair, a, b);
      } else if (const std::optional<FirstContact> found = step_leaves(pair, a, b)) {
        return *found;
      }
    }
    return {.tolerance = course_.tolerance, .steps = steps_};
  }

 private:
  // Two half-spaces that are apart meet at the least tilt, which no rounded bound can rule out.
  [[nodiscard]] bool tilts_half_spaces() const {
    return BodyPart(a_, whole_body).is_half_space() && BodyPart(b_, whole_body).is_half_space() &&
           !(course_.a.path.keeps_rotation() && course_.b.path.keeps_rotation());
  }

  bool spin_keeps_apart(const PartPair& pair) {
    if (!spin_bound_) {
      const std::size_t cost = (facet_count(a_) + facet_count(b_)) / facets_for_a_step;
      if (steps_ < steps_without_spin_bound + cost || !a_.mesh() || !b_.mesh() ||
          !(course_.a.path.turns() || course_.b.path.turns()))
        return false;
      spin_bound_.emplace(*a_.mesh(), *b_.mesh(), course_);
    }
    return spin_bound_->keeps_apart(pair.a, pair.b);
  }

  void push(PartPair pair) {
    pair.serial = serial_++;
    queue_.push(pair);
  }

  void open(const PartPair& pair, const BodyPart& a, const BodyPart& b) {
    if (opens_a(a, b)) {
      a.for_each_part([&](PartId id) { push({.time = pair.time, .a = id, .b = pair.b}); });
    } else {
      b.for_each_part([&](PartId id) { push({.time = pair.time, .a = pair.a, .b = id}); });
    }
  }

  void step_groups(PartPair pair, const BodyPart& a, const BodyPart& b) {
    Advance advance(course_, now_, a, b);
    advance.try_normals();
    if (!a.is_half_space() && !b.is_half_space()) advance.try_rough_direction();
    if (advance.is_clear() || slides_clear(pair, a, b)) return;
    pair.time = advance.until();
    pair.must_open =
        pair.time == now_.time || advance.gap() < opening_gap * (opens_a(a, b) ? a : b).radius();
    push(pair);
  }

  // Boxes cannot see a gap that is below single precision, nor one under a rounded body. Along the
  // normal of a floor, the facets' own hulls can.
  bool slides_clear(const PartPair& pair, const BodyPart& a, const BodyPart& b) {
    if (reads_ > most_reads_) return false;
    const BodyPart hull_a = a.hull(reads_);
    const BodyPart hull_b = b.hull(reads_);
    if (a.is_half_space() || b.is_half_space()) {
      Advance advance(course_, now_, hull_a, hull_b);
      advance.try_normals();
      return advance.is_clear();
    }
    const bool a_is_floor = a.radius() >= b.radius();
    const BodyPart& floor = a_is_floor ? a : b;
    const auto clears = [&](const BodyPart& ground, const Vec3& direction) {
      Advance advance(course_, now_, a_is_floor ? ground : hull_a, a_is_floor ? hull_b : ground);
      advance.try_direction(direction);
      return advance.is_clear();
    };
    if (floor.is_group()) {
      const double covered =
          (a_is_floor ? b : a).radius() + (1 - now_.time) * safe_norm(course_.velocity);
      if (!floor.is_flat_group() || covered < least_slide * floor.radius()) return false;
    } else if ((a_is_floor ? pair.b : pair.a) != whole_body) {
      return false;
    }
    if (floor.core()) return clears(floor, proximity_now(a.facet(), b.facet()).normal);

    const BodyPart sample = floor.first_facet();
    const Vec3 normal = (a_is_floor ? now_.a : now_.b).rotation.matrix() * sample.normal();
    for (const Vec3& direction : {normal, -normal}) {
      // One facet refutes most tries, and the box settles a wide gap, without reading the group.
      if (clears(sample, direction)) {
        return clears(floor, direction) || clears(a_is_floor ? hull_a : hull_b, direction);
      }
    }
    return false;
  }

  std::optional<FirstContact> step_leaves(PartPair pair, const BodyPart& a, const BodyPart& b) {
    Advance advance(course_, now_, a, b);
    advance.try_normals();
    if (advance.is_clear()) return std::nullopt;
    const Proximity nearest = proximity_now(a.facet(), b.facet());
    if (!a.is_half_space() && !b.is_half_space()) {
      advance.try_direction(nearest.normal);
      advance.try_direction(level_direction(nearest.normal));
      last_normal_ = nearest.normal;
      if (advance.is_clear()) return std::nullopt;
    }
    if (nearest.distance <= course_.tolerance) {
      return report(SweepOutcome::contact, nearest, a.facet(), b.facet());
    }
    if (advance.until() == now_.time) return at_nearest(SweepOutcome::undecided);
    pair.time = advance.until();
    push(pair);
    return std::nullopt;
  }

  // The blend of this normal and the last along which the origins do not close. Where a body skims
  // an edge, it is the direction that the normals would take many steps to reach.
  [[nodiscard]] Vec3 level_direction(const Vec3& normal) const {
    if (course_.velocity == Vec3{}) return {};
    const Vec3 level = cross(normalized(course_.velocity), cross(normal, last_normal_));
    return dot(level, normal) < 0 ? -level : level;
  }

  [[nodiscard]] Proximity proximity_now(std::size_t facet_a, std::size_t facet_b) const {
    std::optional<TriangleCore> room_a;
    std::optional<TriangleCore> room_b;
    Instant at = now_;
    return proximity_of(view_of(a_, facet_a, at.a, room_a), view_of(b_, facet_b, at.b, room_b));
  }

  [[nodiscard]] FirstContact at_nearest(SweepOutcome outcome) const {
    if (a_.shape() && b_.shape()) return report(outcome, proximity_now(0, 0), 0, 0);
    const Separation found = separation(a_, now_.a, b_, now_.b);
    Proximity nearest = proximity_now(found.facet_a, found.facet_b);
    nearest.point_a = found.point_a;
    nearest.point_b = found.point_b;
    return report(outcome, nearest, found.facet_a, found.facet_b);
  }

  [[nodiscard]] FirstContact report(SweepOutcome outcome, const Proximity& nearest,
                                    std::size_t facet_a, std::size_t facet_b) const {
    return {outcome, now_.time, nearest.point_a,   nearest.point_b, nearest.normal,
            facet_a, facet_b,   course_.tolerance, steps_};
  }

  const Body& a_;
  const Body& b_;
  const Course& course_;
  Instant now_;
  std::priority_queue<PartPair, std::vector<PartPair>> queue_;
  std::size_t serial_ = 0;
  std::size_t steps_ = 0;
  std::size_t reads_ = 0;
  std::size_t most_reads_;
  Vec3 last_normal_;
  std::optional<SpinBound> spin_bound_;
};

}  // namespace
}  // namespace detail::sweep

FirstContact first_contact(const Body& a, const Motion& motion_a, const Body& b,
                           const Motion& motion_b, const SweepOptions& options) {
  const detail::StrictFloats strict;
  if (options.tolerance) detail::require_length(*options.tolerance, "tolerance");
  const detail::sweep::Course course(a, motion_a, b, motion_b, options.tolerance);
  return detail::sweep::through_holes(
      a, motion_a, b, motion_b, options,
      detail::sweep::TimeOfImpact(a, b, course).run(options.max_steps));
}

}  // namespace abut
