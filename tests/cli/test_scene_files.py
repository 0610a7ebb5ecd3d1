"""Scenes in JSON."""

import json
import unittest
from pathlib import Path

from assemblies import box, relations
from program import EXAMPLES, ProgramTest

VERSION_1 = Path(__file__).resolve().parent / "scene-version-1" / "scene.json"
BALL = {"type": "sphere", "radius": 1}


class SceneFileTest(ProgramTest):
    def test_version_1_is_still_read(self):
        report = self.answer("clash", VERSION_1, "--within", "0.25")
        self.assertEqual(
            [body["name"] for body in report["body_list"]],
            ["ground", "block", "bar", "ball", "pin", "body 5", "bead"],
        )
        self.assertEqual(report["metres_per_unit"], 0.001)
        self.assertEqual(
            relations(report),
            {
                (0, 2): ("touching", 0),
                (1, 2): ("overlapping", 0),
                (1, 3): ("b_inside_a", 0.5),
                (1, 4): ("separated", 0.25),
                (1, 6): ("b_inside_a", 0.5),
            },
        )

    def test_the_example_has_the_clashes_that_the_manual_shows(self):
        pairs = self.answer("clash", EXAMPLES / "gearbox.json")["pairs"]
        self.assertEqual(
            [(pair["name_a"], pair["name_b"], pair["relation"]) for pair in pairs],
            [
                ("bracket", "dowel", "b_inside_a"),
                ("table", "guard", "touching"),
                ("gear", "guard", "overlapping"),
            ],
        )

    def test_a_scene_may_come_from_a_pipe_or_from_windows(self):
        (self.folder / "parts").mkdir()
        self.write("parts/a.obj", box((1, 0, 0), 1))
        bodies = [{"name": "nodes", "mesh": "parts\\a.obj"}, {"shape": BALL, "group": None}]
        text = json.dumps({"version": 1, "bodies": bodies}, indent=1)
        expected = {(0, 1): ("touching", 0)}
        self.assertEqual(relations(self.answer("clash", "/dev/stdin", input=text)), expected)
        path = self.write("s.json", text.replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(relations(self.answer("clash", path)), expected)

    def assert_scene_refused(self, scene, message):
        text = scene if isinstance(scene, str) else json.dumps({"version": 1} | scene)
        self.assert_refused(["clash", self.write("s.json", text)], "s.json: " + message)

    def test_a_bad_body_is_named_by_its_field(self):
        mesh = self.write("a.obj", box((0, 0, 0), 1))
        for body, message in [
            (3, ": 3 is not an object"),
            ({}, ".mesh: is missing, and so is shape"),
            ({"mesh": "no.stl"}, ".mesh: no.stl: cannot open it"),
            ({"mesh": "s.json"}, ".mesh: s.json: it is JSON"),
            ({"mesh": mesh, "scale": 0}, ".scale: "),
            ({"mesh": mesh, "scale": "2"}, '.scale: "2" is not a finite number'),
            ({"mesh": mesh, "postion": [0, 0, 0]}, ".postion: is unknown"),
            ({"mesh": mesh, "position": [0, 0]}, ".position: [0,0] is not a list of 3"),
            ({"mesh": mesh, "quat_wxyz": [0, 0, 0, 0]}, ".quat_wxyz: "),
            ({"mesh": mesh, "name": "first"}, '.name: "first" is the name of bodies[0] too'),
            ({"mesh": mesh, "shape": BALL}, ".mesh: cannot be given with shape"),
            ({"shape": BALL | {"radius": -1}}, ".shape.radius: "),
            ({"shape": {"type": "ellipsoid", "radii": [1, -2, 3]}}, ".shape.radii: -2 is neg"),
            ({"shape": BALL | {"position": [0, 0, 0]}, "position": [1, 0, 0]}, ".shape: has a"),
        ]:
            bodies = [{"name": "first", "shape": BALL}, body]
            self.assert_scene_refused({"bodies": bodies}, "bodies[1]" + message)

    def test_a_bad_scene_is_named_by_its_field(self):
        one = {"bodies": [{"name": "a", "shape": BALL, "group": "g"}]}
        for scene, message in [
            ('{"bodies": []}', "version: is missing"),
            ({"version": 2, "bodies": [], "new": 1}, "version: 2 is not a version that"),
            ({}, "bodies: is missing"),
            ("[]", "a scene is a JSON object"),
            (one | {"metres_per_unit": 0}, "metres_per_unit: 0 is not above zero"),
            (one | {"exclude": ["a", "b"]}, 'exclude[0]: "a" is not a list of 2 names'),
            (one | {"exclude": [["a", "b"]]}, 'exclude[0]: "b" is not the name of a body'),
            (one | {"exclude_groups": [["g", "h"]]}, 'exclude_groups[0]: "h" is not the group'),
            ('{"bodies": [{}, {"name": "a", "name": "b"}]}', "bodies[1].name: is given twice"),
            ('{"bodies": [\n{"scale": NaN}]}', "line 2: it is not valid JSON at or after bodies"),
            ('{"bodies": [\n\n{"scale": 1e999}]}', "line 3: it is not valid JSON"),
            ('{"bodies": ' + "[" * 100_000, "bodies[0][0]"),
        ]:
            self.assert_scene_refused(scene, message)

    def test_a_scene_stands_alone(self):
        self.assert_refused(["clash", VERSION_1, VERSION_1], "give it without other files")
        self.assert_refused(["distance", VERSION_1, VERSION_1], "a single mesh is wanted here")


if __name__ == "__main__":
    unittest.main()
