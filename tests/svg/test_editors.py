# ruff: noqa: E501 - markup reads best unbroken
"""Files as draw.io, Mermaid, Figma and Inkscape write them."""

import numpy as np
import pytest

from design_tools.document.layers import Text, descendants
from tests.svg.viewers import open_svg, svg

HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
INKSCAPE = (
    'xmlns:i="http://www.inkscape.org/namespaces/inkscape" xmlns:s="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"'
)
COPY = "Live jazz by the river, every Friday until late."
GREEN, RED, BLUE = "#008000", "#ff0000", "#0000ff"
FILLS = {
    'fill="green" style="fill:light-dark(blue, red)"': BLUE,
    'style="color-scheme:dark;fill:light-dark(blue, red)"': RED,
    'fill="green" style="fill:brand(3)"': GREEN,
    'style="fill:green;fill:rgb(from red r g b)"': GREEN,
    'fill="nonsense"': BLUE,
    'style="fill:var(--none, light-dark(rgb(0, 128, 0), var(--dark, #121212)))"': GREEN,
    'style="--a:var(--b);--b:red;fill:var(--a)"': RED,
    'fill="green" style="fill:var(--none)"': BLUE,
    'style="--a:var(--a);fill:var(--a, green)"': GREEN,
    'style="fill:color-mix(in srgb, red 20%, blue)"': "#3300cc",
    'style="fill:initial"': "#000000",
    'style="fill:Canvas"': "#ffffff",
    'class="themed"': GREEN,
}


def texts(bench):
    return [layer for layer in descendants(bench.document.pages[0].children) if isinstance(layer, Text)]


def lines_of(bench, layer):
    """Each line's words, left and right edge, and baseline, on the page."""
    here = bench.placed(layer.name)
    x, y = here.matrix.e, here.matrix.f
    return [(one.text.strip(), one.box.x + x, one.box.right + x, one.baseline + y) for one in here.placed.text.lines]


def drawio(label, place="width:118px;padding-top:60px;margin-left:21px", look="white-space:normal"):
    return (
        '<switch><foreignObject style="overflow:visible;text-align:left" width="100%" height="100%" '
        f'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"><div {HTML} style="display:flex;'
        f'align-items:unsafe center;justify-content:unsafe center;height:1px;{place}"><div style="font-size:0;'
        'text-align:center"><div style="display:inline-block;font-size:12px;font-family:Poppins;line-height:1.5;'
        f'color:light-dark(#f00, #fff);{look}">{label}</div></div></div></foreignObject><text y="9">cut...</text></switch>'
    )


def test_css_values_are_computed_or_fall_back_as_in_a_browser(bench):
    sheet = "<style>@media screen{.themed{fill:green}}@media (prefers-color-scheme: dark){.themed{fill:red}}</style>"
    shapes = "".join(f'<rect id="r{at}" width="9" height="9" {given}/>' for at, given in enumerate(FILLS))
    edge = '<rect id="edge" width="9" height="9" stroke="red" opacity=".5" style="stroke-width:calc((1px + .1rem)*3);opacity:faint"/>'
    reply = open_svg(bench, svg(f'{sheet}<g fill="blue">{shapes}{edge}</g>', 'width="9" height="9" font-size="10"'))
    assert {given: bench.layer(f"r{at}").fill.hex for at, given in enumerate(FILLS)} == FILLS
    assert (bench.layer("edge").stroke.width, bench.layer("edge").opacity) == (6, 0.5)
    assert "brand(3)" in str(reply["notes"])


def test_variables_that_multiply_are_given_up(bench):
    chain = "".join(f"--v{n}:" + f"var(--v{n + 1},a) " * 9 + ";" for n in range(40))
    open_svg(bench, svg(f'<g fill="blue"><rect id="it" width="9" height="9" style="{chain}fill:var(--v0)"/></g>'))
    assert bench.layer("it").fill.hex == BLUE


def test_a_drawio_label_wraps_in_the_middle_of_its_shape(bench):
    reply = open_svg(bench, svg(drawio(f"<b>Tonight</b><div>{COPY}</div>")))
    (label,) = texts(bench)
    assert (label.text, label.style.fill.hex, label.spans[0].style.weight) == (f"Tonight\n{COPY}", RED, 700)
    assert label.width == pytest.approx(118, abs=0.1) and "notes" not in reply
    lines = lines_of(bench, label)
    assert len(lines) == 4 and [(left + right) / 2 for _, left, right, _ in lines] == pytest.approx([80] * 4, abs=0.1)
    assert bench.box(label.name).center[1] == pytest.approx(60.5, abs=1)


def test_a_word_wider_than_its_label_stays_whole_and_centred(bench):
    open_svg(bench, svg(drawio("Extraordinarily", "width:20px;padding-top:60px;margin-left:90px")))
    ((words, left, right, _),) = lines_of(bench, texts(bench)[0])
    assert words == "Extraordinarily" and (left + right) / 2 == pytest.approx(100, abs=0.1)


def test_a_mermaid_label_keeps_its_ground_and_its_centre_in_another_font(bench):
    sheet = "<style>#m{font-family:Poppins;font-size:16px}#m p{margin:0}#m .edge p{background-color:#00f}#m span{fill:red;color:green}</style>"
    label = (
        f'<g transform="translate(50 40)"><foreignObject width="100" height="24"><div {HTML} style="display:table-cell;'
        'white-space:nowrap;line-height:1.5;text-align:center"><span class="edge"><p>paid in full</p></span></div></foreignObject></g>'
    )
    open_svg(bench, svg(sheet + label, 'id="m" width="200" height="200"'))
    (text,) = texts(bench)
    assert (text.text, text.style.fill.hex, bench.layer("rectangle").fill.hex) == ("paid in full", GREEN, BLUE)
    assert bench.box("rectangle").center == pytest.approx((100, 52), abs=0.1)
    assert bench.box(text.name).center == pytest.approx((100, 52), abs=1)


def test_a_label_shows_in_a_group_that_is_flattened(bench):
    intricate = f'<clipPath id="c"><rect width="200" height="200"/><path d="M0 0{"h1v1h-1v-1" * 5001}"/></clipPath>'
    body = f'<g transform="scale(1.2)"><rect width="160" height="160" fill-opacity="0"/>{drawio("<b>Parcel</b>")}</g>'
    open_svg(bench, svg(body))
    live = bench.pixels()
    assert open_svg(bench, svg(f'{intricate}<g clip-path="url(#c)">{body}</g>'))["flattened"]
    flat = bench.pixels()
    assert np.ravel([(at.min(), at.max()) for at in np.nonzero(flat[..., 3] > 99)]) == pytest.approx(
        np.ravel([(at.min(), at.max()) for at in np.nonzero(live[..., 3] > 99)]), abs=1
    )


def test_figma_s_angular_gradient_is_a_gradient(bench):
    fill = "conic-gradient(from 90deg,rgba(255, 0, 0, 1) 0deg,rgba(255, 0, 0, 1) 90deg,rgba(0, 0, 255, 1) 90deg,rgba(0, 0, 255, 1) 360deg)"
    body = (
        '<g clip-path="url(#c)"><g transform="matrix(0 .08 -.08 0 100 100)"><foreignObject x="-1000" y="-1000" width="2000" height="2000">'
        f'<div {HTML} style="background:{fill};height:100%;width:100%;opacity:1"/></foreignObject></g></g><clipPath id="c"><circle cx="100" cy="100" r="80"/></clipPath>'
    )
    assert "flattened" not in open_svg(bench, svg(body))
    pixels = bench.pixels()
    assert [pixels[y, x].tolist() for x, y in ((70, 130), (130, 130))] == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert pixels[25, 25, 3] == 0


def test_figma_s_background_blur_frosts_only_its_shape(bench):
    body = (
        '<rect width="200" height="200" fill="#fff"/><rect width="100" height="200"/><foreignObject x="30" y="30" width="140" height="140">'
        f'<div {HTML} style="backdrop-filter:blur(10px);clip-path:url(#c);height:100%;width:100%"/></foreignObject>'
        '<clipPath id="c" transform="translate(-30 -30)"><rect x="50" y="50" width="100" height="100"/></clipPath>'
    )
    open_svg(bench, svg(body))
    pixels = bench.pixels()[..., 0]
    assert pixels[55, 110] == pytest.approx(0.85 * 255, abs=6) and pixels[45, 110] == 255


@pytest.mark.parametrize(
    "pages",
    [
        '<s:namedview><i:page width="100" height="50" i:label="Front"/><i:page x="110" width="60" height="80" bleed="3"/></s:namedview>',
        '<s:namedview/><defs><view viewBox="0 0 100 50" i:label="Front"/><view viewBox="110 0 60 80" i:bleed="3"/></defs>',
    ],
)
def test_inkscape_s_pages_each_get_their_own_layers(bench, pages):
    art = '<rect id="a" width="9" height="9"/><rect id="b" x="120" y="5" width="9" height="9"/><rect id="both" x="90" width="30" height="9"/>'
    open_svg(
        bench, svg(f'{pages}<g i:label="Art">{art}</g>', f'{INKSCAPE} width="200" height="100" viewBox="0 0 100 50"')
    )
    pages = bench.document.pages
    assert [(page.name, page.width, page.height, page.bleed) for page in pages] == [
        ("Front", 200, 100, 0),
        ("page 2", 120, 160, 6),
    ]
    places = [[(layer.name, layer.x, layer.y) for layer in page.children[0].children] for page in pages]
    assert places == [[("a", 0, 0), ("both", 180, 0)], [("b", 20, 10), ("both", -40, 0)]]
    assert len({layer.id for page in pages for layer in descendants(page.children)}) == 6


LINES = '<tspan x="20" y="40">Live jazz by the river, </tspan><tspan x="20" y="60">every Friday until late.\n</tspan><tspan x="20" y="80">Free</tspan>'
FLOWS = {
    "flowRoot": f'<flowRoot><flowRegion><rect x="20" y="22" width="175" height="99"/></flowRegion><flowPara>{COPY}</flowPara><flowPara>Free</flowPara></flowRoot>',
    "shape-inside": f'<defs><rect id="r" x="15" y="17" width="185" height="99"/></defs><text style="white-space:pre;shape-inside:url(#r);shape-padding:5">{LINES}</text>',
    "inline-size": f'<text x="20" y="40" style="white-space:pre;inline-size:175">{LINES}</text>',
    "no lines of its own": f'<text x="20" y="40" style="white-space:pre;inline-size:175">{COPY}\nFree</text>',
}


@pytest.mark.parametrize("case", FLOWS)
def test_flowed_text_is_one_layer_that_wraps_where_it_did(bench, case):
    open_svg(bench, svg(f'<g style="font:15px/20px Poppins">{FLOWS[case]}</g>'))
    (text,) = texts(bench)
    assert (text.text, text.width) == (f"{COPY}\nFree", 175)
    words, lefts, _, baselines = zip(*lines_of(bench, text), strict=True)
    assert words == ("Live jazz by the river,", "every Friday until late.", "Free")
    first = (
        22 + 2.5 + 15 * 0.75 if case == "flowRoot" else 40
    )  # Poppins has three quarters of its em above the baseline
    assert lefts == pytest.approx([20] * 3) and baselines == pytest.approx([first, first + 20, first + 40], abs=0.01)


def test_copy_that_inkscape_hides_below_its_frame_is_kept_hidden(bench):
    reply = open_svg(bench, svg(f'<g style="font:15px/20px Poppins">{FLOWS["flowRoot"].replace("99", "42")}</g>'))
    assert [(text.text, text.visible) for text in texts(bench)] == [(COPY, True), ("Free", False)]
    assert "overflowed" in str(reply["notes"])
