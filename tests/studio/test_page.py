"""The page in headless Chromium. Every test also fails on a script error or a breach of the content policy."""

import io
import re

import pytest
from PIL import Image

from design_tools.text.packaged import packaged_cuts
from evolution.grading.grades import Grade
from evolution.grading.word import with_user_verdict
from evolution.records import Records
from server.journal import Journal
from skill_store.store import SkillStore
from tests.studio.browsing import DROP, FAINT, press, visit
from tests.studio.running import studio_on

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect
MARKUP = "<img src=x onerror=alert(1)><i>&amp;"


def tab_to(page, name):
    """By the Tab key alone, to a control that shows its focus."""
    for _ in range(40):
        page.keyboard.press("Tab")
        if name == page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText"):
            return expect(page.locator(":focus")).to_have_css("outline-style", "solid")
    pytest.fail(f"the keyboard does not reach {name}")


def shown_color(page, revision):
    image = page.locator(f".stage img[src*='/{revision}/pages/'][data-state=ready]")
    image.evaluate("image => image.decode()")
    return pytest.approx(Image.open(io.BytesIO(image.screenshot())).convert("RGB").getpixel((50, 50)), abs=3)


def test_an_agents_work_appears_live_without_disturbing_what_is_being_typed(page, agent):
    visit(page, "documents")
    doc = agent.new(title="Live one", background="#c81e14")
    press(page, "Live one", "link")
    assert shown_color(page, 1) == (200, 30, 20)
    page.get_by_label("Comment").fill("Half a thou")
    agent("set_background", doc=doc, fill="#1428c8")
    assert shown_color(page, 2) == (20, 40, 200)
    page.keyboard.type("ght")
    expect(page.get_by_label("Comment")).to_have_value("Half a thought")
    press(page, "History", "link")
    press(page, "Create document", "link")
    assert shown_color(page, 1) == (200, 30, 20)
    expect(page.get_by_label("Thumbs up")).to_have_count(0)
    with page.expect_download() as download:
        press(page, "Download")
        press(page, "PNG")
    assert download.value.suggested_filename == "Live-one-revision-1.png"
    assert Image.open(download.value.path()).getpixel((5, 5))[:3] == (200, 30, 20)
    agent("delete_document", doc=doc)
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")


def test_a_finding_is_marked_where_its_layer_is_and_goes_when_it_is_mended(page, agent):
    doc = agent.new(("add_page", {"name": "back"}), ("add_text", FAINT | {"name": "faint", "page": "back"}))
    visit(page, f"documents/{doc}?tab=findings")
    expect(page.get_by_role("link", name="2 back")).to_contain_text("1 to look at")
    press(page, "Next page")
    expect(page.locator(".findings")).to_contain_text("Contrast")
    sheet, mark = (page.locator(f".stage {part}").bounding_box() for part in (".sheet", ".mark"))
    scale = sheet["width"] / 400
    drawn = [mark["x"] - sheet["x"], mark["y"] - sheet["y"], mark["width"], mark["height"]]
    assert drawn == pytest.approx([100 * scale - 3, 120 * scale - 3, 200 * scale + 6, 60 * scale + 6], abs=1)
    agent("format_text", doc=doc, layer="faint", color="black")
    expect(page.get_by_text("Nothing to mend")).to_be_visible()
    expect(page.locator(".mark")).to_have_count(0)


def test_a_thumb_given_by_keyboard_overrules_the_grader(page, studio, agent):
    doc = agent.new(title="Judged")
    visit(page, f"documents/{doc}")
    expect(page.get_by_role("heading", name="Judged")).to_be_visible()
    tab_to(page, "Thumbs down")
    page.keyboard.press("Space")
    expect(page.get_by_label("Thumbs down")).to_have_attribute("aria-pressed", "true")
    tab_to(page, "Comment")
    page.keyboard.type("Too pale")
    tab_to(page, "Send the comment")
    page.keyboard.press("Enter")
    expect(page.locator(".said")).to_contain_text("Too pale")
    signals = (journal := Journal(studio.home)).rows("signals", journal.episode_of(doc))
    assert [(one["kind"], one["source"]) for one in signals] == [("bad", "studio")] * 2
    grade = with_user_verdict(Grade("replayable", True), signals)
    assert not grade.passed and "Too pale" in grade.shortfalls[0].requirement


def test_dropped_files_reach_the_agent_and_replace_nothing_unasked(page, studio, agent):
    visit(page, "documents")
    page.evaluate(DROP, [["guests #1?.csv", "first"]])
    expect(page.get_by_role("status")).to_contain_text("Added inbox/guests #1?.csv")
    for text, choice in ("second", "Keep both"), ("third", "Replace"):
        page.evaluate(DROP, [["guests #1?.csv", text]])
        press(page, choice)
        expect(page.locator(".file")).to_have_count(2)
        expect(page.get_by_label("Copy the name inbox/guests")).to_have_count(2)
    assert {path.name: path.read_text() for path in studio.work.glob("inbox/guests*")} == {
        "guests #1?.csv": "third",
        "guests #1?-2.csv": "second",
    }
    font = packaged_cuts("Anton")[0].source.read_bytes()
    Image.new("RGB", (8, 8), "red").save(photo := io.BytesIO(), "PNG")
    files = {"Brand.TTF": font, "café.png": photo.getvalue()}
    page.get_by_label("Choose files").set_input_files(
        [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()]
    )
    expect(page.get_by_role("status")).to_contain_text("Added 2 files")
    assert (studio.work / "fonts/Brand.TTF").read_bytes() == font
    agent.new(("place_image", {"path": "inbox/café.png"}))


def test_a_rounds_verdicts_diffs_and_plots(page, studio):
    visit(page, "verdicts?choice=refused")
    press(page, "Breaks a success", "link")
    expect(page.locator(".pair").first).to_contain_text(re.compile("Before.*Passed.*After.*Failed.*Broken.*A poster"))
    expect(page.locator(".pair").first.locator("img[data-state=ready]")).to_have_count(2)
    visit(page, "skills/poster?version=2&tab=changes")
    expect(page.locator("ins")).to_contain_text("apply the `fix`")
    visit(page, "progress")
    expect(page.locator(".plot b")).to_have_text(["77%", "1", f"${Records(studio.home).ledger.spent().dollars:.2f}"])
    plot, dot = (page.locator(part).first.bounding_box() for part in (".plot line", ".plot circle"))
    assert plot["y"] - dot["y"] - dot["height"] / 2 == pytest.approx(160 * 23 / 30, abs=2)


def test_approving_rejecting_pinning_and_rolling_back_change_the_bank(page, studio, agent):
    store = SkillStore(studio.home)

    def decide(body, verb, result):
        agent("suggest_skill", name="labels", description="Bottle labels.", body=body)
        visit(page, "verdicts?choice=undecided")
        press(page, re.compile("labels Undecided"), "link")
        expect(page.locator("ins").last).to_contain_text(body)
        press(page, verb)
        press(page, verb)
        expect(page.get_by_role("status")).to_contain_text(result)
        return store.bank().skills["labels"].body

    assert decide("First.", "Approve", "shipped") == "First."
    assert decide("Second.", "Reject", "refused") == "First."
    assert decide("Third.", "Approve", "shipped") == "Third."
    press(page, "Open labels", "link")
    press(page, "Roll back to v1")
    press(page, "Cancel")
    assert len(store.history("labels")) == 2
    press(page, "Roll back to v1")
    press(page, "Roll back")
    expect(page.locator(".prose")).to_have_text("First.")
    press(page, "Pin")
    expect(page.get_by_role("button", name="Unpin")).to_be_focused()
    assert store.pins() == {"labels"} and store.bank().skills["labels"].body == "First."


def test_users_text_stays_text_and_every_view_is_labelled_and_fits_a_phone(page, studio, agent):
    text = MARKUP + "W" * 60
    doc = agent.new(
        ("add_text", FAINT | {"name": text, "text": text}),
        ("add_page", {"name": text}),
        ("save_checkpoint", {"name": text}),
        title=text,
        brief=text,
    )
    agent("give_feedback", doc=doc, verdict="bad", comment=text)
    body = f"## {text}\n- `{text}` [a](javascript:alert(1))\n\n| {text} |\n|---|\n| **{text}** |\n\n```\n{text}\n```"
    agent("suggest_skill", name="markup", description=text, body=body, reason=text)
    (proposal,) = studio.http.get("/api/proposals?name=markup").json()["items"]
    studio.http.post(f"/api/proposals/{proposal['id']}/decision", json={"choice": "approve"})
    page.evaluate(DROP, [[f"{text}.csv", ""]])
    page.set_viewport_size({"width": 360, "height": 700})
    places = {
        "documents": ".card h2",
        f"documents/{doc}": ".said",
        f"documents/{doc}?tab=layers": ".layers",
        f"documents/{doc}?tab=findings": ".findings",
        f"documents/{doc}?tab=history": ".revisions",
        "files": ".file",
        "skills?search=markup": ".description",
        "skills/markup": ".prose td strong",
        f"verdicts/{proposal['id']}": ".diff",
        "documents?search=<zq onzq=zq()>": ".empty",
    }
    for path, place in places.items():
        visit(page, path)
        expect(page.locator(place).first).to_contain_text("<zq onzq" if place == ".empty" else MARKUP[:-5])
        assert page.locator("i, zq, img[src=x], [href^=javascript]").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        unnamed = re.findall(
            r"- (?:button|link|textbox|searchbox|spinbutton|img)(?: \[.*)?:?$", page.aria_snapshot(), re.M
        )
        assert unnamed == [], path


def test_long_lists_are_paged_and_arrow_keys_move_through_them(page, agent):
    doc = agent.new(*(("add_rectangle", {"name": f"bar {n}", "width": 5, "height": 5}) for n in range(120)))
    visit(page, f"documents/{doc}?tab=layers")
    expect(page.locator(".layers li")).to_have_count(50)
    press(page, "Last")
    expect(page.locator(".layers li")).to_have_count(20)
    page.get_by_role("button", name="bar 19").press("ArrowDown")
    expect(page.locator(":focus")).to_contain_text("bar 18")
    page.keyboard.press("/")
    page.keyboard.type("bar 11")
    expect(page.locator(".layers li")).to_have_count(11)


def test_the_theme_follows_the_system_until_it_is_switched(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 20, 21)")
    press(page, "Use the light theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 250, 248)")


def test_a_new_home_says_what_to_do_and_a_stopped_studio_says_so(page, tmp_path):
    home = page.url
    with studio_on(tmp_path / "home", tmp_path / "work") as new:
        page.goto(new.link)
        expect(page.get_by_text("designer-rsi install claude-desktop")).to_be_visible()
        for section, title in ("Verdicts", "Nothing has been proposed"), ("Progress", "No round has finished"):
            press(page, section, "link")
            expect(page.locator(".empty", has_text=title)).to_contain_text("designer-rsi evolve run")
    expect(page.get_by_role("alert")).to_contain_text("The studio has stopped")
    page.goto(home)
