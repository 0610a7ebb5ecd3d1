// Reads a torus of a million facets in each format, beside Assimp, and compares every corner.

#include <assimp/scene.h>
#include <fmt/format.h>
#include <unistd.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numbers>

#include "abut/io.hpp"
#include "common/timing.hpp"
#include "files/writers.hpp"
#include "math/vec.hpp"

namespace abut::bench {
namespace {

FloatMesh float_torus(std::uint32_t around, std::uint32_t across) {
  FloatMesh mesh;
  const auto at = [&](std::uint32_t i, std::uint32_t j) {
    return i % around * across + j % across;
  };
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t j = 0; j < across; ++j) {
      const double u = 2 * std::numbers::pi * i / around;
      const double v = 2 * std::numbers::pi * j / across;
      const double radius = 3 + std::cos(v);
      mesh.vertices.push_back({static_cast<float>(radius * std::cos(u)),
                               static_cast<float>(radius * std::sin(u)),
                               static_cast<float>(std::sin(v))});
      mesh.facets.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      mesh.facets.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return mesh;
}

// The greatest difference in any coordinate of any facet.
double disagreement(const MeshFile& ours, const aiScene* scene) {
  if (scene == nullptr || scene->mMeshes[0]->mNumFaces != ours.facets.size()) return INFINITY;
  const aiMesh& theirs = *scene->mMeshes[0];
  double greatest = 0;
  for (std::size_t i = 0; i < 3 * ours.facets.size(); ++i) {
    using namespace detail;
    const aiVector3D& corner = theirs.mVertices[theirs.mFaces[i / 3].mIndices[i % 3]];
    const Vec3 apart =
        ours.vertices[ours.facets[i / 3][i % 3]] - Vec3{corner.x, corner.y, corner.z};
    greatest = std::max(greatest, max_abs(apart));
  }
  return greatest;
}

// The least processor time of a new process of this program that reads the file once. Within one
// process, the time would depend on what the allocator has kept from the reader before.
double seconds_to_read(const char* reader, const std::string& path) {
  double least = INFINITY;
  for (int run = 0; run < 9; ++run) {
    const std::string command = fmt::format("/proc/{}/exe {} '{}'", getpid(), reader, path);
    const std::unique_ptr<std::FILE, decltype(&pclose)> child(popen(command.c_str(), "r"), pclose);
    double seconds = 0;
    if (std::fread(&seconds, sizeof seconds, 1, child.get()) == 1) least = std::min(least, seconds);
  }
  return least;
}

void read_once(std::string_view reader, const char* path) {
  const double start = now(Clock::thread);
  if (reader == "abut") static_cast<void>(read_mesh_file(path));
  // Without post-processing, which is Assimp at its fastest: it places and joins no vertices.
  if (reader == "assimp") Assimp::Importer().ReadFile(path, 0);
  const double seconds = now(Clock::thread) - start;
  std::fwrite(&seconds, sizeof seconds, 1, stdout);
}

bool compare_readers(const char* format, const std::string& path) {
  const double ours = seconds_to_read("abut", path);
  const double theirs = seconds_to_read("assimp", path);
  Assimp::Importer importer;
  const double apart = disagreement(read_mesh_file(path), importer.ReadFile(path, 0));
  fmt::print("| {} | {:.0f} | {:.0f} | {:.0f} | {:.2f} | {:.1g} |\n", format,
             static_cast<double>(std::filesystem::file_size(path)) / 1e6, 1e3 * ours, 1e3 * theirs,
             theirs / ours, apart);
  std::filesystem::remove(path);
  constexpr double float_rounding = 1e-6;
  return apart < float_rounding;
}

}  // namespace
}  // namespace abut::bench

int main(int count, char** words) {
  using namespace abut::bench;
  if (count == 3) return read_once(words[1], words[2]), 0;
  const FloatMesh mesh = float_torus(1000, 500);
  const std::string stem =
      std::filesystem::temp_directory_path() / fmt::format("abut-{}", getpid());
  fmt::print(
      "| format | MB | abut, ms | Assimp, ms | ratio | greatest difference |\n"
      "| --- | --- | --- | --- | --- | --- |\n");
  bool agree = true;
  const auto row = [&](const char* format, const char* extension, auto write) {
    write(mesh, stem + extension);
    agree = compare_readers(format, stem + extension) && agree;
  };
  row("glTF, binary", ".glb", write_glb);
  row("glTF, Base64", ".gltf", write_gltf);
  row("COLLADA", ".dae", write_collada);
  row("3MF", ".3mf", write_three_mf);
  return agree ? 0 : 1;
}
