"""`abut view` of a robot."""

import json
from pathlib import Path

from panel import heading, value
from playwright.sync_api import expect

FOLDER = Path(__file__).parents[2] / "examples/robot"


def test_a_path_opens_at_its_contact_and_plays(visit, tmp_path):
    path = tmp_path / "path.csv"
    path.write_text("-0.5,0.7,1.2,0.02\n0.5,0.7,1.2,0.02\n")
    # A cloud out of the arm's way is drawn too.
    (tmp_path / "scan.xyz").write_text("3 0 0\n3 1 0\n")
    scene = json.loads((FOLDER / "cell.json").read_text())
    scene["bodies"].append({"cloud": "scan.xyz", "radius": 0.1})
    (tmp_path / "cell.json").write_text(json.dumps(scene))
    with visit(
        "view", FOLDER / "arm.urdf", "--scene", tmp_path / "cell.json", "--path", path
    ) as page:
        expect(heading(page, "Path: contact")).to_be_visible()
        expect(value(page, "B")).to_have_text("post")
        page.get_by_role("button", name="Play or pause").click()
        expect(value(page, "Place")).to_have_text("1.000 of 1")
        expect(value(page, "B")).to_have_text("table")
