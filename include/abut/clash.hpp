#pragma once

// In the library abut::io. docs/clash.md gives the rules, and docs/cad.md those for curved parts.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "abut/assembly.hpp"
#include "abut/export.hpp"
#include "abut/overlap.hpp"

namespace abut {

/// How a report sorts, counts and colours pairs, the gravest first.
enum class Severity : std::uint8_t { nested, overlapping, grazing, touching, separated };

inline constexpr std::size_t severity_count = 5;

/// A pair in a report.
struct ABUT_API Finding {
  /// `a` < `b`.
  BodyId a = 0;
  BodyId b = 0;
  Separation separation;
  Overlap overlap;
  /// Whether it is within the tolerance, widened by `error_bound`.
  bool grazes = false;
  /// How far the distance and the intrusion may be from those of the true surfaces. It is zero
  /// unless a body is from CAD.
  double error_bound = 0;
  /// It grazes, and the finest facets cannot show that its curved surfaces truly do.
  bool in_doubt = false;
  /// The two as they were measured, which may be finer than in the scene.
  std::vector<Body> bodies;
  /// Of a clash, if `ClashOptions::exits` asks for it: how `a` can leave `b`.
  std::optional<Proximity> exit;

  /// The deepest common point, or else the point of `a` that is nearest to `b`.
  [[nodiscard]] const Vec3& place() const {
    return overlap.overlaps ? overlap.at : separation.point_a;
  }
  /// Exact touching needs no tolerance to excuse it, so it keeps its name.
  [[nodiscard]] Severity severity() const;
  /// Whether it overlaps or is nested, and does more than graze.
  [[nodiscard]] bool is_clash() const { return severity() <= Severity::overlapping; }
};

struct ClashOptions {
  /// Pairs that are at most so far apart are listed.
  double within = 0;
  std::optional<double> tolerance;
  /// If given, it sets each pair's own limit, which `within` caps, or leaves the pair out.
  std::function<std::optional<double>(BodyId a, BodyId b)> limit_of;
  Progress progress;
  Threads threads;
  bool exits = false;
};

/// The pairs that meet or are within their limit, ordered by (a, b). Curved faces are refined where
/// their facets leave an answer in doubt. Throws InvalidInput for a length that is negative or NaN.
[[nodiscard]] ABUT_API std::vector<Finding> find_clashes(const Assembly& assembly,
                                                         const ClashOptions& options = {});

/// Clashes by falling volume and then intrusion, and after them the rest by severity and gap.
ABUT_API void sort_worst_first(std::vector<Finding>& findings);

struct Picture {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Row by row, from the top left.
  std::vector<cad::Color> pixels;
  /// How much of the model it spans from left to right.
  double span = 0;
};

enum class Framing : std::uint8_t { both_bodies, close_up };

/// A pair from above and to one side, with Z up. A is orange and B blue, both clear, and what they
/// share is red.
[[nodiscard]] ABUT_API Picture draw_pair(const Assembly& assembly, const Finding& pair,
                                         Framing framing);

}  // namespace abut
