"""Checks a grid and the arrays that it fills, and puts them in the native module's form."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from abut import _core
from abut._arguments import floats, instance, shaped, whole_number, wrong_shape, wrong_type
from abut._errors import InvalidInput

Counts: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
Axes: TypeAlias = Sequence[ArrayLike | None]


def _entries(value: Any, name: str, count: int) -> list[Any]:
    """One for each axis."""
    if isinstance(value, str) or not np.iterable(value):
        raise wrong_type(value, name, f"a sequence of {count}")
    entries = list(value)
    if len(entries) != count:
        raise InvalidInput(name, f"must have {count} entries, not {len(entries)}")
    return entries


def _per_axis(value: ArrayLike | None, name: str, count: int, is_needed: bool) -> list[float]:
    """One number may stand for all the axes."""
    if value is None and not is_needed:
        return [0.0] * count
    array = floats(value, name)
    if array.shape not in ((), (count,)):
        raise wrong_shape(array, name, f"be one number or {count}")
    return [float(entry) for entry in np.broadcast_to(array, count)]


def _shape(shape: Counts | None, axes: list[Any]) -> tuple[int, ...]:
    if shape is None and all(axis is not None for axis in axes):
        shape = [len(axis) for axis in axes]
    most = _core.max_grid_nodes
    counts = [whole_number(n, "shape", most=most) for n in _entries(shape, "shape", len(axes))]
    if math.prod(counts) > most:
        raise InvalidInput("shape", f"gives more than {most} nodes")
    for i, axis in enumerate(axes):
        if axis is not None and len(axis) != counts[i]:
            raise InvalidInput(f"axes[{i}]", f"has {len(axis)} coordinates for {counts[i]} nodes")
    return tuple(counts)


class Grid:
    """A grid's arguments, and its arrays `out` and `ids`. One in the plane has one node along z."""

    def __init__(
        self,
        origin: ArrayLike | None,
        spacing: ArrayLike | None,
        shape: Counts | None,
        first: Counts | None,
        axes: Axes | None,
        dimensions: int = 3,
    ) -> None:
        given = [None] * dimensions if axes is None else _entries(axes, "axes", dimensions)
        stretched = [
            None if axis is None else shaped(axis, f"axes[{i}]", (-1,))
            for i, axis in enumerate(given)
        ]
        is_uniform = any(axis is None for axis in stretched)
        starts = [0] * dimensions if first is None else _entries(first, "first", dimensions)
        self.shape = _shape(shape, stretched)
        rest = 3 - dimensions
        steps = _per_axis(spacing, "spacing", dimensions, is_uniform)
        self._native = (
            _per_axis(origin, "origin", dimensions, is_uniform) + [0.0] * rest,
            [step if axis is None else 1.0 for step, axis in zip(steps, stretched, strict=True)]
            + [1.0] * rest,
            [*self.shape] + [1] * rest,
            [whole_number(start, "first", -(2**52), 2**52) for start in starts] + [0] * rest,
            [[] if axis is None else axis.tolist() for axis in stretched] + [[]] * rest,
        )

    def _check(self, array: NDArray[Any], name: str, dtypes: Sequence[DTypeLike]) -> None:
        instance(array, name, np.ndarray)
        if array.dtype not in dtypes:
            raise InvalidInput(name, f"must have dtype {np.dtype(dtypes[0])}, not {array.dtype}")
        if array.shape != self.shape:
            raise wrong_shape(array, name, f"have shape {self.shape}")
        if not (array.flags.forc and array.flags.aligned):
            raise InvalidInput(name, "must be contiguous and aligned, in C or Fortran order")
        if not array.flags.writeable:
            raise InvalidInput(name, "is read-only")

    def prepare(
        self, out: NDArray[Any] | None, dtypes: Sequence[DTypeLike], ids: NDArray[Any] | None
    ) -> tuple[NDArray[Any], Any, NDArray[Any], NDArray[np.int32]]:
        """The array to return, the native grid, and that array's and the ids' memory."""
        if ids is not None:
            self._check(ids, "ids", [np.int32])
        if out is None:
            out = np.empty(
                self.shape, dtypes[0], "F" if ids is not None and np.isfortran(ids) else "C"
            )
        self._check(out, "out", dtypes)
        if ids is not None and np.isfortran(ids) != np.isfortran(out):
            raise InvalidInput("ids", "must be in the same order as out, C or Fortran")
        if ids is not None and np.may_share_memory(ids, out):
            raise InvalidInput("ids", "shares its memory with out")
        numbers = np.empty(0, np.int32) if ids is None else np.asarray(ids).ravel("K")
        return out, (*self._native, np.isfortran(out)), np.asarray(out).ravel("K"), numbers
