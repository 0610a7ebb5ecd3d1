"""`abut field` and `abut info --mass`, as a user runs them."""

import ast
import json
import struct
import unittest
from xml.etree import ElementTree

from program import ProgramTest
from test_commands import cube

ROW = ["--origin", "-0.5,0.5,0.5", "--spacing", "0.5,1,0.75", "--shape", "4,1,2"]
BALLS = {
    "version": 1,
    "bodies": [
        {"name": "left", "shape": {"type": "sphere", "radius": 1}, "position": [-2, 0, 0]},
        {"name": "right", "shape": {"type": "sphere", "radius": 1}, "position": [2, 0, 0]},
    ],
}


class Field(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cube = ["field", self.write("cube.stl", cube())]
        self.balls = ["field", self.write("balls.json", json.dumps(BALLS))]

    def npy(self, name, code):
        content = (self.folder / name).read_bytes()
        self.assertEqual(content[:8], b"\x93NUMPY\x01\x00")
        end = 10 + int.from_bytes(content[8:10], "little")
        header = ast.literal_eval(content[10:end].decode())
        return header, memoryview(content[end:]).cast(code).tolist()

    def test_npy_has_the_last_index_fastest(self):
        found = self.answer(*self.cube, *ROW, "--band", "0.375", "--out", "a.npy")
        self.assertEqual((found["shape"], found["inside"]), ([4, 1, 2], 1))
        header, values = self.npy("a.npy", "d")
        self.assertEqual(header, {"descr": "<f8", "fortran_order": False, "shape": (4, 1, 2)})
        self.assertEqual(values, [0.375, 0.375, 0, 0.25, -0.375, 0.25, 0, 0.25])

    def test_vti_has_the_first_index_fastest(self):
        self.output(*self.cube, *ROW, "--mask", "--pose", "0.5,0,0.5", "--out", "a.vti")
        head, _, rest = (self.folder / "a.vti").read_bytes().partition(b"<AppendedData")
        image = ElementTree.fromstring(head + b"</VTKFile>")[0]
        self.assertEqual(image.get("WholeExtent"), "0 3 0 0 0 1")
        self.assertEqual([float(x) for x in image.get("Spacing").split()], [0.5, 1, 0.75])
        self.assertIn(b"_" + struct.pack("<Q8B", 8, 0, 0, 0, 0, 0, 0, 0, 1), rest)

    def test_a_scene_on_stretched_axes_has_its_bodies_too(self):
        axes = ["--x", "-2,0,3.25", "--y", "0", "--z", "0", "--band", "0.5"]
        self.output(*self.balls, *axes, "--out", "a.vtk", "--ids", "ids.npy")
        content = (self.folder / "a.vtk").read_bytes()
        self.assertIn(b"X_COORDINATES 3 double\n" + struct.pack(">3d", -2, 0, 3.25), content)
        self.assertIn(b"default\n" + struct.pack(">3d", -0.5, 0.5, 0.25), content)
        self.assertIn(b"body 1 3 int\n" + struct.pack(">3i", 0, -1, 1), content)
        self.assertEqual(self.npy("ids.npy", "i")[1], [0, -1, 1])

    def test_a_curve_has_a_grid_of_two_axes(self):
        square = ["field", self.write("square.txt", "0 0\n4 0\n4 4\n0 4\n"), "--out", "a.npy"]
        row = ["--origin", "0,2", "--spacing", "1", "--shape", "4,1"]
        found = self.answer(*square, *row, "--pose", "1,0")
        self.assertEqual(found, {"origin": [0, 2], "spacing": [1, 1], "shape": [4, 1], "inside": 2})
        header, values = self.npy("a.npy", "d")
        self.assertEqual((header["shape"], values), ((4, 1), [1, 0, -1, -2]))
        self.assertEqual(self.answer(*square, "--mask")["shape"], [64, 64])
        self.assert_refused([*square, "--shape", "4,4,4"], "for a curve two as x,y")
        self.assert_refused([*square, "--z", "0,1"], "--z: is no axis")

    def test_the_default_grid_covers_the_bodies_and_the_band(self):
        found = self.answer(*self.balls, "--band", "0.5", "--out", "a.npy")
        self.assertEqual(found["shape"], [64, 28, 28])
        for origin, reach in zip(found["origin"], (3.5, 1.5, 1.5), strict=True):
            self.assertAlmostEqual(origin, -reach)

    def test_what_is_wrong_is_named(self):
        for words, message in [
            (["--out", "a.txt"], "does not end in .npy, .vti or .vtk"),
            (["--out", "a.vti", "--x", "0,1"], "cannot have a stretched axis"),
            (["--out", "a.npy", "--x", "1,0"], "--x: must list ascending"),
            (["--out", "a.npy", "--spacing", "0"], "--spacing: '0' is not one positive number"),
            (["--out", "a.npy", "--spacing", "1e-30"], "nodes"),
            (["--out", "a.npy", "--shape", "2.5"], "--shape: must have whole numbers"),
            (["--out", "a.npy", "--ids", "b.npy"], "--ids: is for a scene"),
        ]:
            self.assert_refused([*self.cube, *words], message)
        self.assertFalse(list(self.folder.glob("a.*")))

    def test_info_gives_mass_properties(self):
        found = self.answer("info", "cube.stl", "--mass", "--scale", "2")
        self.assertEqual((found["volume"], found["centroid"]), (8, [1, 1, 1]))
        self.assertAlmostEqual(found["inertia"][2][2], 16 / 3)
        left, _ = self.answer("info", "balls.json", "--mass")["body_list"]
        self.assertEqual((round(left["volume"], 4), left["centroid"]), (4.1888, [-2, 0, 0]))


if __name__ == "__main__":
    unittest.main()
