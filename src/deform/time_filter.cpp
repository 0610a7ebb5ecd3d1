#include <algorithm>

#include "deform/moving_pair.hpp"
#include "math/bounds.hpp"

namespace abut::detail {
namespace {

// Halving stops where the exact stage becomes the cheaper way.
constexpr int most_halvings = 8;
constexpr int most_intervals = 48;

// The corners are scaled so that no coordinate reaches 2. Each is then within 4 epsilon of its true
// value at any time, and a sum of three triple products of them within this.
constexpr double triple_error = 2048 * epsilon;
constexpr double height_error = 16 * epsilon;

// Tries to show, interval by interval, that the polygon of differences misses the origin.
class TimeFilter {
 public:
  explicit TimeFilter(const MovingPair& pair) : size_(pair.polygon.size) {
    double largest = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const auto [to, from] = pair.polygon.corners[i];
      start_[i] = pair.start[to] - pair.start[from];
      end_[i] = pair.end[to] - pair.end[from];
      largest = std::max({largest, max_abs(start_[i]), max_abs(end_[i])});
    }
    const double scale = unit_scale(largest);
    for (std::size_t i = 0; i < size_; ++i) {
      start_[i] = scale * start_[i];
      end_[i] = scale * end_[i];
    }
  }

  bool is_clear_until(double time) { return is_clear({0, start_}, at(time), 0); }

 private:
  struct Moment {
    double time;
    FourPoints corners;
  };

  [[nodiscard]] Moment at(double time) const {
    Moment moment = {time, {}};
    for (std::size_t i = 0; i < size_; ++i)
      moment.corners[i] = (1 - time) * start_[i] + time * end_[i];
    return moment;
  }

  bool is_clear(const Moment& from, const Moment& to, int halvings) {
    if (stays_off_plane(from.corners, to.corners)) return true;
    const Moment middle = at((from.time + to.time) / 2);
    if (stays_beyond(nearest_on_rim(middle.corners), from.corners, to.corners)) return true;
    return halvings < most_halvings && ++intervals_ < most_intervals &&
           is_clear(from, middle, halvings + 1) && is_clear(middle, to, halvings + 1);
  }

  // Whether the Bernstein coefficients of the cubic that is zero in the plane all have one sign.
  static bool stays_off_plane(const FourPoints& a, const FourPoints& b) {
    const Vec3 first = cross(a[1], a[2]);
    const Vec3 mixed = cross(a[1], b[2]) + cross(b[1], a[2]);
    const Vec3 last = cross(b[1], b[2]);
    const auto [least, most] = std::minmax({dot(a[0], first), dot(a[0], mixed) + dot(b[0], first),
                                            dot(a[0], last) + dot(b[0], mixed), dot(b[0], last)});
    return least > triple_error || most < -triple_error;
  }

  // Only a direction to try, so it may be rough.
  [[nodiscard]] Vec3 nearest_on_rim(const FourPoints& corners) const {
    Vec3 nearest = corners[0];
    for (std::size_t i = 0, before = size_ - 1; i < size_; before = i++) {
      const Vec3 edge = corners[before] - corners[i];
      const double share = -dot(corners[i], edge) / (squared_norm(edge) + 0x1p-500);
      const Vec3 point = corners[i] + std::clamp(share, 0.0, 1.0) * edge;
      if (squared_norm(point) < squared_norm(nearest)) nearest = point;
    }
    return nearest;
  }

  // Between two times, the polygon keeps within the hull of its corners at both.
  [[nodiscard]] bool stays_beyond(const Vec3& direction, const FourPoints& a,
                                  const FourPoints& b) const {
    double least = infinity;
    for (std::size_t i = 0; i < size_; ++i)
      least = std::min({least, dot(direction, a[i]), dot(direction, b[i])});
    return least > height_error * dot(abs(direction), {1, 1, 1}) + 0x1p-500;
  }

  std::size_t size_;
  FourPoints start_;
  FourPoints end_;
  int intervals_ = 0;
};

}  // namespace

bool may_touch(const MovingPair& pair, double until) {
  return !TimeFilter(pair).is_clear_until(until);
}

}  // namespace abut::detail
