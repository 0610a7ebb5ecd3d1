"""The server behind the browser's page, and the panel's plain text."""

import contextlib
import functools
import html
import io
import queue
import re
import socket
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Literal, Self
from unittest import mock

import numpy as np
import viser
import websockets.asyncio.server

import abut
from abut.view._drawing import Color, Floats

_HOST = "127.0.0.1"
# Any site that is open in the user's browser can reach this host, and could read the geometry.
_ORIGINS = [None, re.compile(r"http://(127\.0\.0\.1|localhost)(:\d+)?")]
_FIELD_OF_VIEW = np.radians(35)
_MARGIN = 1.1
# To the right, up and toward the camera, for each choice of the axis that points up.
_AXES = {"+y": np.eye(3), "+z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])}


class _LocalServer(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Hiding the share button leaves its message working, which would open a public tunnel."""


def _free_port(first: int) -> int:
    """viser searches too, but waits for ever if it finds none."""
    cause = ""
    for port in range(first, min(first + 100, 65536)):
        try:
            socket.create_server((_HOST, port)).close()
            return port
        except OSError as error:
            cause = error.strerror or ""
    raise abut.Error(f"cannot listen on port {first} or those after it: {cause}")


def _start_server(port: int) -> viser.ViserServer:
    # viser has no option for origins, nor for leaving out its banner.
    serve = functools.partial(websockets.asyncio.server.serve, origins=_ORIGINS)
    with (
        mock.patch.object(websockets.asyncio.server, "serve", serve),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        return _LocalServer(host=_HOST, port=_free_port(port), verbose=False)


class Page:
    """One page, shared by all the tabs that show it.

    What the user does is queued, and `handle_input` acts on it in order on the calling thread.
    """

    def __init__(self, title: str, port: int, up: Literal["+y", "+z"]) -> None:
        self.server = _start_server(port)
        self.gui = self.server.gui
        self.scene = self.server.scene
        self.url = f"http://{_HOST}:{self.server.get_port()}"
        self._input: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

        self.gui.configure_theme(
            show_share_button=False, show_logo=False, brand_color=(38, 99, 185)
        )
        self.gui.set_panel_label(title)
        self.gui.main_panel.dock_right()
        self.gui.main_panel.set_width(370)
        self._axes = _AXES[up]
        self.scene.set_up_direction(up)
        self.server.initial_camera.fov = _FIELD_OF_VIEW
        self._add_lights()

    def _add_lights(self) -> None:
        """Plain ones, which are quick without a graphics card too."""
        self.scene.configure_environment_map(None)
        self.scene.configure_default_lights(enabled=False, cast_shadow=False)
        self.scene.add_light_ambient("/lights/all", intensity=1.0)
        for name, side, intensity in (("key", (-0.3, 1, 0.7), 2.2), ("fill", (1, -0.2, -0.3), 0.6)):
            x, y, z = side @ self._axes
            self.scene.add_light_directional(
                f"/lights/{name}", intensity=intensity, position=(x, y, z)
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            self.server.stop()

    def on(self, register: Callable[[Any], object], action: Callable[[Any], object]) -> None:
        """Has `action` follow a control's event, such as `box.on_update`, with its value if any."""

        async def enqueue(event: Any) -> None:
            # Setting a value here raises the event too, without a client.
            if event.client_id is not None:
                self._input.put(functools.partial(action, getattr(event.target, "value", None)))

        register(enqueue)

    def bind(self, key: Any, label: str, action: Callable[[], object]) -> None:
        """Gives an action a key, and a line in the palette that Ctrl-K opens."""
        self.on(self.gui.add_command(label, hotkey=key).on_trigger, lambda _: action())

    def handle_input(self, timeout: float | None) -> None:
        """Waits up to `timeout` seconds for input, and acts on all that there is."""
        with contextlib.suppress(queue.Empty):
            self._input.get(timeout=timeout)()
            for _ in range(self._input.qsize()):
                self._input.get()()

    def look_at(self, low: Floats, high: Floats, side: Sequence[float]) -> None:
        """Fits a box into every tab's view, from a side: so far right, up and in front."""
        middle = (low + high) / 2
        reach = float(np.linalg.norm(high - low)) / 2 * _MARGIN / np.sin(_FIELD_OF_VIEW / 2)
        position = middle + reach * (side @ self._axes) / np.linalg.norm(side)
        first = self.server.initial_camera
        first.position, first.look_at, first.up = position, middle, self._axes[1]
        first.near, first.far = reach / 200, max(100 * reach, 100)
        for client in self.server.get_clients().values():
            with client.atomic():
                camera = client.camera
                camera.position, camera.look_at, camera.up_direction = (
                    position,
                    middle,
                    self._axes[1],
                )
                camera.near, camera.far = first.near, first.far


def set_value(control: Any, value: object) -> None:
    """mypy takes the `value` of viser's controls for read-only."""
    control.value = value


def printable(text: str) -> str:
    """Without control characters, or the surrogates that stand for a file name's stray bytes."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def vector_text(vector: Iterable[float], form: str) -> str:
    return ", ".join(format(part, "z" + form) for part in vector)


class Readout:
    """A heading and rows of values. It is the only HTML on the page, and escapes all its text."""

    def __init__(self, page: Page, colors: dict[str, Color] | None = None) -> None:
        """`colors` puts a dot before the rows with those labels, as a key to the picture."""
        self._html = page.gui.add_html("")
        self._colors = colors or {}

    def show(self, heading: str, rows: dict[str, str], note: str = "") -> None:
        def escaped(text: str) -> str:
            return html.escape(printable(text))

        cells = "".join(
            f'<span style="color:#667">{self._dot(label)}{escaped(label)}</span>'
            f'<span data-value="{escaped(label)}">{escaped(value)}</span>'
            for label, value in rows.items()
        )
        self._html.content = (
            '<div style="padding:0 .9em .7em;font-size:.8em;overflow-wrap:anywhere">'
            f'<div role="heading" style="font-size:1.15em;font-weight:600">{escaped(heading)}</div>'
            f'<div style="color:#667;margin-bottom:.3em">{escaped(note)}</div>'
            '<div style="display:grid;grid-template-columns:8.4em 1fr;'
            f'font-variant-numeric:tabular-nums">{cells}</div></div>'
        )

    def hide(self) -> None:
        self._html.content = ""

    def _dot(self, label: str) -> str:
        if label not in self._colors:
            return ""
        return f'<span style="color:rgb{self._colors[label]}">● </span>'


class Buttons:
    """A row of buttons, some marked as on. Unlike a focused checkbox, they let the keys work."""

    _MARK = "● "

    def __init__(self, page: Page, label: str, hint: str, press: Callable[[str], object]) -> None:
        self._row = page.gui.add_button_group(label, [""], hint=hint)
        page.on(self._row.on_click, lambda option: press(option.removeprefix(self._MARK)))

    def show(self, names: Iterable[str], marked: Collection[str] = ()) -> None:
        self._row.options = tuple(self._MARK * (name in marked) + name for name in names)
