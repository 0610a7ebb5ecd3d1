"""Q32.32."""

import json
from fractions import Fraction

import abut
import numpy as np
import pytest
from abut import fixed
from abut.fixed import MAX, MIN, ONE
from support import ROOT

CUBE = fixed.Box([ONE] * 3)
DRUM = fixed.Cylinder(radius=ONE // 2, height=2 * ONE)


def rebuilt(description):
    fields = dict(description)
    pose = {key: fields.pop(key) for key in ("position", "quat_wxyz", "quat_xyzw") if key in fields}
    kind = getattr(fixed, fields.pop("type").title().replace("_", ""))
    return kind(**fields), fixed.Pose(**pose)


def test_the_reference_cases():
    for line in (ROOT / "tests/cases/fixed.jsonl").read_text().splitlines()[::2]:
        case = json.loads(line)
        (a, pose_a), (b, pose_b) = rebuilt(case["a"]), rebuilt(case["b"])
        found, expected = fixed.contact(a, b, pose_a, pose_b), case["expect"]
        assert found.relation == expected["relation"]
        if found.in_contact:
            assert (-found.depth, found.depth_is_clamped) == (
                expected["distance"],
                expected["depth_is_clamped"],
            )
        assert fixed.contact(*fixed.parse_query(line)) == found
        assert fixed.proximity(a, b, pose_a, pose_b).distance == expected.get("distance", 0)


def test_proximity_takes_a_batch_through_contact():
    heights = [2 * ONE - 3, 2 * ONE, 2 * ONE + 1, 5 * ONE]
    found = fixed.proximity(DRUM, CUBE, [fixed.Pose.from_yaw(ONE, [0, y, 0]) for y in heights])
    assert found.relation.tolist() == ["overlapping", "touching", "separated", "separated"]
    assert found.distance.tolist() == [-3, 0, 1, 3 * ONE]
    assert found.normal.tolist() == [[0, ONE, 0]] * 4
    assert found.anchor_b.world_point().tolist() == [[0, ONE, 0]] * 4
    assert not found.distance_is_clamped.any() and not found.facet_b.any()


def test_arithmetic_rounds_as_exact_fractions_do():
    a, b = np.random.default_rng(0).integers(-(2**52), 2**52, (2, 20, 5))
    for function, exact in (
        (fixed.add, lambda x, y: x + y),
        (fixed.subtract, lambda x, y: x - y),
        (fixed.multiply, lambda x, y: Fraction(x * y, ONE)),
        (fixed.divide, lambda x, y: Fraction(x * ONE, y)),
    ):
        pairs = zip(a.ravel().tolist(), b.ravel().tolist(), strict=True)
        expected = [max(MIN, min(MAX, round(exact(x, y)))) for x, y in pairs]
        assert function(a, b).ravel().tolist() == expected
    assert (fixed.add(MAX, 1), fixed.absolute(MIN), fixed.sqrt(9 * ONE)) == (MAX, MAX, 3 * ONE)
    assert (fixed.negate(MIN), fixed.from_integer(-3), fixed.from_integer(ONE)) == (
        MAX,
        -3 * ONE,
        MAX,
    )
    assert fixed.from_float([0.5, -2]).tolist() == [ONE // 2, -2 * ONE]
    assert fixed.to_float(fixed.PI) == pytest.approx(np.pi)
    assert fixed.to_text(fixed.from_text("-12.5")) == "-12.5"


def test_vectors_and_rotations():
    x, y = [ONE, 0, 0], [0, ONE, 0]
    assert fixed.cross(x, y).tolist() == [0, 0, ONE] and fixed.dot(x, [x, y]).tolist() == [ONE, 0]
    assert fixed.length([3, 4, 0]) == 5 and fixed.normalized([0, 7, 0]).tolist() == y
    quarter = fixed.Pose.from_yaw(fixed.from_float(np.pi / 2)).quat_wxyz
    assert fixed.rotate(quarter, x).tolist() == [0, 0, ONE]
    assert fixed.rotate(fixed.inverse_rotation(quarter), x).tolist() == [0, 0, -ONE]
    assert fixed.rotate(fixed.compose_rotations(quarter, quarter), x).tolist() == [-ONE, 0, 0]


def test_a_batch_and_its_anchors():
    poses = [fixed.Pose([0, height, 0]) for height in (ONE + 1, 2 * ONE, 2 * ONE + 1)]
    batch = fixed.contact(DRUM, CUBE, pose_a=poses)
    assert batch.relation.tolist() == ["overlapping", "touching", "separated"]
    assert batch.in_contact.tolist() == [True, True, False] and batch.depth[0] == ONE - 1
    assert list(batch) == [fixed.contact(DRUM, CUBE, pose) for pose in poses]
    a, b = batch[0].anchor_a, batch[0].anchor_b
    assert a.offset_from(b).tolist() == [0, 1 - ONE, 0]
    assert a.offset_along(b, batch[0].normal) == 1 - ONE
    assert batch.anchor_a.in_frame(poses)[:2, 1].tolist() == [-ONE, -ONE]
    edge = fixed.Anchor.at([MAX, 0, 0], [1, 0, 0])
    assert edge.world_point() is None
    assert edge.in_frame([fixed.Pose(), fixed.Pose([MAX, 0, 0])]).tolist() == [
        [None] * 3,
        [1, 0, 0],
    ]


def test_contacts_that_go_by_a_feature():
    found = fixed.manifold(DRUM, CUBE, pose_a=[0, ONE + 1, 0])
    assert (found.count, found.primary.depth) == (4, ONE - 1)
    assert found.points.b.world_point()[:, 1].tolist() == [ONE] * 4
    many = fixed.manifold(DRUM, CUBE, pose_a=[fixed.Pose([0, ONE + 1, 0]), fixed.Pose([0, MAX, 0])])
    assert many.points.b.world_point()[..., 1].tolist() == [[ONE] * 4, [None] * 4]
    floor = fixed.Triangle([[-9 * ONE, 0, -9 * ONE], [9 * ONE, 0, 0], [0, 0, 9 * ONE]])
    patch = fixed.patch_contact(DRUM, fixed.FlatPatch([floor.points]), pose_a=[0, ONE - 5, 0])
    assert (patch.is_face_exit, patch.triangle, patch.depth) == (True, 0, 5)
    cone = fixed.Cone(ONE, 2 * ONE, axis=[0, -1, 0])
    assert fixed.support_contact(cone, floor, [0, -1, 0], pose_a=[0, ONE - 7, 0]).depth == 7


def test_only_raw_integers_are_taken():
    assert fixed.Sphere(MAX).radius == MAX
    with pytest.raises(TypeError, match="radius: .*from_float"):
        fixed.Sphere(0.5)
    with pytest.raises(abut.InvalidInput, match="position: .*64 bits"):
        fixed.Pose([MAX + 1, -1, 0])
    with pytest.raises(TypeError, match="b: must be a fixed.Shape"):
        fixed.contact(CUBE, abut.Sphere(1))
    with pytest.raises(TypeError, match="pose_a"):
        fixed.contact(CUBE, CUBE, abut.Pose())
