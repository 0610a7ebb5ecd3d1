"""Plays a robot's path, with its nearest pair."""

import argparse
import time

import numpy as np

import abut
from abut.robot import Robot
from abut.view._drawing import (
    COLOR_A,
    CONTACT,
    DARK_A,
    DARK_B,
    GREY,
    Color,
    Dot,
    Floats,
    Lines,
    draw_surface,
    surface_of,
    unit_quaternion,
)
from abut.view._page import Page, Readout, set_value

_FRAME_SECONDS = 1 / 30
# Of the fastest joint, in radians or metres a second.
_SPEED = 0.7


def _scene_in_metres(path: str | None) -> abut.Scene:
    if path is None:
        return abut.Scene()
    file = abut.read_scene_file(path)
    if file.metres_per_unit not in (None, 1):
        raise abut.Error(f"{path}: its unit is {file.metres_per_unit} m, and a URDF is in metres")
    return file.scene


def load_path(options: argparse.Namespace) -> tuple[Robot, abut.Scene, Floats]:
    """Without a path, the robot stands as near to zero as its limits allow."""
    if len(options.files) > 1:
        raise abut.Error("a URDF is shown alone: give its obstacles with --scene")
    folders = options.package_dirs.split(",") if options.package_dirs else None
    robot = abut.robot.read_urdf(options.files[0], options.srdf, folders)
    at_rest = robot.rest[None]
    waypoints = robot.read_waypoints(options.path) if options.path else at_rest
    return robot, _scene_in_metres(options.scene), waypoints


class RobotPlayer:
    """A place on the path is a waypoint's number, plus the share of the move after it."""

    def __init__(self, page: Page, robot: Robot, scene: abut.Scene, waypoints: Floats) -> None:
        self._page, self._robot, self._scene, self._waypoints = page, robot, scene, waypoints
        self._check = robot.check_path(waypoints, scene)
        self._end = len(waypoints) - 1
        self._draw()
        self._readout = Readout(page, {"A": DARK_A, "B": DARK_B})
        self._slider = page.gui.add_slider("Waypoint", 0.0, max(self._end, 0.001), 0.001, 0.0)
        page.on(self._slider.on_update, self._stop_at)
        page.on(page.gui.add_button("Play or pause (space)").on_click, lambda _: self._toggle())
        page.bind("space", "Play or pause", self._toggle)
        self._place = 0.0
        # When the last frame was shown, while it plays.
        self._clock: float | None = None
        contact = self._check.segment + self._check.time if self._check.pair else 0.0
        if self._check.pair:
            button = page.gui.add_button("Go to the contact")
            page.on(button.on_click, lambda _: self._stop_at(contact))
        self._show(contact)

    def _draw(self) -> None:
        nodes = self._page.scene

        def draw(
            name: str, body: abut.Mesh | abut.Shape | abut.PointCloud, pose: abut.Pose, color: Color
        ) -> None:
            wxyz = unit_quaternion(pose)
            nodes.add_frame(name, show_axes=False, position=pose.position, wxyz=wxyz)
            draw_surface(nodes, f"{name}/surface", surface_of(body), color)

        self._links = []
        reach = self._robot.link_poses(self._waypoints)[..., :3].reshape(-1, 3)
        size = 0.0
        for number, parts in enumerate(self._robot.parts.values()):
            self._links.append(nodes.add_frame(f"/links/{number}", show_axes=False))
            for index, (body, origin) in enumerate(parts):
                draw(f"/links/{number}/{index}", body, origin, COLOR_A)
                size = max(size, float(np.abs(abut.bounds(body, origin)).max()))
        for number, name in enumerate(self._scene):
            draw(f"/obstacles/{number}", self._scene.body(name), self._scene.pose(name), GREY)
        margin = size / 2 or 0.5
        low, high = reach.min(axis=0) - margin, reach.max(axis=0) + margin
        self._page.look_at(low, high, (0.8, 0.5, 1))
        self._dot_radius = float(np.linalg.norm(high - low)) / 250
        self._gap = Lines(nodes, "/gap", CONTACT, 3)
        self._dots = Dot(nodes, "/point_a", DARK_A), Dot(nodes, "/point_b", DARK_B)

    def _toggle(self) -> None:
        if self._clock is None and self._place >= self._end:
            self._place = 0.0
        self._clock = time.monotonic() if self._clock is None else None

    def _stop_at(self, place: float) -> None:
        self._clock = None
        self._show(place)

    def _move(self) -> tuple[Floats, Floats]:
        index = int(self._place)
        return self._waypoints[index], self._waypoints[min(index + 1, self._end)]

    def _show(self, place: float) -> None:
        self._place = min(place, self._end)
        start, end = self._move()
        q = start + self._place % 1 * (end - start)
        pair, _ = self._robot.nearest_pair(q, self._scene)
        rows = {"Place": f"{self._place:.3f} of {self._end}"}
        with self._page.server.atomic():
            for node, pose in zip(self._links, self._robot.link_poses(q), strict=True):
                node.position, node.wxyz = pose[:3], pose[3:]
            if pair:
                rows |= {"A": pair.a, "B": pair.b, "Distance": f"{pair.distance:z.6f}"}
                rows["Relation"] = str(pair.relation)
                self._gap.show([pair.point_a, pair.point_b])
                for dot, point in zip(self._dots, (pair.point_a, pair.point_b), strict=True):
                    dot.show(point, self._dot_radius)
            set_value(self._slider, self._place)
            outcome = self._check.outcome.replace("_", " ")
            self._readout.show(f"Path: {outcome}", rows, self._robot.name)

    def advance(self) -> float | None:
        """Shows the next frame if it is playing, and gives the seconds until the one after."""
        if self._clock is None:
            return None
        start, end = self._move()
        last, self._clock = self._clock, time.monotonic()
        length = max(float(np.abs(end - start).max(initial=0)), 1e-3)
        self._show(min(self._place + (self._clock - last) * _SPEED / length, int(self._place) + 1))
        if self._place >= self._end:
            self._clock = None
        return _FRAME_SECONDS
