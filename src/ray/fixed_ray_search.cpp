#include "ray/fixed_ray_search.hpp"

#include "abut/error.hpp"
#include "convex/exact/approximate.hpp"
#include "convex/exact/solid.hpp"
#include "convex/lines/passage.hpp"
#include "math/fixed_values.hpp"
#include "mesh/fixed_mesh_data.hpp"
#include "number/fixed_rounding.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"
#include "solid/placed_solid.hpp"
#include "tree/ray_search.hpp"

// Doubles with error bounds settle most hits on facets, and how they round. Exact numbers settle
// the rest, and every hit on a shape.
namespace abut::detail {
namespace {

using RoughVec = FixedRaySearch::Rough;

/// (u × v) · w. The error allows for one more rounding of each vector.
struct RoughVolume {
  RoughVolume(const RoughVec& u, const RoughVec& v, const RoughVec& w)
      : value(dot(cross(u.value, v.value), w.value)) {
    const double a = max_abs(u.value) + u.error;
    const double b = max_abs(v.value) + v.error;
    const double c = max_abs(w.value) + w.error;
    error = 6.25 * ((0x1p-50 * a + u.error) * b * c + a * (v.error * c + b * w.error));
  }

  [[nodiscard]] int sign() const { return (value > error) - (value < -error); }

  double value;
  double error;
};

/// A ray in a mesh's frame.
struct MeshRay {
  RoughVec origin;
  RoughVec direction;
  double vertex_error;
};

struct RoughCrossing {
  enum class Verdict : std::uint8_t { miss, hit, unsure } verdict;
  double t = 0;
  double t_error = 0;
  RoughVec normal;
};

RoughCrossing cross_roughly(const MeshRay& ray, const Triangle& triangle) {
  using Verdict = RoughCrossing::Verdict;
  const auto& [a, b, c] = triangle.points;
  const auto edge = [&](const Vec3& p, const Vec3& q) {
    return RoughVec{q - p, 2 * ray.vertex_error};
  };
  const auto to = [&](const Vec3& p) {
    return RoughVec{p - ray.origin.value, ray.origin.error + ray.vertex_error};
  };
  const auto [least, most] = std::minmax({RoughVolume(to(a), edge(a, b), ray.direction).sign(),
                                          RoughVolume(to(b), edge(b, c), ray.direction).sign(),
                                          RoughVolume(to(c), edge(c, a), ray.direction).sign()});
  if (least < 0 && most > 0) return {Verdict::miss};
  const RoughVec u = edge(a, b);
  const RoughVec v = edge(a, c);
  const RoughVolume height(u, v, to(a));
  const RoughVolume approach(u, v, ray.direction);
  const int ahead = height.sign() * approach.sign();
  if (ahead < 0) return {Verdict::miss};
  if (ahead == 0 || least == 0 || most == 0 || std::abs(approach.value) < 0x1p20 * approach.error)
    return {Verdict::unsure};
  const double t = height.value / approach.value;
  const double size_u = max_abs(u.value) + u.error;
  const double size_v = max_abs(v.value) + v.error;
  return {Verdict::hit,
          t,
          1.01 * (height.error + t * approach.error) / std::abs(approach.value) + 0x1p-52 * t,
          {cross(u.value, v.value), 0x1p-49 * size_u * size_v + 2 * u.error * (size_u + size_v)}};
}

bool is_clear_of_ties(double x, double error) {
  return std::abs(x - std::nearbyint(x)) + error + 0x1p-52 * std::abs(x) < 0.499;
}

bool is_clear_of_ties(const Vec3& a, double error) {
  return is_clear_of_ties(a.x, error) && is_clear_of_ties(a.y, error) &&
         is_clear_of_ties(a.z, error);
}

// In whole units, so that products stay within the range of doubles.
RealVec in_units(Reals& reals, const fixed::Vec3& raw) {
  return exact::ScalarVec::of(raw).real(reals, 0x1p-32);
}

// Empty for no turn at all.
std::optional<RealRotation> turn_of(Reals& reals, const fixed::Pose& pose) {
  const auto& [w, x, y, z] = pose.rotation.quaternion();
  if ((x.raw | y.raw | z.raw) == 0) return std::nullopt;
  return RealRotation(0x1p-32 * exactly(reals, w), in_units(reals, {x, y, z}));
}

}  // namespace

void require_fixed_rays(std::span<const fixed::Ray> rays) {
  const auto bad = std::ranges::find(rays, fixed::Vec3{}, &fixed::Ray::direction);
  if (bad != rays.end()) require_direction({}, indexed("rays", bad - rays.begin()));
}

FixedRaySearch::FixedRaySearch(const fixed::Ray& ray, std::optional<Fixed64> max_t)
    : ray_(ray),
      max_t_(max_t),
      origin_(twin_of(ray.origin)),
      direction_(twin_of(ray.direction)),
      speed_(norm(direction_)),
      latest_(max_t ? 0x1.0000000001p-32 * static_cast<double>(max_t->raw) : infinity),
      length_(latest_ * speed_ * (1 + 0x1p-30)) {
  require_direction(direction_, "direction");
}

bool FixedRaySearch::may_meet(const Bounds& box) const {
  const Bounds around = grown(box, 0x1p-46 * (max_abs(box) + max_abs(origin_)));
  double from = 0;
  double to = latest_;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = coordinate(around.min - origin_, axis);
    const double high = coordinate(around.max - origin_, axis);
    const double rate = coordinate(direction_, axis);
    if (rate == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    from = std::max(from, (rate > 0 ? low : high) / rate);
    to = std::min(to, (rate > 0 ? high : low) / rate);
  }
  return from <= to;
}

void FixedRaySearch::add(fixed::BodyRef body, const fixed::Pose& pose, std::size_t id) {
  if (body.mesh) return add_mesh(*body.mesh, pose, id);
  const Reals::Scope scope(numbers_.reals);
  if (const auto meeting = exact_meeting(piece_of(body, pose, 0, id))) offer(*meeting);
}

void FixedRaySearch::add_mesh(const fixed::Mesh& mesh, const fixed::Pose& pose, std::size_t id) {
  const Pose frame = twin_of(pose, pose.position);
  const PlacedSolid twin(FixedMeshData::of(mesh).twin, frame);
  const MeshData& facets = MeshData::of(twin.mesh);
  const Vec3 origin = twin_of(ray_.origin, pose.position);
  const Vec3 unit = direction_ / speed_;
  const Matrix3& turn = frame.rotation.matrix();
  const double rounding = frame.rotation == Rotation{} ? 0x1p-53 : 0x1p-47;
  const double outreach = facets.tree.outreach;
  const MeshRay local = {{transposed_times(turn, origin), rounding * max_abs(origin)},
                         {transposed_times(turn, direction_), rounding * max_abs(direction_)},
                         outreach < 0x1p53 ? 0 : 0x1p-53 * outreach};

  // Only a ray from inside can meet a buried wall first.
  const bool may_meet_buried = contains(world_bounds(twin.placed), {origin, origin}) &&
                               twin.solid().shells.list.size() > 1 && twin.solid().has_inside &&
                               twin.locate(origin) == Location::inside;
  const auto is_buried = [&](const Meeting& meeting) {
    const double length = (meeting.t + meeting.t_error) * speed_ + 256 * twin.placed.rounding;
    return twin.locate(origin + length * unit) == Location::inside;
  };

  const auto visit = [&](std::uint32_t facet) {
    const RoughCrossing rough = cross_roughly(local, facets.triangle(facet));
    if (rough.verdict == RoughCrossing::Verdict::miss) return;
    const Reals::Scope scope(numbers_.reals);
    const FixedPiece piece = piece_of(mesh, pose, facet, id);
    const std::optional<Meeting> meeting =
        rough.verdict == RoughCrossing::Verdict::hit
            ? Meeting{piece, rough.t, rough.t_error, rough.normal}
            : exact_meeting(piece);
    if (meeting && !(may_meet_buried && is_buried(*meeting))) offer(*meeting);
  };
  search_ray(twin.placed, origin, unit, length_, std::cref(visit));
}

std::optional<FixedRaySearch::Meeting> FixedRaySearch::exact_meeting(const FixedPiece& piece) {
  const std::optional<Exact> found = piece.shape ? meet_shape(piece) : meet_facet(piece);
  if (!found) return std::nullopt;
  const double t = approximate(found->t);
  return Meeting{piece, t, 0x1p-40 * t, {}, found};
}

std::optional<FixedRaySearch::Exact> FixedRaySearch::meet_shape(const FixedPiece& piece) {
  Reals& reals = numbers_.reals;
  const Passage passage =
      passage_of_ray(reals, ray_.origin, ray_.direction,
                     piece.shape ? *piece.shape : piece.exact_shape(), *piece.pose);
  if (passage.is_empty()) return std::nullopt;
  std::size_t way = 0;
  if (passage.end(0).kind == Passage::End::Kind::given) {
    // Never destroyed, since a thread may still be casting when the program ends.
    static const fixed::Shape& point = *new fixed::Shape(fixed::Point{});
    if (relation_to(point, {ray_.origin}, piece) != fixed::Relation::overlapping)
      return Exact{passage.end(0).t};
    way = 1;
  }
  const RealVec normal = passage.exact_normal(way);
  if (!piece.shape || is_zero(normal)) return Exact{passage.end(way).t};
  return Exact{passage.end(way).t, normal};
}

std::optional<FixedRaySearch::Exact> FixedRaySearch::meet_facet(const FixedPiece& piece) {
  Reals& reals = numbers_.reals;
  RealVec origin = in_units(reals, ray_.origin) - in_units(reals, piece.pose->position);
  RealVec direction = in_units(reals, ray_.direction);
  std::array<RealVec, 3> corners;
  for (std::size_t i = 0; i < 3; ++i) corners[i] = in_units(reals, piece.corners.points[i]);
  const std::array edges = {corners[1] - corners[0], corners[2] - corners[1],
                            corners[0] - corners[2]};
  if (const auto turn = turn_of(reals, *piece.pose)) {
    origin = turn->to_local(origin);
    direction = turn->to_local(direction);
    for (RealVec& corner : corners) corner = turn->weight * corner;
  }
  const RealVec normal = cross(edges[0], edges[1]);
  const Real approach = dot(normal, direction);
  const Real height = dot(normal, corners[0] - origin);
  const int heading = sign(approach);
  if (heading == 0) return sign(height) == 0 ? meet_shape(piece) : std::nullopt;
  if (sign(height) == -heading) return std::nullopt;
  for (std::size_t i = 0; i < 3; ++i) {
    if (sign(dot(cross(corners[i] - origin, edges[i]), direction)) == -heading) return std::nullopt;
  }
  return Exact{{heading * height, heading * approach}, normal};
}

const FixedRaySearch::Exact& FixedRaySearch::exact_of(Meeting& meeting) {
  if (!meeting.exact) {
    meeting.exact = meet_facet(meeting.piece);
    numbers_.reals.keep();
  }
  return meeting.exact.value();
}

bool FixedRaySearch::comes_first(Meeting& meeting) {
  if (meeting.t - meeting.t_error > latest_) return false;
  const double latest = meeting.t + meeting.t_error;
  if (!first_) {
    if (!max_t_ || latest < latest_ * (1 - 0x1p-30)) return true;
    const auto& [t, per] = exact_of(meeting).t;
    return sign(0x1p32 * t - exactly(numbers_.reals, *max_t_) * per) <= 0;
  }
  if (latest < first_->t - first_->t_error) return true;
  const Fraction own = exact_of(meeting).t;
  const Fraction other = exact_of(*first_).t;
  const int later = sign(own.numerator * other.denominator - other.numerator * own.denominator);
  return later != 0 ? later < 0
                    : std::pair(meeting.piece.body, meeting.piece.facet) <
                          std::pair(first_->piece.body, first_->piece.facet);
}

void FixedRaySearch::offer(Meeting meeting) {
  if (!comes_first(meeting)) return;
  first_ = meeting;
  numbers_.reals.keep();
  latest_ = std::min(latest_, (meeting.t + meeting.t_error) * (1 + 0x1p-50));
  length_ = latest_ * speed_ * (1 + 0x1p-30);
}

bool FixedRaySearch::round_in_doubles(const Meeting& meeting, fixed::RayHit& hit) const {
  const fixed::Pose& pose = *meeting.piece.pose;
  const double size = norm(meeting.normal.value);
  Vec3 normal =
      twin_of(pose, pose.position).rotation.matrix() * (0x1p32 / size * meeting.normal.value);
  const double normal_error = 4 * meeting.normal.error / size + 0x1p-46;
  const double facing = dot(normal, direction_);
  if (facing > 0) normal = -normal;
  const Vec3 travel = meeting.t * direction_;
  if (!is_clear_of_ties(0x1p32 * meeting.t, 0x1p32 * meeting.t_error) ||
      !is_clear_of_ties(travel, meeting.t_error * max_abs(direction_)) ||
      !is_clear_of_ties(normal, 0x1p32 * normal_error) ||
      std::abs(facing) <= 0x1p33 * normal_error * speed_)
    return false;
  hit.t = {static_cast<std::int64_t>(std::nearbyint(0x1p32 * meeting.t))};
  hit.point = from_twin(travel, ray_.origin);
  hit.normal = from_twin(normal);
  return true;
}

std::optional<fixed::RayHit> FixedRaySearch::hit() {
  if (!first_) return std::nullopt;
  fixed::RayHit hit = {.facet = first_->piece.facet, .body = first_->piece.body};
  if (!first_->exact && round_in_doubles(*first_, hit)) return hit;

  Reals& reals = numbers_.reals;
  const Exact& found = exact_of(*first_);
  const auto& [t, per] = found.t;
  const RealVec direction = exactly(reals, ray_.direction);
  hit.t = saturated(nearest_integer({0x1p32 * t, per}));
  hit.t_is_clamped = hit.t == Fixed64::max() && sign(0x1p32 * t - exactly(reals, hit.t) * per) > 0;
  hit.point = nearest_fixed({per * exactly(reals, ray_.origin) + t * direction, per});
  RealVec normal = found.normal.value_or(direction);
  if (const auto turn = turn_of(reals, *first_->piece.pose); turn && found.normal)
    normal = turn->to_world(normal);
  hit.normal = nearest_direction(sign(dot(normal, direction)) > 0 ? -normal : normal);
  return hit;
}

}  // namespace abut::detail

namespace abut::fixed {

using namespace detail;

std::optional<RayHit> cast_ray(BodyRef body, const Pose& pose, const Ray& ray,
                               std::optional<Fixed64> max_t) {
  const StrictFloats strict;
  FixedRaySearch search(ray, max_t);
  search.add(body, pose);
  return search.hit();
}

std::vector<std::optional<RayHit>> cast_ray_batch(BodyRef body, const Pose& pose,
                                                  std::span<const Ray> rays,
                                                  std::optional<Fixed64> max_t, Threads threads) {
  require_fixed_rays(rays);
  return map_indices<std::optional<RayHit>>(rays.size(), 32, threads, [&](std::size_t i) {
    return cast_ray(body, pose, rays[i], max_t);
  });
}

}  // namespace abut::fixed
