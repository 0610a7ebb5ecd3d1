// A polygon, a segment or a point can hold the origin only while its plane, line or place does, so
// at the roots of a polynomial in time. If that is zero throughout, the origin is there from the
// start, or comes in over the rim, which is the same question in one dimension less.

#include <algorithm>
#include <cmath>
#include <span>

#include "deform/moving_pair.hpp"
#include "math/exact_values.hpp"
#include "number/roots.hpp"

namespace abut::detail {
namespace {

struct MovingCorner {
  RealVec start;
  RealVec shift;
};

using MovingCorners = std::span<const MovingCorner>;

// For a convex polygon, a segment or a point that lies in one plane with the origin. A segment is
// known to line up with the origin as seen along `root_axis`, which would be dear to prove again.
bool holds_origin(std::span<const RealVec> corners, int root_axis) {
  const auto next = [&](std::size_t i) { return corners[(i + 1) % corners.size()]; };
  for (int axis = 0; axis < 3 && corners.size() > 1; ++axis) {
    if (corners.size() == 2 && axis == root_axis) continue;
    const int x = (axis + 1) % 3;
    const int y = (axis + 2) % 3;
    int winding = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const int turn = sign(corners[i][x] * next(i)[y] - corners[i][y] * next(i)[x]);
      if (turn * winding < 0) return false;
      if (turn != 0) winding = turn;
    }
    if (winding != 0) return true;
  }
  // They are all on one line with the origin.
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (sign(dot(corners[i], next(i))) <= 0) return true;
  }
  return false;
}

// Three polynomials that are all zero when the origin is in the corners' plane, line or place.
std::array<Polynomial, 3> incidence_of(MovingCorners corners) {
  const MovingCorner& a = corners[0];
  const auto by_axis = [](const auto&... terms) {
    return std::array{Polynomial::of({terms.x...}), Polynomial::of({terms.y...}),
                      Polynomial::of({terms.z...})};
  };
  if (corners.size() == 1) return by_axis(a.start, a.shift);
  const MovingCorner& b = corners[1];
  const RealVec constant = cross(a.start, b.start);
  const RealVec linear = cross(a.start, b.shift) + cross(a.shift, b.start);
  const RealVec quadratic = cross(a.shift, b.shift);
  if (corners.size() == 2) return by_axis(constant, linear, quadratic);
  const MovingCorner& c = corners[2];
  return {
      Polynomial::of({dot(constant, c.start), dot(linear, c.start) + dot(constant, c.shift),
                      dot(quadratic, c.start) + dot(linear, c.shift), dot(quadratic, c.shift)})};
}

// The least of the rounded times is the least time rounded, so no two roots are ever compared.
class TouchSearch {
 public:
  TouchSearch(Reals& reals, double limit) : reals_(reals), first_(limit) {}

  [[nodiscard]] double first() const { return first_; }

  void search(MovingCorners corners) {
    if (first_ == 0) return;
    const Reals::Scope scope(reals_);
    const std::array<Polynomial, 3> incidence = incidence_of(corners);
    for (int axis = 0; axis < 3; ++axis) {
      const auto visit = [&](Real x, Real y) {
        if (const int side = sign(y))
          offer(corners, side > 0 ? Fraction{x, y} : Fraction{-x, -y}, axis);
      };
      if (for_each_root(incidence[axis], visit)) return;
    }
    offer(corners, {reals_.zero(), reals_.number(1)}, 0);
    if (corners.size() == 2) {
      search(corners.first(1));
      search(corners.last(1));
    }
    for (std::size_t i = 0; corners.size() > 2 && i < corners.size(); ++i)
      search(std::array{corners[i], corners[(i + 1) % corners.size()]});
  }

 private:
  void offer(MovingCorners corners, const Fraction& time, int root_axis) {
    const Reals::Scope scope(reals_);
    const auto order_to = [&](double other) {
      return sign(time.numerator - other * time.denominator);
    };
    if (sign(time.numerator) < 0 || (first_ > 1 ? order_to(1) > 0 : order_to(first_) >= 0)) return;
    std::array<RealVec, 4> placed;
    for (std::size_t i = 0; i < corners.size(); ++i)
      placed[i] = time.denominator * corners[i].start + time.numerator * corners[i].shift;
    if (!holds_origin({placed.data(), corners.size()}, root_axis)) return;
    const double nearest = nearest_double(time);
    first_ = order_to(nearest) < 0 ? std::nextafter(nearest, 0.0) : nearest;
  }

  Reals& reals_;
  double first_;
};

}  // namespace

std::optional<double> first_touch(const MovingPair& pair, double limit) {
  StackReals<std::size_t{96} << 10> numbers;
  Reals& reals = numbers.reals;
  double size = 0;
  for (std::size_t i = 1; i < 4; ++i) {
    size = std::max(
        {size, max_abs(pair.start[i] - pair.start[0]), max_abs(pair.end[i] - pair.end[0])});
  }
  const double scale = unit_scale(size);
  for (const FourPoints& points : {pair.start, pair.end}) {
    for (const Vec3& point : points) {
      for (const double x : {point.x, point.y, point.z}) {
        if (x != 0) reals.allow_for(std::ilogb(x) + std::ilogb(scale));
      }
    }
  }
  std::array<MovingCorner, 4> corners;
  for (std::size_t i = 0; i < pair.polygon.size; ++i) {
    const auto corner_of = [&](const FourPoints& points) {
      const auto [to, from] = pair.polygon.corners[i];
      return scale * (exactly(reals, points[to]) - exactly(reals, points[from]));
    };
    const RealVec start = corner_of(pair.start);
    corners[i] = {start, corner_of(pair.end) - start};
  }
  TouchSearch search(reals, limit);
  search.search({corners.data(), pair.polygon.size});
  return search.first() < limit ? std::optional(search.first()) : std::nullopt;
}

}  // namespace abut::detail
