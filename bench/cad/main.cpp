// The clashes of a STEP file, beside Open CASCADE's booleans on the pairs that abut lists.

#include <BRepAlgoAPI_Common.hxx>
#include <BRepBndLib.hxx>
#include <BRepGProp.hxx>
#include <Bnd_Box.hxx>
#include <GProp_GProps.hxx>
#include <STEPControl_Reader.hxx>
#include <TopExp_Explorer.hxx>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>

#include "abut/clash.hpp"

namespace {

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<TopoDS_Shape> read_solids(const char* path) {
  STEPControl_Reader reader;
  reader.ReadFile(path);
  reader.TransferRoots();
  std::vector<TopoDS_Shape> solids;
  for (TopExp_Explorer each(reader.OneShape(), TopAbs_SOLID); each.More(); each.Next())
    solids.push_back(each.Current());
  return solids;
}

// For each body, the solid whose box is most like its own.
std::vector<TopoDS_Shape> matched(const std::vector<TopoDS_Shape>& solids,
                                  const abut::Scene& scene) {
  std::vector<Bnd_Box> boxes(solids.size());
  for (std::size_t i = 0; i < solids.size(); ++i) BRepBndLib::AddOptimal(solids[i], boxes[i]);
  std::vector<TopoDS_Shape> shapes;
  for (const abut::BodyId id : scene.ids()) {
    const abut::Bounds own = scene.body(id).mesh()->moved(scene.pose(id)).bounds();
    const auto nearest = std::ranges::min_element(boxes, {}, [&](const Bnd_Box& box) {
      return box.CornerMin().Distance({own.min.x, own.min.y, own.min.z}) +
             box.CornerMax().Distance({own.max.x, own.max.y, own.max.z});
    });
    shapes.push_back(solids[nearest - boxes.begin()]);
  }
  return shapes;
}

void compare(const char* path) {
  // In cubic millimetres: less is rounding.
  constexpr double least_volume = 1e-3;
  const abut::Assembly assembly =
      abut::read_assembly(std::array{std::string(path)}, {.threads = {1}});
  const double read = processor_seconds();
  double refining = 0;
  double round_start = 0;
  const auto time_refining = [&](std::string_view noun, std::size_t, std::size_t) {
    if (round_start > 0) refining += processor_seconds() - round_start;
    round_start = noun == "pairs" ? 0 : processor_seconds();
  };
  auto findings = find_clashes(assembly, {.progress = time_refining, .threads = {1}});
  const double total = processor_seconds();
  std::erase_if(findings, [&](const auto& pair) { return assembly.members[pair.b].is_surface; });

  const std::vector<TopoDS_Shape> solids = matched(read_solids(path), assembly.scene);
  const auto solids_read = std::ranges::count(assembly.members, false, &abut::Member::is_surface);
  const double start = processor_seconds();
  std::size_t clashes = 0;
  double worst = 0;
  for (const abut::Finding& pair : findings) {
    GProp_GProps common;
    BRepGProp::VolumeProperties(BRepAlgoAPI_Common(solids[pair.a], solids[pair.b]).Shape(), common);
    const double ours = pair.is_clash() ? pair.overlap.volume : 0;
    const double difference = std::abs(ours - common.Mass());
    clashes += pair.is_clash() ? 1 : 0;
    if (difference > 0.1 * common.Mass() + least_volume) {
      std::printf("%s | %s: abut %g (bound %g), Open CASCADE %g\n",
                  assembly.members[pair.a].name.c_str(), assembly.members[pair.b].name.c_str(),
                  ours, pair.error_bound, common.Mass());
    } else if (ours > 0) {
      worst = std::max(worst, difference / common.Mass());
    }
  }
  std::printf("%td bodies, %zu pairs, %zu clashes; the other volumes agree to %.1f%%\n",
              solids_read, findings.size(), clashes, 100 * worst);
  std::printf("abut %.2f s: reading and tessellating %.2f, refining %.2f, pairs %.2f\n", total,
              read, refining, total - read - refining);
  std::printf("Open CASCADE's booleans %.2f s\n", processor_seconds() - start);
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count != 2) throw std::runtime_error("name one STEP file");
    compare(words[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
