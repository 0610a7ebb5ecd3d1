"""COLLADA, glTF and 3MF: what their specifications allow, and what exporters write."""

import base64
import json
import math
import os
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from program import ProgramTest
from scene_formats import (
    MODEL,
    RICH_COLLADA,
    RICH_GLTF,
    TRIANGLE,
    collada,
    collada_of,
    glb,
    gltf,
    gltf_of,
    three_mf,
    zipped,
)

PUBLIC_MODELS = Path("/usr/share/assimp/models")
SQUARE = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]


class FormatTest(ProgramTest):
    def info(self, content):
        return self.answer("info", self.write("model", content))

    def assert_bounds(self, content, low, high):
        info = self.info(content)
        for got, right in zip(info["bounds_min"] + info["bounds_max"], low + high, strict=True):
            self.assertAlmostEqual(got, right, 12, info)

    def parts(self, content):
        return [(part["name"], part["facets"]) for part in self.info(content)["parts"]]

    def assert_all_refused(self, name, cases):
        for content, message in cases:
            with self.subTest(message):
                self.assert_refused(("info", self.write(name, content)), message)


class AllThree(FormatTest):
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

    def test_a_pipe_will_do(self):
        for content in (collada().encode(), glb(), three_mf()):
            with open(self.folder / self.write("a", content)) as file:
                with subprocess.Popen(["cat"], stdin=file, stdout=subprocess.PIPE) as pipe:
                    self.assertEqual(
                        self.answer("info", "/dev/stdin", stdin=pipe.stdout)["facets"], 2
                    )

    def test_copies_in_one_place_are_parts_of_their_own(self):
        twice = '<instance_geometry url="#g"/>' * 2
        items = '<item objectid="1"/>' * 2
        for content in (
            collada_of(TRIANGLE, instance=twice),
            gltf_of(nodes=[{"mesh": 0}] * 2),
            three_mf(MODEL[MODEL.index("<item") : MODEL.index("</build")], items),
        ):
            self.assertEqual(self.parts(content), [("", 1), ("", 1)])

    def test_references_are_to_plain_local_files(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_all_refused(
            "a.gltf",
            [
                (gltf(uri="https://example.invalid/a.bin")[0], "nothing is fetched from a network"),
                (gltf(uri="//example.invalid/a.bin")[0], "nothing is fetched from a network"),
                (gltf(uri="gone.bin")[0], "it refers to 'gone.bin', and there is no such file"),
                (gltf(uri="pipe")[0], "it refers to 'pipe', and there is no such file"),
            ],
        )
        self.write("a.bin", gltf()[1])
        self.assertEqual(self.info(gltf(uri=(self.folder / "a.bin").as_uri())[0])["facets"], 2)


class Gltf(FormatTest):
    def test_strips_and_fans(self):
        for mode, order in ((5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])):
            arrays = [("f", "VEC3", SQUARE), ("B", "SCALAR", order)]
            info = self.info(
                gltf_of(arrays, {"attributes": {"POSITION": 1}, "indices": 2, "mode": mode})
            )
            self.assertEqual((info["facets"], info["area"], info["bodies"]), (2, 1, 1))

    def test_normalised_integers(self):
        arrays = [("b", "VEC3", [-128, 0, 0, 127, 0, 0, 0, -127, 0])]
        self.assert_bounds(gltf_of(arrays, {"attributes": {"POSITION": 1}}), [-1, -1, 0], [1, 0, 0])

    def test_morphs_skins_and_instances(self):
        rich = json.loads(gltf_of(**RICH_GLTF))
        self.assertEqual(self.parts(json.dumps(rich)), [("", 1)] * 3)
        skin, instances = ({"scenes": [{"nodes": [node]}]} for node in (0, 1))
        self.assert_bounds(json.dumps(rich | instances), [-2, 7, 0], [0, 9, 3])
        self.assert_bounds(json.dumps(rich | skin), [0, 0, 0], [8, 8, 12])
        unquantised = rich | skin | {"extensionsRequired": []}
        self.assert_bounds(json.dumps(unquantised), [0, 0, 0], [2, 2, 3])

    def test_only_the_chosen_scene_is_read(self):
        nodes = [
            {"mesh": 0},
            {"mesh": 0, "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]},
        ]
        scenes = [{"nodes": [0]}, {"nodes": [1]}]
        self.assert_bounds(gltf_of(nodes=nodes, scenes=scenes, scene=1), [3, 6, 7], [5, 7, 10])

    def test_a_long_buffer_in_base64(self):
        text = gltf_of([("I", "SCALAR", [0, 1, 2] * 1000)], {"indices": 1})
        for spelling in (text, text.replace("/", "\\/"), text.replace("AAAA", "\\u0041AAA", 1)):
            self.assertEqual(self.info(spelling)["facets"], 1000)

    def test_a_name_in_a_code_page(self):
        text = gltf_of(nodes=[{"mesh": 0, "name": "NAME"}]).replace("NAME", "Tür")
        self.assertEqual(self.parts(text.encode("latin-1")), [("T\ufffdr", 1)])

    def test_refusals_name_the_field(self):
        plain = gltf_of()
        by_rows = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        self.assert_all_refused(
            "a.gltf",
            [
                (glb()[:-8], "it is truncated: it declares"),
                (plain[:-9], "line 1: it is truncated or is not JSON"),
                (plain + " " * 1024 + "\0" + plain, "its JSON has a NUL byte"),
                (glb((0, 1, 7)), "meshes[0].primitives[0] is damaged: vertex 7 is used"),
                (glb((0, 1, 2, 0)), "meshes[0].primitives[0] has 4 corners"),
                (plain.replace('"count": 3', '"count": 4'), "accessors[0] runs past the end"),
                (plain.replace("base64,A", "base64,*"), "buffers[0].uri is not valid Base64"),
                (gltf_of(nodes=[{"mesh": 1}]), "nodes[0].mesh is none of the file's 1 meshes"),
                (gltf_of(nodes=[{"mesh": 0, "scale": 2}]), "nodes[0].scale is not a list of 3"),
                (gltf_of(nodes=[{"mesh": 0, "matrix": by_rows}]), "nodes[0].matrix is not affine"),
                (gltf_of(nodes=[{"mesh": 0, "scale": [1e200] * 3}]), "beyond the limit of 1e+100"),
                (gltf_of(nodes=[{"mesh": 0, "children": [0]}], scenes=[{"nodes": [0]}]), "itself"),
                (gltf_of(extensionsRequired=["KHR_materials_displacement"]), "_displacement'"),
            ],
        )


class Collada(FormatTest):
    def test_every_kind_of_primitive(self):
        normals = '<input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/>'
        for primitives in (
            f'<triangles count="2">{normals}<p>9 0 9 1 9 2 <!-- --> 9 2 9 1 9 3</p></triangles>',
            '<polylist count="2">@<vcount>4 2</vcount><p>0 1 3 2 0 1</p></polylist>',
            "<polygons>@<p>0 1 2</p><p>2 1 3</p></polygons><lines>@<p>0 3</p></lines>",
            '<tristrips count="1">@<p>0 1 2 3</p></tristrips><triangles count="0"/>',
            "<trifans>@<p>0 1 3 2</p></trifans>",
        ):
            info = self.info(collada_of(primitives, [*SQUARE, "NaN", "-1.#IND", "INF"]))
            self.assertEqual((info["facets"], info["area"]), (2, 1), primitives)

    def test_an_accessor_may_pass_numbers_over(self):
        params = '<param name="S"/><param/><param name="T"/><param name="P"/></accessor>'
        points = [9, 0, 9, 0, 0, 1, 9, 0, 0, 0, 9, 2, 3]
        text = collada_of(TRIANGLE, points)
        text = text.replace('count="4" stride="3"/>', 'count="3" offset="1" stride="4">' + params)
        self.assert_bounds(text, [0, 0, 0], [1, 2, 3])

    def test_every_kind_of_transform(self):
        for node, low, high in [
            ("<translate>1 0 0</translate><rotate>0 0 5 90</rotate>", [-1, 0, 0], [1, 1, 3]),
            (
                "<rotate>0 0 1 -270</rotate><translate>1,5 0 0</translate>",
                [-2, 1.5, 0],
                [0, 2.5, 3],
            ),
            ("<rotate>1 1 1 120</rotate>", [0, 0, 0], [3, 1, 2]),
            ("<matrix>0 -1 0 5 1 0 0 6 0 0 1 7 0 0 0 1</matrix>", [3, 6, 7], [5, 7, 10]),
            ("<skew>45 0 1 0 1 0 0</skew>", [0, 0, 0], [2, 2, 3]),
            ("<lookat>5 0 0 0 0 0 0 1 0</lookat>", [5, 0, -1], [8, 2, 0]),
        ]:
            with self.subTest(node):
                self.assert_bounds(collada_of(TRIANGLE, node=node), low, high)

    def test_a_quarter_turn_is_exact(self):
        info = self.info(collada_of(TRIANGLE, node="<rotate>1 0 0 90</rotate>"))
        self.assertEqual(info["bounds_min"] + info["bounds_max"], [0, -3, 0, 1, 0, 2])

    def test_a_skin_over_a_morph(self):
        self.assert_bounds(RICH_COLLADA, [5, 0, 0], [7, 4, 6])

    def test_another_file_has_its_own_unit_and_axes(self):
        asset = '<COLLADA><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>'
        other = collada_of(TRIANGLE).replace("<COLLADA>", asset)
        main = collada_of("", instance='<instance_geometry url="./the%20part.dae#g"/>')
        self.write("the part.dae", other)
        self.assert_bounds(main, [0, 0, -1], [0.5, 1.5, 0])
        manifest = "<dae_root>in/main.dae#s</dae_root>"
        packed = zipped({"manifest.xml": manifest, "in/main.dae": main, "in/the part.dae": other})
        self.assert_bounds(packed, [0, 0, -1], [0.5, 1.5, 0])

    def test_a_namespace_prefix(self):
        text = ElementTree.tostring(ElementTree.fromstring(collada()))
        self.assertIn(b"<ns0:COLLADA", text)
        self.assertEqual(self.parts(text), [("a & b", 1), ("left", 1)])

    def test_refusals_name_the_line(self):
        self.assert_all_refused(
            "a.dae",
            [
                (collada()[:500], "line 8: it is truncated or is not XML"),
                (collada().replace("0 1 2<", "0 1 3<"), "line 9: vertex 3 is used"),
                (collada().replace('s count="1"', 's count="2"'), "declares 2 and holds 1"),
                (collada().replace('count="3"', 'count="4"'), "line 6: it declares 4 records"),
                (collada().replace("0 2 3<", "0 2 x<"), "line 5: 'x' is not a number"),
                (collada().replace("0 2 3<", "0 2 NaN<"), "a face uses the vertex (0, 2, nan)"),
                (collada(instance='<instance_geometry url="#x"/>'), "line 13: the geometry '#x'"),
                (collada(instance='<instance_node url="#top"/>'), "or one contains itself"),
                (collada().replace("mesh>", "brep>"), "line 4: a <brep> is not read"),
                (collada_of("<polylist>@<vcount>4</vcount><p>0 1 2</p></polylist>"), "<vcount>"),
            ],
        )


class ThreeMf(FormatTest):
    def test_another_model_has_its_own_unit(self):
        item = '<item objectid="1" q:path="/3D/Objects/A.model"/>'
        items = MODEL[MODEL.index("<item") : MODEL.index("</build")]
        other = {"3D/objects/a.model": MODEL.replace("centimeter", "meter").encode("utf-16")}
        self.assert_bounds(three_mf(items, item, other), [0, 0, 0], [100, 200, 300])

    def test_a_slicers_runs_of_triangles(self):
        volume = """<volume firstid="{0}" lastid="{0}"><metadata key="name" value="v{0}"/>
            <metadata key="volume_type" value="{1}"/></volume>"""

        def project(*kinds):
            volumes = "".join(volume.format(*numbered) for numbered in enumerate(kinds))
            notes = f'<config><object id="1">{volumes}</object></config>'
            triangle = '<triangle v1="0" v2="1" v3="2"/>'
            return three_mf(triangle, triangle * 3, {"Metadata/Slic3r_PE_model.config": notes})

        parts = self.parts(project("ModelPart", "ParameterModifier", "ModelPart"))
        self.assertEqual(parts, [("v0", 1), ("v2", 1)] * 2)
        self.assert_all_refused(
            "a.3mf",
            [
                (project("ModelPart", "NegativeVolume", "ModelPart"), "a negative volume"),
                (project("ModelPart"), "the volumes leave triangles out"),
            ],
        )

    def test_a_slicers_components(self):
        notes = """<config><object id="2"><part id="1" subtype="support_blocker"/></object>
            <object id="3"><part id="1" subtype="normal_part"><metadata key="name" value="lid"/>
            </part></object></config>"""
        project = three_mf(more={"Metadata/model_settings.config": notes})
        self.assertEqual(self.parts(project), [("lid", 1)])

    def test_refusals_name_the_model_and_the_line(self):
        self.assert_all_refused(
            "a.3mf",
            [
                (three_mf()[:300], "it is a truncated or damaged ZIP archive"),
                (three_mf()[:300] + b"?" + three_mf()[301:], "is damaged in the archive"),
                (three_mf('v3="2"', 'v3="3"'), "'3dmodel.model': line 5: vertex 3 is used"),
                (three_mf('y="2"', 'y="two"'), "'two' is not a number"),
                (three_mf(" 0 0 5", ""), "line 10: the transform of <item> is not 12 numbers"),
                (three_mf('objectid="1"/', 'objectid="3"/'), "or one contains itself"),
                (three_mf('objectid="1"/', 'objectid="4"/'), "object '4' is used, and does not"),
                (three_mf('"1"/></c', '"1" p:path="/b"/></c'), "no such file in the archive"),
                (three_mf("</mesh>", "<b:beamlattice/></mesh>"), "a beamlattice is not read"),
                (three_mf("centimeter", "ell"), "'ell' is not a unit of 3MF"),
            ],
        )


@unittest.skipUnless(PUBLIC_MODELS.is_dir(), "the package assimp-testmodels is not installed")
class PublicModels(FormatTest):
    # Broken on purpose, cut short in the package, or without a surface.
    REFUSED = """BoxWithInfinites IncorrectVertexArrays IndexOutOfRange MissingBin RecursiveNodes
        SchemaFailures TestNoRootNode badArray glTF/BoxTextured-glTF-Binary Collada/cameras
        Collada/lights PrimitiveMode_00 PrimitiveMode_01 PrimitiveMode_02 PrimitiveMode_03
        PrimitiveMode_07 PrimitiveMode_08 PrimitiveMode_09 PrimitiveMode_10""".split()

    def test_each_is_read_or_is_known_to_be_broken(self):
        kinds = (".dae", ".zae", ".gltf", ".glb", ".3mf")
        paths = [path for path in PUBLIC_MODELS.rglob("*") if path.suffix.lower() in kinds]
        self.assertGreater(len(paths), 50)
        for path in paths:
            run = self.run_abut("info", path)
            is_broken = any(name in str(path) for name in self.REFUSED)
            self.assertEqual(run.returncode, 2 if is_broken else 0, (path, run.stderr))

    def test_one_model_in_several_forms(self):
        for forms in (
            ["glTF2/draco/2CylinderEngine.gltf", "glTF2/2CylinderEngine-glTF-Binary/*.glb"],
            ["glTF/BoxTextured-glTF/*.gltf", "glTF2/BoxTextured-glTF-Binary/*.glb"],
            ["Collada/duck.dae", "Collada/duck_triangulate.dae", "Collada/duck*.zae"],
            ["Collada/cube_tristrips.dae", "Collada/cube_UTF*.dae"],
        ):
            paths = [path for form in forms for path in PUBLIC_MODELS.glob(form)]
            first, *others = (self.answer("info", path)["area"] for path in paths)
            self.assertTrue(
                others and all(math.isclose(a, first, rel_tol=0.01) for a in others), forms
            )


if __name__ == "__main__":
    unittest.main()
