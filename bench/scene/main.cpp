// The broad phase, meshes against shapes, and robots' self-clearance beside the peers. Prints
// Markdown. usage: bench_scene [boxes | shapes | robots]

#include <cstdio>
#include <exception>
#include <string_view>

#include "scene/reports.hpp"

int main(int argc, char** argv) try {
  const auto wanted = [&](std::string_view name) { return argc < 2 || name == argv[1]; };
  bool agreed = true;
  if (wanted("boxes")) agreed &= abut::bench::report_moving_boxes();
  if (wanted("shapes")) agreed &= abut::bench::report_mesh_against_shapes();
  if (wanted("robots")) agreed &= abut::bench::report_robots();
  return agreed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
