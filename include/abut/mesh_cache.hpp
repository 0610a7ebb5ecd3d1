#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "abut/export.hpp"
#include "abut/io.hpp"
#include "abut/mesh.hpp"

namespace abut {

/// The mesh files that queries or a scene name, each read once. It is in the library abut::io, and
/// threads may share it.
class ABUT_API MeshCache {
 public:
  struct Entry {
    Mesh mesh;
    std::filesystem::path path;
    /// As the file states it, whatever the scale.
    std::optional<double> metres_per_unit;
    /// Of a STEP, IGES or IFC file: what lets `find_clashes` refine the facets.
    std::shared_ptr<const detail::FacetedPart> part;
  };

  /// A relative name starts from `folder`, and may have backslashes.
  explicit MeshCache(std::filesystem::path folder = {}, Threads threads = {}, CadOptions cad = {})
      : folder_(std::move(folder)), threads_(threads), cad_(std::move(cad)) {}

  /// Throws InvalidInput for the field "mesh" or "scale".
  const Entry& load(std::string name, const Vec3& scale = {1, 1, 1},
                    Inside inside = Inside::inferred);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  using Key = std::tuple<std::string, double, double, double, Inside>;

  std::filesystem::path folder_;
  Threads threads_;
  CadOptions cad_;
  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace abut
