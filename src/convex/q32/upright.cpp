#include "convex/q32/upright.hpp"

#include <cmath>
#include <cstdint>

namespace abut::detail::floating {
namespace {

template <class Number>
std::optional<UprightExit> round_columns(const upright::Columns& columns, const RoughQuery& query,
                                         fixed::Proximity& contact) {
  const Vec3 offset = -query.between;
  const auto found = upright::solve<Number>(columns, {offset.x, offset.y, offset.z}, query.scale,
                                            query.wants, upright::PointAxes::own);
  if (!found) return std::nullopt;
  contact.relation = fixed_relation(found->sign);
  if (found->sign > 0 && !query.wants.gap) return UprightExit{};

  bool is_sure = true;
  const auto rounded = [&](const Enclosure<Number>& x, double unit) {
    const Number value = Number{unit} * x.middle;
    const double whole = nearest_integer(high(value));
    const double rest = std::abs(high(value - Number{whole}));
    is_sure &= rest + unit * x.error() < 0.5 - 0x1p-50 || (x - x.rough()).is_zero();
    return Fixed64{is_sure ? static_cast<std::int64_t>(whole) : 0};
  };
  const auto rounded_vector = [&](const upright::Enclosed<Number>& v, double unit) {
    return fixed::Vec3{rounded(v.x, unit), rounded(v.y, unit), rounded(v.z, unit)};
  };
  contact.distance = rounded(found->distance, 1);
  contact.normal = rounded_vector(found->normal, 0x1p32);
  contact.anchor_a.terms[0] = rounded_vector(found->points[0], 1);
  contact.anchor_b.terms[0] = rounded_vector(found->points[1], 1);
  if (!is_sure) return std::nullopt;
  const auto& [x, y, z] = found->normal;
  return UprightExit{{x.rough(), y.rough(), z.rough()}, found->clearance};
}

}  // namespace

std::optional<UprightExit> round_upright(const RoughQuery& query,
                                         const std::array<upright::Part, 2>& parts,
                                         fixed::Proximity& contact) {
  const std::optional<upright::Columns> columns =
      upright::as_columns({query.a.anatomy, query.a.polytope, query.turn_a, parts[0]},
                          {query.b.anatomy, query.b.polytope, query.turn_b, parts[1]});
  if (!columns || !is_short(query.turn_a) || !is_short(query.turn_b) ||
      query.a.rests.axis != Vec3{} || query.b.rests.axis != Vec3{}) {
    return std::nullopt;
  }
  const std::optional<UprightExit> exit = round_columns<double>(*columns, query, contact);
  return exit ? exit : round_columns<DoubleDouble>(*columns, query, contact);
}

}  // namespace abut::detail::floating
