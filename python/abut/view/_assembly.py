"""The bodies of the files that `abut view` is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import abut
from abut.view._drawing import Color


@dataclass
class Shown:
    scene: abut.Scene
    labels: list[str]
    """What the page calls each body."""
    files: list[int]
    """Which of the given files brought each."""
    assembly: abut.Assembly | None = None
    """None for curves, which are meshes of faces without area in the plane z = 0."""

    @property
    def unit(self) -> str:
        return self.assembly.unit if self.assembly else ""

    @property
    def colors(self) -> dict[str, Color]:
        """Those that the files give, by the names in the scene."""
        members = zip(self.scene, self.assembly.members if self.assembly else [], strict=False)
        return {name: (m.color[0], m.color[1], m.color[2]) for name, m in members if m.color}


def _curves(paths: Sequence[str], refusal: abut.FileError) -> list[abut.Curve]:
    """For files that were refused as meshes."""
    try:
        files = [abut.read_mesh_or_curve(path) for path in paths]
    except abut.FileError as second:
        # Only the second reading can name the faulty line of a curve.
        raise (second if second.line else refusal) from None
    curves = [file for file in files if isinstance(file, abut.Curve)]
    if len(curves) < len(files):
        raise (
            abut.Error(f"{refusal.path}: a mesh and a curve cannot be compared")
            if curves
            else refusal
        )
    return curves


def _flat_mesh(curve: abut.Curve) -> abut.Mesh:
    triangles = []
    for loop, is_closed in zip(curve.loops, curve.closed, strict=True):
        points = np.pad(loop, ((0, 0), (0, 1)))
        following = np.roll(points, -1, axis=0)
        segments = np.stack([points, following, following], axis=1)
        triangles.append(segments if is_closed or len(loop) == 1 else segments[:-1])
    return abut.Mesh(np.concatenate(triangles))


def load_assembly(
    paths: Sequence[str],
    poses: Sequence[abut.Pose | None],
    split: str,
    threads: int | None,
    inside: str = "inferred",
) -> Shown:
    """`poses` places the first files. Files that state a unit are converted to the first one's."""
    try:
        assembly = abut.read_assembly(
            paths, split=split, inside=inside, poses=poses, partial=True, threads=threads
        )
    except abut.FileError as refusal:
        scene = abut.Scene()
        for index, curve in enumerate(_curves(paths, refusal)):
            scene.add(str(index), _flat_mesh(curve), poses[index] if index < len(poses) else None)
        labels = [f"{index} {Path(path).name}" for index, path in enumerate(paths)]
        return Shown(scene, labels, list(range(len(paths))))
    labels = [
        f"{index} {member.label or Path(paths[member.file]).name}"
        for index, member in enumerate(assembly.members)
    ]
    return Shown(assembly.scene, labels, [member.file for member in assembly.members], assembly)
