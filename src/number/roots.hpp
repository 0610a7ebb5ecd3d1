#pragma once

#include "number/polynomial.hpp"

namespace abut::detail {

class RootVisitor {
 public:
  /// x and y are freed on return, unless `Reals::keep` is called.
  virtual void visit(Real x, Real y) = 0;

 protected:
  ~RootVisitor() = default;
};

/// Visits each real ratio x : y, once and in a fixed order, at which the sum of
/// terms[i] x^i y^(size - 1 - i) is zero. The terms are in the ring, and at most nine.
/// Returns false, with no visit, if they are all zero.
bool visit_roots(const Polynomial& form, RootVisitor& visitor);

template <class Visit>
bool for_each_root(const Polynomial& form, const Visit& visit) {
  struct Adapter final : RootVisitor {
    explicit Adapter(const Visit& function) : call(function) {}
    void visit(Real x, Real y) override { call(x, y); }
    const Visit& call;
  } adapter(visit);
  return visit_roots(form, adapter);
}

}  // namespace abut::detail
