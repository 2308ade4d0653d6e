import json
import math

import numpy as np
import pytest
from pytest import approx

from design_tools.document.layers import descendants


def test_move_puts_the_box_where_it_is_asked(page):
    page.rect("a", 50, 50)
    page.rect("b", 100, 80, rotation=90)
    page.group_layers(layers=["a", "b"], name="both")
    page.move_layer(layer="both", x=10, y=20)
    assert page.box("a") == (10, 20, 20, 10)
    page.move_layer(layer="b", x=200, y=100)
    assert page.box("b") == approx((200, 100, 10, 20))
    page.rect("c", 5, 6, parent="both")
    assert page.box("c") == (5, 6, 20, 10)


def test_a_nudge_keeps_an_anchor_and_a_position_releases_it(page):
    page.rect("a", 50, 50)
    page.rect("b", below="a")
    page.move_layer(layer="b", dx=3, dy=4)
    page.move_layer(layer="*", dy=10)
    assert page.box("b")[:2] == (53, 74)
    page.move_layer(layer="b", x=0)
    page.move_layer(layer="a", dx=7, dy=10)
    assert page.box("b")[:2] == (0, 84)
    assert "no longer anchored" in page.move_layer(layer="b", y=200)["notes"][0]
    assert page.box("b")[:2] == (0, 200)


def test_moving_a_stacks_child_says_why_not(page):
    page.add_frame(name="list")
    page.rect("a", parent="list")
    assert "set_layout_item" in page.refusal("move_layer", layer="a", x=5)


def test_resize(page):
    page.rect("a", 10, 10, stroke="red", stroke_width=2)
    page.rect("b", 40, 20)
    page.resize_layer(layer="b", width="10%")
    assert page.box("b") == (40, 20, 40, 10)
    page.group_layers(layers=["a", "b"], name="both")
    page.resize_layer(layer="both", width=140)
    assert page.box("both") == (10, 10, 140, 40) and page.layer("a").stroke.width == 4
    page.resize_layer(layer="both", width=70, height=80)
    page.resize_layer(layer="a", width=30)
    assert page.box("a") == approx((10, 10, 30, 40))


def test_scaling_matches_rendering_at_that_zoom(page):
    page.add_frame(name="card", x=0, y=0, padding=12, spacing=6, radius=8, fill="gold", stroke="red", stroke_width=2)
    page.add_text(text="Two lines\nof words", size=16, font="Poppins", parent="card")
    page.add_star(parent="card", width=30, height=30, fill="teal")
    page.add_drop_shadow(layer="card", dx=4, dy=4, blur=3)
    zoomed = page.pixels(width=800)[:300, :400]
    page.scale_layer(layer="card", factor=2, origin="top left")
    assert np.abs(page.pixels() - zoomed).mean() < 0.2
    centre = page.box("card").center
    page.scale_layer(layer="card", factor=0.25)
    assert page.box("card").center == approx(centre, abs=0.1)


def test_rotate_skew_and_flip(page):
    page.rect("a", 100, 100, 80, 20, fill="linear-gradient(90deg, red, blue)")
    page.rotate_layer(layer="a", angle=60)
    page.rotate_layer(layer="a", angle=30, relative=True)
    assert page.box("a") == approx((130, 70, 20, 80))
    page.rotate_layer(layer="a", angle=0)
    page.skew_layer(layer="a", x=30)
    assert page.box("a").width == approx(80 + 20 * math.tan(math.radians(30)))
    page.rotate_layer(layer="a", angle=90)  # it turns the slanted shape, as CSS `rotate() skew()` does
    assert page.box("a")[2:] == approx((20, 80 + 20 * math.tan(math.radians(30))))
    page.rotate_layer(layer="a", angle=25)
    before = page.pixels()[:, :280]
    page.flip_layer(layer="a")
    assert np.abs(page.pixels()[:, :280] - before[:, ::-1]).mean() < 0.1
    assert "flatten" in page.refusal("skew_layer", layer="a", x=45, y=45)


def busy(page):
    page.set_margins(margins=10)
    page.add_frame(name="box", x=200, y=100, width=120, direction="row", padding=8, fill="gold", rotation=20)
    page.rect("wide", parent="box", width="fill", height=30, fill="teal")
    page.rect("a", 20, "10%", "20%", fill="red")
    page.rect("b", below="a", gap=6, fill="blue")
    page.rect("c", at="bottom right", fill="green")
    page.add_frame(name="free", x=30, y=180, width=100, height=60, direction="free", rotation=-35)


@pytest.mark.parametrize(
    "calls",
    [
        [("group_layers", {"layers": ["a", "c"]})],
        [("group_layers", {"layers": ["b", "c"]}), ("ungroup", {"layer": "group"})],
        [("group_layers", {"layers": ["a", "b", "c"]}), ("move_into", {"layers": ["group"], "parent": "free"})],
        [("ungroup", {"layer": "box"})],
        [("move_into", {"layers": ["a", "c"], "parent": "free"})],
        [("move_into", {"layers": ["wide"], "parent": "free"}), ("move_into", {"layers": ["wide"]})],
        [("group_layers", {"layers": ["wide", "b"]})],
        [("create_component", {"layers": ["box"], "name": "x"}), ("ungroup", {"layer": "box"})],
    ],
)
def test_regrouping_keeps_things_where_they_look(page, calls):
    busy(page)
    page.resize_layer(layer="box", height=46)
    corners = lambda: [  # noqa: E731
        value
        for here in map(page.placed, ("page 1/wide", "a", "b", "c"))
        for corner in here.placed.box.corners
        for value in here.matrix.point(*corner)
    ]
    before = corners()
    page.run(*calls)
    assert corners() == approx(before, abs=1e-6)


def test_ungroup_keeps_a_frames_fill_and_refuses_to_lose_a_filter(page):
    busy(page)
    before = page.pixels()
    page.ungroup(layer="box")
    assert np.abs(page.pixels() - before).max() <= 1
    page.group_layers(layers=["a", "b"])
    page.gaussian_blur(layer="group", radius=2)
    assert "would lose" in page.refusal("ungroup", layer="group")
    assert "itself" in page.refusal("move_into", layers=["group"], parent="group")


def test_deleting_a_target_leaves_its_followers(page):
    page.rect("a", 50, 50)
    page.rect("b", below="a", gap=5)
    page.rect("c", below="b", gap=5)
    assert page.delete_layers(layers=["a"])["deleted"] == 1
    assert (page.names(), page.box("b")[:2], page.box("c")[:2]) == (["b", "c"], (50, 65), (50, 80))


def test_deleting_the_first_frame_of_a_thread_keeps_the_copy(page):
    page.add_text(name="one", text="word " * 40, x=0, y=0, width=100, height=40, size=12)
    page.add_text(name="two", text="", x=200, y=0, width=150, height=280, size=12)
    page.thread_text(layers=["one", "two"])
    page.delete_layers(layers=["one"])
    assert sum(line.text.count("word") for line in page.placed("two").placed.text.lines) == 40


def test_duplicates_get_fresh_ids_and_keep_inner_references(page):
    page.rect("a", 50, 50)
    page.rect("b", below="a")
    page.group_layers(layers=["a", "b"], name="pair")
    page.duplicate_layer(layer="pair", dx=100)
    assert len({layer.id for layer in descendants(page.document.pages[0].children)}) == 6
    page.move_layer(layer="pair 2/a", dy=30)
    assert (page.box("pair/b")[:2], page.box("pair 2/b")[:2]) == ((50, 60), (150, 90))
    page.add_page()
    page.duplicate_layer(layer="pair 2/b", page=2)
    assert page.box("page 2/b")[:2] == (150, 90)


def test_copy_to_document_brings_components_and_privacy(page):
    other = page.doc
    page.new(private=True).rect("a", 50, 60, fill="red")
    page.create_component(layers=["a"], name="chip")
    source = page.doc
    page.copy_to_document(layers=["a"], to=other)
    page.doc = other
    assert page.document.private and tuple(page.pixels()[65, 55]) == (255, 0, 0, 255)
    page.copy_to_document(doc=source, layers=["a"])
    assert page.doc not in (source, other) and page.pixels().shape == (10, 20, 4)


def test_order_names_and_locks(page):
    for name in "abc":
        page.rect(name, 0, 0)
    page.reorder_layer(layer="a", to="front")
    page.reorder_layer(layer="c", below="b")
    page.reorder_layer(layer="a", to="backward")
    page.rename_layer(layer="a", name="z")
    assert page.names() == ["c", "z", "b"]
    assert "already" in page.refusal("rename_layer", layer="z", name="b")
    page.lock_layer(layer="z")
    assert "locked" in page.refusal("delete_layers", layers=["*"])
    page.lock_layer(layer="z", locked=False)
    page.delete_layers(layers=["*"])
    assert page.names() == []


def test_opacity_blend_and_visibility(page):
    page.rect("a", 0, 0, fill="#ff8000")
    page.rect("b", 0, 0, fill="#808080")
    page.set_blend_mode(layer="b", mode="multiply")
    assert page.pixels()[5, 5, :3] == approx([128, 64, 0], abs=1)
    page.set_visibility(layer="b", visible=False)
    page.set_opacity(layer="a", opacity=0.5)
    assert page.pixels()[5, 5, :3] == approx([255, 191, 128], abs=1)


def test_describe_and_find(bench):
    bench.sample().set_role(layer="photo", role="background")
    bench.set_alt_text(layer="photo", text="Espresso")
    assert bench.describe_layer(layer="photo").items() >= {"role": "background", "alt": "Espresso"}.items()
    assert bench.describe_layer(layer="card")["fill"] == "#17324d"

    def found(**conditions):
        return [layer["name"] for layer in bench.find_layers(**conditions)["layers"]]

    assert (found(text="JAZZ"), found(color="#e4572e"), found(at=[500, 420])) == (["body"], ["dot"], ["card", "dot"])
    assert (found(type="text", name="d"), found(role="background")) == (["headline", "body", "date"], ["photo"])
    assert bench.describe_document()["layers"][-1].items() >= {"in": "row", "text": "Pier Four"}.items()
    assert "venue" not in [layer["name"] for layer in bench.describe_document(depth=1)["layers"]]


def test_a_large_import_is_described_in_pages_and_namesakes_by_id(bench):
    marks = "".join(
        f'<g id="g{n}"><rect x="{n}" width="2" height="2"/><rect y="4" width="2" height="2"/></g>' for n in range(300)
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="40">{marks}</svg>'
    (bench.work / "many.svg").write_text(svg, encoding="utf-8")
    assert len(json.dumps(bench.open_document(path="many.svg", brief="Look"))) < 2_500
    layers, offset = [], 0
    while offset is not None:
        reply = bench.describe_document(offset=offset)
        assert len(json.dumps(reply)) < 20_000
        layers, offset = layers + reply["layers"], reply.get("next")
    assert sum(layer["type"] == "shape" for layer in layers) == 600
    assert len({bench.layer(layer.get("id", layer["name"])).id for layer in layers}) == len(layers)


def test_moving_a_target_into_its_follower_releases_the_anchor(page):
    page.rect("a", 50, 50)
    page.add_frame(name="box", below="a", width=60, height=40, direction="free")
    page.move_into(layers=["a"], parent="box")
    assert (page.box("a")[:2], page.box("box")[:2]) == ((50, 50), (50, 60))
