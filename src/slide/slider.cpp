#include "slide/slider.hpp"

#include <algorithm>
#include <numbers>
#include <string>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "math/trigonometry.hpp"
#include "slide/recovery.hpp"

namespace abut::detail::sliding {
namespace {

/// A move that meets more surfaces than this ends where it has got to.
constexpr int most_hits = 4096;
/// Lets a slope pass that is at the limit but for rounding, also of the angle to Q32.32.
constexpr double slope_slack = 0x1p-29;
/// What a projection leaves of a move is rounding if it is below this share.
constexpr double least_remainder = 0x1p-44;
/// A walker takes aim again after this share of its size, or if that is more, of its move.
constexpr double stride_share = 1.0 / 8;
constexpr double least_stride = 1.0 / 256;
/// The top of a ledge is looked at from this share of the shape's size above its edge.
constexpr double ledge_share = 0x1p-8;
/// A move whose end is not admitted is halved, down to this share, and then given up.
constexpr double least_retry = 0x1p-10;

/// A move under way.
struct Progress {
  Slide slide;
  /// The share of the move that is still to make.
  double left = 1;
  /// The velocities that go into nothing that the shape has met where it is.
  Polyhedron free;
  /// Those that climb no slope there that is too steep.
  Polyhedron unclimbing;
  /// The least of the move's fall that any ground there lets it make.
  double fall = -infinity;

  void go(const Vec3& step) {
    slide.position = slide.position + step;
    free.clear();
    unclimbing.clear();
    fall = -infinity;
  }
};

class Slider {
 public:
  Slider(Ground& ground, const Shape& shape, const Rotation& rotation, const Vec3& move,
         const SlideOptions& options)
      : up_(normalized(options.up)),
        least_rise_(std::max(
            sine_cosine(options.max_slope.value_or(std::numbers::pi / 4)).cosine - slope_slack,
            slope_slack)),
        has_limit_(options.max_slope.has_value()),
        step_height_(options.step_height),
        around_(shape, rotation, ground, up_, move, step_height_) {}

  Slide run(const Vec3& move) {
    std::optional<Vec3> start = pushed_out(around_, {}, Test::sunk);
    if (!start) start = probed_out(around_, {}, up_);
    Slide found = attempt(start.value_or(Vec3{}), move);
    if (!found.stuck || !start) return found;
    // Only now is it worth asking whether the shape began inside a mesh.
    if (!around_.deepest(*start, Test::sunk) && around_.ground().enclosure(*start) > 0) {
      start = probed_out(around_, *start, up_);
      if (!start) return found;
      found = attempt(*start, move);
    }
    // It has left the range, entered an open solid by a hole, or has no room to be rounded.
    for (double share = 0.5; found.stuck && share >= least_retry / 2; share /= 2) {
      found = attempt(*start, share < least_retry ? Vec3{} : share * move);
      found.hit = true;
    }
    return found;
  }

 private:
  using Test = Surroundings::Test;

  // It is `stuck` unless its end is proven free.
  Slide attempt(const Vec3& start, const Vec3& move) {
    Slide found = travel<true>(start, move);
    Vec3& end = found.position;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      if (std::abs(end.*axis - move.*axis) <= least_remainder * std::abs(move.*axis))
        end.*axis = move.*axis;
    }
    // A shape that slides on in exact touch would need the exact test at every move.
    std::optional<Vec3> clear;
    if (found.hit && end != Vec3{}) clear = pushed_out(around_, end, Test::unclear);
    if (!clear) clear = pushed_out(around_, end, Test::exact);
    // An exact fit admits one position, which rounding may just have missed.
    if (!clear)
      clear =
          pushed_out(around_, around_.ground().on_grid(end, around_.margins().noise), Test::exact);
    end = clear.value_or(end);
    found.stuck =
        !clear || !around_.ground().is_in_range(end) || around_.ground().enclosure(end) > 0;
    return found;
  }

  // The velocity is always the nearest to the whole move that the surfaces at hand allow. So it
  // never has a part against the move, and the shape cannot go to and fro.
  template <bool may_step>
  Slide travel(const Vec3& start, const Vec3& move) {
    Progress now = {{start}};
    for (int hits = 0; hits < most_hits && now.left > 0; ++hits) {
      const Vec3 velocity = velocity_of(now, move);
      if (velocity == Vec3{} || now.free.size() + 2 > Polyhedron::most_planes) break;
      // A walker that went on along a slope's plane would take off at its top.
      const bool takes_off = (has_limit_ || step_height_ > 0) && now.free.size() > 0;
      const double time = takes_off ? stride(now, velocity) : now.left;
      const std::optional<Hit> hit = around_.cast(now.slide.position, time * velocity);
      const double spent = hit ? hit->share * time : time;
      now.left -= spent;
      if (spent > 0) now.go(spent * velocity);
      if (!hit) continue;
      now.slide.hit = true;
      if (hit->top && rides_over(now, *hit, move)) continue;
      if constexpr (may_step) {
        if (steps_up(now, *hit, move)) continue;
      }
      meet(now, *hit, move);
    }
    return now.slide;
  }

  [[nodiscard]] Vec3 velocity_of(const Progress& now, const Vec3& move) const {
    if (now.free.size() == 0) return move;
    Vec3 velocity = move + std::max(now.fall - dot(move, up_), 0.0) * up_;
    // A push into a steep slope must not hold the shape up. The last projection leaves only the
    // rounding of what remains.
    for (const Polyhedron* allowed : {&now.unclimbing, &now.free, &now.free})
      velocity = allowed->nearest(velocity).value_or(Vec3{});
    return max_abs(velocity) > least_remainder * max_abs(move) ? velocity : Vec3{};
  }

  [[nodiscard]] double stride(const Progress& now, const Vec3& velocity) const {
    const double share = stride_share * around_.margins().size / safe_norm(velocity);
    return std::min(now.left, std::max(share, least_stride));
  }

  void meet(Progress& now, const Touch& touch, const Vec3& move) const {
    const Vec3& normal = touch.plane.normal;
    const std::optional<Vec3> ground = footing(touch, now.slide.position);
    note(now.slide, touch, ground);
    now.free.add({normal});
    const double rise = dot(normal, up_);
    if (!has_limit_ || rise <= slope_slack) return;
    if (ground) {
      // The shape falls no more than keeps it on this ground.
      now.fall = std::max(now.fall, std::min(-dot(normal, across(move, up_)) / rise, 0.0));
    } else {
      const Plane wall = {normalized(across(normal, up_))};
      now.free.add(wall);
      now.unclimbing.add(wall);
    }
  }

  static void note(Slide& slide, const Touch& touch, const std::optional<Vec3>& ground) {
    slide.normal = without_negative_zero(touch.plane.normal);
    slide.body = touch.body;
    if (!ground) return;
    slide.on_ground = true;
    slide.ground_normal = without_negative_zero(*ground);
    slide.ground_body = touch.body;
  }

  [[nodiscard]] double foot(const Vec3& place) const {
    return dot(place, up_) - around_.extent(-up_);
  }

  // The normal of the ground, if this is some. A round shape meets a step's edge at a steep angle,
  // and stands on it all the same if the top is ground.
  [[nodiscard]] std::optional<Vec3> footing(const Touch& touch, const Vec3& place) const {
    const Vec3& normal = touch.plane.normal;
    const double rise = dot(normal, up_);
    if (rise >= least_rise_) return normal;
    if (step_height_ == 0 || touch.is_on_face || rise <= slope_slack ||
        !is_in_step(touch, foot(place)))
      return std::nullopt;
    const double height = ledge_share * around_.margins().size;
    const Vec3 above = touch.point + height * (up_ - normalized(across(normal, up_)) / 4);
    const Vec3 top = around_.normal_toward(above, 2 * height);
    return dot(top, up_) >= least_rise_ ? std::optional(top) : std::nullopt;
  }

  [[nodiscard]] bool is_in_step(const Touch& touch, double base) const {
    return dot(touch.point, up_) - base <= step_height_ + 4 * around_.margins().skin;
  }

  bool rides_over(Progress& now, const Hit& lip, const Vec3& move) {
    const Margins margins = around_.margins();
    const double gap = lip.top->gap(now.slide.position);
    const auto lifts_to = [&](double clearance) {
      const Vec3 lift = (clearance - gap) * lip.top->normal;
      if (around_.cast(now.slide.position, lift)) return false;
      now.slide.position = now.slide.position + lift;
      meet(now, {*lip.top, lip.point, lip.body}, move);
      return true;
    };
    // An opening that the shape just fits has no room for a skin.
    return (!lip.is_clipped && lifts_to(margins.skin)) ||
           (!margins.is_thin() && gap < margins.level / 2 && lifts_to(0));
  }

  // Up, one stride on, and down again, if that gets past the riser and on to ground.
  bool steps_up(Progress& now, const Touch& riser, const Vec3& move) {
    const Vec3& normal = riser.plane.normal;
    const Vec3 level = across(move, up_);
    if (step_height_ == 0 || dot(normal, up_) >= least_rise_ || dot(normal, level) >= 0)
      return false;
    const Vec3 start = now.slide.position;
    const double skin = around_.margins().skin;
    const std::optional<Hit> below = around_.cast(start, -(step_height_ + 2 * skin) * up_);
    if (!below) return false;
    double base = foot(start);
    if (footing(*below, start)) base = std::max(base, dot(below->point, up_));

    double rise = base - foot(start) + step_height_ + 2 * skin;
    if (const std::optional<Hit> ceiling = around_.cast(start, rise * up_)) rise *= ceiling->share;
    const Vec3 top = start + rise * up_;
    const double time = stride(now, level);
    const Vec3 ahead = travel<false>(top, time * level).position;
    if (dot(across(normal, up_), ahead - top) > -2 * skin) return false;

    const Vec3 drop = -dot(ahead - start, up_) * up_;
    const std::optional<Hit> landing = around_.cast(ahead, drop);
    const Vec3 end = ahead + (landing ? landing->share : 1) * drop;
    if (landing) {
      const std::optional<Vec3> ground = footing(*landing, end);
      if (!ground || !is_in_step(*landing, base)) return false;
      note(now.slide, *landing, ground);
    }
    now.go(end - start);
    now.left -= time;
    return true;
  }

  Vec3 up_;
  /// The least upward part of a normal of the ground.
  double least_rise_;
  bool has_limit_;
  double step_height_;
  Surroundings around_;
};

void require_options(const SlideOptions& options) {
  require_direction(options.up, "up");
  require_length(options.step_height, "step_height");
  const double slope = options.max_slope.value_or(0);
  if (!(slope >= 0 && slope <= std::numbers::pi / 2 + slope_slack))
    throw InvalidInput("max_slope", "must be from 0 to pi/2 radians, not " + to_text(slope));
}

}  // namespace

std::size_t count_moves(std::size_t poses, std::size_t moves, std::size_t others,
                        const char* name) {
  std::size_t count = poses;
  const auto take = [&](std::size_t size, const char* list) {
    if (count == 1) count = size;
    if (size == 1 || size == count) return;
    throw InvalidInput(list, "has " + std::to_string(size) + " entries, where another list has " +
                                 std::to_string(count));
  };
  take(moves, "moves");
  if (others > 0) take(others, name);
  return count;
}

Slide slide_over(Ground& ground, const Shape& shape, const Rotation& rotation, const Vec3& move,
                 const SlideOptions& options) {
  require_options(options);
  return Slider(ground, shape, rotation, move, options).run(move);
}

}  // namespace abut::detail::sliding
