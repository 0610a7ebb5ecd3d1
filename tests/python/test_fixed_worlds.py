"""Meshes, casts and scenes in Q32.32. Every expected value is worked by hand."""

import copy
import pickle

import abut
import numpy as np
import pytest
from abut import fixed
from abut.fixed import ONE
from support import CUBE_MESH, EXAMPLES

UP = [0, ONE, 0]
FLOOR = fixed.Mesh(
    np.array([[-4, 0, -4], [-4, 0, 4], [4, 0, 4], [4, 0, -4]]) * ONE, [[0, 1, 2], [0, 2, 3]]
)
BALL = fixed.Sphere(ONE)


def make_scene():
    scene = fixed.Scene()
    scene.add(FLOOR)
    scene.remove(scene.add(BALL))
    scene.add(BALL, UP, group=1)
    scene.add(BALL, [0, 5 * ONE // 2, 0], group=63)
    scene.exclude_groups(5, 63)
    return scene


def test_a_batch_takes_positions_as_a_slide_gives_them():
    scene = make_scene()
    ends = fixed.slide(BALL, FLOOR, [[0, 2 * ONE, 0], [ONE, 3 * ONE, 0]], UP).position
    assert fixed.proximity(BALL, FLOOR, ends).distance.tolist() == [2 * ONE, 3 * ONE]
    scene.move([2, 3], np.asfortranarray(ends))
    assert scene.pose(3) == fixed.Pose([ONE, 4 * ONE, 0])


def test_a_ray_passes_the_buried_walls_of_open_parts():
    # Two cubes overlap by half, and the second lacks a facet.
    cube = fixed.from_float(CUBE_MESH.vertices)
    width = int(np.ptp(cube[:, 0]))
    on_top = (cube[CUBE_MESH.faces, 1] == cube[:, 1].max()).all(axis=1)
    holed = np.delete(CUBE_MESH.faces, on_top.argmax(), axis=0) + len(cube)
    parts = fixed.Mesh(
        np.vstack([cube, cube + [width // 2, 0, 0]]), np.vstack([CUBE_MESH.faces, holed])
    )
    hit = fixed.cast_ray(parts, cube.min(axis=0) + width // 4, [ONE, 0, 0])
    assert hit.t == 5 * width // 4


@pytest.mark.parametrize("in_wall", [40, 5_000, 20_000])
def test_the_exit_from_a_corner_leaves_a_wall_that_is_barely_entered(in_wall):
    corners = [[0, 0, -4], [0, 0, 4], [4, 0, 4], [4, 0, -4], [0, 4, -4], [0, 4, 4]]
    corner = fixed.Mesh(np.array(corners) * ONE, [[0, 1, 2], [0, 2, 3], [0, 5, 1], [0, 4, 5]])
    for shape in BALL, fixed.Box([ONE] * 3):
        found = fixed.proximity(shape, corner, [ONE - in_wall, ONE - ONE // 8, 0])
        move = fixed.multiply(-found.distance, found.normal)
        assert np.abs(move - [in_wall, ONE // 8, 0]).max() <= 2


def test_a_file_is_rounded_once():
    doubles = abut.read_mesh(EXAMPLES / "gear.stl", scale=0.1)
    mesh = fixed.read_mesh(EXAMPLES / "gear.stl", scale=0.1)
    assert np.array_equal(mesh.vertices, np.rint(doubles.vertices * ONE))
    assert np.array_equal(mesh.faces, doubles.faces)
    assert mesh == fixed.Mesh(mesh.vertices, mesh.faces) != FLOOR
    with pytest.raises(abut.InvalidInput, match=r"vertices\[\d+\].*range.*gear.stl"):
        fixed.read_mesh(EXAMPLES / "gear.stl", scale=1e9)


def test_a_mesh_is_either_body():
    poses = [fixed.Pose([0, height, 0]) for height in (3 * ONE, ONE, ONE - 1)]
    found = fixed.proximity(BALL, FLOOR, poses)
    assert found.relation.tolist() == ["separated", "touching", "overlapping"]
    assert found.distance.tolist() == [2 * ONE, 0, -1]
    assert found.normal.tolist() == [UP] * 3
    assert np.array_equal(fixed.proximity(FLOOR, BALL, None, poses).normal, -found.normal)
    assert fixed.proximity(FLOOR, FLOOR, [0, 7, 0]).distance == 7
    (contact,) = fixed.contacts(BALL, FLOOR, [5, ONE // 2, 0])
    assert (contact.distance, contact.normal.tolist()) == (-ONE // 2, UP)
    assert len(fixed.contacts(BALL, FLOOR, poses[0])) == 0


def test_rays():
    hit = fixed.cast_ray(FLOOR, [ONE, ONE, 0], [0, -3 * ONE, 0])
    assert (hit.t, hit.point.tolist(), hit.normal.tolist()) == (ONE // 3, [ONE, 0, 0], UP)
    assert hit.facet == 1 and not hit.t_is_clamped
    assert fixed.cast_ray(FLOOR, [ONE, ONE, 0], [0, -3 * ONE, 0], max_t=ONE // 3) is None
    hits = fixed.cast_ray(BALL, [[x, 0, 0] for x in (0, ONE, ONE + 1)], UP, [0, 3 * ONE, 0])
    assert (hits.found.tolist(), hits.t.tolist()) == ([True, True, False], [2 * ONE, 3 * ONE, 0])


def test_shape_casts():
    hits = fixed.cast_shape(BALL, FLOOR, [0, 3 * ONE, 0], [[0, -3 * ONE, 0], UP])
    assert hits.found.tolist() == [True, False]
    assert (hits[0].t, hits[0].position.tolist()) == (2 * ONE // 3, [0, ONE + 2, 0])
    assert hits[0].normal.tolist() == UP and not hits[0].starts_in_overlap


def test_a_scene_answers_by_group():
    scene = make_scene()
    assert (list(scene), len(scene), 1 in scene, 2 in scene) == ([0, 2, 3], 3, False, True)
    assert (scene.body(0), scene.pose(2), scene.group(3)) == (FLOOR, fixed.Pose(UP), 63)
    pairs = scene.pairs()
    assert (pairs.a.tolist(), pairs.b.tolist()) == ([0, 2], [2, 3])
    assert pairs.distance.tolist() == [0, -ONE // 2]
    assert scene.overlaps(BALL, UP) == [0, 2, 3]
    assert scene.overlaps(BALL, UP, groups=[0, 63], skip=0) == [3]
    down = [0, 9 * ONE, 0], [0, -ONE, 0]
    assert fixed.cast_ray(scene, *down, skip=[-1, 3]).body.tolist() == [3, 2]
    assert fixed.cast_ray(scene, *down, groups=0).t == 9 * ONE
    assert fixed.cast_ray(scene, *down, groups=[]) is None
    assert fixed.cast_shape(BALL, scene, down[0], [0, -8 * ONE, 0], groups=1).t == 3 * ONE // 4
    scene.set_group(2, 5)
    assert len(scene.pairs()) == 1


@pytest.mark.parametrize(
    "saved", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_scene_rolls_back(saved):
    scene = make_scene()
    before = saved(scene)
    assert before.hash() == scene.hash() and before.pairs() == scene.pairs()
    scene.move([2, 3], [fixed.Pose([1, 2, 3]), fixed.Pose.from_yaw(ONE)])
    assert scene.hash() != before.hash() == make_scene().hash()
    assert before.add(BALL) == 4


def test_a_pickle_holds_a_shared_mesh_once():
    scene = fixed.Scene()
    mesh = fixed.read_mesh(EXAMPLES / "gear.stl")
    for _ in range(5):
        scene.add(mesh)
    assert len(pickle.dumps(scene)) < 2 * len(pickle.dumps(mesh))
    assert pickle.loads(pickle.dumps(fixed.Scene())).hash() == fixed.Scene().hash()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fixed.Mesh([[0.5, 0, 0]], [[0, 0, 0]]), "vertices: must be raw"),
        (lambda: fixed.Mesh([[0, 0, 0]], [[0, 0, 1]]), r"faces\[0\]: uses vertex 1"),
        (lambda: fixed.proximity(BALL, CUBE_MESH), "b: .*Mesh.from_mesh"),
        (lambda: fixed.slide(BALL, CUBE_MESH, UP, UP), "ground: .*Mesh.from_mesh"),
        (lambda: fixed.cast_ray(FLOOR, UP, [UP, [0, 0, 0]]), "direction"),
        (lambda: fixed.cast_ray(FLOOR, UP, UP, max_t=1.5), "max_t: must be an integer"),
        (lambda: fixed.cast_ray(FLOOR, UP, UP, groups=1), "groups: is only for a scene"),
        (lambda: fixed.cast_ray(make_scene(), UP, UP, UP), "pose: is not for a scene"),
        (lambda: make_scene().add(BALL, group=64), "group: must be from 0 to 63"),
        (lambda: make_scene().move(1, UP), "id: the scene has no body 1"),
        (lambda: make_scene().move(1.0, UP), "id: must be an integer"),
        (lambda: make_scene().move([0, 2], UP), "pose: needs one row for each id"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((abut.InvalidInput, TypeError), match=message):
        call()
