import pytest
from pytest import approx

MM = 96 / 25.4


def test_stack_hugs_and_closes_up_when_content_changes(page):
    page.add_frame(name="list", x=10, y=20, spacing=5, padding="2 4")
    page.rect("a", parent="list", width=30)
    page.rect("b", parent="list", width=50, height=20)
    assert (page.box("list"), page.box("b")) == ((10, 20, 58, 39), (14, 37, 50, 20))
    page.set_visibility(layer="a", visible=False)
    assert page.box("b") == (14, 22, 50, 20)
    page.set_visibility(layer="a", visible=True)
    page.set_stack_layout(layer="list", direction="row", align="end")
    assert (page.box("a"), page.box("b")) == ((14, 32, 30, 10), (49, 22, 50, 20))
    page.set_stack_layout(layer="list", direction="free")
    assert (page.box("a"), page.box("list")) == ((14, 32, 30, 10), (10, 20, 93, 24))


def test_row_wraps(page):
    page.add_frame(name="tags", width=100, direction="row", spacing=10, wrap=True, justify="center")
    for name in "abc":
        page.rect(name, parent="tags", width=40)
    assert [page.box(name)[:2] for name in "abc"] == [(5, 0), (55, 0), (30, 20)]
    assert page.box("tags").height == 30


def test_grow_shares_the_spare_length_and_absolute_leaves_the_flow(page):
    page.add_frame(name="row", width=200, direction="row")
    for name in "abc":
        page.rect(name, parent="row")
    page.set_layout_item(layer="b", grow=1)
    page.set_layout_item(layer="c", grow=2)
    assert [page.box(name).width for name in "abc"] == [20, 60, 120]
    page.set_layout_item(layer="c", absolute=True)
    assert (page.box("c"), page.box("b").width) == ((80, 0, 120, 10), 180)


def test_a_long_name_wraps_and_the_price_beside_it_stays_whole(page):
    page.add_frame(name="row", width=200, direction="row", spacing=10)
    page.add_text(name="dish", text="Slow roasted squash with sage", size=20, parent="row")
    page.add_text(name="price", text="£ 12", size=20, parent="row")
    assert page.box("price").height == approx(24) and page.box("price").right == approx(200)


def test_grid_tracks_and_spans(page):
    page.add_frame(name="grid", width=320)
    for name in "abcd":
        page.add_rectangle(name=name, parent="grid", height=30)
    page.set_grid_layout(layer="grid", columns="60px 1fr 2fr", spacing=10)
    assert [page.box(name) for name in "abcd"] == [(0, 0, 60, 30), (70, 0, 80, 30), (160, 0, 160, 30), (0, 40, 60, 30)]
    page.set_layout_item(layer="a", row_span=2)
    page.set_layout_item(layer="d", column_span=2)
    assert page.box("d") == (70, 40, 250, 30)
    assert "widths as in CSS" in page.refusal("set_grid_layout", layer="grid", columns=0)


def test_a_group_becomes_a_stack_in_reading_order(page):
    page.rect("second", 200, 60)
    page.rect("first", 50, 50)
    page.group_layers(layers=["first", "second"], name="pair")
    page.set_stack_layout(layer="pair", direction="row", spacing=4)
    assert (page.box("first"), page.box("second")) == ((50, 50, 20, 10), (74, 50, 20, 10))


def test_anchors_follow_and_refuse_a_cycle(page):
    page.rect("a", 50, 50, 100, 40)
    page.rect("b", below="a", gap=8)
    page.rect("c", 0, 0)
    page.anchor_layer(layer="c", to="b", side="right", gap=5, align="center")
    page.resize_layer(layer="a", height=60)
    assert (page.box("b"), page.box("c")) == ((50, 118, 20, 10), (75, 118, 20, 10))
    problem, tail = page.refusal("anchor_layer", layer="a", to="c").splitlines()
    assert "cycle" in problem and tail == "nothing was applied"
    page.anchor_layer(layer="b", release=True)
    page.move_layer(layer="a", x=0, y=0)
    assert page.box("c") == (75, 118, 20, 10)


def test_anchor_to_a_layer_inside_a_stack(page):
    page.add_frame(name="list", x=30, y=30)
    page.rect("item", parent="list")
    page.rect("note", below="item", gap=2)
    page.move_layer(layer="list", dx=10)
    assert page.box("note") == (40, 42, 20, 10)


def test_margins_and_safe_area_hold_at_and_fill(page):
    page.set_margins(margins="10 20", safe_area="0 0 50 0")
    page.rect("corner", at="bottom right")
    page.rect("bar", at="top", width="fill")
    page.rect("rest", below="bar", gap=5, width="fill", height="fill")
    page.rect("half", "50%", "10%", "25%")
    assert page.box("corner") == (360, 240, 20, 10)
    assert (page.box("bar"), page.box("rest")) == ((20, 10, 360, 10), (20, 25, 360, 225))
    assert page.box("half") == (200, 30, 100, 10)
    assert "no room" in page.refusal("set_margins", margins=200)


def test_bleed_grows_only_the_edges_on_the_trim(bench):
    bench.create_document(brief="A card", width="100mm", height="50mm", bleed="3mm", margins="5mm")
    bench.add_rectangle(name="all", width="fill", height="fill")
    bench.add_frame(name="band", at="bottom", width="fill", height="10mm", padding="2mm", fill="red", bleed=True)
    bench.add_text(name="words", text="Hi", parent="band", size=10)
    assert bench.box("all") == approx((-3 * MM, -3 * MM, 106 * MM, 56 * MM))
    assert bench.box("band") == approx((-3 * MM, 40 * MM, 106 * MM, 13 * MM))
    assert bench.box("words")[:2] == approx((2 * MM, 42 * MM))
    bench.set_bleed(bleed="5mm")
    assert bench.box("all").x == approx(-5 * MM)
    bench.resize_layer(layer="all", bleed=False)
    assert bench.box("all") == approx((0, 0, 100 * MM, 50 * MM))


def test_a_band_from_the_edge_fills_past_the_margin(bench):
    bench.create_document(brief="A card", width=400, height=200, bleed=10, margins=20)
    bench.add_rectangle(name="band", x=0, y=150, width="fill", height="fill")
    bench.add_rectangle(name="panel", x=20, y=150, width="fill", height="fill")
    assert bench.box("band") == approx((-10, 150, 420, 60))
    assert bench.box("panel") == approx((20, 150, 360, 30))


def test_align_and_distribute(page):
    page.rect("a", 10, 10)
    page.rect("b", 40, 50, 40, 30)
    page.rect("c", 190, 90)
    page.distribute_layers(layers=["c", "a", "b"])
    assert page.box("b").x == 90
    page.align_layers(layers=["*"], vertical="middle")
    assert [page.box(name).center[1] for name in "abc"] == [55, 55, 55]
    page.distribute_layers(layers=["a", "b", "c"], gap=5)
    assert [page.box(name).x for name in "abc"] == [10, 35, 80]
    page.align_layers(layers=["a"], horizontal="center", vertical="bottom", to="page")
    assert page.box("a") == (190, 290, 20, 10)


def test_columns_guides_and_snapping(page):
    page.set_margins(margins=20)
    assert page.set_column_grid(columns=4, gutter=8)["column_x"] == [20, 112, 204, 296]
    page.add_guide(y="50%")
    page.rect("a", 108, 153, 50, 40)
    page.snap_to_grid(layers=["a"])
    assert page.box("a") == (112, 150, 50, 40)
    page.snap_to_grid(layers=["a"], column=3, span=2)
    assert page.box("a") == (204, 150, 176, 40)
    page.snap_to_grid(layers=["a"], step=16)
    assert page.box("a")[:2] == (208, 144)


def test_baseline_grid_puts_lines_on_its_steps(page):
    page.add_text(name="body", text="one\ntwo\nthree", x=10, y=37, size=12)
    page.set_baseline_grid(step=20, start=0)
    here = page.placed("body")
    baselines = [here.matrix.point(0, line.baseline)[1] / 20 for line in here.placed.text.lines]
    assert baselines == approx([round(value) for value in baselines])


def centres(page, group):
    return [value for layer in page.layer(group).children for value in page.box(layer.id).center]


def test_repeat_grid(page):
    page.rect("a", 0, 0)
    page.repeat_grid(layer="a", columns=2, rows=2, gap=4, stagger=True, name="wall")
    assert centres(page, "wall") == [10, 5, 34, 5, 22, 19, 46, 19]


def test_repeat_radial(page):
    page.rect("a", 90, 45)
    page.repeat_radial(layer="a", count=4, center=[100, 100], name="ring")
    assert centres(page, "ring") == approx([100, 50, 150, 100, 100, 150, 50, 100])
    assert page.box("a 2")[2:] == approx((10, 20))


def test_repeat_along_path(page):
    page.add_path(name="track", d="M0 0 L100 0 L100 100", stroke="black")
    page.rect("a", 300, 200)
    page.repeat_along_path(layer="a", path="track", count=5, name="beads")
    assert centres(page, "beads") == approx([0, 0, 50, 0, 100, 0, 100, 50, 100, 100], abs=0.01)
    assert page.layer("a 4").rotation == approx(90)


def test_scatter_is_seeded_and_keeps_clear(page):
    page.rect("title", 100, 100, 200, 100)
    page.rect("a", 0, 0)
    page.scatter(layer="a", count=30, avoid=["title"], max_rotation=90, min_scale=0.5, seed=3, name="bits")
    boxes = [page.box(layer.id) for layer in page.layer("bits").children]
    assert len(boxes) == 30 and not any(box.overlap(page.box("title")).area for box in boxes)
    assert all(page.document.pages[0].trim_box.contains(box) for box in boxes)
    assert len({(box.x > 200, box.y > 150) for box in boxes}) == 4
    page.undo()
    page.scatter(layer="a", count=30, avoid=["title"], max_rotation=90, min_scale=0.5, seed=3, name="bits")
    assert boxes == [page.box(layer.id) for layer in page.layer("bits").children]


@pytest.mark.parametrize("options", [{"align": "stretch"}, {"columns": "auto"}, {"direction": "free"}, {"wrap": True}])
def test_the_deepest_nesting_lays_out(page, options):
    calls = [
        ("add_frame", {"name": f"f{n}", "parent": f"f{n - 1}" if n else None, "padding": 1} | options)
        for n in range(60)
    ]
    page.run(*calls, ("add_rectangle", {"parent": "f59", "width": 10, "height": 10}))
    assert page.box("f0").width == (70 if "direction" in options else 130)


def test_below_inside_a_stack_means_next(page):
    page.add_frame(name="list", spacing=5)
    page.rect("first", parent="list")
    page.rect("last", parent="list")
    page.rect("between", parent="list", below="first")
    page.rect("badge", 50, 2, parent="list")
    assert [page.box(name).y for name in ("first", "between", "last", "badge")] == [0, 15, 30, 2]
