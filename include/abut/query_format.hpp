#pragma once

// The JSON that `abut query` reads, in the library abut::io. docs/query.md describes it.

#include <array>
#include <string>
#include <string_view>
#include <variant>

#include "abut/body.hpp"
#include "abut/export.hpp"
#include "abut/fixed_shape.hpp"
#include "abut/mesh_cache.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

struct PosedShape {
  std::variant<Shape, Mesh> shape;
  Pose pose;

  [[nodiscard]] BodyRef body() const {
    return std::visit([](const auto& content) { return BodyRef(content); }, shape);
  }
};

/// A query's `a` and `b`. Throws abut::Error, naming the field. If the query has an `id`, its JSON
/// text is stored as soon as it is read, so that it can accompany an error. Without `meshes`, no
/// file is read and a mesh is refused.
[[nodiscard]] ABUT_API std::array<PosedShape, 2> parse_query(std::string_view line, std::string& id,
                                                             MeshCache* meshes = nullptr);

namespace fixed {

struct PosedShape {
  Shape shape;
  Pose pose;
};

/// The same for a query whose numbers are raw Q32.32 values.
[[nodiscard]] ABUT_API std::array<PosedShape, 2> parse_query(std::string_view line,
                                                             std::string& id);

}  // namespace fixed

}  // namespace abut
