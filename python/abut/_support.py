"""Distance and depth for any convex set that has a support function. Bounded, not exact."""

import math
from collections.abc import Callable
from typing import TypeAlias

from numpy.typing import ArrayLike

from abut import _core
from abut._answers import BoundedDistance
from abut._arguments import (
    Floats,
    number,
    one,
    one_or_many,
    thread_count,
    unpacked,
    whole_number,
    wrong_type,
)
from abut._pose import PoseLike, pose_data
from abut._shapes import Shape

Support: TypeAlias = Shape | Callable[[Floats], ArrayLike]


def _native_support(given: Support, name: str) -> object:
    if isinstance(given, Shape):
        return given._native
    if not callable(given):
        raise wrong_type(given, name, "a Shape or a support function")
    return lambda direction: one(given(unpacked(direction, (3,))), f"{name}(direction)", (3,))


def gjk_distance(
    a: Support,
    b: Support,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    signed: bool = False,
    tolerance: float = 1e-9,
    max_iterations: int = 512,
    cutoff: float = math.inf,
    start: ArrayLike = (0, 0, 0),
    threads: int | None = None,
) -> BoundedDistance:
    """Bounds on the gap between two convex sets, or if `signed`, on the gap or minus the depth.

    A set is a Shape, or a function that returns the set's farthest point along a unit
    direction, both in its own frame. For two Shapes, `proximity` is exact and faster.

    `tolerance` is how close the bounds should come, as a fraction of the pair's size. The search
    stops once the distance is known to be above `cutoff`. `start` is a guess at the normal.
    """
    count = thread_count(threads)
    return BoundedDistance(
        _core.gjk(
            _native_support(a, "a"),
            _native_support(b, "b"),
            pose_data(pose_a, "pose_a"),
            pose_data(pose_b, "pose_b"),
            1 if callable(a) or callable(b) else count,
            bool(signed),
            number(tolerance, "tolerance"),
            whole_number(max_iterations, "max_iterations"),
            number(cutoff, "cutoff"),
            one_or_many(start, "start", (3,)),
        )
    )
