"""The queries of the wide benchmark, in Python and in the program.

To add one, add its `Row` here, and under the same name its C++ and C calls to main.cpp.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import abut
import numpy as np

LIMIT = 0.05
# The origin, spacing and shape of a grid round a body.
GRID = [-0.5] * 3, 1 / 32, (33, 33, 33)
# How often the program is given each pose, so that starting it counts for little.
REPEATS = 32


@dataclass
class Case:
    """Two bodies of about unit size, and rows of poses for the second."""

    a: Any
    b: Any
    files: tuple[Path | None, Path | None]
    rows: Any
    folder: Path


@dataclass
class Row:
    name: str
    # Takes one of `inputs`, or all of them as `batch` if there is one.
    call: Callable[[Any], Any]
    inputs: list[Any]
    batch: Any = None
    # The program's arguments, and how many queries they hold.
    program: tuple[list[Any], int] | None = None


def write_poses(path: Path, rows: Any) -> Path:
    np.savetxt(path, rows, delimiter=",", header="x,y,z,qw,qx,qy,qz", comments="")
    return path


def query_command(case: Case) -> tuple[list[Any], int] | None:
    """None for hulls, whose points every line would have to repeat."""
    if isinstance(case.a, abut.Hull):
        return None
    a, b = (
        {"mesh": str(file)} if file else body.as_dict()
        for body, file in zip((case.a, case.b), case.files, strict=True)
    )
    lines = [
        json.dumps({"a": a, "b": b | {"position": row[:3], "quat_wxyz": row[3:]}})
        for row in case.rows.tolist()
    ] * REPEATS
    (path := case.folder / "queries.jsonl").write_text("\n".join(lines))
    return ["query", path], len(lines)


def distance_command(case: Case) -> tuple[list[Any], int] | None:
    if not isinstance(case.b, abut.Mesh):
        return None
    path = write_poses(case.folder / "many.csv", np.tile(case.rows, (REPEATS, 1)))
    return ["distance", *case.files, "--poses", path], REPEATS * len(case.rows)


def pair_rows(case: Case) -> Iterator[Row]:
    a, b = case.a, case.b
    poses = [abut.Pose.from_row(row) for row in case.rows]

    def pair(query: Any, *extra: float, program: Any = None) -> Row:
        def call(pose: Any) -> Any:
            if isinstance(pose, abut.Pose):
                return query(a, b, *extra, None, pose)
            return query(a, b, *extra, None, pose, threads=1)

        return Row(query.__name__, call, poses, case.rows, program)

    yield pair(abut.proximity, program=query_command(case))
    yield from map(pair, (abut.intersects, abut.collides, abut.separation))
    yield from map(pair, (abut.distance_gradient, abut.overlap))
    for query in (abut.closer_than, abut.separation_within, abut.only_grazes):
        yield pair(query, LIMIT)
    if isinstance(a, abut.Mesh):
        yield pair(abut.distance, program=distance_command(case))
        yield pair(abut.distance_below, LIMIT)
    else:
        yield from map(pair, (abut.manifold, abut.nearest_points, abut.gjk_distance))
        floor = abut.FlatPatch([[[-9, 0, -9], [0, 0, 9], [9, 0, -9]]])
        yield Row(
            "patch_contact",
            lambda at: abut.patch_contact(a, floor, at, threads=1),
            poses,
            case.rows,
        )
    if isinstance(b, abut.Shape):
        yield Row("contacts", lambda at: abut.contacts(a, b, None, at), poses)
        yield Row(
            "slide",
            lambda at: abut.slide(b, a, at, -at[..., :3], threads=1),
            [*case.rows],
            case.rows,
        )

    starts = abut.pose_rows(4 * case.rows[:, :3])
    yield Row(
        "first_contact",
        lambda motion: abut.first_contact(a, b, None, motion, threads=1),
        [abut.Motion(start, end) for start, end in zip(starts, poses, strict=True)],
        abut.Motion(starts, case.rows),
    )


def probe_rows(case: Case) -> Iterator[Row]:
    body, points = case.a, np.ascontiguousarray(case.rows[:, :3])

    def probe(name: str, call: Callable[[Any], Any]) -> Row:
        return Row(name, call, list(points), points)

    yield probe("locate", lambda p: abut.locate(body, p, threads=1))
    yield probe("closest_surface_point", lambda p: abut.closest_surface_point(body, p, threads=1))
    yield probe("cast_ray", lambda p: abut.cast_ray(body, 4 * p, -p, threads=1))
    if isinstance(body, abut.Shape):
        rays = [abut.Ray(4 * p, -p) for p in points]
        yield Row("crossing", lambda ray: abut.crossing(ray, body), rays)
    poses = [abut.Pose.from_row(row) for row in case.rows]
    yield Row("bounds", lambda at: abut.bounds(body, at), poses)
    yield Row("mass_properties", lambda at: abut.mass_properties(body, at), poses[:2])
    yield Row(
        "signed_distance_grid",
        lambda band: abut.signed_distance_grid(body, *GRID, band, threads=1),
        [LIMIT],
    )
    yield Row("inside_grid", lambda grid: abut.inside_grid(body, *grid, threads=1), [GRID])


def scene_rows(case: Case) -> Iterator[Row]:
    """A at rest, and a ring of copies of B, the first of which moves."""
    scene = abut.Scene()
    scene.add("a", case.a)
    for i, row in enumerate(case.rows[:8]):
        scene.add(str(i), case.b, 4 * row[:3])
    poses = [abut.Pose.from_row(row) for row in case.rows]

    def moved(pose: abut.Pose) -> abut.Scene:
        scene.move("0", pose)
        return scene

    def nearest(pose: Any) -> Any:
        if isinstance(pose, abut.Pose):
            return moved(pose).nearest_pair(threads=1)
        return scene.nearest_pairs({"0": pose}, threads=1)

    yield Row("Scene.nearest_pair", nearest, poses, case.rows)
    yield Row("Scene.any_collision", lambda at: moved(at).any_collision(threads=1), poses)
    yield Row("Scene.pairs_within", lambda at: moved(at).pairs_within(LIMIT, threads=1), poses)


def all_rows(case: Case) -> Iterator[Row]:
    yield from pair_rows(case)
    if isinstance(case.b, abut.Shape):
        yield from probe_rows(case)
    yield from scene_rows(case)
