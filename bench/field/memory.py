"""What a band on 512³ nodes needs beyond its output."""

from pathlib import Path

import abut
import numpy as np
from cases import Case, centred
from measure import print_head, print_row, timed


def megabytes(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024e-6


def report(meshes: Path) -> None:
    case = Case("armadillo", centred(meshes / "armadillo.off"), 512)
    out = np.ones(case.shape)
    # This has Linux forget the peak so far.
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    grid = case.mesh, case.origin, case.spacing, case.shape, case.band
    _, seconds = timed(lambda: abut.signed_distance_grid(*grid, out=out, threads=1), 0)
    columns = ["Mesh", "Facets", "Grid", "seconds", "output, MB", "peak beyond it, MB"]
    print_head("A mesh's first band", columns)
    print_row([*case.cells, seconds, round(out.nbytes / 1e6), megabytes("VmHWM") - before])
