#pragma once

// In Python a body is just a Mesh, a Shape or a PointCloud.

#include <nanobind/nanobind.h>

#include <optional>

#include "abut/body.hpp"

namespace nanobind::detail {

template <class AnyBody>
struct BodyCaster {
  using Value = AnyBody;
  static constexpr auto Name =
      union_name(make_caster<abut::Mesh>::Name, make_caster<abut::Shape>::Name,
                 make_caster<abut::PointCloud>::Name);
  template <class T>
  using Cast = movable_cast_t<T>;
  template <class T>
  static constexpr bool can_cast() {
    return true;
  }

  bool from_python(handle given, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (isinstance<abut::Shape>(given)) value.emplace(*inst_ptr<abut::Shape>(given));
    if (!value && isinstance<abut::Mesh>(given)) value.emplace(*inst_ptr<abut::Mesh>(given));
    if (!value && isinstance<abut::PointCloud>(given))
      value.emplace(*inst_ptr<abut::PointCloud>(given));
    return value.has_value();
  }

  static handle from_cpp(abut::BodyRef body, rv_policy /*policy*/, cleanup_list* cleanup) noexcept {
    if (body.cloud)
      return make_caster<abut::PointCloud>::from_cpp(body.cloud, rv_policy::copy, cleanup);
    return body.mesh ? make_caster<abut::Mesh>::from_cpp(body.mesh, rv_policy::copy, cleanup)
                     : make_caster<abut::Shape>::from_cpp(body.shape, rv_policy::copy, cleanup);
  }

  explicit operator AnyBody&() { return *value; }
  explicit operator AnyBody&&() { return std::move(*value); }

  std::optional<AnyBody> value;
};

template <>
struct type_caster<abut::Body> : BodyCaster<abut::Body> {};
template <>
struct type_caster<abut::BodyRef> : BodyCaster<abut::BodyRef> {};

}  // namespace nanobind::detail
