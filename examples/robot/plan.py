"""A small RRT-Connect planner with abut as its checker, so that each of its edges is proven.

python examples/robot/plan.py > path.csv
"""

import sys
from pathlib import Path

import abut
import numpy as np
from numpy.typing import NDArray

Configuration = NDArray[np.float64]
# For each node, the way to it from the root.
Tree = list[list[Configuration]]

HERE = Path(__file__).parent
START, GOAL = np.array([-1.2, 0.7, 1.2, 0.02]), np.array([1.2, 0.7, 1.2, 0.02])
robot = abut.robot.read_urdf(HERE / "arm.urdf")
scene = abut.read_scene(HERE / "cell.json")


def grow(tree: Tree, target: Configuration) -> bool:
    """Moves from the nearest node toward the target as far as is clear. True if it arrives."""
    way = min(tree, key=lambda way: float(np.linalg.norm(way[-1] - target)))
    move = robot.check_path([way[-1], target], scene)
    is_clear = bool(move.outcome == "clear")
    # All before `time` is proven, so a blocked move still gives a node.
    tree.append([*way, target if is_clear else way[-1] + 0.8 * move.time * (target - way[-1])])
    return is_clear


def plan(tries: int = 2000) -> list[Configuration]:
    generator = np.random.default_rng(0)
    trees: list[Tree] = [[[START]], [[GOAL]]]
    for turn in range(tries):
        first, second = trees[turn % 2], trees[1 - turn % 2]
        grow(first, generator.uniform(robot.lower, robot.upper))
        if grow(second, first[-1][-1]):
            return trees[0][-1] + trees[1][-1][-2::-1]
    sys.exit("no path was found")


np.savetxt(sys.stdout, plan(), delimiter=",", header=",".join(robot.joint_names), comments="")
