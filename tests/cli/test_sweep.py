"""`abut sweep`, as a user runs it."""

import math
import unittest

from program import EXAMPLES, ProgramTest
from test_commands import cube


class Sweep(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cubes = ["sweep", self.write("a.stl", cube()), self.write("b.stl", cube())]

    def sweep(self, start, end, *options):
        return self.answer(*self.cubes, "--from", start, "--to", end, *options)

    def test_a_shot_stops_at_the_near_face(self):
        found = self.sweep("-5,0.25,0.25", "11,0.25,0.25")
        self.assertEqual((found["outcome"], found["normal"]), ("contact", [1, 0, 0]))
        self.assertTrue(0.25 - 1e-9 < found["time"] <= 0.25)
        self.assertAlmostEqual(found["point_a"][0], 0)

    def test_a_turn_stops_where_the_edge_arrives(self):
        found = self.sweep("0,0,0", "0,0,0,1,0,0,1", "--pose-a", "-1.5,0,0")
        self.assertTrue(0 <= math.asin(0.5) / (math.pi / 2) - found["time"] < 1e-8)

    def test_a_near_miss_is_clear_and_has_no_time(self):
        found = self.sweep("-500,1.000001,0", "500,1.000001,0", "--tolerance", "1e-7")
        self.assertEqual((found["outcome"], found["tolerance"]), ("clear", 1e-7))
        self.assertNotIn("time", found)

    def test_a_buried_body_is_in_contact_at_the_start(self):
        found = self.sweep("0.4,0.4,0.4", "0.5,0.5,0.5", "--scale-b", "0.1")
        self.assertEqual((found["outcome"], found["time"]), ("contact_at_start", 0))

    def test_too_few_steps_leave_it_undecided(self):
        found = self.sweep("-5,0,0", "11,0,0", "--max-steps", "1")
        self.assertEqual(found["outcome"], "undecided")
        self.assertTrue(0 < found["time"] <= 0.25)

    def test_text_names_the_outcome(self):
        self.assertIn("clear", self.output(*self.cubes, "--from", "2,0,0", "--to", "3,0,0"))

    def test_bad_input_is_refused(self):
        move = ["--from", "2,0,0", "--to", "3,0,0"]
        self.assert_refused([*self.cubes, "--from", "2,0,0"], "--to")
        self.assert_refused([*self.cubes, "--from", "2,0", "--to", "3,0,0"], "--from")
        self.assert_refused([*self.cubes, *move, "--tolerance", "-1"], "--tolerance")
        self.assert_refused(["sweep", "a.stl", str(EXAMPLES / "cam.txt"), *move], "is a curve")


if __name__ == "__main__":
    unittest.main()
