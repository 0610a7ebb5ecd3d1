#include "abut/mesh.hpp"

#include <string>
#include <utility>

#include "abut/error.hpp"
#include "math/checks.hpp"
#include "mesh/mesh_data.hpp"
#include "mesh/positions.hpp"
#include "mesh/weld.hpp"
#include "number/double_double.hpp"
#include "runtime/strict_floats.hpp"
#include "tree/refit.hpp"

namespace abut {

using namespace detail;

namespace {

void require_facet_count(std::size_t count) {
  if (count == 0) throw InvalidInput("facets", "there are none");
  if (count > max_facets) {
    throw InvalidInput("facets", std::to_string(count) + " are more than the limit of " +
                                     std::to_string(max_facets));
  }
}

void require_indices(std::span<const Facet> facets, std::size_t vertex_count) {
  for (std::size_t i = 0; i < facets.size(); ++i) {
    for (const std::uint32_t vertex : facets[i]) {
      if (vertex < vertex_count) continue;
      throw InvalidInput(indexed("facets", i), "uses vertex " + std::to_string(vertex) +
                                                   ", and there are " +
                                                   std::to_string(vertex_count));
    }
  }
}

void require_scale(const Vec3& scale) {
  for (const double factor : {scale.x, scale.y, scale.z}) {
    require_finite(factor, "scale");
    if (factor == 0) throw InvalidInput("scale", "a factor is zero");
  }
}

Vec3 scaled_vertex(const Vec3& vertex, const Vec3& scale) {
  return without_negative_zero(stretched(scale, vertex));
}

// Scanners and exporters leave NaN where they have no point.
void clear_unused_faults(std::span<Vec3> vertices, std::span<const Facet> facets,
                         std::string_view field) {
  const auto is_sound = [](const Vec3& vertex) { return is_coordinate(vertex); };
  if (std::ranges::all_of(vertices, is_sound)) return;
  for (const Facet& facet : facets) {
    for (const std::uint32_t i : facet) {
      if (!is_sound(vertices[i])) require_coordinate(vertices[i], indexed(field, i));
    }
  }
  std::ranges::replace_if(vertices, std::not_fn(is_sound), Vec3{});
}

std::shared_ptr<const MeshData> make_data(std::vector<Vec3> vertices, std::vector<Facet> facets,
                                          const MeshOptions& options) {
  const std::vector<std::uint32_t>& starts = options.part_starts;
  if (!std::ranges::is_sorted(starts)) throw InvalidInput("part_starts", "must be ascending");
  if (!starts.empty()) require_index(starts.back(), facets.size(), "part_starts");
  if (options.inside > Inside::solid) throw InvalidInput("inside", "is no kind of inside");
  const Vec3& scale = options.scale;
  if (((scale.x < 0) != (scale.y < 0)) != (scale.z < 0)) {
    for (Facet& facet : facets) std::swap(facet[1], facet[2]);
  }
  vertices.shrink_to_fit();
  facets.shrink_to_fit();
  return std::make_shared<const MeshData>(std::move(vertices), std::move(facets), options);
}

// It leaves its nodes' memory to the next refit.
struct DeformedData : MeshData {
  using MeshData::MeshData;
  ~DeformedData() {
    if (inherited_plan) inherited_plan->exchange_spare(std::move(tree.nodes));
  }
};

}  // namespace

std::vector<Vec3> detail::checked_positions(const Mesh& mesh, std::vector<Vec3> positions,
                                            std::string_view field) {
  if (positions.size() != mesh.vertices().size()) {
    throw InvalidInput(std::string(field),
                       "there are " + std::to_string(positions.size()) + ", and the mesh has " +
                           std::to_string(mesh.vertices().size()) + " vertices");
  }
  for (Vec3& position : positions) position = without_negative_zero(position);
  clear_unused_faults(positions, mesh.facets(), field);
  positions.shrink_to_fit();
  return positions;
}

std::vector<std::uint32_t> detail::first_equal_points(std::span<const Vec3> points) {
  constexpr std::size_t lookahead = 8;
  VertexWelder welder(points.size());
  std::vector<Vec3> distinct;
  std::vector<std::uint32_t> firsts;
  distinct.reserve(points.size());
  firsts.reserve(points.size());
  std::vector<std::uint32_t> equals(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (i + lookahead < points.size()) welder.expect(points[i + lookahead]);
    const std::uint32_t number = welder.add(points[i], distinct);
    if (number == firsts.size()) firsts.push_back(i);
    equals[i] = firsts[number];
  }
  return equals;
}

Mesh::Mesh(std::vector<Vec3> vertices, std::vector<Facet> facets, const MeshOptions& options) {
  const StrictFloats strict;
  require_facet_count(facets.size());
  require_indices(facets, vertices.size());
  require_scale(options.scale);
  for (Vec3& vertex : vertices) vertex = scaled_vertex(vertex, options.scale);
  clear_unused_faults(vertices, facets, "vertices");
  data_ = make_data(std::move(vertices), std::move(facets), options);
}

Mesh::Mesh(std::span<const Triangle> triangles, const MeshOptions& options) {
  const StrictFloats strict;
  require_facet_count(triangles.size());
  require_scale(options.scale);
  std::vector<Vec3> vertices;
  std::vector<Facet> facets(triangles.size());
  {
    VertexWelder welder(triangles.size() / 2);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) {
        const Vec3 corner = scaled_vertex(triangles[i].points[k], options.scale);
        if (!is_coordinate(corner)) require_coordinate(corner, indexed("triangles", i));
        facets[i][k] = welder.add(corner, vertices);
      }
    }
  }
  data_ = make_data(std::move(vertices), std::move(facets), options);
}

std::span<const Vec3> Mesh::vertices() const noexcept { return data_->vertices; }
std::span<const Facet> Mesh::facets() const noexcept { return data_->facets; }
Inside Mesh::inside() const noexcept { return data_->inside; }
std::span<const std::uint32_t> Mesh::part_starts() const noexcept { return data_->part_starts; }
Bounds Mesh::bounds() const noexcept { return data_->tree.bounds; }

Triangle Mesh::triangle(std::size_t facet) const {
  require_index(facet, data_->facets.size(), "facet");
  return data_->triangle(facet);
}

double Mesh::area() const {
  const StrictFloats strict;
  DoubleDouble twice;
  for (std::size_t i = 0; i < data_->facets.size(); ++i) {
    const auto [a, b, c] = data_->triangle(i).points;
    twice = twice + DoubleDouble{safe_norm(cross(b - a, c - a))};
  }
  return twice.high / 2;
}

std::size_t Mesh::memory_bytes() const noexcept {
  return sizeof(MeshData) + data_->vertices.capacity() * sizeof(Vec3) +
         data_->facets.capacity() * sizeof(Facet) + data_->tree.nodes.capacity() * sizeof(BoxNode);
}

Mesh Mesh::moved(const Pose& pose, Threads threads) const {
  const StrictFloats strict;
  std::vector<Vec3> vertices = data_->vertices;
  for (Vec3& vertex : vertices) vertex = to_world(pose, vertex);
  return {
      std::move(vertices), data_->facets, {{1, 1, 1}, threads, data_->inside, data_->part_starts}};
}

Mesh Mesh::with_vertices(std::vector<Vec3> vertices, Threads threads) const {
  const StrictFloats strict;
  vertices = checked_positions(*this, std::move(vertices), "vertices");
  const MeshData& data = *data_;
  auto plan = data.inherited_plan ? data.inherited_plan : data.own_plan.get([&] {
    return std::make_shared<const RefitPlan>(data.tree, data.vertices, data.facets);
  });
  std::optional<BoxTree> tree = refitted(data.tree, *plan, vertices, threads);
  if (!tree) {
    tree.emplace(vertices, data.facets, threads);
    plan = nullptr;
  }
  Mesh deformed = *this;
  deformed.data_ = std::make_shared<const DeformedData>(data, std::move(vertices), std::move(*tree),
                                                        std::move(plan));
  return deformed;
}

}  // namespace abut
