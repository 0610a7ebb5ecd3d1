"""A robot, and its queries."""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from abut import _core
from abut._arguments import (
    Data,
    Floats,
    PathLike,
    floats,
    number,
    path_bytes,
    read_only,
    text,
    thread_count,
    unpacked,
    verdicts,
    whole_number,
    wrong_shape,
    wrong_type,
)
from abut._errors import InvalidInput
from abut._mesh import Body, Mesh, native_body
from abut._pickling import State, Stored
from abut._pose import Pose, PoseLike, one_pose
from abut._scene import Scene, body_from
from abut.robot._answers import Pair, PathCheck
from abut.robot._obstacles import Obstacles, ObstaclesLike, obstacles_of

_ARRAY = np.ndarray
_JOINT_TYPES = ("fixed", "revolute", "prismatic")
_JOINT_FIELDS = (
    "name", "type", "origin", "axis", "lower", "upper", "mimics", "multiplier", "offset",
)  # fmt: skip


class Robot(Stored):
    """Links and joints, from `read_urdf`. It never changes.

    A configuration `q` has a value for each of `joint_names`, in radians or metres, and N rows
    give N answers. Queries consider the pairs of `checked_pairs`, and each link with each obstacle
    of `scene`: a Scene, a PointCloud, Obstacles or None.
    """

    def __init__(self, _native: _core.Robot) -> None:
        self._native = _native
        self._name, self._links, _, self._touching = _native.fields()
        self._joints = _native.joint_names()

    @property
    def name(self) -> str:
        """As the URDF gives it."""
        return self._name

    @property
    def joint_names(self) -> list[str]:
        """The joints that move and mimic no other, depth first."""
        return list(self._joints)

    @property
    def link_names(self) -> list[str]:
        """Depth first, and then the attached objects."""
        return [link[0] for link in self._links]

    @property
    def lower(self) -> Floats:
        """Each joint's least value, which is -inf for a continuous one."""
        return read_only(np.array(self._native.limits()[0]))

    @property
    def upper(self) -> Floats:
        """Each joint's greatest value, which is inf for a continuous one."""
        return read_only(np.array(self._native.limits()[1]))

    @property
    def rest(self) -> Floats:
        """Each joint as near to zero as its limits allow."""
        return read_only(np.array(self._native.rest()))

    @property
    def checked_pairs(self) -> list[tuple[str, str]]:
        """The pairs of links that queries consider."""
        return [(a, b) for a, b in self._native.checked_pairs()]

    @property
    def always_touching(self) -> list[tuple[str, str]]:
        """The pairs that are left out, for want of an SRDF, since they touch by design.

        They collide at `rest`, and in over two thirds of 1,000 samples within the limits.
        """
        return [(a, b) for a, b in self._touching]

    @property
    def parts(self) -> dict[str, list[tuple[Body, Pose]]]:
        """For each link, its collision bodies and their poses in its frame."""
        meshes: dict[int, Mesh] = {}
        return {
            name: [(body_from(body, meshes), Pose._of(origin)) for body, origin in parts]
            for name, _, _, parts in self._links
        }

    def colliding_pairs(self, q: ArrayLike) -> list[tuple[str, str]]:
        """Those of `checked_pairs` that collide in one configuration."""
        return [(a, b) for a, b in self._native.colliding_pairs(self._rows(q, "q"))]

    def without_pairs(self, pairs: Iterable[tuple[str, str]]) -> "Robot":
        """A robot whose queries leave out these pairs of links too."""
        listed = []
        for pair in pairs:
            if isinstance(pair, str) or len(pair) != 2:
                raise wrong_type(pair, "pairs", "a list of pairs of names")
            listed.append([self._link(name, "pairs") for name in pair])
        return Robot(self._native.without_pairs(listed))

    def with_attached(
        self,
        name: str,
        body: Body,
        link: str,
        pose: PoseLike = None,
        *,
        touching: Iterable[str] = (),
    ) -> "Robot":
        """A robot that also holds `body`, at `pose` in the frame of `link`, as a link `name`.

        It may touch `link`, what is fixed to that, and the links in `touching`, such as fingers.
        """
        others = [touching] if isinstance(touching, str) else list(touching)
        held = text(name, "name"), native_body(body, "body"), self._link(link, "link")
        allowed = [self._link(other, "touching") for other in others]
        return Robot(self._native.with_attached(*held, one_pose(pose), allowed))

    def link_poses(self, q: ArrayLike) -> Floats:
        """A row (x, y, z, qw, qx, qy, qz) for each of `link_names`, or N times those rows."""
        data = self._rows(q, "q")
        poses = unpacked(self._native.link_poses(data), (7,))
        return poses if isinstance(data, bytes) else poses.reshape(len(data), len(self._links), 7)

    def collides(
        self, q: ArrayLike, scene: ObstaclesLike = None, *, threads: int | None = None
    ) -> Any:
        """Whether any pair touches, overlaps or is nested: a bool, or an array of N."""
        # A planner asks this millions of times.
        if type(q) is _ARRAY and threads is None:
            if type(scene) is Scene and (known := scene._obstacles) is not None:
                found = self._native.collides_at_once(q, known._native, scene._native)
            else:
                known = obstacles_of(scene)
                found = self._native.collides_at_once(q, known._native, known._scene)
            if found is not None:
                return found
        among = obstacles_of(scene)._native
        return verdicts(self._native.collides(self._rows(q, "q"), among, thread_count(threads)))

    def nearest_pair(
        self, q: ArrayLike, scene: ObstaclesLike = None, *, threads: int | None = None
    ) -> tuple[Pair | Any, Floats]:
        """The pair with the least signed distance, and its derivative by each joint.

        N configurations give a batch and N rows. With no pair to consider, they are None and
        zeros, or empty.
        """
        data, among = self._rows(q, "q"), obstacles_of(scene)
        found = self._native.nearest_pairs(data, among._native, thread_count(threads))
        pairs, gradients = self._pairs(found, among)
        if not isinstance(data, bytes):
            return pairs, gradients
        return (pairs[0], gradients[0]) if pairs else (None, np.zeros(len(self._joints)))

    def pairs_within(
        self,
        q: ArrayLike,
        scene: ObstaclesLike = None,
        margin: float = 0.0,
        *,
        threads: int | None = None,
    ) -> tuple[Pair, Floats]:
        """A batch of the pairs whose signed distance is at most `margin`, and their gradients.

        Each pair's `configuration` is its row of `q`. The gradients have a row for each pair: the
        derivative of its distance by each joint.
        """
        data, among = self._rows(q, "q"), obstacles_of(scene)
        limit, count = number(margin, "margin"), thread_count(threads)
        return self._pairs(self._native.pairs_within(data, among._native, limit, count), among)

    def check_path(
        self,
        waypoints: ArrayLike,
        scene: ObstaclesLike = None,
        *,
        clearance: float = 0.0,
        tolerance: float = 1e-6,
        max_steps: int = 100_000,
        threads: int | None = None,
    ) -> PathCheck:
        """Proves that straight moves in joint space keep every pair more than `clearance` apart.

        Otherwise it finds the first contact, to within `tolerance`, or gives up after `max_steps`
        in one move. A joint goes from each value to the next as given, never the shorter way round.
        """
        data, among = self._rows(waypoints, "waypoints"), obstacles_of(scene)
        lengths = number(clearance, "clearance"), number(tolerance, "tolerance")
        counts = whole_number(max_steps, "max_steps", 1, 2**63), thread_count(threads)
        found = PathCheck(self._native.check_path(data, among._native, *lengths, *counts))
        if pair := found.pair:
            found._names = self._names_in(np.frombuffer(pair._data, np.uint8)[None], among)
        return found

    def read_waypoints(self, path: PathLike) -> Floats:
        """Reads a table with a column for each joint, in order or under a header of their names."""
        values = unpacked(_core.read_waypoints(path_bytes(path), self._native), ())
        return values.reshape(-1, len(self._joints))

    def _link(self, name: object, argument: str) -> str:
        if (link := text(name, argument)) not in self.link_names:
            raise InvalidInput(argument, f"the robot has no link called {name!r}")
        return link

    def _rows(self, q: ArrayLike, name: str) -> Data:
        array, width = floats(q, name), len(self._joints)
        if array.shape == (width,):
            return array.tobytes()
        if array.shape[1:] == (width,) and (width or len(array) == 1):
            return array
        listed = ", ".join(self._joints)
        raise wrong_shape(array, name, f"have shape ({width},) or (N, {width}), for {listed}")

    def _names_in(self, rows: NDArray[np.uint8], among: Obstacles) -> dict[int, str]:
        links = len(self._links)
        numbers = set(rows[:, 8:24].view(np.int64).ravel().tolist())
        return {i: self._links[i][0] if i < links else among._names[i - links] for i in numbers}

    def _pairs(self, tables: tuple[Any, Any], among: Obstacles) -> tuple[Pair, Floats]:
        pairs = Pair(tables[0])
        pairs._names = self._names_in(tables[0], among)
        return pairs, unpacked(tables[1], ()).reshape(len(pairs), len(self._joints))

    def __repr__(self) -> str:
        return f"<Robot {self._name!r} of {len(self._links)} links and {len(self._joints)} joints>"

    def _state(self) -> State:
        links, parts = [], self.parts
        for name, parent, fields, _ in self._links:
            joint: State = dict(zip(_JOINT_FIELDS, fields, strict=True))
            joint |= {"type": _JOINT_TYPES[joint["type"]], "origin": Pose._of(joint["origin"])}
            links.append({"name": name, "parent": parent, "joint": joint, "parts": parts[name]})
        return {
            "name": self._name,
            "links": links,
            "disabled_pairs": self._native.fields()[2],
            "always_touching": self._touching,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        links: list[Any] = []
        for link in state["links"]:
            kind, origin = link["joint"]["type"], link["joint"]["origin"]
            joint = link["joint"] | {"type": _JOINT_TYPES.index(kind), "origin": one_pose(origin)}
            parts = [(native_body(body, "body"), one_pose(pose)) for body, pose in link["parts"]]
            links.append((link["name"], link["parent"], [joint[f] for f in _JOINT_FIELDS], parts))
        pairs = state["disabled_pairs"], state["always_touching"]
        return cls(_core.Robot.of((state["name"], links, *pairs)))


def read_urdf(
    path: PathLike,
    srdf: PathLike | None = None,
    package_dirs: PathLike | Iterable[PathLike] | None = None,
) -> Robot:
    """Reads a robot's links, joints and collision elements.

    `srdf` gives the disabled pairs. Without one they are the adjacent links and `always_touching`.
    A `package://` path is looked for in `package_dirs`, which are packages or hold them, then above
    the URDF, and then in ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
    """
    is_one = isinstance(package_dirs, str | bytes | os.PathLike)
    given: Any = [package_dirs] if is_one else package_dirs or ()
    pairs = None if srdf is None else path_bytes(srdf)
    return Robot(_core.read_urdf(path_bytes(path), pairs, [path_bytes(each) for each in given]))
