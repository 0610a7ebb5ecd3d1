"""Builds pairs of shapes that touch exactly, with integer numbers throughout.

Each shape is drawn in its own frame together with a rational unit outward normal and a rational
boundary point that has it. Integer quaternions turn the two normals to face each other, a
translation makes the two points meet, and a common scale clears the denominators.
"""

import math
from collections import namedtuple
from itertools import product

from exact import ORIGIN, UP, combine
from gmpy2 import mpq
from vectors import add, apply, cross, dot, mix, mul, neg, quat_matrix, quat_product, sub, transpose

TRIPLES = [
    (3, 4, 5),
    (4, 3, 5),
    (3, 4, 5),
    (4, 3, 5),
    (5, 12, 13),
    (12, 5, 13),
    (8, 15, 17),
    (24, 7, 25),
]
LENGTH_KEYS = (
    "radius",
    "length",
    "height",
    "half_thickness",
    "half_extents",
    "points",
    "footprint",
    "position",
)
LARGEST_QUATERNION = 120
# The features that hold a line.
STRAIGHT = ("edge", "level edge", "upright edge", "straight rim", "side", "generator", "face")

Contact = namedtuple("Contact", "spec feature normal point")
Tangency = namedtuple("Tangency", "a b features normal point")


def deep_map(function, value):
    return (
        [deep_map(function, x) for x in value]
        if isinstance(value, list | tuple)
        else function(value)
    )


def leaves(value):
    return (
        [x for item in value for x in leaves(item)] if isinstance(value, list | tuple) else [value]
    )


def map_lengths(function, spec):
    return {
        key: deep_map(function, value) if key in LENGTH_KEYS else value
        for key, value in spec.items()
    }


def lengths(spec):
    return leaves([value for key, value in spec.items() if key in LENGTH_KEYS])


def primitive(vector):
    """The shortest integer vector in the direction of a rational one."""
    denominator = math.lcm(*(int(mpq(x).denominator) for x in vector))
    whole = [int(x * denominator) for x in vector]
    return [x // math.gcd(*whole) for x in whole]


def small_quaternion(rng, bound=2):
    while not any(q := [rng.randint(-bound, bound) for _ in range(4)]):
        pass
    return primitive(q)


def rotation(q):
    return quat_matrix([mpq(x) for x in q])


def _size(rng):
    return mpq(rng.randint(2, 12), 8)


def _sign(rng):
    return rng.choice((-1, 1))


def _within(rng):
    """A place on [-1, 1], now and then an end."""
    return mpq(rng.choice((-4, -3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3, 4)), 4)


def _acute(rng):
    x, y, h = rng.choice(TRIPLES)
    return mpq(x, h), mpq(y, h)


def _level_direction(rng):
    """A rational unit vector in the XZ plane."""
    x, z = _acute(rng) if rng.random() < 0.5 else rng.choice(((mpq(1), mpq(0)), (mpq(0), mpq(1))))
    return (x * _sign(rng), mpq(0), z * _sign(rng))


def _frame(rng):
    """A rational orthonormal frame whose second vector serves as an axis."""
    return transpose(rotation(small_quaternion(rng) if rng.random() < 0.3 else (1, 0, 0, 0)))


def _blend(rng, points):
    """A dyadic convex combination, now and then on the boundary."""
    weights = {}
    for index in list(range(len(points))) * (rng.random() < 0.75):
        weights[index] = mpq(1, 8)
    while sum(weights.values()) < 1:
        index = rng.randrange(len(points))
        weights[index] = weights.get(index, 0) + mpq(1, 8)
    return combine(weights, points)


def _lattice_points(rng, count, on_plane, normal, u, v):
    """`on_plane` points on a plane with the given normal, and the rest strictly behind it."""
    top = mul(_size(rng), normal)
    points = set()
    while len(points) < count:
        depth = 0 if len(points) < on_plane else _size(rng)
        points.add(
            add(
                mix(1, top, -depth, normal),
                mix(mpq(rng.randint(-5, 5), 4), u, mpq(rng.randint(-5, 5), 4), v),
            )
        )
    points = sorted(points)
    rng.shuffle(points)
    return points, [p for p in points if dot(p, normal) == dot(top, normal)]


def _polytope(rng, kind):
    count = {"segment": 2, "triangle": 3}.get(kind) or rng.randint(5, 10)
    on_plane = rng.choice(
        {"segment": (1, 2, 2), "triangle": (1, 2, 2, 3)}.get(kind, (1, 2, 2, 3, 4))
    )
    u, normal, v = _frame(rng)
    points, support = _lattice_points(rng, count, on_plane, normal, u, v)
    feature = ("vertex", "edge", "face", "face")[on_plane - 1]
    return Contact({"points": points}, feature, normal, _blend(rng, support))


def _box(rng):
    feature = rng.choice(("face", "edge", "edge", "vertex"))
    normal = {
        "face": [mpq(1), 0, 0],
        "edge": [*_acute(rng), 0],
        "vertex": rng.choice(([mpq(x, 3) for x in (1, 2, 2)], [mpq(x, 7) for x in (2, 3, 6)])),
    }[feature]
    rng.shuffle(normal)
    normal = tuple(mpq(x) * _sign(rng) for x in normal)
    extents = [_size(rng) for _ in range(3)]
    point = tuple(
        e * ((n > 0) - (n < 0) if n else _within(rng))
        for e, n in zip(extents, normal, strict=False)
    )
    return Contact({"half_extents": extents}, feature, normal, point)


def convex_outline(points):
    """The strict corners of the hull of (x, z) points, in boundary order."""

    def chain(ordered):
        out = []
        for x, z in ordered:
            while len(out) > 1 and (
                (out[-1][0] - out[-2][0]) * (z - out[-2][1])
                <= (out[-1][1] - out[-2][1]) * (x - out[-2][0])
            ):
                out.pop()
            out.append((x, z))
        return out[:-1]

    points = sorted(set(points))
    return chain(points) + chain(points[::-1])


def _extruded(rng, axis, half, outward, on_outline, on_cap):
    """The feature, normal and point on a flat shape extruded along `axis`."""
    up = mul(_sign(rng), axis)
    feature = rng.choice(("cap", "side", "rim", "rim"))
    if feature == "cap":
        return feature, up, mix(1, on_cap, half, up)
    if feature == "side":
        return feature, outward, mix(1, on_outline, half * _within(rng), up)
    cos, sin = _acute(rng)
    return feature, mix(cos, outward, sin, up), mix(1, on_outline, half, up)


def _prism(rng):
    outward, half = _level_direction(rng), _size(rng)
    outline = []
    while len(outline) < 3:
        points, support = _lattice_points(
            rng, rng.randint(4, 8), rng.choice((1, 2, 2)), outward, cross(UP, outward), ORIGIN
        )
        outline = convex_outline([(x, z) for x, _, z in points])
    feature, normal, point = _extruded(
        rng, UP, half, outward, _blend(rng, support), _blend(rng, points)
    )
    names = {
        "side": ("upright edge", "side"),
        "rim": ("vertex", "level edge"),
        "cap": ("cap", "cap"),
    }
    spec = {"footprint": outline[:: _sign(rng)], "half_thickness": half}
    return Contact(spec, names[feature][len(support) - 1], normal, point)


def _capsule_slab(rng, radius):
    axis, outward, reach, half = (
        _level_direction(rng),
        _level_direction(rng),
        _size(rng),
        _size(rng),
    )
    if rng.random() < 0.25:
        outward = mul(_sign(rng), cross(UP, axis))
    lean = dot(axis, outward)
    centre = mul(reach * ((lean > 0) - (lean < 0) if lean else _within(rng)), axis)
    feature, normal, point = _extruded(
        rng,
        UP,
        half,
        outward,
        mix(1, centre, radius, outward),
        mix(_within(rng), centre, radius * _within(rng), outward),
    )
    spec = {"radius": radius, "length": 2 * reach, "half_thickness": half, "axis": primitive(axis)}
    return Contact(
        spec, feature if lean or feature == "cap" else "straight " + feature, normal, point
    )


def _round(rng, kind, radius):
    u, axis, v = transpose(rotation((1, 0, 0, 0))) if kind == "circle_slab" else _frame(rng)
    x, _, z = _level_direction(rng)
    outward, half = mix(x, u, z, v), _size(rng)
    rim = mul(radius, outward)
    if kind in ("cylinder", "circle_slab"):
        spec = (
            {"half_thickness": half}
            if kind == "circle_slab"
            else {"height": 2 * half, "axis": primitive(axis)}
        )
        return Contact(
            {"radius": radius} | spec,
            *_extruded(rng, axis, half, outward, rim, mul(_within(rng), rim)),
        )
    if kind == "capsule":
        spec = {"radius": radius, "length": 2 * half, "axis": primitive(axis)}
        if rng.random() < 0.6:
            return Contact(spec, "side", outward, mix(1, rim, half * _within(rng), axis))
        (cos, sin), end = _acute(rng), mul(_sign(rng), axis)
        normal = mix(cos, outward, sin, end)
        return Contact(spec, "end", normal, mix(half, end, radius, normal))
    feature = rng.choice(("base", "rim", "rim", "generator", "generator", "apex"))
    cos, sin = _acute(rng)
    if feature == "generator":
        cos, sin = (cos, sin) if radius else (1, 0)
        half = radius * cos / sin / 2 if radius else half
        normal = mix(cos, outward, sin, axis)
        point = _blend(rng, [mix(1, rim, -half, axis), mul(half, axis)])
    elif feature == "base":
        normal, point = neg(axis), mix(_within(rng), rim, -half, axis)
    elif feature == "rim":
        normal = outward if rng.random() < 0.3 else mix(cos, outward, -sin, axis)
        point = mix(1, rim, -half, axis)
    else:
        normal = mix(cos, outward, sin, axis) if 2 * half * sin >= radius * cos else axis
        point = mul(half, axis)
    return Contact(
        {"radius": radius, "height": 2 * half, "axis": primitive(axis)}, feature, normal, point
    )


def _contact(rng, kind):
    radius = _size(rng) if rng.random() < 0.95 else mpq(0)
    if kind in ("point", "sphere"):
        normal = apply(rotation(small_quaternion(rng)), UP)
        spec = {"radius": radius} if kind == "sphere" else {}
        return Contact(
            spec, "surface" if spec else "itself", normal, mul(spec.get("radius", 0), normal)
        )
    if kind in ("segment", "triangle", "hull"):
        return _polytope(rng, kind)
    if kind == "box":
        return _box(rng)
    if kind == "prism":
        return _prism(rng)
    return _capsule_slab(rng, radius) if kind == "capsule_slab" else _round(rng, kind, radius)


def _quaternion_between(rng, source, target):
    """One of the smaller integer quaternions that take one rational unit vector to another."""
    if any(add(source, target)):
        swing = (1 + dot(source, target), *cross(source, target))
    else:
        swing = (0, *(cross(source, UP) if any(cross(source, UP)) else (1, 0, 0)))
    options = {
        tuple(primitive(quat_product(swing, (w, *mul(s, primitive(source))))))
        for w, s in product(range(-7, 8), range(4))
        if w or s
    }
    return list(rng.choice(sorted(options, key=lambda q: (sum(x * x for x in q), q))[:8]))


def build(rng, kind_a, kind_b, bits, rim_against=None):
    """A Tangency whose lengths are integers below 2^bits. Its normal points from b toward a.

    With `rim_against`, one shape touches with a circular rim and the other with one of
    those features.
    """
    while True:
        a, b = _contact(rng, kind_a), _contact(rng, kind_b)
        if rim_against and not any(
            p.feature == "rim" and q.feature in rim_against for p, q in ((a, b), (b, a))
        ):
            continue
        quat_b = [1, 0, 0, 0] if rng.random() < 0.4 else small_quaternion(rng)
        normal = apply(rotation(quat_b), b.normal)
        quat_a = _quaternion_between(rng, a.normal, neg(normal))
        position_b = tuple(mpq(rng.randint(1, 16) * _sign(rng), 8) for _ in range(3))
        point = add(position_b, apply(rotation(quat_b), b.point))
        position_a = sub(point, apply(rotation(quat_a), a.point))
        specs = [
            {"type": kind_a} | a.spec | {"position": position_a, "quat_wxyz": quat_a},
            {"type": kind_b} | b.spec | {"position": position_b, "quat_wxyz": quat_b},
        ]
        numbers = lengths(specs[0]) + lengths(specs[1])
        scale = math.lcm(*(int(mpq(x).denominator) for x in numbers))
        if max(map(abs, quat_a)) <= LARGEST_QUATERNION and scale * max(map(abs, numbers)) < 2**bits:
            whole = [map_lengths(lambda x, scale=scale: int(x * scale), spec) for spec in specs]
            return Tangency(*whole, (a.feature, b.feature), normal, mul(scale, point))
