"""Caches, regions and scales never change the picture."""

import contextlib
import random
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from cachetools import LRUCache
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.effects import BlendMode
from design_tools.document.filters import Movement, Restyling
from design_tools.document.geometry import IDENTITY, Box
from design_tools.document.layers import Adjustment, Container, descendants
from design_tools.editing.effect_stack import MAKERS, with_step
from design_tools.errors import DesignError
from design_tools.formats.svg.typed_filters import typed_graphs
from design_tools.manifest import load_tool
from design_tools.pixels.filtering import filtered
from design_tools.pixels.stage import Stage
from design_tools.render import cache, compositor
from design_tools.storage.workspace import Workspace
from tests.compositing.scenes import drawn, drawn_with, error, with_picture, with_square

STEPS = sorted(set(MAKERS.values()) - {"apply_lut", "match_color"})


def apply_example(bench, tool, layer):
    bench.call(tool, **load_tool(tool).example | {"layer": layer})


def uncached(bench, doc, scale):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "kept", {})
        return drawn(bench, doc, scale)


def scene(bench, chance):
    with_picture(bench).new(240, 240).place_image(name="p", path="p.png", x=10, y=5)
    bench.add_frame(
        name="frame", direction="free", x=100, y=100, width=110, height=110, fill="#eee", radius=20, clip=True
    )
    bench.add_frame(name="turned", direction="free", x=10, y=140, width=70, height=70, rotation=100)
    for n in range(10):
        where = {"name": f"n{n}", "parent": chance.choice([None, "frame", "turned"]), "x": n * 9.3, "y": n * 7 % 50}
        fill = f"#{chance.getrandbits(24):06x}"
        if n % 3:
            bench.add_ellipse(**where, width=40, height=30, fill=f"linear-gradient({fill}, #fff8)" if n % 2 else fill)
        else:
            bench.add_text(**where, text="Quay", size=22, color=fill)
    bench.add_adjustment_layer(name="grade", above="n5")
    bench.add_gradient_mask(layer=chance.choice(["grade", "frame", "p"]))
    return bench.document


def randomly_edited(doc, chance):
    layer = chance.choice(list(descendants(doc.pages[0].children)))
    if chance.random() < 0.05:
        [graph], _ = typed_graphs(load_tool("add_svg_filter").example["filter"], Box(0, 0, 40, 30), Workspace([Path()]))
        return with_step(doc, layer.id, graph)
    if chance.random() < 0.3:
        plain = [name for name in STEPS if name not in ("auto_tone", "displace", "add_svg_filter")]
        tool = load_tool(chance.choice(plain))
        return tool.function(doc, **tool.arguments(tool.example | {"layer": layer.id}, doc))
    if chance.random() < 0.15:
        found = tree.find(doc, layer.id)
        order = [one for one in found.parent.children if one is not layer]
        order.insert(chance.randint(0, len(order)), layer)
        return tree.with_children(doc, found.page, found.ancestors, order)
    changes = [
        {"x": chance.uniform(-20, 150), "y": chance.uniform(-20, 150)},
        {"rotation": chance.uniform(0, 360)},
        {"opacity": chance.choice([0.4, 1])},
        {"fill_opacity": chance.choice([0.5, 1])},
        {"blend": chance.choice([*get_args(BlendMode), *["normal"] * 9])},
        {"clipped": chance.random() < 0.4},
        {"visible": chance.random() < 0.8},
        {"isolated": chance.random() < 0.5} if isinstance(layer, Container) else {},
        {} if isinstance(layer, Adjustment) else {"effects": (), "filters": ()},
    ]
    return tree.edit(doc, layer.id, lambda old: replace(old, **chance.choice(changes)))


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_render_equals_an_uncached_one(bench, seed):
    chance = random.Random(seed)
    doc, scale = scene(bench, chance), chance.choice([1, 0.77])
    for edit in range(40):
        with contextlib.suppress(DesignError):  # such as a shadow on an adjustment layer
            doc = randomly_edited(doc, chance)
        assert np.array_equal(drawn(bench, doc, scale), uncached(bench, doc, scale)), edit


@pytest.mark.parametrize("tool", STEPS)
def test_a_region_is_a_crop_and_a_preview_is_the_export_scaled_down(bench, tool):
    with_picture(bench, background="#cde").add_ellipse(name="dot", x=30, y=25, width=60, height=50, fill="#e4572ecc")
    apply_example(bench, tool, "p" if load_tool(tool).example["layer"] == "photo" else "dot")
    full = drawn(bench, scale=3)
    difference = abs(drawn(bench, scale=3, region=Box(45, 61, 50, 40)) - full[183:303, 135:285])
    assert difference.mean() < 0.5 and np.percentile(difference, 99) <= 4
    # Thresholds cannot be averaged exactly, so the sizes are compared over blocks of four units.
    small, large = drawn(bench).reshape(32, 4, 32, 4, 3), full.reshape(32, 12, 32, 12, 3)
    assert abs(small.mean((1, 3)) - large.mean((1, 3))).mean() < 4


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1)])
def test_every_filter_takes_a_sliver_of_pixels(shape):
    pixels, stage = np.full((*shape, 4), 200, np.uint8), Stage(IDENTITY, Box(0, 0, *shape[::-1]))
    needed = {"radius": 9, "size": 3, "amount": 20, "distance": 9}
    for kind in get_args(Movement | Restyling):
        step = kind(**{name: value for name, value in needed.items() if name in kind.__struct_fields__})
        result = filtered(pixels, step, stage, keep_shape=True)
        assert result.shape == pixels.shape and (result[..., 3] == 200).all(), kind


def test_an_edit_redraws_only_the_layers_that_it_touches(bench, monkeypatch):
    bench.new(400, 400).add_frame(name="all", direction="free", x=0, y=0, width=400, height=400)
    dots = [{"name": f"d{n}", "x": n % 10 * 40, "y": n // 10 * 40, "width": 20, "height": 20} for n in range(100)]
    bench.run(*[("add_ellipse", dot | {"parent": "all"}) for dot in dots])
    drawn(bench)
    names, draw = [], compositor.draw_group
    monkeypatch.setattr(compositor, "draw_group", lambda *given: (names.append(given[1].layer.name), draw(*given)))
    assert error(drawn_with(bench, d55={"opacity": 0.5})[210, 210], 127) <= 1 and names == ["all", "d55"]


def test_blurs_and_shadows_of_shapes_do_not_need_opencv(bench, monkeypatch):
    for module in ("cv2", "design_tools.pixels.movement"):
        monkeypatch.setitem(sys.modules, module, None)
    with_square(bench).add_drop_shadow(layer="s", spread=3)
    bench.add_text(name="t", text="Hi", size=40)
    bench.run(("add_drop_shadow", {"layer": "t"}), ("gaussian_blur", {"layer": "t", "radius": 2}))
    assert drawn(bench)[145, 100, 0] < 230


@pytest.mark.parametrize("owner", ["design_tools.render.cache.kept", "design_tools.render.page.views"])
def test_kept_pictures_stay_within_their_budget(bench, monkeypatch, owner):
    monkeypatch.setattr(owner, pool := LRUCache(1_000_000, cache.kept.getsizeof))
    with_square(bench).add_drop_shadow(layer="s")
    for step in range(20):
        drawn(bench, scale=1 + step / 100)
    pictures = [value[1] if isinstance(value, tuple) else value for value, _ in pool.values()]
    assert 500_000 < sum(picture.nbytes for picture in pictures) <= 1_000_000


def test_a_close_look_at_a_wide_blur_needs_few_pixels(bench):
    with_square(bench, "linear-gradient(#000, #000)").gaussian_blur(layer="s", radius=30)
    assert error(drawn(bench, scale=100, region=Box(60, 100, 1, 1)), drawn(bench)[100, 60]) <= 5
