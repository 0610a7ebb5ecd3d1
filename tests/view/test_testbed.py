"""`abut testbed`, as a user works it. Every wait is for something to appear on the page."""

import math

import abut
from abut import sim
from panel import heading, value
from playwright.sync_api import expect

# The pixel of a point on the gizmo's X arrow, once the gizmo has been drawn at its radius.
GIZMO_ON_SCREEN = """([radius, along]) => {
  const { camera, canvas, nodeRefFromName } = window.__viserMutable;
  const drawn = nodeRefFromName["/world/gizmo"]?.matrixWorld;
  const at = x => camera.position.clone().set(x, 0, 0).applyMatrix4(drawn);
  if (!drawn || Math.abs(at(0).length() - radius) > 1e-6) return null;
  const point = at(along).project(camera);
  const box = canvas.getBoundingClientRect();
  return [box.x + box.width * (1 + point.x) / 2, box.y + box.height * (1 - point.y) / 2];
}"""


def test_simulations_are_chosen_stepped_played_and_reset(visit):
    with visit("testbed", "--bodies", 3) as page:
        expect(heading(page, "drop")).to_be_visible()
        page.keyboard.press("t")
        page.get_by_role("button", name="Step", exact=True).click()
        world = sim.make_scenario("drop", bodies=3)
        world.step(2)
        expect(value(page, "Step")).to_have_text("2")
        expect(value(page, "Energy")).to_have_text(f"{world.energy:.6g} J")

        page.keyboard.press("n")
        expect(heading(page, "collision")).to_be_visible()
        page.get_by_role("button", name="stack").click()
        expect(heading(page, "stack")).to_be_visible()
        page.get_by_role("button", name="bounding boxes").click()
        expect(page.get_by_role("button", name="● bounding boxes")).to_be_visible()
        page.get_by_role("button", name="Play", exact=True).click()
        expect(value(page, "Contacts")).to_have_text("3")
        expect(value(page, "Islands")).to_have_text("1, 1 asleep")
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
        page.keyboard.press("r")
        expect(value(page, "Step")).to_have_text("0")

        page.keyboard.press("3")
        expect(heading(page, "obb")).to_be_visible()
        page.keyboard.press("1")
        expect(heading(page, "stack")).to_be_visible()


def test_the_distance_follows_a_body_and_the_button_resolves_the_overlap(visit):
    world = sim.make_scenario("cuboid-cuboid")

    def distance(pose):
        found = abut.proximity(world.body(0), world.body(1), pose, world.pose(1))
        return f"{found.distance:.9g}"

    with visit("testbed") as page:
        expect(heading(page, "drop")).to_be_visible()
        page.keyboard.press("2")
        page.keyboard.press("n")
        expect(heading(page, "cuboid-cuboid")).to_be_visible()
        expect(value(page, "Relation")).to_have_text("overlapping")
        expect(value(page, "Distance")).to_have_text(distance(world.pose(0)))

        page.get_by_role("button", name="Resolve the overlap").click()
        expect(value(page, "Relation")).not_to_have_text("overlapping")
        assert 0 <= float(value(page, "Distance").inner_text()) < 1e-12

        page.keyboard.press("r")
        expect(value(page, "Relation")).to_have_text("overlapping")
        page.get_by_label("A's position").first.fill("5")
        moved = abut.Pose([5, *world.pose(0).position[1:].round(2)], world.pose(0).quat_wxyz)
        expect(value(page, "Distance")).to_have_text(distance(moved))
        expect(value(page, "Relation")).to_have_text("separated")

        page.get_by_role("button", name="Reset").click()
        expect(value(page, "Relation")).to_have_text("overlapping")
        radius = math.hypot(*world.pose(0).position)
        grip, goal = (
            page.wait_for_function(GIZMO_ON_SCREEN, arg=[radius, along]).json_value()
            for along in (0.5, 1.5)
        )
        page.mouse.move(*grip)
        page.mouse.down()
        page.mouse.move(*goal, steps=2)
        page.mouse.up()
        expect(value(page, "Distance")).not_to_have_text(distance(world.pose(0)))


def test_the_keys_walk_a_capsule_on_to_the_stairs_of_the_level(visit):
    with visit("testbed", "level") as page:
        position = value(page, "Position")
        expect(position).to_have_text("0.000, 0.900, 4.000")
        for z in ("2.800", "1.600", "0.400", "-0.800"):
            page.keyboard.press("i")
            expect(position).to_have_text(f"0.000, 0.900, {z}")
        page.get_by_role("button", name="away").click()
        expect(position).to_contain_text("0.000, 1.")
        page.keyboard.press("r")
        expect(position).to_have_text("0.000, 0.900, 4.000")
