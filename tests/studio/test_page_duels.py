"""What the page says of learning from sound work."""

import re

import pytest

from tests.evolution.lab import learn_from_sound_work
from tests.studio.browsing import FAINT, press, visit
from tests.studio.running import agent_in, studio_on

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    learn_from_sound_work(folder := tmp_path_factory.mktemp("duels"))
    with studio_on(folder / "home", folder / "work") as running:
        yield running


def test_a_verdict_has_its_score_pairs_reasons_and_the_work_that_prompted_it(page):
    visit(page, "verdicts?choice=refused")
    press(page, re.compile("not preferred"), "link")
    expect(page.locator(".figures")).to_contain_text(re.compile("Won0 of 4Lost4"))
    expect(page.locator(".pair").first.locator(".reason")).to_have_text(["The old design has less clutter."] * 2)
    expect(page.locator(".pair").first.locator("img[data-state=ready]")).to_have_count(2)
    visit(page, "verdicts?choice=shipped")
    press(page, re.compile("won 16 of 16"), "link")
    expect(page.locator(".figures")).to_contain_text(re.compile("Won16 of 16.*Tokens for a design× 1"))
    expect(page.locator(".noticed li").first).to_contain_text("6 designs")
    expect(page.locator(".source").first).to_contain_text("The art covers")


def test_progress_says_what_the_next_round_waits_for(page):
    visit(page, "progress")
    expect(page.locator(".outlook")).to_contain_text("none has been seen; it waits for more work")


def test_the_briefs_copy_is_checked_even_as_decoration(studio):
    with agent_in(studio.home, studio.work) as agent:
        text = ("add_text", FAINT | {"role": "decoration"})
        docs = [agent.new(text, brief=brief) for brief in ('A sign that says "Faint"', "A sign")]
    found = [studio.http.get(f"/api/documents/{doc}/2/pages/1/findings").json() for doc in docs]
    assert [one["errors"] for one in found] == [1, 0]
