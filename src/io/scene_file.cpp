#include "io/scene_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "abut/cloud_file.hpp"
#include "io/faceted_part.hpp"
#include "io/json_builder.hpp"
#include "io/readers.hpp"
#include "io/shape_json.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

constexpr int newest_version = 1;
constexpr std::size_t max_scene_bytes = std::size_t{256} << 20;

class Builder : public JsonBuilder<Builder> {
 public:
  Builder(const Input& input, std::string_view text, Json& document)
      : JsonBuilder(document), input_(input), text_(text) {}

  void on_key(bool is_repeated) const {
    if (is_repeated) input_.fail("{}: is given twice", field());
  }
  static void on_value(const Json& /*value*/) {}
  void on_too_deep() const { input_.fail("{}: is nested too deeply", excerpt(field())); }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) {
    const std::string_view before = text_.substr(0, byte - 1);
    const auto line =
        1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    const std::string place = field();
    input_.fail_at(line,
                   fmt::format("it is not valid JSON{}{}: {}", place.empty() ? "" : " at or after ",
                               place, syntax_fault(error)));
  }

 private:
  [[nodiscard]] std::string field() const {
    std::string path;
    for (const auto& [value, key] : levels()) {
      if (value->is_array() && !value->empty()) path += fmt::format("[{}]", value->size() - 1);
      if (!key.empty()) path += (path.empty() ? "" : ".") + excerpt(key);
    }
    return excerpt(path, 200);
  }

  const Input& input_;
  std::string_view text_;
};

Json parse_document(Input& input) {
  const std::string bytes = input.take_rest(max_scene_bytes);
  const std::string_view text = without_padding(bytes);
  // The parser takes it for the end.
  if (text.find('\0') != std::string_view::npos) input.fail("it has a NUL byte, and is damaged");
  Json document;
  Builder builder(input, text, document);
  Json::sax_parse(text.data(), text.data() + text.size(), &builder, Json::input_format_t::json,
                  /*strict=*/true, /*ignore_comments=*/true);
  if (!document.is_object()) input.fail("a scene is a JSON object with a version and bodies");
  return document;
}

void require_version(const Json& document) {
  const Json& version = required(document, "version");
  if (read_number(version, "version") == newest_version) return;
  refuse(version, "version",
         fmt::format("a version that this abut reads: the newest is {}", newest_version));
}

// Only for fields that move nothing: some programs write null for NaN.
bool is_given(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null();
}

bool has_pose(const Json& object) {
  return object.contains("position") || object.contains("quat_wxyz") ||
         object.contains("quat_xyzw");
}

Vec3 read_scale(const Json& value) {
  if (value.is_array()) return read_vector(value, "scale");
  const double factor = read_number(value, "scale");
  return {factor, factor, factor};
}

// Calls `take(first, second, field)` for each entry of an optional list of pairs of names.
template <class Take>
void for_each_pair(const Json& document, const std::string& key, const Take& take) {
  if (!document.contains(key)) return;
  const Json& pairs = document[key];
  if (!pairs.is_array()) refuse(pairs, key, "a list of pairs of names");
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::string field = fmt::format("{}[{}]", key, i);
    if (!pairs[i].is_array() || pairs[i].size() != 2) refuse(pairs[i], field, "a list of 2 names");
    take(read_text(pairs[i][0], field), read_text(pairs[i][1], field), field);
  }
}

class SceneReader {
 public:
  SceneReader(std::filesystem::path folder, Threads threads, const CadOptions& cad)
      : meshes_(std::move(folder), threads, cad) {}

  SceneFile read(const Json& document) {
    require_version(document);
    require_known_keys(document, {"version", "metres_per_unit", "bodies", "exclude",
                                  "exclude_groups", "note", "period", "gravity", "time_step",
                                  "contact_distance", "sleeping", "constraints"});
    if (is_given(document, "metres_per_unit")) {
      const Json& unit = document["metres_per_unit"];
      file_.metres_per_unit = read_number(unit, "metres_per_unit");
      if (file_.metres_per_unit <= 0) refuse(unit, "metres_per_unit", "above zero");
    }
    if (document.contains("period"))
      file_.scene.set_period(read_vector(document["period"], "period"));
    const Json& bodies = required(document, "bodies");
    if (!bodies.is_array()) refuse(bodies, "bodies", "a list of bodies");
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      read_object(bodies[i], fmt::format("bodies[{}]", i), "an object with a mesh or a shape",
                  [&](const Json& object) { add_body(object, i); });
    }
    read_exclusions(document);
    return file_;
  }

 private:
  void add_body(const Json& object, std::size_t index) {
    require_known_keys(object, {"name", "mesh", "scale", "inside", "shape", "position", "quat_wxyz",
                                "quat_xyzw", "group", "note", "motion", "mass", "velocity", "drag",
                                "restitution", "friction", "sensor", "cloud", "radius"});
    std::string name = is_given(object, "name") ? read_text(object["name"], "name")
                                                : fmt::format("body {}", index);
    if (const auto other = file_.scene.find(name)) {
      throw InvalidInput(
          "name", fmt::format("\"{}\" is the name of bodies[{}] too", excerpt(name), *other));
    }
    if (object.contains("radius") && !object.contains("cloud"))
      throw InvalidInput("radius", "is only for a cloud: that of a shape goes inside shape");
    const std::string group = is_given(object, "group") ? read_text(object["group"], "group") : "";
    groups_.insert(group);
    file_.mesh_paths.emplace_back();
    file_.error_bounds.push_back(0);
    file_.parts.emplace_back();
    const auto [body, pose] = object.contains("cloud")   ? cloud_body(object)
                              : object.contains("shape") ? shape_body(object)
                                                         : mesh_body(object);
    file_.scene.add(std::move(name), body, pose, group);
  }

  static std::pair<Body, Pose> shape_body(const Json& object) {
    for (const char* key : {"mesh", "scale", "inside"}) {
      if (object.contains(key)) throw InvalidInput(key, "cannot be given with shape");
    }
    const Json& description = object["shape"];
    const PosedShape posed = read_object(description, "shape", "an object with a type", read_shape);
    if (has_pose(object) && has_pose(description)) {
      throw InvalidInput("shape",
                         "has a position or rotation, and so has its body: keep them in one place");
    }
    return {Body(std::get<Shape>(posed.shape)), has_pose(object) ? read_pose(object) : posed.pose};
  }

  std::pair<Body, Pose> mesh_body(const Json& object) {
    if (!object.contains("mesh")) throw InvalidInput("mesh", "is missing, and so is shape");
    const Pose pose = read_pose(object);
    const MeshCache::Entry& entry = read_mesh_entry(object, meshes_);
    file_.mesh_paths.back() = entry.path;
    file_.parts.back() = entry.part;
    if (entry.part) file_.error_bounds.back() = entry.part->deflection();
    if (!object.contains("scale") && entry.metres_per_unit)
      require_unit(*entry.metres_per_unit, read_text(object["mesh"], "mesh"));
    return {entry.mesh, pose};
  }

  std::pair<Body, Pose> cloud_body(const Json& object) {
    for (const char* key : {"mesh", "shape", "inside"}) {
      if (object.contains(key)) throw InvalidInput(key, "cannot be given with cloud");
    }
    std::string name = read_text(object["cloud"], "cloud");
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path& path = file_.mesh_paths.back() = meshes_.folder() / name;
    try {
      return {read_cloud(path, read_number(required(object, "radius"), "radius"),
                         read_scale(object.value("scale", Json(1)))),
              read_pose(object)};
    } catch (const FileError& error) {
      throw InvalidInput("cloud", error.what());
    }
  }

  void require_unit(double unit, const std::string& name) {
    if (!file_.metres_per_unit) {
      file_.metres_per_unit = unit;
      unit_source_ = name;
    }
    const double wanted = *file_.metres_per_unit;
    if (unit == wanted) return;
    throw InvalidInput("mesh",
                       fmt::format("{} is in units of {:.9g} m and {} is in units of {:.9g} m: add "
                                   "\"scale\": {:.9g} to convert, or \"scale\": 1 not to",
                                   name, unit, unit_source_, wanted, unit / wanted));
  }

  void read_exclusions(const Json& document) {
    using Text = const std::string&;
    for_each_pair(document, "exclude", [&](Text first, Text second, Text field) {
      const auto id_of = [&](Text name) {
        const std::optional<BodyId> id = file_.scene.find(name);
        if (!id) refuse(name, field, "the name of a body");
        return *id;
      };
      const BodyId a = id_of(first);
      if (first == second && !file_.scene.is_periodic())
        throw InvalidInput(field, "names one body twice");
      file_.scene.exclude(a, id_of(second));
    });
    for_each_pair(document, "exclude_groups", [&](Text first, Text second, Text field) {
      for (Text group : {first, second}) {
        if (!groups_.contains(group)) refuse(group, field, "the group of any body");
      }
      file_.scene.exclude_groups(first, second);
    });
  }

  SceneFile file_;
  std::string unit_source_ = "the scene";
  std::set<std::string> groups_;
  MeshCache meshes_;
};

}  // namespace

// A misspelt key that went unnoticed would leave a body in the wrong place.
void require_known_keys(const Json& object, std::initializer_list<std::string_view> known) {
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (std::ranges::count(known, item.key()) > 0) continue;
    throw InvalidInput(
        excerpt(item.key()),
        fmt::format("is unknown; the fields are {}", fmt::join(known.begin(), known.end(), ", ")));
  }
}

const std::string& read_text(const Json& value, const std::string& field) {
  const auto* text = value.get_ptr<const std::string*>();
  if (text == nullptr || text->empty() || text->find('\0') != std::string::npos) {
    refuse(value, field, "a text in quotes, of one character or more");
  }
  return *text;
}

const MeshCache::Entry& read_mesh_entry(const Json& object, MeshCache& meshes) {
  constexpr std::array names = {"inferred", "sheet", "solid"};
  const Json given = object.value("inside", Json(names[0]));
  const auto* inside = std::ranges::find(names, read_text(given, "inside"));
  if (inside == names.end()) refuse(given, "inside", "sheet, solid or inferred");
  return meshes.load(read_text(object["mesh"], "mesh"),
                     object.contains("scale") ? read_scale(object["scale"]) : Vec3{1, 1, 1},
                     static_cast<Inside>(inside - names.begin()));
}

SceneFile read_json_scene(Input& input, Threads threads, const CadOptions& cad) {
  Json document;
  return read_json_scene(input, threads, document, cad);
}

SceneFile read_json_scene(Input& input, Threads threads, Json& document, const CadOptions& cad) {
  document = parse_document(input);
  // A pipe, or a file given as standard input, has no folder of its own.
  const bool has_folder = input.size() && !input.path().string().starts_with("/dev/fd/") &&
                          input.path() != "/dev/stdin";
  try {
    return SceneReader(has_folder ? input.path().parent_path() : "", threads, cad).read(document);
  } catch (const InvalidInput& error) {
    input.fail("{}", error.what());
  }
}

}  // namespace abut::detail::io
