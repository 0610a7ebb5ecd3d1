"""Curves in the plane."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Floats, any_array, shaped, unpacked, whole_number, wrong_type
from abut._errors import InvalidInput
from abut._mesh import Bounds, bounds_from
from abut._pickling import State, Value
from abut._pose import only
from abut._pose2 import Pose2Like, pose2_data


class Curve(Value):
    """A set of polylines in the plane: the 2-D twin of Mesh, and immutable like it.

    `loops` is points of shape (N, 2), or a list of such. `closed` is one flag, or one for each
    loop. Segments are counted from 0, loop after loop; a closed loop's last returns to its start.

    Its inside is the union of what its closed loops wind round. A loop that lies wholly in another
    and runs the other way is a hole in it.
    """

    _native: _core.Curve

    def __init__(
        self, loops: ArrayLike | Iterable[ArrayLike], closed: bool | Sequence[bool] = True
    ) -> None:
        if hasattr(loops, "__dlpack__"):
            loops = any_array(loops, "loops")
        if not isinstance(loops, Iterable) or isinstance(loops, str):
            raise wrong_type(loops, "loops", "points, or a list of arrays of points")
        given: list[object] = list(loops)
        first = given[0] if given else None
        if isinstance(first, Sequence | np.ndarray) and len(first) and np.isscalar(first[0]):
            given = [given]
        arrays = [shaped(loop, f"loops[{i}]", (-1, 2)) for i, loop in enumerate(given)]
        flags = list(closed) if isinstance(closed, Iterable) else [closed] * len(arrays)
        if len(flags) != len(arrays):
            raise InvalidInput("closed", f"has {len(flags)} flags for {len(arrays)} loops")
        self._set(_native=_core.Curve(list(zip(arrays, map(bool, flags), strict=True))))

    @classmethod
    def _of(cls, native: _core.Curve) -> Self:
        curve = cls.__new__(cls)
        curve._set(_native=native)
        return curve

    @cached_property
    def loops(self) -> tuple[Floats, ...]:
        """Each loop's points, as a read-only array of shape (N, 2)."""
        tables = (points.tobytes() for points, _ in self._native.loops())
        return tuple(np.frombuffer(table).reshape(-1, 2) for table in tables)

    @cached_property
    def closed(self) -> tuple[bool, ...]:
        """Whether each loop returns to its start."""
        return tuple(closed for _, closed in self._native.loops())

    @property
    def segment_count(self) -> int:
        """In all the loops."""
        return self._native.segment_count()

    def segment(self, index: int) -> Floats:
        """A segment's two ends."""
        return unpacked(self._native.segment(whole_number(index, "index")), (2, 2))

    @property
    def bounds(self) -> Bounds:
        """The box of its points."""
        return bounds_from(self._native.bounds(), 2)

    @property
    def length(self) -> float:
        """The sum of the segments' lengths."""
        return self._native.length()

    def moved(self, pose: Pose2Like) -> "Curve":
        """A copy at a pose. Queries take poses, and give the same bits without this copy."""
        return Curve._of(self._native.moved(only(pose2_data(pose, "pose"), "pose")))

    def _state(self) -> State:
        return {"loops": tuple(loop.tobytes() for loop in self.loops), "closed": self.closed}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls([unpacked(loop, (-1, 2)) for loop in state["loops"]], state["closed"])

    def __repr__(self) -> str:
        loops = f"{len(self.closed)} loop{'s' * (len(self.closed) != 1)}"
        return f"<Curve of {loops}, {self.segment_count} segments, length {self.length:g}>"
