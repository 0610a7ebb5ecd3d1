// Moves that slide.

#include <type_traits>
#include <vector>

#include "abut/fixed_slide.hpp"
#include "abut/slide.hpp"
#include "c/fixed_values.hpp"

namespace abut::detail::c {
namespace {

SlideOptions slide_options(const abut_slide_options* given) {
  SlideOptions options;
  if (given == nullptr) return options;
  if (vec3(given->up) != Vec3{}) options.up = vec3(given->up);
  if (given->has_max_slope != 0) options.max_slope = given->max_slope;
  options.step_height = given->step_height;
  return options;
}

fixed::SlideOptions slide_options(const abut_fixed_slide_options* given) {
  fixed::SlideOptions options;
  if (given == nullptr) return options;
  if (fixed_vec3(given->up) != fixed::Vec3{}) options.up = fixed_vec3(given->up);
  if (given->has_max_slope != 0) options.max_slope = Fixed64{given->max_slope};
  options.step_height = {given->step_height};
  return options;
}

template <class AnySlide, class Plain>
void store_slides(const std::vector<AnySlide>& slides, Plain* results) {
  const auto put = [](const auto& from, auto* to) {
    if constexpr (std::is_same_v<AnySlide, Slide>) {
      store(from, to);
    } else {
      store_raw(from, to);
    }
  };
  for (const AnySlide& found : slides) {
    Plain& result = *results++ = {.body = found.body,
                                  .ground_body = found.ground_body,
                                  .hit = found.hit,
                                  .on_ground = found.on_ground,
                                  .stuck = found.stuck};
    put(found.position, result.position);
    put(found.normal, result.normal);
    put(found.ground_normal, result.ground_normal);
  }
}

}  // namespace
}  // namespace abut::detail::c

using namespace abut;
using namespace abut::detail::c;

extern "C" {

abut_status abut_body_slide(const abut_body* ground, const abut_pose* ground_pose,
                            const abut_shape* shape, const abut_pose* poses, const double* moves,
                            size_t count, const abut_slide_options* options, uint32_t threads,
                            abut_slide* results) {
  return call([&] {
    required(results, count, "results");
    const auto found =
        slide_batch(held(shape, "shape"), pose_list(poses, count, "poses"),
                    vec3_list(moves, count, "moves"), held(ground, "ground"),
                    pose_of(ground_pose, "ground_pose"), slide_options(options), {threads});
    store_slides(found, results);
  });
}

abut_status abut_scene_slide(const abut_scene* ground, const size_t* selves,
                             const abut_shape* shape, const abut_pose* poses, const double* moves,
                             size_t count, const abut_slide_options* options, uint32_t threads,
                             abut_slide* results) {
  return call([&] {
    required(results, count, "results");
    const auto found =
        slide_batch(held(shape, "shape"), pose_list(poses, count, "poses"),
                    vec3_list(moves, count, "moves"), held(ground, "ground"),
                    {selves, selves == nullptr ? 0 : count}, slide_options(options), {threads});
    store_slides(found, results);
  });
}

abut_status abut_fixed_body_slide(const abut_fixed_body* ground, const abut_fixed_pose* ground_pose,
                                  const abut_fixed_shape* shape, const abut_fixed_pose* poses,
                                  const abut_fixed* moves, size_t count,
                                  const abut_fixed_slide_options* options, uint32_t threads,
                                  abut_fixed_slide* results) {
  return call([&] {
    required(results, count, "results");
    const auto found = fixed::slide_batch(
        held(shape, "shape"), fixed_pose_list(poses, count, "poses"),
        fixed_vec3_list(moves, count, "moves"), held(ground, "ground"),
        fixed_pose_of(ground_pose, "ground_pose"), slide_options(options), {threads});
    store_slides(found, results);
  });
}

abut_status abut_fixed_scene_slide(const abut_fixed_scene* ground, const abut_fixed_filter* filters,
                                   const abut_fixed_shape* shape, const abut_fixed_pose* poses,
                                   const abut_fixed* moves, size_t count,
                                   const abut_fixed_slide_options* options, uint32_t threads,
                                   abut_fixed_slide* results) {
  return call([&] {
    required(results, count, "results");
    std::vector<fixed::Filter> each(filters == nullptr ? 0 : count);
    for (std::size_t i = 0; i < each.size(); ++i) each[i] = filter_of(filters + i);
    const auto found =
        fixed::slide_batch(held(shape, "shape"), fixed_pose_list(poses, count, "poses"),
                           fixed_vec3_list(moves, count, "moves"), held(ground, "ground"), each,
                           slide_options(options), {threads});
    store_slides(found, results);
  });
}

}  // extern "C"
