"""The simulator: bodies that translate, rest, bounce and hang, and never overlap."""

from abut._pickling import publish as _publish
from abut.sim._records import (
    BodyState,
    Constraint,
    Contact,
    Event,
    EventKind,
    Motion,
    Properties,
    Scenario,
    Settings,
)
from abut.sim._world import World, make_scenario, scenarios

__all__ = [
    "BodyState", "Constraint", "Contact", "Event", "EventKind", "Motion", "Properties", "Scenario",
    "Settings", "World", "make_scenario", "scenarios",
]  # fmt: skip

_publish(globals())
