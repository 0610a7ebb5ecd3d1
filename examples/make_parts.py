#!/usr/bin/env python3
"""Writes the sample parts, poses and curves beside this script. Lengths are in millimetres.

The parts stand as assembled: the shaft passes through the bracket's bore and carries the gear.
"""

import math
import struct
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

Point2 = tuple[float, float]
Point3 = tuple[float, float, float]
Triangle2 = tuple[Point2, Point2, Point2]
Triangle3 = tuple[Point3, Point3, Point3]
Point = TypeVar("Point", Point2, Point3)

FOLDER = Path(__file__).resolve().parent
AXIS_HEIGHT = 44.0


def polar(radius: float, angle: float, centre: Point2 = (0, 0)) -> Point2:
    """Rounded, so that points that should coincide do."""
    u, v = centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)
    return round(u, 6), round(v, 6)


def circle(radius: float, count: int, centre: Point2 = (0, 0)) -> list[Point2]:
    return [polar(radius, math.tau * i / count, centre) for i in range(count)]


def band(left: list[Point], right: list[Point]) -> Iterator[tuple[Point, Point, Point]]:
    """The triangles between two rows of points."""
    for (a, b), (c, d) in zip(pairwise(left), pairwise(right), strict=True):
        yield a, c, d
        yield a, d, b


def plate(outline: list[Point2], centre: Point2, hole_radius: float) -> Iterator[Triangle2]:
    """A region with a round hole, from whose centre the whole outline can be seen."""

    def angle(point: Point2) -> float:
        return math.atan2(point[1] - centre[1], point[0] - centre[0]) % math.tau

    outer, inner = sorted(outline, key=angle), circle(hole_radius, 48, centre)
    # Going round, each point of either ring adds one triangle: an outer one, from halfway to it.
    turn = {point: angle(point) for point in inner}
    for before, point in pairwise([outer[-1], *outer]):
        turn[point] = (angle(point) - (angle(point) - angle(before)) % math.tau / 2) % math.tau
    edge, hole = max(outer, key=turn.__getitem__), inner[-1]
    for point in sorted(turn, key=turn.__getitem__):
        yield hole, edge, point
        edge, hole = (edge, point) if point in inner else (point, hole)


def thicken(
    region: Iterable[Triangle2], place: Callable[[Point2, float], Point3], layers: int = 1
) -> Iterator[Triangle3]:
    """A closed solid: `place` puts a point of the region at a depth from 0 to 1."""
    edges = []
    for a, b, c in region:
        yield place(a, 1), place(b, 1), place(c, 1)
        yield place(a, 0), place(c, 0), place(b, 0)
        edges += [(a, b), (b, c), (c, a)]
    known = set(edges)
    depths = [i / layers for i in range(layers + 1)]
    for a, b in edges:
        if (b, a) not in known:
            yield from band([place(a, d) for d in depths], [place(b, d) for d in depths])


def bracket() -> Iterator[Triangle3]:
    """Sheet metal: a flat pattern (along, across), bent by a right angle where `along` is 0."""
    thickness, radius, half, foot, corner = 5.0, 10.0, 22.0, 72.0, 8.0
    bend = round(radius * math.pi / 2, 6)
    bore = (-bend - (AXIS_HEIGHT - radius), 0.0)

    def across(along: float) -> list[Point2]:
        return [(along, -half), (along, 0), (along, half)]

    arch = [polar(half, math.pi * (0.5 + i / 32), bore) for i in range(33)]
    flanks = [(-bend - 12, -half), (-bend - 12, half)]
    region = list(plate([*arch, *flanks, *across(-bend)], bore, 8.25))
    for near, far in pairwise([-bend * (1 - i / 10) for i in range(11)] + [foot - half]):
        region += band(across(near), across(far))
    for side in (-1, 1):
        centre = (foot - corner, side * (half - corner))
        rounding = [polar(corner, side * math.pi * i / 16, centre) for i in range(9)]
        ends = [(foot, 0), (foot - half, 0), (foot - half, side * half)]
        region += plate([*rounding, *ends], (foot - 11, side * 11), 3.5)

    def place(point: Point2, depth: float) -> Point3:
        along, y = point
        bent = min(max(along, -bend), 0)
        x, z = polar(radius - depth * thickness, (bent / bend - 1) * math.pi / 2, (radius, radius))
        return x + max(along, 0), y, z + max(-bend - along, 0)

    return thicken(region, place)


def gear() -> Iterator[Triangle3]:
    """Helical, with 18 involute teeth of module 3 and a pressure angle of 20 degrees."""
    teeth, module, start, width, twist = 18, 3.0, 26.0, 14.0, 0.16
    pitch = teeth * module / 2
    base = pitch * math.cos(math.radians(20))

    def half_tooth(radius: float) -> float:
        def involute(r: float) -> float:
            pressure = math.acos(min(base / r, 1))
            return math.tan(pressure) - pressure

        return math.pi / (2 * teeth) + involute(pitch) - involute(radius)

    radii = [pitch - 1.25 * module, base, pitch, pitch + module / 2, pitch + module]
    tooth = [(r, -half_tooth(r)) for r in radii] + [(r, half_tooth(r)) for r in reversed(radii)]
    roots: list[Point2] = []
    region: list[Triangle2] = []
    for i in range(teeth):
        outline = [polar(r, math.tau * i / teeth + angle) for r, angle in tooth]
        roots += [outline[0], outline[-1]]
        region += band(outline[:4:-1], outline[:5])
    region += plate(roots, (0, 0), 10.05)

    def place(point: Point2, depth: float) -> Point3:
        radius, angle = math.hypot(*point), math.atan2(point[1], point[0])
        if radius > base / 2:  # The bore stays straight.
            angle += twist * (depth - 1) + half_tooth(pitch + module) - math.pi / 2
        else:
            angle -= math.pi / 2
        y, z = polar(radius, angle, (0, AXIS_HEIGHT))
        return start + depth * width, y, z

    return thicken(region, place, layers=2)


def shaft() -> Iterator[Triangle3]:
    """Stepped and chamfered: each pair is a place on the axis and a radius."""
    profile = [(-12, 0), (-12, 7), (-11, 8), (8, 8), (8, 13), (25, 13), (25, 10)]
    profile += [(51, 10), (52, 9), (52, 0)]
    rings: list[list[Point3]] = []
    for x, radius in profile:
        ring = circle(radius, 48, (0, AXIS_HEIGHT))
        rings.append([(x, y, z) for y, z in [*ring, ring[0]]])
    for near, far in pairwise(rings):
        yield from (corners for corners in band(far, near) if len(set(corners)) == 3)


def write_stl(name: str, triangles: Iterable[Triangle3]) -> None:
    records = []
    for a, b, c in triangles:
        u, v = ([q - p for p, q in zip(a, end, strict=True)] for end in (b, c))
        normal = [u[i] * v[j] - u[j] * v[i] for i, j in ((1, 2), (2, 0), (0, 1))]
        length = math.hypot(*normal)
        records.append(struct.pack("<12fH", *(x / length for x in normal), *a, *b, *c, 0))
    header = f"abut sample part: {name}, in millimetres".encode().ljust(80)
    (FOLDER / f"{name}.stl").write_bytes(
        header + struct.pack("<I", len(records)) + b"".join(records)
    )


def write_curve(name: str, title: str, loops: list[list[Point2]]) -> None:
    blocks = ["".join(f"{u + 0.0:g} {v + 0.0:g}\n" for u, v in loop) for loop in loops]
    (FOLDER / f"{name}.txt").write_text(f"# {title}\n" + "\n".join(blocks), encoding="utf-8")


def main() -> None:
    write_stl("bracket", bracket())
    write_stl("gear", gear())
    write_stl("shaft", shaft())

    # The gear slides along its axis toward the bracket's upright, and at last into it.
    rows = "".join(f"{-3 * step},0,0,1,0,0,0\n" for step in range(9))
    (FOLDER / "slide.csv").write_text("x,y,z,qw,qx,qy,qz\n" + rows, encoding="utf-8")

    angles = [math.tau * i / 48 for i in range(48)]
    lobe = [polar(15 + 8 * max(math.cos(angle), 0) ** 3, angle) for angle in angles]
    write_curve("cam", "A cam's outline, then its bore", [lobe, circle(5, 12)])
    write_curve(
        "follower",
        "A flat follower above the cam\n# open",
        [[(-20, 30), (-20, 24), (20, 24), (20, 30)]],
    )


if __name__ == "__main__":
    main()
