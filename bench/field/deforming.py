"""Refits beside builds, self-intersections beside MeshLib, and contact times beside ipctk.

The cloth and the moving primitives are public files, in the folder that ABUT_REAL names.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import abut
import ipctk
import numpy as np
from measure import print_head, print_row, timed
from meshlib import mrmeshnumpy, mrmeshpy

NAMES = ["fandisk", "armadillo", "refined_elephant"]


def bent(mesh: abut.Mesh, angle: float) -> Any:
    """The vertices, twisted about z by this angle from end to end, in single precision."""
    low, high = mesh.bounds
    x, y, z = (mesh.vertices - (low + high) / 2).T
    turned = (x + 1j * y) * np.exp(1j * angle * z / (high - low)[2])
    return np.stack([turned.real, turned.imag, z], axis=1).astype(np.float32).astype(np.float64)


def refit_row(mesh: abut.Mesh) -> list[object]:
    vertices = bent(mesh, 0.5)
    fresh, building = timed(lambda: abut.Mesh(vertices, mesh.faces, threads=1))
    _, first = timed(lambda: mesh.with_vertices(vertices, threads=1), 0)
    refitted, refitting = timed(lambda: mesh.with_vertices(vertices, threads=1))
    points = np.random.default_rng(19).uniform(*fresh.bounds, (3000, 3))
    found, after = timed(lambda: abut.closest_surface_point(refitted, points, threads=1), 0.1)
    expected, before = timed(lambda: abut.closest_surface_point(fresh, points, threads=1), 0.1)
    assert found == expected
    return [1e3 * building, 1e3 * first, 1e3 * refitting, building / refitting, after / before]


def intersections_row(given: abut.Mesh) -> list[object]:
    """Each library has built its tree beforehand. MeshLib holds vertices in single precision."""
    mesh = abut.Mesh(given.vertices.astype(np.float32), given.faces)
    pairs, ours = timed(lambda: abut.self_intersections(mesh, threads=1))
    peer = mrmeshnumpy.meshFromFacesVerts(mesh.faces.astype(np.int32), mesh.vertices.copy())
    peer.getAABBTree()
    found, theirs = timed(lambda: mrmeshpy.findSelfCollidingTriangles(mrmeshpy.MeshPart(peer)))
    listed = {tuple(sorted((int(pair.aFace), int(pair.bFace)))) for pair in found}
    differ = len(listed ^ set(map(tuple, pairs.tolist())))
    return [1e3 * ours, 1e3 * theirs, theirs / ours, len(pairs), differ]


def step_row(mesh: abut.Mesh, end: Any) -> list[object]:
    """ipctk's time is that of its broad phase, and then of Tight Inclusion on the candidates."""
    step, ours = timed(lambda: abut.safe_step(mesh, end, threads=1))
    faces = mesh.faces.astype(np.int32)
    peer = ipctk.CollisionMesh(mesh.vertices, ipctk.edges(faces), faces)
    candidates = ipctk.Candidates()
    _, broad = timed(lambda: candidates.build(peer, mesh.vertices, end))
    time, narrow = timed(
        lambda: candidates.compute_collision_free_stepsize(peer, mesh.vertices, end)
    )
    assert time <= step.time
    times = [round(1e3 * seconds) for seconds in (ours, broad, narrow)]
    return [*times, (broad + narrow) / ours, f"{step.time:.6g}", f"{time:.6g}"]


def primitive_rows(folder: Path) -> Iterator[list[object]]:
    kinds = {"vertex-face": abut.vertex_face_contact, "edge-edge": abut.edge_edge_contact}
    for kind, query in kinds.items():
        files = sorted(folder.glob(f"*/{kind}/*.csv"))
        rows = np.concatenate([np.loadtxt(file, delimiter=",") for file in files])
        start, end = (rows[:, 0:6:2] / rows[:, 1:6:2]).reshape(-1, 2, 4, 3).swapaxes(0, 1)
        found, seconds = timed(lambda: query(start, end, threads=1).found)  # noqa: B023
        agree = np.sum(found == rows[::8, 6])
        yield [kind, len(found), found.sum(), agree, 1e6 * seconds / len(found)]


def report(meshes: Path) -> None:
    ipctk.set_num_threads(1)
    models = {name: abut.read_mesh(meshes / f"{name}.off") for name in NAMES}
    real = Path(os.environ["ABUT_REAL"]) if "ABUT_REAL" in os.environ else None
    if real:
        models["cloth"] = abut.read_mesh(real / "cloth/cloth_ball92.ply")

    def table(title: str, columns: list[str], row_of: Any) -> None:
        print_head(title, ["Mesh", "Facets", *columns])
        for name, mesh in models.items():
            print_row([name, f"{len(mesh.faces):,}", *row_of(mesh)])

    columns = ["build", "first refit", "refit", "build over refit", "queries, over a fresh mesh's"]
    table("New vertices, twisted by 0.5 rad, ms", columns, refit_row)
    columns = ["abut", "MeshLib", "over MeshLib", "pairs", "MeshLib differs in"]
    table("Self-intersections, ms", columns, intersections_row)
    if not real:
        print("\nContact times are skipped: ABUT_REAL does not name the folder of public files")
        return

    columns = ["abut", "ipctk, broad", "ipctk, narrow", "over ipctk", "step", "ipctk's step"]
    print_head("The safe step, ms", ["Motion", *columns])
    next_frame = abut.read_mesh(real / "cloth/cloth_ball93.ply").vertices
    print_row(["the cloth's next frame", *step_row(models["cloth"], next_frame)])
    figure = abut.Mesh(bent(models["armadillo"], 0), models["armadillo"].faces)
    print_row(["armadillo, twisted by 0.02 rad", *step_row(figure, bent(figure, 0.02))])
    print_head("Moving primitives", ["Kind", "Queries", "touch", "agree", "µs each"])
    for row in primitive_rows(real / "moving-primitives"):
        print_row(row)
