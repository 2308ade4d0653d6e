"""Finishing a design by hand, in headless Chromium. What is asserted is the stored document."""

import io
import re

import pytest
from PIL import Image

from design_tools.document import tree
from design_tools.storage.store import Store
from tests.studio.browsing import press, visit

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect
POST = """<svg viewBox="0 0 400 300"><g id="all"><rect id="ground" width="400" height="300" fill="#ffeedd"/>
<g id="house"><rect id="wall" x="40" y="150" width="100" height="100" fill="#cc3322"/>
  <g id="window"><rect id="pane" x="60" y="170" width="30" height="30" fill="#3388ff"/>
  <rect id="sill" x="56" y="200" width="38" height="6" fill="#222222"/></g></g>
<circle id="sun" cx="320" cy="200" r="30" fill="#ffaa00"/>
<path id="corner" d="M280 160H360V240Z" fill="#00aa66"/>
<text id="title" x="200" y="60" font-size="30" text-anchor="middle">Open day</text>
<rect id="grain" width="400" height="300" opacity="0.05"/></g></svg>"""


class Desk:
    def __init__(self, page, studio, agent, *calls):
        self.page, self.agent, self.store = page, agent, Store(studio.home)
        self.doc = agent.new(*calls or [("draw", {"svg": POST, "name": "post"})])
        visit(page, f"documents/{self.doc}")
        expect(page.locator(f".stage img[src*='{self.doc}'][data-state=ready]")).to_be_visible()
        self.settle()

    def settle(self):
        expect(self.page.locator(".stage .mount")).to_have_attribute("aria-busy", "false")

    def at(self, x, y):
        sheet = self.page.locator(".stage .sheet").bounding_box()
        return sheet["x"] + x * sheet["width"] / 400, sheet["y"] + y * sheet["width"] / 400

    def click(self, x, y):
        self.page.mouse.click(*self.at(x, y))
        return "".join(self.page.locator(".properties h2").all_inner_texts())

    def drag(self, start, end, let_go=True):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(*end), steps=2)
        if let_go:
            self.page.mouse.up()
            self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    @property
    def document(self):
        self.settle()
        return self.store.load(self.store.head(self.doc))

    def layer(self, name):
        return tree.find(self.document, name).layer

    def box(self, name):
        self.settle()
        path = f"api/documents/{self.doc}/{self.store.head(self.doc).number}/pages/1/layers?search={name}"
        rows = self.page.evaluate("async path => (await (await fetch(path)).json()).items", path)
        return pytest.approx(rows[0]["box"], abs=0.6)


def test_clicks_go_from_the_outer_thing_inwards_and_through_what_is_not_there(page, studio, agent):
    desk = Desk(page, studio, agent)
    assert [desk.click(75, 185), desk.click(80, 180), desk.click(70, 190)] == ["house", "window", "pane"]
    assert desk.click(120, 230) == "wall"
    desk.keys("Escape")
    expect(page.locator(".properties h2")).to_have_text("house")
    assert [desk.click(350, 170), desk.click(305, 215), desk.click(285, 237)] == ["corner", "sun", "ground"]
    desk.keys("Escape")
    desk.drag((20, 130), (390, 280))
    expect(page.locator(".properties h2")).to_have_text("3 layers")
    assert desk.store.head(desk.doc).number == 2


def test_a_drag_shows_at_once_snaps_and_is_one_revision(page, studio, agent):
    desk = Desk(page, studio, agent)
    desk.drag((120, 230), (228, 213), let_go=False)
    expect(page.locator(".plates.shown")).to_be_attached()
    seen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    assert seen.getpixel(desk.at(235, 220)) == pytest.approx((204, 51, 34), abs=4)
    assert seen.getpixel(desk.at(60, 230))[1] > 200 and desk.store.head(desk.doc).number == 2
    page.mouse.up()
    assert desk.box("house") == [150, 130, 100, 100]  # on the middle of the page, and level with the sun
    assert desk.store.head(desk.doc).number == 3
    expect(page.locator(".plates")).to_have_count(0)
    desk.drag((235, 220), (100, 100), let_go=False)
    desk.keys("Escape")
    page.mouse.up()
    desk.keys("Shift+ArrowRight", "ArrowUp", "ArrowUp")
    assert desk.box("house") == [160, 128, 100, 100]
    desk.keys("Delete")
    assert "house" not in desk.document.pages[0].keys
    desk.keys("Control+z")
    assert desk.box("house") == [160, 128, 100, 100]
    desk.keys("Control+Shift+z")
    assert "house" not in desk.document.pages[0].keys


def test_handles_keep_the_far_side_still_even_of_what_is_turned_and_anchored(page, studio, agent):
    desk = Desk(page, studio, agent, ("add_rectangle", {"name": "card", "width": 120, "height": 60, "at": "center"}))
    desk.click(200, 150)
    desk.drag((260, 150), (290, 150))
    assert desk.box("card") == [140, 120, 150, 60]
    handle = page.locator(".handle.turn").bounding_box()
    page.mouse.move(handle["x"] + 6, handle["y"] + 6)
    page.mouse.down()
    page.mouse.move(*desk.at(330, 152))
    page.mouse.up()
    assert desk.box("card") == [185, 75, 60, 150] and desk.layer("card").rotation == 90
    desk.drag((185, 225), (173, 255))
    assert desk.box("card") == [173, 75, 72, 180]


def test_retyping_and_the_fields_change_the_layer(page, studio, agent):
    desk = Desk(page, studio, agent)
    page.mouse.dblclick(*desk.at(200, 50))
    expect(page.get_by_label("The text of title")).to_be_focused()
    page.keyboard.type("<b>Fête</b>")
    desk.keys("Escape")
    assert desk.layer("title").text == "<b>Fête</b>"
    page.get_by_label("Font", exact=True).select_option("Anton")
    for label, value in ("Type size", "44"), ("Colour", "0a7"):
        page.get_by_label(label, exact=True).fill(value)
        desk.keys("Enter")
    style = desk.layer("title").style
    assert (style.font, style.size, style.fill.hex) == ("Anton", 44, "#00aa77")
    assert desk.click(305, 215) == "sun"
    press(page, "Bring forward")
    assert [one.name for one in desk.layer("all").children[2:4]] == ["corner", "sun"]
    Image.new("RGB", (90, 70), "blue").save(photo := io.BytesIO(), "PNG")
    with page.expect_response("**/edits"):
        page.get_by_label("Put a picture here").set_input_files(
            {"name": "new sky.png", "mimeType": "image/png", "buffer": photo.getvalue()}
        )
    assert desk.layer("sun").picture.width == 90 and desk.box("sun") == [290, 170, 60, 60]
    agent("lock_layer", doc=desk.doc, layer="house")
    expect(page.get_by_text(f"Revision {desk.store.head(desk.doc).number}")).to_be_visible()
    desk.settle()
    assert desk.click(120, 230) == "ground"


def test_a_pin_follows_its_layer_and_shows_the_agents_answer(page, studio, agent):
    desk = Desk(page, studio, agent)
    page.get_by_role("button", name="Comment", exact=True).click()
    desk.click(120, 230)
    page.keyboard.type("<i>Blue</i>, please")
    desk.keys("Enter")
    page.locator("button.pin").click()
    (asked,) = agent("move_layer", doc=desk.doc, layer="house", dx=100)["from_the_user"]["comments"]
    assert asked == {"comment": 1, "says": "<i>Blue</i>, please", "layer": "house", "at": [120, 230]}
    expect(page.locator("button.pin")).to_have_attribute("style", re.compile(r"--x: 5(4\.9|5)"))
    agent("resolve_comment", doc=desk.doc, comment=1, reply="It is <b>navy</b> now")
    expect(page.locator(".comment.done")).to_contain_text("<i>Blue</i>, pleaseIt is <b>navy</b> now")


def test_in_a_stack_a_drag_changes_places_until_the_layer_is_freed(page, studio, agent):
    row = ("add_frame", {"name": "row", "direction": "row", "spacing": 20, "x": 40, "y": 40})
    tiles = [("add_rectangle", {"name": f"tile {n}", "parent": "row", "width": 60, "height": 60}) for n in "abc"]
    desk = Desk(page, studio, agent, row, *tiles)
    assert [desk.click(70, 70), desk.click(60, 60)] == ["row", "tile a"]
    desk.drag((70, 70), (225, 75))
    assert desk.box("tile a") == [200, 40, 60, 60]
    press(page, "Free from the stack")
    desk.settle()
    desk.drag((230, 70), (260, 215))
    assert desk.box("tile a") == [230, 185, 60, 60]
