#pragma once

#include <string_view>

#include "abut/export.hpp"

namespace abut {

/// The linked library's version, as "major.minor.patch".
[[nodiscard]] ABUT_API std::string_view version();

}  // namespace abut
