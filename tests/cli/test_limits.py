"""Input past a limit, input that once took quadratic time, and a machine that runs short."""

import json
import os
import resource
import struct
import subprocess
import unittest
from pathlib import Path

from program import ABUT, EXAMPLES, ProgramTest
from scene_formats import collada, gltf_of, three_mf

# The sanitizers need terabytes of address space, and a thread of their own.
SANITIZED = any(mark in Path(ABUT).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))
GEAR, BRACKET = (str(EXAMPLES / name) for name in ("gear.stl", "bracket.stl"))
SPHERES = '"a": {"type": "sphere", "radius": 1}, "b": {"type": "sphere", "radius": 2}'
DART = "v 0 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\n"
SAMPLES = Path(__file__).with_name("scene-formats")
MIB = 1 << 20


def capped(**limits):
    """Options that run the program under resource limits such as CPU=5."""

    def apply():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return {"preexec_fn": apply}


QUICK = capped(CPU=50) if SANITIZED else capped(CPU=5, DATA=200 * MIB)


class LimitTest(ProgramTest):
    def sparse(self, name, start, size):
        os.truncate(self.folder / self.write(name, start), size)
        return name

    def assert_quickly_refused(self, words, message, **options):
        with self.subTest(message):
            self.assert_refused([*words, "--threads", "1"], message, **QUICK | options)

    def quick_output(self, *words):
        return self.output(*words, "--threads", "1", **QUICK)


class PastALimit(LimitTest):
    def test_meshes_and_curves(self):
        ply = "ply\nformat ascii 1.0\nelement vertex {}\n{}end_header\n"
        xyz = "".join(f"property float {axis}\n" for axis in "xyz")
        many = 500_000_001
        for name, message in [
            (self.write("far.obj", "v 0 1.1e100 0\nf 1 1 1\n"), "line 1: a face uses the vertex"),
            (self.write("far.txt", "0 0\n-2e100 0\n"), "line 2: '-2e100' is beyond the limit"),
            (self.sparse("a.stl", bytes(80) + struct.pack("<I", many), 84 + 50 * many),
             "it declares 500000001 facets, and the limit is 500000000"),
            (self.sparse("a.off", f"OFF 3 {many}\n" + "\n" * 2000, 9 * many),
             "it declares 500000001 faces, and the limit is 500000000"),
            (self.sparse("a.ply", ply.format(3 * many, xyz), 18 * many),
             "it declares 1500000003 vertices, and the limit is 1500000000"),
            (self.sparse("line.obj", DART * 50, 1 << 33),
             "line 201: it is longer than the limit of 16 MiB"),
            (self.write("face.obj", DART + "f" + " 1" * 100_001),
             "a face has 100001 corners, and the limit is 100000"),
            (self.write("knot.obj", DART + "f" + " 1 2 3 4" * 25_000),
             "the face at facet 0 has more than the limit of 1000 corners at one point"),
            (self.write("wide.txt", "0,0\n" + "," * 15 * MIB),
             "line 2: it has more than the limit of 100000 cells"),
        ]:  # fmt: skip
            self.assert_quickly_refused(["info", name], f"{name}: {message}")

    def test_json(self):
        start = '{"version": 1, "bodies": [], "note": '
        deep = self.write("deep.json", start + "[" * MIB)
        self.assert_quickly_refused(["clash", deep], "is nested too deeply")
        large = self.sparse("large.json", start + " " * 2000, 257 * MIB)
        self.assert_quickly_refused(["clash", large], "larger than the limit of 256 MiB")
        run = self.run_abut("query", input='{"id": 7, "a": ' + "[" * MIB, **QUICK)
        refusal = {"id": 7, "error": "line 1: is nested too deeply at or after a"}
        self.assertEqual((run.returncode, json.loads(run.stdout)), (2, refusal))

    @unittest.skipIf(SANITIZED, "it takes a sanitizer too long")
    def test_a_query_line_without_end(self):
        name = self.sparse("q.jsonl", " " * MIB, 1 << 33)
        roomy = capped(CPU=5, DATA=1024 * MIB)
        self.assert_quickly_refused(["query", name], "line 1: is longer than 256 MiB", **roomy)


class LinearTime(LimitTest):
    def test_a_query_with_many_objects(self):
        query = f'{{"notes": [{",".join(["{}"] * 200_000)}], {SPHERES}}}'
        answer = json.loads(self.quick_output("query", self.write("q.jsonl", query)))
        self.assertEqual(answer["distance"], -3)

    def test_a_long_name_above_many_groups(self):
        text = DART + "o " + "n" * MIB + "\n" + "g a\n" * 100_000 + "f 1 2 3\n"
        info = json.loads(self.quick_output("info", self.write("a.obj", text), "--json"))
        self.assertEqual(info["parts"], [{"name": "n" * 1024, "first_facet": 0, "facets": 1}])

    def test_long_cells_in_a_table(self):
        for title in ("." * MIB, "a" + "#" * MIB + "!"):
            name = self.write("a.txt", title + "\n" + "0,0\n3,4\n" * 100)
            self.assertEqual(json.loads(self.quick_output("info", name, "--json"))["length"], 1000)
        name = self.write("a.txt", "x,y,time (" + "s" * MIB + ")\n" + "0,0,1\n3,4,2\n" * 5000)
        self.assertEqual(json.loads(self.quick_output("info", name, "--json"))["length"], 50_000)


class FilesThatUnfold(LimitTest):
    def test_a_large_file(self):
        name = self.sparse("a.dae", collada(), (2 << 30) + 1)
        self.assert_quickly_refused(["info", name], "larger than the limit of 2048 MiB")

    def test_deep_nodes(self):
        nodes = "<node>" * 1000 + '<instance_geometry url="#g"/>' + "</node>" * 1000
        name = self.write("a.dae", collada(instance=nodes))
        self.assert_quickly_refused(["info", name], "its nodes are more than 1000 deep")

    def test_collada_nodes_that_double_again_and_again(self):
        twice = '<node id="n{0}"><instance_node url="#n{1}"/><instance_node url="#n{1}"/></node>'
        nodes = "".join(twice.format(i + 1, i) for i in range(60))
        library = f'<library_nodes><node id="n0"/>{nodes}</library_nodes><scene>'
        text = collada(instance='<instance_node url="#n60"/>').replace("<scene>", library)
        self.assert_quickly_refused(["info", self.write("a.dae", text)], "limit of 10000000 nodes")

    def test_a_3mf_tag_full_of_quotes(self):
        name = self.write("a.3mf", three_mf("<vertex ", "<vertex " + '"' * 4 * MIB))
        self.assert_quickly_refused(["info", name], "a.3mf: ")

    def test_3mf_objects_that_double_again_and_again(self):
        doubling = "".join(
            f'<object id="{i + 1}"><components><component objectid="{i}"/>'
            f'<component objectid="{i}"/></components></object>'
            for i in range(3, 60)
        )
        placed = doubling + '</resources><build><item objectid="60"/>'
        name = self.write("a.3mf", three_mf("</resources><build>", placed))
        self.assert_quickly_refused(["info", name], "limit of 10000000 nodes")

    def test_a_large_mesh_placed_very_often(self):
        nodes = [{"mesh": 0}, {"children": [0] * 1000}, {"children": [1] * 400}]
        text = gltf_of([("B", "SCALAR", [0, 1, 2] * 1000)], {"indices": 1}, nodes=nodes)
        self.assert_quickly_refused(["info", self.write("a.gltf", text)], "it unfolds to more than")

    def test_a_cluttered_geometry_used_very_often(self):
        hull = '<geometry id="h{}"><convex_mesh convex_hull_of="#g"/></geometry>'
        hulls = "".join(map(hull.format, range(20_000)))
        uses = "".join(f'<instance_geometry url="#h{i}"/>' for i in range(20_000))
        text = collada(instance=uses).replace("<mesh>", "<a/>" * 200_000 + "<mesh>")
        name = self.write("a.dae", text.replace("</geometry>", "</geometry>" + hulls))
        self.assert_quickly_refused(["info", name], "it unfolds to more than")

    def test_counts_that_no_data_backs(self):
        many = 4_000_000_000
        meshopt = {"buffer": 0, "byteLength": 36, "byteStride": 12, "mode": "ATTRIBUTES"}
        view = {"extensions": {"EXT_meshopt_compression": meshopt | {"count": many}}}
        draco = (SAMPLES / "draco.glb").read_bytes()
        counts = draco.index(b"DRACO") + 12
        for content in (
            gltf_of(accessors=[{"componentType": 5126, "type": "VEC3", "count": many}]),
            gltf_of(bufferViews=[view]),
            draco[:counts] + b"\xff\xff\xff\x7f" * 2 + draco[counts + 8 :],
        ):
            self.assert_quickly_refused(["info", self.write("a.gltf", content)], "it unfolds to")

    def test_an_archive_of_little_but_tags(self):
        name = self.write("a.3mf", three_mf("<build>", "<a/>" * (20 * MIB) + "<build>"))
        self.assert_quickly_refused(["info", name], "it unfolds to more than")


class ShortMachine(LimitTest):
    def commands(self):
        queries = self.write("q.jsonl", f"{{{SPHERES}}}\n" * 100)
        return [
            ["distance", GEAR, BRACKET, "--poses", EXAMPLES / "slide.csv"],
            ["-i", GEAR, "--distance", BRACKET],
            ["clash", EXAMPLES / "gearbox.json", "--within", "10", "--tolerance", "0.01"],
            ["info", GEAR],
            ["sweep", BRACKET, GEAR, "--from", "0,0,0", "--to", "0,0,-20"],
            ["query", queries],
            ["simulate", "stack", "--steps", "5"],
        ]

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as pipe:
            for words in [*self.commands(), ["--help"]]:
                self.assert_refused(words, "standard output: Broken pipe", stdout=pipe)

    def test_a_full_disk(self):
        with open(self.folder / "out", "w") as out:
            for words in self.commands():
                self.assert_refused(
                    words, "cannot write to standard", stdout=out, **capped(FSIZE=0)
                )

    @unittest.skipIf(SANITIZED, "no caps on memory under a sanitizer")
    def test_a_mesh_too_large_for_memory(self):
        facets = 10_000_000
        large = self.sparse("a.stl", bytes(80) + struct.pack("<I", facets), 84 + 50 * facets)
        for words in (["info"], ["distance", GEAR], ["clash", "--export", "out.glb"]):
            self.assert_refused([*words, large], "out of memory", **capped(DATA=32 * MIB))
        self.assertEqual(os.listdir(self.folder), [large])

    @unittest.skipIf(SANITIZED, "no caps on memory under a sanitizer")
    def test_any_amount_of_memory_gives_the_answer_or_a_message(self):
        """The caps pass from too little for the data to enough for the stacks of threads."""
        caps = [capped(DATA=size * MIB // 2) for size in (2, 3, 4, 5, 6, 8, 12, 16, 22, 32)]
        caps = [cap for cap in caps if self.run_abut("--version", **cap).returncode == 0]
        self.assertTrue(caps)
        for words in self.commands():
            answer = self.output(*words)
            for run in (self.run_abut(*words, **cap) for cap in caps):
                if run.returncode == 0:
                    self.assertEqual(run.stdout, answer)
                else:
                    self.assertEqual((run.returncode, run.stderr), (2, "abut: out of memory\n"))

    @unittest.skipIf(SANITIZED, "a sanitizer needs a thread")
    def test_without_threads_the_answer_is_the_same(self):
        queries = f"{{{SPHERES}}}\n" * 100
        # The limit does not bind root.
        alone = capped(NPROC=1) | ({"user": 65534} if os.getuid() == 0 else {})
        self.folder.chmod(0o755)
        try:
            subprocess.run([ABUT, "--version"], capture_output=True, check=True, **alone)
        except (OSError, subprocess.CalledProcessError):
            self.skipTest("no other user may run the program")
        self.assertEqual(
            self.output("query", input=queries, **alone), self.output("query", input=queries)
        )


if __name__ == "__main__":
    unittest.main()
