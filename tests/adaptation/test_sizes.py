import numpy as np
import pytest
from PIL import Image, ImageDraw

from design_tools.document.layers import descendants
from tests.designs import DESIGNS, ROASTER, SALE, SIZES, TALK, build, picture, text
from tests.more_designs import ARABIC, MORE_DESIGNS


def errors(bench):
    return [finding for finding in bench.check_design()["findings"] if finding["severity"] == "error"]


def words_on(bench, size, name):
    return " ".join(bench.layer(f"{size}/{name}").text.split())


@pytest.mark.parametrize("name", MORE_DESIGNS)
def test_awkward_designs_adapt_without_errors(bench, name):
    build(bench, MORE_DESIGNS[name]).adapt_to_sizes(sizes=["300x250", "728x90"])
    assert errors(bench) == []


@pytest.mark.parametrize("name", DESIGNS)
def test_every_size_is_sound_legible_and_safe(bench, name):
    reply = build(bench, DESIGNS[name]).adapt_to_sizes(sizes=SIZES)
    assert list(reply["sizes"]) == SIZES and len(bench.pictures) == 1
    assert [(page.width, page.height) for page in bench.document.pages[4:6]] == [(300, 250), (728, 90)]
    assert errors(bench) == []
    assert [f for f in bench.check_design()["findings"] if f["rule"] in ("small-type", "safe-area")] == []
    assert not reply["sizes"]["instagram-story"]


def test_roles_are_inferred_from_a_flat_design_and_drops_are_reported(bench):
    reply = build(bench, ROASTER).adapt_to_sizes(sizes=["320x50"])
    assert reply["roles"] == {"big": "headline", "when": "detail", "ask": "cta", "house": "logo"}
    present = bench.document.pages[1].keys
    assert "when" in reply["sizes"]["320x50"]["dropped"]
    assert all((name in present) != (name in reply["sizes"]["320x50"]["dropped"]) for name in reply["roles"])
    assert bench.box("320x50/pill").center[0] == pytest.approx(bench.box("320x50/ask").center[0], abs=1)


@pytest.mark.parametrize("size", ["160x600", "728x90", "300x250"])
def test_the_focal_point_stays_in_view(bench, size):
    photo = Image.new("RGB", (1600, 1000), "#246")
    ImageDraw.Draw(photo).ellipse((1330, 130, 1470, 270), "#f00")
    photo.save(bench.work / "dot.png")
    bench.new(1000, 1000).run(
        picture("p", "dot.png", 0, 0, 1000, 625, focus="87% 20%"), text("h", "Red dot", 70, 700, 120, "#000")
    )
    bench.adapt_to_sizes(sizes=[size])
    pixels = bench.pixels(page=size)
    rows, columns = np.nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 60))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)  # the whole circle, unstretched


def test_alignment_and_direction_are_kept(bench):
    build(bench, SALE).adapt_to_sizes(sizes=["1200x628"])
    assert [bench.box(f"1200x628/{name}").center[0] for name in ("offer", "shop")] == pytest.approx([600] * 2, abs=1)
    build(bench, ARABIC).adapt_to_sizes(sizes=["728x90"])
    assert bench.box("728x90/c").right < bench.box("728x90/h").x < bench.box("728x90/p").x


def test_copy_colours_and_pictures_follow_the_source(bench):
    build(bench, TALK).adapt_to_sizes(sizes=["300x250", "instagram-story"])
    copy = "Everything that a year in orbit can teach a team about trust"
    bench.run(
        ("set_text", {"layer": "title", "text": copy}),
        ("set_fill", {"layer": "join", "fill": "#ffcc00"}),
        ("set_background", {"fill": "#101040"}),
        ("replace_image", {"layer": "speaker", "path": "chelsea.jpg"}),
    )
    for size in ("300x250", "instagram-story"):
        assert words_on(bench, size, "title") == copy
        assert bench.layer(f"{size}/join").fill.hex == "#ffcc00"
        assert bench.layer(f"{size}/speaker").picture == bench.layer("speaker").picture
        assert bench.pixels(page=size)[1, 1].tolist() == [16, 16, 64, 255]
    assert errors(bench) == []
    bench.undo()
    assert words_on(bench, "300x250", "title") == "What orbit teaches us about teamwork"


def test_overrides_survive_until_reset(bench):
    build(bench, TALK).adapt_to_sizes(sizes=["instagram-story", "300x250"])
    bench.set_text(layer="300x250/title", text="Teamwork in orbit")
    bench.format_text(layer="instagram-story/title", color="#ffee00")
    bench.move_layer(layer="instagram-story/join", x=600, y=1450)
    bench.delete_layers(layers=["instagram-story/blurb"])
    bench.add_ellipse(name="extra", page="instagram-story", x=900, y=20, width=50, height=50, fill="red")
    bench.set_text(layer="title", text="Lessons from orbit")
    bench.set_text(layer="join label", text="Join us")
    story = bench.document.page("instagram-story")
    assert words_on(bench, "300x250", "title") == "Teamwork in orbit"
    assert words_on(bench, story.name, "title") == "Lessons from orbit"
    assert words_on(bench, story.name, "join label") == "Join us"
    assert bench.layer("instagram-story/title").style.fill.hex == "#ffee00"
    assert bench.box("instagram-story/join")[:2] == pytest.approx((600, 1450))
    assert "blurb" not in story.keys and story.children[-1].name == "extra"
    bench.adapt_to_sizes(sizes=["instagram-story"], reset=True)
    assert len(bench.document.pages) == 3 and "blurb" in bench.document.page(story.name).keys


def test_a_change_to_the_whole_document_is_no_override(bench):
    build(bench, TALK).adapt_to_sizes(sizes=["300x250"])
    bench.replace_text(find="orbit", replace="space")
    bench.replace_color(old="#8be0c4", new="#ffcc00")
    bench.run(("set_text", {"layer": "title", "text": "Lessons"}), ("set_fill", {"layer": "join", "fill": "#ffffff"}))
    assert (words_on(bench, "300x250", "title"), bench.layer("300x250/join").fill.hex) == ("Lessons", "#ffffff")


def test_layers_added_to_or_deleted_from_the_source(bench):
    build(bench, ROASTER).adapt_to_sizes(sizes=["instagram-story"])
    bench.format_text(layer="instagram-story/when", color="#000")
    bench.delete_layers(layers=["when"])
    bench.add_text(name="price", text="From £9", x=80, y=1186, size=36)
    keys = bench.document.pages[1].keys
    assert "price" in keys and "when" not in keys


def test_regrouping_the_source_or_a_size_leaves_each_layer_there_once(bench):
    def names():
        return sorted(layer.name for layer in descendants(bench.document.pages[1].children))

    build(bench, ROASTER).adapt_to_sizes(sizes=["instagram-story"])
    before = names()
    bench.group_layers(layers=["mark", "house"], name="logo")
    assert names() == sorted([*before, "logo"])
    bench.ungroup(layer="instagram-story/logo")
    bench.group_layers(layers=["instagram-story/pill", "instagram-story/ask"], name="own")
    bench.set_text(layer="ask", text="Join us")
    assert names() == sorted([*before, "own"]) and words_on(bench, "instagram-story/own", "ask") == "Join us"
    assert bench.layer("instagram-story/house").visible


def test_a_dropped_layer_returns_with_its_overrides(bench):
    build(bench, ROASTER).adapt_to_sizes(sizes=["300x250"])
    bench.format_text(layer="300x250/when", color="#004400")
    assert "when" in bench.set_text(layer="when", text="Tasting on Saturday. " * 30)["notes"][-1]
    bench.set_text(layer="when", text="Saturday")
    layer = bench.layer("300x250/when")
    assert (layer.visible, layer.text, layer.style.fill.hex) == (True, "Saturday", "#004400")


def test_a_copy_of_a_size_stays_as_it_is(bench):
    build(bench, TALK).adapt_to_sizes(sizes=["300x250"])
    bench.duplicate_page(page="300x250", name="kept")
    before = bench.document.page("kept").children
    bench.set_text(layer="page 1/title", text="Lessons")
    assert bench.document.page("kept").children == before and words_on(bench, "300x250", "title") == "Lessons"


@pytest.mark.parametrize("size", ["16x16", "5000x16", "16x5000", "a3", "85x55mm"])
def test_extreme_sizes_keep_the_headline(bench, size):
    build(bench, ROASTER).adapt_to_sizes(sizes=[size])
    assert "big" in bench.document.pages[1].keys


def test_bad_input_is_refused(bench):
    assert "empty" in bench.new().refusal("adapt_to_sizes", sizes=["300x250"])
    bench.add_text(text="Hi")
    assert "instagram-story" in bench.refusal("adapt_to_sizes", sizes=["instagram-stroy"])
    assert "too small" in bench.refusal("adapt_to_sizes", sizes=["0x250"])


def test_slides_join_up_into_the_panorama(bench):
    bench.new(900, 300, background="linear-gradient(90deg, #fde, #9cf)").run(
        ("add_ellipse", {"x": 220, "y": 150, "width": 400, "height": 120, "fill": "#e4572e"}),
        ("add_frame", {"name": "row", "x": 40, "y": 20, "direction": "row", "spacing": 260}),
        *(("add_text", {"text": word, "parent": "row", "size": 20}) for word in ("One", "Two", "Three")),
        text("across", "Swipe on", 170, 60, 64, "#000"),
    )
    whole = bench.pixels()
    assert "'across' is cut" in bench.slice_carousel(slides=3)["notes"][0]
    joined = np.hstack([bench.pixels(page=number) for number in (1, 2, 3)])
    assert np.abs(joined - whole).mean() < 0.1
    assert errors(bench) == []


@pytest.mark.parametrize("first", ["We bake all night.", "We bake all night"])
def test_a_headlines_second_sentence_never_starts_in_the_middle_of_a_wrapped_line(bench, first):
    bench.new(1080, 1080).run(text("headline", f"{first}\nYou sleep in a while longer.", 80, 300, 70, "#000"))
    bench.adapt_to_sizes(sizes=(sizes := ["160x600", "300x250", "300x600", "728x90"]))
    for size in sizes:
        lines = [line.text.strip() for line in bench.placed(f"{size}/headline").placed.text.lines]
        assert any(line.startswith("You") for line in lines) or (len(lines) == 1 and first.endswith("."))
