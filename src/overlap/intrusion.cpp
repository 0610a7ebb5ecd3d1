// The deepest point of one body, the intruder, in another, the host: branch and bound over the
// intruder's facets, and then over its inside. docs/overlap-method.md derives the bounds.

#include "overlap/intrusion.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <queue>

#include "mesh/nearby_facets.hpp"
#include "overlap/depth_cell.hpp"
#include "overlap/facet_pieces.hpp"
#include "overlap/opposed_facets.hpp"
#include "runtime/cancel.hpp"

namespace abut::detail {
namespace {

// Two sides make a wall if they are parallel within twice this angle's sine, 23 degrees. A cell is
// cleared at half of it, so that the search ends whatever the angle.
constexpr double wall_taper = 0.2;
// Cells are not divided below this share of the region in the search for a wall's middle.
constexpr double finest_wall_cell = 0x1p-12;

constexpr std::size_t many_rivals = 32;
// With so few in the region, it costs little to see which of them can be nearest to a peak.
constexpr std::size_t few_facets = 100;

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
        slack_(pair.rounding),
        ceiling_(pair.boxed_depth(1 - intruder).bound) {}

  // Two boxes whose edges are parallel have their deepest point there.
  void sample_by_boxes() {
    if (ceiling_ < infinity && ceiling_ > goal()) sample(pair_.boxed_depth(1 - side_).at, true);
  }

  void search_facets() {
    if (!host_.is_solid() || is_over()) return;
    if (intruder_.sheet) search_whole_facets(*intruder_.sheet);
    if (!intruder_.walls) return;
    if (!pair_.meeting) return search_whole_facets(intruder_.walls->mesh);
    FacetClipper clipper(*pair_.meeting, side_, *intruder_.walls);
    is_within_host_ = true;
    search_pieces(pair_.meeting->facets[side_].size(),
                  [&](std::size_t i) { clipper.add_pieces(i, pieces_); });
    is_within_host_ = false;
  }

  // Inside a mesh, only a peak of the host's depth can beat the facets.
  void search_inside() {
    if (!host_.is_solid() || !intruder_.is_solid() || is_over()) return;
    const double reach = upper_;
    ceiling_ = std::min(ceiling_, reach + pair_.widest_ball());
    if (is_over()) return;
    seeks_peaks_ = intruder_.walls.has_value();
    if (seeks_peaks_ && host_.shape) {
      const Core& core = ShapeData::of(*host_.shape).prepared.core();
      if (core.is_half_space()) return;
      sample(to_world(host_.pose, core.centre), true);
    }
    if (pair_.meeting && pair_.meeting->volume > 0) sample(pair_.meeting->centroid, true);
    if (record_.cells_left == 0) return close(infinity);
    add_region(reach);
    run();
    // Peaks that are no deeper were passed over.
    if (seeks_peaks_ && host_.walls) close(goal() - 2 * slack_);
  }

  // For a host that is a mesh.
  bool finds_middle(double upper) {
    seeks_peaks_ = seeks_middle_ = true;
    ceiling_ = std::min(ceiling_, upper + 4 * slack_);
    if (upper <= goal() || is_over()) return false;
    add_region(std::min(ceiling_, upper));
    run();
    return has_middle_ || record_.cells_left == 0;
  }

  // No point of the intruder is deeper in the host, unless the record is decided.
  [[nodiscard]] double upper() const {
    return ceiling_ <= goal() ? ceiling_ : std::min(upper_, ceiling_);
  }

 private:
  [[nodiscard]] double goal() const {
    return seeks_middle_ ? std::max(4 * slack_, record_.negligible) : record_.goal();
  }
  [[nodiscard]] bool is_over() const {
    return ceiling_ <= goal() || record_.is_decided() || has_middle_;
  }

  void close(double bound) { upper_ = std::max(upper_, bound); }

  void search_whole_facets(const Mesh& mesh) {
    const std::vector<std::uint32_t> facets = facets_meeting(mesh, intruder_.pose, pair_.bounds);
    const PlacedFacets<3> placed = place(mesh, intruder_.pose);
    search_pieces(facets.size(), [&](std::size_t i) {
      const auto [a, b, c] = placed.corners(facets[i]);
      pieces_.push_back({{a, b, c}});
    });
  }

  // `add_pieces(i)` puts those of the i-th facet in `pieces_`.
  template <class AddPieces>
  void search_pieces(std::size_t count, const AddPieces& add_pieces) {
    std::optional<Wall> wall;
    const std::size_t stride = record_.cells_left == 0 ? count : count / 16 + 4;
    for (std::size_t i = count / 2 % std::max<std::size_t>(stride, 1); i < count && !is_over();
         i += stride) {
      add_pieces(i);
      if (!pieces_.empty()) wall = sample(pieces_.back().middle(), false).wall;
      pieces_.clear();
    }
    if (count > 0 && record_.cells_left == 0) return close(infinity);
    for (std::size_t i = 0; i < count && !is_over(); ++i) {
      add_pieces(i);
      while (!pieces_.empty()) {
        cancellation_point(++serial_);
        FacetPiece piece = pieces_.back();
        pieces_.pop_back();
        if (piece.beside != no_facet) wall = host_.walls->wall(piece.beside);
        if (!wall) wall = sample(piece.middle(), false).wall;
        cover(piece, *wall);
      }
    }
    run();
  }

  // Neighbours mostly share a wall, or have walls that are neighbours. What no wall nearby bounds
  // well enough is left to the best-first search.
  void cover(FacetPiece& piece, Wall& wall) {
    double bound = infinity;
    for (bool is_probed = false;;) {
      const auto distance = [&](const Vec3& corner) { return wall.distance(corner); };
      bound = std::min(bound, piece.greatest(distance));
      if (bound <= goal()) return close(bound);
      const Vec3 middle = piece.middle();
      const bool is_near = distance(middle) <= goal();
      if ((is_near && cut_at_fences(piece, wall)) || step_nearer(wall, middle)) continue;
      if (is_probed || (is_near && !host_.shape)) break;
      const DepthProbe probe = sample(middle, false, std::abs(distance(middle)));
      const auto offset = [&](const Vec3& corner) { return squared_norm(corner - middle); };
      bound = std::min(bound, probe.depth + std::sqrt(piece.greatest(offset)));
      wall = probe.wall;
      is_probed = true;
    }
    const Wall* kept = &walls_.emplace_back(wall);
    for (std::size_t i = 2; i < piece.count; ++i) {
      const SimplexCell part = {{piece.points[0], piece.points[i - 1], piece.points[i]}};
      add_part({part, bound, {kept}, 1}, part);
    }
  }

  // Keeps what is over the wall, where its distance is linear, and leaves the rest to its
  // neighbours.
  bool cut_at_fences(FacetPiece& piece, const Wall& wall) {
    if (!host_.walls || wall.normal == Vec3{} || wall.size() < 2 * goal()) return false;
    const std::size_t before = pieces_.size();
    for (std::size_t edge = 0; edge < 3; ++edge) {
      if (const std::optional<FacetPiece> rest = piece.cut_off(wall.fence(edge), slack_ / 2))
        pieces_.emplace_back(*rest).beside = host_.skin->facet_across(wall.facet, edge);
    }
    return pieces_.size() > before;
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
    // In a plump region, a long list of rivals costs more than it spares.
    const bool is_thin = seeks_middle_ || size > 16 * reach_;
    if (seeks_peaks_ && host_.walls &&
        (is_thin || pair_.meeting->facets[1 - side_].size() < few_facets)) {
      root.rivals = std::make_shared<const std::vector<std::uint32_t>>(possible_rivals());
      if (root.rivals->empty()) return;
    }
    for (const SimplexCell& simplex : pair_.cells()) {
      root.simplex = simplex;
      push(root);
    }
  }

  [[nodiscard]] SoughtPeaks sought() const {
    return seeks_middle_ ? SoughtPeaks{wall_taper / 2} : SoughtPeaks{0x1p-10, goal() - 2 * slack_};
  }

  // Ascending: the host's facets that can be nearest to a peak in the intruder.
  [[nodiscard]] std::vector<std::uint32_t> possible_rivals() const {
    static const Pose unmoved;
    const Skin& skin = *host_.skin;
    const double depth = ceiling_ * (1 + 0x1p-7) + 4 * slack_;
    std::vector<std::uint32_t> facets = opposed_facets(
        skin,
        pair_.meeting ? skin.facets_about(grown(pair_.meeting->own_bounds[1 - side_], reach_))
                      : facets_meeting(*skin.mesh, host_.pose, grown(pair_.bounds, reach_)),
        depth, sought());
    if (facets.empty()) return facets;
    std::vector<std::uint32_t> met =
        pair_.meeting ? pair_.meeting->facets[1 - side_] : std::vector<std::uint32_t>{};
    std::ranges::sort(met);
    const auto is_far = [&](std::uint32_t facet) {
      if (std::ranges::binary_search(met, facet)) return false;
      const Corners<3> corners = host_.walls->corners(facet);
      if (intruder_.walls) return !intruder_.walls->reaches(corners, reach_);
      return compare_distance({TriangleCore({corners}), unmoved},
                              {*intruder_.shape, intruder_.pose}, reach_) > 0;
    };
    if (std::erase_if(facets, is_far) == 0) return facets;
    return opposed_facets(skin, std::move(facets), depth, sought());
  }

  void push(DepthCell cell) {
    cell.serial = ++serial_;
    queue_.push(std::move(cell));
  }

  void run() {
    for (; !queue_.empty() && queue_.top().bound > goal(); --record_.cells_left) {
      if (record_.cells_left == 0 || is_over()) break;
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
    DepthProbe probe =
        is_within_host_ ? host_.probe_within(point, reach) : host_.probe(point, reach);
    // The fans over the holes of a skin may cross it, and then its pieces are not to be trusted.
    if (is_within_host_ && probe.depth > record_.best.lower && winding_at(*host_.walls, point) <= 0)
      probe.depth = -probe.depth;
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

  void examine(DepthCell& cell) {
    const bool is_solid = cell.simplex.count == 4;
    const Vec3 centroid = cell.simplex.centroid();
    const double radius = cell.simplex.radius_about(centroid);
    const double reach =
        cell.wall_count > 0 ? std::abs(cell.walls[0]->distance(centroid)) : infinity;
    const DepthProbe middle = sample(centroid, is_solid, reach);
    cell.bound = std::min(cell.bound, middle.depth + radius);
    add_wall(cell, middle.wall);
    cell.tighten();
    if (cell.bound <= goal()) return close(cell.bound);
    if (seeks_middle_ && middle.depth - radius > reach_) return;
    if (is_solid && seeks_peaks_ && !seeks_middle_ && lacks_peak(cell, middle, radius)) return;
    const DepthProbe own = is_solid ? probe_if_outside(centroid) : DepthProbe{};
    if (own.depth < -radius - slack_) return;
    if (cell.rivals && !narrow_rivals(cell, centroid, radius, middle.depth)) return;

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
      cell.tighten();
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
    cell.tighten();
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

  // As `face_one_way`, for the directions from the facets, which turn by little within a small
  // cell.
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

  // False if the cell holds no peak. A rival is out if, all over the cell, its plane is farther
  // than a nearest facet can be.
  bool narrow_rivals(DepthCell& cell, const Vec3& centroid, double radius, double depth) const {
    const SimplexCell& simplex = cell.simplex;
    const double deepest =
        std::min(cell.bound, ceiling_) * (seeks_middle_ ? 1 + 0x1p-7 : 1) + slack_;
    const double reach = std::min(deepest + radius, std::abs(depth) + 2 * radius + slack_);
    const auto distances = cell.wall_distances();
    std::vector<std::uint32_t> near;
    near.reserve(cell.rivals->size());
    for (const std::uint32_t facet : *cell.rivals) {
      const Wall rival = host_.walls->wall(facet);
      CornerValues depths;
      for (std::size_t i = 0; i < 4; ++i) depths[i] = -rival.plane().height(simplex.points[i]);
      const double gap = std::max(std::ranges::min(depths), -std::ranges::max(depths));
      const auto outruns = [&](const CornerValues& other) {
        return std::ranges::equal(other, depths,
                                  [&](double a, double b) { return a < b - slack_; });
      };
      if (gap <= deepest && rival.distance(centroid) <= reach &&
          std::ranges::none_of(std::span(distances).first(cell.wall_count), outruns))
        near.push_back(facet);
    }
    const bool is_same = near.size() == cell.rivals->size();
    if ((!is_same && hold_no_peak(*host_.skin, near, sought())) ||
        lie_one_way(near, centroid, radius))
      return false;
    if (!is_same) cell.rivals = std::make_shared<const std::vector<std::uint32_t>>(std::move(near));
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
    if (depth <= goal()) return false;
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
  // Bounds on the depth: of the whole common region, and of the cells that are done with.
  double ceiling_;
  double upper_ = 0;
  std::vector<FacetPiece> pieces_;
  std::priority_queue<DepthCell> queue_;
  std::deque<Wall> walls_;
  std::size_t serial_ = 0;
  double deepest_anywhere_ = 0;
  double reach_ = 0;
  double finest_ = 0;
  bool is_within_host_ = false;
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
  return std::max(record.best.lower, search.upper()) > threshold + 2 * pair.rounding;
}

}  // namespace

Intrusion intrusion_of(const OverlappingPair& pair, const OverlapOptions& options,
                       double threshold) {
  DepthRecord record = {
      {}, options.precision, threshold, pair.rounding, options.most_cells, options.negligible};
  std::array searches = {DepthSearch(pair, 0, record), DepthSearch(pair, 1, record)};
  // Facets that lie flush could take all the cells, and the deepest point be inside.
  const std::size_t kept = options.most_cells / 4;
  record.cells_left -= kept;
  for (DepthSearch& search : searches) search.sample_by_boxes();
  for (DepthSearch& search : searches) search.search_facets();
  record.cells_left += kept;
  for (DepthSearch& search : searches) search.search_inside();
  Intrusion& found = record.best;
  found.upper = std::max(searches[0].upper(), searches[1].upper());
  // No point of the region is deeper in a bounded body than half its width.
  double widest = 0;
  for (const DepthField& body : pair.bodies)
    widest = std::max(widest, max_abs(body.bounds.max - body.bounds.min) / 2);
  found.upper = std::max(record.is_decided() ? widest : std::min(found.upper, widest), found.lower);
  return found;
}

bool reaches_middle_of_wall(const OverlappingPair& pair, double upper, double negligible) {
  return std::ranges::any_of(std::array<std::size_t, 2>{0, 1}, [&](std::size_t host) {
    if (pair.bodies[host].shape) return reaches_middle_of_shape(pair, host, upper);
    DepthRecord record = {{}, 0, infinity, pair.rounding, OverlapOptions{}.most_cells, negligible};
    return DepthSearch(pair, 1 - host, record).finds_middle(upper);
  });
}

}  // namespace abut::detail
