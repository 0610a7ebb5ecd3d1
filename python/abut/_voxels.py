"""Voxel grids."""

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import any_array, floats, one, thread_count, wrong_shape, wrong_type
from abut._mesh import Mesh


def voxel_mesh(
    occupied: ArrayLike,
    origin: ArrayLike = (0, 0, 0),
    spacing: ArrayLike = 1.0,
    *,
    threads: int | None = None,
) -> Mesh:
    """The closed surface of a grid's full cells, so that the grid is a body for every query.

    `occupied[i, j, k]` says whether the cell whose centre is `origin + (i, j, k) * spacing` is
    full. `spacing` is one length or three.
    """
    cells = any_array(occupied, "occupied")
    if cells.ndim != 3:
        raise wrong_shape(cells, "occupied", "have three dimensions")
    if cells.dtype.kind != "b" and not np.isin(cells, (0, 1)).all():
        raise wrong_type(occupied, "occupied", "bools", "Compare it with a threshold first")
    sizes = floats(spacing, "spacing")
    steps = one(sizes if sizes.ndim else np.full(3, sizes), "spacing", (3,))
    flat = cells.astype(np.uint8).tobytes()
    corner = one(origin, "origin", (3,))
    return Mesh._of(_core.voxel_mesh(flat, cells.shape, corner, steps, thread_count(threads)))
