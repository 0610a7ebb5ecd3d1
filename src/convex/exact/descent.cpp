// The Gilbert-Johnson-Keerthi iteration and an expanding polytope, on B - A and with exact signs.
// Only indices outlive a step, so memory is fixed. docs/exact-stage.md has the argument.

#include "convex/exact/descent.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace abut::detail::exact {
namespace {

/// A vertex of each body. With the offset they add up to a point of B - A.
using VertexPair = std::array<Index, 2>;

RealVec point_of(const Pair& pair, const VertexPair& vertices) {
  return pair.offset + pair.bodies[0].vertex(vertices[0]) + pair.bodies[1].vertex(vertices[1]);
}

/// A highest point along n. Each body climbs from the highest of its vertices in `known`.
VertexPair highest_pair(const Pair& pair, const RealVec& n, std::span<const VertexPair> known) {
  VertexPair top = known[0];
  for (std::size_t own = 0; own < 2; ++own) {
    const Body& body = pair.bodies[own];
    for (const VertexPair& other : known) {
      if (other[own] == top[own]) continue;
      const Reals::Scope scope(pair.reals);
      if (sign(dot(n, body.vertex(other[own]) - body.vertex(top[own]))) > 0) top[own] = other[own];
    }
    top[own] = body.highest_vertex(n, top[own]);
  }
  return top;
}

/// Up to four points of B - A that are affinely independent.
class ExactSimplex {
 public:
  ExactSimplex(const Pair& pair, const VertexPair& first) : pair_(pair), corners_{first} {}

  [[nodiscard]] std::span<const VertexPair> corners() const { return {corners_.data(), size_}; }

  /// Moves until the point of B - A that is nearest the origin is a mean of the corners with
  /// positive weights. Returns whether that point is the origin.
  bool descend() {
    for (;;) {
      const Reals::Scope scope(pair_.reals);
      const auto [nearest, per] = reduce();
      if (size_ == 4 || is_zero(nearest)) return true;
      if (!add_beyond(-nearest, -squared_norm(nearest), per)) return false;
    }
  }

  /// For a simplex that holds the origin. Grows it to a tetrahedron, unless that shows the origin
  /// to be on the boundary.
  bool fill_out() {
    const Real zero = pair_.reals.zero();
    while (size_ < 4) {
      const Reals::Scope scope(pair_.reals);
      if (!add_beyond(any_normal(), zero, pair_.reals.number(1))) return false;
    }
    return true;
  }

 private:
  /// Adds the highest point along n, if it is above height / per.
  bool add_beyond(const RealVec& n, Real height, Real per) {
    const VertexPair top = highest_pair(pair_, n, corners());
    if (sign(per * dot(n, point_of(pair_, top)) - height) <= 0) return false;
    corners_[size_++] = top;
    return true;
  }

  [[nodiscard]] RealVec any_normal() const {
    const auto edge = [&](std::size_t i) {
      return point_of(pair_, corners_[i]) - point_of(pair_, corners_[0]);
    };
    if (size_ == 3) return cross(edge(1), edge(2));
    return size_ == 2 ? pair_.bodies[1].representative(edge(1)) : pair_.bodies[1].up();
  }

  /// Keeps the corners that the nearest point needs, which the newest is one of, and returns that
  /// point. This is Johnson's recurrence: `weights[set][j]` is corner j's share in the point of the
  /// set's affine hull that is nearest the origin.
  FractionVec reduce() {
    const auto has = [](unsigned set, std::size_t i) { return (set >> i & 1) != 0; };
    const Real zero = pair_.reals.zero();
    std::array<RealVec, 4> points;
    std::array<std::array<Real, 4>, 4> products;
    for (std::size_t i = 0; i < size_; ++i) {
      points[i] = point_of(pair_, corners_[i]);
      for (std::size_t j = 0; j <= i; ++j) {
        products[i][j] = products[j][i] = dot(points[i], points[j]);
      }
    }
    std::array<std::array<Real, 4>, 16> weights;
    const unsigned all = (1U << size_) - 1;
    for (unsigned set = 1; set <= all; ++set) {
      for (std::size_t j = 0; j < size_; ++j) {
        if (!has(set, j)) continue;
        const unsigned rest = set ^ 1U << j;
        Real& weight = weights[set][j] = rest == 0 ? pair_.reals.number(1) : zero;
        for (std::size_t i = 0; i < size_; ++i) {
          if (!has(rest, i)) continue;
          weight =
              weight + weights[rest][i] * (products[i][std::countr_zero(rest)] - products[i][j]);
        }
      }
    }
    const auto is_nearest = [&](unsigned set) {
      for (std::size_t j = 0; j < size_; ++j) {
        if ((sign(weights[set | 1U << j][j]) > 0) != has(set, j)) return false;
      }
      return true;
    };
    unsigned set = (all + 1) / 2;
    while (set < all && !is_nearest(set)) ++set;

    FractionVec nearest = {{zero, zero, zero}, zero};
    size_ = 0;
    for (std::size_t j = 0; j < corners_.size(); ++j) {
      if (!has(set, j)) continue;
      nearest = {nearest.numerator + weights[set][j] * points[j],
                 nearest.denominator + weights[set][j]};
      corners_[size_++] = corners_[j];
    }
    return nearest;
  }

  const Pair& pair_;
  std::array<VertexPair, 4> corners_;
  std::size_t size_ = 1;
};

/// A polytope within B - A that holds the origin, with its facets in order of distance.
class InnerPolytope {
 public:
  InnerPolytope(const Pair& pair, std::span<const VertexPair> tetrahedron) : pair_(pair) {
    const Reals::Scope scope(pair_.reals);
    std::ranges::copy(tetrahedron, corners_.begin());
    if (sees(point_of(pair_, corners_[3]), {0, 1, 2})) std::swap(corners_[0], corners_[1]);
    for (const Triple& places : {Triple{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}}) insert(places);
  }

  /// Grows until all its nearest facets are on the boundary of B - A, or one through the origin is.
  /// Returns false if there is no room for that.
  bool expand() {
    while (exit_count_ < facet_count_) {
      const Reals::Scope scope(pair_.reals);
      const Facet facet = facets_[exit_count_];
      if (exit_count_ > 0 && is_nearer(facets_[0], facet)) break;
      const Plane plane = plane_of(facet.places);
      const VertexPair top = highest_pair(pair_, plane.normal, corners_of(facet));
      const RealVec apex = point_of(pair_, top);
      if (sign(dot(plane.normal, apex) - plane.height) > 0) {
        if (corner_count_ == corners_.size()) return false;
        add(top, apex, facet.places);
      } else if (facet.meets_origin) {
        break;
      } else {
        ++exit_count_;
      }
    }
    return true;
  }

  /// Calls `visit` with the corners of each nearest facet. There are none if the bodies only touch.
  template <class Visit>
  void for_each_exit(const Visit& visit) const {
    for (const Facet& facet : std::span(facets_).first(exit_count_)) visit(corners_of(facet));
  }

 private:
  /// Resting faces take a few corners for each doubling of their size.
  static constexpr std::size_t most_corners = 256;

  /// Places in `corners_`, anticlockwise from outside.
  using Triple = std::array<std::uint8_t, 3>;

  struct Facet {
    Triple places;
    /// These two are of its plane. The rounding is to nearest, which keeps the order.
    bool meets_origin;
    double rounded_square_distance;
  };

  /// normal · x = height, which is not negative.
  struct Plane {
    RealVec normal;
    Real height;

    [[nodiscard]] Fraction square_distance() const {
      return {square(height), squared_norm(normal)};
    }
  };

  /// Each side between the facets that a point sees and the rest, with that point.
  struct Horizon {
    std::array<Triple, most_corners> triples;
    std::size_t count = 0;
  };

  [[nodiscard]] std::array<VertexPair, 3> corners_of(const Facet& facet) const {
    return {corners_[facet.places[0]], corners_[facet.places[1]], corners_[facet.places[2]]};
  }

  [[nodiscard]] Plane plane_of(const Triple& places) const {
    const auto point = [&](std::size_t i) { return point_of(pair_, corners_[places[i]]); };
    const RealVec first = point(0);
    const RealVec normal = cross(point(1) - first, point(2) - first);
    return {normal, dot(normal, first)};
  }

  [[nodiscard]] bool is_nearer(const Facet& a, const Facet& b) const {
    if (a.meets_origin || b.meets_origin) return !b.meets_origin;
    if (a.rounded_square_distance != b.rounded_square_distance) {
      return a.rounded_square_distance < b.rounded_square_distance;
    }
    const Reals::Scope scope(pair_.reals);
    const Fraction first = plane_of(a.places).square_distance();
    const Fraction second = plane_of(b.places).square_distance();
    return sign(first.numerator * second.denominator - second.numerator * first.denominator) < 0;
  }

  [[nodiscard]] bool sees(const RealVec& point, const Triple& places) const {
    const Reals::Scope scope(pair_.reals);
    const Plane plane = plane_of(places);
    return sign(dot(plane.normal, point) - plane.height) > 0;
  }

  [[nodiscard]] std::span<Facet> facets() { return {facets_.data(), facet_count_}; }

  /// After all that are no farther, and so after the exits.
  void insert(const Triple& places) {
    const Reals::Scope scope(pair_.reals);
    const Plane plane = plane_of(places);
    const bool meets_origin = sign(plane.height) == 0;
    const Facet facet = {places, meets_origin, nearest_double(plane.square_distance())};
    const auto comes_first = [&](const Facet& other) { return !is_nearer(facet, other); };
    const auto before = std::ranges::partition_point(facets(), comes_first) - facets().begin();
    facets_[facet_count_++] = facet;
    std::rotate(facets().begin() + before, facets().end() - 1, facets().end());
  }

  void add(const VertexPair& corner, const RealVec& apex, const Triple& seen) {
    Horizon horizon;
    remove_seen(apex, seen, horizon);
    corners_[corner_count_++] = corner;
    for (const Triple& places : std::span(horizon.triples).first(horizon.count)) insert(places);
  }

  void remove_seen(const RealVec& apex, Triple seen, Horizon& horizon) {
    const auto place = std::ranges::find(facets(), seen, &Facet::places);
    std::rotate(place, place + 1, facets().end());
    --facet_count_;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint8_t from = seen[i];
      const std::uint8_t to = seen[(i + 1) % 3];
      const auto beyond = std::ranges::find_if(facets(), [&](const Facet& facet) {
        const auto [a, b, c] = facet.places;
        return (a == to && b == from) || (b == to && c == from) || (c == to && a == from);
      });
      if (beyond == facets().end()) continue;
      if (sees(apex, beyond->places)) {
        remove_seen(apex, beyond->places, horizon);
      } else {
        horizon.triples[horizon.count++] = {from, to, static_cast<std::uint8_t>(corner_count_)};
      }
    }
  }

  const Pair& pair_;
  std::array<VertexPair, most_corners> corners_;
  std::size_t corner_count_ = 4;
  std::array<Facet, 2 * most_corners> facets_;
  std::size_t facet_count_ = 0;
  /// So many of the first facets are on the boundary of B - A, all at the least distance.
  std::size_t exit_count_ = 0;
};

/// Visits at least the sites that have all these vertices.
void visit_sites_with(const Pair& pair, std::span<const VertexPair> vertices,
                      SiteVisitor& visitor) {
  VertexPair pivots = vertices[0];
  for (std::size_t own = 0; own < 2; ++own) {
    const auto degree = [&](Index v) { return pair.bodies[own].skeleton.neighbours(v).size(); };
    for (const VertexPair& other : vertices) {
      if (degree(other[own]) < degree(pivots[own])) pivots[own] = other[own];
    }
  }
  for (std::size_t own = 0; own < 2; ++own) {
    pair.bodies[own].skeleton.for_faces_at(pivots[own], [&](Index face) {
      visitor.visit_corner(own, {Site::Kind::face, face}, pivots[1 - own]);
    });
  }
  const auto for_each_site = [&](std::size_t own, const auto& visit) {
    const Index pivot = pivots[own];
    const auto covers = [&](Index end) {
      return std::ranges::all_of(
          vertices, [&](const VertexPair& v) { return v[own] == pivot || v[own] == end; });
    };
    for (const Index end : pair.bodies[own].skeleton.neighbours(pivot)) {
      if (covers(end)) visit(Site{Site::Kind::ridge, std::min(pivot, end), std::max(pivot, end)});
    }
    if (covers(pivot)) visit(Site{Site::Kind::cell, pivot});
  };
  for_each_site(0, [&](const Site& first) {
    for_each_site(1, [&](const Site& second) { visitor.visit_pairing({first, second}); });
  });
}

}  // namespace

// The origin is in B - A, so no h is below zero, and of equal ones a face comes first.
[[gnu::noinline]] bool visit_parting_face(const Pair& pair, const std::array<Index, 2>& vertices,
                                          SiteVisitor& visitor) {
  if (const Reals::Scope scope(pair.reals); !is_zero(point_of(pair, vertices))) return false;
  for (std::size_t own = 0; own < 2; ++own) {
    const Body& other = pair.bodies[1 - own];
    const Index tip = vertices[1 - own];
    // The vertex that was above one face's plane is mostly above the next one's too.
    Index top = tip;
    std::optional<Index> first;
    pair.bodies[own].skeleton.for_faces_at(vertices[own], [&](Index face) {
      if (first && *first < face) return;
      const Reals::Scope scope(pair.reals);
      const RealVec n = pair.bodies[own].normal({Site::Kind::face, face});
      if (top != tip && sign(dot(n, other.vertex(top) - other.vertex(tip))) > 0) return;
      top = other.highest_vertex(n, tip);
      if (top == tip) first = face;
    });
    if (first) {
      visitor.visit_corner(own, {Site::Kind::face, *first}, tip);
      return true;
    }
  }
  return false;
}

// It is not inlined, since the search that calls it is recursive.
[[gnu::noinline]] bool visit_by_descent(const Pair& pair, const std::array<Index, 2>& starts,
                                        SiteVisitor& visitor) {
  ExactSimplex nearest(pair, starts);
  const bool holds_origin = nearest.descend();
  if (ExactSimplex solid = nearest; holds_origin && solid.fill_out()) {
    InnerPolytope inner(pair, solid.corners());
    if (!inner.expand()) return false;
    inner.for_each_exit([&](const auto& corners) { visit_sites_with(pair, corners, visitor); });
  }
  visit_sites_with(pair, nearest.corners(), visitor);
  return true;
}

}  // namespace abut::detail::exact
