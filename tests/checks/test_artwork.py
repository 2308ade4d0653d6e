"""Faults that a designer sees at a glance, and their deliberate twins."""

import pytest

from tests.designs import shape, text

HEAD = text("t", "Trick or treat", 40, 100, 80, "#111", weight=800)  # its ink is 42..525 by 118..178
LINE = text("t", "Doors open at 7pm on Friday", 60, 120, 24, "#111")
PRICE = text("t", "$49.00", 60, 120, 24, "#111")


def edit(tool, **arguments):
    return tool, {"layer": "t"} | arguments


def line(start, end, stroke="#111", width=3, name="art"):
    return "add_line", {"name": name, "start": start, "end": end, "stroke": stroke, "stroke_width": width}


def script(name, words, y, color="#111", **more):
    return text(name, words, 60, y, 70, color, "Great Vibes", **more)


def findings(bench, calls, **page):
    bench.new(700, 700, **page).run(*calls)
    return bench.check_design()["findings"]


def drawn(bench, body):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="700" font-family="Inter">{body}</svg>'
    (bench.work / "in.svg").write_text(svg, encoding="utf-8")
    bench.open_document(path="in.svg", brief="A poster")
    return bench.check_design()["findings"]


# The rule, its severity, a part of its message, and the design.
FAULTS = {
    "a thread over a headline": ("crossed", "warning", "'art'", [HEAD, line([215, 0], [215, 400])]),
    "a thread under a headline": ("crossed", "warning", "'art'", [line([150, 0], [260, 400], "#e33"), HEAD]),
    "a rule through a line": ("crossed", "warning", "'art'", [LINE, line([40, 136], [500, 136], width=1)]),
    "a short rule in a line": ("crossed", "warning", "'art'", [line([60, 136], [140, 136], "#f80"), LINE]),
    "a disc at the last letter": ("touching", "warning", "'art'", [shape("ellipse", "art", 522, 95, 150, 150, "#c30"),
                                                                   HEAD]),
    "a shape on its top": ("touching", "warning", "'art'", [LINE, shape("rectangle", "art", 50, 25, 90, 100, "#08f")]),
    "across a panel's edge": ("touching", "warning", "'art'", [shape("rectangle", "art", 250, 0, 450, 700, "#fb0"),
                                                               LINE]),
    "out of its badge": ("touching", "warning", "edge of 'art'", [shape("ellipse", "art", 64, 0, 318, 300, "#fb0"),
                                                                  LINE]),
    "piled letters": ("collision", "error", "pile up", [LINE, edit("format_text", letter_spacing=-0.4)]),
    "script lines": ("collision", "warning", "line 1", [script("t", "Joyfully\nHeld Back", 100, line_height=0.8)]),
    "script through the next text": ("collision", "warning", "'u'", [
        script("u", "Enjoy", 100), text("t", "SUMMER HOLIDAY", 60, 167, 44, "#111", weight=800)]),
    "a fat stroke": ("drowned", "error", "stroke", [LINE, edit("set_stroke", color="#111", width=8)]),
    "a fat outline": ("drowned", "error", "outline", [LINE, edit("add_outline", paint="#111", width=4)]),
    "a shadow in its own ink": ("drowned", "error", "drop shadow", [
        LINE, edit("add_drop_shadow", color="#111", dx=3, dy=3, blur=0)]),
    "tiny in part": ("small-type", "warning", "'on Friday' at 5px", [LINE, edit("format_span", match="on Friday",
                                                                                size=5)]),
    "faint on one shape": ("contrast", "error", "against 'art'", [shape("ellipse", "art", 300, 60, 200, 200, "#222"),
                                                                  LINE]),
}  # fmt: skip

RAYS = [line([40 + 45 * n, 0], [90 + 45 * n, 400], "#fb0", 9, f"ray {n}") for n in range(12)]
SOUND = {
    "inside a shape": [shape("ellipse", "art", 20, 20, 420, 240, "#fb0"), LINE],
    "on stripes": [*RAYS, HEAD],
    "half on a sun": [shape("ellipse", "art", 300, 20, 350, 350, "#fb0"), HEAD],
    "wider than its sun": [shape("ellipse", "art", 70, 0, 440, 300, "#fb0"), HEAD],
    "behind a drawn subject": [HEAD, *(shape("ellipse", f"p{n}", 200 + 30 * n, 150 + 20 * n, 90, 200, "#e33")
                                       for n in range(3)), ("group_layers", {"layers": ["p*"], "name": "cat"})],
    "a faint line behind": [line([215, 0], [215, 400], "#eee"), HEAD],
    "outlined over a line": [line([215, 0], [215, 400]), HEAD, edit("set_stroke", color="#fff", width=10)],
    "an old price struck out": [PRICE, line([56, 136], [144, 134], "#e33", 2)],
    "an underline through descenders": [line([60, 147], [380, 147], "#e33", 2), LINE],
    "a highlighter": [shape("rectangle", "art", 56, 135, 140, 14, "#fd0"), LINE],
    "an icon beside it": [shape("ellipse", "art", 34, 124, 20, 20, "#111"), LINE],
    "tight display type": [HEAD, edit("format_text", letter_spacing=-0.06)],
    "a joined script": [script("t", "Wonderful morning", 100, letter_spacing=-0.045)],
    "lines that interlock": [text("t", "gap    no\nan    hill", 60, 100, 70, "#111", line_height=0.8)],
    "a script across a headline": [text("u", "SALE", 60, 130, 150, "#fb0", weight=900), script("t", "Enjoy", 120)],
    "thickened by a stroke": [HEAD, edit("set_stroke", color="#111", width=3)],
    "a coloured hard shadow": [HEAD, edit("add_drop_shadow", color="#fb0", dx=7, dy=7, blur=0)],
    "a soft shadow": [HEAD, edit("add_drop_shadow", color="#0006", dy=5, blur=6)],
    "neon": [shape("rectangle", "night", 0, 0, 700, 700, "#102"), HEAD, edit("format_text", color="#4ef", weight=400),
             edit("add_outer_glow", color="#4ef", blur=12)],
    "a superscript": [text("t", "June 21st", 60, 100, 14, "#111"), edit("format_span", match="st", position="super")],
    "an optical nudge": [HEAD, text("u", "Friday", 44, 220, 24, "#111")],
    "a lock-up": [text("a", "25", 60, 100, 120, "#111"), text("b", "%", 212, 120, 44, "#111"),
                  text("c", "OFF", 215, 170, 44, "#111")],
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_reported_once_with_its_cause(bench, fault):
    rule, severity, said, calls = FAULTS[fault]
    (finding,) = findings(bench, calls)
    assert (finding["rule"], finding["severity"], finding["layer"]) == (rule, severity, "t")
    assert said in finding["message"]
    if rule not in ("crossed", "touching", "contrast"):
        bench.batch(calls=[finding["fix"]])
        assert bench.check_design()["findings"] == []


@pytest.mark.parametrize("design", SOUND)
def test_what_is_meant_has_no_finding(bench, design):
    assert findings(bench, SOUND[design]) == []


def word(more, fill="#fff"):
    return f'<text x="60" y="200" font-size="110" font-weight="800" fill="{fill}" {more}>BIG SALE</text>'


RED = '<rect width="700" height="700" fill="#c21"/>'
BLUR = '<filter id="f"><feGaussianBlur stdDeviation="5"/></filter>'
HALF = '<clipPath id="c"><rect width="700" height="160"/></clipPath>'
COPIES = {
    "a hard shadow": word('dx="6" dy="9"', "#400") + word(""),
    "a faded shadow": word('dx="6" dy="9" opacity=".25"') + word(""),
    "a blurred shadow": BLUR + word('dy="8" filter="url(#f)"', "#000") + word(""),
    "an underlined shadow": word('dx="6" dy="9" text-decoration="underline"', "#400")
    + word('text-decoration="underline"'),
    "a face with a filter": '<filter id="f"><feTurbulence baseFrequency=".5"/><feDisplacementMap in="SourceGraphic" '
    'scale="3"/></filter>' + word('dx="6" dy="9"', "#400") + word('filter="url(#f)"'),
    "a used shadow": f'<defs><g id="w">{word("", "inherit")}</g></defs><use href="#w" x="6" y="9" fill="#400"/>'
    '<use href="#w" fill="#fff"/>',
    "depth": "".join(word(f'dx="{n}" dy="{n}"', "#400") for n in range(24, 0, -1)) + word(""),
    "an outline beneath": word('stroke="#400" stroke-width="18"', "#400") + word(""),
    "a shine": HALF + word("", "#fd0") + word('clip-path="url(#c)"'),
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_that_dresses_a_text_is_no_fault(bench, kind):
    assert drawn(bench, RED + COPIES[kind]) == []


def test_the_same_words_twice_in_one_finish_are_a_collision(bench):
    assert [f["rule"] for f in drawn(bench, RED + word('dx="9" dy="9"') + word(""))] == ["collision"]


def test_a_stroke_over_the_fill_can_erase_the_letters(bench):
    (finding,) = drawn(bench, RED + word('stroke="#c21" stroke-width="24"'))
    assert (finding["rule"], finding["severity"]) == ("drowned", "error")


def test_a_nameless_part_is_reported_with_its_group(bench):
    spider = (
        '<g id="spider"><path d="M215 0V400" stroke="#000" stroke-width="4"/><circle cx="215" cy="420" r="30"/></g>'
    )
    (finding,) = drawn(bench, RED + word("") + spider)
    assert finding["message"].startswith("'path' in 'spider' runs through its letters at 21")


def test_the_figures_on_a_drawn_dial_are_not_small_print(bench):
    keys = "".join(f'<circle cx="{99 + 30 * n}" cy="400" r="12" fill="#fff"/>' for n in range(4))
    assert drawn(bench, f'{RED}<g>{keys}<text x="97" y="402" font-size="6">7</text></g>') == []
    assert [f["rule"] for f in drawn(bench, f'{RED}{keys}<text x="97" y="402" font-size="6">7</text>')] == [
        "small-type"
    ]


def test_large_type_that_is_a_little_weak_keeps_its_hue(bench):
    weak = text("t", "Honey", 60, 300, 30, "#e08200")
    (finding,) = findings(bench, [weak, text("u", "Royal", 60, 100, 80, "#14532d")])
    assert (finding["rule"], finding["severity"]) == ("contrast", "warning") and "fix" not in finding


def test_a_contrast_fix_takes_a_colour_of_the_design_or_is_not_offered(bench):
    faint = text("t", "Doors open at seven", 60, 300, 24, "#fff")
    (finding,) = findings(bench, [faint], background="#fc3")
    assert finding["rule"] == "contrast" and "fix" not in finding
    (finding,) = findings(bench, [faint, text("u", "Harvest", 60, 100, 80, "#403075")], background="#fc3")
    assert finding["fix"] == {"tool": "format_text", "args": {"layer": "t", "color": "#403075"}}


def test_a_headline_is_not_enlarged_over_artwork(bench):
    words = [text(name, "Some words", 60, 100 + 90 * n, 30, "#111") for n, name in enumerate("tuv")]
    (free,) = findings(bench, words)
    (hemmed,) = findings(bench, [shape("ellipse", "sun", 245, 20, 300, 200, "#fb0"), *words])
    assert free["rule"] == hemmed["rule"] == "hierarchy"
    assert free["fix"]["args"]["size"] == 60 and "fix" not in hemmed


def test_a_graze_is_mended_by_a_small_step(bench):
    (finding,) = findings(bench, FAULTS["a shape on its top"][3])
    assert finding["fix"]["tool"] == "move_layer" and 0 < finding["fix"]["args"]["dy"] < 12
