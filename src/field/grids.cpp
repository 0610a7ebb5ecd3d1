#include <limits>

#include "abut/error.hpp"
#include "abut/field.hpp"
#include "abut/scene.hpp"
#include "field/fill.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

// The bodies and images that can matter to a grid.
class SceneBodies {
 public:
  SceneBodies(const Scene& scene, const Nodes& nodes, double band) {
    if (nodes.all().size() == 0) return;
    images_ = scene.images_in(nodes.box(nodes.all()), band);
    bodies_.reserve(images_.size());
    for (const BodyImage& image : images_) {
      if (image.id > std::numeric_limits<std::int32_t>::max())
        throw InvalidInput("scene", "has a body whose number does not fit in 32 bits");
      // The scene keeps what its copy of the body refers to.
      bodies_.push_back(grid_body(scene.body(image.id), image.pose));
      bodies_.back()->id = static_cast<std::int32_t>(image.id);
    }
  }

  [[nodiscard]] GridBodies all() const { return bodies_; }

 private:
  std::vector<BodyImage> images_;
  std::vector<std::unique_ptr<GridBody>> bodies_;
};

}  // namespace

void signed_distance_grid(BodyRef body, const Pose& pose, const Grid& grid, double band,
                          std::span<double> values, Threads threads) {
  const StrictFloats strict;
  fill_distances(std::array{grid_body(body, pose)}, Nodes(grid), band, values, {}, threads);
}

void inside_grid(BodyRef body, const Pose& pose, const Grid& grid, std::span<std::uint8_t> mask,
                 Threads threads) {
  const StrictFloats strict;
  fill_mask(std::array{grid_body(body, pose)}, Nodes(grid), mask, {}, threads);
}

void signed_distance_grid(const Scene& scene, const Grid& grid, double band,
                          std::span<double> values, std::span<std::int32_t> ids, Threads threads) {
  const StrictFloats strict;
  require_band(band);
  const Nodes nodes(grid);
  fill_distances(SceneBodies(scene, nodes, band).all(), nodes, band, values, ids, threads);
}

void inside_grid(const Scene& scene, const Grid& grid, std::span<std::uint8_t> mask,
                 std::span<std::int32_t> ids, Threads threads) {
  const StrictFloats strict;
  const Nodes nodes(grid);
  fill_mask(SceneBodies(scene, nodes, 0).all(), nodes, mask, ids, threads);
}

}  // namespace abut
