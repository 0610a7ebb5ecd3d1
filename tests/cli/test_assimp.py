"""COLLADA, glTF and 3MF: the file's own axes and unit, node transforms and names."""

import base64
import unittest

from assimp_files import collada, glb, gltf, three_mf
from program import ProgramTest


class AssimpFormats(ProgramTest):
    def assert_scene(self, name, content, format_name, unit):
        info = self.answer("info", self.write(name, content))
        self.assertEqual((info["format"], info["metres_per_unit"]), (format_name, unit))
        self.assertEqual(
            [(body["name"], body["bounds_min"], body["bounds_max"]) for body in info["body_list"]],
            [("a & b", [10, 0, 5], [12, 4, 11]), ("left", [-1, 0, 0], [0, 2, 3])],
        )

    def test_collada_keeps_its_axes_whichever_is_up(self):
        for up in ("X_UP", "Y_UP", "Z_UP"):
            self.assert_scene("a.dae", collada(up), "COLLADA", 0.0254)

    def test_gltf_finds_its_buffer(self):
        (self.folder / "in").mkdir()
        text, data = gltf(uri="a.bin")
        self.write("in/a.bin", data)
        self.assert_scene("in/a.gltf", text, "glTF", 1)
        embedded = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        self.assert_scene("a.gltf", gltf(uri=embedded)[0], "glTF", 1)

    def test_content_decides_the_format(self):
        self.assert_scene("a.stl", collada(), "COLLADA", 0.0254)
        self.assert_scene("a.xml", collada().encode("utf-16"), "COLLADA", 0.0254)
        self.assert_scene("a.obj", glb(), "glTF", 1)
        self.assert_scene("a", three_mf(), "3MF", 0.01)

    def test_different_units_are_not_mixed_unasked(self):
        words = ("distance", self.write("a.glb", glb()), self.write("b.3mf", three_mf()))
        self.assert_refused(words, "a.glb is in m and b.3mf is in cm: add --scale-b 0.01")
        self.assertTrue(self.answer(*words, "--scale-b", "1")["intersecting"])
        text = self.output("distance", "b.3mf", "b.3mf", "--pose-b", "-13.5,0,0")
        self.assertRegex(text, r"^distance +[\d.]+ cm\n")

    def test_no_part_of_a_surface_is_lost_unnoticed(self):
        for name, content, message in [
            ("cut.dae", collada()[:500], "it cannot be read as COLLADA"),
            ("lost.dae", collada(instance='<instance_geometry url="#x"/>'), "it cannot be read"),
            ("loop.dae", collada(instance='<instance_node url="#top"/>'), "it "),
            ("cut.glb", glb()[:-8], "it cannot be read as glTF"),
            ("alone.gltf", gltf(uri="gone.bin")[0], "it cannot be read as glTF"),
            ("index.glb", glb((0, 1, 2, 0, 1, 7)), "it cannot be read as glTF"),
            ("cut.3mf", three_mf()[:300], "it is a truncated or damaged ZIP archive"),
            ("index.3mf", three_mf('v3="2"', 'v3="3"'), "vertex 3 is used"),
            ("word.3mf", three_mf('y="2"', 'y="two"'), "'two' is not a number"),
            ("short.3mf", three_mf(" 0 0 5", ""), "a transform of object '2' is not 12 numbers"),
            ("loop.3mf", three_mf('objectid="1"/', 'objectid="3"/'), "object '3' is used before"),
            ("split.3mf", three_mf('"1"/></c', '"1" p:path="/b"/></c'), "it keeps objects in"),
        ]:
            with self.subTest(name):
                self.assert_refused(("info", self.write(name, content)), f"{name}: {message}")


if __name__ == "__main__":
    unittest.main()
