#pragma once

#include <filesystem>

#include "abut/export.hpp"
#include "abut/io.hpp"
#include "abut/point_cloud.hpp"

namespace abut {

/// Reads the vertices of a PLY file, with or without faces, or of any other mesh file, or a table
/// with x,y,z in each row, whose name ends in .xyz, .csv, .tsv, .txt, .dat or .asc. `scale`
/// multiplies them, and not the radius. It is in the library abut::io. Throws FileError, or
/// InvalidInput if the radius or the scale is refused.
[[nodiscard]] ABUT_API PointCloud read_cloud(const std::filesystem::path& path, double radius = 0,
                                             const Vec3& scale = {1, 1, 1});

}  // namespace abut
