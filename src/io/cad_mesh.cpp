#include "io/cad_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "abut/parallel.hpp"
#include "io/cad_file.hpp"
#include "math/bounds.hpp"
#include "mesh/weld.hpp"
#include "runtime/strict_floats.hpp"

namespace abut::detail {

namespace {

// A share of the model's diagonal.
constexpr double default_deflection = 1e-4;

// Its faces are those of each instance in turn.
class WholeModel final : public cad::Part {
 public:
  WholeModel(cad::Model model, Threads threads)
      : model_(std::move(model)), threads_(threads), coarse_(model_.parts.size()) {
    std::vector<std::string> faults(coarse_.size());
    for_each_index(coarse_.size(), threads, [&](std::size_t i) {
      try {
        coarse_[i] = model_.parts[i]->tessellate({});
      } catch (const Error& error) {
        faults[i] = error.what();
      }
    });
    for (const cad::Instance& instance : model_.instances) {
      if (const std::string& fault = faults.at(instance.part); !fault.empty())
        model_.left_out.push_back(fmt::format("{}: {}", instance.name, fault));
    }
    if (!model_.left_out.empty()) throw Error("a part cannot be read: " + model_.left_out[0]);
    if (model_.instances.empty()) throw Error("it has no solid or surface");
  }

  [[nodiscard]] cad::Tessellation tessellate(std::span<const double> deflections) const override {
    const std::vector<std::vector<double>> aims = aims_of_parts(deflections);
    std::vector<cad::Tessellation> parts(coarse_.size());
    for_each_index(parts.size(), threads_, [&](std::size_t i) {
      parts[i] = aims[i].empty() ? coarse_[i] : model_.parts[i]->tessellate(aims[i]);
    });
    cad::Tessellation whole;
    for (const cad::Instance& instance : model_.instances)
      append(parts[instance.part], instance.placement, whole);
    return whole;
  }

 private:
  // The finest that any instance asks for. Empty for a part that may stay coarse.
  [[nodiscard]] std::vector<std::vector<double>> aims_of_parts(
      std::span<const double> deflections) const {
    std::vector<std::vector<double>> aims(coarse_.size());
    auto next = deflections.begin();
    for (const cad::Instance& instance : model_.instances) {
      const std::size_t count = coarse_[instance.part].faces.size();
      const double scale = lengthening_of(linear_part(instance.placement));
      for (std::size_t face = 0; face < count && next != deflections.end(); ++face, ++next) {
        if (*next == infinity) continue;
        aims[instance.part].resize(count, infinity);
        aims[instance.part][face] = std::min(aims[instance.part][face], *next / scale);
      }
    }
    return aims;
  }

  static void append(const cad::Tessellation& part, const Matrix4& placement,
                     cad::Tessellation& whole) {
    if (whole.facets.size() + part.facets.size() > max_facets)
      throw Error(fmt::format("its placed parts have more than {} facets", max_facets));
    const Matrix3 linear = linear_part(placement);
    const Vec3 shift = shift_part(placement);
    const bool mirrors = dot(linear[0], cross(linear[1], linear[2])) < 0;
    const auto base = static_cast<std::uint32_t>(whole.vertices.size());
    const auto first = static_cast<std::uint32_t>(whole.facets.size());
    if (first > 0) whole.part_starts.push_back(first);
    for (const Vec3& vertex : part.vertices) whole.vertices.push_back(linear * vertex + shift);
    for (const auto& [a, b, c] : part.facets)
      whole.facets.push_back({base + a, base + (mirrors ? c : b), base + (mirrors ? b : c)});
    for (const cad::Face& face : part.faces) {
      whole.faces.push_back({first + face.first_facet, face.facet_count,
                             lengthening_of(linear) * face.deflection, face.is_curved});
    }
  }

  cad::Model model_;
  Threads threads_;
  std::vector<cad::Tessellation> coarse_;
};

}  // namespace

MeshFile CadMesh::file() const {
  const Mesh& mesh = part->mesh();
  MeshFile flat = {
      .format = format, .metres_per_unit = metres_per_unit, .error_bound = part->deflection()};
  flat.facets.assign(mesh.facets().begin(), mesh.facets().end());
  VertexWelder welder(mesh.vertices().size());
  for (Facet& facet : flat.facets) {
    for (std::uint32_t& corner : facet)
      corner = welder.add(without_negative_zero(mesh.vertices()[corner]), flat.vertices);
  }
  const std::span<const std::uint32_t> starts = mesh.part_starts();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t first = i == 0 ? 0 : starts[i - 1];
    const std::size_t end = i < starts.size() ? starts[i] : flat.facets.size();
    flat.parts.push_back({names[i], first, end - first});
  }
  return flat;
}

std::optional<CadMesh> read_cad_mesh(const std::filesystem::path& path, const CadOptions& options,
                                     const Vec3& scale, Inside inside) {
  const StrictFloats strict;
  if (options.deflection && !(*options.deflection > 0 && *options.deflection < infinity))
    throw InvalidInput("deflection", "must be a finite length above zero");
  std::optional<CadFile> file =
      read_cad_file(path, {.threads = options.threads, .python = options.python});
  if (!file) return std::nullopt;
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) throw InvalidInput("scale", "must not be zero");
  CadMesh found = {file->format, file->model.metres_per_unit};
  for (const cad::Instance& instance : file->model.instances) found.names.push_back(instance.name);
  const Matrix3 stretch = {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}};
  const double precision = max_abs(scale) * precision_of(file->model);
  try {
    const auto whole = std::make_shared<WholeModel>(std::move(file->model), options.threads);
    found.part =
        std::make_shared<FacetedPart>(FacetedPart::Source{whole, stretch, precision, inside});
  } catch (const Error& error) {
    throw FileError(path, std::nullopt, error.what());
  }
  const Bounds box = found.part->mesh().bounds();
  const double wanted = options.deflection ? max_abs(scale) * *options.deflection
                                           : default_deflection * norm(box.max - box.min);
  if (const auto finer = found.part->all_refined(wanted)) found.part = finer;
  return found;
}

}  // namespace abut::detail
