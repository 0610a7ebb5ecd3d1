#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "number/arena.hpp"
#include "number/ball.hpp"
#include "number/surd.hpp"

namespace abut::detail {

class Reals;
struct Evaluation;
struct Generator;

/// One step of a computation, with an interval of doubles that holds its value.
struct Node {
  enum class Kind : std::uint8_t {
    constant,
    sum,
    difference,
    product,
    quotient,
    ring_root,
    radical,
    polynomial_root
  };
  /// The `root` of a value that depends on more than one.
  static constexpr std::uint32_t many_roots = ~std::uint32_t{0};

  double middle;
  /// Zero only if the value is exactly `middle`, which then overrides all else. Infinite or NaN if
  /// nothing is known.
  double radius;
  Reals* owner;
  Node* left;
  union {
    Node* right;
    const BigFloat* constant;
    std::size_t ring_entry;
    const Generator* generator;
  };
  /// Meaningful while `epoch` is the owner's.
  Evaluation* evaluation;
  std::uint32_t epoch;
  /// The newest radical, and the polynomial root, that the value depends on; or zero.
  std::uint32_t radical;
  std::uint32_t root;
  /// In the inputs, up to a limit. The exact value takes about as many limbs, or fewer.
  std::uint16_t degree;
  Kind kind;

  /// The radius is never -0, and its bits are cheaper to test than its value.
  [[nodiscard]] bool is_double() const { return std::bit_cast<std::uint64_t>(radius) == 0; }
};

/// An exact real algebraic number, kept as the computation that made it. Arithmetic costs a few
/// operations on doubles; big numbers are used only for a sign that those leave open.
/// It is valid until the `Reals::Scope` that it was made in ends. See docs/exact-stage.md.
struct Real {
  Node* node = nullptr;

  [[nodiscard]] Reals& owner() const { return *node->owner; }
  /// Whether the number is already known to be this double.
  [[nodiscard]] bool is(double value) const { return node->is_double() && node->middle == value; }
  /// The sign, if the doubles show it to be -1 or 1; else zero.
  [[nodiscard]] int evident_sign() const {
    return (node->middle > node->radius) - (-node->middle > node->radius);
  }
};

/// Where a polynomial has one root, and a slope that varies little.
struct RootBracket {
  /// From the constant term up. They are in the ring.
  std::span<const Real> coefficients;
  Real centre;
  /// The half width is 2^-depth.
  int depth = 0;
  /// The slope's magnitude is at least 2^least_slope throughout.
  std::int64_t least_slope = 0;
};

/// A square root or polynomial root that is not in the ring.
struct Generator {
  const Generator* previous;
  std::uint32_t id;
  Real value;
  /// Only for a square root.
  Real radicand;
  RootBracket bracket;
};

/// What has been worked out about a node. It can be dropped at any time, and worked out again.
struct Evaluation {
  Ball ball;
  int limbs = 0;
  std::uint32_t expansion_id = 0;
  Surd exact;
  std::span<const Real> expansion;
};

/// Makes and owns the Reals of one computation.
///
/// Its *ring* is the binary fractions with up to three square roots adjoined. Numbers in the ring
/// have a normal form, and only they may be a polynomial's coefficients or be divided.
class Reals {
 public:
  /// The heap is used only once `memory`, aligned to eight bytes, is full.
  explicit Reals(std::span<std::byte> memory);

  /// Frees the Reals made during its life, unless `keep` was called.
  class Scope {
   public:
    explicit Scope(Reals& reals)
        : reals_(reals), mark_(reals.nodes_.mark()), newest_(reals.newest_), kept_(reals.kept_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (kept_ != reals_.kept_) return;
      reals_.nodes_.release(mark_);
      reals_.newest_ = newest_;
    }

   private:
    Reals& reals_;
    Arena::Mark mark_;
    const Generator* newest_;
    std::size_t kept_;
  };

  /// Makes every Real that exists now last as long as this object.
  void keep() { ++kept_; }

  /// Memory that lives as a Real does.
  Arena& memory() { return nodes_; }

  /// Of a finite number.
  Real number(double value) { return make(Node::Kind::constant, value, 0); }
  Real number(const BigFloat& value);
  Real integer(Int128 value);
  Real power_of_two(std::int64_t power);
  /// An unknown number within a positive radius. Ask only for the `evident_sign` of what is made of
  /// it.
  Real unknown(double middle, double radius) { return make(Node::Kind::constant, middle, radius); }

  Real combine(Node::Kind kind, double middle, double radius, Real left, Real right) {
    const Real result = make(kind, middle, radius);
    Node& node = *result.node;
    node.left = left.node;
    node.right = right.node;
    const int first = left.node->degree;
    const int second = right.node->degree;
    int degree = std::max(first, second);
    if (kind == Node::Kind::product) degree = std::min(first + second, 0xffff);
    if (kind == Node::Kind::quotient) degree = std::max(first - second, 1);
    node.degree = static_cast<std::uint16_t>(degree);
    node.radical = std::max(left.node->radical, right.node->radical);
    const auto [least, most] = std::minmax(left.node->root, right.node->root);
    node.root = least == 0 || least == most ? most : Node::many_roots;
    return result;
  }

  struct ScaledRoot {
    /// In the ring, and equal to `factor` times the square root.
    Real root;
    /// A positive binary fraction.
    Real factor;
  };
  /// Brings a multiple of the square root of a positive binary fraction into the ring.
  /// At most three calls may widen the ring.
  ScaledRoot adjoin_sqrt(Real radicand);

  /// Of any number that is not negative.
  Real radical(Real radicand);
  /// The bracket's root, known to be within `radius` of `middle`.
  Real polynomial_root(const RootBracket& bracket, double middle, double radius);

  /// The ball is valid until the next question about any number.
  Ball approximate(Real x, int limbs);
  /// A ball with at least so many good bits, for a number that is not zero.
  Ball approximate_relatively(Real x, int bits);

  /// The part of `sign` that needs big numbers.
  int slow_sign(Real x);

  /// A number that depends on two polynomial roots has no exact test for zero here: it is taken to
  /// be zero if arithmetic with this many times `input_limbs` cannot tell its sign.
  static constexpr int two_root_limbs = 32;

  /// Says that there is an input as small as 2^power, beside others near 1. Small inputs make small
  /// differences, so approximations go further before they give way to an exact test.
  void allow_for(int power) { input_limbs_ = std::max(input_limbs_, (32 - power) / 64); }
  [[nodiscard]] int input_limbs() const { return input_limbs_; }

  /// Evaluations are dropped between questions once they take more bytes than this. It starts at
  /// half of their share of the memory; a caller who does not mind the heap may raise it.
  std::size_t evaluation_limit;

 private:
  friend class SignFinder;

  Real make(Node::Kind kind, double middle, double radius) {
    Node* const node = nodes_.allocate<Node>(1);
    node->middle = middle;
    node->radius = radius;
    node->owner = this;
    node->epoch = node->radical = node->root = 0;
    node->degree = 1;
    node->kind = kind;
    return {node};
  }
  Real square_root_node(Node::Kind kind, Real radicand);
  Generator& add_generator(Real value);

  /// Drops all evaluations if they take much room. No ball or surd survives it.
  void make_room();
  Evaluation& evaluation_of(Node& node);
  const Ball& ball_of(Node& node, int limbs);
  Ball compute_ball(Node& node, int limbs);
  Ball refine_root(Node& node, int limbs);
  Surd surd_of(Node& node);
  Surd compute_surd(Node& node);

  Arena nodes_;
  Arena evaluations_;
  Arena scratch_;
  SurdRing ring_;
  std::array<Real, SurdRing::max_roots> ring_roots_;
  const Generator* newest_ = nullptr;
  std::size_t kept_ = 0;
  int input_limbs_ = 1;
  std::uint32_t epoch_ = 1;
  std::uint32_t last_id_ = 0;
};

Real operator+(Real a, Real b);
Real operator-(Real a, Real b);
Real operator*(Real a, Real b);
inline Real operator*(double a, Real b) { return b.owner().number(a) * b; }
inline Real operator-(Real a) { return -1.0 * a; }
inline Real square(Real a) { return a * a; }
/// Of a number that is not negative.
inline Real sqrt(Real a) { return a.owner().radical(a); }

/// a / b, for b other than zero. Any quotient can be approximated, but it has a `sign`, and so has
/// what is made of it, only if a, b and a / b are all in the ring.
Real quotient(Real a, Real b);

/// -1, 0 or 1, exactly; but see `Reals::two_root_limbs`.
inline int sign(Real x) {
  const int evident = x.evident_sign();
  return evident != 0 || x.node->is_double() ? evident : x.owner().slow_sign(x);
}

inline Real abs(Real x) { return sign(x) < 0 ? -x : x; }

}  // namespace abut::detail
