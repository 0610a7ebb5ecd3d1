"""The `abut` command of a wheel: the native program, and the two commands that open a browser.

It is a package of its own so that starting the program does not wait for NumPy to load.
"""

import importlib
import os
import sys

_BROWSER_COMMANDS = ("testbed", "view")


def _run_in_browser(words: list[str]) -> int:
    try:
        status: int = importlib.import_module("abut.view").main(words)
    except ModuleNotFoundError as error:
        if error.name not in ("abut.view", "viser"):
            raise
        print(f"abut: {words[0]} needs viser: pip install 'abut[view]'", file=sys.stderr)
        return 2
    return status


def main() -> int:
    words = sys.argv[1:]
    if len(words) == 2 and words[0] == "help" and words[1] in _BROWSER_COMMANDS:
        return _run_in_browser([words[1], "--help"])
    if words and words[0] in _BROWSER_COMMANDS:
        return _run_in_browser(words)
    program = os.path.join(os.path.dirname(__file__), "abut")
    # The program runs IfcOpenShell with it.
    os.environ.setdefault("ABUT_PYTHON", sys.executable)
    try:
        os.execv(program, ["abut", *words])
    except OSError as error:
        print(f"abut: cannot run {program}: {error.strerror}", file=sys.stderr)
        return 2
