#include "scene/images.hpp"

#include <algorithm>
#include <cmath>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "runtime/cancel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {
namespace detail {
namespace {

constexpr std::array image_axes = {&Vec3::x, &Vec3::y, &Vec3::z};

/// A wall that a rounded rotation has turned slopes by less than this.
constexpr double level_slope = 0x1p-44;

/// A body has no more images than this in a region.
constexpr double most_images = 0x1p24;

std::string axis_name(std::size_t axis) { return std::string(1, "xyz"[axis]); }

std::string quoted_name(const PlacedEntry& body) { return '"' + body.entry->name + '"'; }

// Adding zero ends a negative zero.
Vec3 shift_of(const Vec3& steps, const Vec3& period) {
  return {steps.x * period.x + 0.0, steps.y * period.y + 0.0, steps.z * period.z + 0.0};
}

// False for a half-space. Unless its wall runs along each periodic axis, its images fill all space.
bool has_images(const PlacedEntry& body, const Vec3& period) {
  const std::optional<Vec3> normal = half_space_normal(body);
  for (std::size_t i = 0; normal && i < 3; ++i) {
    if (period.*image_axes[i] > 0 && std::abs((*normal).*image_axes[i]) > level_slope) {
      throw InvalidInput("period", "the half-space " + quoted_name(body) + " slopes along " +
                                       axis_name(i) + ", so its images would fill all space");
    }
  }
  return !normal;
}

// The least and the greatest numbers of periods that take a body's box to within `reach` of a
// region.
Bounds steps_into(const Bounds& region, const PlacedEntry& body, const Vec3& period,
                  const Vec3& reach) {
  Bounds steps;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto axis = image_axes[i];
    if (period.*axis == 0) continue;
    const double span = body.box.max.*axis - body.box.min.*axis + reach.*axis;
    if (!(span <= max_periods_spanned * period.*axis)) {
      throw InvalidInput("period", quoted_name(body) + ", with the query's reach of " +
                                       to_text(reach.*axis) + ", spans more than " +
                                       to_text(max_periods_spanned) + " periods along " +
                                       axis_name(i));
    }
    steps.min.*axis =
        std::ceil((region.min.*axis - reach.*axis - body.box.max.*axis) / period.*axis);
    steps.max.*axis = std::floor((region.max.*axis - body.box.min.*axis) / period.*axis);
  }
  return steps;
}

template <class Visit>
void for_each_step(const Bounds& steps, const Visit& visit) {
  const Vec3 last = steps.max - steps.min;
  for (int i = 0; i <= last.x; ++i) {
    for (int j = 0; j <= last.y; ++j) {
      for (int k = 0; k <= last.z; ++k) visit(steps.min + Vec3{1.0 * i, 1.0 * j, 1.0 * k});
    }
  }
}

// Grown by what a shift to coordinates of this size, and its rounding, can add to an error.
PlacedEntry padded_for(PlacedEntry body, double size) {
  body.box = grown(body.box, 0x1p-36 * size);
  return body;
}

}  // namespace

CellImages::CellImages(std::span<const PlacedEntry> bodies, const Vec3& period, const Vec3& reach)
    : period_(period) {
  const Bounds cell = grown({{}, period}, 0x1p-40 * max_abs(period));
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    cancellation_point(i);
    const PlacedEntry body = padded_for(bodies[i], max_abs(period));
    const bool repeats = has_images(body, period);
    for_each_step(repeats ? steps_into(cell, body, period, reach) : Bounds{},
                  [&](const Vec3& steps) {
                    const Vec3 shift = shift_of(steps, period);
                    placed_.push_back(body);
                    placed_.back().box = {body.box.min + shift, body.box.max + shift};
                    sources_.push_back({i, repeats, steps});
                  });
  }
}

std::vector<ImagePair> CellImages::pairs_of_bodies(const std::vector<NearPair>& pairs) const {
  std::vector<ImagePair> found(pairs.size());
  // The images are in the order of their bodies and steps, so a body's shift from itself is
  // forward.
  std::ranges::transform(pairs, found.begin(), [&](const NearPair& pair) {
    const Source& a = sources_[pair.bodies[0]];
    const Source& b = sources_[pair.bodies[1]];
    const Vec3 steps = a.repeats && b.repeats ? b.steps - a.steps : Vec3{};
    return ImagePair{{pair.gap, {a.body, b.body}}, shift_of(steps, period_)};
  });
  const auto rank = [](const ImagePair& pair) {
    return std::tuple(pair.gap, pair.bodies[0], pair.bodies[1], order_of(pair.shift));
  };
  std::ranges::sort(found, {}, rank);
  const auto same = [&](const ImagePair& a, const ImagePair& b) { return rank(a) == rank(b); };
  found.erase(std::unique(found.begin(), found.end(), same), found.end());
  return found;
}

}  // namespace detail

std::vector<BodyImage> Scene::images_in(const Bounds& region, double margin) const {
  using namespace detail;
  const StrictFloats strict;
  if (!(margin >= 0)) throw InvalidInput("margin", "must be a length of zero or more");
  const Vec3& period = data_->period;
  Bounds wide;
  double size = 0;
  for (const auto axis : image_axes) {
    if (!(region.min.*axis <= region.max.*axis))
      throw InvalidInput("region", "has a NaN, or a min above its max");
    const double reach = period.*axis > 0 ? std::min(margin, period.*axis) : margin;
    wide.min.*axis = region.min.*axis - reach;
    wide.max.*axis = region.max.*axis + reach;
    if (period.*axis > 0) size = std::max({size, -(wide.min.*axis), wide.max.*axis});
  }
  std::vector<BodyImage> images;
  const bool repeats = is_periodic();
  for (BodyId id = 0; id < data_->boxes.size(); ++id) {
    if (!(repeats || overlap(wide, data_->boxes[id])) || !data_->entries[id]) continue;
    const SceneData::Entry& entry = *data_->entries[id];
    const PlacedEntry body = padded_for({id, &entry, &entry.pose, data_->boxes[id]}, size);
    const Bounds steps = has_images(body, period) ? steps_into(wide, body, period, {}) : Bounds{};
    const Vec3 counts = steps.max - steps.min + Vec3{1, 1, 1};
    if (!(counts.x * counts.y * counts.z <= most_images))
      throw InvalidInput("region", "holds more than " + to_text(most_images) + " images of a body");
    for_each_step(steps, [&](const Vec3& step) {
      const Vec3 shift = shift_of(step, period);
      if (overlap(wide, {body.box.min + shift, body.box.max + shift}))
        images.push_back({id, shift, shifted(*body.pose, shift)});
    });
  }
  return images;
}

}  // namespace abut
