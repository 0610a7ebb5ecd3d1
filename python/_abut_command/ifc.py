"""What the program asks of IfcOpenShell: `read FILE`, and `bcf`, with topics on standard input.

It runs as a process of its own, so that a file which crashes IfcOpenShell only fails to be read.
The answer is JSON Lines on standard output. A line with "vertices" and "facets" is followed by that
many triples of doubles and of 32-bit indices. A line with "error" is the last.
"""

import base64
import importlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

# In metres: how far the facets of a curved element may lie from its surface.
_DEFLECTION = 0.0005
_CURVED_CLASSES = (
    "IfcConic", "IfcBSplineCurve", "IfcCircleProfileDef", "IfcEllipseProfileDef",
    "IfcRoundedRectangleProfileDef", "IfcRevolvedAreaSolid", "IfcSweptDiskSolid", "IfcSphere",
    "IfcRightCircularCone", "IfcRightCircularCylinder", "IfcBSplineSurface", "IfcSphericalSurface",
    "IfcCylindricalSurface", "IfcToroidalSurface", "IfcSurfaceOfRevolution", "IfcSpiral",
)  # fmt: skip
# These have nothing curved within them, and may hold millions of entities.
_FACETED_CLASSES = ("IfcFacetedBrep", "IfcTessellatedItem", "IfcFaceBasedSurfaceModel")
# The representations that give no volume.
_DRAWINGS = {"Axis", "FootPrint", "Plan", "Annotation", "Profile", "CoG", "Clearance", "Lighting"}


class _RefusalError(Exception):
    pass


def _load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise _RefusalError("this needs IfcOpenShell: pip install 'abut[ifc]'") from None


def _send(out: BinaryIO, **fields: object) -> None:
    out.write(json.dumps(fields).encode() + b"\n")


def _is_curved(model: Any, entity: Any, known: dict[int, bool]) -> bool:
    """Whether a representation, or an item of one, has an arc or a curved surface."""
    if entity.id() == 0:
        return bool(entity.is_a("IfcArcIndex"))
    if entity.id() not in known:
        known[entity.id()] = False
        if entity.is_a("IfcShapeRepresentation") and entity.RepresentationIdentifier in _DRAWINGS:
            return False
        has_fillet = entity.is_a("IfcParameterizedProfileDef") and any(
            value for name, value in entity.get_info().items() if name.endswith("Radius")
        )
        known[entity.id()] = not any(map(entity.is_a, _FACETED_CLASSES)) and (
            has_fillet
            or any(map(entity.is_a, _CURVED_CLASSES))
            or any(_is_curved(model, each, known) for each in model.traverse(entity, 1)[1:])
        )
    return known[entity.id()]


def _deflection(model: Any, element: Any, known: dict[int, bool]) -> float:
    openings = [voids.RelatedOpeningElement for voids in element.HasOpenings]
    shapes = [each.Representation for each in (element, *openings) if each.Representation]
    return _DEFLECTION * any(_is_curved(model, shape, known) for shape in shapes)


def _has_volume(element: Any) -> bool:
    if element.is_a("IfcFeatureElement") or element.is_a("IfcVirtualElement"):
        return False
    shapes = element.Representation.Representations if element.Representation else ()
    return any(shape.RepresentationIdentifier not in _DRAWINGS for shape in shapes)


def _classes(element: Any) -> Iterator[str]:
    declaration = element.declaration
    while declaration:
        yield declaration.name()
        declaration = declaration.supertype()


def _describe(element: Any) -> dict[str, object]:
    storey = _load("ifcopenshell.util.element").get_container(
        element, ifc_class="IfcBuildingStorey"
    )
    return {
        "name": element.Name or "",
        "guid": element.GlobalId or "",
        "classes": list(_classes(element)),
        "storey": (storey and storey.Name) or "",
    }


def _errors(log: Any) -> list[Any]:
    return [message for message in log if message.severity >= log.LOG_ERROR]


def _open(path: str, log: Any) -> Any:
    ifcopenshell = _load("ifcopenshell")
    try:
        model = ifcopenshell.open(path, format=".ifc", logger=log)
    except (ifcopenshell.Error, OSError) as error:
        cause = _errors(log)[0].message if _errors(log) else error
        raise _RefusalError(f"it is damaged: {cause}") from None
    # IfcOpenShell reads on past a reference to nothing, and no one can tell what was lost.
    if errors := _errors(log):
        raise _RefusalError(f"it is damaged: {errors[0].message}")
    return model


def _send_part(out: BinaryIO, geometry: Any, deflection: float) -> None:
    vertices = np.frombuffer(geometry.verts_buffer).reshape(-1, 3)
    facets = np.frombuffer(geometry.faces_buffer, np.uint32).reshape(-1, 3)
    # A cut can leave one corner as two, a rounding apart, and so a crack.
    _, firsts, same = np.unique(vertices.round(9), axis=0, return_index=True, return_inverse=True)
    _send(out, vertices=len(vertices), facets=len(facets), deflection=deflection)
    out.write(vertices.tobytes() + firsts[same.ravel()][facets].astype(np.uint32).tobytes())


def _read(out: BinaryIO, path: str, threads: int) -> None:
    geom, log = _load("ifcopenshell.geom"), _load("ifcopenshell").logger()
    log.output_format(log.FMT_INMEMORY)
    log.verbosity(log.LOG_ERROR)
    model = _open(path, log)
    wanted = {each.id(): each for each in model.by_type("IfcElement") if _has_volume(each)}
    settings = geom.settings()
    settings.set("mesher-linear-deflection", _DEFLECTION)
    settings.set("no-normals", True)
    shapes = geom.iterator(settings, model, threads, include=list(wanted.values()), logger=log)
    parts: dict[str, int] = {}
    placed: dict[int, dict[str, object]] = {}
    curved: dict[int, bool] = {}
    for shape in shapes if wanted else ():
        geometry = shape.geometry
        if shape.id in placed or shape.id not in wanted or not geometry.faces_buffer:
            continue
        if geometry.id not in parts:
            parts[geometry.id] = len(parts)
            _send_part(out, geometry, _deflection(model, wanted[shape.id], curved))
        color = geometry.materials[0].diffuse.components if geometry.materials else ()
        placed[shape.id] = _describe(wanted[shape.id]) | {
            "part": parts[geometry.id],
            "placement": np.reshape(shape.transformation.matrix, (4, 4), order="F").tolist(),
            "color": [round(255 * min(max(share, 0), 1)) for share in color],
        }
        _send(out, done=len(placed), total=len(wanted))
        out.flush()
    # A message's product is its line of the file, whose first text is the GUID.
    faults = {each.product.partition("'")[2][:22]: each.message for each in _errors(log)[::-1]}
    # Threads finish in any order.
    for number, element in sorted(wanted.items()):
        if number in placed:
            _send(out, **placed[number])
        if number not in placed or element.GlobalId in faults:
            cause = faults.get(element.GlobalId, "its shape gives no facets")
            _send(out, left_out=f"{element.is_a()} {element.Name} ({element.GlobalId}): {cause}")


def _bcf(out: BinaryIO) -> None:
    report = _load("bcf.v2.bcfxml").BcfXml.create_new("abut clash")
    for clash in json.load(sys.stdin.buffer):
        topic = report.add_topic(clash["title"], clash["description"], "abut", "Clash", "Open")
        view = topic.add_viewpoint_from_point_and_guids(np.array(clash["at"]), *clash["guids"])
        if clash["picture"]:
            topic.markup.viewpoints[0].snapshot = "snapshot.png"
            view.snapshot = base64.b64decode(clash["picture"])
    with tempfile.TemporaryDirectory() as folder:
        report.save(Path(folder, "report.bcf"))
        archive = Path(folder, "report.bcf").read_bytes()
    _send(out, bytes=len(archive))
    out.write(archive)


def main(words: list[str]) -> None:
    # Whatever a library prints must stay out of the answer.
    with os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)
        try:
            if words[0] == "read":
                _read(out, words[1], int(words[2]) or len(os.sched_getaffinity(0)))
            else:
                _bcf(out)
        except _RefusalError as refusal:
            _send(out, error=str(refusal))


if __name__ == "__main__":
    main(sys.argv[1:])
