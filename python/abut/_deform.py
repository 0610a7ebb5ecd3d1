"""Surfaces whose vertices move on their own."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Floats, Integers, one_or_many, shaped, thread_count, unpacked
from abut._mesh import Mesh, native_mesh
from abut._result import Flag, Index, Real, Result


class ContactTime(Result):
    """When two moving primitives first touch."""

    found = Flag("Whether they share a point at any time from 0 to 1. Exact.")
    time = Real("The first such time, rounded down. It is 1 if there is none.")


class SafeStep(Result):
    """How far a deforming mesh can go."""

    found = Flag("Whether a vertex touches a face, or an edge an edge, from time 0 to 1. Exact.")
    starts_intersecting = Flag("Faces intersect at time 0 already, which is no contact in itself.")
    is_self_contact = Flag("The contact is with the mesh itself, and not with `others[other]`.")
    time = Real("The first contact's time, rounded down. It is 1 if there is none.")
    other = Index("Which of `others` the mesh meets.")
    facet_a = Index("A face of the mesh that touches at `time`.")
    facet_b = Index("The face that it touches.")


def self_intersections(mesh: Mesh, *, threads: int | None = None) -> Integers:
    """The faces that cross or touch each other, as sorted rows (i, j) with i < j. Exact.

    Corners with equal coordinates are shared, whatever their indices. A shared corner or edge does
    not count, but a fold over the edge does, as do a crossing past the corner and a repeated face.
    """
    table = _core.self_intersections(native_mesh(mesh), thread_count(threads))
    return unpacked(table, (2,), np.uint32).astype(np.int64)


def _contact_time(
    has_face: bool, start: ArrayLike, end: ArrayLike, threads: int | None
) -> ContactTime:
    points = one_or_many(start, "start", (4, 3)), one_or_many(end, "end", (4, 3))
    return ContactTime(_core.contact_time(has_face, *points, thread_count(threads)))


def vertex_face_contact(
    start: ArrayLike, end: ArrayLike, *, threads: int | None = None
) -> ContactTime:
    """When a vertex first touches a face, as each point moves at constant speed from time 0 to 1.

    Each argument has shape (4, 3) or (N, 4, 3): the vertex, and then the face's corners. There is
    no miss and no false hit, also for a degenerate face or motion within one plane.
    """
    return _contact_time(True, start, end, threads)


def edge_edge_contact(
    start: ArrayLike, end: ArrayLike, *, threads: int | None = None
) -> ContactTime:
    """As `vertex_face_contact`, for the ends of one edge and then of another."""
    return _contact_time(False, start, end, threads)


def _moving_mesh(other: object, name: str) -> tuple[_core.Mesh, Floats]:
    if isinstance(other, tuple | list) and len(other) == 2:
        return native_mesh(other[0], name), shaped(other[1], f"{name}.end", (-1, 3))
    return native_mesh(other, name), np.empty((0, 3))


def safe_step(
    mesh: Mesh,
    end: ArrayLike,
    others: Mesh | Iterable[Mesh | tuple[Mesh, ArrayLike]] = (),
    *,
    self_contact: bool = True,
    threads: int | None = None,
) -> SafeStep:
    """How much of the way to `end`, of shape (V, 3), a mesh can go before it touches anything.

    Each vertex moves in a straight line. Each of `others` is a Mesh that stays, or a pair of a Mesh
    and its own end; they are not tested against themselves or each other. Vertices that are equal
    at both times are one, and primitives that share a vertex are no contact.
    """
    listed = others if isinstance(others, Iterable) else [others]
    moving = [_moving_mesh(other, f"others[{i}]") for i, other in enumerate(listed)]
    own = native_mesh(mesh), shaped(end, "end", (-1, 3))
    return SafeStep(_core.safe_step(*own, moving, bool(self_contact), thread_count(threads)))
