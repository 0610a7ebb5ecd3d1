#include "model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "output.hpp"
#include "units.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

Curve scaled(const Curve& curve, const Vec2& scale) {
  std::vector<Loop> loops(curve.loops().begin(), curve.loops().end());
  for (Loop& loop : loops) {
    for (Vec2& point : loop.points) point = {scale.x * point.x, scale.y * point.y};
  }
  return Curve(std::move(loops));
}

}  // namespace

const MeshPart* Model::part_of(std::size_t facet) const {
  const auto part = std::partition_point(parts.begin(), parts.end(), [&](const MeshPart& before) {
    return before.first_facet + before.facet_count <= facet;
  });
  return part == parts.end() || part->first_facet > facet ? nullptr : &*part;
}

std::string_view Model::part_name(std::size_t facet) const {
  return part_of(facet) ? std::string_view(part_of(facet)->name) : "";
}

Argument ScaleOption::argument(std::string_view whose) {
  return {name, "SCALE",
          fmt::format("Multiply {} by one factor or by x,y,z; -1,1,1 mirrors", whose), &text};
}

Model load_model(const std::string& path, const ScaleOption& scale, Threads threads) {
  std::variant<MeshFile, Curve> content = read_mesh_or_curve(input_path(path));
  const std::string factors = scale.text.value_or("1");
  try {
    if (const Curve* curve = std::get_if<Curve>(&content)) {
      return {path, scale.text ? scaled(*curve, parse_scale2(factors, scale.name)) : *curve};
    }
    auto& file = std::get<MeshFile>(content);
    const MeshOptions options = {parse_scale(factors, scale.name), threads};
    return {path,
            make_mesh({.vertices = std::move(file.vertices),
                       .facets = std::move(file.facets),
                       .parts = file.parts},
                      options),
            file.format, scale.text ? std::nullopt : file.metres_per_unit, std::move(file.parts)};
  } catch (const InvalidInput& error) {
    if (error.field() == scale.name) throw;
    throw FileError(path, std::nullopt,
                    fmt::format("with {} {}: {}", scale.name, factors, error.what()));
  }
}

void require_same_unit(const Model& a, const Model& b) {
  const std::optional<double> unit_a = a.metres_per_unit;
  const std::optional<double> unit_b = b.metres_per_unit;
  if (unit_a && unit_b && unit_a != unit_b) {
    throw Mismatch(fmt::format(
        "{} is in {} and {} is in {}: add --scale-b {} to convert, or --scale-b 1 not to", a.path,
        unit_name(*unit_a), b.path, unit_name(*unit_b), rounded(*unit_b / *unit_a)));
  }
}

}  // namespace abut::cli
