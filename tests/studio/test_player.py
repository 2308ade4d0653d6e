import io

import pytest
from PIL import Image

from tests.studio.browsing import press, visit

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect


def test_a_film_plays_and_can_be_scrubbed(page, agent):
    doc = agent.new(title="Moving one", background="white")
    agent("add_rectangle", doc=doc, name="cover", x=0, y=0, width="fill", height="fill", fill="blue")
    agent("animate", doc=doc, layer="cover", effect="fade in", start=1, duration=0.5)
    visit(page, f"documents/{doc}")
    for milliseconds, color in ((500, (255, 255, 255)), (2000, (0, 0, 255))):
        page.get_by_label("Time", exact=True).fill(str(milliseconds))
        image = page.locator(f"img.frame[src$='={milliseconds}'][data-state=ready]")
        image.evaluate("image => image.decode()")
        assert Image.open(io.BytesIO(image.screenshot())).getpixel((50, 50))[:3] == pytest.approx(color, abs=3)
    press(page, "Play")
    expect(page.locator("img.frame:not([src$='=2000'])")).to_be_visible()
    press(page, "Still")
    expect(page.locator("img.frame")).to_have_count(0)
