"""Curves as bodies, and periodic scenes. The values are worked by hand."""

import json
import pickle

import abut
import numpy as np
import pytest

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def ring():
    return abut.Curve([4 * np.array(SQUARE), 2 * np.array(SQUARE[::-1])])


def test_points_against_a_ring():
    points = [(10, 0), (12, 0), (12.5, 0), (17, 8)]
    assert list(abut.locate(ring(), points, (10, 0))) == [
        "outside",
        "on_surface",
        "inside",
        "outside",
    ]
    found = abut.closest_surface_point(ring(), points, (10, 0))
    assert found.signed_distance.tolist() == [2, 0, -0.5, 5]
    assert found[3].closest.tolist() == [14, 4]
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(abut.InvalidInput, match="points"):
        abut.locate(ring(), (0, 0, 0))


def test_fine_loops_that_overlap_and_have_a_hole():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    curve = abut.Curve([5 * circle, circle[::-1], 5 * circle[::-1] + (8, 0)])
    found = abut.closest_surface_point(curve, [(0, 0), (-2, 0), (4, 0), (8, 0), (15, 0)])
    assert found.signed_distance == pytest.approx([1, -1, -3, -5, 2], abs=1e-3)


@pytest.mark.parametrize("order", "CF")
def test_a_grid_equals_its_points(order):
    nodes = np.indices((21, 13)).reshape(2, -1).T * 0.5 - 3
    exact = abut.closest_surface_point(ring(), nodes, (1, 0, 0.3)).signed_distance.reshape(21, 13)
    out = np.empty((21, 13), order=order)
    abut.signed_distance_grid(ring(), (-3, -3), 0.5, (21, 13), 0.75, pose=(1, 0, 0.3), out=out)
    assert (out == exact.clip(-0.75, 0.75)).all()
    assert (
        abut.inside_grid(ring(), (-3, -3), 0.5, (21, 13), pose=(1, 0, 0.3)) == (exact < 0)
    ).all()


def test_many_curves():
    squares, poses = [abut.Curve(SQUARE)] * 3, [(0, 0), (9, 0), (2.5, 0)]
    pairs = abut.close_pairs(squares, 1, poses)
    assert [(pair.a, pair.b, pair.distance) for pair in pairs] == [(0, 2, 0.5)]
    assert abut.close_pairs(ring(), 3).distance.tolist() == [2]
    ids = np.empty((4, 1), np.int32)
    abut.inside_grid(squares, (0, 0), 3, (4, 1), pose=poses, ids=ids)
    assert ids.ravel().tolist() == [0, 2, -1, 1]
    assert abut.signed_distance_grid(squares, (5, 0), 1, (1, 1), pose=poses).item() == 1.5
    with pytest.raises(abut.InvalidInput, match="2 for 3 curves"):
        abut.close_pairs(squares, 1, poses[:2])


def test_first_contact():
    small = abut.Curve(0.5 * np.array(SQUARE))
    motion = abut.Motion2([(0, 0), (3, 0), (0, 1)], [(6, 0), (3, 0), (1, 0)])
    found = abut.first_contact(small, ring(), motion)
    assert list(found.outcome) == ["contact", "contact_at_start", "clear"]
    assert found.time[0] == pytest.approx(0.25)
    assert abut.collides(small, ring(), motion.start).tolist() == [False, True, False]
    assert pickle.loads(pickle.dumps(motion)) == motion
    assert abut.Motion2((0, 0), (4, 0, 1)).at(0.5).angle == pytest.approx(0.5)
    with pytest.raises(TypeError, match="Motion2"):
        abut.first_contact(small, ring(), [(0, 0), (6, 0)])


def test_a_periodic_scene_from_a_file_and_a_pickle(tmp_path):
    ball = {"type": "sphere", "radius": 1}
    bodies = [
        {"name": name, "shape": ball, "position": [x, 0, 0]} for name, x in [("a", 0), ("b", 8)]
    ]
    path = tmp_path / "box.json"
    path.write_text(json.dumps({"version": 1, "period": [9.5, 0, 0], "bodies": bodies}))
    scene = pickle.loads(pickle.dumps(abut.read_scene(path)))
    assert scene.period.tolist() == [9.5, 0, 0]
    (pair,) = pickle.loads(pickle.dumps(scene.pairs_within()))
    assert (pair.a, pair.b, pair.proximity.distance) == ("a", "b", -0.5)
    assert pair.shift.tolist() == scene.overlaps().shift[0].tolist() == [-9.5, 0, 0]
    assert abut.inside_grid(scene, (9.25, 0, 0), 1, (1, 1, 1)).item()
    for refuses in (
        lambda: abut.robot.Obstacles(scene),
        lambda: abut.find_clashes(abut.read_assembly([path])),
        lambda: abut.sim.read_world(path),
    ):
        with pytest.raises(abut.Error, match="no periodic box"):
            refuses()
    scene.period = (0, 0, 0)
    assert not scene.any_collision()
