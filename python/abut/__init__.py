"""Exact distance, contact and depth between bodies.

    >>> import abut
    >>> ball, deck = abut.Sphere(radius=1), abut.Box(half_extents=[4, 0.25, 4])
    >>> abut.proximity(ball, deck, pose_a=[0, 1, 0]).distance
    -0.25

Start with `read_mesh`, `Mesh`, the shapes, `distance`, `proximity` and `Scene`. Q32.32 is in
`abut.fixed`, robots in `abut.robot`, and the simulator in `abut.sim`. For work on Dask, import
`abut.cluster`.
"""

from abut import _core, _shapes, fixed, robot, sim
from abut._answers import (
    BoundedDistance,
    CloseCurves,
    ClosePair,
    ClosestPoints,
    ContactPoint,
    Crossing,
    CurveContact,
    CurveDistance,
    CurvePoint,
    DistanceGradient,
    Feature,
    FeatureKind,
    FirstContact,
    GjkStatus,
    Location,
    Manifold,
    MeshDistance,
    NearestPoints,
    Nesting,
    Overlap,
    PatchContact,
    Proximity,
    RayHit,
    Relation,
    SceneOverlap,
    ScenePair,
    Separation,
    Simplex,
    SurfaceHit,
    SurfacePoint,
    SweepOutcome,
    TriangleRelation,
)
from abut._assembly import Assembly, Finding, Member, find_clashes, read_assembly
from abut._bounding import OrientedBox, bounds, fit_box, overlapping_pairs
from abut._clouds import PointCloud
from abut._convex import (
    manifold,
    nearest_points,
    patch_contact,
)
from abut._curve import Curve
from abut._deform import (
    ContactTime,
    SafeStep,
    edge_edge_contact,
    safe_step,
    self_intersections,
    vertex_face_contact,
)
from abut._distance import (
    WarmStart,
    brute_force_distance,
    close_pairs,
    closer_than,
    distance,
    distance_below,
    intersects,
)
from abut._errors import Error, FileError, InvalidInput, MissingFileError
from abut._fields import MassProperties, inside_grid, mass_properties, signed_distance_grid
from abut._files import (
    MeshFile,
    MeshPart,
    SceneFile,
    parse_query,
    read_cloud,
    read_curve,
    read_curve_poses,
    read_mesh,
    read_mesh_file,
    read_mesh_or_curve,
    read_mesh_or_scene,
    read_poses,
    read_scene,
    read_scene_file,
    readable_formats,
)
from abut._mesh import Bounds, FlatPatch, Mesh, convex_hull, find_bodies, split_bodies, tessellate
from abut._pickling import publish as _publish
from abut._pose import Motion, Pose, PoseLike, compose, inverse, pose_rows
from abut._pose2 import Motion2, Pose2
from abut._primitives import (
    Line,
    Ray,
    Tetrahedron,
    classify_triangles,
    closest_points,
    crossing,
    orient2d,
    orient3d,
    triangle_intersection,
)
from abut._result import Result
from abut._scene import Scene
from abut._shapes import *  # noqa: F403
from abut._slide import Slide, slide
from abut._solids import (
    cast_ray,
    closest_surface_point,
    collides,
    common_region,
    contacts,
    distance_gradient,
    first_contact,
    locate,
    moves_into,
    only_grazes,
    overlap,
    proximity,
    separation,
    separation_within,
    shortest_exit,
)
from abut._support import gjk_distance
from abut._voxels import voxel_mesh

__version__ = _core.version()
MAX_COORDINATE = _core.max_coordinate
MAX_FACES = _core.max_facets
MAX_HULL_POINTS = _core.max_hull_points

__all__ = [
    "BoundedDistance", "Bounds", "ClosePair", "ClosestPoints", "ContactPoint", "Crossing", "Curve",
    "CurveDistance", "DistanceGradient", "Error", "Feature", "FeatureKind", "FileError",
    "FirstContact", "FlatPatch", "GjkStatus", "InvalidInput", "Line", "Location", "MAX_COORDINATE",
    "MAX_FACES", "MAX_HULL_POINTS", "Manifold", "Mesh", "MeshDistance", "MeshFile", "MeshPart",
    "MissingFileError", "Motion", "NearestPoints", "Nesting", "OrientedBox", "PatchContact",
    "PointCloud", "Pose", "Pose2", "PoseLike", "Proximity", "Ray", "RayHit", "Relation", "Result",
    "Scene", "SceneFile", "ScenePair", "Separation", "Simplex", "SurfaceHit", "SurfacePoint",
    "SweepOutcome", "Tetrahedron", "TriangleRelation", "WarmStart", "bounds",
    "brute_force_distance", "cast_ray", "classify_triangles", "close_pairs", "closer_than",
    "closest_points", "closest_surface_point", "collides", "compose", "contacts", "convex_hull",
    "crossing", "distance", "distance_below", "distance_gradient", "find_bodies", "first_contact",
    "fit_box", "fixed", "gjk_distance", "intersects", "inverse", "locate", "manifold",
    "nearest_points", "only_grazes", "orient2d", "orient3d", "overlapping_pairs", "parse_query",
    "patch_contact", "pose_rows", "proximity", "read_cloud", "read_curve",
    "read_curve_poses", "read_mesh",
    "read_mesh_file", "read_mesh_or_curve", "read_mesh_or_scene", "read_poses", "read_scene",
    "read_scene_file", "readable_formats", "robot", "separation", "separation_within", "sim",
    "split_bodies", "tessellate", "triangle_intersection", "voxel_mesh",
]  # fmt: skip
__all__ += ["Assembly", "Finding", "Member", "find_clashes", "read_assembly"]
__all__ += ["CloseCurves", "CurveContact", "CurvePoint", "Motion2"]
__all__ += ["ContactTime", "SafeStep", "edge_edge_contact", "safe_step", "self_intersections"]
__all__ += ["vertex_face_contact"]
__all__ += _shapes.__all__
__all__ += ["Slide", "moves_into", "slide"]
__all__ += ["Overlap", "SceneOverlap", "common_region", "overlap", "shortest_exit"]
__all__ += ["MassProperties", "inside_grid", "mass_properties", "signed_distance_grid"]

_publish(globals())
