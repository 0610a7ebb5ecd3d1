"""Lists the parts of an assembly that clash, or have too little room.

    python examples/python/assembly_check.py [SCENE.json or MESH] [--room LENGTH]

A mesh file is split into its separate parts. The exit status is 1 if any pair clashes.
"""

import argparse
import sys
from pathlib import Path

import abut

GEARBOX = Path(__file__).resolve().parent.parent / "gearbox.json"


def read_assembly(path: Path) -> abut.Scene:
    contents = abut.read_mesh_or_scene(path)
    if isinstance(contents, abut.SceneFile):
        return contents.scene
    scene = abut.Scene()
    for number, part in enumerate(abut.split_bodies(abut.Mesh(contents))):
        scene.add(f"part {number}", part)
    return scene


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path, default=GEARBOX)
    parser.add_argument("--room", type=float, default=0.5, help="the least clearance wanted")
    options = parser.parse_args()

    scene = read_assembly(options.file)
    pairs = scene.pairs_within(options.room)
    for pair in pairs:
        where = ", ".join(f"{part:.4g}" for part in pair.point_a)
        print(f"{pair.a} / {pair.b}: {pair.relation}, clearance {pair.clearance:.4g} at ({where})")

    clashes = pairs[(pairs.relation != "separated") & (pairs.relation != "touching")]
    print(f"{len(scene)} parts, {len(pairs)} pairs within {options.room}, {len(clashes)} clash")
    return int(len(clashes) > 0)


if __name__ == "__main__":
    sys.exit(main())
