"""Signed distance between two convex shapes, by complete enumeration in 1024-bit arithmetic.

usage: oracle.py [--fixed] [--answer] [in.jsonl] > out.jsonl

The signed distance is -min h(n) over unit n, where h is the support function of B + (-A). Each
shape is the hull of some points and parallel discs (its "pieces"), grown by a ball, so its support
is  ball + max(n.centre + radius |n x axis|).  That is smooth on the sphere of directions except at
the poles +-axis and along "ridges": circles n.e = k where two pieces tie. So a minimum of h is

  a pole, a face normal, or a crossing of a ridge of A with a ridge of B; or
  stationary along a ridge of one shape, against a vertex or a rim of the other; or
  stationary in a smooth cell: vertex-vertex, vertex-rim or rim-rim.

Every such direction is computed at full precision, with no test of whether its features are the
active ones, and the true h is evaluated there: a spurious candidate can never win wrongly. Doubles
serve only to discard candidates that lose by far more than their rounding error, and to estimate
`margin` and `well_conditioned`.
"""

import argparse
import json
import sys
from fractions import Fraction
from itertools import product

import exact
import gmpy2
import numpy as np
from bodies import ACTIVE, TIE, Body, norm, real, unit
from directions import candidates
from gmpy2 import mpfr, mpq
from polynomials import NOISE
from vectors import add, dot, mix, mul, neg, sub

SAME_DIRECTION = 1e-20  # candidates this close are one direction
SHORTLIST = 1e-13  # candidates this close to the best in doubles are evaluated in full
PROBE_ANGLE = 1e-3  # a well-conditioned normal beats every direction this far from it ...
PROBE_LOSS = 1e-9  # ... by this much

RAW_ONE = 2**32
RAW_MAX = 2**63 - 1


class Solution:
    """The optimum for two `exact.Shape`s.

    distance, normal  the maximum, and a direction that attains it
    scale             the bounding radii plus the distance between the positions
    unique            no other candidate direction comes within TIE * scale of the maximum
    family            the simplest candidate family that attains the maximum
    """

    def __init__(self, a, b):
        self.a, self.b = a, b
        self._bodies = minus_a, plus_b = Body(a), Body(b)
        offset = real(sub(b.position, a.position))
        self.scale = minus_a.bounding_radius() + plus_b.bounding_radius() + norm(offset)
        self._length = self.scale or mpfr(1)
        minus_a.place([neg(real(row)) for row in a.rotation], offset, 1 / self._length)
        plus_b.place([real(row) for row in b.rotation], real(exact.ORIGIN), 1 / self._length)

        found = [
            (family, unit(n))
            for family, directions in candidates(minus_a, plus_b)
            for n in directions
            if dot(n, n) > NOISE
        ]
        rough = np.array([n for _, n in found], float)
        self._directions = np.stack([rough, -rough], axis=1).reshape(-1, 3)
        self._values = self._rough_support(self._directions)

        finalists = []
        for index in np.flatnonzero(self._values <= self._values.min() + SHORTLIST):
            family, n = found[index // 2]
            n = neg(n) if index % 2 else n
            finalists.append((minus_a.support(n) + plus_b.support(n), family, n))
        self._least = min(value for value, _, _ in finalists)
        winners = [(family, n) for value, family, n in finalists if value <= self._least + TIE]
        self.family = winners[0][0]
        # Near a smooth optimum, a loss of TIE would allow an error of sqrt(TIE) in the direction.
        self.normal = next(n for value, _, n in finalists if value <= self._least + TIE**2)
        self.unique = all(norm(sub(n, self.normal)) < SAME_DIRECTION for _, n in winners)
        self.distance = -self._least * self._length

    def _rough_support(self, directions):
        return sum(body.rough_support(directions) for body in self._bodies)

    def _probe(self, n, angle, count):
        """The least support at `angle` from n: around a ring, along each ridge, and
        toward each pole."""
        u = np.cross(n, np.eye(3)[np.argmin(abs(n))])
        u /= np.linalg.norm(u)
        turns = np.linspace(0, np.pi, count, endpoint=False)
        pivots = [np.outer(np.cos(turns), u) + np.outer(np.sin(turns), np.cross(n, u))]
        for body in self._bodies:
            pivots.append(np.array([ridge.axis for ridge in body.ridges], float).reshape(-1, 3))
            if body.axis:
                pivots.append(np.cross(n, np.array([body.axis], float)))
        pivots = np.concatenate(pivots)
        pivots = pivots[np.linalg.norm(np.cross(pivots, n), axis=1) > angle]
        pivots /= np.linalg.norm(pivots, axis=1)[:, None]
        tangents = np.cross(pivots, n)
        steps = (angle / np.linalg.norm(tangents, axis=1))[:, None]
        centres = n + (1 - np.cos(steps)) * np.cross(pivots, tangents)
        sweeps = np.sin(steps) * tangents
        return self._rough_support(np.concatenate([centres + sweeps, centres - sweeps])).min()

    def _rivals(self):
        """Indices of the candidates farther than PROBE_ANGLE from the normal, best first."""
        apart = (
            np.linalg.norm(self._directions - np.array(self.normal, float), axis=1) > PROBE_ANGLE
        )
        order = np.argsort(self._values)
        return order[apart[order]]

    def well_conditioned(self):
        floor = float(self._least) + PROBE_LOSS
        return bool(
            self.unique
            and self._values[self._rivals()[0]] > floor
            and self._probe(np.array(self.normal, float), PROBE_ANGLE, 256) > floor
        )

    def margin(self):
        """The loss at the second-best local optimum, estimated in doubles; None if there
        is none."""
        if not self.unique:
            return 0.0
        for index in self._rivals():
            if self._probe(self._directions[index], 1e-5, 32) >= self._values[index] - 1e-15:
                return max(0.0, float((self._values[index] - self._least) * self._length))
        return None

    def witnesses(self):
        """point_a and point_b. Raises unless they exist, which is the first-order test of
        the optimum."""
        (points_a, r_a), (points_b, r_b) = (body.face(self.normal) for body in self._bodies)
        foot = mul(self._least, self.normal)
        pairs = list(product(points_a, points_b))
        gaps = [tuple(mpq(int(x * 2**400), 2**400) for x in sub(add(p, q), foot)) for p, q in pairs]
        gap, weights = exact.nearest_in_hull(gaps)
        if norm(real(gap)) > r_a + r_b + 1e-50:
            raise ArithmeticError("the best candidate is not a stationary point")
        on_b = exact.combine(weights, [q for _, q in pairs])
        if r_b:
            on_b = mix(1, on_b, -r_b / (r_a + r_b), gap)
        point_b = add(mul(self._length, on_b), self.b.position)
        return mix(1, point_b, self.distance, self.normal), point_b

    def compare(self, value):
        """The sign of distance - value; 0 when it is too small to tell."""
        difference = self.distance - value
        return gmpy2.sign(difference) if abs(difference) > TIE * self._length else 0

    def _rational_normal(self):
        return _simplest(mul(1 / max(map(abs, self.normal)), self.normal))

    def is_exactly(self, value):
        """Whether the distance cannot be told from `value`, and the optimal direction is a rational
        one at which the objective equals `value` in exact arithmetic."""
        return self.compare(value) == 0 and exact.attains(
            self.a, self.b, self._rational_normal(), value
        )

    def is_proven_touching(self):
        point = _simplest(sub(self.witnesses()[1], self.b.position))
        return exact.proves_touching(
            self.a, self.b, self._rational_normal(), add(point, self.b.position)
        )


def _simplest(p):
    """Nearby rationals of modest height. Only a guess: callers verify it exactly."""
    return tuple(
        mpq(Fraction(*map(int, x.as_integer_ratio())).limit_denominator(10**42)) for x in p
    )


def _round_distance(solution, undecided):
    """The raw distance, and whether it is clamped."""
    side = 1 if solution.compare(0) > 0 else -1
    beyond = side * solution.compare(side * RAW_MAX)
    if beyond == 0 and not solution.is_exactly(side * RAW_MAX):
        undecided.append("clamped")
    if beyond >= 0:
        return side * RAW_MAX, beyond > 0
    below = int(gmpy2.floor(solution.distance))
    halfway = below + mpq(1, 2)
    side = solution.compare(halfway)
    if side == 0 and not solution.is_exactly(halfway):
        undecided.append("distance")
    return below + (side > 0 or (side == 0 and below % 2)), False


def _round_normal(normal):
    return [int(gmpy2.rint(x * RAW_ONE)) for x in normal]


def expectation(solution, fixed, contact=None):
    """The `expect` object. It has an `undecided` list if some field rests on closeness
    and not on proof.

    `contact` is an optional rational (direction, point) to try as a proof of touching.
    """
    a, b = solution.a, solution.b
    if fixed and (a.is_degenerate_triangle() or b.is_degenerate_triangle()):
        return {"relation": "degenerate", "scale": float(solution.scale)}
    undecided = []
    sign = solution.compare(0)
    if sign == 0 and not (
        contact and exact.proves_touching(a, b, *contact) or solution.is_proven_touching()
    ):
        undecided.append("relation")
    expect = {"relation": ("overlapping", "touching", "separated")[sign + 1]}
    if not fixed:
        expect["distance"] = float(solution.distance) if sign else 0.0
        if solution.well_conditioned():
            expect["normal"] = [float(x) if abs(x) > ACTIVE else 0.0 for x in solution.normal]
    else:
        clamped = "distance_is_clamped" if sign > 0 else "depth_is_clamped"
        expect["distance"], expect[clamped] = _round_distance(solution, undecided)
        clearance = min(abs(gmpy2.frac(abs(x) * RAW_ONE) - 0.5) for x in solution.normal) / RAW_ONE
        if solution.unique and clearance > SAME_DIRECTION:
            expect["normal"] = _round_normal(solution.normal)
    expect["scale"] = float(solution.scale)
    if undecided:
        expect["undecided"] = undecided
    return expect


def details(solution):
    """What the oracle knows beyond `expectation`, in the input's units."""

    def digits(x):
        return format(x, ".45g")

    return {
        "distance": digits(solution.distance) if solution.compare(0) else "0",
        "normal": [digits(x) if abs(x) > ACTIVE else "0" for x in solution.normal],
        "unique": solution.unique,
        "margin": solution.margin(),
        "family": solution.family,
    }


def answer(solution, fixed):
    """An answer in the query format."""
    out = expectation(solution, fixed)
    del out["scale"]
    if fixed:
        if "distance" in out:
            out["normal"] = _round_normal(solution.normal)
        return out
    point_a, point_b = solution.witnesses()
    vectors = {
        "normal": solution.normal,
        "point_a": point_a,
        "point_b": point_b,
        "midpoint": mix(0.5, point_a, 0.5, point_b),
        "half_axis": mix(-0.5, point_a, 0.5, point_b),
    }
    return out | {
        key: [float(x) if abs(x) > 1e-250 else 0.0 for x in p] for key, p in vectors.items()
    }


def solve(query, fixed=False):
    return Solution(exact.Shape(query["a"], fixed), exact.Shape(query["b"], fixed))


def main():
    parser = argparse.ArgumentParser(description='Adds "expect" to each query.')
    parser.add_argument("--fixed", action="store_true", help="numbers are Q32.32 raw values")
    parser.add_argument(
        "--answer", action="store_true", help="write answers instead of annotated queries"
    )
    parser.add_argument("queries", nargs="?", type=argparse.FileType(), default=sys.stdin)
    args = parser.parse_args()
    for line in filter(str.strip, args.queries):
        query = json.loads(line)
        solution = solve(query, args.fixed)
        if args.answer:
            out = {"id": query.get("id")} | answer(solution, args.fixed)
        else:
            solution.witnesses()
            out = query | {
                "expect": expectation(solution, args.fixed) | {"oracle": details(solution)}
            }
        print(json.dumps(out, separators=(",", ":")))


if __name__ == "__main__":
    main()
