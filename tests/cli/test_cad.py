"""`abut clash` on STEP and IGES. ABUT_REAL names a folder with the public models as1 and arm."""

import json
import math
import os
import re
import unittest
from pathlib import Path

from program import ProgramTest
from step_files import Circle, StepFile, rectangle

DEBIAN = Path("/usr/share/opencascade/data")
REAL = Path(os.environ.get("ABUT_REAL", "/nowhere"))


def pin_in_plate(pin_radius, shift=0, prefix=".MILLI.", unit=1):
    """A plate 10 thick, with a bore of radius 5. The pin is turned, so that no facets agree."""
    file = StepFile(prefix)
    outline = rectangle(*(unit * x for x in (-20, -20, 20, 20)))
    plate = file.part("plate", 10 * unit, outline, Circle(5 * unit))
    pin = file.part("pin", 20 * unit, Circle(pin_radius * unit))
    file.assembly("joint", (plate, (0, 0, 0)), (pin, (shift * unit, 0, -5 * unit), 7))
    return str(file)


def clashes(report):
    overlaps = ("overlapping", "a_inside_b", "b_inside_a")
    return [p for p in report["pairs"] if p["relation"] in overlaps and not p["grazes"]]


class CurvedParts(ProgramTest):
    def pairs(self, content, *words):
        return self.answer("clash", self.write("model.step", content), *words)["pairs"]

    def test_a_mate_grazes_and_the_report_gives_the_doubt(self):
        (pair,) = self.pairs(pin_in_plate(5), "--fail-on", "overlapping")
        self.assertTrue(pair["grazes"] and pair["in_doubt"])
        self.assertLess(pair["error_bound"], 0.005)
        self.assertIn("in doubt", self.output("clash", "model.step"))

    def test_a_press_fit_far_below_the_coarse_facets_is_found(self):
        for prefix, unit in ((".MILLI.", 1), ("$", 1e-3)):
            (pair,) = self.pairs(pin_in_plate(5.01, prefix=prefix, unit=unit))
            self.assertFalse(pair["grazes"])
            self.assertAlmostEqual(pair["intrusion"], 0.01, delta=pair["error_bound"])
            self.assertAlmostEqual(pair["volume"] / (10 * math.pi * (5.01**2 - 25)), 1, delta=0.1)

    def test_a_running_fit_is_clear_and_its_gap_has_a_bound(self):
        self.assertEqual(self.pairs(pin_in_plate(4.99)), [])
        (pair,) = self.pairs(pin_in_plate(4.8, shift=0.1), "--within", "1")
        self.assertAlmostEqual(pair["distance"], 0.1, delta=pair["error_bound"])
        self.assertLess(pair["error_bound"], 0.0051)
        self.assertEqual(self.pairs(pin_in_plate(4.8, shift=0.1), "--within", "0.09"), [])

    def test_rods_that_overlap_where_their_facets_do_not(self):
        file = StepFile()
        rod = file.part("rod", 200, Circle(10))
        file.assembly("rods", (rod, (0, 0, 0), 7), (rod, (19.98, 0, 0), 7))
        (pair,) = self.pairs(str(file))
        self.assertFalse(pair["grazes"])
        self.assertAlmostEqual(pair["intrusion"], 0.02, delta=pair["error_bound"])

    def test_a_small_clash_of_corners_is_told_from_a_mate(self):
        file = StepFile()
        square = rectangle(-20, -20, 20, 20)
        ring = file.part("ring", 10, Circle(30), Circle(math.hypot(20, 20) - 0.05))
        plate = file.part("plate", 10, square, Circle(5))
        pin = file.part("pin", 10, Circle(5))
        file.assembly("set", (ring, (0, 0, 0), 7), (plate, (0, 0, 0)), (pin, (0, 0, 0), 7))
        corners, mate = self.pairs(str(file))
        self.assertEqual((corners["grazes"], mate["grazes"]), (False, True))
        self.assertAlmostEqual(corners["intrusion"], 0.05, delta=corners["error_bound"])

    def test_two_copies_clash(self):
        file = StepFile()
        washer = file.part("washer", 1, Circle(9), Circle(5))
        file.assembly("twice", (washer, (0, 0, 0)), (washer, (0, 0, 0), 7))
        (pair,) = self.pairs(str(file))
        self.assertFalse(pair["grazes"])
        self.assertAlmostEqual(pair["intrusion"], 0.5, delta=0.01)

    def test_the_tolerance_applies_to_the_true_surfaces(self):
        for tolerance, grazes in (("0.04", False), ("0.06", True)):
            (pair,) = self.pairs(pin_in_plate(5.05), "--tolerance", tolerance)
            self.assertEqual((pair["grazes"], pair["in_doubt"]), (grazes, False))

    def test_flat_faces_leave_no_doubt(self):
        for depth, grazes in ((1e-7, True), (-1e-7, True), (0.001, False)):
            file = StepFile()
            block = file.part("block", 10, rectangle(0, 0, 10, 10))
            file.assembly("stack", (block, (0, 0, 0)), (block, (1, 1, 10 - depth), 20))
            (pair,) = self.pairs(str(file))
            self.assertEqual((pair["grazes"], pair["in_doubt"]), (grazes, False))

    def test_an_overlap_that_may_exceed_the_tolerance_clashes(self):
        file = StepFile()
        block = file.part("block", 10, rectangle(0, 0, 10, 10))
        file.assembly("stack", (block, (0, 0, 0)), (block, (1, 1, 9.5), 20))
        for tolerance, grazes in (("0.5", False), ("0.5003", True)):
            (pair,) = self.pairs(str(file), "--tolerance", tolerance)
            self.assertEqual(pair["grazes"], grazes)

    def test_foils_that_cross_clash_at_any_tolerance(self):
        file = StepFile()
        foil = file.part("foil", 10, rectangle(-9, -0.01, 9, 0.01))
        sleeve = file.part("sleeve", 4, Circle(5), Circle(4.98))
        file.assembly("cross", (foil, (0, 0, 0)), (sleeve, (0, 0, 3), 7))
        (pair,) = self.pairs(str(file), "--tolerance", "0.1")
        self.assertFalse(pair["grazes"])

    def test_another_unit_and_any_threads_give_the_same_pair(self):
        (pair,) = self.pairs(pin_in_plate(5.1))
        self.assertEqual(self.pairs(pin_in_plate(5.1), "--threads", "1"), [pair])
        (in_metres,) = self.pairs(pin_in_plate(5.1), "--unit", "m")
        self.assertAlmostEqual(in_metres["volume"] * 1e9, pair["volume"], delta=0.1)


class AsOneMesh(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, outline in (("rod", [Circle(5)]), ("ring", [Circle(9), Circle(5)])):
            file = StepFile()
            file.part(name, 10, *outline)
            self.write(f"{name}.step", str(file))

    def test_info_names_the_parts(self):
        info = self.answer("info", self.write("joint.step", pin_in_plate(4)))
        self.assertEqual((info["format"], info["metres_per_unit"]), ("STEP", 0.001))
        self.assertEqual([body["name"] for body in info["body_list"]], ["plate", "pin"])
        self.assertEqual((info["bounds_min"], info["bounds_max"]), ([-20, -20, -5], [20, 20, 15]))
        broken = pin_in_plate(4).replace("MANIFOLD_SOLID_BREP", "NEW_KIND", 1)
        self.assert_refused(["info", self.write("joint.step", broken)], "plate")

    def test_a_distance_has_its_bound_and_doubt_fails_the_check(self):
        pair = ("distance", "rod.step", "rod.step", "--pose-b", "6.6,8.8,0")
        for words, most in (((), 0.01), (("--deflection", "0.05"), 0.1)):
            found = self.answer(*pair, *words)
            self.assertAlmostEqual(found["distance"], 1, delta=found["error_bound"])
            self.assertLess(found["error_bound"], most)
        self.assertEqual(self.run_abut(*pair, "--min", "1.0000001").returncode, 1)
        self.assertEqual(self.run_abut(*pair, "--min", "0.98").returncode, 0)
        found = self.answer("sweep", *pair[1:3], "--from", "12,16,0", "--to", "0,0,0")
        self.assertAlmostEqual(20 * found["time"], 10, delta=found["error_bound"])

    def test_the_parts_of_a_scene_are_refined(self):
        ring = {"mesh": "ring.step", "quat_wxyz": [9, 0, 0, 1]}
        for scale, grazes in ((1, True), (1.002, False)):
            scene = {"version": 1, "bodies": [ring, {"mesh": "rod.step", "scale": scale}]}
            (pair,) = self.answer("clash", self.write("fit.json", json.dumps(scene)))["pairs"]
            self.assertEqual(pair["grazes"], grazes)


class Files(ProgramTest):
    def test_names_are_unique_paths(self):
        file = StepFile()
        pin = file.part("Bo's pin", 5, Circle(1))
        pair = file.assembly("pair", (pin, (0, 0, 0)), (pin, (5, 0, 0)))
        file.assembly("top", (pair, (0, 0, 0)), (pair, (0, 9, 0)), (pin, (0, 0, 9)))
        report = self.answer("clash", self.write("no-extension", str(file)))
        inner = [f"pair:{i}/Bo's pin:{k}" for i in (1, 2) for k in (1, 2)]
        self.assertEqual([body["name"] for body in report["body_list"]], [*inner, "Bo's pin"])
        self.assertEqual(report["metres_per_unit"], 0.001)

    def test_an_open_surface_beside_a_solid_is_checked(self):
        def joint(sleeve):
            file = StepFile()
            ring = file.part("ring", 10, Circle(9), Circle(5))
            pin = file.part("pin", 20, Circle(4), sleeve=Circle(sleeve))
            file.assembly("joint", (ring, (0, 0, 0)), (pin, (0, 0, -5), 7))
            return "clash", self.write("joint.step", str(file)), "--fail-on"

        for drawn_thread in (3.5, 4):
            report = self.answer(*joint(drawn_thread), "any")
            self.assertEqual((report["bodies"], report.get("surface_list")), (2, None))
        self.assertEqual(self.answer(*joint(4.5), "any,open")["surface_pairs"], [])
        run = self.run_abut(*joint(6), "overlapping", "--json")
        report = json.loads(run.stdout)
        (pair,) = report["surface_pairs"]
        self.assertEqual((run.returncode, report["bodies"], report["pairs"]), (1, 2, []))
        self.assertEqual((pair["b"], pair["name_b"], pair["volume"]), (2, "pin/surface 1", 0))
        self.assertAlmostEqual(pair["intrusion"], 1, delta=pair["error_bound"] + 0.001)
        self.output(*joint(6), "new", "--baseline", self.write("old.json", run.stdout))

    def test_as_windows_saves_it(self):
        clean = self.answer("clash", self.write("a.stp", pin_in_plate(5.1)))
        saved = self.write("a.stp", "\ufeff" + pin_in_plate(5.1).replace("\n", "\r\n"))
        self.assertEqual(self.answer("clash", saved), clean)
        remarked = self.write("a.stp", "/* It is for the rig. */\n" + pin_in_plate(5.1))
        self.assertEqual(self.answer("clash", remarked), clean)

    def test_debians_parts_are_one_body_each(self):
        for name in ("step/screw.step", "step/linkrods.step", "iges/hammer.iges"):
            (body,) = self.answer("clash", DEBIAN / name)["body_list"]
            self.assertTrue(body["closed"] if "step" in name else body["has_inside"], name)

    def test_damage_is_named(self):
        whole = pin_in_plate(5)
        for content, cause in (
            (whole[: len(whole) // 2], "it is cut short"),
            ((DEBIAN / "iges/hammer.iges").read_text()[:8100], "it is cut short"),
            (re.sub(r"#\d+=CYLINDRICAL.*\n", "", whole, count=1), "it is damaged: Unresolved"),
            (whole.replace("CIRCLE(", "CIRCLE((", 1), "it is damaged"),
            (str(StepFile()), "it has no solid or surface"),
            ("", "the file is empty"),
        ):
            self.assert_refused(["clash", self.write("bad.step", content)], f"bad.step: {cause}")

    def assert_left_out(self, content, name):
        run = self.run_abut("clash", self.write("top.step", content), "--json")
        self.assertEqual(run.returncode, 2)
        self.assertIn(name, run.stderr)
        self.assertIn(name, json.loads(run.stdout)["left_out"][0])

    def test_no_check_passes_without_a_part(self):
        whole = pin_in_plate(4)
        self.assert_left_out(re.sub(r"(CYLINDRICAL\S*,)5", r"\1-5", whole, count=1), "plate")
        self.assert_left_out(whole.replace("MANIFOLD_SOLID_BREP", "NEW_KIND", 1), "plate")

    def test_other_files_are_followed_or_missed(self):
        top, motor = StepFile(), StepFile()
        base = top.part("base", 5, Circle(9))
        top.assembly("top", (base, (0, 0, 0)), (top.reference("motor", "m.step"), (0, 0, 4)))
        self.assert_left_out(str(top), "m.step")
        motor.part("motor", 5, rectangle(0, 0, 2, 3))
        self.write("m.step", str(motor))
        (pair,) = self.answer("clash", "top.step")["pairs"]
        self.assertAlmostEqual(pair["volume"], 6)


@unittest.skipUnless((REAL / "arm").exists(), "ABUT_REAL names no folder of public models")
class PublicModels(ProgramTest):
    def test_as1_only_mates(self):
        report = self.answer("clash", REAL / "as1/as1-oc-214.stp")
        self.assertEqual((report["bodies"], len(report["pairs"]), clashes(report)), (18, 32, []))

    def test_the_arm_has_the_overlaps_of_open_cascade(self):
        report = self.answer("clash", REAL / "arm/arm.step")
        self.assertEqual(report["bodies"], 117)
        found = clashes(report)
        for pair in report["pairs"]:
            most = max(1.002 * pair["intrusion"], pair["error_bound"] + 1e-9)
            self.assertLessEqual(pair["intrusion_bound"], most, pair)
        for line in (REAL / "arm/overlaps.jsonl").read_text().splitlines():
            known = json.loads(line)
            box = list(zip(known["low"], known["high"], strict=True))
            same = [
                pair
                for pair in found
                if all(a - 0.05 < x < b + 0.05 for x, (a, b) in zip(pair["at"], box, strict=True))
                and abs(pair["volume"] - known["volume"]) < 0.1 * known["volume"] + 0.01
            ]
            self.assertTrue(same, known)
            found.remove(same[0])
        self.assertEqual(found, [])


if __name__ == "__main__":
    unittest.main()
