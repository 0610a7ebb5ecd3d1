// Awkward but ordinary geometry at two sizes, one ten times the other. Prints Markdown.
// usage: bench_awkward [FACETS [PART_OF_A_ROW'S_NAME]]

#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "abut/bodies.hpp"
#include "abut/scene.hpp"
#include "common/timing.hpp"
#include "support/awkward.hpp"
#include "support/random.hpp"

namespace abut::bench {
namespace {

using namespace detail;
using namespace test;

constexpr Threads one_thread = {1};

template <class Work>
double seconds_of(const Work& work) {
  // Long work is steady enough at one run.
  const double first = least_seconds(1, 0, work);
  return first > 1 ? first : std::min(first, least_seconds(1, 0.1, work));
}

class Table {
 public:
  explicit Table(std::string filter) : filter_(std::move(filter)) {
    std::printf("| case | size | a tenth, ms | full size, ms | ratio |\n");
    std::printf("| --- | ---: | ---: | ---: | ---: |\n");
  }

  void add_row(const std::string& name, int size, const std::function<double(int)>& seconds_at) {
    if (name.find(filter_) == std::string::npos) return;
    const double small = seconds_at(size / 10);
    const double large = seconds_at(size);
    std::printf("| %s | %d | %.4g | %.4g | %.1f |\n", name.c_str(), size, 1e3 * small, 1e3 * large,
                large / small);
    std::fflush(stdout);
  }

 private:
  std::string filter_;
};

// Cubes on a lattice, each near its neighbours and crossing some. Every tenth is hollow.
Mesh crowd_mesh(int bodies) {
  const auto side = static_cast<int>(std::ceil(std::cbrt(bodies)));
  const std::array kinds = {cube_mesh(), joined({cube_mesh(), inside_out(cube_mesh(0.25, 0.75))})};
  Random random(1);
  std::vector<Triangle> triangles;
  for (int i = 0; i < bodies; ++i) {
    const std::array cell = {i % side, i / side % side, i / side / side};
    const Vec3 shift = Vec3{1.1 * cell[0], 1.1 * cell[1], 1.1 * cell[2]} + random.point(0.1);
    for (const auto& [corners] : triangles_of(kinds[i % 10 == 0 ? 1 : 0]))
      triangles.push_back({{corners[0] + shift, corners[1] + shift, corners[2] + shift}});
  }
  return Mesh(triangles);
}

std::size_t count_clashes(const Mesh& crowd) {
  Scene scene;
  for (std::size_t i = 0; const Mesh& part : split_bodies(crowd, one_thread))
    scene.add(std::to_string(i++), Body(part));
  return scene.pairs_within(0.05, one_thread).size();
}

void add_pairs(Table& table, int facets) {
  table.add_row("building a sheet's tree", facets, [](int n) {
    const Mesh sheet = sheet_mesh(n);
    return seconds_of([&] { return sheet.moved({}, one_thread); });
  });
  for (const AwkwardCase& awkward : awkward_cases) {
    const bool has_slivers = std::string(awkward.name).starts_with("slivers");
    table.add_row(awkward.name, has_slivers ? facets / 10 : facets, [&](int n) {
      const PosedPair pair = awkward.make(n);
      return seconds_of([&] { return distance(pair.a, pair.pose_a, pair.b, pair.pose_b); });
    });
  }
  table.add_row("`intersects`: sheets 1e-9 apart, turned", facets, [](int n) {
    const Mesh sheet = sheet_mesh(n);
    const PosedPair pair = turned(sheet, sheet, {{0.25, 0.013, 1e-9}});
    return seconds_of([&] { return intersects(pair.a, pair.pose_a, pair.b, pair.pose_b); });
  });
  table.add_row("`separation`: a torus against itself", facets / 10, [](int n) {
    const Body torus(torus_mesh(1, 0.3, grid_steps(n, 4)));
    return seconds_of([&] { return separation(torus, {}, torus, {}); });
  });
}

void add_crowds(Table& table, int bodies) {
  table.add_row("bodies in one mesh: finding them", bodies, [](int n) {
    const Mesh crowd = crowd_mesh(n);
    return seconds_of([&] { return find_bodies(crowd, one_thread); });
  });
  table.add_row("bodies in one mesh: all clashes", bodies, [](int n) {
    const Mesh crowd = crowd_mesh(n);
    return seconds_of([&] { return count_clashes(crowd); });
  });
}

void add_hull(Table& table, int points) {
  table.add_row("a hull of points on a sphere", points, [](int n) {
    Random random(1);
    Hull hull = {std::vector<Vec3>(n)};
    for (Vec3& point : hull.points) point = random.direction();
    return seconds_of([&] { return Shape(hull); });
  });
}

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  using namespace abut::bench;
  const int facets = argc > 1 ? std::max(std::atoi(argv[1]), 1000) : 1'000'000;
  Table table(argc > 2 ? argv[2] : "");
  add_pairs(table, facets);
  add_crowds(table, facets / 100);
  add_hull(table, facets / 10);
}
