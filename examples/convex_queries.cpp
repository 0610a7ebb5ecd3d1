// A drum that leans into a deck: each convex query, once.
#include <abut/abut.hpp>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

void show(const char* name, const abut::Vec3& v) {
  std::printf("%s (%.3f, %.3f, %.3f)\n", name, v.x, v.y, v.z);
}

}  // namespace

int main() {
  const abut::Shape drum = abut::Cylinder{.radius = 0.5, .height = 2};
  const abut::Shape deck = abut::Box{.half_extents = {4, 0.25, 4}};
  const abut::Pose leaning = {.position = {0, 1.2, 0}, .rotation = {2, 1, 0, 0}};
  const abut::Pose standing = {.position = {0, 1.25, 0}};

  const abut::Proximity found = abut::proximity(drum, leaning, deck, {});
  std::printf("distance %.3f\n", found.distance);
  show("turning gradient", abut::distance_gradient(leaning, {}, found).a.angular);

  const abut::Proximity resting = abut::proximity(drum, standing, deck, {});
  std::printf("standing on %zu points\n", abut::manifold(drum, standing, deck, {}, resting).count);

  const abut::Ray ray = {.origin = {5, 1.2, 0}, .direction = {-1, 0, 0}};
  if (const auto through = abut::crossing(ray, drum, leaning); through && through->entry) {
    show("the ray enters at", through->entry->point);
  }

  const abut::Triangle sail = {{{{0, 2, 0}, {1, 4, 0}, {0, 4, 1}}}};
  std::printf("and passes a sail at %.3f\n", abut::closest_points(ray, sail).distance);

  show("world box up to", abut::bounds(drum, leaning).max);
  const std::vector<abut::Vec3> plank = {{0, 0, 0}, {3, 4, 0}, {-5, 10, 0}, {-8, 6, 0}};
  show("fitted box at", abut::fit_box(plank).pose.position.vec());

  // Any convex set will do, given its farthest point along a unit direction.
  const auto rounded_cube = [](const abut::Vec3& n) {
    return abut::Vec3{std::copysign(1, n.x) + n.x, std::copysign(1, n.y) + n.y,
                      std::copysign(1, n.z) + n.z};
  };
  const abut::BoundedDistance bounded =
      abut::gjk_signed_distance(abut::Ellipsoid{{1, 2, 3}}, {{0, 3.5, 0}}, rounded_cube, {});
  std::printf("between %.6f and %.6f\n", bounded.lower_bound, bounded.upper_bound);

  const abut::FlatPatch floor(
      std::vector<abut::Triangle>{{{{{-4, 0.25, -4}, {4, 0.25, -4}, {4, 0.25, 4}}}},
                                  {{{{-4, 0.25, -4}, {4, 0.25, 4}, {-4, 0.25, 4}}}}});
  if (const auto contact = abut::patch_contact(drum, leaning, floor, {})) {
    show("out of the floor along", contact->normal);
  }
}
