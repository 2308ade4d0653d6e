import numpy as np
import pytest
from PIL import Image

from design_tools.document.layers import descendants

PINK, TEAL, SAND, NAVY = (255, 0, 128), (0, 200, 200), (232, 184, 119), (11, 52, 114)
GROUND = '<rect id="sky" width="600" height="300" fill="#0b3472"/>'
FLOOR = '<path id="sand" d="M0 262Q150 250 300 262T600 262V300H0z" fill="#e8b877"/>'
JAR = """<circle id="jar" cx="460" cy="165" r="105" fill="#ff0080"/>
<rect id="lid" x="430" y="40" width="60" height="30" fill="#fff"/>
<text id="label" x="460" y="175" text-anchor="middle" font-size="30" fill="#000">Plum</text>"""
WORDS = """<g font-weight="700" font-size="52"><text id="echo" x="33" y="93" fill="#000">Jam day</text>
<text id="title" x="30" y="90" fill="#fff">Jam day</text></g>
<g fill="#fff"><text id="when" x="30" y="135" font-size="20">Saturday, from ten</text>
<rect id="pill" x="30" y="170" width="160" height="44" rx="22"/>
<text id="ask" x="110" y="199" text-anchor="middle" font-size="20" fill="#000">Book now</text></g>"""
POSTER = GROUND + FLOOR + JAR + WORDS
SHAPES = ["400x400", "360x640", "900x300"]


def drawn(bench, svg, *sizes, **document):
    bench.new(600, 300, **document).draw(svg=f'<svg viewBox="0 0 600 300">{svg}</svg>', name="art", look=False)
    return bench.adapt_to_sizes(sizes=list(sizes))


def showing(bench, size, color):
    return np.abs(bench.pixels(page=size)[..., :3] - color).max(axis=2) < 12


def offset(bench, prefix, one, other):
    """From one layer to another, in widths of the second."""
    first, second = bench.box(prefix + one), bench.box(prefix + other)
    return [(a - b) / second.width for a, b in zip(first.center, second.center, strict=True)]


@pytest.mark.parametrize("size", SHAPES)
def test_a_drawing_is_recomposed_with_its_parts_together(bench, size):
    reply = drawn(bench, POSTER, size)
    page, jar = bench.document.pages[1].trim_box, bench.box(f"{size}/jar")
    assert "dropped" not in reply["sizes"][size]
    assert page.contains(jar) and jar.width == pytest.approx(jar.height) and jar.area > 0.14 * page.area
    for pair in ("label", "jar"), ("lid", "jar"), ("echo", "title"), ("ask", "pill"):
        assert offset(bench, f"{size}/", *pair) == pytest.approx(offset(bench, "art/", *pair), abs=0.01)
    pink, sand = showing(bench, size, PINK), showing(bench, size, SAND)
    for name in "title", "when", "pill":
        x, y, width, height = bench.box(f"{size}/{name}").rounded()
        assert not pink[y : y + height, x : x + width].any()
    assert sand[-1].all() and showing(bench, size, NAVY)[0].all()
    assert bench.box(f"{size}/sand").y < jar.bottom


def test_a_tall_size_puts_the_words_above_a_larger_picture_and_turns_the_panel(bench):
    panel = '<path id="panel" d="M0 0H310Q350 150 310 300H0z" fill="#0b3472"/>'
    drawn(bench, '<rect width="600" height="300" fill="#00c8c8"/>' + panel + JAR + WORDS, "360x640")
    assert showing(bench, "360x640", NAVY)[0].all() and showing(bench, "360x640", TEAL)[-1].all()
    assert bench.box("360x640/pill").bottom < bench.box("360x640/panel").bottom < bench.box("360x640/lid").y


def test_what_the_edge_cuts_off_stays_on_that_edge(bench):
    arm = '<rect id="arm" x="540" y="150" width="64" height="30" fill="#00c8c8"/>'
    drawn(bench, GROUND + arm + JAR + WORDS, *SHAPES)
    assert all(showing(bench, size, TEAL)[:, -1].any() for size in SHAPES)


def test_lamps_on_a_wire_are_repeated_and_not_stretched(bench):
    lamps = "".join(f'<circle cx="{x}" cy="16" r="8" fill="#00c8c8"/>' for x in range(30, 600, 60))
    drawn(bench, POSTER + '<path d="M0 10H600" stroke="#fff" stroke-width="2"/>' + lamps, "1200x300")
    teal = showing(bench, "1200x300", TEAL)
    row, tall = teal[teal.sum(axis=1).argmax()], teal.any(axis=1).sum()
    count = np.count_nonzero(np.diff(row.astype(int)) == 1)
    assert count in (20, 30) and row.sum() / count == pytest.approx(tall, abs=2)


def test_a_filtered_group_is_one_unit_and_is_scaled_evenly(bench):
    pair = '<circle id="a" cx="380" cy="150" r="50" fill="#f08"/><circle id="b" cx="530" cy="150" r="50" fill="#f08"/>'
    rough = '<filter id="f"><feTurbulence baseFrequency="1"/><feDisplacementMap in="SourceGraphic" scale="6"/></filter>'
    drawn(bench, GROUND + rough + f'<g id="pair" filter="url(#f)">{pair}</g>' + WORDS, "360x640")
    old, new = bench.box("art/pair"), bench.box("360x640/pair")
    assert [child.name for child in bench.layer("360x640/pair").children] == ["a", "b"]
    assert new.width / old.width == pytest.approx(new.height / old.height) != 1
    scale = new.width / old.width
    assert bench.layer("360x640/pair").filters[0].matrix[:4] == pytest.approx((scale, 0, 0, scale))


def test_an_inseparable_picture_is_kept_whole_on_its_own_ground_and_the_reply_says_so(bench):
    bench.new(600, 300).draw(svg=f'<g id="all">{POSTER}</g>', name="art", look=False)
    bench.gaussian_blur(layer="all", radius=0.1)
    reply = bench.adapt_to_sizes(sizes=["400x400", "300x150"])
    assert reply["notes"] == ["400x400: the drawing is kept whole and its ground extended"]
    assert bench.box("400x400/jar")[2:] == pytest.approx((140, 140), abs=0.1)
    assert showing(bench, "400x400", NAVY)[0].all()


def test_rays_still_spread_from_the_picture_and_reach_every_edge(bench):
    rays = "".join(f'<path d="M0 0L700 -90V90z" transform="rotate({turn})"/>' for turn in range(0, 360, 30))
    drawn(
        bench, GROUND + f'<g id="rays" transform="translate(460 165)" fill="#146">{rays}</g>' + JAR + WORDS, "900x300"
    )
    assert bench.box("900x300/rays").center == pytest.approx(bench.box("900x300/jar").center, abs=1)
    assert showing(bench, "900x300", (17, 68, 102))[:, 0].any()


def test_a_lettered_bag_stays_under_what_it_holds_and_keeps_its_sticker(bench):
    bag = """<circle id="greens" cx="450" cy="115" r="95" fill="#ff0080"/>
    <rect id="bag" x="365" y="160" width="170" height="110" fill="#e8b877"/>
    <text x="450" y="230" text-anchor="middle" font-size="50">Fresh</text>
    <circle id="sticker" cx="550" cy="200" r="30" fill="#fff"/>
    <text id="price" x="550" y="210" text-anchor="middle" font-size="28">$2</text>"""
    drawn(bench, GROUND + bag + WORDS, "360x640")
    for pair in ("greens", "bag"), ("price", "sticker"):
        assert offset(bench, "360x640/", *pair) == pytest.approx(offset(bench, "art/", *pair), abs=0.01)


def test_an_adjustment_over_the_drawing_acts_on_each_size(bench):
    bench.new(600, 300).draw(svg=POSTER, look=False)
    bench.add_adjustment_layer(name="negative")
    bench.invert_colors(layer="negative")
    bench.adapt_to_sizes(sizes=["400x400"])
    assert showing(bench, "400x400", (0, 255, 127)).any() and not showing(bench, "400x400", PINK).any()


def test_the_same_shape_is_the_source_scaled(bench):
    drawn(bench, POSTER + '<circle id="star" cx="280" cy="30" r="6" fill="#fff"/>', "1200x600")
    for name in "jar", "title", "ask", "star", "sand":
        assert bench.box(f"1200x600/{name}") == pytest.approx([2 * side for side in bench.box(f"art/{name}")], abs=1)


def test_edits_and_patches_reach_the_sizes_and_overrides_outlast_them(bench):
    drawn(bench, POSTER, "360x640")
    bench.set_fill(layer="360x640/lid", fill="#00c8c8")
    bench.set_text(layer="when", text="Sunday, from nine")
    assert bench.layer("360x640/when").text == "Sunday, from nine"
    bench.draw(svg='<circle id="jar" cx="460" cy="165" r="105" fill="#80ff00"/>', patch=True, look=False)
    assert showing(bench, "360x640", (128, 255, 0)).any() and not showing(bench, "360x640", PINK).any()
    bench.draw(svg=f'<svg viewBox="0 0 600 300">{POSTER.replace("Jam day", "Jam fair")}</svg>', name="art", look=False)
    assert bench.layer("360x640/echo").text == bench.layer("360x640/title").text == "Jam fair"
    assert showing(bench, "360x640", TEAL).any()


def test_grounds_and_floors_run_into_the_bleed(bench):
    drawn(bench, POSTER, "a6", bleed=12)
    page = bench.document.pages[1]
    sand = bench.box("a6/sand")
    assert page.bleed == 12 and bench.box("a6/sky").grown(0.1).contains(page.bleed_box)
    assert sand.x <= -12 and sand.right >= page.width + 11.9 and sand.bottom >= page.height + 11.9


def test_words_painted_on_the_picture_are_reported_when_they_become_too_small(bench):
    assert drawn(bench, POSTER, "728x90")["sizes"]["728x90"]["too_small"] == ["label"]


def test_a_photo_in_a_drawing_is_still_recropped(bench):
    Image.new("RGB", (600, 300), "#0b3472").save(bench.work / "night.png")
    drawn(bench, '<image id="photo" href="night.png" width="600" height="300"/>' + WORDS, "400x400")
    assert bench.box("400x400/photo").width == 400 and bench.layer("400x400/photo").fit == "cover"


@pytest.mark.parametrize("svg", [GROUND + FLOOR, GROUND + JAR, GROUND + WORDS])
def test_a_drawing_that_lacks_words_or_a_picture_loses_nothing(bench, svg):
    drawn(bench, svg, "360x640")
    source, size = ({one.name for one in descendants(p.children) if one.type != "group"} for p in bench.document.pages)
    assert source <= size
