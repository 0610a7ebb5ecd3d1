#include "tree/hull_bound.hpp"

namespace abut::detail {
namespace {

constexpr int most_frames = 3;
constexpr int most_gjk_steps = 8;

// Within this angle of a frame's z, a direction would gain nothing from a frame of its own.
constexpr double settled_tilt = 0x1p-20;

// GJK for the shortest way from one hull to another. A way is a corner of `b` less one of
// `a`, and is kept without the rise from one origin to the other.
class WaySearch {
 public:
  WaySearch(const SeenHull& a, const SeenHull& b, const Matrix3& frame,
            const DoubleDouble& squared_z)
      : a_(a),
        b_(b),
        span_(b.origin - a.origin),
        shift_{dot(frame[0], span_), dot(frame[1], span_), 0},
        rise_(b.level - a.level),
        squared_z_(squared_z) {}

  // Ends once a direction shows more than `reach`, or none can show more than the last.
  void run(double reach) {
    const double lead =
        (rise_ - DoubleDouble{reach}).high - reach * (squared_z_ - DoubleDouble{1}).high / 2;
    double most_surplus = -infinity;
    for (int step = 0; step < most_gjk_steps; ++step) {
      const Vec3 unit = nearest_.direction;
      const Way way = lowest_way(unit);
      const double fall = unit.z > 0.5 ? (unit.x * unit.x + unit.y * unit.y) / (1 + unit.z)  //
                                       : 1 - unit.z;
      const double surplus = dot(unit, way.at) + unit.z * lead - fall * reach;
      if (surplus > most_surplus) direction_ = unit;
      most_surplus = std::max(most_surplus, surplus);
      if (surplus > 2 * epsilon * reach + 4 * height_rounding) return;
      const Vec3 gain = nearest_.at - way.at;
      const double noise = 0x1p-60 * reach + 8 * epsilon * dot(abs(unit), abs(gain) + abs(way.at));
      if (step > 0 && dot(unit, gain) <= noise) return;
      if (!add(way)) return;
    }
  }

  // The best that was found, in the frame.
  [[nodiscard]] const Vec3& direction() const { return direction_; }

  // Of a way between the hulls, to plain precision.
  [[nodiscard]] double shortest() const { return norm(whole(nearest_.at)); }

  [[nodiscard]] std::uint32_t wider_side() const {
    const auto widening = [&](std::size_t i) { return ways_[nearest_.simplex.ways[i]].widening; };
    const double rest = 1 - nearest_.s - nearest_.t;
    return rest * widening(0) + nearest_.s * widening(1) + nearest_.t * widening(2) > 0 ? 1 : 0;
  }

  [[nodiscard]] double bound() const {
    const Vec3& unit = direction_;
    const double tilt = std::abs(unit.x) + std::abs(unit.y);
    const double rest = dot(unit, shift_) - plain_rounding * tilt * max_abs(span_);
    const DoubleDouble gap = DoubleDouble{unit.z} * rise_ + DoubleDouble{rest} -
                             exact_sum(a_.safe_reach(unit), b_.safe_reach(-unit));
    const DoubleDouble square =
        exact_product(unit.z, unit.z) * squared_z_ +
        DoubleDouble{unit.x * unit.x + unit.y * unit.y + plain_rounding * tilt};
    return slant(gap, square, 0);
  }

 private:
  struct Way {
    Vec3 at;
    // How much wider `b` is there than `a`.
    double widening;
  };

  struct Simplex {
    std::array<std::uint8_t, 3> ways;
    std::uint8_t count;
  };

  // The shortest way in a simplex.
  struct Nearest {
    Vec3 at;
    Vec3 direction = {0, 0, 1};
    Simplex simplex = {};
    // The weights of the second corner and of the third.
    double s = 0;
    double t = 0;
    // Its squared length less the rise's.
    double excess = infinity;
  };

  [[nodiscard]] Vec3 whole(const Vec3& at) const { return {at.x, at.y, at.z + rise_.high}; }

  [[nodiscard]] Way lowest_way(const Vec3& direction) const {
    const SeenHull::Corner& from = a_.furthest(direction);
    const SeenHull::Corner& to = b_.furthest(-direction);
    return {to.at - from.at + shift_, to.width - from.width};
  }

  // False if the hulls meet. Lengths may differ by less than can be seen where directions do not,
  // so the larger of two equal simplices wins.
  bool add(const Way& way) {
    ways_[way_count_] = way;
    const std::uint8_t last = way_count_++;
    const auto [old, count] = nearest_.simplex;
    nearest_.excess = infinity;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j) try_triangle({{last, old[i], old[j]}, 3});
    }
    if (count != 2 || nearest_.excess == infinity) {
      for (std::size_t i = 0; i < count; ++i) try_edge({{last, old[i], last}, 2});
    }
    if (nearest_.excess == infinity) offer({{last, last, last}, 1}, 0, 0, whole(way.at));
    const double square = squared_norm(nearest_.direction);
    if (!(square > 0x1p-900)) return false;
    nearest_.direction = 1 / std::sqrt(square) * nearest_.direction;
    return true;
  }

  static bool is_weight(double part, double all) {
    return part >= -0x1p-40 * all && part <= (1 + 0x1p-40) * all && all > 0x1p-900;
  }

  void try_edge(const Simplex& simplex) {
    const Vec3 start = whole(corner(simplex, 0));
    const Vec3 edge = corner(simplex, 1) - corner(simplex, 0);
    const double square = squared_norm(edge);
    const double part = -dot(start, edge);
    if (is_weight(part, square)) offer(simplex, part / square, 0, across(start, edge));
  }

  void try_triangle(const Simplex& simplex) {
    const Vec3 start = whole(corner(simplex, 0));
    const Vec3 u = corner(simplex, 1) - corner(simplex, 0);
    const Vec3 v = corner(simplex, 2) - corner(simplex, 0);
    const Vec3 normal = cross(u, v);
    const Vec3 lever = cross(start, normal);
    const double square = squared_norm(normal);
    const double s = dot(v, lever);
    const double t = -dot(u, lever);
    if (!is_weight(s, square) || !is_weight(t, square) || !is_weight(s + t, square)) return;
    offer(simplex, s / square, t / square, dot(normal, start) < 0 ? -normal : normal);
  }

  void offer(const Simplex& simplex, double s, double t, const Vec3& direction) {
    const Vec3& first = corner(simplex, 0);
    const Vec3 at = first + s * (corner(simplex, 1) - first) + t * (corner(simplex, 2) - first);
    const double excess = at.x * at.x + at.y * at.y + at.z * (at.z + 2 * rise_.high);
    if (excess + 0x1p-40 * std::abs(excess) < nearest_.excess)
      nearest_ = {at, direction, simplex, s, t, excess};
  }

  [[nodiscard]] const Vec3& corner(const Simplex& simplex, std::size_t i) const {
    return ways_[simplex.ways[i]].at;
  }

  const SeenHull& a_;
  const SeenHull& b_;
  Vec3 span_;
  Vec3 shift_;
  DoubleDouble rise_;
  DoubleDouble squared_z_;
  std::array<Way, most_gjk_steps> ways_ = {};
  std::uint8_t way_count_ = 0;
  Nearest nearest_;
  Vec3 direction_ = {0, 0, 1};
};

Vec3 nearest_axis(const Vec3& a) {
  const double most = max_abs(a);
  if (std::abs(a.x) == most) return {a.x / most, 0, 0};
  return std::abs(a.y) == most ? Vec3{0, a.y / most, 0} : Vec3{0, 0, a.z / most};
}

// If z is a coordinate axis, the kernel never answers less than the rounded gap along it.
double gap_along_z(const SeenHull& a, const SeenHull& b) {
  const double gap = b.level.high - a.level.high;
  const bool origins_lead = a.safe_reach({0, 0, 1}) <= 0 && b.safe_reach({0, 0, -1}) <= 0;
  return origins_lead && gap > least_exact_height ? gap : 0;
}

}  // namespace

bool HullBound::pay_for(std::size_t side, std::uint32_t box) {
  const BoxTree& tree = meshes_[side]->placed.tree;
  std::int64_t facets = 1;
  for (std::uint32_t node = tree.child(box); node != 0; node = tree.child(node * node_width))
    facets *= tree.boxes_in(node).last - tree.boxes_in(node).first;
  if (facets > credit_) return false;
  credit_ -= facets;
  return true;
}

const Taper* HullBound::taper_of(std::size_t side, std::uint32_t box) {
  auto known = tapers_[side].find(box);
  if (known == tapers_[side].end()) {
    if (!pay_for(side, box)) return nullptr;
    known = tapers_[side].emplace(box, fit_taper(*meshes_[side], box, scale_)).first;
  }
  return known->second ? &*known->second : nullptr;
}

void HullBound::aim(const Vec3& direction) {
  if (direction == aimed_) return;
  aimed_ = direction;
  ++aim_count_;
  const Vec3 z = normalized(direction);
  const Vec3 x = perpendicular(z);
  frame_ = {x, cross(z, x), z};
  squared_z_ = wide_dot(z, z);
}

const SeenHull* HullBound::hull_of(std::size_t side, std::uint32_t box) {
  Seen& seen = seen_[side][box % seen_[side].size()];
  if (seen.box == box && seen.aim == aim_count_) return &seen.hull;
  const BoxTree& tree = meshes_[side]->placed.tree;
  if (tree.child(box) == 0) {
    Corners<3> facet = meshes_[side]->corners(tree.least_facet(box));
    for (Vec3& corner : facet) corner = scale_ * corner;
    seen.hull.see(facet, frame_, side == 0 ? 1 : -1);
  } else if (const Taper* taper = taper_of(side, box)) {
    seen.hull.see(*taper, frame_);
  } else {
    return nullptr;
  }
  seen.box = box;
  seen.aim = aim_count_;
  return &seen.hull;
}

// Sees the part of a group that is within `aside` of the other hull along its axis, if that part is
// short.
bool HullBound::cut_to_crossing(std::size_t side, const BoxIndices& boxes, double aside,
                                SeenHull& section) {
  const std::uint32_t box = boxes[side];
  const Taper& taper = *taper_of(side, box);
  const SeenHull& other = *hull_of(1 - side, boxes[1 - side]);
  const Vec3 axis = frame_ * taper.axes[0];
  const double shift = dot(taper.axes[0], other.origin - taper.origin);
  const double from = shift - other.safe_reach(-axis) - aside;
  const double to = shift + other.safe_reach(axis) + aside;
  if (4 * (to - from) > taper.ends[1].along - taper.ends[0].along) return false;
  auto known = profiles_[side].find(box);
  if (known == profiles_[side].end()) {
    if (!pay_for(side, box)) return false;
    known = profiles_[side].emplace(box, fit_profile(taper, *meshes_[side], box, scale_)).first;
  }
  section.see(section_of(taper, known->second, from, to), frame_);
  return true;
}

// A bound from the parts where bundles cross. Any two points of the whole are `gap` apart along
// `direction`, so two that are also far enough apart along a bundle's axis are beyond `reach`.
double HullBound::between_sections(const BoxIndices& boxes, const Vec3& direction, double gap,
                                   double reach) {
  std::array<SeenHull, 2> sections;
  std::array hulls = {hull_of(0, boxes[0]), hull_of(1, boxes[1])};
  bool is_cut = false;
  for (const std::size_t side : {0, 1}) {
    if (meshes_[side]->placed.tree.child(boxes[side]) == 0) continue;
    const double skew = std::abs(dot(direction, taper_of(side, boxes[side])->axes[0])) + 0x1p-40;
    const double aside = std::sqrt(std::max(reach * reach * (1 + skew) - gap * gap, 0.0)) + 0x1p-40;
    if (!cut_to_crossing(side, boxes, aside, sections[side])) continue;
    hulls[side] = &sections[side];
    is_cut = true;
  }
  if (!is_cut) return 0;
  WaySearch search(*hulls[0], *hulls[1], frame_, squared_z_);
  search.run(reach);
  return search.bound();
}

std::optional<HullGap> HullBound::between(const BoxIndices& boxes, const Vec3& guess,
                                          double reach) {
  const double scaled_reach = std::min(scale_ * reach, 8.0);
  HullGap gap = {0, guess == Vec3{} ? Vec3{0, 0, 1} : guess};
  double last_bound = 0;
  for (int pass = 0; pass < most_frames; ++pass) {
    aim(gap.direction);
    const SeenHull* a = hull_of(0, boxes[0]);
    const SeenHull* b = a != nullptr ? hull_of(1, boxes[1]) : nullptr;
    if (b == nullptr) return std::nullopt;
    WaySearch search(*a, *b, frame_, squared_z_);
    search.run(scaled_reach);
    const Vec3& found = search.direction();
    last_bound = search.bound();
    gap = {std::max(gap.bound, last_bound / scale_), transposed_times(frame_, found),
           search.wider_side()};
    if (gap.bound > reach || search.shortest() < scaled_reach - plain_rounding ||
        std::abs(found.x) + std::abs(found.y) < settled_tilt * found.z)
      break;
  }
  if (gap.bound < reach && reach > 0x1p-900 && last_bound > (1 - settled_tilt) * scaled_reach) {
    const double near = between_sections(boxes, gap.direction, last_bound, scaled_reach) / scale_;
    // The rest is only known to be beyond `reach`.
    gap.bound = std::max(gap.bound, std::min(near, std::nextafter(reach, infinity)));
  }
  // A gap halfway between two doubles rounds either way, which only an axis can tell.
  if (gap.bound < reach && gap.bound >= (1 - 2 * epsilon) * reach) {
    const Vec3 axis = nearest_axis(gap.direction);
    if (dot(axis, gap.direction) > 1 - settled_tilt) {
      aim(axis);
      gap.bound =
          std::max(gap.bound, gap_along_z(*hull_of(0, boxes[0]), *hull_of(1, boxes[1])) / scale_);
    }
  }
  return gap;
}

}  // namespace abut::detail
