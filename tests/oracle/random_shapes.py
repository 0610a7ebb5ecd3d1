"""The seeded numbers and shapes that make_cases.py places."""

import math
import random
from itertools import combinations_with_replacement

from gmpy2 import mpq
from oracle import RAW_ONE
from tangency import convex_outline, map_lengths
from vectors import add, mix

TYPES = (
    "point",
    "segment",
    "triangle",
    "hull",
    "sphere",
    "box",
    "capsule",
    "cylinder",
    "cone",
    "circle_slab",
    "capsule_slab",
    "prism",
)
SOLIDS = TYPES[3:]
UPRIGHT = ("circle_slab", "capsule_slab", "prism")
RIMMED = ("cylinder", "cone", "circle_slab", "capsule_slab")
ALL_PAIRS = list(combinations_with_replacement(TYPES, 2))
KEY_PAIRS = [
    ("box", "cylinder"),
    ("triangle", "cylinder"),
    ("triangle", "circle_slab"),
    ("triangle", "capsule_slab"),
    ("capsule", "cylinder"),
    ("cylinder", "cylinder"),
    ("triangle", "cone"),
    ("sphere", "prism"),
    ("capsule", "prism"),
    ("cylinder", "prism"),
    ("cone", "prism"),
]
# The pairs that lead to the polynomials of degree 8.
CURVED_PAIRS = [
    ("cylinder", "cylinder"),
    ("cylinder", "cone"),
    ("cone", "cone"),
    ("cylinder", "capsule_slab"),
]


class RandomShapes:
    """Draws shapes in real units, and encodes them as doubles or raw values."""

    def __init__(self, seed, fixed):
        self.rng = random.Random(f"{seed}/{fixed}")
        self.fixed = fixed

    # -- Numbers ------------------------------------------------------------------------------

    def native(self, x):
        """The nearest number of the format to x, which is already in the format's unit."""
        return int(round(mpq(x))) if self.fixed else float(x)

    def encode(self, spec):
        """Real units to the format's. Integer directions and quaternions keep their exact
        ratios."""

        def convert(x):
            return self.native(mpq(x) * (RAW_ONE if self.fixed else 1))

        return map_lengths(convert, spec) | {
            key: [convert(x) for x in spec[key]] for key in ("axis", "quat_wxyz") if key in spec
        }

    def step(self, x, count):
        """x moved by `count` ulps or raw units."""
        return (
            x + count
            if self.fixed
            else math.nextafter(x, math.copysign(math.inf, count), steps=abs(count))
        )

    def uniform(self, low, high):
        return round(self.rng.uniform(low, high), 4)

    def direction(self, dimension=3):
        v = [self.rng.gauss(0, 1) for _ in range(dimension)]
        return [round(x / math.hypot(*v), 5) for x in v]

    def pairs(self, count):
        """Every pair as often as fits in 60% of the count, then the key pairs; either way round."""
        rounds = max(int(0.6 * count / len(ALL_PAIRS)), count >= len(ALL_PAIRS))
        chosen = ALL_PAIRS * rounds or self.rng.sample(ALL_PAIRS, count // 2)
        favoured = KEY_PAIRS * 2 + CURVED_PAIRS
        self.rng.shuffle(favoured)
        chosen += (favoured * count)[: count - len(chosen)]
        self.rng.shuffle(chosen)
        return [pair[:: self.rng.choice((1, -1))] for pair in chosen]

    # -- Shapes, in real units ----------------------------------------------------------------

    def _dimensions(self, kind, size):
        names = {
            "sphere": ["radius"],
            "capsule": ["radius", "length"],
            "cylinder": ["radius", "height"],
            "cone": ["radius", "height"],
            "circle_slab": ["radius", "half_thickness"],
            "capsule_slab": ["radius", "length", "half_thickness"],
            "prism": ["half_thickness"],
        }
        spec = {"type": kind} | {
            name: size() * (2 if name in ("length", "height") else 1)
            for name in names.get(kind, [])
        }
        if kind == "box":
            spec["half_extents"] = [size() for _ in range(3)]
        return spec

    def generic_shape(self, kind):
        rng = self.rng
        spec = self._dimensions(kind, lambda: self.uniform(0.2, 1.2))
        if kind in ("segment", "triangle", "hull"):
            count = {"segment": 2, "triangle": 3}.get(kind) or rng.choice(
                (4, 5, 6, 7, 8, 8, 10, 12, 16, 30)
            )
            spec["points"] = [[self.uniform(-1.2, 1.2) for _ in range(3)] for _ in range(count)]
        elif kind == "prism":
            corners = [
                (rng.randint(-300, 300) / 256, rng.randint(-300, 300) / 256)
                for _ in range(rng.randint(4, 12))
            ]
            spec["footprint"] = convex_outline(corners)[:: rng.choice((1, -1))]
        elif kind in ("capsule", "cylinder", "cone") and rng.random() < 0.5:
            spec["axis"] = self.direction()
        elif kind == "capsule_slab" and rng.random() < 0.7:
            x, z = self.direction(2)
            spec["axis"] = [x, 0, z]
        if kind in UPRIGHT and rng.random() < 0.5:
            w, y = self.direction(2)
            spec["quat_wxyz"] = [w, 0, y, 0]
        elif rng.random() < 0.9:
            spec["quat_wxyz"] = self.direction(4)
        return spec

    def lattice_shape(self, kind):
        """Sizes in quarters, and features along the frame's axes, so that coincidences
        are common."""
        rng = self.rng

        def size():
            return rng.randint(1, 5) / 4

        spec = self._dimensions(kind, size)
        s, t = size(), size()
        outline = rng.choice(
            (
                [(-s, -t), (s, -t), (s, t), (-s, t)],
                [(-s, -t), (2 * s, -t), (-s, 2 * t)],
                [(-s, 0), (0, -t), (s, 0), (0, t)],
                [(-2 * s, 0), (-s, -t), (s, -t), (2 * s, 0), (s, t), (-s, t)],
            )
        )
        if kind == "segment":
            spec["points"] = rng.choice(([[0, -s, 0], [0, t, 0]], [[-s, 0, 0], [t, 0, 0]]))
        elif kind == "triangle":
            spec["points"] = rng.choice(
                (
                    [[-s, 0, -t], [2 * s, 0, -t], [-s, 0, 2 * t]],
                    [[-s, -t, 0], [2 * s, -t, 0], [-s, 2 * t, 0]],
                    [[-s, 0, -t], [s, 0, -t], [0, 0, 2 * t]],
                )
            )
        elif kind == "hull":
            base = [[x, -s, z] for x, z in outline]
            spec["points"] = base + rng.choice(
                ([[0, t, 0]], [[x / 2, t, z / 2] for x, z in outline])
            )
        elif kind == "prism":
            spec["footprint"] = outline[:: rng.choice((1, -1))]
        elif kind == "cone" and rng.random() < 0.4:
            spec["axis"] = [0, -1, 0]
        return spec

    def degenerate_shape(self, kind):
        """A shape with a collapsed, extreme or redundant description, and what was done to it."""
        rng, spec = self.rng, self.generic_shape(kind)
        if kind == "point":
            return spec, "point"
        if "points" in spec:
            return self._degenerate_points(spec)
        if kind == "prism" and rng.random() < 0.7:
            corners = spec["footprint"]
            how = rng.choice(("repeated", "collinear", "repeated and collinear", "two-point"))
            outline = corners[:2] if how == "two-point" else []
            for p, q in zip(corners, corners[1:] + corners[:1], strict=False):
                outline += (
                    [p] * (how != "two-point") * (rng.randint(1, 2) if "repeated" in how else 1)
                )
                if "collinear" in how and rng.random() < 0.6:
                    outline.append(((p[0] + q[0]) / 2, (p[1] + q[1]) / 2))
            return spec | {"footprint": outline + outline[: how == "repeated"]}, how + " footprint"
        # Heights and thicknesses stay positive in fixed point.
        if kind == "box":
            factor = 1e-6 if self.fixed else rng.choice((0, 1e-6))
            thin = rng.sample(range(3), rng.randint(1, 2))
            spec["half_extents"] = [
                e * factor if i in thin else e for i, e in enumerate(spec["half_extents"])
            ]
            return spec, f"{len(thin)} extents times {factor}"
        keys = [key for key in ("radius", "length", "height", "half_thickness") if key in spec]
        chosen = rng.sample(keys, 1 if rng.random() < 0.85 else len(keys))
        may_vanish = not self.fixed or set(chosen) <= {"radius", "length"}
        factor = rng.choice((0, 1e-6)) if may_vanish else 1e-6
        return spec | {
            key: spec[key] * factor for key in chosen
        }, f"{' and '.join(chosen)} times {factor}"

    def _degenerate_points(self, spec):
        rng, count = self.rng, min(len(spec["points"]), 14)
        how = rng.choice(
            {
                "segment": ("coincident", "short"),
                "triangle": ("coincident", "collinear", "repeated", "sliver", "sliver", "sliver"),
                "hull": ("coincident", "collinear", "coplanar", "repeated", "sliver", "grid"),
            }[spec["type"]]
        )
        origin, u, v = ([rng.randint(-64, 64) / 128 for _ in range(3)] for _ in range(3))
        along = [rng.randint(-16, 16) / 8 for _ in range(2 * count)]
        points = spec["points"][:count]
        if how == "coincident":
            points = [origin] * rng.choice((1, count) if spec["type"] == "hull" else (count,))
        elif how == "short":
            points = [origin, mix(1, origin, 1e-6, u)]
        elif how == "collinear":
            points = [mix(1, origin, s, u) for s in along[:count]]
        elif how == "coplanar":
            points = [
                add(origin, mix(s, u, t, v)) for s, t in zip(along, along[count:], strict=False)
            ]
        elif how == "sliver":
            points = [
                mix(1, mix(1, origin, s, u), 1e-6, p) for s, p in zip(along, points, strict=False)
            ]
        elif how == "grid":
            points = [
                [x, y, z] for x in (-1, 0, 1) for y in (-0.5, 0, 0.5) for z in (-0.75, 0, 0.75)
            ]
        else:
            points = (
                points[:2] + points[:1] if count == 3 else points + rng.choices(points, k=count)
            )
        rng.shuffle(points)
        return spec | {"points": points}, how + " points"
