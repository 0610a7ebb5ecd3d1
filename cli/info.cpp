#include <fmt/format.h>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <algorithm>
#include <memory>

#include "abut/assembly.hpp"
#include "abut/bodies.hpp"
#include "abut/mass.hpp"
#include "bounds.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "model.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

constexpr std::size_t most_bodies_in_text = 20;

struct InfoArguments {
  std::string path;
  ScaleOption scale = {"--scale"};
  std::optional<std::string> deflection;
  bool with_mass = false;
  bool json = false;
};

struct BodySummary {
  std::size_t first_facet = 0;
  std::size_t facets = 0;
  Bounds bounds;
};

// Of the first `most` bodies.
std::vector<BodySummary> measure_bodies(const Mesh& mesh, const Bodies& found, std::size_t most) {
  std::vector<BodySummary> bodies(std::min(found.count, most));
  for (std::size_t facet = 0; facet < found.facet_body.size(); ++facet) {
    if (found.facet_body[facet] >= bodies.size()) continue;
    BodySummary& body = bodies[found.facet_body[facet]];
    const auto corners = mesh.triangle(facet).points;
    if (body.facets == 0) body = {.first_facet = facet, .bounds = {corners[0], corners[0]}};
    ++body.facets;
    for (const Vec3& corner : corners) extend(body.bounds, corner);
  }
  return bodies;
}

std::string size_text(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  return fmt::format("{:.6g} x {:.6g} x {:.6g}", high.x - low.x, high.y - low.y, high.z - low.z);
}

void print_unit(std::optional<double> metres_per_unit) {
  print_field("unit", metres_per_unit ? unit_name(*metres_per_unit) : "not stated");
}

Json with_mass(Json object, const std::optional<MassProperties>& mass) {
  if (!mass) return object;
  object.update({{"volume", mass->volume},
                 {"centroid", mass->centroid},
                 {"inertia", mass->inertia},
                 {"inside_estimated", mass->inside_estimated}});
  return object;
}

void print_mass(const std::optional<MassProperties>& mass, const std::string& indent) {
  if (!mass) return;
  print_field(indent + "volume",
              rounded(mass->volume) + (mass->inside_estimated ? ", with its holes covered" : ""));
  print_field(indent + "centroid", rounded(mass->centroid));
  for (std::size_t i = 0; i < 3; ++i)
    print_field(i == 0 ? indent + "inertia" : "", rounded(mass->inertia[i]));
}

// Nothing unless they are wanted, nor for a body that has none.
std::optional<MassProperties> mass_if_wanted(const InfoArguments& options, BodyRef body,
                                             const Pose& pose = {}) {
  const bool has_none =
      body.cloud || (body.shape && std::holds_alternative<HalfSpace>(body.shape->description()));
  if (!options.with_mass || has_none) return std::nullopt;
  return mass_properties(body, pose);
}

void print_mesh_json(const Model& model, const Mesh& mesh, const Bodies& found,
                     const std::optional<MassProperties>& mass) {
  const std::vector<BodySummary> bodies = measure_bodies(mesh, found, found.count);
  print_opening(with_mass(Json{{"format", model.format_name()},
                               {"metres_per_unit", model.metres_per_unit},
                               {"error_bound", model.error_bound},
                               {"facets", mesh.facets().size()},
                               {"vertices", mesh.vertices().size()},
                               {"bounds_min", mesh.bounds().min},
                               {"bounds_max", mesh.bounds().max},
                               {"area", mesh.area()},
                               {"bodies", found.count}},
                          mass));
  print_list("body_list", bodies, [&](const BodySummary& body) {
    return Json{{"name", model.part_name(body.first_facet)},
                {"first_facet", body.first_facet},
                {"facets", body.facets},
                {"bounds_min", body.bounds.min},
                {"bounds_max", body.bounds.max}};
  });
  print_list("parts", model.parts, [](const MeshPart& part) {
    return Json{
        {"name", part.name}, {"first_facet", part.first_facet}, {"facets", part.facet_count}};
  });
  print("}\n");
}

void print_unlisted(std::size_t bodies) {
  if (bodies <= most_bodies_in_text) return;
  print(fmt::format("  and {} more; --json lists them all\n", bodies - most_bodies_in_text));
}

void print_mesh_text(const Model& model, const Mesh& mesh, const Bodies& found,
                     const std::optional<MassProperties>& mass) {
  const std::vector<BodySummary> bodies = measure_bodies(mesh, found, most_bodies_in_text);
  print_field("file", model.path);
  print_field("format", model.format_name());
  print_unit(model.metres_per_unit);
  print_error_bound(model.error_bound);
  print_field("facets", std::to_string(mesh.facets().size()));
  print_field("vertices", std::to_string(mesh.vertices().size()));
  print_field("bounds", rounded(mesh.bounds().min) + " to " + rounded(mesh.bounds().max));
  print_field("size", size_text(mesh.bounds()));
  print_field("area", rounded(mesh.area()));
  print_mass(mass, "");
  print_field("bodies", std::to_string(found.count));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const std::string_view name = model.part_name(bodies[i].first_facet);
    print_field(
        fmt::format("  body {}", i),
        fmt::format("{}, {}{}", counted(bodies[i].facets, "facet"), size_text(bodies[i].bounds),
                    name.empty() ? "" : fmt::format(", \"{}\"", name)));
  }
  print_unlisted(found.count);
}

void print_scene(const InfoArguments& options, const SceneFile& file) {
  const std::vector<BodyId> ids = file.scene.ids();
  const auto mass_of = [&](BodyId id) {
    return mass_if_wanted(options, file.scene.body(id), file.scene.pose(id));
  };
  if (options.json) {
    print_opening(
        {{"format", "scene"}, {"metres_per_unit", file.metres_per_unit}, {"bodies", ids.size()}});
    print_list("body_list", ids, [&](BodyId id) {
      return with_mass({{"name", file.scene.name(id)},
                        {"group", file.scene.group(id)},
                        {"mesh", file.mesh_paths[id].string()}},
                       mass_of(id));
    });
    return print("}\n");
  }
  print_field("file", options.path);
  print_field("format", "scene");
  print_unit(file.metres_per_unit);
  print_field("bodies", std::to_string(ids.size()));
  for (const BodyId id : std::span(ids).first(std::min(ids.size(), most_bodies_in_text))) {
    const std::string mesh = file.mesh_paths[id].string();
    print_field(fmt::format("  body {}", id),
                fmt::format("{}, \"{}\"", mesh.empty() ? "a shape" : mesh, file.scene.name(id)));
    print_mass(mass_of(id), "  ");
  }
  print_unlisted(ids.size());
}

void print_curve(const Model& model, const Curve& curve, bool json) {
  const std::span<const Loop> loops = curve.loops();
  const auto open =
      std::count_if(loops.begin(), loops.end(), [](const Loop& loop) { return !loop.closed; });
  if (json) {
    return print_line({{"format", model.format_name()},
                       {"loops", loops.size()},
                       {"open_loops", open},
                       {"segments", curve.segment_count()},
                       {"bounds_min", curve.bounds_min()},
                       {"bounds_max", curve.bounds_max()},
                       {"length", curve.length()}});
  }
  print_field("file", model.path);
  print_field("format", model.format_name());
  print_field("loops", fmt::format("{} ({} open)", loops.size(), open));
  print_field("segments", std::to_string(curve.segment_count()));
  print_field("bounds", rounded(curve.bounds_min()) + " to " + rounded(curve.bounds_max()));
  print_field("length", rounded(curve.length()));
}

ExitStatus run_info(const InfoArguments& options, Threads threads) {
#ifdef M_MMAP_THRESHOLD
  // Otherwise glibc keeps what the tree's builder has freed, while the bodies take new memory.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
  if (const std::optional<SceneFile> scene = load_if_scene(options.path, options.scale, threads)) {
    print_scene(options, *scene);
    return ExitStatus::answered;
  }
  const Model model = load_model(options.path, options.scale, threads, options.deflection);
  if (const Mesh* mesh = std::get_if<Mesh>(&model.body)) {
    (options.json ? print_mesh_json : print_mesh_text)(model, *mesh, find_bodies(*mesh, threads),
                                                       mass_if_wanted(options, *mesh));
  } else {
    if (options.with_mass) throw InvalidInput("--mass", "is for a mesh or a scene, not a curve");
    print_curve(model, std::get<Curve>(model.body), options.json);
  }
  return ExitStatus::answered;
}

}  // namespace

Run declare_info(CLI::App& app) {
  const auto options = std::make_shared<InfoArguments>();
  app.footer(
      "Examples:\n"
      "  abut info examples/bracket.stl\n"
      "  abut info robot.dae --json");
  app.add_option(
         "FILE", options->path,
         "STL, OBJ, PLY, OFF, COLLADA, glTF, 3MF, STEP, IGES, IFC, a curve or a scene in JSON")
      ->required();
  options->scale.declare(app, "the model");
  declare_deflection(app, options->deflection);
  app.add_flag("--mass", options->with_mass,
               "Also the volume, centroid and inertia, at a density of 1");
  app.add_flag("--json", options->json, "Print one JSON object");
  return [options](Threads threads) { return run_info(*options, threads); };
}

}  // namespace abut::cli
