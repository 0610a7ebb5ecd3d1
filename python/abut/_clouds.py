"""What a sensor gives: point clouds and voxel grids."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._answers import Proximity
from abut._arguments import (
    Floats,
    any_array,
    floats,
    number,
    one,
    pair_reader,
    read_only,
    thread_count,
    unpacked,
    wrong_shape,
    wrong_type,
)
from abut._mesh import Mesh, native_body
from abut._pickling import State, Value
from abut._pose import PoseLike, pose_data
from abut._shapes import Shape


class PointCloud(Value):
    """A ball of one radius about each of some points.

    `points` has shape (N, 3), or (H, W, 3) as a depth camera gives it. A point with a NaN or an
    infinity keeps its number and has no ball. It may be one of the two bodies of `collides`,
    `closer_than` and `proximity`.
    """

    _native: _core.PointCloud

    def __init__(self, points: ArrayLike, radius: float = 0.0) -> None:
        array = floats(points, "points")
        if array.shape != (0,) and (array.ndim < 2 or array.shape[-1] != 3):
            raise wrong_shape(array, "points", "have shape (N, 3) or (H, W, 3)")
        self._set(_native=_core.PointCloud(array.reshape(-1, 3), number(radius, "radius")))

    @property
    def points(self) -> Floats:
        """N rows, as they were given."""
        return read_only(unpacked(self._native.points(), (3,)))

    @property
    def radius(self) -> float:
        """Of each ball."""
        return self._native.radius()

    def nearest_ball(
        self,
        body: Mesh | Shape,
        body_pose: PoseLike = None,
        pose: PoseLike = None,
        *,
        limit: float = math.inf,
        threads: int | None = None,
    ) -> Proximity | Any:
        """The proximity of the body, as a, and the ball whose centre is nearest or deepest.

        `facet_b` is the number of its point. None if no ball is within `limit`.
        """
        poses = pose_data(body_pose, "body_pose"), pose_data(pose, "pose")
        arguments = native_body(body, "body"), *poses, thread_count(threads)
        return Proximity._maybe(self._native.nearest_ball(*arguments, number(limit, "limit")))

    def __repr__(self) -> str:
        return f"<PointCloud of {len(self.points)} points, radius {self.radius!r}>"

    def _state(self) -> State:
        return {"points": self.points.astype("<f8").tobytes(), "radius": self.radius}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls(np.frombuffer(state["points"], "<f8").reshape(-1, 3), state["radius"])


def _native(body: object, name: str) -> Any:
    return body._native if isinstance(body, PointCloud) else native_body(body, name)


cloud_pair = pair_reader(_native, _native, pose_data)


def has_cloud(a: object, b: object) -> bool:
    """Whether just one of the two is a cloud."""
    return isinstance(a, PointCloud) != isinstance(b, PointCloud)


def voxel_mesh(
    occupied: ArrayLike,
    origin: ArrayLike = (0, 0, 0),
    spacing: ArrayLike = 1.0,
    *,
    threads: int | None = None,
) -> Mesh:
    """The closed surface of a grid's full cells, so that the grid is a body for every query.

    `occupied[i, j, k]` says whether the cell whose centre is `origin + (i, j, k) * spacing` is
    full. `spacing` is one length or three.
    """
    cells = any_array(occupied, "occupied")
    if cells.ndim != 3:
        raise wrong_shape(cells, "occupied", "have three dimensions")
    if cells.dtype.kind != "b" and not np.isin(cells, (0, 1)).all():
        raise wrong_type(occupied, "occupied", "bools", "Compare it with a threshold first")
    sizes = floats(spacing, "spacing")
    steps = one(sizes if sizes.ndim else np.full(3, sizes), "spacing", (3,))
    flat = cells.astype(np.uint8).tobytes()
    corner = one(origin, "origin", (3,))
    return Mesh._of(_core.voxel_mesh(flat, cells.shape, corner, steps, thread_count(threads)))
