#include "sweep/body_part.hpp"

#include <algorithm>

namespace abut::detail::sweep {
namespace {

/// More than rounding a vertex and a box's centre to single precision, in the tree's unit.
constexpr double centre_rounding = 0x1p-20;

Vec3 slot_vector(const std::array<Slots<float>, 3>& field, std::size_t slot) {
  return {field[0][slot], field[1][slot], field[2][slot]};
}

}  // namespace

BodyPart::PaddedBox::PaddedBox(const BoxTree& tree, const BoxNode& node, std::size_t slot)
    : centre(tree.centre + tree.unit * slot_vector(node.centre, slot)) {
  const Vec3 u = slot_vector(node.axis_u, slot);
  const Vec3 v = slot_vector(node.axis_v, slot);
  axes = {u, v, cross(u, v)};
  const Vec3 bare = slot_vector(node.half, slot);
  const double pad = box_rounding * (bare.x + bare.y + bare.z) + centre_rounding;
  half = tree.unit * (bare + Vec3{pad, pad, pad});
  is_flat = std::min({bare.x, bare.y, bare.z}) <= pad;
}

Vec3 BodyPart::PaddedBox::support(const Vec3& direction) const {
  const Vec3 along = axes * direction;
  return centre +
         transposed_times(axes, {std::copysign(half.x, along.x), std::copysign(half.y, along.y),
                                 std::copysign(half.z, along.z)});
}

BodyPart::BodyPart(const Body& body, PartId id) {
  if (const Shape* shape = body.shape()) {
    ConvexPiece::operator=(ConvexPiece(ShapeData::of(*shape).prepared.core()));
    radius_ = core()->reach;
    return;
  }
  if (const PointCloud* cloud = body.cloud()) {
    cloud_ = &CloudData::of(*cloud);
    become_balls(id);
    return;
  }
  mesh_ = &MeshData::of(*body.mesh());
  const BoxNode& parent = mesh_->fresh_tree().nodes[id / node_width];
  const std::size_t slot = id % node_width;
  node_ = parent.child[slot];
  facet_ = static_cast<std::size_t>(parent.least_facet[slot]);
  if (node_ == 0) {
    become_facet();
    return;
  }
  box_ = PaddedBox(mesh_->fresh_tree(), parent, slot);
  centre_ = box_.centre;
  // The axes are orthonormal only to single precision.
  radius_ = (1 + box_rounding) * safe_norm(box_.half);
}

void BodyPart::become_facet() {
  node_ = 0;
  ConvexPiece::operator=(ConvexPiece(mesh_->triangle(facet_)));
  const auto& [a, b, c] = triangle().points;
  centre_ = (a + b + c) / 3;
  radius_ = std::max({safe_norm(a - centre_), safe_norm(b - centre_), safe_norm(c - centre_)});
}

void BodyPart::become_balls(PartId id) {
  radius_ = cloud_->radius;
  if (id >= first_ball) {
    facet_ = id - first_ball;
    centre_ = cloud_->points[facet_];
    ConvexPiece::operator=(ConvexPiece(Triangle{{centre_, centre_, centre_}}));
    return;
  }
  const auto nodes = cloud_->tree.nodes().subspan(id);
  if (nodes.empty()) return;
  node_ = id + 1;
  const auto leaf = std::ranges::find_if(nodes, [](const auto& node) { return node.count > 0; });
  facet_ = cloud_->tree.items_of(*leaf)[0].index;
  const Bounds box = grown(nodes[0].box, 0x1p-50 * max_abs(nodes[0].box));
  centre_ = box_.centre = detail::centre(box);
  box_.axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  box_.half = box.max - centre_;
  radius_ += safe_norm(box_.half);
}

BodyPart BodyPart::hull(std::size_t& reads) const {
  BodyPart piece = *this;
  if (mesh_) piece.reads_ = &reads;
  return piece;
}

BodyPart BodyPart::first_facet() const {
  BodyPart piece = *this;
  if (mesh_) piece.become_facet();
  return piece;
}

Vec3 BodyPart::support(const Vec3& direction) const {
  if (!is_group()) return ConvexPiece::support(direction);
  if (!reads_) return box_.support(direction);
  Highest highest = {{}, -infinity};
  climb(node_, direction, highest);
  return highest.point;
}

void BodyPart::climb(std::uint32_t node, const Vec3& direction, Highest& highest) const {
  const BoxNode& parts = mesh_->fresh_tree().nodes[node];
  Slots<double> tops;
  tops.fill(-infinity);
  for (std::size_t slot = 0; slot < node_width; ++slot) {
    if (parts.least_facet[slot] == BoxNode::empty) continue;
    if (parts.child[slot] != 0) {
      tops[slot] = dot(PaddedBox(mesh_->fresh_tree(), parts, slot).support(direction), direction);
      continue;
    }
    ++*reads_;
    for (const std::uint32_t corner : mesh_->facets[parts.least_facet[slot]]) {
      const double height = dot(mesh_->vertices[corner], direction);
      if (height > highest.height) highest = {mesh_->vertices[corner], height};
    }
  }
  for (;;) {
    const auto slot = std::max_element(tops.begin(), tops.end()) - tops.begin();
    if (tops[slot] <= highest.height) return;
    tops[slot] = -infinity;
    climb(parts.child[slot], direction, highest);
  }
}

double BodyPart::reach_from(const Vec3& axis) const {
  const auto off_axis = [&](const Vec3& point) { return safe_norm(cross(axis, point)); };
  if (core()) {
    const auto extent = [&](const Vec3& n) {
      return std::max(dot(support(n), n), -dot(support(-n), n));
    };
    const Vec3 across = perpendicular(axis);
    return std::min(reach(), safe_norm({extent(across), extent(cross(axis, across)), 0}));
  }
  if (!is_group()) {
    const auto& [a, b, c] = triangle().points;
    return std::max({off_axis(a), off_axis(b), off_axis(c)});
  }
  const auto& [u, v, w] = box_.axes;
  const Vec3 leaning = {norm(cross(axis, u)), norm(cross(axis, v)), norm(cross(axis, w))};
  return off_axis(centre_) + std::min(radius_, dot(box_.half, leaning));
}

Vec3 BodyPart::normal() const {
  if (core()) return is_half_space() ? core()->round.axis : Vec3{};
  if (is_group()) {
    const std::array sides = {box_.half.x, box_.half.y, box_.half.z};
    return normalized(box_.axes[std::min_element(sides.begin(), sides.end()) - sides.begin()]);
  }
  const auto& [a, b, c] = triangle().points;
  const double scale = unit_scale(radius_);
  const Vec3 across = cross(scale * (b - a), scale * (c - a));
  return across == Vec3{} ? across : normalized(across);
}

}  // namespace abut::detail::sweep
