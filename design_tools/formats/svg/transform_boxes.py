"""CSS `transform-box`: a transform about an element's own bounds becomes a plain matrix."""

from dataclasses import replace

from design_tools.document.geometry import translation
from design_tools.document.paint import Stroke
from design_tools.document.tree import parts
from design_tools.formats.svg.geometry import object_box
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element
from design_tools.formats.svg.values import written_matrix

HAS_STROKE = {"fill-box": False, "content-box": False, "stroke-box": True, "border-box": True}
SET_ASIDE = ("transform", "transform-origin", "filter", "mask", "clip-path")  # none of them changes the box


def resolve_transform_boxes(root: Element, scope: Scope) -> None:
    for element in reversed(root.xpath(".//*[@transform-box and @transform]")):
        if (kind := element.attrib.pop("transform-box").strip()) in HAS_STROKE:
            kept = {name: element.attrib.pop(name) for name in SET_ASIDE if name in element.attrib}
            layer = scope.job.build(element, scope.at(element.getparent()))
            widths = (stroke.width for stroke in parts(layer, Stroke) if HAS_STROKE[kind])
            box = object_box(layer, scope).grown(max(widths, default=0) / 2)
            about_box = replace(scope, viewport=box[2:]).transform(kept, "transform")
            kept.pop("transform-origin", None)
            matrix = translation(box.x, box.y) @ about_box @ translation(-box.x, -box.y)
            element.attrib.update(kept | {"transform": written_matrix(matrix)})
