"""`abut view` of a robot."""

from pathlib import Path

from panel import heading, value
from playwright.sync_api import expect

FOLDER = Path(__file__).parents[2] / "examples/robot"


def test_a_path_opens_at_its_contact_and_plays(visit, tmp_path):
    path = tmp_path / "path.csv"
    path.write_text("-0.5,0.7,1.2,0.02\n0.5,0.7,1.2,0.02\n")
    with visit(
        "view", FOLDER / "arm.urdf", "--scene", FOLDER / "cell.json", "--path", path
    ) as page:
        expect(heading(page, "Path: contact")).to_be_visible()
        expect(value(page, "B")).to_have_text("post")
        page.get_by_role("button", name="Play or pause").click()
        expect(value(page, "Place")).to_have_text("1.000 of 1")
        expect(value(page, "B")).to_have_text("table")
