"""Bodies as arrays to draw, and the marks that are drawn on them."""

from typing import NamedTuple, TypeAlias

import numpy as np
import trimesh
import viser
from numpy.typing import ArrayLike, NDArray

import abut

Floats: TypeAlias = NDArray[np.float64]
Color: TypeAlias = tuple[int, int, int]

COLOR_A: Color = (242, 142, 43)
COLOR_B: Color = (66, 140, 230)
DARK_A: Color = (190, 85, 0)
DARK_B: Color = (20, 75, 170)
CONTACT: Color = (220, 30, 60)
NORMAL: Color = (15, 135, 85)
INK: Color = (35, 40, 50)
GREY: Color = (160, 168, 180)

# Cosines of the least angle between two faces at which their edge is drawn.
_ANY_FOLD = np.cos(np.radians(0.5))
_SHARP_FOLD = np.cos(np.radians(30))
# Beyond this, a mesh's edges take long to find and hide more than they show.
_MOST_OUTLINED_FACES = 200_000
_GROUND_REACH = 10.0

_CORNERS = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], np.bool_)
_BOX_EDGES = _CORNERS[[[i, i | bit] for i in range(8) for bit in (1, 2, 4) if not i & bit]]


class Surface(NamedTuple):
    vertices: Floats
    faces: NDArray[np.uint32]
    is_smooth: bool = False
    fold: float = _SHARP_FOLD

    def edges(self) -> Floats:
        """Its borders and folds, of shape (N, 2, 3). A face without area is all border."""
        if self.is_smooth or len(self.faces) > _MOST_OUTLINED_FACES:
            return np.empty((0, 2, 3))
        # Scaled, so that the normals of a tiny or a huge body stay finite.
        corners = self.vertices[self.faces] / (np.abs(self.vertices).max() or 1)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        points, welded = np.unique(self.vertices, axis=0, return_inverse=True)
        sides = np.sort(welded.reshape(-1)[self.faces][:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
        _, first, edge, uses = np.unique(
            sides @ [len(points), 1], return_index=True, return_inverse=True, return_counts=True
        )
        cosines = np.sum(normals[np.arange(len(sides)) // 3] * normals[first[edge] // 3], axis=1)
        is_drawn = uses == 1
        is_drawn[edge[cosines < self.fold]] = True
        lines: Floats = points[sides[first[is_drawn]]]
        return lines


def square(normal: Floats, point: Floats, reach: float) -> Surface:
    """The part of the plane through a point that lies about its nearest point to the origin."""
    up, across, along = np.linalg.svd([normal / np.abs(normal).max()])[2]
    corners = reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [across, along]
    return Surface(up * (up @ point) + corners, np.array([[0, 1, 2], [0, 2, 3]], np.uint32))


def surface_of(body: abut.Mesh | abut.Shape | abut.PointCloud) -> Surface:
    """In the body's own frame. A half-space is a square of its boundary."""
    if isinstance(body, abut.HalfSpace):
        return square(body.normal, np.zeros(3), _GROUND_REACH)
    if isinstance(body, abut.Mesh):
        return Surface(body.vertices, body.faces)
    mesh = abut.tessellate(body, 24 if isinstance(body, abut.Sphere) else 48)
    if isinstance(body, abut.PointCloud):
        return Surface(mesh.vertices, mesh.faces, is_smooth=True)
    if hasattr(body, "points") or hasattr(body, "footprint"):
        return Surface(mesh.vertices, mesh.faces, fold=_ANY_FOLD)
    surface = Surface(mesh.vertices, mesh.faces)
    return surface._replace(is_smooth=len(surface.edges()) == 0)


def outline_of(body: abut.Mesh | abut.Shape | abut.PointCloud) -> Floats:
    """Its edges, or for a smooth shape about a segment, its two seams and two profiles."""
    surface = surface_of(body)
    fields = body.as_dict() if isinstance(body, abut.Shape) and surface.is_smooth else {}
    if "length" not in fields:
        return surface.edges()
    axis = np.array(fields["axis"]) / np.linalg.norm(fields["axis"])
    across, along = np.linalg.svd([axis])[2][1:]
    angles = (np.arange(48)[:, None] + 0.5) * np.pi / 24
    radius, end = fields["radius"], fields["length"] / 2
    cos, sin = radius * np.cos(angles), radius * np.sin(angles)
    seams = [cos * across + sin * along + side * axis for side in (end, -end)]
    profiles = [cos * side + (sin + np.sign(sin) * end) * axis for side in (across, along)]
    loops = np.array(seams + profiles)
    return np.stack([loops, np.roll(loops, 1, axis=1)], axis=2).reshape(-1, 2, 3)


def extent_of(body: abut.Mesh | abut.Shape | abut.PointCloud, pose: abut.Pose) -> Floats:
    """The low and the high corner of what should be in view."""
    is_endless = isinstance(body, abut.HalfSpace)
    return np.array([pose.position] * 2 if is_endless else abut.bounds(body, pose))


def unit_quaternion(pose: abut.Pose) -> Floats:
    unit: Floats = pose.quat_wxyz / np.linalg.norm(pose.quat_wxyz)
    return unit


def box_edges(low: Floats, high: Floats) -> Floats:
    """Twelve lines for each row of corners."""
    return np.where(_BOX_EDGES, high[:, None, None], low[:, None, None]).reshape(-1, 2, 3)


def arrow(tail: Floats, tip: Floats) -> Floats:
    """Its shaft and four barbs."""
    across = np.linalg.svd([tip - tail])[2][1:] * np.linalg.norm(tip - tail) / 16
    starts = np.array([tail, *(tip + (tail - tip) / 5 + np.concatenate([across, -across]))])
    return np.stack([starts, np.broadcast_to(tip, starts.shape)], axis=1)


def draw_surface(
    scene: viser.SceneApi, name: str, surface: Surface, color: Color
) -> viser.MeshHandle:
    return scene.add_mesh_simple(
        name,
        surface.vertices,
        surface.faces,
        color=color,
        flat_shading=not surface.is_smooth,
        side="double",
    )


def draw_glass(
    scene: viser.SceneApi, name: str, surface: Surface, color: Color, opacity: float
) -> None:
    """A clear surface, which hides nothing and cannot flicker against another.

    viser's own clear meshes write their depth, and glTF's do not.
    """
    linear = [(share / 255) ** 2.2 for share in color]
    material = trimesh.visual.material.PBRMaterial(
        baseColorFactor=[*linear, opacity], metallicFactor=0, alphaMode="BLEND", doubleSided=True
    )
    visual = trimesh.visual.TextureVisuals(material=material)
    mesh = trimesh.Trimesh(surface.vertices, surface.faces, visual=visual, process=False)
    model = trimesh.exchange.gltf.export_glb(mesh, include_normals=surface.is_smooth)
    scene.add_glb(name, model, cast_shadow=False, receive_shadow=False)


class Lines:
    """Segments that keep their width in pixels."""

    def __init__(self, scene: viser.SceneApi, name: str, color: Color, width: float) -> None:
        self._node = scene.add_line_segments(
            name,
            np.zeros((1, 2, 3)),
            color,
            thickness=width,
            thickness_units="screen",
            visible=False,
        )

    def show(self, ends: ArrayLike) -> None:
        points = np.asarray(ends, np.float32).reshape(-1, 2, 3)
        if len(points):
            self._node.points = points
        self._node.visible = len(points) > 0


class Dot:
    """A point, as a ball."""

    def __init__(self, scene: viser.SceneApi, name: str, color: Color) -> None:
        self._node = scene.add_icosphere(name, 1.0, color, subdivisions=2, visible=False)

    def show(self, point: Floats, radius: float) -> None:
        self._node.position, self._node.scale, self._node.visible = point, radius, True
