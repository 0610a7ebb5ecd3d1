"""`abut testbed`: choosing a scenario, and running it."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from abut.view._crowd import Crowd, Layer, Overlay, bounds_of
from abut.view._page import Buttons, Page, Readout
from abut.view._pair import Pair, PairPanel, resolve_overlap
from abut.view._scenarios import OWN_GROUP, Scenario

_PLAY, _PAUSE, _STEP, _RESET = "Play", "Pause", "Step", "Reset"
_SIDE = (0.55, 0.5, 1)
_LAYER_KEYS = {
    Layer.CONTACTS: "C",
    Layer.NORMALS: "M",
    Layer.ISLANDS: "I",
    Layer.BOXES: "O",
    Layer.SEE_THROUGH: "G",
}


class Testbed:
    def __init__(
        self, page: Page, scenarios: list[Scenario], first: str, threads: int | None
    ) -> None:
        self._page = page
        self._threads = threads
        self._scenarios = {scenario.name: scenario for scenario in scenarios}
        self._groups: dict[str, list[str]] = {}
        for scenario in self._scenarios.values():
            self._groups.setdefault(scenario.group, []).append(scenario.name)
        # A group comes back with the scenario that it was left on.
        self._last_of_group = {group: names[0] for group, names in self._groups.items()}
        self._layers = {Layer.CONTACTS, Layer.NORMALS, Layer.ISLANDS}
        self._root = page.scene.add_frame("/world", show_axes=False)
        self._add_controls()
        self._bind_keys()
        self._set_playing(False)
        self._choose(first)

    def _add_controls(self) -> None:
        page = self._page
        self._group_choice = Buttons(page, "Group", "The number keys", self._choose_labelled_group)
        self._scenario_choice = Buttons(page, "Scenario", "N: next. B: back", self._choose)
        actions: dict[str, Callable[[], None]] = {
            _PLAY: partial(self._set_playing, True),
            _PAUSE: partial(self._set_playing, False),
            _STEP: self._step_once,
            _RESET: self._reset,
        }
        hint = "Space: play or pause. T: step. R: reset"
        self._run_buttons = Buttons(page, "Run", hint, lambda label: actions[label]())
        hint = "Keys " + ", ".join(_LAYER_KEYS.values())
        self._layer_buttons = Buttons(page, "Draw", hint, lambda label: self._toggle(Layer(label)))
        self._layer_buttons.show(Layer, self._layers)
        self._readout = Readout(page)

        panel = self._pair_panel = PairPanel(page)
        page.on(panel.position.on_update, partial(self._move, Pair.follow_position, panel.position))
        page.on(panel.angles.on_update, partial(self._move, Pair.follow_angles, panel.angles))
        page.on(panel.resolve.on_click, lambda _: self._resolve())

        keys = "1 2 3 group · N B next, back · Space play · T step · R reset"
        Readout(page).show("", {}, keys)

    def _bind_keys(self) -> None:
        bind = self._page.bind
        for number, group in enumerate(self._groups, 1):
            bind(str(number), f"Group: {group}", partial(self._choose_group, group))
        bind("N", "Next scenario", partial(self._turn, 1))
        bind("B", "Back one scenario", partial(self._turn, -1))
        bind("space", "Play or pause", lambda: self._set_playing(not self._is_playing))
        bind("T", "Step", self._step_once)
        bind("R", "Reset", self._reset)
        bind("X", "Resolve the overlap", self._resolve)
        for layer, key in _LAYER_KEYS.items():
            bind(key, f"Draw: {layer}", partial(self._toggle, layer))

    def _toggle(self, layer: Layer) -> None:
        self._layers ^= {layer}
        self._layer_buttons.show(Layer, self._layers)
        self._draw()

    def _choose_labelled_group(self, label: str) -> None:
        self._choose_group(label.partition(" ")[2])

    def _choose_group(self, group: str) -> None:
        self._choose(self._last_of_group[group])

    def _turn(self, by: int) -> None:
        names = self._groups[self._scenario.group]
        self._choose(names[(names.index(self._scenario.name) + by) % len(names)])

    def _choose(self, name: str) -> None:
        self._scenario = self._scenarios[name]
        group = self._scenario.group
        self._last_of_group[group] = name
        labels = {each: f"{number} {each}" for number, each in enumerate(self._groups, 1)}
        self._group_choice.show(labels.values(), [labels[group]])
        self._scenario_choice.show(self._groups[group], [name])
        if self._scenario.is_pair:
            self._set_playing(False)
        self._reset()
        self._look_at_the_bodies()

    def _look_at_the_bodies(self) -> None:
        """A floor may be far wider than the action, which is about the Y axis and comes down."""
        world = self._world
        bodies = [body for body in world.ids if world.properties(body).name != "floor"]
        lows, highs = bounds_of(world, bodies or world.ids)
        if self._scenario.group == OWN_GROUP:
            low, high = lows.min(axis=0), highs.max(axis=0)
            spare = 0.1 * np.max(high - low) or 1.0
            self._page.look_at(low - spare, high + spare, _SIDE)
            return
        high = np.maximum(highs, -lows).max(axis=0)
        low = -high
        low[1] = min(lows[:, 1].min(), 0)
        room = 1.15 if isinstance(self._bodies, Pair) else 1
        self._page.look_at(room * low, room * high, _SIDE)

    def _reset(self) -> None:
        scene = self._page.scene
        self._world = self._scenario.make_world()
        with self._page.server.atomic():
            self._root.remove()
            self._root = scene.add_frame("/world", show_axes=False)
            self._bodies: Crowd | Pair
            if self._scenario.is_pair:
                pair = self._bodies = Pair(scene, self._world, self._pair_panel)
                self._page.on(pair.gizmo.on_update, lambda _: self._drag(pair))
            else:
                self._bodies = Crowd(scene, self._world)
            self._pair_panel.folder.visible = isinstance(self._bodies, Pair)
            self._overlay = Overlay(scene, self._world)
            self._draw()

    def _drag(self, pair: Pair) -> None:
        if pair is self._bodies:
            pair.follow_gizmo()
            self._draw(pair.gizmo)

    def _move(self, follow: Callable[[Pair, Any], None], source: object, value: Any) -> None:
        if isinstance(self._bodies, Pair) and np.isfinite(value).all():
            follow(self._bodies, value)
            self._draw(source)

    def _resolve(self) -> None:
        if isinstance(self._bodies, Pair):
            resolve_overlap(self._world)
            self._draw()

    def _set_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        self._next_step = time.monotonic()
        self._run_buttons.show([_PAUSE if is_playing else _PLAY, _STEP, _RESET])

    def _step_once(self) -> None:
        self._set_playing(False)
        self._world.step(threads=self._threads)
        self._draw()

    def advance(self) -> float | None:
        """Takes a step if one is due, and returns the seconds until the next: None while paused.

        A world that cannot keep up with the clock runs slowly, and one that no tab shows waits.
        """
        if not self._is_playing:
            return None
        now = time.monotonic()
        if now >= self._next_step:
            self._next_step = max(self._next_step + self._world.settings.time_step, now)
            if self._page.server.get_clients():
                self._world.step(threads=self._threads)
                self._draw()
        return max(self._next_step - time.monotonic(), 0)

    def _draw(self, source: object = None) -> None:
        world, layers = self._world, self._layers
        rows = {"Step": f"{world.step_count}", "Time": f"{world.time:.3f} s"}
        with self._page.server.atomic():
            self._overlay.draw(layers)
            if isinstance(self._bodies, Pair):
                self._bodies.draw(layers, source)
            else:
                self._bodies.draw(layers)
                islands = world.islands
                asleep = world.states.asleep[[island[0] for island in islands]].sum()
                rows |= {
                    "Moving bodies": f"{sum(map(len, islands))}",
                    "Contacts": f"{len(world.contacts)}",
                    "Islands": f"{len(islands)}, {asleep} asleep",
                    "Energy": f"{world.energy:.6g} J",
                }
            self._readout.show(self._scenario.name, rows, self._scenario.summary)
