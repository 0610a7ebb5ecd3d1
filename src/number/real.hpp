#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "number/arena.hpp"
#include "number/ball.hpp"

namespace abut::detail {

class Reals;
struct Division;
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
    exact_quotient,
    ring_root,
    radical,
    polynomial_root
  };
  /// The `root` of a value that depends on more than one.
  static constexpr std::uint16_t many_roots = 0xffff;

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
    const Division* division;
  };
  /// Meaningful while `epoch` is the owner's, and then perhaps null.
  Evaluation* evaluation;
  std::uint32_t epoch;
  /// In the last NodeList that held it.
  std::uint32_t place;
  /// The newest radical, and the polynomial root, that the value depends on; or zero.
  std::uint16_t radical;
  std::uint16_t root;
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
  std::uint16_t id;
  Real value;
  /// Only for a square root.
  Real radicand;
  RootBracket bracket;
};

/// Of a number in the ring: it is 2^low times a sum of whole multiples of roots of whole numbers,
/// and at most 2^high in magnitude whichever signs those roots are given.
struct Extent {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

struct Division {
  Node* divisor;
  /// The quotient's.
  Extent extent;
};

template <class Visit>
void for_each_operand(const Node& node, const Visit& visit) {
  using Kind = Node::Kind;
  if (node.is_double() || node.kind == Kind::constant || node.kind == Kind::ring_root) return;
  if (node.kind == Kind::radical) {
    visit(*node.generator->radicand.node);
  } else if (node.kind == Kind::polynomial_root) {
    visit(*node.generator->bracket.centre.node);
    for (const Real term : node.generator->bracket.coefficients) visit(*term.node);
  } else {
    visit(*node.left);
    visit(node.kind == Kind::exact_quotient ? *node.division->divisor : *node.right);
  }
}

/// A ball that holds a node's value. It can be dropped, and worked out again. Its limbs follow it
/// in memory.
struct Evaluation {
  Ball ball;
  Node* node;
  int limbs;
  bool is_wanted = false;
};

/// Makes and owns the Reals of one computation.
///
/// Its *ring* is the binary fractions with up to three square roots adjoined. Only numbers in the
/// ring may be a polynomial's coefficients.
class Reals {
 public:
  /// The heap is used only once `memory`, aligned to eight bytes, is full.
  explicit Reals(std::span<std::byte> memory);

  /// A moment to go back to.
  struct Checkpoint {
    Arena::Mark mark;
    const Generator* newest;
    std::size_t ring_size;
  };
  [[nodiscard]] Checkpoint checkpoint() const { return {nodes_.mark(), newest_, ring_size_}; }

  /// Frees the Reals made since, even those that were kept.
  void rewind(const Checkpoint& moment) {
    nodes_.release(moment.mark);
    newest_ = moment.newest;
    ring_size_ = moment.ring_size;
  }

  /// Frees the Reals made during its life, unless `keep` was called.
  class Scope {
   public:
    explicit Scope(Reals& reals) : reals_(reals), start_(reals.checkpoint()), kept_(reals.kept_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (kept_ == reals_.kept_) reals_.rewind(start_);
    }

   private:
    Reals& reals_;
    Checkpoint start_;
    std::size_t kept_;
  };

  /// Makes every Real that exists now outlast the scopes that are open.
  void keep() { ++kept_; }

  /// Memory that lives as a Real does.
  Arena& memory() { return nodes_; }

  /// A zero that takes no memory.
  [[nodiscard]] Real zero() const { return zero_; }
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
    if (kind == Node::Kind::exact_quotient) degree = std::max(first - second, 1);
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

  /// Entry i of the ring is the product of those of its roots whose bits are set in i.
  static constexpr std::size_t ring_entries = 8;
  [[nodiscard]] std::size_t ring_size() const { return ring_size_; }
  [[nodiscard]] const BigFloat& ring_square(std::size_t entry) const { return squares_[entry]; }

  /// Of any number that is not negative.
  Real radical(Real radicand);
  /// The bracket's root, known to be within `radius` of `middle`.
  Real polynomial_root(const RootBracket& bracket, double middle, double radius);

  /// The ball is valid until the next question about any number.
  Ball approximate(Real x, int limbs);
  /// A ball with at least so many good bits, for a number that is not zero.
  Ball approximate_relatively(Real x, int bits);

  /// The value of a node that is not a double, if it is already known as a binary fraction.
  [[nodiscard]] const BigFloat* known_fraction(const Node& node) const;

  /// The part of `sign` that needs big numbers.
  int slow_sign(Real x);

  /// A number that depends on two polynomial roots has no exact test for zero here: it is taken to
  /// be zero if arithmetic with this many times `input_limbs` cannot tell its sign.
  static constexpr int two_root_limbs = 32;

  /// Says that there is an input as small as 2^power, beside others near 1. Small inputs make small
  /// differences, so approximations go further before they give way to an exact test.
  void allow_for(int power) { input_limbs_ = std::max(input_limbs_, (32 - power) / 64); }
  [[nodiscard]] int input_limbs() const { return input_limbs_; }

  /// Lets evaluations take this much of the heap, rather than be dropped and worked out again.
  void allow_heap(std::size_t bytes) { evaluation_limit_ = bytes; }

 private:
  friend class NodeList;
  friend class SignFinder;

  Real make(Node::Kind kind, double middle, double radius) {
    Node* const node = nodes_.allocate<Node>(1);
    node->middle = middle;
    node->radius = radius;
    node->owner = this;
    node->epoch = node->place = 0;
    node->radical = node->root = 0;
    node->degree = 1;
    node->kind = kind;
    return {node};
  }
  Real square_root_node(Node::Kind kind, Real radicand);
  Generator& add_generator(Real value);

  /// A number that is being approximated.
  struct Question {
    Node& node;
    int limbs;
    /// Evaluations that take more bytes than this are thinned out.
    std::size_t limit;
  };

  /// Drops all evaluations unless there is room for so many more bytes.
  void make_room(std::size_t bytes);
  [[nodiscard]] const Evaluation* evaluation_of(const Node& node) const {
    return node.epoch == epoch_ ? node.evaluation : nullptr;
  }
  void evaluate(Node& node, Question& question);
  void thin_out(Question& question);
  void want(Node& node, int limbs);
  Ball compute_ball(const Node& node, int limbs);
  Ball refine_root(const Node& node, int limbs);

  Arena nodes_;
  std::span<std::byte> evaluation_memory_;
  Arena evaluations_;
  Arena scratch_;
  std::size_t evaluation_limit_;
  Real zero_;
  /// The squares of the ring's entries. None but the first has a rational root.
  std::array<BigFloat, ring_entries> squares_;
  std::array<Real, 3> ring_roots_;
  std::size_t ring_size_ = 1;
  const Generator* newest_ = nullptr;
  std::size_t kept_ = 0;
  int input_limbs_ = 1;
  std::uint32_t epoch_ = 1;
};

Real operator+(Real a, Real b);
Real operator-(Real a, Real b);
Real operator*(Real a, Real b);
inline Real operator*(double a, Real b) { return b.owner().number(a) * b; }
inline Real operator-(Real a) { return -1.0 * a; }
inline Real square(Real a) { return a * a; }
/// Of a number that is not negative.
inline Real sqrt(Real a) { return a.owner().radical(a); }

/// a / b, for b other than zero. It can be approximated, but has no `sign`.
Real quotient(Real a, Real b);

/// a / b, where all three are in the ring and the quotient is known to have this extent.
Real exact_quotient(Real a, Real b, const Extent& extent);

/// -1, 0 or 1, exactly; but see `Reals::two_root_limbs`.
inline int sign(Real x) {
  const int evident = x.evident_sign();
  return evident != 0 || x.node->is_double() ? evident : x.owner().slow_sign(x);
}

inline Real abs(Real x) { return sign(x) < 0 ? -x : x; }

}  // namespace abut::detail
