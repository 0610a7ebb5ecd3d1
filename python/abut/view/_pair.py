"""The testbed's penetration scenes: two shapes, of which the user moves the first."""

import numpy as np
import viser
from viser.transforms import SO3

import abut
from abut import sim
from abut.view._crowd import Layer
from abut.view._drawing import (
    COLOR_A,
    COLOR_B,
    CONTACT,
    DARK_A,
    DARK_B,
    INK,
    NORMAL,
    Dot,
    Lines,
    draw_glass,
    extent_of,
    outline_of,
    surface_of,
    unit_quaternion,
)
from abut.view._page import Page, Readout, set_value, vector_text

_A, _B = 0, 1
_REACH = 1e6
# The marks are drawn for bodies of about this diagonal, and grow or shrink beyond it.
_USUAL_SIZES = (1.0, 6.0)


def _proximity(world: sim.World) -> abut.Proximity:
    return abut.proximity(world.body(_A), world.body(_B), world.pose(_A), world.pose(_B))


def resolve_overlap(world: sim.World) -> None:
    """Moves each body by the half axis, and on by the little that rounding leaves."""
    spare = 0.0
    while (found := _proximity(world)).relation == abut.Relation.OVERLAPPING and found.normal.any():
        shift = found.half_axis + spare * found.normal
        for body, sign in ((_A, 1), (_B, -1)):
            pose = world.pose(body)
            world.move(body, abut.Pose(pose.position + sign * shift, pose.quat_wxyz))
        spare = max(2 * spare, 2.0**-52)


class PairPanel:
    """The controls and the readout. They outlast a scenario, and other groups hide them."""

    def __init__(self, page: Page) -> None:
        self.folder = page.gui.add_folder("Proximity")
        with self.folder:
            colors = {"Point on A": DARK_A, "Point on B": DARK_B, "Midpoint": INK}
            self.readout = Readout(page, colors | {"Half axis": CONTACT, "Normal": NORMAL})
            low, high = (-_REACH,) * 3, (_REACH,) * 3
            self.position = page.gui.add_vector3(
                "A's position", (0, 0, 0), min=low, max=high, step=0.01
            )
            self.angles = page.gui.add_vector3(
                "A's turn", (0, 0, 0), step=1.0, hint="Degrees about X, then Y, then Z"
            )
            self.resolve = page.gui.add_button("Resolve the overlap (X)")


class Pair:
    def __init__(self, scene: viser.SceneApi, world: sim.World, panel: PairPanel) -> None:
        self._world = world
        self._panel = panel
        self._frames = []
        boxes = [extent_of(world.body(body), world.pose(body)) for body in (_A, _B)]
        size = min(
            filter(None, (float(np.linalg.norm(high - low)) for low, high in boxes)), default=1
        )
        self._scale = size / float(np.clip(size, *_USUAL_SIZES))
        for body, color, dark in ((_A, COLOR_A, DARK_A), (_B, COLOR_B, DARK_B)):
            surface = surface_of(world.body(body))
            self._frames.append(scene.add_frame(f"/world/body{body}", show_axes=False))
            draw_glass(scene, f"/world/body{body}/surface", surface, color, 0.3)
            Lines(scene, f"/world/body{body}/edges", dark, 1.5).show(outline_of(world.body(body)))
        self.gizmo = scene.add_transform_controls(
            "/world/gizmo",
            scale=0.55 * self._scale,
            depth_test=False,
            opacity=0.8,
            translation_limits=((-_REACH, _REACH),) * 3,
        )
        self._point_a = Dot(scene, "/world/point_a", DARK_A)
        self._point_b = Dot(scene, "/world/point_b", DARK_B)
        self._midpoint = Dot(scene, "/world/midpoint", INK)
        self._half_axis = Lines(scene, "/world/half_axis", CONTACT, 5)
        self._other_half = Lines(scene, "/world/other_half", INK, 2)
        self._normal = Lines(scene, "/world/normal", NORMAL, 2.5)

    def follow_gizmo(self) -> None:
        self._world.move(_A, abut.Pose(self.gizmo.position, self.gizmo.wxyz))

    def follow_position(self, position: tuple[float, float, float]) -> None:
        pose = abut.Pose(np.clip(position, -_REACH, _REACH), self._world.pose(_A).quat_wxyz)
        self._world.move(_A, pose)

    def follow_angles(self, degrees: tuple[float, float, float]) -> None:
        turn = SO3.from_rpy_radians(*np.radians(degrees))
        self._world.move(_A, abut.Pose(self._world.pose(_A).position, turn.wxyz))

    def draw(self, layers: set[Layer], source: object = None) -> None:
        """`source` is the control that is being used, which must not be written back to."""
        for body, frame in enumerate(self._frames):
            pose = self._world.pose(body)
            frame.position, frame.wxyz = pose.position, unit_quaternion(pose)
        moved, panel = self._frames[_A], self._panel
        if source is not self.gizmo:
            self.gizmo.position, self.gizmo.wxyz = moved.position, moved.wxyz
        if source not in (panel.position, panel.angles):
            set_value(panel.position, tuple(moved.position.round(2).tolist()))
            angles = np.degrees(SO3(moved.wxyz).as_rpy_radians())
            set_value(panel.angles, tuple(angles.round().tolist()))

        found = _proximity(self._world)
        self._point_a.show(found.point_a, 0.045 * self._scale)
        self._point_b.show(found.point_b, 0.045 * self._scale)
        self._midpoint.show(found.midpoint, 0.028 * self._scale)
        self._half_axis.show([found.midpoint, found.midpoint + found.half_axis])
        self._other_half.show([found.midpoint, found.point_a])
        # From whichever witness is ahead, so that it does not hide the half axis.
        start = found.midpoint + abs(found.distance) / 2 * found.normal
        end = start + 0.5 * self._scale * found.normal
        self._normal.show([start, end] if Layer.NORMALS in layers else [])
        panel.resolve.disabled = found.relation != abut.Relation.OVERLAPPING
        vectors = {
            "Point on A": found.point_a,
            "Point on B": found.point_b,
            "Midpoint": found.midpoint,
            "Half axis": found.half_axis,
            "Normal": found.normal,
        }
        rows = {"Relation": str(found.relation), "Distance": f"{found.distance:z.9g}"}
        panel.readout.show("", rows | {name: vector_text(v, ".4f") for name, v in vectors.items()})
