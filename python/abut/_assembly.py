"""The bodies of STEP, IGES, IFC and mesh files, and their clashes."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from abut import _core
from abut._answers import Relation
from abut._arguments import Floats, PathLike, number, path_bytes, thread_count, wrong_type
from abut._errors import InvalidInput
from abut._mesh import mesh_options
from abut._pose import PoseLike, one_pose
from abut._scene import Scene

_SPLITS = {"bodies": None, "names": 1, "files": 2}


class Member(NamedTuple):
    """Where a body comes from. `label` adds its file's name if there are several.

    `file` counts the given paths. `color` is sRGB. IFC gives the rest, `classes` from its own up.
    `is_surface` marks an open surface that stands out of the solids of its STEP product.
    """

    name: str
    label: str
    file: int
    color: list[int] | None
    guid: str
    classes: list[str]
    storey: str
    is_surface: bool = False


@dataclass(frozen=True, eq=False)
class Assembly:
    """The bodies of some files. `members[i]` is the i-th of the scene, whose bodies may be moved.

    `unit` names `metres_per_unit`. `left_out` has the parts that could not be read.
    """

    scene: Scene
    members: list[Member] = field(repr=False)
    metres_per_unit: float | None
    unit: str
    notes: list[str]
    left_out: list[str]
    _native: _core.Assembly = field(repr=False)


@dataclass(frozen=True, eq=False)
class Finding:
    """A pair of `abut clash`, with the fields of its JSON. `a` and `b` count `members`."""

    a: int
    b: int
    relation: Relation
    distance: float
    point_a: Floats
    point_b: Floats
    inside_unknown: bool
    inside_estimated: bool
    at: Floats
    intrusion: float = 0.0
    volume: float = 0.0
    grazes: bool = False
    error_bound: float = 0.0
    in_doubt: bool = False

    @property
    def is_clash(self) -> bool:
        """Whether it overlaps or is nested, and does more than graze."""
        return self.relation not in (Relation.SEPARATED, Relation.TOUCHING) and not self.grazes


def read_assembly(
    paths: PathLike | Sequence[PathLike],
    *,
    split: str = "bodies",
    inside: str = "inferred",
    poses: Sequence[PoseLike] = (),
    partial: bool = False,
    threads: int | None = None,
) -> Assembly:
    """Reads STEP, IGES, IFC and mesh files, or one scene, as `abut clash` does.

    Files that state a unit are converted to the first one's. `poses` places the first files. A part
    that cannot be read raises FileError, or with `partial` is listed in `left_out`.
    """
    if split not in _SPLITS:
        raise InvalidInput("split", f"must be 'bodies', 'names' or 'files', not {split!r}")
    files = paths if isinstance(paths, list | tuple) else [paths]
    native = _core.read_assembly(
        [path_bytes(path) for path in files],
        _SPLITS[split],
        mesh_options(1.0, threads, inside),
        np.frombuffer(b"".join(map(one_pose, poses))).reshape(-1, 7),
        partial,
        os.fsencode(sys.executable),
    )
    scene, members, metres, unit, notes, left_out = native.fields()
    described = [Member(*member) for member in members]
    return Assembly(Scene._of(scene), described, metres, unit, notes, left_out, native)


def find_clashes(
    assembly: Assembly,
    within: float = 0.0,
    *,
    tolerance: float | None = None,
    threads: int | None = None,
) -> list[Finding]:
    """The pairs that meet or are at most `within` apart, the worst first.

    Curved faces are refined where their facets leave an answer in doubt. Pairs that the scene
    excludes are left out.
    """
    if not isinstance(assembly, Assembly):
        raise wrong_type(assembly, "assembly", "an Assembly")
    lengths = (
        number(within, "within"),
        None if tolerance is None else number(tolerance, "tolerance"),
    )
    rows = assembly._native.clashes(assembly.scene._native, *lengths, thread_count(threads))
    relations, findings = list(Relation), []
    for a, b, relation, *rest in rows:
        fields: list[Any] = [np.array(each) if isinstance(each, list) else each for each in rest]
        findings.append(Finding(a, b, relations[relation], *fields))
    return findings
