"""The simulator's world."""

import struct
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import (
    Floats,
    PathLike,
    instance,
    number,
    one,
    path_bytes,
    text,
    thread_count,
    whole_number,
)
from abut._errors import InvalidInput
from abut._mesh import Mesh, native_body
from abut._pickling import State, Stored
from abut._pose import Pose, PoseLike, one_pose
from abut._scene import body_from
from abut._shapes import HalfSpace, Shape
from abut.sim._records import (
    BodyState,
    Constraint,
    Contact,
    Event,
    MotionType,
    Properties,
    Scenario,
    Settings,
)

# The C++ structs Settings and Distance.
_SETTINGS = struct.Struct("24sdd?7x")
_DISTANCE = struct.Struct("QQdd24s24s")


def _id(value: int, name: str = "id") -> int:
    return whole_number(value, name, most=2**63 - 1)


def _changed(record: Settings | Properties, changes: dict[str, Any]) -> list[Any]:
    for name in changes.keys() - record._fields:
        raise TypeError(f"{name}: is not one of {', '.join(record._fields)}")
    return list(record._replace(**changes))


def _native_properties(*values: Any) -> _core.Properties:
    motion, mass, velocity, drag, restitution, friction, sensor, name, group = values
    if motion not in list(MotionType):
        raise InvalidInput("motion", f"must be one of {', '.join(MotionType)}, not {motion!r}")
    return _core.Properties(
        list(MotionType).index(motion),
        number(mass, "mass"),
        one(velocity, "velocity", (3,)),
        number(drag, "drag"),
        number(restitution, "restitution"),
        number(friction, "friction"),
        bool(sensor),
        text(name, "name"),
        text(group, "group"),
    )


class World(Stored):
    """Bodies that translate and keep their orientation, and that never overlap.

    Two that do not overlap before a step do not overlap after it, by the exact test of `proximity`.
    Bodies that are placed overlapping are moved apart, and gain no speed. The same calls give the
    same bits on every platform and any number of threads.

    The defaults are in metres and seconds, with Y up. Bodies come to rest half `contact_distance`
    apart. With `sleeping`, an island that has been still for half a second stops being simulated.
    """

    def __init__(
        self,
        *,
        gravity: ArrayLike = (0, -9.81, 0),
        time_step: float = 1 / 60,
        contact_distance: float = 0.005,
        sleeping: bool = True,
    ) -> None:
        self._hold(_core.empty_world())
        self._set_settings(gravity, time_step, contact_distance, sleeping)

    def _hold(self, native: _core.World) -> Self:
        self._native = native
        self._bodies: dict[int, Mesh | Shape] = {}
        return self

    @classmethod
    def _of(cls, native: _core.World) -> Self:
        return cls.__new__(cls)._hold(native)

    def _set_settings(self, gravity: ArrayLike, step: float, reach: float, sleeping: bool) -> None:
        lengths = number(step, "time_step"), number(reach, "contact_distance")
        self._native.set_settings(_SETTINGS.pack(one(gravity, "gravity", (3,)), *lengths, sleeping))

    @property
    def settings(self) -> Settings:
        """Gravity, time step, contact distance and sleeping."""
        gravity, *rest = _SETTINGS.unpack(self._native.settings())
        return Settings(struct.unpack("3d", gravity), *rest)

    def set_settings(self, **changes: Any) -> None:
        """Changes any of the constructor's keywords, and wakes every body."""
        self._set_settings(*_changed(self.settings, changes))

    def add(
        self,
        body: Mesh | Shape,
        pose: PoseLike = None,
        *,
        motion: MotionType | str | None = None,
        mass: float = 1.0,
        velocity: ArrayLike = (0, 0, 0),
        drag: float = 0.0,
        restitution: float = 0.0,
        friction: float = 0.5,
        sensor: bool = False,
        name: str = "",
        group: str = "",
    ) -> int:
        """Adds a body, and returns its number: 0, 1, 2, and never that of a removed one.

        `motion` is "static" for a mesh or a half-space, and by default "dynamic" for the rest.
        Each step divides the velocity by 1 + drag * time_step. A pair has the larger of its
        restitutions and the geometric mean of its frictions. A sensor stops nothing, and reports
        the bodies that meet it. `group` is a label for `exclude_groups`.
        """
        if motion is None:
            motion = MotionType.STATIC if isinstance(body, Mesh | HalfSpace) else MotionType.DYNAMIC
        values = motion, mass, velocity, drag, restitution, friction, sensor, name, group
        id = self._native.add(
            native_body(body, "body"), one_pose(pose), _native_properties(*values)
        )
        self._bodies[id] = body
        return id

    def remove(self, id: int) -> None:
        """Takes a body out, with its constraints."""
        self._native.remove(_id(id))
        self._bodies.pop(id, None)

    def move(self, id: int, pose: PoseLike) -> None:
        """Puts a body there at once, and keeps its velocity."""
        self._native.move(_id(id), one_pose(pose))

    def set_properties(self, id: int, **changes: Any) -> None:
        """Changes any of the keywords of `add`."""
        values = _changed(self.properties(id), changes)
        self._native.set_properties(_id(id), _native_properties(*values))

    def set_velocity(self, id: int, velocity: ArrayLike) -> None:
        """For a body that is not static."""
        self._native.set_velocity(_id(id), one(velocity, "velocity", (3,)))

    def apply_impulse(self, id: int, impulse: ArrayLike) -> None:
        """Adds impulse / mass to the velocity of a body that is not static."""
        self._native.apply_impulse(_id(id), one(impulse, "impulse", (3,)))

    def wake(self, id: int) -> None:
        """Ends a body's sleep. Every change to a body does that too."""
        self._native.wake(_id(id))

    def add_constraint(
        self,
        a: int,
        b: int,
        *,
        min_length: float = 0.0,
        max_length: float,
        anchor_a: ArrayLike = (0, 0, 0),
        anchor_b: ArrayLike = (0, 0, 0),
    ) -> int:
        """Keeps a point of each body between two distances, and returns the constraint's number.

        It is a rope if `min_length` is zero, and a rod if the two are equal. Each anchor is in its
        body's own frame. The two bodies still collide.
        """
        lengths = number(min_length, "min_length"), number(max_length, "max_length")
        anchors = one(anchor_a, "anchor_a", (3,)), one(anchor_b, "anchor_b", (3,))
        distance = _DISTANCE.pack(_id(a, "a"), _id(b, "b"), *lengths, *anchors)
        return self._native.add_constraint(distance)

    def remove_constraint(self, id: int) -> None:
        """By the number that `add_constraint` returned."""
        self._native.remove_constraint(_id(id))

    def exclude(self, a: int, b: int) -> None:
        """These two bodies pass through each other."""
        self._native.exclude(_id(a, "a"), _id(b, "b"))

    def exclude_groups(self, a: str, b: str) -> None:
        """The same for each pair with one body in each group, now or later."""
        self._native.exclude_groups(text(a, "a"), text(b, "b"))

    def step(self, steps: int = 1, *, threads: int | None = None) -> Event:
        """Advances, and returns a batch of the events of all these steps, in order of time.

        Ctrl-C stops it between two steps, and leaves the world whole.
        """
        count = thread_count(threads)
        tables = [np.empty((0, Event._size), np.uint8)]
        for _ in range(_id(steps, "steps")):
            if len(events := self._native.step(count)):
                tables.append(events)
        return Event(np.concatenate(tables))

    @property
    def events(self) -> Event:
        """A batch of what happened in the last step."""
        return Event(self._native.events())

    @property
    def step_count(self) -> int:
        """How many steps have been taken."""
        return self._native.step_count()

    @property
    def time(self) -> float:
        """The world's clock."""
        return self._native.time()

    @property
    def ids(self) -> list[int]:
        """The bodies' numbers, ascending."""
        return self._native.ids()

    @property
    def states(self) -> BodyState:
        """A batch of all bodies in the order of `ids`, so `states.position` has shape (N, 3)."""
        return BodyState(self._native.states())

    def body(self, id: int) -> Mesh | Shape:
        """A body's mesh or shape."""
        if _id(id) not in self._bodies:
            self._bodies[id] = cast(Mesh | Shape, body_from(self._native.body(_id(id)), {}))
        return self._bodies[id]

    def _body_state(self, id: int) -> BodyState:
        return BodyState(self._native.state(_id(id)))

    def pose(self, id: int) -> Pose:
        """Where a body is."""
        state = self._body_state(id)
        return Pose(state.position, state.quat_wxyz)

    def velocity(self, id: int) -> Floats:
        """How a body moves."""
        return self._body_state(id).velocity

    def is_asleep(self, id: int) -> bool:
        """False for a static body."""
        return bool(self._body_state(id).asleep)

    def properties(self, id: int) -> Properties:
        """All that a body has besides its shape and pose."""
        motion, mass, velocity, *rest = self._native.properties(_id(id)).parts()
        return Properties(list(MotionType)[motion], mass, struct.unpack("3d", velocity), *rest)

    @property
    def constraints(self) -> dict[int, Constraint]:
        """By their numbers."""
        return {id: Constraint(self._native.constraint(id)) for id in self._native.constraint_ids()}

    @property
    def contacts(self) -> Contact:
        """A batch of the contacts that the last step left, ordered by (a, b)."""
        return Contact(self._native.contacts())

    @property
    def islands(self) -> list[list[int]]:
        """The bodies that are not static, in the sets that contacts and constraints join."""
        return self._native.islands()

    @property
    def energy(self) -> float:
        """Kinetic, plus potential with its zero at the origin."""
        return self._native.energy()

    @property
    def hash(self) -> int:
        """Of the step count and every body's number, pose and velocity."""
        return self._native.hash()

    def copy(self) -> Self:
        """An independent world that goes on exactly as this one would."""
        return self._of(self._native.copy())

    def to_bytes(self) -> bytes:
        """The whole state but the last step's events, in a format that later releases read."""
        return self._native.save()

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        """A world that goes on exactly as the saved one would."""
        return cls._of(_core.load_world(instance(saved, "saved", bytes)))

    def _state(self) -> State:
        return {"saved": self.to_bytes()}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        return cls.from_bytes(state["saved"])

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<sim.World of {len(self)} bodies at step {self.step_count}, time {self.time:g}>"


def read_world(path: PathLike, *, threads: int | None = None) -> World:
    """Reads a saved state, or a scene in JSON, whose bodies are numbered in the file's order."""
    return World._of(_core.read_world(path_bytes(path), thread_count(threads)))


def write_world(path: PathLike, world: World) -> None:
    """Saves the whole state. Whatever happens, the file is either whole or as it was."""
    instance(world, "world", World)._native.write(path_bytes(path))


def scenarios() -> list[Scenario]:
    """The ready-made worlds, group by group."""
    return [Scenario(*row) for row in _core.scenarios()]


def make_scenario(name: str, *, bodies: int | None = None, seed: int = 0) -> World:
    """One of `scenarios()`. `bodies` is how many move, where that can be chosen."""
    count = 0 if bodies is None else whole_number(bodies, "bodies", least=1)
    seed = whole_number(seed, "seed", most=2**64 - 1)
    return World._of(_core.make_scenario(text(name, "name"), count, seed))
