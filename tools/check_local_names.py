"""Checks that joining a folder's sources into one unit cannot send a call to another function."""

import re
from pathlib import Path

UNNAMED_NAMESPACE = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
FUNCTION = re.compile(r"^(?![\s/#}])[^=(;\n]*?[\s&*](\w+)\(", re.MULTILINE)
COMMENT_OR_STRING = re.compile(r'//.*|"(?:\\.|[^"\\\n])*"')
SHIPPED = ("src", "cli", "python")


def local_functions(text: str) -> set[str]:
    return {name for body in UNNAMED_NAMESPACE.findall(text) for name in FUNCTION.findall(body)}


def unqualified_calls(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.>:])(\w+)\(", COMMENT_OR_STRING.sub("", text)))


def passes(root: Path, units: dict[Path, Path]) -> bool:
    """`units` gives each source's unit, in the order in which the sources are joined."""
    passed = True
    owners: dict[tuple[Path, str], Path] = {}
    for source, unit in units.items():
        if not any(source.is_relative_to(root / folder) for folder in SHIPPED):
            continue
        path = source.relative_to(root)
        text = source.read_text(encoding="utf-8")
        for name in sorted(unqualified_calls(text)):
            if owner := owners.get((unit, name)):
                print(f"{path}: a call of {name} could reach the one that is local to {owner}")
                passed = False
        owners |= {(unit, name): path for name in local_functions(text)}
    return passed
