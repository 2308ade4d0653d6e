"""Transforms that a matrix cannot express. Points are in the unit square of the layer's box."""

from typing import Literal

from design_tools.document.geometry import Point
from design_tools.document.node import Node

WarpStyle = Literal[
    "arc", "arc-lower", "arc-upper", "arch", "bulge", "flag", "wave", "fish", "rise", "fisheye", "squeeze", "twist"
]


class Perspective(Node, frozen=True, kw_only=True, tag=True):
    corners: tuple[Point, Point, Point, Point]  # clockwise from the top left


class Warp(Node, frozen=True, kw_only=True, tag=True):
    style: WarpStyle
    bend: float = 50  # from -100 to 100
    vertical: bool = False


class Envelope(Node, frozen=True, kw_only=True, tag=True):
    """Photoshop's custom warp: a bicubic Bezier patch."""

    points: tuple[Point, ...]  # four rows of four


Distortion = Perspective | Warp | Envelope
