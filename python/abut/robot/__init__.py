"""Robots: from a URDF to collisions, distances with gradients by the joints, and proven paths.

Start with `read_urdf`.
"""

from abut._pickling import publish
from abut.robot._answers import Pair, PathCheck
from abut.robot._obstacles import Obstacles
from abut.robot._robot import Robot, read_urdf

__all__ = ["Obstacles", "Pair", "PathCheck", "Robot", "read_urdf"]

publish(globals())
