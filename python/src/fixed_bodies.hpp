#pragma once

// In Python a body in Q32.32 is just a fixed.Mesh or a fixed.Shape.

#include <nanobind/nanobind.h>

#include <cstdint>

#include "abut/fixed_scene.hpp"
#include "shared_scene.hpp"

namespace abut::python {

using SharedFixedScene = Shared<fixed::Scene>;

/// It borrows from the Python object, whose type the Python side has checked.
inline fixed::BodyRef fixed_body_of(nanobind::handle body) {
  if (nanobind::isinstance<fixed::Mesh>(body)) return nanobind::cast<const fixed::Mesh&>(body);
  return nanobind::cast<const fixed::Shape&>(body);
}

/// A negative id skips nothing.
inline fixed::Filter filter_of(fixed::Groups groups, std::int64_t skip) {
  return {groups, skip < 0 ? std::nullopt : std::optional<fixed::BodyId>(skip)};
}

}  // namespace abut::python
