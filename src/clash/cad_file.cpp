#include "clash/cad_file.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <fstream>
#include <map>

#include "abut/io.hpp"
#include "abut/version.hpp"
#include "clash/faceted_part.hpp"
#include "clash/ifc.hpp"
#include "clash/in_slices.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"
#include "math/vec.hpp"

namespace abut::detail {

namespace {

// In the model's unit. Modellers take points as one that are 1e-5 mm apart, or 1e-5 m in a
// building, and a deep assembly adds up such errors.
constexpr double step_precision = 1e-4;
constexpr double ifc_precision = 5e-6;

cad::Model read_with_open_cascade(const std::filesystem::path& path, cad::Format format) {
  // It stays loaded, since its parts outlive this call.
  const std::string name =
      fmt::format("libabut_cad.so.{}", version().substr(0, version().rfind('.')));
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) {
    throw Error(fmt::format(
        "STEP and IGES need Open CASCADE and the library abut::cad. On Debian or Ubuntu: "
        "apt-get install libocct-data-exchange-dev, and build abut again if you built it ({})",
        dlerror()));  // NOLINT(concurrency-mt-unsafe): glibc keeps one for each thread
  }
  cad::Model model;
  reinterpret_cast<decltype(&abut_cad_read)>(dlsym(library, "abut_cad_read"))(path, format, model);
  return model;
}

// Readers take what there is of a file that was cut short.
void require_ending(const std::filesystem::path& path, io::CadKind kind) {
  std::ifstream file(path, std::ios::binary);
  const std::uintmax_t size = std::filesystem::file_size(path);
  // A signature may follow the end.
  std::string tail(std::min<std::uintmax_t>(size, 1 << 16), '\0');
  file.seekg(static_cast<std::streamoff>(size - tail.size()));
  file.read(tail.data(), std::ssize(tail));
  const std::string_view text = io::without_padding(tail);
  const bool is_whole = kind == io::CadKind::iges ? text.size() > 8 && text[text.size() - 8] == 'T'
                                                  : io::contains(text, "END-ISO-10303-21");
  if (!is_whole) throw Error("it is cut short: its last line is missing");
}

// A placement is a pose after a stretch, which is the identity unless it mirrors or scales.
std::pair<Pose, Matrix3> split_placement(const Matrix4& rows, double scale) {
  Matrix3 linear{};
  for (std::size_t i = 0; i < 3; ++i) linear.at(i) = {rows.at(i)[0], rows.at(i)[1], rows.at(i)[2]};
  const Position position = scale * Vec3{rows[0][3], rows[1][3], rows[2][3]};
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

}  // namespace

std::optional<cad::Model> read_cad_file(const std::filesystem::path& path,
                                        const AssemblyOptions& options) {
  // To look into a pipe would empty it.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  io::Input input(path);
  const std::optional<io::CadKind> kind = io::detect_cad(input);
  if (!kind) return std::nullopt;
  try {
    require_ending(path, *kind);
    if (options.progress) options.progress("files", 0, 1);
    if (kind == io::CadKind::ifc) return read_ifc(path, options);
    return read_with_open_cascade(
        path, kind == io::CadKind::step ? cad::Format::step : cad::Format::iges);
  } catch (const Error& error) {
    throw FileError(path, std::nullopt, error.what());
  }
}

void add_cad_model(cad::Model model, const Member& origin, double scale,
                   const AssemblyOptions& options, Assembly& assembly) {
  const std::string& path = origin.path;
  const double precision = scale * (model.metres_per_unit == 1 ? ifc_precision : step_precision);
  std::vector<Variant> variants;
  std::map<std::pair<std::size_t, std::array<double, 9>>, std::size_t> numbers;
  std::vector<std::pair<Pose, std::size_t>> placed;
  for (const cad::Instance& instance : model.instances) {
    const auto [pose, stretch] = split_placement(instance.placement, scale);
    const auto [entry, is_new] = numbers.try_emplace(
        {instance.part, std::bit_cast<std::array<double, 9>>(stretch)}, variants.size());
    if (is_new)
      variants.push_back({{model.parts.at(instance.part), stretch, precision, options.inside}});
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
  for (std::size_t i = 0; i < placed.size(); ++i) {
    cad::Instance& instance = model.instances[i];
    const Variant& variant = variants[placed[i].second];
    if (!variant.faceted) {
      model.left_out.push_back(fmt::format("{}: {}", instance.name, variant.fault));
      continue;
    }
    assembly.scene.add(std::to_string(assembly.members.size()), variant.faceted->mesh(),
                       placed[i].first);
    assembly.members.push_back({.name = std::move(instance.name),
                                .path = path,
                                .file = origin.file,
                                .color = instance.color,
                                .element = std::move(instance.element),
                                .part = variant.faceted});
  }
  if (assembly.members.size() == bodies_before) {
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

}  // namespace abut::detail
