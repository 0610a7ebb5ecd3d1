"""Intrusion, volume and exits, as Python carries them."""

import pickle

import abut
import numpy as np
import pytest

WALL = abut.tessellate(abut.Box([0.1, 2, 2]))
DUCT = abut.tessellate(abut.Box([1, 0.2, 0.2]))


def test_a_duct_through_a_wall():
    found = abut.overlap(DUCT, WALL)
    assert found.overlaps and found.intrusion == pytest.approx(0.2, rel=1e-4)
    assert found.intrusion <= 0.2 + 1e-15 <= found.intrusion_bound
    assert found.volume == pytest.approx(0.032) and np.allclose(found.centroid, 0)
    assert np.allclose(found.bounds, [[-0.1, -0.2, -0.2], [0.1, 0.2, 0.2]])
    assert pickle.loads(pickle.dumps(found)) == found
    assert abut.common_region(DUCT, WALL).area == pytest.approx(0.64)
    way_out = abut.proximity(DUCT, WALL)
    assert way_out.is_proven and way_out.distance == pytest.approx(-1.1)
    assert abut.shortest_exit(DUCT, WALL, most_steps=5) == way_out


def test_batches_scenes_and_margins():
    rows = abut.pose_rows([[0, 0, 0], [1.05, 0, 0], [3, 0, 0]])
    assert np.allclose(abut.overlap(DUCT, WALL, rows).volume, [0.032, 0.008, 0])
    scene = abut.Scene()
    scene.add("stub", DUCT, [1.05, 1, 0])
    scene.add("duct", DUCT)
    scene.add("wall", WALL)
    worst_first = scene.overlaps(exits=True)
    assert list(worst_first.a) == ["duct", "stub"]
    assert np.allclose(worst_first.proximity.distance, [-1.1, -0.05])
    assert not scene.overlaps().proximity.is_proven.any()
    near = abut.contacts(DUCT, WALL, [1.15, 0, 0], margin=0.1)
    assert len(near) == 4 and np.allclose(near.distance, 0.05)
    with pytest.raises(abut.InvalidInput, match="precision"):
        abut.overlap(DUCT, WALL, precision=-1)
