"""A single call beside Coal's binding, and a batch beside C++. Run it with `./dev bench python`."""

import ctypes
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import abut
import coal
import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
MESH_PATHS = EXAMPLES / "bracket.stl", EXAMPLES / "gear.stl"
ROUNDS = 15

SPHERE, BOX = abut.Sphere(0.5), abut.Box([0.5, 0.4, 0.3])
CAPSULE, CYLINDER = abut.Capsule(0.2, 0.6, [0, 0, 1]), abut.Cylinder(0.4, 1, [0, 0, 1])
SHAPE_PAIRS: list[tuple[Any, Any]] = [
    (SPHERE, SPHERE), (SPHERE, BOX), (CAPSULE, CAPSULE), (BOX, BOX), (BOX, CYLINDER),
]  # fmt: skip


class Run(ctypes.Structure):
    """As in main.cpp."""

    _fields_ = [
        ("rows", ctypes.c_void_p),
        ("count", ctypes.c_size_t),
        ("threads", ctypes.c_uint),
        ("distances", ctypes.c_void_p),
        ("seconds", ctypes.c_double * 2),
    ]


def random_rows(a: Any, count: int) -> Any:
    generator = np.random.default_rng(1)
    reach = 120 if isinstance(a, abut.Mesh) else 1.5
    turns = generator.normal(size=(count, 4))
    return abut.pose_rows(generator.uniform(-reach, reach, (count, 3)), turns)


def for_coal(thing: Any) -> Any:
    match thing:
        case abut.Sphere():
            return coal.Sphere(thing.radius)
        case abut.Box():
            return coal.Box(*(2 * thing.half_extents))
        case abut.Capsule():
            return coal.Capsule(thing.radius, thing.length)
        case abut.Cylinder():
            return coal.Cylinder(thing.radius, thing.height)
    model = coal.BVHModelOBBRSS()
    model.beginModel(len(thing.faces), len(thing.vertices))
    model.addVertices(thing.vertices)
    model.addTriangles(thing.faces.astype(np.int64))
    model.endModel()
    return model


def least_times(*loops: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """Each loop's least time over the rounds, which take turns, and its answers."""
    least, answers = [np.inf] * len(loops), [None] * len(loops)
    for _ in range(ROUNDS):
        for i, loop in enumerate(loops):
            start = time.thread_time()
            answers[i] = loop()
            least[i] = min(least[i], time.thread_time() - start)
    return least, answers


def name_of(a: Any, b: Any) -> str:
    return f"{type(a).__name__}/{type(b).__name__}".lower()


def compare_single_calls(a: Any, b: Any, count: int) -> None:
    """Both sides reuse all that they can: shapes and poses, and Coal its functors and results."""
    poses = [abut.Pose.from_row(row) for row in random_rows(a, count)]
    origin = abut.Pose()
    transforms = [coal.Transform3s(pose.matrix[:3, :3], pose.position) for pose in poses]
    identity, pair = coal.Transform3s(), (for_coal(a), for_coal(b))
    measure, request, result = (
        coal.ComputeDistance(*pair),
        coal.DistanceRequest(),
        coal.DistanceResult(),
    )
    collide, question, verdict = (
        coal.ComputeCollision(*pair),
        coal.CollisionRequest(),
        coal.CollisionResult(),
    )
    question.enable_contact = False

    seconds, answers = least_times(
        lambda: [abut.distance(a, b, origin, pose).distance for pose in poses],
        lambda: [result.clear() or measure(identity, at, request, result) for at in transforms],
        lambda: [abut.intersects(a, b, origin, pose) for pose in poses],
        lambda: [verdict.clear() or collide(identity, at, question, verdict) for at in transforms],
    )
    ours, theirs, our_test, their_test = (1e9 * taken / count for taken in seconds)
    gaps = np.maximum(answers[:2], 0)
    print(
        f"| {name_of(a, b)} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.2f} "
        f"| {our_test:,.0f} | {their_test:,.0f} | {their_test / our_test:.2f} "
        f"| {np.abs(gaps[0] - gaps[1]).max():.0e} | {np.not_equal(*answers[2:]).sum()} |"
    )


def compare_batches(library: ctypes.CDLL, a: Any, b: Any, count: int, threads: int) -> None:
    rows, expected = random_rows(a, count), np.empty(count)
    run = Run(rows.ctypes.data, count, threads, expected.ctypes.data)
    clock = time.thread_time if threads == 1 else time.perf_counter
    least = np.full(3, np.inf)
    for _ in range(ROUNDS):
        if isinstance(a, abut.Mesh):
            library.time_meshes(*map(bytes, MESH_PATHS), ctypes.byref(run))
        else:
            query = json.dumps({"a": a.as_dict(), "b": b.as_dict()})
            library.time_shapes(query.encode(), ctypes.byref(run))
        start = clock()
        found = abut.distance(a, b, pose_b=rows, threads=threads).distance
        least = np.minimum(least, [clock() - start, sum(run.seconds), run.seconds[1]])
        if not np.array_equal(found, expected):
            raise SystemExit(f"{name_of(a, b)}: Python and C++ disagree")
        del found
    python, from_rows, from_poses = 1e9 * least / count
    print(
        f"| {name_of(a, b)} | {count:,} | {threads or 'all'} | {python:,.0f} | {from_rows:,.0f} "
        f"| {python / from_rows:.2f} | {from_poses:,.0f} | {python / from_poses:.2f} |"
    )


def main() -> None:
    pairs = [*SHAPE_PAIRS, tuple(abut.read_mesh(path) for path in MESH_PATHS)]
    print(f"One call, in ns, beside Coal {coal.__version__}\n")
    print("| pair | distance | Coal | ratio | intersects | Coal | ratio | gaps differ | verdicts |")
    print("| --- " * 9 + "|")
    for a, b in pairs:
        compare_single_calls(a, b, 200 if isinstance(a, abut.Mesh) else 2000)

    library = ctypes.CDLL(str(Path(sys.argv[1]) / "libbench_python.so"))
    print("\nA batch, in ns a pose, with the same bits as C++\n")
    print("| pair | poses | threads | Python | C++ from rows | ratio | C++ from Poses | ratio |")
    print("| --- " * 8 + "|")
    for a, b in pairs[1:]:
        for threads in (1, 0):
            compare_batches(library, a, b, 1000 if isinstance(a, abut.Mesh) else 100_000, threads)


if __name__ == "__main__":
    main()
