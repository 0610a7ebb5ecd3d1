"""Meshes of triangles."""

from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from abut import _core
from abut._arguments import (
    Data,
    Floats,
    Integers,
    any_array,
    floats,
    instance,
    one,
    shaped,
    text,
    thread_count,
    unpacked,
    whole_number,
    wrong_shape,
    wrong_type,
)
from abut._clouds import PointCloud
from abut._description import Described
from abut._errors import InvalidInput
from abut._pickling import State, Value
from abut._pose import PoseLike, one_pose
from abut._shapes import Hull, Shape

NativeBody: TypeAlias = _core.Mesh | _core.Shape | _core.PointCloud


class Bounds(NamedTuple):
    """A closed axis-aligned box, by its corners. In a batch each corner has N rows."""

    min: Floats
    max: Floats

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple) and np.array_equal(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def bounds_from(data: Data, axes: int = 3) -> Bounds:
    corners = unpacked(data, (2, axes))
    return Bounds(corners[..., 0, :], corners[..., 1, :])


class HasFaces(Protocol):
    """A trimesh.Trimesh, or anything else with these two arrays."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


_INSIDES = "inferred", "sheet", "solid"


def mesh_options(
    scale: ArrayLike, threads: int | None, inside: str, part_starts: ArrayLike = ()
) -> _core.MeshOptions:
    factors = floats(scale, "scale")
    triple = one(np.repeat(factors, 3) if factors.ndim == 0 else factors, "scale", (3,))
    if text(inside, "inside") not in _INSIDES:
        raise InvalidInput("inside", f"must be 'inferred', 'sheet' or 'solid', not {inside!r}")
    starts = [whole_number(start, "part_starts") for start in np.ravel(part_starts)]
    rows = np.array(starts, np.uint32).reshape(-1, 1)
    return _core.MeshOptions(triple, thread_count(threads), _INSIDES.index(inside), rows)


def _indices(faces: object, vertex_count: int) -> NDArray[np.uint32]:
    array = shaped(faces, "faces", (-1, 3), any_array)
    if array.size == 0:
        raise InvalidInput("faces", "there are none")
    if array.dtype.kind not in "iuf":
        raise wrong_type(array.item(0), "faces", "integers")
    if array.dtype.kind == "f" or array.min() < 0 or array.max() >= vertex_count:
        valid = (array >= 0) & (array < vertex_count) & (array == np.floor(array))
        for face, corner in np.argwhere(~valid)[:1]:
            cause = f"uses vertex {array[face, corner]}, and there are {vertex_count}"
            raise InvalidInput(f"faces[{face}]", cause)
    return np.ascontiguousarray(array, np.uint32)


class Mesh(Value):
    """A set of triangles, with the tree that makes queries on it fast.

    Give `vertices` of shape (V, 3) and `faces` of shape (F, 3), or alone: a trimesh object, or
    triangles of shape (F, 3, 3). The arrays are copied. `scale`, one factor or three, multiplies
    each vertex; where it mirrors, the faces are wound anew so that the outside stays the outside.
    `inside` declares it a "sheet", which encloses nothing, or a "solid", however open it is.
    `part_starts` lists the faces at which another part begins; a MeshFile brings its own.

    A mesh may be open, non-manifold or self-crossing, and faces may be degenerate. It is immutable,
    and any number of threads may query it. In answers, `facet_a` and `facet_b` count its faces.
    """

    __slots__ = ("_native", "__dict__", "__weakref__")
    _native: _core.Mesh

    def __init__(
        self,
        vertices: ArrayLike | HasFaces,
        faces: ArrayLike | None = None,
        *,
        scale: ArrayLike = 1.0,
        inside: str = "inferred",
        part_starts: ArrayLike | None = None,
        threads: int | None = None,
    ) -> None:
        given: Any = vertices
        starts: Any = getattr(given, "part_starts", ()) if part_starts is None else part_starts
        options = mesh_options(scale, threads, inside, starts)
        if faces is None and hasattr(given, "vertices") and hasattr(given, "faces"):
            given, faces = given.vertices, given.faces
        if faces is not None:
            points = shaped(given, "vertices", (-1, 3))
            self._set(_native=_core.indexed_mesh(points, _indices(faces, len(points)), options))
            return
        if not isinstance(given, list | tuple) and not hasattr(given, "__array__"):
            advice = "Read a file with abut.read_mesh, and join a trimesh.Scene with its to_mesh()"
            raise wrong_type(given, "vertices", "an array or a trimesh.Trimesh", advice)
        corners = floats(given, "vertices")
        if corners.shape[1:] != (3, 3):
            raise wrong_shape(corners, "vertices", "come with faces, or be triangles (N, 3, 3)")
        if not len(corners):
            raise InvalidInput("vertices", "there are none")
        self._set(_native=_core.triangle_mesh(corners, options))

    @classmethod
    def _of(cls, native: _core.Mesh) -> Self:
        mesh = cls.__new__(cls)
        mesh._set(_native=native)
        return mesh

    @cached_property
    def vertices(self) -> Floats:
        """A read-only array of shape (V, 3)."""
        return self._native.vertices()

    @cached_property
    def faces(self) -> NDArray[np.uint32]:
        """A read-only array of shape (F, 3)."""
        return self._native.faces()

    @property
    def bounds(self) -> Bounds:
        """The box of the vertices that faces use."""
        return bounds_from(self._native.bounds())

    @property
    def area(self) -> float:
        """The sum of the faces' areas."""
        return self._native.area()

    @property
    def is_closed(self) -> bool:
        """Whether it has no hole or crack, so that its inside is exact."""
        return self._native.is_closed()

    @property
    def has_inside(self) -> bool:
        """False for a sheet, a terrain or a bin."""
        return self._native.has_inside()

    @property
    def inside(self) -> str:
        """As it was declared: "inferred", "sheet" or "solid"."""
        return _INSIDES[self._native.inside()]

    @property
    def part_starts(self) -> list[int]:
        """The faces at which another part begins."""
        starts: list[int] = unpacked(self._native.part_starts(), (), np.uint32).tolist()
        return starts

    @property
    def nbytes(self) -> int:
        """What the vertices, the faces and the tree occupy."""
        return self._native.memory_bytes()

    def moved(self, pose: PoseLike, *, threads: int | None = None) -> "Mesh":
        """A copy at a pose. Queries take poses, and give the same bits without this copy."""
        return Mesh._of(self._native.moved(one_pose(pose), thread_count(threads)))

    def with_vertices(self, vertices: ArrayLike, *, threads: int | None = None) -> "Mesh":
        """A mesh with the same faces, parts and inside, and a new row for each of `vertices`.

        The tree is refitted, or built again if it has decayed. Every answer has the bits of a fresh
        mesh's. In a time loop, call this on the last step's mesh.
        """
        points = shaped(vertices, "vertices", (-1, 3))
        return Mesh._of(_core.with_vertices(self._native, points, thread_count(threads)))

    def _state(self) -> State:
        return {
            "vertices": self.vertices.tobytes(),
            "faces": self.faces.tobytes(),
            "inside": self.inside,
            "part_starts": self.part_starts,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        vertices = np.frombuffer(state["vertices"], "<f8").reshape(-1, 3)
        faces = np.frombuffer(state["faces"], "<u4").reshape(-1, 3)
        inside, starts = state.get("inside", "inferred"), state.get("part_starts")
        return cls(vertices, faces, inside=inside, part_starts=starts)

    def __hash__(self) -> int:
        return hash((len(self.faces), self.vertices[:8].tobytes()))

    def __repr__(self) -> str:
        low, high = (", ".join(f"{part:g}" for part in corner) for corner in self.bounds)
        sizes = f"{len(self.vertices)} vertices, {len(self.faces)} faces"
        return f"<Mesh of {sizes}, from ({low}) to ({high})>"


class FlatPatch(Described):
    """Exactly coplanar triangles, of shape (N, 3, 3), taken as one surface: see `patch_contact`.

    The outline may be concave and have holes. A side that two triangles share is no part of it.
    """

    triangles: Floats
    _native: _core.FlatPatch

    def __init__(self, triangles: ArrayLike) -> None:
        self._keep(triangles)
        self._set(_native=_core.FlatPatch(self.triangles))


Body: TypeAlias = Mesh | Shape | PointCloud


def native_mesh(mesh: object, name: str = "mesh") -> _core.Mesh:
    return instance(mesh, name, Mesh, conversion_advice(mesh))._native


def conversion_advice(value: object) -> str:
    if isinstance(value, str) or hasattr(value, "__fspath__"):
        return "Read a file with abut.read_mesh(path)"
    if hasattr(value, "faces") and not isinstance(value, Mesh):
        return "Convert it once with abut.Mesh(...), and keep that"
    return ""


def native_body(body: object, name: str) -> NativeBody:
    if isinstance(body, Body):
        return body._native
    raise wrong_type(body, name, "a Mesh or a Shape", conversion_advice(body))


def convex_hull(mesh: Mesh) -> Hull:
    """The convex hull of the vertices that a mesh's faces use."""
    advice = conversion_advice(mesh) or "The hull of points is abut.Hull(points)"
    hull: Hull = Shape._of(_core.convex_hull(instance(mesh, "mesh", Mesh, advice)._native))
    return hull


def tessellate(shape: Shape | PointCloud, segments: int = 32) -> Mesh:
    """A closed mesh of a bounded shape for display, wound outward, in the shape's own frame.

    On a curved shape the vertices lie on the surface, `segments` to a full circle: a multiple of 4
    from 4 to 1,024. A point or a segment gives one degenerate face. A cloud gives an octahedron
    for each ball, or for an even choice of at most 50,000.
    """
    if isinstance(shape, PointCloud):
        return Mesh._of(shape._native.display_mesh())
    native = instance(shape, "shape", Shape)._native
    return Mesh._of(_core.tessellate(native, whole_number(segments, "segments")))


def find_bodies(mesh: Mesh, *, threads: int | None = None) -> Integers:
    """For each face, which separate part of the mesh it belongs to.

    Parts are counted from 0 in the order of their first faces. Each is a shell with its cavities,
    its repeated faces and its loose ones.
    """
    table = _core.facet_bodies(native_mesh(mesh), thread_count(threads))
    return unpacked(table, (), np.uint32).astype(np.int64)


def split_bodies(mesh: Mesh, *, threads: int | None = None) -> list[Mesh]:
    """One mesh for each part of `find_bodies`."""
    return [Mesh._of(part) for part in _core.split_bodies(native_mesh(mesh), thread_count(threads))]
