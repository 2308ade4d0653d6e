import io
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from playwright.async_api import async_playwright, expect

from tests.server.test_protocol import ask


async def app_and_result(served):
    async with served.client() as client:
        (tool,) = [tool for tool in (await client.list_tools()).tools if tool.name == "preview"]
        (app,) = (await client.read_resource(tool.meta["ui"]["resourceUri"])).contents
        doc = (await ask(client, "create_document", brief="A test", width=300, height=200, background="#c03020"))["doc"]
        result = await client.call_tool("preview", {"doc": doc})
    return app, result.model_dump(by_alias=True, exclude_none=True)


async def test_preview_names_a_page_that_needs_nothing_from_the_network(served):
    app, _ = await app_and_result(served)
    assert app.uri.startswith("ui://") and app.mime_type == "text/html;profile=mcp-app"
    assert not re.search(r"https?:|innerHTML", app.text)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
async def test_the_page_shows_the_picture_and_asks_its_host_for_a_newer_one(served):
    app, result = await app_and_result(served)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        await page.goto(Path(__file__).with_name("app_host.html").as_uri())
        await page.evaluate("show", {"html": app.text, "input": {"page": "<b>1</b>"}, "result": result})
        frame = page.frame_locator("iframe")
        shown = Image.open(io.BytesIO(await frame.get_by_role("img").screenshot())).convert("RGB")
        assert shown.getpixel((150, 100)) == pytest.approx((0xC0, 0x30, 0x20), abs=4)
        await expect(frame.get_by_role("status")).to_have_text("Page <b>1</b>")
        await frame.get_by_text("Show latest").click()
        await expect(frame.get_by_role("status")).to_have_text("refused preview of <b>1</b>")
        await frame.get_by_text("Expand").click()
        await expect(frame.get_by_text("Shrink")).to_be_visible()
        await browser.close()
