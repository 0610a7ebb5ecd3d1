"""The convex shapes."""

from typing import Any, ClassVar

from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Floats
from abut._description import DescribedShape

__all__ = [
    "Box", "Capsule", "CapsuleSlab", "CircleSlab", "Cone", "Cylinder", "Ellipsoid", "HalfSpace",
    "Hull", "Point", "Prism", "Segment", "Shape", "Sphere", "Triangle",
]  # fmt: skip


class Shape(DescribedShape):
    """The base of the convex shapes: each is the exact, closed, solid set that its numbers give.

    Any length may be zero. An `axis` is any non-zero vector, and gives only a direction. A shape is
    immutable and prepared for queries when it is made, so make it once and keep it.
    """

    _native_class = _core.Shape
    _classes: ClassVar[dict[str, Any]] = {}
    _native: _core.Shape


class Point(Shape):
    """The frame's origin."""

    _type = "point"

    def __init__(self) -> None:
        self._build()


class Segment(Shape):
    """The straight line between two points, which may coincide."""

    _type = "segment"
    _point_count = 2
    points: Floats

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Triangle(Shape):
    """A filled triangle. One without area is the segment or point that it spans."""

    _type = "triangle"
    _point_count = 3
    points: Floats

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Hull(Shape):
    """The convex hull of one or more points. They may repeat, lie inside, or lie in a plane."""

    _type = "hull"
    points: Floats

    def __init__(self, points: ArrayLike) -> None:
        self._build(points)


class Sphere(Shape):
    """A solid ball about the origin."""

    _type = "sphere"
    radius: float

    def __init__(self, radius: float) -> None:
        self._build(radius)


class Box(Shape):
    """A box that reaches `half_extents` each way along X, Y and Z."""

    _type = "box"
    half_extents: Floats

    def __init__(self, half_extents: ArrayLike) -> None:
        self._build(half_extents)


class Capsule(Shape):
    """The points within `radius` of a centred segment, whose whole length is `length`."""

    _type = "capsule"
    radius: float
    length: float
    axis: Floats

    def __init__(self, radius: float, length: float, axis: ArrayLike = (0, 1, 0)) -> None:
        self._build(radius, length, axis)


class Cylinder(Shape):
    """A cylinder whose caps are at -height/2 and +height/2 along the axis."""

    _type = "cylinder"
    radius: float
    height: float
    axis: Floats

    def __init__(self, radius: float, height: float, axis: ArrayLike = (0, 1, 0)) -> None:
        self._build(radius, height, axis)


class Cone(Shape):
    """A cone whose base is at -height/2 along the axis, and whose apex is at +height/2."""

    _type = "cone"
    radius: float
    height: float
    axis: Floats

    def __init__(self, radius: float, height: float, axis: ArrayLike = (0, 1, 0)) -> None:
        self._build(radius, height, axis)


class CircleSlab(Shape):
    """A disc in the XZ plane, extruded both ways along Y."""

    _type = "circle_slab"
    radius: float
    half_thickness: float

    def __init__(self, radius: float, half_thickness: float) -> None:
        self._build(radius, half_thickness)


class CapsuleSlab(Shape):
    """A stadium in the XZ plane, extruded both ways along Y.

    The stadium is the points within `radius` of a centred segment, whose whole length is `length`.
    The axis has y = 0.
    """

    _type = "capsule_slab"
    radius: float
    length: float
    half_thickness: float
    axis: Floats

    def __init__(
        self, radius: float, length: float, half_thickness: float, axis: ArrayLike = (1, 0, 0)
    ) -> None:
        self._build(radius, length, half_thickness, axis)


class Prism(Shape):
    """A convex polygon in the XZ plane, extruded both ways along Y.

    `footprint` is (x, z) along the boundary, in either winding. Points may repeat or be collinear.
    """

    _type = "prism"
    footprint: Floats
    half_thickness: float

    def __init__(self, footprint: ArrayLike, half_thickness: float) -> None:
        self._build(footprint, half_thickness)


class HalfSpace(Shape):
    """The points p with normal . p <= 0: by default, the ground below y = 0."""

    _type = "half_space"
    normal: Floats

    def __init__(self, normal: ArrayLike = (0, 1, 0)) -> None:
        self._build(normal)


class Ellipsoid(Shape):
    """Centred, with these semi-axes along X, Y and Z. Its distances come with an `error_bound`."""

    _type = "ellipsoid"
    radii: Floats

    def __init__(self, radii: ArrayLike) -> None:
        self._build(radii)
