"""Files and browsers arriving at the studio, also when something goes wrong on the way."""

import shlex
from urllib.parse import urlsplit

import pytest

from design_tools.text.packaged import packaged_cuts
from tests.studio.browsing import DROP, press, visit
from tests.studio.running import studio_on

expect = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright").expect


@pytest.fixture
def inbox(studio):
    (folder := studio.work / "inbox").mkdir(parents=True, exist_ok=True)
    before = set(studio.work.glob("*/*"))
    yield folder
    for path in set(studio.work.glob("*/*")) - before:
        path.unlink()


def test_a_clash_is_asked_in_sight_and_two_clicks_replace_one_file(page, inbox):
    for number in range(25):
        (inbox / f"{number}.txt").write_text("old")
    visit(page, "files")
    page.get_by_label("Copy the name inbox/0.txt").scroll_into_view_if_needed()
    page.evaluate(DROP, [[f"{number}.txt", "new"] for number in range(3)])
    expect(replace := page.get_by_role("button", name="Replace")).to_have_count(3)
    expect(replace.last).to_be_in_viewport()
    box = replace.first.bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.get_by_role("status")).to_contain_text("Added inbox/0.txt")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.mouse.click(box["x"] + 9, box["y"] + 9)  # too slow to count as a double click
    for _ in range(2):
        page.locator(".pending").get_by_role("button", name="Skip").first.press("Enter")
    expect(page.locator(".pending")).to_have_count(0)
    assert [(inbox / f"{number}.txt").read_text() for number in range(3)] == ["new", "old", "old"]


def test_a_font_shows_its_family_or_that_it_is_damaged_until_it_is_mended(page, studio, inbox):
    font = packaged_cuts("Anton")[0].source.read_bytes()
    visit(page, "files")
    page.get_by_label("Choose files").set_input_files({"name": "cut.ttf", "mimeType": "", "buffer": font[:-5000]})
    expect(page.locator(".notice.trouble")).to_contain_text("cannot be read as a font")
    expect(row := page.locator(".file", has_text="fonts/cut.ttf")).to_contain_text("cannot be read as a font")
    (studio.work / "fonts/page.woff2").write_text("<html>Not found</html>")
    expect(page.locator(".file", has_text="page.woff2")).to_contain_text("cannot be read as a font")
    (studio.work / "fonts/cut.ttf").write_bytes(font)
    expect(row).to_contain_text("Ready as “Anton”")


def test_signing_in_the_welcome_and_an_outage(page, tmp_path):
    first_studio, home, work = page.url, tmp_path / "home", tmp_path / "Ann's designs"
    with studio_on(home, work) as new:
        address = urlsplit(new.link)
        root = f"http://{address.netloc}/"
        for refused in f"{new.link}x", root:
            assert page.goto(refused).status == 401 and page.url == refused
            expect(page.get_by_role("heading")).to_have_text("This browser is not signed in")
            expect(page.get_by_role("main")).to_contain_text("designer-rsi studio")
        assert address.path[1:-1] not in page.content()
        page.goto(new.link)
        install = shlex.split(page.locator(".welcome .command").inner_text())
        assert install == ["designer-rsi", "install", "claude-desktop", "--workspace", str(work)]
        page.goto(root, wait_until="commit")
        press(page, "Files", "link")
    page.evaluate(DROP, [["late.csv", "whole"]])
    expect(page.locator(".pending")).to_contain_text("The upload was cut short")
    restart = shlex.split(page.locator(".banner .command").inner_text())
    assert restart == ["designer-rsi", "studio", "--workspace", str(work), "--port", str(address.port)]
    with studio_on(home, work, address.port):
        press(page, "Retry")
        expect(page.get_by_role("status")).to_contain_text("Added inbox/late.csv")
    assert (work / "inbox/late.csv").read_text() == "whole"
    page.goto(first_studio)


def test_the_word_of_an_outage_goes_with_it(page):
    visit(page, "skills/poster")
    expect(page.locator(".prose")).to_be_visible()
    page.context.set_offline(True)
    press(page, "Pin")
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.get_by_role("status")).to_contain_text("The studio is back")
