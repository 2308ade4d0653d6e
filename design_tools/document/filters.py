"""Adjustments and filters, which change a layer's own pixels."""

from design_tools.document.node import Node


class GaussianBlur(Node, frozen=True, kw_only=True, tag=True):
    radius: float  # a standard deviation


Filter = GaussianBlur
