"""What the testbed can play: the simulator's scenarios, and the user's own."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import abut
from abut import sim
from abut.view._page import printable

OWN_GROUP = "yours"


class Scenario(NamedTuple):
    name: str
    group: str
    summary: str
    make_world: Callable[[], sim.World]
    is_pair: bool
    """Of two bodies, which the user moves into each other."""


def built_in(bodies: int | None, seed: int) -> list[Scenario]:
    make = partial(sim.make_scenario, bodies=bodies, seed=seed)
    return [
        Scenario(name, group, summary, partial(make, name), group == "penetration")
        for name, group, summary, _ in sim.scenarios()
    ]


def _pair_of(path: str, number: int, line: str) -> Scenario:
    try:
        a, b, pose_a, pose_b = abut.parse_query(line)
        world = sim.World(gravity=(0, 0, 0))
        world.add(a, pose_a)
        world.add(b, pose_b)
    except abut.Error as error:
        raise abut.Error(f"{path}: line {number}: {error}") from None
    return Scenario(f"line {number}", OWN_GROUP, printable(Path(path).name), world.copy, True)


def from_file(path: str, threads: int | None) -> list[Scenario]:
    """A scene, or a pair for each line of `abut query` in a file that ends in .jsonl."""
    if Path(path).suffix.lower() != ".jsonl":
        world = sim.read_world(path, threads=threads)
        if len(world) == 0:
            raise abut.Error(f"{path}: it has no body")
        return [Scenario("scene", OWN_GROUP, printable(Path(path).name), world.copy, False)]
    try:
        lines = Path(path).read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise abut.Error(f"{path}: cannot read it: {error}") from None
    pairs = [_pair_of(path, number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not pairs:
        raise abut.Error(f"{path}: it has no query")
    return pairs


def posed(scenario: Scenario, poses: Sequence[abut.Pose | None]) -> Scenario:
    """The same pair, with A and B at those of the poses that are given."""
    if all(pose is None for pose in poses):
        return scenario
    if not scenario.is_pair:
        raise abut.Error(f"--pose-a and --pose-b place a pair, and {scenario.name} is none")
    world = scenario.make_world()
    for body, pose in enumerate(poses):
        if pose is not None:
            world.move(body, pose)
    return scenario._replace(make_world=world.copy)
