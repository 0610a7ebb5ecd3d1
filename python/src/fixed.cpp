// Q32.32. Python holds every number as its raw value.

#include <nanobind/stl/string.h>

#include "abut/abut.hpp"
#include "bindings.hpp"
#include "descriptions.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

// Answers hold these as they are, and Python reads them as rows of seven raw values.
static_assert(sizeof(fixed::Pose) == 7 * sizeof(Fixed64));

void bind_fixed_numbers(nb::module_& module) {
  using Binary = Fixed64 (*)(Fixed64, Fixed64);
  using Unary = Fixed64 (*)(Fixed64);
  def_function(module, "fixed_add", Binary{operator+}, "a", "b");
  def_function(module, "fixed_subtract", Binary{operator-}, "a", "b");
  def_function(module, "fixed_multiply", Binary{operator*}, "a", "b");
  def_function(module, "fixed_divide", Binary{operator/}, "a", "b");
  def_function(module, "fixed_negate", Unary{operator-}, "a");
  def_function(module, "fixed_absolute", Unary{abs}, "a");
  def_function(module, "fixed_sqrt", Unary{sqrt}, "a");
  def_function(
      module, "fixed_from_integer", +[](Fixed64 whole) { return Fixed64::from_integer(whole.raw); },
      "value");
  def_function(module, "fixed_from_float", Fixed64::from_double, "value");
  def_function(
      module, "fixed_to_float", +[](Fixed64 a) { return a.to_double(); }, "raw");
  module.def("fixed_from_text",
             [](const std::string& text) { return Fixed64::from_text(text).raw; });
  module.def("fixed_to_text", [](std::int64_t raw) { return Fixed64{raw}.to_text(); });
  def_function(module, "fixed_dot", fixed::dot, "a", "b");
  def_function(module, "fixed_cross", fixed::cross, "a", "b");
  def_function(module, "fixed_length", fixed::length, "a");
  def_function(module, "fixed_normalized", fixed::normalized, "a");
}

void bind_fixed_frames(nb::module_& module) {
  using fixed::Anchor;
  using fixed::Quaternion;
  def_function(
      module, "fixed_pose_row", +[](const fixed::Pose& pose) { return pose; }, "");
  def_function(
      module, "fixed_yaw",
      +[](Fixed64 angle) { return fixed::Rotation::from_yaw(angle).quaternion(); }, "yaw");
  def_function(
      module, "fixed_rotate",
      +[](const Quaternion& turn, const fixed::Vec3& vector) {
        return fixed::Rotation(turn).rotate(vector);
      },
      "quat_wxyz", "vector");
  def_function(
      module, "fixed_compose",
      +[](const Quaternion& outer, const Quaternion& inner) {
        return fixed::compose(outer, inner).quaternion();
      },
      "outer", "inner");
  def_function(
      module, "fixed_inverse",
      +[](const Quaternion& turn) { return fixed::inverse(turn).quaternion(); }, "quat_wxyz");

  // An anchor travels as its frame and its terms, so that the frame is checked.
  using Terms = std::array<fixed::Vec3, 2>;
  def_function(
      module, "anchor_in_frame",
      +[](const fixed::Pose& frame, const Terms& terms, const fixed::Pose& other) {
        return Anchor{frame, terms}.in_frame(other);
      },
      "frame", "terms", "pose");
  def_function(
      module, "anchor_offset_from",
      +[](const fixed::Pose& frame, const Terms& terms, const fixed::Pose& other_frame,
          const Terms& other_terms) {
        return Anchor{frame, terms}.offset_from({other_frame, other_terms});
      },
      "frame", "terms", "other.frame", "other.terms");
  def_function(
      module, "anchor_offset_along",
      +[](const fixed::Pose& frame, const Terms& terms, const fixed::Pose& other_frame,
          const Terms& other_terms, const fixed::Vec3& direction) {
        return Anchor{frame, terms}.offset_along({other_frame, other_terms}, direction);
      },
      "frame", "terms", "other.frame", "other.terms", "direction");
}

void bind_fixed_contacts(nb::module_& module) {
  def_shape_class<fixed::Shape>(module, "FixedShape");
  nb::class_<fixed::FlatPatch>(module, "FixedFlatPatch")
      .def("__init__", [](fixed::FlatPatch* self, nb::handle rows) {
        new (self) fixed::FlatPatch(values_of<fixed::Triangle>(rows, "triangles"));
      });
  def_pair_query<fixed::Shape>(module, "fixed_contact", Cost::light, fixed::contact);
  def_pair_query<fixed::Shape>(module, "fixed_manifold", Cost::light, fixed::manifold);
  def_pair_query<fixed::Shape>(module, "fixed_patch_contact", Cost::heavy, fixed::patch_contact);
  module.def("fixed_support_contact", [](const fixed::Shape& a, nb::handle b, nb::handle pose_a,
                                         nb::handle pose_b, unsigned threads,
                                         nb::handle direction) {
    const auto triangle = value_of<fixed::Triangle>(b, "b");
    const auto project = [&](const fixed::Pose& p, const fixed::Pose& q, const fixed::Vec3& along) {
      return fixed::support_contact(a, p, along, triangle, q);
    };
    return answer(Cost::light, threads, project, Column<fixed::Pose>(pose_a, "pose_a"),
                  Column<fixed::Pose>(pose_b, "pose_b"),
                  Column<fixed::Vec3>(direction, "direction"));
  });
}

}  // namespace

void bind_fixed(nb::module_& module) {
  bind_fixed_numbers(module);
  bind_fixed_frames(module);
  bind_fixed_contacts(module);
}

}  // namespace abut::python
