"""Boxes around things."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Floats, Integers, shaped, unpacked
from abut._clouds import PointCloud
from abut._mesh import Body, Bounds, Mesh, bounds_from
from abut._pose import Pose, PoseLike, one_pose, pose_data
from abut._shapes import Box, Shape


class OrientedBox(NamedTuple):
    """A box at a pose, ready for any query."""

    box: Box
    pose: Pose


def _points(thing: Mesh | PointCloud | ArrayLike) -> Floats:
    if isinstance(thing, PointCloud):
        points = thing.points
        centres: Floats = points[np.isfinite(points).all(axis=1)]
        return centres if len(centres) else np.zeros((1, 3))
    if not isinstance(thing, Mesh):
        return shaped(thing, "points", (-1, 3))
    used = np.zeros(len(thing.vertices), np.bool_)
    used[thing.faces] = True
    return thing.vertices[used]


def bounds(thing: Body | ArrayLike, pose: PoseLike = None) -> Bounds:
    """The world box of a body or of points of shape (N, 3), at a pose.

    A shape's box holds the exact shape, and a half-space's is infinite. A shape or a mesh takes N
    poses too.
    """
    if isinstance(thing, Shape):
        return bounds_from(_core.shape_bounds(thing._native, pose_data(pose, "pose")))
    if isinstance(thing, PointCloud):
        low, high = bounds(_points(thing), pose)
        return Bounds(low - thing.radius, high + thing.radius)
    if isinstance(thing, Mesh):
        return bounds_from(_core.mesh_bounds(thing._native, pose_data(pose, "pose")))
    points = _points(thing)
    placed = points if pose is None else _core.to_world(one_pose(pose), points)
    return bounds_from(_core.point_bounds(placed))


def fit_box(thing: Body | ArrayLike) -> OrientedBox:
    """A small box that holds a bounded body or points of shape (N, 3), in their own frame.

    It is the best of many orientations, and need not be the smallest there is.
    """
    if isinstance(thing, Shape):
        half_extents, pose = _core.fit_shape(thing._native)
    else:
        half_extents, pose = _core.fit_points(_points(thing))
    radius = thing.radius if isinstance(thing, PointCloud) else 0
    return OrientedBox(Box(unpacked(half_extents, (3,)) + radius), Pose._of(pose))


def overlapping_pairs(boxes: Bounds | ArrayLike) -> Integers:
    """Every pair (i, j), i < j, of closed boxes that share a point, in order: shape (M, 2).

    `boxes` has shape (N, 2, 3), the min and the max of each, or is a batch of Bounds.
    """
    rows = np.stack(boxes, axis=-2) if isinstance(boxes, Bounds) else boxes
    table = _core.overlapping_pairs(shaped(rows, "boxes", (-1, 2, 3)))
    return unpacked(table, (2,), np.uint32).astype(np.int64)
