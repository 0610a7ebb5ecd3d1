"""Work on a local Dask cluster of two processes."""

import collections
import functools
import os
import signal

import abut
import distributed
import numpy as np
import psutil
import pytest
from abut import cluster, fixed
from support import BALL, CUBE, CUBE_MESH, DRUM, EXAMPLES, SQUARE, random_poses


@pytest.fixture(scope="module")
def client():
    with cluster.local_client(2) as client:
        yield client


class MeshLog(distributed.WorkerPlugin):
    """Notes each mesh that a worker receives."""

    def __init__(self, path):
        self.path = path

    def setup(self, worker):
        restore = abut.Mesh._from_state

        def noted(state):
            with open(self.path, "a") as log:
                print(os.getpid(), len(state["faces"]), file=log)
            return restore(state)

        abut.Mesh._from_state = noted


def distance_or_death(marker, fatal_x, a, b, pose_b, threads):
    """The first worker that meets one pose is killed."""
    if fatal_x in pose_b[:, 0] and not marker.exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return abut.distance(a, b, pose_b=pose_b, threads=threads)


def test_it_listens_on_the_loopback_only(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("query", "a", "b", "arguments"),
    [
        (abut.proximity, CUBE, DRUM, {"pose_a": [0, 1, 0], "pose_b": random_poses(100)}),
        (abut.proximity, CUBE, DRUM, {"pose_a": random_poses(1), "pose_b": random_poses(0)}),
        (abut.proximity, CUBE, DRUM, {}),
        (abut.closer_than, CUBE, DRUM, {"limit": 1, "pose_a": random_poses(100).tolist()}),
        (abut.distance_below, CUBE_MESH, CUBE_MESH, {"cutoff": 1, "pose_a": random_poses(100)}),
        (abut.distance, SQUARE, SQUARE, {"pose_b": random_poses(100)[:, :3]}),
        (abut.first_contact, CUBE, BALL, {"motion_b": abut.Motion(random_poses(100), [4, 0, 0])}),
        (
            fixed.contact,
            fixed.Sphere(9),
            fixed.Sphere(9),
            {"pose_a": [fixed.Pose([x, 0, 0]) for x in range(50)]},
        ),
    ],
)
def test_any_query_gives_the_serial_answer(client, query, a, b, arguments):
    found = cluster.map_poses(client, query, a, b, chunk_size=33, **arguments)
    expected = query(a, b, **arguments)
    assert np.array_equal(found, expected) if isinstance(found, np.ndarray) else found == expected


def test_a_bad_pose_is_named_by_its_row_in_the_whole(client):
    poses = random_poses(100)
    poses[77, 3:] = 0
    with pytest.raises(abut.InvalidInput, match=r"pose_b\[77\]"):
        cluster.map_poses(client, abut.proximity, CUBE, DRUM, pose_b=poses, chunk_size=10)
    plane = np.where(np.arange(100)[:, np.newaxis] == 77, np.nan, poses[:, :3])
    with pytest.raises(abut.InvalidInput, match=r"pose_b\[7\].*from row 70"):
        cluster.map_poses(client, abut.distance, SQUARE, SQUARE, pose_b=plane, chunk_size=10)
    with pytest.raises(abut.InvalidInput, match="pose_b: has 3 rows"):
        cluster.map_poses(client, abut.proximity, CUBE, DRUM, pose_a=poses[:2], pose_b=poses[:3])


def test_a_million_poses_survive_a_killed_worker_and_each_mesh_is_sent_once(client, tmp_path):
    a, b = (
        abut.tessellate(shape, 4) for shape in (abut.Cone(1, 2), abut.Hull([*np.eye(3), [0] * 3]))
    )
    poses = random_poses(1_000_000)
    client.register_plugin(MeshLog(tmp_path / "log"))
    query = functools.partial(distance_or_death, tmp_path / "killed", poses[300_000, 0])

    found = cluster.map_poses(client, query, a, b, pose_b=poses)

    assert found._state() == abut.distance(a, b, pose_b=poses, threads=1)._state()
    arrivals = collections.Counter((tmp_path / "log").read_text().splitlines())
    workers = collections.Counter(line.split()[0] for line in arrivals)
    assert set(arrivals.values()) == {1} and set(workers.values()) == {2}
    assert (tmp_path / "killed").read_text() in workers and len(workers) >= 2


def test_a_robots_batches_have_the_same_bits(client):
    robot = abut.robot.read_urdf(EXAMPLES / "robot/arm.urdf")
    scene = abut.read_scene(EXAMPLES / "robot/cell.json")
    q = np.random.default_rng(0).uniform(robot.lower, robot.upper, (50, 4))
    hits = cluster.map_configurations(client, robot.collides, q, scene)
    assert np.array_equal(hits, robot.collides(q, scene))
    shared = cluster.map_configurations(client, robot.pairs_within, q[~hits], scene, margin=0.1)
    pairs, gradients = robot.pairs_within(q[~hits], scene, 0.1)
    assert shared[0] == pairs and np.array_equal(shared[1], gradients)
