"""Bends a straight path that hits a post into a short one that is proven clear, with SciPy.

    python examples/robot/optimise.py

It needs the extra abut[examples].
"""

import sys
from pathlib import Path

import abut
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Floats = NDArray[np.float64]

HERE = Path(__file__).parent
MARGIN, WEIGHT = 0.04, 300.0
robot = abut.robot.read_urdf(HERE / "arm.urdf")
scene = abut.read_scene(HERE / "cell.json")
straight = np.linspace([-1.2, 0.7, 0.95, 0.02], [1.2, 0.7, 0.95, 0.02], 40)


def path_of(inner: Floats) -> Floats:
    return np.vstack([straight[0], inner.reshape(-1, straight.shape[1]), straight[-1]])


def cost(inner: Floats) -> tuple[float, Floats]:
    """The squared steps, and a penalty for each pair within the margin, with their gradient."""
    path = path_of(inner)
    steps = np.diff(path, axis=0)
    gradient = 2 * (steps[:-1] - steps[1:])
    pairs, slopes = robot.pairs_within(path[1:-1], scene, MARGIN)
    shortfall = MARGIN - pairs.distance
    np.add.at(gradient, pairs.configuration, -2 * WEIGHT * shortfall[:, None] * slopes)
    return float(np.sum(steps**2) + WEIGHT * np.sum(shortfall**2)), gradient.ravel()


limits = list(zip(robot.lower, robot.upper, strict=True)) * (len(straight) - 2)
best = minimize(cost, straight[1:-1].ravel(), jac=True, method="L-BFGS-B", bounds=limits)
before, after = robot.check_path(straight, scene), robot.check_path(path_of(best.x), scene)
print(f"straight: {before.outcome}; after {best.nit} steps: {after.outcome}")
sys.exit(after.outcome != "clear")
