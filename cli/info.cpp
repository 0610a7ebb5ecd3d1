#include "info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "abut/bodies.hpp"
#include "json.hpp"
#include "model.hpp"
#include "output.hpp"

namespace abut::cli {

namespace {

constexpr std::size_t most_bodies_in_text = 20;

struct InfoArguments {
  std::string path;
  ScaleOption scale = {"--scale"};
  bool json = false;
};

struct BodySummary {
  std::size_t first_facet = 0;
  std::size_t facets = 0;
  Bounds bounds;
};

std::vector<BodySummary> measure_bodies(const Mesh& mesh, Threads threads) {
  const Bodies found = find_bodies(mesh, threads);
  std::vector<BodySummary> bodies(found.count);
  for (std::size_t facet = 0; facet < found.facet_body.size(); ++facet) {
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

void print_mesh_json(const Model& model, const Mesh& mesh, const std::vector<BodySummary>& bodies) {
  std::vector<JsonObject> body_list;
  for (const BodySummary& body : bodies) {
    body_list.emplace_back()
        .add("name", model.part_name(body.first_facet))
        .add("first_facet", body.first_facet)
        .add("facets", body.facets)
        .add("bounds_min", body.bounds.min)
        .add("bounds_max", body.bounds.max);
  }
  std::vector<JsonObject> parts;
  for (const MeshPart& part : model.parts) {
    parts.emplace_back()
        .add("name", part.name)
        .add("first_facet", part.first_facet)
        .add("facets", part.facet_count);
  }
  print(JsonObject()
            .add("format", model.format_name())
            .add("metres_per_unit",
                 RawJson{model.metres_per_unit ? to_json(*model.metres_per_unit) : "null"})
            .add("facets", mesh.facets().size())
            .add("vertices", mesh.vertices().size())
            .add("bounds_min", mesh.bounds().min)
            .add("bounds_max", mesh.bounds().max)
            .add("area", mesh.area())
            .add("bodies", bodies.size())
            .add("body_list", body_list)
            .add("parts", parts)
            .line());
}

void print_mesh_text(const Model& model, const Mesh& mesh, const std::vector<BodySummary>& bodies) {
  print_field("file", model.path);
  print_field("format", model.format_name());
  print_field("unit", model.metres_per_unit ? unit_name(*model.metres_per_unit) : "not stated");
  print_field("facets", std::to_string(mesh.facets().size()));
  print_field("vertices", std::to_string(mesh.vertices().size()));
  print_field("bounds", rounded(mesh.bounds().min) + " to " + rounded(mesh.bounds().max));
  print_field("size", size_text(mesh.bounds()));
  print_field("area", rounded(mesh.area()));
  print_field("bodies", std::to_string(bodies.size()));
  for (std::size_t i = 0; i < std::min(bodies.size(), most_bodies_in_text); ++i) {
    const std::string_view name = model.part_name(bodies[i].first_facet);
    print_field(
        fmt::format("  body {}", i),
        fmt::format("{}, {}{}", counted(bodies[i].facets, "facet"), size_text(bodies[i].bounds),
                    name.empty() ? "" : fmt::format(", \"{}\"", name)));
  }
  if (bodies.size() > most_bodies_in_text) {
    print(
        fmt::format("  and {} more; --json lists them all\n", bodies.size() - most_bodies_in_text));
  }
}

void print_curve(const Model& model, const Curve& curve, bool json) {
  const std::span<const Loop> loops = curve.loops();
  const auto open =
      std::count_if(loops.begin(), loops.end(), [](const Loop& loop) { return !loop.closed; });
  if (json) {
    return print(JsonObject()
                     .add("format", model.format_name())
                     .add("loops", loops.size())
                     .add("open_loops", open)
                     .add("segments", curve.segment_count())
                     .add("bounds_min", curve.bounds_min())
                     .add("bounds_max", curve.bounds_max())
                     .add("length", curve.length())
                     .line());
  }
  print_field("file", model.path);
  print_field("format", model.format_name());
  print_field("loops", fmt::format("{} ({} open)", loops.size(), open));
  print_field("segments", std::to_string(curve.segment_count()));
  print_field("bounds", rounded(curve.bounds_min()) + " to " + rounded(curve.bounds_max()));
  print_field("length", rounded(curve.length()));
}

ExitStatus run_info(const InfoArguments& options, Threads threads) {
  const Model model = load_model(options.path, options.scale, threads);
  if (const Mesh* mesh = std::get_if<Mesh>(&model.body)) {
    (options.json ? print_mesh_json : print_mesh_text)(model, *mesh,
                                                       measure_bodies(*mesh, threads));
  } else {
    print_curve(model, std::get<Curve>(model.body), options.json);
  }
  return ExitStatus::answered;
}

}  // namespace

Command info_command() {
  const auto options = std::make_shared<InfoArguments>();
  return {.name = "info",
          .summary = "Describe a mesh or curve file: its size, unit and bodies",
          .examples =
              "Examples:\n"
              "  abut info examples/bracket.stl\n"
              "  abut info robot.dae --json",
          .arguments = {{"FILE", "", "STL, OBJ, PLY, OFF, COLLADA, glTF, 3MF or a curve",
                         &options->path},
                        options->scale.argument("the model"),
                        {"--json", "", "Print one JSON object", &options->json}},
          .run = [options](Threads threads) { return run_info(*options, threads); }};
}

}  // namespace abut::cli
