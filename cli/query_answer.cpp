#include "query_answer.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "abut/bounding.hpp"
#include "abut/error.hpp"
#include "abut/fixed_proximity.hpp"
#include "abut/gjk.hpp"
#include "abut/proximity.hpp"
#include "abut/query_format.hpp"
#include "json.hpp"

namespace abut::cli {

namespace {

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> relation_names = {"separated", "touching", "overlapping",
                                                            "degenerate"};
constexpr std::array<std::string_view, 3> nesting_names = {"none", "a_inside_b", "b_inside_a"};
constexpr std::array<std::string_view, 5> feature_names = {"vertex", "edge", "face", "rim", "side"};

template <std::size_t count, class Enumeration>
std::string_view name_in(const std::array<std::string_view, count>& names, Enumeration value) {
  return names.at(static_cast<std::size_t>(value));
}

Json described(const Feature& feature) {
  return Json{{"kind", name_in(feature_names, feature.kind)},
              {"parts", std::vector(feature.parts.begin(), feature.parts.begin() + feature.count)}};
}

// What a query with an ellipsoid has besides.
void add_bounds(const Proximity& found, const std::array<PosedShape, 2>& query, Json& answer) {
  double size = std::abs(found.distance);
  for (const PosedShape& body : query) {
    const auto [low, high] =
        body.body().mesh ? body.body().mesh->bounds() : bounds(*body.body().shape);
    const double diagonal = std::hypot(high.x - low.x, high.y - low.y, high.z - low.z);
    if (std::isfinite(diagonal)) size += diagonal;
  }
  const bool is_close = found.error_bound <= GjkOptions().tolerance * size;
  answer.update({{"distance_bounds", std::vector{found.distance - found.error_bound,
                                                 found.distance + found.error_bound}},
                 {"status", std::string_view(is_close ? "converged" : "polytope_full")}});
}

void add_answer(const std::array<PosedShape, 2>& query, Json& answer) {
  const BodyRef a = query[0].body();
  const BodyRef b = query[1].body();
  const Proximity found = proximity(a, query[0].pose, b, query[1].pose);
  const bool in_doubt = found.is_proven && found.relation == Relation::overlapping &&
                        found.distance + found.error_bound > 0;
  answer.update({{"relation", in_doubt ? "undecided" : name_in(relation_names, found.relation)},
                 {"distance", found.distance},
                 {"normal", found.normal},
                 {"point_a", found.point_a},
                 {"point_b", found.point_b},
                 {"midpoint", found.midpoint},
                 {"half_axis", found.half_axis},
                 {"feature_a", described(found.feature_a)},
                 {"feature_b", described(found.feature_b)}});
  if (found.nesting != Nesting::none) answer["nesting"] = name_in(nesting_names, found.nesting);
  if (a.mesh || b.mesh) {
    answer.update({{"facet_a", std::size_t{found.facet_a}},
                   {"facet_b", std::size_t{found.facet_b}},
                   {"is_proven", found.is_proven},
                   {"inside_estimated", found.inside_estimated},
                   {"error_bound", found.error_bound}});
  }
  const auto is_ellipsoid = [](BodyRef body) {
    return body.shape && std::holds_alternative<Ellipsoid>(body.shape->description());
  };
  if (found.is_proven && (is_ellipsoid(a) || is_ellipsoid(b))) add_bounds(found, query, answer);
}

Json raw_values(const std::optional<fixed::Vec3>& point) {
  return point ? Json{point->x.raw, point->y.raw, point->z.raw} : Json();
}

Json local_terms(const fixed::Anchor& anchor) {
  return Json::array({raw_values(anchor.terms[0]), raw_values(anchor.terms[1])});
}

void add_answer(const std::array<fixed::PosedShape, 2>& query, Json& answer) {
  const auto& [a, b] = query;
  const fixed::Proximity found = fixed::proximity(a.shape, a.pose, b.shape, b.pose);
  answer["relation"] = name_in(relation_names, found.relation);
  if (found.relation == fixed::Relation::degenerate) return;
  const bool is_apart = found.relation == fixed::Relation::separated;
  answer.update({{"distance", found.distance.raw},
                 {is_apart ? "distance_is_clamped" : "depth_is_clamped", found.distance_is_clamped},
                 {"normal", raw_values(found.normal)},
                 {"point_a", raw_values(found.anchor_a.world_point())},
                 {"point_b", raw_values(found.anchor_b.world_point())},
                 {"anchor_a", local_terms(found.anchor_a)},
                 {"anchor_b", local_terms(found.anchor_b)}});
}

}  // namespace

Answer answer_query(std::string_view query, std::size_t line_number, bool fixed,
                    MeshCache& meshes) {
  std::string id = "null";
  Json answer;
  std::optional<std::string> message;
  try {
    fixed ? add_answer(fixed::parse_query(query, id), answer)
          : add_answer(parse_query(query, id, &meshes), answer);
  } catch (const Error& error) {
    message = fmt::format("line {}: {}", line_number, error.what());
    answer = {{"error", message}};
  }
  // The id stays text, which keeps its digits.
  return {fmt::format("{{\"id\": {}, {}\n", id, on_one_line(answer).substr(1)), message};
}

}  // namespace abut::cli
