#include "overlap/skin.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "math/disjoint_sets.hpp"
#include "mesh/weld.hpp"
#include "runtime/cancel.hpp"
#include "shape/shape_data.hpp"
#include "tree/ray_search.hpp"

namespace abut::detail {
namespace {

using DirectedEdge = std::array<std::uint32_t, 2>;

// The edges that facets run more often than they run them back, each reversed.
std::vector<DirectedEdge> missing_edges(std::span<const Facet> facets) {
  std::vector<std::pair<std::uint64_t, int>> runs;
  runs.reserve(3 * facets.size());
  for (const Facet& facet : facets) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(facet[i], facet[(i + 1) % 3]);
      runs.emplace_back(std::uint64_t{low} << 32 | high, facet[i] == low ? 1 : -1);
    }
  }
  std::ranges::sort(runs);
  std::vector<DirectedEdge> missing;
  for (auto next = runs.begin(); next != runs.end();) {
    const std::uint64_t key = next->first;
    int excess = 0;
    for (; next != runs.end() && next->first == key; ++next) excess += next->second;
    const auto low = static_cast<std::uint32_t>(key >> 32);
    const auto high = static_cast<std::uint32_t>(key);
    missing.insert(missing.end(), static_cast<std::size_t>(std::abs(excess)),
                   excess > 0 ? DirectedEdge{high, low} : DirectedEdge{low, high});
  }
  return missing;
}

// Adds the facets that a surface lacks to be closed.
class HoleCoverer {
 public:
  HoleCoverer(std::vector<Vec3>& vertices, std::vector<Facet>& facets)
      : vertices_(vertices), facets_(facets) {
    for (const auto& [from, to] : missing_edges(facets)) add_edge(from, to);
  }

  // The two sides of a crack run along one line, so slivers take all their edges away.
  void close_cracks(double width) {
    std::vector<std::uint32_t> pending;
    for (const DirectedEdge& edge : leaving_) pending.push_back(edge[0]);
    while (!pending.empty()) {
      cancellation_point(pending.size());
      const std::optional<Facet> ear = sliver_at(pending.back(), width);
      pending.pop_back();
      if (!ear) continue;
      const auto [from, middle, to] = *ear;
      add_edge(middle, from);
      add_edge(to, middle);
      add_edge(from, to);
      facets_.push_back(*ear);
      pending.insert(pending.end(), ear->begin(), ear->end());
    }
  }

  // Each loop that is left gets a fan.
  void cover_holes() {
    std::vector<bool> is_on_path(vertices_.size());
    std::vector<std::uint32_t> path;
    while (!leaving_.empty()) {
      const auto [from, to] = *leaving_.lower_bound({path.empty() ? 0 : path.back(), 0});
      if (path.empty()) is_on_path[path.emplace_back(from)] = true;
      add_edge(to, from);
      if (!is_on_path[to]) {
        is_on_path[path.emplace_back(to)] = true;
        continue;
      }
      const auto start = std::find(path.rbegin(), path.rend(), to).base() - 1;
      add_fan({start, path.end()});
      const auto kept = start == path.begin() ? start : start + 1;
      for (const std::uint32_t vertex : std::span(kept, path.end())) is_on_path[vertex] = false;
      path.erase(kept, path.end());
    }
  }

 private:
  // An edge and its reverse cancel.
  void add_edge(std::uint32_t from, std::uint32_t to) {
    if (const auto reverse = leaving_.find({to, from}); reverse != leaving_.end()) {
      leaving_.erase(reverse);
      arriving_.erase(arriving_.find({from, to}));
    } else {
      leaving_.insert({from, to});
      arriving_.insert({to, from});
    }
  }

  [[nodiscard]] std::optional<Facet> sliver_at(std::uint32_t vertex, double width) const {
    const auto edges_at = [&](const std::multiset<DirectedEdge>& edges) {
      return std::pair(edges.lower_bound({vertex, 0}), edges.lower_bound({vertex + 1, 0}));
    };
    for (auto [in, last_in] = edges_at(arriving_); in != last_in; ++in) {
      for (auto [out, last_out] = edges_at(leaving_); out != last_out; ++out) {
        const Facet ear = {(*in)[1], vertex, (*out)[1]};
        if (steady_normal({vertices_[ear[0]], vertices_[vertex], vertices_[ear[2]]}, width) ==
            Vec3{})
          return ear;
      }
    }
    return std::nullopt;
  }

  void add_fan(std::span<const std::uint32_t> rim) {
    Vec3 offset;
    for (const std::uint32_t vertex : rim)
      offset = offset + (vertices_[vertex] - vertices_[rim[0]]);
    const auto hub = static_cast<std::uint32_t>(vertices_.size());
    vertices_.push_back(vertices_[rim[0]] + offset / static_cast<double>(rim.size()));
    for (std::size_t i = 0; i < rim.size(); ++i)
      facets_.push_back({hub, rim[i], rim[(i + 1) % rim.size()]});
  }

  std::vector<Vec3>& vertices_;
  std::vector<Facet>& facets_;
  // The missing edges, and the same reversed.
  std::multiset<DirectedEdge> leaving_;
  std::multiset<DirectedEdge> arriving_;
};

}  // namespace

Skin::Skin(const Mesh& source) {
  const Pose unmoved;
  const PlacedSolid body(source, unmoved);
  const Solid& solid = body.solid();
  if (!solid.has_inside) return;
  const PlacedSolid outer = body.outer_surface();
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;
  std::vector<Triangle> sheets;
  VertexWelder welder(outer.vertices.size());
  for (std::uint32_t piece = 0; piece < outer.facets.size(); ++piece) {
    cancellation_point(piece);
    const std::uint32_t origin = body.source_of(piece);
    const Corners<3> corners = outer.corners(piece);
    if (solid.outward(origin) == 0) {
      if (!solid.shells.list[solid.shells.facet_shell[origin]].is_repeat)
        sheets.push_back({corners});
      continue;
    }
    Facet facet;
    for (std::size_t i = 0; i < 3; ++i)
      facet[i] = welder.add(without_negative_zero(corners[i]), vertices);
    if (solid.outward(origin) < 0) std::swap(facet[1], facet[2]);
    if (facet[0] != facet[1] && facet[1] != facet[2] && facet[2] != facet[0])
      facets.push_back(facet);
  }
  const MeshOptions options = {.threads = {1}, .inside = Inside::sheet};
  if (!sheets.empty()) loose.emplace(sheets, options);
  if (facets.empty()) return;
  const double rounding = body.placed.rounding;
  HoleCoverer coverer(vertices, facets);
  // What rounding has left comes first, so that no wider sliver joins two such cracks.
  coverer.close_cracks(rounding);
  coverer.close_cracks(0x1p-17 * body.placed.tree.radius);
  coverer.cover_holes();
  mesh.emplace(std::move(vertices), std::move(facets), options);
  for (std::size_t facet = 0; facet < mesh->facets().size(); ++facet)
    normals.push_back(steady_normal(MeshData::of(*mesh).triangle(facet).points, rounding / 8));
  link_facets();
}

void Skin::link_facets() {
  const std::span<const Facet> facets = mesh->facets();
  const std::size_t count = mesh->vertices().size();
  fan_starts_.assign(count + 1, 0);
  DisjointSets parts;
  parts.reset(count);
  for (const Facet& facet : facets) {
    for (const std::uint32_t vertex : facet) {
      ++fan_starts_[vertex];
      parts.join(facet[0], vertex);
    }
  }
  for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
    if (fan_starts_[vertex] > 0 && parts.root(vertex) == vertex) seeds.push_back(vertex);
  }
  std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
  fans_.resize(3 * facets.size());
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
    for (const std::uint32_t vertex : facets[facet]) fans_[--fan_starts_[vertex]] = facet;
  }
}

std::uint32_t Skin::facet_across(std::uint32_t facet, std::size_t edge) const {
  const std::span<const Facet> facets = mesh->facets();
  std::array ends = {facets[facet][edge], facets[facet][(edge + 1) % 3]};
  if (facets_at(ends[1]).size() < facets_at(ends[0]).size()) std::swap(ends[0], ends[1]);
  for (const std::uint32_t other : facets_at(ends[0])) {
    if (other != facet && std::ranges::count(facets[other], ends[1]) > 0) return other;
  }
  return facet;
}

std::vector<std::uint32_t> Skin::facets_about(const Bounds& box) const {
  const MeshData& data = MeshData::of(*mesh);
  const BoundsTree& tree = facet_tree_.get([&] {
    std::vector<BoundsTree::Item> items(data.facets.size());
    std::vector<Bounds> boxes(items.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) {
      boxes[i] = bounds_of(data.triangle(i));
      items[i] = {centre(boxes[i]), i};
    }
    return BoundsTree(std::move(items), boxes);
  });
  std::vector<std::uint32_t> found;
  const auto meets = [&](const Bounds& other) { return overlap(other, box); };
  tree.search(box.min, meets, [&](const BoundsTree::Item& item) {
    if (meets(bounds_of(data.triangle(item.index)))) found.push_back(item.index);
  });
  std::ranges::sort(found);
  return found;
}

std::optional<Shape> Skin::convex_shape() const {
  const MeshData& data = MeshData::of(*mesh);
  if (seeds.size() > 1 || data.vertices.size() > max_hull_points) return std::nullopt;
  const auto supports = [&](std::size_t facet, const Vec3& point) {
    return dot(normals[facet], point - data.vertices[data.facets[facet][0]]) <=
           0x1p-40 * data.tree.radius + 0x1p-50 * data.tree.outreach;
  };
  // Most meshes that are not convex show it at a neighbour, which spares making their hull.
  for (std::size_t facet = 0; facet < normals.size(); ++facet) {
    const std::span<const std::uint32_t> fan = facets_at(data.facets[facet][0]);
    for (const std::uint32_t other : fan.first(std::min<std::size_t>(fan.size(), 8))) {
      for (const Vec3& corner : data.triangle(other).points) {
        if (!supports(facet, corner)) return std::nullopt;
      }
    }
  }
  Shape hull = convex_hull(*mesh);
  const Core& core = ShapeData::of(hull).prepared.core();
  for (std::size_t facet = 0; facet < normals.size(); ++facet) {
    if (normals[facet] != Vec3{} && !supports(facet, core_support(core, normals[facet])))
      return std::nullopt;
  }
  return hull;
}

const Shape* Skin::hull_if_convex() const {
  const std::optional<Shape>& hull = hull_.get([&] { return convex_shape(); });
  return hull ? &*hull : nullptr;
}

const Skin& Skin::of(const Mesh& mesh) {
  return Solid::of(mesh).skin.get([&] { return Skin(mesh); });
}

Vec3 steady_normal(const Corners<3>& triangle, double least_width) {
  const std::array edges = {triangle[1] - triangle[0], triangle[2] - triangle[1],
                            triangle[0] - triangle[2]};
  const auto longest =
      static_cast<std::size_t>(std::ranges::max_element(edges, {}, safe_norm) - edges.begin());
  if (edges[longest] == Vec3{}) return {};
  const Vec3 along = normalized(edges[longest]);
  const Vec3 normal = cross(along, across(edges[(longest + 1) % 3], along));
  return safe_norm(normal) > least_width ? normalized(normal) : Vec3{};
}

int winding_at(const PlacedFacets<3>& skin, const Vec3& point, int way) {
  const double step = way * (1 + max_abs(point));
  const FacePoint moved = {{point, point + Vec3{step, 0, 0}, point + Vec3{0, step, 0}}, 2, way};
  int winding = 0;
  const auto visit = [&](std::uint32_t facet) {
    winding += winding_beside(moved, {skin.corners(facet)}).ahead;
  };
  search_ray(skin.placed, point, moved.direction(), infinity, std::cref(visit));
  return winding;
}

}  // namespace abut::detail
