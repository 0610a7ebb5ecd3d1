"""Meshes, curves, solids, sweeps and files."""

import pickle

import abut
import numpy as np
import pytest
import trimesh
from scene_formats import collada
from support import BALL, CUBE, CUBE_MESH, EXAMPLES, SQUARE, plain, program_answers

BRACKET, GEAR = EXAMPLES / "bracket.stl", EXAMPLES / "gear.stl"


def test_distances_are_the_programs():
    table = EXAMPLES / "slide.csv"
    expected = program_answers("distance", BRACKET, GEAR, "--poses", table, "--json")
    a, b, poses = abut.read_mesh(BRACKET), abut.read_mesh(str(GEAR)), abut.read_poses(table)
    found = abut.distance(a, b, pose_b=poses)
    for name, column in plain(found, found.as_dict()).items():
        assert column == [row[name] for row in expected]
    assert abut.distance(a, b, pose_b=poses, warm_start=abut.WarmStart()) == found
    assert abut.distance(a, b.moved(poses[1])) == found[1]


def test_a_mesh_comes_from_arrays_triangles_or_trimesh():
    box = trimesh.creation.box([2, 4, 6])
    for mesh in (
        abut.Mesh(box),
        abut.Mesh(box.triangles),
        abut.Mesh(box.vertices.astype("f4"), box.faces.tolist()),
    ):
        assert np.array_equal(mesh.vertices[mesh.faces], box.triangles)
        assert (mesh.area, mesh.is_closed, mesh.bounds.max.tolist()) == (88, True, [1, 2, 3])
    assert repr(mesh) == "<Mesh of 8 vertices, 12 faces, from (-1, -2, -3) to (1, 2, 3)>"
    mirrored = abut.Mesh(box, scale=[-1, 1, 2])
    assert trimesh.Trimesh(mirrored.vertices, mirrored.faces).volume == pytest.approx(96)
    with pytest.raises(TypeError, match=r"not Trimesh.*abut\.Mesh"):
        abut.distance(box, mesh)
    with pytest.raises(TypeError, match="to_mesh"):
        abut.Mesh(box.scene())


def test_a_mesh_is_a_surface_to_distance_and_a_solid_to_separation():
    inner = abut.Mesh(CUBE_MESH, scale=0.5)
    assert abut.distance(CUBE_MESH, inner).distance == 0.5 and not abut.intersects(CUBE_MESH, inner)
    nested = abut.separation(CUBE_MESH, inner)
    assert (nested.relation, nested.clearance, nested.distance) == ("b_inside_a", 0, 0.5)
    assert abut.collides(CUBE_MESH, inner) and abut.collides(BALL, CUBE_MESH)
    assert not abut.intersects(BALL, CUBE_MESH) and not abut.intersects(CUBE_MESH, BALL)
    assert abut.intersects(inner, CUBE) and abut.intersects(CUBE_MESH, BALL, pose_b=[0.5, 0, 0])
    assert [abut.closer_than(CUBE_MESH, BALL, limit) for limit in (-1.6, -1.4, 0.5)] == [0, 1, 1]
    assert abut.distance_below(CUBE_MESH, BALL, 0.5) is None
    assert abut.distance_below(CUBE_MESH, BALL, 0.6).distance == 0.5
    assert abut.closer_than(CUBE_MESH, BALL, np.inf, pose_b=[9, 0, 0])
    assert abut.distance(CUBE_MESH, BALL, pose_b=[3, 0, 0]).distance == 1.5
    assert abut.distance(BALL, CUBE_MESH).distance == 0.5
    swallowed = abut.distance(abut.Sphere(5), CUBE_MESH, pose_b=[1, 0, 0])
    assert (swallowed.distance, swallowed.intersecting) == (0, True)
    assert abut.locate(CUBE_MESH, swallowed.point_a, [1, 0, 0]) == "on_surface"
    assert abut.only_grazes(CUBE_MESH, CUBE, 0.01, pose_b=[1.999, 0, 0])


def test_points_and_rays():
    points = [[0, 0, 0.25], [1, 0, 0], [3, 0, 0]]
    assert abut.locate(CUBE_MESH, points).tolist() == ["inside", "on_surface", "outside"]
    assert abut.locate(BALL, [3, 0, 0], pose=[3, 0, 0]) is abut.Location.INSIDE
    found = abut.closest_surface_point(CUBE_MESH, points)
    assert (found.signed_distance.tolist(), found[0].closest.tolist()) == ([-0.75, 0, 2], [0, 0, 1])
    hits = abut.cast_ray(CUBE_MESH, [5, 0, 0], [[-2, 0, 0], [1, 0, 0]])
    assert (hits[0].t, hits[0].normal.tolist(), hits[1]) == (2, [1, 0, 0], None)
    assert set(CUBE_MESH.vertices[CUBE_MESH.faces[hits[0].facet], 0]) == {1}
    assert abut.cast_ray(CUBE_MESH, [5, 0, 0], [-2, 0, 0], max_t=1.5) is None


def test_the_parts_of_one_mesh():
    corners = CUBE_MESH.vertices[CUBE_MESH.faces]
    row = abut.Mesh(np.concatenate([corners + [x, 0, 0] for x in (0, 9, 3)]))
    assert abut.find_bodies(row).tolist() == [0] * 12 + [1] * 12 + [2] * 12
    parts = abut.split_bodies(row)
    for pairs in (abut.close_pairs(row, 2), abut.close_pairs(parts, 2)):
        assert plain(pairs, ("a", "b", "distance")) == {"a": [0], "b": [2], "distance": [1]}
    assert (
        abut.close_pairs([CUBE_MESH] * 2, 2, [abut.Pose(), abut.Pose([3.5, 0, 0])])[0].distance
        == 1.5
    )
    assert abut.proximity(abut.convex_hull(row), BALL, pose_b=[6, 2, 0]).distance == 0.5


def test_sweeps():
    flight = abut.Motion([5.5, 0, 0], [-2.5, 0, 0])
    found = abut.first_contact(CUBE_MESH, BALL, motion_b=flight)
    assert found.outcome == "contact" and 0.5 - 1e-8 < found.time <= 0.5
    assert found.normal == pytest.approx([-1, 0, 0]) and found.steps > 0
    assert flight.at(0.5).position.tolist() == flight.at([0, 0.5])[1, :3].tolist() == [1.5, 0, 0]
    starts = abut.pose_rows([[5.5, 0, 0], [-9, 0, 0], [0, 0, 0]])
    batch = abut.first_contact(
        CUBE_MESH, BALL, None, abut.Motion(starts, flight.end), tolerance=1e-3
    )
    assert batch.outcome.tolist() == ["contact", "clear", "contact_at_start"]
    assert batch.tolerance[0] == 1e-3


def test_curves(tmp_path):
    found = abut.distance(SQUARE, SQUARE, pose_b=[4, 5])
    assert plain(found, ("distance", "point_a", "point_b")) == {
        "distance": 5,
        "point_a": [1, 1],
        "point_b": [4, 5],
    }
    turned = abut.Pose2.from_direction([4, 0], [0, 1])
    assert turned.to_world([1, 0]).tolist() == [4, 1]
    assert abut.distance(SQUARE, SQUARE.moved(turned)) == abut.brute_force_distance(
        SQUARE, SQUARE, None, turned
    )
    rows = [[4, 0, 0.3], [0.5, 0.5, 0]]
    poses = [abut.Pose2(row[:2], row[2]) for row in rows]
    assert abut.distance(SQUARE, SQUARE, pose_b=rows) == abut.distance(SQUARE, SQUARE, pose_b=poses)
    assert abut.intersects(SQUARE, SQUARE, pose_b=rows).tolist() == [False, True]
    assert abut.closer_than(SQUARE, SQUARE, 2.5, pose_b=turned)
    assert abut.distance_below(SQUARE, SQUARE, 2, pose_b=turned) is None

    (tmp_path / "poses.csv").write_text("4,0,0.3\n0.5,0.5,0\n")
    assert abut.read_curve_poses(tmp_path / "poses.csv") == poses
    (tmp_path / "curve.txt").write_text("0 0\n3 0\n3 4\n\n# open\n5 5\n6 5\n")
    curve = abut.read_curve(tmp_path / "curve.txt")
    assert curve == abut.Curve([[[0, 0], [3, 0], [3, 4]], [[5, 5], [6, 5]]], closed=[True, False])
    assert (curve.length, curve.segment_count, curve.segment(2).tolist()) == (
        13,
        4,
        [[3, 4], [0, 0]],
    )
    assert curve.bounds.max.tolist() == [6, 5]
    assert abut.read_mesh_or_curve(tmp_path / "curve.txt") == curve


def test_a_mesh_file_keeps_its_parts(tmp_path):
    path = tmp_path / "Zahnräder \udcff.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no lid\nf 1 2 3\no Fuß\nf 1 2 4\n", "utf-8")
    file = abut.read_mesh_file(path)
    assert (file.format, file.metres_per_unit) == ("OBJ", None)
    assert file.parts == [("lid", 0, 1), ("Fuß", 1, 1)]
    assert abut.Mesh(file, scale=2) == abut.read_mesh(path, scale=2)
    assert abut.read_mesh_or_scene(path).faces.tolist() == [[0, 1, 2], [0, 1, 3]]


def test_file_errors_name_the_file_and_the_line(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.stl") as caught:
        abut.read_mesh(tmp_path / "absent.stl")
    assert isinstance(caught.value, abut.FileError)
    with pytest.raises(FileNotFoundError):
        abut.read_mesh(EXAMPLES / "gear.stl" / "absent.stl")
    with pytest.raises(abut.FileError, match="too long") as caught:
        abut.sim.write_world(tmp_path / ("x" * 300), abut.sim.World())
    assert not isinstance(caught.value, FileNotFoundError)
    (tmp_path / "bad.obj").write_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 \xff9\n")
    with pytest.raises(abut.FileError, match="bad.obj: line 4") as caught:
        abut.read_mesh(tmp_path / "bad.obj")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, str(error)) == (tmp_path / "bad.obj", 4, str(caught.value))


def test_a_node_that_contains_itself_is_an_exception(tmp_path):
    (tmp_path / "good.dae").write_text(collada())
    (tmp_path / "loop.dae").write_text(collada(instance='<instance_node url="#top"/>'))
    with pytest.raises(abut.FileError, match="loop.dae"):
        abut.read_mesh(tmp_path / "loop.dae")
    assert abut.read_mesh(tmp_path / "good.dae").area > 0
