"""A user's bodies on the stage, centred and scaled, since the browser draws in 32-bit floats."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping

import numpy as np
import viser

import abut
from abut.view._drawing import (
    GREY,
    Color,
    Floats,
    Lines,
    Surface,
    draw_glass,
    draw_surface,
    extent_of,
    square,
    surface_of,
)

_FAINT: Color = (198, 204, 213)
_GRID: Color = (226, 229, 234)
# Each node costs the browser a draw call, so bodies share them.
_MOST_COLORS = 64
_MOST_OUTLINES = 32


def _joined(parts: list[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])], dtype=np.uint32)
    return Surface(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=True)]),
        all(part.is_smooth for part in parts),
    )


class Model:
    """All bodies solid and in their own colours, or some as glass among the others' outlines."""

    def __init__(
        self, stage: viser.SceneApi, scene: abut.Scene, colors: Mapping[str, Color] = {}
    ) -> None:
        self._stage = stage
        extents = [extent_of(scene.body(name), scene.pose(name)) for name in scene]
        corners = np.concatenate(extents or [np.zeros((1, 3))])
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._middle: Floats = (low + high) / 2
        self._radius = float(np.hypot.reduce(high - low)) / 2 or 1.0
        self.bounds = self.on_stage(low), self.on_stage(high)
        if np.array_equal(*self.bounds):
            self.bounds = np.full(3, -0.5), np.full(3, 0.5)

        self._surfaces: dict[str, Surface] = {}
        self._edges: dict[str, Floats] = {}
        outlined: dict[int, tuple[Surface, Floats]] = {}
        for name in scene:
            self._place(name, scene.body(name), scene.pose(name), outlined)
        self._chosen = stage.add_frame("/chosen", show_axes=False)
        self._solid = stage.add_frame("/solid", show_axes=False)
        self._outlines = stage.add_frame("/outlines", show_axes=False, visible=False)
        self._shows_others = True
        self._outlined: dict[int, list[str]] = {}
        self._draw_all(colors)
        self.grid_step = self._draw_grid()
        """The side of the grid's squares, in the model's unit."""

    def on_stage(self, points: Floats) -> Floats:
        return (points - self._middle) / self._radius

    def bounds_of(self, name: str) -> tuple[Floats, Floats]:
        """A body's, on the stage."""
        vertices = self._surfaces[name].vertices
        return vertices.min(axis=0), vertices.max(axis=0)

    def _place(
        self,
        name: str,
        body: abut.Mesh | abut.Shape | abut.PointCloud,
        pose: abut.Pose,
        outlined: dict[int, tuple[Surface, Floats]],
    ) -> None:
        """`outlined` keeps the surface and the edges of each body that is placed many times."""
        if isinstance(body, abut.HalfSpace):
            ground = square(pose.matrix[:3, :3] @ body.normal, self.on_stage(pose.position), 1)
            self._surfaces[name], self._edges[name] = ground, ground.edges()
            return
        if id(body) not in outlined:
            surface = surface_of(body)
            outlined[id(body)] = surface, surface.edges().reshape(-1, 3)
        surface, ends = outlined[id(body)]
        vertices = self.on_stage(pose.to_world(surface.vertices))
        self._surfaces[name] = surface._replace(vertices=vertices)
        self._edges[name] = self.on_stage(pose.to_world(ends)).reshape(-1, 2, 3)

    def _draw_all(self, colors: Mapping[str, Color]) -> None:
        alike: dict[Color, list[Surface]] = defaultdict(list)
        for name, surface in self._surfaces.items():
            color = colors.get(name, GREY)
            alike[color if color in alike or len(alike) < _MOST_COLORS else GREY].append(surface)
        for index, (color, surfaces) in enumerate(alike.items()):
            draw_surface(self._stage, f"/solid/{index}", _joined(surfaces), color)
        edges = np.concatenate([np.empty((0, 2, 3)), *self._edges.values()])
        Lines(self._stage, "/solid/edges", (90, 98, 110), 1).show(edges)
        if smooth := [self._surfaces[name] for name, own in self._edges.items() if not len(own)]:
            draw_glass(self._stage, "/outlines/smooth", _joined(smooth), GREY, 0.1)

    def _draw_grid(self) -> float:
        """Under the model, on round coordinates."""
        power = 10.0 ** math.floor(math.log10(self._radius / 4))
        step = power * max(each for each in (1, 2, 5) if each * power <= self._radius / 3.999)
        side = step / self._radius
        count = math.ceil(1.1 / side)
        ticks = side * np.arange(-count, count + 1)
        lines = np.zeros((2, len(ticks), 2, 3))
        for axis in range(2):
            lines[axis, :, :, axis] = ticks[:, None]
            lines[axis, :, :, 1 - axis] = ticks[[0, -1]]
        x, y, _ = np.mod(self._middle, step) / self._radius
        Lines(self._stage, "/grid", _GRID, 1).show(lines + [-x, -y, self.bounds[0][2] - 0.002])
        return step

    def show(self, chosen: dict[str, tuple[Color, Color]]) -> None:
        """The chosen bodies get the colours of their faces and edges. With none, all are solid."""
        self._chosen.visible, self._solid.visible = bool(chosen), not chosen
        self._outlines.visible = bool(chosen) and self._shows_others
        if chosen:
            self._outline(chosen)
        sizes = {name: np.ptp(self.bounds_of(name), axis=0).sum() for name in chosen}
        for index, (name, (faces, edges)) in enumerate(chosen.items()):
            # The smaller may lie within the larger.
            opacity = 0.55 if sizes[name] < max(sizes.values()) else 0.25
            draw_glass(self._stage, f"/chosen/faces{index}", self._surfaces[name], faces, opacity)
            Lines(self._stage, f"/chosen/edges{index}", edges, 1.8).show(self._edges[name])

    def _outline(self, left_out: Container[str]) -> None:
        """Only the nodes whose bodies have changed are sent again."""
        names = list(self._edges)
        for index in range(min(len(names), _MOST_OUTLINES)):
            share = [name for name in names[index::_MOST_OUTLINES] if name not in left_out]
            if self._outlined.get(index) != share:
                self._outlined[index] = share
                edges = np.concatenate([np.empty((0, 2, 3)), *map(self._edges.__getitem__, share)])
                Lines(self._stage, f"/outlines/{index}", _FAINT, 1).show(edges)

    def toggle_others(self) -> None:
        self._shows_others = not self._shows_others
        self._outlines.visible = self._chosen.visible and self._shows_others
