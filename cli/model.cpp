#include "model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "abut/assembly.hpp"
#include "commands.hpp"
#include "output.hpp"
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

void ScaleOption::declare(CLI::App& app, std::string_view whose) {
  app.add_option(name, text,
                 fmt::format("Multiply {} by one factor or by x,y,z; -1,1,1 mirrors", whose))
      ->type_name("SCALE");
}

void declare_deflection(CLI::App& app, std::optional<std::string>& text) {
  app.add_option("--deflection", text,
                 "Aim for this on the curved faces of STEP and IGES (default: 1e-4 of the size)")
      ->type_name("MM");
}

void print_error_bound(double bound) {
  if (bound > 0)
    print_field("error bound",
                fmt::format("{:.3g}, between the facets and the true surfaces", bound));
}

Model load_model(const std::string& path, const ScaleOption& scale, Threads threads,
                 const std::optional<std::string>& deflection) {
  CadOptions cad = {.threads = threads};
  if (deflection) cad.deflection = parse_length(*deflection, "--deflection");
  std::variant<MeshFile, Curve> content = read_mesh_or_curve(input_path(path), cad);
  const std::string factors = scale.text.value_or("1");
  try {
    if (const Curve* curve = std::get_if<Curve>(&content)) {
      return {path, scale.text ? scaled(*curve, parse_scale2(factors, scale.name)) : *curve};
    }
    auto& file = std::get<MeshFile>(content);
    const MeshOptions options = {parse_scale(factors, scale.name), threads};
    const auto [x, y, z] = options.scale;
    return {path,
            make_mesh({.vertices = std::move(file.vertices),
                       .facets = std::move(file.facets),
                       .parts = file.parts},
                      options),
            file.format,
            scale.text ? std::nullopt : file.metres_per_unit,
            std::move(file.parts),
            file.error_bound * std::max({std::abs(x), std::abs(y), std::abs(z)})};
  } catch (const InvalidInput& error) {
    if (error.field() == scale.name) throw;
    throw FileError(path, std::nullopt,
                    fmt::format("with {} {}: {}", scale.name, factors, error.what()));
  }
}

std::optional<SceneFile> load_if_scene(const std::string& path, const ScaleOption& scale,
                                       Threads threads) {
  if (lower_case_extension(path) != ".json") return std::nullopt;
  // A mesh under such a name is rare enough to be read twice.
  const auto content = read_mesh_or_scene(path, threads);
  const SceneFile* scene = std::get_if<SceneFile>(&content);
  if (scene == nullptr) return std::nullopt;
  if (scale.text)
    throw InvalidInput(scale.name, "is for a mesh or a curve; a scene gives each body's scale");
  return *scene;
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
