#pragma once

#include <string_view>
#include <variant>

#include "abut/fixed_shape.hpp"
#include "abut/gjk.hpp"
#include "abut/pose.hpp"
#include "abut/shape.hpp"
#include "json.hpp"

namespace abut::cli {

struct Body {
  std::variant<Shape, Ellipsoid> shape;
  Pose pose;
};

struct FixedBody {
  fixed::Shape shape;
  fixed::Pose pose;
};

template <class Kind>
struct Query {
  Kind a;
  Kind b;
};

// These throw abut::Error, naming the field. They set `id` once they have read it, also if they
// then throw.

Query<Body> read_query(std::string_view line, RawJson& id);
Query<FixedBody> read_fixed_query(std::string_view line, RawJson& id);

}  // namespace abut::cli
