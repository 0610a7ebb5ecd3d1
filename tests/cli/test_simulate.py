"""`abut simulate`, as a user runs it."""

import csv
import itertools
import json
import os
import signal
import subprocess
import time
import unittest

from program import ABUT, EXAMPLES, ProgramTest
from test_commands import cube

BALL = {"type": "sphere", "radius": 0.5}


class Simulate(ProgramTest):
    def simulate(self, source, steps, *options):
        return self.answer("simulate", str(source), "--steps", str(steps), *options)

    def scene(self, *bodies, **fields):
        return self.write("scene.json", json.dumps({"version": 1, "bodies": bodies, **fields}))

    def relations(self, state):
        shapes = [body["shape"] for body in state["bodies"]]
        queries = [json.dumps({"a": a, "b": b}) for a, b in itertools.combinations(shapes, 2)]
        answers = self.output("query", input="\n".join(queries))
        return {json.loads(line)["relation"] for line in answers.splitlines()}

    def test_each_scenario_prints_shapes_that_query_finds_apart(self):
        listed = self.answers("simulate", "--list")
        self.assertEqual(len(listed), 13)
        for scenario in listed:
            with self.subTest(scenario["name"]):
                options = ["--bodies", "20"] if scenario["name"].endswith("pit") else []
                relations = self.relations(self.simulate(scenario["name"], 90, *options))
                self.assertEqual("overlapping" in relations, scenario["name"] == "obb")
        self.assertEqual(self.relations(self.simulate("hull-hull", 0)), {"overlapping"})

    def test_the_hash_follows_the_seed_and_not_the_threads(self):
        def hash_with(*options):
            return self.simulate("drop", 60, "--bodies", "70", *options)["hash"]

        self.assertEqual(hash_with("--threads", "1"), hash_with("--threads", "2"))
        self.assertNotEqual(hash_with(), hash_with("--seed", "1"))

    def test_a_resumed_run_is_the_unbroken_one(self):
        self.simulate("hull-pit", 40, "--bodies", "30", "--save", "state")
        self.answer("simulate", "--resume", "state", "--steps", "5", "--save", "state")
        self.assertEqual(
            self.simulate("state", 35), self.simulate("hull-pit", 80, "--bodies", "30")
        )

    def test_an_interrupted_run_leaves_whole_files(self):
        words = ["chain", "--steps", "999999999", "--save", "state", "--save-every", "5"]
        with subprocess.Popen(
            [ABUT, "simulate", *words, "--csv", "path.csv"], cwd=self.folder, stderr=subprocess.PIPE
        ) as run:
            while not (self.folder / "state").exists() and run.poll() is None:
                time.sleep(0.01)
            run.send_signal(signal.SIGTERM)
            self.assertIn(b"interrupted", run.stderr.read())
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["path.csv", "state"])
        last_row = (self.folder / "path.csv").read_text().splitlines()[-1]
        self.assertEqual(int(last_row.split(",")[0]), self.simulate("state", 0)["steps"])

    def test_a_trajectory_keeps_its_permissions(self):
        path = self.folder / "path.csv"
        path.touch(0o600)
        self.simulate("drop", 1, "--csv", "path.csv")
        self.assertEqual(len(path.read_text().splitlines()), 1 + 2 * 9)
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)

    def start_until(self, pattern, *options):
        """Starts an endless run, and waits for a file of it."""
        run = subprocess.Popen(
            [ABUT, "simulate", "chain", "--steps", "999999999", *options], cwd=self.folder
        )
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        while not list(self.folder.glob(pattern)) and run.poll() is None:
            time.sleep(0.01)
        return run

    def test_a_draft_is_cleared_once_its_run_is_killed(self):
        run = self.start_until(".abut*", "--csv", "endless.csv", "--every", "1000")
        self.simulate("drop", 1, "--save", "state")
        self.assertEqual(len(list(self.folder.glob(".abut*"))), 1)
        run.kill()
        run.wait()
        self.simulate("drop", 1, "--save", "state")
        self.assertEqual([file.name for file in self.folder.iterdir()], ["state"])

    def test_a_killed_run_resumes_with_the_trajectory_of_an_unbroken_one(self):
        run = self.start_until("state", "--csv", "a.csv", "--save", "state", "--save-every", "50")
        run.kill()
        run.wait()
        steps = self.simulate("state", 7, "--csv", "a.csv")["steps"]
        self.simulate("chain", steps, "--csv", "b.csv")
        self.assertEqual((self.folder / "a.csv").read_text(), (self.folder / "b.csv").read_text())

    def test_a_resumed_run_keeps_the_earlier_rows(self):
        scene = self.scene({"name": 'a "ball",\n99', "shape": BALL, "mass": 1})
        for every in "1", "4":
            options = ["--every", every, "--csv"]
            self.simulate(scene, 20, *options, "whole.csv")
            self.simulate(scene, 10, *options, "parts.csv", "--save", "state")
            # The second goes back to the state, and takes the place of the first.
            for steps in 30, 10:
                self.simulate("state", steps, *options, "parts.csv")
            whole, parts = ((self.folder / name).read_text() for name in ("whole.csv", "parts.csv"))
            self.assertEqual(parts, whole)
        self.write("notes.csv", "a,b\n")
        self.assert_refused(["simulate", "state", "--csv", "notes.csv"], "this is not one")

    def test_no_output_takes_the_place_of_an_input(self):
        self.write("cube.stl", cube())
        scene = self.scene({"mesh": "cube.stl"})
        (self.folder / "link").symlink_to("cube.stl")
        os.link(self.folder / "cube.stl", self.folder / "twin")
        for option, name in itertools.product(("--save", "--csv"), ("cube.stl", "link", "twin")):
            self.assert_refused(["simulate", scene, option, name], "would write over")
        self.assert_refused(["simulate", scene, "--save", "a", "--csv", "./a"], "would write over")

    def test_a_scene_in_millimetres_falls_onto_a_mesh(self):
        self.write("cube.stl", cube())
        scene = self.scene(
            {"mesh": "cube.stl", "scale": 100},
            {"name": "=a", "shape": BALL | {"radius": 10}, "position": [50, 900, 50], "mass": 2},
            metres_per_unit=0.001,
        )
        state = self.simulate(scene, 90, "--trajectory", "path.csv", "--every", "10")
        self.assertEqual([body["dynamic"] for body in state["bodies"]], [False, True])
        self.assertAlmostEqual(state["bodies"][1]["shape"]["position"][1], 110.25, 1)
        rows = list(csv.DictReader((self.folder / "path.csv").read_text().splitlines()))
        self.assertEqual([row["step"] for row in rows], [str(i) for i in range(0, 91, 10)])
        self.assertAlmostEqual(float(rows[1]["vy"]), -9810 / 6)
        self.assertEqual(rows[0]["name"], "'=a")

    def test_the_cradle_passes_its_impact_along_and_is_still_a_scene(self):
        cradle = str(EXAMPLES / "cradle.json")
        *events, state = self.answers("simulate", cradle, "--steps", "50", "--events")
        impacts = [(event["a"], event["b"]) for event in events if event["event"] == "impact"]
        self.assertEqual(impacts, [(1, 2), (2, 3), (3, 4), (4, 5)])
        self.assertGreater(state["bodies"][5]["shape"]["position"][0], 0.9)
        self.assertEqual(self.answer("clash", cradle, "--within", "0")["bodies"], 6)

    def test_bad_scenes_are_refused_by_field(self):
        for body, fields, message in [
            ({"mass": 0}, {}, 'bodies[0].mass: 0 is not above zero (body "ball")'),
            ({"mass": None}, {}, "bodies[0].mass: null is not a finite number"),
            ({"mass": float("nan")}, {}, "bodies[0].mass"),
            ({"motion": "kinematic"}, {}, "bodies[0].motion"),
            ({"sensor": 1}, {}, "bodies[0].sensor"),
            ({"mass": 1, "shape": {"type": "half_space"}}, {}, "can only be static"),
            ({}, {"time_step": -1}, "time_step: -1 is not above zero"),
            ({}, {"constraints": [{"a": "ball", "b": "hook"}]}, 'constraints[0].b: "hook" is not'),
            ({}, {"constraints": [{"a": "ball", "lenght": 1}]}, "[0].lenght: is unknown"),
        ]:
            with self.subTest(message):
                scene = self.scene({"name": "ball", "shape": BALL} | body, **fields)
                self.assert_refused(["simulate", scene], message)

    def test_bad_arguments_are_refused_before_the_run(self):
        scene = self.scene({"shape": BALL, "mass": 1})
        self.simulate(scene, 1, "--save", "state")
        self.write("short", (self.folder / "state").read_bytes()[:-9])
        os.mkfifo(self.folder / "pipe")
        forever = ["chain", "--steps", "999999999"]
        for words, message in [
            ([], "--list"),
            (["ballpit"], "ball-pit"),
            (["stack", "--bodies", "0"], "bodies"),
            ([scene, "--seed", "1"], "--seed"),
            ([scene, "--save", scene], "would write over"),
            ([scene, "--csv", scene], "would write over"),
            (["short"], "short: state: is damaged"),
            ([str(EXAMPLES / "gear.stl")], "neither a scene"),
            ([*forever, "--save", "missing/state"], "cannot write it"),
            ([*forever, "--save", "pipe"], "not an ordinary file"),
            ([*forever, "--csv", "missing/path.csv"], "cannot write it"),
        ]:
            with self.subTest(words):
                self.assert_refused(["simulate", *words], message)


if __name__ == "__main__":
    unittest.main()
