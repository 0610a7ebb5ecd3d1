"""Gradient steps free a bracket that was placed askew in a fixture.

Both are meshes that are not convex: their hulls would overlap wherever the bracket sat.
"""

import abut
import numpy as np
from numpy.typing import ArrayLike

CLEARANCE = 0.02


def blocks(*corners: tuple[ArrayLike, ArrayLike]) -> abut.Mesh:
    """The union of boxes, each given by its least and its greatest corner."""
    cube = abut.tessellate(abut.Box([0.5, 0.5, 0.5]))
    vertices = [np.where(cube.vertices > 0, high, low) for low, high in corners]
    faces = [cube.faces + 8 * i for i in range(len(corners))]
    return abut.Mesh(np.concatenate(vertices), np.concatenate(faces))


def main() -> None:
    fixture = blocks(
        ([-3, -2, -1], [3, 2, 0.1]), ([-3, -2, 0], [-0.4, 2, 2]), ([0.4, -2, 0], [3, 2, 2])
    )
    bracket = blocks(([-0.3, -1, -1], [0.3, 1, 1.5]), ([-0.2, -1, 1.1], [2, 1, 1.5]))
    position, turn = np.array([0.15, 0.0, 1.0]), np.array([1.0, 0.02, 0.02, 0.02])

    for step in range(200):
        slope = abut.distance_gradient(bracket, fixture, abut.Pose(position, turn))
        print(f"step {step}: signed distance {slope.distance:.4f}")
        if slope.distance >= CLEARANCE:
            print("free, with the bracket at", position.round(3))
            return
        # The least motion that gains what is missing, to first order, but not too much at once.
        gain = min(1.5 * CLEARANCE - slope.distance, 0.05)
        rate = gain / (slope.linear_a @ slope.linear_a + slope.angular_a @ slope.angular_a)
        position += rate * slope.linear_a
        spin = rate * slope.angular_a / 2
        turn += np.array([-spin @ turn[1:], *(turn[0] * spin + np.cross(spin, turn[1:]))])
    raise SystemExit("still stuck")


if __name__ == "__main__":
    main()
