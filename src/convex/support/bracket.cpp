#include "convex/support/bracket.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "math/checks.hpp"
#include "runtime/strict_floats.hpp"
#include "shape/shape_data.hpp"

namespace abut {

Vec3 Support::checked(const Vec3& radii) {
  const detail::StrictFloats strict;
  for (const double radius : {radii.x, radii.y, radii.z}) detail::require_length(radius, "radii");
  return radii;
}

namespace detail {

namespace {

/// In a search's unit. The simplex solver takes sixth powers of lengths.
constexpr double largest_size = 0x1p100;

}  // namespace

PosedSupport::PosedSupport(const Support& support, const Pose& pose, bool without_ball)
    : support_(&support), pose_(pose) {
  if (const Shape* known = shape()) {
    core_ = &ShapeData::of(*known).prepared.core();
    ball_ = without_ball ? core_->ball : 0;
  }
}

const Shape* PosedSupport::shape() const {
  const auto* shape = std::get_if<const Shape*>(&support_->source_);
  return shape != nullptr ? *shape : nullptr;
}

std::optional<Vec3> PosedSupport::outward_normal() const {
  if (core_ == nullptr || !core_->is_half_space()) return std::nullopt;
  return pose_.rotation.matrix() * core_->round.axis;
}

Vec3 PosedSupport::farthest(const Vec3& direction) const {
  const Matrix3& turn = pose_.rotation.matrix();
  const Vec3 local = transposed_times(turn, direction);
  if (core_ != nullptr) {
    if (core_->is_half_space()) return {};
    return turn * (core_support(*core_, local) + (core_->ball - ball_) * local);
  }
  if (const auto* radii = std::get_if<Vec3>(&support_->source_)) {
    return turn * smooth_support(*radii, local);
  }
  const auto& function = std::get<Support::Function>(support_->source_);
  const Vec3 point = function.call(function.object, local);
  return is_coordinate(point) ? turn * point : Vec3{infinity, infinity, infinity};
}

Sample Bracket::lowest(const Vec3& direction) {
  const Vec3 normal = normalized(direction);
  Sample sample = {.a = a_.farthest(-normal), .b = b_.farthest(normal)};
  ++iterations_;
  if (sample.a.x == infinity || sample.b.x == infinity) {
    is_valid_ = false;
    return {};
  }
  const double size =
      safe_norm(sample.a) + safe_norm(sample.b) + safe_norm(offset_) + a_.ball() + b_.ball();
  if (size_ == 0 && size > 0) scale_ = unit_scale(size);
  if (scale_ * size > largest_size) {
    outsize_ = size;
    return last_;
  }
  size_ = std::max(size_, scale_ * size);
  sample.point = scale_ * ((sample.a - sample.b) + offset_);
  if (const double gap = dot(normal, sample.point); gap > lower_) {
    lower_ = gap;
    normal_ = normal;
  }
  return last_ = sample;
}

bool Bracket::start_again() {
  if (outsize_ == 0 || !is_valid_ || iterations_ >= options_.max_iterations) return false;
  scale_ = unit_scale(outsize_);
  size_ = scale_ * std::exchange(outsize_, 0);
  lower_ = -infinity;
  upper = infinity;
  return true;
}

std::optional<GjkStatus> Bracket::stop() const {
  if (!is_valid_) return GjkStatus::invalid_support;
  if (upper - lower_ <= tolerance()) return GjkStatus::converged;
  if ((lower_ - noise()) / scale_ - (a_.ball() + b_.ball()) > options_.cutoff) {
    return GjkStatus::beyond_cutoff;
  }
  if (iterations_ >= options_.max_iterations) return GjkStatus::iteration_limit;
  if (outsize_ > 0) return GjkStatus::stalled;
  return std::nullopt;
}

BoundedDistance Bracket::result(GjkStatus status) const {
  if (!is_valid_) {
    return {GjkStatus::invalid_support,
            -infinity,
            infinity,
            normal_,
            a_.position(),
            b_.position(),
            iterations_};
  }
  const double balls = a_.ball() + b_.ball();
  const double slack =
      size_ == 0 ? 0 : noise() / scale_ + 8 * std::numeric_limits<double>::denorm_min();
  BoundedDistance found = {.status = status,
                           .lower_bound = lower_ / scale_ - balls - slack,
                           .upper_bound = upper / scale_ - balls + slack,
                           .normal = without_negative_zero(normal_),
                           .iterations = iterations_,
                           .simplex = {.mask = witness.nearest.mask}};
  Simplex& simplex = found.simplex;
  for (unsigned i = 0; i < 4; ++i) {
    if ((simplex.mask >> i & 1) == 0) continue;
    const Vec3 a = witness.samples[i].a - a_.ball() * normal_;
    const Vec3 b = witness.samples[i].b + b_.ball() * normal_;
    simplex.vertices[i] = (a - b) + offset_;
    simplex.weights[i] = witness.nearest.weights[i];
    simplex.support_a[i] = a + a_.position();
    simplex.support_b[i] = b + b_.position();
    found.point_a = found.point_a + simplex.weights[i] * a;
    found.point_b = found.point_b + simplex.weights[i] * b;
  }
  found.point_a = found.point_a + a_.position();
  found.point_b = found.point_b + b_.position();
  return found;
}

}  // namespace detail
}  // namespace abut
