// Moves that slide.

#include "abut/slide.hpp"
#include "c/values.hpp"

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

abut_slide plain_slide(const Slide& found) {
  abut_slide result{.body = found.body,
                    .ground_body = found.ground_body,
                    .hit = found.hit,
                    .on_ground = found.on_ground,
                    .stuck = found.stuck};
  store(found.position, result.position);
  store(found.normal, result.normal);
  store(found.ground_normal, result.ground_normal);
  return result;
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
    std::ranges::transform(found, results, plain_slide);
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
    std::ranges::transform(found, results, plain_slide);
  });
}

}  // extern "C"
