import numpy as np
import pytest
from pytest import approx

from design_tools.document.presets import PRESETS, page_size
from design_tools.layout.pages import lay_out


@pytest.mark.parametrize(
    ("preset", "size"),
    [
        ("A4", (210 * 96 / 25.4, 297 * 96 / 25.4)),
        ("letter landscape", (1056, 816)),
        ("business-card-us-landscape", (336, 192)),
        ("business-card-us-portrait", (192, 336)),
        ("leaderboard", (728, 90)),
        ("2x1in", (192, 96)),
    ],
)
def test_presets(bench, preset, size):
    assert bench.create_document(brief="A test", preset=preset)["size"] == approx(size, abs=0.05)


def test_every_listed_preset_makes_a_page(bench):
    listed = [name for family in bench.list_presets().values() for name in family]
    assert listed == list(PRESETS) and all(min(page_size(name, None, None, 96)[:2]) >= 50 for name in listed)


def test_documents_are_listed_copied_and_deleted(page):
    page.set_metadata(title="First", keywords=["jazz"])
    first = page.doc
    page.duplicate_document(title="Second")
    page.rect("only here", 0, 0)
    assert [one["title"] for one in page.list_documents()["documents"]] == ["Second", "First"]
    assert page.describe_document(doc=first)["layers"] == [] and page.document.keywords == ("jazz",)
    page.delete_document()
    assert [one["doc"] for one in page.list_documents()["documents"]] == [first]


def test_privacy_survives_undo_restore_and_copying(page):
    page.set_metadata(title="Merger")
    page.set_metadata(private=True)
    assert "Merger" not in str(page.list_documents())
    page.undo()
    page.restore_revision(revision=1)
    page.duplicate_document()
    assert page.document.private
    page.set_metadata(private=False)
    assert not page.document.private


def test_resize_and_crop_canvas(page):
    page.rect("ground", width="fill", height="fill")
    page.rect("a", 100, 100, 40, 20)
    page.rect("corner", at="bottom right")
    page.resize_canvas(width=1000, height=600, content="fit")
    assert [page.box(name) for name in ("ground", "a", "corner")] == [
        (0, 0, 1000, 600),
        (300, 200, 80, 40),
        (960, 580, 40, 20),
    ]
    assert page.crop_canvas(layers=["a"], padding=5)["size"] == [90, 50]
    assert (page.box("a"), page.box("corner")[:2]) == ((5, 5, 80, 40), (665, 385))


def test_background(page):
    page.set_background(fill="#102030")
    assert tuple(page.pixels()[0, 0]) == (16, 32, 48, 255)
    page.set_background(fill="none")
    assert not page.pixels()[..., 3].any()


def order(page):
    return [sheet.name for sheet in page.document.pages]


def test_pages(page):
    page.rect("a", 0, 0)
    page.add_page(name="end", size="100x50")
    page.duplicate_page(page=1, name="copy")
    page.add_page(after=0)
    page.rename_page(page=1, name="cover")
    assert order(page) == ["cover", "page 1", "copy", "end"]
    page.move_layer(layer="copy/a", x=9)
    assert page.box("page 1/a").x == 0 and page.pixels(page="end").shape == (50, 100, 4)
    page.reorder_pages(pages=["1-2"], after="end")
    page.delete_page(page="copy")
    assert order(page) == ["end", "cover", "page 1"]


def texts(page):
    laid_out = (lay_out(page.document, sheet) for sheet in page.document.pages)
    return ["".join(here.layer.text for here in one.walk() if here.placed.text) for one in laid_out]


def test_masters_show_behind_and_pages_follow_them(page):
    page.rect("bar", at="bottom", width="fill", fill="red")
    page.create_master(name="base", layers=["bar"])
    page.add_page(size="200x100")
    page.rect("over", 0, 90, page=2, fill="blue")
    page.set_fill(layer="page 2/bar", fill="lime")
    page.set_background(fill="black", pages=["base"])
    second = page.pixels(page=2)[..., :3]
    assert [tuple(second[y, x]) for x, y in ((5, 95), (195, 95), (5, 5))] == [(0, 0, 255), (0, 255, 0), (0, 0, 0)]
    page.apply_master(master="none", pages=[1])
    assert not page.pixels(page=1)[..., :3].any()
    page.apply_master(master="base")
    assert tuple(page.pixels(page=1)[295, 395, :3]) == (0, 255, 0)


def test_page_numbers_follow_the_order_and_show_on_top(page):
    page.add_page(count=2)
    page.rect("cover all", page=3, width="fill", height="fill", fill="white")
    page.add_page_numbers(format="{page:02} of {pages}", pages=["2-3"])
    assert texts(page) == ["", "02 of 3", "03 of 3"]
    assert page.pixels(page=3)[250:, 300:, 0].min() < 50
    page.add_page(after=1)
    page.reorder_pages(pages=[4])
    assert texts(page) == ["01 of 4", "", "03 of 4", "04 of 4"]


def test_undo_and_redo_go_one_edit_at_a_time(page):
    for name in "abc":
        page.rect(name, 0, 0)
    page.move_layer(layer="c", x=0)  # changes nothing, so it uses up no undo
    page.undo(steps=3)
    page.redo()
    assert page.names() == ["a"]
    page.undo()
    page.redo(steps=3)
    assert page.names() == ["a", "b", "c"]
    assert "nothing to redo" in page.refusal("redo")
    assert "only 3" in page.refusal("undo", steps=9)
    page.undo()
    page.rect("d", 0, 0)
    assert "nothing to redo" in page.refusal("redo")


def test_a_checkpoint_marks_its_own_moment_in_a_batch(page):
    page.run(("add_text", {"name": "t", "text": "Old"}), ("save_checkpoint", {"name": "sent"}), ("add_ellipse", {}))
    page.set_text(layer="t", text="New")
    assert [one["checkpoint"] for one in page.list_history(checkpoints_only=True)["revisions"]] == ["sent"]
    assert page.list_history()["revisions"][0]["tool"] == "set_text"
    assert page.compare_revisions(before="sent")["changes"] == [
        {"layer": "page 1/t", "was": "Old", "now": "New", "change": ["text"]},
        {"layer": "page 1/ellipse", "change": "added"},
    ]
    assert np.asarray(page.pictures[0]).std() > 0
    page.restore_revision(revision="sent")
    assert page.names() == ["t"]
    page.undo()
    assert page.layer("t").text == "New"


def test_page_numbers_stand_out_on_light_and_dark_pages(page):
    page.add_page(background="navy")
    page.add_page_numbers(size=24)
    assert page.pixels(page=1)[..., 0].min() < 80 and page.pixels(page=2)[..., 0].max() > 170
