"""What a world is given, and what it reports."""

from enum import StrEnum, auto
from typing import NamedTuple

from abut._result import Choice, Flag, Index, Real, Result, Vector


class MotionType(StrEnum):
    """What moves a body.

    STATIC: only `World.move`. DYNAMIC: gravity, impulses, constraints and contacts.
    COLLISION_FREE: the same without contacts, so it passes through everything.
    """

    STATIC = auto()
    DYNAMIC = auto()
    COLLISION_FREE = auto()


class EventKind(StrEnum):
    """What happened."""

    IMPACT = auto()
    CONTACT_BEGUN = auto()
    CONTACT_ENDED = auto()
    SENSOR_ENTERED = auto()
    SENSOR_LEFT = auto()


class Settings(NamedTuple):
    """The keywords of World, as they stand."""

    gravity: tuple[float, ...]
    time_step: float
    contact_distance: float
    sleeping: bool


class Properties(NamedTuple):
    """The keywords of `World.add` for one body, with its present velocity."""

    motion: MotionType
    mass: float
    velocity: tuple[float, ...]
    drag: float
    restitution: float
    friction: float
    sensor: bool
    name: str
    group: str


class Scenario(NamedTuple):
    """A ready-made world. `bodies` is its default number, or 0 if that cannot be chosen."""

    name: str
    group: str
    summary: str
    bodies: int


class BodyState(Result):
    """Where a body is, and how it moves."""

    id = Index("The body's number.")
    position = Vector("Of its origin.")
    quat_wxyz = Vector("Its orientation, which no step changes. Not always of unit length.", (4,))
    velocity = Vector("Zero for a static body.")
    asleep = Flag("False for a static body.")


class Constraint(Result):
    """Keeps a point of each of two bodies between two distances."""

    a = Index("The first body.")
    b = Index("The second body.")
    min_length = Real("Zero for a rope.")
    max_length = Real("Equal to `min_length` for a rod.")
    anchor_a = Vector("In a's own frame.")
    anchor_b = Vector("In b's own frame.")


class Contact(Result):
    """Two bodies within the contact distance."""

    a = Index("The first body.")
    b = Index("The second, whose number is greater.")
    normal = Vector("Unit, from b toward a.")
    distance = Real("The gap.")
    point = Vector("Midway between the bodies.")
    impulse = Real("What the contact bore along its normal in the last step.")


class Event(Result):
    """Something that happened between two bodies."""

    kind = Choice("An EventKind.", list(EventKind))
    a = Index("The body with the smaller number, or in a sensor's event, the sensor.")
    b = Index("The other body.")
    time = Real("On the world's clock: an impact's own moment, or else the step's end.")
    normal = Vector("Of an impact: from b toward a.")
    speed = Real("Of an impact: the closing speed along the normal.")
    impulse = Real("Of an impact: the impulse along the normal.")
