"""The bodies of the files that `abut view` is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import abut
from abut import _core
from abut._arguments import path_bytes
from abut._mesh import mesh_options

_SPLITS = {"bodies": None, "names": 1, "files": 2}


@dataclass
class Assembly:
    scene: abut.Scene
    labels: dict[str, str]
    """For each name in the scene, what the page calls that body."""
    unit: str = ""
    file_count: int = 1
    """Of several files, each one's bodies are a group: "0", "1" and so on."""
    is_flat: bool = False
    """The bodies are curves, as meshes of faces without area in the plane z = 0."""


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
) -> Assembly:
    """`poses` places the first files. Files that state a unit are converted to the first one's."""
    assembly = Assembly(abut.Scene(), {}, file_count=len(paths))
    try:
        options = mesh_options(1.0, threads, inside)
        native, assembly.unit, members = _core.read_assembly(
            [*map(path_bytes, paths)], _SPLITS[split], options
        )
        read = abut.Scene._of(native)
    except abut.FileError as refusal:
        read, assembly.is_flat = abut.Scene(), True
        for index, curve in enumerate(_curves(paths, refusal)):
            read.add(str(index), _flat_mesh(curve))
        members = [("", index) for index in range(len(paths))]

    for number, (name, (label, file)) in enumerate(zip(read, members, strict=True)):
        assembly.labels[name] = f"{number} {label or Path(paths[file]).name}"
        pose = poses[file] if file < len(poses) else None
        if len(paths) > 1:
            assembly.scene.add(name, read.body(name), pose, group=str(file))
        elif pose is not None:
            read.move(name, pose @ read.pose(name))
    if len(paths) == 1:
        assembly.scene = read
    return assembly
