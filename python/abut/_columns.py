"""The stored form of answers, which says nothing of the structs that hold them now.

An answer's fields are stored by name. A number or an array of them is (type, bytes), with a NumPy
type such as "<f8". A choice is (names, bytes), where each byte picks one of the names. A struct is
a dict of the same form, with "found" if it is optional; several are under "0", "1" and so on.
"""

import re
from typing import Any, TypeAlias

import numpy as np

Columns: TypeAlias = dict[str, Any]


def columns_of(stored: dict[str, Any], count: int) -> Columns:
    """The stored fields of `count` answers as arrays, with a number, a name or a row for each."""
    columns: Columns = {}
    for name, field in stored.items():
        if isinstance(field, dict):
            columns[name] = columns_of(field, count)
            continue
        form, data = field
        if isinstance(form, str):
            rows = np.frombuffer(data, form).reshape(count, -1)
        else:
            rows = np.array(form, str)[np.frombuffer(data, np.uint8)].reshape(count, -1)
        columns[name] = rows[:, 0] if rows.shape[1] == 1 else rows
    return columns


# Version 1 stored bare bytes under paths such as "feature_a.0.kind". These were their forms.
_FIRST_FORMS: dict[str, str | tuple[str, ...]] = {
    **dict.fromkeys(("a", "b", "id", "count", "steps", "triangle"), "<i8"),
    **dict.fromkeys(("facet", "facet_a", "facet_b", "segment_a", "segment_b"), "<i8"),
    **dict.fromkeys(("parts", "mask", "iterations"), "<u4"),
    **dict.fromkeys(("found", "intersecting", "inside_unknown", "asleep"), "|b1"),
    **dict.fromkeys(("is_face_exit", "depth_is_clamped"), "|b1"),
    "Feature.count": "|u1",
    "kind": ("vertex", "edge", "face", "rim", "side"),
    "sim.Event.kind": ("impact", "contact_begun", "contact_ended", "sensor_entered", "sensor_left"),
    "relation": ("separated", "touching", "overlapping", "a_inside_b", "b_inside_a"),
    "fixed.relation": ("separated", "touching", "overlapping", "degenerate"),
    "outcome": ("clear", "contact", "contact_at_start", "undecided"),
    "location": ("outside", "on_surface", "inside", "unknown"),
    "status": (
        "converged", "intersecting", "beyond_cutoff", "iteration_limit", "polytope_full", "stalled",
        "invalid_support",
    ),
}  # fmt: skip


def from_first_version(kind: str, leaves: dict[str, bytes]) -> dict[str, Any]:
    """The fields of a version 1 pickle of this kind, in the present form."""
    stored: dict[str, Any] = {}
    is_fixed = kind.startswith("fixed.")
    for path, data in leaves.items():
        *structs, name = re.sub(r"(?<!_points)\.0\.", ".", path).lstrip("_").split(".")
        owner = "fixed" if is_fixed else "Feature" if path.startswith("feature_") else kind
        form = _FIRST_FORMS.get(f"{owner}.{name}") or _FIRST_FORMS.get(name)
        struct = stored
        for inner in structs:
            struct = struct.setdefault(inner, {})
        struct[name] = form or ("<i8" if is_fixed else "<f8"), data
    return stored
