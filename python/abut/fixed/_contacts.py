"""Contacts in Q32.32. Each query takes one pose or N for either side, as those in doubles do."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._answers import CONVEX_RELATIONS, Relation, counted
from abut._arguments import Integers, instance, pair_reader, text
from abut._pose import only
from abut._result import Choice, Field, Flag, Index, Nested, Result
from abut.fixed._frames import Anchor, Pose, PoseLike, pose_data
from abut.fixed._mesh import Body, native_body
from abut.fixed._numbers import vectors
from abut.fixed._shapes import FlatPatch, Shape, Triangle

_ADVICE = "The shapes in raw values are those of abut.fixed"


def _relation() -> Choice:
    doc = "Exact. DEGENERATE if a shape is a triangle without area."
    return Choice(doc, (*CONVEX_RELATIONS, Relation.DEGENERATE))


class Proximity(Result):
    """How far apart two bodies are, or how deeply they overlap."""

    relation = _relation()
    distance = Index("Raw, and negative in overlap. It is rounded once, so a slight gap may be 0.")
    distance_is_clamped = Flag("Whether the exact distance or depth is above MAX.")
    normal: Field[Integers] = Field(
        "The unit direction from b toward a, in raw values.", np.int64, (3,)
    )
    anchor_a = Nested("The nearest or deepest point of a, as an Anchor.", Anchor)
    anchor_b = Nested("That of b.", Anchor)
    facet_a = Index("The facet that holds anchor_a. 0 for a shape.")
    facet_b = Index("The facet that holds anchor_b.")


class Contact(Result):
    """The shortest exit of one shape from another. Unless `in_contact`, only `relation` is set."""

    relation = _relation()
    depth = Index("Raw, and rounded once, so a slight overlap may have none.")
    depth_is_clamped = Flag("Whether the exact depth is above MAX.")
    normal: Field[Integers] = Field(
        "The unit exit, from b toward a, in raw values.", np.int64, (3,)
    )
    anchor_a = Nested("The witness on a, as an Anchor.", Anchor)
    anchor_b = Nested("The witness on b.", Anchor)

    @property
    def in_contact(self) -> Any:
        """Whether the shapes touch or overlap."""
        return (self.relation == Relation.TOUCHING) | (self.relation == Relation.OVERLAPPING)


class PatchContact(Contact):
    """A shape against coplanar triangles, which are b."""

    is_face_exit = Flag("Whether the exit along the patch's normal is proven the shortest.")
    triangle = Index("One that holds the witness on the patch.")


class AnchorPair(Result):
    """A point of each shape. One is the other moved by the exact exit."""

    a = Nested("The Anchor on a.", Anchor)
    b = Nested("The Anchor on b.", Anchor)


class Manifold(Result):
    """A contact, and up to four points that share its depth and normal."""

    primary = Nested("The answer of `contact`.", Contact)
    count = Index("How many points there are.")
    _points = Nested("", AnchorPair, (4,))

    @property
    def points(self) -> Any:
        """A batch of `count` AnchorPairs. For N manifolds its shape is (N, 4)."""
        return counted(self._points, self.count)


def _native_shape(shape: object, name: str) -> _core.FixedShape:
    return instance(shape, name, Shape, _ADVICE)._native


def _native_patch(patch: object, name: str) -> _core.FixedFlatPatch:
    return instance(patch, name, FlatPatch, _ADVICE)._native


def _corners(triangle: object, name: str) -> bytes:
    return instance(triangle, name, Triangle, _ADVICE)._numbers


_pair = pair_reader(_native_shape, _native_shape, pose_data)
_body_pair = pair_reader(native_body, native_body, pose_data)
_patch_pair = pair_reader(_native_shape, _native_patch, pose_data)
_triangle_pair = pair_reader(_native_shape, _corners, pose_data)


def contact(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Contact:
    """The exact relation, and the correctly rounded depth and normal: the same bits everywhere."""
    return Contact(_core.fixed_contact(*_pair(a, b, pose_a, pose_b, threads)))


def proximity(
    a: Body,
    b: Body,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Proximity:
    """The exact relation, and the correctly rounded signed distance and normal, at any gap.

    A mesh counts as a solid, and in overlap the distance is minus the shortest exit from all of it.
    One that several faces set, as in a corner, is rounded from doubles: the same bits everywhere.
    """
    return Proximity(_core.fixed_proximity(*_body_pair(a, b, pose_a, pose_b, threads)))


def contacts(a: Body, b: Body, pose_a: PoseLike = None, pose_b: PoseLike = None) -> Proximity:
    """A batch of the contacts of two bodies. It takes one pose for each side.

    A shape and a mesh have one for each direction in which the shape must move to leave the mesh,
    whose inner edges give none. Other bodies have their `proximity`, if they touch or overlap.
    """
    first, second, at_a, at_b, _ = _body_pair(a, b, pose_a, pose_b, None)
    return Proximity(
        _core.fixed_contacts(first, second, only(at_a, "pose_a"), only(at_b, "pose_b"))
    )


def manifold(
    a: Shape,
    b: Shape,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Manifold:
    """The contact, with one to four points if a box's face lies square on a cap, and else none."""
    return Manifold(_core.fixed_manifold(*_pair(a, b, pose_a, pose_b, threads)))


def patch_contact(
    a: Shape,
    b: FlatPatch,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> PatchContact | Any:
    """A shape against a flat patch. None if they are apart, or the shape is degenerate."""
    pair = _patch_pair(a, b, pose_a, pose_b, threads)
    return PatchContact._maybe(_core.fixed_patch_contact(*pair))


def support_contact(
    a: Shape,
    b: Triangle,
    direction: ArrayLike,
    pose_a: PoseLike = None,
    pose_b: PoseLike = None,
    *,
    threads: int | None = None,
) -> Contact | Any:
    """Projects a shape's farthest point along `direction`, in the world frame, on a triangle.

    None if that point is in front of the triangle's plane or does not project into it. That does
    not show that they are apart, and an answer need not be the shortest exit: `contact` decides.
    """
    pair = _triangle_pair(a, b, pose_a, pose_b, threads)
    return Contact._maybe(_core.fixed_support_contact(*pair, vectors(direction, "direction")))


def parse_query(line: str) -> tuple[Any, Any, Pose, Pose]:
    """A line of `abut query --fixed` as (a, b, pose_a, pose_b), ready for `contact(*query)`."""
    (a, pose_a), (b, pose_b) = _core.fixed_parse_query(text(line, "line"))
    return Shape._of(a), Shape._of(b), Pose._of(pose_a), Pose._of(pose_b)
