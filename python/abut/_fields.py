"""Fields on grids, and mass properties."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from abut import _core
from abut._arguments import Floats, number, thread_count
from abut._curve import Curve
from abut._errors import InvalidInput
from abut._grid import Axes, Counts, Grid
from abut._mesh import Body, Mesh, NativeBody, native_body
from abut._plane import has_curves, posed_curves
from abut._pose import PoseLike, one_pose
from abut._result import Flag, Real, Result, Vector
from abut._scene import Scene
from abut._shapes import Shape


def _posed(body: object, pose: PoseLike, ids: object) -> tuple[NativeBody, bytes]:
    native = native_body(body, "body")
    if ids is not None:
        raise InvalidInput("ids", "is for a scene")
    return native, one_pose(pose)


def _snapshot(scene: Scene, pose: PoseLike) -> _core.Scene:
    if pose is not None:
        raise InvalidInput("pose", "is for one body: a scene has its bodies' poses")
    return scene._native.snapshot()


def _renumber(ids: NDArray[np.int32], scene: _core.Scene) -> None:
    """From the library's numbers, which skip the bodies that were removed, to places in `names`."""
    numbers = scene.ids() if len(ids) else []
    if numbers and numbers[-1] >= len(numbers):
        places = np.full(numbers[-1] + 2, -1, np.int32)
        places[numbers] = range(len(numbers))
        for part in np.array_split(ids, len(ids) // 2**20 + 1):
            part[:] = places[part]


def signed_distance_grid(
    body: Body | Scene | Curve | Sequence[Curve],
    origin: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    shape: Counts | None = None,
    band: float | None = None,
    *,
    pose: Any = None,
    first: Counts | None = None,
    axes: Axes | None = None,
    out: Floats | None = None,
    ids: NDArray[np.int32] | None = None,
    threads: int | None = None,
) -> Floats:
    """The signed distance of `closest_surface_point` at each node, bit for bit, clipped to ±`band`.

    Node [i, j, k] is at `origin + (first + (i, j, k)) * spacing`. So a block of a grid differs from
    the whole in `first` and `shape`, and gets the same bits. `axes` gives, for each of x, y and z,
    None or the ascending coordinates of a stretched axis; with all three, it is the whole grid.

    `out` is a float64 array to fill and return, in C or Fortran order. A scene gives the least of
    its bodies' values, and fills the int32 array `ids` with the place in `scene.names` of the first
    body with that value, or -1 where all are beyond the band.

    A Curve has a grid of two axes. A list of curves is like a scene, with a `pose` for each.
    """
    nodes = Grid(origin, spacing, shape, first, axes, 2 if has_curves(body) else 3)
    out, grid, values, numbers = nodes.prepare(out, [np.float64], ids)
    reach = math.inf if band is None else number(band, "band")
    if isinstance(body, Scene):
        scene = _snapshot(body, pose)
        _core.scene_signed_distance_grid(scene, grid, reach, values, numbers, thread_count(threads))
        _renumber(numbers, scene)
    elif has_curves(body):
        posed = posed_curves(body, "body", pose, "pose")
        _core.curves_signed_distance_grid(
            *posed, grid, reach, values, numbers, thread_count(threads)
        )
    else:
        _core.signed_distance_grid(
            *_posed(body, pose, ids), grid, reach, values, thread_count(threads)
        )
    return out


def inside_grid(
    body: Body | Scene | Curve | Sequence[Curve],
    origin: ArrayLike | None = None,
    spacing: ArrayLike | None = None,
    shape: Counts | None = None,
    *,
    pose: Any = None,
    first: Counts | None = None,
    axes: Axes | None = None,
    out: NDArray[Any] | None = None,
    ids: NDArray[np.int32] | None = None,
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """True where `locate` says "inside", and so not on the surface.

    The arguments are those of `signed_distance_grid`, but `out` has bools or 8-bit integers, and
    `ids` gets the first body that holds each node, or -1.
    """
    nodes = Grid(origin, spacing, shape, first, axes, 2 if has_curves(body) else 3)
    out, grid, flags, numbers = nodes.prepare(out, [np.bool_, np.uint8, np.int8], ids)
    mask = flags.view(np.uint8)
    if isinstance(body, Scene):
        scene = _snapshot(body, pose)
        _core.scene_inside_grid(scene, grid, mask, numbers, thread_count(threads))
        _renumber(numbers, scene)
    elif has_curves(body):
        posed = posed_curves(body, "body", pose, "pose")
        _core.curves_inside_grid(*posed, grid, mask, numbers, thread_count(threads))
    else:
        _core.inside_grid(*_posed(body, pose, ids), grid, mask, thread_count(threads))
    return out


class MassProperties(Result):
    """Of a solid whose density is 1, in the world frame."""

    volume = Real("Times the density, it is the mass.")
    centroid = Vector("Without a volume, the middle of the body's own bounds.")
    inertia = Vector("The tensor about the centroid. Multiply it by the density.", (3, 3))
    inside_estimated = Flag("The body is an open mesh, whose holes were covered.")


def mass_properties(body: Mesh | Shape, pose: PoseLike = None) -> MassProperties:
    """The volume, centroid and inertia. What two shells of a mesh share counts once."""
    return MassProperties(_core.mass_properties(native_body(body, "body"), one_pose(pose)))
