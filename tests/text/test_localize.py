import pytest

from tests.text.samples import block, lines


@pytest.fixture
def poster(bench):
    bench.new(400, 400).add_text(name="title", text="Jazz night", x=30, y=30, size=48, letter_spacing=-0.02)
    bench.add_text(name="body", text="By the river", x=30, y=100, width=200, size=20, align="left")
    bench.add_ellipse(name="dot", x=300, y=200, width=60, height=60)
    bench.add_frame(name="row", x=30, y=340, direction="row", spacing=10)
    bench.add_text(name="day", text="Friday", parent="row", size=16)
    bench.add_text(name="time", text="20:00", parent="row", size=16)
    return bench


ARABIC = {"title": "ليلة الجاز", "By the river": "على ضفاف النهر", "day": "الجمعة"}


def test_right_to_left_mirrors_the_layout(poster):
    source = poster.document.pages[0]
    assert poster.localize_text(translations={"ar": ARABIC})["pages"] == ["ar"]
    assert poster.document.pages[0] == source
    assert poster.box("ar/title").right == pytest.approx(370) and poster.box("ar/dot").x == pytest.approx(40)
    assert poster.box("ar/body").x + block(poster, "ar/body").lines[0].box.right == pytest.approx(370)
    assert poster.box("ar/time").right < poster.box("ar/day").x and poster.box("ar/day").right == pytest.approx(370)
    assert block(poster, "ar/title").runs[0].face.family == "Noto Sans Arabic"


def test_without_mirror_only_the_alignment_turns(poster):
    poster.localize_text(translations={"ar": ARABIC}, mirror=False)
    assert poster.box("ar/dot").x == 300
    assert block(poster, "ar/body").lines[0].box.right == pytest.approx(200)


def test_long_translations_are_refitted_clear_of_their_neighbours(poster):
    reply = poster.localize_text(
        translations={"de": {"title": "Die lange Nacht des Jazz"}, "ja": {"title": "東京", "body": "川辺で"}},
        fonts={"de": "Lora"},
    )
    title = poster.box("de/title")
    assert title.x == 30 and title.right <= 380 and title.bottom <= 100 and block(poster, "de/title").size >= 24
    assert block(poster, "de/title").runs[0].face.family == "Lora" and not block(poster, "de/title").overflow
    assert block(poster, "ja/title").runs[0].face.family == "Noto Sans CJK JP"
    assert "de: not translated: body, day" in reply["notes"]


def test_a_second_call_copies_only_the_source(poster):
    poster.localize_text(translations={"ar": ARABIC})
    poster.localize_text(translations={"fr": {"title": "Soirée jazz"}})
    assert [page.name for page in poster.document.pages] == ["page 1", "ar", "fr"]
    assert lines(poster, "fr/title") == ["Soirée jazz"]
    assert "already a page" in poster.refusal("localize_text", translations={"ar": ARABIC})
    assert "did you mean 'title'" in poster.refusal("localize_text", translations={"es": {"titel": "x"}})
    assert "language tag" in poster.refusal("localize_text", translations={"Spanish": {"title": "x"}})
