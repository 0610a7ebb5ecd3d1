"""Queries on two convex shapes.

Like all queries, each takes one pose or N for either side, and one serves all N of the other.
`threads` limits the threads of a batch, by default all, and changes no answer.
"""

from typing import Any

from abut import _core
from abut._answers import DistanceGradient, Manifold, NearestPoints, PatchContact, Proximity
from abut._arguments import instance, number, pair_reader, wrong_type
from abut._mesh import FlatPatch, Mesh, conversion_advice, native_mesh
from abut._pose import PoseLike, one_pose, pose_data
from abut._shapes import Shape
from abut._shortcuts import with_shortcut


def native_shape(shape: object, name: str) -> _core.Shape:
    if isinstance(shape, Shape):
        return shape._native
    for_mesh = "For a mesh use abut.distance or abut.separation, or take its abut.convex_hull"
    advice = for_mesh if hasattr(shape, "faces") else conversion_advice(shape)
    raise wrong_type(shape, name, "a Shape", advice)


def _native_patch(patch: object, name: str) -> _core.FlatPatch:
    return instance(patch, name, FlatPatch)._native


_pair = pair_reader(native_shape, native_shape, pose_data)
_patch_pair = pair_reader(native_shape, _native_patch, pose_data)


@with_shortcut
def proximity(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Proximity:
    """How far apart two convex shapes are, or how deeply they overlap.

    `relation` is exact. `distance` is within 1e-12 of the pair's size, and is rounded, so it can be
    zero for shapes that are not touching. `normal` points from `b` toward `a`.

    A pose is a Pose, a 4x4 matrix or a row (x, y, z, qw, qx, qy, qz). With N for either side the
    fields are arrays of N rows, computed on up to `threads` threads, by default all.
    """
    return Proximity(_core.proximity(*_pair(a, b, pose_a, pose_b, threads)))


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


def distance_gradient(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> DistanceGradient:
    """The signed distance of two convex shapes, and how it changes as they move.

    Where a face lies on a face the distance has a kink. This is then the gradient for the normal
    and the witnesses that `proximity` gives.
    """
    return DistanceGradient(_core.distance_gradient(*_pair(a, b, pose_a, pose_b, threads)))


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


def contacts(a: Shape, b: Mesh, pose_a: PoseLike = None, pose_b: PoseLike = None) -> PatchContact:
    """A batch with one contact for each plane in which a shape meets a mesh's faces.

    Exactly coplanar faces count as one patch, so a shape that slides over a flat floor meets none
    of its inner edges. It takes one pose for each side.
    """
    poses = one_pose(pose_a, "pose_a"), one_pose(pose_b, "pose_b")
    return PatchContact(_core.contacts(native_shape(a, "a"), native_mesh(b, "b"), *poses))
