"""Moves that slide, and motions that start in contact."""

import math
import pickle

import abut
import numpy as np
import pytest
from abut import fixed

BALL = abut.Sphere(radius=0.5)
FLOOR = abut.Mesh([[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]], [[0, 1, 2], [0, 2, 3]])


def test_a_move_into_the_floor_keeps_its_part_along_it():
    end = abut.slide(BALL, FLOOR, [0, 2, 0], [3, -4, 1])
    assert end.position == pytest.approx([3, 0.5, 1], abs=1e-7)
    assert end.hit and end.on_ground and not end.stuck and end.body == ""
    assert end.normal.tolist() == end.ground_normal.tolist() == [0, 1, 0]
    assert pickle.loads(pickle.dumps(end)) == end
    lower = abut.slide(BALL, FLOOR, [0, 2, 0], [3, -4, 1], ground_pose=[0, -9, 0])
    assert lower.position.tolist() == [3, -2, 1] and not lower.hit


def test_a_batch_takes_the_positions_that_it_gave():
    moves = np.random.default_rng(1).uniform(-1, 1, (50, 3))
    first = abut.slide(BALL, FLOOR, [0, 1, 0], moves)
    second = abut.slide(BALL, FLOOR, first.position, moves, threads=2)
    assert list(second) == [
        abut.slide(BALL, FLOOR, at, move) for at, move in zip(first.position, moves, strict=True)
    ]
    assert second == abut.slide(BALL, FLOOR, abut.pose_rows(first.position), moves)
    assert 0 < second.hit.sum() < 50 and second.position[:, 1].min() >= 0.5
    assert len(abut.slide(BALL, abut.Scene(), np.empty((0, 3)), [1, 0, 0])) == 0


def test_a_scene_names_what_was_met_and_leaves_out_the_mover():
    scene = abut.Scene()
    scene.add("player", BALL, [0, 0.5, 0])
    scene.add("floor", FLOOR)
    scene.add("kerb", abut.Box([2, 0.25, 9]), [3, 0, 0])
    walk = {"skip": "player", "max_slope": math.radians(30)}
    stopped = abut.slide(BALL, scene, [0, 0.5, 0], [3, -1, 0], **walk)
    assert stopped.position[0] < 1 and stopped.ground_body == "floor"
    over = abut.slide(BALL, scene, [0, 0.5, 0], [3, -1, 0], step_height=0.3, **walk)
    assert over.position[1] == pytest.approx(0.75) and over.body == "kerb"
    both = abut.slide(BALL, scene, [0, 3, 0], [0, -9, 0], skip=["player", "kerb"])
    assert both.body.tolist() == ["floor", "player"]


@pytest.mark.parametrize(
    "field, options",
    [
        ("max_slope", {"max_slope": 45}),
        ("step_height", {"step_height": -1}),
        ("up", {"up": [0, 0, 0]}),
        ("skip", {"skip": "player"}),
    ],
)
def test_a_bad_option_is_named(field, options):
    with pytest.raises(abut.InvalidInput, match=f"^{field}"):
        abut.slide(BALL, FLOOR, None, [1, 0, 0], **options)


def test_a_sweep_from_contact_can_ask_whether_it_goes_in():
    ends = abut.pose_rows([[1, 0.4, 0], [1, 0.5, 0], [1, 0.6, 0]])
    motions = abut.Motion([0, 0.5, 0], ends)
    assert set(abut.first_contact(BALL, FLOOR, motions).outcome) == {"contact_at_start"}
    assert abut.moves_into(BALL, FLOOR, motions).tolist() == [True, False, False]
    assert abut.moves_into(FLOOR, BALL, None, abut.Motion([0, 0.5, 0], [0, 0, 0])) is True


def test_in_raw_values_it_goes_where_it_does_in_doubles():
    ball = fixed.Sphere(fixed.ONE // 2)
    floor = fixed.Mesh(fixed.from_float(FLOOR.vertices), FLOOR.faces)
    moves = np.random.default_rng(2).uniform(-2, 2, (50, 3))
    ends = fixed.slide(ball, floor, [0, fixed.ONE, 0], fixed.from_float(moves))
    expected = abut.slide(BALL, FLOOR, [0, 1, 0], moves)
    assert fixed.to_float(ends.position) == pytest.approx(expected.position, abs=1e-8)
    assert ends.on_ground.tolist() == expected.on_ground.tolist()
    assert np.array_equal(
        fixed.slide(ball, floor, ends.position, [0, 0, 0]).position, ends.position
    )
    with pytest.raises(TypeError, match="^step_height"):
        fixed.slide(ball, floor, None, [0, 0, 0], step_height=0.3)


def test_a_scene_in_raw_values_is_filtered():
    one, ball = fixed.ONE, fixed.Sphere(fixed.ONE)
    scene = fixed.Scene()
    ids = [scene.add(ball, [x * one, 0, 0], group=x % 2) for x in (0, 3, 6)]
    end = fixed.slide(ball, scene, None, [9 * one, 0, 0], skip=ids[0], groups=0, max_slope=one)
    assert (end.body, end.ground_body) == (ids[2], -1) and 0 < 4 * one - end.position[0] < 200
    assert pickle.loads(pickle.dumps(end)) == end
    ends = fixed.slide(ball, scene, [scene.pose(id) for id in ids], [2 * one, 0, 0], skip=ids)
    assert ends.body.tolist() == [1, 2, -1]
