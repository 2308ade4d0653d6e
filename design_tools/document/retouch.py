"""Retouching steps. Their boxes are in the unit square of the picture, so they follow every crop."""

from typing import Literal

from design_tools.document.geometry import Box, Point
from design_tools.document.node import Node
from design_tools.document.paint import Picture

Tones = Literal["all", "shadows", "midtones", "highlights"]


class Spot(Node, frozen=True, kw_only=True):
    """Where a step acts."""

    box: Box
    round: bool = True
    softness: float = 0  # the share of the way from the edge to the centre over which it fades in


class Repair(Node, frozen=True, kw_only=True, tag=True):
    """Pixels that were slow to work out, laid over the picture."""

    box: Box
    patch: Picture
    purpose: Literal["heal", "edge"] = "heal"  # "edge" holds a cut-out's edge colours, and goes with its mask


class Clone(Node, frozen=True, kw_only=True, tag=True):
    spot: Spot
    offset: Point  # from the spot to its source
    opacity: float = 1


class DodgeBurn(Node, frozen=True, kw_only=True, tag=True):
    spot: Spot
    stops: float
    tones: Tones = "all"


Retouch = Repair | Clone | DodgeBurn
