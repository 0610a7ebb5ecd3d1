#include "io/collada_primitives.hpp"

#include <algorithm>

#include "io/polygon.hpp"
#include "io/text.hpp"
#include "math/checks.hpp"

namespace abut::detail::io {

namespace {

using Corners = std::vector<std::uint32_t>;

/// One element such as `<triangles>`. Its lists have an index for each input at each corner.
class ColladaPrimitive {
 public:
  ColladaPrimitive(Sources& sources, const ColladaDocument& document, Element element,
                   MeshBuilder& meshes, std::size_t first_vertex)
      : sources_(sources),
        document_(document),
        element_(element),
        meshes_(meshes),
        first_vertex_(first_vertex) {
    for (const Element input : element.children("input")) {
      stride_ = std::max(stride_, std::size_t{document.whole(input, "offset", 0)} + 1);
    }
    const Element vertex = element.find_child_by_attribute("input", "semantic", "VERTEX");
    if (!vertex && element.child("p").first_child())
      document.fail(element, "<{}> has no VERTEX input", element.name());
    offset_ = document.whole(vertex, "offset", 0);
  }

  void add() {
    const std::string_view kind = element_.name();
    std::size_t held = 0;
    for (const Element list : element_.children()) {
      const std::string_view name = list.name();
      if (name != "p" && name != "ph") continue;
      const Corners all = name == "p" ? corners(list) : with_holes(list);
      if (kind == "triangles") {
        if (all.size() % 3 != 0)
          document_.fail(list, "it has {} corners, and triangles have 3 each", all.size());
        meshes_.add_triangles(all);
        held += all.size() / 3;
      } else if (kind == "polylist") {
        held += add_polygons(all);
      } else {
        if (kind == "polygons") meshes_.add_face(all);
        if (kind == "tristrips") meshes_.add_strip(all);
        if (kind == "trifans") meshes_.add_fan(all);
        // Exporters count the strips and fans, or their triangles.
        held += kind == "polygons" ? 1 : all.size();
      }
    }
    if (const std::size_t declared = document_.whole(element_, "count", 0); held < declared) {
      document_.fail(element_, "<{}> declares {} and holds {}", kind, declared, held);
    }
  }

 private:
  [[nodiscard]] Corners corners(Element list) const {
    Corners indices = document_.list<std::uint32_t>(list);
    if (indices.size() % stride_ != 0) {
      document_.fail(list, "it has {} indices, and each corner takes {}", indices.size(), stride_);
    }
    const std::size_t count = indices.size() / stride_;
    const std::size_t vertices = meshes_.vertex_count() - first_vertex_;
    sources_.spend(count, sizeof(Facet));
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t index = indices[i * stride_ + offset_];
      if (index >= vertices)
        document_.fail(list, "{}", bad_index(index, static_cast<std::int64_t>(vertices)));
      indices[i] = static_cast<std::uint32_t>(first_vertex_ + index);
    }
    indices.resize(count);
    return indices;
  }

  [[nodiscard]] Corners with_holes(Element polygon) const {
    std::vector<Corners> loops = {corners(polygon.child("p"))};
    for (const Element hole : polygon.children("h")) loops.push_back(corners(hole));
    for (const Corners& loop : loops) {
      if (std::ranges::all_of(loop, [&](auto i) { return is_coordinate(meshes_.vertices()[i]); }))
        continue;
      document_.fail(polygon, "a corner is not finite, or is beyond {}", max_coordinate);
    }
    return join_holes(meshes_.vertices(), loops,
                      [&](std::size_t steps) { sources_.spend(steps, 4); });
  }

  std::size_t add_polygons(std::span<const std::uint32_t> rest) {
    const Corners sizes = document_.list<std::uint32_t>(element_.child("vcount"));
    for (const std::uint32_t size : sizes) {
      if (size > rest.size()) document_.fail(element_, "<vcount> counts more corners than <p> has");
      meshes_.add_face(rest.first(size));
      rest = rest.subspan(size);
    }
    if (!rest.empty()) document_.fail(element_, "<vcount> counts fewer corners than <p> has");
    return sizes.size();
  }

  Sources& sources_;
  const ColladaDocument& document_;
  Element element_;
  MeshBuilder& meshes_;
  std::size_t first_vertex_;
  std::size_t stride_ = 1;
  std::size_t offset_ = 0;
};

}  // namespace

void add_collada_mesh(Sources& sources, const ColladaDocument& document, Element mesh,
                      std::span<const double> coordinates, MeshBuilder& meshes) {
  const std::size_t first_vertex = meshes.vertex_count();
  meshes.add_vertices(coordinates);
  for (const Element child : mesh.children()) {
    sources.spend(1, sizeof(Element));
    if (!is_among(child.name(), "triangles polylist polygons tristrips trifans")) continue;
    ColladaPrimitive(sources, document, child, meshes, first_vertex).add();
  }
}

}  // namespace abut::detail::io
