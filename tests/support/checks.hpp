#pragma once

#include <iomanip>
#include <ostream>
#include <string>

#include "abut/error.hpp"
#include "abut/geometry.hpp"

namespace abut {

inline std::ostream& operator<<(std::ostream& out, const Vec3& v) {
  return out << std::setprecision(17) << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

namespace test {

/// The field that `action` refuses, or "accepted".
template <class Action>
std::string refused_field(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const InvalidInput& error) {
    return error.field();
  }
  return "accepted";
}

}  // namespace test
}  // namespace abut
