#include "io/covered_surfaces.hpp"

#include <fmt/format.h>

#include <map>

#include "abut/overlap.hpp"
#include "abut/parallel.hpp"
#include "abut/tessellate.hpp"
#include "io/cad_file.hpp"
#include "io/faceted_part.hpp"
#include "math/bounds.hpp"

namespace abut::detail {

namespace {

// In millimetres. A surface that stands out by a few times as much is seen to.
constexpr double covering_deflection = 0.01;

// A large block, with the solid as its cavity.
Mesh space_around(const Mesh& solid) {
  const Bounds box = solid.bounds();
  const double half = 2 * max_abs(box.max - box.min);
  const Mesh block = tessellate(Box{{half, half, half}}).moved({centre(box)});
  std::vector<Triangle> triangles(block.facets().size() + solid.facets().size());
  for (std::size_t i = 0; i < block.facets().size(); ++i) triangles[i] = block.triangle(i);
  for (std::size_t i = 0; i < solid.facets().size(); ++i) {
    const auto [a, b, c] = solid.triangle(i).points;
    triangles[block.facets().size() + i] = {{a, c, b}};
  }
  return Mesh(triangles, {.threads = {1}});
}

bool lies_within(const cad::Model& model, const cad::Instance& surface,
                 const cad::Instance& solid) {
  const auto faceted = [&](const cad::Instance& instance, Inside inside) {
    return std::make_shared<const FacetedPart>(FacetedPart::Source{model.parts.at(instance.part),
                                                                   linear_part(instance.placement),
                                                                   precision_of(model), inside});
  };
  std::array parts = {faceted(surface, Inside::sheet), faceted(solid, Inside::inferred)};
  const Pose pose = {shift_part(surface.placement) - shift_part(solid.placement)};
  const auto seems_within = [&] {
    const double error = parts[0]->deflection() + parts[1]->deflection();
    const Mesh& sheet = parts[0]->mesh();
    const Mesh& around = parts[1]->mesh();
    return Body(around).is_closed() &&
           contains(grown(around.bounds(), error), Body(sheet).bounds(pose)) &&
           overlap(sheet, pose, space_around(around), {},
                   {.precision = 1, .most_cells = 20'000, .negligible = error / 2})
                   .intrusion_bound <= 2 * error;
  };
  if (!seems_within()) return false;
  bool is_finer = false;
  for (std::shared_ptr<const FacetedPart>& part : parts) {
    if (part->deflection() < 4 * covering_deflection) continue;
    if (const auto finer = part->all_refined(covering_deflection))
      std::tie(part, is_finer) = std::pair(finer, true);
  }
  return !is_finer || seems_within();
}

bool is_covered(const cad::Model& model, const cad::Instance& surface) {
  try {
    return std::ranges::any_of(surface.beside, [&](std::size_t solid) {
      return lies_within(model, surface, model.instances.at(solid));
    });
  } catch (const Error&) {
    // It stays, and whatever will not tessellate is named later.
    return false;
  }
}

}  // namespace

void drop_covered_surfaces(cad::Model& model, Threads threads) {
  // The instances of a product are all alike.
  const auto product_of = [&](const cad::Instance& surface) {
    return std::pair(surface.part, model.instances.at(surface.beside[0]).part);
  };
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> numbers;
  std::vector<const cad::Instance*> surfaces;
  for (const cad::Instance& instance : model.instances) {
    if (!instance.beside.empty() &&
        numbers.try_emplace(product_of(instance), surfaces.size()).second)
      surfaces.push_back(&instance);
  }
  std::vector<char> covered(surfaces.size());
  for_each_index(surfaces.size(), threads,
                 [&](std::size_t i) { covered[i] = is_covered(model, *surfaces[i]) ? 1 : 0; });
  std::vector<cad::Instance> kept;
  std::vector<std::string_view> dropped;
  std::vector<std::size_t> new_numbers;
  for (const cad::Instance& instance : model.instances) {
    new_numbers.push_back(kept.size());
    if (instance.beside.empty() || covered[numbers.at(product_of(instance))] == 0) {
      kept.push_back(instance);
      for (std::size_t& solid : kept.back().beside) solid = new_numbers.at(solid);
    } else {
      dropped.push_back(instance.name);
    }
  }
  if (!dropped.empty()) {
    model.notes.push_back(fmt::format(
        "Open surfaces that lie within a solid of their own part are checked as that solid: {}{}.",
        dropped[0], dropped.size() > 1 ? fmt::format(" and {} more", dropped.size() - 1) : ""));
  }
  model.instances = std::move(kept);
}

}  // namespace abut::detail
