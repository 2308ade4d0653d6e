"""Adjustments and filters, which change a layer's own pixels."""

from design_tools.document.geometry import Box
from design_tools.document.node import Node


class GaussianBlur(Node, frozen=True, kw_only=True, tag=True):
    radius: float  # a standard deviation

    def reach(self, box: Box) -> float:
        return 3 * self.radius


Filter = GaussianBlur
