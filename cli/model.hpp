#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "abut/curve.hpp"
#include "abut/error.hpp"
#include "abut/io.hpp"
#include "abut/mesh.hpp"

namespace CLI {
class App;
}

namespace abut::cli {

/// A mesh or a curve that the user has named, ready for queries.
struct Model {
  std::string path;
  std::variant<Mesh, Curve> body;
  /// None for a curve.
  std::optional<MeshFormat> format;
  /// As the file states it. A scaled model has none.
  std::optional<double> metres_per_unit;
  std::vector<MeshPart> parts;
  /// How far its facets may lie from its true surfaces. Zero unless it is from CAD.
  double error_bound = 0;

  [[nodiscard]] std::string_view format_name() const {
    return format ? abut::format_name(*format) : "curve";
  }
  /// Of the part that has this facet, if any does.
  [[nodiscard]] std::string_view part_name(std::size_t facet) const {
    const MeshPart* part = find_part(parts, facet);
    return part != nullptr ? std::string_view(part->name) : "";
  }
};

/// An option that scales or mirrors a model, and its text if it was given.
struct ScaleOption {
  std::string name;
  std::optional<std::string> text;

  /// `whose` is what the help calls the model.
  void declare(CLI::App& app, std::string_view whose);
};

void declare_deflection(CLI::App& app, std::optional<std::string>& text);

Model load_model(const std::string& path, const ScaleOption& scale, Threads threads,
                 const std::optional<std::string>& deflection = {});

/// A line of text, unless the bound is zero.
void print_error_bound(double bound);

/// Nothing unless the file is a scene. Throws InvalidInput if it is one and a scale was given.
std::optional<SceneFile> load_if_scene(const std::string& path, const ScaleOption& scale,
                                       Threads threads);

/// Each of two models is sound, but they cannot be measured against each other.
struct Mismatch : Error {
  using Error::Error;
};

/// Throws Mismatch, naming the --scale-b that converts, if the files state different units.
void require_same_unit(const Model& a, const Model& b);

}  // namespace abut::cli
