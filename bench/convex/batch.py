"""Signed distance through Python's batch call, beside Coal and Jolt called from C++.

usage: batch.py BUILD [PART_OF_A_PAIR'S_NAME]
"""

import ctypes
import json
import sys
import time
from pathlib import Path
from typing import Any

import abut
import numpy as np

COUNT = 4096
ROUNDS = 9
REGIMES = 3
# A peer that is off by more than this disagrees with us.
AGREEMENT = 1e-2


def hull(count: int, seed: int) -> abut.Hull:
    points = np.random.default_rng(seed).normal(size=(count, 3))
    return abut.Hull([0.6, 0.5, 0.4] * points / np.linalg.norm(points, axis=1, keepdims=True))


SPHERE, BOX = abut.Sphere(0.5), abut.Box([0.5, 0.4, 0.3])
CAPSULE, CYLINDER, CONE = abut.Capsule(0.25, 1), abut.Cylinder(0.4, 1), abut.Cone(0.5, 1)
TRIANGLE = abut.Triangle([[-0.6, 0, -0.35], [0.6, 0, -0.3], [0.05, 0, 0.7]])
PRISM = abut.Prism([[np.cos(k * np.pi / 3) / 2, np.sin(k * np.pi / 3) / 2] for k in range(6)], 0.4)
PAIRS: dict[str, tuple[Any, Any]] = {
    "sphere/box": (SPHERE, BOX),
    "capsule/capsule": (CAPSULE, CAPSULE),
    "box/box": (BOX, BOX),
    "triangle/triangle": (TRIANGLE, TRIANGLE),
    "box/cylinder": (BOX, CYLINDER),
    "triangle/cylinder": (TRIANGLE, CYLINDER),
    "cylinder/capsule": (CYLINDER, CAPSULE),
    "cylinder/cylinder": (CYLINDER, CYLINDER),
    "triangle/cone": (TRIANGLE, CONE),
    "prism/cylinder": (PRISM, CYLINDER),
    "hulls of 32": (hull(32, 1), hull(32, 2)),
    "hulls of 256": (hull(256, 3), hull(256, 4)),
}


def measure(peers: ctypes.CDLL, a: Any, b: Any, regime: int) -> Any:
    """Nanoseconds a pose: ours, the faster peer's, and ours on two threads by the wall clock."""
    rows, theirs = np.empty((2, COUNT, 7)), np.empty((2, COUNT))
    query = json.dumps({"a": a.as_dict(), "b": b.as_dict()}).encode()
    peers.prepare_cell(query, ctypes.c_size_t(regime), ctypes.c_size_t(COUNT), rows.ctypes)

    def ours(threads: int) -> float:
        clock = time.thread_time if threads == 1 else time.perf_counter
        start = clock()
        abut.proximity(a, b, *rows, threads=threads)
        return clock() - start

    least = np.full(3, np.inf)
    for _ in range(ROUNDS):
        peer = min(peers.time_peer(ctypes.c_size_t(i), theirs[i].ctypes) for i in (0, 1))
        least = np.minimum(least, [ours(1), peer, ours(2)])
    if not (abs(theirs - abut.proximity(a, b, *rows).distance) < AGREEMENT).any(axis=0).all():
        raise SystemExit(f"neither peer agrees with abut on a pose of {a} and {b}")
    return 1e9 * least / COUNT


def main() -> None:
    peers = ctypes.CDLL(str(Path(sys.argv[1]) / "libbench_batch.so"))
    peers.time_peer.restype = ctypes.c_double
    print("| batch from Python | abut, ns | faster peer, ns | ratio | two threads, ns |")
    print("| --- " * 5 + "|")
    ratios = []
    for name, (a, b) in PAIRS.items():
        if all(part in name for part in sys.argv[2:]):
            ours, peer, shared = np.transpose([measure(peers, a, b, i) for i in range(REGIMES)])
            ratios += list(peer / ours)
            columns = (ours, 0), (peer, 0), (peer / ours, 2), (shared, 0)
            cells = (" / ".join(f"{x:.{digits}f}" for x in column) for column, digits in columns)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    mean = np.exp(np.log(ratios).mean())
    print(f"\n{mean:.2f} times in the geometric mean, and {min(ratios):.2f} in the worst cell.")


if __name__ == "__main__":
    main()
