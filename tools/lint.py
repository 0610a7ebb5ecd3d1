"""Runs the linters on the given files, or on the whole checkout. Use it through `./dev lint`."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import check_layers

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"


def checkout_files() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def passes(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    run = subprocess.run([*command, *map(str, files)], cwd=ROOT, capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout + run.stderr, flush=True)
    return run.returncode == 0


def tidy_passes(files: list[Path]) -> bool:
    """Headers are checked through the sources that include them."""
    database = json.loads((BUILD / "compile_commands.json").read_text())
    compiled = {Path(entry["file"]) for entry in database}

    def check(source: Path) -> bool:
        if source in compiled:
            return passes(["clang-tidy", "--quiet", "-p", str(BUILD)], [source])
        return passes(
            ["clang-tidy", "--quiet", str(source), "--", "-std=c++20", "-I"], [ROOT / "include"]
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, [file for file in files if file.suffix == ".cpp"])))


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
    results = {
        "layers": check_layers.passes(ROOT, cpp),
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], cpp),
        "ruff check": passes(["ruff", "check"], python),
        "ruff format": passes(["ruff", "format", "--check"], python),
        "mypy": passes(["mypy", "--strict"], typed),
        "clang-tidy": tidy_passes(cpp),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
