"""Keeping text in place when its copy changes."""

from msgspec.structs import replace

from design_tools.document.layers import Text
from design_tools.document.units import Percent
from design_tools.text.fonts import Fonts
from design_tools.text.story import story_of
from design_tools.text.typeset import typeset


def alignment_share(layer: Text, fonts: Fonts) -> float:
    """0 for text that keeps to the left, 0.5 to the centre and 1 to the right."""
    return story_of(layer, fonts)[0].body.share_before


def kept_in_place(old: Text, new: Text, fonts: Fonts) -> Text:
    """Text with no width grows from the side that it is aligned to: centred text stays centred."""
    share = alignment_share(old, fonts)
    is_held = old.anchor and old.anchor.holds[0]
    if not share or is_held or old.width is not None or old.flow.vertical or isinstance(old.x, Percent):
        return new
    growth = typeset(new, None, None, fonts).width - typeset(old, None, None, fonts).width
    x = old.x - growth * share * old.matrix.a
    if old.flow.stays_inside and old.x >= 0 > x:
        x = 0
    return replace(new, x=x, y=old.y - growth * share * old.matrix.b if isinstance(old.y, int | float) else old.y)
