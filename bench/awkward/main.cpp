// Awkward but ordinary geometry, each case beside a smaller or an easier one. Prints Markdown.
// usage: bench_awkward [FACETS [PART_OF_A_ROW'S_NAME]]

#include <cstdlib>
#include <string>

#include "abut/body.hpp"
#include "awkward/table.hpp"
#include "support/awkward.hpp"

namespace abut::bench {
namespace {

using namespace test;

void add_mesh_pairs(Table& table, int facets) {
  table.add_growth("building a sheet's tree", facets, [](int n) {
    return [sheet = sheet_mesh(n)] { static_cast<void>(sheet.moved({}, {1})); };
  });
  for (const AwkwardCase& awkward : awkward_cases) {
    const bool has_slivers = std::string(awkward.name).starts_with("slivers");
    table.add_growth(awkward.name, has_slivers ? facets / 10 : facets, [&](int n) {
      return [pair = awkward.make(n)] {
        static_cast<void>(distance(pair.a, pair.pose_a, pair.b, pair.pose_b));
      };
    });
  }
  table.add_growth("`intersects`: sheets 1e-9 apart, turned", facets, [](int n) {
    const Mesh sheet = sheet_mesh(n);
    return [pair = turned(sheet, sheet, {{0.25, 0.013, 1e-9}})] {
      static_cast<void>(intersects(pair.a, pair.pose_a, pair.b, pair.pose_b));
    };
  });
  table.add_growth("`separation`: a torus against itself", facets / 10, [](int n) {
    return [torus = torus_mesh(1, 0.3, grid_steps(n, 4))] {
      static_cast<void>(separation(torus, {}, torus, {}));
    };
  });
}

}  // namespace
}  // namespace abut::bench

int main(int argc, char** argv) {
  using namespace abut::bench;
  const int facets = argc > 1 ? std::max(std::atoi(argv[1]), 1000) : 1'000'000;
  const std::string filter = argc > 2 ? argv[2] : "";
  Table growth("case | size | a tenth, ms | full size, ms", filter);
  add_mesh_pairs(growth, facets);
  add_growing_jobs(growth);
  Table hard("hard case, or easy | size | easy, ms | hard, ms", filter);
  add_hard_jobs(hard);
}
