"""Checks the oracle, and the labels of a corpus, by an unrelated method.

usage: validate.py [--fixed] CASES.jsonl

With M = B - A, any direction gives a lower bound of the signed distance, and any polytope inside M
gives an upper bound. The polytope is grown from support points (the Gilbert-Johnson-Keerthi
iteration while the origin is outside it, then an expanding hull with exact integer predicates)
until the bounds are within TIGHT of the scale. No features are enumerated and no polynomial is
solved. The bounds stay loose where the optimum is, or nearly is, a whole circle of directions.
"""

import argparse
import heapq
import json
import sys
from collections import Counter, defaultdict
from itertools import combinations, count, product

import gmpy2
import oracle
from gmpy2 import mpfr, mpq, mpz, sqrt
from vectors import add, cross, dot, mix, mul, neg, quat_product, reject, sub

GRID = mpz(2) ** 200
TIGHT = mpfr("1e-42")
SLACK = mpfr("1e-55")
STEPS = 1200
UP = (0, 1, 0)


def unit(p):
    length = sqrt(dot(p, p))
    return mul(1 / length, p) if length > 1e-250 else (0, 0, 0)


def support_mapping(spec):
    """Direction to farthest point. Spheres and capsules count as their cores."""

    def vector(v):
        return tuple(map(mpfr, v))

    kind, position = spec["type"], vector(spec.get("position", (0, 0, 0)))
    x, y, z, w = spec.get("quat_xyzw", (0, 0, 0, 1))
    q = vector(spec.get("quat_wxyz", (w, x, y, z)))

    def turn(v):
        return mul(
            1 / sum(c * c for c in q),
            quat_product(quat_product(q, (0, *v)), (q[0], *neg(q[1:])))[1:],
        )

    axis, up = (
        turn(unit(vector(spec.get("axis", (1, 0, 0) if kind == "capsule_slab" else UP)))),
        turn(UP),
    )
    tip = mul(mpfr(spec.get("height", spec.get("length", 0))) / 2, axis)
    lift = mul(mpfr(spec.get("half_thickness", 0)), up)
    if kind == "box":
        corners = product(*((-e, e) for e in spec["half_extents"]))
    else:
        corners = [(x, 0, z) for x, z in spec.get("footprint", ())] or spec.get(
            "points", [(0, 0, 0)]
        )
    corners = [add(position, turn(vector(p))) for p in corners]
    disc_radius = 0 if kind in ("sphere", "capsule") else mpfr(spec.get("radius", 0))
    disc_axis = up if kind == "capsule_slab" else axis

    def farthest(n):
        rim = mul(disc_radius, unit(reject(n, disc_axis))) if disc_radius else (0, 0, 0)
        if kind == "cone":
            return add(position, max(tip, sub(rim, tip), key=lambda p: dot(n, p)))
        ends = mix(gmpy2.sign(dot(n, tip)), tip, gmpy2.sign(dot(n, lift)), lift)
        return add(max(corners, key=lambda p: dot(n, p)), add(rim, ends))

    return farthest


def project_origin(simplex):
    """The origin's projection on the span of 1 to 4 integer points if it is inside them,
    else None."""
    if len(simplex) == 1:
        weights = [1]
    elif len(simplex) == 2:
        p, q = simplex
        weights = [dot(q, sub(q, p)), dot(p, sub(p, q))]
    elif len(simplex) == 3:
        p, q, r = simplex
        normal = cross(sub(q, p), sub(r, p))
        weights = [dot(normal, cross(q, r)), dot(normal, cross(r, p)), dot(normal, cross(p, q))]
    else:
        p, q, r, s = simplex
        weights = [
            dot(q, cross(r, s)),
            -dot(p, cross(r, s)),
            dot(p, cross(q, s)),
            -dot(p, cross(q, r)),
        ]
    total = sum(weights)
    if not total or any(w * total < 0 for w in weights):
        return None
    return tuple(
        mpfr(sum(w * p[i] for w, p in zip(weights, simplex, strict=False))) / total
        for i in range(3)
    )


class Bracket:
    """`lower` <= signed distance <= `upper`, and the direction `normal` that gave the
    lower bound."""

    def __init__(self, case):
        self._a, self._b = support_mapping(case["a"]), support_mapping(case["b"])
        self._cell = mpfr(case["expect"]["scale"] or 1) / GRID
        self.lower, self.upper, self.normal = -gmpy2.inf(), gmpy2.inf(), None
        simplex = self._approach()
        if self._is_open():
            self._expand(self._tetrahedron(simplex))
        balls = sum(
            mpfr(case[side]["radius"])
            for side in "ab"
            if case[side]["type"] in ("sphere", "capsule")
        )
        self.lower, self.upper = self.lower * self._cell - balls, self.upper * self._cell - balls

    def _is_open(self):
        return self.upper - self.lower > TIGHT * GRID

    def _sample(self, direction):
        n = unit(tuple(map(mpfr, direction)))
        point = mul(1 / self._cell, sub(self._b(n), self._a(neg(n))))
        if -dot(n, point) > self.lower:
            self.lower, self.normal = -dot(n, point), n
        return tuple(map(mpz, point))

    def _approach(self):
        """Walks a simplex toward the origin."""
        simplex = [self._sample((1, 2, 3))]
        nearest = project_origin(simplex)
        for _ in range(STEPS):
            self.upper = sqrt(dot(nearest, nearest))
            if not self._is_open() or self.upper < 1000:
                break
            point = self._sample(neg(nearest))
            trials = [
                [point, *kept]
                for size in range(min(len(simplex), 3) + 1)
                for kept in combinations(simplex, size)
            ]
            nearest, simplex = min(
                ((x, trial) for trial in trials if (x := project_origin(trial))),
                key=lambda pair: dot(pair[0], pair[0]),
            )
        return simplex

    def _tetrahedron(self, simplex):
        """Adds the points farthest from the simplex's span. On a flat M this closes the bracket."""
        while len(simplex) < 4 and self._is_open():
            spans = [sub(p, simplex[0]) for p in simplex[1:]]
            axes = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
            across = (
                [cross(*spans)]
                if len(spans) == 2
                else [cross(spans[0], e) for e in axes]
                if spans
                else axes
            )
            found = [(self._sample(mul(s, n)), unit(n)) for n in across if any(n) for s in (1, -1)]
            simplex = simplex + [
                max(found, key=lambda pair: dot(sub(pair[0], simplex[0]), pair[1]) ** 2)[0]
            ]
        return simplex

    def _expand(self, points):
        """Pushes out the facet nearest the origin, again and again."""
        facet_of, heap, serial = {}, [], count()

        def add_facet(p, q, r):
            normal = cross(sub(q, p), sub(r, p))
            facet = ((p, q), (q, r), (r, p)), normal, dot(normal, p)
            facet_of.update(dict.fromkeys(facet[0], facet))
            heapq.heappush(heap, (facet[2] / sqrt(dot(normal, normal)), next(serial), facet))

        if not self._is_open():
            return
        for i in range(4):
            apex, p, q, r = points[i:] + points[:i]
            add_facet(
                *((p, r, q) if dot(cross(sub(q, p), sub(r, p)), sub(apex, p)) > 0 else (p, q, r))
            )
        for _ in range(STEPS):
            while facet_of.get(heap[0][2][0][0]) is not heap[0][2]:
                heapq.heappop(heap)
            depth, _, facet = heap[0]
            if depth >= 0:
                self.upper = min(self.upper, -depth)
            point = self._sample(facet[1])
            if not self._is_open() or dot(facet[1], point) <= facet[2]:
                return
            visible, horizon = [facet], []
            for edges, _, _ in visible:
                for p, q in edges:
                    beyond = facet_of[q, p]
                    if dot(beyond[1], point) <= beyond[2]:
                        horizon.append((p, q))
                    elif not any(beyond is seen for seen in visible):
                        visible.append(beyond)
            for edges, _, _ in visible:
                for edge in edges:
                    del facet_of[edge]
            for p, q in horizon:
                add_facet(p, q, point)


def review(case, fixed):
    """The tallies that one case earns. Those starting with "wrong" are disagreements."""
    expect, bracket, solution = case["expect"], Bracket(case), oracle.solve(case, fixed)
    scale = mpfr(expect["scale"] or 1)
    low, high = bracket.lower - SLACK * scale, bracket.upper + SLACK * scale
    tight = high - low < 10 * TIGHT * scale
    tallies = ["tight" if tight else "loose"]
    if not low <= solution.distance <= high:
        tallies.append("wrong distance")

    possible = {"separated": high > 0, "touching": low <= 0 <= high, "overlapping": low < 0}
    if not possible[expect["relation"]]:
        tallies.append("wrong relation")
    elif expect["relation"] != "touching" and possible["touching"]:
        tallies.append("sign open")

    if "distance" in expect:

        def rounded(x):
            if not fixed:
                return float(x)
            return int(round(mpq(x))) if x >= -oracle.RAW_MAX else -oracle.RAW_MAX

        if not rounded(low) <= expect["distance"] <= rounded(high):
            tallies.append("wrong rounding")
    if "depth_is_clamped" in expect and expect["depth_is_clamped"] not in (
        low < -oracle.RAW_MAX,
        high < -oracle.RAW_MAX,
    ):
        tallies.append("wrong clamp")

    if "normal" in expect and tight:
        one, allowed = (oracle.RAW_ONE, 0.5 + 1e-3) if fixed else (1, 1e-15)
        close = all(
            abs(x * one - y) <= allowed
            for x, y in zip(bracket.normal, expect["normal"], strict=False)
        )
        tallies.append("normals" if close else "wrong normal")
    return tallies, (high - low) / scale


def main():
    parser = argparse.ArgumentParser(description="Brackets each expected distance independently.")
    parser.add_argument("--fixed", action="store_true")
    parser.add_argument("cases", type=argparse.FileType())
    args = parser.parse_args()
    table, widest = defaultdict(Counter), defaultdict(float)
    for case in map(json.loads, args.cases):
        if case["expect"]["relation"] == "degenerate":
            continue
        family = case["id"].split("-")[0]
        tallies, width = review(case, args.fixed)
        wrong = [tally for tally in tallies if tally.startswith("wrong")]
        if wrong or "sign open" in tallies:
            print(
                f"{case['id']}: {', '.join(tallies)}; width {float(width):.1e}"
                f"  [{case.get('note')}]",
                flush=True,
            )
        table[family].update(tallies + ["disagree"] * bool(wrong))
        widest[family] = max(widest[family], float(width))
    columns = ("tight", "loose", "sign open", "normals", "disagree")
    print(f"{'family':<12}" + "".join(f"{name:>11}" for name in (*columns, "widest")))
    for family, row in table.items():
        print(
            f"{family:<12}"
            + "".join(f"{row[name]:>11}" for name in columns)
            + f"{widest[family]:>11.0e}"
        )
    return int(any(row["disagree"] for row in table.values()))


if __name__ == "__main__":
    sys.exit(main())
