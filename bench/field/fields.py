"""Grids and deforming meshes beside their peers. Run it with `./dev bench field [PART...]`.

The process is kept to one core, and times are its processor time. Each part is a module of this
folder with a function `report(meshes)`, which is given the folder of CGAL's sample meshes.
"""

import importlib
import os
import sys
from pathlib import Path

PARTS = ["memory", "bands", "masks", "deforming"]

if __name__ == "__main__":
    parts = sys.argv[2:] or PARTS
    if not set(parts) <= set(PARTS):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    # Before any library counts the cores.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for part in parts:
        importlib.import_module(part).report(Path(sys.argv[1]))
