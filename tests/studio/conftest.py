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
    """One browser tab, let in by the printed link."""
    playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the page's tests need chromium on the PATH")
    studio = request.getfixturevalue("studio")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        opened = driver.chromium.launch(executable_path=chromium).new_page(reduced_motion="reduce")
        opened.goto(studio.link)
        yield opened
