"""Tests the oracle against cases worked by hand, and shows that the checker can both pass and fail.

usage: selftest.py
"""

import copy
import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import check_cases
import exact
import oracle
from vectors import add, cross, mix, mul

HERE = Path(__file__).resolve().parent
ONE, MAX = 2**32, 2**63 - 1
FLOOR = {"type": "box", "half_extents": [2, 0.25, 2]}
CAN = {"type": "cylinder", "radius": 1, "height": 2}

# id: (a, b, distance, normal, whether the normal is unique, point_a, point_b)
BY_HAND = {
    "hand-spheres": (
        {"type": "sphere", "radius": 1, "position": [3, 4, 0]},
        {"type": "sphere", "radius": 2},
        2,
        [0.6, 0.8, 0],
        True,
        [2.4, 3.2, 0],
        [1.2, 1.6, 0],
    ),
    # The axis turns to (0, 0.6, 0.8), so the rim's lowest point is 0.6 + 0.5 * 0.8 below
    # the centre.
    "hand-rim-in-face": (
        CAN | {"radius": 0.5, "position": [0, 1.2, 0], "quat_wxyz": [2, 1, 0, 0]},
        FLOOR,
        -0.05,
        [0, 1, 0],
        True,
        [0, 0.2, -0.5],
        [0, 0.25, -0.5],
    ),
    "hand-apex-on-face": (
        {"type": "cone", "radius": 1, "height": 2, "axis": [0, -3, 0], "position": [1, 1.25, 0]},
        FLOOR,
        0,
        [0, 1, 0],
        True,
        [1, 0.25, 0],
        [1, 0.25, 0],
    ),
    # The segment runs along (0.8, -0.6, 0), through the point 0.25 inside the rim along the normal.
    "hand-edge-in-rim": (
        {"type": "segment", "points": [[-4, 3, 0], [4, -3, 0]], "position": [0.85, 0.8, 0]},
        CAN,
        -0.25,
        [0.6, 0.8, 0],
        True,
        [0.85, 0.8, 0],
        [1, 1, 0],
    ),
    # The second rim point is the first one plus 5 times the normal.
    "hand-rim-to-rim": (
        CAN | {"position": [5, 6, 0], "quat_xyzw": [0, 0, 1, 1]},
        CAN,
        5,
        [0.6, 0.8, 0],
        True,
        [4, 5, 0],
        [1, 1, 0],
    ),
    "hand-point-in-cone": (
        {"type": "point", "position": [1, 0, 0]},
        {"type": "cone", "radius": 3, "height": 4},
        -0.4,
        [0.8, 0.6, 0],
        True,
        [1, 0, 0],
        [1.32, 0.24, 0],
    ),
    "hand-stadium-end": (
        {"type": "capsule", "radius": 1, "length": 4, "position": [4, 0, 4]},
        {"type": "capsule_slab", "radius": 1, "length": 2, "half_thickness": 0.5},
        3,
        [0.6, 0, 0.8],
        True,
        [3.4, 0.1, 3.2],
        [1.6, 0.1, 0.8],
    ),
    "hand-prism-side": (
        {"type": "circle_slab", "radius": 1, "half_thickness": 3, "position": [1.75, 0, 0.5]},
        {"type": "prism", "footprint": [[1, -2], [1, 0], [1, 2], [-1, 0]], "half_thickness": 1},
        -0.25,
        [1, 0, 0],
        True,
        [0.75, 0, 0.5],
        [1, 0, 0.5],
    ),
    "hand-triangle-over-hull": (
        {"type": "triangle", "points": [[-1, 3, -1], [2, 3, -1], [-1, 3, 2]]},
        {"type": "hull", "points": [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0]]},
        2,
        [0, 1, 0],
        True,
        [0, 3, 0],
        [0, 1, 0],
    ),
    "hand-coaxial": (
        CAN | {"radius": 0.5, "height": 8},
        CAN,
        -1.5,
        [0.6, 0, 0.8],
        False,
        [-0.3, 0, -0.4],
        [0.6, 0, 0.8],
    ),
}


def raw_can(height):
    return {"type": "cylinder", "radius": ONE, "height": height}


def raw_point(*position):
    return {"type": "point", "position": list(position)}


# id: (a, b, relation, distance, clamped, normal, whether the normal is unique)
BY_HAND_FIXED = {
    "hand-half-rounds-to-0": (
        raw_point(0, 9, 0),
        raw_can(19),
        "overlapping",
        0,
        False,
        [0, ONE, 0],
        True,
    ),
    "hand-1.5-rounds-to-2": (
        raw_point(0, 9, 0),
        raw_can(21),
        "overlapping",
        -2,
        False,
        [0, ONE, 0],
        True,
    ),
    "hand-2.5-rounds-to-2": (
        raw_point(0, 9, 0),
        raw_can(23),
        "overlapping",
        -2,
        False,
        [0, ONE, 0],
        True,
    ),
    "hand-half-gap": (raw_point(0, 9, 0), raw_can(17), "separated", 0, False, [0, ONE, 0], True),
    "hand-3-4-5": (
        raw_point(3, 4, 0),
        {"type": "sphere", "radius": 5},
        "touching",
        0,
        False,
        [2576980378, 3435973837, 0],
        True,
    ),
    "hand-at-limit": (
        raw_point(1, 0, 0) | {"type": "sphere", "radius": 1},
        {"type": "sphere", "radius": MAX},
        "overlapping",
        -MAX,
        False,
        [ONE, 0, 0],
        True,
    ),
    "hand-past-limit": (
        raw_point(1, 0, 0) | {"type": "sphere", "radius": 2},
        {"type": "sphere", "radius": MAX},
        "overlapping",
        -MAX,
        True,
        [ONE, 0, 0],
        True,
    ),
    "hand-on-axis": (
        raw_point(0, 0, 0),
        raw_can(4 * ONE),
        "overlapping",
        -ONE,
        False,
        [0, 0, -ONE],
        False,
    ),
    "hand-collinear": (
        {"type": "triangle", "points": [[0, 0, 0], [1, 1, 1], [3, 3, 3]]},
        raw_can(ONE),
        "degenerate",
        None,
        None,
        None,
        False,
    ),
}


def labelled(name, a, b, fixed):
    query = {"id": name, "a": a, "b": b}
    return query | {
        "expect": oracle.expectation(oracle.solve(query, fixed), fixed),
        "note": "by hand",
    }


def with_points(answer, point_a, point_b):
    return answer | {
        "point_a": list(point_a),
        "point_b": list(point_b),
        "midpoint": list(mix(0.5, point_a, 0.5, point_b)),
        "half_axis": list(mix(-0.5, point_a, 0.5, point_b)),
    }


def hand_cases():
    for name, (a, b, distance, normal, _, point_a, point_b) in BY_HAND.items():
        relation = "separated" if distance > 0 else "overlapping" if distance < 0 else "touching"
        answer = {"id": name, "relation": relation, "distance": distance, "normal": normal}
        yield labelled(name, a, b, False), with_points(answer, point_a, point_b)


def hand_cases_fixed():
    for name, (a, b, relation, distance, clamped, normal, _) in BY_HAND_FIXED.items():
        answer = {
            "id": name,
            "relation": relation,
            "distance": distance,
            "distance_is_clamped" if relation == "separated" else "depth_is_clamped": clamped,
            "normal": normal,
        }
        yield (
            labelled(name, a, b, True),
            {key: value for key, value in answer.items() if value is not None},
        )


def corpus_sample(name, fixed, stride=25):
    for line in (HERE.parent / "cases" / name).read_text().splitlines()[::stride]:
        case = json.loads(line)
        yield case, oracle.answer(oracle.solve(case, fixed), fixed)


def verdict(case, answer, fixed=False):
    return check_cases.failure(
        case, answer, check_cases.parse_options(["--fixed"] * fixed + ["-", "--", "-"])
    )


def mutations(case, answer):
    """Wrong answers, each with the start of the reason that the checker has to give."""
    scale, n, p, q = case["expect"]["scale"], answer["normal"], answer["point_a"], answer["point_b"]
    small = 1e-8 * scale + 32 * math.ulp(max(map(abs, p + q)))
    sideways = cross(n, (1, math.e, math.pi))
    sideways = mul((3 * scale + small) / math.hypot(*sideways), sideways)
    for relation in {"separated", "touching", "overlapping"} - {answer["relation"]}:
        yield "relation", answer | {"relation": relation}
    yield "distance:", answer | {"distance": answer["distance"] + 2e-12 * scale}
    yield "distance:", answer | {"distance": math.nan}
    yield "length of normal", answer | {"normal": list(mul(1 + 1e-11, n))}
    if "normal" in case["expect"]:
        yield "distance along normal", answer | {"normal": list(mul(-1, n))}
    yield "point_a on A's", with_points(answer, mix(1, p, small, n), mix(1, q, small, n))
    yield "point_b on B's", with_points(answer, p, mix(1, q, -small, n))
    yield "point_a in A", with_points(answer, add(p, sideways), add(q, sideways))
    yield "point_b in B", with_points(answer, p, add(q, sideways))
    for key in ("midpoint", "half_axis"):
        yield key, answer | {key: list(add(answer[key], (small, 0, 0)))}
    yield "point_b:", {key: value for key, value in answer.items() if key != "point_b"}
    yield "error", {"error": "refused"}
    yield "no answer", None


def mutations_fixed(case, answer):
    yield (
        "relation",
        answer | {"relation": "touching" if answer["relation"] != "touching" else "overlapping"},
    )
    if "distance" not in answer:
        return
    clamped = "distance_is_clamped" if answer["relation"] == "separated" else "depth_is_clamped"
    for distance in (answer["distance"] + 1, answer["distance"] - 1, float(answer["distance"])):
        yield "distance:", answer | {"distance": distance}
    yield clamped, answer | {clamped: not answer[clamped]}
    if "normal" in case["expect"]:
        yield "normal:", answer | {"normal": list(add(answer["normal"], (0, 0, 1)))}
    else:
        yield "length of normal", answer | {"normal": [0, 0, 0]}


class OracleTest(unittest.TestCase):
    def test_uniqueness(self):
        for table, fixed, column in ((BY_HAND, False, 4), (BY_HAND_FIXED, True, 6)):
            for name, row in table.items():
                expect = labelled(name, row[0], row[1], fixed)["expect"]
                self.assertEqual("normal" in expect, row[column], name)
                self.assertNotIn("undecided", expect, name)

    def test_margin(self):
        solution = oracle.solve({"a": {"type": "point", "position": [1.9, 0.05, 0]}, "b": FLOOR})
        self.assertAlmostEqual(solution.margin(), 0.1)

    def test_a_gap_too_small_to_see_is_not_called_touching(self):
        case = labelled(
            "",
            {"type": "sphere", "radius": 1, "position": [2, 1e-100, 0]},
            {"type": "sphere", "radius": 1},
            False,
        )
        self.assertEqual(case["expect"]["undecided"], ["relation"])

    def test_proof_of_touching_can_fail(self):
        can, n = exact.Shape(CAN, False), (3, 4, 0)
        for y, proven in ((1, True), (math.nextafter(1, 2), False), (math.nextafter(1, 0), False)):
            point = exact.Shape({"type": "point", "position": [1, y, 0]}, False)
            self.assertEqual(exact.proves_touching(point, can, n, point.position), proven)


class CheckerTest(unittest.TestCase):
    def check_all(self, pairs, mutate, fixed):
        for case, answer in pairs:
            self.assertIsNone(verdict(case, answer, fixed), case["id"])
            for reason, wrong in mutate(case, answer) if case["expect"]["scale"] else ():
                got = verdict(case, wrong, fixed)
                self.assertTrue(
                    got and got.startswith(reason), f"{case['id']}: wanted {reason}, got {got}"
                )

    def test_by_hand(self):
        self.check_all(hand_cases(), mutations, False)
        self.check_all(hand_cases_fixed(), mutations_fixed, True)

    def test_corpus(self):
        self.check_all(corpus_sample("convex.jsonl", False), mutations, False)
        self.check_all(corpus_sample("fixed.jsonl", True), mutations_fixed, True)

    def test_points_that_do_not_match(self):
        case, answer = next(pair for pair in hand_cases() if pair[0]["id"] == "hand-prism-side")
        wrong = with_points(answer, [0.75, 0.5, 0.5], answer["point_b"])
        self.assertRegex(verdict(case, wrong), "^point_a - point_b")

    def test_a_normal_that_is_not_unique_must_still_be_optimal(self):
        case, answer = next(pair for pair in hand_cases_fixed() if pair[0]["id"] == "hand-on-axis")
        self.assertRegex(
            verdict(case, answer | {"normal": [0, ONE, 0]}, True), "^distance along normal"
        )

    def test_command_line(self):
        cases, answers = map(list, zip(*hand_cases(), strict=False))
        wrong = copy.deepcopy(answers)
        wrong[3]["distance"] += 1e-10
        replay = (
            "import sys; queries = sys.stdin.read();"
            "assert 'expect' not in queries and 'note' not in queries;"
            "print(sys.argv[1]); sys.exit(int(sys.argv[2]))"
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "cases.jsonl"
            path.write_text("".join(json.dumps(case) + "\n" for case in cases))
            for lines, status, flags, last in (
                (answers, 0, [], "10 passed, 0 failed"),
                (wrong, 0, [], "9 passed, 1 failed"),
                (wrong, 0, ["--distance-tol", "1e-9"], "10 passed, 0 failed"),
                (answers[:-2], 0, [], "8 passed, 2 failed"),
                (answers[::-1], 0, [], "10 passed, 1 failed"),
                (answers + ["noise"], 0, [], "10 passed, 1 failed"),
                (answers, 3, [], "10 passed, 1 failed"),
            ):
                command = [
                    sys.executable,
                    "-c",
                    replay,
                    "\n".join(map(json.dumps, lines)),
                    str(status),
                ]
                run = subprocess.run(
                    [sys.executable, HERE / "check_cases.py", *flags, path, "--", *command],
                    capture_output=True,
                    text=True,
                )
                self.assertEqual(run.stdout.splitlines()[-1], last)
                self.assertEqual(run.returncode, int(not last.endswith(" 0 failed")))


if __name__ == "__main__":
    unittest.main()
