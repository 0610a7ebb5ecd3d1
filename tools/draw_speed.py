"""Draws docs/images/speed.svg from the ratios in the benchmark pages' tables."""

import math
import re
import statistics
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"

# What is timed, the peers, and the page and heading of its table.
ROWS = [
    ("Mesh against shape", "Coal", "scene", "A mesh against a shape"),
    ("A robot's self-clearance", "Coal", "scene", "A robot's self-clearance"),
    ("Mesh distance", "Coal, FCL", "mesh", "Distance"),
    ("Mesh intersection", "Coal, FCL", "mesh", "Intersection"),
    ("Broad phase", "Coal, Bullet, CGAL", "scene", "All pairs of moving boxes"),
    ("Convex signed distance", "Coal, Jolt", "convex", "Signed distance"),
    ("The same, from Python", "Coal, Jolt", "convex", "Python's batch"),
    ("Convex intersection", "Coal, Jolt", "convex", "Intersection"),
]
WIDTH, TOP, PITCH, PARITY_X, DECADE = 840, 76, 34, 385, 145
INK, FAINT, GRID, MARK = "#1f2933", "#6b7785", "#dde2e8", "#1f6fd0"


def ratios(page: str, heading: str) -> list[float]:
    """The numbers in the column `ratio` of the first table under that heading."""
    text = (DOCS / f"benchmarks-{page}.md").read_text(encoding="utf-8")
    table = re.findall(r"(?:^\|.*\n)+", text.split(f"## {heading}\n")[1], re.MULTILINE)[0]
    names, _, *rows = ([cell.strip() for cell in row.split("|")] for row in table.splitlines())
    return [float(number) for row in rows for number in row[names.index("ratio")].split("/")]


def x_of(ratio: float) -> float:
    return round(PARITY_X + DECADE * math.log10(ratio), 1)


def row_marks(y: int, name: str, peers: str, cases: list[float]) -> list[str]:
    mean = statistics.geometric_mean(cases)
    label = f"{mean:.0f}" if mean >= 10 else f"{mean:.1f}"
    return [
        f'<text x="24" y="{y + 5}">{name}</text>',
        f'<text x="220" y="{y + 5}" fill="{FAINT}" font-size="13">{peers}</text>',
        *(f'<circle cx="{x_of(r)}" cy="{y}" r="4.5" fill="{MARK}" opacity=".35"/>' for r in cases),
        f'<path d="M{x_of(mean)} {y - 10}v20" stroke="{INK}" stroke-width="3"/>',
        f'<text x="{x_of(max(cases)) + 12:.1f}" y="{y + 5}" font-weight="bold">{label}×</text>',
    ]


def main() -> None:
    bottom = TOP + PITCH * len(ROWS) - PITCH // 2
    marks = [
        f'<rect width="{WIDTH}" height="{bottom + 36}" rx="12" fill="#f6f8fa"/>',
        '<text x="24" y="34" font-weight="bold">Times faster than the fastest peer</text>',
        f'<text x="{WIDTH - 24}" y="34" fill="{FAINT}" font-size="13" text-anchor="end">'
        "One thread. A dot is a case, and a bar their geometric mean.</text>",
    ]
    for tick in (1, 3, 10, 30, 100, 300):
        colour = FAINT if tick == 1 else GRID
        marks += [
            f'<path d="M{x_of(tick)} {TOP - PITCH // 2}V{bottom}" stroke="{colour}"/>',
            f'<text x="{x_of(tick)}" y="{bottom + 19}" fill="{FAINT}" font-size="13"'
            f' text-anchor="middle">{tick}×</text>',
        ]
    for index, (name, peers, page, heading) in enumerate(ROWS):
        marks += row_marks(TOP + PITCH * index, name, peers, ratios(page, heading))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 36}"'
        f' width="{WIDTH}" font-family="Helvetica, Arial, sans-serif" font-size="15" fill="{INK}">'
    )
    (DOCS / "images/speed.svg").write_text("\n".join([opening, *marks, "</svg>\n"]), "utf-8")


if __name__ == "__main__":
    main()
