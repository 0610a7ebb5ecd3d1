// Deforming meshes and moving primitives.

#include "abut/deform.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {

void bind_deforming(nb::module_& module) {
  module.def("with_vertices", [](const Mesh& mesh, nb::handle vertices, unsigned threads) {
    auto points = values_of<Vec3>(vertices, "vertices");
    return unlocked([&] { return mesh.with_vertices(std::move(points), {threads}); });
  });
  module.def("self_intersections", [](const Mesh& mesh, unsigned threads) {
    return table_of(unlocked([&] { return self_intersections(mesh, {threads}); }));
  });
  module.def("contact_time", [](bool has_face, nb::handle start, nb::handle end, unsigned threads) {
    return answer(Cost::light, threads, has_face ? &vertex_face_contact : &edge_edge_contact,
                  Column<FourPoints>(start, "start"), Column<FourPoints>(end, "end"));
  });
  module.def("safe_step", [](const Mesh& mesh, nb::handle end,
                             const std::vector<std::pair<const Mesh*, nb::any>>& given,
                             bool self_contact, unsigned threads) {
    const auto own_end = values_of<Vec3>(end, "end");
    std::vector<std::vector<Vec3>> ends;
    std::vector<MovingMesh> others;
    ends.reserve(given.size());
    others.reserve(given.size());
    for (const auto& [other, rows] : given)
      others.push_back({*other, ends.emplace_back(values_of<Vec3>(rows, "others"))});
    return bytes_of(unlocked([&] {
      return safe_step(mesh, own_end, others, {self_contact, {threads}});
    }));
  });
}

}  // namespace abut::python
