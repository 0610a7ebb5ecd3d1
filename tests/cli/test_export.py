"""--export, read back by hand and by the program; and files that state a unit."""

import json
import math
import resource
import struct
import unittest

from assemblies import MIXED, box, relations
from program import EXAMPLES, ProgramTest
from scene_formats import collada


class ExportTest(ProgramTest):
    def read_glb(self, name="out.glb"):
        """Each node's material and its points, moved but not turned."""
        data = (self.folder / name).read_bytes()
        magic, version, size, text_size, kind = struct.unpack_from("<4sIII4s", data)
        self.assertEqual((magic, version, size, kind), (b"glTF", 2, len(data), b"JSON"))
        self.assertEqual(text_size % 4, 0)
        gltf, buffer = json.loads(data[20 : 20 + text_size]), data[28 + text_size :]
        nodes = {}
        for node in gltf["nodes"][:-1]:
            (primitive,) = gltf["meshes"][node["mesh"]]["primitives"]
            accessor = gltf["accessors"][primitive["attributes"]["POSITION"]]
            view = gltf["bufferViews"][accessor["bufferView"]]
            stored = buffer[view["byteOffset"] :][: view["byteLength"]]
            points = list(struct.iter_unpack("<3f", stored))
            self.assertEqual([min(axis) for axis in zip(*points, strict=True)], accessor["min"])
            moved = [[p[k] + node["translation"][k] for k in range(3)] for p in points]
            nodes[node["name"]] = (gltf["materials"][primitive["material"]]["name"], moved)
        return nodes

    def test_bodies_are_coloured_and_witnesses_drawn(self):
        path = self.write("a.obj", MIXED + box((50, 0, 0), 1, "far"))
        report = self.answer("clash", path, "--within", "1", "--exit", "--export", "out.glb")
        nodes = self.read_glb()
        tail, tip = nodes["exit 0-2"][1][:2]
        self.assertAlmostEqual(math.dist(tail, tip), report["pairs"][1]["exit"]["length"], 5)
        region = zip(*nodes["common 0-2"][1], strict=True)
        volume = math.prod(max(axis) - min(axis) for axis in region)
        self.assertAlmostEqual(volume, report["pairs"][1]["volume"], 5)
        self.assertEqual(
            [nodes[name][0] for name in ["base", "resting", "sunk", "buried", "near", "far"]],
            ["enclosing", "touching", "overlapping", "inside", "separated", "clear"],
        )
        for pair in report["pairs"]:
            ends = nodes[f"witness {pair['a']}-{pair['b']}"][1]
            self.assertLess(math.dist(ends[0], pair["point_a"]), 1e-6)
            self.assertLess(math.dist(ends[1], pair["point_b"]), 1e-6)
        again = self.answer("clash", "out.glb", "--within", "1")
        self.assertEqual(relations(again), relations(report))
        self.assertEqual(again["pairs"][0]["name_b"], "resting")

    def test_shapes_are_tessellated_where_they_stand(self):
        round_one = {"radius": 1, "axis": [0, 0, 3]}
        for shape, half_size, area in [
            ({"type": "box", "half_extents": [1, 2, 3]}, [2, 1, 3], 88),
            ({"type": "sphere", "radius": 2}, [2, 2, 2], 16 * math.pi),
            ({"type": "capsule", "length": 2} | round_one, [1, 1, 2], 8 * math.pi),
            ({"type": "cylinder", "height": 4} | round_one, [1, 1, 2], 10 * math.pi),
            ({"type": "cone", "radius": 3, "height": 4}, [2, 3, 3], 24 * math.pi),
            (
                {"type": "capsule_slab", "radius": 1, "length": 4, "half_thickness": 0.5},
                [0.5, 3, 1],
                24 + 4 * math.pi,
            ),
        ]:
            body = {"shape": shape, "position": [10, 20, 30], "quat_wxyz": [3, 0, 0, 3]}
            scene = {"version": 1, "metres_per_unit": 2, "bodies": [body]}
            self.output("clash", self.write("s.json", json.dumps(scene)), "--export", "out.glb")
            info = self.answer("info", "out.glb", "--scale", "0.5")
            corner = [at + half for at, half in zip([10, 20, 30], half_size, strict=True)]
            self.assertLess(math.dist(info["bounds_max"], corner), 1e-5, shape)
            self.assertTrue(0.985 * area < info["area"] < 1.00001 * area, shape)
            self.assertTrue(self.answer("clash", "out.glb")["body_list"][0]["closed"], shape)

    def test_a_half_space_is_a_disc_in_its_plane(self):
        shapes = [{"type": "half_space", "position": [0, -2, 0]}, {"type": "point"}]
        scene = {"version": 1, "bodies": [{"shape": shape} for shape in shapes]}
        self.output("clash", self.write("s.json", json.dumps(scene)), "--export", "out.glb")
        self.assertEqual({point[1] for point in self.read_glb()["body 0"][1]}, {-2})

    def test_distance_exports_its_closest_pose(self):
        a, b = self.write("a.obj", box((0, 0, 0), 1)), self.write("b.obj", box((0, 0, 0), 2))
        poses = self.write("p.csv", "9,0,0\n4,0,0\n6,0,0\n")
        self.output("distance", a, b, "--poses", poses, "--export", "out.glb")
        nodes = self.read_glb()
        self.assertEqual([end[0] for end in nodes["witness 0-1"][1][:2]], [1, 4])
        self.assertEqual((nodes[b][0], min(nodes[b][1])), ("separated", [4, 0, 0]))
        curves = [EXAMPLES / "cam.txt", EXAMPLES / "follower.txt"]
        self.assert_refused(["distance", *curves, "--export", "c.glb"], "these are curves")

    def test_a_failed_export_leaves_the_old_file(self):
        words = ["clash", self.write("a.obj", MIXED), "--export"]
        self.write("out.glb", "old")
        self.assert_refused(
            [*words, "out.glb"],
            "out.glb: cannot write it: File too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
        self.assert_refused([*words, "no/out.glb"], "no/out.glb: cannot write it")
        self.assert_refused([*words, "a.obj"], "does not end in .glb")
        self.assert_refused(["clash", "out.glb", "--export", "./out.glb"], "is an input")
        huge = self.write("a.obj", box((0, 0, 0), 1e60))
        self.assert_refused(["clash", huge, "--export", "out.glb"], "too large for the 32-bit")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.obj", "out.glb"])
        self.assertEqual((self.folder / "out.glb").read_text(), "old")


class UnitTest(ProgramTest):
    def setUp(self):
        super().setUp()
        # A cube of 1 m that ends at x = 0, and a triangle that starts 10 inches along X.
        self.output("clash", self.write("a.obj", box((-1, 0, 0), 1)), "--export", "metres.glb")
        self.write("inches.dae", collada())

    def gap(self, *words):
        return relations(self.answer("clash", *words, "--within", "1000"))[0, 1][1]

    def test_files_in_different_units_need_a_common_one(self):
        files = ["metres.glb", "inches.dae"]
        self.assert_refused(["clash", *files], "metres.glb is in m and inches.dae is in in")
        self.assertAlmostEqual(self.gap(*files, "--unit", "mm"), 254)
        self.assertIn("a.obj states no unit", self.output("clash", "metres.glb", "a.obj"))

    def test_a_scene_must_scale_a_file_in_another_unit(self):
        scene = {"version": 1, "bodies": [{"mesh": "metres.glb"}, {"mesh": "inches.dae"}]}
        words = ["clash", self.write("s.json", json.dumps(scene))]
        self.assert_refused(words, 'add "scale": 0.0254 to convert')
        scene["bodies"][1] |= {"scale": 0.0254, "position": [1, 0, 0]}
        self.assertAlmostEqual(self.gap(self.write("s.json", json.dumps(scene))), 1 - 0.0254)


if __name__ == "__main__":
    unittest.main()
