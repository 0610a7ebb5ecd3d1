"""`abut view`: a list of pairs, and the chosen one with its closest points."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import viser

import abut
from abut.view._assembly import Shown
from abut.view._drawing import (
    COLOR_A,
    COLOR_B,
    CONTACT,
    DARK_A,
    DARK_B,
    NORMAL,
    Dot,
    Floats,
    Lines,
    Surface,
    arrow,
    draw_surface,
)
from abut.view._model import Model
from abut.view._page import Buttons, Page, Readout, printable, set_value, vector_text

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
    pairs: list[abut.Finding]
    summary: str


def _finding(scene: abut.Scene, pair: abut.ScenePair) -> abut.Finding:
    numbers = scene.names.index(pair.a), scene.names.index(pair.b)
    points = pair.point_a, pair.point_b
    doubts = pair.inside_unknown, pair.inside_estimated
    return abut.Finding(*numbers, pair.relation, pair.distance, *points, *doubts, pair.point_a)


def _nearest(shown: Shown, threads: int | None) -> abut.Finding | None:
    """Of two files, the nearest pair with a body in each."""
    scene = shown.scene
    if max(shown.files, default=0) == 1:
        scene = abut.Scene()
        for name, file in zip(shown.scene, shown.files, strict=True):
            scene.add(name, shown.scene.body(name), shown.scene.pose(name), group=str(file))
        for group in "01":
            scene.exclude_groups(group, group)
    pair = scene.nearest_pair(threads=threads)
    return None if pair is None else _finding(scene, pair)


def _kind(shown: Shown, pair: abut.Finding) -> str:
    if shown.assembly is None and pair.relation != abut.Relation.SEPARATED:
        return "intersecting"
    is_touching = pair.relation == abut.Relation.TOUCHING
    return "grazing" if pair.grazes and not is_touching else _KINDS[pair.relation]


def find_pairs(
    shown: Shown, within: float, threads: int | None, tolerance: float | None = None
) -> Findings:
    """The pairs of `abut clash`, or else the nearest. Of two files, one that joins them leads."""
    if shown.assembly:
        pairs = abut.find_clashes(shown.assembly, within, tolerance=tolerance, threads=threads)
    else:
        close = shown.scene.pairs_within(within, threads=threads)
        pairs = sorted((_finding(shown.scene, pair) for pair in close), key=lambda p: p.distance)
    counts = Counter(_kind(shown, pair) for pair in pairs)
    summary = f"Within {within:g}: " if within else "In contact: "
    summary += ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no pair"
    if len(pairs) > _MOST_LISTED:
        summary += f". The worst {_MOST_LISTED} are listed"
    first = pairs[0] if pairs else None
    if max(shown.files, default=0) == 1:
        first = next((p for p in pairs if shown.files[p.a] != shown.files[p.b]), None)
    if first := first or _nearest(shown, threads):
        pairs = [first, *(pair for pair in pairs if pair is not first)]
    return Findings(pairs[:_MOST_LISTED], summary)


class Report:
    def __init__(self, page: Page, shown: Shown, findings: Findings) -> None:
        self._page = page
        self._shown = shown
        self._pairs = findings.pairs
        self._model = Model(page.scene, shown.scene, shown.colors)
        self._side = (0.7, 0.6, 1) if shown.assembly else (0, 1, 1e-3)
        count = len(shown.scene)
        grid = {"Grid squares": f"{self._model.grid_step:g} {shown.unit}".strip()}
        if shown.assembly and shown.assembly.left_out:
            grid["Not checked"] = "; ".join(shown.assembly.left_out)
        Readout(page).show(f"{count} bod{'y' if count == 1 else 'ies'}", grid, findings.summary)
        page.look_at(*self._model.bounds, self._side)
        if not self._pairs:
            self._model.show({})
            return

        self._dots = Dot(page.scene, "/point_a", DARK_A), Dot(page.scene, "/point_b", DARK_B)
        self._dot_radius = _DOT_RADIUS
        self._gap = Lines(page.scene, "/gap", CONTACT, 4)
        self._exit = Lines(page.scene, "/exit", NORMAL, 4)
        self._common: viser.MeshHandle | None = None
        # A drop-down list shows its options as text.
        self._options = [self._option(pair) for pair in self._pairs]
        self._is_solid = False
        self._list = page.gui.add_dropdown("Pair", self._options)
        page.on(self._list.on_update, lambda option: self._choose(self._options.index(option)))
        actions = {
            "Back": lambda: self._choose(self._chosen - 1),
            "Next": lambda: self._choose(self._chosen + 1),
            "Zoom": self._look_at_points,
            "Home": self._look_at_all,
            "Others": self._model.toggle_others,
            "Solid": self._toggle_solid,
        }
        Buttons(page, "Show", "Keys B, N, Z, H, O and S", lambda name: actions[name]()).show(
            actions
        )
        for label, action in actions.items():
            page.bind(label[0], label, action)
        colors = {"A": COLOR_A, "B": COLOR_B, "Point on A": DARK_A, "Point on B": DARK_B}
        self._readout = Readout(page, colors | {"Distance": CONTACT, "Exit of A": NORMAL})
        self._choose(0)

    def _option(self, pair: abut.Finding) -> str:
        labels, kind = self._shown.labels, _kind(self._shown, pair)
        state = f"{pair.distance:.4g} apart" if kind == "separated" else kind
        return printable(f"{labels[pair.a]} – {labels[pair.b]}: {state}")

    def _toggle_solid(self) -> None:
        if self._is_solid:
            self._choose(self._chosen)
        else:
            self._is_solid = True
            self._model.show({})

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
        ends = (
            [pair.at] * 2 if pair.is_clash and pair.distance == 0 else [pair.point_a, pair.point_b]
        )
        return self._model.on_stage(np.array(ends))

    def _draw_points(self) -> None:
        ends = self._ends()
        self._gap.show(ends)
        for dot, end in zip(self._dots, ends, strict=True):
            dot.show(end, self._dot_radius)

    def _draw_clash(self, pair: abut.Finding) -> dict[str, str]:
        """Draws the common region and the exit of a clash, and gives the readout's row."""
        if self._common:
            self._common.remove()
        self._common = None
        self._exit.show([])
        if not (pair.is_clash and self._shown.assembly):
            return {}
        scene = self._shown.scene
        a, b = scene.names[pair.a], scene.names[pair.b]
        placed = scene.body(a), scene.body(b), scene.pose(a), scene.pose(b)
        if (region := abut.common_region(*placed)) is not None:
            surface = Surface(self._model.on_stage(region.vertices), region.faces)
            self._common = draw_surface(self._page.scene, "/common", surface, CONTACT)
        way = abut.proximity(*placed)
        if not -math.inf < way.distance < 0:
            return {}
        self._exit.show(arrow(*self._model.on_stage(np.array([way.point_a, way.point_b]))))
        move = vector_text(-way.distance * way.normal + 0.0, ".4g")
        return {"Exit of A": move if way.is_proven else f"{move}, or shorter"}

    def _choose(self, index: int) -> None:
        self._chosen = index % len(self._pairs)
        self._is_solid = False
        pair, shown = self._pairs[self._chosen], self._shown
        relation = _kind(shown, pair)
        if relation == "nested":
            relation = "A inside B" if pair.relation == abut.Relation.A_INSIDE_B else "B inside A"
        if pair.inside_unknown and shown.assembly:
            relation += ", inside unknown: an open mesh is taken as a solid"
        elif pair.inside_estimated and shown.assembly:
            relation += ", by an open mesh's estimated inside"
        axes = 3 if shown.assembly else 2
        rows = {
            "A": shown.labels[pair.a],
            "B": shown.labels[pair.b],
            "Relation": relation,
            "Distance": f"{pair.distance:.9g} {shown.unit}".strip(),
            "Point on A": vector_text(pair.point_a[:axes], ".7g"),
            "Point on B": vector_text(pair.point_b[:axes], ".7g"),
        }
        if pair.is_clash and pair.intrusion:
            rows["Intrusion"] = f"{pair.intrusion:.4g} {shown.unit}".strip()
            rows["Volume"] = f"{pair.volume:.4g} {shown.unit and shown.unit + '³'}".strip()
        if pair.error_bound:
            rows["Error"] = f"up to {pair.error_bound:.2g} {shown.unit}"
        rows |= self._draw_clash(pair)
        names = shown.scene.names
        with self._page.server.atomic():
            set_value(self._list, self._options[self._chosen])
            self._model.show({names[pair.a]: (COLOR_A, DARK_A), names[pair.b]: (COLOR_B, DARK_B)})
            self._draw_points()
            self._readout.show(f"Pair {self._chosen + 1} of {len(self._pairs)}", rows)
