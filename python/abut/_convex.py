"""Queries on two convex shapes.

Like all queries, each takes one pose or N for either side, and one serves all N of the other.
`threads` limits the threads of a batch, by default all, and changes no answer.
"""

from typing import Any

from abut import _core
from abut._answers import Manifold, NearestPoints, PatchContact
from abut._arguments import instance, number, pair_reader, wrong_type
from abut._mesh import FlatPatch, conversion_advice
from abut._pose import PoseLike, pose_data
from abut._shapes import Shape


def native_shape(shape: object, name: str) -> _core.Shape:
    if isinstance(shape, Shape):
        return shape._native
    for_mesh = "For a mesh use abut.proximity, or take its abut.convex_hull"
    advice = for_mesh if hasattr(shape, "faces") else conversion_advice(shape)
    raise wrong_type(shape, name, "a Shape", advice)


def _native_patch(patch: object, name: str) -> _core.FlatPatch:
    return instance(patch, name, FlatPatch)._native


_pair = pair_reader(native_shape, native_shape, pose_data)
_patch_pair = pair_reader(native_shape, _native_patch, pose_data)


def nearest_points(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> NearestPoints | Any:
    """The nearest points of two convex shapes, or None exactly when they intersect."""
    return NearestPoints._maybe(_core.nearest_points(*_pair(a, b, pose_a, pose_b, threads)))


def manifold(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    margin: float = 0.0,
    threads: int | None = None,
) -> Manifold:
    """Up to four points over the faces, caps, edges or sides where two convex shapes meet.

    A point counts if its distance is at most `margin` above zero, or above the gap of shapes that
    are apart.
    """
    pair = _pair(a, b, pose_a, pose_b, threads)
    return Manifold(_core.manifold(*pair, number(margin, "margin")))


def patch_contact(
    a: Shape,
    b: FlatPatch,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> PatchContact | Any:
    """A shape against a flat patch, meeting no inner edge. None exactly when they are apart."""
    return PatchContact._maybe(_core.patch_contact(*_patch_pair(a, b, pose_a, pose_b, threads)))
