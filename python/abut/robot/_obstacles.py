"""What a robot moves among."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from abut import _core
from abut._arguments import instance, text, wrong_type
from abut._clouds import PointCloud
from abut._pickling import State, Stored
from abut._pose import Pose, PoseLike, one_pose
from abut._scene import Scene


class Obstacles(Stored):
    """A scene's bodies as they are now, together with point clouds.

    `clouds` maps a name to a PointCloud, or to a PointCloud and its pose. No query considers a
    pair in `touching`, which names a link and then an obstacle, such as a base and its table.
    """

    def __init__(
        self,
        scene: Scene | None = None,
        clouds: Mapping[str, PointCloud | tuple[PointCloud, PoseLike]] | None = None,
        *,
        touching: Iterable[tuple[str, str]] = (),
    ) -> None:
        self._touching = [(text(a, "touching"), text(b, "touching")) for a, b in touching]
        self._scene = (Scene() if scene is None else instance(scene, "scene", Scene))._native
        self._scene = self._scene.snapshot()
        self._clouds: dict[str, tuple[PointCloud, Pose]] = {}
        if not isinstance(clouds, Mapping | None):
            raise wrong_type(clouds, "clouds", "a dict from names to clouds")
        for name, given in (clouds or {}).items():
            cloud, pose = given if isinstance(given, tuple) else (given, None)
            placed = instance(cloud, "clouds", PointCloud), Pose._of(one_pose(pose))
            self._clouds[text(name, "clouds")] = placed
        rows = [(name, c._native, one_pose(pose)) for name, (c, pose) in self._clouds.items()]
        self._native = _core.Obstacles(self._scene, rows, self._touching)
        self._names = self._native.names()

    @property
    def names(self) -> list[str]:
        """Of the bodies, and then of the clouds."""
        return list(self._names)

    def __repr__(self) -> str:
        return f"<Obstacles: {len(self._names)}, of which {len(self._clouds)} are clouds>"

    def _state(self) -> State:
        return {"scene": Scene._of(self._scene), "clouds": self._clouds, "touching": self._touching}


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
        return Obstacles(None, {"cloud": scene})
    if scene is None:
        return _NOTHING
    raise wrong_type(scene, "scene", "a Scene, a PointCloud, Obstacles or None")
