"""`abut clash`: sets, clearances, the baseline and the HTML report."""

import base64
import json
import re
import unittest
from html.parser import HTMLParser

from assemblies import box
from program import ProgramTest

WALLS = box((0, 0, 0), (1, 9, 9), "wall [A]") + box((0.5, 0, 8), (9, 9, 2), "slab")
PIPES = (
    box((-2, 1, 1), (5, 1, 1), "pipe, hot")
    + box((2, 1, 1.5), (5, 1, 1), "pipe, cold")
    + box((1.25, 5, 5), 1, "valve")
)


class Sets(ProgramTest):
    def setUp(self):
        super().setUp()
        self.files = self.write("walls.obj", WALLS), self.write("pipes.obj", PIPES)

    def listed(self, *words):
        return [(p["a"], p["b"]) for p in self.answer("clash", *self.files, *words)["pairs"]]

    def test_between_and_ignore(self):
        self.assertEqual(self.listed(), [(0, 1), (0, 2), (2, 3)])
        self.assertEqual(self.listed("--between", "walls.obj", "file:pipes"), [(0, 2)])
        self.assertEqual(self.listed("--between", "PIPE, *", "pipe, *"), [(2, 3)])
        self.assertEqual(self.listed("--between", "slab|*cold", "*"), [(0, 1), (2, 3)])
        self.assertEqual(self.listed("--ignore", "slab", "wall [A]"), [(0, 2), (2, 3)])
        twice = ["--ignore", "walls", "walls", "--ignore", "pipes", "pipes"]
        self.assertEqual(self.listed(*twice), [(0, 2)])
        before = self.answer("clash", "--between", "walls", "pipes", *self.files)
        self.assertEqual(len(before["pairs"]), 1)

    def test_a_slip_cannot_pass_a_check(self):
        for words, message in (
            (["--between", "walls", "ducts"], "--between: no body has the name, file, class"),
            (["--ignore", "slab|", "*"], "--ignore: no body"),
            (["--between", "name:walls", "*"], '"name:walls"'),
            (["--between", "walls"], "--between"),
            (["--clearance", "walls", "pipes", "far"], "--clearance"),
            (["--fail-on", "new"], "--baseline"),
            (["--fail-on", "clearance"], "--clearance"),
        ):
            self.assert_refused(["clash", *self.files, *words], message)

    def test_each_pair_of_sets_has_its_clearance(self):
        rules = ["--clearance", "valve", "walls", "0.5", "--clearance", "valve", "*cold", "4"]
        pairs = self.answer("clash", *self.files, *rules)["pairs"]
        close = {(p["a"], p["b"]): p["required_clearance"] for p in pairs if p["too_close"]}
        self.assertEqual(close, {(0, 4): 0.5, (3, 4): 4})
        for length, status in (("0.2", 0), ("0.3", 1)):
            words = ["--clearance", "valve", "*", length, "--fail-on", "clearance"]
            self.assertEqual(self.run_abut("clash", *self.files, *words).returncode, status)


class Baseline(ProgramTest):
    def model(self, **depths):
        """A cube sunk so deep into a base, for each name."""
        places = {"a": 0, "b": 2, "c": 4, "d": 6}
        cubes = [box((places[name], 0, 1 - depth), 1, name) for name, depth in depths.items()]
        return "".join(cubes) + box((-1, -1, 0), (9, 3, 1), "base")

    def setUp(self):
        super().setUp()
        old = self.write("old.obj", self.model(a=0.25, b=0.25, c=0.25, d=0))
        self.saved = self.output("clash", old, "--json")
        self.write("old.json", self.saved)

    def run_on(self, model, *words):
        return self.run_abut(
            "clash", self.write("new.obj", model), "--baseline", "old.json", *words
        )

    def test_bodies_are_matched_by_name(self):
        model = self.model(d=0.25, c=0.5, b=0.25)
        report = json.loads(self.run_on(model, "--json").stdout)
        changes = {pair["name_a"]: pair["change"] for pair in report["pairs"]}
        self.assertEqual(changes, {"d": "new", "c": "worse", "b": "same"})
        self.assertEqual(report["gone"], [{"name_a": "a", "name_b": "base"}])
        self.assertIn("1 new, 1 worse, 1 gone", self.run_on(model).stdout)

    def test_only_what_is_asked_fails(self):
        worse = self.model(a=0.5, b=0.25, d=0)
        self.assertEqual(self.run_on(worse, "--fail-on", "new").returncode, 0)
        self.assertEqual(self.run_on(worse, "--fail-on", "new,worse").returncode, 1)
        self.assertEqual(self.run_on(self.model(d=0.125), "--fail-on", "new").returncode, 1)

    def test_as_powershell_saves_it(self):
        self.write("old.json", self.saved.replace("\n", "\r\n").encode("utf-16"))
        self.assertIn("0 new, 0 worse, 2 gone", self.run_on(self.model(a=0.25)).stdout)

    def test_another_file_is_refused(self):
        for content in ("{}", self.saved[:99], self.saved.replace('"b": 4', '"b": 40')):
            self.write("old.json", content)
            words = ["clash", "old.obj", "--baseline", "old.json"]
            self.assert_refused(words, "old.json: it is not a report of abut clash --json")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text, self.links = set(), [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text.append(data)


class Html(ProgramTest):
    def test_it_stands_alone_and_names_stay_text(self):
        name = '<script>alert("&amp;")</script>'
        model = self.write("<i>.obj", WALLS + box((0.25, 1, 1), 0.5, name))
        self.output("clash", model, "--html", "report.html")
        page = Page((self.folder / "report.html").read_text())
        self.assertFalse(page.tags & {"script", "i", "link"})
        self.assertLess(page.text.index("1 slab"), page.text.index(f"2 {name}"))
        pictures = [link for link in page.links if not re.fullmatch(r"#\w+", link)]
        self.assertEqual(len(set(pictures)), 4)
        for picture in pictures:
            png = base64.b64decode(picture.removeprefix("data:image/png;base64,"), validate=True)
            self.assertEqual((png[1:4], png[-8:-4]), (b"PNG", b"IEND"))

    def test_no_input_is_written_over(self):
        model = self.write("a.obj", WALLS)
        self.assert_refused(["clash", model, "--html", model], "--html")
        self.assert_refused(["clash", model, "--bcf", "a.bcf"], "--bcf")


if __name__ == "__main__":
    unittest.main()
