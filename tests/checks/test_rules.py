import pytest
from PIL import Image

from tests.designs import picture, shape, text, write_pictures

BODY = "Live jazz by the river, every Friday until late in the summer"
HELLO = text("t", "Hello there", 60, 100, 32, "#000")
QR = "add_qr_code", {"name": "t", "data": "https://example.org/menu", "x": 100, "y": 100, "width": 160}


def edit(tool, **arguments):
    return tool, {"layer": "t"} | arguments


def frame(**more):
    return "add_frame", {"name": "box", "x": 50, "y": 50, "width": 120, "height": 60} | more


def inside(**more):
    return text("t", "Unmissable", 10, 10, 32, "#000", parent="box", **more)


# The rule, its severity, and a design in which layer "t" breaks it.
FAULTS = {
    "too tall for its box": ("overflow", "error", [text("t", BODY, 40, 40, 24, "#000", width=200, height=40)]),
    "out of a flat button": ("overflow", "error", [shape("rectangle", "pill", 40, 90, 150, 60, "#fd0"), HELLO]),
    "out of its card": ("overflow", "error", [frame(fill="#fd0"), inside(width=300)]),
    "clipped by a frame": ("clipped", "error", [frame(clip=True), inside(width=300)]),
    "masked": ("clipped", "error", [HELLO, edit("mask_from_shape", shape="rectangle", region=[0, 0, 150, 600])]),
    "off the left": ("off-page", "error", [text("t", "Hello there", -30, 100, 32, "#000")]),
    "wholly off the page": ("off-page", "error", [text("t", "Hello", 60, 900, 32, "#000")]),
    "turned off the top": ("off-page", "error", [text("t", "Hello there", 60, 20, 32, "#000", rotation=80)]),
    "under a box": ("covered", "error", [HELLO, shape("rectangle", "lid", 150, 80, 200, 90, "#08f")]),
    "on other words": ("collision", "error", [text("u", "Other words", 70, 108, 32, "#c00"), HELLO]),
    "lines on each other": ("collision", "error", [text("t", "Hello\nthere", 60, 99, 32, "#000", line_height=0.4)]),
    "grey on white": ("contrast", "error", [text("t", "Hello there", 60, 100, 20, "#bbb")]),
    "a little weak": ("contrast", "warning", [text("t", "Hello there", 60, 100, 16, "#888")]),
    "end on its own colour": ("contrast", "error", [shape("rectangle", "ink", 190, 0, 300, 600, "#111"), HELLO]),
    "faded": ("contrast", "error", [HELLO, edit("set_opacity", opacity=0.15)]),
    "screened away": ("contrast", "error", [HELLO, edit("set_blend_mode", mode="screen")]),
    "behind a veil": ("contrast", "error", [HELLO, shape("rectangle", "veil", 0, 0, 600, 300, "#fff", opacity=0.75)]),
    "one faint span": ("contrast", "error", [HELLO, edit("format_span", match="there", color="#eee")]),
    "on a busy photo": ("contrast", "error", [picture("p", "astronaut.jpg", 0, 0, 512, 512),
                                              text("t", BODY[:40], 20, 150, 22, "#fff")]),
    "warped and faint": ("contrast", "error", [text("t", "Hello there", 60, 200, 70, "#eee"),
                                               edit("warp_layer", style="arc", bend=70)]),
    "no glyph": ("missing-glyphs", "error", [text("t", "Hello \u0378", 60, 100, 32, "#000")]),
    "covered code": ("qr-code", "error", [QR, shape("rectangle", "lid", 90, 90, 110, 110, "#fff")]),
    "faint code": ("qr-code", "error", [QR, edit("set_opacity", opacity=0.1)]),
    "tiny code": ("qr-code", "error", [QR, edit("resize_layer", width=24, height=24)]),
    "tiny type": ("small-type", "warning", [text("t", "Hello there", 60, 100, 7, "#000")]),
    "at the edge": ("margin", "warning", [text("t", "Hello there", 1, 100, 32, "#000")]),
    "nearly in line": ("alignment", "warning", [text("u", "Above", 58, 40, 32, "#000"), HELLO]),
    "squashed": ("stretched", "warning", [picture("t", "coffee.jpg", 50, 50, 300, 300, fit="stretch")]),
    "enlarged": ("low-resolution", "warning", [picture("t", "small.png", 50, 50, 200, 200)]),
    "four families": ("fonts", "warning", [
        *(text(font, "Several words", 60, 160 + 60 * n, 20 + 9 * n, "#000", font)
          for n, font in enumerate(("Lora", "Anton", "Oswald"))),
        text("t", "Hi", 60, 100, 20, "#000", "Pacifico")]),
    "all one size": ("hierarchy", "warning", [
        text(name, "Some words", 60, 100 + 90 * n, 24, "#000") for n, name in enumerate("tuv")]),
    "a word alone": ("widow", "warning", [text("t", "Live jazz by the river every Friday at 8", 40, 40, 20, "#000",
                                               width=345)]),
}  # fmt: skip

SOUND = {
    "boxes overlap but ink does not": [HELLO, text("u", "was seen", 60, 127, 32, "#000")],
    "leading past the box": [text("t", "HELLO", 60, 100, 32, "#000", width=300, height=32)],
    "a hollow frame above": [HELLO, shape("rectangle", "rim", 30, 70, 300, 100, "none", stroke="#000")],
    "a light tint above": [HELLO, shape("rectangle", "tint", 0, 0, 600, 600, "#f80", opacity=0.15)],
    "white with an outline": [text("t", "Hello", 60, 100, 60, "#fff"), edit("add_outline", width=3, paint="#000")],
    "outlined type": [text("t", "Hello", 60, 100, 60, "#0000"), edit("set_stroke", color="#000", width=2)],
    "white on its highlight": [text("t", "Hello", 60, 100, 32, "#fff"), edit("highlight_text", color="#000")],
    "white by difference": [text("t", "Hello", 60, 100, 32, "#fff"), edit("set_blend_mode", mode="difference")],
    "hairlines": [text("t", "Hello there", 60, 100, 14, "linear-gradient(#000, #222)", weight=100)],
    "a scrim": [picture("p", "astronaut.jpg", 0, 0, 512, 512), shape("rectangle", "s", 0, 0, 600, 600, "#000a"),
                text("t", BODY[:40], 20, 150, 22, "#fff")],
    "a giant word that bleeds": [text("t", "JAZZ", -24, 100, 240, "#000", weight=900)],
    "a watermark": [text("w", "DRAFT", 40, 60, 130, "#000", opacity=0.1, rotation=-20), HELLO],
    "tone on tone": [text("w", "26", 20, 0, 400, "#f0f0f0"), HELLO],
    "declared decoration": [HELLO, text("w", "la la la la", -20, 300, 30, "#eee", role="decoration")],
    "a hidden fault": [HELLO, text("w", "{{Name}}", 60, 100, 30, "#eee"), ("set_visibility", {"layer": "w",
                                                                                             "visible": False})],
    "emoji and scripts": [text("t", "Hi 🎉 こんにちは مرحبا", 60, 100, 32, "#000")],
    "on a circle": [text("t", "Round and round we go", 100, 100, 28, "#000"), edit("text_on_path", radius=120)],
    "a code": [QR],
    "its own shadow, beside artwork": [text("s", "Hello", 64, 105, 90, "#888"), text("t", "Hello", 60, 100, 90, "#000"),
                                       shape("ellipse", "ring", 0, 0, 500, 400, "none", stroke="#000")],
    "warped": [text("t", "Hello there", 60, 200, 70, "#000"), edit("warp_layer", style="arc", bend=70)],
    "a photo inside the letters": [text("t", "Hello", 60, 100, 120, "#fff", weight=900),
                                   picture("p", "rocket.jpg", 0, 0, 600, 600),
                                   ("clip_to_shape", {"layer": "p", "shape": "t"})],
}  # fmt: skip


def made(bench, calls):
    if any(tool == "place_image" for tool, _ in calls):
        write_pictures(bench.work)
        Image.effect_noise((110, 110), 40).save(bench.work / "small.png")
    bench.new(600, 600).run(*calls)
    return bench


def found(bench, rule):
    return [finding for finding in bench.check_design()["findings"] if finding["rule"] == rule]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_and_its_fix_clears_it(bench, fault):
    rule, severity, calls = FAULTS[fault]
    (finding,) = found(made(bench, calls), rule)
    assert (finding["layer"], finding["severity"]) == ("t", severity)
    if fault in ("end on its own colour", "on a busy photo"):  # no colour would do, and a plate is another design
        assert "fix" not in finding
        return
    bench.batch(calls=[finding["fix"]])
    assert not found(bench, rule) and bench.check_design()["errors"] == 0


@pytest.mark.parametrize("design", SOUND)
def test_sound_work_has_no_error(bench, design):
    assert [f for f in made(bench, SOUND[design]).check_design()["findings"] if f["severity"] == "error"] == []


@pytest.mark.parametrize("backdrop", ["#fff", "linear-gradient(#fff, #fff)"])
def test_contrast_is_the_wcag_ratio_whether_computed_or_rendered(bench, backdrop):
    bench.new(600, 600, background=backdrop).add_text(text="Hello there", x=60, y=60, size=16, color="#999")
    assert "2.8:1" in found(bench, "contrast")[0]["message"]  # 1.05 / (0.3185 + 0.05)


def along(d):
    return [("add_path", {"name": "p", "d": d, "fill": "none"}), edit("text_on_path", path="p")]


CURVES = {
    "a shallow arch": [edit("text_on_path", radius=1560)],
    "a smile": [edit("text_on_path", radius=900, flip=True)],
    "a circle": [edit("text_on_path", radius=90)],
    "a level path": along("M60 300L540 300"),
    "an upright path": along("M300 60L300 540"),
    "a warp": [edit("warp_layer", style="arch", bend=60)],
    "a warped arch": [edit("text_on_path", radius=900), edit("warp_layer", style="flag", bend=60)],
}


@pytest.mark.parametrize("curve", CURVES)
def test_curved_text_has_the_contrast_of_its_letters(bench, curve):
    made(bench, [text("t", "BEER SALE", 160, 280, 50, "#000", weight=800), *CURVES[curve]])
    bench.add_rectangle(x=0, y=0, width=600, height=600, fill="#ffffff01")  # so that it is rendered
    assert bench.check_design()["errors"] == 0
    bench.format_span(layer="t", match="S", color="#bbb")
    assert "1.9:1" in found(bench, "contrast")[0]["message"]  # 1.05 / (0.497 + 0.05)


def test_warped_text_is_judged_where_the_warp_puts_it(bench):
    arch = edit("warp_layer", style="arch", bend=70)
    made(bench, [text("t", "GRAND OPENING", 90, 200, 50, "#000"), arch, text("u", "June", 260, 220, 30, "#000")])
    assert bench.check_design()["errors"] == 0
    bench.move_layer(layer="u", dy=-75)
    assert found(bench, "collision")
    bench.move_layer(layer="t", dy=-170)
    assert found(bench, "off-page")


def test_a_warped_ribbon_keeps_its_words(bench):
    made(bench, [shape("rectangle", "band", 90, 280, 420, 60, "#a11"), text("t", "Opening", 230, 290, 30, "#fff")])
    bench.group_layers(layers=["band", "t"], name="ribbon")
    bench.warp_layer(layer="ribbon", style="arch", bend=90)
    assert bench.check_design()["errors"] == 0
    bench.set_fill(layer="band", fill="#eee")
    assert found(bench, "contrast")


def test_a_white_logo_on_a_transparent_page_passes(bench):
    bench.new(600, 600, background="none").add_text(text="Hello", x=60, y=60, color="#fff")
    assert bench.check_design()["errors"] == 0


@pytest.mark.parametrize("words", ["Dear {{Name}}", "Lorem ipsum dolor", "Your text here", "On [date]"])
def test_placeholders(bench, words):
    assert found(made(bench, [text("t", words, 60, 60, 20, "#000")]), "placeholder")


def test_an_empty_page_is_named_and_can_be_deleted(bench):
    made(bench, [HELLO]).add_page(name="back")
    bench.add_rectangle(page="back", width="fill", height="fill", fill="linear-gradient(red, blue)")
    (finding,) = found(bench, "empty-page")
    assert finding["page"] == "back"
    bench.batch(calls=[finding["fix"]])
    assert bench.check_design() == {"findings": [], "errors": 0, "warnings": 0}


def test_a_patterned_page_is_not_empty(bench):
    made(bench, [HELLO]).add_page(name="back")
    bench.set_pattern_fill(page="back", pattern="checks", size=80)
    assert not found(bench, "empty-page")


def test_a_storys_safe_area(bench):
    bench.create_document(brief="A story", preset="instagram-story")
    bench.add_text(name="t", text="Hello", x=100, y=100, size=60)
    bench.batch(calls=[found(bench, "safe-area")[0]["fix"]])
    assert not found(bench, "safe-area") and bench.box("t").bottom > 290


def test_print_sizes_are_in_points(bench):
    bench.create_document(brief="A card", preset="business-card")
    bench.add_text(text="Small print", x="8mm", y="8mm", size="4pt")
    assert found(bench, "small-type")[0]["message"].startswith("4pt")


def test_words_that_a_thread_has_no_room_for(bench):
    made(bench, [text("t", BODY * 9, 40, 40, 20, "#000", width=200, height=100)])
    bench.add_text(name="u", text="", x=300, y=40, width=200, height=100)
    bench.thread_text(layers=["t", "u"])
    assert [finding["layer"] for finding in found(bench, "overflow")] == ["u"]


def test_replies_are_paged_with_errors_first_and_fixes_name_their_page(bench):
    made(bench, [text("t", "Hello there", 60, 100, 8, "#ddd")])
    bench.run(*[("duplicate_page", {"page": 1})] * 14)
    first = bench.check_design()
    rest = bench.check_design(offset=first["next"])
    assert (first["errors"], first["warnings"], "next" in rest) == (15, 15, False)
    assert [f["severity"] for f in first["findings"] + rest["findings"]] == ["error"] * 15 + ["warning"] * 15
    bench.batch(calls=[finding["fix"] for finding in first["findings"][:15]])
    assert bench.check_design()["errors"] == 0


def test_a_fault_in_a_component_is_found(bench):
    made(bench, [frame(width=300), inside(), edit("format_text", color="#eee")]).create_component(
        layers=["box"], name="card"
    )
    bench.batch(calls=[found(bench, "contrast")[0]["fix"]])
    assert not found(bench, "contrast")


def test_an_edit_behind_unchanged_text_is_noticed(bench):
    made(bench, [shape("ellipse", "disc", 0, 0, 400, 300, "#fd0"), HELLO])
    assert not found(bench, "contrast")
    bench.set_fill(layer="disc", fill="#111")
    assert found(bench, "contrast")


def test_an_instances_text_must_keep_out_of_the_margin(bench):
    bench.new(600, 600, margins=80).run(text("t", "Hello there", 30, 200, 24, "#000"))
    bench.create_component(layers=["t"], name="label")
    assert "margin" in [finding["rule"] for finding in bench.check_design()["findings"]]
