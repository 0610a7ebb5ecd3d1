"""What a robot moves among."""

from collections.abc import Iterable
from typing import TypeAlias

from abut import _core
from abut._arguments import instance, text, wrong_type
from abut._clouds import PointCloud
from abut._pickling import State, Stored
from abut._scene import Scene


class Obstacles(Stored):
    """A scene's bodies as they are now, prepared for a robot's queries.

    No query considers a pair in `touching`, which names a link and then an obstacle, such as a base
    and its table.
    """

    def __init__(
        self, scene: Scene | None = None, *, touching: Iterable[tuple[str, str]] = ()
    ) -> None:
        self._touching = [(text(a, "touching"), text(b, "touching")) for a, b in touching]
        self._scene = (Scene() if scene is None else instance(scene, "scene", Scene))._native
        self._scene = self._scene.snapshot()
        self._native = _core.Obstacles(self._scene, self._touching)
        self._names = self._native.names()

    @property
    def names(self) -> list[str]:
        """Of the bodies."""
        return list(self._names)

    def __repr__(self) -> str:
        return f"<Obstacles: {len(self._names)}>"

    def _state(self) -> State:
        return {"scene": Scene._of(self._scene), "touching": self._touching}


ObstaclesLike: TypeAlias = Obstacles | Scene | PointCloud | None

_NOTHING = Obstacles()


def obstacles_of(scene: ObstaclesLike) -> Obstacles:
    """A scene is prepared again only once it has changed."""
    if isinstance(scene, Scene):
        prepared: Obstacles | None = scene._obstacles
        if prepared is None or not prepared._native.is_of(scene._native):
            prepared = scene._obstacles = Obstacles(scene)
        return prepared
    if isinstance(scene, Obstacles):
        return scene
    if isinstance(scene, PointCloud):
        alone = Scene()
        alone.add("cloud", scene)
        return Obstacles(alone)
    if scene is None:
        return _NOTHING
    raise wrong_type(scene, "scene", "a Scene, a PointCloud, Obstacles or None")
