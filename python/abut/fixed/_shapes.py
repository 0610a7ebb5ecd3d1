"""The twelve bounded shapes in Q32.32."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Integers
from abut._description import Described, DescribedShape
from abut.fixed._numbers import ONE, raws

__all__ = [
    "Box", "Capsule", "CapsuleSlab", "CircleSlab", "Cone", "Cylinder", "FlatPatch", "Hull", "Point",
    "Prism", "Segment", "Shape", "Sphere", "Triangle",
]  # fmt: skip


class RawFields(Described):
    _dtype = np.int64

    @staticmethod
    def _read(value: object, name: str) -> Integers:
        return raws(value, name)


class Shape(RawFields, DescribedShape):
    """The base of the shapes in Q32.32. Halves are exact, even those of an odd raw length."""

    _native_class = _core.FixedShape
    _classes: ClassVar[dict[str, Any]] = {}
    _native: _core.FixedShape


class Point(Shape):
    """abut.Point in raw Q32.32 values."""

    _type = "point"

    def __init__(self) -> None:
        self._build()


class Segment(Shape):
    """abut.Segment in raw Q32.32 values."""

    _type = "segment"
    _point_count = 2
    points: Integers

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Triangle(Shape):
    """abut.Triangle in raw Q32.32 values."""

    _type = "triangle"
    _point_count = 3
    points: Integers

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Hull(Shape):
    """abut.Hull in raw Q32.32 values."""

    _type = "hull"
    points: Integers

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Sphere(Shape):
    """abut.Sphere in raw Q32.32 values."""

    _type = "sphere"
    radius: int

    def __init__(self, radius: int) -> None:
        self._build(radius)


class Box(Shape):
    """abut.Box in raw Q32.32 values."""

    _type = "box"
    half_extents: Integers

    def __init__(self, half_extents: ArrayLike) -> None:
        self._build(half_extents)


class Capsule(Shape):
    """abut.Capsule in raw Q32.32 values."""

    _type = "capsule"
    radius: int
    length: int
    axis: Integers

    def __init__(self, radius: int, length: int, axis: ArrayLike = (0, ONE, 0)) -> None:
        self._build(radius, length, axis)


class Cylinder(Shape):
    """abut.Cylinder in raw Q32.32 values."""

    _type = "cylinder"
    radius: int
    height: int
    axis: Integers

    def __init__(self, radius: int, height: int, axis: ArrayLike = (0, ONE, 0)) -> None:
        self._build(radius, height, axis)


class Cone(Shape):
    """abut.Cone in raw Q32.32 values."""

    _type = "cone"
    radius: int
    height: int
    axis: Integers

    def __init__(self, radius: int, height: int, axis: ArrayLike = (0, ONE, 0)) -> None:
        self._build(radius, height, axis)


class CircleSlab(Shape):
    """abut.CircleSlab in raw Q32.32 values."""

    _type = "circle_slab"
    radius: int
    half_thickness: int

    def __init__(self, radius: int, half_thickness: int) -> None:
        self._build(radius, half_thickness)


class CapsuleSlab(Shape):
    """abut.CapsuleSlab in raw Q32.32 values."""

    _type = "capsule_slab"
    radius: int
    length: int
    half_thickness: int
    axis: Integers

    def __init__(
        self, radius: int, length: int, half_thickness: int, axis: ArrayLike = (ONE, 0, 0)
    ) -> None:
        self._build(radius, length, half_thickness, axis)


class Prism(Shape):
    """abut.Prism in raw Q32.32 values."""

    _type = "prism"
    footprint: Integers
    half_thickness: int

    def __init__(self, footprint: ArrayLike, half_thickness: int) -> None:
        self._build(footprint, half_thickness)


class FlatPatch(RawFields):
    """abut.FlatPatch in raw Q32.32 values. Triangles without area are ignored."""

    triangles: Integers
    _native: _core.FixedFlatPatch

    def __init__(self, triangles: ArrayLike) -> None:
        self._keep(triangles)
        self._set(_native=_core.FixedFlatPatch(self.triangles))
