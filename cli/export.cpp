#include "export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "abut/error.hpp"
#include "abut/tessellate.hpp"
#include "bounds.hpp"
#include "glb.hpp"
#include "values.hpp"

namespace abut::cli {

namespace {

struct Paint {
  std::string_view name;
  std::array<double, 4> colour;
};

// In the order of Severity, then the five below. Bodies are translucent, or they would hide the
// witnesses and each other.
constexpr std::array<Paint, severity_count + 5> paints = {{
    {"inside", {0.45, 0.02, 0.6, 1}},
    {"overlapping", {0.85, 0.03, 0.02, 0.6}},
    {"grazing", {0.9, 0.65, 0.02, 0.6}},
    {"touching", {0.02, 0.45, 0.2, 0.6}},
    {"separated", {0.03, 0.25, 0.8, 0.6}},
    {"clear", {0.6, 0.6, 0.6, 0.3}},
    {"enclosing", {0.45, 0.02, 0.6, 0.25}},
    {"witness", {0, 0, 0, 1}},
    {"common", {1, 0.25, 0, 1}},
    {"exit", {0, 0.6, 0.1, 1}},
}};
constexpr std::size_t clear_paint = severity_count;
constexpr std::size_t enclosing_paint = severity_count + 1;
constexpr std::size_t witness_paint = severity_count + 2;
constexpr std::size_t common_paint = severity_count + 3;
constexpr std::size_t exit_paint = severity_count + 4;

// The half-length of a witness's cross, in sizes of the smaller body.
constexpr double cross_fraction = 0.04;

std::vector<std::size_t> paints_of(std::size_t bodies, std::span<const Finding> findings) {
  std::vector<std::size_t> chosen(bodies, clear_paint);
  for (const Finding& finding : findings) {
    for (const BodyId id : {finding.a, finding.b}) {
      chosen[id] = std::min(chosen[id], static_cast<std::size_t>(finding.severity()));
    }
  }
  for (const Finding& finding : findings) {
    if (finding.severity() != Severity::nested) continue;
    const bool a_is_inner = finding.separation.relation == BodyRelation::a_inside_b;
    chosen[a_is_inner ? finding.b : finding.a] = enclosing_paint;
  }
  return chosen;
}

double size_of(const Bounds& bounds) {
  return std::max(
      {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z});
}

const HalfSpace* half_space_of(const Body& body) {
  return body.shape() != nullptr ? std::get_if<HalfSpace>(&body.shape()->description()) : nullptr;
}

// A round piece of the boundary plane, under everything that is in `world`.
Exhibit as_disc(const Exhibit& exhibit, const Vec3& normal, const Bounds& world) {
  const double largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)});
  const Vec3 n = {normal.x / largest, normal.y / largest, normal.z / largest};
  const Vec3 p = exhibit.pose.to_local(centre_of(world));
  const double height = (p.x * n.x + p.y * n.y + p.z * n.z) / (n.x * n.x + n.y * n.y + n.z * n.z);
  const Pose foot = {{p.x - height * n.x, p.y - height * n.y, p.z - height * n.z}};
  const Shape disc = Cylinder{.radius = size_of(world) > 0 ? size_of(world) : 1, .axis = n};
  return {exhibit.name, Body(tessellate(disc)), compose(exhibit.pose, foot)};
}

// The same exhibits, each as a mesh.
std::vector<Exhibit> as_meshes(std::span<const Exhibit> exhibits) {
  std::vector<Exhibit> shown(exhibits.begin(), exhibits.end());
  std::optional<Bounds> world;
  for (Exhibit& exhibit : shown) {
    if (half_space_of(exhibit.body) != nullptr) continue;
    if (const Shape* shape = exhibit.body.shape()) exhibit.body = Body(tessellate(*shape));
    if (const PointCloud* cloud = exhibit.body.cloud()) exhibit.body = Body(display_mesh(*cloud));
    const Bounds own = exhibit.body.mesh()->bounds();
    for (const Vec3& corner : {own.min, own.max}) {
      const Vec3 point = exhibit.pose.to_world(corner);
      if (!world) world = {point, point};
      extend(*world, point);
    }
  }
  for (Exhibit& exhibit : shown) {
    if (const HalfSpace* ground = half_space_of(exhibit.body)) {
      exhibit = as_disc(exhibit, ground->normal, world.value_or(Bounds()));
    }
  }
  return shown;
}

// The segment, and a cross at each end, since a contact's segment has no length.
std::vector<Vec3> witness_lines(const Separation& found, double arm) {
  std::vector<Vec3> ends = {found.point_a, found.point_b};
  for (const auto& [x, y, z] : {found.point_a, found.point_b}) {
    ends.insert(ends.end(), {{x - arm, y, z},
                             {x + arm, y, z},
                             {x, y - arm, z},
                             {x, y + arm, z},
                             {x, y, z - arm},
                             {x, y, z + arm}});
  }
  return ends;
}

// From the point of `a` to where the exit takes it, with a head of six barbs.
std::vector<Vec3> arrow_lines(const Proximity& exit) {
  const auto [x, y, z] = move_of(exit);
  const Vec3& tip = exit.point_b;
  const Vec3 neck = {tip.x - x / 5, tip.y - y / 5, tip.z - z / 5};
  std::vector<Vec3> ends = {exit.point_a, tip};
  for (const double side : {exit.distance / 16, -exit.distance / 16}) {
    ends.insert(ends.end(), {tip,
                             {neck.x + side, neck.y, neck.z},
                             tip,
                             {neck.x, neck.y + side, neck.z},
                             tip,
                             {neck.x, neck.y, neck.z + side}});
  }
  return ends;
}

// As lines, a region does not flicker against the bodies, nor read back as another.
std::vector<Vec3> edge_lines(const Mesh& mesh) {
  std::vector<Vec3> ends;
  for (std::size_t facet = 0; facet < mesh.facets().size(); ++facet) {
    const auto [a, b, c] = mesh.triangle(facet).points;
    ends.insert(ends.end(), {a, b, b, c, c, a});
  }
  return ends;
}

void add_clash(Glb& glb, const Finding& finding, const Exhibit& a, const Exhibit& b) {
  const std::string pair = fmt::format("{}-{}", finding.a, finding.b);
  if (const std::optional<Mesh> region = common_region(a.body, a.pose, b.body, b.pose))
    glb.add_node("common " + pair, glb.add_lines(edge_lines(*region)), common_paint);
  if (finding.exit && std::isfinite(finding.exit->distance))
    glb.add_node("exit " + pair, glb.add_lines(arrow_lines(*finding.exit)), exit_paint);
}

}  // namespace

void require_export_path(const std::string& path, std::span<const std::string> inputs) {
  if (lower_case_extension(path) != ".glb") {
    throw InvalidInput("--export",
                       fmt::format("'{}' does not end in .glb, the format that is written", path));
  }
  require_other_file("--export", path, inputs);
}

void export_glb(const std::string& path, std::span<const Exhibit> exhibits,
                std::span<const Finding> findings, std::optional<double> metres_per_unit) {
  Glb glb;
  for (const auto& [name, colour] : paints) glb.add_material(name, colour);
  const std::vector<std::size_t> paint = paints_of(exhibits.size(), findings);
  const std::vector<Exhibit> shown = as_meshes(exhibits);
  std::map<const Facet*, Glb::Geometry> stored;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const Mesh& mesh = *shown[i].body.mesh();
    const auto [entry, is_new] = stored.try_emplace(mesh.facets().data());
    if (is_new) entry->second = glb.add_triangles(mesh);
    glb.add_node(shown[i].name, entry->second, paint[i], shown[i].pose);
  }
  for (const Finding& finding : findings) {
    const double size = std::min(size_of(shown[finding.a].body.mesh()->bounds()),
                                 size_of(shown[finding.b].body.mesh()->bounds()));
    glb.add_node(fmt::format("witness {}-{}", finding.a, finding.b),
                 glb.add_lines(witness_lines(finding.separation, cross_fraction * size)),
                 witness_paint);
    if (finding.is_clash()) add_clash(glb, finding, exhibits[finding.a], exhibits[finding.b]);
  }
  std::move(glb).write(path, metres_per_unit.value_or(1));
}

}  // namespace abut::cli
