// The shortest move that frees two bodies: branch and bound over convex regions of moves. The
// shortest move of a region either frees them or lies in an obstacle, whose faces divide the
// region. docs/overlap-method.md has the argument.

#include "overlap/exit_search.hpp"

#include <algorithm>
#include <deque>
#include <queue>

#include "overlap/clashing_pieces.hpp"
#include "overlap/intrusion.hpp"
#include "overlap/obstacle.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

// A step looks at the bodies. It is worth this many that only look at known obstacles.
constexpr std::size_t step_cost = 32;
// An exit is proven when the bounds differ by this share of the smaller body's size, and rounding.
constexpr double proven_share = 0x1p-34;

// The moves of its parent that obey one face of an obstacle, and none of the faces before it.
struct MoveRegion {
  // None of its moves is shorter.
  double bound = 0;
  std::size_t serial = 0;
  const MoveRegion* parent = nullptr;
  std::span<const MoveLimit> faces;

  bool operator<(const MoveRegion& other) const {
    return std::tie(other.bound, serial) < std::tie(bound, other.serial);
  }

  // The latest first, since those are the likeliest to bind.
  [[nodiscard]] std::vector<MoveLimit> limits(bool with_opposites) const {
    std::vector<MoveLimit> found;
    for (const MoveRegion* at = this; at->parent; at = at->parent)
      found.push_back(at->faces.back());
    for (const MoveRegion* at = this; at->parent && with_opposites; at = at->parent) {
      for (const MoveLimit& face : at->faces.first(at->faces.size() - 1))
        found.push_back(face.opposite());
    }
    return found;
  }
};

// The same move, as a length and a direction whose product has all its bits, if there are such.
std::pair<Vec3, double> exact_factors(const Vec3& move) {
  double length = safe_norm(move);
  for (int i = 0; i < 64 && length * (move / length) != move; ++i)
    length = std::nextafter(length, infinity);
  return {move / length, length};
}

class ExitSearch {
 public:
  ExitSearch(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
             const ExitOptions& options)
      : a_(a),
        b_(b),
        bodies_{DepthField(a, pose_a), DepthField(b, pose_b)},
        slack_(bodies_[0].rounding + bodies_[1].rounding),
        gap_(proven_share * std::min(bodies_[0].size(), bodies_[1].size()) + 32 * slack_),
        enough_(options.enough),
        budget_(std::min(options.most_steps, std::size_t{1} << 24) * step_cost) {}

  FoundExit find(const Proximity& known) {
    const std::array convex = {convex_form(bodies_[0]), convex_form(bodies_[1])};
    if (known.is_proven) {
      take_convex_exit(known);
    } else if (convex[0] && convex[1]) {
      take_convex_exit(proximity_of({*convex[0], bodies_[0].pose}, {*convex[1], bodies_[1].pose}));
    }
    open_.push({});
    branch(budget_ / 4);
    if (!is_done() || best_.length == infinity) look_from_outside();
    branch(budget_);
    best_.lower =
        lower() + gap_ >= best_.length ? best_.length : std::max(lower() - 4 * slack_, 0.0);
    return best_;
  }

 private:
  [[nodiscard]] double lower() const {
    return std::max(floor_, std::min(unresolved_, open_.empty() ? infinity : open_.top().bound));
  }
  [[nodiscard]] double longest() const { return best_.length - gap_; }
  [[nodiscard]] bool is_done() const {
    return lower() >= longest() || (enough_ && (lower() > *enough_ || best_.length <= *enough_));
  }

  [[nodiscard]] bool is_free(const Vec3& move) {
    cancellation_point();
    spent_ += step_cost / 4;
    const auto found =
        separation_within(a_, moved_by(bodies_[0].pose, move), b_, bodies_[1].pose, 0);
    return !found || found->relation == BodyRelation::touching ||
           found->relation == BodyRelation::separated;
  }

  // Every exit passes through here, and so through the exact test.
  bool try_exit(const Vec3& direction, double length) {
    if (!is_free(length * direction)) return false;
    if (length < best_.length) best_ = {without_negative_zero(direction), length};
    return true;
  }
  bool try_exit(const Vec3& move) {
    return move != Vec3{} && safe_norm(move) < best_.length &&
           try_exit(normalized(move), safe_norm(move));
  }

  // The move is an exit but for rounding. Where the limits leave room it is taken a little beyond
  // them, so that it does not depend on how the caller rounds.
  bool settle(Vec3 move, std::span<const MoveLimit> limits) {
    const auto snapped = [&](double x) { return std::abs(x) <= slack_ ? 0 : x; };
    move = {snapped(move.x), snapped(move.y), snapped(move.z)};
    if (move == Vec3{}) return settle_in_place();
    const double length = safe_norm(move);
    const bool is_along_axis = max_abs(move) == length;
    if (is_along_axis && try_exit(move)) return true;
    for (double pad = 2 * slack_; pad < std::max(length / 8, 4 * slack_); pad *= 8) {
      const std::optional<Vec3> roomy = shortest_beyond(limits, pad);
      if ((roomy && try_exit(*roomy)) || (pad == 2 * slack_ && try_exact_fit(move))) return true;
      if ((!roomy || norm(*roomy) > length + 8 * pad) && try_exit((1 + pad / length) * move))
        return true;
    }
    return false;
  }

  // Without room, the last bit counts. The position that fits is often a round number.
  bool try_exact_fit(const Vec3& move) {
    const Vec3& start = bodies_[0].pose.position.vec();
    const double scale = unit_scale(16 * slack_);
    const Vec3 end = scale * (start + move);
    const Vec3 round = Vec3{std::round(end.x), std::round(end.y), std::round(end.z)} / scale;
    return std::ranges::any_of(std::array{round - start, move}, [&](const Vec3& each) {
      if (each == Vec3{}) return false;
      const auto [direction, length] = exact_factors(each);
      return try_exit(direction, length);
    });
  }

  // The bodies overlap by no more than rounding, which shows no direction.
  bool settle_in_place() {
    if (std::exchange(has_tried_in_place_, true)) return false;
    const Separation apart = separation(a_, bodies_[0].pose, b_, bodies_[1].pose);
    std::vector<Vec3> ways;
    for (const std::size_t i : {1, 0}) {
      if (!bodies_[i].is_solid()) continue;
      ways.push_back((i == 0 ? -1 : 1) * bodies_[i].probe(apart.point_a).wall.normal);
    }
    for (const int zeros : {2, 1, 0}) {
      for (int i = 0; i < 27; ++i) {
        const std::array steps = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (std::ranges::count(steps, 0) != zeros) continue;
        ways.push_back(bodies_[1].pose.rotation.matrix() *
                       Vec3{1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]});
      }
    }
    return std::ranges::any_of(ways, [&](const Vec3& way) { return try_exit(8 * slack_ * way); });
  }

  // No exit of the bodies is shorter than that of two of their pieces.
  void take_convex_exit(const Proximity& found) {
    const double depth = std::max(-found.distance, 0.0);
    if (depth < floor_ - gap_ || (depth <= floor_ && floor_ > 0)) return;
    floor_ = std::max(floor_, depth);
    if (depth < longest() && !known_obstacle(depth * found.normal))
      settle(std::max(depth, 2 * slack_) * found.normal,
             std::array{MoveLimit{found.normal, depth}});
  }

  [[nodiscard]] const Obstacle* known_obstacle(const Vec3& move) const {
    const Obstacle* deepest = nullptr;
    double depth = 3 * slack_;
    for (const Obstacle& obstacle : obstacles_) {
      const double own = obstacle.depth_of(move, depth);
      if (own > depth) std::tie(depth, deepest) = std::pair(own, &obstacle);
    }
    return deepest;
  }

  bool add_obstacle(const PiecePair& pieces, const Vec3& move) {
    const auto is_curved = [](const InnerPiece& piece) {
      if (!piece.shape) return false;
      const Core& core = ShapeData::of(*piece.shape).prepared.core();
      return core.ball > 0 || !core.has_vertices();
    };
    // A polytope would need many corners to come as near to a curved surface.
    if (std::ranges::any_of(pieces, is_curved)) {
      const Proximity found = proximity_of({pieces[0].as_shape(), pieces[0].pose},
                                           {pieces[1].as_shape(), pieces[1].pose});
      if (found.distance < -slack_) take_convex_exit(found);
    }
    std::optional<Obstacle> found = obstacle_between(pieces[0], pieces[1], move, longest(), slack_);
    if (!found || found->depth_of(move, 3 * slack_) <= 3 * slack_) return false;
    obstacles_.push_back(std::move(*found));
    return true;
  }

  // Nothing if the move is an exit, to within rounding.
  const Obstacle* obstacle_at(const Vec3& move) {
    cancellation_point();
    ++spent_;
    if (const Obstacle* known = known_obstacle(move)) return known;
    spent_ += step_cost;
    const double reach = 2 * best_.length;
    const auto take = [&](const PiecePair& pieces) { return add_obstacle(pieces, move); };
    if (offer_crossing_pieces(bodies_, move, reach, slack_, take)) return &obstacles_.back();
    return nullptr;
  }

  // For bodies that overlap though no facets cross: they are nested, or flush.
  const Obstacle* obstacle_within(const Vec3& move) {
    const Pose pose = moved_by(bodies_[0].pose, move);
    const Intrusion deep = intrusion_of({a_, pose, b_, bodies_[1].pose}, {1, 2000});
    spent_ += step_cost;
    if (deep.lower <= 4 * slack_) return nullptr;
    const auto pieces = pieces_at(bodies_, move, deep.at, 2 * best_.length, slack_);
    return pieces && add_obstacle(*pieces, move) ? &obstacles_.back() : nullptr;
  }

  // The obstacle that holds a move. If there is none, the move is settled as an exit.
  template <class Limits>
  const Obstacle* block_or_settle(const Vec3& move, const Limits& limits) {
    if (const Obstacle* obstacle = obstacle_at(move)) return obstacle;
    if (floor_ >= longest()) return nullptr;
    const double length = norm(move);
    const std::optional<Vec3> beyond =
        length > 0 ? shortest_beyond(limits(), 2 * slack_) : std::nullopt;
    const bool has_room = beyond && try_exit(*beyond);
    if (has_room && norm(*beyond) - max_abs(*beyond) > gap_) return nullptr;
    if (const Obstacle* obstacle = has_room ? nullptr : obstacle_within(move)) return obstacle;
    settle(move, limits());
    return nullptr;
  }

  [[nodiscard]] std::optional<Vec3> shortest_beyond(std::span<const MoveLimit> limits,
                                                    double pad) const {
    std::vector<MoveLimit> padded(limits.begin(), limits.end());
    for (MoveLimit& limit : padded) limit.offset += pad;
    const std::optional<Vec3> move = shortest_move(padded, slack_ / 4);
    return move && norm(*move) < best_.length ? move : std::nullopt;
  }

  // Best first, but each region is followed down through its nearest faces, which finds exits
  // early.
  void branch(std::size_t budget) {
    while (!open_.empty() && open_.top().bound < longest() && !is_done() && spent_ < budget) {
      std::optional<MoveRegion> region = open_.top();
      open_.pop();
      while (region && spent_ < budget && floor_ < longest()) region = divide(*region);
      if (region) open_.push(*region);
    }
  }

  // Gives the most promising part, and leaves the others open.
  std::optional<MoveRegion> divide(const MoveRegion& region) {
    ++spent_;
    const std::optional<Vec3> move = shortest_move(region.limits(true), slack_);
    if (!move || norm(*move) >= longest()) return std::nullopt;
    const Obstacle* obstacle = block_or_settle(*move, [&] { return region.limits(false); });
    if (!obstacle) {
      unresolved_ = std::min(unresolved_, norm(*move));
      return std::nullopt;
    }
    // The move is the region's nearest point to the origin, so Pythagoras bounds each part.
    const auto bound_of = [&](const MoveLimit& face) {
      return std::max(norm({norm(*move), face.shortfall(*move), 0}), face.offset);
    };
    std::vector<MoveLimit>& faces = face_lists_.emplace_back(obstacle->faces);
    std::erase_if(faces, [&](const MoveLimit& face) { return bound_of(face) >= longest(); });
    if (faces.empty()) return std::nullopt;
    std::ranges::stable_sort(faces, {}, bound_of);
    const MoveRegion* parent = &divided_.emplace_back(region);
    const auto part = [&](std::size_t i) {
      return MoveRegion{bound_of(faces[i]), ++serial_, parent, std::span(faces).first(i + 1)};
    };
    for (std::size_t i = 1; i < faces.size(); ++i) open_.push(part(i));
    return part(0);
  }

  // How far the first body must move along a direction for a plane to part them.
  [[nodiscard]] double parting_length(const Vec3& direction) const {
    const auto height = [](BodyRef body, const Pose& pose, const Vec3& way) {
      const Vec3 local = transposed_times(pose.rotation.matrix(), way);
      if (body.shape) return dot(InnerPiece{body.shape, pose}.support(way), way);
      return dot(to_world(pose, body.mesh->vertices()[scan_vertices(body.mesh->vertices(), local)]),
                 way);
    };
    return height(a_, bodies_[0].pose, -direction) + height(b_, bodies_[1].pose, direction);
  }

  // Halves the way back from an exit toward the start.
  double drawn_back(const Vec3& direction, double length, int rounds) {
    double blocked = std::min(lower(), length) * (1 - 0x1p-20);
    for (int round = 0; round < rounds && length - blocked > gap_; ++round) {
      const double middle = (blocked + length) / 2;
      const bool frees = !known_obstacle(middle * direction) && try_exit(direction, middle);
      (frees ? length : blocked) = middle;
    }
    return length;
  }

  // From the start toward an exit, through the faces that it obeys, which ends at one no longer.
  void descend_toward(const Vec3& exit, std::size_t budget) {
    std::vector<MoveLimit> limits;
    for (std::optional<Vec3> move = Vec3{}; move && spent_ < budget;
         move = shortest_move(limits, slack_)) {
      if (norm(*move) >= longest()) return;
      const Obstacle* obstacle = block_or_settle(*move, [&] { return limits; });
      if (!obstacle) return;
      const auto share = [&](const MoveLimit& face) {
        const double rate = dot(face.normal, exit - *move);
        return rate > 0 ? face.shortfall(*move) / rate : infinity;
      };
      limits.insert(limits.begin(), std::ranges::min(obstacle->faces, {}, share));
    }
  }

  // Exits along the bodies' axes and their line of centres, each drawn back and then improved.
  void look_from_outside() {
    // No move that is shorter than a point is deep takes it out.
    const OverlappingPair pair(a_, bodies_[0].pose, b_, bodies_[1].pose);
    floor_ = std::max(floor_, intrusion_of(pair, {0.01, 64}).lower - slack_);
    std::vector<Vec3> directions;
    const Vec3 between = centre(bodies_[0].bounds) - centre(bodies_[1].bounds);
    if (between != Vec3{}) directions.push_back(normalized(between));
    for (const DepthField& body : bodies_) {
      for (const Vec3& axis : transposed(body.pose.rotation.matrix())) {
        if (std::ranges::count(directions, axis) == 0)
          directions.insert(directions.end(), {axis, -axis});
      }
    }
    std::vector<Vec3> exits;
    for (const Vec3& direction : directions) {
      double length = std::max(parting_length(direction), 0.0);
      // The estimated inside of an open mesh can bulge past its facets.
      for (double pad = 4 * slack_; !try_exit(direction, length + pad); pad *= 8) length += pad;
      exits.push_back(drawn_back(direction, length + 4 * slack_, 5) * direction);
    }
    if (enough_ && is_done()) return;
    std::ranges::stable_sort(exits, {}, safe_norm);
    const std::size_t budget = spent_ + budget_ / 2;
    for (std::size_t i = 0; i < 3; ++i) descend_toward(exits[i], budget);
    for (double before = infinity; best_.length < 0.999 * before && spent_ < budget;) {
      before = best_.length;
      descend_toward(best_.length * best_.direction, budget);
    }
    if (is_free((best_.length - gap_) * best_.direction))
      drawn_back(Vec3(best_.direction), best_.length, 40);
  }

  BodyRef a_;
  BodyRef b_;
  std::array<DepthField, 2> bodies_;
  double slack_;
  double gap_;
  std::optional<double> enough_;
  std::size_t budget_;
  std::size_t spent_ = 0;
  FoundExit best_ = {{}, infinity};
  // Lower bounds: on every exit, and on those in regions whose shortest move met no obstacle.
  double floor_ = 0;
  double unresolved_ = infinity;
  bool has_tried_in_place_ = false;
  std::deque<Obstacle> obstacles_;
  std::deque<std::vector<MoveLimit>> face_lists_;
  std::deque<MoveRegion> divided_;
  std::priority_queue<MoveRegion> open_;
  std::size_t serial_ = 0;
};

}  // namespace

FoundExit find_exit(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                    const ExitOptions& options, const Proximity& known) {
  return ExitSearch(a, pose_a, b, pose_b, options).find(known);
}

}  // namespace abut::detail
