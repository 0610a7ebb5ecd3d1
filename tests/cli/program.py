"""Runs the program that the environment variable ABUT names, in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ABUT = os.path.abspath(os.environ["ABUT"])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_abut(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(
            [ABUT, *words], cwd=self.folder, encoding="utf-8", timeout=120, **pipes | options
        )

    def output(self, *words, **options):
        run = self.run_abut(*words, **options)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return run.stdout

    def answers(self, *words, **options):
        return [json.loads(line) for line in self.output(*words, "--json", **options).splitlines()]

    def answer(self, *words, **options):
        (only,) = self.answers(*words, **options)
        return only

    def assert_refused(self, words, message, **options):
        run = self.run_abut(*words, **options)
        self.assertEqual((run.returncode, run.stdout or ""), (2, ""), run.stderr)
        self.assertIn(message, run.stderr)
