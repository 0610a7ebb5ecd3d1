// Whatever the bytes are, a reader must either refuse them with its documented error or give what
// its contract promises.

#include "fuzz/targets.hpp"

#include <utf8.h>
#include <zip.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "abut/io.hpp"
#include "abut/query_format.hpp"
#include "abut/world.hpp"
#include "abut/world_file.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

namespace abut::test {

namespace {

using namespace detail::io;

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// Every file that a reader is given, or may open, is in here.
class Folder {
 public:
  Folder() { require(mkdtemp(path_.data()) != nullptr, "a temporary folder can be made"); }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] std::string file(std::string_view name) const {
    return path_ + '/' + std::string(name);
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "abut-fuzz-XXXXXX";
};

std::string saved(std::string_view name, std::string_view bytes) {
  static const Folder folder;
  std::string path = folder.file(name);
  // Truncating a file makes some file systems flush it.
  std::remove(path.c_str());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// Any exception but `Refusal` escapes, as a fault.
template <class Refusal, class Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const Refusal& error) {
    const std::string_view message = error.what();
    require(message.size() < 1000 && utf8::is_valid(message), "a message is short, in UTF-8");
    return false;
  }
}

bool reads_mesh(const std::string& path) {
  return accepts<FileError>([&] {
    Input input(path);
    // A small allowance keeps each run short, and no reference leads out of the folder.
    const MeshFile file = read_any_mesh(input, {.allowance = 1 << 20, .opens_other_files = false});
    std::size_t end = 0;
    for (const MeshPart& part : file.parts) {
      require(part.first_facet >= end && part.facet_count > 0, "parts are in order");
      end = part.first_facet + part.facet_count;
    }
    require(end <= file.facets.size(), "parts are within the facets");
    const Mesh valid(file.vertices, file.facets, {.threads = {1}});
  });
}

bool feed_mesh(std::string_view name, std::string_view bytes) {
  return reads_mesh(saved(name, bytes));
}

bool feed_curve(std::string_view bytes) {
  return accepts<FileError>([&] {
    require(!read_curve(saved("curve.txt", bytes)).loops().empty(), "a curve has a loop");
  });
}

bool feed_poses(std::string_view bytes) {
  const std::string path = saved("poses.csv", bytes);
  const bool in_space =
      accepts<FileError>([&] { require(!read_poses(path).empty(), "there is a pose"); });
  const bool in_plane =
      accepts<FileError>([&] { require(!read_curve_poses(path).empty(), "there is a pose"); });
  return in_space || in_plane;
}

bool feed_query(std::string_view bytes) {
  std::string id;
  const bool in_doubles = accepts<Error>([&] { static_cast<void>(parse_query(bytes, id)); });
  const bool in_fixed = accepts<Error>([&] { static_cast<void>(fixed::parse_query(bytes, id)); });
  return in_doubles || in_fixed;
}

// A path leaves the folder only if it starts with a slash or has two dots in a row. Either may be
// spelt with escapes, and the text may be in UTF-16.
bool may_leave_folder(std::string_view bytes) {
  std::string text = lower_case(bytes);
  std::erase(text, '\0');
  return contains(text, "\"/") || contains(text, "\"\\") || contains(text, "..") ||
         contains(text, "\\u002e");
}

bool feed_scene(std::string_view bytes) {
  [[maybe_unused]] static const std::string mesh =
      saved("cube.off", "OFF 4 2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n");
  return !may_leave_folder(bytes) && accepts<FileError>([&] {
    const std::string path = saved("scene.json", bytes);
    const SceneFile file = read_scene(path, {1});
    require(file.mesh_paths.size() == file.scene.ids().size(), "each body has a path");
    accepts<FileError>([&] {
      require(sim::read_world(path, {1}).ids() == file.scene.ids(), "a world has the same bodies");
    });
  });
}

// The checksum, FNV-1a in the last eight bytes, is put right, or no mutation would get past it.
bool feed_state(std::string_view bytes) {
  const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
  std::vector<std::byte> state(first, first + bytes.size());
  if (state.size() > 8) {
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const unsigned char c : bytes.substr(0, bytes.size() - 8)) sum = (sum ^ c) * 0x100000001b3;
    for (std::size_t i = 0; i < 8; ++i) state[state.size() - 8 + i] = std::byte(sum >> 8 * i);
  }
  sim::World world;
  if (!accepts<InvalidInput>([&] { world = sim::World::load(state); })) return false;
  if (accepts<Error>([&] { world.step({1}); })) {
    require(sim::World::load(world.save()).hash() == world.hash(), "a saved world loads again");
  }
  return true;
}

// Checksums would stop nearly every mutation of an archive. So the bytes may also be the members'
// names and contents, each ended by a zero, which are packed here.
bool feed_archive(std::string_view name, std::string_view bytes) {
  const std::string path = saved(name, bytes);
  if (!bytes.starts_with("PK")) {
    const auto take = [&] {
      const std::string_view piece = bytes.substr(0, bytes.find('\0'));
      bytes.remove_prefix(std::min(piece.size() + 1, bytes.size()));
      return piece;
    };
    zip_t* archive = zip_open(path.c_str(), ZIP_TRUNCATE, nullptr);
    while (!bytes.empty()) {
      const std::string member(take());
      const std::string_view content = take();
      zip_source_t* source = zip_source_buffer(archive, content.data(), content.size(), 0);
      const zip_int64_t index = zip_file_add(archive, member.c_str(), source, 0);
      index < 0 ? zip_source_free(source)
                : void(zip_set_file_compression(archive, index, ZIP_CM_STORE, 0));
    }
    if (zip_close(archive) != 0) zip_discard(archive);
  }
  return reads_mesh(path);
}

}  // namespace

Feed find_reader(std::string_view name) {
  using Bytes = std::string_view;
  if (name == "stl") return [](Bytes bytes) { return feed_mesh("mesh.stl", bytes); };
  if (name == "obj") return [](Bytes bytes) { return feed_mesh("mesh.obj", bytes); };
  if (name == "ply") return [](Bytes bytes) { return feed_mesh("mesh.ply", bytes); };
  if (name == "off") return [](Bytes bytes) { return feed_mesh("mesh.off", bytes); };
  if (name == "gltf") return [](Bytes bytes) { return feed_mesh("mesh.gltf", bytes); };
  if (name == "dae") return [](Bytes bytes) { return feed_mesh("mesh.dae", bytes); };
  if (name == "zae") return [](Bytes bytes) { return feed_archive("mesh.zae", bytes); };
  if (name == "3mf") return [](Bytes bytes) { return feed_archive("mesh.3mf", bytes); };
  if (name == "curve") return feed_curve;
  if (name == "poses") return feed_poses;
  if (name == "query") return feed_query;
  if (name == "scene") return feed_scene;
  if (name == "state") return feed_state;
  return nullptr;
}

}  // namespace abut::test
