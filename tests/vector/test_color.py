import coloraide
import numpy as np
import pytest
from PIL import Image
from pytest import approx

from design_tools.document import tree
from design_tools.document.color import Color
from tests.vector.measures import color_at


def use_everywhere(bench, color):
    bench.add_rectangle(name="box", width=100, height=100, fill=f"linear-gradient({color}, white)", stroke=color)
    bench.add_text(name="words", text="Hi", y=120, color=color)
    bench.add_drop_shadow(layer="words", color=f"{color} / 50%")
    bench.add_ellipse(name="dot", x=120, width=60, height=60)
    bench.set_pattern_fill(layer="dot", pattern="dots", color=color)


def hexes(bench):
    return sorted(color.hex for color in tree.parts(bench.document.pages[0].children, Color))


def test_redefining_a_swatch_changes_every_use_and_keeps_tints(bench):
    bench.new().define_swatch(name="Brand Red", color="#ff0000")
    use_everywhere(bench, "brand red")
    bench.add_rectangle(x=150, y=150, width=50, height=50, fill="tint(Brand Red, 40%)")
    bench.add_rectangle(x=100, y=150, width=50, height=50, fill="#ff0000")
    bench.define_swatch(name="brand red", color="#0000ff")
    assert hexes(bench) == ["#0000ff"] * 4 + ["#0000ff80", "#9999ff", "#ff0000", "#ffffff"]
    assert color_at(bench, 180, 180) == (153, 153, 255) and len(bench.document.swatches) == 1


def test_a_spot_keeps_its_name_and_inks_in_a_tint(bench):
    bench.new().define_spot_color(name="Harbour 300 C", color="cmyk(100, 44, 0, 0)")
    bench.add_rectangle(name="spot", fill="tint(harbour 300 c, 25%)")
    bench.add_rectangle(name="process", fill="tint(cmyk(100, 44, 0, 0), 25%)")
    spot, process = bench.layer("spot").fill, bench.layer("process").fill
    assert (spot.spot, spot.cmyk, spot.tint) == ("Harbour 300 C", (100, 44, 0, 0), 0.25)
    assert process.cmyk == (25, 11, 0, 0) and process.rgb == spot.rgb


@pytest.mark.parametrize(
    "color", ["tint(red, 140%)", "tint(nobody, 4%)", "cmyk(1,2,3)", "#12", "linear-gradient(red)", "linear-gradient()"]
)
def test_a_malformed_colour_is_refused_in_one_line(bench, color):
    problem, _ = bench.new().refusal("add_rectangle", fill=color).splitlines()
    assert problem.startswith("fill: ")


def test_replacing_reaches_gradients_strokes_text_effects_and_patterns(bench):
    use_everywhere(bench.new(), "#e4572e")
    assert "#e4572e" in bench.refusal("replace_color", old="#e5582f", new="teal")
    bench.replace_color(old="#e5582f", new="teal", tolerance=2)
    assert hexes(bench) == ["#008080"] * 4 + ["#00808080", "#ffffff"]


def test_recolouring_matches_lightness_and_swaps_at_once(bench):
    bench.new()
    for n, fill in enumerate(("#ffe08a", "#201040", "#c04040")):
        bench.add_rectangle(name=f"bar {n}", x=n * 50, width=50, height=50, fill=fill)
    bench.recolor_artwork(layers=["bar*"], colors=["#003300", "#ccffcc", "#339933"])
    assert [bench.layer(f"bar {n}").fill.hex for n in range(3)] == ["#ccffcc", "#003300", "#339933"]
    bench.recolor_artwork(mapping={"#ccffcc": "#003300", "#003300": "#ccffcc"})
    assert [bench.layer(f"bar {n}").fill.hex for n in range(3)] == ["#003300", "#ccffcc", "#339933"]


def test_recolouring_a_page_leaves_codes_scannable(bench):
    bench.new().add_qr_code(data="a", name="qr")
    bench.recolor_artwork(colors=["gold"])
    assert hexes(bench) == ["#000000", "#ffffff"] and color_at(bench, 199, 199) == (255, 215, 0)


def test_a_palette_has_the_pictures_colours_and_shares(bench):
    row = [(200, 30, 40)] * 100 + [(10, 60, 120)] * 60 + [(250, 240, 200)] * 40
    Image.fromarray(np.array([row] * 200, np.uint8)).save(bench.work / "flag.png")
    bench.new().place_image(path="flag.png", name="flag")
    for source in ({"layer": "flag"}, {"path": "flag.png"}, {}):
        found = bench.extract_palette(**source)["colors"]
        assert [entry["color"] for entry in found] == ["#c81e28", "#0a3c78", "#faf0c8"]
        assert [entry["share"] for entry in found] == approx([0.5, 0.3, 0.2], abs=0.02)


def test_generated_palettes_keep_their_angles_and_read(bench):
    colors = {
        role: coloraide.Color(code)
        for role, code in bench.generate_palette(base="#b5654a", scheme="triadic")["colors"].items()
    }
    hues = [colors[role].convert("oklch")["hue"] for role in ("primary", "accent", "accent 2")]
    assert np.diff(hues) % 360 == approx([120, 120], abs=3)
    assert colors["ink"].contrast(colors["paper"]) > 12 and colors["muted"].contrast(colors["paper"]) > 4.5
    scale = list(bench.generate_palette(base="#1f5fbf", scheme="scale")["colors"].values())
    assert "#1f5fbf" in scale and (np.diff([coloraide.Color(code).luminance() for code in scale]) < 0).all()


def test_contrast_is_wcags_and_is_never_rounded_up(bench):
    assert bench.check_contrast(color="black", background="white")["ratio"] == 21
    assert bench.check_contrast(color="#767676", background="white")["aa"]
    failing = bench.check_contrast(color="#777", background="white")
    assert failing["ratio"] == 4.47 and not failing["aa"]
    assert coloraide.Color(failing["nearest_aa"]).contrast("white") >= 4.5
    assert bench.check_contrast(color="#0000", background="white")["ratio"] == 1


def test_conversions_match_published_values(bench):
    red = bench.convert_color(color="red")
    assert (red["hsl"], red["oklch"], red["lab"]) == (
        "hsl(0.0 100.0% 50.0%)",
        "oklch(0.628 0.258 29.2)",
        "lab(54.3 80.8 69.9)",
    )
    assert not bench.convert_color(color="lime")["in_gamut"]
    assert bench.convert_color(color="cmyk(10, 20, 30, 40)")["cmyk"] == "cmyk(10, 20, 30, 40)"
