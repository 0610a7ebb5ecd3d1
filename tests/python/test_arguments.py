"""The forms that a pose or an array may take, and the errors for those that it may not."""

import pickle
from decimal import Decimal
from fractions import Fraction

import abut
import numpy as np
import pytest
from support import BALL, CUBE, CUBE_MESH, DRUM, SQUARE, random_poses

RAW_POINT = abut.fixed.Point()

QUARTER_TURN = [[1, 0, 0, 4], [0, 0, -1, 0], [0, 1, 0, 0.5], [0, 0, 0, 1]]
ROW = [4, 0, 0.5, 1, 1, 0, 0]


@pytest.mark.parametrize(
    "pose",
    [
        abut.Pose([4, 0, 0.5], quat_xyzw=[1, 0, 0, 1]),
        abut.Pose.from_matrix(QUARTER_TURN),
        abut.Pose.from_row(ROW),
        ROW,
        tuple(map(Fraction, ROW)),
        QUARTER_TURN,
        np.array(ROW),
        np.array(ROW, np.float32),
        np.array(ROW, ">f8"),
        np.repeat(ROW, 2)[::2],
        np.array(QUARTER_TURN),
        np.asfortranarray(QUARTER_TURN),
    ],
)
@pytest.mark.parametrize("threads", [None, 1])
def test_every_form_of_one_pose_gives_the_same_answer(pose, threads):
    found = abut.proximity(CUBE, DRUM, pose_b=pose, threads=threads)
    assert (found.distance, found.relation) == (2.5, abut.Relation.SEPARATED)
    assert type(found.distance) is float and not found.is_batch
    assert found == abut.proximity(CUBE, DRUM, None, abut.Pose([4, 0, 0.5], [1, 1, 0, 0]))
    assert abut.intersects(CUBE, DRUM, pose_b=pose, threads=threads) is False
    assert abut.closer_than(CUBE, DRUM, 3, pose_b=pose, threads=threads) is True


def test_every_form_of_a_batch_gives_the_same_answers():
    rows = random_poses(40).astype(np.float32).astype(np.float64)
    poses = [abut.Pose.from_row(row) for row in rows]
    expected = abut.proximity(CUBE, DRUM, pose_b=rows)
    spread = np.zeros((80, 14))
    spread[::2, ::2] = rows
    for form in (poses, rows.tolist(), rows.astype("f4"), spread[::2, ::2], rows.T.copy().T):
        assert abut.proximity(CUBE, DRUM, pose_b=form) == expected
    by_matrix = abut.proximity(CUBE, DRUM, pose_b=np.array([pose.matrix for pose in poses]))
    assert by_matrix.distance == pytest.approx(expected.distance, abs=1e-13)


@pytest.mark.parametrize("count", [0, 1, 3, 4, 7])
def test_a_batch_stays_a_batch_at_any_length(count):
    found = abut.proximity(CUBE, BALL, pose_b=random_poses(count))
    assert (len(found), found.distance.shape, found.normal.shape) == (count, (count,), (count, 3))
    assert abut.intersects(CUBE, BALL, pose_b=random_poses(count)).shape == (count,)
    assert len(abut.distance_below(CUBE_MESH, CUBE_MESH, 1, random_poses(count))) == count


def with_entry(array, index, value):
    array = np.array(array, float)
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("pose", "field", "cause"),
    [
        (np.eye(3), "pose_b", r"shape \(3, 3\).*pose_rows"),
        (np.zeros(6), "pose_b", r"shape \(6,\)"),
        (np.zeros((2, 3, 4)), "pose_b", r"shape \(2, 3, 4\)"),
        (1.0, "pose_b", r"shape \(\)"),
        ([ROW, ROW[:5]], "pose_b", "different lengths"),
        (np.diag([2.0, 2, 2, 1]), "pose_b", "no rigid motion"),
        (np.diag([1.0, -1, 1, 1]), "pose_b", "mirrors"),
        (np.array(QUARTER_TURN).T, "pose_b", "transposed"),
        (np.zeros(7), "pose_b", "quaternion: is zero"),
        (with_entry(ROW, 1, np.nan), "pose_b", "NaN"),
        ([10**400, 0, 0], "pose_b", "beyond"),
        (np.ma.masked_equal(ROW, 4), "pose_b", "masked"),
        (with_entry([np.eye(4)] * 9, (5, 0, 1), 0.5), "pose_b[5]", "no rigid motion"),
        (with_entry(random_poses(9000), ([7001, 7300, 8999], 0), np.inf), "pose_b[7001]", "inf"),
    ],
)
def test_a_bad_pose_is_named(pose, field, cause):
    with pytest.raises(abut.InvalidInput, match=cause) as caught:
        abut.proximity(CUBE, DRUM, pose_b=pose)
    assert caught.value.field == field
    assert isinstance(caught.value, ValueError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: abut.proximity(CUBE, CUBE, random_poses(2), random_poses(3)), "pose_b: has 3"),
        (lambda: abut.proximity(CUBE, CUBE, threads=-1), "threads: must be from 0"),
        (lambda: abut.closer_than(CUBE_MESH, CUBE_MESH, np.nan), "limit: .*NaN"),
        (lambda: abut.Sphere(radius=-1), "radius: -1 is negative"),
        (lambda: abut.Sphere(radius=[1, 2]), "radius: must be one number"),
        (lambda: abut.Box(half_extents=[1, 2]), r"half_extents: must have shape \(3,\)"),
        (lambda: abut.Hull(points=[]), "points"),
        (lambda: abut.Hull(points=[[1, 2]]), r"points: must have shape \(N, 3\)"),
        (lambda: abut.Cone(1, 1, axis=[0, 0, 0]), "axis: is zero"),
        (lambda: abut.Ellipsoid([1, -1, 1]), "radii"),
        (lambda: abut.Pose(np.eye(4)), "^position: .*Pose.from_matrix"),
        (lambda: abut.fixed.from_float(np.nan), "^value: NaN is not a number$"),
        (lambda: abut.Pose([0, np.inf, 0]), "^position: inf"),
        (lambda: abut.Pose(quat_wxyz=[1, 0, 0, 0], quat_xyzw=[0, 0, 0, 1]), "quat_xyzw"),
        (lambda: abut.pose_rows(np.zeros((2, 3)), np.ones((3, 4))), "quat_wxyz: has 3 rows"),
        (lambda: abut.Mesh(np.eye(3), [[0, 1, 3]]), r"faces\[0\]: uses vertex 3"),
        (lambda: abut.Mesh(np.eye(3), [[0, 1, 2], [0, -1, 2]]), r"faces\[1\]: uses vertex -1"),
        (lambda: abut.Mesh(np.eye(3), [[0, 1, 2**32 + 2]]), r"faces\[0\]"),
        (lambda: abut.Mesh(np.eye(3), [[0, 1, 1.5]]), r"faces\[0\]"),
        (lambda: abut.Mesh(np.eye(3), [[0, 1, 2, 0]]), "faces: must have shape"),
        (lambda: abut.Mesh(np.eye(3), []), "faces: there are none"),
        (lambda: abut.Mesh(np.eye(3)), "vertices: must come with faces"),
        (lambda: abut.Mesh(np.eye(3) * np.nan, [[0, 1, 2]]), r"vertices\[0\]"),
        (lambda: abut.Mesh(CUBE_MESH, scale=0), "scale"),
        (lambda: CUBE_MESH.moved(random_poses(2)), "pose: must be one pose"),
        (lambda: abut.Mesh(np.zeros((0, 3, 3))), "vertices: there are none"),
        (lambda: abut.Motion(random_poses(2), random_poses(3)), "end: has 3 rows"),
        (lambda: abut.distance(SQUARE, SQUARE, np.eye(3)), "pose_a: looks like one matrix"),
        (lambda: abut.Curve([]), "loops"),
        (lambda: abut.Curve(np.zeros((4, 3))), r"loops\[0\]"),
        (lambda: abut.distance(SQUARE, SQUARE, np.eye(4)), "pose_a: must be a Pose2"),
        (lambda: abut.locate(CUBE, [[0, 0, 0], [0, np.nan, 0]]), "point.*row 1"),
        (lambda: abut.cast_ray(CUBE_MESH, [0, 0, 0], [[1, 0, 0], [0, 0, 0]]), "direction.*row 1"),
        (lambda: abut.read_mesh("a\0b"), "path"),
    ],
)
def test_a_bad_value_is_named(call, message):
    with pytest.raises(abut.InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: abut.manifold(CUBE, CUBE_MESH), "b: must be a Shape, not Mesh.*abut.proximity"),
        (lambda: abut.proximity(None, CUBE), "a: must be a Mesh or a Shape, not None"),
        (
            lambda: abut.proximity(CUBE, abut.fixed.Point()),
            "b: must be a Mesh or a Shape, not fixed.Point",
        ),
        (lambda: abut.proximity(CUBE, CUBE, abut.fixed.Pose()), "pose_a: .*not fixed.Pose"),
        (lambda: abut.proximity(CUBE, CUBE, [abut.fixed.Pose()]), r"pose_a\[0\]: .*fixed.Pose"),
        (lambda: abut.proximity(CUBE, abut.Pose(), CUBE, abut.Pose()), "pose_a: .*come first"),
        (lambda: abut.distance(CUBE, abut.Pose(), CUBE_MESH), "pose_a: .*come first"),
        (lambda: abut.distance(SQUARE, abut.Pose2(), SQUARE), "pose_a: .*Pose2.*come first"),
        (lambda: abut.fixed.contact(RAW_POINT, None, RAW_POINT), "pose_a: .*come first"),
        (lambda: abut.fixed.contact(RAW_POINT, RAW_POINT, abut.Pose()), "a fixed.Pose, not Pose"),
        (lambda: abut.fixed.contact(RAW_POINT, CUBE), "b: must be a fixed.Shape, not Box"),
        (lambda: abut.convex_hull(np.eye(3)), r"abut.Hull\(points\)"),
        (lambda: abut.Pose() @ [1, 2, 3], "to_world"),
        (lambda: abut.proximity(CUBE, CUBE, pose_b="origin"), "pose_b: must be numeric, not str"),
        (lambda: abut.proximity(CUBE, CUBE, pose_b=[1j, 0, 0]), "pose_b: .*complex"),
        (lambda: abut.proximity(CUBE, CUBE, pose_b=[None, 0, 0]), "pose_b: .*None"),
        (lambda: abut.proximity(CUBE, CUBE, threads=1.5), "threads: must be an integer"),
        (lambda: abut.distance("part.stl", CUBE), "a: .*read_mesh"),
        (lambda: abut.distance(CUBE_MESH, SQUARE), "b: must be a Mesh or a Shape, not Curve"),
        (lambda: abut.Mesh("part.stl"), "read_mesh"),
        (lambda: abut.Sphere(radius="1"), "radius: must be numeric"),
        (lambda: abut.Shape(), "such as Sphere"),
        (lambda: abut.read_mesh(3), "path"),
        (lambda: abut.first_contact(BALL, BALL, random_poses(2)), "motion_a: .*Motion"),
    ],
)
def test_a_wrong_type_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_objects_copy_their_arrays_and_cannot_be_changed():
    points = np.eye(3)
    hull, mesh = abut.Hull(points), abut.Mesh(points, [[0, 1, 2]])
    points[:] = 7
    for array in (hull.points, mesh.vertices):
        assert np.array_equal(array, np.eye(3))
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 2
    rows = random_poses(2)
    for array in (abut.distance(BALL, BALL, rows).distance, abut.Motion(rows, None).start):
        with pytest.raises(ValueError, match="read-only"):
            array *= 2
    for thing, name in ((BALL, "radius"), (mesh, "faces"), (abut.distance(BALL, BALL), "distance")):
        with pytest.raises(AttributeError):
            setattr(thing, name, 1)


def test_a_meshs_arrays_outlive_it():
    vertices = abut.tessellate(abut.Sphere(3), 256).vertices
    abut.tessellate(abut.Sphere(5), 256)
    assert np.linalg.norm(vertices, axis=1) == pytest.approx(3)


class OnlyDLPack:
    """An array of another library, which NumPy can read in no other way."""

    def __init__(self, values, dtype=None):
        self._array = np.array(values, dtype)

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


def test_arrays_come_through_dlpack():
    mesh = abut.Mesh(OnlyDLPack(CUBE_MESH.vertices, np.float32), OnlyDLPack(CUBE_MESH.faces))
    assert mesh == CUBE_MESH
    poses = abut.pose_rows(OnlyDLPack([[3, 0, 0], [0, 5, 0]]))
    assert abut.distance(mesh, mesh, OnlyDLPack(poses)).distance.tolist() == [1, 3]
    assert abut.Motion(None, OnlyDLPack(poses)) == abut.Motion(None, poses)
    assert abut.locate(mesh, OnlyDLPack([[0, 0, 0], [2, 0, 0]])).tolist() == ["inside", "outside"]
    assert abut.Sphere(OnlyDLPack(2.0)) == abut.Sphere(2)
    corners = [[0, 0], [1, 0], [0, 1]]
    for loops in (OnlyDLPack(corners), [OnlyDLPack(corners)], OnlyDLPack([corners])):
        assert abut.Curve(loops) == abut.Curve(corners)
    assert abut.fixed.add(OnlyDLPack([1, 2], np.uint64), 1).tolist() == [2, 3]


def test_an_array_that_dlpack_cannot_hand_over_is_refused():
    class Elsewhere(OnlyDLPack):
        def __dlpack__(self, **options):
            raise BufferError("it is on a GPU")

    with pytest.raises(abut.InvalidInput, match="points: cannot be read through DLPack: .* GPU"):
        abut.locate(CUBE_MESH, Elsewhere([0, 0, 0]))


WIDE_ONE = np.longdouble(1) + np.finfo(np.longdouble).eps
INEXACT = [2**53 + 1, np.int64(2**53 + 1), np.uint64(2**64 - 1), 3**50, Fraction(1, 3)]
INEXACT += [Decimal("0.1")] + [WIDE_ONE, np.longdouble(2) ** -1100] * (float(WIDE_ONE) == 1)


@pytest.mark.parametrize("number", INEXACT, ids=str)
def test_a_number_that_a_double_cannot_hold_is_refused(number):
    calls = {
        "radius": lambda: abut.Sphere(number),
        "limit": lambda: abut.closer_than(CUBE_MESH, CUBE_MESH, number),
        "pose_b": lambda: abut.distance(CUBE_MESH, CUBE_MESH, None, [0.5, number, 0]),
        "points": lambda: abut.locate(CUBE_MESH, np.full((9, 3), number)),
        "vertices": lambda: abut.Mesh([[0.5, 0, 0]] * 9 + [[0, 0, number]], [[0, 1, 9]]),
    }
    for name, call in calls.items():
        with pytest.raises(abut.InvalidInput, match=f"{name}: has .* a double cannot hold"):
            call()


@pytest.mark.parametrize(
    "number", [2**60, np.int64(2**60), np.longdouble(0.1), Fraction(3, 8), Decimal("0.25")], ids=str
)
def test_a_number_of_any_type_is_taken_if_a_double_holds_it(number):
    assert abut.Sphere(number).radius == number
    assert abut.Pose([0.5, number, 0]).position[1] == float(number)
