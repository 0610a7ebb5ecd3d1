"""Arithmetic on raw values. Each result is the exact one, rounded once to even, and saturates."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from abut import _core
from abut._arguments import (
    Integers,
    any_array,
    floats,
    one_or_many,
    scalars,
    text,
    unpacked,
    whole_number,
    wrong_type,
)
from abut._errors import InvalidInput

ONE = 2**32
PI = 13_493_037_705
MIN = -(2**63)
MAX = 2**63 - 1


def raws(value: object, name: str) -> Integers:
    """Integers, as a contiguous array. A float is refused, since it is most likely no raw value."""
    array = any_array(value, name)
    if array.dtype.kind == "i":
        return np.asarray(array, np.int64, order="C")
    # NumPy makes floats or objects of a list of large integers, so the entries are taken as given.
    entries = np.asarray(value if isinstance(value, list | tuple) else array, object)
    for entry in entries.flat:
        if not hasattr(entry, "__index__"):
            advice = "Convert with abut.fixed.from_float"
            raise wrong_type(entry, name, "raw Q32.32 integers", advice)
        if not MIN <= operator.index(entry) <= MAX:
            raise InvalidInput(name, f"{entry} does not fit in 64 bits")
    return entries.astype(np.int64, order="C")


def _each(function: Callable[..., Any], dtype: DTypeLike, *arrays: NDArray[Any]) -> Any:
    try:
        spread = np.broadcast_arrays(*arrays)
    except ValueError:
        raise InvalidInput(
            "b", f"has shape {arrays[1].shape}, and a has {arrays[0].shape}"
        ) from None
    table = function(*(np.ravel(array) if array.ndim else array.tobytes() for array in spread))
    result = unpacked(table, (), dtype).reshape(spread[0].shape)
    return result if result.ndim else result.item()


def from_float(value: ArrayLike) -> Any:
    """The nearest raw value: an int, or an array of int64. Like all here, it takes any shape."""
    return _each(_core.fixed_from_float, np.int64, floats(value, "value"))


def from_integer(value: ArrayLike) -> Any:
    """The raw value of a whole number, saturating."""
    return _each(_core.fixed_from_integer, np.int64, raws(value, "value"))


def to_float(raw: ArrayLike) -> Any:
    """The nearest double."""
    return _each(_core.fixed_to_float, np.float64, raws(raw, "raw"))


def from_text(decimal: str) -> int:
    """The nearest raw value to a decimal of any length, such as "-12.5" or "3e-4"."""
    return _core.fixed_from_text(text(decimal, "decimal"))


def to_text(raw: int) -> str:
    """The exact decimal, with up to 32 places."""
    return _core.fixed_to_text(whole_number(raw, "raw", MIN, MAX))


def add(a: ArrayLike, b: ArrayLike) -> Any:
    """a + b, saturating."""
    return _each(_core.fixed_add, np.int64, raws(a, "a"), raws(b, "b"))


def subtract(a: ArrayLike, b: ArrayLike) -> Any:
    """a - b, saturating."""
    return _each(_core.fixed_subtract, np.int64, raws(a, "a"), raws(b, "b"))


def multiply(a: ArrayLike, b: ArrayLike) -> Any:
    """a * b, rounded to even."""
    return _each(_core.fixed_multiply, np.int64, raws(a, "a"), raws(b, "b"))


def divide(a: ArrayLike, b: ArrayLike) -> Any:
    """a / b, rounded to even. Division by zero saturates with the sign of `a`, and 0 / 0 is 0."""
    return _each(_core.fixed_divide, np.int64, raws(a, "a"), raws(b, "b"))


def negate(a: ArrayLike) -> Any:
    """-a, saturating."""
    return _each(_core.fixed_negate, np.int64, raws(a, "a"))


def absolute(a: ArrayLike) -> Any:
    """The magnitude, saturating."""
    return _each(_core.fixed_absolute, np.int64, raws(a, "a"))


def sqrt(a: ArrayLike) -> Any:
    """The square root, rounded to nearest. Zero for a negative number."""
    return _each(_core.fixed_sqrt, np.int64, raws(a, "a"))


def vectors(value: ArrayLike, name: str) -> Any:
    return one_or_many(value, name, (3,), raws)


def dot(a: ArrayLike, b: ArrayLike) -> Any:
    """The dot product of two vectors, or of N pairs, rounded once."""
    return scalars(_core.fixed_dot(vectors(a, "a"), vectors(b, "b")), np.int64)


def cross(a: ArrayLike, b: ArrayLike) -> Integers:
    """The cross product of two vectors, or of N pairs, each component rounded once."""
    return unpacked(_core.fixed_cross(vectors(a, "a"), vectors(b, "b")), (3,), np.int64)


def length(a: ArrayLike) -> Any:
    """The length of a vector, or of N, rounded once."""
    return scalars(_core.fixed_length(vectors(a, "a")), np.int64)


def normalized(a: ArrayLike) -> Integers:
    """The unit vector, or N of them, each component rounded once. Zero for zero."""
    return unpacked(_core.fixed_normalized(vectors(a, "a")), (3,), np.int64)
