#include "abut/mesh_cache.hpp"

#include <algorithm>

#include "io/cad_mesh.hpp"

namespace abut {

const MeshCache::Entry& MeshCache::load(std::string name, const Vec3& scale, Inside inside) {
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path path = folder_ / name;
  const Key key = {path.string(), scale.x, scale.y, scale.z, inside};
  const std::scoped_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  try {
    if (const auto model =
            detail::read_cad_mesh(path, {cad_.deflection, cad_.python, threads_}, scale, inside)) {
      const Entry entry = {model->part->mesh(), path, model->metres_per_unit, model->part};
      return entries_.emplace(key, entry).first->second;
    }
    MeshFile file = read_mesh_file(path);
    const std::optional<double> unit = file.metres_per_unit;
    const Entry entry = {make_mesh(std::move(file), {scale, threads_, inside}), path, unit};
    return entries_.emplace(key, entry).first->second;
  } catch (const FileError& error) {
    throw InvalidInput("mesh", error.what());
  } catch (const InvalidInput& error) {
    throw InvalidInput("scale", error.field() == "scale" ? error.cause() : error.what());
  }
}

}  // namespace abut
