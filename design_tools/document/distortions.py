"""Transforms that a matrix cannot express."""

from design_tools.document.geometry import Point
from design_tools.document.node import Node


class Perspective(Node, frozen=True, kw_only=True, tag=True):
    corners: tuple[Point, Point, Point, Point]  # in the box's unit square, clockwise from the top left


Distortion = Perspective
