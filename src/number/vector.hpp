#pragma once

namespace abut::detail {

/// Three numbers of any type that is wider than a double. Vec3 has the same operations.
template <class Number>
struct Vector {
  Number x;
  Number y;
  Number z;

  [[nodiscard]] const Number& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
};

template <class Number>
Vector<Number> operator+(const Vector<Number>& a, const Vector<Number>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Number>
Vector<Number> operator-(const Vector<Number>& a, const Vector<Number>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Number>
Vector<Number> operator-(const Vector<Number>& a) {
  return {-a.x, -a.y, -a.z};
}

/// Each coordinate times its own factor.
template <class Number>
Vector<Number> stretched(const Vector<Number>& factors, const Vector<Number>& a) {
  return {factors.x * a.x, factors.y * a.y, factors.z * a.z};
}

// These stay out of line: inlined, each use is a hundred instructions.
template <class Number>
[[gnu::noinline]] Vector<Number> operator*(const Number& s, const Vector<Number>& a) {
  return {s * a.x, s * a.y, s * a.z};
}

template <class Number>
[[gnu::noinline]] Number dot(const Vector<Number>& a, const Vector<Number>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Number>
[[gnu::noinline]] Vector<Number> cross(const Vector<Number>& a, const Vector<Number>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace abut::detail
