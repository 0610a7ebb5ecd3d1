"""Rigid motions of space."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from abut import _core
from abut._arguments import (
    Converter,
    Data,
    Floats,
    floats,
    instance,
    one,
    one_or_many,
    read_only,
    unpacked,
    wrong_shape,
    wrong_type,
)
from abut._errors import InvalidInput
from abut._pickling import State, Value, without_negative_zeros

_NO_TURN = np.array([1.0, 0, 0, 0]).tobytes()
_IDENTITY = bytes(24) + _NO_TURN


class Row(Value):
    """A value that is a few numbers, held as their bytes."""

    __slots__ = ("_data",)
    _dtype: ClassVar[type[np.generic]] = np.float64
    _data: bytes

    @classmethod
    def _of(cls, data: bytes) -> Self:
        row = cls.__new__(cls)
        object.__setattr__(row, "_data", data)
        return row

    def _state(self) -> State:
        return {"numbers": self._data}

    def _key(self) -> Hashable:
        return without_negative_zeros(self._data, self._dtype)

    @staticmethod
    def _checked(data: bytes) -> Any:
        raise NotImplementedError

    @classmethod
    def _from_state(cls, state: State) -> Self:
        data = instance(state["numbers"], "numbers", bytes)
        if len(data) != len(cls()._data):
            raise InvalidInput("numbers", f"has {len(data)} bytes")
        return cls._of(cls._checked(data))


def quaternion_data(
    quat_wxyz: ArrayLike | None, quat_xyzw: ArrayLike | None, read: Converter = floats
) -> bytes | None:
    if quat_xyzw is None:
        return None if quat_wxyz is None else one(quat_wxyz, "quat_wxyz", (4,), read)
    if quat_wxyz is not None:
        raise InvalidInput("quat_xyzw", "cannot be given together with quat_wxyz")
    data = one(quat_xyzw, "quat_xyzw", (4,), read)
    return data[24:] + data[:24]


class Pose(Row):
    """A rigid motion from a body's own frame to the world: rotate, then translate.

    Any non-zero quaternion stands for an exact rotation, and need not be unit: (1, 1, 0, 0) is
    exactly a quarter turn about X. `p @ q` is the motion `q` followed by `p`.

    Wherever a pose is asked for, a 4x4 matrix, a row (x, y, z, qw, qx, qy, qz) or a position
    (x, y, z) will do too. N matrices, rows or Poses ask for a batch.
    """

    __slots__ = ("_prepared",)

    def __init__(
        self,
        position: ArrayLike = (0, 0, 0),
        quat_wxyz: ArrayLike | None = None,
        *,
        quat_xyzw: ArrayLike | None = None,
    ) -> None:
        turn = quaternion_data(quat_wxyz, quat_xyzw) or _NO_TURN
        place = floats(position, "position")
        if place.shape != (3,):
            maker = {(4, 4): "from_matrix", (7,): "from_row"}.get(place.shape)
            advice = f" (for a whole pose, use Pose.{maker})" if maker else ""
            raise wrong_shape(place, "position", f"have shape (3,){advice}")
        row = _core.pose_row(place.tobytes() + turn, "")
        object.__setattr__(self, "_data", row)

    @staticmethod
    def _checked(data: bytes) -> Any:
        return _core.pose_row(data, "")

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Self:
        """From a 4x4 matrix that acts on column vectors, and is a rigid motion to within 1e-4."""
        return cls._of(cls._checked(one(matrix, "matrix", (4, 4))))

    @classmethod
    def from_row(cls, row: ArrayLike) -> Self:
        """From (x, y, z, qw, qx, qy, qz)."""
        return cls._of(cls._checked(one(row, "row", (7,))))

    @classmethod
    def from_axis_angle(
        cls, axis: ArrayLike, angle: float, position: ArrayLike = (0, 0, 0)
    ) -> Self:
        """A right-handed turn of `angle` radians about any non-zero axis."""
        turn = _core.turn(one(axis, "axis", (3,)), one(angle, "angle", ()))
        return cls(position, unpacked(turn, (4,)))

    @property
    def row(self) -> Floats:
        """(x, y, z, qw, qx, qy, qz), which is also what numpy.array(pose) gives."""
        return unpacked(self._data, (7,))

    @property
    def position(self) -> Floats:
        """Where the body's origin is."""
        return self.row[:3]

    @property
    def quat_wxyz(self) -> Floats:
        """The quaternion as it was given, so not always of unit length."""
        return self.row[3:]

    @property
    def quat_xyzw(self) -> Floats:
        """The same with w last, as SciPy and ROS have it."""
        return self.row[[4, 5, 6, 3]]

    @property
    def matrix(self) -> Floats:
        """The 4x4 matrix."""
        return unpacked(_core.pose_matrix(self._data), (4, 4))

    def to_world(self, points: ArrayLike) -> Floats:
        """Where the pose puts a point, or N. A posed mesh is its vertices as this rounds them."""
        return unpacked(_core.to_world(self._data, one_or_many(points, "points", (3,))), (3,))

    def to_local(self, points: ArrayLike) -> Floats:
        """The inverse of `to_world`, up to rounding."""
        return unpacked(_core.to_local(self._data, one_or_many(points, "points", (3,))), (3,))

    def inverse(self) -> "Pose":
        """The opposite motion, rounded."""
        return Pose._of(_core.pose_inverse(self._data))

    def __matmul__(self, inner: "Pose | ArrayLike") -> "Pose":
        return Pose._of(_core.compose(self._data, _factor(inner)))

    def __rmatmul__(self, outer: ArrayLike) -> "Pose":
        return Pose._of(_core.compose(_factor(outer), self._data))

    # NumPy then leaves `matrix @ pose` to this class.
    __array_ufunc__ = None

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.row, dtype)

    def __repr__(self) -> str:
        return f"Pose(position={self.position.tolist()}, quat_wxyz={self.quat_wxyz.tolist()})"


def _factor(value: object) -> bytes:
    if isinstance(value, Pose):
        return value._data
    if isinstance(value, Row) or floats(value, "@").shape != (4, 4):
        raise TypeError("@ takes a Pose or a 4x4 matrix: see Pose.to_world and abut.compose")
    return one(value, "@", (4, 4))


PoseLike: TypeAlias = Pose | Sequence[Pose] | ArrayLike | None


def _listed_poses(poses: Sequence[Any], name: str) -> Floats:
    rows = [
        at._data
        if isinstance(at, Pose)
        else only(checked_poses(at, f"{name}[{i}]"), f"{name}[{i}]")
        for i, at in enumerate(poses)
    ]
    return np.frombuffer(b"".join(rows)).reshape(len(rows), 7)


def no_pose(value: Value, name: str, expected: str) -> TypeError:
    """For another of abut's objects in a pose's place, as in a call in C++'s order."""
    advice = "" if isinstance(value, Row) else "Both things come first, and then their poses"
    return wrong_type(value, name, expected, advice)


def pose_data(pose: PoseLike, name: str) -> Data:
    if pose is None:
        return _IDENTITY
    if isinstance(pose, Pose):
        return pose._data
    if isinstance(pose, list | tuple) and (not pose or any(isinstance(at, Row) for at in pose)):
        return _listed_poses(pose, name)
    if isinstance(pose, Value):
        raise no_pose(pose, name, "a Pose")
    array = floats(pose, name)
    shape = array.shape
    if shape == (7,) or shape == (4, 4):
        return array.tobytes()
    if shape == (3,):
        return array.tobytes() + _NO_TURN
    if shape[1:] == (7,) or shape[1:] == (4, 4):
        return array
    error = wrong_shape(array, name, "be a Pose, a 4x4 matrix, a row x,y,z,qw,qx,qy,qz, or N such")
    if shape[1:] == (3,):
        raise InvalidInput(name, f"{error.cause}. For N positions, use abut.pose_rows(positions)")
    raise error


def checked_poses(pose: PoseLike, name: str) -> Data:
    """Valid rows of seven numbers, in memory of their own."""
    rows: Data = _core.pose_row(pose_data(pose, name), name)
    return rows


def only(data: Data, name: str) -> bytes:
    if not isinstance(data, bytes):
        raise InvalidInput(name, f"must be one pose, not a batch of {len(data)}")
    return data


def one_pose(pose: PoseLike, name: str = "pose") -> bytes:
    return only(pose_data(pose, name), name)


def poses_from(data: Data) -> Any:
    return Pose._of(data) if isinstance(data, bytes) else unpacked(data, (7,))


def pose_rows(
    position: ArrayLike = (0, 0, 0),
    quat_wxyz: ArrayLike | None = None,
    *,
    quat_xyzw: ArrayLike | None = None,
) -> Floats:
    """N poses as an array of shape (N, 7), from one or N positions and one or N quaternions."""
    name, turn = ("quat_wxyz", quat_wxyz) if quat_xyzw is None else ("quat_xyzw", quat_xyzw)
    if quat_xyzw is not None and quat_wxyz is not None:
        raise InvalidInput("quat_xyzw", "cannot be given together with quat_wxyz")
    places = np.frombuffer(one_or_many(position, "position", (3,))).reshape(-1, 3)
    turns = np.frombuffer(_NO_TURN if turn is None else one_or_many(turn, name, (4,)))
    turns = np.roll(turns.reshape(-1, 4), 0 if quat_xyzw is None else 1, axis=1)
    if len(places) != len(turns) and 1 not in (len(places), len(turns)):
        raise InvalidInput(name, f"has {len(turns)} rows, and position has {len(places)}")
    rows = np.empty((len(turns) if len(places) == 1 else len(places), 7))
    rows[:, :3], rows[:, 3:] = places, turns
    return rows


def compose(outer: PoseLike, inner: PoseLike) -> Any:
    """The motion `inner` followed by `outer`, rounded: a Pose, or rows if either is a batch."""
    return poses_from(_core.compose(pose_data(outer, "outer"), pose_data(inner, "inner")))


def inverse(pose: PoseLike) -> Any:
    """The opposite motion, rounded: a Pose, or rows for a batch."""
    return poses_from(_core.pose_inverse(pose_data(pose, "pose")))


class Motion(Value):
    """A move from `start` at time 0 to `end` at time 1. With N poses for either, it is N moves.

    The body's origin goes in a straight line, and the body turns about it the shorter way, both at
    constant speed. `start` and `end` are kept as a Pose, or as rows.
    """

    start: Any
    end: Any

    def __init__(self, start: PoseLike, end: PoseLike) -> None:
        ends = {"start": checked_poses(start, "start"), "end": checked_poses(end, "end")}
        lengths = [len(data) for data in ends.values() if not isinstance(data, bytes)]
        if len(set(lengths) - {1}) > 1:
            raise InvalidInput("end", f"has {lengths[1]} rows, and start has {lengths[0]}")
        for name, data in ends.items():
            self._set(**{name: poses_from(data if isinstance(data, bytes) else read_only(data))})

    def at(self, time: ArrayLike) -> Any:
        """The Pose at a time in [0, 1], or rows for N times or moves."""
        start, end = pose_data(self.start, "start"), pose_data(self.end, "end")
        return poses_from(_core.pose_at(start, end, one_or_many(time, "time", ())))

    def _state(self) -> State:
        ends = {"start": self.start, "end": self.end}
        return {name: at if isinstance(at, Pose) else at.tobytes() for name, at in ends.items()}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        ends = (state["start"], state["end"])
        return cls(*(at if isinstance(at, Pose) else unpacked(at, (-1, 7)) for at in ends))

    def __repr__(self) -> str:
        start, end = (
            at if isinstance(at, Pose) else f"<{len(at)} poses>" for at in (self.start, self.end)
        )
        return f"Motion(start={start}, end={end})"
