#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "math/bounds.hpp"
#include "primitive/projection.hpp"
#include "primitive/simplex_distance.hpp"

namespace abut::detail {

/// Finds the closest pair of features of two disjoint simplices.
///
/// Plain doubles only skip pairs that lose by far more than their rounding; `project_on_…` judges
/// the rest. So the winner does not depend on `reach`, as long as it is within it.
template <std::size_t N, std::size_t M>
class FeatureSearch {
 public:
  FeatureSearch(const Corners<N>& a, const Corners<M>& b, double reach)
      : scale_(unit_scale(std::max(spread(a, a[0]), spread(b, a[0])))),
        a_(a, a[0], scale_),
        b_(b, a[0], scale_) {
    double least = infinity;
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t j = 0; j < M; ++j) {
        const double square = squared_norm(a_.near[i] - b_.near[j]);
        if (square < least) {
          least = square;
          nearest_a_ = i;
          nearest_b_ = j;
        }
      }
    }
    bound_ = std::min(reach * scale_, std::sqrt(least)) + slack;
  }

  /// True only if the nearest two corners are the closest points, which proves the two disjoint.
  [[nodiscard]] bool corners_are_closest() const {
    const Vec3 away = a_.near[nearest_a_] - b_.near[nearest_b_];
    return a_.recedes(nearest_a_, away) && b_.recedes(nearest_b_, -away);
  }

  [[nodiscard]] ClosestPoints nearest_corners() {
    try_corners(nearest_a_, nearest_b_);
    return result();
  }

  /// The distance is infinite if nothing is within reach.
  [[nodiscard]] ClosestPoints nearest_features() {
    // These come first to tighten the bound, and are judged last, when it is tightest.
    const auto a_to_edges = corner_edge_squares(a_, b_);
    const auto b_to_edges = corner_edge_squares(b_, a_);
    try_corners_on_face(a_, b_, false);
    try_corners_on_face(b_, a_, true);
    for (std::size_t i = 0; i < edge_count(N); ++i) {
      for (std::size_t j = 0; j < edge_count(M); ++j) try_edges(i, j);
    }
    try_corners_on_edges(a_, b_, a_to_edges, false);
    try_corners_on_edges(b_, a_, b_to_edges, true);
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t j = 0; j < M; ++j) try_corners(i, j);
    }
    return result();
  }

 private:
  // In the scaled frame, where no coordinate reaches 2, this exceeds every plain rounding error.
  static constexpr double slack = 0x1p-42;

  static constexpr std::size_t edge_count(std::size_t corners) {
    return corners == 3 ? 3 : corners - 1;
  }

  template <std::size_t K>
  static double spread(const Corners<K>& corners, const Vec3& origin) {
    double most = 0;
    for (const Vec3& corner : corners) most = std::max(most, max_abs(corner - origin));
    return most;
  }

  template <std::size_t K>
  struct Side {
    const Corners<K>& given;
    Corners<K> near;  // moved and scaled, so rounded
    Corners<K> edge;  // from each corner to the next, scaled

    Side(const Corners<K>& corners, const Vec3& origin, double scale) : given(corners) {
      for (std::size_t i = 0; i < K; ++i) {
        near[i] = scale * (given[i] - origin);
        edge[i] = scale * (next(i) - given[i]);
      }
    }

    [[nodiscard]] const Vec3& next(std::size_t i) const { return given[(i + 1) % K]; }

    // Whether both edges at a corner clearly lead along `away`.
    [[nodiscard]] bool recedes(std::size_t i, const Vec3& away) const {
      const auto leads = [&](const Vec3& e) {
        return dot(e, away) > slack * max_abs(e) + 0x1p-1000;
      };
      return K == 1 || (leads(edge[i]) && leads(-edge[(i + K - 1) % K]));
    }
  };

  template <std::size_t K, std::size_t L>
  std::array<double, K * L> corner_edge_squares(const Side<K>& corners, const Side<L>& edges) {
    std::array<double, K * L> squares{};
    double least = infinity;
    for (std::size_t j = 0; j < edge_count(L); ++j) {
      const Vec3& u = edges.edge[j];
      const double inverse = 1 / (squared_norm(u) + slack * slack * slack * slack);
      for (std::size_t i = 0; i < K; ++i) {
        const Vec3 w = corners.near[i] - edges.near[j];
        squares[j * K + i] =
            squared_norm(w - std::min(std::max(dot(w, u) * inverse, 0.0), 1.0) * u);
        least = std::min(least, squares[j * K + i]);
      }
    }
    bound_ = std::min(bound_, std::sqrt(least) + slack);
    return squares;
  }

  // False only if w's foot is clearly outside the region, or clearly farther than the bound.
  [[nodiscard]] bool may_win(const Vec3& w, const Vec3& u, const Vec3& v, Region region) const {
    const Vec3 normal = cross(u, v);
    const Vec3 lever = cross(normal, w);
    const double area = squared_norm(normal);
    const double error = slack * max_abs(u) * max_abs(v);
    const double s_error = error * max_abs(v);
    const double t_error = error * max_abs(u);
    const double s = dot(v, lever);
    const double t = -dot(u, lever);
    const double excess = region == Region::triangle ? s + t - s_error - t_error - area
                                                     : std::max(s - s_error, t - t_error) - area;
    const double outside = std::max(excess, -std::min(s + s_error, t + t_error));
    return outside <= 0x1p-1000 &&
           std::abs(dot(w, normal)) - error <= bound_ * (std::sqrt(area) + error) + 0x1p-500;
  }

  template <std::size_t K, std::size_t L>
  void try_corners_on_face(const Side<K>& corners, const Side<L>& face, bool swapped) {
    if constexpr (L == 3) {
      const auto& [p, q, r] = face.given;
      for (std::size_t i = 0; i < K; ++i) {
        if (!may_win(corners.near[i] - face.near[0], face.edge[0], -face.edge[2], Region::triangle))
          continue;
        offer_foot(
            project_on_region(span(p, corners.given[i]), span(p, q), span(p, r), Region::triangle),
            corners.given[i], swapped);
      }
    }
  }

  void try_edges(std::size_t i, std::size_t j) {
    if (!may_win(b_.near[j] - a_.near[i], a_.edge[i], -b_.edge[j], Region::parallelogram)) return;
    const Vec3& p = a_.given[i];
    const Vec3& q = b_.given[j];
    const std::optional<Projection> found = project_on_region(
        span(p, q), span(p, a_.next(i)), span(b_.next(j), q), Region::parallelogram);
    if (found)
      offer(found->distance, p + found->s * (a_.next(i) - p), q + found->t * (b_.next(j) - q));
  }

  template <std::size_t K, std::size_t L>
  void try_corners_on_edges(const Side<K>& corners, const Side<L>& edges,
                            const std::array<double, K * L>& squares, bool swapped) {
    for (std::size_t j = 0; j < edge_count(L); ++j) {
      for (std::size_t i = 0; i < K; ++i) {
        if (squares[j * K + i] > bound_ * bound_) continue;
        const Vec3& u = edges.edge[j];
        const double along = dot(corners.near[i] - edges.near[j], u);
        if (std::max(-along, along - squared_norm(u)) > slack * max_abs(u)) continue;
        const Vec3& p = edges.given[j];
        offer_foot(project_on_edge(span(p, corners.given[i]), span(p, edges.next(j))),
                   corners.given[i], swapped);
      }
    }
  }

  void try_corners(std::size_t i, std::size_t j) {
    if (squared_norm(a_.near[i] - b_.near[j]) > bound_ * bound_) return;
    offer(project_on_point(span(a_.given[i], b_.given[j])).distance, a_.given[i], b_.given[j]);
  }

  [[nodiscard]] WideVec span(const Vec3& from, const Vec3& to) const {
    return exact_span(from, to, scale_);
  }

  void offer_foot(const std::optional<Projection>& found, const Vec3& corner, bool swapped) {
    if (!found) return;
    const Vec3 foot = corner - found->residual / scale_;
    offer(found->distance, swapped ? foot : corner, swapped ? corner : foot);
  }

  void offer(double distance, const Vec3& point_a, const Vec3& point_b) {
    if (distance >= best_.distance) return;
    best_ = {distance, point_a, point_b};
    bound_ = std::min(bound_, distance + slack);
  }

  [[nodiscard]] ClosestPoints result() const {
    return {best_.distance / scale_, without_negative_zero(best_.point_a),
            without_negative_zero(best_.point_b)};
  }

  double scale_;
  Side<N> a_;
  Side<M> b_;
  std::size_t nearest_a_ = 0;
  std::size_t nearest_b_ = 0;
  double bound_;  // scaled; a pair that seems farther cannot win
  ClosestPoints best_ = {.distance = infinity};
};

}  // namespace abut::detail
