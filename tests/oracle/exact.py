"""The query format's shapes in rational arithmetic, and exact proofs about them.

Fixed-point shapes are read in raw units: the geometry does not depend on the unit of length.
A "surd" is a list of (c, q) pairs of rationals that stands for the sum of c * sqrt(q).
"""

from functools import lru_cache
from itertools import combinations, product

import gmpy2
from gmpy2 import mpq
from vectors import add, apply, cross, dot, mul, neg, quat_matrix, sub, transpose

ZERO = mpq(0)
ORIGIN = (ZERO, ZERO, ZERO)
UP = (ZERO, mpq(1), ZERO)


class Shape:
    """One of five forms, in its own frame, with an exact pose.

    polytope: `points`                  cylinder, cone: `radius`, `half`, `axis`
    capsule:  `radius`, `half`, `axis`  capsule_slab:   `radius`, `half`, `axis`, `half_thickness`

    `half` is half the length along `axis`, which is not normalised.
    """

    def __init__(self, spec, fixed):
        def number(x):
            if fixed and not (isinstance(x, int) and -(2**63) <= x < 2**63):
                raise ValueError(f"{x!r} is not a 64-bit raw value")
            return mpq(x if fixed else float(x))

        def vector(v):
            return tuple(number(x) for x in v)

        self.type = kind = spec["type"]
        self.position = vector(spec.get("position", (0, 0, 0)))
        x, y, z, w = spec.get("quat_xyzw", (0, 0, 0, 1))
        self.rotation = quat_matrix(vector(spec.get("quat_wxyz", (w, x, y, z))))
        self.radius = number(spec.get("radius", 0))
        self.half = number(spec.get("height", spec.get("length", 0))) / 2
        self.half_thickness = number(spec.get("half_thickness", 0))
        self.axis = vector(spec.get("axis", (1, 0, 0) if kind == "capsule_slab" else (0, 1, 0)))
        if min(self.radius, self.half, self.half_thickness) < 0:
            raise ValueError("a size is negative")
        if not any(self.axis) or (kind == "capsule_slab" and self.axis[1]):
            raise ValueError(f"{spec['axis']} is not an axis for a {kind}")

        self.form = "polytope"
        if kind == "point":
            self.points = (ORIGIN,)
        elif kind in ("segment", "triangle", "hull"):
            self.points = tuple(vector(p) for p in spec["points"])
        elif kind == "box":
            self.points = tuple(product(*((-e, e) for e in vector(spec["half_extents"]))))
        elif kind == "prism":
            self.points = tuple(
                (x, side * self.half_thickness, z)
                for x, z in map(vector, spec["footprint"])
                for side in (-1, 1)
            )
        elif kind == "sphere":
            self.form = "capsule"
        elif kind == "circle_slab":
            self.form, self.half = "cylinder", self.half_thickness
        elif kind in ("capsule", "cylinder", "cone", "capsule_slab"):
            self.form = kind
        else:
            raise ValueError(f"unknown shape type {kind!r}")

    def is_degenerate_triangle(self):
        if self.type != "triangle":
            return False
        p, q, r = self.points
        return not any(cross(sub(q, p), sub(r, p)))

    def support(self, direction):
        """The surd max of direction . x over the shape; `direction` is rational, of any length."""
        m = apply(transpose(self.rotation), direction)
        offset = [(dot(direction, self.position), 1)]
        if self.form == "polytope":
            return offset + [(max(dot(m, p) for p in self.points), 1)]
        inverse = 1 / dot(self.axis, self.axis)
        along = dot(m, self.axis)
        core = (self.half * abs(along), inverse)
        disc = (self.radius, dot(m, m) - along * along * inverse)
        if self.form == "capsule":
            return offset + [core, (self.radius, dot(m, m))]
        if self.form == "cylinder":
            return offset + [core, disc]
        if self.form == "capsule_slab":
            return offset + [
                core,
                (self.radius, m[0] ** 2 + m[2] ** 2),
                (self.half_thickness * abs(m[1]), 1),
            ]
        if surd_sign([disc, (-2 * self.half * along, inverse)]) > 0:
            return offset + [disc, (-self.half * along, inverse)]
        return offset + [(self.half * along, inverse)]

    def contains(self, point):
        p = apply(transpose(self.rotation), sub(point, self.position))
        if self.form == "polytope":
            return not any(nearest_in_hull([sub(v, p) for v in self.points])[0])
        if self.form == "capsule_slab":
            if abs(p[1]) > self.half_thickness:
                return False
            p = (p[0], ZERO, p[2])
        inverse = 1 / dot(self.axis, self.axis)
        along = dot(p, self.axis)
        radial2 = dot(p, p) - along * along * inverse
        if radial2 > self.radius**2:
            return False
        between_ends = along * along * inverse <= self.half**2
        if self.form == "cylinder":
            return between_ends
        if self.form == "cone":
            return (
                between_ends
                and surd_sign(
                    [
                        (2 * self.half, radial2),
                        (self.radius * along, inverse),
                        (-self.radius * self.half, 1),
                    ]
                )
                <= 0
            )
        return (
            between_ends
            or surd_sign(
                [
                    (dot(p, p) + self.half**2 - self.radius**2, 1),
                    (-2 * self.half * abs(along), inverse),
                ]
            )
            <= 0
        )


def surd_sign(surd):
    """The exact sign. Square roots whose ratios are irrational are linearly independent over Q."""
    classes = {}
    for coefficient, radicand in surd:
        if not coefficient or not radicand:
            continue
        for known in classes:
            ratio = radicand / known
            if gmpy2.is_square(ratio.numerator) and gmpy2.is_square(ratio.denominator):
                classes[known] += coefficient * mpq(
                    gmpy2.isqrt(ratio.numerator), gmpy2.isqrt(ratio.denominator)
                )
                break
        else:
            classes[mpq(radicand)] = coefficient
    precision = 256
    while any(classes.values()):
        with gmpy2.context(precision=precision):
            terms = [c * gmpy2.sqrt(gmpy2.mpfr(q)) for q, c in classes.items()]
            if abs(sum(terms)) * 2 ** (precision - 16) > sum(map(abs, terms)):
                return gmpy2.sign(sum(terms))
        precision *= 2
    return 0


def attains(a, b, direction, value):
    """Whether -h_A(-n) - h_B(n) is exactly `value` for the unit n along the rational
    `direction`."""
    return any(direction) and 0 == surd_sign(
        a.support(neg(direction)) + b.support(direction) + [(mpq(value), dot(direction, direction))]
    )


def proves_touching(a, b, direction, point):
    """A separating plane shows distance >= 0 and a common point shows distance <= 0."""
    return attains(a, b, direction, 0) and a.contains(point) and b.contains(point)


def _affine_weights(points):
    """Weights of the point of the affine hull nearest the origin; None for dependent points."""
    spans = [sub(p, points[0]) for p in points[1:]]
    rows = [[dot(e, f) for f in spans] + [-dot(e, points[0])] for e in spans]
    for i in range(len(rows)):
        if not rows[i][i]:
            return None
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [
            pivot if j == i else [x - row[i] * y for x, y in zip(row, pivot, strict=False)]
            for j, row in enumerate(rows)
        ]
    tail = [row[-1] for row in rows]
    return [1 - sum(tail, ZERO)] + tail


def combine(weights, points):
    """The sum of weights[i] * points[i] over the indices that `weights` holds."""
    total = ORIGIN
    for index, weight in weights.items():
        total = add(total, mul(weight, points[index]))
    return total


def nearest_in_hull(points):
    """The point of the convex hull nearest the origin, and its {index: weight}."""
    nearest, weights = points[0], {0: mpq(1)}
    while True:
        entering = min(range(len(points)), key=lambda i: dot(nearest, points[i]))
        if dot(nearest, points[entering]) >= dot(nearest, nearest):
            return nearest, weights
        kept = list(weights)
        for size in range(len(kept) + 1):
            for subset in combinations(kept, size):
                indices = (entering, *subset)
                trial = _affine_weights([points[i] for i in indices])
                if trial and min(trial) > 0:
                    trial = dict(zip(indices, trial, strict=False))
                    x = combine(trial, points)
                    if dot(x, x) < dot(nearest, nearest):
                        nearest, weights = x, trial


def _one_sided(normal, anchor, points):
    """The points on the plane, if no two of the others are on opposite sides of it; else None."""
    level, side, on_plane = dot(normal, anchor), 0, []
    for p in points:
        height = dot(normal, p) - level
        if not height:
            on_plane.append(p)
        elif not side:
            side = height
        elif (side > 0) != (height > 0):
            return None
    return tuple(on_plane)


@lru_cache(maxsize=16)
def hull_features(points):
    """Vertices, edges (as vertex pairs) and face normals (of either sign) of a hull of
    any dimension."""
    points = sorted(set(points))
    faces = {}
    for p, q, r in combinations(points, 3):
        normal = cross(sub(q, p), sub(r, p))
        if any(normal) and (face := _one_sided(normal, p, points)):
            faces[face] = normal
    if not faces:
        ends = sorted({points[0], points[-1]})
        return ends, [tuple(ends)] if len(ends) == 2 else [], []
    edges = set()
    for face, normal in faces.items():
        for p, q in combinations(face, 2):
            if line := _one_sided(cross(normal, sub(q, p)), p, face):
                edges.add((line[0], line[-1]))
    return sorted({p for edge in edges for p in edge}), sorted(edges), list(faces.values())
