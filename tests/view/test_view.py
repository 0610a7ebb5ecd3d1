"""`abut view`, and what both commands promise about their server."""

import json
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import abut
import numpy as np
import pytest
import viser
from abut.view import main
from abut.view._assembly import load_assembly
from abut.view._drawing import surface_of
from abut.view._model import Model
from abut.view._page import Page
from abut.view._report import find_pairs
from panel import heading, value
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

EXAMPLES = Path(__file__).parents[2] / "examples"
CUBE = abut.tessellate(abut.Box(half_extents=[1, 1, 1]))


def write_cubes(path, cubes):
    """An OBJ file with a cube for each (name, x)."""
    lines = []
    for index, (name, shift) in enumerate(cubes):
        lines += [f"o {name}", *(f"v {x + shift} {y} {z}" for x, y, z in CUBE.vertices)]
        lines += [f"f {a} {b} {c}" for a, b, c in CUBE.faces + 8 * index + 1]
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def test_pairs_are_selectable_and_names_are_only_text(visit, tmp_path):
    name = "<b>lid</b> & **cap** [x](y) {1+1}"
    left = write_cubes(tmp_path / "<i>left.obj", [(name, 0), ("pin", -1.5)])
    right = write_cubes(tmp_path / "right.obj", [("far", 9), ("near", 3)])
    with visit("view", left, right, "--pose-b", "-0.25,0,0", "--within", 4) as page:
        expect(heading(page, "Pair 1 of 4")).to_be_visible()
        expect(value(page, "A")).to_have_text(f"0 {name} (<i>left.obj)")
        expect(value(page, "B")).to_have_text("3 near (right.obj)")
        expect(value(page, "Distance")).to_have_text("0.75")

        page.keyboard.press("n")
        expect(value(page, "Relation")).to_have_text("overlapping")
        page.keyboard.press("z")
        page.get_by_label("Pair").first.click()
        expect(page.get_by_role("option").first).to_contain_text(name)
        page.get_by_role("option", name="2 far").click()
        expect(value(page, "Distance")).to_have_text("4")
        expect(page.locator("[class*=icon-share]")).to_have_count(0)


@pytest.mark.parametrize("split", ["bodies", "names", "files", "scene"])
def test_the_pairs_are_those_of_abut_clash(tmp_path, split):
    files = [write_cubes(tmp_path / "a.obj", [("p", 0), ("q", 1.5), ("p", 6)])]
    files += [str(EXAMPLES / "gear.stl"), str(EXAMPLES / "bracket.stl")]
    options = ["--split", split]
    if split == "scene":
        files, options, split = [str(EXAMPLES / "gearbox.json")], [], "bodies"
    command = [sys.executable, "-m", "abut", "clash", *files, *options, "--within", "10", "--json"]
    listed = json.loads(subprocess.check_output(command))["pairs"]
    assembly = load_assembly(files, [], split, None)
    pairs = find_pairs(assembly, 10, None).pairs
    assert listed
    assert sorted((p.a, p.b, p.relation, p.distance) for p in pairs) == [
        (p["a"], p["b"], p["relation"], p["distance"]) for p in listed
    ]


def test_curves_have_the_distance_of_the_plane():
    files = [str(EXAMPLES / "cam.txt"), str(EXAMPLES / "follower.txt")]
    (pair,) = find_pairs(load_assembly(files, [], "bodies", None), 0, None).pairs
    assert pair.distance == pytest.approx(abut.distance(*map(abut.read_curve, files)).distance)


def test_a_box_is_outlined_by_its_twelve_edges():
    edges = surface_of(abut.Mesh(CUBE.vertices[CUBE.faces])).edges()
    assert np.linalg.norm(edges[:, 0] - edges[:, 1], axis=1).tolist() == [2] * 12


@pytest.mark.parametrize(("size", "place"), [(1, 1e12), (1e-200, 0), (1e90, 0), (0, 5)])
def test_bodies_of_any_size_and_place_fit_the_stage(size, place):
    scene = abut.Scene()
    scene.add("ground", abut.HalfSpace(), [place, -size, 0])
    scene.add("crate", abut.Box(half_extents=[size] * 3), [place, 0, 0])
    with Page("test", 0, up="+z") as page:
        Model(page.scene, scene).show({})
        vertices = page.scene.get_handle_by_name("/solid/0").vertices
        assert np.abs(vertices).max() < 2
        assert np.ptp(vertices) > 1 or size == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["view", "none.stl"], "none.stl"),
        (["view", "gear.stl", "gearbox.json"], "give it without other files"),
        (["view", "gear.stl", "cam.txt"], "a mesh and a curve"),
        (["view", "gear.stl", "--pose-b", "1,2,3"], "second file"),
        (["view", "gear.stl", "--pose-a", "1,2,3,0,0,0,0"], "quat"),
        (["view", "gear.stl", "--within", "nan"], "no length"),
        (["testbed", "pit"], "ball-pit"),
        (["testbed", "--port", "65536"], "65535"),
    ],
)
def test_bad_input_is_named(words, cause, capsys, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(words))
    assert cause in capsys.readouterr().err


def test_a_faulty_curve_is_named_by_its_line(tmp_path):
    (tmp_path / "cam.txt").write_text("0 0\n1 0\n1 x\n")
    with pytest.raises(abut.FileError, match="line 3"):
        load_assembly([str(tmp_path / "cam.txt")], [], "bodies", None)


def test_only_this_machine_and_its_own_pages_may_connect(serve):
    with serve("view", EXAMPLES / "gear.stl") as url:
        port = f"{urlsplit(url).port:04X}"
        tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
        rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(port)]
        assert listening == [f"0100007F:{port}"]
        with pytest.raises(InvalidStatus, match="403"):
            connect(url.replace("http", "ws"), origin="http://localhost.invalid", proxy=None)


def test_a_taken_port_is_passed_over_and_no_tunnel_opens(monkeypatch):
    monkeypatch.setattr(viser._viser, "ViserTunnel", lambda *_: pytest.fail("a tunnel was made"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Page("test", port, up="+z") as page:
            assert urlsplit(page.url).port > port
            assert page.server.request_share_url() is None
