#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include "abut/body.hpp"
#include "field/nodes.hpp"

namespace abut::detail {

/// A few neighbouring nodes.
struct Brick {
  static constexpr std::size_t most = 8;

  std::size_t count = 0;
  std::array<Vec3, most> points;
  /// In the caller's arrays.
  std::array<std::size_t, most> places;
  /// Each node's reach, until it is measured.
  std::array<double, most> values;

  void add(const Vec3& point, std::size_t place, double reach) {
    points[count] = point;
    places[count] = place;
    values[count++] = reach;
  }
};

/// A body at its pose, as grids ask it. Any number of threads may.
class GridBody {
 public:
  /// The box may be infinite. `size` is at least the largest coordinate that rounding acts on.
  GridBody(const Bounds& box, double size) : error(0x1p-36 * size), bounds(grown(box, error)) {}
  GridBody(const GridBody&) = delete;
  GridBody& operator=(const GridBody&) = delete;
  virtual ~GridBody() = default;

  /// Sets the marks of the nodes that are inside to 1.
  virtual void mark_inside(const Nodes& nodes, Marks& marks) const = 0;

  /// The signed distance of a point that is not inside. For any point, its magnitude is no more
  /// than the distance to the surface. Beyond `reach` it may be any number that is.
  [[nodiscard]] virtual double from_outside(const Vec3& point, double reach) const = 0;
  /// The signed distance of a point that is inside, with the same leeway.
  [[nodiscard]] virtual double from_inside(const Vec3& point, double reach) const = 0;

  /// The same two for each node of a brick.
  virtual void measure_outside(Brick& brick) const;
  virtual void measure_inside(Brick& brick) const;

  /// More than a distance is off by, apart from the share of the point's own coordinates.
  const double error;
  const Bounds bounds;
  /// In its scene.
  std::int32_t id = 0;
};

/// One that is asked point by point. Its signed distance must change no faster than the point
/// moves, so that one look settles the nodes in a ball.
class PointwiseBody final : public GridBody {
 public:
  PointwiseBody(const Bounds& box, double size, std::function<double(const Vec3&)> signed_distance,
                std::function<bool(const Vec3&)> is_inside)
      : GridBody(box, size),
        signed_distance_(std::move(signed_distance)),
        is_inside_(std::move(is_inside)) {}

  void mark_inside(const Nodes& nodes, Marks& marks) const override;
  [[nodiscard]] double from_outside(const Vec3& point, double /*reach*/) const override {
    return signed_distance_(point);
  }
  [[nodiscard]] double from_inside(const Vec3& point, double /*reach*/) const override {
    return signed_distance_(point);
  }

 private:
  std::function<double(const Vec3&)> signed_distance_;
  std::function<bool(const Vec3&)> is_inside_;
};

/// It refers to both arguments.
std::unique_ptr<GridBody> grid_body(BodyRef body, const Pose& pose);

}  // namespace abut::detail
