#pragma once

#include "number/polynomial.hpp"

namespace abut::detail {

class RootVisitor {
 public:
  /// x and y are freed on return, unless `Reals::keep` is called.
  virtual void visit(Real x, Real y) = 0;
  /// Whether roots that are hard to tell apart are worth it. x or y is `Reals::unknown`.
  virtual bool may_matter(Real x, Real y) = 0;

 protected:
  ~RootVisitor() = default;
};

/// Visits each real ratio x : y, once and in a fixed order, at which the sum of
/// terms[i] x^i y^(size - 1 - i) is zero. The terms are in the ring, and at most nine.
/// It may pass over those that do not matter.
/// Returns false, with no visit, if they are all zero.
bool visit_roots(const Polynomial& form, RootVisitor& visitor);

template <class Visit, class MayMatter>
bool for_each_root(const Polynomial& form, const Visit& visit, const MayMatter& may_matter) {
  struct Adapter final : RootVisitor {
    Adapter(const Visit& first, const MayMatter& second) : call(first), ask(second) {}
    void visit(Real x, Real y) override { call(x, y); }
    bool may_matter(Real x, Real y) override { return ask(x, y); }
    const Visit& call;
    const MayMatter& ask;
  } adapter(visit, may_matter);
  return visit_roots(form, adapter);
}

template <class Visit>
bool for_each_root(const Polynomial& form, const Visit& visit) {
  return for_each_root(form, visit, [](Real /*x*/, Real /*y*/) { return true; });
}

}  // namespace abut::detail
