"""Poses, rotations and anchors in Q32.32."""

from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from abut import _core
from abut._arguments import (
    Data,
    Dimensions,
    Integers,
    instance,
    one,
    one_or_many,
    unpacked,
    wrong_shape,
)
from abut._pickling import Value
from abut._pose import Row, no_pose, only, quaternion_data
from abut._result import Field, Result
from abut.fixed._numbers import ONE, raws, vectors

_NO_TURN = np.array([ONE, 0, 0, 0], np.int64).tobytes()


class Pose(Row):
    """Rotate, then translate, in raw values. Any non-zero quaternion is an exact rotation.

    Wherever one is asked for, a row (x, y, z, qw, qx, qy, qz) or a position (x, y, z) will do too.
    N rows, positions or Poses ask for a batch.
    """

    __slots__ = ()
    _dtype = np.int64

    def __init__(
        self,
        position: ArrayLike = (0, 0, 0),
        quat_wxyz: ArrayLike | None = None,
        *,
        quat_xyzw: ArrayLike | None = None,
    ) -> None:
        turn = quaternion_data(quat_wxyz, quat_xyzw, raws) or _NO_TURN
        self._set(_data=_core.fixed_pose_row(one(position, "position", (3,), raws) + turn))

    @staticmethod
    def _checked(data: bytes) -> Any:
        return _core.fixed_pose_row(data)

    @classmethod
    def from_yaw(cls, yaw: int, position: ArrayLike = (0, 0, 0)) -> Self:
        """A turn about Y, by raw radians. The nearest value to pi/2 takes +X exactly to +Z."""
        return cls(position, unpacked(_core.fixed_yaw(one(yaw, "yaw", (), raws)), (4,), np.int64))

    @property
    def row(self) -> Integers:
        """(x, y, z, qw, qx, qy, qz), which is also what numpy.array(pose) gives."""
        return unpacked(self._data, (7,), np.int64)

    @property
    def position(self) -> Integers:
        """Where the body's origin is."""
        return self.row[:3]

    @property
    def quat_wxyz(self) -> Integers:
        """The quaternion as it was given."""
        return self.row[3:]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.row, dtype)

    def __repr__(self) -> str:
        return f"fixed.Pose(position={self.position.tolist()}, quat_wxyz={self.quat_wxyz.tolist()})"


PoseLike: TypeAlias = Pose | Sequence[Pose] | ArrayLike | None


def pose_data(pose: PoseLike, name: str) -> Data:
    if isinstance(pose, Pose):
        return pose._data
    if isinstance(pose, Value):
        raise no_pose(pose, name, "a fixed.Pose")
    array = raws((0, 0, 0) if pose is None else pose, name)
    if array.shape in ((3,), (7,)):
        return array.tobytes() + (_NO_TURN if len(array) == 3 else b"")
    if array.shape[1:] == (3,):
        array = np.ascontiguousarray(np.hstack([array, np.tile([ONE, 0, 0, 0], (len(array), 1))]))
    if array.shape[1:] != (7,) and array.shape != (0,):
        raise wrong_shape(
            array, name, "be a fixed.Pose, a row x,y,z or x,y,z,qw,qx,qy,qz, or N such"
        )
    return array


def _turns(value: ArrayLike, name: str) -> Data:
    return one_or_many(value, name, (4,), raws)


def rotate(quat_wxyz: ArrayLike, vector: ArrayLike) -> Integers:
    """A vector under a quaternion's exact rotation, rounded once. Either may be N."""
    turned = _core.fixed_rotate(_turns(quat_wxyz, "quat_wxyz"), vectors(vector, "vector"))
    return unpacked(turned, (3,), np.int64)


def compose_rotations(outer: ArrayLike, inner: ArrayLike) -> Integers:
    """The turn `inner` followed by `outer`, as a rounded unit quaternion (w, x, y, z)."""
    product = _core.fixed_compose(_turns(outer, "outer"), _turns(inner, "inner"))
    return unpacked(product, (4,), np.int64)


def inverse_rotation(quat_wxyz: ArrayLike) -> Integers:
    """The opposite turn. It is exact unless a part of the quaternion is MIN."""
    return unpacked(_core.fixed_inverse(_turns(quat_wxyz, "quat_wxyz")), (4,), np.int64)


class Anchor(Result):
    """A point that is kept in a frame, so that it survives where world coordinates would overflow.

    Each method rounds once, and gives None if the value does not fit. For a batch it gives a masked
    array.
    """

    frame: Field[Integers] = Field("The frame's pose, as a row of seven.", np.int64, (7,))
    terms: Field[Integers] = Field("Two vectors, whose exact sum is the point.", np.int64, (2, 3))

    @classmethod
    def at(cls, pose: PoseLike, point: ArrayLike) -> Self:
        """The anchor of one point, given in the frame of one pose."""
        frame = _core.fixed_pose_row(only(pose_data(pose, "pose"), "pose"))
        return cls(frame + one(point, "point", (3,), raws) + bytes(24))

    def _parts(self) -> tuple[Data, Data]:
        if isinstance(self._data, bytes):
            return self._data[:56], self._data[56:]
        return self.frame.reshape(-1, 7).copy(), self.terms.reshape(-1, 6).copy()

    def _fitting(self, data: Data | None, shape: Dimensions) -> Any:
        """A value or None. Each row of a batch ends with whether the value fits."""
        if not isinstance(data, np.ndarray):
            value = None if data is None else unpacked(data, shape, np.int64)
            return value if value is None or shape else value.item()
        values = data[:, :-8].view(np.int64)
        missing = (data[:, -8] == 0) | ~np.ravel(self.found)
        masked = np.ma.MaskedArray(values, np.repeat(missing, values.shape[1]))
        rows = (
            np.shape(self.found)
            if np.size(self.found) == len(data) and self.is_batch
            else (len(data),)
        )
        return masked.reshape(*rows, *shape)

    def world_point(self) -> Any:
        """The point in the world frame."""
        return self.in_frame(None)

    def in_frame(self, pose: PoseLike) -> Any:
        """The point's coordinates in another frame."""
        return self._fitting(_core.anchor_in_frame(*self._parts(), pose_data(pose, "pose")), (3,))

    def offset_from(self, other: "Anchor") -> Any:
        """This point minus the other, along the world's axes."""
        parts = *self._parts(), *instance(other, "other", Anchor)._parts()
        return self._fitting(_core.anchor_offset_from(*parts), (3,))

    def offset_along(self, other: "Anchor", direction: ArrayLike) -> Any:
        """The dot product of that offset, unrounded, with `direction` as it is given."""
        parts = *self._parts(), *instance(other, "other", Anchor)._parts()
        return self._fitting(_core.anchor_offset_along(*parts, vectors(direction, "direction")), ())
