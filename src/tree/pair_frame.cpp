#include "tree/pair_frame.hpp"

namespace abut::detail {
namespace {

// A pair is far when its centres are this many times the sum of the radii apart.
constexpr double far_ratio = 8;

}  // namespace

PairFrame::PairFrame(const PlacedTree& a, const PlacedTree& b)
    : scale_(1 / std::max(a.tree.unit, b.tree.unit)) {
  Vec3 offset = b.centre - a.centre;
  const double distance = safe_norm(offset);
  const double radii = a.tree.radius + b.tree.radius;
  is_far = distance > far_ratio * radii;
  baseline_ = -(a.rounding + b.rounding);
  if (is_far) {
    offset = normalized(offset);
    lead = static_cast<float>(radii * scale_);
    inverse_distance = static_cast<float>(std::min(1 / (distance * scale_), 1e30));
    rough_distance = static_cast<float>(std::min(distance * scale_, 1e15));
    baseline_ += distance - radii;
    padding_ = 0x1p-18 * radii * scale_;
  } else {
    offset = scale_ * offset;
    padding_ = 0x1p-20 * (radii + distance) * scale_;
  }

  const Matrix3 b_in_a = transposed(b.rotation) * a.rotation;
  const auto transfer = [&](const Matrix3& axes, const Vec3& shift, const PlacedTree& one,
                            const PlacedTree& other) {
    const std::optional<Envelope>& envelope = one.tree.envelope;
    return Transfer{{narrowed(axes[0]), narrowed(axes[1]), narrowed(axes[2])},
                    narrowed(transposed_times(other.rotation, shift)),
                    static_cast<float>(one.tree.unit * scale_),
                    static_cast<float>(other.tree.unit * scale_),
                    envelope.has_value(),
                    envelope ? static_cast<float>(envelope->disc * scale_) : 0,
                    envelope ? static_cast<float>(envelope->ball * scale_) : 0};
  };
  into = {transfer(b_in_a, offset, b, a), transfer(transposed(b_in_a), -offset, a, b)};
}

}  // namespace abut::detail
