#include "convex/exact/candidates.hpp"

#include "number/polynomial.hpp"
#include "number/roots.hpp"

namespace abut::detail::exact {
namespace {

using Kind = Site::Kind;

Turn<Real> turn_at(Real x, Real y) {
  return {square(y) - square(x), 2.0 * x * y, square(y) + square(x)};
}

Turn<Polynomial> any_turn(Reals& reals) {
  const Real zero = reals.number(0);
  const Real one = reals.number(1);
  return {Polynomial::of({one, zero, -one}), Polynomial::of({zero, one + one, zero}),
          Polynomial::of({one, zero, one})};
}

RealVec in_frame(const RealVec& v, const std::array<RealVec, 3>& axes) {
  return {dot(v, axes[0]), dot(v, axes[1]), dot(v, axes[2])};
}

}  // namespace

Candidates::Candidates(const Pair& pair, CandidateSink& sink) : pair_(pair), sink_(sink) {}

bool Candidates::is_rim(std::size_t index) const {
  return sites_[index].kind == Kind::cell && body(index).skeleton.is_rim(sites_[index].vertex);
}

bool Candidates::discs_are_parallel() {
  if (!knows_hinge_) {
    knows_hinge_ = true;
    const RealVec across = cross(body(0).disc.axis, body(1).disc.axis);
    if (is_zero(across)) return true;
    const auto [length, factor] = pair_.reals.adjoin_sqrt(squared_norm(across));
    hinge_ = {factor * across, length};
    pair_.reals.keep();
  }
  return !hinge_;
}

Candidates::Frame Candidates::frame_about(std::size_t own) const {
  const Body::Disc& disc = body(own).disc;
  const auto& [across, length] = hinge_.value();  // NOLINT(bugprone-unchecked-optional-access)
  return {{cross(disc.axis, across), disc.axis_length * across, length * disc.axis},
          disc.axis_length * length};
}

void Candidates::offer_for(const std::array<Site, 2>& sites) {
  const Reals::Scope scope(pair_.reals);
  sites_ = sites;
  centre_ = pair_.offset;
  lift_ = pair_.reals.number(0);
  std::array<std::optional<Ridge>, 2> ridges;
  for (std::size_t i = 0; i < 2; ++i) {
    if (sites[i].kind == Kind::cell) {
      centre_ = centre_ + body(i).vertex(sites[i].vertex);
    } else {
      const Ridge& ridge = ridges[i].emplace(body(i).ridge(sites[i]));
      centre_ = centre_ + ridge.anchor;
      lift_ = lift_ + ridge.lift;
    }
  }
  const auto& [first, second] = ridges;
  if (first && second) return ridge_and_ridge(*first, *second);
  if (first) return ridge_and_cell(0, *first);
  if (second) return ridge_and_cell(1, *second);
  cell_and_cell();
}

void Candidates::offer(const RealVec& n, std::optional<Real> length) {
  const Reals::Scope scope(pair_.reals);
  if (!sink_.is_plausible(n, sites_)) return;
  const Real size = length ? *length : norm(n);
  Real height = dot(n, centre_) + lift_ * size;
  for (std::size_t i = 0; i < 2; ++i) {
    if (is_rim(i)) height = height + body(i).disc.reach * norm(cross(n, body(i).disc.axis));
  }
  submit({n, size, {height, size}, sites_});
}

void Candidates::submit(const Candidate& candidate) {
  if (!is_probing_) return sink_.offer(candidate);
  if (sink_.may_be_least(candidate.height)) could_count_ = true;
}

template <class Visit>
bool Candidates::for_each_useful_root(const Polynomial& form, const Visit& visit) {
  return for_each_root(form, visit, [&](Real x, Real y) {
    is_probing_ = true;
    could_count_ = false;
    visit(x, y);
    is_probing_ = false;
    return could_count_;
  });
}

template <class Visit>
void Candidates::for_each_stationary_turn(const Stationarity& equation, const Visit& visit) {
  Reals& reals = equation.along.terms[0].owner();
  const auto visit_ratio = [&](Real x, Real y) { visit(turn_at(x, y)); };
  Polynomial drift = equation.drift;
  Polynomial along = equation.along;
  // A root of both would be a double root, which is far dearer to find from the whole.
  const Polynomial shared = common_divisor(drift, along);
  if (shared.size() > 1) {
    for_each_root(shared, visit_ratio);
    drift = pseudo_quotient(drift, shared);
    along = pseudo_quotient(along, shared);
  }
  const Polynomial pull = equation.with_drift * drift + equation.with_along * along;
  Polynomial form = square(drift) * equation.spread - square(pull);
  if (shared.size() <= 1 && equation.idle.size() > 1) {
    form = pseudo_quotient(form, square(equation.idle));
  }
  if (for_each_useful_root(form, visit_ratio)) return;
  // h is constant along a loop, and a few points stand for all of it.
  for (const double x : {1.0, -1.0, 0.5}) visit_ratio(reals.number(x), reals.number(1));
}

void Candidates::ridge_and_ridge(const Ridge& first, const Ridge& second) {
  const RealVec across = cross(first.axis, second.axis);
  if (!is_zero(across)) {
    if (first.is_small || second.is_small) return cross_small_circles(first, second, across);
    offer(across);
    return offer(-across);
  }
  if (first.is_small != second.is_small) return;
  if (first.is_small) {
    const Body::Slope& a = body(0).slope;
    const Body::Slope& b = body(1).slope;
    if (sign(dot(first.axis, second.axis)) < 0) return;
    if (sign(a.radius * b.height - b.radius * a.height) != 0) return;
  }
  // The two circles are one. A tie all round it is settled in the frame of a shape with a disc.
  if (body(0).skeleton.has_disc || !body(1).skeleton.has_disc) return lowest_on_circle(0, first);
  lowest_on_circle(1, second);
}

// Circle i is n·axis = |n| level / slant. Both levels are put over the product of the slants.
void Candidates::cross_small_circles(const Ridge& first, const Ridge& second,
                                     const RealVec& across) {
  const auto slant = [&](std::size_t i, const Ridge& ridge) {
    return ridge.is_small ? body(i).slope.slant : pair_.reals.number(1);
  };
  const auto slant2 = [&](std::size_t i, const Ridge& ridge) {
    const Body::Slope& slope = body(i).slope;
    return ridge.is_small ? square(slope.radius) + square(slope.height) : pair_.reals.number(1);
  };
  const auto level = [&](std::size_t i, const Ridge& ridge) {
    return ridge.is_small ? body(i).slope.radius * body(i).disc.axis_length : pair_.reals.number(0);
  };
  const Real k1 = level(0, first);
  const Real k2 = level(1, second);
  const Real slants = slant(0, first) * slant(1, second);
  const Real sine2 = squared_norm(across);
  const Real room = sine2 * slant2(0, first) * slant2(1, second) -
                    square(k1) * slant2(1, second) * squared_norm(second.axis) -
                    square(k2) * slant2(0, first) * squared_norm(first.axis) +
                    2.0 * k1 * k2 * dot(first.axis, second.axis) * slants;
  const int meets = sign(room);
  if (meets < 0) return;
  const RealVec foot =
      cross(k1 * slant(1, second) * second.axis - k2 * slant(0, first) * first.axis, across);
  const RealVec aside = sqrt(room) * across;
  offer(foot + aside, sine2 * slants);
  if (meets > 0) offer(foot - aside, sine2 * slants);
}

void Candidates::ridge_and_cell(std::size_t own, const Ridge& ridge) {
  const Body::Disc& disc = body(1 - own).disc;
  if (!is_rim(1 - own) || is_zero(cross(ridge.axis, disc.axis)))
    return lowest_on_circle(own, ridge);
  if (!ridge.is_small) return great_circle_and_rim(ridge, disc);
  if (!discs_are_parallel()) small_circle_and_rim(own);
}

// Here h varies round the circle only as n·centre does.
void Candidates::lowest_on_circle(std::size_t own, const Ridge& ridge) {
  RealVec radial = -reject(centre_, ridge.axis);
  if (is_zero(radial)) {
    const bool is_about_rim = is_rim(1 - own) && !body(own).skeleton.has_disc;
    const std::size_t chooser = is_about_rim ? 1 - own : own;
    radial = body(chooser).representative(ridge.axis);
  }
  if (!ridge.is_small) return offer(radial);
  const Body::Slope& slope = body(own).slope;
  const Real axis_length = body(own).disc.axis_length;
  const Real spread = norm(radial);
  offer(slope.radius * spread * ridge.axis + slope.height * axis_length * radial,
        spread * axis_length * slope.slant);
}

// Seen along the ridge, the rim is an ellipse with its axes along `major` and `minor`.
void Candidates::great_circle_and_rim(const Ridge& ridge, const Body::Disc& disc) {
  const RealVec major = cross(ridge.axis, disc.axis);
  const RealVec minor = cross(ridge.axis, major);
  const Real zero = pair_.reals.number(0);
  const Real sine2 = squared_norm(major);
  const Polynomial drift =
      Polynomial::of({-squared_norm(ridge.axis) * dot(centre_, major), dot(centre_, minor)});
  const Polynomial width =
      Polynomial::of({square(dot(ridge.axis, disc.axis)), zero, squared_norm(disc.axis)});
  const Polynomial pull = Polynomial::of({zero, zero, square(disc.reach * sine2) * sine2});

  for_each_useful_root(square(drift) * width - pull, [&](Real x, Real y) {
    // Before it was squared, the equation held for only one of the two opposite directions.
    const int side = ((drift.terms[1] * x + drift.terms[0] * y) * x * y).evident_sign();
    const RealVec n = x * major + y * minor;
    if (side >= 0) offer(n);
    if (side <= 0) offer(-n);
  });
}

void Candidates::small_circle_and_rim(std::size_t own) {
  const Frame frame = frame_about(own);
  const Body::Slope& slope = body(own).slope;
  const Body::Disc& disc = body(1 - own).disc;
  const RealVec centre = in_frame(centre_, frame.axes);
  const RealVec axis = in_frame(disc.axis, frame.axes);

  const auto [cosine, sine, weight] = any_turn(pair_.reals);
  const Polynomial drift = centre.y * cosine - centre.x * sine;
  const Polynomial along = slope.radius * axis.z * weight + slope.height * axis.x * cosine;
  const Real whole =
      square(frame.length * disc.axis_length) * (square(slope.radius) + square(slope.height));
  const Stationarity equation = {.drift = drift,
                                 .along = along,
                                 .spread = whole * square(weight) - square(along),
                                 .with_along = disc.reach * axis.x * sine};

  for_each_stationary_turn(equation, [&](const Turn<Real>& turn) {
    const RealVec radial = turn.cosine * frame.axes[0] + turn.sine * frame.axes[1];
    offer(slope.radius * turn.weight * frame.axes[2] + slope.height * radial,
          frame.length * turn.weight * slope.slant);
  });
}

void Candidates::cell_and_cell() {
  const Body::Disc& a = body(0).disc;
  const Body::Disc& b = body(1).disc;
  if (is_rim(0) && is_rim(1)) {
    if (discs_are_parallel()) return vertex_and_rim(a.axis, a.axis_length, a.radius + b.radius);
    return rim_and_rim();
  }
  if (is_rim(0)) return vertex_and_rim(a.axis, a.axis_length, a.radius);
  if (is_rim(1)) return vertex_and_rim(b.axis, b.axis_length, b.radius);
  if (!is_zero(centre_)) return nearest_point(centre_, pair_.reals.number(1));
  if (body(0).skeleton.size() == 1 && body(1).skeleton.size() == 1) offer(body(1).up());
}

// The point of B - A is point / denominator, and the direction is from it to the origin.
void Candidates::nearest_point(const RealVec& point, Real denominator) {
  const RealVec n = -point;
  if (!sink_.is_plausible(n, sites_)) return;
  const Real length = norm(n);
  sink_.offer({n, length, {-length, denominator}, sites_});
}

void Candidates::vertex_and_rim(const RealVec& axis, Real axis_length, Real radius) {
  const RealVec radial = reject(centre_, axis);
  const Real spread2 = squared_norm(radial);
  if (sign(spread2 - square(radius * square(axis_length))) <= 0) return;
  const Real spread = sqrt(spread2);
  nearest_point(spread * centre_ - radius * radial, spread);
}

// The point p runs round A's rim, moved by the centre. B's rim is about the origin.
void Candidates::rim_and_rim() {
  const Frame frame = frame_about(0);
  const Body::Disc& disc = body(1).disc;
  const RealVec centre = in_frame(centre_, frame.axes);
  const RealVec axis = in_frame(disc.axis, frame.axes);
  if (sign(centre.y) == 0) rims_in_plane_of_axes(frame);

  const auto [cosine, sine, weight] = any_turn(pair_.reals);
  const Real radius = body(0).disc.radius * frame.length;
  const Real whole = square(frame.length * disc.axis_length);
  const Polynomial drift = centre.y * cosine - centre.x * sine;
  const Polynomial along =
      (centre.x * axis.x + centre.z * axis.z) * weight + radius * axis.x * cosine;
  const Polynomial reach2 = (squared_norm(centre) + square(radius)) * weight +
                            2.0 * radius * (centre.x * cosine + centre.y * sine);
  // Where the rims meet, the direction comes from a polynomial of low degree. If they touch there,
  // nothing beats it.
  const Polynomial meeting =
      common_divisor(along, reach2 - square(disc.radius * frame.length) * weight);
  const auto offer_turn = [&](const Turn<Real>& turn) { offer_across_rims(frame, turn); };
  for_each_root(meeting, [&](Real x, Real y) { offer_turn(turn_at(x, y)); });
  if (meeting.size() > 1 && sink_.is_parted()) return;

  const Polynomial on_other_axis =
      common_divisor(centre.y * weight + radius * sine,
                     (centre.x * axis.z - centre.z * axis.x) * weight + radius * axis.z * cosine);
  for_each_stationary_turn({.drift = drift,
                            .along = along,
                            .spread = whole * (reach2 * weight) - square(along),
                            .with_drift = disc.reach * whole * weight,
                            .with_along = disc.reach * axis.x * sine,
                            .idle = on_other_axis},
                           offer_turn);
}

// The direction is across the tangents at p and at the point of B's rim that is in line with it.
void Candidates::offer_across_rims(const Frame& frame, const Turn<Real>& turn) {
  const Reals::Scope scope(pair_.reals);
  const Body::Disc& disc = body(1).disc;
  const RealVec spoke = turn.cosine * frame.axes[0] + turn.sine * frame.axes[1];
  const RealVec tangent = turn.cosine * frame.axes[1] - turn.sine * frame.axes[0];
  const Real denominator = frame.length * turn.weight;
  const RealVec p = denominator * centre_ + body(0).disc.radius * spoke;
  const RealVec other_tangent = cross(disc.axis, p);
  // This sign makes n point away from A's axis. It is zero at a pole.
  const Real aside =
      dot(centre_, frame.axes[1]) * turn.weight + body(0).disc.radius * frame.length * turn.sine;
  const Real dip = turn.sine * dot(disc.axis, frame.axes[0]);
  if (is_probing_ && aside.evident_sign() * dip.evident_sign() == 0) {
    could_count_ = true;
    return;
  }
  const int side = sign(aside);
  const RealVec n = side * cross(other_tangent, tangent);
  if (side == 0 || !sink_.is_plausible(n, sites_)) return;
  const Real length = norm(n);
  const Real rim = disc.reach * abs(dip) * norm(other_tangent);
  submit({n, length, {dot(n, p) + denominator * rim, denominator * length}, sites_});
}

// There the rims' tangents are parallel, and the direction is along the chord.
void Candidates::rims_in_plane_of_axes(const Frame& frame) {
  const Body::Disc& a = body(0).disc;
  const Body::Disc& b = body(1).disc;
  const RealVec first = a.radius * frame.axes[0];
  const RealVec second = b.reach * cross(b.axis, frame.axes[1]);
  for (const RealVec& one : {first, -first}) {
    for (const RealVec& other : {second, -second}) {
      const Reals::Scope scope(pair_.reals);
      const RealVec point = frame.length * centre_ + one + other;
      if (sign(dot(point, one)) < 0 && sign(dot(point, other)) < 0) {
        nearest_point(point, frame.length);
      }
    }
  }
}

Candidate corner_candidate(const Pair& pair, std::size_t own, const Site& site, Index start) {
  const Body& body = pair.bodies[own];
  const Body& other = pair.bodies[1 - own];
  const RealVec n = body.normal(site);
  const bool is_cap = site.kind == Kind::cap;
  const Real length = is_cap ? body.disc.axis_length : norm(n);

  Real height = dot(n, pair.offset);
  if (is_cap) {
    height = height + dot(n, body.vertex(body.highest_vertex(n, 0)));
  } else if (!body.solid.anatomy.is_half_space) {
    height = height + dot(n, body.vertex(body.skeleton.face(site.vertex)[0]));
    if (body.skeleton.has_disc) height = height + body.disc.radius * length;
  }
  std::array<Site, 2> sites;
  sites[own] = site;
  sites[1 - own] = {Kind::cell, other.highest_vertex(n, start)};
  return {n, length, {height + other.height(sites[1 - own].vertex, n), length}, sites};
}

}  // namespace abut::detail::exact
