import pytest

from design_tools.clients.book import client_book
from design_tools.clients.rules import Rule

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 50"><circle cx="25" cy="25" r="20" fill="#e4572e"/>
<text x="55" y="38" font-size="36" font-weight="700" fill="{}">Fernway</text></svg>"""
DARK, CREAM, NIGHT = "#1d2b24", "#fbf4e6", "#14213d"
POST = """<rect id="panel" y="300" width="600" height="100" fill="url(#fade)"/>
<linearGradient id="fade"><stop stop-color="#fde"/><stop offset="1" stop-color="#def"/></linearGradient>
<text id="headline" x="300" y="150" font-size="56" font-family="Lora" text-anchor="middle">Cheap beans</text>
<text id="body" x="40" y="220" font-size="20" font-family="Inter" fill="#c00000">Roasted in a café</text>
<rect x="40" y="240" width="140" height="44" fill="#eee"/>
<text id="button" x="110" y="269" font-size="20" font-family="Inter" text-anchor="middle">Order</text>
<rect id="logo" x="480" y="330" width="80" height="40" fill="#123"/>"""


def remember(bench, *checks):
    with client_book(bench.home, create=True) as book:
        for at, check in enumerate(checks):
            book.put(Rule(text="As agreed", check=check, source="studio", at=at))


def broken(reply):
    return [one for one in reply["findings"] if one["rule"].startswith("rule-")]


@pytest.mark.parametrize(
    ("checks", "wanted"),
    [
        ([{"fonts": ["inter"]}], [("font", "headline")]),
        ([{"fonts": ["Lora"], "only": "headlines"}], []),
        ([{"banned_fonts": ["Inter"], "fonts": ["Lora"], "only": "body"}], [("font", "body"), ("font", "button")]),
        ([{"align": ["left"]}], [("align", "headline")]),
        ([{"align": ["left"]}, {"align": ["center"], "only": "headlines"}], []),
        ([{"colors": ["#000", "#fde", "#def"]}], [("color", "body")]),
        ([{"banned_colors": ["#c40404"]}], [("color", "body")]),
        ([{"no_gradients": True}], [("gradient", "panel")]),
        ([{"no_gradients": True}, {"no_gradients": False}], []),
        ([{"logo_corner": "bottom right", "logo_max_width": "15%"}], []),
        ([{"logo_corner": "top left"}], [("logo-corner", "logo")]),
        ([{"logo_min_width": "25mm"}], [("logo-size", "logo")]),
        ([{"banned_words": ["cheap", "roast"]}], [("banned-words", "headline")]),
        ([{"required_words": ["in a cafe", "Est. 1990"]}], [("required-words", None)]),
    ],
)
def test_a_broken_rule_is_found_by_draw_and_its_fix_clears_it(bench, checks, wanted):
    remember(bench, *checks)
    bench.new(600, 400).define_swatch(name="ink", color="#123")
    found = broken(bench.draw(svg=POST, name="post"))
    assert [(one["rule"].removeprefix("rule-"), one["layer"]) for one in found] == wanted
    assert found == broken(bench.check_design())
    if found and not found[0]["rule"].endswith("words"):
        bench.batch(calls=[one["fix"] for one in found])
        assert broken(bench.check_design()) == []


@pytest.fixture
def kit(bench):
    for name, ink in (("dark", DARK), ("light", CREAM), ("sponsor", "#202040")):
        (bench.work / f"{name}.svg").write_text(LOGO.format(ink), encoding="utf-8")
    colors = {"pine": DARK, "cream": CREAM, "night": NIGHT, "teal": "#7fd1c7"}
    return lambda **more: bench.save_brand_kit(name="Fernway", colors=colors, logo="dark.svg", **more)


def inks(bench):
    return [one.layer.style.fill.hex for one in bench.placed("logo").placed.children if one.text]


def test_the_version_follows_the_ground_and_keeps_its_place(bench, kit):
    kit(logo_reversed="light.svg")
    bench.new(600, 400, background=CREAM).place_logo(kit="Fernway", at="top left", width=300)
    box = bench.box("logo")
    bench.run(("set_background", {"fill": NIGHT}), ("apply_brand_kit", {"name": "Fernway"}))
    assert bench.box("logo") == pytest.approx(box, abs=0.5)
    assert inks(bench) == [CREAM] and bench.check_brand()["errors"] == 0
    bench.set_background(fill=CREAM)
    for check in (bench.check_brand, bench.check_design):
        (finding,) = check()["findings"]
        assert (finding["rule"], finding["fix"]["tool"]) == ("logo-contrast", "place_logo")
    bench.batch(calls=[finding["fix"]])
    assert inks(bench) == [DARK] and bench.box("logo") == pytest.approx(box, abs=0.5)


def test_a_symbol_lost_in_its_own_colour_brings_the_mono_version(bench, kit):
    (bench.work / "mono.svg").write_text(LOGO.format("#000").replace("#e4572e", "#000"), encoding="utf-8")
    kit(logo_reversed="light.svg", logo_mono="mono.svg")
    assert bench.new(600, 400, background="#e4572e").place_logo(kit="Fernway")["version"] == "mono"
    bench.new(600, 400, background=NIGHT).apply_brand_kit(name="Fernway", logo_at="top left")
    assert inks(bench) == [CREAM]


def test_with_no_version_that_shows_it_gets_a_plate_until_it_needs_none(bench, kit):
    kit()
    bench.new(600, 400, background=NIGHT).place_logo(kit="Fernway", at="bottom right")
    assert (inks(bench), bench.layer("plate").fill.hex, bench.check_design()["errors"]) == ([DARK], CREAM, 0)
    assert bench.box("plate").contains(bench.box("logo")) and bench.box("plate").right == pytest.approx(580)
    bench.run(("set_background", {"fill": CREAM}), ("place_logo", {"layer": "logo"}))
    assert [layer.name for layer in bench.document.pages[0].children] == ["logo"]


@pytest.mark.parametrize("has_kit", [True, False])
def test_somebody_elses_logo_is_neither_swapped_nor_recoloured(bench, kit, has_kit):
    kit(logo_reversed="light.svg")
    bench.new(600, 400, background=NIGHT, client="Fernway" * has_kit).run(
        ("add_text", {"text": "Thanks to", "color": "#fff", "x": 40, "y": 40, "size": 40}),
        ("import_file", {"path": "sponsor.svg", "name": "logo", "x": 40, "y": 200, "width": 240}),
    )
    box = bench.box("logo")
    bench.batch(calls=[one["fix"] for one in bench.check_design()["findings"] if one["severity"] == "error"])
    assert (inks(bench), bench.check_design()["errors"]) == (["#202040"], 0)
    assert bench.box("logo") == pytest.approx(box, abs=0.5)


def test_a_badge_in_its_grounds_colour_still_shows_by_what_it_holds(bench, kit):
    kit()
    badge = (
        f'<g id="logo"><circle cx="99" cy="99" r="50" fill="{NIGHT}"/><circle cx="99" cy="99" r="30" fill="#fff"/></g>'
    )
    assert bench.new(600, 400, background=NIGHT, client="Fernway").draw(svg=badge, name="art")["errors"] == 0
