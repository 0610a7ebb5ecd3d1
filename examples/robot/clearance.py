"""A robot's least clearance along a path, from itself and a scene, with a plot.

    python examples/robot/clearance.py [PLOT.png]

It needs the extra abut[examples].
"""

import sys
from itertools import pairwise
from pathlib import Path

import abut
import numpy as np
from matplotlib.figure import Figure

HERE = Path(__file__).parent
robot = abut.robot.read_urdf(HERE / "arm.urdf")
scene = abut.read_scene(HERE / "cell.json")
waypoints = robot.read_waypoints(HERE / "path.csv")

samples = np.concatenate([np.linspace(a, b, 100) for a, b in pairwise(waypoints)])
nearest, _ = robot.nearest_pair(samples, scene)
worst = nearest[int(nearest.distance.argmin())]
print(f"least clearance {1000 * worst.distance:.3f} mm, of {worst.a} and {worst.b}")
print(f"the path is {robot.check_path(waypoints, scene).outcome}")

if len(sys.argv) > 1:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for a, b in dict.fromkeys(zip(nearest.a, nearest.b, strict=True)):
        pairs = nearest[(nearest.a == a) & (nearest.b == b)]
        axes.plot(pairs.configuration, 1000 * pairs.distance, ".", label=f"{a} and {b}")
    axes.set(xlabel="Sample", ylabel="Least clearance (mm)")
    axes.legend(title="Nearest pair")
    figure.savefig(sys.argv[1])
