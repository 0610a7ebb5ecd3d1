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
#include "command.hpp"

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

  [[nodiscard]] std::string_view format_name() const {
    return format ? abut::format_name(*format) : "curve";
  }
  /// The part that has this facet, or null; and its name, or nothing.
  [[nodiscard]] const MeshPart* part_of(std::size_t facet) const;
  [[nodiscard]] std::string_view part_name(std::size_t facet) const;
};

/// An option that scales or mirrors a model, and its text if it was given.
struct ScaleOption {
  std::string name;
  std::optional<std::string> text;

  /// `whose` is what the help calls the model.
  Argument argument(std::string_view whose);
};

Model load_model(const std::string& path, const ScaleOption& scale, Threads threads);

/// Each of two models is sound, but they cannot be measured against each other.
struct Mismatch : Error {
  using Error::Error;
};

/// Throws Mismatch, naming the --scale-b that converts, if the files state different units.
void require_same_unit(const Model& a, const Model& b);

}  // namespace abut::cli
