// Moves that start in contact, and that slide.

#include "abut/fixed_slide.hpp"
#include "abut/slide.hpp"
#include "abut/sweep.hpp"
#include "bindings.hpp"
#include "fixed_bodies.hpp"
#include "rows.hpp"
#include "shared_scene.hpp"

namespace abut::python {
namespace {

/// Python reads this id as -1.
constexpr std::size_t no_body = SIZE_MAX;

template <class AnySlide>
AnySlide with_no_body(AnySlide found, bool is_scene) {
  if (!is_scene || !found.hit) found.body = no_body;
  if (!is_scene || !found.on_ground) found.ground_body = no_body;
  return found;
}

template <class Value>
std::optional<Value> present(bool is_given, Value value) {
  return is_given ? std::optional(value) : std::nullopt;
}

void bind_double_slides(nb::module_& module) {
  module.def("slide_over_body",
             [](const Shape& shape, nb::handle pose, nb::handle move, unsigned threads,
                nb::handle up, bool has_slope, double max_slope, double step_height, BodyRef ground,
                nb::handle ground_pose) {
               const SlideOptions options = {value_of<Vec3>(up, "up"),
                                             present(has_slope, max_slope), step_height};
               const auto at = value_of<Pose>(ground_pose, "ground_pose");
               const auto query = [&](const Pose& from, const Vec3& by) {
                 return with_no_body(slide(shape, from, by, ground, at, options), false);
               };
               return answer(Cost::heavy, threads, query, Column<Pose>(pose, "pose"),
                             Column<Vec3>(move, "move"));
             });
  module.def("slide_over_scene",
             [](const Shape& shape, nb::handle pose, nb::handle move, unsigned threads,
                nb::handle up, bool has_slope, double max_slope, double step_height,
                const SharedScene& ground, nb::handle skip) {
               const SlideOptions options = {value_of<Vec3>(up, "up"),
                                             present(has_slope, max_slope), step_height};
               const std::shared_ptr<const Scene> scene = ground.read();
               const auto query = [&](const Pose& from, const Vec3& by, BodyId self) {
                 return with_no_body(
                     slide(shape, from, by, *scene, present(self != no_body, self), options), true);
               };
               return answer(Cost::heavy, threads, query, Column<Pose>(pose, "pose"),
                             Column<Vec3>(move, "move"), Column<BodyId>(skip, "skip"));
             });
}

void bind_fixed_slides(nb::module_& module) {
  module.def("fixed_slide_over_body", [](const fixed::Shape& shape, nb::handle pose,
                                         nb::handle move, unsigned threads, nb::handle up,
                                         bool has_slope, std::int64_t max_slope,
                                         std::int64_t step_height, nb::handle ground,
                                         nb::handle ground_pose) {
    const fixed::SlideOptions options = {
        value_of<fixed::Vec3>(up, "up"), present(has_slope, Fixed64{max_slope}), {step_height}};
    const fixed::BodyRef body = fixed_body_of(ground);
    const auto query = [&](const fixed::Pose& from, const fixed::Vec3& by, const fixed::Pose& at) {
      return with_no_body(fixed::slide(shape, from, by, body, at, options), false);
    };
    return answer(Cost::heavy, threads, query, Column<fixed::Pose>(pose, "pose"),
                  Column<fixed::Vec3>(move, "move"),
                  Column<fixed::Pose>(ground_pose, "ground_pose"));
  });
  module.def(
      "fixed_slide_over_scene",
      [](const SharedFixedScene& ground, const fixed::Shape& shape, nb::handle pose,
         nb::handle move, unsigned threads, nb::handle up, bool has_slope, std::int64_t max_slope,
         std::int64_t step_height, fixed::Groups groups, nb::handle skip) {
        const fixed::SlideOptions options = {
            value_of<fixed::Vec3>(up, "up"), present(has_slope, Fixed64{max_slope}), {step_height}};
        const auto scene = ground.read();
        const auto query = [&](const fixed::Pose& from, const fixed::Vec3& by, std::int64_t self) {
          return with_no_body(
              fixed::slide(shape, from, by, *scene, filter_of(groups, self), options), true);
        };
        return answer(Cost::heavy, threads, query, Column<fixed::Pose>(pose, "pose"),
                      Column<fixed::Vec3>(move, "move"), Column<std::int64_t>(skip, "skip"));
      });
}

}  // namespace

void bind_slides(nb::module_& module) {
  bind_double_slides(module);
  bind_fixed_slides(module);
  module.def("moves_into", [](const Body& a, const Body& b, nb::handle start_a, nb::handle end_a,
                              nb::handle start_b, nb::handle end_b, unsigned threads) {
    const auto query = [&](const Pose& a0, const Pose& a1, const Pose& b0, const Pose& b1) {
      return moves_into(a, {a0, a1}, b, {b0, b1});
    };
    return answer(Cost::heavy, threads, query, Column<Pose>(start_a, "motion_a.start"),
                  Column<Pose>(end_a, "motion_a.end"), Column<Pose>(start_b, "motion_b.start"),
                  Column<Pose>(end_b, "motion_b.end"));
  });
}

}  // namespace abut::python
