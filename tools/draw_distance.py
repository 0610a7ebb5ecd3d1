#!/usr/bin/env python3
"""Draws docs/images/distance.svg: two sample parts, and the closest points that abut finds.

Run it after `./dev build`. It needs only the standard library.
"""

import base64
import json
import math
import struct
import subprocess
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

Vector = Sequence[float]
Facet = tuple[Vector, list[Vector]]  # The normal, and the corners.

ROOT = Path(__file__).resolve().parent.parent
PARTS = {"examples/bracket.stl": (150, 170, 194), "examples/gear.stl": (236, 182, 84)}
WIDTH, HEIGHT = 880, 420
SAMPLES = 4  # For each pixel of the drawing, each way. The picture is stored at half of that.
BACKGROUND, INK, FAINT, MARK = (246, 248, 250), "#1f2328", "#59636e", "#d1242f"
LOOK_AT, CENTRE, ZOOM = (36, 0, 34), (225, 200), 4.1
AZIMUTH, ELEVATION = math.radians(-44), math.radians(17)
CREASE = math.cos(math.radians(28))


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def unit(a: Vector) -> Vector:
    return [x / math.hypot(*a) for x in a]


def turned(a: Vector) -> Vector:
    """Into the view's axes: right, up, and toward the eye."""
    right = a[1] * math.cos(AZIMUTH) - a[0] * math.sin(AZIMUTH)
    near = a[0] * math.cos(AZIMUTH) + a[1] * math.sin(AZIMUTH)
    cos, sin = math.cos(ELEVATION), math.sin(ELEVATION)
    return right, a[2] * cos - near * sin, a[2] * sin + near * cos


def projected(point: Vector, scale: float = 1) -> Vector:
    right, up, near = turned([p - q for p, q in zip(point, LOOK_AT, strict=True)])
    return scale * (CENTRE[0] + ZOOM * right), scale * (CENTRE[1] - ZOOM * up), near


def brightness(normal: Vector) -> float:
    seen = turned(unit(normal))
    key = max(dot(seen, unit((0.45, 0.7, 0.55))), 0)
    return 0.52 + 0.46 * key + 0.18 * max(seen[2], 0)


class Canvas:
    """A depth buffer."""

    def __init__(self) -> None:
        self.width, self.height = WIDTH * SAMPLES // 2 + 80, HEIGHT * SAMPLES
        self.depth = [-math.inf] * (self.width * self.height)
        self.colour = bytearray(bytes(BACKGROUND) * len(self.depth))

    def paint(self, at: int, colour: Vector, light: float) -> None:
        self.colour[3 * at : 3 * at + 3] = bytes(min(int(c * light), 255) for c in colour)

    def triangle(self, corners: list[Vector], lights: list[float], colour: Vector) -> None:
        points = [(*projected(c, SAMPLES), s) for c, s in zip(corners, lights, strict=True)]
        rows = [point[1] for point in points]
        for y in range(math.ceil(min(rows)), math.ceil(max(rows))):
            ends = sorted(
                between(a, b, (y - a[1]) / (b[1] - a[1]))
                for a, b in zip(points, points[1:] + points[:1], strict=True)
                if (a[1] <= y) != (b[1] <= y)
            )
            left, right = ends[0], ends[-1]
            for x in range(math.ceil(left[0]), math.ceil(right[0])):
                _, _, near, light = between(left, right, (x - left[0]) / (right[0] - left[0]))
                if near > self.depth[at := y * self.width + x]:
                    self.depth[at] = near
                    self.paint(at, colour, light)

    def edge(self, start: Vector, end: Vector, colour: Vector) -> None:
        a, b = projected(start, SAMPLES), projected(end, SAMPLES)
        steps = int(math.dist(a, b)) + 1
        for step in range(steps + 1):
            x, y, near = between(a, b, step / steps)
            for dx, dy in ((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
                if near + 0.35 > self.depth[at := (round(y) + dy) * self.width + round(x) + dx]:
                    self.paint(at, colour, 0.36)

    def png(self) -> bytes:
        rows, stride = bytearray(), 3 * self.width
        for y in range(0, self.height, 2):
            pair = self.colour[y * stride : (y + 2) * stride]
            rows.append(0)
            rows += bytes(
                (pair[i] + pair[i + 3] + pair[i + stride] + pair[i + stride + 3]) // 4
                for x in range(0, stride, 6)
                for i in (x, x + 1, x + 2)
            )
        header = struct.pack(">2I5B", self.width // 2, self.height // 2, 8, 2, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks
        )


def between(a: Vector, b: Vector, share: float) -> list[float]:
    return [p + share * (q - p) for p, q in zip(a, b, strict=True)]


def read_facets(path: Path) -> list[Facet]:
    records = struct.iter_unpack("<12fH", path.read_bytes()[84:])
    return [(r[:3], [r[3:6], r[6:9], r[9:12]]) for r in records]


def drawn_edges(facets: list[Facet]) -> Iterator[tuple[Vector, Vector]]:
    """The creases and the silhouette."""
    normals = {(c[i - 1], c[i]): normal for normal, c in facets for i in range(3)}
    for (a, b), normal in normals.items():
        other = normals[b, a]
        if turned(normal)[2] > 0 and (turned(other)[2] <= 0 or dot(normal, other) < CREASE):
            yield a, b


def render() -> Canvas:
    canvas = Canvas()
    parts = [(read_facets(ROOT / name), colour) for name, colour in PARTS.items()]
    for facets, colour in parts:
        around = defaultdict(list)
        for normal, corners in facets:
            for corner in corners:
                around[corner].append(normal)
        for normal, corners in facets:
            smooth = [[n for n in around[c] if dot(n, normal) > CREASE] for c in corners]
            lights = [sum(map(brightness, normals)) / len(normals) for normals in smooth]
            if turned(normal)[2] > 0:
                canvas.triangle(corners, lights, colour)
    for facets, colour in parts:
        for start, end in drawn_edges(facets):
            canvas.edge(start, end, colour)
    return canvas


def main() -> None:
    command = [str(ROOT / "build/release/abut"), "distance", *PARTS, "--json"]
    answer = json.loads(subprocess.check_output(command, cwd=ROOT))
    (ax, ay, _), (bx, by, _) = projected(answer["point_a"]), projected(answer["point_b"])
    canvas = render()

    def describe(side: str, name: str, y: int) -> str:
        point = ", ".join(f"{round(x, 3) + 0.0:g}" for x in answer[f"point_{side}"])
        return (
            f'<circle cx="506" cy="{y - 5}" r="6" fill="rgb{PARTS[f"examples/{name}.stl"]}"/>'
            f'<text x="522" y="{y}">{name}, facet {answer[f"facet_{side}"]}</text>'
            f'<text x="692" y="{y}" fill="{FAINT}">({point})</text>'
        )

    middle = (ay + by) / 2
    (ROOT / "docs/images/distance.svg").write_text(
        f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"
 font-family="Helvetica, Arial, sans-serif" font-size="16" fill="{INK}">
<title>A gear above a bracket, with their closest points</title>
<rect width="{WIDTH}" height="{HEIGHT}" rx="12" fill="rgb{BACKGROUND}"/>
<svg x="12" width="{canvas.width // SAMPLES - 12}" height="{HEIGHT}"><image x="-12"
 width="{canvas.width // SAMPLES}" height="{HEIGHT}"
 href="data:image/png;base64,{base64.b64encode(canvas.png()).decode()}"/></svg>
<g stroke="{MARK}" fill="none">
<path d="M{ax:.1f} {ay:.1f}L{bx:.1f} {by:.1f}" stroke-width="3"/>
<path d="M{ax + 7:.1f} {middle:.1f}H410L470 178H488" stroke-dasharray="3 4" stroke-width="1.2"/>
</g>
<g fill="{MARK}" stroke="white" stroke-width="1.5">
<circle cx="{ax:.1f}" cy="{ay:.1f}" r="5"/><circle cx="{bx:.1f}" cy="{by:.1f}" r="5"/>
</g>
<text x="500" y="132" font-family="Menlo, Consolas, monospace" font-size="15"
 fill="{FAINT}">$ abut distance bracket.stl gear.stl</text>
<text x="498" y="194" font-size="46" font-weight="bold"
 fill="{MARK}">{answer["distance"]:.3f} mm</text>
{describe("b", "gear", 244)}
{describe("a", "bracket", 274)}
</svg>
""",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
