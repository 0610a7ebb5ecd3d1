"""The file readers. A file's content decides its format. Each raises FileError."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from abut import _core
from abut._arguments import (
    Floats,
    PathLike,
    floats,
    number,
    one,
    path_bytes,
    text,
    thread_count,
    unpacked,
)
from abut._clouds import PointCloud
from abut._curve import Curve
from abut._mesh import Mesh, mesh_options
from abut._pose import Pose
from abut._pose2 import Pose2
from abut._scene import Scene, body_from


class MeshPart(NamedTuple):
    """A run of faces that a file names: an STL solid, an OBJ object or group, a scene's node."""

    name: str
    first_face: int
    face_count: int


@dataclass(frozen=True, eq=False)
class MeshFile:
    """What a mesh file holds, in its own axes and unit. `Mesh(file)` builds the mesh.

    `format` is one of `readable_formats()`. STL, OBJ, PLY and OFF state no `metres_per_unit`.
    From STEP, IGES and IFC, the true surfaces lie within `error_bound` of the faces.
    """

    format: str
    metres_per_unit: float | None
    vertices: Floats = field(repr=False)
    faces: NDArray[np.uint32] = field(repr=False)
    parts: list[MeshPart]
    error_bound: float = 0.0

    @property
    def part_starts(self) -> list[int]:
        """The faces at which a part begins or another has ended, for Mesh."""
        ends = {face for _, first, count in self.parts for face in (first, first + count)}
        return sorted(ends - {0, len(self.faces)})


@dataclass(frozen=True, eq=False)
class SceneFile:
    """What a scene file holds. `mesh_paths` gives the file of each body that has one.

    `error_bounds` has each body from STEP, IGES or IFC, as a MeshFile's `error_bound`.
    """

    scene: Scene
    metres_per_unit: float | None
    mesh_paths: dict[str, Path]
    error_bounds: dict[str, float] = field(default_factory=dict)


def _cad_options(deflection: float | None = None, threads: int | None = None) -> _core.CadOptions:
    aim = None if deflection is None else number(deflection, "deflection")
    return _core.CadOptions(aim, os.fsencode(sys.executable), thread_count(threads))


def _mesh_file(contents: tuple[Any, ...]) -> MeshFile:
    name, unit, vertices, faces, parts, error_bound = contents
    arrays = unpacked(vertices, (3,)), unpacked(faces, (3,), np.uint32)
    return MeshFile(name, unit, *arrays, [MeshPart(*part) for part in parts], error_bound)


def _scene_file(contents: tuple[Any, ...]) -> SceneFile:
    native, unit, paths, bounds = contents
    scene = Scene._of(native)
    named = zip(scene, paths, strict=True)
    files = {name: Path(os.fsdecode(path)) for name, path in named if path}
    errors = {name: bound for name, bound in zip(scene, bounds, strict=True) if bound}
    return SceneFile(scene, unit, files, errors)


def readable_formats() -> list[str]:
    """STL, OBJ, PLY, OFF, COLLADA, glTF, 3MF, STEP, IGES and IFC."""
    return _core.readable_formats()


def read_mesh(
    path: PathLike, *, scale: ArrayLike = 1.0, inside: str = "inferred", threads: int | None = None
) -> Mesh:
    """Reads a mesh file in any of `readable_formats()`. `scale` and `inside` are as for Mesh."""
    options = mesh_options(scale, threads, inside)
    return Mesh._of(_core.read_mesh(path_bytes(path), options, _cad_options(threads=threads)))


def read_mesh_file(path: PathLike, *, deflection: float | None = None) -> MeshFile:
    """Reads a mesh file into plain arrays, with its unit and its named parts.

    Curved faces of STEP and IGES aim for `deflection` millimetres, or 1e-4 of the model's diagonal.
    """
    return _mesh_file(_core.read_mesh_file(path_bytes(path), _cad_options(deflection)))


def read_cloud(path: PathLike, radius: float = 0.0, *, scale: ArrayLike = 1.0) -> PointCloud:
    """Reads the vertices of a PLY or other mesh file, or a table with x,y,z in each row.

    `scale` is one factor or three. It multiplies the points, and not the radius.
    """
    factors = floats(scale, "scale")
    triple = one(factors if factors.ndim else np.full(3, factors), "scale", (3,))
    return PointCloud._of(_core.read_cloud(path_bytes(path), number(radius, "radius"), triple))


def read_curve(path: PathLike) -> Curve:
    """Reads `u v` on each line. A blank line ends a loop, closed unless marked `# open`."""
    return Curve._of(_core.read_curve(path_bytes(path)))


def read_scene(path: PathLike, *, threads: int | None = None) -> Scene:
    """Reads a scene in JSON, and the mesh files that it names, which may be anywhere."""
    return read_scene_file(path, threads=threads).scene


def read_scene_file(path: PathLike, *, threads: int | None = None) -> SceneFile:
    """Reads a scene, with its unit and the paths of its meshes."""
    return _scene_file(_core.read_scene(path_bytes(path), _cad_options(threads=threads)))


def read_mesh_or_curve(path: PathLike) -> MeshFile | Curve:
    """Reads a file that may hold either."""
    contents = _core.read_mesh_or_curve(path_bytes(path), _cad_options())
    return Curve._of(contents[0]) if isinstance(contents[0], _core.Curve) else _mesh_file(contents)


def read_mesh_or_scene(path: PathLike, *, threads: int | None = None) -> MeshFile | SceneFile:
    """Reads a file that may hold either."""
    contents = _core.read_mesh_or_scene(path_bytes(path), _cad_options(threads=threads))
    return _scene_file(contents) if isinstance(contents[0], _core.Scene) else _mesh_file(contents)


def read_poses(path: PathLike) -> Floats:
    """Reads a table of x,y,z or x,y,z,qw,qx,qy,qz, or as its header says, into shape (N, 7)."""
    return unpacked(_core.read_poses(path_bytes(path)), (7,))


def read_curve_poses(path: PathLike) -> list[Pose2]:
    """Reads a table of u,v or u,v,angle, the angle in radians."""
    return [Pose2._of(row.tobytes()) for row in _core.read_curve_poses(path_bytes(path))]


def parse_query(line: str) -> tuple[Any, Any, Pose, Pose]:
    """A line of `abut query`'s JSON as (a, b, pose_a, pose_b), ready for `proximity(*query)`."""
    (a, pose_a), (b, pose_b) = _core.parse_query(text(line, "line"))
    return body_from(a, {}), body_from(b, {}), Pose._of(pose_a), Pose._of(pose_b)
