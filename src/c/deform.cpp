#include "abut/deform.hpp"

#include "c/values.hpp"

using namespace abut;
using namespace abut::detail::c;

namespace {

std::vector<FourPoints> four_point_list(const double* xyz, std::size_t count, const char* name) {
  required(xyz, count, name);
  std::vector<FourPoints> list(count);
  for (std::size_t i = 0; i < 4 * count; ++i) list[i / 4][i % 4] = vec3(xyz + 3 * i);
  return list;
}

template <auto batch>
abut_status contact_times(const double* starts, const double* ends, std::size_t count,
                          Threads threads, abut_contact_time* results) {
  return call([&] {
    required(results, count, "results");
    const std::vector<FourPoints> from = four_point_list(starts, count, "starts");
    const std::vector<ContactTime> times =
        batch(from, four_point_list(ends, count, "ends"), threads);
    for (std::size_t i = 0; i < count; ++i) results[i] = {times[i].time, times[i].found};
  });
}

abut_safe_step plain_step(const SafeStep& step) {
  return {step.time, step.facet_a, step.facet_b, step.found, step.starts_intersecting};
}

}  // namespace

abut_status abut_mesh_with_vertices(const abut_mesh* mesh, const double* vertices,
                                    size_t vertex_count, uint32_t threads, abut_mesh** deformed) {
  return create(deformed, "deformed", [&] {
    return held(mesh, "mesh")
        .with_vertices(vec3_list(vertices, vertex_count, "vertices"), {threads});
  });
}

abut_status abut_mesh_self_intersections(const abut_mesh* mesh, uint32_t threads,
                                         abut_facet_pair** pairs, size_t* count) {
  return answer_list(
      pairs, "pairs", count, [&] { return self_intersections(held(mesh, "mesh"), {threads}); },
      [](const FacetPair& pair) {
        return abut_facet_pair{pair[0], pair[1]};
      });
}

abut_status abut_vertex_face_contacts(const double* starts, const double* ends, size_t count,
                                      uint32_t threads, abut_contact_time* results) {
  return contact_times<vertex_face_contact_batch>(starts, ends, count, {threads}, results);
}

abut_status abut_edge_edge_contacts(const double* starts, const double* ends, size_t count,
                                    uint32_t threads, abut_contact_time* results) {
  return contact_times<edge_edge_contact_batch>(starts, ends, count, {threads}, results);
}

abut_status abut_mesh_safe_step(const abut_mesh* mesh, const double* end, size_t vertex_count,
                                uint32_t threads, abut_safe_step* result) {
  return answer(result, "result", [&] {
    const Mesh& start = held(mesh, "mesh");
    return plain_step(safe_step(start, vec3_list(end, vertex_count, "end"), {}, {true, {threads}}));
  });
}

abut_status abut_mesh_safe_step_against(const abut_mesh* a, const double* end_a, size_t count_a,
                                        const abut_mesh* b, const double* end_b, size_t count_b,
                                        uint32_t threads, abut_safe_step* result) {
  return answer(result, "result", [&] {
    const Mesh& mesh = held(a, "a");
    const std::vector<Vec3> end = vec3_list(end_a, count_a, "end_a");
    const std::vector<Vec3> other_end = vec3_list(end_b, count_b, "end_b");
    const MovingMesh other = {held(b, "b"), other_end};
    return plain_step(safe_step(mesh, end, {&other, 1}, {false, {threads}}));
  });
}
