"""What layers lower to, and what each format keeps live."""

import pytest
from msgspec.structs import replace

from design_tools.document.color import BLACK, WHITE
from design_tools.document.effects import DropShadow, InnerShadow
from design_tools.document.filters import GaussianBlur
from design_tools.document.geometry import IDENTITY, Box
from design_tools.document.layers import Adjustment, Frame, Shape
from design_tools.document.paint import Stroke
from design_tools.drawing.lowering import lower, lower_all
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.items import Clipped, Raster
from design_tools.formats.pdf.abilities import PdfAbilities
from design_tools.formats.pptx.abilities import PptxAbilities
from design_tools.formats.psd.write_abilities import PsdAbilities
from design_tools.formats.svg.write_abilities import SvgAbilities
from design_tools.layout.place import Scope, place

FORMATS = PdfAbilities(is_press=False), SvgAbilities(), PptxAbilities(IDENTITY), PsdAbilities()
SHADOW, INNER = (kind(dx=2, dy=2, blur=2, color=BLACK) for kind in (DropShadow, InnerShadow))


def placed(*layers):
    return tuple(place(layer, 200, 200, Scope()) for layer in layers)


def square(name="", **fields):
    return Shape(name=name, **{"fill": WHITE} | fields)


def told(item):
    if isinstance(item, Raster | Clipped):
        return item.part if isinstance(item, Raster) else "clip path"
    parts = [one.part for one in (item.behind, *item.under, item.on_top) if isinstance(one, Raster)]
    return "+".join(["live", *parts])


def test_a_clipped_layer_belongs_to_its_base_and_is_hidden_with_it():
    layers = placed(
        square("base"),
        square("on it", clipped=True),
        square("hidden", visible=False),
        square("on that", clipped=True),
        Adjustment(name="grade"),
        square("no base", clipped=True),
    )
    runs = [(group.layer.name, [one.layer.name for one in group.clipped]) for group in lower_all(layers)]
    assert runs == [("base", ["on it"]), ("grade", []), ("no base", [])]


def test_a_frame_has_its_fill_under_its_children_and_its_stroke_over_them():
    edge = Stroke(paint=BLACK, width=2, behind_fill=True)
    (group,) = lower_all(placed(Frame(fill=WHITE, stroke=edge, clip=True, children=(square(),))))
    assert [(mark.fill, mark.stroke) for mark in group.under + group.over] == [(WHITE, None), (None, edge)]
    assert group.clip and len(group.over) == len(group.children) == 1


def test_an_edit_lowers_only_its_own_branch():
    frame = Frame(width=100, height=100, children=(square(), square()))
    edited = replace(frame, children=(frame.children[0], square(opacity=0.5)))
    before, after = map(lower, placed(frame, edited))
    assert after.children[0] is before.children[0] and after.children[1].opacity == 0.5


@pytest.mark.parametrize(
    ("layers", "expected"),  # for PDF, SVG, PPTX and PSD
    [
        ([square(blend="multiply")], ["live", "live", "in place", "live"]),
        ([square(blend="linear-burn")], ["in place", "in place", "in place", "live"]),
        ([square(filters=(GaussianBlur(radius=2),))], ["whole", "live", "whole", "live+body"]),
        ([square(effects=(SHADOW,))], ["live+behind", "live", "live", "live"]),
        ([square(effects=(replace(SHADOW, spread=2),))], ["live+behind"] * 3 + ["live"]),
        ([Frame(width=50, height=50, fill=WHITE, effects=(INNER,))], ["live+inside", "whole", "whole", "live"]),
        ([square(), square(clipped=True)], ["live, clip path", "live, clip path", "live, in place", "live, live"]),
        ([square(opacity=0.5), square(clipped=True)], ["whole", "live, in place", "live, in place", "live, live"]),
        ([square(clipped=True)], ["live"] * 4),
        ([square(visible=False)], ["", "", "", "live"]),
    ],
)
def test_only_what_a_format_cannot_say_becomes_pixels(layers, expected):
    assert [", ".join(map(told, flatten(placed(*layers), can, Box(0, 0, 200, 200)))) for can in FORMATS] == expected
