#include "units.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

constexpr std::array<std::pair<double, std::string_view>, 6> units = {
    {{1e-6, "µm"}, {1e-3, "mm"}, {1e-2, "cm"}, {1, "m"}, {0.0254, "in"}, {0.3048, "ft"}}};

}  // namespace

double parse_unit(std::string_view text, std::string_view option) {
  std::array<std::string_view, units.size()> names;
  for (std::size_t i = 0; i < units.size(); ++i) names[i] = units[i].second;
  return units.at(parse_choice(text == "um" ? "µm" : text, option, names)).first;
}

std::string unit_name(double metres_per_unit) {
  for (const auto& [metres, name] : units) {
    if (metres == metres_per_unit) return std::string(name);
  }
  return fmt::format("units of {} m", rounded(metres_per_unit));
}

}  // namespace abut::cli
