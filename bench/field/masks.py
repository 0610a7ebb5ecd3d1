"""A mask beside its own points and Open3D's, of each mesh and of the same with holes."""

from dataclasses import replace
from pathlib import Path

import abut
import numpy as np
from cases import Case, cases, open3d_scene
from measure import print_head, print_row, timed


def with_holes(case: Case) -> Case:
    """Without the facets near ten of the vertices."""
    vertices, faces = case.mesh.vertices, case.mesh.faces
    centres = np.random.default_rng(19).choice(vertices, 10)
    gaps = np.linalg.norm(vertices[faces[:, 0], None] - centres, axis=2).min(axis=1)
    return replace(
        case, name=f"{case.name}, 10 holes", mesh=abut.Mesh(vertices, faces[gaps > 0.03])
    )


def row_of(case: Case) -> list[object]:
    index, points = case.sample(200_000)
    abut.locate(case.mesh, [0, 0, 0])
    grid = case.mesh, case.origin, case.spacing, case.shape
    mask, seconds = timed(lambda: abut.inside_grid(*grid, threads=1))
    ours = seconds / mask.size
    places, seconds = timed(lambda: abut.locate(case.mesh, points, threads=1))
    assert np.array_equal(mask[index], places == "inside")
    by_points = seconds / len(points)
    scene, points32 = open3d_scene(case), points.astype(np.float32)
    found, seconds = timed(lambda: scene.compute_occupancy(points32, nthreads=1))
    theirs = seconds / len(points)
    differ = f"{np.mean(found.numpy() != mask[index]):.3%}"
    return [*case.cells, 1e9 * ours, 1e9 * by_points, 1e9 * theirs, theirs / ours, differ]


def report(meshes: Path) -> None:
    columns = ["Mesh", "Facets", "Grid", "abut", "its points", "Open3D"]
    print_head("Masks, ns a node", [*columns, "over Open3D", "Open3D differs"])
    for case in cases(meshes):
        print_row(row_of(case))
        if case.side == 128:
            print_row(row_of(with_holes(case)))
