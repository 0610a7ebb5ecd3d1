"""The manual's pages and their examples. As a program, it joins the C++ ones in one source."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def pages():
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    """Each fenced block in that language, as (the number of its first line, its text)."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield text.count("\n", 0, block.start(1)) + 1, block[1]


def cpp_program():
    """A page's blocks are the body of one function. Errors name the page and its line."""
    includes = {f"#include <{name}>" for name in ("abut/abut.hpp", "cassert", "iostream")}
    include_line = re.compile(r"^#include.*", re.MULTILINE)
    functions = []
    for page in pages():
        body = ""
        for line, code in examples(page, "cpp"):
            includes.update(include_line.findall(code))
            body += f'#line {line} "{page}"\n{include_line.sub("", code)}'
        if body:
            functions.append(f"void page_{len(functions)}() {{\n{body}}}")
    calls = [f"page_{number}();" for number in range(len(functions))]
    return "\n".join(
        ["#undef NDEBUG", *sorted(includes), *functions, "int main() {", *calls, "}\n"]
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_program(), encoding="utf-8")
