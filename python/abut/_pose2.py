"""Rigid motions of the plane."""

import math
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Data, Floats, floats, one, one_or_many, unpacked, wrong_shape
from abut._errors import InvalidInput
from abut._pickling import State, Value
from abut._pose import Row, no_pose

_IDENTITY = np.array([0.0, 0, 1, 0]).tobytes()


class Pose2(Row):
    """A rigid motion of the plane: turn anticlockwise by `angle` radians, then translate.

    Wherever one is asked for, a row (u, v) or (u, v, angle) will do too. N rows or N Pose2s ask
    for a batch.
    """

    __slots__ = ()

    def __init__(self, position: ArrayLike = (0, 0), angle: float = 0.0) -> None:
        self._set(_data=_core.pose2_row(one(position, "position", (2,)) + one(angle, "angle", ())))

    @staticmethod
    def _checked(data: bytes) -> Any:
        return _core.pose2_row(data)

    @classmethod
    def from_direction(cls, position: ArrayLike, direction: ArrayLike) -> Self:
        """Turns +X to any non-zero direction: (0, 1) is exactly a quarter turn."""
        parts = one(position, "position", (2,)), one(direction, "direction", (2,))
        return cls._of(_core.pose2_from_direction(*parts))

    @property
    def position(self) -> Floats:
        """Where the curve's origin is."""
        return unpacked(self._data[:16], (2,))

    @property
    def direction(self) -> Floats:
        """Where +X goes: the angle's cosine and sine."""
        return unpacked(self._data[16:], (2,))

    @property
    def angle(self) -> float:
        """In radians from -pi to pi, rounded by the platform."""
        cosine, sine = self.direction
        return math.atan2(sine, cosine)

    def to_world(self, points: ArrayLike) -> Floats:
        """Where the pose puts a point, or N. A posed curve is its points as this rounds them."""
        return unpacked(_core.to_world2(self._data, one_or_many(points, "points", (2,))), (2,))

    def __repr__(self) -> str:
        return f"Pose2.from_direction({self.position.tolist()}, {self.direction.tolist()})"


Pose2Like: TypeAlias = Pose2 | Sequence[Pose2] | ArrayLike | None


def _is_plane_motion(matrix: Floats) -> bool:
    turn = matrix[:2, :2]
    return matrix[2].tolist() == [0, 0, 1] and np.allclose(turn @ turn.T, np.eye(2), atol=1e-4)


def pose2_data(pose: object, name: str) -> Data:
    if isinstance(pose, Pose2):
        return pose._data
    if pose is None:
        return _IDENTITY
    if isinstance(pose, Value):
        raise no_pose(pose, name, "a Pose2")
    if isinstance(pose, list | tuple) and all(isinstance(entry, Pose2) for entry in pose):
        return np.frombuffer(b"".join([entry._data for entry in pose])).reshape(len(pose), 4)
    array = floats(pose, name)
    if array.ndim not in (1, 2) or array.shape[-1] not in (2, 3):
        raise wrong_shape(array, name, "be a Pose2, a row u,v or u,v,angle, or N such")
    if array.shape == (3, 3) and _is_plane_motion(array):
        cause = "looks like one matrix, not three rows: use Pose2.from_direction, or three Pose2s"
        raise InvalidInput(name, cause)
    if array.shape[-1] == 2:
        array = np.concatenate([array, np.zeros((*array.shape[:-1], 1))], axis=-1)
    return array.tobytes() if array.ndim == 1 else array


def _plane_poses(data: Data) -> Any:
    """One Pose2, or a list of them, from the library's own."""
    return Pose2._of(data) if isinstance(data, bytes) else [Pose2._of(bytes(row)) for row in data]


class Motion2(Value):
    """A Motion in the plane, from one Pose2 to another. With N for either, it is N moves.

    The curve turns the shorter way, whatever the angles, and anticlockwise in a half turn.
    """

    _ends: tuple[Data, Data]

    def __init__(self, start: Pose2Like, end: Pose2Like) -> None:
        ends = pose2_data(start, "start"), pose2_data(end, "end")
        self._set(_ends=tuple(_core.pose2_at(*ends, one(time, "time", ())) for time in (0, 1)))

    @property
    def start(self) -> Any:
        """The Pose2 at time 0, or a list of N."""
        return _plane_poses(self._ends[0])

    @property
    def end(self) -> Any:
        """The same at time 1."""
        return _plane_poses(self._ends[1])

    def at(self, time: ArrayLike) -> Any:
        """The Pose2 at a time in [0, 1], or a list for N times or moves."""
        return _plane_poses(_core.pose2_at(*self._ends, one_or_many(time, "time", ())))

    def _state(self) -> State:
        ends = {"start": self.start, "end": self.end}
        return {name: at if isinstance(at, Pose2) else tuple(at) for name, at in ends.items()}

    def __repr__(self) -> str:
        if isinstance(self._ends[0], bytes):
            return f"Motion2(start={self.start}, end={self.end})"
        return f"<Motion2 of {len(self._ends[0])} moves>"
