#include "abut/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "abut/bodies.hpp"
#include "abut/io.hpp"
#include "clash/cad_bodies.hpp"
#include "io/faceted_part.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

namespace {

using FacetLists = std::vector<std::vector<std::uint32_t>>;

std::string_view name_at(std::span<const MeshPart> parts, std::size_t facet) {
  const MeshPart* part = find_part(parts, facet);
  return part != nullptr ? std::string_view(part->name) : "";
}

// The facets of each body, in the order of their first facets. With `Split::names` a named part
// stays whole, and joins another only if that carries on its surface under the same name.
FacetLists facets_by_body(const Mesh& mesh, std::span<const MeshPart> parts, Split split,
                          Threads threads) {
  const Bodies joined = find_bodies(mesh, threads);
  FacetLists lists;
  std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> numbers;
  for (std::uint32_t facet = 0; facet < joined.facet_body.size(); ++facet) {
    const std::string_view name = split == Split::names ? name_at(parts, facet) : "";
    const std::size_t leader = name.empty() ? facet : find_part(parts, facet)->first_facet;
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

class AssemblyLoader {
 public:
  explicit AssemblyLoader(const AssemblyOptions& options) : options_(options) {
    assembly_.metres_per_unit = options.unit;
  }

  void add(const std::string& path, std::size_t number, MeshFile file) {
    const double factor = conversion(path, file.metres_per_unit);
    std::vector<MeshPart> parts = file.parts;
    const Mesh mesh =
        make_mesh(std::move(file), {{factor, factor, factor}, options_.threads, options_.inside});
    const Split split = options_.split.value_or(Split::bodies);
    if (split == Split::files) return add_body(mesh, {.path = path, .file = number});

    FacetLists lists = facets_by_body(mesh, parts, split, options_.threads);
    note_joined_names(path, parts, lists);
    for (std::vector<std::uint32_t>& facets : lists) {
      const Mesh body = lists.size() == 1 ? mesh : submesh(mesh, facets, options_.threads);
      std::string name(name_at(parts, facets.front()));
      add_body(body, {std::move(name), path, std::move(facets), number});
    }
  }

  void add(const std::string& path, std::size_t number, cad::Model model) {
    const double factor = conversion(path, model.metres_per_unit);
    detail::add_cad_model(std::move(model), {.path = path, .file = number}, factor, options_,
                          assembly_, surfaces_);
  }

  Assembly finish() {
    for (detail::LooseSurface& surface : surfaces_) {
      const BodyId id = assembly_.scene.add(std::to_string(assembly_.members.size()),
                                            surface.member.part->mesh(), surface.pose);
      for (const BodyId solid : surface.solids) assembly_.scene.exclude(solid, id);
      assembly_.members.push_back(std::move(surface.member));
    }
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
    if (unit == assembly_.metres_per_unit || options_.converts_to_first_unit)
      return *unit / *assembly_.metres_per_unit;
    throw Error(
        fmt::format("{} is in {} and {} is in {}: add --unit mm, or another, to convert both",
                    stated_, unit_name(*assembly_.metres_per_unit), path, unit_name(*unit)));
  }

  // Open parts that continue each other become one body.
  void note_joined_names(const std::string& path, std::span<const MeshPart> parts,
                         const FacetLists& lists) {
    for (std::size_t i = 0; i < lists.size() && parts.size() > 1; ++i) {
      const std::string_view first = name_at(parts, lists[i].front());
      for (const std::uint32_t facet : lists[i]) {
        const std::string_view other = name_at(parts, facet);
        if (other == first || other.empty() || first.empty()) continue;
        assembly_.notes.push_back(fmt::format(
            "\"{}\" and \"{}\" of {} are both in body {}. --split names takes each name as a body.",
            first, other, path, assembly_.members.size() + i));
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
  std::vector<detail::LooseSurface> surfaces_;
  // The first file that states a unit, and the first that does not.
  std::string stated_;
  std::string unstated_;
};

Assembly from_scene(const SceneFile& file) {
  Assembly assembly = {.scene = file.scene, .metres_per_unit = file.metres_per_unit};
  for (const BodyId id : file.scene.ids()) {
    assembly.members.push_back({.name = file.scene.name(id),
                                .path = file.mesh_paths[id].string(),
                                .part = file.parts[id]});
  }
  return assembly;
}

Assembly unposed_assembly(std::span<const std::string> paths, const AssemblyOptions& options) {
  AssemblyLoader loader(options);
  for (std::size_t number = 0; number < paths.size(); ++number) {
    const std::string& path = paths[number];
    std::error_code unknown;
    const bool is_standard_input = path == "-" && !std::filesystem::exists(path, unknown);
    try {
      if (std::optional<detail::CadFile> file = detail::read_cad_file(path, options)) {
        loader.add(path, number, std::move(file->model));
        continue;
      }
      std::variant<MeshFile, SceneFile> content = read_mesh_or_scene(
          is_standard_input ? "/dev/stdin" : path, options.threads, {.python = options.python});
      if (const SceneFile* scene = std::get_if<SceneFile>(&content)) {
        if (paths.size() == 1 && !options.split && !options.unit &&
            options.inside == Inside::inferred)
          return from_scene(*scene);
        throw FileError(path, std::nullopt,
                        "it is a scene, which lists its own bodies: give it without other files, "
                        "--split, --inside or --unit");
      }
      loader.add(path, number, std::move(std::get<MeshFile>(content)));
    } catch (const InvalidInput& error) {
      throw FileError(path, std::nullopt, error.what());
    }
  }
  Assembly assembly = loader.finish();
  assembly.has_several_files = paths.size() > 1;
  return assembly;
}

}  // namespace

const MeshPart* find_part(std::span<const MeshPart> parts, std::size_t facet) {
  const auto part = std::partition_point(parts.begin(), parts.end(), [&](const MeshPart& before) {
    return before.first_facet + before.facet_count <= facet;
  });
  return part == parts.end() || part->first_facet > facet ? nullptr : &*part;
}

std::string unit_name(double metres_per_unit) {
  for (const auto& [metres, name] : length_units) {
    if (metres == metres_per_unit) return std::string(name);
  }
  return fmt::format("units of {:.9g} m", metres_per_unit);
}

std::string Assembly::label(BodyId id) const {
  const Member& member = members[id];
  if (!has_several_files) return member.name;
  const std::string file = std::filesystem::path(member.path).filename().string();
  return member.name.empty() ? file : fmt::format("{} ({})", member.name, file);
}

Assembly read_assembly(std::span<const std::string> paths, const AssemblyOptions& options) {
  const detail::StrictFloats strict;
  Assembly assembly = unposed_assembly(paths, options);
  for (BodyId id = 0; id < assembly.members.size(); ++id) {
    const std::size_t file = assembly.members[id].file;
    if (file < options.poses.size() && options.poses[file] != Pose{})
      assembly.scene.move(id, compose(options.poses[file], assembly.scene.pose(id)));
  }
  return assembly;
}

}  // namespace abut
