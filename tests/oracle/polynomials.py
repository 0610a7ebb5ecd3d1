"""Polynomials in 1024-bit arithmetic, as coefficient lists with the highest power first."""

import gmpy2
from gmpy2 import mpfr

gmpy2.get_context().precision = 1024

NOISE = mpfr(2) ** -960  # rounding noise in a polynomial's value


def poly_mul(p, q):
    out = [0] * (len(p) + len(q) - 1)
    for i, x in enumerate(p):
        for j, y in enumerate(q):
            out[i + j] += x * y
    return out


def poly_square(p):
    return poly_mul(p, p)


def poly_mix(s, p, t, q):
    return [s * x + t * y for x, y in zip(p, q, strict=True)]


def horner(p, x):
    value = p[0]
    for coefficient in p[1:]:
        value = value * x + coefficient
    return value


def derivative(p):
    return [c * (len(p) - 1 - i) for i, c in enumerate(p[:-1])]


def _roots_and_turns(p):
    """The roots of p and of p' in [-1, 1].

    Between neighbouring roots of p' and p'', p is monotone and of one convexity, so Newton's method
    converges from the end where p p'' > 0. A multiple root shows up as a root of p' where
    p vanishes.
    """
    if len(p) < 2:
        return [], []
    slope = derivative(p)
    turns, inflections = _roots_and_turns(slope)
    knots = sorted({mpfr(-1), mpfr(1), *turns, *inflections})
    values = [horner(p, x) for x in knots]
    roots = [x for x, value in zip(knots, values, strict=False) if abs(value) <= NOISE]
    for low, high, at_low, at_high in zip(knots, knots[1:], values, values[1:], strict=False):
        if at_low * at_high < 0 and min(abs(at_low), abs(at_high)) > NOISE:
            steeper_at_low = abs(horner(slope, low)) > abs(horner(slope, high))
            x, value = (low, at_low) if steeper_at_low else (high, at_high)
            for _ in range(10000):
                x -= value / horner(slope, x)
                value = horner(p, x)
                if abs(value) <= NOISE:
                    break
            else:
                raise ArithmeticError("Newton's method did not converge")
            roots.append(x)
    return roots, turns


def projective_roots(form):
    """The real roots (x, y) of a binary form. A form that is identically zero gives a few
    samples."""
    return [(t, 1) for t in _roots_and_turns(form)[0]] + [
        (1, t) for t in _roots_and_turns(form[::-1])[0]
    ]


# A circle's rational parametrisation: (cos, sin) = (COS, SIN) / WEIGHT, as forms in (x, y).
COS, SIN, WEIGHT = [1, 0, -1], [0, 2, 0], [1, 0, 1]


def cos_sin(x, y):
    weight = x * x + y * y
    return (x * x - y * y) / weight, 2 * x * y / weight
