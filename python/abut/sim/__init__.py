"""The simulator: bodies that translate, rest, bounce and hang, and never overlap."""

from abut._pickling import publish as _publish
from abut.sim._records import (
    BodyState,
    Constraint,
    Contact,
    Event,
    EventKind,
    MotionType,
    Properties,
    Scenario,
    Settings,
)
from abut.sim._world import World, make_scenario, read_world, scenarios, write_world

__all__ = [
    "BodyState", "Constraint", "Contact", "Event", "EventKind", "MotionType", "Properties",
    "Scenario", "Settings", "World", "make_scenario", "read_world", "scenarios", "write_world",
]  # fmt: skip

_publish(globals())
