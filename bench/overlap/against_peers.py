"""Volume beside Manifold, intrusion beside MeshLib, and exits. Run it with `./dev bench overlap`.

Each of CGAL's sample meshes meets a turned copy of itself. Times are the process's processor time,
so a peer's threads all count. Every library has built its trees beforehand.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import abut
import manifold3d
import numpy as np
from meshlib import mrmeshnumpy, mrmeshpy

MESHES = "fandisk", "armadillo", "bunny00", "refined_elephant"
# How far the copy is pushed past the first contact, in sizes of the mesh.
PUSHES = {"shallow": 0.01, "deep": 0.15}


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    """The answer, and the milliseconds that it took."""
    start = time.process_time()
    answer = work(*arguments, **options)
    return answer, 1e3 * (time.process_time() - start)


def at_unit_size(path: Path) -> abut.Mesh:
    mesh = abut.read_mesh(path)
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    return abut.Mesh((mesh.vertices - (low + high) / 2) / max(high - low), mesh.faces)


def pushed_pose(mesh: abut.Mesh, push: float, generator: np.random.Generator) -> abut.Pose:
    turn, way = generator.normal(size=4), generator.normal(size=3)
    way /= np.linalg.norm(way)
    motion = abut.Motion(abut.Pose(2 * way, turn), abut.Pose([0, 0, 0], turn))
    share = abut.first_contact(mesh, mesh, motion).time
    return abut.Pose((2 * (1 - share) - push) * way, turn)


def for_peers(vertices: Any, faces: Any) -> tuple[Any, Any]:
    solid = manifold3d.Manifold(manifold3d.Mesh64(np.array(vertices), np.array(faces, np.uint64)))
    surface = mrmeshnumpy.meshFromFacesVerts(np.array(faces, np.int32), np.array(vertices))
    solid.volume()
    mrmeshpy.findSignedDistance(mrmeshpy.Vector3f(), surface)
    return solid, surface


def measure(mesh: abut.Mesh, pose: abut.Pose, fixed: tuple[Any, Any]) -> dict[str, float]:
    solid, surface = for_peers(pose.to_world(mesh.vertices), mesh.faces)
    row: dict[str, float] = {}
    quick, row["volume"] = timed(abut.overlap, mesh, mesh, pose, most_cells=0)
    volume, row["Manifold"] = timed(lambda: (solid ^ fixed[0]).volume())
    _, row["intrusion"] = timed(abut.overlap, mesh, mesh, pose, precision=1e-3)
    _, row["MeshLib"] = timed(mrmeshpy.findSignedDistance, surface, fixed[1])
    found, row["exit"] = timed(abut.proximity, mesh, mesh, pose)
    _, row["contacts"] = timed(abut.contacts, mesh, mesh, pose)
    return row | {
        "error": abs(quick.volume - volume) / volume,
        "proven": found.is_proven,
        "gap": found.error_bound / -found.distance,
    }


def main(folder: Path, poses: int) -> None:
    times = "volume", "Manifold", "intrusion", "MeshLib", "exit", "contacts"
    print(f"Medians of {poses} poses, in milliseconds\n")
    print(
        "| Mesh | Facets | Overlap |", " | ".join(times), "| proven | widest gap | volumes differ |"
    )
    print("| --- " * 12 + "|")
    for name in MESHES:
        mesh = at_unit_size(folder / f"{name}.off")
        fixed = for_peers(mesh.vertices, mesh.faces)
        for kind, push in PUSHES.items():
            generator = np.random.default_rng(16)
            placed = [pushed_pose(mesh, push, generator) for _ in range(poses)]
            abut.proximity(mesh, mesh, placed[0])
            rows = [measure(mesh, pose, fixed) for pose in placed]
            cells = [name, f"{len(mesh.faces):,}", kind]
            cells += [f"{median(row[column] for row in rows):.3g}" for column in times]
            cells.append(f"{sum(row['proven'] for row in rows) / poses:.0%}")
            cells.append(f"{max(row['gap'] for row in rows):.1%}")
            cells.append(f"{max(row['error'] for row in rows):.0e}")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 21)
