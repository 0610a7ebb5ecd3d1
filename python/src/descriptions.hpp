#pragma once

// A shape travels as the name of its type, and the numbers of its fields in order. This serves the
// shapes in doubles and those in Q32.32 alike.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

#include "abut/shape_fields.hpp"
#include "rows.hpp"

namespace abut::python {

template <class Description>
std::string write_fields(const Description& description) {
  std::string numbers;
  for_each_field(description, [&](std::string_view, const auto& member) {
    for_each_number(member, [&](const auto& number) {
      numbers.append(reinterpret_cast<const char*>(&number), sizeof(number));
    });
  });
  return numbers;
}

/// A list takes the numbers that the other fields leave.
template <class Description>
Description read_fields(std::string_view name, Bytes numbers) {
  const ShapeType* type = find_shape_type(name);
  if (type == nullptr || type >= shape_types.data() + std::variant_size_v<Description>) {
    throw InvalidInput("type", "is unknown");
  }
  auto description = blank_description<Description>(*type);
  const std::size_t spare =
      numbers.size() - std::min(numbers.size(), write_fields(description).size());
  for_each_field(description, [&](std::string_view, auto& member) {
    if constexpr (requires { member.capacity(); }) member.resize(spare / sizeof(member[0]));
    for_each_number(member, [&]<class Number>(Number& number) {
      number = decode<Number>(numbers.first(std::min(numbers.size(), sizeof(Number))));
      numbers = numbers.subspan(sizeof(Number));
    });
  });
  return description;
}

/// A variant of plain structs, from an alternative's place and bytes.
template <class Variant, std::size_t place = 0>
Variant read_variant(std::size_t kind, Bytes numbers) {
  if constexpr (place + 1 < std::variant_size_v<Variant>) {
    if (kind > place) return read_variant<Variant, place + 1>(kind, numbers);
  }
  return decode<std::variant_alternative_t<place, Variant>>(numbers);
}

template <class AnyShape>
void def_shape_class(nb::module_& module, const char* name) {
  nb::class_<AnyShape>(module, name)
      .def("__init__",
           [](AnyShape* self, const std::string& type, const nb::bytes& numbers) {
             const Bytes fields(static_cast<const std::byte*>(numbers.data()), numbers.size());
             const Unlocked released;
             new (self) AnyShape(read_fields<typename AnyShape::Description>(type, fields));
           })
      .def("description", [](const AnyShape& shape) {
        const std::string numbers = write_fields(shape.description());
        return std::pair(std::string(type_of(shape.description()).name),
                         nb::bytes(numbers.data(), numbers.size()));
      });
}

}  // namespace abut::python
