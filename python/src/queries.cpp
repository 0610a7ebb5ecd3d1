// Questions about two things, or about a thing and a point or line.

#include <nanobind/stl/optional.h>

#include <mutex>

#include "abut/abut.hpp"
#include "bindings.hpp"
#include "descriptions.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

Manifold manifold_at(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                     double margin) {
  return manifold(a, pose_a, b, pose_b, proximity(a, pose_a, b, pose_b), margin);
}

void bind_convex_queries(nb::module_& module) {
  def_pair_query<Shape>(module, "nearest_points", Cost::light, nearest_points);
  def_pair_query<Shape>(module, "manifold", Cost::light, manifold_at);
  def_pair_query<Shape>(module, "patch_contact", Cost::heavy, patch_contact);
  module.def("contacts",
             [](const Body& a, const Body& b, nb::handle pose_a, nb::handle pose_b, double margin) {
               const auto p = value_of<Pose>(pose_a, "pose_a");
               const auto q = value_of<Pose>(pose_b, "pose_b");
               return table_of(unlocked([&] { return contacts(a, p, b, q, margin); }));
             });
}

MeshDistance loop_over_facets(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                              unsigned threads) {
  return brute_force_distance(a, pose_a, b, pose_b, {threads});
}

/// A query writes to its warm start, and does so without the interpreter's lock.
struct GuardedWarmStart {
  std::mutex mutex;
  MeshWarmStart warm;
};

nb::any warm_distance(GuardedWarmStart& guarded, const Mesh& a, const Mesh& b, nb::handle pose_a,
                      nb::handle pose_b) {
  const auto at = [&](const Pose& p, const Pose& q) {
    const std::lock_guard lock(guarded.mutex);
    return distance(a, p, b, q, guarded.warm);
  };
  return answer(Cost::heavy, 1, at, Column<Pose>(pose_a, "pose_a"), Column<Pose>(pose_b, "pose_b"));
}

void bind_surface_queries(nb::module_& module) {
  nb::class_<GuardedWarmStart>(module, "WarmStart")
      .def(nb::init<>())
      .def("distance", warm_distance);
  def_pair_query<Mesh>(module, "mesh_brute_force", Cost::heavy, loop_over_facets);
  def_pair_query<Curve>(module, "curve_distance", Cost::light, distance);
  def_pair_query<Curve>(module, "curve_distance_below", Cost::light, distance_below);
  def_pair_query<Curve>(module, "curve_brute_force", Cost::heavy, brute_force_distance);
  def_pair_query<Curve>(module, "curves_intersect", Cost::light, intersects);
  def_pair_query<Curve>(module, "curves_closer_than", Cost::light, closer_than);
}

Cost cost_of(BodyRef a, BodyRef b) { return a.shape && b.shape ? Cost::light : Cost::heavy; }

struct ProximityOf {
  BodyRef a;
  BodyRef b;

  Proximity operator()(const Pose& p, const Pose& q) const { return proximity(a, p, b, q); }
  void into(std::span<const Pose> p, std::span<const Pose> q, std::span<Proximity> found) const {
    proximity_into(a, p, b, q, found);
  }
};

/// `def_pair_query` for any two bodies.
template <class Answer, class... Extra>
void def_body_query(nb::module_& module, const char* name,
                    Answer (*query)(BodyRef, const Pose&, BodyRef, const Pose&, Extra...)) {
  module.def(name, [=](BodyRef a, BodyRef b, nb::handle pose_a, nb::handle pose_b, unsigned threads,
                       Extra... extra) {
    const auto at = [&](const Pose& p, const Pose& q) { return query(a, p, b, q, extra...); };
    return answer(cost_of(a, b), threads, at, Column<Pose>(pose_a, "pose_a"),
                  Column<Pose>(pose_b, "pose_b"));
  });
}

Overlap overlap_at(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b, double precision,
                   std::size_t most_cells) {
  return overlap(a, pose_a, b, pose_b, {precision, most_cells});
}

Proximity exit_at(BodyRef a, const Pose& pose_a, BodyRef b, const Pose& pose_b,
                  std::size_t most_steps) {
  return shortest_exit(a, pose_a, b, pose_b, {most_steps});
}

void bind_body_queries(nb::module_& module) {
  def_body_query(module, "overlap", overlap_at);
  def_body_query(module, "shortest_exit", exit_at);
  module.def("proximity",
             [](BodyRef a, BodyRef b, nb::handle pose_a, nb::handle pose_b, unsigned threads) {
               return answer(cost_of(a, b), threads, ProximityOf{a, b},
                             Column<Pose>(pose_a, "pose_a"), Column<Pose>(pose_b, "pose_b"));
             });
  def_body_query(module, "distance_gradient", distance_gradient);
  def_body_query(module, "separation", separation);
  def_body_query(module, "separation_within", separation_within);
  def_body_query(module, "collides", collides);
  def_body_query(module, "closer_than", closer_than);
  def_body_query(module, "only_grazes", only_grazes);
  def_body_query(
      module, "distance",
      +[](BodyRef a, const Pose& p, BodyRef b, const Pose& q) { return distance(a, p, b, q); });
  def_body_query(module, "distance_below", distance_below);
  def_body_query(module, "intersects", intersects);
  module.def("common_region", [](BodyRef a, BodyRef b, nb::handle pose_a, nb::handle pose_b) {
    const auto p = value_of<Pose>(pose_a, "pose_a");
    const auto q = value_of<Pose>(pose_b, "pose_b");
    return unlocked([&] { return common_region(a, p, b, q); });
  });
  module.def("first_contact", [](const Body& a, const Body& b, nb::handle start_a, nb::handle end_a,
                                 nb::handle start_b, nb::handle end_b, unsigned threads,
                                 bool has_tolerance, double tolerance, std::size_t max_steps) {
    SweepOptions options = {.max_steps = max_steps};
    if (has_tolerance) options.tolerance = tolerance;
    const auto sweep = [&](const Pose& a0, const Pose& a1, const Pose& b0, const Pose& b1) {
      return first_contact(a, {a0, a1}, b, {b0, b1}, options);
    };
    return answer(Cost::heavy, threads, sweep, Column<Pose>(start_a, "motion_a.start"),
                  Column<Pose>(end_a, "motion_a.end"), Column<Pose>(start_b, "motion_b.start"),
                  Column<Pose>(end_b, "motion_b.end"));
  });
}

/// Binds query(body, pose, point) as name(body, points, pose, threads).
template <class Answer>
void def_point_query(nb::module_& module, const char* name,
                     Answer (*query)(BodyRef, const Pose&, const Vec3&)) {
  module.def(name, [=](BodyRef body, nb::handle points, nb::handle pose, unsigned threads) {
    const auto at = [&](const Vec3& point, const Pose& p) { return query(body, p, point); };
    return answer(Cost::light, threads, at, Column<Vec3>(points, "points"),
                  Column<Pose>(pose, "pose"));
  });
}

struct PlainCrossing {
  double from = 0;
  double to = 0;
  Maybe<SurfaceHit> entry;
  Maybe<SurfaceHit> exit;
};

std::optional<PlainCrossing> crossing_of(const Primitive& line, const Shape& shape,
                                         const Pose& pose) {
  std::optional<Crossing> found;
  if (const auto* whole = std::get_if<Line>(&line)) found = crossing(*whole, shape, pose);
  if (const auto* ray = std::get_if<Ray>(&line)) found = crossing(*ray, shape, pose);
  if (const auto* segment = std::get_if<Segment>(&line)) found = crossing(*segment, shape, pose);
  if (!found) return std::nullopt;
  return PlainCrossing{found->from, found->to, found->entry, found->exit};
}

Primitive primitive_of(std::size_t kind, nb::handle numbers) {
  return read_variant<Primitive>(kind, Rows(numbers, "").row(0));
}

void bind_probes(nb::module_& module) {
  def_point_query(module, "locate", locate);
  def_point_query(module, "closest_surface_point", closest_surface_point);
  module.def("cast_ray", [](BodyRef body, nb::handle origin, nb::handle direction, nb::handle pose,
                            unsigned threads, double max_t) {
    const auto cast = [&](const Vec3& from, const Vec3& along, const Pose& at) {
      return cast_ray(body, at, {from, along}, max_t);
    };
    return answer(Cost::light, threads, cast, Column<Vec3>(origin, "origin"),
                  Column<Vec3>(direction, "direction"), Column<Pose>(pose, "pose"));
  });
  module.def("crossing", [](std::size_t kind, nb::handle numbers, const Shape& shape,
                            nb::handle pose, unsigned threads) {
    const Primitive line = primitive_of(kind, numbers);
    return answer(
        Cost::light, threads, [&](const Pose& at) { return crossing_of(line, shape, at); },
        Column<Pose>(pose, "pose"));
  });
  module.def("closest_points",
             [](std::size_t kind_a, nb::handle a, std::size_t kind_b, nb::handle b) {
               return bytes_of(closest_points(primitive_of(kind_a, a), primitive_of(kind_b, b)));
             });
}

void bind_predicates(nb::module_& module) {
  def_function(module, "orient2d", orient2d, "a", "b", "c");
  def_function(module, "orient3d", orient3d, "a", "b", "c", "d");
  def_function(
      module, "classify",
      +[](const Triangle& a, const Triangle& b) {
        return static_cast<std::uint8_t>(classify(a, b));
      },
      "a", "b");
  module.def("intersection", [](nb::handle a, nb::handle b) {
    return table_of(intersection(value_of<Triangle>(a, "a"), value_of<Triangle>(b, "b")));
  });
}

/// A Shape, or a Python function from a direction's bytes to a point's.
class GivenSupport {
 public:
  explicit GivenSupport(nb::handle given) : given_(given) {}

  [[nodiscard]] Support support() const {
    if (nb::isinstance<Shape>(given_)) return nb::cast<const Shape&>(given_);
    return *this;
  }

  Vec3 operator()(const Vec3& direction) const {
    const Locked acquired;
    const nb::bytes argument = bytes_of(direction);
    const nb::object point = nb::steal(
        parking_at_exit([&] { return PyObject_CallOneArg(given_.ptr(), argument.ptr()); }));
    if (!point.is_valid()) throw nb::python_error();
    return value_of<Vec3>(point, "support");
  }

 private:
  nb::handle given_;
};

void bind_support_queries(nb::module_& module) {
  module.def("gjk", [](nb::handle a, nb::handle b, nb::handle pose_a, nb::handle pose_b,
                       unsigned threads, bool is_signed, double tolerance, unsigned max_iterations,
                       double cutoff, nb::handle start) {
    const GivenSupport given_a(a);
    const GivenSupport given_b(b);
    const Support set_a = given_a.support();
    const Support set_b = given_b.support();
    const auto search = [&](const Pose& p, const Pose& q, const Vec3& guess) {
      const GjkOptions options = {tolerance, max_iterations, cutoff, guess};
      return (is_signed ? gjk_signed_distance : gjk_distance)(set_a, p, set_b, q, options);
    };
    return answer(Cost::light, threads, search, Column<Pose>(pose_a, "pose_a"),
                  Column<Pose>(pose_b, "pose_b"), Column<Vec3>(start, "start"));
  });
}

}  // namespace

void bind_queries(nb::module_& module) {
  bind_convex_queries(module);
  bind_surface_queries(module);
  bind_body_queries(module);
  bind_probes(module);
  bind_predicates(module);
  bind_support_queries(module);
}

}  // namespace abut::python
