"""Meshes and shapes as solids: how two lie, when two moving ones meet, and points against one.

The first query that needs the inside of a mesh examines its edges.
"""

import math
from typing import Any, overload

from numpy.typing import ArrayLike

from abut import _core
from abut._answers import (
    CurveContact,
    CurvePoint,
    DistanceGradient,
    FirstContact,
    Location,
    Overlap,
    PatchContact,
    Proximity,
    RayHit,
    Separation,
    SurfacePoint,
)
from abut._arguments import (
    Data,
    number,
    one_or_many,
    pair_reader,
    thread_count,
    verdicts,
    whole_number,
    wrong_type,
)
from abut._curve import Curve
from abut._mesh import Body, Mesh, native_body
from abut._plane import curve_pair, native_curve, plane_ends
from abut._pose import Motion, PoseLike, one_pose, pose_data
from abut._pose2 import Motion2, Pose2Like, pose2_data
from abut._result import chosen
from abut._shortcuts import with_shortcut

_pair = pair_reader(native_body, native_body, pose_data)


@with_shortcut
def proximity(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Proximity:
    """How far apart two bodies are, or how deeply they overlap.

    `relation` is exact. `distance` is within 1e-12 of the pair's size, and is rounded, so it can be
    zero for bodies that are not touching. `normal` points from `b` toward `a`. Where a mesh
    overlaps a body, the answer is that of `shortest_exit`.

    A pose is a Pose, a 4x4 matrix or a row (x, y, z, qw, qx, qy, qz). With N for either side the
    fields are arrays of N rows, computed on up to `threads` threads, by default all.
    """
    return Proximity(_core.proximity(*_pair(a, b, pose_a, pose_b, threads)))


def shortest_exit(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    most_steps: int = 400,
    threads: int | None = None,
) -> Proximity:
    """`proximity`, with a say in its work where a mesh overlaps a body.

    Adding `-distance * normal` to the position of `a` always frees the bodies. No move that is
    shorter than `-distance - error_bound` does, and `is_proven` says that the two are the same.
    """
    steps = whole_number(most_steps, "most_steps", most=2**63 - 1)
    return Proximity(_core.shortest_exit(*_pair(a, b, pose_a, pose_b, threads), steps))


def overlap(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    precision: float = 1e-4,
    most_cells: int = 200_000,
    threads: int | None = None,
) -> Overlap:
    """How badly two solids overlap: the intrusion, the common volume, and where.

    The search for the intrusion ends when its bounds differ by the share `precision`, or when it
    has divided `most_cells` cells. N poses give a batch.
    """
    work = number(precision, "precision"), whole_number(most_cells, "most_cells", most=2**63 - 1)
    return Overlap(_core.overlap(*_pair(a, b, pose_a, pose_b, threads), *work))


def common_region(
    a: Body, b: Body, pose_a: PoseLike = None, pose_b: PoseLike = None
) -> Mesh | None:
    """The boundary of what two solids share, in the world frame, to look at; or else None."""
    poses = one_pose(pose_a, "pose_a"), one_pose(pose_b, "pose_b")
    found = _core.common_region(native_body(a, "a"), native_body(b, "b"), *poses)
    return None if found is None else Mesh._of(found)


def distance_gradient(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> DistanceGradient:
    """The signed distance of two bodies, and how it changes as they move.

    Where a face lies on a face the distance has a kink. This is then the gradient for the normal
    and the witnesses that `proximity` gives.
    """
    return DistanceGradient(_core.distance_gradient(*_pair(a, b, pose_a, pose_b, threads)))


def separation(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Separation:
    """How two solids lie: separated, touching, overlapping or one inside the other, and how far.

    A shape counts with its true curved surface. N poses give a batch, as in `distance`.
    """
    return Separation(_core.separation(*_pair(a, b, pose_a, pose_b, threads)))


def separation_within(
    a: Body,
    b: Body,
    limit: float,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Separation | Any:
    """The answer of `separation` if its clearance is at most `limit`, or else None."""
    pair = _pair(a, b, pose_a, pose_b, threads)
    return Separation._maybe(_core.separation_within(*pair, number(limit, "limit")))


def collides(
    a: Body | Curve,
    b: Body | Curve,
    pose_a: PoseLike | Pose2Like = None,
    pose_b: PoseLike | Pose2Like = None,
    *,
    threads: int | None = None,
) -> Any:
    """Whether two solids, or two curves, touch, overlap or are nested. A bool, or an array of N."""
    if isinstance(a, Curve):
        return verdicts(_core.curves_collide(*curve_pair(a, b, pose_a, pose_b, threads)))
    return verdicts(_core.collides(*_pair(a, b, pose_a, pose_b, threads)))


def only_grazes(
    a: Body,
    b: Body,
    tolerance: float,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Any:
    """Whether the surfaces come within `tolerance`, and the intrusion is at most that.

    A bool, or an array of N. An overlap that reaches the middle of a wall never grazes, nor does
    one with a body that has no inside.
    """
    pair = _pair(a, b, pose_a, pose_b, threads)
    return verdicts(_core.only_grazes(*pair, number(tolerance, "tolerance")))


def _ends(motion: Motion | PoseLike, name: str) -> tuple[Data, Data]:
    if isinstance(motion, Motion):
        return pose_data(motion.start, name), pose_data(motion.end, name)
    still = pose_data(motion, name)
    if not isinstance(still, bytes):
        advice = "One pose stands still; to move, give abut.Motion(start, end)"
        raise wrong_type(motion, name, "a Motion or one pose", advice)
    return still, still


@overload
def first_contact(
    a: Body,
    b: Body,
    motion_a: Motion | PoseLike = None,
    motion_b: Motion | PoseLike = None,
    *,
    tolerance: float | None = None,
    max_steps: int = 10_000_000,
    threads: int | None = None,
) -> FirstContact: ...
@overload
def first_contact(
    a: Curve,
    b: Curve,
    motion_a: Motion2 | Pose2Like = None,
    motion_b: Motion2 | Pose2Like = None,
    *,
    tolerance: float | None = None,
    max_steps: int = 10_000_000,
    threads: int | None = None,
) -> CurveContact: ...
def first_contact(
    a: Any,
    b: Any,
    motion_a: Any = None,
    motion_b: Any = None,
    *,
    tolerance: float | None = None,
    max_steps: int = 10_000_000,
    threads: int | None = None,
) -> Any:
    """When two moving solids first touch. No contact is missed or reported late.

    Each side has a Motion, or one pose at which it stands still. A Motion of N moves gives a batch.
    Bodies that stay farther apart than `tolerance` are never in contact; it is 1e-9 of the smaller
    one's radius by default. After `max_steps` the outcome is undecided.

    Two curves move by a Motion2, and give a CurveContact.
    """
    options = (
        thread_count(threads),
        tolerance is not None,
        0.0 if tolerance is None else number(tolerance, "tolerance"),
        whole_number(max_steps, "max_steps", most=2**63 - 1),
    )
    if isinstance(a, Curve):
        curves = a._native, native_curve(b, "b")
        ends = plane_ends(motion_a, "motion_a") + plane_ends(motion_b, "motion_b")
        return CurveContact(_core.curves_first_contact(*(curves + ends + options)))
    bodies = native_body(a, "a"), native_body(b, "b")
    ends = _ends(motion_a, "motion_a") + _ends(motion_b, "motion_b")
    return FirstContact(_core.first_contact(*(bodies + ends + options)))


def moves_into(
    a: Body,
    b: Body,
    motion_a: Motion | PoseLike = None,
    motion_b: Motion | PoseLike = None,
    *,
    threads: int | None = None,
) -> Any:
    """Whether the motions, as they begin, take two solids into each other, or deeper in.

    It is the question to ask when `first_contact` says that they start in contact. It is False for
    bodies that part, slide or roll on each other. A Motion of N moves gives an array.
    """
    bodies = native_body(a, "a"), native_body(b, "b")
    ends = *_ends(motion_a, "motion_a"), *_ends(motion_b, "motion_b")
    return verdicts(_core.moves_into(*bodies, *ends, thread_count(threads)))


def _probe(
    body: object, points: ArrayLike, pose: Any, threads: int | None
) -> tuple[Any, Data, Data, int]:
    if isinstance(body, Curve):
        rows = one_or_many(points, "points", (2,)), pose2_data(pose, "pose")
        return body._native, *rows, thread_count(threads)
    rows = one_or_many(points, "points", (3,)), pose_data(pose, "pose")
    return native_body(body, "body"), *rows, thread_count(threads)


def locate(
    body: Body | Curve,
    points: ArrayLike,
    pose: PoseLike | Pose2Like = None,
    *,
    threads: int | None = None,
) -> Any:
    """The Location of a point in the world frame, or an array of strings for N points."""
    query = _core.curve_locate if isinstance(body, Curve) else _core.locate
    return chosen(list(Location), query(*_probe(body, points, pose, threads)))


@overload
def closest_surface_point(
    body: Body, points: ArrayLike, pose: PoseLike = None, *, threads: int | None = None
) -> SurfacePoint: ...
@overload
def closest_surface_point(
    body: Curve, points: ArrayLike, pose: Pose2Like = None, *, threads: int | None = None
) -> CurvePoint: ...
def closest_surface_point(
    body: Body | Curve, points: ArrayLike, pose: Any = None, *, threads: int | None = None
) -> Any:
    """The closest point of a body's or curve's boundary, and the signed distance, for one or N."""
    if isinstance(body, Curve):
        return CurvePoint(_core.curve_surface_point(*_probe(body, points, pose, threads)))
    return SurfacePoint(_core.closest_surface_point(*_probe(body, points, pose, threads)))


def cast_ray(
    mesh: Body,
    origin: ArrayLike,
    direction: ArrayLike,
    pose: PoseLike = None,
    *,
    max_t: float = math.inf,
    threads: int | None = None,
) -> RayHit | Any:
    """Where the ray origin + t * direction first meets a surface, up to `max_t`, or else None.

    N origins or directions give a batch. Whether a ray meets a face is exact, so none slips between
    two.
    """
    return RayHit._maybe(
        _core.cast_ray(
            native_body(mesh, "mesh"),
            one_or_many(origin, "origin", (3,)),
            one_or_many(direction, "direction", (3,)),
            pose_data(pose, "pose"),
            thread_count(threads),
            number(max_t, "max_t"),
        )
    )


def contacts(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    margin: float = 0.0,
) -> PatchContact:
    """A batch of the contacts of two bodies, for a solver. It takes one pose for each side.

    A shape and a mesh have one for each direction in which the shape must move to leave the mesh,
    so a shape that slides over a floor meets none of its inner edges. Two shapes have the points of
    their `manifold`, and two meshes those of their convex pieces. Places that are apart by at most
    `margin` count too, with a positive distance.
    """
    poses = one_pose(pose_a, "pose_a"), one_pose(pose_b, "pose_b")
    bodies = native_body(a, "a"), native_body(b, "b")
    return PatchContact(_core.contacts(*bodies, *poses, number(margin, "margin")))
