"""Puts a benchmark's tables into the manual, and draws the README's chart again.

usage: ./dev bench NAME | python3 tools/refresh_benchmarks.py

A table replaces the one in docs/benchmarks-*.md that has the same header. All else is printed, such
as the means that the pages give in their text.
"""

import re
import sys

import draw_speed

TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def header(table: str) -> str:
    return table.partition("\n")[0]


def main() -> None:
    output = sys.stdin.read()
    fresh = {header(table): table for table in TABLE.findall(output)}
    for page in sorted(draw_speed.DOCS.glob("benchmarks-*.md")):
        text = page.read_text(encoding="utf-8")
        for old in TABLE.findall(text):
            if new := fresh.get(header(old)):
                text = text.replace(old, new)
                output = output.replace(new, f"[put into {page.name}] {header(new)}\n")
        page.write_text(text, encoding="utf-8")
    print(output, end="")
    draw_speed.main()


if __name__ == "__main__":
    main()
