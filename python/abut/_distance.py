"""The queries that take any two things: meshes, curves, convex shapes, or a mesh and a shape."""

from collections.abc import Sequence
from typing import Any, TypeAlias, overload

from abut import _core
from abut._answers import CloseCurves, ClosePair, CurveDistance, MeshDistance, Proximity
from abut._arguments import Data, instance, number, pair_reader, thread_count, verdicts, wrong_type
from abut._curve import Curve
from abut._errors import InvalidInput
from abut._mesh import Body, Mesh, conversion_advice, native_body, native_mesh
from abut._pickling import State, Stored
from abut._plane import curve_pair, has_curves, posed_curves
from abut._pose import Pose, PoseLike, pose_data
from abut._pose2 import Pose2Like
from abut._shapes import Shape
from abut._shortcuts import with_shortcut

Thing: TypeAlias = Body | Curve
AnyPose: TypeAlias = PoseLike | Pose2Like


class WarmStart(Stored):
    """What `distance` remembers of two meshes from one frame to the next, to be faster.

    It changes no answer, whatever it was last used for. It pickles as an empty one.
    """

    def __init__(self) -> None:
        self._native = _core.WarmStart()

    def _state(self) -> State:
        return {}

    def __repr__(self) -> str:
        return "WarmStart()"


_meshes = pair_reader(native_mesh, native_mesh, pose_data)
_bodies = pair_reader(native_body, native_body, pose_data)


def _pair(
    a: object, b: object, pose_a: Any, pose_b: Any, threads: int | None
) -> tuple[Any, Any, Data, Data, int]:
    """The native arguments for two curves or two bodies."""
    if not isinstance(a, Thing):
        raise wrong_type(a, "a", "a Mesh, a Shape or a Curve", conversion_advice(a))
    return (curve_pair if isinstance(a, Curve) else _bodies)(a, b, pose_a, pose_b, threads)


@overload
def distance(
    a: Mesh,
    b: Mesh,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
    warm_start: WarmStart | None = None,
) -> MeshDistance: ...
@overload
def distance(
    a: Curve,
    b: Curve,
    pose_a: Pose2Like = None,
    pose_b: Pose2Like = None,
    *,
    threads: int | None = None,
) -> CurveDistance: ...
@overload
def distance(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Proximity: ...
@overload
def distance(
    a: Thing,
    b: Thing,
    pose_a: AnyPose = None,
    pose_b: AnyPose = None,
    *,
    threads: int | None = None,
) -> Any: ...
@with_shortcut
def distance(
    a: Thing,
    b: Thing,
    pose_a: Any = None,
    pose_b: Any = None,
    *,
    threads: int | None = None,
    warm_start: WarmStart | None = None,
) -> Any:
    """How far apart two things are, and where: `.distance`, `.point_a`, `.point_b` and more.

    A shape is solid, but a mesh or a curve is its surface alone, so what lies wholly inside one is
    at a distance from it: for meshes as solids, see `proximity`. Two shapes give a Proximity,
    whose distance is negative in overlap. A mesh and a mesh or shape give a MeshDistance, and two
    curves a CurveDistance.

    A pose is a Pose, a 4x4 matrix or a row (x, y, z, qw, qx, qy, qz); for curves, see Pose2. With N
    for either side the fields are arrays of N rows, computed on up to `threads` threads, by default
    all. With `warm_start`, which is for two meshes, a batch runs in order on one thread.
    """
    if warm_start is not None:
        memory = instance(warm_start, "warm_start", WarmStart)._native
        return MeshDistance(memory.distance(*_meshes(a, b, pose_a, pose_b, threads)[:4]))
    pair = _pair(a, b, pose_a, pose_b, threads)
    if isinstance(a, Curve):
        return CurveDistance(_core.curve_distance(*pair))
    if isinstance(a, Shape) and isinstance(b, Shape):
        return Proximity(_core.proximity(*pair))
    return MeshDistance(_core.distance(*pair))


def distance_below(
    a: Thing,
    b: Thing,
    cutoff: float,
    pose_a: AnyPose = None,
    pose_b: AnyPose = None,
    *,
    threads: int | None = None,
) -> Any:
    """A MeshDistance or CurveDistance if the distance is below `cutoff`, or else None.

    It is faster the smaller the cutoff. In a batch, `found` tells the rows that have an answer.
    """
    arguments = *_pair(a, b, pose_a, pose_b, threads), number(cutoff, "cutoff")
    if isinstance(a, Curve):
        return CurveDistance._maybe(_core.curve_distance_below(*arguments))
    return MeshDistance._maybe(_core.distance_below(*arguments))


def brute_force_distance(
    a: Mesh | Curve,
    b: Mesh | Curve,
    pose_a: AnyPose = None,
    pose_b: AnyPose = None,
    *,
    threads: int | None = None,
) -> Any:
    """The answer of `distance` for two meshes or two curves, from a loop over all pairs."""
    if isinstance(a, Curve):
        return CurveDistance(_core.curve_brute_force(*curve_pair(a, b, pose_a, pose_b, threads)))
    # The poses go one after another, and the threads share each loop.
    first, second, poses_a, poses_b, count = _meshes(a, b, pose_a, pose_b, threads)
    return MeshDistance(_core.mesh_brute_force(first, second, poses_a, poses_b, 1, count))


@with_shortcut
def intersects(
    a: Thing,
    b: Thing,
    pose_a: AnyPose = None,
    pose_b: AnyPose = None,
    *,
    threads: int | None = None,
) -> Any:
    """Whether two things share a point: touching counts. Exact. A bool, or an array of N.

    A shape is solid, but a mesh or a curve is its surface alone, so what lies wholly inside one
    does not intersect it. For meshes as solids, see `collides`.
    """
    pair = _pair(a, b, pose_a, pose_b, threads)
    return verdicts((_core.curves_intersect if isinstance(a, Curve) else _core.intersects)(*pair))


@with_shortcut
def closer_than(
    a: Thing,
    b: Thing,
    limit: float,
    pose_a: AnyPose = None,
    pose_b: AnyPose = None,
    *,
    threads: int | None = None,
) -> Any:
    """Whether the distance is strictly below `limit`. A bool, or an array of N.

    For bodies it is the signed distance of `proximity`: a nested body is closer than any positive
    limit, and a limit of -d asks whether they overlap by more than d. A curve is its line alone.
    """
    pair = _pair(a, b, pose_a, pose_b, threads)
    test = _core.curves_closer_than if isinstance(a, Curve) else _core.closer_than
    return verdicts(test(*pair, number(limit, "limit")))


@overload
def close_pairs(
    meshes: Mesh | Sequence[Mesh],
    cutoff: float,
    poses: PoseLike = None,
    *,
    threads: int | None = None,
) -> ClosePair: ...
@overload
def close_pairs(
    meshes: Curve | Sequence[Curve],
    cutoff: float,
    poses: Pose2Like = None,
    *,
    threads: int | None = None,
) -> CloseCurves: ...
def close_pairs(
    meshes: Any, cutoff: float, poses: Any = None, *, threads: int | None = None
) -> Any:
    """A batch of the pairs of meshes or curves that are closer than `cutoff`, ordered by (a, b).

    Each is its surface or line alone, and `poses` has one for each. Given one Mesh, it pairs the
    parts that `find_bodies` finds, and given one Curve, its loops.
    """
    options = number(cutoff, "cutoff"), thread_count(threads)
    if isinstance(meshes, Mesh | Curve) and poses is not None:
        raise InvalidInput("poses", "cannot be given for the parts of one mesh or curve")
    if isinstance(meshes, Curve):
        return CloseCurves(_core.close_loops(meshes._native, *options))
    if isinstance(meshes, Mesh):
        return ClosePair(_core.close_parts(meshes._native, *options))
    meshes = list(meshes)
    if has_curves(meshes):
        posed = posed_curves(meshes, "meshes", poses, "poses")
        return CloseCurves(_core.close_curves(*posed, *options))
    natives = [native_mesh(mesh, f"meshes[{i}]") for i, mesh in enumerate(meshes)]
    rows = pose_data([Pose()] * len(natives) if poses is None else poses, "poses")
    return ClosePair(_core.close_pairs(natives, rows, *options))
