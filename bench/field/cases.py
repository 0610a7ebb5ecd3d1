"""The grids that the benchmark fills."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import abut
import numpy as np

CASES = {"fandisk": [128], "armadillo": [64, 128, 256], "refined_elephant": [128]}
BAND_CELLS = 3
# Queries of single points are timed on this many nodes, drawn at random, and scaled to the grid.
SAMPLE = 30_000


@dataclass
class Case:
    """A mesh whose longest side is 1, in a cube of side 1.2 with `side` nodes along each axis."""

    name: str
    mesh: abut.Mesh
    side: int

    def __post_init__(self) -> None:
        self.origin, self.spacing = [-0.6] * 3, 1.2 / (self.side - 1)
        self.shape = [self.side] * 3
        self.band = BAND_CELLS * self.spacing
        self.cells = [self.name, f"{len(self.mesh.faces):,}", f"{self.side}³"]
        self.vertices32 = self.mesh.vertices.astype(np.float32)

    def sample(self, count: int = SAMPLE) -> tuple[Any, Any]:
        """The indices and the points of some nodes, in runs along z as a caller would have them."""
        rows = np.random.default_rng(19).choice(self.side**2, count // self.side, replace=False)
        places = (np.sort(rows)[:, None] * self.side + np.arange(self.side)).ravel()
        index = np.unravel_index(places, self.shape)
        return index, self.origin + np.stack(index, axis=1) * self.spacing


def centred(path: Path) -> abut.Mesh:
    mesh = abut.read_mesh(path)
    low, high = abut.bounds(mesh)
    return abut.Mesh((mesh.vertices - (low + high) / 2) / max(high - low), mesh.faces)


def cases(meshes: Path) -> Iterator[Case]:
    for name, sides in CASES.items():
        mesh = centred(meshes / f"{name}.off")
        yield from (Case(name, mesh, side) for side in sides)


def open3d_scene(case: Case) -> Any:
    import open3d

    scene = open3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(case.vertices32, case.mesh.faces.astype(np.uint32))
    scene.compute_occupancy(case.vertices32[:1])
    return scene
