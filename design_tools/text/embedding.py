"""Making sure that a document carries the fonts that an edit has brought into it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from design_tools.context import Context
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.tree import Found
from design_tools.document.type_styles import FontFile, TextStyle
from design_tools.errors import DesignError
from design_tools.storage.assets import put_asset
from design_tools.storage.workspace import Workspace
from design_tools.text import icu
from design_tools.text.face import open_typeface
from design_tools.text.fallback import face_of_cluster, needs_glyph
from design_tools.text.font_files import Cut, require_whole, unpacked
from design_tools.text.font_names import name_key, names_in
from design_tools.text.fonts import Fonts, Match, distance, embedded_cuts, face_for, match_in, match_name, very_font
from design_tools.text.installed import characters_of, system_cuts, workspace_cuts
from design_tools.text.stand_ins import stand_in, stand_in_at, with_stand_ins

PLAIN, MOST_SEARCHES = TextStyle(), 100


class Caller(Protocol):
    @property
    def workspace(self) -> Workspace: ...

    def note(self, surprise: str) -> None: ...


def embed_fonts(ctx: Context, doc: Document, changed: list[Found]) -> Document:
    layers = [found.layer for found in changed if isinstance(found.layer, Text) and not found.layer.saved]
    fonts = fonts_for(ctx, doc.fonts, layers)
    return doc if fonts == doc.fonts else replace(doc, fonts=fonts)


def fonts_for(ctx: Caller, fonts: Fonts, layers: Iterable[Text], workspace_first: bool = False) -> Fonts:
    """`fonts`, and those of the workspaces and the system that these layers need. What is missing is noted.

    `workspace_first` is for opening a client's file, which was made with their own version of a packaged family.
    """
    asked, characters = dict[tuple[str, int, bool], TextStyle](), set[str]()
    for layer in layers:
        styles = [layer.style, *(span.style for span in layer.spans)]
        caps = (paragraph.drop_cap for paragraph in (layer.paragraph, *(s.paragraph for s in styles)) if paragraph)
        for style in styles + [cap.style for cap in caps if cap and cap.style]:
            asked[style.font, style.weight, style.italic] = style
        if not layer.text.isascii():
            characters.update(layer.text)
    fonts = with_stand_ins(fonts, (style.font for style in asked.values()))
    for style in asked.values():
        fonts = with_font_of(ctx, fonts, style, workspace_first)
    for character in islice((one for one in sorted(characters) if is_lacking(one, fonts)), MOST_SEARCHES):
        fonts = with_character(ctx, fonts, character)
    return fonts


def is_lacking(character: str, fonts: Fonts) -> bool:
    """What a font has at a private-use code is its own invention, so such a code is not looked for."""
    is_wanted = character.isprintable() and needs_glyph(character)
    return is_wanted and not face_of_cluster(character, icu.script_of(character), "", PLAIN, fonts)


def with_character(ctx: Caller, fonts: Fonts, character: str) -> Fonts:
    """A script that no packaged font has is looked for among the installed ones."""
    able = [cut for cuts in installed(ctx) for cut in cuts if ord(character) in characters_of(cut)]
    able = [cut for cut in able if name_key(cut.family) not in ("lastresort", "adobeblank")]
    return (*fonts, copied_in(ctx, Match(tuple(able)).best(PLAIN))) if able else fonts


def installed(ctx: Caller) -> Iterator[tuple[Cut, ...]]:
    yield workspace_cuts(ctx.workspace)
    yield system_cuts()


def with_font_of(ctx: Caller, fonts: Fonts, style: TextStyle, workspace_first: bool) -> Fonts:
    missing, found = list[str](), ""
    for name in names_in(style.font):
        if better := better_cut(ctx, name, style, fonts, workspace_first):
            fonts = (*fonts, copied_in(ctx, better))
        if not (found or very_font(name, fonts)):
            missing.append(name)
        found = found or (name if match_in(name, fonts) else "")
    face = face_for(style, fonts)
    if missing:
        note = f"font {', '.join(map(repr, missing))} is missing; {face.family} replaced it"
        if found in missing:
            note += ", with the same widths"
        elif (today := stand_in_at(missing[0])).fit != "like":
            note += f", as it always has in this document; replace_font with it as old and new gives {today.family}"
        ctx.note(note)
    if face.synthetic_slant:
        ctx.note(f"{face.family} has no italic, so it is slanted")
    if face.synthetic_bold:
        ctx.note(f"{face.family} has no bold, so it is thickened")
    elif style.weight != 400 and abs(face.weight - style.weight) > 150 and "wght" not in dict(style.axes):
        ctx.note(f"{face.family} has no weight {style.weight}; {face.weight} replaced it")
    return fonts


def better_cut(ctx: Caller, name: str, style: TextStyle, fonts: Fonts, workspace_first: bool) -> Cut | None:
    """An installed font of this name that suits the style better than any which the document has."""

    def miss(match: Match) -> tuple[float, bool, float]:
        return distance(match.best(style), *match.wanted(style))

    is_packaged = stand_in(name, fonts).fit == "same"
    own = match_name(name, embedded_cuts(fonts), with_packaged=is_packaged and not workspace_first)
    if own and (not any(miss(own)) or (is_packaged and not workspace_first)):
        return None
    sources = islice(installed(ctx), 1 if is_packaged else None)  # the system's never replace a packaged font
    match = next(filter(None, (match_name(name, cuts, with_packaged=False) for cuts in sources)), None)
    return match.best(style) if match and (not own or miss(match) < miss(own)) else None


def copied_in(ctx: Caller, cut: Cut) -> FontFile:
    path = Path(str(cut.source))
    if any(map(path.is_relative_to, ctx.workspace.roots)):
        ctx.workspace.existing(path)  # so that a replay has it too
    require_whole(data := unpacked(path), cut.index, path.name)
    asset = put_asset(data)
    if not open_typeface(asset, cut.index):
        raise DesignError(f"{path.name} is a damaged font; replace the file, or choose another font")
    return FontFile(
        family=cut.family,
        asset=asset,
        weights=cut.weights,
        italic=cut.italic,
        index=cut.index,
        stretch=cut.stretch,
        names=cut.names,
    )
