"""The arguments of the two commands."""

import argparse
import math
import os
import sys
import webbrowser
from collections.abc import Callable, Sequence

import abut
from abut import sim
from abut.view._assembly import load_assembly
from abut.view._level import LEVEL, Level
from abut.view._page import Page
from abut.view._report import Report, find_pairs
from abut.view._robot import RobotPlayer, load_path
from abut.view._scenarios import Scenario, built_in, from_file, posed
from abut.view._testbed import Testbed


def _whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text!r} is no whole number from {least} to {most}")
        return int(text)

    return parse


def _length(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is no length of zero or more")


def _pose(text: str) -> abut.Pose:
    try:
        row = [float(word) for word in text.split(",")]
        if len(row) in (3, 7):
            return abut.Pose(row[:3], row[3:] or None)
    except (ValueError, abut.Error) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    raise argparse.ArgumentTypeError(f"{text!r} is neither x,y,z nor x,y,z,qw,qx,qy,qz")


def _declare_testbed(parser: argparse.ArgumentParser) -> None:
    names = [scenario.name for scenario in sim.scenarios()]
    add = parser.add_argument
    add(
        "scenario",
        nargs="?",
        default=names[0],
        metavar="SCENARIO",
        help=f"a scene in JSON, queries in a .jsonl file, one of {', '.join(names)}, "
        f"or {LEVEL}, to walk through with the keys",
    )
    add("--bodies", type=_whole_number(1, 100_000), metavar="N", help="how many bodies move")
    add(
        "--seed",
        type=_whole_number(0, 2**64 - 1),
        default=0,
        metavar="N",
        help="varies the scenarios",
    )
    add("--pose-a", type=_pose, metavar="POSE", help="x,y,z[,qw,qx,qy,qz] of a pair's body A")
    add("--pose-b", type=_pose, metavar="POSE", help="the same for B")


def _declare_view(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="CAD, mesh or curve files, a scene, or a URDF")
    add("--tolerance", type=_length, metavar="T", help="set apart the pairs that only graze")
    add(
        "--within",
        type=_length,
        default=0.0,
        metavar="D",
        help="also list the pairs that are at most D apart",
    )
    add(
        "--split",
        choices=["bodies", "names", "files"],
        default="bodies",
        help="what one body is: joined facets (the default), a named part or a file",
    )
    add(
        "--inside",
        choices=["inferred", "sheet", "solid"],
        default="inferred",
        help="take every mesh as a sheet or as a solid, whatever its holes",
    )
    add("--pose-a", type=_pose, metavar="POSE", help="x,y,z[,qw,qx,qy,qz] of the first file")
    add("--pose-b", type=_pose, metavar="POSE", help="the same for the second")
    add = parser.add_argument_group("for a URDF, as in abut robot").add_argument
    add("--scene", metavar="FILE", help="the obstacles")
    add("--path", metavar="FILE", help="the waypoints to play")
    add("--srdf", metavar="FILE", help="the disabled pairs")
    add("--package-dirs", metavar="A,B", help="where package:// paths lead")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="abut")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, declare in (
        ("testbed", "Play the simulator's scenarios in a browser.", _declare_testbed),
        ("view", "Show files in a browser, with their closest points and clashes.", _declare_view),
    ):
        command = commands.add_parser(name, description=summary)
        declare(command)
        add = command.add_argument
        add(
            "--port",
            type=_whole_number(0, 65535),
            default=8080,
            metavar="N",
            help="on 127.0.0.1 (default: 8080, or the next that is free; 0 for any)",
        )
        add("--no-browser", action="store_true", help="only print the address")
        add(
            "--threads",
            type=_whole_number(0, 2**32 - 1),
            metavar="N",
            help="use at most N threads (default: all)",
        )

    # argparse would take a pose such as -1,0,0 for an option.
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in ("--pose-a", "--pose-b"):
            joined[-1] += "=" + word
        else:
            joined.append(word)
    options = parser.parse_args(joined)
    if options.command == "view" and options.pose_b is not None and len(options.files) < 2:
        parser.error("--pose-b needs a second file")
    return options


def _serve(page: Page, options: argparse.Namespace, advance: Callable[[], float | None]) -> None:
    print(f"abut {options.command}: {page.url} (Ctrl-C stops it)", flush=True)
    # Without a display, Linux would start a text browser in this terminal.
    has_display = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if has_display and not options.no_browser:
        webbrowser.open(page.url)
    while True:
        page.handle_input(timeout=advance())


def _scenarios(options: argparse.Namespace) -> tuple[list[Scenario], str]:
    """All that the testbed offers, and the name of the first to show."""
    scenarios = built_in(options.bodies, options.seed)
    names = [scenario.name for scenario in scenarios]
    if options.scenario in names:
        first = names.index(options.scenario)
    elif os.path.exists(options.scenario):
        first = len(scenarios)
        scenarios += from_file(options.scenario, options.threads)
    else:
        raise abut.Error(
            f"{options.scenario} is neither a file nor one of {', '.join([*names, LEVEL])}"
        )
    scenarios[first] = posed(scenarios[first], [options.pose_a, options.pose_b])
    return scenarios, scenarios[first].name


def _run(options: argparse.Namespace) -> None:
    if options.command == "testbed" and options.scenario == LEVEL:
        if options.pose_a is not None or options.pose_b is not None:
            raise abut.Error(f"--pose-a and --pose-b place a pair, and {LEVEL} is none")
        with Page("abut testbed", options.port, up="+y") as page:
            _serve(page, options, Level(page).advance)
    elif options.command == "testbed":
        scenarios, first = _scenarios(options)
        with Page("abut testbed", options.port, up="+y") as page:
            testbed = Testbed(page, scenarios, first, options.threads)
            _serve(page, options, testbed.advance)
    elif options.path or options.scene or options.files[0].lower().endswith(".urdf"):
        loaded = load_path(options)
        with Page("abut view", options.port, up="+z") as page:
            _serve(page, options, RobotPlayer(page, *loaded).advance)
    else:
        poses = [options.pose_a, options.pose_b]
        assembly = load_assembly(
            options.files, poses, options.split, options.threads, options.inside
        )
        findings = find_pairs(assembly, options.within, options.threads, options.tolerance)
        with Page("abut view", options.port, up="+z") as page:
            Report(page, assembly, findings)
            _serve(page, options, lambda: None)


def main(words: Sequence[str]) -> int:
    """Runs `abut testbed ...` or `abut view ...` until Ctrl-C, and returns the exit status."""
    try:
        _run(_parse(words))
    except abut.Error as error:
        print(f"abut: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        pass
    return 0
