"""Lines, rays and tetrahedra, and the exact predicates."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._answers import ClosestPoints, Crossing, TriangleRelation
from abut._arguments import (
    Data,
    Floats,
    one,
    one_or_many,
    scalars,
    thread_count,
    unpacked,
    wrong_type,
)
from abut._convex import native_shape
from abut._description import Described
from abut._pose import PoseLike, pose_data
from abut._result import chosen
from abut._shapes import Segment, Shape, Triangle


class Line(Described):
    """The points origin + t * direction, for every t. The direction has any non-zero length."""

    origin: Floats
    direction: Floats

    def __init__(self, origin: ArrayLike, direction: ArrayLike) -> None:
        self._keep(origin, direction)


class Ray(Described):
    """The points origin + t * direction, for t >= 0. The direction has any non-zero length."""

    origin: Floats
    direction: Floats

    def __init__(self, origin: ArrayLike, direction: ArrayLike) -> None:
        self._keep(origin, direction)


class Tetrahedron(Described):
    """A filled tetrahedron, for `closest_points`. For other queries, use a Hull."""

    _point_count = 4
    points: Floats

    def __init__(self, points: ArrayLike) -> None:
        self._keep(points)


Primitive: TypeAlias = ArrayLike | Line | Ray | Segment | Triangle | Tetrahedron


def _primitive(value: Primitive, name: str) -> tuple[int, bytes]:
    """Its place in the C++ variant, and its numbers."""
    if not isinstance(value, Described):
        return 0, one(value, name, (3,))
    numbers = value._numbers
    for index, kind in enumerate((Line, Ray, Segment, Triangle, Tetrahedron), 1):
        if isinstance(value, kind):
            return index, numbers
    raise wrong_type(value, name, "a point, Line, Ray, Segment, Triangle or Tetrahedron")


def closest_points(a: Primitive, b: Primitive) -> ClosestPoints:
    """The closest points of any two of: (x, y, z), Line, Ray, Segment, Triangle, Tetrahedron."""
    return ClosestPoints(_core.closest_points(*_primitive(a, "a"), *_primitive(b, "b")))


def crossing(
    line: Line | Ray | Segment, shape: Shape, pose: PoseLike = None, *, threads: int | None = None
) -> Crossing | Any:
    """The part of a line in the world frame that is in a shape. None exactly when there is none."""
    if not isinstance(line, Line | Ray | Segment):
        raise wrong_type(line, "line", "a Line, a Ray or a Segment")
    target = native_shape(shape, "shape"), pose_data(pose, "pose")
    return Crossing._maybe(
        _core.crossing(*_primitive(line, "line"), *target, thread_count(threads))
    )


def orient2d(a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Any:
    """1 if a, b, c turn anticlockwise, -1 if clockwise, 0 on a line. Exact. Each may be N."""
    points = (one_or_many(point, name, (2,)) for point, name in zip((a, b, c), "abc", strict=True))
    return scalars(_core.orient2d(*points), np.int32)


def orient3d(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> Any:
    """The exact sign of ((b - a) x (c - a)) . (d - a). Each argument may be N points."""
    named = zip((a, b, c, d), "abcd", strict=True)
    return scalars(
        _core.orient3d(*(one_or_many(point, name, (3,)) for point, name in named)), np.int32
    )


def _corners(triangle: Triangle | ArrayLike, name: str) -> Data:
    return (
        triangle._numbers if isinstance(triangle, Triangle) else one_or_many(triangle, name, (3, 3))
    )


def classify_triangles(a: Triangle | ArrayLike, b: Triangle | ArrayLike) -> Any:
    """The exact TriangleRelation, or an array of strings for corners of shape (N, 3, 3)."""
    return chosen(list(TriangleRelation), _core.classify(_corners(a, "a"), _corners(b, "b")))


def triangle_intersection(a: Triangle | ArrayLike, b: Triangle | ArrayLike) -> Floats:
    """The corners of two triangles' common part, rounded to nearest: from none to six."""
    return unpacked(_core.intersection(_corners(a, "a"), _corners(b, "b")), (3,))
