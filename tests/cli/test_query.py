"""`abut query`, as a user runs it."""

import json
import select
import subprocess
import unittest

from program import ABUT, EXAMPLES, ProgramTest

ONE = 2**32
BALL = {"type": "sphere", "radius": 1}
CUBE = {"type": "box", "half_extents": [1, 1, 1]}


def query(a, b=CUBE, **more):
    return json.dumps({**more, "a": a, "b": b}) + "\n"


class QueryTest(ProgramTest):
    def ask(self, text, *flags):
        return [json.loads(line) for line in self.output("query", *flags, input=text).splitlines()]

    def error(self, text, *flags):
        run = self.run_abut("query", *flags, input=text)
        self.assertEqual(run.returncode, 2)
        message = json.loads(run.stdout)["error"]
        self.assertIn(f"standard input: {message}", run.stderr)
        return message

    def test_an_answer_has_every_field(self):
        self.assertEqual(
            self.ask(query(BALL | {"position": [0, 1.5, 0]}, id=[7, "é"], note=float("nan"))),
            [
                {
                    "id": [7, "é"],
                    "relation": "overlapping",
                    "distance": -0.5,
                    "normal": [0, 1, 0],
                    "point_a": [0, 0.5, 0],
                    "point_b": [0, 1, 0],
                    "midpoint": [0, 0.75, 0],
                    "half_axis": [0, 0.25, 0],
                    "feature_a": {"kind": "vertex", "parts": [0]},
                    "feature_b": {"kind": "face", "parts": [2, 3, 6]},
                }
            ],
        )

    def test_the_sample_file_is_answered(self):
        lines = self.output("query", str(EXAMPLES / "queries.jsonl")).splitlines()
        self.assertEqual(
            [json.loads(line)["relation"] for line in lines],
            ["overlapping", "touching", "separated", "overlapping"],
        )

    def test_a_line_is_answered_before_the_next_is_whole(self):
        with subprocess.Popen(
            [ABUT, "query"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as program:
            second = query(BALL, id=2).encode()
            for part, expected in ((query(BALL, id=1).encode() + second[:9], 1), (second[9:], 2)):
                program.stdin.write(part)
                self.assertTrue(select.select([program.stdout], [], [], 60)[0])
                self.assertEqual(json.loads(program.stdout.readline())["id"], expected)

    def test_order_and_bits_do_not_depend_on_threads(self):
        text = "".join(query(BALL | {"position": [i / 333, 1, 1]}, id=i) for i in range(1000))
        answers = self.ask(text)
        self.assertEqual([answer["id"] for answer in answers], list(range(1000)))
        self.assertEqual(answers, self.ask(text, "--threads", "1"))

    def test_blank_lines_and_windows_text_are_read(self):
        text = "\ufeff\r\n" + query(BALL).replace("\n", "\r\n \n") + query(BALL).strip()
        self.assertEqual([answer["distance"] for answer in self.ask(text)], [-2, -2])
        self.assertEqual(self.ask(""), [])

    def test_errors_name_the_line_and_field(self):
        concave = [[0, 0], [2, 0], [1, 0.5], [2, 2], [0, 2]]
        for shape, expected in [
            (BALL | {"radius": float("nan")}, 'a.radius: "NaN" is not a finite number'),
            (BALL | {"radius": -1}, "a.radius: -1 is negative"),
            (BALL | {"radius": "1"}, 'a.radius: "1" is not a finite number'),
            (BALL | {"radius": 10**400}, "a.radius: has a number beyond the range"),
            (BALL | {"position": [0, 0]}, "a.position: [0,0] is not a list of 3 numbers"),
            (BALL | {"position": [0, 0, 1e101]}, "a.position: 1e+101 is beyond the limit"),
            (BALL | {"quat_xyzw": [0, 0, 0, 0]}, "a.quat_xyzw: is zero"),
            (BALL | {"quat_xyzw": [1] * 4, "quat_wxyz": [1] * 4}, "a.quat_xyzw: cannot be given"),
            ({"type": "sphere", "raduis": 1}, 'a.raduis: is no field of the type "sphere"'),
            ({"type": "sphere"}, "a.radius: is missing"),
            ({"type": "ball"}, 'a.type: "ball" is not one of point, segment'),
            ({"type": "cone", "radius": 1, "height": 1, "axis": [0, 0, 0]}, "a.axis: is zero"),
            ({"type": "prism", "footprint": concave, "half_thickness": 1}, "a.footprint: is not c"),
            ({"type": "triangle", "points": [[0, 0, 0]]}, "a.points: [[0,0,0]] is not a list of 3"),
            ({"type": "hull", "points": [[0, 0, 0], [0, None, 0]]}, "a.points[1]: null is not"),
            ({"type": "ellipsoid", "radii": [1, -1, 1]}, "a.radii: -1 is negative"),
            (3, "a: 3 is not a shape"),
        ]:
            with self.subTest(expected):
                self.assertIn(f"line 2: {expected}", self.error("\n" + query(shape)))

    def test_broken_json_is_explained(self):
        for text, expected in [
            ('{"a": {"type": "point", "type": "point"}}', "a.type: is given twice"),
            ('{"a": {"type": "point"}}', "b: is missing"),
            ('{"a": {"radius": 1,5}}', "not valid JSON at or after a.radius (column 20)"),
            ("{", "a query must be on one line"),
            ("[]", "is not a JSON object"),
            ('{"id": ' + "[" * 100000, "is nested too deeply"),
        ]:
            with self.subTest(expected):
                self.assertIn(expected, self.error(text))

    def test_other_lines_are_still_answered(self):
        text = query(BALL, id=1) + query(BALL | {"radius": -1}, id=2) + query(BALL, id=3)
        run = self.run_abut("query", self.write("mixed.jsonl", text))
        answers = [json.loads(line) for line in run.stdout.splitlines()]
        self.assertEqual(
            [(a["id"], "error" in a) for a in answers], [(1, False), (2, True), (3, False)]
        )
        self.assertEqual(run.returncode, 2)
        self.assertIn("mixed.jsonl: line 2", run.stderr)

    def test_an_id_keeps_all_its_digits(self):
        ids = [2**64, 2**64 + 1, -(10**30) - 1, {"run": [2**70 + 1, "a"]}]
        answers = self.ask("".join(query(BALL, id=id) for id in ids))
        self.assertEqual([answer["id"] for answer in answers], ids)

    def test_a_nul_byte_hides_no_query(self):
        joined = query(BALL).rstrip() + "\0" + query(BALL)
        run = self.run_abut("query", input=query(BALL) + joined + query(BALL))
        self.assertEqual((run.returncode, len(run.stdout.splitlines())), (2, 3))
        self.assertIn("line 2: has a NUL byte", run.stderr)

    def test_unreadable_input_is_refused(self):
        self.assert_refused(["query", "absent.jsonl"], "absent.jsonl: cannot be read")
        self.assert_refused(["query", "."], "Is a directory")
        wide = self.write("wide.jsonl", query(BALL).encode("utf-16"))
        self.assert_refused(["query", wide], "UTF-16")

    def test_half_spaces_and_ellipsoids(self):
        ground = {"type": "half_space"}
        egg = {"type": "ellipsoid", "radii": [1, 2, 3], "position": [0, 0, 5]}
        on_ground, unbounded, bounded, close = self.ask(
            query(CUBE | {"position": [0, 1, 0]}, ground)
            + query(ground, ground)
            + query(egg)
            + query(egg | {"position": [0, 0, 4]})
        )
        self.assertEqual(on_ground["relation"], "touching")
        self.assertEqual((unbounded["relation"], unbounded["distance"]), ("overlapping", None))
        low, high = bounded["distance_bounds"]
        self.assertTrue(1 - 1e-8 < low <= 1 <= high < 1 + 1e-8)
        self.assertEqual((bounded["relation"], close["relation"]), ("separated", "touching"))

    def test_fixed_point_keeps_all_64_bits(self):
        top = 2**63 - 1
        a = {"type": "sphere", "radius": ONE, "position": [top, 0, 0]}
        b = {"type": "sphere", "radius": 3 * ONE, "position": [top - 3 * ONE + 1, 0, 0]}
        (answer,) = self.ask(query(a, b), "--fixed")
        self.assertEqual((answer["distance"], answer["normal"]), (-ONE - 1, [ONE, 0, 0]))
        self.assertEqual((answer["point_a"], answer["point_b"]), ([top - ONE, 0, 0], None))
        self.assertEqual(answer["anchor_b"], [[3 * ONE, 0, 0], [0, 0, 0]])
        for radius in (0.5, 2**63):
            self.assertIn("not a raw Q32.32", self.error(query(a | {"radius": radius}), "--fixed"))


if __name__ == "__main__":
    unittest.main()
