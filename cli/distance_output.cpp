#include "distance_output.hpp"

#include <fmt/format.h>

#include "abut/assembly.hpp"
#include "csv.hpp"
#include "output.hpp"

namespace abut::cli {

template <class Point>
void Closest<Point>::add_to(Json& json) const {
  json.update({{"distance", distance},
               {"intersecting", intersecting},
               {piece + "_a", piece_a},
               {piece + "_b", piece_b},
               {"point_a", point_a},
               {"point_b", point_b}});
  if (error_bound > 0) json["error_bound"] = error_bound;
}

template <class Point>
std::string Closest<Point>::csv_header() const {
  return fmt::format("pose,distance,intersecting,{0}_a,{0}_b,{1}{2}\n", piece,
                     std::same_as<Point, Vec3>
                         ? "point_a_x,point_a_y,point_a_z,point_b_x,point_b_y,point_b_z"
                         : "point_a_u,point_a_v,point_b_u,point_b_v",
                     error_bound > 0 ? ",error_bound" : "");
}

template <class Point>
std::string Closest<Point>::csv_row(std::size_t pose) const {
  return fmt::format("{},{},{},{},{},{},{}{}\n", pose, distance, intersecting, piece_a, piece_b,
                     cells(point_a), cells(point_b),
                     error_bound > 0 ? fmt::format(",{}", error_bound) : "");
}

template <class Point>
void Closest<Point>::print_text(const Model& a, const Model& b) const {
  const auto place = [&](const Point& point, std::size_t index, const Model& model) {
    const std::string_view part = model.parts.size() > 1 ? model.part_name(index) : "";
    return fmt::format("{} on {} {} of {}{}", rounded(point), piece, index, model.path,
                       part.empty() ? "" : fmt::format(", in \"{}\"", part));
  };
  // One file's unit says nothing about the other's.
  const std::optional<double> unit = a.metres_per_unit;
  const bool has_unit = unit && unit == b.metres_per_unit;
  print_field("distance", rounded(distance) + (has_unit ? " " + unit_name(*unit) : ""));
  print_error_bound(error_bound);
  print_field("intersecting", intersecting ? "yes: they touch or cross" : "no");
  print_field("point A", place(point_a, piece_a, a));
  print_field("point B", place(point_b, piece_b, b));
}

template struct Closest<Vec2>;
template struct Closest<Vec3>;

Closest<Vec3> closest(const MeshDistance& found) {
  return {"facet",       found.distance, found.intersecting, found.facet_a,
          found.facet_b, found.point_a,  found.point_b};
}

Closest<Vec2> closest(const CurveDistance& found) {
  return {"segment",       found.distance, found.intersecting, found.segment_a,
          found.segment_b, found.point_a,  found.point_b};
}

}  // namespace abut::cli
