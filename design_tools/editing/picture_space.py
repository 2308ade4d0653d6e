"""Between the page, where callers point, and a layer's own pixels."""

from typing import NamedTuple

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.geometry import Box, Matrix, Point
from design_tools.document.layers import Image
from design_tools.document.masks import WHOLE
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.layout.placed import OnPage
from design_tools.render.images import picture_box
from design_tools.render.masks import frame_matrix


class Pictured(NamedTuple):
    """A layer, and the frame in local space that its pixels fill: an image's whole picture, or any other's box."""

    here: OnPage
    frame: Box

    @property
    def image(self) -> Image:
        return tree.as_kind(self.here.layer, Image)

    @property
    def to_page(self) -> Matrix:
        """From the frame's unit square."""
        return self.here.matrix @ frame_matrix(self.frame)

    def point(self, point: Point) -> Point:
        x, y = self.to_page.inverse().point(*point)
        if not WHOLE.grown(1e-6).contains(Box(x, y, 0, 0)):
            raise self.missed(f"[{point[0]:g}, {point[1]:g}]")
        return x, y

    def box(self, region: Box) -> Box:
        if not (box := self.to_page.inverse().box(region)).overlap(WHOLE).area:
            raise self.missed(str(region.rounded()))
        return box

    def missed(self, what: str) -> DesignError:
        return DesignError(f"{what} is not on {self.here.layer.name!r}, which is at {self.here.bounds.rounded()}")


def pictured(doc: Document, layer: str) -> Pictured:
    here = on_page(doc, tree.find(doc, layer))
    if not (here.placed.box.area and here.matrix.scale):
        raise DesignError(f"{here.layer.name!r} has no size")
    return Pictured(
        here, picture_box(here.layer, here.placed.box) if isinstance(here.layer, Image) else here.placed.box
    )
