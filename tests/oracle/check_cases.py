#!/usr/bin/env python3
"""Judges a program by a file of reference cases. Needs only the standard library (3.10 or later).

usage: check_cases.py [--fixed] [OPTIONS] CASES.jsonl -- COMMAND...

The queries, without `expect` and `note`, go to COMMAND's standard input, and its answers are read
from its standard output. The geometry here is rational, with square roots good to 38 digits, and
shares no code with the oracle. Tolerances are fractions of each case's `scale`.
"""

import argparse
import json
import math
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

RAW_ONE = 2**32
POINT_KEYS = ("point_a", "point_b", "midpoint", "half_axis")


class Mismatch(Exception):
    """Why an answer is wrong."""


def sqrt(x):
    x = Fraction(x)
    shift = max(0, 130 - (x.numerator.bit_length() - x.denominator.bit_length()) // 2)
    return Fraction(math.isqrt((x.numerator << 2 * shift) // x.denominator), 1 << shift)


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=False))


def sub(p, q):
    return [x - y for x, y in zip(p, q, strict=False)]


def mul(s, p):
    return [s * x for x in p]


def norm(p):
    return sqrt(dot(p, p))


def excess(*gaps):
    """The length of the positive parts of some perpendicular gaps."""
    return norm([max(0, gap) for gap in gaps])


def nearest_inside_simplex(points):
    """The origin's projection on the points' span if it is strictly inside their simplex,
    else None."""
    spans = [sub(p, points[0]) for p in points[1:]]
    rows = [[dot(e, f) for f in spans] + [-dot(e, points[0])] for e in spans]
    for i in range(len(rows)):
        if not rows[i][i]:
            return None
        pivot = mul(1 / rows[i][i], rows[i])
        rows = [pivot if j == i else sub(row, mul(row[i], pivot)) for j, row in enumerate(rows)]
    weights = [row[-1] for row in rows]
    weights.insert(0, 1 - sum(weights))
    return (
        [dot(weights, column) for column in zip(*points, strict=False)]
        if min(weights) > 0
        else None
    )


def distance_to_hull(p, corners):
    """In any dimension, by the exact form of the Gilbert-Johnson-Keerthi iteration."""
    points = [sub(corner, p) for corner in corners]
    nearest, simplex = points[0], [points[0]]
    while True:
        entering = min(points, key=lambda q: dot(nearest, q))
        if dot(nearest, entering) >= dot(nearest, nearest):
            return norm(nearest)
        trials = [
            [entering, *subset]
            for size in range(len(simplex) + 1)
            for subset in combinations(simplex, size)
        ]
        for trial in trials:
            x = nearest_inside_simplex(trial)
            if x is not None and dot(x, x) < dot(nearest, nearest):
                nearest, simplex = x, trial


class Shape:
    """A shape of the query format. Fixed-point shapes are kept in raw units."""

    def __init__(self, spec, fixed):
        def number(x):
            return Fraction(x if fixed else float(x))

        def vector(v):
            return [number(x) for x in v]

        self.kind = kind = spec["type"]
        self.position = vector(spec.get("position", (0, 0, 0)))
        x, y, z, w = spec.get("quat_xyzw", (0, 0, 0, 1))
        w, x, y, z = quat = vector(spec.get("quat_wxyz", (w, x, y, z)))
        self.frame = [
            mul(1 / dot(quat, quat), image)
            for image in (
                (w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)),
                (2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)),
                (2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z),
            )
        ]
        axis = vector(spec.get("axis", (1, 0, 0) if kind == "capsule_slab" else (0, 1, 0)))
        self.axis = mul(1 / norm(axis), axis)
        self.radius = number(spec.get("radius", 0))
        self.thickness = number(spec.get("half_thickness", 0))
        self.half = (
            self.thickness
            if kind == "circle_slab"
            else number(spec.get("height", spec.get("length", 0))) / 2
        )
        self.corners = None
        if kind == "box":
            self.corners = list(product(*((-e, e) for e in vector(spec["half_extents"]))))
        elif kind == "prism":
            self.corners = [
                (x, s * self.thickness, z)
                for x, z in map(vector, spec["footprint"])
                for s in (-1, 1)
            ]
        elif kind in ("point", "segment", "triangle", "hull"):
            self.corners = [vector(p) for p in spec.get("points", [(0, 0, 0)])]

    def _split(self, p):
        """The coordinate along the axis, and the distance from the axis."""
        along = dot(p, self.axis)
        return along, norm(sub(p, mul(along, self.axis)))

    def support(self, n):
        m = [dot(image, n) for image in self.frame]
        along, radial = self._split(m)
        if self.corners:
            local = max(dot(m, p) for p in self.corners)
        elif self.kind in ("sphere", "capsule"):
            local = self.half * abs(along) + self.radius * norm(m)
        elif self.kind == "cone":
            local = max(self.half * along, self.radius * radial - self.half * along)
        elif self.kind == "capsule_slab":
            local = (
                self.half * abs(along)
                + self.radius * norm((m[0], m[2]))
                + self.thickness * abs(m[1])
            )
        else:
            local = self.half * abs(along) + self.radius * radial
        return dot(n, self.position) + local

    def distance_to(self, point):
        """Zero for a point in the shape."""
        p = [dot(image, sub(point, self.position)) for image in self.frame]
        if self.corners:
            return distance_to_hull(p, self.corners)
        if self.kind == "capsule_slab":
            along, radial = self._split((p[0], 0, p[2]))
            return excess(
                excess(abs(along) - self.half, radial) - self.radius, abs(p[1]) - self.thickness
            )
        along, radial = self._split(p)
        if self.kind in ("sphere", "capsule"):
            return excess(excess(abs(along) - self.half, radial) - self.radius)
        if self.kind == "cone":
            section = [(-self.radius, -self.half), (self.radius, -self.half), (0, self.half)]
            return distance_to_hull((radial, along), section)
        return excess(radial - self.radius, abs(along) - self.half)


def read_number(value, key, fixed):
    if type(value) is int or (type(value) is float and math.isfinite(value) and not fixed):
        return Fraction(value)
    raise Mismatch(f"{key}: {value!r} is not {'an integer' if fixed else 'a finite number'}")


def read_vector(answer, key, fixed):
    value = answer.get(key)
    if not isinstance(value, list) or len(value) != 3:
        raise Mismatch(f"{key}: {value!r} is not a list of three numbers")
    return [read_number(x, key, fixed) for x in value]


def require(what, error, tolerance):
    if abs(error) > tolerance:
        size = float(min(abs(error), Fraction(sys.float_info.max)))
        raise Mismatch(f"{what}: off by {size:.3g}, allowed {float(tolerance):.3g}")


def require_equal(what, got, expected):
    if got != expected or type(got) is not type(expected):
        raise Mismatch(f"{what}: got {got!r}, expected {expected!r}")


def check_double(case, answer, options):
    expect = case["expect"]
    scale, expected = Fraction(expect["scale"]), Fraction(expect["distance"])
    distance = read_number(answer.get("distance"), "distance", False)
    require("distance", distance - expected, options.distance_tol * scale)
    if options.strict_sign:
        require_equal(
            "sign of distance", (distance > 0) - (distance < 0), (expected > 0) - (expected < 0)
        )

    a, b = Shape(case["a"], False), Shape(case["b"], False)
    normal = read_vector(answer, "normal", False)
    require("length of normal", norm(normal) - 1, options.unit_tol)
    n = mul(1 / norm(normal), normal)
    floor_a, top_b = -a.support(mul(-1, n)), b.support(n)
    require("distance along normal", floor_a - top_b - expected, options.support_tol * scale)
    if "normal" in expect:
        require("normal", norm(sub(n, map(Fraction, expect["normal"]))), options.normal_tol)

    point_a, point_b, midpoint, half_axis = (read_vector(answer, key, False) for key in POINT_KEYS)
    largest = max(map(abs, a.position + b.position))
    ulp = Fraction(2) ** (math.frexp(largest)[1] - 53) if largest else 0
    slack = options.point_tol * scale + options.ulps * ulp
    require("point_a on A's supporting plane", dot(n, point_a) - floor_a, slack)
    require("point_b on B's supporting plane", dot(n, point_b) - top_b, slack)
    require("point_a in A", a.distance_to(point_a), slack)
    require("point_b in B", b.distance_to(point_b), slack)
    require(
        "point_a - point_b = distance * normal",
        norm(sub(sub(point_a, point_b), mul(distance, normal))),
        slack,
    )
    require(
        "midpoint",
        norm([m - (p + q) / 2 for m, p, q in zip(midpoint, point_a, point_b, strict=False)]),
        slack,
    )
    require(
        "half_axis",
        norm([h - (q - p) / 2 for h, p, q in zip(half_axis, point_a, point_b, strict=False)]),
        slack,
    )


def check_fixed(case, answer, options):
    expect = case["expect"]
    if "distance" not in expect:
        return
    clamped = "distance_is_clamped" if expect["relation"] == "separated" else "depth_is_clamped"
    require_equal("distance", answer.get("distance"), expect["distance"])
    require_equal(clamped, answer.get(clamped, False), expect.get(clamped, False))
    normal = read_vector(answer, "normal", True)
    if "normal" in expect:
        require_equal("normal", answer["normal"], expect["normal"])
        return
    # Any optimal direction will do. Rounding it costs under one raw unit of length and
    # 2^-32 of angle.
    require("length of normal", norm(normal) - RAW_ONE, 1)
    if not expect.get(clamped):
        n = mul(1 / norm(normal), normal)
        value = -Shape(case["a"], True).support(mul(-1, n)) - Shape(case["b"], True).support(n)
        require(
            "distance along normal",
            value - expect["distance"],
            options.support_tol * Fraction(expect["scale"]) + 1,
        )


def failure(case, answer, options):
    """Why the answer is wrong, or None."""
    try:
        if answer is None:
            raise Mismatch("no answer")
        if "error" in answer:
            raise Mismatch(f"error: {answer['error']}")
        require_equal("relation", answer.get("relation"), case["expect"]["relation"])
        (check_fixed if options.fixed else check_double)(case, answer, options)
    except Mismatch as mismatch:
        return str(mismatch)
    return None


def collect_answers(command, cases, timeout):
    """The answers by id, and what was wrong with the run as a whole."""
    queries = "".join(
        json.dumps({key: value for key, value in case.items() if key not in ("expect", "note")})
        + "\n"
        for case in cases
    )
    try:
        run = subprocess.run(
            command, input=queries.encode(), stdout=subprocess.PIPE, timeout=timeout
        )
        output, faults = (
            run.stdout,
            [f"the command exited with status {run.returncode}"] * bool(run.returncode),
        )
    except subprocess.TimeoutExpired as expired:
        output, faults = expired.stdout or b"", [f"the command ran past {timeout:g} seconds"]
    except OSError as error:
        output, faults = b"", [f"the command did not start: {error}"]

    places, answers, last = {case["id"]: i for i, case in enumerate(cases)}, {}, -1
    for number, line in enumerate(output.splitlines(), 1):
        try:
            answer = json.loads(line)
            place = places[answer["id"]]
        except (ValueError, KeyError, TypeError):
            faults.append(f"output line {number} is not an answer to any query")
            continue
        if place <= last:
            faults.append(f"output line {number} is repeated or out of order")
        answers.setdefault(answer["id"], answer)
        last = place
    return answers, faults


def parse_options(arguments):
    parser = argparse.ArgumentParser(
        usage="%(prog)s [--fixed] [OPTIONS] CASES.jsonl -- COMMAND...",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("cases", help="queries with `expect`, as JSON Lines")
    parser.add_argument("--fixed", action="store_true", help="the cases are in Q32.32")
    for flag, default, meaning in (
        ("--distance-tol", "1e-12", "for the distance, times scale"),
        ("--support-tol", "1e-9", "for the distance that the normal attains, times scale"),
        ("--point-tol", "1e-9", "for the points, times scale"),
        (
            "--ulps",
            "4",
            "added to the points' tolerance, in ulps of the largest position coordinate",
        ),
        ("--unit-tol", "1e-12", "for the normal's length"),
        ("--normal-tol", "1e-6", "for the normal itself, where the case gives one"),
    ):
        parser.add_argument(flag, type=Fraction, default=default, metavar="X", help=meaning)
    parser.add_argument(
        "--strict-sign", action="store_true", help="the distance's sign must match the relation"
    )
    parser.add_argument("--show", type=int, default=10, metavar="N", help="failures to print")
    parser.add_argument(
        "--timeout", type=float, default=600, metavar="SECONDS", help="for the whole command"
    )
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    options.command = arguments[split + 1 :]
    if not options.command:
        parser.error("give the command after --")
    return options


def main():
    options = parse_options(sys.argv[1:])
    with open(options.cases, encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines if line.strip()]
    answers, faults = collect_answers(options.command, cases, options.timeout)
    if not cases:
        faults.append("there are no cases")

    total, failed, reasons = Counter(), Counter(), []
    for case in cases:
        family = case["id"].split("-")[0]
        total[family] += 1
        reason = failure(case, answers.get(case["id"]), options)
        if reason:
            failed[family] += 1
            reasons.append(
                f"{case['id']}: {reason}" + (f"  [{case['note']}]" if "note" in case else "")
            )

    print(f"{'family':<12}{'passed':>8}{'failed':>8}")
    for family in total:
        print(f"{family:<12}{total[family] - failed[family]:>8}{failed[family]:>8}")
    for reason in faults[: options.show] + reasons[: options.show]:
        print("FAIL", reason)
    # A faulty run counts as one failure when no case accounts for it, so the last line
    # never hides it.
    print(f"{len(cases) - len(reasons)} passed, {len(reasons) or int(bool(faults))} failed")
    return 1 if reasons or faults else 0


if __name__ == "__main__":
    sys.exit(main())
