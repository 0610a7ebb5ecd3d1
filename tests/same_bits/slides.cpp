#include "same_bits/workloads.hpp"
#include "slide/course.hpp"
#include "slide/rough_level.hpp"
#include "support/shapes.hpp"

namespace abut::test {

// Every input is a small integer times a power of two, so no flag of the host's can change it.
Workload slides(Threads /*threads*/) {
  Workload work;
  const Mesh level = fenced(Terrain(10));
  for (const Numbers numbers : {Numbers::doubles, Numbers::q32}) {
    Course course(numbers);
    course.add(level).add(Cylinder{0.5, 9}, {{4, 2, 2}, {8, 1, 0, 1}});
    work.emplace_back([course](Digest& digest) {
      Random random(20);
      const auto draw = [&] { return random.integer(-64, 64) / 64.0; };
      for (const Shape& shape : bounded_shapes(0.5)) {
        const bool walks = random.integer(0, 1) == 0;
        Mover mover(shape,
                    {{2, 6, 2}, Quaternion{1, walks ? 0 : draw(), draw(), walks ? 0 : draw()}});
        const SlideOptions walk = {.max_slope = 0.75, .step_height = 0.25};
        for (int tick = 0; tick < 24; ++tick) {
          const Slide end =
              course.slide(mover, {2 * draw(), draw() - 1, draw()}, walks ? walk : SlideOptions{});
          digest.add(end.position, end.normal, end.ground_normal, end.body, end.on_ground,
                     end.stuck);
        }
      }
    });
  }
  return work;
}

}  // namespace abut::test
