#include "io/mesh_builder.hpp"

#include <utf8.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/polygon.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

std::string bad_index(std::int64_t index, std::int64_t vertex_count) {
  if (vertex_count == 0) return fmt::format("vertex {} is used, and there is none", index);
  return fmt::format("vertex {} is used, and they are counted from 0 to {}", index,
                     vertex_count - 1);
}

std::string part_name(std::string_view name) {
  return utf8::replace_invalid(
      trimmed(name.substr(0, 2 * max_name_bytes)).substr(0, max_name_bytes));
}

void drop_lone_part(MeshFile& file) {
  if (file.parts == std::vector<MeshPart>{{.facet_count = file.facets.size()}}) file.parts.clear();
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

void MeshBuilder::fail_many_vertices() const {
  input_.fail("it has more than the limit of {} vertices", max_vertices);
}

void MeshBuilder::fail_many_facets() const {
  input_.fail("it has more than the limit of {} facets", max_facets);
}

void MeshBuilder::add_vertices(std::span<const double> coordinates) {
  const std::size_t first = vertex_count();
  if (first + coordinates.size() / 3 > max_vertices) fail_many_vertices();
  file_.vertices.resize(first + coordinates.size() / 3);
  for (std::size_t i = first; i < vertex_count(); ++i, coordinates = coordinates.subspan(3)) {
    file_.vertices[i] = {coordinates[0], coordinates[1], coordinates[2]};
    if (!is_coordinate(file_.vertices[i])) non_points_.emplace_back(i, std::nullopt);
  }
}

std::uint32_t MeshBuilder::shared_vertex(const Vec3& point) {
  const std::uint32_t index = welder_.add(point, file_.vertices);
  if (vertex_count() > max_vertices) fail_many_vertices();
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
  const std::size_t first = facet_count();
  const std::size_t count = corners.size() / 3;
  if (first + count > max_facets) fail_many_facets();
  file_.facets.resize(first + count);
  if (count > 0) std::memcpy(&file_.facets[first], corners.data(), count * sizeof(Facet));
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
  part_ = {.name = part_name(name), .first_facet = facet_count()};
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
  drop_lone_part(file_);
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
