"""Measures that are taken from exported pixels, and so owe nothing to the geometry under test."""

from design_tools.document.layers import Text, descendants


def ink(bench):
    """How black each pixel is, from 0 to 1."""
    return 1 - bench.pixels()[..., :3].mean(-1) / 255


def area(bench):
    return ink(bench).sum()


def color_at(bench, x, y):
    return tuple(bench.pixels()[y, x, :3])


def copy_of(bench, name):
    return [layer.text for layer in descendants(bench.layer(name).children) if isinstance(layer, Text)]
