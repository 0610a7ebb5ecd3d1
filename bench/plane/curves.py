"""Curves beside Shapely, and a periodic box beside SciPy. Run it with `./dev bench plane`.

Times are processor time on one thread, through Python. Trees of fixed bodies are built beforehand.
"""

import time
from collections.abc import Callable
from typing import Any

import abut
import numpy as np
import shapely
from scipy.spatial import KDTree

GENERATOR = np.random.default_rng(19)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The answer, and the least of three times in milliseconds."""
    times = []
    for _ in range(3):
        start = time.process_time()
        answer = work()
        times.append(1e3 * (time.process_time() - start))
    return answer, min(times)


def compare(job: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any]) -> None:
    (mine, my_time), (other, other_time) = timed(ours), timed(theirs)
    np.testing.assert_allclose(mine, other, rtol=0, atol=1e-12)
    cells = job, f"{my_time:.3g}", peer, f"{other_time:.3g}", f"{other_time / my_time:.1f}"
    print("|", " | ".join(cells), "|", flush=True)


def flower(count: int) -> Any:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    radii = 0.75 + 0.2 * np.sin(7 * angles) + 0.03 * np.sin(61 * angles) * (count > 1000)
    return radii[:, np.newaxis] * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def one_curve(segments: int) -> None:
    outline = flower(segments)
    curve, polygon = abut.Curve(outline), shapely.Polygon(outline)
    shapely.prepare(polygon)
    tree = shapely.STRtree(shapely.linestrings(np.stack([outline, np.roll(outline, -1, 0)], 1)))

    def signed(xy: Any, points: Any, band: float | None = None) -> Any:
        (found, _), near = tree.query_nearest(points, band, return_distance=True, all_matches=False)
        distances = np.full(len(xy), band or np.inf)
        distances[found] = near
        return np.where(shapely.contains_xy(polygon, xy), -distances, distances)

    scattered = GENERATOR.uniform(-1, 1, (20_000, 2))
    scattered_points = shapely.points(scattered)
    grid = (-1, -1), 2 / 256, (256, 256)
    nodes = np.indices(grid[2]).reshape(2, -1).T * grid[1] - 1
    node_points, band = shapely.points(nodes), 3 * grid[1]
    jobs: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
        "inside, 20,000 points": (
            lambda: abut.locate(curve, scattered, threads=1) == "inside",
            lambda: shapely.contains_xy(polygon, scattered),
        ),
        "signed distance, 20,000 points": (
            lambda: abut.closest_surface_point(curve, scattered, threads=1).signed_distance,
            lambda: signed(scattered, scattered_points),
        ),
        "mask, 256²": (
            lambda: abut.inside_grid(curve, *grid, threads=1).ravel(),
            lambda: shapely.contains_xy(polygon, nodes),
        ),
        "band of 3 cells, 256²": (
            lambda: abut.signed_distance_grid(curve, *grid, band, threads=1).ravel(),
            lambda: signed(nodes, node_points, band),
        ),
    }
    for job, (ours, theirs) in jobs.items():
        compare(f"{segments:,} segments: {job}", ours, "Shapely", theirs)


def many_curves(count: int) -> None:
    outline = flower(100)
    places = GENERATOR.uniform(0, 3 * count**0.5, (count, 2))
    curves, rings = [abut.Curve(outline)] * count, shapely.linearrings(outline + places[:, None])

    def by_shapely() -> Any:
        a, b = shapely.STRtree(rings).query(rings, "dwithin", 0.2)
        return np.sort(shapely.distance(rings[a[a < b]], rings[b[a < b]]))

    def by_abut() -> Any:
        return np.sort(abut.close_pairs(curves, 0.2, places, threads=1).distance)

    compare(f"close pairs of {count:,} curves", by_abut, "Shapely", by_shapely)


def periodic_balls(count: int) -> None:
    side, ball = 3 * count ** (1 / 3), abut.Sphere(0.5)
    centres = GENERATOR.uniform(0, side, (count, 3))
    scene = abut.Scene(period=[side] * 3)
    for number, centre in enumerate(centres):
        scene.add(str(number), ball, centre)

    def by_scipy() -> Any:
        a, b = KDTree(centres, boxsize=side).query_pairs(1.2, output_type="ndarray").T
        spans = centres[a] - centres[b]
        return np.sort(np.linalg.norm(spans - side * np.round(spans / side), axis=1)) - 1

    def by_abut() -> Any:
        return np.sort(scene.pairs_within(0.2, threads=1).proximity.distance)

    compare(f"close pairs of {count:,} balls, periodic", by_abut, "SciPy's KDTree", by_scipy)


if __name__ == "__main__":
    print("| Job | abut, ms | Peer | ms | Ratio |\n" + "| --- " * 5 + "|")
    for size in (2_000, 20_000):
        one_curve(size)
    for size in (500, 5_000):
        many_curves(size)
    for size in (10_000, 100_000):
        periodic_balls(size)
