#include <algorithm>
#include <map>
#include <tuple>

#include "abut/clash.hpp"
#include "abut/error.hpp"
#include "abut/parallel.hpp"
#include "clash/in_slices.hpp"
#include "clash/judge_pair.hpp"
#include "math/bounds.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

struct Candidate {
  BodyId a = 0;
  BodyId b = 0;
  double limit = 0;
  // The later pairs of the same two parts, placed alike. They share its answer.
  std::vector<std::array<BodyId, 2>> repeats;
};

// The finding for a pair that `motion` takes its bodies to.
Finding repeated(Finding found, const std::array<BodyId, 2>& pair, const Pose& motion) {
  std::tie(found.a, found.b) = std::tuple_cat(pair);
  for (Vec3* point : {&found.separation.point_a, &found.separation.point_b})
    *point = to_world(motion, *point);
  Overlap& common = found.overlap;
  if (!common.overlaps) return found;
  for (Vec3* point : {&common.at, &common.centroid}) *point = to_world(motion, *point);
  const Vec3 middle = to_world(motion, centre(common.bounds));
  const auto& [x, y, z] = motion.rotation.matrix();
  const Vec3 reach = Matrix3{abs(x), abs(y), abs(z)} * (common.bounds.max - centre(common.bounds));
  common.bounds = {middle - reach, middle + reach};
  return found;
}

class ClashSearch {
 public:
  ClashSearch(const Assembly& assembly, const ClashOptions& options)
      : assembly_(assembly), options_(options) {
    for (const Member& member : assembly.members) {
      if (member.part) latest_[member.part.get()] = member.part;
    }
  }

  std::vector<Finding> run() {
    std::vector<Finding> findings;
    for (std::vector<Candidate> open = without_repeats(candidates()); !open.empty();) {
      std::vector<PairVerdict> verdicts(open.size());
      in_slices(open.size(), "pairs", options_.progress, options_.threads, [&](std::size_t i) {
        verdicts[i] =
            judge_pair(side(open[i].a), side(open[i].b), open[i].limit, options_.tolerance);
      });
      std::vector<Candidate> again;
      Wishes wishes;
      for (std::size_t i = 0; i < open.size(); ++i) {
        PairVerdict& verdict = verdicts[i];
        if (verdict.finding) add_findings(open[i], *verdict.finding, findings);
        if (!verdict.wanted_deflection) continue;
        again.push_back(open[i]);
        add_wishes(open[i].a, verdict.rough_faces[0], *verdict.wanted_deflection, wishes);
        add_wishes(open[i].b, verdict.rough_faces[1], *verdict.wanted_deflection, wishes);
      }
      refine(wishes);
      open = std::move(again);
    }
    std::ranges::sort(findings, {}, [](const Finding& pair) { return std::pair(pair.a, pair.b); });
    return findings;
  }

 private:
  // For each part as it was read, the deflection that is wanted of each face.
  using Wishes = std::map<const FacetedPart*, std::vector<double>>;

  // As it was read. Null for a body that is not from CAD.
  [[nodiscard]] const FacetedPart* part_of(BodyId id) const {
    return id < assembly_.members.size() ? assembly_.members[id].part.get() : nullptr;
  }

  [[nodiscard]] PairMember side(BodyId id) const {
    const Scene& scene = assembly_.scene;
    const FacetedPart* first = part_of(id);
    if (!first) return {scene.body(id), scene.pose(id)};
    const FacetedPart& part = *latest_.at(first);
    return {part.mesh(), scene.pose(id), &part};
  }

  [[nodiscard]] std::vector<Candidate> candidates() const {
    const std::vector<BodyId> ids = assembly_.scene.ids();
    std::vector<Bounds> boxes;
    for (const BodyId id : ids) {
      const PairMember one = side(id);
      const Bounds box = grown(one.body.bounds(one.pose), options_.within / 2 + one.roughest());
      // By the error of a rounded distance too, so that boxes never seem further apart than bodies.
      const double size = max_abs(box) + max_abs(one.pose.position.vec());
      boxes.push_back(grown(box, 0x1p-36 * std::min(size, 8 * max_coordinate)));
    }
    std::vector<Candidate> pairs;
    for (const auto& [i, j] : overlapping_pairs(boxes)) {
      if (assembly_.scene.is_excluded(ids[i], ids[j])) continue;
      const std::optional<double> limit =
          options_.limit_of ? options_.limit_of(ids[i], ids[j]) : options_.within;
      if (limit) pairs.push_back({ids[i], ids[j], std::min(*limit, options_.within)});
    }
    return pairs;
  }

  // A subassembly that is placed many times has the same pairs in it each time.
  [[nodiscard]] std::vector<Candidate> without_repeats(const std::vector<Candidate>& pairs) const {
    using Key = std::tuple<const FacetedPart*, const FacetedPart*, double, Matrix4>;
    std::map<Key, std::size_t> firsts;
    std::vector<Candidate> distinct;
    for (const Candidate& pair : pairs) {
      const FacetedPart* a = part_of(pair.a);
      const FacetedPart* b = part_of(pair.b);
      std::size_t first = distinct.size();
      if (a && b) {
        const Scene& scene = assembly_.scene;
        Matrix4 steps = compose(inverse(scene.pose(pair.a)), scene.pose(pair.b)).matrix();
        // In steps that move no point of B by much of its precision.
        const double radius = max_abs(b->mesh().bounds());
        for (std::array<double, 4>& row : steps) {
          for (std::size_t i = 0; i < 4; ++i)
            row.at(i) = std::round(32 * row.at(i) * (i < 3 ? radius : 1) / b->precision());
        }
        first = firsts.try_emplace({a, b, pair.limit, steps}, first).first->second;
      }
      if (first == distinct.size()) {
        distinct.push_back(pair);
      } else {
        distinct[first].repeats.push_back({pair.a, pair.b});
      }
    }
    return distinct;
  }

  void add_findings(const Candidate& pair, const Finding& found,
                    std::vector<Finding>& findings) const {
    findings.push_back(found);
    std::tie(findings.back().a, findings.back().b) = std::pair(pair.a, pair.b);
    const Scene& scene = assembly_.scene;
    for (const std::array<BodyId, 2>& other : pair.repeats) {
      findings.push_back(
          repeated(found, other, compose(scene.pose(other[0]), inverse(scene.pose(pair.a)))));
    }
  }

  void add_wishes(BodyId id, std::span<const std::size_t> faces, double deflection,
                  Wishes& wishes) const {
    const FacetedPart* first = part_of(id);
    for (const std::size_t face : faces) {
      if (!latest_.at(first)->can_refine(face, deflection)) continue;
      std::vector<double>& wanted = wishes[first];
      wanted.resize(std::max(wanted.size(), face + 1), infinity);
      wanted[face] = std::min(wanted[face], deflection);
    }
  }

  void refine(const Wishes& wishes) {
    const std::vector<Wishes::value_type> jobs(wishes.begin(), wishes.end());
    in_slices(jobs.size(), "parts refined", options_.progress, options_.threads,
              [&](std::size_t i) {
                std::shared_ptr<const FacetedPart>& part = latest_.at(jobs[i].first);
                part = part->refined(jobs[i].second);
              });
  }

  const Assembly& assembly_;
  const ClashOptions& options_;
  std::map<const FacetedPart*, std::shared_ptr<const FacetedPart>> latest_;
};

}  // namespace

Severity Finding::severity() const {
  if (separation.relation == BodyRelation::touching) return Severity::touching;
  if (grazes) return Severity::grazing;
  if (separation.relation == BodyRelation::separated) return Severity::separated;
  return separation.relation == BodyRelation::overlapping ? Severity::overlapping
                                                          : Severity::nested;
}

std::vector<Finding> find_clashes(const Assembly& assembly, const ClashOptions& options) {
  const StrictFloats strict;
  if (assembly.scene.is_periodic())
    throw InvalidInput("period",
                       "a clash check has no periodic box: ask the scene for its overlaps");
  if (!(options.within >= 0)) throw InvalidInput("within", "must be a length of zero or more");
  if (options.tolerance && !(*options.tolerance >= 0 && *options.tolerance < infinity))
    throw InvalidInput("tolerance", "must be a finite length of zero or more");
  std::vector<Finding> findings = ClashSearch(assembly, options).run();
  const Scene& scene = assembly.scene;
  for_each_index(options.exits ? findings.size() : 0, options.threads, [&](std::size_t i) {
    Finding& pair = findings[i];
    if (!pair.is_clash()) return;
    // A clash that only finer facets show has no exit among these.
    const Proximity exit =
        proximity(scene.body(pair.a), scene.pose(pair.a), scene.body(pair.b), scene.pose(pair.b));
    // Nor is the depth of one ball the exit from a cloud.
    if (exit.relation == Relation::overlapping && !scene.body(pair.a).cloud() &&
        !scene.body(pair.b).cloud())
      pair.exit = exit;
  });
  return findings;
}

void sort_worst_first(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& pair) {
    return std::tuple(std::max(pair.severity(), Severity::overlapping), -pair.overlap.volume,
                      -pair.overlap.intrusion, pair.separation.clearance);
  });
}

}  // namespace abut
