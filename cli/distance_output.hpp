#pragma once

#include <string>

#include "abut/curve.hpp"
#include "abut/mesh_distance.hpp"
#include "json.hpp"
#include "model.hpp"

namespace abut::cli {

/// A closest pair of facets or segments, for printing.
template <class Point>
struct Closest {
  /// "facet" or "segment".
  std::string piece;
  double distance = 0;
  bool intersecting = false;
  std::size_t piece_a = 0;
  std::size_t piece_b = 0;
  Point point_a;
  Point point_b;
  /// Of the distance. Zero, and not printed, unless a model is from CAD.
  double error_bound = 0;

  void add_to(Json& json) const;
  [[nodiscard]] std::string csv_header() const;
  /// `pose` is counted from 0.
  [[nodiscard]] std::string csv_row(std::size_t pose) const;
  void print_text(const Model& a, const Model& b) const;
};

Closest<Vec3> closest(const MeshDistance& found);
Closest<Vec2> closest(const CurveDistance& found);

}  // namespace abut::cli
