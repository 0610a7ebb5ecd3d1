"""Checks that each folder includes only what lies above it in LAYERS."""

import re
from pathlib import Path

LAYERS = [
    "abut", "runtime", "number", "math", "predicate", "primitive", "shape", "tree", "convex",
    "mesh", "curve", "solid", "cloud", "body", "overlap", "contact", "ray", "sweep", "scene",
    "field", "mass", "plane", "slide", "deform", "batch", "sim", "cad", "io", "clash", "robot", "c",
]  # fmt: skip
CONVEX_STAGES = ["filter", "upright", "exact", "faces", "lines", "support", "q32"]
PUBLIC_API_ONLY = ("cli", "python", "examples")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def fault(folders: tuple[str, ...], header: str, quoted: bool) -> str | None:
    """Why a file in these folders may not include this header, if it may not."""
    used = header.split("/")[0]
    if used == "..":
        return "a relative path hides the layer"
    if folders[0] == "include":
        is_standard = not quoted and re.fullmatch(r"[a-z_]+|stddef\.h|stdint\.h", header)
        return None if used == "abut" or is_standard else "public headers use only each other"
    if folders[0] in PUBLIC_API_ONLY and used in LAYERS[1:]:
        return f"{folders[0]}/ uses the public API only"
    if folders[0] == "src":
        if folders[1] not in LAYERS:
            return f"src/{folders[1]}/ is not a layer"
        if used in LAYERS[LAYERS.index(folders[1]) + 1 :]:
            return f"{used}/ comes after {folders[1]}/"
        if folders[1] == used == "convex" and folders[2] in CONVEX_STAGES:
            stage = header.split("/")[1]
            if stage in CONVEX_STAGES[CONVEX_STAGES.index(folders[2]) + 1 :]:
                return f"convex/{stage}/ comes after convex/{folders[2]}/"
    return None


def passes(root: Path, files: list[Path]) -> bool:
    passed = True
    for file in files:
        path = file.relative_to(root)
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if (found := INCLUDE.match(line)) and (
                why := fault(path.parts, found[2], found[1] == '"')
            ):
                print(f"{path}:{number}: includes {found[2]}, but {why}")
                passed = False
    return passed
