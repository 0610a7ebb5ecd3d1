"""The bodies of the files that `abut view` is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import abut

_UNITS = {1e-6: "µm", 1e-3: "mm", 1e-2: "cm", 1.0: "m", 0.0254: "in", 0.3048: "ft"}


@dataclass
class Assembly:
    scene: abut.Scene
    labels: dict[str, str]
    """For each name in the scene, what the page calls that body."""
    metres_per_unit: float | None = None
    file_count: int = 1
    """Of several files, each one's bodies are a group: "0", "1" and so on."""
    is_flat: bool = False
    """The bodies are curves, as meshes of faces without area in the plane z = 0."""

    @property
    def unit(self) -> str:
        if self.metres_per_unit is None:
            return ""
        return _UNITS.get(self.metres_per_unit, f"× {self.metres_per_unit:g} m")


def _read(path: str, threads: int | None) -> abut.MeshFile | abut.SceneFile | abut.Curve:
    try:
        return abut.read_mesh_or_scene(path, threads=threads)
    except abut.FileError as error:
        try:
            return abut.read_mesh_or_curve(path)
        except abut.FileError as second:
            # Only the second reading can name the faulty line of a curve.
            raise (second if second.line else error) from None


def _flat_mesh(curve: abut.Curve) -> abut.Mesh:
    triangles = []
    for loop, is_closed in zip(curve.loops, curve.closed, strict=True):
        points = np.pad(loop, ((0, 0), (0, 1)))
        following = np.roll(points, -1, axis=0)
        segments = np.stack([points, following, following], axis=1)
        triangles.append(segments if is_closed or len(loop) == 1 else segments[:-1])
    return abut.Mesh(np.concatenate(triangles))


def _split(
    file: abut.MeshFile, mesh: abut.Mesh, split: str, threads: int | None
) -> Iterator[tuple[str, abut.Mesh]]:
    """Each body and its name, as `abut clash --split` takes them."""
    if split == "files":
        yield "", mesh
        return
    numbers = {"": 0}
    face_name = np.zeros(len(mesh.faces), np.int64)
    for name, first, count in file.parts:
        face_name[first : first + count] = numbers.setdefault(name, len(numbers))
    names = list(numbers)
    face_body = abut.find_bodies(mesh, threads=threads)
    if split == "names":
        face_body = np.where(face_name > 0, -face_name, face_body)
    order = np.argsort(face_body, kind="stable")
    bodies = np.split(order, np.flatnonzero(np.diff(face_body[order])) + 1)
    for faces in sorted(bodies, key=lambda faces: int(faces[0])):
        body = mesh
        if len(bodies) > 1:
            body = abut.Mesh(mesh.vertices[mesh.faces[faces]], threads=threads)
        yield names[face_name[faces[0]]], body


def load_assembly(
    paths: Sequence[str], poses: Sequence[abut.Pose | None], split: str, threads: int | None
) -> Assembly:
    """`poses` places the first files. Files that state a unit are converted to the first one's."""
    assembly = Assembly(abut.Scene(), {}, file_count=len(paths))
    for index, path in enumerate(paths):
        file = _read(path, threads)
        if isinstance(file, abut.SceneFile):
            if len(paths) > 1 or split != "bodies" or any(pose is not None for pose in poses):
                raise abut.Error(f"{path}: a scene lists its own bodies, so give it alone")
            labels = {name: f"{number} {name}" for number, name in enumerate(file.scene)}
            return Assembly(file.scene, labels, file.metres_per_unit)

        if index > 0 and assembly.is_flat != isinstance(file, abut.Curve):
            raise abut.Error(f"{paths[0]} and {path}: a mesh and a curve cannot be compared")
        if isinstance(file, abut.Curve):
            assembly.is_flat = True
            bodies = [("", _flat_mesh(file))]
        else:
            unit = assembly.metres_per_unit = assembly.metres_per_unit or file.metres_per_unit
            scale = file.metres_per_unit / unit if file.metres_per_unit and unit else 1.0
            mesh = abut.Mesh(file, scale=scale, threads=threads)
            bodies = list(_split(file, mesh, split, threads))

        source = Path(path).name
        for name, body in bodies:
            number = str(len(assembly.scene))
            pose = poses[index] if index < len(poses) else None
            assembly.scene.add(number, body, pose, group=str(index))
            label = f"{name} ({source})" if name and len(paths) > 1 else name or source
            assembly.labels[number] = f"{number} {label}"
    return assembly
