// Assemblies of several files, and their clashes.

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "abut/clash.hpp"
#include "bindings.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {
namespace {

nb::list texts_of(std::span<const std::string> texts) {
  nb::list all;
  for (const std::string& text : texts) all.append(text_of(text));
  return all;
}

/// The fields of Python's Assembly, in order.
Tuple fields_of(const Assembly& assembly) {
  nb::list members;
  for (const BodyId id : assembly.scene.ids()) {
    const Member& member = assembly.members[id];
    const cad::Element& element = member.element;
    members.append(nb::make_tuple(text_of(member.name), text_of(assembly.label(id)), member.file,
                                  member.color, text_of(element.guid), texts_of(element.classes),
                                  text_of(element.storey), member.is_surface));
  }
  const std::optional<double> unit = assembly.metres_per_unit;
  return nb::make_tuple(SharedScene(assembly.scene), members, unit, unit ? unit_name(*unit) : "",
                        texts_of(assembly.notes), texts_of(assembly.left_out));
}

/// The fields of Python's Finding, in order.
Tuple fields_of(const Finding& pair) {
  const Separation& apart = pair.separation;
  const auto triple = [](const Vec3& point) { return std::array{point.x, point.y, point.z}; };
  return nb::make_tuple(pair.a, pair.b, static_cast<int>(apart.relation), apart.distance,
                        triple(apart.point_a), triple(apart.point_b), apart.inside_unknown,
                        apart.inside_estimated, triple(pair.place()), pair.overlap.intrusion,
                        pair.overlap.volume, pair.grazes, pair.error_bound, pair.in_doubt);
}

Assembly assembly_of(const std::vector<nb::bytes>& files, std::optional<int> split,
                     const MeshOptions& meshes, nb::handle poses, bool partial,
                     const nb::bytes& python) {
  std::vector<std::string> paths(files.size());
  std::ranges::transform(files, paths.begin(), path_of);
  AssemblyOptions options = {.threads = meshes.threads,
                             .inside = meshes.inside,
                             .converts_to_first_unit = true,
                             .allows_left_out = partial,
                             .poses = values_of<Pose>(poses, "poses"),
                             .python = path_of(python)};
  if (split) options.split = static_cast<Split>(*split);
  return unlocked([&] { return read_assembly(paths, options); });
}

/// Of the scene as Python has it now, the worst first.
std::vector<Tuple> clashes_of(Assembly assembly, const SharedScene& scene, double within,
                              std::optional<double> tolerance, unsigned threads) {
  assembly.scene = *scene.read();
  std::vector<Finding> findings = unlocked([&] {
    return find_clashes(assembly, {.within = within, .tolerance = tolerance, .threads = {threads}});
  });
  sort_worst_first(findings);
  std::vector<Tuple> rows;
  rows.reserve(findings.size());
  for (const Finding& pair : findings) rows.push_back(fields_of(pair));
  return rows;
}

}  // namespace

void bind_assemblies(nb::module_& module) {
  nb::class_<Assembly>(module, "Assembly")
      .def("fields", [](const Assembly& assembly) { return fields_of(assembly); })
      .def("clashes", clashes_of, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("read_assembly", assembly_of);
}

}  // namespace abut::python
