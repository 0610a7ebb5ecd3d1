"""What the queries return. Each class mirrors the C++ struct of its name, field for field."""

from enum import StrEnum, auto
from typing import Any

import numpy as np

from abut._result import Choice, Field, Flag, Index, Name, Nested, Optional, Real, Result, Vector


class Relation(StrEnum):
    """How two things lie. Exact. Like all of abut's enumerations, it equals its lower-case name."""

    SEPARATED = auto()
    TOUCHING = auto()
    OVERLAPPING = auto()
    A_INSIDE_B = auto()
    B_INSIDE_A = auto()
    DEGENERATE = auto()


class Nesting(StrEnum):
    """Whether one of two bodies that overlap lies wholly in the other."""

    NONE = auto()
    A_INSIDE_B = auto()
    B_INSIDE_A = auto()


class FeatureKind(StrEnum):
    """The kind of part of a convex shape that holds a witness."""

    VERTEX = auto()
    EDGE = auto()
    FACE = auto()
    RIM = auto()
    SIDE = auto()


class Location(StrEnum):
    """Where a point is. UNKNOWN is just where the inside of an open mesh ends."""

    OUTSIDE = auto()
    ON_SURFACE = auto()
    INSIDE = auto()
    UNKNOWN = auto()


class SweepOutcome(StrEnum):
    """How a sweep ended. UNDECIDED means that its steps ran out."""

    CLEAR = auto()
    CONTACT = auto()
    CONTACT_AT_START = auto()
    UNDECIDED = auto()


class GjkStatus(StrEnum):
    """Why the iteration stopped. The bounds hold in every case but INVALID_SUPPORT."""

    CONVERGED = auto()
    INTERSECTING = auto()
    BEYOND_CUTOFF = auto()
    ITERATION_LIMIT = auto()
    POLYTOPE_FULL = auto()
    STALLED = auto()
    INVALID_SUPPORT = auto()


class TriangleRelation(StrEnum):
    """How two triangles lie. TOUCHING ones share points, but none that is inside both."""

    DISJOINT = auto()
    TOUCHING = auto()
    CROSSING = auto()
    COPLANAR_OVERLAP = auto()


CONVEX_RELATIONS = (Relation.SEPARATED, Relation.TOUCHING, Relation.OVERLAPPING)
_BODY_RELATIONS = (*CONVEX_RELATIONS, Relation.A_INSIDE_B, Relation.B_INSIDE_A)


def counted(points: Result, count: Any) -> Any:
    """The first `count` of one answer's slots. A batch keeps them all, and marks those in use."""
    if isinstance(count, int):
        return points[:count]
    points._found = np.arange(points._rows().shape[-2]) < count[..., np.newaxis]
    return points


class Feature(Result):
    """The part of a shape that lies on its contact plane, and holds the witness."""

    kind = Choice("A FeatureKind.", list(FeatureKind))
    count = Index("How many of `parts` are in use: 1 to 3.", np.uint8)
    parts: Field[Any] = Field("The shape's points, ends or discs that span it.", np.uint32, (3,))


class Proximity(Result):
    """How two bodies lie, in the world frame."""

    relation = Choice("Separated, touching or overlapping. Exact.", CONVEX_RELATIONS)
    distance = Real("The gap, or minus the length of the shortest move that ends the overlap.")
    normal = Vector("A unit direction that attains `distance`, from b toward a.")
    point_a = Vector("On a, with point_a - point_b = distance * normal.")
    point_b = Vector("On b.")
    midpoint = Vector("Halfway between the points. With `normal`, the plane between the shapes.")
    half_axis = Vector("Moving a by this, and b by its opposite, makes them touch at `midpoint`.")
    feature_a = Nested("The Feature that holds `point_a`.", Feature)
    feature_b = Nested("The Feature that holds `point_b`.", Feature)
    error_bound = Real(
        "How far the true signed distance may be from `distance`. Zero if that is only rounded."
    ).if_not_stored(lambda old: 0)
    facet_a = Index("The face that holds `point_a`, or 0.", np.uint32).if_not_stored(lambda old: 0)
    facet_b = Index("The face that holds `point_b`, or 0.", np.uint32).if_not_stored(lambda old: 0)
    nesting = Choice("A Nesting.", list(Nesting)).if_not_stored(lambda old: "none")
    is_proven = Flag("False if a shorter exit from a mesh may exist.").if_not_stored(
        lambda old: True
    )
    inside_estimated = Flag("The relation rests on the inside of an open mesh.").if_not_stored(
        lambda old: False
    )


class NearestPoints(Result):
    """The nearest points of two shapes that are apart, in the world frame."""

    squared_distance = Real("The square of the gap.")
    direction = Vector("point_a - point_b, taken before those are rounded. Not normalised.")
    point_a = Vector("On a.")
    point_b = Vector("On b.")


class DistanceGradient(Result):
    """A body at velocities v and w changes the distance at the rate linear . v + angular . w.

    Both are along the world's axes, and the body turns about its position.
    """

    linear_a = Vector("For a's velocity.")
    angular_a = Vector("For a's angular velocity.")
    linear_b = Vector("For b's velocity.")
    angular_b = Vector("For b's angular velocity.")
    distance = Real("The signed distance of `proximity`.")


class ContactPoint(Result):
    """A point of each shape, with point_a - point_b = distance * normal."""

    point_a = Vector("On a, in the world frame.")
    point_b = Vector("On b.")
    distance = Real("Negative in overlap.")


class Manifold(Result):
    """One to four points that span the area where two shapes meet, and their one normal."""

    normal = Vector("From b toward a.")
    count = Index("How many points there are.")
    _points = Nested("", ContactPoint, (4,))

    @property
    def points(self) -> Any:
        """A batch of `count` ContactPoints, a deepest first. For N manifolds it is N by 4."""
        return counted(self._points, self.count)


class PatchContact(Result):
    """A shape against coplanar triangles, which are b. The fields mean what Proximity's do."""

    is_face_exit = Flag("Whether the exit along the patch's normal is proven the shortest.")
    triangle = Index("One that holds `point_b`.")
    relation = Choice("Touching or overlapping, or within a margin separated.", CONVEX_RELATIONS)
    distance = Real("Minus the depth.")
    normal = Vector("From the patch toward the shape.")
    point_a = Vector("On the shape.")
    point_b = Vector("On the patch.")


class MeshDistance(Result):
    """The closest faces of two meshes: of equals, the smallest pair. A shape counts as face 0."""

    distance = Real("Between the surfaces. Zero if and only if they intersect.")
    intersecting = Flag("Whether the surfaces share a point. Exact.")
    facet_a = Index("The face of a that holds `point_a`.")
    facet_b = Index("The face of b that holds `point_b`.")
    point_a = Vector("On a, in the world frame. If the surfaces intersect, a common point.")
    point_b = Vector("On b.")


class ClosePair(MeshDistance):
    """Two of many meshes, or two parts of one, and their distance."""

    a = Index("The first's number.")
    b = Index("The second's, which is greater.")


class CurveDistance(Result):
    """The closest pair of segments of two curves: of equals, the smallest pair of numbers."""

    distance = Real("Zero if and only if the curves intersect.")
    intersecting = Flag("Whether the curves share a point. Exact.")
    segment_a = Index("The segment of a that holds `point_a`.")
    segment_b = Index("The segment of b that holds `point_b`.")
    point_a = Vector("On a, in the world frame. If the curves intersect, a common point.", (2,))
    point_b = Vector("On b.", (2,))


class CloseCurves(CurveDistance):
    """Two of many curves, or two loops of one, and their distance."""

    a = Index("The first's number.")
    b = Index("The second's, which is greater.")


class CurvePoint(Result):
    """The point of a curve's boundary that is closest to a given one."""

    location = Choice("The given point's Location. Exact.", list(Location))
    signed_distance = Real("To the boundary; negative inside.")
    closest = Vector("In the world frame.", (2,))
    segment = Index("The first of the nearest segments.")


class CurveContact(Result):
    """When two moving curves first touch. If they never do, the points and the normal are zero."""

    outcome = Choice("A SweepOutcome.", list(SweepOutcome))
    time = Real("In [0, 1], and never later than the first contact. It is 1 if there is none.")
    point_a = Vector("Where a meets b at `time`, in the world frame.", (2,))
    point_b = Vector("Where b meets a.", (2,))
    normal = Vector("Unit, from b toward a.", (2,))
    segment_a = Index("The segment that holds `point_a`.")
    segment_b = Index("The segment that holds `point_b`.")
    tolerance = Real("The one that was used.")
    steps = Index("The work done.")


class Separation(Result):
    """How two solids lie."""

    relation = Choice("A Relation, which can also say that one is inside.", _BODY_RELATIONS)
    inside_unknown = Flag("One body lies in a mesh that is so open that it may be a sheet.")
    clearance = Real("The room between the bodies: `distance` if separated, and otherwise zero.")
    distance = Real("Between the surfaces, at the two points.")
    point_a = Vector("On a, in the world frame.")
    point_b = Vector("On b.")
    facet_a = Index("The face that holds `point_a`. Zero for a shape.")
    facet_b = Index("The face that holds `point_b`. Zero for a shape.")
    inside_estimated = Flag("The relation rests on the inside of an open mesh.").if_not_stored(
        lambda old: False
    )


def _proximity_of(old: dict[str, Any]) -> dict[str, Any]:
    """What a stored separation tells of the proximity. It has no depth, nor a normal in contact."""
    relation, gap = old["relation"], old["clearance"][:, np.newaxis]
    overlaps = ~np.isin(relation, ["separated", "touching"])
    span = old["point_a"] - old["point_b"]
    feature = {"kind": "vertex", "count": 1, "parts": 0}
    return {
        **{name: old[name] for name in ("point_a", "point_b", "facet_a", "facet_b")},
        "relation": np.where(overlaps, "overlapping", relation),
        "distance": old["clearance"],
        "normal": span / np.where(gap > 0, gap, np.inf),
        "midpoint": (old["point_a"] + old["point_b"]) / 2,
        "half_axis": np.where(gap > 0, span / -2, 0),
        "feature_a": feature,
        "feature_b": feature,
        "error_bound": np.where(overlaps, np.inf, 0),
        "nesting": np.where(np.isin(relation, list(Nesting)), relation, "none"),
        "is_proven": ~overlaps,
    }


class ScenePair(Separation):
    """Two bodies of a scene, and how they lie."""

    a = Name("The name of the one that was added first.")
    b = Name("The other's name.")
    proximity = Nested("Their Proximity.", Proximity).if_not_stored(_proximity_of)
    shift = Vector("The whole periods that were added to b's position.").if_not_stored(
        lambda old: 0
    )


class Overlap(Result):
    """How badly two bodies overlap, in the world frame. All is zero unless their insides meet."""

    intrusion = Real("The greatest distance from a common point to either body's surface.")
    intrusion_bound = Real("The true intrusion lies between `intrusion` and this.")
    at = Vector("A common point, as deep as `intrusion`.")
    volume = Real("Of the common region. A sheet has none.")
    centroid = Vector("Of that volume, or `at` if there is none.")
    bounds = Vector("The least and the greatest corner of a box that holds the region.", (2, 3))
    overlaps = Flag("Whether the insides meet. Exact.")


class SceneOverlap(Result):
    """Two bodies of a scene whose insides meet."""

    a = Name("The name of the one that was added first.")
    b = Name("The other's name.")
    overlap = Nested("Their Overlap.", Overlap)
    proximity = Nested("Their Proximity, with the exit of a if that was asked for.", Proximity)
    shift = Vector("The whole periods that were added to b's position.").if_not_stored(
        lambda old: 0
    )


class FirstContact(Result):
    """When two moving bodies first touch. If they never do, the points and the normal are zero."""

    outcome = Choice("A SweepOutcome.", list(SweepOutcome))
    time = Real("In [0, 1], and never later than the first contact. It is 1 if there is none.")
    point_a = Vector("Where a meets b at `time`, in the world frame.")
    point_b = Vector("Where b meets a.")
    normal = Vector("Unit, from b toward a.")
    facet_a = Index("The face that holds `point_a`. Zero for a shape.")
    facet_b = Index("The face that holds `point_b`. Zero for a shape.")
    tolerance = Real("The one that was used.")
    steps = Index("The work done.")


class SurfacePoint(Result):
    """The point of a body's surface that is closest to a given one."""

    location = Choice("The given point's Location. Exact.", list(Location))
    signed_distance = Real("To the surface; negative inside.")
    closest = Vector("In the world frame.")
    facet = Index("The first of the nearest faces. Zero for a shape.")
    inside_estimated = Flag("The body is an open mesh, whose inside is estimated.").if_not_stored(
        lambda old: False
    )


class RayHit(Result):
    """Where a ray first meets a body."""

    t = Real("The hit is at origin + t * direction.")
    point = Vector("In the world frame.")
    normal = Vector("Unit, and facing the ray.")
    facet = Index("The first of the faces with this `t`.")


class SurfaceHit(Result):
    """Where a line passes through a shape's surface."""

    point = Vector("In the world frame.")
    normal = Vector("Unit and outward.")


class Crossing(Result):
    """The part of a line, ray or segment that is in a shape. A segment's t runs from 0 to 1."""

    t_from = Real("Where that part begins.")
    t_to = Real("Where it ends.")
    entry = Optional("A SurfaceHit, or None if it is in the shape from its start.", SurfaceHit)
    exit = Optional("A SurfaceHit, or None if it never leaves.", SurfaceHit)


class ClosestPoints(Result):
    """The closest points of two primitives."""

    distance = Real("Zero if and only if they share a point.")
    point_a = Vector("On a. If the two meet, a common point.")
    point_b = Vector("On b.")


class Simplex(Result):
    """Up to four points of the difference A - B, in the world frame. Unused slots hold zeros."""

    mask = Index("Bit i is set if slot i is in use.", np.uint32)
    vertices = Vector("support_a - support_b.", (4, 3))
    weights = Vector("Barycentric. These sums of the support points are the witnesses.", (4,))
    support_a = Vector("Points of a.", (4, 3))
    support_b = Vector("Points of b.", (4, 3))


class BoundedDistance(Result):
    """Bounds on the distance between two convex sets, which allow for rounding."""

    status = Choice("A GjkStatus.", list(GjkStatus))
    lower_bound = Real("The gap along `normal`. Above zero, it proves the sets apart.")
    upper_bound = Real("The witnesses' distance, or minus a depth that is surely reached.")
    normal = Vector("Unit, from b toward a.")
    point_a = Vector("In a, in the world frame.")
    point_b = Vector("In b.")
    iterations = Index("How many support points were taken from each set.", np.uint32)
    simplex = Nested("The last Simplex.", Simplex)
