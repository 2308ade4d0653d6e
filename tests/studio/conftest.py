import asyncio
import shutil

import pytest

from evolution.round import run_round
from tests.evolution.lab import DARK, PALE, briefs, do, plant, poster_skill, sidecar_in
from tests.studio.running import agent_in, studio_on


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    """On a home with 30 designs and a real round, which refuses one edit of the poster skill and ships the next."""
    folder = tmp_path_factory.mktemp("studio")

    async def evolve():
        async with sidecar_in(folder / "home") as sidecar:
            await do(sidecar, briefs(7, PALE) + briefs(23, DARK, start=7))
            await run_round(sidecar)

    plant(folder / "home", poster_skill())
    with studio_on(folder / "home", folder / "work") as running:
        asyncio.run(evolve())
        yield running


@pytest.fixture(scope="session")
def agent(studio):
    with agent_in(studio.home, studio.work) as working:
        yield working


@pytest.fixture(scope="module")
def tab(request):
    """One browser tab, let in by the printed link. That works once, so each module hands its cookie on."""
    playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the page's tests need chromium on the PATH")
    studio = request.getfixturevalue("studio")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        opened = driver.chromium.launch(executable_path=chromium).new_page(reduced_motion="reduce")
        opened.context.add_cookies(studio.cookies)
        opened.goto(studio.link)
        studio.cookies = opened.context.cookies()
        yield opened


@pytest.fixture
def page(tab):
    """The tab, in a test that also fails on a script error or a breach of the content policy."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Failed to load" in message.text or faults.append(message.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 700})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
