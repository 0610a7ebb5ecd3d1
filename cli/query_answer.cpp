#include "query_answer.hpp"

#include <fmt/core.h>

#include <array>

#include "abut/error.hpp"
#include "abut/fixed_contact.hpp"
#include "abut/proximity.hpp"
#include "abut/query_format.hpp"
#include "json.hpp"

namespace abut::cli {

namespace {

// Each in the order of its enumeration.
constexpr std::array<std::string_view, 4> relation_names = {"separated", "touching", "overlapping",
                                                            "degenerate"};
constexpr std::array<std::string_view, 5> feature_names = {"vertex", "edge", "face", "rim", "side"};
constexpr std::array<std::string_view, 7> status_names = {
    "converged",     "intersecting", "beyond_cutoff",  "iteration_limit",
    "polytope_full", "stalled",      "invalid_support"};

template <std::size_t count, class Enumeration>
std::string_view name_in(const std::array<std::string_view, count>& names, Enumeration value) {
  return names.at(static_cast<std::size_t>(value));
}

JsonObject described(const Feature& feature) {
  return JsonObject()
      .add("kind", name_in(feature_names, feature.kind))
      .add("parts", std::vector(feature.parts.begin(), feature.parts.begin() + feature.count));
}

void add_exact(const Proximity& found, JsonObject& answer) {
  answer.add("relation", name_in(relation_names, found.relation))
      .add("distance", found.distance)
      .add("normal", found.normal)
      .add("point_a", found.point_a)
      .add("point_b", found.point_b)
      .add("midpoint", found.midpoint)
      .add("half_axis", found.half_axis)
      .add("feature_a", described(found.feature_a))
      .add("feature_b", described(found.feature_b));
}

void add_bounded(const BoundedDistance& found, JsonObject& answer) {
  std::string_view relation = "undecided";
  if (found.lower_bound > 0) relation = "separated";
  if (found.upper_bound < 0) relation = "overlapping";
  const Vec3& a = found.point_a;
  const Vec3& b = found.point_b;
  answer.add("relation", relation)
      .add("distance", found.lower_bound > 0 ? found.upper_bound : found.lower_bound)
      .add("normal", found.normal)
      .add("point_a", a)
      .add("point_b", b)
      .add("midpoint", Vec3{(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2})
      .add("half_axis", Vec3{(b.x - a.x) / 2, (b.y - a.y) / 2, (b.z - a.z) / 2})
      .add("distance_bounds", std::vector{found.lower_bound, found.upper_bound})
      .add("status", name_in(status_names, found.status));
}

void add_answer(const std::array<PosedShape, 2>& query, JsonObject& answer) {
  const auto& [a, b] = query;
  const auto* shape_a = std::get_if<Shape>(&a.shape);
  const auto* shape_b = std::get_if<Shape>(&b.shape);
  if (shape_a != nullptr && shape_b != nullptr) {
    add_exact(proximity(*shape_a, a.pose, *shape_b, b.pose), answer);
    return;
  }
  const auto support = [](const PosedShape& body) {
    return std::visit([](const auto& shape) { return Support(shape); }, body.shape);
  };
  add_bounded(gjk_signed_distance(support(a), a.pose, support(b), b.pose), answer);
}

RawJson raw_values(const std::optional<fixed::Vec3>& point) {
  if (!point) return {"null"};
  return {to_json(std::vector{point->x.raw, point->y.raw, point->z.raw})};
}

RawJson local_terms(const fixed::Anchor& anchor) {
  return {to_json(std::vector{raw_values(anchor.terms[0]), raw_values(anchor.terms[1])})};
}

void add_answer(const std::array<fixed::PosedShape, 2>& query, JsonObject& answer) {
  const auto& [a, b] = query;
  const fixed::Contact found = fixed::contact(a.shape, a.pose, b.shape, b.pose);
  answer.add("relation", name_in(relation_names, found.relation));
  if (!found.in_contact()) return;
  answer.add("distance", -found.depth.raw)
      .add("depth_is_clamped", found.depth_is_clamped)
      .add("normal", raw_values(found.normal))
      .add("point_a", raw_values(found.anchor_a.world_point()))
      .add("point_b", raw_values(found.anchor_b.world_point()))
      .add("anchor_a", local_terms(found.anchor_a))
      .add("anchor_b", local_terms(found.anchor_b));
}

}  // namespace

Answer answer_query(std::string_view query, std::size_t line_number, bool fixed) {
  RawJson id = {"null"};
  const auto answered = [&](const auto& read) {
    JsonObject answer;
    add_answer(read, answer.add("id", id));
    return Answer{answer.line()};
  };
  try {
    return fixed ? answered(fixed::parse_query(query, id.text))
                 : answered(parse_query(query, id.text));
  } catch (const Error& error) {
    const std::string message = fmt::format("line {}: {}", line_number, error.what());
    return {JsonObject().add("id", id).add("error", std::string_view(message)).line(), message};
  }
}

}  // namespace abut::cli
