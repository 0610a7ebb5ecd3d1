"""Grids and mass properties, as Python carries them."""

import pickle
from fractions import Fraction

import abut
import numpy as np
import pytest

BALL = abut.tessellate(abut.Sphere(1), 16)
GRID = [-1.3, -1.2, -1.1], [0.3, 0.2, 0.25], (9, 13, 10)
POINTS = GRID[0] + np.moveaxis(np.indices(GRID[2]), 0, -1).reshape(-1, 3) * GRID[1]


@pytest.mark.parametrize("body", [BALL, abut.Cone(1, 2)])
def test_a_grid_is_its_points(body):
    pose = [0.1, 0, 0.2, 3, 1, 0, 2]
    single = abut.closest_surface_point(body, POINTS, pose)
    values = abut.signed_distance_grid(body, *GRID, band=0.3, pose=pose)
    assert values.shape == GRID[2]
    assert values.tobytes() == single.signed_distance.clip(-0.3, 0.3).tobytes()
    mask = abut.inside_grid(body, *GRID, pose=pose)
    assert mask.dtype == bool and np.array_equal(mask.ravel(), single.location == "inside")


@pytest.mark.parametrize("order", "CF")
def test_a_block_fills_the_callers_array(order):
    whole = abut.signed_distance_grid(BALL, *GRID)
    out = np.empty((3, 5, 4), order=order)
    assert abut.signed_distance_grid(BALL, *GRID[:2], out.shape, first=(2, 6, 1), out=out) is out
    assert np.array_equal(out, whole[2:5, 6:11, 1:5])
    mask = abut.inside_grid(BALL, *GRID, out=np.empty(GRID[2], np.int8, order))
    assert np.array_equal(mask, whole < 0)


@pytest.mark.parametrize("step", [0.125, 0.1, 0.7])
def test_nodes_on_the_faces_of_a_box_get_their_exact_heights(step):
    half, centre = np.array([3, 2, 4]) * step, np.array([1, -2, 0]) * step
    points = -5 * step + np.indices([11] * 3).reshape(3, -1).T * step
    values = abut.signed_distance_grid(abut.Box(half), -5 * step, step, [11] * 3, pose=centre)
    exact = np.vectorize(Fraction)
    heights = np.sort(abs(exact(points) - exact(centre)) - exact(half)).astype(float)
    on_face = (abs(heights[:, 2]) < 1e-9) & (heights[:, 1] < -1e-9)
    assert on_face.sum() > 100
    assert np.array_equal(values.ravel()[on_face], heights[on_face, 2])
    single = abut.closest_surface_point(abut.Box(half), points, centre)
    pair = abut.proximity(abut.Point(), abut.Box(half), abut.pose_rows(points), centre)
    assert single.signed_distance.tobytes() == pair.distance.tobytes()
    assert np.array_equal(single.location == "inside", pair.relation == "overlapping")
    assert np.allclose(single.closest, pair.point_b, rtol=0, atol=1e-15)


def test_axes_may_be_stretched():
    cube, xs = abut.Box([1, 1, 1]), [-3, -0.5, 1, 1.25]
    assert abut.signed_distance_grid(cube, axes=[xs, [0], [0]]).tolist() == [
        [[2]], [[-0.5]], [[0]], [[0.25]]
    ]  # fmt: skip
    mixed = abut.inside_grid(cube, 0, 2, (4, 2, 1), axes=[xs, None, None])
    assert np.argwhere(mixed).tolist() == [[1, 0, 0]]


def test_a_scenes_ids_are_places_among_its_names():
    scene = abut.Scene()
    for name, x in {"gone": 0, "left": -2, "right": 2}.items():
        scene.add(name, abut.Sphere(1), [x, 0, 0])
    scene.remove("gone")
    ids = np.empty((5, 1, 1), np.int32)
    values = abut.signed_distance_grid(scene, [-2, 0, 0], 1, ids.shape, 0.5, ids=ids)
    assert values.ravel().tolist() == [-0.5, 0, 0.5, 0, -0.5]
    assert ids.ravel().tolist() == [0, 0, -1, 1, 1]
    assert abut.inside_grid(scene, [-2, 0, 0], 1, ids.shape, ids=ids).sum() == 2
    assert ids.ravel().tolist() == [0, -1, -1, -1, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spacing": 0}, "spacing: must be positive"),
        ({"origin": [0, 0]}, "origin: must be one number or 3"),
        ({"origin": [0, np.nan, 0]}, "origin"),
        ({"shape": (2, 2)}, "shape: must have 3 entries"),
        ({"shape": (2, -1, 2)}, "shape: must be from 0"),
        ({"shape": (10**6,) * 3}, "shape: gives more than"),
        ({"band": -1}, "band: must be positive"),
        ({"axes": [[1, 0], None, None]}, r"axes\[0\]\[1\]: must ascend"),
        ({"axes": [[], None, None]}, r"axes\[0\]: has 0 coordinates"),
        ({"out": np.empty((2, 2, 2), np.float32)}, "out: must have dtype float64"),
        ({"out": np.empty((2, 2, 3))}, "out: must have shape"),
        ({"out": np.empty((2, 2, 4))[..., ::2]}, "out: must be contiguous"),
        ({"out": np.frombuffer(bytes(64)).reshape(2, 2, 2)}, "out: is read-only"),
        ({"ids": np.empty((2, 2, 2), np.int32)}, "ids: is for a scene"),
    ],
)
def test_what_is_wrong_is_named(change, message):
    with pytest.raises(abut.InvalidInput, match=message):
        abut.signed_distance_grid(BALL, **{"origin": 0, "spacing": 1, "shape": (2, 2, 2)} | change)


def test_a_grid_may_be_empty():
    assert abut.inside_grid(BALL, 0, 1, (3, 0, 2)).shape == (3, 0, 2)


def test_mass_properties():
    found = abut.mass_properties(abut.tessellate(abut.Box([1, 2, 3])), [5, 6, 7])
    assert (found.volume, found.centroid.tolist()) == (48, [5, 6, 7])
    assert np.allclose(found.inertia, np.diag([208, 160, 80])) and not found.inside_estimated
    assert pickle.loads(pickle.dumps(found)) == found
