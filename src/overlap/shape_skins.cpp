#include "overlap/shape_skins.hpp"

#include <algorithm>
#include <numbers>

#include "abut/tessellate.hpp"

namespace abut::detail {
namespace {

// Along each side of the patch that is refined.
constexpr int patch_points = 64;

const Core& core_of(const DepthField& body) { return ShapeData::of(*body.shape).prepared.core(); }

// The part of a half-space that holds all of it that is in the region.
Mesh block_under(const DepthField& body, const Bounds& region) {
  const Vec3& up = core_of(body).round.axis;
  const Vec3 u = perpendicular(up);
  const Vec3 middle = body.pose.to_local(centre(region));
  const double size = safe_norm(region.max - region.min);
  const Vec3 foot = middle - dot(middle, up) * up;
  std::vector<Vec3> corners;
  for (const double drop : {0.0, std::abs(dot(middle, up)) + size}) {
    for (const Vec3& way : {u, -u, cross(up, u), cross(u, up)})
      corners.push_back(foot + size * way - drop * up);
  }
  return tessellate(Hull{corners});
}

}  // namespace

PairSkins::PairSkins(const OverlappingPair& pair, unsigned segments) : pair_(pair) {
  const auto& [a, b] = pair.bodies;
  if (!a.is_solid() || !b.is_solid() || std::min(a.size(), b.size()) == infinity) return;
  for (const std::size_t i : {0, 1}) {
    const DepthField& body = pair.bodies[i];
    if (!body.shape) continue;
    made_[i].emplace(
        core_of(body).is_half_space()
            ? block_under(body, pair.bounds)
            : tessellate(*body.shape, core_of(body).has_discs() ? 16 * segments : segments),
        Skin::OfPolytope{});
  }
}

bool PairSkins::exist() const {
  return std::ranges::all_of(std::array<std::size_t, 2>{0, 1}, [&](std::size_t i) {
    return made_[i] ? made_[i]->mesh.has_value() : pair_.bodies[i].walls.has_value();
  });
}

void PairSkins::refine(const Bounds& box, const Vec3& point, double depth) {
  for (const std::size_t i : {0, 1}) {
    const DepthField& body = pair_.bodies[i];
    if (!body.shape || (core_of(body).ball == 0 && !core_of(body).is_smooth())) continue;
    // A ball that is sunk so deep meets a plane this far from the point.
    const double lens = std::sqrt(depth * body.size());
    const Bounds all = merged(box, point);
    const double half =
        std::max(lens, norm(max(all.max - point, point - all.min)) / std::numbers::sqrt2);
    if (half > body.size() / 2) continue;
    const DepthProbe top = body.probe(point);
    const Vec3 u = perpendicular(top.wall.normal);
    const Vec3 v = cross(top.wall.normal, u);
    const std::span<const Vec3> coarse = made_[i].value().mesh.value().vertices();
    std::vector<Vec3> corners(coarse.begin(), coarse.end());
    const auto place = [&](int step) {
      return 1.25 * half * (2.0 * step / (patch_points - 1) - 1);
    };
    for (int k = 0; k < patch_points * patch_points; ++k) {
      const Vec3 above = top.nearest + place(k % patch_points) * u + place(k / patch_points) * v;
      corners.push_back(body.pose.to_local(body.probe(above).nearest));
    }
    made_[i].emplace(tessellate(Hull{corners}), Skin::OfPolytope{});
  }
}

}  // namespace abut::detail
