"""The queries on bodies, through C++, C, Python and the program. Run it with `./dev bench wide`.

usage: tables.py BUILD PEERS [PART_OF_A_CASE'S_NAME]
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import abut
import numpy as np
from families import family_rows
from rows import Case, Row, all_rows, write_poses

BUILD, PEERS = map(Path, sys.argv[1:3])
OCCT = Path("/usr/share/opencascade/data/stl")
TALOS = PEERS / "share/example-robot-data/robots/talos_data/meshes"
SMALL = TALOS / "head/head_1.stl", BUILD / "cgal/data/meshes/cow.off"
LARGE = OCCT / "TR12J_OCC64K.stl", OCCT / "head.stl"
POSE_COUNT = 32

# Each body's kind, and the file that it is made from.
CASES: dict[str, list[tuple[str, Path | None]]] = {
    "box, cylinder": [("box", None), ("cylinder", None)],
    "large hulls": [("hull", LARGE[0]), ("hull", LARGE[1])],
    "small mesh, cylinder": [("mesh", SMALL[0]), ("cylinder", None)],
    "large mesh, cylinder": [("mesh", LARGE[0]), ("cylinder", None)],
    "small meshes": [("mesh", SMALL[0]), ("mesh", SMALL[1])],
    "large meshes": [("mesh", LARGE[0]), ("mesh", LARGE[1])],
}


def at_unit_size(source: Path, folder: Path) -> Path:
    """Writes the mesh about the origin, with a diagonal of 1."""
    path = folder / f"{source.stem}.off"
    if not path.exists():
        mesh = abut.read_mesh(source)
        low, high = mesh.bounds
        with path.open("w") as file:
            file.write(f"OFF\n{len(mesh.vertices)} {len(mesh.faces)} 0\n")
            np.savetxt(file, (mesh.vertices - (low + high) / 2) / np.linalg.norm(high - low))
            np.savetxt(file, mesh.faces, "3 %d %d %d")
    return path


def body_of(kind: str, file: Path | None) -> Any:
    """As in main.cpp."""
    if file is None:
        return abut.Box([0.3, 0.2, 0.25]) if kind == "box" else abut.Cylinder(0.2, 0.6)
    mesh = abut.read_mesh(file)
    return mesh if kind == "mesh" else abut.convex_hull(mesh)


def random_rows(a: Any, b: Any) -> Any:
    """Each pose comes in from afar. A quarter end just past contact, and the others short of it."""
    generator = np.random.default_rng(1)
    ways = generator.normal(size=(POSE_COUNT, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    turns = generator.normal(size=(POSE_COUNT, 4))
    inward = abut.Motion(abut.pose_rows(ways, turns), abut.pose_rows(0 * ways, turns))
    contact = 1 - abut.first_contact(a, b, None, inward, tolerance=1e-4).time
    gaps = np.where(np.arange(POSE_COUNT) % 4 == 0, -0.003, generator.uniform(0, 0.1, POSE_COUNT))
    return abut.pose_rows((contact + gaps)[:, None] * ways, turns)


def least_seconds(work: Callable[[], Any]) -> float:
    times: list[float] = []
    # The first run may fill what a mesh keeps for later.
    while len(times) < 2 or sum(times) < 0.01:
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def program_seconds(words: list[Any], count: int) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    subprocess.run(
        [BUILD / "abut", *words, "--threads", "1"], stdout=subprocess.DEVNULL, check=True
    )
    return (used() - start) / count


def other_columns(row: Row) -> list[float | None]:
    """One call from Python, a batch, and the program."""
    count = len(row.inputs)
    return [
        least_seconds(lambda: [row.call(each) for each in row.inputs]) / count,
        None if row.batch is None else least_seconds(lambda: row.call(row.batch)) / count,
        row.program and program_seconds(*row.program),
    ]


def print_case(name: str, folder: Path) -> None:
    kinds = [kind for kind, _ in CASES[name]]
    first, second = (source and at_unit_size(source, folder) for _, source in CASES[name])
    a, b = body_of(kinds[0], first), body_of(kinds[1], second)
    case = Case(a, b, (first, second), random_rows(a, b), folder)
    words = [f"{k}:{file}" if file else k for k, file in zip(kinds, case.files, strict=True)]
    poses = write_poses(folder / "poses.csv", case.rows)
    lines = subprocess.check_output([BUILD / "bench_wide", poses, *words], text=True).splitlines()
    native = {query: times for query, *times in map(str.split, lines)}

    print(f"\n| {name}, µs | C++ | C | Python | batch | program |\n| --- |" + " ---: |" * 5)
    for row in chain(all_rows(case), family_rows(case) if isinstance(b, abut.Mesh) else ()):
        times = [*map(float, native.get(row.name, [])), None, None][:2] + other_columns(row)
        cells = ("" if taken is None else f"{float(f'{1e6 * taken:.3g}'):g}" for taken in times)
        print(f"| `{row.name}` | {' | '.join(cells)} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in CASES:
            if all(part in name for part in sys.argv[3:]):
                print_case(name, Path(folder))


if __name__ == "__main__":
    main()
