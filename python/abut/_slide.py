"""A shape that moves as far as it can, and slides the rest along what it meets."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Data, floats, number, one, one_or_many, thread_count
from abut._convex import native_shape
from abut._errors import InvalidInput
from abut._mesh import Body, native_body
from abut._pose import PoseLike, one_pose, pose_data, pose_rows
from abut._result import Flag, Name, Result, Vector
from abut._scene import Scene
from abut._shapes import Shape

_NO_BODY = -1


class Slide(Result):
    """Where a shape ends, and what it met on the way."""

    position = Vector("Where the shape ends.")
    normal = Vector("Unit, of the last surface that it met. Zero for none.")
    ground_normal = Vector("The same for the last ground.")
    body = Name('Whose that surface is, in a scene. Otherwise "".')
    ground_body = Name("The same for the last ground.")
    hit = Flag("It met a surface, and so did not just make the move.")
    on_ground = Flag(
        "It met ground. One that stands on it does so if its move has a part downward."
    )
    stuck = Flag("It started too deep to be freed. Otherwise it does not overlap, exactly.")


def _are_positions(pose: Any) -> bool:
    """Whether this is N positions, as a batch of slides gives them."""
    if isinstance(pose, list | tuple):
        return bool(pose) and isinstance(pose[0], list | tuple | np.ndarray) and len(pose[0]) == 3
    return getattr(pose, "shape", ())[1:] == (3,)


def _skipped(scene: Scene, skip: str | Sequence[str] | None) -> Data:
    if isinstance(skip, Iterable) and not isinstance(skip, str):
        return np.array([scene._number(name, "skip") for name in skip], np.int64)
    return np.int64(_NO_BODY if skip is None else scene._number(skip, "skip")).tobytes()


def slide(
    shape: Shape,
    ground: Body | Scene,
    pose: PoseLike,
    move: ArrayLike,
    *,
    max_slope: float | None = None,
    step_height: float = 0.0,
    up: ArrayLike = (0, 1, 0),
    ground_pose: PoseLike = None,
    skip: str | Sequence[str] | None = None,
    threads: int | None = None,
) -> Slide:
    """Moves a shape as far as it can go, and slides the rest of the move along what it meets.

    It passes through nothing, may start touching or sunk, and does not end in overlap. N poses,
    positions or moves give a batch, in which each shape moves as if it were the only one.

    With `max_slope`, in radians, it climbs no steeper surface and does not slip down a gentler one.
    It steps on to ground that is at most `step_height` higher. `skip` names the mover's own body in
    a scene, or N of them: it is left out, with those that are excluded from a pair with it.
    """
    arguments = (
        native_shape(shape, "shape"),
        pose_rows(floats(pose, "pose")) if _are_positions(pose) else pose_data(pose, "pose"),
        one_or_many(move, "move", (3,)),
        thread_count(threads),
        one(up, "up", (3,)),
        max_slope is not None,
        0.0 if max_slope is None else number(max_slope, "max_slope"),
        number(step_height, "step_height"),
    )
    if not isinstance(ground, Scene):
        if skip is not None:
            raise InvalidInput("skip", "is only for a scene")
        body = native_body(ground, "ground")
        found = Slide(_core.slide_over_body(*arguments, body, one_pose(ground_pose, "ground_pose")))
        found._names = {_NO_BODY: ""}
        return found
    if ground_pose is not None:
        raise InvalidInput("ground_pose", "is not for a scene, whose bodies have their own")
    scene = ground._native.snapshot()
    found = Slide(_core.slide_over_scene(*arguments, scene, _skipped(ground, skip)))
    rows = np.frombuffer(found._data, np.int64).reshape(-1, Slide._size // 8)
    first = Slide._fields["body"].offset // 8
    met = set(rows[:, first : first + 2].ravel().tolist())
    found._names = {body: "" if body == _NO_BODY else scene.name(body) for body in met}
    return found
