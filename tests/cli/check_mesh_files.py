#!/usr/bin/env python3
"""Run `COMMAND info FILE --json` on each file of a manifest and compare the answers.

A good file needs exit status 0 and one JSON object on stdout; warnings on stderr are allowed.
A broken file needs exit status 2, nothing on stdout, and a message on stderr that names the file.
Whether it is clear is for a person to judge: --verbose shows it beside what it should say.

Exits with 0 when every file passes, 1 when one fails, and 2 when the check itself cannot run.
"""

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path


def shorten(output):
    return repr(output.strip()[-200:])


def is_close(value, expected, allowed):
    return type(value) in (int, float) and abs(value - expected) <= allowed  # False for NaN


def is_close_point(value, expected, allowed):
    return (
        isinstance(value, list)
        and len(value) == 3
        and all(is_close(v, e, allowed) for v, e in zip(value, expected, strict=True))
    )


def good_file_problems(run, expected, tolerance):
    if run.returncode != 0:
        return [f"exit status {run.returncode}: {shorten(run.stderr)}"]
    try:
        answer = json.loads(run.stdout)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        return [f"stdout is not one JSON object: {shorten(run.stdout)}"]

    matches = {"facets": is_close(answer.get("facets"), expected["facets"], 0)}
    if "area" in expected:  # Some real files have only a facet count.
        diagonal = math.dist(expected["bounds_min"], expected["bounds_max"])
        for key in ("bounds_min", "bounds_max"):
            matches[key] = is_close_point(answer.get(key), expected[key], tolerance * diagonal)
        area = expected["area"]
        matches["area"] = is_close(answer.get("area"), area, tolerance * area)
    return [
        f"{key} is {answer.get(key, 'missing')}, expected {expected[key]}"
        for key, ok in matches.items()
        if not ok
    ]


def broken_file_problems(run, path):
    problems = []
    if run.returncode != 2:
        problems.append(f"exit status {run.returncode}, expected 2")
    if run.stdout:
        problems.append(f"wrote to stdout: {shorten(run.stdout)}")
    if path.name not in run.stderr:
        problems.append(f"stderr does not name the file: {shorten(run.stderr)}")
    return problems


def check(path, expected, command, args):
    """Return what is wrong with the command's answer for one file."""
    if not path.is_file():  # Otherwise "no such file" would pass for a broken one.
        return [f"{path} does not exist"]
    try:
        run = subprocess.run(
            [*command, "info", str(path), "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=args.timeout,
        )
    except subprocess.TimeoutExpired:
        return [f"no answer in {args.timeout:g} s"]
    if "error" not in expected:
        return good_file_problems(run, expected, args.tolerance)
    if args.verbose:
        print(f"{path.name}\n  should say: {expected['error']}\n  says: {run.stderr.strip()}")
    return broken_file_problems(run, path)


def main():
    parser = argparse.ArgumentParser(
        usage="%(prog)s FOLDER [options] -- COMMAND...",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", type=Path, help="the folder that the manifest's paths start from")
    parser.add_argument("--manifest", type=Path, help="default: FOLDER/manifest.json")
    parser.add_argument("--package", help='only the entries with this "package"')
    parser.add_argument("--timeout", type=float, default=10, help="seconds a file (default: 10)")
    parser.add_argument(
        "--tolerance",
        type=float,
        default=1e-6,
        help="relative to the area, and to the diagonal of the bounds (default: 1e-6)",
    )
    parser.add_argument("--verbose", action="store_true", help="show the broken files' messages")

    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    args, command = parser.parse_args(words[:split]), words[split + 1 :]
    if not command:
        parser.error("give the command to check after --")
    try:
        manifest = json.loads((args.manifest or args.folder / "manifest.json").read_bytes())
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the manifest: {error}")
    if args.package:
        manifest = {n: e for n, e in manifest.items() if e.get("package") == args.package}
    if not manifest:
        parser.error("the manifest has no files to check")

    sys.stdout.reconfigure(errors="backslashreplace")
    failed = 0
    for name, expected in manifest.items():
        try:
            problems = check(args.folder / name, expected, command, args)
        except OSError as error:
            parser.error(f"cannot run the command: {error}")
        if problems:
            failed += 1
            print(f"FAIL {name} ({expected.get('note', '')}): {'; '.join(problems)}", flush=True)
    print(f"{len(manifest) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
