"""A world's bodies in the testbed, and what can be drawn over them.

A scenario removes no body, so a body's number is its row in `world.states`.
"""

from collections import defaultdict
from enum import StrEnum

import numpy as np
import viser

import abut
from abut import sim
from abut.view._drawing import (
    COLOR_B,
    CONTACT,
    GREY,
    INK,
    NORMAL,
    Floats,
    Lines,
    box_edges,
    draw_surface,
    extent_of,
    surface_of,
    unit_quaternion,
)

_PALETTE = np.array([
    (66, 140, 230), (242, 142, 43), (70, 175, 120), (225, 87, 89), (160, 110, 205),
    (237, 190, 50), (60, 185, 195), (235, 125, 175), (150, 185, 65), (165, 120, 90),
])  # fmt: skip
_FLOOR = (200, 205, 214)
_BOUNDS = (150, 95, 200)


class Layer(StrEnum):
    """What the user may ask to see, by its button's label."""

    CONTACTS = "contacts"
    NORMALS = "normals"
    ISLANDS = "islands"
    BOXES = "bounding boxes"
    SEE_THROUGH = "see through"


class Crowd:
    """Draws all the moving bodies of one shape as one batch."""

    def __init__(self, scene: viser.SceneApi, world: sim.World) -> None:
        self._world = world
        self._batches: list[tuple[list[int], viser.BatchedMeshHandle]] = []
        alike: dict[abut.Mesh | abut.Shape, list[int]] = defaultdict(list)
        for body in world.ids:
            if world.properties(body).motion == sim.MotionType.STATIC:
                self._draw_fixed(scene, body)
            else:
                alike[world.body(body)].append(body)
        for shape, bodies in alike.items():
            surface = surface_of(shape)
            batch = scene.add_batched_meshes_simple(
                f"/world/batch{bodies[0]}",
                surface.vertices,
                surface.faces,
                np.array([unit_quaternion(world.pose(body)) for body in bodies]),
                np.array([world.pose(body).position for body in bodies]),
                batched_colors=np.tile(COLOR_B, (len(bodies), 1)),
                flat_shading=not surface.is_smooth,
                lod="off",
            )
            self._batches.append((bodies, batch))

    def _draw_fixed(self, scene: viser.SceneApi, body: int) -> None:
        properties = self._world.properties(body)
        surface = surface_of(self._world.body(body))
        surface = surface._replace(vertices=self._world.pose(body).to_world(surface.vertices))
        color, width = (INK, 1.5) if properties.sensor else (GREY, 1.0)
        Lines(scene, f"/world/edges{body}", color, width).show(surface.edges())
        if not properties.sensor and properties.name != "wall":
            draw_surface(scene, f"/world/fixed{body}", surface, _FLOOR)

    def draw(self, layers: set[Layer]) -> None:
        states = self._world.states
        positions, island_of = states.position, np.zeros(len(states), np.int64)
        for island in self._world.islands if Layer.ISLANDS in layers else []:
            island_of[island] = island[0]
        colors = _PALETTE[island_of % len(_PALETTE)]
        colors[states.asleep] = (3 * colors[states.asleep] + _FLOOR) // 4
        # viser takes the colours of a batch as linear, and all others as sRGB.
        linear = (255 * (colors / 255) ** 2.2).astype(np.uint8)
        for bodies, batch in self._batches:
            batch.batched_positions = positions[bodies].astype(np.float32)
            batch.batched_colors = linear[bodies]
            batch.opacity = 0.45 if Layer.SEE_THROUGH in layers else None


class Overlay:
    """Contacts, their normals, distance constraints and axis-aligned boxes."""

    def __init__(self, scene: viser.SceneApi, world: sim.World) -> None:
        self._world = world
        self._moving = [body for island in world.islands for body in island]
        self._points = Lines(scene, "/world/contacts", CONTACT, 6)
        self._normals = Lines(scene, "/world/normals", NORMAL, 2)
        self._links = Lines(scene, "/world/links", INK, 2)
        self._boxes = Lines(scene, "/world/boxes", _BOUNDS, 1)

    def draw(self, layers: set[Layer]) -> None:
        world = self._world
        contacts = world.contacts
        points, normals = contacts.point, contacts.normal
        # A very short line with round ends is a dot that keeps its size in pixels.
        self._points.show(
            np.stack([points, points + 1e-3 * normals], 1) if Layer.CONTACTS in layers else []
        )
        self._normals.show(
            np.stack([points, points + 0.3 * normals], 1) if Layer.NORMALS in layers else []
        )
        self._links.show(
            [
                (
                    world.pose(link.a).to_world(link.anchor_a),
                    world.pose(link.b).to_world(link.anchor_b),
                )
                for link in world.constraints.values()
            ]
        )
        self._boxes.show(
            box_edges(*bounds_of(world, self._moving)) if Layer.BOXES in layers else []
        )


def bounds_of(world: sim.World, bodies: list[int]) -> tuple[Floats, Floats]:
    """The low corners and the high corners."""
    boxes = np.array([extent_of(world.body(body), world.pose(body)) for body in bodies])
    boxes = boxes.reshape(-1, 2, 3)
    return boxes[:, 0], boxes[:, 1]
