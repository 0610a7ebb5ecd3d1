#include "number/polynomial.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "number/residues.hpp"

namespace abut::detail {
namespace {

std::span<Real> zeros(std::size_t count, Reals& reals) {
  return reals.memory().filled(count, reals.zero());
}

std::span<Real> padded(const Polynomial& p, std::size_t count, Reals& reals) {
  const std::span<Real> terms = zeros(std::max(count, p.size()), reals);
  std::ranges::copy(p.terms, terms.begin());
  return terms;
}

Real power(Real base, std::size_t exponent) {
  Real result = base.owner().number(1);
  for (std::size_t i = 0; i < exponent; ++i) result = result * base;
  return result;
}

/// Divides lead(q)^(1 + degree of p - degree of q) * p by q, which needs no fractions.
/// The remainder is in the result's lowest terms; above it, term i is the quotient's divided by
/// lead(q)^i.
std::span<Real> pseudo_divide(const Polynomial& p, const Polynomial& q) {
  const Real lead = q.terms.back();
  const std::span<Real> rest = padded(p, 0, lead.owner());
  for (std::size_t shift = p.size() - q.size() + 1; shift-- > 0;) {
    const std::size_t top = shift + q.size() - 1;
    for (std::size_t i = 0; i < top; ++i) {
      rest[i] = lead * rest[i];
      if (i >= shift) rest[i] = rest[i] - rest[top] * q.terms[i - shift];
    }
  }
  return rest;
}

/// The extents of the subresultants of two polynomials. The coefficients of the one of degree j are
/// determinants, with deg q - j rows from p and deg p - j rows from q.
class SubresultantExtents {
 public:
  SubresultantExtents(const Polynomial& p, const Polynomial& q) : polynomials_{p, q} {}

  Extent of_degree(std::size_t degree) {
    if (!std::exchange(is_measured_, true))
      rows_ = {row_of(polynomials_[0]), row_of(polynomials_[1])};
    Extent whole;
    for (std::size_t i = 0; i < 2; ++i) {
      const auto count = static_cast<std::int64_t>(polynomials_[1 - i].size() - 1 - degree);
      whole = {whole.low + count * rows_[i].low, whole.high + count * rows_[i].high};
    }
    return whole;
  }

 private:
  static Extent row_of(const Polynomial& p) {
    const auto [low, high] = extent_of(p.terms);
    return {low, high + static_cast<std::int64_t>(std::bit_width(p.size()))};
  }

  std::array<Polynomial, 2> polynomials_;
  std::array<Extent, 2> rows_;
  bool is_measured_ = false;
};

}  // namespace

Polynomial Polynomial::of(std::initializer_list<Real> terms) {
  return {padded({{terms.begin(), terms.size()}}, 0, terms.begin()->owner())};
}

Real Polynomial::operator()(Real x) const {
  Real value = x.owner().zero();
  for (std::size_t i = size(); i-- > 0;) value = value * x + terms[i];
  return value;
}

Polynomial operator+(const Polynomial& p, const Polynomial& q) {
  if (q.terms.empty()) return p;
  const std::span<Real> sum = padded(p, q.size(), q.terms[0].owner());
  for (std::size_t i = 0; i < q.size(); ++i) sum[i] = sum[i] + q.terms[i];
  return {sum};
}

Polynomial operator-(const Polynomial& p, const Polynomial& q) {
  if (q.terms.empty()) return p;
  const std::span<Real> difference = padded(p, q.size(), q.terms[0].owner());
  for (std::size_t i = 0; i < q.size(); ++i) difference[i] = difference[i] - q.terms[i];
  return {difference};
}

Polynomial operator*(const Polynomial& p, const Polynomial& q) {
  if (p.terms.empty() || q.terms.empty()) return {};
  const std::span<Real> product = zeros(p.size() + q.size() - 1, p.terms[0].owner());
  for (std::size_t i = 0; i < p.size(); ++i) {
    for (std::size_t j = 0; j < q.size(); ++j) {
      product[i + j] = product[i + j] + p.terms[i] * q.terms[j];
    }
  }
  return {product};
}

Polynomial operator*(Real factor, const Polynomial& p) { return Polynomial{{&factor, 1}} * p; }

Polynomial trimmed(Polynomial p) {
  while (!p.terms.empty() && sign(p.terms.back()) == 0) p.terms = p.terms.first(p.size() - 1);
  return p;
}

// The subresultant sequence of Collins and Brown: each remainder has a known factor, and dividing
// it out keeps the coefficients' growth linear.
Polynomial common_divisor(Polynomial p, Polynomial q) {
  p = trimmed(p);
  q = trimmed(q);
  if (p.size() < q.size()) std::swap(p, q);
  if (q.terms.empty()) return p;
  SubresultantExtents extents(p, q);
  const auto divide = [&](Real a, Real b, std::size_t degree) {
    return b.is(1) ? a : exact_quotient(a, b, extents.of_degree(degree));
  };
  Real lead = q.terms[0].owner().number(1);
  Real scale = lead;
  while (q.size() > 1) {
    const std::size_t drop = p.size() - q.size();
    const std::span<Real> rest = pseudo_divide(p, q).first(q.size() - 1);
    if (rest.size() == 1 && rest[0].evident_sign() != 0) return {rest};
    const Real factor = lead * power(scale, drop);
    for (Real& term : rest) term = divide(term, factor, rest.size() - 1);
    const Polynomial remainder = trimmed({rest});
    if (remainder.terms.empty()) break;
    p = std::exchange(q, remainder);
    lead = p.terms.back();
    if (drop > 0) scale = divide(power(lead, drop), power(scale, drop - 1), p.size() - 1);
  }
  return q;
}

Polynomial pseudo_quotient(const Polynomial& p, const Polynomial& divisor) {
  const std::span<Real> terms = pseudo_divide(p, divisor).subspan(divisor.size() - 1);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[i] = terms[i] * power(divisor.terms.back(), i);
  }
  return {terms};
}

Polynomial square_free(const Polynomial& p) {
  if (p.size() <= 2) return p;
  const std::span<Real> slope = zeros(p.size() - 1, p.terms[0].owner());
  for (std::size_t i = 1; i < p.size(); ++i) slope[i - 1] = static_cast<double>(i) * p.terms[i];
  const Polynomial repeated = common_divisor(p, {slope});
  return repeated.size() == 1 ? p : pseudo_quotient(p, repeated);
}

}  // namespace abut::detail
