"""Rays, and shapes that move in a straight line, in Q32.32."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Integers, thread_count, whole_number
from abut._errors import InvalidInput
from abut._result import Field, Flag, Index, Result
from abut.fixed._contacts import _native_shape
from abut.fixed._frames import PoseLike, pose_data
from abut.fixed._mesh import Body, native_body
from abut.fixed._numbers import MAX, MIN, vectors
from abut.fixed._scene import Groups, Scene, scene_filter
from abut.fixed._shapes import Shape


def _vector(doc: str) -> Field[Integers]:
    return Field(doc, np.int64, (3,))


class RayHit(Result):
    """Where a ray first meets a surface. Each raw value is the exact one, rounded once."""

    t = Index("The hit is at origin + t * direction.")
    point = _vector("In the world frame.")
    normal = _vector("Unit, and facing the ray.")
    facet = Index("The first of the faces with this exact t. 0 for a shape.")
    body = Index("The body's id, in a scene.")
    t_is_clamped = Flag("Whether the exact t is above MAX. The point is still right.")


class ShapeHit(Result):
    """Where a moving shape is stopped, in raw values."""

    t = Index("The share of the move that is free, from 0 to ONE, rounded down.")
    position = _vector("Where to put the shape: it overlaps nothing there.")
    point = _vector("Where it meets the body.")
    normal = _vector("Unit, from there toward the shape.")
    facet = Index("The face that holds the point. 0 for a shape.")
    body = Index("The body's id, in a scene.")
    starts_in_overlap = Flag("Whether it overlaps before it moves. Then the normal is its exit.")


def _target(
    body: Body | Scene,
    name: str,
    pose: PoseLike,
    pose_name: str,
    groups: Groups,
    skip: ArrayLike | None,
) -> tuple[Any, Any]:
    """The first two arguments of a native cast: a scene's filter, or a body and its pose."""
    if isinstance(body, Scene):
        if pose is not None:
            raise InvalidInput(pose_name, "is not for a scene, whose bodies have their own")
        return scene_filter(groups, skip)
    if groups is not None or skip is not None:
        raise InvalidInput("groups" if skip is None else "skip", "is only for a scene")
    return native_body(body, name), pose_data(pose, pose_name)


def cast_ray(
    body: Body | Scene,
    origin: ArrayLike,
    direction: ArrayLike,
    pose: PoseLike = None,
    *,
    max_t: int | None = None,
    groups: Groups = None,
    skip: ArrayLike | None = None,
    threads: int | None = None,
) -> RayHit | Any:
    """Where the ray origin + t * direction first meets a surface, up to `max_t`, or else None.

    Whether it does is exact, so none slips between two faces. One that starts inside hits where it
    leaves. N origins, directions, poses or ids to skip give a batch.
    """
    cast: Any = body._native.cast_ray if isinstance(body, Scene) else _core.fixed_cast_ray
    target = _target(body, "body", pose, "pose", groups, skip)
    ray = vectors(origin, "origin"), vectors(direction, "direction")
    limit = None if max_t is None else whole_number(max_t, "max_t", MIN, MAX)
    return RayHit._maybe(cast(*target, *ray, limit, thread_count(threads)))


def cast_shape(
    shape: Shape,
    body: Body | Scene,
    pose: PoseLike,
    move: ArrayLike,
    body_pose: PoseLike = None,
    *,
    groups: Groups = None,
    skip: ArrayLike | None = None,
    threads: int | None = None,
) -> ShapeHit | Any:
    """How far a shape can go along `move` before it runs into the body, or None if all the way.

    Touching does not stop a shape that has a volume, so one that rests on a floor can move along
    it. A point, a segment or a flat shape stops at a touch. N poses or moves give a batch.
    """
    cast: Any = body._native.cast_shape if isinstance(body, Scene) else _core.fixed_cast_shape
    mover = _native_shape(shape, "shape"), pose_data(pose, "pose"), vectors(move, "move")
    target = _target(body, "body", body_pose, "body_pose", groups, skip)
    return ShapeHit._maybe(cast(*target, *mover, thread_count(threads)))
