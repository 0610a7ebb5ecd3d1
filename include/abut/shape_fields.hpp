#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <variant>

#include "abut/shape.hpp"

// For code that reads or writes any shape without naming one. A `Description` is
// Shape::Description, or fixed::Shape::Description, which has the table's first rows.
namespace abut {

template <class Description>
[[nodiscard]] const ShapeType& type_of(const Description& description) {
  return shape_types[description.index()];
}

/// The row with this name, or null.
[[nodiscard]] inline const ShapeType* find_shape_type(std::string_view name) {
  for (const ShapeType& type : shape_types) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

/// A direction has a default, and may be left out of a file or a call. Any other vector is lengths.
[[nodiscard]] constexpr bool is_direction(std::string_view field) {
  return field == "axis" || field == "normal";
}

/// A description with its defaults. The type must be one that `Description` has.
template <class Description = Shape::Description, std::size_t row = 0>
[[nodiscard]] Description blank_description(const ShapeType& type) {
  if constexpr (row + 1 < std::variant_size_v<Description>) {
    if (type.tag != shape_types[row].tag) return blank_description<Description, row + 1>(type);
  }
  return Description(std::in_place_index<row>);
}

/// Calls `visit(name, member)` for each field in order. A member is a length, a vector of three, an
/// array of points, or a std::vector of points in space or in the plane.
template <std::size_t row = 0, class Description, class Visit>
void for_each_field(Description& description, const Visit& visit) {
  if constexpr (row < std::variant_size_v<std::remove_const_t<Description>>) {
    if (description.index() != row) return for_each_field<row + 1>(description, visit);
    [[maybe_unused]] const auto visit_all = [&](auto&... members) {
      std::size_t place = 0;
      (visit(shape_types[row].fields[place++], members), ...);
    };
    if constexpr (!shape_types[row].fields[3].empty()) {
      auto& [a, b, c, d] = std::get<row>(description);
      visit_all(a, b, c, d);
    } else if constexpr (!shape_types[row].fields[2].empty()) {
      auto& [a, b, c] = std::get<row>(description);
      visit_all(a, b, c);
    } else if constexpr (!shape_types[row].fields[1].empty()) {
      auto& [a, b] = std::get<row>(description);
      visit_all(a, b);
    } else if constexpr (!shape_types[row].fields[0].empty()) {
      auto& [a] = std::get<row>(description);
      visit_all(a);
    }
  }
}

/// Calls `visit(number)` for each number of such a member, in order.
template <class Member, class Visit>
void for_each_number(Member& member, const Visit& visit) {
  if constexpr (requires { member.begin(); }) {
    for (auto& point : member) for_each_number(point, visit);
  } else if constexpr (requires { member.x; }) {
    visit(member.x);
    visit(member.y);
    if constexpr (requires { member.z; }) visit(member.z);
  } else {
    visit(member);
  }
}

}  // namespace abut
