"""`abut testbed level`: a capsule to walk through a level in Q32.32, with the keys."""

import math
import time
from functools import partial
from typing import Any

import numpy as np

import abut
from abut import fixed
from abut.view._drawing import COLOR_A, GREY, NORMAL, Color, Lines, draw_surface, surface_of
from abut.view._page import Buttons, Page, Readout, vector_text

LEVEL = "level"

_TICK = 1 / 60
# Lengths in a tick.
_PACE, _JUMP, _GRAVITY = (fixed.from_float(length) for length in (0.06, 0.1, 0.004))
# The page hears of no key's release. So a press walks this long, and a held key repeats in time.
_TICKS_OF_A_PRESS = 20
_HALF_SIDE = 10
_PLAYER = abut.Capsule(radius=0.35, length=1.1)
_START = (0, 1, 4)
# A button's key, and the axis and the sense that it walks along.
_WAYS = {"left": ("J", 0, -1), "away": ("I", 2, -1), "back": ("K", 2, 1), "right": ("L", 0, 1)}
_GRASS, _STONE, _WOOD, _CLAY = (150, 190, 140), (200, 205, 214), (215, 185, 140), (215, 130, 120)


def _terrain() -> abut.Mesh:
    """Flat, but for rough hills along the left."""
    count = 4 * _HALF_SIDE + 1
    z, x = np.mgrid[:count, :count] / 2 - _HALF_SIDE
    rubble = np.random.default_rng(1).uniform(0, 0.25, x.shape)
    y = np.clip((-3 - x) / 4, 0, 1) * (0.9 + 0.7 * np.sin(z) * np.cos(0.8 * x) + rubble)
    first = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1, 1)
    faces = first + [[0, count, count + 1], [0, count + 1, 1]]
    return abut.Mesh(np.stack([x, y, z], -1).reshape(-1, 3), faces.reshape(-1, 3), inside="sheet")


def _ramp(x: float, run: float) -> abut.Hull:
    """Up to the front of the platform."""
    profile = [(0, -4), (1.5, -4), (0, run - 4)]
    return abut.Hull([(x + side, y, z) for side in (-1, 1) for y, z in profile])


def _block(low: tuple[float, float, float], high: tuple[float, float, float]) -> abut.Hull:
    return abut.Hull(np.where(np.indices((2, 2, 2)).reshape(3, -1).T, high, low))


def _pieces() -> list[tuple[abut.Mesh | abut.Hull, Color]]:
    wedge = [(x, y, z) for x, z in ((4, 7), (9, 3), (9, 3.5), (4, 7.5)) for y in (0, 1.2)]
    pillar = abut.tessellate(abut.Cylinder(radius=0.6, height=3), 24)
    return [
        (_terrain(), _GRASS),
        (_block((-1.5, 0, -8), (9, 1.5, -4)), _STONE),
        *((_block((-1, 0, -4), (1, i / 4, -1 - i / 2)), _WOOD) for i in range(1, 6)),
        (_ramp(3.5, 4), _WOOD),
        (_ramp(7, 1), _CLAY),
        (abut.Hull(wedge), _STONE),
        (_block((3, 0, 2), (9, 1.2, 2.5)), _STONE),
        (_block((8.5, 0, 2), (9, 1.2, 3.5)), _STONE),
        (abut.Hull(pillar.vertices + (-2.5, 1.5, 2)), _STONE),
    ]


def _in_raw_values(body: abut.Mesh | abut.Hull) -> fixed.Mesh | fixed.Hull:
    if isinstance(body, abut.Hull):
        return fixed.Hull(fixed.from_float(body.points))
    return fixed.Mesh(fixed.from_float(body.vertices), body.faces, inside="sheet")


class Level:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._scene = fixed.Scene()
        for number, (body, color) in enumerate(_pieces()):
            self._scene.add(_in_raw_values(body))
            surface = surface_of(body)
            draw_surface(page.scene, f"/level/piece{number}", surface, color)
            Lines(page.scene, f"/level/edges{number}", GREY, 1).show(surface.edges())
        self._shape = fixed.Capsule(*fixed.from_float([_PLAYER.radius, _PLAYER.length]))
        self._player = draw_surface(page.scene, "/level/player", surface_of(_PLAYER), COLOR_A)
        self._normal = Lines(page.scene, "/level/normal", NORMAL, 3)
        self._add_controls()
        self._reset()
        page.look_at(np.array([-7.0, 0, -7]), np.array([7.0, 2, 7]), (0, 0.9, 1))

    def _add_controls(self) -> None:
        page = self._page
        actions = {way: (key, partial(self._walk, way)) for way, (key, _, _) in _WAYS.items()}
        others: dict[str, tuple[str, Any]] = {
            "jump": ("space", self._jump),
            "reset": ("R", self._reset),
        }
        for label, (key, action) in (actions | others).items():
            page.bind(key, label.capitalize(), action)
        Buttons(page, "Walk", "J, I, K, L", self._walk).show(_WAYS)
        Buttons(page, "Act", "Space, R", lambda label: others[label][1]()).show(others)
        self._slope = page.gui.add_slider("Slope limit", 0, 90, 1, 45, hint="In degrees")
        self._step = page.gui.add_slider("Step height", 0.0, 1.0, 0.05, 0.3)
        self._readout = Readout(page)
        Readout(page).show("", {}, "I J K L walk · Space jump · R reset")

    def _reset(self) -> None:
        self._position = fixed.from_float(_START)
        self._rise = 0
        self._on_ground = False
        # For each axis, the ticks of walking that are left, with the sign of their sense.
        self._ticks = np.zeros(3, np.int64)
        self._next_tick = time.monotonic()

    def _walk(self, way: str) -> None:
        _, axis, sense = _WAYS[way]
        self._ticks[axis] = sense * _TICKS_OF_A_PRESS

    def _jump(self) -> None:
        if self._on_ground:
            self._rise = _JUMP

    def advance(self) -> float:
        """Takes a tick if one is due, and returns the seconds until the next."""
        now = time.monotonic()
        if now >= self._next_tick:
            self._next_tick = max(self._next_tick + _TICK, now)
            self._draw(self._tick())
        return max(self._next_tick - time.monotonic(), 0)

    def _tick(self) -> fixed.Slide:
        self._rise -= _GRAVITY
        move = _PACE * np.sign(self._ticks) + (0, self._rise, 0)
        self._ticks -= np.sign(self._ticks)
        end = fixed.slide(
            self._shape,
            self._scene,
            self._position,
            move,
            max_slope=fixed.from_float(math.radians(self._slope.value)),
            step_height=fixed.from_float(self._step.value),
        )
        self._position, self._on_ground = end.position, end.on_ground
        if end.on_ground:
            self._rise = 0
        if end.position[1] < -_HALF_SIDE * fixed.ONE:
            self._reset()
        return end

    def _draw(self, end: fixed.Slide) -> None:
        position, normal = fixed.to_float([end.position, end.ground_normal])
        rows = {
            "Position": vector_text(position, ".3f"),
            "Standing": "on the ground" if end.on_ground else "in the air",
            "Slope": f"{math.degrees(math.acos(normal[1])):.0f}°" if end.on_ground else "",
        }
        self._readout.show(LEVEL, rows, "A capsule that slides, in Q32.32. The red ramp is 56°.")
        if not np.array_equal(position, self._player.position):
            with self._page.server.atomic():
                self._player.position = position
                self._normal.show([position, position + 1.6 * normal] if end.on_ground else [])
