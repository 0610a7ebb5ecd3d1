#include "solid/seams.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "mesh/positions.hpp"
#include "predicate/orientation.hpp"

namespace abut::detail {

/// Where each edge has just two facets, which run it in opposite ways, the shells follow from which
/// vertices are equal. So a deforming mesh finds them once.
struct PlainEdges {
  std::vector<std::uint32_t> equals;
  /// Empty if some edge is not of that kind.
  std::vector<std::uint32_t> roots;
};

namespace {

// How far down an edge's list of facets a partner is looked for.
constexpr std::size_t partner_window = 16;
// The widest crack that is sewn, as a share of the largest coordinate: six decimal digits.
constexpr double crack_width = 0x1p-17;
// Facets at a smaller angle than this cosine's, a tenth of a degree, lie on each other.
constexpr double fold_cosine = 1 - 1e-6;

// Disjoint sets of facets that know which members are wound alike.
class WoundSets {
 public:
  explicit WoundSets(std::size_t count) : links_(count) {
    for (std::uint32_t i = 0; i < count; ++i) links_[i] = 2 * i;
  }

  // As in `Seams::roots`.
  std::uint32_t root(std::uint32_t i) {
    std::uint32_t unlike = 0;
    while (links_[i] / 2 != i) {
      links_[i] = links_[links_[i] / 2] ^ (links_[i] & 1);
      unlike ^= links_[i] & 1;
      i = links_[i] / 2;
    }
    return 2 * i + unlike;
  }

  // False if they are in one set already, and wound otherwise.
  bool join(std::uint32_t a, std::uint32_t b, bool are_unlike) {
    const std::uint32_t first = root(a);
    const std::uint32_t second = root(b) ^ (are_unlike ? 1 : 0);
    if (first / 2 == second / 2) return first == second;
    links_[std::max(first, second) / 2] = std::min(first, second) ^ (std::max(first, second) & 1);
    return true;
  }

 private:
  std::vector<std::uint32_t> links_;
};

// A facet's use of an edge. The edge's lower vertex is its bucket.
struct EdgeUse {
  std::uint32_t high;
  // Twice the facet, plus one if it runs the edge from low to high.
  std::uint32_t packed;

  [[nodiscard]] std::uint32_t facet() const { return packed / 2; }
  [[nodiscard]] bool ascends() const { return packed % 2 != 0; }
  bool operator<(const EdgeUse& other) const {
    return std::tie(high, packed) < std::tie(other.high, other.packed);
  }
};

struct SharedEdge {
  std::uint32_t low;
  std::span<const EdgeUse> uses;
};

class Stitcher {
 public:
  Stitcher(const MeshData& mesh, std::span<const std::uint32_t> equals)
      : mesh_(mesh), equals_(equals), sets_(mesh.facets.size()) {}

  std::vector<std::uint32_t> plain_roots() {
    return pair_plain_edges().empty() ? roots() : std::vector<std::uint32_t>();
  }

  Seams finish() {
    // An edge that lacks a facet is easier to settle once the others have built the shells.
    std::vector<SharedEdge> doubtful = pair_plain_edges();
    std::ranges::stable_sort(doubtful, {}, [](const SharedEdge& e) { return e.uses.size() % 2; });
    for (const SharedEdge& edge : doubtful) pair_up(edge);
    if (!seams_.border.empty()) sew_cracks();
    seams_.roots = roots();
    return std::move(seams_);
  }

 private:
  std::vector<std::uint32_t> roots() {
    attach_needles();
    std::vector<std::uint32_t> roots(mesh_.facets.size());
    for (std::uint32_t i = 0; i < roots.size(); ++i) roots[i] = sets_.root(i);
    return roots;
  }

  [[nodiscard]] Facet welded(std::uint32_t facet) const {
    const auto [a, b, c] = mesh_.facets[facet];
    return {equals_[a], equals_[b], equals_[c]};
  }

  static bool is_needle(const Facet& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; }

  [[nodiscard]] std::uint32_t apex(const BorderEdge& edge) const {
    const auto [a, b, c] = welded(edge.facet);
    return a ^ b ^ c ^ edge.from ^ edge.to;
  }

  static BorderEdge edge_of(std::uint32_t low, const EdgeUse& use) {
    return {use.ascends() ? low : use.high, use.ascends() ? use.high : low, use.facet()};
  }

  // From the edge into its facet. Unit, or zero for a facet without area.
  [[nodiscard]] Vec3 inward(const BorderEdge& edge) const {
    const Vec3& from = mesh_.vertices[edge.from];
    const Vec3 span =
        across(mesh_.vertices[apex(edge)] - from, normalized(mesh_.vertices[edge.to] - from));
    return span == Vec3{} ? span : normalized(span);
  }

  [[nodiscard]] bool fold(const BorderEdge& a, const BorderEdge& b) const {
    return apex(a) == apex(b) || dot(inward(a), inward(b)) > fold_cosine;
  }

  // Calls `visit(low, use)` for each edge of each facet.
  template <class Visit>
  void for_each_edge(const Visit& visit) const {
    for (std::uint32_t facet = 0; facet < mesh_.facets.size(); ++facet) {
      const Facet corners = welded(facet);
      for (std::size_t i = 0; i < 3 && !is_needle(corners); ++i) {
        const std::uint32_t from = corners[i];
        const std::uint32_t to = corners[(i + 1) % 3];
        visit(std::min(from, to), EdgeUse{std::max(from, to), 2 * facet + (from < to ? 1 : 0)});
      }
    }
  }

  // Joins the facets at edges that two of one part run in opposite ways, and gives the other edges.
  std::vector<SharedEdge> pair_plain_edges() {
    std::vector<std::uint32_t> starts(equals_.size() + 1);
    for_each_edge([&](std::uint32_t low, const EdgeUse&) { ++starts[low]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    uses_.resize(starts.back());
    for_each_edge([&](std::uint32_t low, const EdgeUse& use) { uses_[--starts[low]] = use; });

    std::vector<SharedEdge> others;
    for (std::uint32_t low = 0; low < equals_.size(); ++low) {
      const auto end = uses_.begin() + starts[low + 1];
      std::sort(uses_.begin() + starts[low], end);
      for (auto first = uses_.begin() + starts[low], last = first; first != end; first = last) {
        while (last != end && last->high == first->high) ++last;
        const bool is_plain = last - first == 2 && first[0].ascends() != first[1].ascends() &&
                              apex(edge_of(low, first[0])) != apex(edge_of(low, first[1])) &&
                              mesh_.part_of(first[0].facet()) == mesh_.part_of(first[1].facet());
        if (!is_plain || !sets_.join(first[0].facet(), first[1].facet(), false))
          others.push_back({low, {first, last}});
      }
    }
    return others;
  }

  // How good a reason there is to join two facets at an edge: from 0, the best, to `no_reason`.
  static constexpr int no_reason = 5;
  int rank(const BorderEdge& a, const BorderEdge& b, bool run_alike) {
    const std::uint32_t difference = sets_.root(a.facet) ^ sets_.root(b.facet);
    if (difference < 2) return (difference == 1) == run_alike ? 0 : no_reason;
    if (fold(a, b)) return no_reason;
    return (run_alike ? 2 : 1) + (mesh_.part_of(a.facet) == mesh_.part_of(b.facet) ? 0 : 2);
  }

  void pair_up(const SharedEdge& shared) {
    std::vector<BorderEdge> edges;
    for (const EdgeUse& use : shared.uses) edges.push_back(edge_of(shared.low, use));
    const auto for_near_pairs = [&](const auto& visit) {
      for (std::size_t i = 0; i < edges.size(); ++i) {
        for (std::size_t j = i + 1; j < std::min(edges.size(), i + partner_window); ++j)
          visit(edges[i], edges[j]);
      }
    };
    for_near_pairs([&](BorderEdge& a, BorderEdge& b) {
      a.neighbour = b.facet;
      b.neighbour = a.facet;
      if (!fold(a, b)) return;
      seams_.twins.resize(mesh_.facets.size(), no_facet);
      seams_.twins[a.facet] = std::min(seams_.twins[a.facet], b.facet);
      seams_.twins[b.facet] = std::min(seams_.twins[b.facet], a.facet);
    });
    for (int wanted = 0; wanted < no_reason; ++wanted) {
      for_near_pairs([&](BorderEdge& a, BorderEdge& b) {
        if (a.is_sewn || b.is_sewn || rank(a, b, a.from == b.from) > wanted) return;
        a.is_sewn = b.is_sewn = sets_.join(a.facet, b.facet, a.from == b.from);
      });
      std::erase_if(edges, [](const BorderEdge& edge) { return edge.is_sewn; });
    }
    seams_.border.insert(seams_.border.end(), edges.begin(), edges.end());
  }

  [[nodiscard]] Vec3 span(const BorderEdge& edge) const {
    return mesh_.vertices[edge.to] - mesh_.vertices[edge.from];
  }

  // The length over which `b`, the shorter, lies within `width` of `a`, if it is more than a touch.
  [[nodiscard]] double common_length(const BorderEdge& a, const BorderEdge& b, double width) const {
    const double length = safe_norm(span(a));
    if (safe_norm(span(b)) > length) return common_length(b, a, width);
    width = std::min(width, safe_norm(span(b)) / 16);
    const Vec3 along = span(a) / length;
    const Vec3 from = mesh_.vertices[b.from] - mesh_.vertices[a.from];
    const Vec3 to = mesh_.vertices[b.to] - mesh_.vertices[a.from];
    if (std::max(max_abs(across(from, along)), max_abs(across(to, along))) > width) return 0;
    const double common = std::abs(std::clamp(dot(from, along), 0.0, length) -
                                   std::clamp(dot(to, along), 0.0, length));
    return common > 4 * width ? common : 0;
  }

  void sew_cracks() {
    std::vector<BorderEdge>& border = seams_.border;
    std::vector<Facet> segments;
    segments.reserve(border.size());
    for (const BorderEdge& edge : border) segments.push_back({edge.from, edge.to, edge.to});
    const BoxTree tree(mesh_.vertices, segments, {1});
    const double width = std::min(crack_width * max_abs(tree.bounds), 0x1p-10 * mesh_.tree.radius);
    const auto run_alike = [&](std::uint32_t i, std::uint32_t j) {
      return dot(normalized(span(border[i])), span(border[j])) > 0;
    };

    std::vector<std::tuple<int, std::uint32_t, std::uint32_t, std::uint32_t>> cracks;
    const Pose unmoved;
    const PlacedTree placed(tree, unmoved.rotation.matrix(), {});
    search_pairs(placed, placed, SearchOrder::depth_first, {2 * width}, [&](auto i, auto j) {
      if (border[i].facet >= border[j].facet || common_length(border[i], border[j], width) == 0)
        return;
      cracks.emplace_back(rank(border[i], border[j], run_alike(i, j)),
                          border[j].facet - border[i].facet, i, j);
    });
    std::ranges::sort(cracks);

    std::vector<double> sewn(border.size());
    for (const auto& [reason, apart, i, j] : cracks) {
      if (reason == no_reason || border[i].is_sewn || border[j].is_sewn) continue;
      if (!sets_.join(border[i].facet, border[j].facet, run_alike(i, j))) continue;
      const auto is_on_line = [&, line = border[i]](std::uint32_t vertex) {
        return collinear(mesh_.vertices[line.from], mesh_.vertices[line.to],
                         mesh_.vertices[vertex]);
      };
      for (const std::uint32_t k : {i, j}) {
        sewn[k] += common_length(border[i], border[j], width);
        const double length = safe_norm(span(border[k]));
        border[k].is_sewn = length - sewn[k] <= std::min(4 * width, length / 4);
        border[k].is_tight &= is_on_line(border[j].from) && is_on_line(border[j].to);
      }
    }
  }

  void attach_needles() {
    if (uses_.size() == 3 * mesh_.facets.size()) return;
    std::vector<std::uint32_t> users(equals_.size(), no_facet);
    for_each_edge([&](std::uint32_t low, const EdgeUse& use) {
      for (const std::uint32_t end : {low, use.high})
        users[end] = std::min(users[end], use.facet());
    });
    for (std::uint32_t facet = 0; facet < mesh_.facets.size(); ++facet) {
      const Facet corners = welded(facet);
      if (!is_needle(corners)) continue;
      const std::uint32_t host =
          std::min({users[corners[0]], users[corners[1]], users[corners[2]]});
      if (host != no_facet) sets_.join(host, facet, false);
      for (const std::uint32_t end : corners) {
        if (users[end] == no_facet) users[end] = facet;
      }
    }
  }

  const MeshData& mesh_;
  std::span<const std::uint32_t> equals_;
  WoundSets sets_;
  std::vector<EdgeUse> uses_;
  Seams seams_;
};

}  // namespace

Seams find_seams(const MeshData& mesh) {
  const std::vector<std::uint32_t> equals = first_equal_points(mesh.vertices);
  if (mesh.inherited_plan) {
    const PlainEdges& known = mesh.topology->plain_edges.get([&] {
      return PlainEdges{equals, Stitcher(mesh, equals).plain_roots()};
    });
    if (!known.roots.empty() && known.equals == equals) return {.roots = known.roots};
  }
  return Stitcher(mesh, equals).finish();
}

}  // namespace abut::detail
