#include "abut/cloud_file.hpp"

#include <array>

#include "io/readers.hpp"
#include "io/table.hpp"
#include "math/checks.hpp"
#include "math/vec.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;
using namespace detail::io;

namespace {

constexpr std::array<std::string_view, 6> cloud_columns = {"x",     "y",       "z",
                                                           "r red", "g green", "b blue"};

std::vector<Vec3> read_point_table(Input& input) {
  Table table(input, {cloud_columns, 3, "x,y,z or x,y,z,r,g,b"});
  std::vector<Vec3> points;
  while (table.next()) {
    const std::span<const double> row = table.values();
    if (row.empty()) continue;
    if (points.size() == max_facets)
      input.fail("it has more than the limit of {} points", max_facets);
    points.push_back({row[0], row[1], row[2]});
  }
  if (points.empty()) input.fail("it has no points: a row is x,y,z");
  return points;
}

}  // namespace

PointCloud read_cloud(const std::filesystem::path& path, double radius, const Vec3& scale) {
  const StrictFloats strict;
  require_length(radius, "radius");
  require_coordinate(scale, "scale");
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) throw InvalidInput("scale", "a factor is zero");
  Input input(path);
  // `detect` takes rows of three numbers for no format.
  const bool is_table = is_among(input.extension(), ".xyz .csv .tsv .txt .dat .asc");
  if (is_table) require_text(input);
  const Content content = is_table ? Content::curve : detect(input);
  std::vector<Vec3> points = content == Content::ply     ? read_ply_points(input)
                             : content == Content::curve ? read_point_table(input)
                                                         : read_mesh_file(path).vertices;
  for (Vec3& point : points) point = stretched(scale, point);
  try {
    return PointCloud(std::move(points), radius);
  } catch (const InvalidInput& error) {
    input.fail("{}", error.what());
  }
}

}  // namespace abut
