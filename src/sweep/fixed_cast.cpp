#include "sweep/fixed_cast.hpp"

#include <algorithm>

#include "abut/error.hpp"
#include "body/fixed_pair.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "sweep/fixed_impact.hpp"

namespace abut::detail {
namespace {

constexpr std::int64_t whole_move = Fixed64::one().raw;
/// A long move is searched in up to so many stretches, nearest first.
constexpr double most_stretches = 64;

class ShapeCast {
 public:
  ShapeCast(const fixed::Shape& shape, const fixed::Pose& pose, const fixed::Vec3& move,
            const TargetsNear& targets)
      : shape_(piece_of(shape, pose).exact_shape()),
        mover_(piece_of(shape_, pose)),
        pose_(pose),
        move_(move),
        targets_(targets),
        box_(twin_bounds(shape_, pose)),
        is_solid_(has_volume(shape_)) {}

  [[nodiscard]] std::optional<fixed::ShapeHit> hit() const {
    if (auto sunk = overlap_at_start()) return sunk;
    const double sizes = max_abs(twin_of(move_)) / (1 + 2 * max_abs(box_.max - box_.min));
    const auto stretches = static_cast<std::int64_t>(std::clamp(sizes, 1.0, most_stretches));
    std::optional<std::pair<FixedImpact, FixedPiece>> first;
    for (std::int64_t i = 0; i < stretches && !first; ++i) {
      const std::int64_t end = whole_move * (i + 1) / stretches;
      // A solid that only touches at the end has made the whole move.
      std::int64_t latest = is_solid_ ? std::min(end, whole_move - 1) : end;
      for (const FixedPiece& piece : pieces_between(whole_move * i / stretches, end + 1)) {
        cancellation_point();
        const std::optional<FixedImpact> impact = first_impact(mover_, move_, piece, latest);
        if (!impact ||
            (first && impact->time == latest && impact->distance >= first->first.distance))
          continue;
        first = {*impact, piece};
        latest = impact->time;
      }
    }
    if (!first) return std::nullopt;
    const auto& [impact, piece] = *first;
    return fixed::ShapeHit{{impact.time},
                           free_position(impact),
                           from_twin(impact.point, pose_.position),
                           from_twin(0x1p32 * impact.normal),
                           piece.facet,
                           piece.body};
  }

 private:
  [[nodiscard]] std::vector<FixedPiece> pieces_between(std::int64_t from, std::int64_t to) const {
    const Vec3 step = 0x1p-32 * twin_of(move_);
    const Vec3 start = static_cast<double>(from) * step;
    const Vec3 end = static_cast<double>(to) * step;
    const Bounds swept = grown({box_.min + min(start, end), box_.max + max(start, end)},
                               1 + 0x1p-46 * (max_abs(box_) + max_abs(end)));
    std::vector<FixedPiece> pieces;
    for (const CastTarget& target : targets_(swept))
      add_pieces_near(target.body, *target.pose, swept, pieces, target.id);
    return pieces;
  }

  [[nodiscard]] std::optional<fixed::ShapeHit> overlap_at_start() const {
    for (const auto& [given, pose, id] : targets_(box_)) {
      const std::optional<fixed::Shape> piece =
          given.shape ? std::optional(piece_of(given, *pose).exact_shape()) : std::nullopt;
      const fixed::BodyRef body = piece ? fixed::BodyRef(*piece) : given;
      if (relation_of(shape_, pose_, body, *pose) != fixed::Relation::overlapping) continue;
      const fixed::Proximity found = fixed::proximity(shape_, pose_, body, *pose);
      return fixed::ShapeHit{
          {},           pose_.position, found.anchor_b.world_point().value_or(pose_.position),
          found.normal, found.facet_b,  id,
          true};
    }
    return std::nullopt;
  }

  // Goes back in doubling steps, until rounding neither leans toward the body nor meets another.
  [[nodiscard]] fixed::Vec3 free_position(const FixedImpact& impact) const {
    auto back = static_cast<std::int64_t>(1 + 0x1p31 / (1 + max_abs(twin_of(move_))));
    for (std::int64_t time = impact.time; time > 0; time -= back, back *= 2) {
      fixed::Pose there = pose_;
      double lean = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const auto part = std::array{&fixed::Vec3::x, &fixed::Vec3::y, &fixed::Vec3::z}[axis];
        const Int128 travel = shift_to_nearest(Int128{(move_.*part).raw} * time, 32);
        there.position.*part = saturated((pose_.position.*part).raw + travel);
        const Int128 off = travel * whole_move - Int128{(move_.*part).raw} * impact.time;
        lean += coordinate(impact.normal, axis) * static_cast<double>(off);
      }
      const auto overlaps = [&](const FixedPiece& piece) {
        return relation_to(shape_, there, piece) == fixed::Relation::overlapping;
      };
      if ((is_solid_ || lean >= 0) && std::ranges::none_of(pieces_between(time, time), overlaps))
        return there.position;
    }
    return pose_.position;
  }

  fixed::Shape shape_;
  FixedPiece mover_;
  const fixed::Pose& pose_;
  const fixed::Vec3& move_;
  const TargetsNear& targets_;
  Bounds box_;
  bool is_solid_;
};

TargetsNear only_target(fixed::BodyRef body, const fixed::Pose& pose) {
  return [target = CastTarget{body, &pose}](const Bounds&) { return std::vector{target}; };
}

}  // namespace

std::optional<fixed::ShapeHit> cast_shape_among(const fixed::Shape& shape, const fixed::Pose& pose,
                                                const fixed::Vec3& move,
                                                const TargetsNear& targets) {
  const StrictFloats strict;
  const fixed::Vec3 end = pose.position + move;
  if (end - move != pose.position) throw InvalidInput("move", "ends outside the range of Q32.32");
  return ShapeCast(shape, pose, move, targets).hit();
}

std::vector<std::optional<fixed::ShapeHit>> cast_shapes_among(const fixed::Shape& shape,
                                                              std::span<const fixed::Pose> poses,
                                                              std::span<const fixed::Vec3> moves,
                                                              const TargetsNear& targets,
                                                              Threads threads) {
  return map_indices<std::optional<fixed::ShapeHit>>(
      batch_size(poses.size(), moves.size()), 4, threads, [&](std::size_t i) {
        return cast_shape_among(shape, poses[poses.size() == 1 ? 0 : i],
                                moves[moves.size() == 1 ? 0 : i], targets);
      });
}

}  // namespace abut::detail

namespace abut::fixed {

std::optional<ShapeHit> cast_shape(const Shape& shape, const Pose& pose, const Vec3& move,
                                   BodyRef body, const Pose& body_pose) {
  return detail::cast_shape_among(shape, pose, move, detail::only_target(body, body_pose));
}

std::vector<std::optional<ShapeHit>> cast_shape_batch(const Shape& shape,
                                                      std::span<const Pose> poses,
                                                      std::span<const Vec3> moves, BodyRef body,
                                                      const Pose& body_pose, Threads threads) {
  return detail::cast_shapes_among(shape, poses, moves, detail::only_target(body, body_pose),
                                   threads);
}

}  // namespace abut::fixed
