// Lowers a gear onto a bracket, and asks how far apart they are on the way.

#include <abut/abut.hpp>
#include <abut/io.hpp>
#include <cstdio>
#include <vector>

int main() {
  const abut::Mesh bracket = abut::read_mesh("examples/bracket.stl");
  const abut::Mesh gear = abut::read_mesh("examples/gear.stl");

  const abut::MeshDistance found = abut::distance(bracket, gear);
  std::printf("%g apart, at facets %zu and %zu\n", found.distance, found.facet_a, found.facet_b);

  const abut::Pose lowered = {.position = {0, 0, -9}};
  if (abut::intersects(bracket, {}, gear, lowered)) std::printf("9 lower, they touch\n");

  const std::vector<abut::Pose> still(1);
  std::vector<abut::Pose> path;
  for (const double drop : {2.0, 4.0, 6.0}) path.push_back({.position = {0, 0, -drop}});
  for (const abut::MeshDistance& step : abut::distance_batch(bracket, still, gear, path)) {
    std::printf("%g ", step.distance);
  }
  std::printf("on the way\n");
}
