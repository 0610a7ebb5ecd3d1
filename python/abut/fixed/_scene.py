"""Scenes in Q32.32."""

from collections.abc import Iterable, Iterator
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from abut import _core
from abut._arguments import Data, any_array, one_or_many, thread_count, unpacked, whole_number
from abut._pickling import State, Stored
from abut._pose import only
from abut._result import Index
from abut.fixed._contacts import Proximity
from abut.fixed._frames import Pose, PoseLike, pose_data
from abut.fixed._mesh import Body, body_of, native_body
from abut.fixed._numbers import MAX, raws

Groups: TypeAlias = int | Iterable[int] | None

_GROUP_COUNT = 64
_MEMBER_WIDTH = 10


def _group(group: object, name: str = "group") -> int:
    return whole_number(group, name, 0, _GROUP_COUNT - 1)


def _id(value: object) -> int:
    return whole_number(value, "id", 0, MAX)


def _ids(value: object, name: str, least: int = 0) -> Data:
    """One id or N."""
    array = any_array(value, name)
    if array.size:
        whole_number(array.min() if array.ndim else value, name, least, MAX)
    return one_or_many(array, name, (), raws)


def scene_filter(groups: Groups, skip: ArrayLike | None) -> tuple[int, Data]:
    """A mask of groups, and one id or N, where -1 stands for none."""
    mask = 2**_GROUP_COUNT - 1
    if groups is not None:
        listed = groups if isinstance(groups, Iterable) else (groups,)
        mask = sum({1 << _group(group, "groups") for group in listed})
    return mask, _ids(-1 if skip is None else skip, "skip", least=-1)


class ScenePair(Proximity):
    """Two bodies of a scene that touch or overlap, and their Proximity."""

    a = Index("The lesser id.")
    b = Index("The greater id.")


class Scene(Stored):
    """Bodies at poses, in raw values. Its answers depend on its contents alone.

    A body is known by its id: 0, 1, 2 as they are added, and none is used twice. Each is in one
    group, from 0 to 63. A query's `groups` is the one group, or the several, that it sees, and
    `skip` is an id that it leaves out. `cast_ray`, `cast_shape` and `slide` take a scene too.
    """

    def __init__(self) -> None:
        self._native = _core.FixedScene()

    @classmethod
    def _of(cls, native: _core.FixedScene) -> Self:
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    def add(self, body: Body, pose: PoseLike = None, *, group: int = 0) -> int:
        """Returns the new body's id."""
        at = only(pose_data(pose, "pose"), "pose")
        return self._native.add(native_body(body, "body"), at, _group(group))

    def move(self, id: ArrayLike, pose: PoseLike) -> None:
        """Gives one body a new pose, or each of N."""
        self._native.move(_ids(id, "id"), pose_data(pose, "pose"))

    def set_group(self, id: int, group: int) -> None:
        """Puts a body in another group."""
        self._native.set_group(_id(id), _group(group))

    def remove(self, id: int) -> None:
        """The other bodies keep their ids."""
        self._native.remove(_id(id))

    def exclude_groups(self, group_a: int, group_b: int) -> None:
        """`pairs` will leave out each pair with one body in each group, which may be the same."""
        self._native.exclude_groups(_group(group_a, "group_a"), _group(group_b, "group_b"))

    def body(self, id: int) -> Body:
        """Equal to the one that was added."""
        return body_of(self._native.body(_id(id)))

    def pose(self, id: int) -> Pose:
        """Where a body is."""
        return Pose._of(self._native.pose(_id(id)))

    def group(self, id: int) -> int:
        """Which group a body is in."""
        return self._native.group(_id(id))

    def hash(self) -> int:
        """Of all that the scene holds, in 64 bits. It is the same on every machine, and quick."""
        return self._native.hash()

    def copy(self) -> Self:
        """A scene to roll back to. The two share their memory, and each changes on its own."""
        return self._of(self._native.snapshot())

    def pairs(self, *, threads: int | None = None) -> ScenePair:
        """A batch of the pairs that touch or overlap, ordered by (a, b)."""
        return ScenePair(self._native.pairs(thread_count(threads)))

    def overlaps(
        self, body: Body, pose: PoseLike = None, *, groups: Groups = None, skip: int | None = None
    ) -> list[int]:
        """Ascending: the ids of the bodies that this one touches or overlaps. Exact."""
        at = only(pose_data(pose, "pose"), "pose")
        return self._native.overlaps(*scene_filter(groups, skip), native_body(body, "body"), at)

    def __len__(self) -> int:
        return self._native.size()

    def __contains__(self, id: object) -> bool:
        if not isinstance(id, int | np.integer) or not 0 <= int(id) <= MAX:
            return False
        return self._native.contains(int(id))

    def __iter__(self) -> Iterator[int]:
        """The ids, ascending."""
        return iter(unpacked(self._native.contents()[1], (_MEMBER_WIDTH,), np.int64)[:, 0].tolist())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<fixed.Scene of {len(self)} bodies, hash {self.hash():016x}>"

    def _state(self) -> State:
        """A member is an id, a place in `bodies`, a group and a pose."""
        bodies, members, next_id, excluded = self._native.contents()
        return {
            "bodies": [body_of(body) for body in bodies],
            "members": members.tobytes(),
            "next_id": next_id,
            "excluded": excluded,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        bodies = [native_body(body, "bodies") for body in state["bodies"]]
        members = np.frombuffer(state["members"], "<i8").reshape(-1, _MEMBER_WIDTH)
        restored = _core.FixedScene.restored(bodies, members, state["next_id"], state["excluded"])
        return cls._of(restored)
