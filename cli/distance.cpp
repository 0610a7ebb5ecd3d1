#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <memory>

#include "commands.hpp"
#include "distance_output.hpp"
#include "export.hpp"
#include "model.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

struct DistanceArguments {
  std::string path_a;
  /// In the form with -i, instead of `path_a`.
  std::vector<std::string> inputs;
  std::string path_b;
  std::optional<std::string> pose_a;
  std::optional<std::string> pose_b;
  std::optional<std::string> poses;
  ScaleOption scale_a = {"--scale-a"};
  ScaleOption scale_b = {"--scale-b"};
  std::optional<std::string> min;
  std::optional<std::string> export_path;
  std::optional<std::string> deflection;
  bool brute = false;
  bool json = false;
};

// Calls `work(begin, count)` on consecutive slices of [0, total). Slices grow
// until one takes a tenth of a second: long enough for all threads, short enough for the bar.
template <class Work>
void in_slices(std::size_t total, ProgressBar& bar, const Work& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t largest = 1 << 16;
  for (std::size_t done = 0, size = 64; done < total; bar.show(done)) {
    const std::size_t count = std::min(size, total - done);
    const Clock::time_point start = Clock::now();
    work(done, count);
    done += count;
    if (Clock::now() - start < std::chrono::milliseconds(100)) size = std::min(2 * size, largest);
  }
}

struct MeshQueries {
  using Body = Mesh;
  using BodyPose = Pose;
  static constexpr auto parse = parse_pose;
  static constexpr auto read = read_poses;

  static std::vector<MeshDistance> answer(const Mesh& a, const Pose& pose_a, const Mesh& b,
                                          std::span<const Pose> poses_b, bool brute,
                                          Threads threads) {
    if (!brute) return distance_batch(a, {&pose_a, 1}, b, poses_b, threads);
    std::vector<MeshDistance> answers;
    for (const Pose& pose_b : poses_b) {
      ProgressBar bar("facets", a.facets().size());
      const auto show = [&](std::size_t done) { bar.show(done); };
      answers.push_back(brute_force_distance(a, pose_a, b, pose_b, threads, show));
    }
    return answers;
  }
};

struct CurveQueries {
  using Body = Curve;
  using BodyPose = Pose2;
  static constexpr auto parse = parse_pose2;
  static constexpr auto read = read_curve_poses;

  static std::vector<CurveDistance> answer(const Curve& a, const Pose2& pose_a, const Curve& b,
                                           std::span<const Pose2> poses_b, bool brute,
                                           Threads /*threads*/) {
    std::vector<CurveDistance> answers;
    for (const Pose2& pose_b : poses_b) {
      answers.push_back(brute ? brute_force_distance(a, pose_a, b, pose_b)
                              : distance(a, pose_a, b, pose_b));
    }
    return answers;
  }
};

// Measures models against B, prints the answers, and keeps what --min needs.
class Measurement {
 public:
  Measurement(const DistanceArguments& options, Threads threads)
      : options_(options),
        threads_(threads),
        min_(options.min ? parse_length(*options.min, "--min") : 0),
        b_(load_model(options.path_b, options.scale_b, threads, options.deflection)) {}

  void measure(const std::string& path) {
    const Model a = load_model(path, options_.scale_a, threads_, options_.deflection);
    require_comparable(a);
    std::holds_alternative<Mesh>(a.body) ? measure<MeshQueries>(a) : measure<CurveQueries>(a);
  }

  [[nodiscard]] ExitStatus verdict() const {
    if (too_close_ == 0) return ExitStatus::answered;
    flush_output();
    report(fmt::format("the distance {} less than --min {}{}{}",
                       is_sure_ ? "is" : "may, within its error bound, be", min_,
                       answers_ == 1 ? fmt::format(": it is {}", least_)
                                     : fmt::format(" in {} of {} cases; the least is {}, {}",
                                                   too_close_, answers_, least_, least_case_),
                       least_is_nested_ ? ", as one lies inside the other" : ""));
    return ExitStatus::check_failed;
  }

 private:
  void require_comparable(const Model& a) const {
    if (a.body.index() != b_.body.index()) {
      const bool a_is_mesh = std::holds_alternative<Mesh>(a.body);
      throw Mismatch(fmt::format("{} is a mesh and {} is a curve: give two of a kind",
                                 (a_is_mesh ? a : b_).path, (a_is_mesh ? b_ : a).path));
    }
    if (options_.export_path && std::holds_alternative<Curve>(a.body)) {
      throw Error("--export shows meshes, and these are curves");
    }
    require_same_unit(a, b_);
  }

  template <class Queries>
  void measure(const Model& a) {
    using BodyPose = typename Queries::BodyPose;
    const auto pose = [](const std::optional<std::string>& text, std::string_view option) {
      return text ? Queries::parse(*text, option) : BodyPose();
    };
    const BodyPose pose_a = pose(options_.pose_a, "--pose-a");
    const std::vector<BodyPose> poses_b = options_.poses
                                              ? Queries::read(input_path(*options_.poses))
                                              : std::vector{pose(options_.pose_b, "--pose-b")};
    ProgressBar bar("poses", poses_b.size());
    in_slices(poses_b.size(), bar, [&](std::size_t begin, std::size_t count) {
      const auto answers =
          Queries::answer(std::get<typename Queries::Body>(a.body), pose_a,
                          std::get<typename Queries::Body>(b_.body),
                          std::span(poses_b).subspan(begin, count), options_.brute, threads_);
      bar.erase();
      std::vector<bool> is_nested(count);
      if constexpr (std::same_as<Queries, MeshQueries>) {
        // Text for one pose says so too. Otherwise only --min needs to know.
        if (min_ > 0 || (!options_.json && !options_.poses)) {
          is_nested = collides_batch(std::get<Mesh>(a.body), {&pose_a, 1}, std::get<Mesh>(b_.body),
                                     std::span(poses_b).subspan(begin, count), threads_);
        }
      }
      for (std::size_t i = 0; i < count; ++i)
        record(closest(answers[i]), is_nested[i] && !answers[i].intersecting, a, begin + i);
    });
    if constexpr (std::same_as<Queries, MeshQueries>) {
      if (options_.export_path) export_pair(a, pose_a, poses_b.at(least_pose_));
    }
  }

  void export_pair(const Model& a, const Pose& pose_a, const Pose& pose_b) const {
    const std::array<Exhibit, 2> pair = {{{a.path, Body(std::get<Mesh>(a.body)), pose_a},
                                          {b_.path, Body(std::get<Mesh>(b_.body)), pose_b}}};
    const Finding finding = {0, 1, separation(pair[0].body, pose_a, pair[1].body, pose_b)};
    export_glb(*options_.export_path, pair, {&finding, 1},
               a.metres_per_unit ? a.metres_per_unit : b_.metres_per_unit);
  }

  template <class Point>
  void record(Closest<Point> found, bool is_nested, const Model& a, std::size_t pose) {
    found.error_bound = a.error_bound + b_.error_bound;
    if (options_.json) {
      Json json;
      if (!options_.inputs.empty()) json["file_a"] = a.path;
      found.add_to(json);
      print_line(json);
    } else if (options_.poses) {
      if (pose == 0) print(found.csv_header());
      print(found.csv_row(pose));
    } else {
      if (answers_ > 0) print("\n");
      found.print_text(a, b_);
      if (is_nested) print_field("nested", "yes: one lies inside the other");
    }
    ++answers_;
    // A nested body has no clearance.
    const double clearance = is_nested ? 0 : found.distance;
    if (std::max(clearance - found.error_bound, 0.0) < min_) ++too_close_;
    is_sure_ = is_sure_ || clearance + found.error_bound < min_;
    if (clearance < least_) {
      least_ = clearance;
      least_is_nested_ = is_nested;
      least_pose_ = pose;
      least_case_ = options_.poses ? fmt::format("at pose {}", pose) : "for " + a.path;
    }
  }

  const DistanceArguments& options_;
  Threads threads_;
  double min_;
  Model b_;
  std::size_t answers_ = 0;
  std::size_t too_close_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  bool is_sure_ = false;
  bool least_is_nested_ = false;
  std::size_t least_pose_ = 0;
  std::string least_case_;
};

ExitStatus run_pair(const DistanceArguments& options, Threads threads) {
  if (options.poses && options.pose_b) throw Error("give either --pose-b or --poses, not both");
  if (options.export_path) {
    require_export_path(*options.export_path, std::array{options.path_a, options.path_b,
                                                         options.poses.value_or(options.path_b)});
  }
  Measurement measurement(options, threads);
  measurement.measure(options.path_a);
  return measurement.verdict();
}

// An input that is broken, or does not go with B, does not keep the others from being answered.
ExitStatus run_inputs(const DistanceArguments& options, Threads threads) {
  Measurement measurement(options, threads);
  bool all_answered = true;
  const auto pass_over = [&](const Error& error) {
    report(error.what());
    all_answered = false;
  };
  for (const std::string& path : options.inputs) {
    try {
      measurement.measure(path);
    } catch (const FileError& error) {
      pass_over(error);
    } catch (const Mismatch& error) {
      pass_over(error);
    }
    flush_output();
  }
  const ExitStatus verdict = measurement.verdict();
  return all_answered ? verdict : ExitStatus::no_answer;
}

void declare_common(CLI::App& app, DistanceArguments& options) {
  app.add_option("--pose-a", options.pose_a,
                 "Place A: x,y,z or x,y,z,qw,qx,qy,qz (a curve: u,v[,radians])")
      ->type_name("POSE");
  app.add_option("--pose-b", options.pose_b, "Place B")->type_name("POSE");
  options.scale_a.declare(app, "A");
  options.scale_b.declare(app, "B");
  declare_deflection(app, options.deflection);
  app.add_option("--min", options.min,
                 "Exit with 1 if a distance is less than D, or one lies inside the other")
      ->type_name("D");
  app.add_flag("--brute", options.brute, "Try all pairs of facets: the same answer, slowly");
  app.add_flag("--json", options.json, "Print one JSON object for each answer");
}

}  // namespace

Run declare_distance(CLI::App& app) {
  const auto options = std::make_shared<DistanceArguments>();
  app.footer(
      "Examples:\n"
      "  abut distance examples/bracket.stl examples/gear.stl\n"
      "  abut distance a.stl b.obj --pose-b -10,0,2.5 --json\n"
      "  abut distance a.stl b.stl --poses path.csv > clearance.csv\n"
      "  abut distance a.stl b.stl --min 0.5 || echo too close\n"
      "  abut distance examples/cam.txt examples/follower.txt");
  app.add_option("A", options->path_a,
                 "STL, OBJ, PLY, OFF, COLLADA, glTF, 3MF, STEP, IGES, IFC or a curve")
      ->required();
  app.add_option("B", options->path_b, "The other mesh or curve")->required();
  app.add_option("--poses", options->poses, "Place B at each row of a CSV file, and print CSV")
      ->type_name("FILE");
  app.add_option("--export", options->export_path, export_help)->type_name("OUT.glb");
  declare_common(app, *options);
  return [options](Threads threads) { return run_pair(*options, threads); };
}

Run declare_distance_option(CLI::App& app) {
  const auto options = std::make_shared<DistanceArguments>();
  app.add_option("-i,--input", options->inputs, "Without a command: measure each of these files...")
      ->type_name("A...")
      ->required();
  app.add_option("--distance", options->path_b, "...against this one")->type_name("B")->required();
  declare_common(app, *options);
  return [options](Threads threads) { return run_inputs(*options, threads); };
}

}  // namespace abut::cli
