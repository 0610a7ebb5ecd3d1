"""Point clouds."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Floats, floats, number, read_only, unpacked, wrong_shape
from abut._pickling import State, Value


class PointCloud(Value):
    """A ball of one radius about each of some points.

    `points` has shape (N, 3), or (H, W, 3) as a depth camera gives it. A point with a NaN or an
    infinity keeps its number and has no ball. It is a body: a query answers for the ball that is
    nearest, or deepest, and gives the number of its point as the facet.
    """

    _native: _core.PointCloud

    def __init__(self, points: ArrayLike, radius: float = 0.0) -> None:
        array = floats(points, "points")
        if array.shape != (0,) and (array.ndim < 2 or array.shape[-1] != 3):
            raise wrong_shape(array, "points", "have shape (N, 3) or (H, W, 3)")
        self._set(_native=_core.PointCloud(array.reshape(-1, 3), number(radius, "radius")))

    @classmethod
    def _of(cls, native: _core.PointCloud) -> Self:
        cloud = cls.__new__(cls)
        cloud._set(_native=native)
        return cloud

    @property
    def points(self) -> Floats:
        """N rows, as they were given."""
        return read_only(unpacked(self._native.points(), (3,)))

    @property
    def radius(self) -> float:
        """Of each ball."""
        return self._native.radius()

    def __repr__(self) -> str:
        return f"<PointCloud of {len(self.points)} points, radius {self.radius!r}>"

    def _state(self) -> State:
        return {"points": self.points.astype("<f8").tobytes(), "radius": self.radius}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(np.frombuffer(state["points"], "<f8").reshape(-1, 3), state["radius"])
