#pragma once

#include <string>
#include <string_view>

#include "abut/geometry.hpp"

namespace abut::cli {

/// The coordinates, with every digit and commas between them.
std::string cells(const Vec2& point);
std::string cells(const Vec3& point);

/// A quoted cell that a spreadsheet keeps as text. An apostrophe goes before anything that it might
/// take for a formula, a number, a date or a truth value.
std::string text_cell(std::string_view text);

}  // namespace abut::cli
