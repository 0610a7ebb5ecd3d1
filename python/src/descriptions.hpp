#pragma once

// A shape travels as its kind, which is its place in Shape::Description, and the numbers of its
// fields in order. This serves the shapes in doubles and those in Q32.32 alike.

#include <nanobind/stl/pair.h>

#include <string>
#include <utility>
#include <variant>

#include "rows.hpp"

namespace abut::python {

template <class Value>
void read_list(Bytes numbers, std::vector<Value>& values) {
  values.resize(numbers.size() / sizeof(Value));
  if (values.empty()) return;
  std::memcpy(static_cast<void*>(values.data()), numbers.data(), values.size() * sizeof(Value));
}

template <class Kind>
Kind read_fields(Bytes numbers) {
  Kind kind;
  if constexpr (requires { kind.footprint; }) {
    using Length = decltype(kind.half_thickness);
    if (numbers.size() < sizeof(Length)) refuse_width(numbers.size(), sizeof(Length));
    read_list(numbers.first(numbers.size() - sizeof(Length)), kind.footprint);
    kind.half_thickness = decode<Length>(numbers.last(sizeof(Length)));
  } else if constexpr (!std::is_trivially_copyable_v<Kind>) {
    read_list(numbers, kind.points);
  } else if constexpr (!std::is_empty_v<Kind>) {
    kind = decode<Kind>(numbers);
  }
  return kind;
}

template <class Kind>
std::string write_fields(const Kind& kind) {
  const auto raw = [](const auto* values, std::size_t count) {
    return std::string(reinterpret_cast<const char*>(values), count * sizeof(*values));
  };
  if constexpr (requires { kind.footprint; }) {
    return raw(kind.footprint.data(), kind.footprint.size()) + raw(&kind.half_thickness, 1);
  } else if constexpr (!std::is_trivially_copyable_v<Kind>) {
    return raw(kind.points.data(), kind.points.size());
  } else {
    return raw(&kind, std::is_empty_v<Kind> ? 0 : 1);
  }
}

template <class Variant, std::size_t Index = 0>
Variant read_variant(std::size_t kind, Bytes numbers) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    throw InvalidInput("type", "is unknown");
  } else {
    if (kind == Index) return read_fields<std::variant_alternative_t<Index, Variant>>(numbers);
    return read_variant<Variant, Index + 1>(kind, numbers);
  }
}

template <class AnyShape>
void def_shape_class(nb::module_& module, const char* name) {
  nb::class_<AnyShape>(module, name)
      .def("__init__",
           [](AnyShape* self, std::size_t kind, const nb::bytes& numbers) {
             const Bytes fields(static_cast<const std::byte*>(numbers.data()), numbers.size());
             const Unlocked released;
             new (self) AnyShape(read_variant<typename AnyShape::Description>(kind, fields));
           })
      .def("description", [](const AnyShape& shape) {
        const std::string numbers =
            std::visit([](const auto& kind) { return write_fields(kind); }, shape.description());
        return std::pair(shape.description().index(), nb::bytes(numbers.data(), numbers.size()));
      });
}

}  // namespace abut::python
