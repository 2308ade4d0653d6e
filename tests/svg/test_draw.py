import re

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from design_tools.document.geometry import Box, union

RED, BLUE, GREEN, WHITE = [255, 0, 0], [0, 0, 255], [0, 128, 0], [255, 255, 255]
SCENE = """<svg viewBox="0 0 100 100">
<rect id="sky" width="100" height="100" fill="blue"/>
<g id="town" transform="translate(50 50)"><rect id="house" width="20" height="20" fill="red"/></g>
<text id="title" x="10" y="30" font-size="20" font-weight="700" fill="#fff">Hill</text>
</svg>"""


def colour(bench, x, y):
    return bench.pixels()[y, x, :3].tolist()


def names(layer):
    return [child.name for child in layer.children]


def test_a_drawing_fills_the_page_and_its_reply_is_a_look(bench):
    reply = bench.new().draw(svg=SCENE, name="art")
    assert bench.box("house") == (100, 100, 40, 40) and bench.layer("title").style.size == 40
    assert bench.pictures[0].size[0] == bench.pictures[0].size[1] and reply["findings"] == []
    rows, columns = np.nonzero(bench.pixels()[..., 1] > 64)
    drawn = [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
    assert reply["ink"]["title"] == pytest.approx(drawn, abs=1.5)
    assert reply["ink_in_viewbox"]["title"] == pytest.approx(np.divide(drawn, 2), abs=1)
    faint = bench.draw(svg=SCENE.replace("#fff", "#00e"), name="art")
    assert [(one["rule"], one["layer"]) for one in faint["findings"]] == [("contrast", "title")]


def test_a_placed_drawing_is_cut_to_its_box_and_replaced_where_it_now_is(bench):
    bench.new().draw(
        svg='<svg viewBox="0 0 10 10"><rect x="5" width="50" height="10" fill="red"/></svg>',
        name="tile",
        x=20,
        y=20,
        width=40,
    )
    assert [colour(bench, x, 30) for x in (30, 50, 70)] == [WHITE, RED, WHITE]
    bench.run(
        ("add_text", {"name": "caption", "text": "A", "below": "tile"}),
        ("move_layer", {"layer": "tile", "dx": 60}),
        ("scale_layer", {"layer": "tile", "factor": 2, "origin": "top left"}),
    )
    bench.draw(svg='<svg viewBox="0 0 10 10"><rect id="all" width="10" height="10"/></svg>', name="tile")
    assert bench.box("all") == (80, 20, 80, 80) and bench.box("caption").y == 100
    assert names(bench.document.pages[0]) == ["tile", "caption"]
    bench.draw(svg='<rect id="dot" x="5" y="5" width="5" height="5"/>', name="tile", patch=True)
    assert bench.box("dot") == (120, 60, 40, 40)


def test_a_patch_replaces_adds_and_removes_parts_and_leaves_the_rest(bench):
    bench.new().draw(svg=SCENE, name="art")
    bench.run(("set_fill", {"layer": "sky", "fill": "green"}), ("move_layer", {"layer": "town", "dx": 30}))
    before = bench.layer("house").id
    parts = '<g fill="red"><rect id="house" y="80" width="10" height="10"/><circle id="sun" cx="90" cy="10" r="5"/></g>'
    bench.draw(svg=parts + '<g id="title"/>', patch=True)
    assert names(bench.layer("art")) == ["sky", "town", "sun"] and bench.layer("town").children[0].id == before
    assert bench.box("house") == (0, 160, 20, 20)
    assert [colour(bench, *at) for at in ((10, 170), (180, 20), (150, 120))] == [RED, RED, GREEN]


def test_text_wraps_breaks_and_shrinks_about_its_first_baseline(bench):
    reply = bench.new(400, 300).draw(
        svg='<text id="fit" x="200" y="80" text-anchor="middle" font-size="200" inline-size="300" data-max-lines="1" '
        'data-role="headline">HALF TIME</text><text id="body" x="20" y="150" font-size="20" style="inline-size:120px">'
        'Fish & chips,&nbsp;peas<br/>Tea<tspan x="20" dy="30">Cake</tspan></text>'
    )
    x, y, width, height = reply["ink"]["fit"]
    assert 280 < width <= 300 and x + width / 2 == pytest.approx(200, abs=3) and y + height == pytest.approx(80, abs=1)
    assert bench.layer("fit").role == "headline" and bench.layer("body").text == "Fish & chips,\xa0peas\nTea\nCake"
    assert np.diff([line.baseline for line in bench.placed("body").placed.text.lines]) == pytest.approx([30] * 3)


@pytest.mark.parametrize("adjust", ["spacing", "spacingAndGlyphs"])
def test_text_of_a_given_length_stays_live(bench, adjust):
    length = f'textLength="170" lengthAdjust="{adjust}"'
    svg = f'<text id="t" x="190" y="90" font-size="30" text-anchor="end" {length}>CAFÉ</text>'
    x, _, width, _ = bench.new().draw(svg=svg)["ink"]["t"]
    assert bench.layer("t").text == "CAFÉ" and (x, x + width) == pytest.approx((20, 190), abs=6)


def test_other_sizes_follow_a_drawing_that_is_replaced(bench):
    bench.new().draw(svg=SCENE, name="art")
    bench.adapt_to_sizes(sizes=["300x200"])
    bench.draw(svg=SCENE.replace("Hill", "Dale"), name="art")
    assert [layer["text"] for layer in bench.find_layers(type="text")["layers"]] == ["Dale", "Dale"]


@pytest.mark.parametrize("view", ["0 0 400 400", "-10 -20 100 100"])
def test_what_is_read_back_draws_the_same_and_text_still_fits(bench, view):
    Image.new("RGB", (40, 40), "green").save(bench.work / "leaf.png")
    bench.new(400, 400).draw(
        name="art",
        svg=f"""<svg viewBox="{view}"><linearGradient id="g"><stop stop-color="red"/><stop offset="1"/></linearGradient>
        <circle id="sun" cx="20" cy="0" r="9" fill="url(#g)"/>
        <clipPath id="c"><circle cx="60" cy="5" r="12"/></clipPath>
        <g id="inset" clip-path="url(#c)"><image id="leaf" href="leaf.png" x="50" y="-5" width="30"/></g>
        <text id="title" x="40" y="50" font-family="Fraunces" font-size="40" letter-spacing="1" text-anchor="middle"
        inline-size="90" data-max-lines="1">Harvest fair</text></svg>""",
    )
    before, svg = bench.pixels(), bench.read_svg(layer="art")["svg"]
    assert len(svg) < 1_500 and "base64" not in svg and "opsz" not in svg
    bench.draw(svg=svg, name="art")
    assert (abs(bench.pixels() - before).max(2) > 40).sum() < 20
    width = bench.box("title").width
    reply = bench.draw(svg=bench.read_svg(layer="title")["svg"].replace("fair", "fair day"), patch=True)
    assert bench.layer("title").text == "Harvest fair day" and 0.9 * width < reply["ink"]["title"][2] <= width + 1


def test_it_can_use_the_documents_pictures_layers_and_swatches(bench):
    Image.new("RGB", (40, 40), "green").save(bench.work / "leaf.png")
    bench.new().run(
        ("place_image", {"name": "photo", "path": "leaf.png", "x": 0, "y": 0, "width": 20}),
        ("define_swatch", {"name": "ember", "color": "red"}),
    )
    (bench.work / "leaf.png").unlink()
    bench.draw(
        svg='<image href="layer:photo" x="50" width="30"/><use id="twin" href="layer:photo" y="100"/>'
        '<rect x="100" y="100" width="9" height="9" fill="var(--ember)"/>'
    )
    assert colour(bench, 75, 25) == GREEN and bench.box("twin") == (0, 100, 20, 20) and colour(bench, 104, 104) == RED
    bench.draw(svg='<use id="same" href="layer:photo"/>', x=30, y=40)
    assert bench.box("same") == bench.box("photo")
    bench.define_swatch(name="ember", color="blue")
    assert colour(bench, 104, 104) == BLUE


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("<g><rect/></svg>", "<g> from line 3 is still open"),
        ("<rect x=1/>", "near '<rect x=1/>"),
        ("<rectangle/>", "no SVG element 'rectangle'"),
        ('<rect fill="url(#glo)"/><linearGradient id="glow"/>', "did you mean 'glow'"),
        ('<image href="https://example.com/a.png"/>', "never fetched"),
        ('<image href="../home/documents.db"/>', "outside the workspace"),
        ('<image href="gone.png"/>', "no file"),
        ('<use href="other.svg#a"/>', "outside the drawing"),
        ('<rect style="fill:url(other.svg#a)"/>', "outside the drawing"),
        ('<use href="layer:nope"/>', "no layer 'nope'"),
        ('<text data-max-lines="1">A</text>', "inline-size"),
    ],
)
def test_an_error_names_the_line_and_the_cause(bench, line, cause):
    error = bench.new().refusal("draw", svg=f'\n<svg viewBox="0 0 9 9">\n{line}\n</svg>')
    assert error.startswith("line 3") and cause in error


def test_what_a_browser_passes_over_is_drawn_and_noted(bench):
    notes = bench.new().draw(svg='<rect width="9" height="9" fill="gren"/>\n<path d="M0 0L9 9L5" stroke="red"/>')[
        "notes"
    ]
    assert [re.match(r"line \d, <\w+>", note)[0] for note in notes] == ["line 1, <rect>", "line 2, <path>"]


def test_a_drawings_ids_yield_to_the_callers_names_and_boxes_say_when_they_are_cut(bench):
    dots = "".join(f'<circle cx="{n}" r="1"/>' for n in range(30))
    reply = bench.new().run(
        ("draw", {"name": "art", "svg": dots + '<rect id="title" width="5" height="5"/><text y="90">Hi</text>'}),
        ("add_frame", {"name": "card", "x": 50, "y": 50}),
        ("add_text", {"name": "title", "text": "Mine", "parent": "card"}),
        ("format_text", {"layer": "title", "size": 20}),
    )
    assert bench.layer("title").text == "Mine" and bench.box("art/title") == (0, 0, 5, 5)
    assert list(reply["boxes"]) == ["art", "card", "Hi", "title", "page 1/art/title"] and reply["more_boxes"] == 30
    bench.draw(svg='<rect width="9" height="9"/>', name="Hi")
    assert bench.layer("art/Hi").text == "Hi"
    assert "not a drawing" in bench.refusal("draw", svg=SCENE, name="card")


def test_a_drawn_design_is_branded_merged_and_printed(bench):
    bench.new("90mm", "50mm", bleed="3mm").draw(
        name="card",
        svg='<svg viewBox="0 0 90 50"><rect id="ground" width="90" height="50" fill="#d8452a"/><text id="guest" x="45" '
        'y="28" font-size="12" fill="#fff" text-anchor="middle" inline-size="70" data-max-lines="1">'
        "{{Name}}</text></svg>",
    )
    bench.save_brand_kit(name="Kit", colors={"wine": "#a01c24"}, heading_font="Lora", body_font="Lora")
    bench.apply_brand_kit(name="Kit")
    assert (bench.layer("ground").fill.hex, bench.layer("guest").style.font) == ("#a01c24", "Lora")
    bench.merge_data(csv="Name\nAl\nWilhelmina Featherstone")
    assert bench.check_design()["errors"] == 0 and bench.preflight()["errors"] == 0
    pages = pypdfium2.PdfDocument(bench.export(path="cards.pdf", profile="print")["path"])
    assert [page.get_textpage().get_text_range().strip() for page in pages] == ["Al", "Wilhelmina Featherstone"]
    corner = pages[1].render().to_pil().convert("RGB").getpixel((1, 1))
    assert corner == pytest.approx((160, 28, 36), abs=25), "the ground runs on into the bleed"


def test_paths_take_caps_and_joins_and_text_takes_axes(bench):
    for cap, reach in (("butt", WHITE), ("square", RED)):
        bench.new().add_path(d="M50 50H150V150", stroke="red", stroke_width=20, cap=cap, join="miter")
        assert colour(bench, 42, 42) == reach and colour(bench, 158, 42) == RED
    for name, axes in (("wide", {"wdth": 125}), ("narrow", {"width": 62})):
        bench.add_text(name=name, text="Hill", font="Archivo", axes=axes)
    assert bench.box("wide").width > 1.5 * bench.box("narrow").width


@pytest.mark.parametrize("height", ["1.5", "150%", "30px"])
def test_a_break_starts_a_line_in_text_that_does_not_wrap(bench, height):
    text = '<text id="t" x="100" y="40" font-size="20" text-anchor="middle" line-height="{}">HH<br/><br/>{}</text>'
    drawn = bench.new(200, 200).draw(svg=text.format(height, "<tspan>HH</tspan>"), look=False)
    left, top, width, tall = map(float, np.ravel(union(Box(*box) for box in drawn["ink"].values())))
    assert (left + width / 2, top + tall) == pytest.approx((100, 100), abs=1) and width < 32
