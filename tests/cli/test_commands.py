"""`abut distance` and `abut info`, as a user runs them."""

import csv
import json
import math
import shlex
import unittest

from program import EXAMPLES, ProgramTest

QUADS = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
BRACKET, GEAR, SHAFT = (str(EXAMPLES / f"{name}.stl") for name in ("bracket", "gear", "shaft"))


def cube(x=0.0, name="cube"):
    """The unit cube, moved along X, as text STL."""
    lines = [f"solid {name}"]
    for a, b, c, d in QUADS:
        for corners in ((a, b, c), (a, c, d)):
            lines += ["facet normal 0 0 0", "outer loop"]
            lines += [f"vertex {x + (i & 1)!r} {i >> 1 & 1} {i >> 2}" for i in corners]
            lines += ["endloop", "endfacet"]
    return "\n".join([*lines, "endsolid\n"])


class CubeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.stl", cube())
        self.write("b.stl", cube(1.25))

    def distance(self, *options):
        return self.answer("distance", "a.stl", "b.stl", *options)["distance"]


class Distance(CubeTest):
    def test_a_cube_against_a_copy_a_quarter_away(self):
        found = self.answer("distance", "a.stl", "b.stl")
        self.assertEqual((found["distance"], found["intersecting"]), (0.25, False))
        self.assertEqual((found["point_a"][0], found["point_b"][0]), (1, 1.25))
        self.assertEqual(found["point_a"][1:], found["point_b"][1:])
        self.assertEqual((found["facet_a"], found["facet_b"]), (0, 0))
        self.assertRegex(self.output("distance", "a.stl", "b.stl"), r"^distance +0\.25\n")

    def test_a_cube_against_itself(self):
        found = self.answer("distance", "a.stl", "a.stl")
        self.assertEqual((found["distance"], found["intersecting"]), (0, True))
        self.assertEqual(found["point_a"], found["point_b"])

    def test_the_form_with_options_answers_each_input(self):
        text = self.output("-i", "a.stl", "b.stl", "--distance", "b.stl")
        self.assertRegex(text, r"(?s)^distance +0\.25\n.*a\.stl.*distance +0\nintersecting +yes")
        found = self.answers("--distance", "b.stl", "-i", "a.stl", "-i", "b.stl")
        self.assertEqual(
            [(each["file_a"], each["distance"]) for each in found], [("a.stl", 0.25), ("b.stl", 0)]
        )

    def test_a_broken_input_does_not_stop_the_others(self):
        for broken, message in [
            ("gone.stl", "gone.stl: cannot open it"),
            (EXAMPLES / "cam.txt", "cam.txt is a curve"),
        ]:
            run = self.run_abut("-i", broken, "a.stl", "--distance", "b.stl", "--json")
            self.assertEqual((run.returncode, json.loads(run.stdout)["distance"]), (2, 0.25))
            self.assertIn(message, run.stderr)

    def test_poses_and_scales_may_be_negative(self):
        self.assertEqual(self.distance("--pose-b", "-4,0,0"), 1.75)
        self.assertEqual(self.distance("--pose-a=-1,0,0"), 1.25)
        self.assertEqual(self.distance("--pose-a", "-.5,0,0"), 0.75)
        self.assertEqual(self.distance("--pose-b", "0,1,0,0,0,0,-1"), 1.25)
        self.assertEqual(self.distance("--scale-b", "-1,1,1"), 1.25)
        self.assertEqual(self.distance("--scale-a", "0.5", "--scale-b", "2"), 2)

    def test_the_loop_over_all_pairs_and_any_thread_count_agree(self):
        for pose in ("0,0,0", "0.5,1,2,9,1,2,1", "-24,0,0"):
            words = ("distance", SHAFT, GEAR, "--pose-b", pose)
            expected = self.answer(*words)
            self.assertEqual(self.answer(*words, "--brute"), expected)
            self.assertEqual(self.answer(*words, "--threads", "1"), expected)

    def test_min_sets_the_exit_status(self):
        self.output("distance", "a.stl", "b.stl", "--min", "0.25")
        run = self.run_abut("distance", "a.stl", "b.stl", "--min", "0.2500001", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["distance"]), (1, 0.25))
        self.write("path.csv", "1,0,0\n0,0,0\n2,0,0\n")
        run = self.run_abut("distance", "a.stl", "b.stl", "--poses", "path.csv", "--min", "1")
        self.assertEqual((run.returncode, len(run.stdout.splitlines())), (1, 4))
        self.assertIn("in 1 of 3 cases; the least is 0.25, at pose 1", run.stderr)

    def test_each_row_of_poses_gets_an_answer_in_order(self):
        self.write("path.csv", "x;y;z\r\n" + "".join(f"{i},5;0;0\r\n" for i in range(500)))
        words = ("distance", "a.stl", "b.stl", "--poses", "path.csv")
        answers = self.answers(*words)
        self.assertEqual([each["distance"] for each in answers], [i + 0.75 for i in range(500)])
        rows = list(csv.DictReader(self.output(*words).splitlines()))
        for i, (row, found) in enumerate(zip(rows, answers, strict=True)):
            self.assertEqual((int(row["pose"]), float(row["distance"])), (i, found["distance"]))
            self.assertEqual([float(row[f"point_b_{x}"]) for x in "xyz"], found["point_b"])

    def test_curves(self):
        self.write("square.txt", "0 0\n1 0\n1 1\n0 1\n")
        self.write("line.txt", "# open\n3 0.5\n5 0.5\n")
        words = ("distance", "square.txt", "line.txt")
        expected = {"distance": 2, "intersecting": False, "segment_a": 1, "segment_b": 0}
        expected |= {"point_a": [1, 0.5], "point_b": [3, 0.5]}
        self.assertEqual(self.answer(*words), expected)
        self.assertEqual(self.answer(*words, "--brute"), expected)
        self.assertEqual(self.answer(*words, "--scale-b", "-1,1")["distance"], 3)
        self.assertAlmostEqual(self.answer(*words, "--pose-b", f"0,1,{math.pi}")["distance"], 3)
        self.write("path.csv", "u,v\n-1,0\n-2,0\n")
        found = self.answers(*words, "--poses", "path.csv")
        self.assertEqual([each["intersecting"] for each in found], [False, True])
        self.assert_refused(("distance", "a.stl", "line.txt"), "a.stl is a mesh and line.txt is a")

    def test_bad_arguments_are_named(self):
        for options, message in [
            ("--pose-b 1,2", "--pose-b: '1,2' is not a pose"),
            ("--pose-a 1,2,x", "--pose-a: 'x' is not a number"),
            ("--pose-b 0,0,0,0,0,0,0", "--pose-b: quaternion"),
            ("--pose-b 0,0,1e101", "beyond the limit"),
            ("--scale-b 0", "--scale-b: '0' is not a scale"),
            ("--scale-b 1e100", "b.stl: with --scale-b 1e100"),
            ("--min nan", "--min: 'nan' is not a finite number"),
            ("--min -1", "--min: '-1' is not a length"),
            ("--threads -2", "--threads: '-2' is not a whole number"),
            ("--poses gone.csv", "gone.csv: cannot open it"),
            ("--poses p.csv --pose-b 0,0,0", "either --pose-b or --poses"),
            ("--pose 0,0,0", "--pose"),
            ("c.stl", "c.stl"),
        ]:
            with self.subTest(options):
                self.assert_refused(("distance", "a.stl", "b.stl", *options.split()), message)
        self.assert_refused(("distance", "a.stl"), "B is required")
        self.assert_refused(("distance", "a.stl", "."), ".: cannot read it")
        self.assert_refused(("distanse",), "'distanse' is not a command")
        self.assert_refused((), "abut --help")


class Info(CubeTest):
    def test_bodies_have_the_names_of_their_parts(self):
        name = 'lid "\\\x1b[2J é'
        self.write("two.stl", cube() + cube(3, name))
        info = self.answer("info", "two.stl", "--threads", "2")
        self.assertEqual((info["facets"], info["area"], info["bodies"]), (24, 12, 2))
        self.assertEqual((info["bounds_min"], info["bounds_max"]), ([0, 0, 0], [4, 1, 1]))
        second = {"name": name, "first_facet": 12, "facets": 12}
        self.assertEqual(info["parts"][1], second)
        bounds = {"bounds_min": [3, 0, 0], "bounds_max": [4, 1, 1]}
        self.assertEqual(info["body_list"][1], second | bounds)
        self.assertNotIn("\x1b", self.output("info", "two.stl"))

    def test_a_curve(self):
        info = self.answer("info", self.write("curve", "0 0\n3 0\n3 4\n\n# open\n0 5\n1 5\n"))
        self.assertEqual((info["loops"], info["segments"], info["length"]), (2, 4, 13))

    def test_a_pipe(self):
        self.assertEqual(self.answer("info", "/dev/stdin", input=cube())["area"], 6)


class Program(CubeTest):
    def test_version(self):
        self.assertRegex(self.output("--version"), r"^abut \d+\.\d+\.\d+\n$")

    def test_help_and_threads_may_come_before_the_command(self):
        self.assertEqual(self.output("help", "info"), self.output("info", "--help"))
        self.assertEqual(self.answer("--threads", "2", "info", "a.stl")["facets"], 12)
        self.assertEqual(self.answer("--threads=2", "info", "a.stl")["facets"], 12)
        self.assert_refused(("-i", "a.stl", "--distance", "b.stl", "info"), "must come first")

    def test_slips_are_named(self):
        pair = ("distance", "a.stl", "b.stl")
        for words, message in [
            (("a.stl", "b.stl"), "a command must come before the files"),
            (("-v",), "'-v' is not an option"),
            (("sweep", "a.stl", "b.stl", "--form", "0,0,0"), "'--form' is not an option"),
            ((*pair, "c.stl"), "'c.stl' is one argument too many"),
            ((*pair, "--pose-b", "1", "-2", "3"), "'-2' is left over: join the numbers"),
            ((*pair, "--min"), "--min needs a value"),
            ((*pair, "--min", "1", "--min", "2"), "--min is given more than once"),
            (("info", EXAMPLES / "gearbox.json", "--scale", "2"), "--scale: is for a mesh"),
            ((*pair, "--min", "1mm"), "'1mm' is not a number: write it like 0.5"),
            ((*pair, "--pose-b", "1,5 2,5 3,5"), "'5 2' is not a number"),
            (("view", "a.stl", "--port", "1"), "run './dev view' or pip install '.[view]'"),
        ]:
            self.assert_refused(words, message)

    def test_a_pose_may_be_written_as_points_are_printed(self):
        words = ("distance", "a.stl", "b.stl", "--pose-b")
        for pose in ("(7, -2, 3)", "[7.0, -2.0, 3.0]", "7  -2 3"):
            self.assertEqual(self.answer(*words, pose), self.answer(*words, "7,-2,3"))

    def test_a_name_in_brackets_is_no_list(self):
        self.write("[a,b]", (EXAMPLES / "gear.stl").read_bytes())
        self.assertEqual(len(self.answers("-i", "[a,b]", "--distance", "[a,b]")), 1)
        self.output("clash", "[a,b]")

    def test_an_empty_value_is_not_an_absent_one(self):
        gear = EXAMPLES / "gear.stl"
        for words in (["--pose-b="], ["--pose-b=", "1,0,0"], ["--pose-b", ""]):
            self.assert_refused(["distance", gear, gear, *words], "--pose-b needs a value")

    def test_a_dash_is_standard_input(self):
        self.assertEqual(self.answer("info", "-", input=cube())["area"], 6)
        words = ("distance", "a.stl", "b.stl")
        self.assertEqual(self.answer(*words, "--poses", "-", input="0,0,0"), self.answer(*words))

    def test_info_lists_the_bodies_of_a_scene(self):
        ball = '{"shape": {"type": "sphere", "radius": 1}, "group": "g"}'
        self.write("s.json", f'{{"version": 1, "bodies": [{{"mesh": "a.stl"}}, {ball}]}}')
        bodies = [list(body.values()) for body in self.answer("info", "s.json")["body_list"]]
        self.assertEqual(bodies, [["body 0", "", "a.stl"], ["body 1", "g", ""]])
        self.assertIn('a shape, "body 1"', self.output("info", "s.json"))

    def test_the_examples_in_the_help_work(self):
        (self.folder / "examples").symlink_to(EXAMPLES)
        text = "".join(self.output(*words, "--help") for words in ((), ("distance",), ("info",)))
        lines = [line for line in text.splitlines() if "examples/" in line]
        self.assertGreater(len(lines), 3)
        for line in lines:
            self.output(*shlex.split(line)[1:])

    def test_the_sample_gear_clears_the_foot_and_slides_into_the_upright(self):
        found = self.answers("distance", BRACKET, GEAR, "--poses", str(EXAMPLES / "slide.csv"))
        self.assertEqual([each["distance"] for each in found], [9, 9, 9, 9, 9, 6, 3, 0, 0])


if __name__ == "__main__":
    unittest.main()
