"""`abut view`: a list of pairs, and the chosen one with its closest points."""

import copy
import math
from collections import Counter
from typing import NamedTuple

import numpy as np

import abut
from abut.view._assembly import Assembly
from abut.view._drawing import COLOR_A, COLOR_B, CONTACT, DARK_A, DARK_B, Dot, Floats, Lines
from abut.view._model import Model
from abut.view._page import Buttons, Page, Readout, printable, set_value, vector_text

# The worst first.
_KINDS = {
    abut.Relation.A_INSIDE_B: "nested",
    abut.Relation.B_INSIDE_A: "nested",
    abut.Relation.OVERLAPPING: "overlapping",
    abut.Relation.TOUCHING: "touching",
    abut.Relation.SEPARATED: "separated",
}
# A browser cannot show a much longer drop-down list.
_MOST_LISTED = 2000
# As a share of the radius that is in view.
_DOT_RADIUS = 0.014


class Findings(NamedTuple):
    pairs: list[abut.ScenePair]
    summary: str


def _nearest(assembly: Assembly, threads: int | None) -> abut.ScenePair | None:
    """Of two files, the nearest pair with a body in each."""
    scene = assembly.scene
    if assembly.file_count == 2:
        scene = copy.copy(scene)
        for file in "01":
            scene.exclude_groups(file, file)
    return scene.nearest_pair(threads=threads)


def _kind(assembly: Assembly, pair: abut.ScenePair) -> str:
    is_crossing = assembly.is_flat and pair.relation != abut.Relation.SEPARATED
    return "intersecting" if is_crossing else _KINDS[pair.relation]


def find_pairs(assembly: Assembly, within: float, threads: int | None) -> Findings:
    """The pairs of `abut clash`. The nearest leads if there is no other, or there are two files."""
    kinds = list(_KINDS.values())
    pairs = sorted(
        assembly.scene.pairs_within(within, threads=threads),
        key=lambda pair: (kinds.index(_KINDS[pair.relation]), pair.clearance),
    )
    counts = Counter(_kind(assembly, pair) for pair in pairs)
    summary = f"Within {within:g}: " if within else "In contact: "
    summary += ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no pair"
    if len(pairs) > _MOST_LISTED:
        summary += f". The worst {_MOST_LISTED} are listed"
    pairs = pairs[:_MOST_LISTED]
    if (not pairs or assembly.file_count == 2) and (
        near := _nearest(assembly, threads)
    ) is not None:
        pairs = [near, *(pair for pair in pairs if (pair.a, pair.b) != (near.a, near.b))]
    return Findings(pairs, summary)


class Report:
    def __init__(self, page: Page, assembly: Assembly, findings: Findings) -> None:
        self._page = page
        self._assembly = assembly
        self._pairs = findings.pairs
        self._model = Model(page.scene, assembly.scene)
        self._side = (0, 1, 1e-3) if assembly.is_flat else (0.7, 0.6, 1)
        count = len(assembly.scene)
        Readout(page).show(f"{count} bod{'y' if count == 1 else 'ies'}", {}, findings.summary)
        page.look_at(*self._model.bounds, self._side)
        if not self._pairs:
            self._model.show({})
            return

        self._dots = Dot(page.scene, "/point_a", DARK_A), Dot(page.scene, "/point_b", DARK_B)
        self._dot_radius = _DOT_RADIUS
        self._gap = Lines(page.scene, "/gap", CONTACT, 4)
        # A drop-down list shows its options as text.
        self._options = [self._option(pair) for pair in self._pairs]
        self._list = page.gui.add_dropdown("Pair", self._options)
        page.on(self._list.on_update, lambda option: self._choose(self._options.index(option)))
        actions = {
            "Back": lambda: self._choose(self._chosen - 1),
            "Next": lambda: self._choose(self._chosen + 1),
            "Zoom": self._look_at_points,
            "Home": self._look_at_all,
            "Others": self._model.toggle_others,
        }
        Buttons(page, "Show", "Keys B, N, Z, H and O", lambda name: actions[name]()).show(actions)
        for label, action in actions.items():
            page.bind(label[0], label, action)
        colors = {"A": COLOR_A, "B": COLOR_B, "Point on A": DARK_A, "Point on B": DARK_B}
        self._readout = Readout(page, colors | {"Distance": CONTACT})
        self._choose(0)

    def _option(self, pair: abut.ScenePair) -> str:
        labels, kind = self._assembly.labels, _kind(self._assembly, pair)
        state = f"{pair.distance:.4g} apart" if kind == "separated" else kind
        return printable(f"{labels[pair.a]} – {labels[pair.b]}: {state}")

    def _look_at_all(self) -> None:
        self._dot_radius = _DOT_RADIUS
        self._page.look_at(*self._model.bounds, self._side)
        self._draw_points()

    def _look_at_points(self) -> None:
        ends = self._ends()
        half = max(float(np.linalg.norm(ends[0] - ends[1])), 0.08)
        self._dot_radius = _DOT_RADIUS * math.sqrt(3) * half
        self._page.look_at(ends.mean(axis=0) - half, ends.mean(axis=0) + half, self._side)
        self._draw_points()

    def _ends(self) -> Floats:
        pair = self._pairs[self._chosen]
        return self._model.on_stage(np.array([pair.point_a, pair.point_b]))

    def _draw_points(self) -> None:
        ends = self._ends()
        self._gap.show(ends)
        for dot, end in zip(self._dots, ends, strict=True):
            dot.show(end, self._dot_radius)

    def _choose(self, index: int) -> None:
        self._chosen = index % len(self._pairs)
        pair, assembly = self._pairs[self._chosen], self._assembly
        relation = _kind(assembly, pair)
        if relation == "nested":
            relation = "A inside B" if pair.relation == abut.Relation.A_INSIDE_B else "B inside A"
        if pair.inside_unknown and not assembly.is_flat:
            relation += ", inside unknown: an open mesh is taken as a solid"
        elif pair.inside_estimated and not assembly.is_flat:
            relation += ", by an open mesh's estimated inside"
        axes = 2 if assembly.is_flat else 3
        rows = {
            "A": assembly.labels[pair.a],
            "B": assembly.labels[pair.b],
            "Relation": relation,
            "Distance": f"{pair.distance:.9g} {assembly.unit}".strip(),
            "Point on A": vector_text(pair.point_a[:axes], ".7g"),
            "Point on B": vector_text(pair.point_b[:axes], ".7g"),
        }
        with self._page.server.atomic():
            set_value(self._list, self._options[self._chosen])
            self._model.show({pair.a: (COLOR_A, DARK_A), pair.b: (COLOR_B, DARK_B)})
            self._draw_points()
            self._readout.show(f"Pair {self._chosen + 1} of {len(self._pairs)}", rows)
