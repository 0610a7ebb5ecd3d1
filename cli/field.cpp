#include "abut/field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "abut/plane.hpp"
#include "abut/scene.hpp"
#include "bounds.hpp"
#include "commands.hpp"
#include "field_files.hpp"
#include "json.hpp"
#include "model.hpp"
#include "output.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

using Triple = std::array<double, 3>;

constexpr double default_nodes = 64;
constexpr std::array<std::string_view, 3> axis_options = {"--x", "--y", "--z"};

struct FieldArguments {
  std::string path;
  std::string out;
  std::optional<std::string> ids;
  std::optional<std::string> origin;
  std::optional<std::string> spacing;
  std::optional<std::string> shape;
  std::array<std::optional<std::string>, 3> axes;
  std::optional<std::string> band;
  std::optional<std::string> pose;
  ScaleOption scale = {"--scale"};
  bool is_mask = false;
  bool json = false;
};

Triple triple_of(const Vec3& v) { return {v.x, v.y, v.z}; }

// In the plane, the third number is 1 if they are to be positive, and otherwise 0.
std::optional<Triple> parse_per_axis(const std::optional<std::string>& text,
                                     std::string_view option, std::size_t dimensions,
                                     bool is_positive) {
  if (!text) return std::nullopt;
  std::vector<double> n = parse_numbers(*text, option);
  if (n.size() == 1) n.resize(dimensions, n[0]);
  if (n.size() != dimensions || (is_positive && std::ranges::min(n) <= 0)) {
    throw InvalidInput(
        std::string(option),
        fmt::format("'{}' is not one {}number, or {}", *text, is_positive ? "positive " : "",
                    dimensions == 3 ? "three as x,y,z" : "for a curve two as x,y"));
  }
  n.resize(3, is_positive ? 1 : 0);
  return Triple{n[0], n[1], n[2]};
}

// A mesh is a scene of one body. A curve is at its pose, and leaves the scene empty.
struct Subject {
  Scene scene;
  bool is_scene = false;
  std::optional<Curve> curve = std::nullopt;

  [[nodiscard]] std::size_t dimensions() const { return curve ? 2 : 3; }
};

Subject load_subject(const FieldArguments& options, Threads threads) {
  if (const std::optional<SceneFile> file = load_if_scene(options.path, options.scale, threads)) {
    if (options.pose) throw InvalidInput("--pose", "is for a mesh; a scene gives each body's pose");
    return {file->scene, true};
  }
  if (options.ids) throw InvalidInput("--ids", "is for a scene");
  const Model model = load_model(options.path, options.scale, threads);
  Subject subject;
  if (const Curve* curve = std::get_if<Curve>(&model.body)) {
    if (options.axes[2]) throw InvalidInput("--z", "is no axis of a curve's plane");
    subject.curve = options.pose ? curve->moved(parse_pose2(*options.pose, "--pose")) : *curve;
  } else {
    subject.scene.add("mesh", std::get<Mesh>(model.body),
                      options.pose ? parse_pose(*options.pose, "--pose") : Pose());
  }
  return subject;
}

// Of all but half-spaces.
std::optional<Bounds> finite_bounds(const Subject& subject) {
  if (subject.curve) {
    const Vec2 low = subject.curve->bounds_min();
    const Vec2 high = subject.curve->bounds_max();
    return Bounds{{low.x, low.y, 0}, {high.x, high.y, 0}};
  }
  std::optional<Bounds> all;
  for (const BodyId id : subject.scene.ids()) {
    const Bounds box = subject.scene.body(id).bounds(subject.scene.pose(id));
    if (!std::isfinite(box.max.x - box.min.x + box.max.y - box.min.y + box.max.z - box.min.z))
      continue;
    if (!all) all = box;
    extend(*all, box.min);
    extend(*all, box.max);
  }
  return all;
}

// The bounds with room for the band, or along a periodic axis one period. Nothing if they have no
// size.
std::optional<std::array<Triple, 2>> box_to_cover(const Subject& subject, double band) {
  const std::optional<Bounds> all = finite_bounds(subject);
  if (!all || all->min == all->max) return std::nullopt;
  Triple low = triple_of(all->min);
  Triple high = triple_of(all->max);
  const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  const double margin = std::max(size / 20, band < size ? band : 0);
  for (std::size_t i = 0; i < subject.dimensions(); ++i) {
    const double period = triple_of(subject.scene.period())[i];
    low[i] = period > 0 ? 0 : low[i] - margin;
    high[i] = period > 0 ? period : high[i] + margin;
  }
  return std::array{low, high};
}

// The grid's options. What they leave open is chosen to cover the bodies with cubic cells.
class GridChoice {
 public:
  GridChoice(const FieldArguments& options, std::size_t dimensions)
      : origin_(parse_per_axis(options.origin, "--origin", dimensions, false)),
        spacing_(parse_per_axis(options.spacing, "--spacing", dimensions, true)),
        shape_(parse_per_axis(options.shape, "--shape", dimensions, true)) {
    if (shape_ && std::ranges::any_of(*shape_, [](double n) { return n != std::floor(n); }))
      throw InvalidInput("--shape", "must have whole numbers");
    for (std::size_t i = 0; i < 3; ++i) {
      if (!options.axes[i]) continue;
      axes_[i] = parse_numbers(*options.axes[i], axis_options[i]);
      if (axes_[i].empty() ||
          std::ranges::adjacent_find(axes_[i], std::greater_equal()) != axes_[i].end())
        throw InvalidInput(std::string(axis_options[i]), "must list ascending coordinates");
    }
  }

  // It borrows the stretched axes.
  [[nodiscard]] Grid grid(const Subject& subject, double band) const {
    const bool is_given = (origin_ && spacing_ && shape_) ||
                          std::ranges::none_of(std::span(axes_).first(subject.dimensions()),
                                               &std::vector<double>::empty);
    const auto box = box_to_cover(subject, band);
    if (!box && !is_given)
      throw Error("the bodies have no finite size to cover: give --origin, --spacing and --shape");
    auto [low, high] = box.value_or(std::array<Triple, 2>{});
    low = origin_.value_or(low);
    const Triple spacing = spacing_ ? *spacing_ : covering_spacing(low, high);
    Grid grid;
    for (std::size_t i = 0; i < 3; ++i) {
      const double cells = std::ceil(std::max(high[i] - low[i], 0.0) / spacing[i] - 1e-9);
      const double count = shape_ ? (*shape_)[i] : cells + 1;
      if (!origin_) low[i] = (low[i] + high[i] - (count - 1) * spacing[i]) / 2;
      grid.axes[i] = axes_[i];
      grid.shape[i] =
          axes_[i].empty() ? static_cast<std::size_t>(std::min(count, 0x1p60)) : axes_[i].size();
    }
    grid.origin = {low[0], low[1], low[2]};
    grid.spacing = {spacing[0], spacing[1], spacing[2]};
    return grid;
  }

 private:
  [[nodiscard]] Triple covering_spacing(const Triple& low, const Triple& high) const {
    double step = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const double cells = (shape_ ? (*shape_)[i] : default_nodes) - 1;
      if (axes_[i].empty() && cells > 0) step = std::max(step, (high[i] - low[i]) / cells);
    }
    return step > 0 ? Triple{step, step, step} : Triple{1, 1, 1};
  }

  std::optional<Triple> origin_;
  std::optional<Triple> spacing_;
  std::optional<Triple> shape_;
  std::array<std::vector<double>, 3> axes_;
};

void check_field_outputs(const FieldArguments& options, const std::string& format) {
  if (format != ".npy" && format != ".vti" && format != ".vtk")
    throw InvalidInput("--out", "'" + options.out + "' does not end in .npy, .vti or .vtk");
  if (format == ".vti" && (options.axes[0] || options.axes[1] || options.axes[2]))
    throw InvalidInput("--out", "a .vti file cannot have a stretched axis: write .vtk or .npy");
  require_other_file("--out", options.out, std::array{options.path});
  if (!options.ids) return;
  if (lower_case_extension(*options.ids) != ".npy")
    throw InvalidInput("--ids", "'" + *options.ids + "' does not end in .npy");
  require_other_file("--ids", *options.ids, std::array{options.path, options.out});
}

void print_grid(const FieldArguments& options, const Grid& grid, std::size_t dimensions,
                std::size_t inside) {
  const auto per_axis = [&](const auto& three) {
    return std::vector(three.begin(), three.begin() + dimensions);
  };
  if (options.json) {
    return print_line({{"origin", per_axis(triple_of(grid.origin))},
                       {"spacing", per_axis(triple_of(grid.spacing))},
                       {"shape", per_axis(grid.shape)},
                       {"inside", inside}});
  }
  // Every digit, since a .npy file does not say where its nodes are.
  const auto exactly = [&](const Vec3& v) {
    std::vector<std::string> words(dimensions, "stretched");
    for (std::size_t i = 0; i < dimensions; ++i) {
      if (grid.axes[i].empty()) words[i] = fmt::format("{}", triple_of(v)[i]);
    }
    return fmt::format("({})", fmt::join(words, ", "));
  };
  print_field("wrote", options.out);
  print_field("shape", fmt::format("{}", fmt::join(per_axis(grid.shape), " x ")));
  print_field("origin", exactly(grid.origin));
  print_field("spacing", exactly(grid.spacing));
  print_field("inside", counted(inside, "node"));
}

ExitStatus run_field(const FieldArguments& options, Threads threads) {
  const std::string format = lower_case_extension(options.out);
  check_field_outputs(options, format);
  const double band = options.band ? parse_length(*options.band, "--band")
                                   : std::numeric_limits<double>::infinity();
  if (band == 0) throw InvalidInput("--band", "must be positive");
  const Subject subject = load_subject(options, threads);
  const auto& [scene, is_scene, curve] = subject;
  const std::size_t dimensions = subject.dimensions();
  const GridChoice choice(options, dimensions);
  Grid grid = choice.grid(subject, band);
  grid.order = format == ".npy" ? GridOrder::c : GridOrder::fortran;

  const std::size_t count = node_count(grid);
  std::vector<double> values(options.is_mask ? 0 : count);
  std::vector<std::uint8_t> mask(options.is_mask ? count : 0);
  std::vector<std::int32_t> ids(options.ids || (is_scene && format != ".npy") ? count : 0);
  if (curve) {
    options.is_mask ? inside_grid(*curve, {}, grid, mask, threads)
                    : signed_distance_grid(*curve, {}, grid, band, values, threads);
  } else {
    options.is_mask ? inside_grid(scene, grid, mask, ids, threads)
                    : signed_distance_grid(scene, grid, band, values, ids, threads);
  }

  std::vector arrays = {options.is_mask ? node_values("inside", mask)
                                        : node_values("signed_distance", values)};
  if (!ids.empty()) arrays.push_back(node_values("body", ids));
  if (format == ".npy") {
    write_npy(options.out, grid, dimensions, arrays[0]);
  } else {
    (format == ".vti" ? write_vti : write_vtk)(options.out, grid, arrays);
  }
  if (options.ids) write_npy(*options.ids, grid, dimensions, arrays[1]);
  print_grid(
      options, grid, dimensions,
      std::ranges::count(mask, 1) + std::ranges::count_if(values, [](double v) { return v < 0; }));
  return ExitStatus::answered;
}

}  // namespace

Run declare_field(CLI::App& app) {
  const auto options = std::make_shared<FieldArguments>();
  app.footer(
      "Examples:\n"
      "  abut field examples/gear.stl --spacing 0.5 --band 2 --out gear.vti\n"
      "  abut field examples/gearbox.json --shape 128 --mask --out mask.npy --ids ids.npy\n"
      "  abut field hull.stl --spacing 0.1 --z 0,0.01,0.03,0.07,0.15 --out hull.vtk");
  app.add_option("FILE", options->path, "A mesh, a curve, or a scene in JSON")->required();
  app.add_option("-o,--out", options->out, "For NumPy, .npy; for ParaView, .vti or .vtk")
      ->type_name("FILE")
      ->required();
  app.add_option("--spacing", options->spacing, "Between nodes: one length or x,y,z")
      ->type_name("H");
  app.add_option("--shape", options->shape,
                 "Nodes: one count or x,y,z (default: 64 along the longest side)")
      ->type_name("N");
  app.add_option("--origin", options->origin,
                 "The first node (default: centre the grid on the bodies)")
      ->type_name("X,Y,Z");
  for (std::size_t i = 0; i < 3; ++i) {
    app.add_option(std::string(axis_options[i]), options->axes[i],
                   "Stretch this axis: its nodes' ascending coordinates")
        ->type_name("LIST");
  }
  CLI::Option* band =
      app.add_option("--band", options->band, "Clip distances to this, which is far quicker")
          ->type_name("D");
  app.add_flag("--mask", options->is_mask, "Write whether each node is inside, not its distance")
      ->excludes(band);
  app.add_option("--ids", options->ids, "Write each node's body of a scene, or -1, to a .npy file")
      ->type_name("FILE");
  app.add_option("--pose", options->pose,
                 "Place the mesh: x,y,z or x,y,z,qw,qx,qy,qz (a curve: u,v[,radians])")
      ->type_name("POSE");
  options->scale.declare(app, "the mesh");
  app.add_flag("--json", options->json, "Print the grid as one JSON object");
  return [options](Threads threads) { return run_field(*options, threads); };
}

}  // namespace abut::cli
