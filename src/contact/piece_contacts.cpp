#include "contact/piece_contacts.hpp"

#include <algorithm>

#include "abut/manifold.hpp"
#include "abut/overlap.hpp"
#include "body/shape_pair.hpp"
#include "mesh/nearby_facets.hpp"
#include "overlap/clashing_pieces.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t most_piece_pairs = 256;
constexpr int most_climbs = 8;

// Where a facet comes nearest to one of the other body, or to the shape.
struct ContactSeed {
  double distance;
  std::array<std::uint32_t, 2> facets;
  std::array<Vec3, 2> points;
};

struct PieceContact {
  std::array<Shape, 2> shapes;
  std::array<Pose, 2> poses;
  // One has so many corners that it is part of a curved mesh.
  bool is_curved;
  Proximity found;
};

class PieceContactFinder {
 public:
  PieceContactFinder(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b, double margin)
      : bodies_{DepthField(a, pose_a), DepthField(b, pose_b)},
        mesh_(*b.mesh, pose_b),
        margin_(margin),
        slack_(4 * (bodies_[0].rounding + bodies_[1].rounding)),
        step_(0x1p-20 * std::min(bodies_[0].size(), bodies_[1].size()) + 8 * slack_) {}

  std::vector<PatchContact> find(bool only_apart) {
    const std::vector<ContactSeed> all = seeds();
    for (std::size_t i = 0; i < all.size() && pairs_.size() < most_piece_pairs; ++i) {
      cancellation_point(i);
      if (!is_covered(all[i]) && (!only_apart || all[i].distance > 0)) follow(all[i], all);
    }
    if (only_apart)
      std::erase_if(found_, [](const PatchContact& each) { return each.distance <= 0; });
    return std::move(found_);
  }

 private:
  // The nearest first.
  [[nodiscard]] std::vector<ContactSeed> seeds() const {
    std::vector<ContactSeed> all;
    for (const PlacedWalls& b : surfaces_of(bodies_[1], bodies_[1].pose)) {
      if (bodies_[0].shape) {
        add_shape_seeds(b, all);
        continue;
      }
      for (const PlacedWalls& a : surfaces_of(bodies_[0], bodies_[0].pose)) {
        search_pairs(a.placed, b.placed, SearchOrder::depth_first, {margin_}, [&](auto i, auto j) {
          if (distance_within(a.corners(i), b.corners(j), margin_) > margin_) return;
          const ClosestPoints near = closest(a.corners(i), b.corners(j));
          all.push_back({near.distance, {i, j}, {near.point_a, near.point_b}});
        });
      }
    }
    std::ranges::stable_sort(
        all, {}, [](const ContactSeed& seed) { return std::pair(seed.distance, seed.facets); });
    return all;
  }

  void add_shape_seeds(const PlacedWalls& mesh, std::vector<ContactSeed>& all) const {
    static const Pose unmoved;
    const Bounds reach = grown(bodies_[0].bounds, margin_);
    const Bounds box = {max(reach.min, bodies_[1].bounds.min),
                        min(reach.max, bodies_[1].bounds.max)};
    if (!overlap(reach, bodies_[1].bounds)) return;
    const BodyView shape(*bodies_[0].shape, bodies_[0].pose);
    for (const std::uint32_t facet : facets_meeting(mesh.mesh, bodies_[1].pose, box)) {
      const TriangleCore triangle({mesh.corners(facet)});
      if (compare_distance(shape, {triangle, unmoved}, margin_) > 0) continue;
      const Proximity near = proximity_of(shape, {triangle, unmoved});
      all.push_back({near.distance, {0, facet}, {near.point_a, near.point_b}});
    }
  }

  // Whether pieces that were tried hold it, or it is on the rim of a dent whose tip is known.
  [[nodiscard]] bool is_covered(const ContactSeed& seed) const {
    const auto holds = [&](const PieceContact& pair) {
      return std::ranges::all_of(std::array<std::size_t, 2>{1, 0}, [&](std::size_t i) {
        return surface_point_of({pair.shapes[i], pair.poses[i]}, seed.points[i]).signed_distance <=
               step_;
      });
    };
    const auto rings = [&](const Proximity& tip) {
      return is_in_both(0.5 * (tip.midpoint + seed.points[1]));
    };
    return (seed.distance <= 0 && std::ranges::any_of(tips_, rings)) ||
           std::any_of(pairs_.rbegin(), pairs_.rend(), holds);
  }

  [[nodiscard]] static double depth_in(const DepthField& body, const Vec3& point) {
    double depth = body.is_solid() || body.shape ? body.probe(point).depth : -infinity;
    if (body.sheet && !body.shape) {
      const Wall facet = PlacedWalls(*body.sheet, body.pose).nearest(point, infinity).value();
      depth = std::max(depth, -facet.distance(point));
    }
    return depth;
  }

  [[nodiscard]] std::optional<PieceContact> contact_at(const std::array<Vec3, 2>& points) const {
    const std::optional<InnerPiece> a = piece_at(bodies_[0], points[0], infinity, slack_);
    const std::optional<InnerPiece> b = piece_at(bodies_[1], points[1], infinity, slack_);
    if (!a || !b) return std::nullopt;
    PieceContact pair = {{a->as_shape(), b->as_shape()},
                         {a->pose, b->pose},
                         std::max(a->points.size(), b->points.size()) > 32};
    pair.found = proximity_of({pair.shapes[0], a->pose}, {pair.shapes[1], b->pose});
    return pair;
  }

  [[nodiscard]] bool is_in_both(const Vec3& point) const {
    return std::ranges::all_of(bodies_, [&](const DepthField& body) {
      return body.walls ? winding_at(*body.walls, point) > 0 : depth_in(body, point) > 0;
    });
  }

  // The mean of the crossings that the seed sees through the common region.
  [[nodiscard]] std::optional<Vec3> middle_of_ring(const ContactSeed& seed,
                                                   std::span<const ContactSeed> all) const {
    Vec3 sum;
    double count = 0;
    for (std::size_t i = 0; seed.distance <= 0 && i < all.size(); i += all.size() / 32 + 1) {
      const Vec3 offset = all[i].points[1] - seed.points[1];
      if (all[i].distance > 0 || !is_in_both(seed.points[1] + 0.5 * offset)) continue;
      sum = sum + offset;
      count += 1;
    }
    return count > 0 ? std::optional(seed.points[1] + sum / count) : std::nullopt;
  }

  // On a curved mesh a piece is small, so the search moves on to its witnesses while that gains.
  void follow(const ContactSeed& seed, std::span<const ContactSeed> all) {
    std::optional<PieceContact> best = contact_at(seed.points);
    if (!best) return;
    pairs_.push_back(*best);
    if (const auto middle = best->is_curved ? middle_of_ring(seed, all) : std::nullopt) {
      std::optional<PieceContact> next = contact_at({*middle, *middle});
      if (next && next->found.distance < best->found.distance) best = std::move(next);
    }
    for (int climb = 0; climb < most_climbs; ++climb) {
      const Proximity& last = best->found;
      std::optional<PieceContact> next =
          contact_at(last.distance < 0 ? std::array{last.midpoint, last.midpoint}
                                       : std::array{last.point_a, last.point_b});
      if (!next || next->found.distance >= last.distance - step_) break;
      best = std::move(next);
      pairs_.push_back(*best);
    }
    if (!add_manifold(*best)) add_nearest_points(best->found.point_a);
  }

  // On a saddle the pieces are slivers. A point of `a` that climbs into `b` stands in for them.
  void add_nearest_points(const Vec3& start) {
    if (!bodies_[0].is_solid() || !bodies_[1].is_solid()) return;
    std::optional<Proximity> best;
    Vec3 aim = start;
    for (int climb = 0; climb < 4 * most_climbs; ++climb) {
      const DepthProbe on_a = bodies_[0].probe(aim);
      const DepthProbe on_b = bodies_[1].probe(on_a.nearest);
      const Vec3 normal = std::abs(on_b.depth) > step_ ? (on_b.nearest - on_a.nearest) / on_b.depth
                                                       : on_b.wall.normal;
      if (dot(normal, on_a.wall.normal) > -0.5 || (best && -on_b.depth >= best->distance)) break;
      best = {on_b.depth > 0 ? Relation::overlapping : Relation::touching,
              0 - on_b.depth,
              normal,
              on_a.nearest,
              on_b.nearest,
              0.5 * (on_a.nearest + on_b.nearest)};
      aim = on_a.nearest - (std::min(on_a.wall.size(), on_b.wall.size()) / 2) *
                               normalized(normal + 0.999 * on_a.wall.normal);
    }
    if (!best || best->distance > margin_) return;
    if (best->distance < 0) tips_.push_back(*best);
    add_point(*best, {best->point_a, best->point_b, best->distance});
  }

  // A piece's faces within its body give normals that do not lead out.
  bool add_manifold(const PieceContact& pair) {
    const Proximity& found = pair.found;
    if (found.distance > margin_ + slack_) return true;
    const Manifold points = manifold(pair.shapes[0], pair.poses[0], pair.shapes[1], pair.poses[1],
                                     found, std::max(margin_ - std::max(found.distance, 0.0), 0.0));
    std::array<Vec3, 2> middles;
    for (const ContactPoint& point : points)
      middles = {middles[0] + point.point_a, middles[1] + point.point_b};
    for (const std::size_t i : {0, 1}) {
      const Vec3 beyond =
          middles[i] / static_cast<double>(points.count) + (i == 0 ? -step_ : step_) * found.normal;
      if (!convex_form(bodies_[i]) && depth_in(bodies_[i], beyond) > -0.9 * step_) return false;
    }
    if (found.distance < 0 && (points.count == 1 || pair.is_curved)) tips_.push_back(found);
    for (const ContactPoint& point : points) add_point(found, point);
    return true;
  }

  void add_point(const Proximity& found, const ContactPoint& point) {
    const auto is_same = [&](const PatchContact& known) {
      return max_abs(known.point_a - point.point_a) <= step_ &&
             dot(known.normal, found.normal) > 0.999;
    };
    if (std::ranges::any_of(found_, is_same)) return;
    found_.push_back({.triangle = mesh_.nearest_facet(point.point_b, infinity).facet_a,
                      .relation = point.distance > slack_ ? Relation::separated : found.relation,
                      .distance = point.distance,
                      .normal = found.normal,
                      .point_a = point.point_a,
                      .point_b = point.point_b});
  }

  std::array<DepthField, 2> bodies_;
  PlacedSolid mesh_;
  double margin_;
  double slack_;
  // Well above rounding, and well below any feature.
  double step_;
  std::vector<PieceContact> pairs_;
  std::vector<Proximity> tips_;
  std::vector<PatchContact> found_;
};

}  // namespace

std::vector<PatchContact> contacts_of_pieces(BodyRef a, const Pose& pose_a, BodyRef b,
                                             const Pose& pose_b, double margin, bool only_apart) {
  std::vector<PatchContact> found =
      PieceContactFinder(a, pose_a, b, pose_b, margin).find(only_apart);
  if (found.empty() && !only_apart && distance(a, pose_a, b, pose_b).distance <= margin) {
    // No piece leads out, as where one body is sunk to beyond its middle.
    const Proximity exit = shortest_exit(a, pose_a, b, pose_b);
    found.push_back({false, exit.facet_b, exit.relation, exit.distance, exit.normal, exit.point_a,
                     exit.point_b});
  }
  return found;
}

}  // namespace abut::detail
