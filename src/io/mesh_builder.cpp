#include "io/mesh_builder.hpp"

#include <utf8.h>

#include <algorithm>
#include <utility>

#include "io/polygon.hpp"
#include "io/text.hpp"
#include "math/checks.hpp"

namespace abut::detail::io {

std::string bad_index(std::int64_t index, std::int64_t vertex_count) {
  if (vertex_count == 0) return fmt::format("vertex {} is used, and there is none", index);
  return fmt::format("vertex {} is used, and they are counted from 0 to {}", index,
                     vertex_count - 1);
}

void MeshBuilder::check_declared(std::int64_t count, std::string_view things,
                                 std::uint64_t limit) const {
  if (count < 0) input_.fail("it declares {} {}", count, things);
  const auto declared = static_cast<std::uint64_t>(count);
  if (declared > input_.size().value_or(declared)) {
    input_.fail("it declares {} {}, more than the file can hold", count, things);
  }
  if (declared > limit) input_.fail("it declares {} {}, and the limit is {}", count, things, limit);
}

void MeshBuilder::require_few_vertices() const {
  if (vertex_count() > max_vertices) {
    input_.fail("it has more than the limit of {} vertices", max_vertices);
  }
}

void MeshBuilder::fail_many_facets() const {
  input_.fail("it has more than the limit of {} facets", max_facets);
}

void MeshBuilder::reserve(std::size_t vertices, std::size_t facets) {
  const auto grow = [](auto& list, std::size_t more) {
    if (list.size() + more > list.capacity())
      list.reserve(list.size() + std::max(more, list.size()));
  };
  grow(file_.vertices, vertices);
  grow(file_.facets, facets);
}

void MeshBuilder::add_vertex(const Vec3& point, std::optional<std::size_t> line) {
  if (!is_coordinate(point)) non_points_.emplace_back(vertex_count(), line);
  file_.vertices.push_back(point);
  require_few_vertices();
}

std::uint32_t MeshBuilder::shared_vertex(const Vec3& point) {
  const std::uint32_t index = welder_.add(point, file_.vertices);
  require_few_vertices();
  return index;
}

void MeshBuilder::add_face(std::span<const std::uint32_t> corners) {
  if (corners.size() < 3) return;
  if (corners.size() > max_polygon_corners) {
    input_.fail("a face has {} corners, and the limit is {}", corners.size(), max_polygon_corners);
  }
  const std::size_t count = corners.size() - 2;
  if (count > 1) {
    fans_.push_back({static_cast<std::uint32_t>(facet_count()), static_cast<std::uint32_t>(count)});
  }
  add_fan(corners);
}

void MeshBuilder::add_triangles(std::span<const std::uint32_t> corners) {
  reserve(0, corners.size() / 3);
  for (std::size_t i = 2; i < corners.size(); i += 3)
    add_facet({corners[i - 2], corners[i - 1], corners[i]});
}

void MeshBuilder::add_strip(std::span<const std::uint32_t> corners) {
  for (std::size_t i = 2; i < corners.size(); ++i) {
    add_facet({corners[i - 2 + i % 2], corners[i - 1 - i % 2], corners[i]});
  }
}

void MeshBuilder::add_fan(std::span<const std::uint32_t> corners) {
  for (std::size_t i = 2; i < corners.size(); ++i)
    add_facet({corners[0], corners[i - 1], corners[i]});
}

void MeshBuilder::start_part(std::string_view name) {
  end_part();
  part_ = {.name = utf8::replace_invalid(trimmed(name).substr(0, max_name_bytes)),
           .first_facet = facet_count()};
}

void MeshBuilder::end_part() {
  if (part_ && facet_count() > part_->first_facet) {
    part_->facet_count = facet_count() - part_->first_facet;
    file_.parts.push_back(std::move(*part_));
  }
  part_.reset();
}

void MeshBuilder::refuse_used_non_points() const {
  for (const Facet& facet : file_.facets) {
    for (const std::uint32_t corner : facet) {
      const Vec3& point = file_.vertices[corner];
      if (is_coordinate(point)) continue;
      const auto noted =
          std::ranges::find(non_points_, corner, [](const auto& p) { return p.first; });
      input_.fail_at(noted->second,
                     fmt::format("a face uses the vertex ({}, {}, {}), which is not finite, or is "
                                 "beyond the limit of {}",
                                 point.x, point.y, point.z, max_coordinate));
    }
  }
}

MeshFile MeshBuilder::finish(MeshFormat format) && {
  if (!non_points_.empty()) refuse_used_non_points();
  if (facet_count() == 0) {
    input_.fail("it has {}", vertex_count() > 0 ? "points but no faces" : "no facets");
  }
  end_part();
  if (file_.parts == std::vector<MeshPart>{{.facet_count = facet_count()}}) file_.parts.clear();
  for (const Fan& fan : fans_) {
    if (!retriangulate(file_.vertices,
                       std::span(file_.facets).subspan(fan.first_facet, fan.facet_count))) {
      input_.fail("the face at facet {} has more than the limit of {} corners at one point",
                  fan.first_facet, max_corners_at_a_point);
    }
  }
  file_.format = format;
  file_.vertices.shrink_to_fit();
  file_.facets.shrink_to_fit();
  return std::move(file_);
}

}  // namespace abut::detail::io
