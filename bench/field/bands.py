"""A banded grid of signed distances, beside its own points and five libraries.

Each peer has built its tree beforehand, takes single precision where it can, and is told the band
where it can use one. Each gives its seconds a node, and its values at the sampled nodes.
"""

from pathlib import Path
from typing import Any

import abut
import fcpw
import igl
import numpy as np
import trueform
from cases import BAND_CELLS, Case, cases, open3d_scene
from measure import print_head, print_row, timed
from meshlib import mrmeshnumpy, mrmeshpy

Measured = tuple[float, Any]


def with_open3d(case: Case) -> Measured:
    scene, points = open3d_scene(case), case.sample()[1].astype(np.float32)
    values, seconds = timed(lambda: scene.compute_signed_distance(points, nthreads=1))
    return seconds / len(points), values.numpy()


def with_libigl(case: Case) -> Measured:
    """It builds its trees in each call, so the time of a call without points is taken off."""
    points, kind = case.sample()[1], igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL
    arguments = case.mesh.vertices, case.mesh.faces.astype(np.int64), kind, -case.band, case.band
    found, seconds = timed(lambda: igl.signed_distance(points, *arguments))
    _, building = timed(lambda: igl.signed_distance(points[:1], *arguments))
    return (seconds - building) / len(points), found[0]


def with_fcpw(case: Case) -> Measured:
    """Distances in the band alone, with no signs."""
    scene = fcpw.scene_3D()
    scene.set_object_count(1)
    scene.set_object_vertices(np.asfortranarray(case.vertices32), 0)
    scene.set_object_triangles(np.asfortranarray(case.mesh.faces, np.int32), 0)
    scene.build(fcpw.aggregate_type.bvh_surface_area, True)
    points = np.asfortranarray(case.sample()[1], np.float32)
    squares = np.full(len(points), case.band**2, np.float32)
    found = fcpw.interaction_3D_list()
    _, seconds = timed(lambda: scene.find_closest_points(points, squares, found))
    return seconds / len(points), np.array([one.d for one in found])


def with_trueform(case: Case) -> Measured:
    mesh = trueform.Mesh(case.mesh.faces.astype(np.int32), case.vertices32)
    grid = case.shape, [case.spacing] * 3, case.origin
    trueform.mesh_sdf(mesh, [2, 2, 2], *grid[1:], mode="banded")
    found, seconds = timed(lambda: trueform.mesh_sdf(mesh, *grid, mode="banded", band=BAND_CELLS))
    return seconds / case.side**3, found.samples[case.sample()[0]]


def with_meshlib(case: Case) -> Measured:
    """By OpenVDB, into its sparse grid, which is not made dense."""
    shifted = case.mesh.vertices - case.origin
    mesh = mrmeshnumpy.meshFromFacesVerts(case.mesh.faces.astype(np.int32), shifted)
    cell = mrmeshpy.Vector3f.diagonal(case.spacing)
    arguments = mrmeshpy.MeshPart(mesh), mrmeshpy.AffineXf3f(), cell, BAND_CELLS
    found, seconds = timed(lambda: mrmeshpy.meshToLevelSet(*arguments))
    nodes = np.stack(case.sample()[0], axis=1).tolist()
    values = [mrmeshpy.getValue(found, mrmeshpy.Vector3i(*node)) for node in nodes]
    return seconds / case.side**3, np.array(values) * case.spacing


PEERS = {
    "Open3D": with_open3d,
    "libigl": with_libigl,
    "fcpw": with_fcpw,
    "trueform": with_trueform,
    "MeshLib": with_meshlib,
}


def row_of(case: Case) -> list[object]:
    grid = abut.Mesh(case.mesh.vertices, case.mesh.faces), case.origin, case.spacing, case.shape
    _, first = timed(lambda: abut.signed_distance_grid(*grid, case.band, threads=1), 0)
    values, seconds = timed(lambda: abut.signed_distance_grid(*grid, case.band, threads=1), 1)
    ours = seconds / values.size
    index, points = case.sample()
    single, seconds = timed(lambda: abut.closest_surface_point(grid[0], points, threads=1))
    expected = single.signed_distance.clip(-case.band, case.band)
    assert values[index].tobytes() == expected.tobytes()
    by_points = seconds / len(points)

    near = np.abs(expected) < 0.6 * case.band
    times, errors = [], []
    for peer in PEERS.values():
        each, found = peer(case)
        times.append(each)
        errors.append(np.median(np.abs(np.abs(found) - np.abs(expected))[near]) / case.spacing)
    nanoseconds = [round(1e9 * each) for each in (ours, first / values.size, by_points, *times)]
    ratios = [by_points / ours, min(times) / ours]
    in_band = f"{np.mean(np.abs(values) < case.band):.0%}"
    return [*case.cells, in_band, *nanoseconds, *ratios, f"{max(errors):.0e}"]


def report(meshes: Path) -> None:
    columns = ["Mesh", "Facets", "Grid", "in band", "abut", "its first", "its points", *PEERS]
    columns += ["over points", "over best peer", "peers differ, cells"]
    print_head(f"Signed distances in a band of ±{BAND_CELLS} cells, ns a node", columns)
    for case in cases(meshes):
        print_row(row_of(case))
