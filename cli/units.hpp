#pragma once

#include <string>
#include <string_view>

namespace abut::cli {

/// The metres in a named unit. Throws InvalidInput with `option` as the field.
double parse_unit(std::string_view text, std::string_view option);

/// "mm", "m", "in" and the like, or else the unit in metres.
std::string unit_name(double metres_per_unit);

}  // namespace abut::cli
