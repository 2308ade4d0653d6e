# ruff: noqa: E501 - markup reads best unbroken
import base64
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from design_tools.errors import DesignError
from tests.bench import Bench
from tests.svg.viewers import in_resvg, open_svg, share_unlike, svg

SQUARE = 'x="40" y="40" width="120" height="100"'
FADE = '<linearGradient id="g" x2="1" y2="1"><stop stop-color="#fff"/><stop offset="1" stop-color="#03c"/></linearGradient>'
# fmt: off
EDITABLE = {
    "skewed gradient": f'{FADE}<rect {SQUARE} rx="20" fill="url(#g)" stroke="red" stroke-width="6" transform="skewX(15)"/>',
    "pattern": '<pattern id="p" width="20" height="20" patternUnits="userSpaceOnUse"><circle cx="10" cy="10" r="7"/>'
    f'</pattern><rect {SQUARE} fill="url(#p)"/>',
    "clip": '<clipPath id="c"><circle cx="70" cy="90" r="50"/><circle cx="130" cy="90" r="50"/></clipPath>'
    f'<g clip-path="url(#c)"><rect {SQUARE} fill="teal"/><path d="M0 0L200 200" stroke="red" stroke-width="9"/></g>',
    "stencil mask": f'<mask id="m"><rect {SQUARE} fill="#fff"/><circle cx="99" cy="90" r="30"/>'
    f'<path d="M40 90H150" fill="none" stroke="#fff" stroke-width="9"/></mask><rect {SQUARE} fill="teal" mask="url(#m)"/>',
    "gradient mask": f'{FADE}<mask id="m"><rect {SQUARE} fill="url(#g)"/></mask><circle cx="99" cy="99" r="70" mask="url(#m)"/>',
    "symbol": '<symbol id="s" viewBox="0 0 4 4"><circle cx="2" cy="2" r="2.4"/></symbol>'
    '<use href="#s" x="20" width="80" height="80" fill="red"/><use xlink:href="#s" y="90" width="50" height="99"/>',
    "markers": '<marker id="a" orient="auto" refY="1.5"><path d="M0 0L3 1.5L0 3z" fill="context-stroke"/></marker>'
    '<path d="M20 150Q90 0 150 120" fill="none" stroke="navy" stroke-width="9" marker-end="url(#a)"/>',
    "spans": '<text x="100" y="80" font-family="Poppins" font-size="30" text-anchor="middle">Blue '
    '<tspan fill="red" font-weight="bold">Hour</tspan><tspan x="100" dy="1.3em">H<tspan dy="6">2</tspan></tspan></text>',
    "text as a clip": '<clipPath id="c"><text x="10" y="120" font-family="Poppins" font-size="80">Blue</text></clipPath>'
    '<rect width="200" height="200" fill="teal" clip-path="url(#c)"/>',
    "text on a path": '<path id="p" d="M20 170L180 40" fill="none"/><text font-family="Poppins" font-size="28">'
    '<textPath href="#p" startOffset="50%" text-anchor="middle">Blue Hour</textPath></text>',
}  # fmt: skip
FLATTENED = {
    "text clipping a part": '<clipPath id="c"><text x="10" y="120" font-family="Poppins" font-size="80">Blue</text></clipPath>'
    '<rect id="it" width="200" height="99" fill="teal" clip-path="url(#c)"/>',
    "turned letters": '<text id="it" x="20" y="99" rotate="20" font-family="Poppins" font-size="50">Blue</text>',
    "drawn mask": '<mask id="m"><circle cx="70" cy="90" r="50" fill="#fff"/><circle cx="99" cy="90" r="30" fill="#444"/></mask>'
    f'<rect id="it" {SQUARE} fill="teal" mask="url(#m)"/>',
}
SHADOWS = {
    "figma": '<feFlood flood-opacity="0" result="B"/><feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 '
    '0 0 0 127 0" result="hard"/><feOffset dy="6"/><feGaussianBlur stdDeviation="4"/><feComposite in2="hard" '
    'operator="out"/><feColorMatrix values="0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0.5 0"/><feBlend in2="B" result="E"/>'
    '<feBlend in="SourceGraphic" in2="E"/>',
    "illustrator": '<feOffset in="SourceAlpha" dy="6"/><feGaussianBlur result="b" stdDeviation="4"/><feFlood '
    'flood-color="red" flood-opacity=".5"/><feComposite in2="b" operator="in"/><feComposite in="SourceGraphic"/>',
    "inkscape": '<feFlood flood-color="red" flood-opacity=".5" result="f"/><feComposite in="f" in2="SourceGraphic" '
    'operator="in"/><feGaussianBlur stdDeviation="4"/><feOffset dy="6" result="o"/><feComposite in="SourceGraphic" in2="o"/>',
    "css": '<feDropShadow dx="0" dy="6" stdDeviation="4" flood-color="red" flood-opacity=".5"/>',
}  # fmt: skip
# fmt: on


def refused(bench, data):
    (bench.work / "bad.svg").write_bytes(data if isinstance(data, bytes) else data.encode())
    return bench.refusal("open_document", path="bad.svg", brief="Edit this")


def red_png():
    Image.new("RGB", (4, 4), "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize("case", [*EDITABLE, *FLATTENED])
def test_it_looks_as_in_resvg_and_only_the_uneditable_part_is_listed(bench, case):
    markup = svg('<g id="all"><circle id="dot" r="20"/>' + (EDITABLE | FLATTENED)[case] + "</g>")
    listed = [line.partition(":")[0] for line in open_svg(bench, markup).get("flattened", [])]
    assert listed == (["it"] if case in FLATTENED else [])
    assert bench.layer("all").children[0].form == "ellipse"
    assert share_unlike(bench.pixels(), in_resvg(markup)) < 0.006


@pytest.mark.parametrize("editor", SHADOWS)
def test_each_editors_drop_shadow_becomes_an_effect(bench, editor):
    region = 'x="-50%" y="-50%" width="200%" height="200%" color-interpolation-filters="sRGB"'
    body = f'<filter id="f" {region}>{SHADOWS[editor]}</filter><rect id="card" {SQUARE} filter="url(#f)"/>'
    assert "flattened" not in open_svg(bench, svg(body, 'width="400" viewBox="0 0 200 200"'))
    (shadow,) = bench.layer("card").effects
    assert (shadow.dx, shadow.dy, shadow.blur, shadow.color.hex) == (0, 12, 8, "#ff000080")


def test_an_illustrator_file_keeps_its_names_classes_and_whole_lines(bench):
    markup = """<?xml version="1.0" encoding="utf-8"?>
    <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns "http://www.w3.org/2000/svg">
    <!ENTITY ai "http://ns.adobe.com/AdobeIllustrator/10.0/">]>
    <svg xmlns="&ns;" xmlns:i="&ai;" width="100mm" height="50mm" viewBox="0 0 200 100">
    <style>.st0{fill:#E4572E} .st1{font-family:'Housestyle-Bold';font-size:20px} #x{fill:red}</style><switch>
    <foreignObject requiredExtensions="&ai;"><i:pgfRef/></foreignObject><g i:extraneous="self" id="_x31_st_layer">
    <rect id="card" class="st0" fill="blue" x="20" width="100" height="50"/>
    <text id="title" transform="matrix(1 0 0 1 10 70)" class="st1"><tspan x="0" y="0">W</tspan><tspan x="18" y="0"
    >ave</tspan><tspan x="0" y="24">1–2</tspan></text></g></switch></svg>"""
    reply = open_svg(bench, gzip.compress(markup.encode()), "art.svgz")
    mm = 96 / 25.4
    assert [layer.name for layer in bench.layer("1st layer").children] == ["card", "title"]
    assert bench.box("card") == pytest.approx((10 * mm, 0, 50 * mm, 25 * mm), abs=0.01)
    assert (bench.layer("card").fill.hex, bench.layer("title").text) == ("#e4572e", "Wave\n1–2")
    assert bench.layer("title").style.size == pytest.approx(10 * mm, abs=0.01)
    assert "Housestyle-Bold" in " ".join(reply["notes"]) and bench.document.medium == "print"


def test_inkscape_labels_and_hidden_layers_survive(bench):
    layer = (
        '<g xmlns:k="http://www.inkscape.org/namespaces/inkscape" id="layer2" k:label="Cut lines" style="display:none">'
    )
    open_svg(bench, svg(f"{layer}<rect {SQUARE}/></g>"))
    assert not bench.layer("Cut lines").visible and not bench.pixels().any()


def test_a_figma_picture_fill_keeps_its_shape_and_its_crop(bench):
    halves = Image.new("RGB", (40, 10), "red")
    halves.paste("blue", (20, 0, 40, 10))
    halves.save(bench.work / "halves.png")
    body = f"""<rect id="photo" {SQUARE} rx="9" fill="url(#p)"/><defs><image id="i" href="halves.png"/>
    <pattern id="p" patternContentUnits="objectBoundingBox" width="1" height="1">
    <use href="#i" transform="matrix(.1 0 0 .1 -2.5 0)"/></pattern></defs>"""
    assert "flattened" not in open_svg(bench, svg(body))
    assert bench.layer("photo").radius == (9,) * 4
    assert (bench.pixels()[50:130, 50:150] == (0, 0, 255, 255)).all()


def test_a_file_with_no_size_is_as_large_as_its_ink(bench):
    assert open_svg(bench, svg(f'<rect {SQUARE} stroke="red" stroke-width="10"/>', ""))["size"] == [165, 145]


def test_what_is_left_out_is_named(bench):
    body = '<script>x</script><foreignObject width="9" height="9"><img/></foreignObject><use href="other.svg#a"/><image href="gone.png"/><rect width="3ch"/>'
    notes = " ".join(open_svg(bench, svg(body))["notes"])
    assert all(word in notes for word in ("scripts", "foreignObject", "other.svg", "gone.png", "'ch'"))


@pytest.mark.parametrize("route", ["image", "flattened image", "feImage", "inner svg"])
def test_a_linked_picture_is_read_only_inside_the_workspace(bench, route):
    def reds(path):
        path.write_bytes(red_png())
        image = f'<image xlink:href="{path}" {SQUARE}/>'
        inner = base64.b64encode(svg(image).encode()).decode()
        body = {
            "image": image,
            "flattened image": f'<g filter="saturate(1)">{image}</g>',
            "feImage": f'<filter id="f"><feImage href="{path}"/></filter><rect {SQUARE} filter="url(#f)"/>',
            "inner svg": f'<image filter="saturate(1)" href="data:image/svg+xml;base64,{inner}" {SQUARE}/>',
        }
        open_svg(bench, svg(body[route]))
        return bool((bench.pixels()[..., 0] > 200).any())

    assert not reds(bench.work.parent / "private.png")
    assert reds(bench.work / "public.png") == (route != "inner svg")


def test_an_external_entity_is_never_read(bench):
    (secret := bench.work / "secret.txt").write_text("swordfish")
    message = refused(bench, f'<!DOCTYPE svg [<!ENTITY s SYSTEM "{secret.as_uri()}">]>' + svg("<text>&s;</text>"))
    assert "swordfish" not in message


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
USES = "".join(f'<g id="u{n + 1}">' + f'<use href="#u{n}"/>' * 10 + "</g>" for n in range(12))
MARKERS = "".join(
    f'<marker id="m{n + 1}"><path d="M0 0{"h1" * 300}" marker-mid="url(#m{n})"/></marker>' for n in range(6)
)
BAD = {
    "amplification": lambda: f'<!DOCTYPE svg [<!ENTITY e0 "lol">{LAUGHS}]>' + svg("<text>&e9;</text>"),
    "expanded": lambda: svg(f'<defs><rect id="u0" width="1" height="1"/>{USES}</defs><use href="#u12"/>'),
    "references": lambda: svg(f'{MARKERS}<path d="M0 0h1h1" marker-mid="url(#m6)" filter="saturate(2)"/>'),
    "nesting": lambda: svg("<g>" * 1000 + "</g>" * 1000),
    "bytes of SVG": lambda: gzip.compress(b" " * 1_000_000) * 150,
    "cut short": lambda: svg(f"<rect {SQUARE}/>")[:-9],
    "truncated": lambda: gzip.compress(svg("").encode())[:-12],
    "not SVG": lambda: "<html/>",
    "positive width": lambda: svg("", 'width="-5" height="5"'),
}


@pytest.mark.parametrize("cause", BAD)
def test_bombs_and_broken_files_are_refused_by_cause(bench, cause):
    assert cause in refused(bench, BAD[cause]())


TAGS = "rect circle ellipse line polygon path text tspan textPath g use svg symbol image clipPath mask pattern marker"
TAGS += " linearGradient radialGradient stop filter feGaussianBlur feDropShadow feColorMatrix feMerge"
NAMES = (
    "id href x y dx dy width height r rx d points transform viewBox fill stroke stroke-width stroke-dasharray opacity"
)
NAMES += " clip-path mask filter marker-end font-size letter-spacing textLength text-anchor style offset stdDeviation"
VALUES = [
    "", "0", "-1", "7", "40", "1e30", "1e-30", "50%", "2em", "NaN", "a", "b", "#a", "#b", "url(#a)", "url(#b)", "red",
    "0 0 9 9", "M0 0h9A1 1 0 0 0 5 5z", "scale(0)", "scale(1e8 1e-8)", "rotate(30)", "blur(3px)", "fill:var(--x", "end",
]  # fmt: skip
ATTRIBUTES = st.dictionaries(st.sampled_from(NAMES.split()), st.sampled_from(VALUES), max_size=6)
SIZED = {"width": "30", "height": "30", "r": "9", "d": "M0 0L30 9L9 30"}


def element(tag, attributes, children):
    pairs = " ".join(f'{name}="{value}"' for name, value in (SIZED | attributes).items())
    return f"<{tag} {pairs}>{''.join(children)}</{tag}>"


ELEMENTS = st.recursive(
    st.sampled_from(["", "Hi", " مرحبا "]),
    lambda inner: st.builds(element, st.sampled_from(TAGS.split()), ATTRIBUTES, st.lists(inner, max_size=3)),
    max_leaves=10,
)


@settings(max_examples=40)
@given(st.lists(ELEMENTS, min_size=2, max_size=5))
def test_any_markup_opens_and_exports_or_is_refused(tmp_path, parts):
    bench = Bench(tmp_path)
    try:
        open_svg(bench, svg("".join(parts), 'width="40" height="40"'))
        bench.export(path="again.svg", overwrite=True)
    except DesignError as error:
        assert "\n" not in str(error)
    else:
        assert np.shape(in_resvg((bench.work / "again.svg").read_text(encoding="utf-8"))) == (40, 40, 4)


@pytest.mark.parametrize("wrapped", ["<rect {} {}/>", "<g {1}><rect {0}/></g>"])
def test_a_transform_box_turns_a_shape_about_itself(bench, wrapped):
    css = 'style="transform-box:fill-box;transform-origin:center;transform:rotate(90deg)"'
    open_svg(bench, svg(wrapped.format(f'id="r" {SQUARE}', css)))
    assert bench.box("r") == pytest.approx((50, 30, 100, 120), abs=0.01)


def test_ignored_rendering_hints_and_fonts_are_noted(bench):
    css = "<style>@font-face{font-family:Own;src:url(data:font/woff2;base64,AAAA)}rect{shape-rendering:crispEdges}</style>"
    notes = " ".join(open_svg(bench, svg(f"{css}<rect {SQUARE}/>"))["notes"])
    assert "@font-face" in notes and "shape-rendering" in notes
