"""The simulator."""

import itertools
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import abut
import numpy as np
import pytest
from abut import sim
from support import BALL, CUBE, CUBE_MESH, EXAMPLES, program_answers

# Written by the first release that had worlds, from `dropped_ball` after 20 steps.
SAMPLE = Path(__file__).parent / "pickles" / "world-1.pkl"


def dropped_ball(floor=CUBE_MESH, **properties):
    world = sim.World(gravity=[0, -10, 0], time_step=0.01)
    world.add(floor, [0, -1, 0], motion="static", name="floor")
    return world, world.add(BALL, [0, 5.5, 0], name="ball", **properties)


def test_free_fall_then_an_impact_then_rest():
    world, ball = dropped_ball(mass=2)
    assert not world.step(50)
    assert world.velocity(ball) == pytest.approx([0, -5, 0])
    assert world.pose(ball).position[1] == pytest.approx(5.5 - 10 * 0.01**2 * 50 * 51 / 2)
    assert (world.step_count, world.time) == (50, pytest.approx(0.5))

    events = world.step(60)
    impact = events[events.kind == sim.EventKind.IMPACT][0]
    assert (impact.a, impact.b, impact.time) == (0, ball, pytest.approx(1, abs=0.02))
    assert (impact.speed, impact.impulse) == pytest.approx((10, 20), abs=0.3)
    assert "contact_begun" in events.kind
    contacts = world.contacts
    assert contacts[0].normal == pytest.approx([0, -1, 0]) and 0 < contacts[0].distance < 0.005
    assert contacts.impulse.sum() == pytest.approx(2 * 10 * 0.01, rel=0.01)
    assert world.energy == pytest.approx(2 * 10 * 0.5, abs=0.1) and world.islands == [[ball]]

    world.step(100)
    assert world.is_asleep(ball) and world.states.asleep.tolist() == [False, True]
    world.wake(ball)
    assert not world.is_asleep(ball)


def test_what_is_set_can_be_read():
    world, ball = dropped_ball(CUBE, mass=4, drag=0.5, restitution=0.25, group="toys")
    world.set_properties(ball, friction=0.125, motion=sim.MotionType.COLLISION_FREE)
    world.set_velocity(ball, [1, 0, 0])
    world.apply_impulse(ball, [0, 0, 8])
    world.move(ball, abut.Pose([1, 2, 3], [1, 1, 0, 0]))
    world.set_settings(sleeping=False)
    world = world.copy()
    properties = world.properties(ball)
    assert properties._replace(velocity=None) == (
        "collision_free",
        4,
        None,
        0.5,
        0.25,
        0.125,
        False,
        "ball",
        "toys",
    )
    assert list(properties.velocity) == world.states.velocity[1].tolist() == [1, 0, 2]
    assert world.pose(ball) == abut.Pose([1, 2, 3], [1, 1, 0, 0])
    assert (list(world.settings.gravity), *world.settings[1:]) == (
        [0, -10, 0],
        0.01,
        0.005,
        False,
    )
    assert (world.body(0), world.body(ball)) == (CUBE, BALL)
    world.remove(0)
    assert world.ids == world.states.id.tolist() == [ball] and len(world) == 1


def test_a_rope_a_sensor_and_an_exclusion():
    world, ball = dropped_ball(group="toys")
    gate = world.add(CUBE, [0, 3, 0], motion="static", sensor=True)
    rope = world.add_constraint(0, ball, max_length=9, anchor_a=[0, 7, 0])
    assert world.constraints[rope].anchor_a.tolist() == [0, 7, 0]
    world.exclude(0, ball)
    world.exclude_groups("toys", "toys")
    events = world.step(300)
    assert [(event.kind, event.a) for event in events[events.a == gate]] == [
        ("sensor_entered", gate),
        ("sensor_left", gate),
    ]
    assert world.pose(ball).position[1] == pytest.approx(6 - 9, abs=0.01)
    world.remove_constraint(rope)
    assert not world.constraints


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.add(BALL, mass=0), "mass"),
        (lambda world: world.add(BALL, velocity=[0, np.nan, 0]), "velocity"),
        (lambda world: world.add(BALL, motion="fixed"), "motion: must be one of static"),
        (lambda world: world.add(CUBE_MESH, motion="dynamic"), "mesh"),
        (lambda world: world.add_constraint(0, 9, max_length=1), "9"),
        (lambda world: world.body(9), "9"),
        (lambda world: world.move(-1, None), "id"),
        (lambda world: world.set_settings(time_step=0), "time_step"),
        (lambda world: world.from_bytes(world.to_bytes()[:-3]), "."),
        (lambda world: sim.make_scenario("moon"), "moon"),
    ],
)
def test_a_refusal_changes_nothing(call, message):
    world, _ = dropped_ball()
    before = world.to_bytes()
    with pytest.raises(abut.InvalidInput, match=message):
        call(world)
    assert world.to_bytes() == before


def test_a_pit_has_no_overlap_and_resumes_with_the_same_bits():
    assert {"drop", "sphere-hull-pit", "obb"} < {scenario.name for scenario in sim.scenarios()}
    world = sim.make_scenario("sphere-hull-pit", bodies=12, seed=3)
    world.step(40)
    twins = [pickle.loads(pickle.dumps(world)), world.copy()]
    world.step(40, threads=1)
    for twin in twins:
        twin.step(40)
        assert twin.hash == world.hash and twin.states == world.states
    moving = [id for id in world.ids if world.properties(id).motion == "dynamic"]
    assert len(moving) == 12
    for a, b in itertools.product(moving, world.ids):
        pair = world.body(a), world.body(b), world.pose(a), world.pose(b)
        assert a == b or abut.proximity(*pair).relation != "overlapping"


def test_files(tmp_path):
    world = sim.read_world(EXAMPLES / "cradle.json")
    world.step(20)
    sim.write_world(tmp_path / "state", world)
    resumed = sim.read_world(tmp_path / "state")
    resumed.step(20)
    (expected,) = program_answers("simulate", EXAMPLES / "cradle.json", "--steps", 40, "--json")
    assert resumed.hash == int(expected["hash"], 16)
    with pytest.raises(abut.FileError, match="absent"):
        sim.write_world(tmp_path / "absent" / "state", world)


def test_the_stored_sample_opens():
    world = pickle.loads(SAMPLE.read_bytes())
    assert world.step_count == 20 and world.body(0).area == 24
    world.step(10)
    assert world.velocity(1) == pytest.approx([0, -3, 0]) and world.properties(1).name == "ball"


def test_threads_that_step_one_world_share_its_events():
    def events_of(world, steps):
        return [(e.time, e.a, e.b, e.kind.value) for e in world.step(steps, threads=1)]

    alone, shared = (sim.make_scenario("ball-pit", bodies=60) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(events_of, [shared] * 4, [50] * 4))
    assert sorted(itertools.chain(*parts)) == sorted(events_of(alone, 200))


def test_another_thread_reads_and_interrupts_a_long_run():
    world, _ = dropped_ball()

    def interrupt():
        while world.step_count < 100:
            assert len(world.states) == 2
        signal.raise_signal(signal.SIGINT)

    other = threading.Thread(target=interrupt)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        other.start()
        world.step(10**15)
    other.join()
    signal.signal(signal.SIGINT, previous)
    assert world.step_count >= 100
