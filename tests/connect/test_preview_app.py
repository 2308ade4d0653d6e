import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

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
async def test_the_page_shows_the_picture_that_its_host_hands_it(served, tmp_path):
    app, result = await app_and_result(served)
    data = json.dumps({"html": app.text, "input": {"page": "<b>1</b>"}, "result": result, "theme": "dark"})
    host = Path(__file__).with_name("app_host.html").read_text(encoding="utf-8")
    (page := tmp_path / "host.html").write_text(host.replace("= DATA", "= " + data.replace("<", "\\u003c")), "utf-8")
    options = [
        "--headless", "--no-sandbox", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
        "--disable-features=IsolateSandboxedIframes", "--virtual-time-budget=2000", f"--user-data-dir={tmp_path}",
        "--dump-dom", f"--screenshot={tmp_path / 'shown.png'}",
    ]  # fmt: skip
    dom = subprocess.run(
        ["chromium", *options, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
    ).stdout
    seen = json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom)[1]))
    assert [message["method"] for message in seen[:2]] == ["ui/initialize", "ui/notifications/initialized"]
    shown = Image.open(tmp_path / "shown.png").convert("RGB")
    assert shown.getpixel((360, 100)) == pytest.approx((0xC0, 0x30, 0x20), abs=4)
    assert shown.getpixel((10, 10)) == (0x1B, 0x1B, 0x1D)
