"""Pickles are a stored format. `python test_pickles.py FILE` writes a sample of today's."""

import copy
import pickle
import pickletools
import sys
from pathlib import Path

import abut
import numpy as np
import pytest
from abut import fixed
from abut._answers import CONVEX_RELATIONS
from abut._pickling import _CLASSES
from abut._result import Choice, Index, Nested, Real, Vector
from support import BALL, CUBE, CUBE_MESH, DRUM, EXAMPLES, KEYWORDS, SQUARE, random_poses

# Each was written by the release that brought its version, and never changes.
SAMPLES = sorted(Path(__file__).parent.glob("pickles/*.pickle"))
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
MESH = abut.Mesh(CORNERS, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
ROWS = abut.pose_rows([[2, 0, 0], [9, 0, 0]])


def make_scene():
    scene = abut.Scene()
    scene.add("gone", BALL)
    for x, name in enumerate("abcd"):
        scene.add(name, MESH if x < 3 else DRUM, [2 * x, 0, 0], group="pair" if x < 2 else "")
    scene.exclude("gone", "a")
    scene.exclude("c", "d")
    scene.exclude_groups("pair", "pair")
    scene.exclude_groups("later", "pair")
    scene.remove("gone")
    return scene


def make_values():
    values = {name: getattr(abut, name)(**fields) for name, fields in KEYWORDS.items()}
    values |= {f"fixed.{name}": getattr(fixed, name)(**KEYWORDS[name]) for name in KEYWORDS}
    return values | {
        "half-space": abut.HalfSpace([0, 0, 1]),
        "ellipsoid": abut.Ellipsoid([1, 2, 3]),
        "line": abut.Line([1, 2, 3], [0, 1, 0]),
        "ray": abut.Ray([1, 2, 3], [0, 1, 0]),
        "tetrahedron": abut.Tetrahedron(CORNERS),
        "patch": abut.FlatPatch([CORNERS[:3]]),
        "fixed patch": fixed.FlatPatch([CORNERS[:3]]),
        "pose": abut.Pose([0.1, 2, 3], [4, 1, 2, 3]),
        "plane pose": abut.Pose2([1, 2], 0.3),
        "fixed pose": fixed.Pose([fixed.MAX, 2, 3], [4, 1, 2, 3]),
        "motion": abut.Motion([1, 2, 3], ROWS),
        "mesh": MESH,
        "curve": abut.Curve([SQUARE.loops[0], [[3, 3], [4, 5]]], [True, False]),
        "relation": abut.Relation.TOUCHING,
        "proximity": abut.proximity(BALL, BALL, pose_b=[2, 0, 0]),
        "batch": abut.distance_below(MESH, MESH, 2, pose_b=ROWS),
        "manifolds": abut.manifold(BALL, BALL, pose_b=ROWS),
        "crossing": abut.crossing(abut.Ray([0, 0, 0], [1, 0, 0]), BALL),
        "pair": make_scene().nearest_pair(),
        "fixed mesh": fixed.Mesh.from_mesh(MESH),
        "fixed ray hit": fixed.cast_ray(fixed.Sphere(4), [9, 0, 0], [-1, 0, 0]),
        "contact": fixed.contact(fixed.Sphere(4), fixed.Sphere(4), [6, 0, 0]),
    }


def check(stored):
    expected = make_values()
    # A pair has since gained the features of its witnesses, which no other field tells.
    pair, fields = stored["values"].pop("pair"), expected["pair"].as_dict()
    del fields["proximity"]
    assert holds(pair, {name: np.asarray(value).tolist() for name, value in fields.items()})
    assert stored["values"] == {name: expected[name] for name in stored["values"]}
    scene = stored["scene"]
    assert scene.names == list("abcd") and scene.body("a") is scene.body("b")
    assert scene.pairs_within(99) == make_scene().pairs_within(99)
    assert len(scene.pairs_within(99)) == 4
    scene.add("e", BALL, group="later")
    assert scene.is_excluded("a", "e") and not scene.is_excluded("c", "e")


def sample(protocol=4):
    return pickle.dumps({"values": make_values(), "scene": make_scene()}, protocol)


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_everything_comes_back(protocol):
    check(pickle.loads(sample(protocol)))


def test_the_stored_samples_open():
    assert SAMPLES
    for path in SAMPLES:
        check(pickle.loads(path.read_bytes()))


def holds(answer, fields):
    """Whether the answer has these fields, as plain values. It may have gained others."""
    if isinstance(fields, dict):
        return all(holds(getattr(answer, name), value) for name, value in fields.items())
    return repr(None if answer is None else np.asarray(answer).tolist()) == repr(fields)


def test_every_kind_of_answer_of_version_1_opens_whole():
    """The sample has each answer beside what its fields read when it was written."""
    stored = pickle.loads((Path(__file__).parent / "pickles/answers-1.pkl").read_bytes())
    assert len(stored) == 36
    for name, (answer, fields) in stored.items():
        assert holds(answer, fields), name
        assert holds(pickle.loads(pickle.dumps(answer)), fields), name


class Gap(abut.Result):
    size = Real("")
    side = Choice("", CONVEX_RELATIONS).if_not_stored(lambda old: "touching")


class LaterProximity(abut.Result):
    """With fields that are new, moved, gone or narrower, and with its choices in another order."""

    facet = Index("", np.uint32).if_not_stored(lambda old: 7)
    normal = Vector("")
    gap = Nested("", Gap).if_not_stored(lambda old: {"size": np.maximum(old["distance"], 0)})
    relation = Choice("", CONVEX_RELATIONS[::-1])


def test_a_pickle_outlives_a_change_of_the_struct(monkeypatch):
    stored = pickle.dumps(abut.proximity(BALL, BALL, abut.pose_rows([[0.5, 0, 0], [0, 3, 0]])))
    monkeypatch.setitem(_CLASSES, "Proximity", LaterProximity)
    assert holds(
        pickle.loads(stored),
        {
            "facet": [7, 7],
            "normal": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            "gap": {"size": [0.0, 2.0], "side": ["touching", "touching"]},
            "relation": ["overlapping", "separated"],
        },
    )


def test_a_pickle_names_nothing_that_may_move():
    texts = {text for _, text, _ in pickletools.genops(sample()) if isinstance(text, str)}
    assert {text for text in texts if text.startswith(("abut", "numpy"))} == {
        "abut",
        "abut._pickling",
    }


def test_copies_answer_with_the_same_bits():
    things = (abut.read_mesh(EXAMPLES / "gear.stl"), CUBE_MESH), (DRUM, CUBE)
    for pair, poses in zip(things, (random_poses(20, 50), random_poses(20)), strict=True):
        assert abut.distance(*pickle.loads(pickle.dumps(pair)), poses) == abut.distance(
            *pair, poses
        )
    scene = abut.read_scene(EXAMPLES / "gearbox.json")
    twin = copy.deepcopy(scene)
    assert twin.pairs_within(1000) == scene.pairs_within(1000)
    twin.remove("gear")
    assert "gear" in scene
    assert isinstance(pickle.loads(pickle.dumps(abut.WarmStart())), abut.WarmStart)


class Cell(abut.Scene):
    pass


class Pin(abut.Cylinder):
    def __init__(self, size):
        super().__init__(size, 4 * size)
        self.size = size


def test_a_subclass_stays_one():
    cell = Cell()
    cell.operator = "night shift"
    cell.add("pin", Pin(2))
    twin = pickle.loads(pickle.dumps(cell))
    assert (type(twin), twin.operator) == (Cell, "night shift")
    assert (type(twin.body("pin")), twin.body("pin").size, twin.body("pin").height) == (Pin, 2, 8)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda kind, version, state: (kind, version + 1, state), r"version \d.*upgrade abut"),
        (lambda kind, version, state: ("Torus", 1, state), "Torus.*upgrade abut"),
        (lambda kind, version, state: (kind, version, {}), "damaged"),
        (lambda kind, version, state: (kind, 1, dict.fromkeys(state, b"\xff" * 24)), "damaged"),
    ],
)
@pytest.mark.parametrize(
    "thing",
    [MESH, CUBE, SQUARE, abut.Pose(), abut.Pose2(), fixed.Pose(), make_scene()]
    + [abut.proximity(BALL, BALL)],
)
def test_a_newer_or_damaged_pickle_is_refused(thing, change, message):
    restore, arguments = thing.__reduce__()
    with pytest.raises(abut.InvalidInput, match=message):
        restore(*change(*arguments))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(sample())
