"""The arguments of the queries that take curves as bodies."""

from collections.abc import Sequence

from abut import _core
from abut._arguments import Data, instance, pair_reader, wrong_type
from abut._curve import Curve
from abut._pose import Motion
from abut._pose2 import Motion2, Pose2, pose2_data


def native_curve(curve: object, name: str) -> _core.Curve:
    return instance(curve, name, Curve)._native


curve_pair = pair_reader(native_curve, native_curve, pose2_data)


def has_curves(given: object) -> bool:
    """Whether it is a curve, or a list that begins with one."""
    first = given[0] if isinstance(given, Sequence) and given else given
    return isinstance(first, Curve)


def posed_curves(
    curves: object, name: str, poses: object, poses_name: str
) -> tuple[list[_core.Curve], Data]:
    listed = curves if isinstance(curves, Sequence) else [curves]
    natives = [native_curve(curve, f"{name}[{i}]") for i, curve in enumerate(listed)]
    return natives, pose2_data([Pose2()] * len(natives) if poses is None else poses, poses_name)


def plane_ends(motion: object, name: str) -> tuple[Data, Data]:
    if isinstance(motion, Motion2):
        return motion._ends
    still = None if isinstance(motion, Motion) else pose2_data(motion, name)
    if not isinstance(still, bytes):
        advice = "One pose stands still; to move, give abut.Motion2(start, end)"
        raise wrong_type(motion, name, "a Motion2 or one pose", advice)
    return still, still
