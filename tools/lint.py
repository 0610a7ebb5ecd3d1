"""Runs the linters on the given files, or on the whole checkout. Use it through `./dev lint`."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import check_layers
import check_local_names

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "lint"


def checkout_files() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def succeeds(command: Sequence[str]) -> bool:
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout + run.stderr, flush=True)
    return run.returncode == 0


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or succeeds([*command, *map(str, files)])


def units_by_source() -> dict[Path, Path]:
    """The unit in which the build compiles each source: a folder's sources together, or itself."""
    units: dict[Path, Path] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        is_joined = unit.parent.name == "Unity"
        for source in re.findall(r'#include "(.+)"', unit.read_text()) if is_joined else [unit]:
            units.setdefault(Path(source).resolve(), unit)
    return units


def tidy_passes(files: list[Path], units: dict[Path, Path]) -> bool:
    """Headers are checked through the sources that include them.

    Most of clang-tidy's time goes to the standard headers, so it reads a folder's sources at once.
    """
    sources = [file for file in files if file.suffix == ".cpp"]
    tidy = ["clang-tidy", "--quiet"]
    plain_flags = ["-std=c++20", "-Iinclude", "-Isrc"]
    commands = [
        (*tidy, "-p", str(BUILD), str(units[source]))
        if source in units
        else (*tidy, str(source), "--", *plain_flags)
        for source in sources
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(succeeds, dict.fromkeys(commands))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--format", action="store_true", help="rewrite the files instead")
    options = parser.parse_args()

    files = [file.resolve() for file in options.files] or checkout_files()
    cpp = [file for file in files if file.suffix in (".cpp", ".hpp", ".c", ".h")]
    python = [file for file in files if file.suffix == ".py"]
    if options.format:
        return int(not (passes(["clang-format", "-i"], cpp) and passes(["ruff", "format"], python)))

    typed = [file for file in python if not file.is_relative_to(ROOT / "tests")]
    units = units_by_source()
    results = {
        "layers": check_layers.passes(ROOT, cpp),
        "local names": check_local_names.passes(ROOT, units),
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], cpp),
        "ruff check": passes(["ruff", "check"], python),
        "ruff format": passes(["ruff", "format", "--check"], python),
        "mypy": passes(["mypy", "--strict"], typed),
        "clang-tidy": tidy_passes(cpp, units),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
