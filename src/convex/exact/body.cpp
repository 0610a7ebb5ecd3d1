#include "convex/exact/body.hpp"

#include <algorithm>
#include <array>

#include "math/vec.hpp"

namespace abut::detail::exact {
namespace {

using Span = Skeleton::Span;

bool is_positive(Real x, Effort effort) {
  return effort == Effort::exact ? sign(x) > 0 : x.evident_sign() >= 0 && !x.is(0);
}

}  // namespace

Body::Body(Reals& reals, const Solid& posed, bool is_mirrored, double unit)
    : solid(posed),
      skeleton(posed),
      reals_(reals),
      is_mirrored_(is_mirrored),
      unit_(unit),
      rotation_(posed.rotation(reals)) {
  if (is_mirrored) {
    for (RealVec& row : rotation_.rows) row = -row;
  }
  axis_ = solid.axis.real(reals, unit_scale(max_abs(solid.axis.rounded)));
  axis_length_ = reals.number(1);
  if (solid.length.rounded != 0 || (skeleton.has_disc && skeleton.disc_axis == Span::along_axis)) {
    const auto [length, factor] = reals.adjoin_sqrt(squared_norm(axis_));
    axis_ = factor * axis_;
    axis_length_ = length;
  }
  weight = rotation_.weight * axis_length_;
}

void Body::clear_denominator(Real other_weight) {
  other_weight_ = other_weight;
  const Real radius = solid.radius.real(reals_, unit_);
  const Real reach = radius * other_weight;
  ball = solid.anatomy.has_ball ? reach * weight : reals_.number(0);
  if (!skeleton.has_disc) return;

  const bool is_slab = skeleton.disc_axis == Span::along_y;
  disc = {.axis = rotation_.to_world(direction(skeleton.disc_axis)),
          .axis_length = is_slab ? rotation_.weight : weight,
          .radius = reach * weight,
          .reach = is_slab ? reach * axis_length_ : reach};
  if (!skeleton.has_apex) return;

  const double scale = unit_scale(std::max(solid.radius.rounded, solid.length.rounded));
  slope.radius = solid.radius.real(reals_, scale);
  slope.height = solid.length.real(reals_, scale);
  slope.slant = sqrt(square(slope.radius) + square(slope.height));
}

RealVec Body::direction(Span span) const {
  if (span == Span::along_axis) return axis_;
  return {reals_.number(0), reals_.number(1), reals_.number(0)};
}

RealVec Body::up() const { return rotation_.to_world(direction(Span::along_y)); }

FractionVec Body::in_own_frame(const FractionVec& world) const {
  const RealVec local = rotation_.to_local(world.numerator);
  return {is_mirrored_ ? -local : local, rotation_.weight * world.denominator};
}

FractionVec Body::own_support(Index vertex, const RealVec& n) const {
  const RealVec centre = local_vertex(vertex);
  const Real per = unit_ * axis_length_;
  if (!skeleton.is_rim(vertex) && ball.is(0)) return {centre, per};
  RealVec outward = rotation_.to_local(n);
  if (skeleton.is_rim(vertex)) outward = reject(outward, direction(skeleton.disc_axis));
  const Real length = norm(outward);
  const Real radius = solid.radius.real(reals_, unit_) * axis_length_;
  return {length * centre + radius * outward, length * per};
}

RealVec Body::across() const { return rotation_.to_world(cross(direction(Span::along_y), axis_)); }

RealVec Body::local_vertex(Index index) const {
  if (solid.topology != nullptr) return solid.vertex(index).real(reals_, unit_);
  const Real zero = reals_.number(0);
  RealVec sum = {zero, zero, zero};
  for (Index i = 0; i < skeleton.span_count; ++i) {
    const double side = (index >> i & 1) != 0 ? 1 : -1;
    const Real reach = skeleton.spans[i] == Span::along_axis
                           ? side / 2 * solid.length.real(reals_, unit_)
                           : side * solid.half_thickness.real(reals_, unit_) * axis_length_;
    sum = sum + reach * direction(skeleton.spans[i]);
  }
  return sum;
}

RealVec Body::vertex(Index index) const {
  return other_weight_ * rotation_.to_world(local_vertex(index));
}

RealVec Body::local_edge(Index from, Index to) const {
  if (solid.topology != nullptr) return local_vertex(to) - local_vertex(from);
  const RealVec forward = direction(skeleton.span_between(from, to));
  return to > from ? forward : -forward;
}

bool Body::is_side(const Site& ridge) const {
  return skeleton.has_disc && !skeleton.has_apex &&
         skeleton.span_between(ridge.vertex, ridge.other) == skeleton.disc_axis;
}

bool Body::has_branches(const Site& ridge) const {
  return skeleton.has_disc && !skeleton.has_apex && !is_side(ridge);
}

Ridge Body::ridge(const Site& site) const {
  if (skeleton.has_apex) return {disc.axis, vertex(1), reals_.number(0), true};
  if (is_side(site)) return {disc.axis, vertex(site.vertex), disc.radius};

  RealVec edge = local_edge(site.vertex, site.other);
  if (solid.topology != nullptr) {
    // An axis of length near 1 keeps the roots along the ridge apart.
    const double length =
        max_abs(solid.vertex(site.other).rounded - solid.vertex(site.vertex).rounded);
    if (length != 0) edge = unit_scale(unit_ * length) * edge;
  }
  RealVec anchor = vertex(site.vertex);
  if (has_branches(site)) {
    const Real reach = solid.radius.real(reals_, unit_) * other_weight_;
    anchor = anchor + (site.branch != 0 ? reach : -reach) * across();
  }
  return {rotation_.to_world(edge), anchor, reals_.number(0)};
}

RealVec Body::normal(const Site& site) const {
  if (solid.anatomy.is_half_space) return rotation_.to_world(axis_);
  if (site.kind == Site::Kind::cap) return site.branch != 0 ? disc.axis : -disc.axis;
  const std::span<const Index> corners = skeleton.face(site.vertex);
  return rotation_.to_world(
      cross(local_edge(corners[0], corners[1]), local_edge(corners[1], corners[2])));
}

RealVec Body::representative(const RealVec& axis) const {
  const auto& [first, second, third] = rotation_.rows;
  const RealVec from_x = reject({first.x, second.x, third.x}, axis);
  return is_zero(from_x) ? RealVec{first.z, second.z, third.z} : from_x;
}

int Body::apex_side(const RealVec& n, Effort effort) const {
  const auto side_of = [&](Real x) { return effort == Effort::exact ? sign(x) : x.evident_sign(); };
  const Real along = dot(n, disc.axis);
  const int steepness = side_of(square(slope.height * along) -
                                square(slope.radius) * squared_norm(cross(n, disc.axis)));
  if (steepness < 0) return -1;
  const int side = side_of(along);
  return side > 0 ? steepness : side;
}

bool Body::supports(const Site& site, const RealVec& n, Effort effort) const {
  const bool is_cell = site.kind == Site::Kind::cell;
  if (skeleton.has_apex) {
    if (!is_cell) return true;
    const int side = apex_side(n, effort) * (site.vertex == 1 ? 1 : -1);
    if (side < (effort == Effort::exact ? 1 : 0)) return false;
  } else {
    const RealVec local = rotation_.to_local(n);
    for (const Index neighbour : skeleton.neighbours(site.vertex)) {
      if (!is_cell && neighbour == site.other) continue;
      const Reals::Scope scope(reals_);
      if (!is_positive(dot(local, local_edge(neighbour, site.vertex)), effort)) return false;
    }
  }
  if (is_cell) {
    return effort == Effort::doubles || !skeleton.is_rim(site.vertex) ||
           !is_zero(cross(n, disc.axis));
  }
  return !has_branches(site) ||
         is_positive(dot(n, site.branch != 0 ? across() : -across()), effort);
}

Index Body::highest_vertex(const RealVec& n, Index start) const {
  const Reals::Scope scope(reals_);
  if (skeleton.has_apex) return apex_side(n, Effort::exact) > 0 ? 1 : 0;
  const RealVec local = rotation_.to_local(n);
  const auto rises = [&](Index neighbour) {
    const Reals::Scope step(reals_);
    return sign(dot(local, local_edge(start, neighbour))) > 0;
  };
  for (;;) {
    const std::span<const Index> around = skeleton.neighbours(start);
    const auto higher = std::ranges::find_if(around, rises);
    if (higher == around.end()) return start;
    start = *higher;
  }
}

Site Body::locate(const RealVec& n, Index highest) const {
  using Kind = Site::Kind;
  const Reals::Scope scope(reals_);
  if (skeleton.is_rim(highest) && is_zero(cross(n, disc.axis))) {
    return {.kind = Kind::cap, .branch = sign(dot(n, disc.axis)) > 0 ? 1U : 0U};
  }
  if (skeleton.has_apex) {
    return apex_side(n, Effort::exact) == 0 ? Site{Kind::ridge, 0, 1} : Site{Kind::cell, highest};
  }

  const RealVec local = rotation_.to_local(n);
  std::array<Index, 2> level{};
  std::size_t count = 0;
  for (const Index neighbour : skeleton.neighbours(highest)) {
    const Reals::Scope step(reals_);
    if (count < 2 && sign(dot(local, local_edge(highest, neighbour))) == 0) {
      level[count++] = neighbour;
    }
  }
  if (count == 0) return {Kind::cell, highest};
  if (count == 2) return {Kind::face, skeleton.face_with(highest, level[0], level[1])};
  Site site = {Kind::ridge, std::min(highest, level[0]), std::max(highest, level[0])};
  if (has_branches(site) && sign(dot(n, across())) > 0) site.branch = 1;
  return site;
}

Real Body::height(Index index, const RealVec& n) const {
  const Real centre = dot(n, vertex(index));
  if (!skeleton.is_rim(index)) return centre;
  const RealVec tangent = cross(n, disc.axis);
  return is_zero(tangent) ? centre : centre + disc.reach * norm(tangent);
}

}  // namespace abut::detail::exact
