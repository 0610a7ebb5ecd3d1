"""Batches: the bits of single calls, like arrays, off the interpreter's lock, interruptible."""

import multiprocessing
import signal
import threading
import time

import abut
import numpy as np
import pytest
from support import BALL, CUBE, CUBE_MESH, DRUM, random_poses, run_python

PATCH = abut.FlatPatch([[[-2, 0, -2], [2, 0, -2], [2, 0, 2]], [[-2, 0, -2], [2, 0, 2], [-2, 0, 2]]])
ROUND_MESH = abut.tessellate(DRUM, 16)

QUERIES = [
    (abut.proximity, CUBE, DRUM),
    (abut.nearest_points, CUBE, DRUM),
    (abut.distance_gradient, CUBE, DRUM),
    (abut.manifold, CUBE, DRUM),
    (abut.patch_contact, DRUM, PATCH),
    (abut.gjk_distance, abut.Ellipsoid([1, 2, 0.5]), DRUM),
    (abut.distance, CUBE_MESH, ROUND_MESH),
    (abut.distance, CUBE_MESH, DRUM),
    (abut.distance_below, CUBE_MESH, ROUND_MESH, 0.5),
    (abut.brute_force_distance, CUBE_MESH, CUBE_MESH),
    (abut.separation_within, CUBE_MESH, DRUM, 0.5),
    (abut.intersects, CUBE, DRUM),
    (abut.intersects, CUBE_MESH, ROUND_MESH),
    (abut.closer_than, CUBE, DRUM, -0.1),
    (abut.closer_than, CUBE_MESH, ROUND_MESH, 0.5),
    (abut.closer_than, DRUM, CUBE_MESH, 0.5),
    (abut.collides, CUBE_MESH, DRUM),
    (abut.only_grazes, CUBE_MESH, DRUM, 0.5),
]


@pytest.mark.parametrize("case", QUERIES, ids=lambda case: case[0].__name__)
def test_a_batch_is_the_single_answers_on_any_number_of_threads(case):
    query, *things = case
    poses_a, poses_b = random_poses(300, 1, seed=1), random_poses(300, 2, seed=2)
    singles = [query(*things, p, q) for p, q in zip(poses_a, poses_b, strict=True)]
    assert len(set(map(repr, singles))) > 1
    for threads in (1, 2, None):
        assert list(query(*things, poses_a, poses_b, threads=threads)) == singles
    assert query(*things, poses_a[0], poses_b)[0] == singles[0]


@pytest.mark.parametrize("case", QUERIES[:11], ids=lambda case: case[0].__name__)
def test_a_batchs_fields_are_the_columns_of_its_rows(case):
    query, *things = case
    batch = query(*things, random_poses(30, 2))
    rows = [row for row in batch if row is not None]
    assert len(rows[0]._data) == type(batch)._size
    for name, column in batch.as_dict().items():
        if isinstance(column, np.ndarray):
            assert np.array_equal(column[batch.found], [getattr(row, name) for row in rows])


def test_a_batch_is_indexed_like_an_array():
    batch = abut.proximity(CUBE, BALL, pose_b=abut.pose_rows([[x, 0, 0] for x in (1, 1.5, 2, 4)]))
    assert batch.distance.tolist() == [-0.5, 0, 0.5, 2.5]
    assert batch.relation.tolist() == ["overlapping", "touching", "separated", "separated"]
    assert batch[-1].distance == batch[batch.distance.argmax()].distance == 2.5
    assert batch[::-2].distance.tolist() == [2.5, 0]
    assert batch[batch.relation == abut.Relation.SEPARATED].normal.tolist() == [[-1, 0, 0]] * 2
    assert batch[[2, 0]].feature_a.kind.tolist() == ["face", "face"]
    assert not batch[batch.distance > 9] and batch[0] and batch != batch[::-1]
    assert repr(batch[:1]).startswith("<1 x Proximity: relation=['overlapping'], distance=[-0.5]")
    with pytest.raises(IndexError):
        batch[4]
    with pytest.raises(IndexError):
        batch[0, 1]
    with pytest.raises(TypeError, match="one answer"):
        len(batch[0])


def test_rows_without_an_answer_are_marked():
    poses = abut.pose_rows([[3, 0, 0], [9, 0, 0]])
    batch = abut.distance_below(CUBE_MESH, CUBE_MESH, 2, pose_b=poses)
    assert batch.found.tolist() == [True, False]
    assert batch.distance[0] == 1 and np.isnan(batch.distance[1]) and batch[1] is None
    assert batch[batch.found].distance.tolist() == [1]
    apart = abut.separation_within(CUBE_MESH, CUBE, 2, pose_b=poses)
    assert apart.relation.tolist() == ["separated", ""]


class Stop(Exception):
    pass


def endless_batch(threads):
    """Hours of work."""
    ball = abut.tessellate(BALL, 128)
    abut.distance(ball, abut.Mesh(ball, scale=2), random_poses(10**6, 1e-3), threads=threads)


def endless_sweep():
    """A ball turns in a cavity that it nearly touches, which takes very many steps."""
    ball = abut.tessellate(BALL, 128)
    turn = abut.Motion(abut.Pose(), abut.Pose([0, 0, 0], [0.1, 1, 2, 3]))
    corners = ball.vertices[ball.faces]
    vertices = np.concatenate([corners[:, ::-1] * 1.001, corners * 2]).reshape(-1, 3)
    shell = abut.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
    abut.first_contact(ball, shell, turn, max_steps=2**32 - 1)


def endless_loop():
    ball = abut.tessellate(BALL, 512)
    abut.brute_force_distance(ball, abut.Mesh(ball, scale=9))


def test_a_signal_ends_a_query_that_keeps_the_interpreters_lock():
    """The shortest gap between circles about one centre takes seconds to find."""
    script = """if True:
        import abut, numpy as np, signal, time
        angles = np.linspace(0, 2 * np.pi, 500_000)
        inner, outer = (abut.Curve(r * np.c_[np.cos(angles), np.sin(angles)]) for r in (1, 2))
        start = time.process_time()
        signal.signal(signal.SIGPROF, lambda *_: exit(time.process_time() > start + 1))
        signal.setitimer(signal.ITIMER_PROF, 0.1)
        abut.distance(inner, outer)
        exit("it ended by itself")
    """
    run = run_python("-c", script)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize(
    ("work", "query"),
    [
        (lambda: endless_batch(1), "distance"),
        (lambda: endless_batch(None), "distance"),
        (endless_sweep, "first_contact"),
        (endless_loop, "brute_force_distance"),
    ],
)
def test_a_signal_ends_long_work_and_other_threads_run_meanwhile(work, query):
    def stop(*_):
        raise Stop

    def signal_later():
        # This needs the interpreter's lock many times, long after the batch has begun.
        start = time.process_time()
        while time.process_time() < start + 0.5:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGUSR1)

    previous = signal.signal(signal.SIGUSR1, stop)
    other = threading.Thread(target=signal_later)
    with pytest.raises(Stop) as caught:
        other.start()
        work()
    other.join()
    signal.signal(signal.SIGUSR1, previous)
    assert caught.traceback[-2].name == query
    assert abut.proximity(CUBE, BALL, pose_b=random_poses(5)).is_batch


@pytest.mark.parametrize(
    "call",
    [
        "abut.distance(mesh, mesh)",
        "abut.intersects(mesh, mesh)",
        "abut.proximity(ball, ball, [abut.Pose()] * 1000)",
        "abut.gjk_distance(lambda direction: direction, ball, pose_b=[abut.Pose()] * 9)",
    ],
)
def test_the_interpreter_can_exit_while_a_daemon_thread_queries(call):
    script = f"""if True:
        import abut, threading, time
        ball = abut.Sphere(1)
        mesh = abut.tessellate(ball)
        def work():
            while True:
                {call}
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
    """
    run = run_python("-c", script)
    assert (run.returncode, run.stderr) == (0, "")


def total_distance(seed):
    return abut.distance(CUBE_MESH, ROUND_MESH, random_poses(500, seed=seed)).distance.sum()


def test_no_thread_of_abuts_is_running_at_a_fork():
    script = """if True:
        import abut, os
        def threads():
            return len(os.listdir("/proc/self/task"))
        def work():
            abut.proximity(abut.Sphere(1), abut.Sphere(1), [abut.Pose()] * 1000)
            return threads()
        pid = os.fork()  # This ends any threads of NumPy's too.
        if pid == 0:
            work()
            if os.fork() == 0:
                print(work() > 1 or len(os.sched_getaffinity(0)) == 1, flush=True)
            else:
                os.wait()
                print(threads())
        else:
            os.wait()
    """
    run = run_python("-c", script)
    assert (run.stdout.split(), run.stderr) == (["True", "1"], "")


def test_a_forked_process_runs_batches():
    expected = [total_distance(seed) for seed in (1, 2)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(total_distance, (1, 2)).get(120) == expected


def test_exact_queries_run_on_a_small_stack():
    """Each is a tie, which only the exact stage decides."""
    script = """if True:
        import abut, threading
        from abut import fixed
        def work():
            cone = fixed.Cone(fixed.ONE, fixed.ONE)
            poses = [fixed.Pose([2 * fixed.ONE, 0, 0])] * 40
            print(*set(fixed.manifold(cone, cone, poses).primary.relation))
            print(abut.proximity(abut.Cone(1, 1), abut.Cone(1, 1), [2, 0, 0]).relation)
        threading.stack_size(512 << 10)
        threading.Thread(target=work).start()
    """
    run = run_python("-c", script)
    assert (run.returncode, run.stdout.split()) == (0, ["touching", "touching"])
