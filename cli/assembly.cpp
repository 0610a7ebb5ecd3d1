#include "assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "abut/bodies.hpp"
#include "abut/io.hpp"
#include "model.hpp"
#include "output.hpp"
#include "units.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

using FacetLists = std::vector<std::vector<std::uint32_t>>;

// The facets of each body, in the order of their first facets. With `Split::names` a named part
// stays whole, and joins another only if that carries on its surface under the same name.
FacetLists facets_by_body(const Model& model, Split split, Threads threads) {
  const Bodies joined = find_bodies(std::get<Mesh>(model.body), threads);
  FacetLists lists;
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> numbers;
  for (std::uint32_t facet = 0; facet < joined.facet_body.size(); ++facet) {
    const std::string_view name = split == Split::names ? model.part_name(facet) : "";
    const std::size_t leader = name.empty() ? facet : model.part_of(facet)->first_facet;
    const auto [entry, is_new] =
        numbers.try_emplace({joined.facet_body[leader], name}, lists.size());
    if (is_new) lists.emplace_back();
    lists[entry->second].push_back(facet);
  }
  return lists;
}

Mesh submesh(const Mesh& mesh, std::span<const std::uint32_t> facets, Threads threads) {
  std::vector<Triangle> triangles;
  triangles.reserve(facets.size());
  for (const std::uint32_t facet : facets) triangles.push_back(mesh.triangle(facet));
  return Mesh(triangles, {.threads = threads, .inside = mesh.inside()});
}

class Loader {
 public:
  explicit Loader(const AssemblyOptions& options) : options_(options) {
    assembly_.metres_per_unit = options.unit;
  }

  void add(const std::string& path, MeshFile file) {
    const double factor = conversion(path, file.metres_per_unit);
    std::vector<MeshPart> parts = file.parts;
    const Mesh mesh =
        make_mesh(std::move(file), {{factor, factor, factor}, options_.threads, options_.inside});
    const Model model = {.path = path, .body = mesh, .parts = std::move(parts)};
    const Split split = options_.split.value_or(Split::bodies);
    if (split == Split::files) return add_body(mesh, {.path = path});

    FacetLists lists = facets_by_body(model, split, options_.threads);
    note_joined_names(model, lists);
    for (std::vector<std::uint32_t>& facets : lists) {
      const Mesh body = lists.size() == 1 ? mesh : submesh(mesh, facets, options_.threads);
      std::string name(model.part_name(facets.front()));
      add_body(body, {std::move(name), path, std::move(facets)});
    }
  }

  Assembly finish() {
    if (assembly_.metres_per_unit && !options_.unit && !unstated_.empty()) {
      assembly_.notes.push_back(
          fmt::format("{} states no unit, and is taken to be in {}, as {} is.", unstated_,
                      unit_name(*assembly_.metres_per_unit), stated_));
    }
    return std::move(assembly_);
  }

 private:
  double conversion(const std::string& path, std::optional<double> unit) {
    if (!unit) {
      if (unstated_.empty()) unstated_ = path;
      return 1;
    }
    if (options_.unit) return *unit / *options_.unit;
    if (!assembly_.metres_per_unit) {
      assembly_.metres_per_unit = unit;
      stated_ = path;
    }
    if (unit == assembly_.metres_per_unit) return 1;
    throw Error(
        fmt::format("{} is in {} and {} is in {}: add --unit mm, or another, to convert both",
                    stated_, unit_name(*assembly_.metres_per_unit), path, unit_name(*unit)));
  }

  // Open parts that continue each other become one body.
  void note_joined_names(const Model& model, const FacetLists& lists) {
    for (std::size_t i = 0; i < lists.size() && model.parts.size() > 1; ++i) {
      const std::string_view first = model.part_name(lists[i].front());
      for (const std::uint32_t facet : lists[i]) {
        const std::string_view other = model.part_name(facet);
        if (other == first || other.empty() || first.empty()) continue;
        assembly_.notes.push_back(fmt::format(
            "\"{}\" and \"{}\" of {} are both in body {}. --split names takes each name as a body.",
            first, other, model.path, assembly_.members.size() + i));
        return;
      }
    }
  }

  void add_body(const Mesh& mesh, Member member) {
    assembly_.scene.add(std::to_string(assembly_.members.size()), Body(mesh));
    assembly_.members.push_back(std::move(member));
  }

  const AssemblyOptions& options_;
  Assembly assembly_;
  // The first file that states a unit, and the first that does not.
  std::string stated_;
  std::string unstated_;
};

Assembly from_scene(const SceneFile& file) {
  Assembly assembly = {.scene = file.scene, .metres_per_unit = file.metres_per_unit};
  for (const BodyId id : file.scene.ids()) {
    assembly.members.push_back({file.scene.name(id), file.mesh_paths[id].string()});
  }
  return assembly;
}

}  // namespace

std::string Assembly::label(BodyId id) const {
  const Member& member = members[id];
  if (!has_several_files) return member.name;
  const std::string file = std::filesystem::path(member.path).filename().string();
  return member.name.empty() ? file : fmt::format("{} ({})", member.name, file);
}

Assembly load_assembly(std::span<const std::string> paths, const AssemblyOptions& options) {
  Loader loader(options);
  for (const std::string& path : paths) {
    std::variant<MeshFile, SceneFile> content =
        read_mesh_or_scene(input_path(path), options.threads);
    if (const SceneFile* scene = std::get_if<SceneFile>(&content)) {
      if (paths.size() == 1 && !options.split && !options.unit &&
          options.inside == Inside::inferred)
        return from_scene(*scene);
      throw FileError(path, std::nullopt,
                      "it is a scene, which lists its own bodies: give it without other files, "
                      "--split, --inside or --unit");
    }
    try {
      loader.add(path, std::move(std::get<MeshFile>(content)));
    } catch (const InvalidInput& error) {
      throw FileError(path, std::nullopt, error.what());
    }
  }
  Assembly assembly = loader.finish();
  assembly.has_several_files = paths.size() > 1;
  return assembly;
}

}  // namespace abut::cli
