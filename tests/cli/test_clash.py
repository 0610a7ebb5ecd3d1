"""abut clash on mesh files."""

import csv
import io
import json
import math
import random
import unittest
from itertools import combinations

from assemblies import MIXED, box, relations
from program import ProgramTest


class RelationTest(ProgramTest):
    def test_each_relation_is_reported_in_the_order_of_the_bodies(self):
        report = self.answer("clash", self.write("a.obj", MIXED))
        self.assertEqual(report["bodies"], 5)
        self.assertEqual(
            list(relations(report).items()),
            [((0, 1), ("touching", 0)), ((0, 2), ("overlapping", 0)), ((0, 3), ("b_inside_a", 2))],
        )
        buried = report["pairs"][2]
        self.assertEqual((buried["name_a"], buried["name_b"]), ("base", "buried"))
        self.assertEqual((buried["point_a"][0], buried["point_b"][0]), (0, 2))
        self.assertIn(buried["facet_b"], range(36, 48))

    def test_exit_gives_the_move_that_mends_a_clash(self):
        path = self.write("a.obj", MIXED)
        self.assertIsNone(self.answer("clash", path)["pairs"][1]["exit"])
        touching, *clashes = self.answer("clash", path, "--exit")["pairs"]
        self.assertIsNone(touching["exit"])
        for pair in clashes:
            self.assertTrue(pair["exit"]["is_proven"])
            self.assertAlmostEqual(math.hypot(*pair["exit"]["move"]), pair["exit"]["length"])
            self.assertGreaterEqual(pair["exit"]["length"], pair["intrusion"] - 1e-12)
        self.assertIn("exit of a", self.output("clash", path, "--exit"))
        rows = list(csv.DictReader(io.StringIO(self.output("clash", path, "--exit", "--csv"))))
        self.assertEqual([float(rows[1][f"exit_{x}"]) for x in "xyz"], clashes[0]["exit"]["move"])

    def test_within_includes_its_limit(self):
        path = self.write("a.obj", MIXED)
        found = relations(self.answer("clash", path, "--within", "0.5"))
        self.assertEqual(found[0, 4], ("separated", 0.5))
        less = repr(math.nextafter(0.5, 0))
        self.assertNotIn((0, 4), relations(self.answer("clash", path, "--within", less)))

    def test_the_table_puts_the_gravest_first(self):
        lines = self.output("clash", self.write("a.obj", MIXED), "--within", "1").splitlines()
        self.assertEqual(
            lines[0], "5 bodies, 4 pairs within 1: 1 nested, 1 overlapping, 1 touching, 1 separated"
        )
        self.assertEqual(
            [line.partition("  (")[0].rstrip() for line in lines[3:]],
            [
                "0 base  2 sunk     overlapping  0         1          4",
                "0 base  3 buried   b inside a   2         3          1",
                "0 base  1 resting  touching     0",
                "0 base  4 near     separated    0.5",
            ],
        )

    def test_an_island_in_a_cavity_is_separated(self):
        hollow = box((0, 0, 0), 10) + box((1, 1, 1), 8, inward=True) + box((4, 4, 4), 1)
        report = self.answer("clash", self.write("a.obj", hollow), "--within", "5")
        self.assertEqual((report["bodies"], relations(report)), (2, {(0, 1): ("separated", 3)}))

    def test_several_files_are_counted_in_order(self):
        a = self.write("a.obj", box((20, 0, 0), 1) + box((2, 2, 2), 1))
        b = self.write("b.obj", box((0, 0, 0), 10))
        report = self.answer("clash", a, b, b)
        inside = ("a_inside_b", 2)
        expected = {(1, 2): inside, (1, 3): inside, (2, 3): ("overlapping", 0)}
        self.assertEqual(relations(report), expected)
        self.assertEqual([body["file"] for body in report["body_list"]], [a, a, b, b])
        self.assertEqual(self.answer("clash", a, b, "--split", "files")["bodies"], 2)
        self.assertIn("1 a.obj  2 b.obj", self.output("clash", a, b))

    def test_named_parts_can_be_the_bodies(self):
        twins = box((0, 0, 0), 1, "x") + box((0, 0, 0), 1, "y") + box((5, 0, 0), 1)
        path = self.write("a.obj", twins + box((5.5, 0, 0), 1, "y"))
        report = self.answer("clash", path, "--split", "names")
        self.assertEqual([body["facets"] for body in report["body_list"]], [12, 24, 12])
        self.assertEqual(list(relations(report)), [(0, 1), (1, 2)])

    def test_names_that_share_a_body_are_pointed_out(self):
        lidded = box((0, 0, 0), 10, "tub").replace("f -7 -5 -1 -3", "g lid\nf -7 -5 -1 -3")
        (note,) = self.answer("clash", self.write("a.obj", lidded))["notes"]
        self.assertIn('"tub" and "tub/lid" of a.obj are both in body 0', note)

    def test_parts_that_share_edges_stay_apart(self):
        for second, relation in [(0, "overlapping"), (1, "touching")]:
            path = self.write("a.obj", box((0, 0, 0), 1) + box((second, 0, 0), 1))
            self.assertEqual(relations(self.answer("clash", path)), {(0, 1): (relation, 0)})

    def test_random_boxes_agree_with_their_intervals(self):
        # Sizes differ, so that no two boxes share an edge.
        generator = random.Random(1)
        boxes = [([generator.randrange(60) for _ in range(3)], size) for size in range(1, 31)]
        path = self.write("a.obj", "".join(box(*each) for each in boxes))
        expected = {}
        for (i, (a, size_a)), (j, (b, size_b)) in combinations(enumerate(boxes), 2):
            gaps = [max(b[k] - a[k] - size_a, a[k] - b[k] - size_b) for k in range(3)]
            margin = min(min(a[k] - b[k], b[k] + size_b - a[k] - size_a) for k in range(3))
            distance = math.hypot(*(max(gap, 0) for gap in gaps))
            if margin >= 0:
                expected[i, j] = ("a_inside_b", margin)
            elif max(gaps) <= 0:
                expected[i, j] = ("overlapping" if max(gaps) < 0 else "touching", 0)
            elif distance <= 2.5:
                expected[i, j] = ("separated", distance)
        self.assertEqual(len({relation for relation, _ in expected.values()}), 4)
        found = relations(self.answer("clash", path, "--within", "2.5", "--threads", "2"))
        self.assertEqual(list(found), list(expected))
        for pair, (relation, distance) in expected.items():
            self.assertEqual(found[pair][0], relation, pair)
            self.assertAlmostEqual(found[pair][1], distance, delta=1e-13)

    def test_an_open_mesh_has_an_estimated_inside(self):
        path = self.write("a.obj", box((0, 0, 0), 10, faces=5) + box((2, 3, 4), 1))
        self.assertIn("Body 0 is open, so its inside is estimated", self.output("clash", path))
        self.assertIn("inside is estimated", self.run_abut("clash", path, "--csv").stderr)
        report = self.answer("clash", path)
        self.assertEqual(relations(report), {(0, 1): ("b_inside_a", 2)})
        (pair,) = report["pairs"]
        self.assertEqual((pair["inside_estimated"], pair["inside_unknown"]), (True, False))
        self.assertEqual([body["closed"] for body in report["body_list"]], [False, True])
        self.assertEqual(self.run_abut("clash", path, "--fail-on", "open").returncode, 1)
        self.assertEqual(self.answer("clash", path, "--inside", "sheet")["pairs"], [])

    def test_a_bin_has_an_inside_only_if_it_is_declared(self):
        tub = self.write("tub.obj", box((0, 0, 0), 10, faces=5, inward=True))
        part = self.write("part.obj", box((2, 3, 4), 1))
        self.assertIn("--inside solid gives it one", self.output("clash", tub, part))
        bodies = [{"mesh": tub, "inside": "solid"}, {"mesh": part}]
        scene = self.write("scene.json", json.dumps({"version": 1, "bodies": bodies}))
        for words in [(tub, part, "--inside", "solid"), (scene,)]:
            self.assertEqual(relations(self.answer("clash", *words)), {(0, 1): ("b_inside_a", 2)})

    def test_distance_and_query_see_a_buried_part(self):
        block, part = self.write("a.obj", box((0, 0, 0), 9)), self.write("b.obj", box((2, 3, 4), 1))
        run = self.run_abut("distance", block, part, "--min", "0.5")
        self.assertEqual(run.returncode, 1)
        self.assertIn("one lies inside the other", run.stderr)
        ball = {"type": "sphere", "radius": 1, "position": [3, 3, 12]}
        for b, fields in [
            ({"mesh": part}, {"relation": "overlapping", "nesting": "b_inside_a"}),
            (ball, {"distance": 2, "normal": [0, 0, -1], "is_proven": True}),
        ]:
            path = self.write("query.jsonl", json.dumps({"a": {"mesh": block}, "b": b}))
            answer = json.loads(self.output("query", path))
            self.assertEqual({key: answer[key] for key in fields}, fields)


class CheckTest(ProgramTest):
    def stacked(self, gap):
        return self.write("a.obj", box((0, 0, 0), 10) + box((1, 1, 10 + gap), 2))

    def test_tolerance_marks_pairs_and_leaves_their_relation(self):
        for gap, relation, grazes in [
            (-1e-7, "overlapping", True),
            (-1e-3, "overlapping", False),
            (0, "touching", True),
            (1e-7, "separated", True),
            (1e-3, "separated", False),
        ]:
            report = self.answer("clash", self.stacked(gap), "--within", "1", "--tolerance", "1e-6")
            (pair,) = report["pairs"]
            self.assertEqual((pair["relation"], pair["grazes"]), (relation, grazes), gap)
        text = self.output("clash", self.stacked(-1e-7), "--tolerance", "1e-6")
        self.assertIn("grazing (overlapping)", text)

    def test_fail_on_sets_the_exit_status(self):
        checks = ["overlapping", "touching", "any", "open", "open,touching"]
        for gap, statuses in [
            (-1.5, [1, 1, 1, 0, 1]),
            (-5, [1, 1, 1, 0, 1]),
            (-1e-7, [0, 1, 1, 0, 1]),
            (0, [0, 1, 1, 0, 1]),
            (0.5, [0, 0, 1, 0, 0]),
            (2, [0, 0, 0, 0, 0]),
        ]:
            words = ["clash", self.stacked(gap), "--within", "1", "--tolerance", "1e-6"]
            found = [self.run_abut(*words, "--fail-on", check).returncode for check in checks]
            self.assertEqual(found, statuses, gap)

    def test_bad_options_are_refused(self):
        path = self.stacked(0)
        for words, message in [
            (["--within", "-1"], "--within: '-1' is not a length"),
            (["--tolerance", "nan"], "--tolerance: 'nan' is not a finite number"),
            (["--fail-on", "touching,"], "--fail-on: '' is not one of overlapping, touching"),
            (["--unit", "yard"], "--unit: 'yard' is not one of"),
            (["--json", "--csv"], "either --json or --csv"),
            (["missing.stl"], "missing.stl: cannot open it"),
            ([self.write("c.txt", "0 0\n1 0\n0 1\n")], "c.txt: it is a table or a curve"),
        ]:
            self.assert_refused(["clash", path, *words], message)


class CsvTest(ProgramTest):
    def rows(self, *words):
        return list(csv.DictReader(io.StringIO(self.output("clash", *words, "--csv"))))

    def test_rows_hold_what_json_does(self):
        words = [self.write("a.obj", MIXED), "--within", "1"]
        for row, pair in zip(self.rows(*words), self.answer("clash", *words)["pairs"], strict=True):
            for key in ["a", "b", "name_a", "name_b", "relation", "facet_a", "facet_b"]:
                self.assertEqual(row[key], str(pair[key]))
            self.assertEqual(float(row["distance"]), pair["distance"])
            self.assertEqual([float(row[f"point_b_{axis}"]) for axis in "xyz"], pair["point_b"])

    def test_names_stay_text_in_a_spreadsheet(self):
        plain = ["bolt 1", 'a,"b"', "Gehäuse", "歯車", "marker", "M8"]
        guarded = ["=1+1", "+A1", "-2", "@SUM(A1)", "007", "1E5", "3-4", "MAR1", "True", "€5", "'x"]
        names = [*plain, *guarded, "a;=1+1"]
        parts = [box((2 * i + 1, 1, 1), 1, name) for i, name in enumerate(names)]
        rows = self.rows(self.write("a.obj", box((0, 0, 0), 99, "case") + "".join(parts)))
        expected = [*plain, *("'" + name for name in guarded), "a;'=1+1"]
        self.assertEqual([row["name_b"] for row in rows], expected)


if __name__ == "__main__":
    unittest.main()
