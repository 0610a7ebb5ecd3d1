"""What the Python tests share."""

import json
import subprocess
import sys
from pathlib import Path

import abut
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"

CUBE = abut.Box(half_extents=[1, 1, 1])
CUBE_MESH = abut.tessellate(CUBE)
BALL = abut.Sphere(radius=0.5)
DRUM = abut.Cylinder(radius=0.5, height=2)
SQUARE = abut.Curve([[0, 0], [1, 0], [1, 1], [0, 1]])

# The keywords of each bounded shape, all of them whole numbers.
KEYWORDS = {
    "Point": {},
    "Segment": {"points": [[0, 0, 0], [1, 2, 3]]},
    "Triangle": {"points": [[0, 0, 0], [1, 0, 0], [0, 2, 1]]},
    "Hull": {"points": [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3], [1, 0, 0]]},
    "Sphere": {"radius": 2},
    "Box": {"half_extents": [1, 2, 3]},
    "Capsule": {"radius": 1, "length": 3, "axis": [1, 2, 0]},
    "Cylinder": {"radius": 1, "height": 3, "axis": [0, 1, 2]},
    "Cone": {"radius": 2, "height": 3, "axis": [1, 0, 0]},
    "CircleSlab": {"radius": 2, "half_thickness": 1},
    "CapsuleSlab": {"radius": 1, "length": 4, "half_thickness": 2, "axis": [1, 0, 1]},
    "Prism": {"footprint": [[0, 0], [2, 0], [0, 3]], "half_thickness": 1},
}


def random_poses(count, reach=3.0, seed=0):
    generator = np.random.default_rng(seed)
    positions = generator.uniform(-reach, reach, (count, 3))
    return abut.pose_rows(positions, generator.normal(size=(count, 4)))


def run_python(*words, **options):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def program_answers(*words, **options):
    """What the wheel's own command prints, which is the reference for many tests."""
    run = run_python("-m", "abut", *words, **options)
    assert run.returncode in (0, 1), run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def plain(answer, names):
    return {name: np.asarray(getattr(answer, name)).tolist() for name in names}
