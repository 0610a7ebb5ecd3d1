import itertools
import pickle
import threading

import abut
import pytest
from support import BALL, CUBE, CUBE_MESH, EXAMPLES, plain, program_answers, random_poses


def row_of_three():
    scene = abut.Scene()
    scene.add("gone", BALL)
    scene.add("left", CUBE_MESH, group="frame")
    scene.add("middle", CUBE, [2, 0, 0], group="frame")
    scene.add("right", BALL, [4, 0, 0])
    scene.remove("gone")
    return scene


def test_bodies_go_by_their_names():
    scene = row_of_three()
    assert list(scene) == ["left", "middle", "right"] and len(scene) == 3 and "gone" not in scene
    assert scene.body("left") is CUBE_MESH and scene.group("middle") == "frame"
    assert scene.any_collision()
    pairs = scene.pairs_within(1)
    assert plain(pairs, ("a", "b", "relation", "clearance")) == {
        "a": ["left", "middle"],
        "b": ["middle", "right"],
        "relation": ["touching", "separated"],
        "clearance": [0, 0.5],
    }
    scene.exclude_groups("frame", "frame")
    assert not scene.any_collision() and scene.nearest_pair() == pairs[1]
    scene.exclude("right", "middle")
    scene.move("right", [9, 0, 0])
    assert scene.is_excluded("middle", "right") and scene.pose("right") == abut.Pose([9, 0, 0])
    assert (scene.nearest_pair().a, scene.nearest_pair().clearance) == ("left", 7.5)
    scene.remove("right")
    assert scene.nearest_pair() is None and pairs[1].b == "right"
    assert scene.nearest_pairs({"left": random_poses(2)}).a.tolist() == ["", ""]


def test_configurations_give_what_a_loop_over_pairs_gives():
    scene = row_of_three()
    paths = {"right": random_poses(200, 6, seed=1), "left": random_poses(200, 6, seed=2)}
    for step, found in enumerate(scene.nearest_pairs(paths | {"middle": [0, 1, 0]})):
        at = {name: path[step] for name, path in paths.items()} | {"middle": [0, 1, 0]}
        clearances = {
            (a, b): abut.separation(scene.body(a), scene.body(b), at[a], at[b]).clearance
            for a, b in itertools.combinations(scene, 2)
        }
        assert (found.a, found.b) == min(clearances, key=clearances.get)
        assert found.clearance == min(clearances.values())
    assert scene.pose("left") == abut.Pose()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda scene: scene.add("left", BALL), "name: .*already"),
        (lambda scene: scene.add("new", BALL, [0] * 7), "pose: quaternion"),
        (lambda scene: scene.move("gone", None), "no body called 'gone'"),
        (lambda scene: scene.exclude("left", "up"), "b: .*'up'"),
        (lambda scene: scene.nearest_pairs({"left": [[0] * 7] * 2}), r"poses\['left'\]\[0\]"),
        (
            lambda scene: scene.nearest_pairs({"left": random_poses(2), "right": random_poses(3)}),
            "2 for 'left' and 3 for 'right'",
        ),
    ],
)
def test_a_refusal_changes_nothing(change, message):
    scene = row_of_three()
    with pytest.raises(abut.InvalidInput, match=message):
        change(scene)
    assert scene.pairs_within(9) == row_of_three().pairs_within(9) and len(scene) == 3


def test_a_scene_file_gives_the_programs_pairs():
    path = EXAMPLES / "gearbox.json"
    (report,) = program_answers("clash", path, "--within", 10, "--json")
    file = abut.read_scene_file(path)
    names = file.scene.names
    assert [
        (pair.a, pair.b, pair.relation, pair.distance) for pair in file.scene.pairs_within(10)
    ] == [
        (names[pair["a"]], names[pair["b"]], pair["relation"], pair["distance"])
        for pair in report["pairs"]
    ]
    assert file.metres_per_unit == 0.001 and file.mesh_paths["gear"] == EXAMPLES / "gear.stl"
    assert file.scene.body("gear") == abut.read_mesh(EXAMPLES / "gear.stl")
    assert isinstance(file.scene.body("table"), abut.Box)


def test_a_query_is_safe_from_a_thread_that_changes_the_scene():
    scene, path = row_of_three(), random_poses(3000, 6)
    scene.exclude("left", "middle")
    expected = scene.nearest_pairs({"right": path})
    answers = []
    query = threading.Thread(target=lambda: answers.append(scene.nearest_pairs({"right": path})))
    query.start()
    for _ in range(100):
        scene.add("far", BALL, [1000, 0, 0])
        query.join(1e-4)
        scene.remove("far")
    query.join()
    assert answers == [expected]


def test_answers_and_pickles_stay_whole_while_a_thread_adds_and_removes():
    scene = abut.Scene()
    scene.add("still", BALL)

    def churn():
        for number in range(3000):
            scene.add(str(number), BALL)
            scene.remove(str(number))

    other = threading.Thread(target=churn)
    other.start()
    while other.is_alive():
        assert set(scene.pairs_within(1).a) <= {"still"}
        assert len(pickle.loads(pickle.dumps(scene))) in (1, 2)
    assert len(pickle.dumps(scene.pairs_within(1))) < 1000
