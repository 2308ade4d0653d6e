"""The page keeps the user's place, and a choice made in one place stays there."""

from itertools import combinations

import pytest

from server.journal import Journal
from skill_store.skill import compose
from tests.studio.browsing import FAINT, press, visit

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect
LISTS = """\
1. First
   - inner *one*
     1. deep
   - inner two
1. Second,
   on two lines
1. Third

Then:

7. Seventh
"""


def downloaded(page):
    with page.expect_download() as download:
        press(page, "PNG")
    return download.value.suggested_filename


def write_skill(studio, folder, text):
    (path := studio.home / "skills" / folder / "SKILL.md").parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_the_open_page_stays_open_as_others_come_and_go_and_its_download_is_its_own(page, agent):
    other = agent.new(("add_page", {}), title="Other")
    doc = agent.new(("add_page", {"name": "prices"}), ("add_page", {"name": "back"}), title="Deck")
    visit(page, f"documents/{doc}?page=2&tab=history")

    def expect_open(name, number, revision):
        expect(page.get_by_alt_text(f"Deck, page {number}, revision {revision}")).to_be_attached()
        expect(page.locator(".stage .mount")).to_have_attribute("aria-label", name)
        expect(page.get_by_label("Page number")).to_have_value(str(number))

    expect_open("prices", 2, 2)
    agent("add_page", doc=doc, name="cover", after=0)
    expect_open("prices", 3, 3)
    press(page, "Create document", "link")
    expect(page.locator(".earlier")).to_contain_text("Revision 1")
    press(page, "Back to the latest", "link")
    expect_open("prices", 3, 3)
    agent("delete_page", doc=doc, page="page 1")
    expect_open("prices", 2, 4)
    agent("delete_page", doc=doc, page="prices")
    expect_open("back", 2, 5)
    press(page, "Download")
    press(page, "Page 2 only")
    assert downloaded(page) == "Deck-2.png"
    visit(page, f"documents/{other}")
    expect(page.get_by_role("heading", name="Other")).to_be_visible()
    press(page, "Download")
    assert downloaded(page) == "Other-png.zip"


def test_going_back_to_a_list_finds_its_search_scroll_and_focus(page):
    visit(page, "documents")
    with page.expect_response("**/documents?*search=post*") as found:
        page.get_by_label("Search titles").fill("post")
    expect(page.locator(".lede")).to_contain_text(f"{found.value.json()['total']} documents, best match")
    for go_back in page.go_back, lambda: press(page, "All documents", "link"):
        (card := page.locator(".card").nth(16)).scroll_into_view_if_needed()
        top = card.evaluate("card => (card.click(), scrollY)")  # Playwright's own click may scroll again
        expect(page.locator(".stage")).to_be_visible()
        go_back()
        expect(card).to_be_focused()
        expect(page.get_by_label("Search titles")).to_have_value("post")
        assert page.evaluate("scrollY") == top > 500


def test_finding_numbers_are_all_in_sight_and_each_leads_to_its_counterpart(page, agent):
    piled = [("add_text", FAINT | {"x": 2 + n, "y": 235 + n, "name": f"faint {n}"}) for n in range(9)]
    visit(page, f"documents/{agent.new(*piled)}?tab=findings")
    numbers, rows = page.locator(".mark .count"), page.locator(".finding")
    expect(rows.nth(8)).to_be_attached()
    for width in 360, 1100:
        page.set_viewport_size({"width": width, "height": 700})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        boxes = numbers.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
        assert len(boxes) == rows.count() and min(box["left"] for box in boxes) >= 0
        for a, b in combinations(boxes, 2):
            assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["top"] - b["top"]) >= a["height"]
    expect(rows.last).not_to_be_in_viewport()
    numbers.get_by_text(str(rows.count()), exact=True).click()
    expect(rows.last).to_be_in_viewport()
    press(page, "Zoom")
    expect(first := numbers.get_by_text("1", exact=True)).not_to_be_in_viewport()
    rows.first.click()
    expect(first).to_be_in_viewport()


def test_every_brief_and_comment_shows_once_and_a_thumb_can_be_taken_back(page, studio, agent):
    doc = agent.new(brief="A wine label")
    for number in range(7):
        agent("give_feedback", doc=doc, verdict="bad", comment=f"Remark {number}")
    agent("start_revision", doc=doc, brief="Make it gold")
    visit(page, f"documents/{doc}")
    expect(page.locator("blockquote")).to_have_text(["Make it gold", "A wine label"])
    expect(page.locator(".briefs .said li")).to_contain_text([f"Remark {number}" for number in range(6, -1, -1)])
    (thumb := page.get_by_label("Thumbs up")).dblclick(delay=60)
    expect(thumb).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Comment").fill("Lovely")
    page.get_by_role("button", name="Send the comment").evaluate("button => { button.click(); button.click() }")
    expect(page.get_by_label("Comment")).to_have_value("")
    episode = (journal := Journal(studio.home)).episode_of(doc)
    journal.db.execute("update episodes set grade = ? where id = ?", ['{"kind": "abandoned"}', episode])
    thumb.click()
    expect(thumb).to_have_attribute("aria-pressed", "false")
    expect(page.locator(".said").first.locator("li")).to_contain_text(["LovelyYouThumb taken back"])
    said = [(one["kind"], one["comment"], one["source"]) for one in journal.rows("signals", episode)]
    assert said == [("good", "", "studio"), ("good", "Lovely", "studio"), ("withdrawn", "", "studio")]
    assert journal.with_ids([episode])[0].grade is None


def test_skills_edited_on_disk_are_shown_live_with_their_lists_and_a_question_closes_on_back(page, studio):
    visit(page, "skills?search=zebra+cross")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    write_skill(studio, "crossing", compose("crossing", "Signs for a crossing, zebra or not.", {}, "Old.").text)
    press(page, "crossing", "link")
    expect(page.locator(".prose")).to_have_text("Old.")
    write_skill(studio, "crossing", compose("crossing", "Signs.", {}, LISTS).text)
    expect(page.locator(".prose > ol").first.locator("> li")).to_contain_text(["First", "Second, on two", "Third"])
    expect(page.locator(".prose > ol > li > ul > li > ol > li")).to_have_text("deep")
    expect(page.locator(".prose > ol[start='7']")).to_have_css("list-style-type", "decimal")
    press(page, "Roll back to v1")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    path = write_skill(studio, "My café 100%", compose("my-cafe", "Zebra crossings.", {}, "Text.").text)
    page.get_by_label("Search skills").fill("my caf")
    press(page, "My café 100%", "link")
    expect(page.get_by_role("heading", level=1)).to_have_text("My café 100%")
    expect(page.locator(".problem")).to_contain_text("rename the folder")
    path.unlink()
