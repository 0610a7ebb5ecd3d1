#include "convex/exact/witnesses.hpp"

#include <algorithm>
#include <optional>

namespace abut::detail::exact {
namespace {

using Kind = Site::Kind;

/// What a site holds of the supporting plane: the hull of some points, grown by `radius` within the
/// plane and moved by `lift` along the normal.
class Patch {
 public:
  Patch(const Body& body, const Site& site, const RealVec& n, Real length) : body_(&body) {
    Reals& reals = n.x.owner();
    radius = reals.number(0);
    lift = body.ball;
    denominator = reals.number(1);
    const Skeleton& skeleton = body.skeleton;
    if (body.solid.anatomy.is_half_space) {
      add(body.vertex(0));
    } else if (site.kind == Kind::face) {
      corners_ = skeleton.face(site.vertex);
      if (skeleton.has_disc) lift = body.disc.radius;
    } else if (site.kind == Kind::cap) {
      make_cap(site.branch);
    } else if (site.kind == Kind::ridge && !skeleton.has_apex) {
      const Ridge ridge = body.ridge(site);
      lift = lift + ridge.lift;
      add(ridge.anchor);
      add(ridge.anchor + (body.vertex(site.other) - body.vertex(site.vertex)));
    } else if (site.kind == Kind::ridge) {
      denominator = length * body.disc.axis_length * body.slope.height;
      add(denominator * body.vertex(0) +
          body.disc.reach * body.slope.slant * reject(n, body.disc.axis));
      add(denominator * body.vertex(1));
    } else if (skeleton.is_rim(site.vertex)) {
      denominator = norm(cross(n, body.disc.axis));
      add(denominator * body.vertex(site.vertex) + body.disc.reach * reject(n, body.disc.axis));
    } else {
      add(body.vertex(site.vertex));
    }
  }

  [[nodiscard]] std::size_t size() const { return corners_.size() + count_; }
  [[nodiscard]] bool is_segment() const { return size() == 2 && radius.is(0); }
  [[nodiscard]] bool is_point() const { return size() == 1 && radius.is(0); }

  /// Times `denominator`.
  [[nodiscard]] RealVec point(std::size_t index) const {
    return corners_.empty() ? points_[index] : body_->vertex(corners_[index]);
  }

  /// The mean of the points, or of four that are spread round a larger polygon.
  [[nodiscard]] Patch centre() const {
    const std::size_t count = std::min<std::size_t>(size(), 4);
    RealVec sum = point(0);
    for (std::size_t i = 1; i < count; ++i) sum = sum + point(i * size() / count);
    Patch middle = *this;
    middle.corners_ = {};
    middle.count_ = 0;
    middle.add(sum);
    middle.denominator = static_cast<double>(count) * denominator;
    middle.radius = radius.owner().number(0);
    return middle;
  }

  /// The first point with the least product.
  [[nodiscard]] std::size_t lowest(const RealVec& direction) const {
    std::size_t best = 0;
    for (std::size_t i = 1; i < size(); ++i) {
      const Reals::Scope scope(radius.owner());
      if (sign(dot(direction, point(i) - point(best))) < 0) best = i;
    }
    return best;
  }

  Real radius;
  Real lift;
  Real denominator;

 private:
  void add(const RealVec& point) { points_[count_++] = point; }

  void make_cap(Index end) {
    const Skeleton& skeleton = body_->skeleton;
    radius = body_->disc.radius;
    for (Index vertex = 0; vertex < skeleton.size(); ++vertex) {
      bool is_on_cap = true;
      for (Index i = 0; i < skeleton.span_count; ++i) {
        if (skeleton.spans[i] == skeleton.disc_axis && (vertex >> i & 1) != end) is_on_cap = false;
      }
      if (is_on_cap) add(body_->vertex(vertex));
    }
  }

  const Body* body_;
  std::span<const Index> corners_;
  std::array<RealVec, 2> points_;
  std::size_t count_ = 0;
};

/// Finds a point of each patch such that, seen along n, the two and the offset add up to nothing.
/// It is the Gilbert-Johnson-Keerthi iteration in the plane, which ends in exact arithmetic.
class Matcher {
 public:
  Matcher(const Patch& first, const Patch& second, const RealVec& offset, const RealVec& n)
      : first_(first),
        second_(second),
        denominator_(first.denominator * second.denominator),
        offset_(denominator_ * offset),
        n_(n) {}

  /// The first patch's point, if there is a match.
  [[nodiscard]] std::optional<FractionVec> match() const {
    Reals& reals = denominator_.owner();
    const Reals::Checkpoint start = reals.checkpoint();
    Mix near = single(sum_of(0, 0));
    for (int step = 1; !is_zero(near.seen); ++step) {
      // A large polygon takes many steps, so the numbers of the earlier ones make way.
      if (step % 3 == 0) {
        reals.rewind(start);
        const auto again = [&](const Sum& sum) { return sum_of(sum.indices[0], sum.indices[1]); };
        const Sum first = again(near.sums[0]);
        near = near.count == 1 ? single(first) : on_segment(first, again(near.sums[1]));
      }
      const RealVec outward = cross(near.seen, n_);
      const Sum next = sum_of(first_.lowest(outward), second_.lowest(outward));
      if (holds(near, next) || sign(dot(near.seen, near.weight * next.seen - near.seen)) >= 0)
        break;
      near = near.count == 1 ? on_segment(near.sums[0], next) : on_triangle(near, next);
    }
    const FractionVec own = {near.own, near.weight * first_.denominator};
    if (is_zero(near.seen)) return own;

    // The discs share what is left of the gap in proportion to their radii.
    const Real radii = first_.radius + second_.radius;
    const Real per = near.weight * denominator_;
    const Real n2 = squared_norm(n_);
    if (sign(squared_norm(near.seen) - square(radii * per) * n2) > 0) return std::nullopt;
    return own + FractionVec{first_.radius * cross(n_, near.seen), radii * per * n2};
  }

 private:
  struct Sum {
    std::array<std::size_t, 2> indices;
    RealVec own;
    /// n × the sum: what is seen of it along n, turned by a right angle.
    RealVec seen;
  };

  /// A weighted mean of sums; `own` and `seen` are times `weight`.
  struct Mix {
    std::array<Sum, 2> sums;
    std::size_t count;
    Real weight;
    RealVec own;
    RealVec seen;
  };

  [[nodiscard]] Sum sum_of(std::size_t i, std::size_t j) const {
    const RealVec own = first_.point(i);
    const RealVec sum = offset_ + second_.denominator * own + first_.denominator * second_.point(j);
    return {{i, j}, own, cross(n_, sum)};
  }

  static bool holds(const Mix& mix, const Sum& sum) {
    return mix.sums[0].indices == sum.indices || mix.sums[mix.count - 1].indices == sum.indices;
  }

  static Mix single(const Sum& sum) {
    return {{sum, sum}, 1, sum.own.x.owner().number(1), sum.own, sum.seen};
  }

  static Mix on_segment(const Sum& p, const Sum& q) {
    const RealVec step = q.seen - p.seen;
    const Real of_p = dot(q.seen, step);
    const Real of_q = -dot(p.seen, step);
    if (sign(of_p) <= 0) return single(q);
    if (sign(of_q) <= 0) return single(p);
    return {{p, q}, 2, of_p + of_q, of_p * p.own + of_q * q.own, of_p * p.seen + of_q * q.seen};
  }

  [[nodiscard]] Mix on_triangle(const Mix& edge, const Sum& r) const {
    const auto& [p, q] = edge.sums;
    const Real of_r = dot(n_, cross(p.seen, q.seen));
    const RealVec up = sign(of_r) > 0 ? n_ : -n_;
    const Real of_p = dot(up, cross(q.seen, r.seen));
    const Real of_q = dot(up, cross(r.seen, p.seen));
    if (sign(of_p) >= 0 && sign(of_q) >= 0) {
      const RealVec own = of_p * p.own + of_q * q.own + abs(of_r) * r.own;
      return {{p, q}, 2, of_p + of_q + abs(of_r), own, 0.0 * n_};
    }
    const Mix one = on_segment(p, r);
    const Mix other = on_segment(q, r);
    const Real excess =
        squared_norm(other.weight * one.seen) - squared_norm(one.weight * other.seen);
    return sign(excess) <= 0 ? one : other;
  }

  const Patch& first_;
  const Patch& second_;
  Real denominator_;
  RealVec offset_;
  RealVec n_;
};

/// The point of the first segment that matches one of the second, unless the two are parallel.
std::optional<FractionVec> crossing(const Patch& first, const Patch& second, const RealVec& offset,
                                    const RealVec& n) {
  const RealVec start = first.point(0);
  const RealVec along = first.point(1) - start;
  const RealVec across = cross(n, second.point(1) - second.point(0));
  const Real rate = second.denominator * dot(along, across);
  const int side = sign(rate);
  if (side == 0) return std::nullopt;
  const Real miss = dot(across, second.denominator * (first.denominator * offset + start) +
                                    first.denominator * second.point(0));
  return FractionVec{side * (rate * start - miss * along), side * (rate * first.denominator)};
}

/// What the Matcher finds for points or segments that are seen on one line. That they are is known,
/// and would be dear to prove.
std::optional<FractionVec> match_in_line(const Patch& first, const Patch& second,
                                         const RealVec& offset, const RealVec& along) {
  const auto place = [&](std::size_t i, std::size_t j) {
    return dot(along, second.denominator * (first.denominator * offset + first.point(i)) +
                          first.denominator * second.point(j));
  };
  const Real start = place(0, 0);
  const int side = sign(start);
  if (side == 0) return FractionVec{first.point(0), first.denominator};
  const std::size_t far = first.lowest(side * along);
  const Real end = place(far, second.lowest(side * along));
  if (sign(end) == side) return std::nullopt;
  return FractionVec{side * (start * first.point(far) - end * first.point(0)),
                     side * (start - end) * first.denominator};
}

/// Of the segment's points that match one of a convex polygon or of a parallel segment, the nearest
/// to its middle. Each side that excludes the point so far moves it onto that side.
FractionVec nearest_to_middle(const Patch& segment, const Patch& polygon, const RealVec& offset,
                              const RealVec& n) {
  Reals& reals = n.x.owner();
  const RealVec shift = segment.denominator * offset;
  const std::size_t sides = polygon.size();
  const auto edge = [&](std::size_t i) {
    return polygon.point((i + 1) % sides) - polygon.point(i);
  };
  const int winding = sides == 2 ? 0 : sign(dot(n, cross(edge(0), edge(1))));
  const auto heights_over = [&](std::size_t i) {
    const RealVec outward = sides == 2 ? -edge(i) : winding * cross(edge(i), n);
    const auto height = [&](std::size_t end) {
      return dot(outward, polygon.denominator * (segment.point(end) + shift) +
                              segment.denominator * polygon.point(i));
    };
    return std::array{height(0), height(1)};
  };
  // Of the two ends, for the point at which a side's height is zero.
  const auto weights_at = [&](std::size_t i) {
    if (i == sides) return std::array{reals.number(1), reals.number(1)};
    const auto [first, second] = heights_over(i);
    return std::array{abs(second), abs(first)};
  };

  std::size_t binding = sides;
  for (std::size_t i = 0; i < sides; ++i) {
    const Reals::Scope scope(reals);
    const auto [of_first, of_second] = weights_at(binding);
    const auto [first, second] = heights_over(i);
    if (sign(of_first * first + of_second * second) < 0) binding = i;
  }
  const auto [of_first, of_second] = weights_at(binding);
  return {of_first * segment.point(0) + of_second * segment.point(1),
          (of_first + of_second) * segment.denominator};
}

struct Choice {
  std::size_t body;
  FractionVec point;
};

Choice choose_point(const Pair& pair, const std::array<Patch, 2>& patches, const RealVec& n) {
  const auto centre_of = [&](std::size_t own) {
    const Patch centre = patches[own].centre();
    return Choice{own, {centre.point(0), centre.denominator}};
  };
  for (std::size_t own = 0; own < 2; ++own) {
    if (pair.bodies[own].solid.anatomy.is_half_space) return centre_of(1 - own);
  }
  if (patches[1].is_point() && patches[1].denominator.is(1)) return centre_of(1);
  if (patches[0].is_point()) return centre_of(0);
  if (patches[1].is_point()) return centre_of(1);
  const bool are_segments = patches[0].is_segment() && patches[1].is_segment();
  if (are_segments) {
    if (const auto point = crossing(patches[0], patches[1], pair.offset, n)) return {0, *point};
  }

  for (std::size_t own = 0; own < 2; ++own) {
    const bool is_grown_segment = patches[own].is_segment() && !pair.bodies[own].ball.is(0);
    if (is_grown_segment && patches[1 - own].radius.is(0)) {
      return {own, nearest_to_middle(patches[own], patches[1 - own], pair.offset, n)};
    }
  }
  const auto match = [&](const Patch& first, const Patch& second) {
    if (!are_segments) return Matcher(first, second, pair.offset, n).match();
    return match_in_line(first, second, pair.offset, patches[0].point(1) - patches[0].point(0));
  };
  for (std::size_t own = 0; own < 2; ++own) {
    bool will_do = false;
    {
      const Reals::Scope scope(pair.reals);
      will_do = match(patches[own].centre(), patches[1 - own]).has_value();
    }
    if (will_do) return centre_of(own);
  }
  // At an optimum there is always a match.
  return {0, match(patches[0], patches[1]).value_or(centre_of(0).point)};
}

}  // namespace

std::array<FractionVec, 2> find_witnesses(const Pair& pair, const Candidate& optimum) {
  const RealVec& n = optimum.direction;
  const std::array<Patch, 2> patches = {Patch(pair.bodies[0], optimum.sites[0], n, optimum.length),
                                        Patch(pair.bodies[1], optimum.sites[1], n, optimum.length)};
  const auto [own, on_patch] = choose_point(pair, patches, n);

  const auto& [height, per] = optimum.height;
  const Real rest = height + (pair.bodies[0].ball + pair.bodies[1].ball - patches[own].lift) * per;
  std::array<FractionVec, 2> points;
  points[own] = on_patch + FractionVec{patches[own].lift * n, optimum.length};
  points[1 - own] = -(on_patch + FractionVec{pair.offset, pair.reals.number(1)}) +
                    FractionVec{rest * n, per * optimum.length};
  points[0] = -points[0];
  for (FractionVec& point : points) point.denominator = pair.unit * pair.weight * point.denominator;
  return points;
}

}  // namespace abut::detail::exact
