"""Many named bodies."""

import threading
from collections.abc import Iterator, Mapping
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._answers import SceneOverlap, ScenePair
from abut._arguments import number, one, read_only, text, thread_count, unpacked, wrong_type
from abut._clouds import PointCloud
from abut._errors import InvalidInput
from abut._mesh import Body, Mesh, NativeBody, native_body
from abut._pickling import State, Stored
from abut._pose import Pose, PoseLike, checked_poses, one_pose
from abut._shapes import Shape

_Pairs = TypeVar("_Pairs", ScenePair, SceneOverlap)


def body_from(native: NativeBody, meshes: dict[int, Mesh]) -> Body:
    """The Python object for a body. Those that share a mesh's data share one Mesh, in `meshes`."""
    if isinstance(native, _core.Mesh):
        return meshes.setdefault(native.vertices().ctypes.data, Mesh._of(native))
    if isinstance(native, _core.PointCloud):
        return PointCloud._of(native)
    shape: Shape = Shape._of(native)
    return shape


class Scene(Stored):
    """Named meshes, shapes and clouds at poses, taken as solids, and which pairs of them matter.

    Queries give what a loop over all those pairs gives. Iterating gives the names, in the order in
    which they were added. Other threads may change the scene while a query runs on it as it was.

    With a `period`, every body repeats along each axis whose period is not zero, and may lie
    anywhere. Each image of `b` then makes a pair of its own with `a`, and `shift` says which.
    """

    _version = 2

    # What abut.robot has last made of it.
    _obstacles: Any = None

    def __init__(self, *, period: ArrayLike = (0, 0, 0)) -> None:
        self._native = _core.Scene()
        self.period = period
        self._bodies: dict[str, tuple[int, Body]] = {}
        # Keeps those two in step.
        self._lock = threading.RLock()

    @classmethod
    def _of(cls, native: _core.Scene) -> Self:
        scene = cls()
        scene._native = native
        meshes: dict[int, Mesh] = {}
        for index in native.ids():
            scene._bodies[native.name(index)] = index, body_from(native.body(index), meshes)
        return scene

    def _number(self, name: str, argument: str = "name") -> int:
        if text(name, argument) not in self._bodies:
            raise InvalidInput(argument, f"the scene has no body called {name!r}")
        return self._bodies[name][0]

    def add(self, name: str, body: Body, pose: PoseLike = None, *, group: str = "") -> None:
        """Adds a body under a new name. `group` is any label, for `exclude_groups`."""
        parts = text(name, "name"), native_body(body, "body"), one_pose(pose), text(group, "group")
        with self._lock:
            self._bodies[name] = self._native.add(*parts), body

    def move(self, name: str, pose: PoseLike) -> None:
        """Puts a body at a pose."""
        self._native.move(self._number(name), one_pose(pose))

    def remove(self, name: str) -> None:
        """Takes a body out, with the pairs that were excluded for it."""
        with self._lock:
            self._native.remove(self._number(name))
            del self._bodies[name]

    @property
    def period(self) -> Any:
        """The periodic box's length along each axis, or zero along one that is not periodic."""
        return read_only(unpacked(self._native.period(), (3,)))

    @period.setter
    def period(self, period: ArrayLike) -> None:
        self._native.set_period(one(period, "period", (3,)))

    def exclude(self, a: str, b: str) -> None:
        """No query will consider this pair. One name twice leaves out a body's own images."""
        self._native.exclude(self._number(a, "a"), self._number(b, "b"))

    def exclude_groups(self, a: str, b: str) -> None:
        """The same for each pair with a body in each group, now or later. The two may be one."""
        self._native.exclude_groups(text(a, "a"), text(b, "b"))

    def is_excluded(self, a: str, b: str) -> bool:
        """Whether queries leave this pair out."""
        return self._native.is_excluded(self._number(a, "a"), self._number(b, "b"))

    @property
    def names(self) -> list[str]:
        """In the order in which the bodies were added."""
        return list(self._bodies)

    def body(self, name: str) -> Body:
        """The mesh or shape of this name."""
        self._number(name)
        return self._bodies[name][1]

    def pose(self, name: str) -> Pose:
        """Where the body is."""
        return Pose._of(self._native.pose(self._number(name)))

    def group(self, name: str) -> str:
        """The body's group, which is empty for none."""
        return self._native.group(self._number(name))

    def pairs_within(self, limit: float = 0.0, *, threads: int | None = None) -> ScenePair:
        """A batch of the pairs whose clearance is at most `limit`, and so of all that collide."""
        scene = self._native.snapshot()
        table = scene.pairs_within(number(limit, "limit"), thread_count(threads))
        return _named(ScenePair(table), scene)

    def overlaps(self, *, exits: bool = False, threads: int | None = None) -> SceneOverlap:
        """A batch of the pairs whose insides meet, the largest common volume first."""
        scene = self._native.snapshot()
        return _named(SceneOverlap(scene.overlaps(bool(exits), thread_count(threads))), scene)

    def nearest_pair(self, *, threads: int | None = None) -> ScenePair | Any:
        """The first pair with the least clearance, or None if there is no pair to consider."""
        scene = self._native.snapshot()
        pair = scene.nearest_pair(thread_count(threads))
        return pair and _named(ScenePair(pair), scene)

    def any_collision(self, *, threads: int | None = None) -> bool:
        """Whether any pair touches, overlaps or is nested."""
        return self._native.any_collision(thread_count(threads))

    def nearest_pairs(
        self, poses: Mapping[str, PoseLike], *, threads: int | None = None
    ) -> ScenePair:
        """A batch with `nearest_pair` for each of N configurations. The scene does not change.

        `poses` gives N poses, or one, for each body that moves. The others stay where they are.
        """
        if not isinstance(poses, Mapping):
            raise wrong_type(poses, "poses", "a dict from names to poses")
        if not poses:
            raise InvalidInput("poses", "names no body")
        moving = [self._number(name, "poses") for name in poses]
        paths = {name: _checked_rows(path, f"poses[{name!r}]") for name, path in poses.items()}
        lengths = {len(rows): name for name, rows in paths.items() if len(rows) != 1}
        if len(lengths) > 1:
            listed = " and ".join(f"{length} for {name!r}" for length, name in lengths.items())
            raise InvalidInput("poses", f"has paths of different lengths: {listed}")
        table = np.stack(np.broadcast_arrays(*paths.values()), axis=1).reshape(-1, 7)
        scene = self._native.snapshot()
        found = scene.nearest_pairs(moving, table, thread_count(threads))
        pairs: ScenePair = ScenePair._maybe(found)
        return _named(pairs, scene)

    def __len__(self) -> int:
        return len(self._bodies)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._bodies

    def __repr__(self) -> str:
        names = [repr(name) for name in self.names[:5]] + ["..."] * (len(self) > 5)
        return f"<Scene of {len(self)} bodies{': ' * bool(names)}{', '.join(names)}>"

    def _state(self) -> State:
        with self._lock:
            scene = self._native.snapshot()
            bodies = dict(self._bodies)
        return {
            "bodies": [
                (name, body, Pose._of(scene.pose(index)), scene.group(index))
                for name, (index, body) in bodies.items()
            ],
            "exclude": [(scene.name(a), scene.name(b)) for a, b in scene.excluded_pairs()],
            "exclude_groups": scene.excluded_groups(),
            "period": tuple(unpacked(scene.period(), (3,)).tolist()),
        }

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        return state | {"period": (0, 0, 0)}

    @classmethod
    def _from_state(cls, state: State) -> Self:
        scene = cls(period=state["period"])
        for name, body, pose, group in state["bodies"]:
            scene.add(name, body, pose, group=group)
        for pair in state["exclude"]:
            scene.exclude(*pair)
        for pair in state["exclude_groups"]:
            scene.exclude_groups(*pair)
        return scene


def _named(pairs: _Pairs, scene: _core.Scene) -> _Pairs:
    """Gives the answer the names of its bodies, whose numbers lead each row."""
    if isinstance(pairs._data, bytes):
        numbers = np.frombuffer(pairs._data, np.int64, 2)
    else:
        numbers = np.unique(pairs._data[pairs.found, :16].view(np.int64))
    pairs._names = {index: scene.name(index) for index in numbers.tolist()}
    return pairs


def _checked_rows(poses: PoseLike, name: str) -> Any:
    return unpacked(checked_poses(poses, name), (7,)).reshape(-1, 7)
