// The deepest point of one body, the intruder, in another, the host: branch and bound over the
// intruder's facets, and then over its inside. docs/overlap-method.md derives the bounds.

#include "overlap/intrusion.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <queue>

#include "mesh/nearby_facets.hpp"
#include "overlap/minimax.hpp"
#include "overlap/simplex_cell.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

// Two sides make a wall if they are parallel within twice this angle's sine, 23 degrees. A cell is
// cleared at half of it, so that the search ends whatever the angle.
constexpr double wall_taper = 0.2;
// Cells are not divided below this share of the region in the search for a wall's middle.
constexpr double finest_wall_cell = 0x1p-12;

constexpr std::size_t many_rivals = 32;
// With so few in the region, it costs little to see whether they all face one way.
constexpr std::size_t few_facets = 600;

using FacetList = std::shared_ptr<const std::vector<std::uint32_t>>;

struct DepthCell {
  SimplexCell simplex;
  // None of its points is deeper in the host.
  double bound = infinity;
  // Those that gave the bound.
  std::array<const Wall*, most_minimax_functions> walls{};
  std::size_t wall_count = 0;
  // If given: the host's facets that can be nearest to one of its points in the common region.
  FacetList rivals;
  // Where the bound is reached, if the walls' distances are linear.
  Vec3 peak;
  std::size_t serial = 0;

  bool operator<(const DepthCell& other) const {
    return std::tie(bound, serial) < std::tie(other.bound, other.serial);
  }
};

// What the searches of both ways round share.
struct DepthRecord {
  Intrusion best;
  double precision;
  double threshold;
  double rounding;
  std::size_t cells_left;
  double negligible = 0;

  // A cell that is no deeper is done with.
  [[nodiscard]] double goal() const {
    return std::max(std::min(best.lower * (1 + precision), threshold), negligible) + 2 * rounding;
  }
  [[nodiscard]] bool is_decided() const { return best.lower > threshold + 2 * rounding; }
};

class DepthSearch {
 public:
  DepthSearch(const OverlappingPair& pair, std::size_t intruder, DepthRecord& record)
      : pair_(pair),
        side_(intruder),
        intruder_(pair.bodies[intruder]),
        host_(pair.bodies[1 - intruder]),
        record_(record),
        slack_(pair.rounding) {}

  void search_facets() {
    if (!host_.is_solid()) return;
    if (intruder_.sheet) add_facets(*intruder_.sheet, facets_in_region(*intruder_.sheet));
    if (intruder_.walls) {
      const Mesh& skin = intruder_.walls->mesh;
      add_facets(skin, pair_.meeting ? pair_.meeting->facets[side_] : facets_in_region(skin));
    }
    run();
  }

  // Inside a mesh, only a peak of the host's depth can beat the facets.
  void search_inside() {
    if (!host_.is_solid() || !intruder_.is_solid() || record_.is_decided()) return;
    seeks_peaks_ = intruder_.walls.has_value();
    if (seeks_peaks_ && host_.shape) {
      const Core& core = ShapeData::of(*host_.shape).prepared.core();
      if (core.is_half_space()) return;
      sample(to_world(host_.pose, core.centre), true);
    }
    if (pair_.meeting && pair_.meeting->volume > 0) sample(pair_.meeting->centroid, true);
    if (record_.cells_left == 0) return close(infinity);
    add_region(std::max(record_.best.upper, record_.best.lower));
    run();
  }

  // For a host that is a mesh.
  bool finds_middle(double upper) {
    seeks_peaks_ = seeks_middle_ = true;
    add_region(upper);
    run();
    return has_middle_ || record_.cells_left == 0;
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> facets_in_region(const Mesh& mesh) const {
    return facets_meeting(mesh, intruder_.pose, pair_.bounds);
  }

  [[nodiscard]] double goal() const { return seeks_middle_ ? 4 * slack_ : record_.goal(); }

  void close(double bound) { record_.best.upper = std::max(record_.best.upper, bound); }

  // Neighbours mostly share a wall, or have walls that are neighbours.
  void add_facets(const Mesh& mesh, const std::vector<std::uint32_t>& facets) {
    if (facets.empty()) return;
    const PlacedFacets<3> placed = place(mesh, intruder_.pose);
    const auto simplex_of = [&](std::uint32_t facet) {
      const auto [a, b, c] = placed.corners(facet);
      return SimplexCell{{a, b, c}};
    };
    if (record_.cells_left == 0) {
      sample(simplex_of(facets[facets.size() / 2]).centroid(), false);
      return close(infinity);
    }
    Wall wall;
    for (std::size_t i = 0; i < facets.size(); i += facets.size() / 16 + 1)
      wall = sample(simplex_of(facets[i]).centroid(), false).wall;
    for (std::size_t i = 0; i < facets.size() && !record_.is_decided(); ++i) {
      cancellation_point(i);
      const SimplexCell simplex = simplex_of(facets[i]);
      const Vec3 centroid = simplex.centroid();
      const auto bound_by_wall = [&] {
        return simplex.greatest([&](const Vec3& corner) { return wall.distance(corner); });
      };
      double bound = bound_by_wall();
      while (bound > goal() && step_nearer(wall, centroid)) bound = bound_by_wall();
      if (bound > goal() && (host_.shape || wall.distance(centroid) > goal())) {
        const DepthProbe probe = sample(centroid, false, std::abs(wall.distance(centroid)));
        wall = probe.wall;
        bound = std::min(bound_by_wall(), probe.depth + simplex.radius_about(centroid));
      }
      if (bound <= goal()) {
        close(bound);
      } else {
        push({simplex, bound, {&walls_.emplace_back(wall)}, 1});
      }
    }
  }

  // To a facet at the wall's nearest corner.
  bool step_nearer(Wall& wall, const Vec3& point) const {
    if (!host_.walls) return false;
    const std::uint32_t from = wall.facet;
    const auto distance = [&](const Vec3& corner) { return squared_norm(corner - point); };
    const auto corner = std::ranges::min_element(wall.corners, {}, distance) - wall.corners.begin();
    const auto fan =
        host_.skin->facets_at(host_.walls->facets[from][static_cast<std::size_t>(corner)]);
    double least = squared_norm(wall.offset_to(point));
    for (const std::uint32_t facet : fan.first(std::min<std::size_t>(fan.size(), 12))) {
      if (facet == from) continue;
      const Wall next = host_.walls->wall(facet);
      const double square = squared_norm(next.offset_to(point));
      if (square < least) std::tie(least, wall) = std::pair(square, next);
    }
    return wall.facet != from;
  }

  // The host's facets that hold a peak in the intruder are within `reach` of it.
  void add_region(double reach) {
    reach_ = reach + 4 * slack_;
    const double size = max_abs(pair_.bounds.max - pair_.bounds.min);
    finest_ = seeks_middle_ ? finest_wall_cell * size : 0;
    DepthCell root;
    if (seeks_peaks_ && host_.walls) {
      const bool is_thin = seeks_middle_ || size > 32 * reach_;
      if (is_thin ||
          pair_.meeting->facets[0].size() + pair_.meeting->facets[1].size() < few_facets) {
        std::vector<std::uint32_t> facets = facets_in_reach();
        if (face_one_way(facets)) return;
        if (is_thin)
          root.rivals = std::make_shared<const std::vector<std::uint32_t>>(std::move(facets));
      }
    }
    for (const SimplexCell& simplex : cells_of(pair_.bounds)) {
      root.simplex = simplex;
      push(root);
    }
  }

  // Ascending: the host's that are within `reach_` of the intruder.
  [[nodiscard]] std::vector<std::uint32_t> facets_in_reach() const {
    const PlacedWalls& walls = *host_.walls;
    if (!pair_.meeting) {
      static const Pose unmoved;
      auto facets = facets_meeting(walls.mesh, host_.pose, grown(pair_.bounds, reach_));
      std::erase_if(facets, [&](std::uint32_t facet) {
        return compare_distance({TriangleCore({walls.corners(facet)}), unmoved},
                                {*intruder_.shape, intruder_.pose}, reach_) > 0;
      });
      return facets;
    }
    std::vector<std::uint32_t> facets = pair_.meeting->facets[1 - side_];
    std::vector<bool> is_taken(walls.facets.size());
    for (const std::uint32_t facet : facets) is_taken[facet] = true;
    search_pairs(walls.placed, intruder_.walls->placed, SearchOrder::depth_first, {reach_},
                 [&](std::uint32_t i, std::uint32_t j) {
                   if (is_taken[i] || distance_within(walls.corners(i), intruder_.walls->corners(j),
                                                      reach_) > reach_)
                     return;
                   is_taken[i] = true;
                   facets.push_back(i);
                 });
    std::ranges::sort(facets);
    return facets;
  }

  void push(DepthCell cell) {
    cell.serial = ++serial_;
    queue_.push(std::move(cell));
  }

  void run() {
    for (; !queue_.empty() && queue_.top().bound > goal(); --record_.cells_left) {
      if (record_.cells_left == 0 || record_.is_decided() || has_middle_) break;
      cancellation_point();
      DepthCell cell = queue_.top();
      queue_.pop();
      examine(cell);
    }
    if (!queue_.empty()) close(queue_.top().bound);
    queue_ = {};
  }

  // Offers the point as the deepest. One that `may_be_outside` the intruder is first moved on to
  // it.
  DepthProbe sample(const Vec3& point, bool may_be_outside, double reach = infinity) {
    const DepthProbe probe = host_.probe(point, reach);
    deepest_anywhere_ = std::max(deepest_anywhere_, probe.depth);
    if (probe.depth <= record_.best.lower || seeks_middle_) return probe;
    if (may_be_outside && intruder_.walls && winding_at(*intruder_.walls, point) <= 0) return probe;
    if (may_be_outside && intruder_.shape) {
      if (const DepthProbe own = intruder_.probe(point); own.depth < 0) {
        sample(own.nearest, false);
        return probe;
      }
    }
    record_.best.lower = probe.depth;
    record_.best.at = point;
    return probe;
  }

  [[nodiscard]] DepthProbe probe_if_outside(const Vec3& point) const {
    return intruder_.walls && winding_at(*intruder_.walls, point) > 0 ? DepthProbe{}
                                                                      : intruder_.probe(point);
  }

  // False if the cell had that wall already.
  bool add_wall(DepthCell& cell, const Wall& wall) {
    const auto is_same = [&](const Wall* known) {
      return known->facet == wall.facet && known->normal == wall.normal;
    };
    if (std::ranges::any_of(std::span(cell.walls).first(cell.wall_count), is_same)) return false;
    cell.walls[cell.wall_count++] = &walls_.emplace_back(wall);
    return true;
  }

  // It keeps only the walls that the bound needs, which are at most four.
  static void tighten(DepthCell& cell) {
    std::array<CornerValues, most_minimax_functions> distances;
    for (std::size_t f = 0; f < cell.wall_count; ++f) {
      for (std::size_t i = 0; i < cell.simplex.count; ++i)
        distances[f][i] = cell.walls[f]->distance(cell.simplex.points[i]);
    }
    const Minimax game = minimax(std::span(distances).first(cell.wall_count), cell.simplex.count);
    cell.bound = std::min(cell.bound, game.bound);
    cell.peak = cell.simplex.at(game.corner_weights);
    const std::size_t before = std::exchange(cell.wall_count, 0);
    for (std::size_t f = 0; f < before; ++f) {
      if (game.function_weights[f] > 0) cell.walls[cell.wall_count++] = cell.walls[f];
    }
  }

  void examine(DepthCell& cell) {
    const bool is_solid = cell.simplex.count == 4;
    const Vec3 centroid = cell.simplex.centroid();
    const double radius = cell.simplex.radius_about(centroid);
    if (cell.rivals && !narrow_rivals(cell, centroid, radius)) return;
    const double reach =
        cell.wall_count > 0 ? std::abs(cell.walls[0]->distance(centroid)) : infinity;
    const DepthProbe middle = sample(centroid, is_solid, reach);
    cell.bound = std::min(cell.bound, middle.depth + radius);
    add_wall(cell, middle.wall);
    tighten(cell);
    if (cell.bound <= goal()) return close(cell.bound);
    if (seeks_middle_ && middle.depth - radius > reach_) return;
    if (is_solid && seeks_peaks_ && !seeks_middle_ && lacks_peak(cell, middle, radius)) return;
    const DepthProbe own = is_solid ? probe_if_outside(centroid) : DepthProbe{};
    if (own.depth < -radius - slack_) return;

    // Among small facets, a plump cell soon shows that it has no peak.
    const double lower = record_.best.lower;
    if (is_solid && seeks_peaks_ && middle.wall.size() < 8 * lower && radius > lower / 8)
      return halve(cell);
    refine(cell, middle, own, radius);
  }

  // `middle` and `own` are the centroid's depths in the host and in the intruder.
  void refine(DepthCell& cell, const DepthProbe& middle, const DepthProbe& own, double radius) {
    const bool is_solid = cell.simplex.count == 4;
    const Vec3 centroid = cell.simplex.centroid();
    DepthProbe peak = middle;
    Vec3 probed = centroid;
    // More walls only help where the cell is small beside its depth, or beside the facets.
    const bool walls_help =
        seeks_middle_ || radius < std::max(2 * middle.wall.size(), middle.depth / 2);
    for (int round = 0; walls_help && round < 3 && cell.bound > goal(); ++round) {
      probed = cell.peak;
      peak = sample(probed, is_solid, std::abs(cell.walls[0]->distance(probed)));
      if (seeks_middle_ && is_middle(cell, probed, peak.depth)) has_middle_ = true;
      if (!add_wall(cell, peak.wall)) break;
      tighten(cell);
    }
    if (cell.bound <= goal() || radius <= std::max(finest_, slack_)) return close(cell.bound);
    // The samples of so small a cell have shown that it holds no middle.
    if (seeks_middle_ && radius < 0x1p-9 * middle.depth) return;

    // Cuts make slivers, which shed their rivals slowly.
    if (cell.rivals && cell.rivals->size() > many_rivals) return halve(cell);
    if (is_solid && trim(cell, intruder_, centroid, own)) return;
    if (host_.walls && trim(cell, host_, centroid, middle)) return;
    if (is_solid && trim(cell, intruder_, cell.peak, probe_if_outside(cell.peak))) return;
    if (host_.walls && trim(cell, host_, probed, peak)) return;
    if (const std::optional<CuttingPlane> fence = worst_fence(cell, radius)) {
      cell.simplex.cut(*fence, slack_, [&](const SimplexCell& part) { add_part(cell, part); });
    } else {
      halve(cell);
    }
  }

  void halve(const DepthCell& cell) {
    for (const SimplexCell& half : cell.simplex.halves()) add_part(cell, half);
  }

  void add_part(DepthCell cell, const SimplexCell& part) {
    cell.simplex = part;
    tighten(cell);
    if (cell.bound <= goal()) return close(cell.bound);
    push(std::move(cell));
  }

  // If the point is outside the body, cuts the cell along the body's surface, or drops it if that
  // does not pass through. False if it did neither, as where facets are much smaller than the cell.
  bool trim(const DepthCell& cell, const DepthField& body, const Vec3& point,
            const DepthProbe& probe) {
    if (probe.depth >= -slack_) return false;
    const SimplexCell& simplex = cell.simplex;
    const double radius = simplex.radius_about(point);
    // In an overlap that is deeper than facets are wide, halving ends sooner.
    if (std::min(radius, record_.best.lower) > probe.wall.size()) return false;
    std::optional<Wall> wall = probe.wall;
    if (body.walls && !simplex.may_be_cut_by(*wall, slack_)) {
      if (radius > 8 * (wall->size() - probe.depth)) return false;
      wall = body.walls->nearest(point, radius + slack_, [&](const Wall& other) {
        return simplex.may_be_cut_by(other, slack_);
      });
      // A corner that is outside may be in a sliver of rounding's width.
      if (!wall) return point == simplex.centroid();
    }
    if (radius > 8 * wall->size()) return false;
    simplex.cut(wall->plane(), slack_, [&](const SimplexCell& part) {
      if (body.walls || part.lowest(wall->plane()) < -slack_) add_part(cell, part);
    });
    return true;
  }

  // Over a facet the distance to it is linear, and the bound exact. This is the edge whose
  // overhang does the most harm, if that is much of what is left to prove.
  [[nodiscard]] std::optional<CuttingPlane> worst_fence(const DepthCell& cell,
                                                        double radius) const {
    std::optional<CuttingPlane> worst;
    double most = (cell.bound - (seeks_middle_ ? 0 : record_.best.lower)) / 4;
    for (const Wall* wall : std::span(cell.walls).first(cell.wall_count)) {
      if (wall->facet == no_facet || wall->normal == Vec3{} || radius > 2 * wall->size()) continue;
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const CuttingPlane fence = wall->fence(edge);
        if (!cell.simplex.straddles(fence, slack_)) continue;
        const double harm = cell.simplex.greatest([&](const Vec3& corner) {
          const double height = std::abs(wall->plane().height(corner));
          return norm({std::max(fence.height(corner), 0.0), height, 0}) - height;
        });
        if (harm > most) std::tie(most, worst) = std::pair(harm, fence);
      }
    }
    return worst;
  }

  // Depth rises along any direction that leads in from all the nearest facets.
  [[nodiscard]] bool face_one_way(std::span<const std::uint32_t> facets) const {
    std::vector<Vec3> normals;
    for (const std::uint32_t facet : facets) {
      if (host_.skin->normals[facet] != Vec3{}) normals.push_back(host_.skin->normals[facet]);
    }
    return !balance_of(normals, seeks_middle_ ? wall_taper / 2 : 0x1p-10);
  }

  // The same for the directions from the facets, which turn by little within a small cell.
  [[nodiscard]] bool lie_one_way(std::span<const std::uint32_t> facets, const Vec3& centroid,
                                 double radius) const {
    std::vector<Vec3> directions;
    double turn = 0;
    for (const std::uint32_t facet : facets) {
      const Vec3 offset = host_.walls->wall(facet).offset_to(centroid);
      if (norm(offset) <= 2 * radius) return false;
      turn = std::max(turn, 1.1 * radius / norm(offset));
      directions.push_back(offset / norm(offset));
    }
    return !balance_of(directions, turn + (seeks_middle_ ? wall_taper / 2 : 0));
  }

  // Whether, all over the cell, the rival's plane is farther than a nearest facet can be.
  [[nodiscard]] bool is_outrun(const DepthCell& cell, const Wall& rival) const {
    const SimplexCell& simplex = cell.simplex;
    const CuttingPlane plane = rival.plane();
    const double gap = std::max(-simplex.highest(plane), simplex.lowest(plane));
    if (gap > std::min(cell.bound, seeks_middle_ ? reach_ : infinity) + slack_) return true;
    const auto outruns = [&](const Wall* wall) {
      return simplex.greatest([&](const Vec3& corner) {
        return wall->distance(corner) + plane.height(corner);
      }) < -slack_;
    };
    return gap > 0 && std::ranges::any_of(std::span(cell.walls).first(cell.wall_count), outruns);
  }

  // False if the cell holds no peak.
  bool narrow_rivals(DepthCell& cell, const Vec3& centroid, double radius) const {
    std::vector<double> distances;
    double reach = seeks_middle_ ? reach_ + radius : infinity;
    for (const std::uint32_t facet : *cell.rivals) {
      distances.push_back(host_.walls->wall(facet).distance(centroid));
      reach = std::min(reach, distances.back() + 2 * radius + slack_);
    }
    std::vector<std::uint32_t> near;
    for (std::size_t i = 0; i < distances.size(); ++i) {
      const std::uint32_t facet = (*cell.rivals)[i];
      if (distances[i] <= reach && !is_outrun(cell, host_.walls->wall(facet)))
        near.push_back(facet);
    }
    if (face_one_way(near) || lie_one_way(near, centroid, radius)) return false;
    const bool pays = seeks_middle_ || radius > 4 * record_.best.lower;
    cell.rivals =
        pays ? std::make_shared<const std::vector<std::uint32_t>>(std::move(near)) : nullptr;
    return true;
  }

  // At a peak x of depth r, some nearest point lies across from any point y. So y is no deeper
  // than the root of r² + |y - x|². A convex host has one peak, which no point is deeper than.
  [[nodiscard]] bool lacks_peak(const DepthCell& cell, const DepthProbe& middle,
                                double radius) const {
    if (host_.shape) return cell.bound < deepest_anywhere_ - slack_;
    if (radius > 4 * middle.depth) return false;
    const Vec3 centroid = cell.simplex.centroid();
    const double stride = 1.5 * radius * (1 + radius / middle.depth);
    const Vec3 deeper = centroid + stride / middle.depth * (centroid - middle.nearest);
    const double most = std::sqrt(cell.simplex.greatest([&](const Vec3& corner) {
      return squared_norm(middle.wall.offset_to(corner)) + squared_norm(deeper - corner);
    }));
    return !host_.walls->nearest(deeper, most + slack_);
  }

  [[nodiscard]] bool is_middle(const DepthCell& cell, const Vec3& point, double depth) const {
    if (depth <= 4 * slack_) return false;
    std::vector<Vec3> directions;
    for (const std::uint32_t facet : *cell.rivals) {
      const Vec3 offset = host_.walls->wall(facet).offset_to(point);
      if (offset == Vec3{}) return false;
      if (norm(offset) <= depth * (1 + 0x1p-7)) directions.push_back(normalized(offset));
    }
    const std::optional<Vec3> balance = balance_of(directions, wall_taper);
    return balance && norm(*balance) <= wall_taper && intruder_.probe(point).depth >= -slack_;
  }

  const OverlappingPair& pair_;
  std::size_t side_;
  const DepthField& intruder_;
  const DepthField& host_;
  DepthRecord& record_;
  double slack_;
  std::priority_queue<DepthCell> queue_;
  std::deque<Wall> walls_;
  std::size_t serial_ = 0;
  double deepest_anywhere_ = 0;
  double reach_ = 0;
  double finest_ = 0;
  bool seeks_peaks_ = false;
  bool seeks_middle_ = false;
  bool has_middle_ = false;
};

// The middle of a convex shape is its deepest point.
bool reaches_middle_of_shape(const OverlappingPair& pair, std::size_t host, double upper) {
  const DepthField& body = pair.bodies[host];
  const Core& core = ShapeData::of(*body.shape).prepared.core();
  const double near_enough = 1 - 0x1p-8;
  if (core.is_half_space() || upper < near_enough * (core.ball + core.inner_radius)) return false;
  const OverlappingPair itself(*body.shape, body.pose, *body.shape, body.pose);
  const double threshold = near_enough * intrusion_of(itself, {}).lower;
  DepthRecord record = {{}, 1, threshold, pair.rounding, OverlapOptions{}.most_cells};
  DepthSearch search(pair, 1 - host, record);
  search.search_facets();
  search.search_inside();
  return std::max(record.best.lower, record.best.upper) > threshold + 2 * pair.rounding;
}

}  // namespace

OverlappingPair::OverlappingPair(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b)
    : bodies{DepthField(a, pose_a), DepthField(b, pose_b)},
      bounds{max(bodies[0].bounds.min, bodies[1].bounds.min),
             min(bodies[0].bounds.max, bodies[1].bounds.max)},
      rounding(bodies[0].rounding + bodies[1].rounding) {
  if (!bodies[0].walls || !bodies[1].walls) return;
  meeting = meeting_of(*bodies[0].skin, pose_a, *bodies[1].skin, pose_b);
  if (!bodies[0].sheet && !bodies[1].sheet && meeting->bounds != empty_bounds)
    bounds = meeting->bounds;
}

Intrusion intrusion_of(const OverlappingPair& pair, const OverlapOptions& options,
                       double threshold) {
  DepthRecord record = {
      {}, options.precision, threshold, pair.rounding, options.most_cells, options.negligible};
  std::array searches = {DepthSearch(pair, 0, record), DepthSearch(pair, 1, record)};
  // Facets that lie flush could take all the cells, and the deepest point be inside.
  const std::size_t kept = options.most_cells / 4;
  record.cells_left -= kept;
  for (DepthSearch& search : searches) search.search_facets();
  record.cells_left += kept;
  if (options.negligible == 0 || record.best.lower > options.negligible) {
    for (DepthSearch& search : searches) search.search_inside();
  }
  Intrusion& found = record.best;
  // No point of the region is deeper in a bounded body than half its width.
  double widest = 0;
  for (const DepthField& body : pair.bodies)
    widest = std::max(widest, max_abs(body.bounds.max - body.bounds.min) / 2);
  found.upper = std::max(record.is_decided() ? widest : std::min(found.upper, widest), found.lower);
  return found;
}

bool reaches_middle_of_wall(const OverlappingPair& pair, double upper) {
  return std::ranges::any_of(std::array<std::size_t, 2>{0, 1}, [&](std::size_t host) {
    if (pair.bodies[host].shape) return reaches_middle_of_shape(pair, host, upper);
    DepthRecord record = {{}, 0, infinity, pair.rounding, OverlapOptions{}.most_cells};
    return DepthSearch(pair, 1 - host, record).finds_middle(upper);
  });
}

}  // namespace abut::detail
