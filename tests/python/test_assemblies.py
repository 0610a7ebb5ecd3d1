"""STEP and IFC through the package and its program. ABUT_REAL names a folder with the duplex."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import abut
import ifcopenshell
import ifcopenshell.api as api
import numpy as np
import pytest
from bcf.v2.bcfxml import BcfXml
from step_files import Circle, StepFile, rectangle

DUPLEX = Path(os.environ.get("ABUT_REAL", "/nowhere"), "duplex")


def clash(*words):
    command = [sys.executable, "-m", "abut", "clash", *map(str, words), "--json"]
    return subprocess.run(command, capture_output=True, text=True)


def clashes(run):
    pairs = json.loads(run.stdout)["pairs"]
    return [p for p in pairs if p["relation"] not in ("separated", "touching") and not p["grazes"]]


class Building:
    """A model in millimetres. Its methods take metres."""

    def __init__(self):
        self.file = ifcopenshell.file(schema="IFC4")
        project = self.run("root.create_entity", ifc_class="IfcProject")
        self.run("unit.assign_unit")
        self.context = self.run("context.add_context", context_type="Model")
        self.storey = self.run("root.create_entity", ifc_class="IfcBuildingStorey", name="Första")
        self.run("aggregate.assign_object", products=[self.storey], relating_object=project)

    def run(self, action, **settings):
        return api.run(action, self.file, **settings)

    def add(self, kind, name, section, at, height):
        """`section` is a radius, or the sides of a rectangle about `at`."""
        if isinstance(section, tuple):
            sides = [1000.0 * side for side in section]
            profile = self.file.createIfcRectangleProfileDef("AREA", None, None, *sides)
        else:
            profile = self.file.createIfcCircleProfileDef("AREA", None, None, 1000.0 * section)
        element = self.run("root.create_entity", ifc_class=kind, name=name)
        shape = self.run(
            "geometry.add_profile_representation",
            context=self.context,
            profile=profile,
            depth=height,
            cardinal_point=None,
        )
        self.run("geometry.assign_representation", product=element, representation=shape)
        self.run("geometry.edit_object_placement", product=element, matrix=abut.Pose(at).matrix)
        if kind != "IfcOpeningElement":
            self.run("spatial.assign_container", products=[element], relating_structure=self.storey)
        return element

    def save(self, path):
        self.file.write(path)
        return path


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A slab with a round hole, a pipe that just fills it, and a duct that has none."""
    folder, frame, services = tmp_path_factory.mktemp("ifc"), Building(), Building()
    slab = frame.add("IfcSlab", "slab <1>", (6, 6), (0, 0, 0), 0.2)
    hole = frame.add("IfcOpeningElement", "hole", 0.1, (1, 1, -1), 2)
    frame.run("feature.add_feature", feature=hole, element=slab)
    frame.add("IfcWallStandardCase", "wall", (0.2, 4), (-2, 0, 0.15), 3)
    services.add("IfcPipeSegment", "pipe", 0.1, (1, 1, -1), 3)
    services.add("IfcDuctSegment", "duct", (0.4, 0.3), (0, -1, -1), 3)
    return frame.save(folder / "frame.ifc"), services.save(folder / "services.ifc")


def test_models_are_checked_together_with_their_openings(models):
    run = clash(*models)
    assert (run.returncode, run.stderr) == (0, "")
    volumes = {(pair["name_a"], pair["name_b"]): pair["volume"] for pair in clashes(run)}
    assert volumes == pytest.approx({("slab <1>", "wall"): 0.04, ("slab <1>", "duct"): 0.024})
    slab = json.loads(run.stdout)["body_list"][0]
    guid = ifcopenshell.open(models[0]).by_type("IfcSlab")[0].GlobalId
    assert (slab["guid"], slab["class"], slab["storey"]) == (guid, "IfcSlab", "Första")


def test_bcf_has_a_topic_for_each_clash_between_classes(models, tmp_path):
    run = clash(*models, "--between", "IfcSlab", "IfcFlowSegment", "--bcf", tmp_path / "a.bcf")
    bodies = json.loads(run.stdout)["body_list"]
    with BcfXml.load(tmp_path / "a.bcf") as report:
        (topic,) = report.topics.values()
        (view,) = topic.viewpoints.values()
        assert "slab <1>" in topic.topic.title
        assert view.get_selected_guids() == [bodies[0]["guid"], bodies[3]["guid"]]
        assert view.snapshot.startswith(b"\x89PNG")


def test_no_element_is_lost_in_silence(models, tmp_path):
    text, path = models[0].read_text(), tmp_path / "bad.ifc"
    lines = text.splitlines(keepends=True)
    for content, cause in (
        (text[: len(text) // 2], "cut short"),
        ("".join(line for line in lines if "IFCCIRCLEPROFILEDEF" not in line), "damaged"),
        (text.replace("'IFC4'", "'IFC9'"), "IFC9"),
        (text.replace(",200.,4000.)", ",0.,4000.)"), "IfcWallStandardCase wall"),
    ):
        path.write_text(content)
        run = clash(path)
        assert run.returncode == 2
        assert "bad.ifc" in run.stderr and cause in run.stderr


def test_the_package_reads_step_and_ifc(models, tmp_path):
    file = StepFile()
    plate = file.part("plate", 10, rectangle(-9, -9, 9, 9), Circle(5))
    file.assembly("joint", (plate, (0, 0, 0)), (file.part("pin", 10, Circle(5.1)), (0, 0, 0)))
    (tmp_path / "joint.step").write_text(str(file))
    assembly = abut.read_assembly(tmp_path / "joint.step")
    assert [member.name for member in assembly.members] == ["plate", "pin"]
    (pair,) = abut.find_clashes(assembly)
    assert pair.is_clash
    assert pair.volume == pytest.approx(10 * math.pi * (5.1**2 - 25), rel=0.05)

    building = abut.read_assembly(models)
    assert building.members[3].classes[:2] == ["IfcDuctSegment", "IfcFlowSegment"]
    worst_first = [pair.volume for pair in abut.find_clashes(building) if pair.is_clash]
    assert np.allclose(worst_first, [0.04, 0.024])


@pytest.mark.skipif(not DUPLEX.exists(), reason="ABUT_REAL names no folder of public models")
def test_the_duplex():
    run = clash(DUPLEX / "architecture.ifc", "--tolerance", "0.001")
    closed = [body["closed"] for body in json.loads(run.stdout)["body_list"]]
    assert len(closed) == 215
    assert sum(closed[pair["a"]] and closed[pair["b"]] for pair in clashes(run)) == 127


def test_the_mesh_readers_take_step_and_ifc(tmp_path):
    step = StepFile()
    step.part("rod", 10, Circle(5))
    (tmp_path / "rod.step").write_text(str(step))
    file = abut.read_mesh_file(tmp_path / "rod.step", deflection=0.01)
    assert (file.format, file.parts[0].name) == ("STEP", "rod")
    radii = np.linalg.norm(file.vertices[file.faces].mean(axis=1)[:, :2], axis=1)
    assert 5 - radii.max() < file.error_bound < 0.02
    (tmp_path / "scene.json").write_text('{"version": 1, "bodies": [{"mesh": "rod.step"}]}')
    assert 0 < abut.read_scene_file(tmp_path / "scene.json").error_bounds["body 0"] < 0.01

    building = Building()
    building.add("IfcWall", "wall", (4, 0.2), (0, 0, 0), 3)
    wall = abut.read_mesh(building.save(tmp_path / "wall.ifc"))
    assert wall.area == pytest.approx(2 * (0.8 + 12 + 0.6))
