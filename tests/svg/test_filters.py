# ruff: noqa: E501 - markup reads best unbroken
import numpy as np
import pytest
from pypdf import PdfReader

from design_tools.document.filter_graph import FilterGraph
from design_tools.layout.pages import lay_out
from design_tools.render.page import render_page
from tests.svg.viewers import in_chromium, in_resvg, open_svg, share_unlike, svg

NOISE = '<feTurbulence type="fractalNoise" baseFrequency=".06" numOctaves="2" seed="3" result="n"/>'
ROUGH = f'{NOISE}<feDisplacementMap in="SourceGraphic" scale="14" xChannelSelector="R" yChannelSelector="G"/>'
BUMP = '<feGaussianBlur in="SourceAlpha" stdDeviation="5"/>'
ATOP = '<feComposite in2="SourceGraphic" operator="atop"/>'
# fmt: off
FILTERS = [
    ROUGH,
    f'{NOISE}<feDiffuseLighting surfaceScale="4" lighting-color="#fdb"><feDistantLight azimuth="235" elevation="50"/></feDiffuseLighting><feComposite in2="SourceGraphic" operator="arithmetic" k1="1.2" k3=".1"/>',
    f'{BUMP}<feSpecularLighting surfaceScale="9" specularExponent="12"><fePointLight x="0" y="0" z="70"/></feSpecularLighting>{ATOP}',
    f'{BUMP}<feDiffuseLighting><feSpotLight x="20" y="10" z="50" pointsAtX="50" pointsAtY="50" limitingConeAngle="28"/></feDiffuseLighting>{ATOP}',
    '<feMorphology in="SourceAlpha" operator="dilate" radius="5 2" result="m"/><feFlood flood-color="gold" flood-opacity=".7"/><feComposite in2="m" operator="in"/><feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>',
    '<feColorMatrix type="hueRotate" values="120"/><feComponentTransfer><feFuncR type="discrete" tableValues="0 1"/><feFuncG type="gamma" exponent=".5"/><feFuncB type="table" tableValues="1 0"/></feComponentTransfer>',
    '<feOffset dx="15" dy="10"/><feBlend in2="SourceGraphic" mode="screen"/>',
    '<feOffset x="20" y="20" width="25" height="20"/><feTile/>',
    '<feConvolveMatrix order="9 1" kernelMatrix="1 0 0 0 0 0 0 0 0" preserveAlpha="true"/><feGaussianBlur stdDeviation="4 0"/>',
    '<feDropShadow dx="14" dy="14" stdDeviation="3" flood-color="teal"/>',
    '<feImage href="#dot"/><feComposite in="SourceGraphic" operator="xor"/>',
    '<feColorMatrix values="1 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 -1 1" color-interpolation-filters="sRGB"/>',
]
FUNCTIONS = ["sepia(.8) contrast(1.6)", "invert(90%) hue-rotate(.2turn) opacity(.6)", "grayscale(1) drop-shadow(5px 5px 0 red) blur(1px)"]
# fmt: on
ART = '<rect x="20" y="20" width="60" height="60" fill="#d42"/><circle cx="55" cy="50" r="16" fill="#26c"/>'
CELLS = [*(f"url(#f{n})" for n in range(len(FILTERS))), *FUNCTIONS]
POSES = ["", "rotate(25 50 50) translate(10 10) scale(.8)"]
SHEET = svg(
    '<defs><circle id="dot" cx="20" cy="20" r="18" fill="green"/>'
    + "".join(f'<filter id="f{n}">{steps}</filter>' for n, steps in enumerate(FILTERS))
    + "</defs>"
    + "".join(
        f'<g transform="translate({100 * n} {100 * row}) {pose}" style="filter:{look}">{ART}</g>'
        for n, look in enumerate(CELLS)
        for row, pose in enumerate(POSES)
    ),
    f'width="{100 * len(CELLS)}" height="200"',
)


def filtered(steps, art=f'<g id="it" filter="url(#f)">{ART}</g>', region=""):
    return svg(f'<filter id="f" {region}>{steps}</filter>{art}', 'width="100" height="100"')


def unlike_cells(one, other):
    cells = ((n, row, np.s_[100 * row : 100 * row + 100, 100 * n : 100 * n + 100]) for n in range(len(CELLS)) for row in (0, 1))  # fmt: skip
    return [(CELLS[n], row) for n, row, cell in cells if share_unlike(one[cell], other[cell]) > 0.02]


def test_every_primitive_is_live_looks_as_in_chromium_and_is_written_back(bench):
    assert "flattened" not in open_svg(bench, SHEET)
    ours = bench.pixels()
    assert not bench.export(path="out.svg").get("notes")
    written = (bench.work / "out.svg").read_text(encoding="utf-8")
    assert "<image" not in written
    both = f'<body style="margin:0">{SHEET}<div style="position:absolute;top:200px">{written[written.index("<svg") :]}</div>'
    (bench.work / "both.html").write_text(both, encoding="utf-8")
    theirs = in_chromium(bench.work / "both.html", ours.shape[1], 400)
    assert unlike_cells(ours, theirs[:200]) == unlike_cells(ours, theirs[200:]) == []
    bench.open_document(path="out.svg", brief="Again")
    assert unlike_cells(ours, bench.pixels()) == []


@pytest.mark.parametrize("steps", FILTERS[:3])
def test_a_larger_picture_and_a_part_of_it_show_the_same_texture(bench, steps):
    open_svg(bench, filtered(steps))
    small, large = bench.pixels(), bench.pixels(width=300)
    assert share_unlike(small, large[1::3, 1::3]) < 0.01
    page = lay_out(bench.document, bench.document.pages[0])
    part = render_page(page, 3, page.page.trim_box._replace(x=40, y=10, width=30, height=30))
    assert np.abs(part.astype(int) - render_page(page, 3)[30:120, 120:210]).max() <= 8


def test_text_under_a_filter_can_be_rewritten_and_the_region_follows_it(bench):
    text = '<text id="it" x="5" y="50" font-family="Poppins" font-size="20" filter="url(#f)">Hi</text>'
    open_svg(bench, filtered(ROUGH.replace("14", "3"), text))
    bench.set_text(layer="it", text="Highland")
    assert isinstance(bench.layer("it").filters[0], FilterGraph)
    assert bench.pixels()[:, 80:, 3].max() > 200
    bench.export(path="out.pdf")
    page = PdfReader(bench.work / "out.pdf").pages[0]
    assert len(page.images) == 1
    assert "Highland" in page.extract_text()


def test_numbers_and_colours_are_read_and_changed_by_their_svg_names(bench):
    lit = '<feFlood flood-color="red" flood-opacity=".5"/><feDiffuseLighting><feDistantLight elevation="90"/></feDiffuseLighting>'
    bench.new(50, 50, background="none").add_rectangle(name="it", x=10, y=10, width=20, height=20)
    bench.add_svg_filter(layer="it", filter=f'<filter color-interpolation-filters="sRGB">{lit}</filter>')
    shown = bench.describe_layer(layer="it")["filters"][0]["FilterGraph"]
    assert (shown["1 FeFlood"]["flood_color"], shown["2 FeDiffuseLighting"]["inputs"]) == ("#ff000080", [1])
    bench.edit_svg_filter(layer="it", primitive=2, settings={"lighting-color": "#00c800", "light.elevation": 30})
    pixels = bench.pixels()
    assert (pixels[9, 9].tolist(), pixels[7, 7, 3]) == ([0, 100, 0, 255], 0)
    for settings, cause in [({"surfacescal": 1}, "'surfaceScale'"), ({"light.azimuth": "left"}, "not a number")]:
        assert cause in bench.refusal("edit_svg_filter", layer="it", primitive=2, settings=settings)
    assert "only 2" in bench.refusal("edit_svg_filter", layer="it", primitive=3, settings={"x": 1})
    bench.remove_effect(layer="it", effect="svg_filter")
    assert bench.pixels()[9, 9, 3] == 0


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("<feGausianBlur/>", "'feGaussianBlur'"),
        ('<feOffset in="SourceGrafic"/>', "'SourceGraphic'"),
        ('<feGaussianBlur stdDeviation="-2"/>', "not below 0"),
        ("blurry", "neither"),
        ("<filter/>", "nothing"),
    ],
)
def test_a_typed_filter_with_a_slip_is_refused(bench, typed, cause):
    bench.new().add_rectangle(name="it", width=20, height=20)
    assert cause in bench.refusal("add_svg_filter", layer="it", filter=typed)


def test_a_filter_that_costs_too_much_is_refused_before_it_is_drawn(bench):
    def lights(count):
        return NOISE + "<feSpecularLighting><feDistantLight/></feSpecularLighting>" * count

    sheet = '<rect width="100" height="100" filter="url(#f)"/>'
    for name, count, cause in (("many", 200, "primitives"), ("slow", 150, "pixel passes")):
        (bench.work / f"{name}.svg").write_text(filtered(lights(count), sheet), encoding="utf-8")
        assert cause in bench.refusal("open_document", path=f"{name}.svg", brief="Edit this")
    open_svg(bench, filtered(lights(20), sheet))
    assert "pixel passes" in bench.refusal("export", path="huge.png", width=5000)


def test_a_dark_colour_is_not_banded_by_a_filter_that_only_lays_it_on_top(bench):
    glow = '<feGaussianBlur stdDeviation="3"/><feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>'
    open_svg(bench, filtered(glow, '<rect x="20" y="20" width="60" height="60" fill="#0a0512" filter="url(#f)"/>'))
    assert bench.pixels()[50, 50].tolist() == [10, 5, 18, 255]


DRAWN = {
    "late first stop": '<radialGradient id="g"><stop offset=".5" stop-color="#fff"/><stop offset="1"/></radialGradient><rect width="100" height="100" fill="url(#g)"/>',
    "path length": '<circle cx="50" cy="50" r="35" fill="none" stroke="#000" stroke-width="16" pathLength="100" stroke-dasharray="30 70" stroke-dashoffset="25"/>',
    "soft mask": '<filter id="b" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="6"/></filter><mask id="m"><rect width="100" height="100" fill="#fff"/><circle cx="50" cy="50" r="25" filter="url(#b)"/><rect width="30" height="20" opacity=".5"/></mask><rect width="100" height="100" mask="url(#m)"/>',
    "cut blur": '<filter id="c" x="0" y="0" width="1" height="1"><feGaussianBlur stdDeviation="9"/></filter><rect x="10" y="10" width="80" height="80" filter="url(#c)"/>',
    "fading mask": '<linearGradient id="l"><stop stop-color="#fff"/><stop offset="1"/></linearGradient><mask id="n"><rect width="100" height="100" fill="url(#l)"/><path d="M0 50H99" fill="none" stroke="#000" stroke-width="9"/></mask><rect width="100" height="100" mask="url(#n)"/>',
    "faded tile": '<pattern id="p" width="20" height="20" patternUnits="userSpaceOnUse"><g opacity=".5"><rect width="8" height="8"/><rect x="10" y="10" width="8" height="8"/></g></pattern><rect width="100" height="100" fill="url(#p)"/>',
    "overlapping tile": '<pattern id="q" width="20" height="20" patternUnits="userSpaceOnUse"><g opacity=".5"><rect width="14" height="14"/><rect x="4" y="4" width="14" height="14"/></g></pattern><rect width="100" height="100" fill="url(#q)"/>',
}  # fmt: skip


def test_what_models_draw_with_stays_live_and_looks_as_in_chromium(bench):
    cells = (f'<g transform="translate({100 * n})">{body}</g>' for n, body in enumerate(DRAWN.values()))
    assert "flattened" not in open_svg(bench, svg("".join(cells), f'width="{100 * len(DRAWN)}" height="100"'))
    pair = bench.pixels(), in_chromium(bench.work / "art.svg", 100 * len(DRAWN), 100)
    for name, *both in zip(DRAWN, *(np.hsplit(one, len(DRAWN)) for one in pair), strict=True):
        assert share_unlike(*both) < 0.01, name


def ink_of(bench):
    rows, columns = np.nonzero(bench.pixels()[..., 3])
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_text_on_paths_is_live_shifted_by_dy_and_ends_with_its_path(bench):
    paths = '<defs><path id="a" d="M10 40H190"/><path id="b" d="M10 150H60"/></defs><text font-family="Poppins" font-size="20"'
    reply = open_svg(bench, svg(f'{paths} dy="15"><textPath href="#a">HH</textPath></text>'))
    assert ("flattened" in reply, ink_of(bench)[3]) == (False, 55)
    open_svg(bench, svg(f'{paths}><textPath href="#a">H</textPath><textPath href="#b">HHHHHHHH</textPath></text>'))
    assert [layer["text"].strip() for layer in bench.find_layers(type="text")["layers"]] == ["H", "HHHHHHHH"]
    assert 55 < ink_of(bench)[2] < 68


def test_letters_stretched_to_a_length_stay_text(bench):
    words = '<text id="it" x="100" y="60" text-anchor="middle" font-family="Poppins" font-size="20" textLength="160" lengthAdjust="spacingAndGlyphs">TAT</text>'
    open_svg(bench, svg(words))
    left, top, right, bottom = ink_of(bench)
    assert (bench.layer("it").text, bottom - top) == ("TAT", 14)
    assert 20 <= left < 26
    assert 174 < right <= 180


def test_a_ring_of_words_and_bullets_is_spaced_to_its_length_and_stays_text(bench):
    words = '<text id="it" font-family="Poppins" font-size="20"><textPath href="#a" textLength="180">H • É • H</textPath></text>'
    assert "flattened" not in open_svg(bench, svg(f'<defs><path id="a" d="M10 40H195"/></defs>{words}'))
    assert (bench.layer("it").text, ink_of(bench)[2]) == ("H • É • H", pytest.approx(189, abs=1))


def test_a_narrow_spotlight_is_at_full_strength_up_to_the_edge_of_its_cone(bench):
    light = '<feSpotLight x="50" y="50" z="300" pointsAtX="50" pointsAtY="50" limitingConeAngle="4"/>'
    open_svg(bench, filtered(f"<feDiffuseLighting>{light}</feDiffuseLighting>"))
    row = bench.pixels()[50]  # the beam's radius is 299 tan 4°, or 20.9
    assert row[30:70].min() > 250
    assert row[72].tolist() == row[27].tolist() == [0, 0, 0, 255]


def test_a_filter_that_shows_its_own_element_is_ignored(bench):
    open_svg(bench, filtered('<feImage href="#it"/>'))
    assert ink_of(bench) == (20, 20, 80, 80)


def down_a_path(attributes, defs=""):
    words = f'<text id="it" font-family="Poppins" font-size="40" {attributes}><textPath href="#a">HHH</textPath></text>'
    return svg(f'<defs><path id="a" d="M100 10V190"/>{defs}</defs>{words}')


def test_an_underline_turns_with_text_on_a_path(bench):
    assert "flattened" not in open_svg(bench, down_a_path('text-decoration="underline" letter-spacing="6"'))
    left = ink_of(bench)[0]
    assert left < 99
    assert bench.pixels()[11:100, left + 1, 3].min() > 100


def test_hidden_text_on_a_path_is_hidden(bench):
    open_svg(bench, down_a_path('visibility="hidden"'))
    assert not bench.layer("it").visible


def test_a_gradient_spans_the_text_on_a_path(bench):
    fade = '<linearGradient id="g" x2="0" y2="1"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>'
    open_svg(bench, down_a_path('fill="url(#g)"', fade))
    _, top, _, bottom = ink_of(bench)
    assert bench.pixels()[[top + 1, bottom - 2], 110, 2].tolist() == pytest.approx([12, 243], abs=12)


def test_letters_lie_on_a_curve_where_resvg_puts_them_when_it_measures_finely(bench):
    body = '<path id="a" d="M20 100C35 135 85 135 100 100S165 65 180 100" fill="none"/><text font-family="Poppins" font-size="22"><textPath href="#a">Blue Hour Club</textPath></text>'
    open_svg(bench, markup := svg(body, 'width="1600" height="1600" viewBox="0 0 200 200"'))
    assert share_unlike(bench.pixels(), in_resvg(markup)) < 0.001


def test_spaced_letters_that_could_be_a_ligature_get_no_word_spacing(bench):
    bench.new(900, 200).add_text(text="fine office fit", font="Lora", size=90, letter_spacing=0.01)
    bench.export(path="out.svg")
    assert "word-spacing" not in (bench.work / "out.svg").read_text()
