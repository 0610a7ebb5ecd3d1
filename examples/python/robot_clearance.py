"""A robot's least clearance along a path, from itself, the floor and a post, with a plot.

    python examples/python/robot_clearance.py --plot clearance.png
    python examples/python/robot_clearance.py ur5.urdf --start 0 -1 1 0 0 0 --goal 2 -1 2 0 0 0

It needs the extra abut[examples]. The exit status is 1 if anything collides.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import abut
import numpy as np
import yourdfpy
from matplotlib.figure import Figure


def solid_of(geometry: Any, folder: Path) -> abut.Mesh | abut.Shape:
    if geometry.box is not None:
        return abut.Box(half_extents=geometry.box.size / 2)
    if geometry.sphere is not None:
        return abut.Sphere(radius=geometry.sphere.radius)
    if geometry.cylinder is not None:
        return abut.Cylinder(geometry.cylinder.radius, geometry.cylinder.length, axis=[0, 0, 1])
    file = abut.read_mesh_file(yourdfpy.filename_handler_magic(geometry.mesh.filename, str(folder)))
    scale = 1.0 if geometry.mesh.scale is None else geometry.mesh.scale
    # A pose cannot mirror, so a negative scale goes into the mesh.
    return abut.Mesh(file, scale=scale * (file.metres_per_unit or 1))


def add_robot(scene: abut.Scene, robot: Any, folder: Path) -> dict[str, tuple[str, Any]]:
    """Adds each collision body in the group of its link. Returns each one's link and offset."""
    mounts = {}
    parents = {joint.child: joint.parent for joint in robot.robot.joints}
    for link in robot.robot.links:
        for index, collision in enumerate(link.collisions):
            name = f"{link.name}/{index}" if index else link.name
            scene.add(name, solid_of(collision.geometry, folder), group=link.name)
            mounts[name] = link.name, np.eye(4) if collision.origin is None else collision.origin
        # A link always meets itself, and the one that carries it. The first stands on the floor.
        carrier = parents.get(link.name)
        while carrier is not None and not robot.link_map[carrier].collisions:
            carrier = parents.get(carrier)
        scene.exclude_groups(link.name, link.name)
        scene.exclude_groups(link.name, carrier or "(floor)")
    return mounts


def poses_along(robot: Any, mounts: dict[str, tuple[str, Any]], path: Any) -> dict[str, Any]:
    """For each body, a 4x4 matrix for each configuration."""
    poses: dict[str, Any] = {name: [] for name in mounts}
    for configuration in path:
        robot.update_cfg(configuration)
        for name, (link, offset) in mounts.items():
            poses[name].append(robot.get_transform(link) @ offset)
    return poses


def plot(nearest: abut.ScenePair, file: Path) -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    along = np.linspace(0, 1, len(nearest))
    for a, b in dict.fromkeys(zip(nearest.a, nearest.b, strict=True)):
        rows = (nearest.a == a) & (nearest.b == b)
        axes.plot(along[rows], 1000 * nearest.clearance[rows], ".", label=f"{a} and {b}")
    axes.set(xlabel="Along the path", ylabel="Least clearance (mm)", ylim=(0, None))
    axes.legend(title="Nearest pair")
    figure.savefig(file)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("urdf", nargs="?", type=Path, default=Path(__file__).with_name("arm.urdf"))
    parser.add_argument("--start", nargs="+", type=float, default=[-1.2, 0.3, 1.0, 0.05])
    parser.add_argument("--goal", nargs="+", type=float, default=[1.2, 0.9, 1.6, 0.02])
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--exclude", nargs=2, action="append", default=[], metavar="LINK")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()

    robot = yourdfpy.URDF.load(str(options.urdf), load_meshes=False)
    if not len(options.start) == len(options.goal) == robot.num_actuated_joints:
        parser.error(f"--start and --goal need values for {', '.join(robot.actuated_joint_names)}")

    scene = abut.Scene()
    mounts = add_robot(scene, robot, options.urdf.parent)
    scene.add("(floor)", abut.HalfSpace(normal=[0, 0, 1]), group="(floor)")
    scene.add("(post)", abut.Cylinder(radius=0.04, height=0.3, axis=[0, 0, 1]), [0.56, 0, 0.15])
    scene.exclude("(floor)", "(post)")
    for a, b in options.exclude:
        scene.exclude_groups(a, b)

    path = np.linspace(options.start, options.goal, options.steps)
    nearest = scene.nearest_pairs(poses_along(robot, mounts, path))

    step = int(nearest.clearance.argmin())
    worst = nearest[step]
    print(f"least clearance {1000 * worst.clearance:.3f} mm at step {step} of {len(nearest)}:")
    print(f"{worst.a} and {worst.b} are {worst.relation}")
    if options.plot:
        plot(nearest, options.plot)
    return int(worst.relation != abut.Relation.SEPARATED)


if __name__ == "__main__":
    sys.exit(main())
