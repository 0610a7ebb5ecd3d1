#pragma once

// The JSON that `abut query` reads, in the library abut::io. docs/query.md describes it.

#include <array>
#include <string>
#include <string_view>
#include <variant>

#include "abut/export.hpp"
#include "abut/fixed_shape.hpp"
#include "abut/gjk.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"

namespace abut {

struct PosedShape {
  std::variant<Shape, Ellipsoid> shape;
  Pose pose;
};

/// A query's `a` and `b`. Throws abut::Error, naming the field. If the query has an `id`, its JSON
/// text is stored as soon as it is read, so that it can accompany an error.
[[nodiscard]] ABUT_API std::array<PosedShape, 2> parse_query(std::string_view line,
                                                             std::string& id);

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
