"""The arguments that every tool which adds a layer shares."""

from typing_extensions import TypedDict

from design_tools.document.layers import Role
from design_tools.tools.arguments import (
    Angle,
    ExtentArg,
    LayerRef,
    Length,
    Name,
    OffsetArg,
    PageRef,
    PositionArg,
    Share,
)


class Placement(TypedDict, total=False):
    name: Name
    x: OffsetArg
    y: OffsetArg
    width: ExtentArg
    height: ExtentArg
    parent: LayerRef
    page: PageRef
    at: PositionArg  # a lasting position inside the parent's padding or the page's margins
    below: LayerRef
    gap: Length  # from `below`, or from the edges for `at`
    bleed: bool  # edges that lie on the page's edge run on to the bleed
    rotation: Angle
    opacity: Share
    role: Role
