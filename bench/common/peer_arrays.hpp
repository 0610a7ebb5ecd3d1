#pragma once

#include <Eigen/Core>
#include <vector>

#include "abut/mesh.hpp"
#include "abut/pose.hpp"

// Coal and FCL take the same Eigen types.
namespace abut::bench {

inline Eigen::Vector3d to_eigen(const Vec3& v) { return {v.x, v.y, v.z}; }

inline Eigen::Matrix3d to_eigen(const Rotation& rotation) {
  Eigen::Matrix3d matrix;
  for (int row = 0; row < 3; ++row) matrix.row(row) = to_eigen(rotation.matrix()[row]);
  return matrix;
}

template <class PeerTriangle, class Model>
void fill_model(Model& model, const Mesh& mesh) {
  std::vector<Eigen::Vector3d> vertices;
  vertices.reserve(mesh.vertices().size());
  for (const Vec3& vertex : mesh.vertices()) vertices.push_back(to_eigen(vertex));
  std::vector<PeerTriangle> triangles;
  triangles.reserve(mesh.facets().size());
  for (const auto& [a, b, c] : mesh.facets()) triangles.emplace_back(a, b, c);
  model.beginModel(static_cast<int>(triangles.size()), static_cast<int>(vertices.size()));
  model.addSubModel(vertices, triangles);
  model.endModel();
}

}  // namespace abut::bench
