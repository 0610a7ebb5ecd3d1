"""Shapes and the queries on them, against values worked by hand and against the program."""

import json
import math

import abut
import numpy as np
import pytest
from support import BALL, CUBE, CUBE_MESH, DRUM, KEYWORDS, ROOT, plain, program_answers


def rebuilt(description):
    fields = dict(description)
    pose = {key: fields.pop(key) for key in ("position", "quat_wxyz", "quat_xyzw") if key in fields}
    kind = getattr(abut, fields.pop("type").title().replace("_", ""))
    return kind(**fields), abut.Pose(**pose)


def test_the_reference_cases_give_the_programs_bits():
    lines = (ROOT / "tests/cases/convex.jsonl").read_text().splitlines()[::3]
    names = ("relation", "distance", "normal", "point_a", "point_b", "midpoint", "half_axis")
    answers = program_answers("query", input="\n".join(lines))
    for line, expected in zip(lines, answers, strict=True):
        case = json.loads(line)
        (a, pose_a), (b, pose_b) = rebuilt(case["a"]), rebuilt(case["b"])
        found = abut.proximity(a, b, pose_a=pose_a, pose_b=pose_b)
        assert plain(found, names) == {name: expected[name] for name in names}
        assert found.relation == case["expect"]["relation"]
        assert abut.proximity(*abut.parse_query(line)) == found


@pytest.mark.parametrize("name", KEYWORDS)
def test_a_shape_keeps_its_fields(name):
    shape = getattr(abut, name)(**KEYWORDS[name])
    assert plain(shape, KEYWORDS[name]) == KEYWORDS[name]
    assert eval(repr(shape), vars(abut).copy()) == shape != BALL
    parsed, *_ = abut.parse_query(json.dumps({"a": shape.as_dict(), "b": {"type": "point"}}))
    assert type(parsed) is type(shape) and {parsed, shape} == {shape}


def test_poses_compose_and_invert():
    turn = abut.Pose([1, 2, 3], [1, 0, 0, 1])
    assert turn.to_world([1, 0, 0]).tolist() == [1, 3, 3]
    assert turn.to_local([[1, 3, 3], [1, 2, 3]]).tolist() == [[1, 0, 0], [0, 0, 0]]
    assert turn.quat_xyzw.tolist() == [0, 0, 1, 1] and np.array(turn).tolist() == [
        1,
        2,
        3,
        1,
        0,
        0,
        1,
    ]
    other = abut.Pose.from_axis_angle([1, 2, 3], 0.7, position=[4, 5, 6])
    assert (turn @ other).matrix == pytest.approx(turn.matrix @ other.matrix)
    assert other.inverse().matrix == pytest.approx(np.linalg.inv(other.matrix))
    assert abut.compose(turn, [other, turn])[0].tolist() == (turn @ other).row.tolist()
    assert (turn.matrix @ other).matrix == pytest.approx((turn @ other.matrix).matrix)
    assert abut.inverse([turn.matrix, other])[1].tolist() == other.inverse().row.tolist()
    assert {abut.Pose().inverse()} == {abut.Pose()}
    assert abut.inverse(other.row) == other.inverse()
    assert eval(repr(other), vars(abut).copy()) == other
    assert abut.pose_rows([1, 2, 3], quat_xyzw=[[0, 0, 1, 1]]).tolist() == [turn.row.tolist()]


def test_features_nearest_points_and_gradient():
    found = abut.proximity(CUBE, BALL, pose_b=[3, 0.5, 0])
    assert (found.feature_a.kind, found.feature_b.kind) == ("face", "vertex")
    assert (found.feature_a.count, found.feature_b.count) == (3, 1)
    nearest = abut.nearest_points(CUBE, BALL, pose_b=[3, 0.5, 0])
    assert (nearest.squared_distance, nearest.direction.tolist()) == (2.25, [-1.5, 0, 0])
    assert abut.nearest_points(CUBE, BALL) is None
    gradient = abut.distance_gradient(CUBE, BALL, pose_b=[3, 0.5, 0])
    assert plain(gradient, gradient.as_dict()) == {
        "distance": 1.5,
        "linear_a": [-1, 0, 0],
        "angular_a": [0, 0, 0.5],
        "linear_b": [1, 0, 0],
        "angular_b": [0, 0, 0],
    }
    assert abut.distance(abut.HalfSpace(), BALL, pose_b=[0, 2, 0]).distance == 1.5


def test_manifolds():
    small = abut.Box([0.5, 0.5, 0.5])
    found = abut.manifold(small, CUBE, pose_a=[0, 1.25, 0])
    assert (found.count, found.normal.tolist()) == (4, [0, 1, 0])
    assert sorted(found.points.point_a.tolist()) == [
        [x, 0.75, z] for x in (-0.5, 0.5) for z in (-0.5, 0.5)
    ]
    batch = abut.manifold(small, CUBE, pose_a=[[0, 1.25, 0, 1, 0, 0, 0], [0, 3, 0, 4, 1, 2, 3]])
    assert batch.points.found.tolist() == [[True] * 4, [True] + [False] * 3]
    assert batch.points.distance[0].tolist() == [-0.25] * 4
    assert np.isnan(batch.points.point_a[1, 1:]).all()


def test_patches_and_contacts_with_a_mesh():
    patch = abut.FlatPatch(
        CUBE_MESH.vertices[CUBE_MESH.faces][
            np.all(CUBE_MESH.vertices[CUBE_MESH.faces][..., 1] == 1, axis=1)
        ]
    )
    found = abut.patch_contact(BALL, patch, pose_a=[0, 1.25, 0])
    assert (found.is_face_exit, found.relation, found.distance) == (True, "overlapping", -0.25)
    assert abut.patch_contact(BALL, patch, pose_a=[0, 2, 0]) is None
    (only,) = abut.contacts(BALL, CUBE_MESH, pose_a=[0, 1.25, 0])
    assert (only.normal.tolist(), only.point_b.tolist()) == ([0, 1, 0], [0, 1, 0])


def test_support_functions():
    found = abut.gjk_distance(abut.Ellipsoid([1, 2, 3]), BALL, pose_b=[0, 5, 0])
    assert found.status == "converged" and found.lower_bound <= 2.5 <= found.upper_bound
    assert found.simplex.weights.sum() == pytest.approx(1) and found.iterations > 0
    poses = abut.pose_rows([[0, 5, 0], [0, 2.5, 0]])
    deep = abut.gjk_distance(lambda direction: 2 * direction, CUBE, pose_b=poses, signed=True)
    assert deep.upper_bound == pytest.approx([2, -0.5], abs=1e-5)
    with pytest.raises(ZeroDivisionError):
        abut.gjk_distance(lambda _: 1 / 0, CUBE, pose_b=poses)
    with pytest.raises(abut.InvalidInput, match=r"b\(direction\): must have shape"):
        abut.gjk_distance(CUBE, lambda _: [1, 2])


def test_lines():
    found = abut.crossing(abut.Ray([-3, 0, 0], [2, 0, 0]), DRUM)
    assert (found.t_from, found.t_to) == (1.25, 1.75)
    assert (found.entry.point.tolist(), found.exit.normal.tolist()) == ([-0.5, 0, 0], [1, 0, 0])
    poses = abut.pose_rows([[0, 0, 0], [2, 0, 0], [0, 9, 0]])
    batch = abut.crossing(abut.Segment([[0, 0, 0], [4, 0, 0]]), DRUM, poses)
    assert batch.found.tolist() == [True, True, False]
    assert batch.entry.found.tolist() == [False, True, False] and batch[0].entry is None
    corner = abut.Tetrahedron([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert abut.closest_points(abut.Line([3, 0, 0], [0, 1, 0]), corner).distance == 2
    assert abut.closest_points([-3, 4, 0], abut.Ray([0, 0, 0], [1, 0, 0])).distance == 5


def test_predicates():
    assert abut.orient2d([0, 0], [1, 1], [[2, 2], [2, math.nextafter(2, 3)]]).tolist() == [0, 1]
    assert abut.orient3d([0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, -5e-324]) == -1
    flat = abut.Triangle([[0, 0, 0], [4, 0, 0], [0, 4, 0]])
    upright = [[1, 1, -1], [1, 1, 1], [2, 1, 1]]
    assert abut.classify_triangles(flat, upright) is abut.TriangleRelation.CROSSING
    assert sorted(abut.triangle_intersection(flat, upright).tolist()) == [[1, 1, 0], [1.5, 1, 0]]


def test_boxes_around_things():
    assert np.array(abut.bounds(DRUM, [1, 0, 0])) == pytest.approx(
        np.array([[0.5, -1, -0.5], [1.5, 1, 0.5]])
    )
    assert abut.bounds(CUBE_MESH, [1, 0, 0]).max.tolist() == [2, 1, 1]
    boxes = abut.bounds(BALL, abut.pose_rows([[0, 0, 0], [5, 0, 0], [0.9, 0, 0]]))
    assert abut.overlapping_pairs(boxes).tolist() == [[0, 2]]
    slab = abut.tessellate(abut.Box([3, 2, 1])).moved(abut.Pose([5, 0, 0], [4, 1, 2, 3]))
    box, pose = abut.fit_box(slab)
    assert sorted(box.half_extents) == pytest.approx([1, 2, 3])
    assert pose.position == pytest.approx([5, 0, 0], abs=1e-9)
    assert abut.fit_box(DRUM).box.half_extents.prod() == pytest.approx(0.25)


def test_an_ellipsoid_is_a_shape_whose_distance_has_a_bound():
    egg = abut.Ellipsoid([1, 2, 3])
    poses = abut.pose_rows([[0, 0, 3 + BALL.radius + gap] for gap in (-0.25, 0.5)])
    found = abut.proximity(egg, BALL, pose_a=poses)
    assert (abs(found.distance - [-0.25, 0.5]) <= found.error_bound).all()
    assert found.error_bound.max() < 1e-12 and abut.proximity(CUBE, BALL).error_bound == 0
    line = json.dumps({"a": egg.as_dict(), "b": {"type": "point"}})
    assert abut.parse_query(line)[0] == egg and abut.collides(egg, CUBE_MESH)
