#include "model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

constexpr std::array<std::pair<double, std::string_view>, 6> units = {
    {{1e-6, "µm"}, {1e-3, "mm"}, {1e-2, "cm"}, {1, "m"}, {0.0254, "in"}, {0.3048, "ft"}}};

Curve scaled(const Curve& curve, const Vec2& scale) {
  std::vector<Loop> loops(curve.loops().begin(), curve.loops().end());
  for (Loop& loop : loops) {
    for (Vec2& point : loop.points) point = {scale.x * point.x, scale.y * point.y};
  }
  return Curve(std::move(loops));
}

}  // namespace

std::string_view Model::part_name(std::size_t facet) const {
  const auto part = std::partition_point(parts.begin(), parts.end(), [&](const MeshPart& before) {
    return before.first_facet + before.facet_count <= facet;
  });
  if (part == parts.end() || part->first_facet > facet) return {};
  return part->name;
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
    return {path, Mesh(std::move(file.vertices), std::move(file.facets), options), file.format,
            scale.text ? std::nullopt : file.metres_per_unit, std::move(file.parts)};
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
    throw Error(fmt::format(
        "{} is in {} and {} is in {}: add --scale-b {} to convert, or --scale-b 1 not to", a.path,
        unit_name(*unit_a), b.path, unit_name(*unit_b), rounded(*unit_b / *unit_a)));
  }
}

std::string lower_case_extension(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void extend(Bounds& bounds, const Vec3& point) {
  auto& [low, high] = bounds;
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

Vec3 centre_of(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  return {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
}

double parse_unit(std::string_view text, std::string_view option) {
  std::array<std::string_view, units.size()> names;
  for (std::size_t i = 0; i < units.size(); ++i) names[i] = units[i].second;
  return units.at(parse_choice(text == "um" ? "µm" : text, option, names)).first;
}

std::string unit_name(double metres_per_unit) {
  for (const auto& [metres, name] : units) {
    if (metres == metres_per_unit) return std::string(name);
  }
  return fmt::format("units of {} m", rounded(metres_per_unit));
}

}  // namespace abut::cli
