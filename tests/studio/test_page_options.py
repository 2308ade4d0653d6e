"""Picking among directions in a real browser."""

import pytest

from tests.directions.drawings import FIRST, SECOND, offering
from tests.studio.browsing import press, visit

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect


def test_a_pick_in_the_studio_is_carried_on_logged_and_told_to_the_agent(page, studio, agent):
    doc = agent.new(*offering(FIRST, SECOND | {"type": "Fraunces"}), height=500, title="Lido", client="Lido Trust")
    visit(page, "options")
    page.get_by_role("link", name="Lido").click()
    expect(page.get_by_text("A (Glow) and B (Levels) are alike in type.")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Sheet as PDF")
    assert download.value.path().read_bytes().startswith(b"%PDF")
    press(page, "Pick A")
    expect(page.locator(".picked")).to_contain_text("Glow")
    page.get_by_label("What decides it?").fill("Fresher")
    press(page, "Pick B instead")
    expect(page.locator(".picked")).to_contain_text("Levels")
    carried = studio.http.get(f"/api/options/{doc}").json()["pick"]["doc"]
    assert agent("describe_document", doc=doc)["notes"] == [
        f"in the studio the user picked B (Levels), saying 'Fresher'; go on with it in document {carried}"
    ]
    assert "notes" not in agent("describe_document", doc=doc)
    assert agent("start_revision", doc=carried, brief="Bolder")["client"] == "Lido Trust"
    stale = studio.http.post(f"/api/options/{doc}/pick", json={"page_id": "A", "revision": 1})
    assert stale.status_code == 400 and "just changed" in stale.text
    visit(page, "options")
    expect(page.get_by_text("1 pair will be judged in the next round.")).to_be_visible()
    for one in agent("list_documents")["documents"][:3]:
        agent("delete_document", doc=one["doc"])
