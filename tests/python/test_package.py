"""The installed package as a whole: its command, its stub, its docstrings and the examples."""

import ast
import importlib.metadata
import inspect
import math
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import abut
import manual
import pytest
from support import EXAMPLES, ROOT, run_python

PACKAGES = (abut, abut.fixed, abut.sim)


def test_the_package_is_the_installed_one():
    assert not Path(abut.__file__).is_relative_to(ROOT / "python")
    assert abut.__version__ == importlib.metadata.version("abut")
    assert Path(abut.__file__).with_name("py.typed").exists()


def test_the_wheel_has_the_licences_of_what_it_bundles():
    files = importlib.metadata.files("abut")
    shared = [re.split("[-.]", file.name)[0] for file in files if file.parts[0] == "abut.libs"]
    if not shared:
        pytest.skip("a build from source uses the system's libraries")
    texts = {file.name: file.read_text() for file in files if "bundled" in file.parts}
    compiled_in = ["boost", "CLI", "fast_float", "nanobind", "nlohmann", "robin_map", "utf8cpp"]
    for name in shared + compiled_in:
        assert "copyright" in texts[f"{name}.txt"].lower(), name
    assert "Boost Software License" in texts["boost.txt"]
    # That of oneTBB, whose copyright file only names it.
    assert "TERMS AND CONDITIONS" in texts["Apache-2.0"]


def test_the_command_is_the_native_program():
    def run(*words):
        command = [Path(sys.executable).with_name("abut"), *words]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert '"facets":1368' in run("info", EXAMPLES / "gear.stl", "--json").stdout.replace(" ", "")
    missing = run("info", "absent.stl")
    assert missing.returncode == 2 and "absent.stl" in missing.stderr
    assert "--no-browser" in run("help", "view").stdout


@pytest.mark.parametrize("command", ["testbed", "view"])
def test_a_browser_command_says_what_it_lacks(command):
    script = "import sys, _abut_command; sys.modules['viser'] = None; exit(_abut_command.main())"
    run = run_python("-c", script, command, EXAMPLES / "gear.stl")
    assert run.returncode == 2 and "pip install 'abut[view]'" in run.stderr


def test_the_wheel_has_a_stub_of_the_native_module():
    nodes = ast.parse(Path(abut.__file__).with_name("_core.pyi").read_text()).body
    declared = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assert declared == {name for name, thing in vars(abut._core).items() if callable(thing)}


def test_every_public_name_is_documented():
    for package in PACKAGES:
        for name in package.__all__:
            thing = getattr(package, name)
            if not inspect.isclass(thing) and not inspect.isroutine(thing):
                continue
            assert thing.__doc__ and thing.__module__ == package.__name__, name
            for member, value in getattr(thing, "__dict__", {}).items():
                if not member.startswith("_") and (
                    inspect.isroutine(value) or isinstance(value, property)
                ):
                    assert value.__doc__, f"{name}.{member}"


def test_the_built_in_queries_look_like_any_function():
    assert (
        str(inspect.signature(abut.proximity))
        == "(a, b, pose_a=None, pose_b=None, *, threads=None)"
    )
    assert pickle.loads(pickle.dumps(abut.distance)) is abut.distance
    ball = abut.Sphere(1)
    assert abut.closer_than(b=ball, a=ball, limit=0) and abut.closer_than(
        ball, ball, 1.5, None, [3, 0, 0]
    )
    for call in (
        lambda: abut.proximity(ball),
        lambda: abut.proximity(ball, ball, None, None, None),
        lambda: abut.proximity(ball, ball, None, pose_a=None),
        lambda: abut.proximity(ball, ball, pose=None),
    ):
        with pytest.raises(TypeError):
            call()


@pytest.mark.parametrize(
    "page",
    [page for page in manual.pages() if "```python" in page.read_text("utf-8")],
    ids=lambda page: page.name,
)
def test_the_manuals_examples(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for line, code in manual.examples(page, "python"):
        exec(compile("\n" * (line - 1) + code, page, "exec"), names)


def run_example(name, *words):
    run = run_python(EXAMPLES / "python" / name, *words, env=os.environ | {"MPLBACKEND": "agg"})
    assert "Traceback" not in run.stderr, run.stderr
    return run.returncode, run.stdout


def test_the_assembly_example():
    status, output = run_example("assembly_check.py")
    assert status == 1 and "gear / guard: overlapping" in output and "2 clash" in output


def test_gradient_steps_free_a_part():
    status, output = run_example("free_a_part.py")
    assert status == 0 and "step 0: signed distance -" in output and "free, with" in output


def test_the_moving_body_example():
    status, output = run_example("moving_body.py")
    frames = dict(line.removeprefix("t = ").split(": ") for line in output.splitlines()[:11])
    contact = float(output.split()[-1])
    assert status == 0 and 0 < contact < 1
    before = math.floor(10 * contact) / 10
    assert float(frames[f"{before:.1f}"]) > 0 and frames[f"{before + 0.1:.1f}"] == "intersecting"
