"""Robots, through Python and on one thread, beside Pinocchio with Coal.

    compare.py SHARE [speed|clouds|poses|verdicts|paths]... [--count N]

SHARE holds example-robot-data. The Panda's scenes are those of $ABUT_REAL/panda-scenes if that is
set, and otherwise random ones. The exit status is 1 if a check fails.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import abut
import numpy as np
from peer import Kinematics, Peer

ROBOTS = {
    "Panda": ("panda_description/urdf/panda.urdf", "panda_description/srdf/panda.srdf"),
    "UR5": ("ur_description/urdf/ur5_robot.urdf", "ur_description/srdf/ur5.srdf"),
    "Talos arm": ("talos_data/robots/talos_left_arm.urdf", None),
}
# Many of their meshes are open.
OPEN_ROBOTS = {
    "UR3": ("ur_description/urdf/ur3_gripper.urdf", None),
    "Solo 12": ("solo_description/robots/solo12.urdf", None),
    "PR2": ("pr2_description/urdf/pr2.urdf", None),
    "Romeo": ("romeo_description/urdf/romeo.urdf", "romeo_description/srdf/romeo.srdf"),
}
MARGIN = 0.05
# Coal takes a narrower gap for contact.
PEER_TOLERANCE = 1e-6
generator = np.random.default_rng(0)


def random_scene() -> abut.Scene:
    scene = abut.Scene()
    for index in range(10):
        way = generator.normal(size=3)
        place = generator.uniform(0.55, 0.9) * way / np.linalg.norm(way) + [0, 0, 0.2]
        sizes = generator.uniform(0.01, 0.15, 3)
        body = abut.Box(sizes) if index % 2 else abut.Cylinder(sizes[0], sizes[1], [0, 0, 1])
        scene.add(str(index), body, abut.Pose(place, generator.normal(size=4)))
    return scene


def cells(share: Path, name: str) -> tuple[Path, abut.robot.Robot, list[abut.Scene]]:
    files = (ROBOTS | OPEN_ROBOTS)[name]
    urdf, srdf = (file and share / "example-robot-data/robots" / file for file in files)
    assert urdf
    robot = abut.robot.read_urdf(urdf, srdf or None)
    if name == "Panda" and "ABUT_REAL" in os.environ:
        paths = sorted(Path(os.environ["ABUT_REAL"], "panda-scenes").glob("*.json"))
        return urdf, robot, [abut.read_scene(path) for path in paths]
    scenes = [random_scene() for _ in range(4)]
    # A large robot's trunk stands among the obstacles.
    for scene in scenes if name in OPEN_ROBOTS else []:
        for obstacle in set(robot.pairs_within(robot.rest, scene)[0].b) & set(scene):
            scene.remove(obstacle)
    return urdf, robot, scenes


def cases(share: Path, name: str) -> list[tuple[abut.robot.Robot, abut.Scene, Peer]]:
    urdf, robot, scenes = cells(share, name)
    return [(robot, scene, Peer(urdf, share, robot, scene)) for scene in scenes]


def samples(robot: abut.robot.Robot, count: int) -> Any:
    low, high = np.maximum(robot.lower, -np.pi), np.minimum(robot.upper, np.pi)
    return generator.uniform(np.minimum(low, high), high, (count, len(low)))


def edges(robot: abut.robot.Robot, scene: abut.Scene | abut.robot.Obstacles, count: int) -> Any:
    """Of up to 1 rad, between free configurations."""
    found: list[Any] = []
    while len(found) < count:
        start, end = samples(robot, 4 * count), samples(robot, 4 * count)
        length = np.linalg.norm(end - start, axis=1, keepdims=True)
        end = start + np.minimum(generator.uniform(size=length.shape) / length, 1) * (end - start)
        moves = np.stack([start, end], axis=1)[~robot.collides(start, scene)]
        found.extend(moves[~robot.collides(moves[:, 1], scene)])
    return np.array(found[:count])


def microseconds(work: Callable[[Any], object], items: Any, count: int | None = None) -> float:
    """Processor time for each of `count`, the least of three rounds."""
    least = np.inf
    for _ in range(3):
        start = time.process_time()
        for item in items:
            work(item)
        least = min(least, time.process_time() - start)
    return 1e6 * least / (count or len(items))


def times(robot: abut.robot.Robot, scene: abut.Scene, peer: Peer) -> dict[str, tuple[float, float]]:
    q = samples(robot, 2000)
    theirs = microseconds(peer.collides, list(peer.configurations(q[:500])))
    moves = [e for e in edges(robot, scene, 200) if robot.check_path(e, scene).outcome == "clear"]
    sampled = [list(peer.configurations(np.linspace(a, b, 32))) for a, b in moves[:20]]
    free = q[~robot.collides(q, scene)][:300]
    return {
        "collides, in a batch": (
            microseconds(lambda rows: robot.collides(rows, scene, threads=1), [q], len(q)),
            theirs,
        ),
        "collides, one a call": (
            microseconds(lambda one: robot.collides(one, scene), [*q]),
            theirs,
        ),
        "a proven edge; 32 samples": (
            microseconds(lambda move: robot.check_path(move, scene), moves),
            microseconds(lambda rows: any(map(peer.collides, rows)), sampled),
        ),
        "pairs within 5 cm, with gradients": (
            microseconds(
                lambda rows: robot.pairs_within(rows, scene, MARGIN, threads=1), [free], len(free)
            ),
            microseconds(
                lambda one: peer.gradients_within(one, MARGIN), peer.configurations(free[:5])
            ),
        ),
    }


def speed(share: Path, count: int) -> bool:
    print("| robot | query | abut, µs | Pinocchio with Coal, µs | ratio |\n" + "| --- " * 5 + "|")
    for name in ROBOTS:
        each = [times(*case) for case in cases(share, name)]
        for query in each[0]:
            ours, theirs = np.mean([found[query] for found in each], axis=0)
            print(f"| {name} | {query} | {ours:.2f} | {theirs:.0f} | {theirs / ours:.1f} |")
    return True


def clouds(share: Path, count: int) -> bool:
    """The Panda on a floor and before a wall, with 2 mm of noise."""
    robot = cells(share, "Panda")[1]
    print("| points | build | collides | pairs within 5 cm | a path of one edge |")
    print("| --- " * 5 + "|")
    for size in (30_000, 300_000):
        points = generator.uniform(-1, 1, (size, 3))
        points[: size // 2, 2], points[size // 2 :, 0] = -0.05, 0.6
        each = cloud_times(robot, points + generator.normal(0, 0.002, points.shape))
        print(f"| {size} |", *(f"{value:.0f} µs |" for value in each))
    return True


def cloud_times(robot: abut.robot.Robot, points: Any) -> list[float]:
    among = abut.Scene()
    among.add("camera", abut.PointCloud(points, 0.0025))
    q = samples(robot, 500)
    free = q[~robot.collides(q, among)][:100]
    return [
        microseconds(abut.PointCloud, [points]),
        microseconds(lambda one: robot.collides(one, among), q),
        microseconds(lambda one: robot.pairs_within(one, among, MARGIN), free),
        microseconds(lambda move: robot.check_path(move, among), edges(robot, among, 50)),
    ]


def poses(share: Path, count: int) -> bool:
    errors = []
    for urdf in sorted((share / "example-robot-data").rglob("*.urdf")):
        try:
            robot = abut.robot.read_urdf(urdf)
        except abut.FileError as error:
            print(f"{urdf.name} is refused: {error.cause}")
            continue
        peer, rows = Kinematics(urdf, robot), samples(robot, 10)
        for ours, theirs in zip(rows, peer.configurations(rows), strict=True):
            matrices = [abut.Pose(row[:3], row[3:]).matrix for row in robot.link_poses(ours)]
            errors.append(np.abs(matrices - peer.link_matrices(theirs, robot.link_names)).max())
    print(f"{len(errors) // 10} robots load, and their poses differ by at most {max(errors):.1e}")
    return bool(max(errors) < 1e-12)


def plain_loop(robot: abut.robot.Robot, scene: abut.Scene, q: Any) -> Any:
    links = dict(zip(robot.link_names, robot.link_poses(q).swapaxes(0, 1), strict=True))
    placed = {
        link: [(body, abut.compose(links[link], origin)) for body, origin in parts]
        for link, parts in robot.parts.items()
    }
    obstacles = [(scene.body(name), scene.pose(name)) for name in scene]
    groups = [(placed[a], placed[b]) for a, b in robot.checked_pairs]
    found = np.zeros(len(q), bool)
    for first, second in groups + [(parts, obstacles) for parts in placed.values()]:
        for a, pose_a in first:
            for b, pose_b in second:
                found |= abut.collides(a, b, pose_a, pose_b)
    return found


def verdicts(share: Path, count: int) -> bool:
    faults = 0
    for name in ROBOTS:
        each, totals = cases(share, name), np.zeros(5, int)
        for robot, scene, peer in each:
            q = samples(robot, -(-count // len(each)))
            ours = robot.collides(q, scene)
            theirs = np.array([peer.collides(one) for one in peer.configurations(q)])
            differs = ours != plain_loop(robot, scene, q)
            gaps = robot.nearest_pair(q[theirs & ~ours], scene)[0].distance
            faults += np.sum(gaps > PEER_TOLERANCE)
            totals += [len(q), *map(np.sum, (ours, differs, theirs & ~ours, ours & ~theirs))]
        print(
            "{}: {} configurations, {} collide, {} differ from the plain loop, "
            "{} only by the peer, {} only by abut".format(name, *totals)
        )
        faults += totals[2]
    return faults == 0


def paths(share: Path, count: int) -> bool:
    print(
        "| robot | edges | free at 2,000 samples | of those, proven | wrongly called clear |",
        end="",
    )
    print(" a proof, µs: median | mean |\n" + "| --- " * 7 + "|")
    passes = True
    for name in ROBOTS | OPEN_ROBOTS:
        (_, robot, scenes), found = cells(share, name), []
        for scene in scenes:
            thinning = 100 if name in ROBOTS else 1000
            for move in edges(robot, scene, -(-count // (thinning * len(scenes)))):
                start = time.process_time()
                is_clear = robot.check_path(move, scene).outcome == "clear"
                took = 1e6 * (time.process_time() - start)
                is_free = not robot.collides(np.linspace(move[0], move[1], 2000), scene).any()
                found.append((is_clear, is_free, took))
        clear, free, each = map(np.array, zip(*found, strict=True))
        counts = len(found), free.sum(), (clear & free).sum(), (clear & ~free).sum()
        times = np.median(each[clear]), each[clear].mean()
        print(f"| {name} |", *(f"{value:.0f} |" for value in (*counts, *times)))
        passes &= not (clear & ~free).any() and clear.sum() >= 0.98 * free.sum()
    return bool(passes)


def main() -> int:
    reports = {report.__name__: report for report in (speed, clouds, poses, verdicts, paths)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("share", type=Path)
    parser.add_argument("reports", nargs="*", default=["speed"], metavar="|".join(reports))
    parser.add_argument("--count", type=int, default=100_000, help="configurations a robot")
    options = parser.parse_args()
    if unknown := set(options.reports) - reports.keys():
        parser.error(f"there is no report {unknown.pop()}")
    passed = [reports[name](options.share, options.count) for name in options.reports]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
