#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include "abut/sweep.hpp"
#include "support/meshes.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace detail;

constexpr int samples = 200;

int motion_count() {
  const char* asked = std::getenv("ABUT_SWEEP_MOTIONS");
  return asked ? std::stoi(asked) : 1000;
}

// Lengths go down to a hundredth, so that plates and needles are common.
Body random_body(Random& random) {
  const auto length = [&] { return std::pow(random.uniform(0.1, 1), 2); };
  const auto triangle = [&] { return Triangle{{random.point(), random.point(), random.point()}}; };
  switch (random.integer(0, 14)) {
    case 0:
      return Body(Sphere{length()});
    case 1:
      return Body(Box{{length(), length(), length()}});
    case 2:
      return Body(Capsule{length(), 2 * length(), random.direction()});
    case 3:
      return Body(Cylinder{length(), 2 * length()});
    case 4:
      return Body(Cone{length(), 2 * length(), random.direction()});
    case 5:
      return Body(CapsuleSlab{length(), length(), length()});
    case 6:
      return Body(triangle());
    case 7:
      return Body(Segment{{random.point(), random.point()}});
    case 8: {
      Hull hull = {std::vector<Vec3>(random.integer(1, 40))};
      for (Vec3& point : hull.points) point = random.direction();
      return Body(hull);
    }
    case 9:
      return Body(HalfSpace{random.direction()});
    case 10:
      return Body(box_mesh(-Vec3{length(), length(), length()}, {length(), length(), length()}));
    case 11:
      return Body(torus_mesh(1, length() / 2, 4));
    case 12:
      return Body(sphere_mesh(length(), 3).moved(random.pose()));
    case 13:
      return Body(grid_mesh(5, 5, [](double u, double v) {
        return Vec3{3 * u - 1, 0, 3 * v - 1};
      }));
    default:
      return Body(Mesh(std::vector{triangle(), triangle(), triangle()}));
  }
}

Motion random_motion(Random& random) {
  const Pose from = random.pose(2.5);
  const Vec3 across = random.point() - from.position.vec();
  switch (random.integer(0, 5)) {
    case 0:
      return {from, from};
    case 1:
      return {from, {across, from.rotation}};
    case 2:
      return {from, {from.position, random.rotation()}};
    case 3: {
      const Rotation spin = Rotation::from_axis_angle({0, 1, 0}, random.uniform(-3, 3));
      return {from, {across, compose(from, {{}, spin}).rotation}};
    }
    default:
      return {from, {across, random.rotation()}};
  }
}

bool is_half_space(const Body& body) {
  return body.shape() && std::holds_alternative<HalfSpace>(body.shape()->description());
}

struct Trial {
  explicit Trial(Random& random)
      : a(random_body(random)),
        b(random_body(random)),
        motion_a(random_motion(random)),
        motion_b(random_motion(random)) {
    while (is_half_space(a) && is_half_space(b)) b = random_body(random);
    if (random.integer(0, 2) == 0) options.tolerance = 0;
    const Vec3 far = random.integer(0, 4) == 0 ? random.point(1e6) : Vec3{};
    for (Pose* pose : {&motion_a.from, &motion_a.to, &motion_b.from, &motion_b.to}) {
      pose->position = pose->position.vec() + far;
    }
  }

  [[nodiscard]] FirstContact sweep() const {
    return first_contact(a, motion_a, b, motion_b, options);
  }
  [[nodiscard]] bool collides_at(double time) const {
    return collides(a, pose_at(motion_a, time), b, pose_at(motion_b, time));
  }
  [[nodiscard]] double clearance_at(double time) const {
    return separation(a, pose_at(motion_a, time), b, pose_at(motion_b, time)).clearance;
  }

  Body a;
  Body b;
  Motion motion_a;
  Motion motion_b;
  SweepOptions options;
};

// The next trial whose bodies start apart.
Trial apart_trial(Random& random) {
  for (;;) {
    Trial trial(random);
    if (!trial.collides_at(0)) return trial;
  }
}

TEST(SweepSampling, NoSampleCollidesBeforeTheReportedTime) {
  Random random(1);
  int contacts = 0;
  std::size_t steps = 0;
  for (int i = 0; i < motion_count(); ++i) {
    const Trial trial = apart_trial(random);
    const FirstContact found = trial.sweep();
    steps += found.steps;
    for (int sample = 1; sample <= samples; ++sample) {
      ASSERT_FALSE(trial.collides_at(found.time * (1.0 * sample / samples))) << "motion " << i;
    }
    if (found.outcome == SweepOutcome::clear) continue;
    ++contacts;
    ASSERT_EQ(found.outcome, SweepOutcome::contact) << "motion " << i;
    ASSERT_LE(trial.clearance_at(found.time), 1.01 * found.tolerance) << "motion " << i;
    ASSERT_LE(norm(found.point_a - found.point_b), found.tolerance + 1e-8) << "motion " << i;
  }
  EXPECT_GT(contacts, motion_count() / 4);
  EXPECT_LT(contacts, 3 * motion_count() / 4);
  std::cout << motion_count() << " motions, " << contacts << " contacts, " << steps << " steps\n";
}

// Random motions seldom graze. So B's path is moved aside by bisection, to the very edge between
// contact and clear, and on the clear side the least clearance is hunted around the contact's time.
TEST(SweepSampling, ThePassThatOnlyJustClearsDoesClear) {
  Random random(2);
  for (int done = 0; done < motion_count() / 25;) {
    Trial trial = apart_trial(random);
    const Motion straight = trial.motion_b;
    const Vec3 aside = 8 * random.direction();
    const auto sweep_at = [&](double share) {
      trial.motion_b.from.position = straight.from.position.vec() + share * aside;
      trial.motion_b.to.position = straight.to.position.vec() + share * aside;
      return trial.sweep();
    };
    FirstContact hit = sweep_at(0);
    if (hit.outcome != SweepOutcome::contact || sweep_at(1).outcome != SweepOutcome::clear)
      continue;
    double low = 0;
    double high = 1;
    while (high - low > 1e-12) {
      const double middle = (low + high) / 2;
      const FirstContact found = sweep_at(middle);
      ASSERT_NE(found.outcome, SweepOutcome::undecided) << "pass " << done;
      if (found.outcome != SweepOutcome::clear) hit = found;
      (found.outcome == SweepOutcome::clear ? high : low) = middle;
    }
    sweep_at(high);
    double time = hit.time;
    double least = trial.clearance_at(time);
    for (int halvings = 6; halvings < 40; ++halvings) {
      for (const double sign : {-1, 1}) {
        const double near = std::clamp(time + std::ldexp(sign, -halvings), 0.0, 1.0);
        const double clearance = trial.clearance_at(near);
        if (clearance < least) std::tie(least, time) = std::pair(clearance, near);
      }
    }
    ASSERT_GT(least, 0) << "pass " << done;
    ASSERT_LE(least, 2 * hit.tolerance + 1e-10) << "pass " << done;
    ++done;
  }
}

TEST(SweepSampling, SwappingTheBodiesKeepsTheTime) {
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    const Trial trial = apart_trial(random);
    const FirstContact found = trial.sweep();
    const FirstContact swapped =
        first_contact(trial.b, trial.motion_b, trial.a, trial.motion_a, trial.options);
    ASSERT_EQ(swapped.outcome, found.outcome) << "motion " << i;
    ASSERT_NEAR(swapped.time, found.time, 1e-5) << "motion " << i;
  }
}

}  // namespace
}  // namespace abut::test
