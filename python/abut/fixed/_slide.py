"""The move that slides, in Q32.32."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import one, thread_count
from abut._result import Flag, Index, Result
from abut.fixed._casts import _target, _vector
from abut.fixed._contacts import _native_shape
from abut.fixed._frames import PoseLike, pose_data
from abut.fixed._mesh import Body
from abut.fixed._numbers import ONE, raws, vectors
from abut.fixed._scene import Groups, Scene
from abut.fixed._shapes import Shape


class Slide(Result):
    """Where a shape ends, and what it met on the way, in raw values."""

    position = _vector("Where the shape ends.")
    normal = _vector("Unit, of the last surface that it met. Zero for none.")
    ground_normal = _vector("The same for the last ground.")
    body = Index("The id of that surface's body, in a scene. Otherwise -1.")
    ground_body = Index("The same for the last ground.")
    hit = Flag("It met a surface, and so did not just make the move.")
    on_ground = Flag("It met ground. One that stands on it does so if its move has a part down.")
    stuck = Flag("It started too deep to be freed. Otherwise it does not overlap, exactly.")


def _raw(value: object, name: str) -> int:
    return int(np.frombuffer(one(value, name, (), raws), np.int64)[0])


def slide(
    shape: Shape,
    ground: Body | Scene,
    pose: PoseLike,
    move: ArrayLike,
    *,
    max_slope: int | None = None,
    step_height: int = 0,
    up: ArrayLike = (0, ONE, 0),
    ground_pose: PoseLike = None,
    groups: Groups = None,
    skip: ArrayLike | None = None,
    threads: int | None = None,
) -> Slide:
    """`abut.slide` in raw values, with the same bits on every machine.

    N poses, positions or moves give a batch. In a scene it sees only the bodies of `groups`, and
    leaves out `skip`: the mover's own id, or N of them.
    """
    query: Any = (
        _core.fixed_slide_over_scene if isinstance(ground, Scene) else _core.fixed_slide_over_body
    )
    return Slide(
        query(
            *((ground._native,) if isinstance(ground, Scene) else ()),
            _native_shape(shape, "shape"),
            pose_data(pose, "pose"),
            vectors(move, "move"),
            thread_count(threads),
            one(up, "up", (3,), raws),
            max_slope is not None,
            0 if max_slope is None else _raw(max_slope, "max_slope"),
            _raw(step_height, "step_height"),
            *_target(ground, "ground", ground_pose, "ground_pose", groups, skip),
        )
    )
