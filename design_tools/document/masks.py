"""Masks. Their boxes are in the unit square of the layer's box, so they follow it when it is moved or resized."""

from design_tools.document.geometry import Box, Outline
from design_tools.document.node import Node
from design_tools.document.paint import Gradient, Picture

WHOLE = Box(0, 0, 1, 1)


class Mask(Node, frozen=True, kw_only=True):
    """Shows what is inside an outline, opaque in a gradient, or white in a grey picture."""

    source: Outline | Gradient | Picture
    box: Box = WHOLE
    outside: float = 0  # how much shows beyond a picture's box
    inverted: bool = False
    feather: float = 0  # a standard deviation
    strength: float = 1
    on_picture: bool = False  # `box` is in the unit square of an image layer's picture, so it follows every crop
    cutout: bool = False  # made by remove_background
