"""In Chromium: from letting go of a drag to the frame that has the engine's own picture.

python -m benchmarks.studio_editing [SVG...]    (each SVG is drawn, and what is in its middle is dragged)
"""

import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from server.examples import INPUTS
from tests.studio.running import agent_in, studio_on

DRAGS = 15
POST = [
    ("place_image", {"path": "photo.jpg", "x": 0, "y": 0, "width": 1080, "height": 1080}),
    ("add_rectangle", {"x": 0, "y": 640, "width": 1080, "height": 440, "fill": "linear-gradient(#0000, #000c)"}),
    ("add_text", {"name": "headline", "text": "Slow mornings", "size": 120, "color": "white", "at": "center"}),
    ("add_drop_shadow", {"layer": "headline"}),
    ("add_text", {"text": "Two for one, until ten", "size": 48, "color": "white", "x": 80, "y": 900}),
    ("place_image", {"path": "logo.svg", "x": 860, "y": 60, "width": 160}),
]
WATCH = """() => {
  window.arrival = new Promise((arrive) => addEventListener("pointerup", ({ timeStamp }) => {
    const image = document.querySelector(".stage .sheet > img");
    const painted = () => requestAnimationFrame(() => setTimeout(() => arrive(performance.now() - timeStamp)));
    image.addEventListener("load", painted, { once: true });
  }, { once: true, capture: true }));
}"""


def drags(page, link, doc):
    page.goto(f"{link}#/documents/{doc}")
    page.wait_for_selector(f".stage [aria-busy=false] img[src*='{doc}'][data-state=ready]")
    sheet = page.locator(".stage .sheet").bounding_box()
    x, y = sheet["x"] + sheet["width"] / 2, sheet["y"] + sheet["height"] / 2
    page.mouse.click(x, y)
    for number in range(DRAGS):
        page.wait_for_timeout(500)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x := x + 30 * (-1) ** number, y, steps=5)
        page.wait_for_timeout(400)  # a hand takes that long
        page.evaluate(WATCH)
        page.mouse.up()
        yield page.evaluate("window.arrival")


def measure(folder, drawings):
    work = shutil.copytree(INPUTS, folder / "work")
    with studio_on(folder / "home", work) as studio, agent_in(studio.home, work) as agent, sync_playwright() as driver:
        docs = {"a post with a photo": agent.new(*POST, width=1080, height=1080)}
        for path in drawings:
            svg = path.read_text(encoding="utf-8")
            width, height = map(float, re.search(r'viewBox="\S+ \S+ (\S+) (\S+)"', svg).groups())
            docs[path.name] = agent.new(("draw", {"svg": svg}), width=width, height=height)
        browser, cookies = driver.chromium.launch(executable_path=shutil.which("chromium")), []
        print(f"{'ms, in a 1440 x 900 window':34}{'median':>8}{'worst':>8}")
        for density in 1, 2:
            page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=density)
            page.context.add_cookies(cookies)
            page.goto(studio.link)
            link, cookies = page.url, page.context.cookies()
            for name, doc in docs.items():
                times = list(drags(page, link, doc))
                print(f"{f'{name}, at {density}x':34}{statistics.median(times):8.0f}{max(times):8.0f}")
            page.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), [Path(name) for name in sys.argv[1:]])
