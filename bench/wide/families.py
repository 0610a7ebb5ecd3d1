"""The wide benchmark's other families, from Python: each at the size of a case's two meshes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import abut
import numpy as np
from abut import fixed
from rows import LIMIT, Case, Row

ROBOT = Path(__file__).resolve().parents[2] / "examples/robot"


def row_of(name: str, call: Callable[[Any], Any], inputs: Any) -> Row:
    return Row(name, call, list(inputs), inputs)


def pair_row(prefix: str, query: Any, a: Any, b: Any, poses: Any) -> Row:
    return row_of(prefix + query.__name__, lambda at: query(a, b, None, at, threads=1), poses)


def deforming_rows(case: Case) -> Iterator[Row]:
    """A's vertices ripple by a thousandth of its size."""
    mesh = case.a
    end = mesh.vertices + 0.001 * np.sin(20 * mesh.vertices[:, ::-1])
    yield Row("Mesh", lambda at: abut.Mesh(at, mesh.faces, threads=1), [end])
    yield Row("Mesh.with_vertices", lambda at: mesh.with_vertices(at, threads=1), [end])
    yield Row("find_bodies", lambda body: abut.find_bodies(body, threads=1), [mesh])
    yield Row("self_intersections", lambda body: abut.self_intersections(body, threads=1), [mesh])
    yield Row("safe_step", lambda at: abut.safe_step(mesh, at, threads=1), [end])
    moves = np.random.default_rng(1).normal(size=(len(case.rows), 2, 4, 3))
    for query in (abut.vertex_face_contact, abut.edge_edge_contact):

        def call(move: Any, query: Any = query) -> Any:
            return query(move[..., 0, :, :], move[..., 1, :, :], threads=1)

        yield row_of(query.__name__, call, moves)


def cloud_rows(case: Case) -> Iterator[Row]:
    """A's vertices as balls."""
    cloud, points = abut.PointCloud(case.a.vertices, 0.002), case.rows[:, :3]
    for query in (abut.proximity, abut.collides):
        yield pair_row("cloud ", query, cloud, case.b, case.rows)
    yield row_of("cloud cast_ray", lambda p: abut.cast_ray(cloud, 4 * p, -p, threads=1), points)


def curve_rows(case: Case) -> Iterator[Row]:
    """Two flowers, with a segment for each of the meshes' vertices."""

    def flower(count: int, petals: int) -> abut.Curve:
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        radii = 0.25 + 0.05 * np.sin(petals * angles)
        return abut.Curve([radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]])

    a, b = flower(len(case.a.vertices), 5), flower(len(case.b.vertices), 7)
    angles = np.arange(len(case.rows))
    poses = np.c_[0.58 * np.cos(angles), 0.58 * np.sin(angles), 2 * angles]
    for query in (abut.distance, abut.intersects, abut.collides):
        yield pair_row("curve ", query, a, b, poses)
    for probe in (abut.locate, abut.closest_surface_point):

        def call(point: Any, probe: Any = probe) -> Any:
            return probe(a, point, threads=1)

        yield row_of("curve " + probe.__name__, call, poses[:, :2] / 2)

    def sweep(end: Any) -> Any:
        return abut.first_contact(a, b, None, abut.Motion2(end * [2, 2, 0], end), threads=1)

    yield row_of("curve first_contact", sweep, poses)


def fixed_rows(case: Case) -> Iterator[Row]:
    """A in Q32.32, and an upright capsule that comes in toward its middle."""
    mesh = fixed.Mesh(fixed.from_float(case.a.vertices), case.a.faces)
    capsule = fixed.Capsule(fixed.from_float(0.05), fixed.from_float(0.1))
    points = fixed.from_float(case.rows[:, :3])

    def posed(point: Any) -> Any:
        return np.concatenate(
            [point, np.broadcast_to([fixed.ONE, 0, 0, 0], (*point.shape[:-1], 4))], -1
        )

    yield pair_row("fixed.", fixed.proximity, mesh, capsule, posed(points))
    yield row_of("fixed.cast_ray", lambda p: fixed.cast_ray(mesh, 4 * p, -p, threads=1), points)
    for query in (fixed.cast_shape, fixed.slide):

        def call(pose: Any, query: Any = query) -> Any:
            return query(capsule, mesh, pose, -pose[..., :3], threads=1)

        yield row_of("fixed." + query.__name__, call, posed(points))


def robot_rows(case: Case) -> Iterator[Row]:
    """The examples' arm, with A within its reach."""
    robot, scene = abut.robot.read_urdf(ROBOT / "arm.urdf"), abut.Scene()
    scene.add("a", case.a, [0.6, 0, 0.4])
    angles = np.random.default_rng(1).uniform(0, 1, (len(case.rows), len(robot.joint_names)))
    yield row_of("Robot.collides", lambda q: robot.collides(q, scene, threads=1), angles)
    yield row_of("Robot.nearest_pair", lambda q: robot.nearest_pair(q, scene, threads=1), angles)
    yield row_of(
        "Robot.pairs_within", lambda q: robot.pairs_within(q, scene, LIMIT, threads=1), angles
    )
    yield Row(
        "Robot.check_path", lambda q: robot.check_path([q, q / 2], scene, threads=1), [*angles]
    )


def family_rows(case: Case) -> Iterator[Row]:
    for rows in (deforming_rows, cloud_rows, curve_rows, fixed_rows, robot_rows):
        yield from rows(case)
