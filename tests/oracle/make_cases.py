"""Writes the reference corpora DIR/convex.jsonl and DIR/fixed.jsonl.

usage: make_cases.py --seed S --out DIR [--fraction F]

Every label comes from the oracle, applied to the numbers as they are written. A case whose sign or
rounding the oracle cannot decide, and that has no exact proof, is dropped.
"""

import argparse
import json
import math
from collections import Counter, namedtuple
from pathlib import Path

import exact
import oracle
import tangency
from bodies import Body
from gmpy2 import mpq
from oracle import RAW_MAX, RAW_ONE
from random_shapes import (
    RIMMED,
    SOLIDS,
    RandomShapes,
)
from tangency import leaves, lengths, map_lengths, rotation, small_quaternion
from vectors import add, apply, dot, mul, quat_product

# Draws per family: (double, fixed). A draw of `touch` gives three cases.
DRAWS = {
    "random": (700, 250),
    "aligned": (450, 170),
    "touch": (210, 100),
    "graze": (300, 130),
    "degenerate": (250, 100),
    "scale": (200, 80),
    "tie": (0, 100),
    "extreme": (0, 100),
}

Case = namedtuple("Case", "a b note contact", defaults=[None])


class Generator(RandomShapes):
    """Places pairs of shapes, with a method for each family of cases."""

    # -- Placement, in the format's unit ------------------------------------------------------

    def solve(self, a, b):
        return oracle.solve({"a": a, "b": b}, self.fixed)

    def moved(self, spec, shift):
        position = spec.get("position", (0, 0, 0))
        return spec | {
            "position": [
                self.native(mpq(x) + mpq(s)) for x, s in zip(position, shift, strict=False)
            ]
        }

    def reach(self, spec):
        return float(Body(exact.Shape(spec, self.fixed)).bounding_radius())

    def slide(self, a, b, distance):
        """`a` moved along the optimal normal until the objective in that direction is
        `distance`."""
        solution = self.solve(a, b)
        return self.moved(a, mul(distance - solution.distance, solution.normal))

    def scatter(self, a, b, spread):
        """`a` put at a random offset from `b`, in units of the sum of their bounding radii."""
        shift = mul(spread * (self.reach(a) + self.reach(b)), self.direction())
        return self.moved(a | {"position": b["position"]}, [float(f"{x:.5g}") for x in shift])

    def arrange(self, a, b, placement, size=1.0, centre=None):
        """Encodes two shapes given in real units, with b near `centre`, and places a against it."""
        rng = self.rng
        if placement == "contained":
            a = map_lengths(lambda x: x / 8, a)
        a = self.encode(a)
        b = self.encode(b | {"position": centre or [self.uniform(-2, 2) * size for _ in range(3)]})
        if placement in ("deep", "contained"):
            return self.scatter(a, b, rng.uniform(0, 0.45 if placement == "deep" else 0.2)), b
        a = self.scatter(a, b, rng.uniform(0.3, 1.1))
        span = min(
            r for r in (self.reach(a), self.reach(b), size * (RAW_ONE if self.fixed else 1)) if r
        )
        distance = {
            "gap": 10 ** rng.uniform(-3, 0.5),
            "shallow": -(10 ** rng.uniform(-4, -0.5)),
            "graze": 0,
        }[placement]
        return self.slide(a, b, distance * span), b

    def placement(self):
        weights = (1, 4, 3, 1) if self.fixed else (2.5, 3.5, 3, 1)
        return self.rng.choices(("gap", "shallow", "deep", "contained"), weights)[0]

    def rim_partner(self, kinds, chance):
        """What a rim should meet, "rim" or "line", or None for no demand. Left to chance, these
        contacts are rare, and they are the only ones that need a polynomial root."""
        rims = sum(kind in RIMMED for kind in kinds)
        if not rims or {"point", "sphere"} & set(kinds) or self.rng.random() > chance:
            return None
        return self.rng.choice(("line", "rim")[:rims])

    def generic_pair(self, kinds, placement):
        partner = self.rim_partner(kinds, 0.5 * (placement in ("gap", "shallow", "graze")))
        wanted = ("rim-rim",) if partner == "rim" else ("edge-rim", "side-rim", "generator-rim")
        for _ in range(10):
            a, b = self.arrange(*map(self.generic_shape, kinds), placement)
            if not partner or self.solve(a, b).family in wanted:
                break
        return a, b

    # -- Families -----------------------------------------------------------------------------

    def random(self, kinds):
        placement = self.placement()
        if placement == "contained" and kinds[1] not in SOLIDS:
            kinds = kinds[::-1]
        yield Case(*self.generic_pair(kinds, placement), f"placed {placement}")

    def aligned(self, kinds):
        rng = self.rng
        a, b = map(self.lattice_shape, kinds)
        layout = rng.choice(
            ("parallel", "parallel", "coaxial", "concentric", "face on face", "side by side")
        )
        frame = rng.choice(
            (
                [1, 0, 0, 0],
                [1, 0, 0, 0],
                [1, 1, 0, 0],
                small_quaternion(rng),
                small_quaternion(rng, 3),
            )
        )
        twist = rng.choice(
            [[1, 0, 0, 0]] * 5
            + [[2, 0, 1, 0], [1, 0, 1, 0], [1, 0, 0, 1], [1, 1, 0, 0], [2, 1, 0, 0]]
        )

        def extent(spec, quat, direction):
            terms = exact.Shape(spec | {"quat_wxyz": quat}, False).support(
                tuple(map(mpq, direction))
            )
            return sum(float(c) * math.sqrt(q) for c, q in terms)

        offset = [rng.randint(-6, 6) / 8 for _ in range(3)]
        if layout in ("face on face", "side by side"):
            i = int(layout == "face on face")
            toward = [int(j == i) for j in range(3)]
            offset = [x / 2 for x in offset]
            offset[i] = (
                extent(b, [1, 0, 0, 0], toward)
                + extent(a, twist, mul(-1, toward))
                + rng.choice((-1 / 4, -1 / 16, -1 / 1024, 0, 1 / 16))
            )
        elif layout == "coaxial":
            offset = [0, rng.randint(-12, 12) / 8, 0]
        elif layout == "concentric":
            offset = [0, 0, 0]
        # Scaling by the odd part of |frame|^2 keeps the rotated offset dyadic, so the
        # alignment is exact.
        weight = sum(x * x for x in frame)
        factor = mpq(weight, 2 ** (weight.bit_length() - 1))
        a, b = (map_lengths(lambda x: factor * mpq(x), spec) for spec in (a, b))
        b |= {
            "position": [rng.choice((0, rng.randint(-8, 8) / 4)) for _ in range(3)],
            "quat_wxyz": frame,
        }
        shift = apply(rotation(frame), [factor * mpq(x) for x in offset])
        a |= {
            "position": add(shift, [mpq(x) for x in b["position"]]),
            "quat_wxyz": quat_product(frame, twist),
        }
        note = layout + (", crossed" if twist[1] or twist[3] else "")
        if rng.random() < 0.5:
            exponent = rng.randint(4, 15)
            x, z = rng.choice(((1, 0), (0, 1), self.direction(2), self.direction(2)))
            tilted = quat_product(
                [mpq(c) for c in a["quat_wxyz"]],
                (1, mpq(x) / 2 / 10**exponent, 0, mpq(z) / 2 / 10**exponent),
            )
            # A raw quaternion needs more than 32 fractional bits to express the smallest tilts.
            a["quat_wxyz"] = [c * (2**22 if self.fixed and exponent > 8 else 1) for c in tilted]
            note += f", tilted 1e-{exponent}"
        yield Case(self.encode(a), self.encode(b), note)

    def _tangency(self, kinds):
        """An exact tangency at about unit size, and its proof."""
        features = {"rim": ("rim",), "line": tangency.STRAIGHT}.get(self.rim_partner(kinds, 0.55))
        built = tangency.build(self.rng, *kinds, bits=30, rim_against=features)
        factor = mpq(4, 2 ** max(map(abs, lengths(built.a) + lengths(built.b))).bit_length())
        a, b = (self.encode(map_lengths(lambda x: x * factor, spec)) for spec in (built.a, built.b))
        contact = built.normal, mul(factor * (RAW_ONE if self.fixed else 1), built.point)
        shapes = exact.Shape(a, self.fixed), exact.Shape(b, self.fixed)
        if not exact.proves_touching(*shapes, *contact):
            raise AssertionError(f"not a tangency: {a} {b}")
        if any(shape.is_degenerate_triangle() for shape in shapes):
            return self._tangency(kinds)
        return Case(a, b, " on ".join(built.features), contact)

    def touch(self, kinds):
        case = self._tangency(kinds)
        yield case._replace(note=case.note + ", exact")
        normal = case.contact[0]
        # The position of b has no zero coordinate, so its ulps are of ordinary size.
        i = self.rng.choice([i for i in range(3) if normal[i]])
        for count, name in ((-1, "apart"), (1, "together")):
            position = list(case.b["position"])
            position[i] = self.step(position[i], count if normal[i] > 0 else -count)
            yield Case(case.a, case.b | {"position": position}, f"{case.note}, one step {name}")

    def graze(self, kinds):
        a, b = self.generic_pair(kinds, "graze")
        steps = self.rng.choice((0, 1, 3))
        a["position"] = [self.step(x, self.rng.randint(-steps, steps)) for x in a["position"]]
        yield Case(a, b, f"within {steps} steps of the rounded contact pose")

    def degenerate(self, kinds):
        chosen = self.rng.choice(((0,), (1,), (0, 1)))
        if "point" in kinds:
            chosen = (0, 1)
        (a, how_a), (b, how_b) = (
            self.degenerate_shape(kind) if i in chosen else (self.generic_shape(kind), "plain")
            for i, kind in enumerate(kinds)
        )
        placement = self.rng.choice(("gap", "shallow", "shallow", "deep", "deep", "graze"))
        yield Case(*self.arrange(a, b, placement), f"a: {how_a}; b: {how_b}; placed {placement}")

    def scale(self, kinds):
        rng = self.rng
        how = rng.choice(("uniform", "mixed", "offset"))
        exponents = {
            "uniform": [rng.choice((-6, -6, -4, -2, 2, 4, 6, 6))] * 2,
            "mixed": rng.choice(((-6, 0), (0, 6), (-3, 3), (-6, 6), (0, 3))),
            "offset": [rng.choice((-3, 0, 0, 0, 2))] * 2,
        }[how]
        a, b = (
            map_lengths(
                lambda x, e=e: x * 2.0 ** round(e * math.log2(10)), self.generic_shape(kind)
            )
            for kind, e in zip(kinds, exponents, strict=False)
        )
        centre = (
            [rng.choice((-1e6, 1e6)) + self.uniform(-2, 2) for _ in range(3)]
            if how == "offset"
            else None
        )
        placement = rng.choice(("gap", "shallow", "shallow", "deep", "graze"))
        a, b = self.arrange(a, b, placement, 10.0 ** exponents[0], centre)
        note = f"{how}, sizes 1e{exponents[0]} and 1e{exponents[1]}, placed {placement}"
        yield Case(*((a, b) if rng.random() < 0.5 else (b, a)), note)

    def tie(self, kinds):
        """A tangency with one whole length changed by an odd number of raw units, so that
        the shape's
        end moves along the normal by an odd number of half units."""
        rng = self.rng
        if not {"capsule", "cylinder", "cone", "capsule_slab"} & set(kinds):
            kinds = (rng.choice(("capsule", "cylinder", "cone", "capsule_slab")), rng.choice(kinds))
        wanted = rng.choices(("tie", "near tie", "half-raw gap"), (7, 2, 1))[0]
        for attempt in range(60):
            case = self._tangency(kinds)
            side = rng.choice([s for s in "ab" if {"height", "length"} & set(getattr(case, s))])
            spec = getattr(case, side)
            shape, key = exact.Shape(spec, True), "height" if "height" in spec else "length"
            lean = dot(case.contact[0], apply(shape.rotation, shape.axis)) / math.isqrt(
                int(dot(shape.axis, shape.axis))
            )
            if lean.numerator % 2 == 0:
                continue
            odd = (
                -1
                if wanted == "half-raw gap"
                else rng.choice((1, 3, 5, 7, 2 * rng.randint(4, 500) + 1))
            )
            grown = spec | {key: spec[key] + odd * int(lean.denominator)}
            case = case._replace(contact=None, **{side: grown})
            solution = self.solve(case.a, case.b)
            target = -odd * abs(lean.numerator) / mpq(2)
            if abs(solution.distance - target) > 1e-3:
                continue
            found = "half-raw gap" if odd < 0 else "near tie" if solution.compare(target) else "tie"
            if found == wanted or attempt >= 10:
                yield case._replace(note=f"{found}, {case.note}")
                return

    def extreme(self, kinds):
        rng = self.rng
        how = rng.choice(("corner", "huge", "opposite ends", "clamped", "clamped", "limit"))
        if how == "limit":
            yield self._depth_at_limit(rng.choice(kinds))
            return
        if how == "clamped":
            kinds = [kind if kind in SOLIDS else rng.choice(SOLIDS) for kind in kinds]
        for _ in range(20):
            a, b = map(self.generic_shape, kinds)
            try:
                if how == "corner":
                    centre = [
                        rng.choice((-1, 1)) * (2**31 - self.uniform(0.01, 3)) for _ in range(3)
                    ]
                    a, b = self.arrange(
                        a, b, rng.choice(("shallow", "deep", "graze")), centre=centre
                    )
                elif how == "huge":
                    a, b = (map_lengths(lambda x: x * 2**29, spec) for spec in (a, b))
                    a, b = self.arrange(a, b, rng.choice(("shallow", "deep", "graze")), 2.0**29)
                else:
                    a, b = self._largest(a), self._largest(b)
                    toward = self.direction()
                    spread = (
                        rng.uniform(0.5, 0.7) if how == "opposite ends" else rng.uniform(0, 0.1)
                    )
                    toward = mul(spread * RAW_MAX / max(map(abs, toward)), toward)
                    a, b = self.moved(a, toward), self.moved(b, mul(-1, toward))
                    if how == "opposite ends" and rng.random() < 0.5:
                        a = self.slide(a, b, rng.choice((0, -1000, -RAW_ONE)))
                exact.Shape(a, True), exact.Shape(b, True)
            except ValueError:
                continue  # A number left the 64-bit range.
            yield Case(a, b, how)
            return

    def _largest(self, spec):
        """Encodes a shape with each of its sizes at or near the largest raw value."""

        def size(_):
            return self.rng.choice((RAW_MAX, RAW_MAX - self.rng.randrange(2**61)))

        spec = self.encode(spec)
        for key in ("points", "footprint"):
            if key in spec:
                factor = RAW_MAX // max(map(abs, leaves(spec[key])))
                spec[key] = tangency.deep_map(lambda x, factor=factor: x * factor, spec[key])
        return spec | map_lengths(
            size, {key: value for key, value in spec.items() if key not in ("points", "footprint")}
        )

    def _depth_at_limit(self, kind):
        """A sphere whose radius brings the depth within a raw unit or so of the largest value."""
        rng = self.rng
        make = rng.choice((self.lattice_shape, self.lattice_shape, self.generic_shape))
        while True:
            b = self.encode(
                map_lengths(
                    lambda x: x * 2**28, make(kind if kind in SOLIDS else rng.choice(SOLIDS))
                )
            )
            if "height" in b:
                b["height"] += rng.randint(0, 1)
            depth = -self.solve({"type": "point"}, b).distance
            if depth > 2:
                radius = RAW_MAX - int(depth + 1e-30) + rng.choice((-1, 0, 0, 1))
                return Case({"type": "sphere", "radius": radius}, b, "limit")


def tidy(spec, rng):
    """Leaves out defaults, writes whole doubles without a fraction, and uses both
    quaternion orders."""

    def short(x):
        return int(x) if isinstance(x, float) and x.is_integer() and abs(x) < 2**53 else x

    spec = {key: tangency.deep_map(short, value) for key, value in spec.items()}
    if not any(spec.get("position", ())):
        spec.pop("position", None)
    if quat := spec.pop("quat_wxyz", None):
        if any(quat[1:]):
            spec |= (
                {"quat_wxyz": quat} if rng.random() < 0.8 else {"quat_xyzw": quat[1:] + quat[:1]}
            )
    return spec


def write_corpus(path, seed, fixed, fraction):
    generator, kept, dropped = Generator(seed, fixed), Counter(), Counter()
    with open(path, "w") as out:
        for family, draws in DRAWS.items():
            for kinds in generator.pairs(round(draws[fixed] * fraction)):
                for case in getattr(generator, family)(kinds):
                    query = {
                        "id": f"{family}-{kept[family]:04d}-{case.a['type']}-{case.b['type']}",
                        "a": tidy(case.a, generator.rng),
                        "b": tidy(case.b, generator.rng),
                    }
                    solution = oracle.solve(json.loads(json.dumps(query)), fixed)
                    solution.witnesses()
                    if case.contact and solution.compare(0):
                        raise AssertionError(f"the oracle contradicts a proof of touching: {query}")
                    expect = oracle.expectation(solution, fixed, case.contact)
                    if "undecided" in expect:
                        dropped[family] += 1
                        continue
                    kept[family] += 1
                    note = f"{case.note}; optimum {solution.family}" + (
                        "" if solution.unique else ", not unique"
                    )
                    print(
                        json.dumps(query | {"expect": expect, "note": note}, separators=(",", ":")),
                        file=out,
                    )
    print(
        f"{path}: {kept.total()} cases {dict(kept)}; dropped as undecided {dict(dropped)}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description="Writes convex.jsonl and fixed.jsonl.")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, default=Path("."), help="the folder to write to")
    parser.add_argument("--fraction", type=float, default=1.0, help="scales the number of cases")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    write_corpus(args.out / "convex.jsonl", args.seed, False, args.fraction)
    write_corpus(args.out / "fixed.jsonl", args.seed, True, args.fraction)


if __name__ == "__main__":
    main()
