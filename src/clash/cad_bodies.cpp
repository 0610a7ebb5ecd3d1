#include "clash/cad_bodies.hpp"

#include <fmt/format.h>

#include <map>

#include "abut/io.hpp"
#include "clash/in_slices.hpp"
#include "io/faceted_part.hpp"
#include "math/vec.hpp"

namespace abut::detail {

namespace {

// A placement is a pose after a stretch, which is the identity unless it mirrors or scales.
std::pair<Pose, Matrix3> split_placement(const Matrix4& rows, double scale) {
  const Matrix3 linear = linear_part(rows);
  const Position position = scale * shift_part(rows);
  const Matrix3 gram = linear * transposed(linear);
  bool is_rigid = dot(linear[0], cross(linear[1], linear[2])) > 0;
  for (int i = 0; i < 3; ++i) is_rigid = is_rigid && max_abs(gram.at(i) - unit_axis(i)) < 1e-9;
  const Matrix3 scaled = {scale * unit_axis(0), scale * unit_axis(1), scale * unit_axis(2)};
  if (is_rigid) return {{position, Rotation::from_matrix(linear)}, scaled};
  return {{position}, scaled * linear};
}

// A part under one stretch.
struct Variant {
  FacetedPart::Source source;
  std::shared_ptr<const FacetedPart> faceted;
  std::string fault;
};

void report_losses(cad::Model& model, const std::string& path, bool has_bodies,
                   const AssemblyOptions& options, Assembly& assembly) {
  if (!has_bodies) {
    throw FileError(path, std::nullopt,
                    model.left_out.empty() ? "it has no solid or surface"
                                           : "no part of it can be read: " + model.left_out[0]);
  }
  if (!model.left_out.empty() && !options.allows_left_out)
    throw FileError(path, std::nullopt, "a part cannot be read: " + model.left_out[0]);
  for (const std::string& part : model.left_out)
    assembly.left_out.push_back(fmt::format("{}: {}", path, part));
  if (options.split) model.notes.emplace_back("Its parts are its bodies, whatever --split says.");
  for (const std::string& note : model.notes)
    assembly.notes.push_back(fmt::format("{}: {}", path, note));
}

}  // namespace

void add_cad_model(cad::Model model, const Member& origin, double scale,
                   const AssemblyOptions& options, Assembly& assembly,
                   std::vector<LooseSurface>& surfaces) {
  const std::string& path = origin.path;
  const double precision = scale * precision_of(model);
  std::vector<Variant> variants;
  std::map<std::pair<std::size_t, std::array<double, 9>>, std::size_t> numbers;
  std::vector<std::pair<Pose, std::size_t>> placed;
  for (const cad::Instance& instance : model.instances) {
    const auto [pose, stretch] = split_placement(instance.placement, scale);
    const auto [entry, is_new] = numbers.try_emplace(
        {instance.part, std::bit_cast<std::array<double, 9>>(stretch)}, variants.size());
    const Inside inside = instance.beside.empty() ? options.inside : Inside::sheet;
    if (is_new) variants.push_back({{model.parts.at(instance.part), stretch, precision, inside}});
    placed.emplace_back(pose, entry->second);
  }
  in_slices(variants.size(), "parts", options.progress, options.threads, [&](std::size_t i) {
    try {
      variants[i].faceted = std::make_shared<FacetedPart>(variants[i].source);
    } catch (const Error& error) {
      variants[i].fault = error.what();
    }
  });
  const std::size_t bodies_before = assembly.members.size();
  std::map<std::size_t, BodyId> ids;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    cad::Instance& instance = model.instances[i];
    const Variant& variant = variants[placed[i].second];
    if (!variant.faceted) {
      model.left_out.push_back(fmt::format("{}: {}", instance.name, variant.fault));
      continue;
    }
    Member member = {std::move(instance.name),
                     path,
                     {},
                     origin.file,
                     instance.color,
                     std::move(instance.element),
                     variant.faceted,
                     !instance.beside.empty()};
    if (member.is_surface) {
      surfaces.push_back({std::move(member), placed[i].first});
      for (const std::size_t solid : instance.beside) {
        if (ids.contains(solid)) surfaces.back().solids.push_back(ids[solid]);
      }
      continue;
    }
    ids[i] = assembly.scene.add(std::to_string(assembly.members.size()), variant.faceted->mesh(),
                                placed[i].first);
    assembly.members.push_back(std::move(member));
  }
  report_losses(model, path, assembly.members.size() > bodies_before, options, assembly);
}

}  // namespace abut::detail
