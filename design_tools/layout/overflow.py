"""Saying how a text fails to fit."""

from design_tools.document.layers import Text
from design_tools.layout.placed import Placed


def overflow_of(placed: Placed) -> str:
    """What follows the layer's name in a message; empty if it fits."""
    layer, block, box = placed.layer, placed.text, placed.box
    if not (isinstance(layer, Text) and block and block.overflow):
        return ""
    if lost := block.overset:
        start = " ".join(lost[:30].split())
        return f"overflows its thread: the last {len(lost):,} characters, from {start!r}, are cut off"
    if layer.flow.track:
        return "overflows its path"
    if layer.flow.max_lines and len(block.lines) > layer.flow.max_lines:
        return f"does not fit: it takes {len(block.lines)} lines, of {layer.flow.max_lines} allowed"
    if block.width <= box.width and block.height <= box.height:
        return "overflows: a word is longer than its line"
    return f"overflows its box; it needs {block.width:.0f}x{block.height:.0f}, and has {box.width:.0f}x{box.height:.0f}"
