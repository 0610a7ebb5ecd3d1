"""Checks arguments, and puts them in the form that the native module takes.

That form is `Data`: the bytes of one value, or a contiguous array with a row for each of N.
"""

import math
import operator
import os
from collections.abc import Callable
from numbers import Number
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from abut._errors import InvalidInput

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Data: TypeAlias = bytes | NDArray[Any]
PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Dimensions: TypeAlias = tuple[int, ...]
Converter: TypeAlias = Callable[[object, str], NDArray[Any]]
T = TypeVar("T")
U = TypeVar("U")

_DOUBLE = np.dtype(np.float64)


def _name_of(kind: type) -> str:
    """As a user writes it after `abut.`, such as "fixed.Sphere"."""
    return getattr(kind, "_kind", kind.__name__)


def wrong_type(value: object, name: str, expected: str, advice: str = "") -> TypeError:
    given = "None" if value is None else _name_of(type(value))
    return TypeError(f"{name}: must be {expected}, not {given}{advice and '. '}{advice}")


def wrong_shape(array: NDArray[Any], name: str, expected: str) -> InvalidInput:
    return InvalidInput(name, f"must {expected}, but has shape {array.shape}")


def instance(value: object, name: str, kind: type[T], advice: str = "") -> T:
    if not isinstance(value, kind):
        raise wrong_type(value, name, f"a {_name_of(kind)}", advice)
    return value


def any_array(value: object, name: str) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise InvalidInput(name, "has masked entries")
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        try:
            return np.from_dlpack(value)
        except (BufferError, RuntimeError, TypeError) as error:
            # An array on another device may still copy itself for NumPy.
            if not hasattr(value, "__array__"):
                raise InvalidInput(name, f"cannot be read through DLPack: {error}") from error
    try:
        return np.asarray(value)
    except ValueError:
        raise InvalidInput(name, "has rows of different lengths") from None


def floats(value: object, name: str) -> Floats:
    """Any real numbers that doubles hold exactly, as a contiguous array of doubles."""
    if type(value) is np.ndarray and value.dtype is _DOUBLE and value.flags.c_contiguous:
        return value
    array = any_array(value, name)
    if array.dtype.kind not in "fiubO":
        raise wrong_type(array.flat[0].item() if array.size else value, name, "numeric")
    # NumPy rounds the integers of a list that also has floats.
    is_listed = isinstance(value, list | tuple)
    if (is_listed or array.dtype.kind in "iu") and _has_large_entry(array):
        array = np.asarray(value if is_listed else array, object)
    if array.dtype.kind == "O":
        numbers = [_real(entry, name) for entry in array.flat]
        return np.array(numbers, np.float64).reshape(array.shape)
    if array.dtype.itemsize <= _DOUBLE.itemsize:
        return np.asarray(array, np.float64, order="C")
    with np.errstate(all="ignore"):
        doubles = np.asarray(array, np.float64, order="C")
    for entry in array[(doubles != array) & ~np.isnan(doubles)][:1]:
        raise _inexact(entry, name)
    return doubles


def _has_large_entry(array: NDArray[Any]) -> bool:
    """Whether an entry is beyond the integers that doubles all hold."""
    if array.dtype.kind == "O":
        return False
    if array.size <= 16:
        return any(abs(entry) >= 2**53 for entry in array.ravel().tolist())
    return bool(np.fmax.reduce(np.abs(array.astype(np.float64)), axis=None) >= 2**53)


def _inexact(value: object, name: str) -> InvalidInput:
    advice = "Round it yourself, with float(x) or array.astype(float)"
    return InvalidInput(name, f"has {value!s}, which a double cannot hold. {advice}")


def _real(value: Any, name: str) -> float:
    if not hasattr(value, "__float__") or isinstance(value, np.complexfloating | np.str_):
        raise wrong_type(value, name, "numeric")
    try:
        result = float(value)
    except OverflowError:
        raise InvalidInput(name, "is beyond the range of doubles") from None
    # Python compares its own numbers exactly, where NumPy would round an integer first.
    exact: object = int(value) if isinstance(value, np.integer) else value
    if exact != result and isinstance(exact, Number) and not math.isnan(result):
        raise _inexact(value, name)
    return result


def number(value: object, name: str) -> float:
    """One number, which may be infinite."""
    result = value if type(value) is float else float(shaped(value, name, ()))
    if math.isnan(result):
        raise InvalidInput(name, "must be a number, not NaN")
    return result


def whole_number(value: Any, name: str, least: int = 0, most: int = 2**32 - 1) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        raise wrong_type(value, name, "an integer") from None
    if not least <= result <= most:
        raise InvalidInput(name, f"must be from {least} to {most}, not {result}")
    return result


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else whole_number(threads, "threads")


def pair_reader(
    read_a: Callable[[object, str], T],
    read_b: Callable[[object, str], U],
    read_pose: Callable[[Any, str], Data],
) -> Callable[[object, object, object, object, int | None], tuple[T, U, Data, Data, int]]:
    """What turns (a, b, pose_a, pose_b, threads) into the arguments of a native query."""

    def read(
        a: object, b: object, pose_a: object, pose_b: object, threads: int | None
    ) -> tuple[T, U, Data, Data, int]:
        # The poses first: theirs is the message that explains a call in C++'s order.
        poses = read_pose(pose_a, "pose_a"), read_pose(pose_b, "pose_b")
        return read_a(a, "a"), read_b(b, "b"), *poses, thread_count(threads)

    return read


def text(value: object, name: str) -> str:
    result = instance(value, name, str)
    try:
        result.encode()
    except UnicodeEncodeError:
        raise InvalidInput(name, "is not valid Unicode") from None
    return result


def path_bytes(path: PathLike) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type(path, "path", "a str or a Path")
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidInput("path", "holds a null character")
    return encoded


def _spelled(shape: Dimensions) -> str:
    return str(shape).replace("-1", "N")


def shaped(value: object, name: str, shape: Dimensions, read: Converter = floats) -> NDArray[Any]:
    """An array of this shape, whose first dimension may be -1 for any length."""
    array = read(value, name)
    if array.shape == shape or (shape[:1] == (-1,) and array.shape[1:] == shape[1:] and array.ndim):
        return array
    if shape[:1] == (-1,) and array.shape == (0,):
        return array.reshape(0, *shape[1:])
    raise wrong_shape(array, name, f"have shape {_spelled(shape)}" if shape else "be one number")


def one(value: object, name: str, shape: Dimensions, read: Converter = floats) -> bytes:
    array = read(value, name)
    return (array if array.shape == shape else shaped(array, name, shape, read)).tobytes()


def one_or_many(value: object, name: str, shape: Dimensions, read: Converter = floats) -> Data:
    array = read(value, name)
    if array.shape == shape:
        return array.tobytes()
    if array.ndim and (array.shape[1:] == shape or array.shape == (0,)):
        return array
    raise wrong_shape(array, name, f"have shape {shape} or {_spelled((-1, *shape))}")


def unpacked(data: Data, shape: Dimensions, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """What the native module returned, as an array of this shape, or of N times this shape."""
    if isinstance(data, bytes):
        return np.frombuffer(data, dtype).reshape(shape).copy()
    return data.view(dtype).reshape(len(data), *shape)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def scalars(data: Data, dtype: DTypeLike) -> Any:
    """One Python number, or an array of N."""
    array = unpacked(data, (), dtype)
    return array if array.ndim else array.item()


def verdicts(data: bool | NDArray[np.uint8]) -> Any:
    return data if isinstance(data, bool) else data.view(np.bool_)[:, 0]
