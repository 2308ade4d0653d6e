"""Text that moves to another document, where its font's name may have another stand-in."""

from typing import TypeVar

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.styles import BrandKit
from design_tools.document.type_styles import Fonts, StandIn, TextStyle
from design_tools.text.font_names import names_in
from design_tools.text.fonts import embedded_cuts, match_name, matches_for
from design_tools.text.stand_ins import stand_in

Source = TypeVar("Source", Document, BrandKit)


def ready_for(target: Fonts, source: Source) -> Source:
    """Where the two disagree, the source's text names its stand-in outright, so that neither changes its look."""

    def is_disputed(name: str) -> bool:
        is_own = match_name(name, embedded_cuts(target + source.fonts), with_packaged=False)
        return not is_own and stand_in(name, source.fonts) != stand_in(name, target)

    def outright(style: TextStyle) -> TextStyle:
        if not any(map(is_disputed, names_in(style.font))):
            return style
        matches = matches_for(style.font, source.fonts)
        weight, italic = matches[0].wanted(style)
        return replace(style, font=", ".join(match.cuts[0].family for match in matches), weight=weight, italic=italic)

    disputed = {font for font in source.fonts if isinstance(font, StandIn) and is_disputed(font.name)}
    if not (disputed or any(isinstance(font, StandIn) and is_disputed(font.name) for font in target)):
        return source
    moved = tree.rewrite(source, TextStyle, outright)
    return replace(moved, fonts=tuple(font for font in source.fonts if font not in disputed))
