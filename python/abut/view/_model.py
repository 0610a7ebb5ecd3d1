"""A user's bodies on the stage, centred and scaled, since the browser draws in 32-bit floats."""

import numpy as np
import viser

import abut
from abut.view._drawing import GREY, Color, Floats, Lines, Surface, draw_surface, surface_of

# Each node costs the browser a draw call, so beyond this many the bodies share nodes.
_MOST_NODES = 64


def _extent(scene: abut.Scene, name: str) -> Floats:
    """Points that should be in view."""
    body, pose = scene.body(name), scene.pose(name)
    return np.array(
        [pose.position] if isinstance(body, abut.HalfSpace) else abut.bounds(body, pose)
    )


class Model:
    def __init__(self, stage: viser.SceneApi, scene: abut.Scene) -> None:
        self._stage = stage
        corners = np.concatenate([_extent(scene, name) for name in scene] or [np.zeros((1, 3))])
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._middle: Floats = (low + high) / 2
        self._radius = float(np.hypot.reduce(high - low)) / 2 or 1.0
        self.bounds = self.on_stage(low), self.on_stage(high)
        if np.array_equal(*self.bounds):
            self.bounds = np.full(3, -0.5), np.full(3, 0.5)

        self._surfaces = {name: self._placed(scene.body(name), scene.pose(name)) for name in scene}
        self._edges = {name: surface.edges() for name, surface in self._surfaces.items()}
        self._shares = [scene.names[i::_MOST_NODES] for i in range(min(len(scene), _MOST_NODES))]
        self._rest = stage.add_frame("/rest", show_axes=False)
        self._drawn: dict[int, list[str]] = {}

    def on_stage(self, points: Floats) -> Floats:
        return (points - self._middle) / self._radius

    def _placed(self, body: abut.Mesh | abut.Shape, pose: abut.Pose) -> Surface:
        if isinstance(body, abut.HalfSpace):
            return self._ground(pose.matrix[:3, :3] @ body.normal, pose.position)
        surface = surface_of(body)
        return surface._replace(vertices=self.on_stage(pose.to_world(surface.vertices)))

    def _ground(self, normal: Floats, point: Floats) -> Surface:
        """The square of a half-space's boundary that is nearest to the other bodies."""
        up, across, along = np.linalg.svd([normal / np.abs(normal).max()])[2]
        middle = up * (up @ self.on_stage(point))
        square = middle + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [across, along]
        return Surface(square, np.array([[0, 1, 2], [0, 2, 3]], np.uint32))

    def show(self, chosen: dict[str, tuple[Color, Color]]) -> None:
        """The chosen bodies get the colours of their faces and edges, and the others fade."""
        for index, share in enumerate(self._shares):
            names = [name for name in share if name not in chosen]
            if self._drawn.get(index) != names:
                self._drawn[index] = names
                self._draw(f"/rest/{index}", names, GREY, GREY, 0.15 if chosen else None)
        for index, (name, (faces, edges)) in enumerate(chosen.items()):
            self._draw(f"/chosen/{index}", [name], faces, edges, 0.55)

    def toggle_others(self) -> None:
        self._rest.visible = not self._rest.visible

    def _draw(
        self, node: str, names: list[str], faces: Color, edges: Color, opacity: float | None
    ) -> None:
        self._stage.add_frame(node, show_axes=False, visible=bool(names))
        if not names:
            return
        parts = [self._surfaces[name] for name in names]
        starts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])], dtype=np.uint32)
        joined = Surface(
            np.concatenate([part.vertices for part in parts]),
            np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=True)]),
            all(part.is_smooth for part in parts),
        )
        draw_surface(self._stage, f"{node}/faces", joined, faces, opacity)
        lines = np.concatenate([self._edges[name] for name in names])
        Lines(self._stage, f"{node}/edges", edges, 1.2).show(lines)
