#include "body/hole_cells.hpp"

#include <deque>
#include <queue>

#include "abut/probes.hpp"
#include "solid/placed_solid.hpp"

namespace abut::detail {
namespace {

constexpr std::size_t most_hole_cells = 20'000;

/// Smaller cells than this share of the whole are not kept, which bounds the memory.
constexpr double least_kept_cell = 1.0 / 1024;

/// The inside begins between these winding numbers.
constexpr double last_outside = 0.5 + winding_margin - 0x1p-30;
constexpr double first_inside = 0.5 + winding_margin + 0x1p-30;

// At most `limit`, and negative in a shape.
double distance_to_surface(BodyRef body, const Pose& pose, const Vec3& point, double limit) {
  if (body.mesh) return PlacedSolid(*body.mesh, pose).nearest_facet(point, limit).reach;
  return std::min(closest_surface_point(body, pose, point).signed_distance, limit);
}

}  // namespace

HoleCells::HoleCells(const Mesh& mesh)
    : mesh_(mesh),
      rounding_(0x1p-40 * max_abs(mesh.bounds())),
      root_{grown(Solid::of(mesh).open_bounds, rounding_)} {}

double HoleCells::radius_of(const Bounds& box) const {
  return safe_norm(box.max - box.min) / 2 + rounding_;
}

bool HoleCells::may_end_in(const Bounds& box) const {
  static const Pose unmoved;
  const PlacedSolid placed(mesh_, unmoved);
  const Border& border = placed.solid().border;
  const Vec3 middle = centre(box);
  const double radius = radius_of(box);
  const auto [low, high] = border.range(placed, middle, radius);
  if (!(high - low < 1)) return true;
  if (std::floor(high - last_outside) >= low - first_inside) {
    // Away from the facets the whole number is known, and only the step from 0 to 1 matters.
    if (high - low > 0.25 || placed.nearest_facet(middle, radius).is_found()) return true;
    return !(placed.sides_of(beside(middle)).winding < 0);
  }
  // The inside also ends at the open lump's box, beyond which a ray crosses nothing.
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto& [side, way] : {std::pair(&Bounds::min, -1), std::pair(&Bounds::max, 1)}) {
      const double wall = coordinate(root_.box.*side, axis);
      if (coordinate(box.*side, axis) != wall) continue;
      const FacePoint beyond = beside(with_coordinate(middle, axis, wall), axis, way);
      if (!(border.winding(placed, beyond, 0) < first_inside)) return true;
    }
  }
  return false;
}

std::vector<HoleCells::Cell> HoleCells::parts_of(const Bounds& box) const {
  const Vec3 size = box.max - box.min;
  std::vector<Bounds> boxes = {box};
  for (int axis = 0; axis < 3; ++axis) {
    if (2 * coordinate(size, axis) < max_abs(size)) continue;
    const double middle = coordinate(centre(box), axis);
    for (std::size_t i = boxes.size(); i-- > 0;) {
      boxes.push_back({with_coordinate(boxes[i].min, axis, middle), boxes[i].max});
      boxes[i].max = with_coordinate(boxes[i].max, axis, middle);
    }
  }
  std::erase_if(boxes, [&](const Bounds& part) { return !may_end_in(part); });
  std::vector<Cell> parts(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) parts[i].box = boxes[i];
  return parts;
}

HoleCells::Room HoleCells::room(const Pose& pose, BodyRef other, const Pose& other_pose,
                                double limit, double finest) const {
  struct Visit {
    double gap;
    std::size_t serial;
    const Cell* cell;

    bool operator<(const Visit& later) const {
      return std::tie(later.gap, later.serial) < std::tie(gap, serial);
    }
  };
  std::priority_queue<Visit> queue;
  std::deque<std::vector<Cell>> passing;
  std::size_t work = 0;
  const auto offer = [&](const Cell& cell) {
    const double radius = radius_of(cell.box);
    const Vec3 point = to_world(pose, centre(cell.box));
    const double distance = distance_to_surface(other, other_pose, point, limit + radius);
    if (distance < limit + radius) queue.push({distance - radius, work, &cell});
    // This much is known to do, so that farther cells need not be measured.
    if (distance >= 2 * radius) limit = std::min(limit, distance - radius);
    ++work;
  };
  for (offer(root_); !queue.empty();) {
    const auto [gap, serial, cell] = queue.top();
    queue.pop();
    const double radius = radius_of(cell->box);
    if (gap >= std::min(limit, radius)) return {std::min(gap, limit), work};
    if (radius <= std::max(finest, 4 * rounding_) || work > most_hole_cells) return {0, work};
    const auto open = [this, box = cell->box] { return parts_of(box); };
    const bool is_kept = radius > least_kept_cell * radius_of(root_.box);
    for (const Cell& part : is_kept ? cell->parts.get(open) : passing.emplace_back(open()))
      offer(part);
  }
  return {limit, work};
}

}  // namespace abut::detail
