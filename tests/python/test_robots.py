"""Robots, their files, their examples and `abut robot`."""

import copy
import json
import os
import pickle
from pathlib import Path

import abut
import numpy as np
import pytest
from abut.robot import Obstacles, read_urdf
from support import CUBE_MESH, EXAMPLES, run_python

FOLDER = EXAMPLES / "robot"
ARM = read_urdf(FOLDER / "arm.urdf")
CELL = abut.read_scene(FOLDER / "cell.json")
BLOCKED = np.array([[-1.2, 0.7, 1.2, 0.02], [1.2, 0.7, 1.2, 0.02]])
BALL = '<collision><geometry><sphere radius="1"/></geometry></collision>'


def samples(count):
    return np.random.default_rng(0).uniform(ARM.lower, ARM.upper, (count, 4))


def joint(parent, child, kind="continuous", more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="to_{child}" type="{kind}">{ends}{more}</joint>'


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<robot name="r">{content}</robot>')
    return path


def test_link_poses_follow_the_joints():
    assert ARM.joint_names == ["waist", "shoulder", "elbow", "grip"]
    places = dict(zip(ARM.link_names, ARM.link_poses([np.pi / 2, np.pi / 2, 0, 0.01]), strict=True))
    assert places["left_finger"][:3] == pytest.approx([-0.022, 0.72, 0.2])
    assert places["right_finger"][:3] == pytest.approx([0.022, 0.72, 0.2])
    # Each finger's tip leans 12 mm inward from a mount that is 12 + 3 mm off the middle.
    pair, gradient = ARM.nearest_pair([0, 0, 0, 0.003])
    assert (pair.a, pair.b, pair.distance) == ("left_finger", "right_finger", pytest.approx(0.006))
    assert gradient == pytest.approx([0, 0, 0, 2])


def test_batches_and_pickles_give_the_single_answers():
    cloud = abut.PointCloud(np.random.default_rng(1).uniform(0.3, 0.6, (10, 10, 3)), 0.01)
    robot = ARM.with_attached("cup", abut.Sphere(0.02), "forearm", [0, 0, 0.45])
    scene = copy.copy(CELL)
    scene.add("camera", cloud, [0, 0, 0.1])
    among, q = Obstacles(scene), samples(40)
    robot_copy, among_copy = pickle.loads(pickle.dumps((robot, among)))
    assert robot_copy.collides(q, among_copy).tolist() == [robot.collides(x, among) for x in q]
    free = q[~robot.collides(q, among)]
    pairs, gradients = robot_copy.pairs_within(free, among_copy, 0.3)
    assert {"camera", "cup", "post"} <= {*pairs.b, *pairs.a}
    alone, slopes = robot.pairs_within(free[3], among, 0.3)
    assert np.array_equal(alone.distance, pairs.distance[pairs.configuration == 3])
    assert np.array_equal(slopes, gradients[pairs.configuration == 3])
    assert pickle.loads(pickle.dumps(pairs)) == pairs


def test_the_first_pickles_open():
    robot, among, check = pickle.loads((Path(__file__).parent / "pickles/robot-1.pkl").read_bytes())
    assert robot.check_path(BLOCKED, among).pair.b == check.pair.b == "post"


def test_a_scene_is_seen_as_it_is_now():
    scene, upright = abut.Scene(), [0, 0, 0, 0.02]
    scene.add("ball", abut.Sphere(0.1), [0, 0, 2])
    assert not ARM.collides(upright, scene)
    scene.move("ball", [0, 0, 0.5])
    assert ARM.collides(upright, scene)
    allowed = Obstacles(scene, touching=[("upper_arm", "ball"), ("forearm", "ball")])
    assert ARM.check_path(upright, pickle.loads(pickle.dumps(allowed))).outcome == "clear"


def test_a_path_gives_its_first_contact():
    found = ARM.check_path(BLOCKED, CELL)
    assert (found.outcome, found.segment, found.pair.b) == ("contact", 0, "post")
    assert 0 < found.pair.distance <= 1e-6
    around = ARM.read_waypoints(FOLDER / "path.csv")
    assert ARM.check_path(around, CELL).outcome == "clear"
    assert ARM.check_path(around, CELL, clearance=0.002).outcome == "contact_at_start"
    assert ARM.check_path(BLOCKED, CELL, max_steps=1).outcome == "undecided"


def test_clouds_and_voxels_against_bodies():
    cloud = abut.PointCloud([[np.nan, 0, 0], [3, 0, 0], [0, 2, 0]], radius=0.5)
    poses = abut.pose_rows([[0, 0, 0], [0, 0.5, 0]])
    assert abut.collides(CUBE_MESH, cloud, poses).tolist() == [False, True]
    nearest = abut.proximity(CUBE_MESH, cloud)
    assert (nearest.distance, nearest.facet_b) == (0.5, 2)
    mirrored = abut.proximity(cloud, CUBE_MESH)
    assert (mirrored.facet_a, mirrored.normal.tolist()) == (2, [0, 1, 0])
    assert abut.closer_than(cloud, CUBE_MESH, 0.6) and not abut.closer_than(cloud, CUBE_MESH, 0.5)
    grid = np.zeros((2, 3, 4), bool)
    grid[1, 2, 3] = True
    assert np.array_equal(abut.voxel_mesh(grid, (1, 0, 0), 2).bounds, [[2, 3, 5], [4, 5, 7]])


def test_a_cloud_in_files_and_scenes(tmp_path):
    header = "ply\nformat ascii 1.0\nelement vertex 3\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    (tmp_path / "scan.ply").write_text(header + "nan nan nan\n0 0 500\n3000 0 0\n")
    (tmp_path / "scan.xyz").write_text("0 0 0.5\n3 0 0\n")
    table = abut.read_cloud(tmp_path / "scan.xyz", 0.1)
    body = {"name": "scan", "cloud": "scan.ply", "radius": 0.1, "scale": 0.001}
    (tmp_path / "cell.json").write_text(json.dumps({"version": 1, "bodies": [body]}))
    scene = pickle.loads(pickle.dumps(abut.read_scene(tmp_path / "cell.json")))
    assert np.array_equal(scene.body("scan").points[1:], table.points)
    assert np.allclose(abut.bounds(scene.body("scan")), [[-0.1, -0.1, -0.1], [3.1, 0.1, 0.6]])
    assert ARM.collides(ARM.rest, scene)
    assert abut.cast_ray(table, [5, 0, 0], [-1, 0, 0]).facet == 1
    assert abut.tessellate(table).is_closed
    held = ARM.with_attached("scan", table, "forearm")
    assert pickle.loads(pickle.dumps(held)).parts["scan"][0][0] == table
    with pytest.raises(abut.InvalidInput, match="point cloud, which the simulator"):
        abut.sim.World().add(table)


def test_default_pairs_and_an_srdf(tmp_path):
    links = "".join(f'<link name="{name}">{BALL}</link>' for name in "abcd") + '<link name="e"/>'
    slide = '<limit lower="0" upper="9" effort="1" velocity="1"/>'
    chain = (
        joint("a", "e") + joint("e", "b") + joint("b", "c") + joint("c", "d", "prismatic", slide)
    )
    urdf = write(tmp_path / "r.urdf", links + chain)
    robot = read_urdf(urdf)
    assert (robot.always_touching, robot.checked_pairs) == ([("a", "c")], [("a", "d"), ("b", "d")])
    assert robot.colliding_pairs(robot.rest) == robot.checked_pairs
    assert robot.without_pairs([("d", "a")]).checked_pairs == [("b", "d")]
    # Within this range d leaves the others in a fifth of the samples.
    tight = read_urdf(write(tmp_path / "t.urdf", links + chain.replace('"9"', '"2.5"')))
    assert (len(tight.always_touching), tight.checked_pairs) == (3, [])
    srdf = write(tmp_path / "r.srdf", '<disable_collisions link1="d" link2="a"/>')
    assert len(read_urdf(urdf, srdf=srdf).checked_pairs) == 5


def test_a_floating_joint_has_six_values(tmp_path):
    content = '<link name="a"/><link name="b"/>' + joint("a", "b", "floating")
    robot = read_urdf(write(tmp_path / "r.urdf", content))
    pose = robot.link_poses([1, 2, 3, np.pi, 0, 0])[robot.link_names.index("b")]
    assert pose == pytest.approx([1, 2, 3, 0, 0, 0, 1])


def test_packages_are_found_and_visuals_are_not_needed(tmp_path):
    geometry = '<geometry><mesh filename="package://robot/finger.obj"/></geometry>'
    content = f'<link name="a"><visual/><collision>{geometry}</collision></link>'
    urdf = write(tmp_path / "checkout/urdf/r.urdf", content)
    for folder in (FOLDER, EXAMPLES):
        assert len(read_urdf(urdf, package_dirs=[folder]).parts["a"]) == 1
    (tmp_path / "checkout/package.xml").write_text("<package><name>robot</name></package>")
    (tmp_path / "checkout/finger.obj").symlink_to(FOLDER / "finger.obj")
    assert len(read_urdf(urdf).parts["a"]) == 1


@pytest.mark.parametrize(
    ("geometry", "cause"),
    [
        ('<capsule radius="1" length="1"/>', "capsule"),
        ('<sphere radius="1,5"/>', "1,5"),
        ('<sphere radius="-1"/>', "radius"),
        ('<sphere radius="${r}"/>', "xacro"),
        ('<sphere radius="1"/><sphere radius="2"/>', "exactly one"),
        ('<mesh filename="gone.stl"/>', "gone.stl"),
        ('<mesh filename="package://gone/a.stl"/>', "gone"),
    ],
)
def test_a_lost_collision_element_names_its_link(tmp_path, capfd, geometry, cause):
    lost = f"<collision><geometry>{geometry}</geometry></collision>"
    content = f'<link name="wrist">{BALL}{lost}</link>'
    with pytest.raises(abut.FileError) as caught:
        read_urdf(write(tmp_path / "r.urdf", content))
    assert "wrist" in caught.value.cause and cause in caught.value.cause
    assert capfd.readouterr() == ("", "")


def test_a_configuration_of_the_wrong_length_lists_the_joints():
    with pytest.raises(abut.InvalidInput, match="waist, shoulder, elbow, grip"):
        ARM.collides(np.zeros(8))


def run_command(path):
    words = FOLDER / "arm.urdf", "--scene", FOLDER / "cell.json", "--path", path, "--json"
    run = run_python("-m", "abut", "robot", *words)
    return run.returncode, json.loads(run.stdout) if run.stdout else run.stderr


def test_the_program_draws_a_clash_with_a_cloud(tmp_path):
    (tmp_path / "scan.xyz").write_text("0 0 1\n3 0 0\n")
    ball = {"shape": {"type": "sphere", "radius": 1}}
    scene = {"version": 1, "bodies": [{"cloud": "scan.xyz", "radius": 0.25}, ball]}
    (tmp_path / "s.json").write_text(json.dumps(scene))
    words = "s.json", "--json", "--exit", "--export", "s.glb", "--html", "s.html"
    run = run_python("-m", "abut", "clash", *words, cwd=tmp_path)
    (pair,) = json.loads(run.stdout)["pairs"]
    assert pair["intrusion"] == pytest.approx(0.25, rel=1e-3)
    assert (tmp_path / "s.glb").exists() and (tmp_path / "s.html").exists()


def test_the_command_judges_paths(tmp_path):
    path = tmp_path / "path.csv"
    path.write_text(run_python(FOLDER / "plan.py").stdout)
    status, report = run_command(path)
    assert (status, report["outcome"], report["nearest"]["distance"] > 0) == (0, "clear", True)
    path.write_text("time;grip;elbow;shoulder;waist\n0;0,02;1,2;0,7;-1,2\n1;0,02;1,2;0,7;1,2\n")
    status, report = run_command(path)
    assert (status, report["time"]) == (1, ARM.check_path(BLOCKED, CELL).time)
    path.write_text("90 0 0 0.02\n")
    status, report = run_command(path)
    assert (status, report["outcome"], report["beyond_limits"][0]["joint"]) == (1, "clear", "waist")
    path.write_text("0,0,0\n")
    status, message = run_command(path)
    assert status == 2 and "line 1" in message and "waist,shoulder,elbow,grip" in message


def test_the_examples(tmp_path):
    run = run_python(FOLDER / "optimise.py")
    assert run.returncode == 0 and run.stdout.startswith("straight: contact;"), run
    plot = tmp_path / "plot.png"
    run = run_python(FOLDER / "clearance.py", plot, env=os.environ | {"MPLBACKEND": "agg"})
    assert "1.000 mm, of base and table" in run.stdout and plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif("ABUT_ROBOTS" not in os.environ, reason="ABUT_ROBOTS is not example-robot-data")
def test_the_robots_of_example_robot_data():
    generator, refused = np.random.default_rng(0), set()
    files = sorted(Path(os.environ["ABUT_ROBOTS"]).rglob("*.urdf"))
    for urdf in files:
        try:
            robot = read_urdf(urdf)
        except abut.FileError:
            refused.add(urdf.name)
            continue
        if not robot.joint_names:
            continue
        rows = generator.normal(0, 0.3, (2, len(robot.joint_names)))
        start, end = np.clip(rows, robot.lower, robot.upper)
        found = robot.check_path([start, end])
        if found.outcome != "contact_at_start":
            assert not robot.collides(np.linspace(start, start + found.time * (end - start))).any()
    # These have a joint that mimics none, a joint without its child, and no robot at all.
    assert len(files) > 60 and refused <= {"alex_psyonic_hands.urdf", "falcon.urdf", "ur3.urdf"}


@pytest.mark.skipif("ABUT_ROBOTS" not in os.environ, reason="ABUT_ROBOTS is not example-robot-data")
def test_the_depth_of_a_link_with_nearly_coplanar_facets():
    folder = Path(os.environ["ABUT_ROBOTS"], "robots/panda_description/meshes/collision")
    link, shelf = abut.read_mesh(folder / "link5.stl"), abut.Box(half_extents=[0.6, 0.5, 0.02])
    at = [0.5490368513308476, -0.4249320705559366, 0.18706233626963537]
    at += [-0.19203141064116502, -1.093247089560173, 1.218574490886124, -1.1327007321693565]
    shelf_at = [0.5896088862799895, -1.012333107355894, 0.2179866994332423]
    shelf_at += [0.8521017127688338, 0, 0, -0.5233762232815127]
    of_hull = abut.proximity(abut.convex_hull(link), shelf, at, shelf_at).distance
    assert abut.proximity(link, shelf, at, shelf_at).distance == pytest.approx(of_hull, abs=1e-4)
