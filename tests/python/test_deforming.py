"""Deforming meshes and moving primitives, as Python carries them."""

import pickle

import abut
import numpy as np
import pytest
from support import CUBE_MESH

FACE = [[0, 0, 0], [4, 0, 0], [0, 4, 0]]


def test_new_vertices_give_the_mesh_that_they_would_afresh():
    ball = abut.Mesh(abut.tessellate(abut.Sphere(1), 16), inside="solid")
    vertices = ball.vertices * [1, 1.2, 0.9]
    egg, fresh = ball.with_vertices(vertices), abut.Mesh(vertices, ball.faces, inside="solid")
    assert egg == fresh == pickle.loads(pickle.dumps(egg)) != ball
    points = np.random.default_rng(1).uniform(-1, 1, (50, 3))
    assert abut.closest_surface_point(egg, points) == abut.closest_surface_point(fresh, points)
    with pytest.raises(abut.InvalidInput, match="vertices: there are 3, and the mesh has"):
        ball.with_vertices(FACE)


def test_self_intersections_are_rows_of_faces():
    assert abut.self_intersections(CUBE_MESH).shape == (0, 2)
    beside, folded = ([*FACE[:2], [1, y, 0]] for y in (-1, 1))
    soup = abut.Mesh(np.reshape([FACE, beside, folded], (9, 3)), np.arange(9).reshape(3, 3))
    assert abut.self_intersections(soup, threads=1).tolist() == [[0, 2]]


def test_contact_times_of_one_pair_and_of_many():
    start = [[1, 1, 1], *FACE]
    ends = [[[1, 1, z], *FACE] for z in (-3, 0, 2)]
    batch = abut.vertex_face_contact(start, ends)
    assert batch.found.tolist() == [True, True, False] and batch.time.tolist() == [0.25, 1, 1]
    assert batch[2] == abut.vertex_face_contact(start, ends[2]) and batch[2].found is False
    assert pickle.loads(pickle.dumps(batch)) == batch
    crossing = [[[1, -1, z], [1, 1, z], *FACE[:2]] for z in (1, -1)]
    assert abut.edge_edge_contact(*crossing).as_dict() == {"found": True, "time": 0.5}
    with pytest.raises(abut.InvalidInput, match=r"end: NaN.*row 1"):
        abut.vertex_face_contact(start, [start, np.full((4, 3), np.nan)])


def test_the_safe_step_among_meshes_that_stay_or_move():
    floor = CUBE_MESH.moved([0, 0, -4])
    fallen, risen = CUBE_MESH.vertices - [0, 0, 8], floor.vertices + [0, 0, 8]
    assert not abut.safe_step(CUBE_MESH, fallen).found
    assert abut.safe_step(CUBE_MESH, fallen, floor).time == 0.25
    step = abut.safe_step(CUBE_MESH, fallen, [floor, (floor, risen)])
    assert (step.time, step.other, step.is_self_contact) == (0.125, 1, False)
    assert pickle.loads(pickle.dumps(step)) == step
    assert abut.safe_step(CUBE_MESH, -CUBE_MESH.vertices).time == 0.5
    with pytest.raises(TypeError, match=r"others\[0\]: must be a Mesh"):
        abut.safe_step(CUBE_MESH, fallen, abut.Sphere(1))
