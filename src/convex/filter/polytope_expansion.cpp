#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "convex/filter/polytope_distance.hpp"

namespace abut::detail::floating {
namespace {

constexpr int most_vertices = 250;
constexpr int most_faces = 2 * most_vertices;
constexpr int longest_horizon = 64;

using Slot = std::uint16_t;
constexpr std::uint64_t slot_mask = 511;
static_assert(most_faces <= slot_mask);

/// Anticlockwise from outside. Edge i runs from corner i to the next, and borders `neighbours[i]`.
struct Face {
  /// Not unit.
  Vec3 normal;
  /// normal · corner
  double height;
  std::array<Slot, 3> corners;
  std::array<Slot, 3> neighbours;
  bool removed;
};

struct HorizonEdge {
  Slot from;
  Slot to;
  Slot outside;
  Slot outside_edge;
};

constexpr std::array<int, 3> next = {1, 2, 0};

/// A closed surface of points of M, each of whose faces is certain to have the origin behind it.
/// It therefore encloses the origin, convex or not, and M holds a ball out to its nearest point.
class Surface {
 public:
  explicit Surface(const Pair& pair) : pair_(pair) {}

  bool start(const SumSimplex& simplex) {
    const SimplexSlots& p = simplex.points;
    const bool flip = dot(cross(p[1] - p[0], p[2] - p[0]), p[3] - p[0]) > 0;
    for (const int i : {flip ? 1 : 0, flip ? 0 : 1, 2, 3}) {
      vertices_.at[vertex_count_++] = {p[i], simplex.on_base[i], simplex.on_other[i]};
    }
    face_count_ = 4;
    return make(0, {0, 1, 2}, {1, 2, 3}) && make(1, {1, 0, 3}, {0, 3, 2}) &&
           make(2, {2, 1, 3}, {0, 1, 3}) && make(3, {0, 2, 3}, {0, 2, 1});
  }

  bool expand(BestDirection& search, Witnesses& points) {
    while (vertex_count_ < most_vertices) {
      const Slot nearest = nearest_face();
      const Face& face = faces_.at[nearest];
      const double enough = search.slack * search.slack * squared_norm(face.normal);
      const auto gains = [&](const Vec3& candidate) {
        const double gain = dot(face.normal, candidate) - face.height;
        return gain * std::abs(gain) > enough;
      };
      SumVertex apex;
      if (!find_gain(pair_, face.normal, gains, apex)) {
        const Vec3 normal = unit_or_up(face.normal);
        search.offer(normal, dot(normal, apex.point));
        search.floor = std::sqrt(std::bit_cast<double>(keys_[nearest] & ~slot_mask)) - search.slack;
        points = witnesses(face);
        return search.floor > 0;
      }
      if (!add(apex, nearest)) return false;
    }
    return false;
  }

 private:
  [[nodiscard]] const Vec3& point(Slot vertex) const { return vertices_.at[vertex].point; }

  bool make(Slot slot, const std::array<Slot, 3>& corners, const std::array<Slot, 3>& neighbours) {
    const Vec3& a = point(corners[0]);
    const Vec3& b = point(corners[1]);
    const Vec3& c = point(corners[2]);
    const Vec3 normal = cross(b - a, c - a);
    // However inexact the normal, no point of the face is lower along it than its lowest corner.
    const double height = std::min(std::min(dot(normal, a), dot(normal, b)), dot(normal, c));
    faces_.at[slot] = {normal, height, corners, neighbours, false};
    keys_[slot] =
        (std::bit_cast<std::uint64_t>(height * height / squared_norm(normal)) & ~slot_mask) | slot;
    // Above the rounding of the determinant. Most faces are so for the longest edges there can be.
    const double rounding = 16 * epsilon * pair_.scale;
    return height > rounding * (4 * pair_.scale * pair_.scale) ||
           height > rounding * max_abs(b - a) * max_abs(c - a) + 0x1p-400;
  }

  [[nodiscard]] Slot nearest_face() const {
    // Two chains halve the latency. The number of faces is even.
    std::uint64_t even = ~std::uint64_t{0};
    std::uint64_t odd = even;
    for (int i = 0; i < face_count_; i += 2) {
      even = std::min(even, keys_[i]);
      odd = std::min(odd, keys_[i + 1]);
    }
    return static_cast<Slot>(std::min(even, odd) & slot_mask);
  }

  /// Goes from face `from` over its edge `edge`, and either removes the face there or ends at it.
  bool flood(Slot from, int edge, const Vec3& apex) {
    const Slot slot = faces_.at[from].neighbours[edge];
    Face& face = faces_.at[slot];
    if (face.removed) return true;
    const Slot end = faces_.at[from].corners[next[edge]];
    const int back = static_cast<int>(face.corners[1] == end) + 2 * (face.corners[2] == end);
    if (dot(face.normal, apex) <= face.height) {
      if (horizon_count_ == longest_horizon) return false;
      horizon_[horizon_count_++] = {faces_.at[from].corners[edge], end, slot, Slot(back)};
      return true;
    }
    if (removed_count_ == longest_horizon) return false;
    face.removed = true;
    removed_[removed_count_++] = slot;
    return flood(slot, next[back], apex) && flood(slot, next[next[back]], apex);
  }

  bool add(const SumVertex& apex, Slot seen) {
    faces_.at[seen].removed = true;
    removed_[0] = seen;
    removed_count_ = 1;
    horizon_count_ = 0;
    for (int edge = 0; edge < 3; ++edge) {
      if (!flood(seen, edge, apex.point)) return false;
    }
    // Rounding, or a vertex that the new one hides, can leave another number of faces.
    if (horizon_count_ < 3 || face_count_ + horizon_count_ > most_faces) return false;
    while (removed_count_ < horizon_count_) removed_[removed_count_++] = Slot(face_count_++);
    for (int i = horizon_count_; i < removed_count_; ++i) keys_[removed_[i]] = ~std::uint64_t{0};

    const auto tip = Slot(vertex_count_++);
    vertices_.at[tip] = apex;
    bool sound = true;
    for (int i = 0, before = horizon_count_ - 1; i < horizon_count_; before = i++) {
      const HorizonEdge& edge = horizon_[i];
      const Slot after = removed_[i + 1 == horizon_count_ ? 0 : i + 1];
      faces_.at[edge.outside].neighbours[edge.outside_edge] = removed_[i];
      sound &= horizon_[before].to == edge.from;
      sound &=
          make(removed_[i], {edge.from, edge.to, tip}, {edge.outside, after, removed_[before]});
    }
    return sound;
  }

  [[nodiscard]] Witnesses witnesses(const Face& face) const {
    SumSimplex simplex(vertices_.at[face.corners[0]]);
    simplex.put(1, vertices_.at[face.corners[1]]);
    simplex.put(2, vertices_.at[face.corners[2]]);
    simplex.nearest = nearest_on_simplex(simplex.points, 0b111);
    return simplex.witnesses(pair_);
  }

  const Pair& pair_;
  Room<SumVertex, most_vertices> vertices_;
  Room<Face, most_faces> faces_;
  /// The bits of the square of a lower bound on each face's distance, which sort as it does. The
  /// face's slot replaces the lowest, at a cost of 6e-14 of the distance.
  std::array<std::uint64_t, most_faces> keys_;
  std::array<HorizonEdge, longest_horizon> horizon_;
  std::array<Slot, longest_horizon> removed_;
  int vertex_count_ = 0;
  int face_count_ = 0;
  int horizon_count_ = 0;
  int removed_count_ = 0;
};

}  // namespace

[[gnu::flatten]] bool expand_polytope(const Pair& pair, const SumSimplex& start,
                                      BestDirection& search, Witnesses& points) {
  Surface surface(pair);
  return surface.start(start) && surface.expand(search, points);
}

}  // namespace abut::detail::floating
