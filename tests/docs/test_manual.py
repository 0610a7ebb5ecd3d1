"""The manual's links lead somewhere, and its reference misses no public name."""

import re
import unittest

from manual import ROOT, pages


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links(page):
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_its_heading(self):
        for page in pages():
            for target, anchor in links(page):
                with self.subTest(page=page.name, target=target.name):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        listed = {target for target, _ in links(ROOT / "README.md")}
        self.assertEqual([page.name for page in pages()[1:] if page not in listed], [])


def declared_names(header):
    """The types, constants and functions at the left margin, outside `detail`."""
    kinds = (
        r"^(?:struct|class|enum class|using) (?:ABUT_API )?(\w+)(?!\w*;)",
        r"^inline constexpr [^=]*?(\w+) =",
        r"^(?:\[\[nodiscard\]\] )?ABUT_API [^(;]*?(\w+)\(",
    )
    text = header.read_text(encoding="utf-8")
    text = re.sub(r"^namespace detail \{$.*?^\}(?!;)", "", text, flags=re.M | re.S)
    return {name for kind in kinds for name in re.findall(kind, text, re.M)}


class Reference(unittest.TestCase):
    def test_it_lists_each_name_under_its_header(self):
        text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
        rows = dict(re.findall(r"^\| \[(\w+\.hpp)\](.*(?:\n\| \|.*)*)", text, re.M))
        for header in (ROOT / "include/abut").glob("*.hpp"):
            listed = set(re.findall(r"(\w+)`", rows.get(header.name, "")))
            with self.subTest(header=header.name):
                self.assertEqual(declared_names(header) - listed, set())


if __name__ == "__main__":
    unittest.main()
