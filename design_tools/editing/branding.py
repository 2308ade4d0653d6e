"""Bringing a design's colours, fonts and logo into line with a brand kit."""

from collections.abc import Callable

from msgspec.structs import replace

from design_tools.checks import brand
from design_tools.checks.legibility import contrast_limits
from design_tools.checks.probe import read
from design_tools.checks.remedies import least_contrast
from design_tools.checks.scene import Scene
from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.addressing import overridden_parts
from design_tools.document.color import BLACK, WHITE, Color
from design_tools.document.document import Document
from design_tools.document.geometry import scaling, translation
from design_tools.document.harmony import difference, in_space
from design_tools.document.layers import Layer, Text, descendants
from design_tools.document.outline import outline
from design_tools.document.styles import BrandKit
from design_tools.document.swatches import with_swatch
from design_tools.document.tree import Found
from design_tools.document.type_styles import TextStyle
from design_tools.editing.logos import made_visible, with_new_logo
from design_tools.layout.pages import lay_out
from design_tools.layout.repositioning import carried, pinned, resting
from design_tools.layout.text_edges import kept_in_place
from design_tools.text.fonts import font_named
from design_tools.text.spans import restyle_all

DISPLAY = 28  # type this large is a heading even with nothing smaller beside it
DISTINCT = 12  # colours this far apart in a design should not become one


def palette_of(kit: BrandKit) -> list[Color]:
    has_dark = any(color.luminance <= brand.DARK for color in kit.colors)
    has_light = any(color.luminance >= 0.8 for color in kit.colors)
    return [*kit.colors, *[BLACK] * (not has_dark), *[WHITE] * (not has_light)]


def color_swaps(strays: list[Color], kit: BrandKit) -> dict[tuple[int, int, int], Color]:
    """Each goes to its nearest brand colour, but accents stay accents, and distinct where the kit allows."""

    def miss(stray: Color, own: Color) -> float:
        lost_chroma = abs(in_space(stray, "oklch")[1] - in_space(own, "oklch")[1])
        return difference(stray, own) + 100 * lost_chroma

    colors = {stray.rgb: replace(stray, alpha=1) for stray in strays}.values()
    misses = {stray: {own: miss(stray, own) for own in palette_of(kit)} for stray in colors}
    first_user: dict[Color, Color] = {}
    swaps = {}
    for stray in sorted(misses, key=lambda stray: min(misses[stray].values())):
        crowded = {own for own, user in first_user.items() if difference(user, stray) > DISTINCT}
        best = min(misses[stray].items(), key=lambda pair: pair[1] + DISTINCT * (pair[0] in crowded))[0]
        first_user.setdefault(best, stray)
        swaps[stray.rgb] = best
    return swaps


def with_brand_fonts(doc: Document, text: Text, sizes: list[float], kit: BrandKit) -> Text:
    size = text.style.size
    is_large = size >= 0.55 * max(sizes) and (
        size >= 1.4 * min(sizes) or (min(sizes) == max(sizes) and size >= DISPLAY)
    )
    font = kit.heading_font if text.role in ("headline", "subhead") or (not text.role and is_large) else kit.body_font

    def change(style: TextStyle) -> TextStyle:
        if brand.is_brand_font(style.font, kit, doc):
            return style
        _, weight, italic = font_named(style.font, doc.fonts)
        weight = weight if weight and style.weight == 400 else style.weight
        return replace(style, font=font, weight=weight, italic=style.italic or italic, axes=())

    return kept_in_place(text, restyle_all(text, change), doc.fonts)


def legible(doc: Document, kit: BrandKit, ids: set[str]) -> Document:
    """Text that no longer stands out from what is behind it takes the nearest brand colour that does."""
    choices = [*palette_of(kit), WHITE]
    for page in [page.id for page in doc.pages if not page.linked_to]:
        scene = Scene(doc, lay_out(doc, doc.page(page)))
        for text in scene.copy:
            _, wanted = contrast_limits(scene, text)
            if text.layer.id in ids and (reading := read(scene, text)).contrast < wanted:
                doc = tree.edit_as(doc, text.layer.id, Text, inked(choices, reading.backdrop, wanted))
    return doc


def inked(choices: list[Color], backdrop: tuple[float, float], wanted: float) -> Callable[[Text], Layer]:
    def change(style: TextStyle) -> TextStyle:
        if not isinstance(ink := style.fill, Color) or least_contrast(ink, backdrop) >= wanted:
            return style
        best = max(choices, key=lambda own: (min(wanted, least_contrast(own, backdrop)), -difference(own, ink)))
        return replace(style, fill=best)

    return lambda text: restyle_all(text, change)


def with_logo_mended(doc: Document, key: str, kit: BrandKit) -> Document:
    here = resting(doc, found := tree.find(doc, key))
    stretch, box = brand.stretch_of(here, kit), here.bounds
    stretch = stretch if stretch and abs(stretch - 1) > 0.02 else 1
    zoom = max(1, brand.least_logo_width(kit, doc) * stretch / box.width) if box.width else 1
    if stretch == 1 and zoom < 1.001:
        return doc
    # The side that is nearest the page's edge stays put. Its type is not set again, so it keeps its drawing.
    page, own = found.page.trim_box, here.placed.box
    x, y = (own[n] + own[n + 2] * min(2, max(0, int(3 * box.center[n] / page[n + 2]))) / 2 for n in (0, 1))
    inner = translation(x, y) @ scaling(zoom / stretch, zoom) @ translation(-x, -y)
    change = here.placed.matrix @ inner @ here.placed.matrix.inverse()
    logo = carried(pinned(doc, found.layer, here.placed), here.placed, change)
    return tree.splice(doc, found, [replace(logo, anchor=found.layer.anchor)])


def with_logo(doc: Document, kit: BrandKit, at: tuple[float, float]) -> Document:
    doc, key = with_new_logo(doc, kit, doc.page(doc.pages[0].master), at, None)
    return made_visible(doc, key, kit)


def rebranded(ctx: Context, doc: Document, kit: BrandKit, layers: list[str] | None) -> tuple[Document, dict[str, str]]:
    """The document on brand, and what each stray colour became."""
    doc = replace(doc, brand=kit, fonts=tuple(dict.fromkeys(doc.fonts + kit.fonts)))
    for color in kit.colors:
        doc = with_swatch(doc, color.swatch or "", color)
    sheets = [page for page in doc.pages + doc.masters if not page.linked_to]
    everything = [found for page in sheets for found in tree.layers_of(page)]
    everything += (found for found in overridden_parts(doc, "style") if not found.page.linked_to)
    styled = [f for f in everything if not any(map(brand.keeps_own_look, (*f.ancestors, f.layer)))]
    used = (*(page.background for page in sheets), *(tree.alone(found.layer) for found in styled))
    swaps = color_swaps(brand.stray_colors(used, kit), kit)
    if layers is not None:
        named = tree.find_all(doc, layers) if layers else []
        everything = [*named, *(f for one in named for f in outline(doc, [one.page]) if one.layer.id in f.ids[:-1])]
        styled = [f for f in everything if not any(map(brand.keeps_own_look, (*f.ancestors, f.layer)))]
    changed: dict[str, str] = {}

    def recolor(color: Color) -> Color:
        if brand.is_on_brand(color, kit) or color.rgb not in swaps:
            return color
        changed[replace(color, alpha=1).hex] = swaps[color.rgb].swatch or swaps[color.rgb].hex
        return replace(swaps[color.rgb], alpha=color.alpha)

    sizes = {p.id: [t.style.size for t in descendants(p.children) if isinstance(t, Text)] for p in sheets}
    # The text of a master or a component is seen among that of the pages.
    sizes |= {master.id: [size for own in sizes.values() for size in own] for master in doc.masters}

    def mend(found: Found) -> list[Layer]:
        layer = tree.rewrite(bare := tree.alone(found.layer), Color, recolor)
        if isinstance(layer, Text):
            layer = with_brand_fonts(doc, layer, sizes.get(found.page.id) or [layer.style.size], kit)
        return [found.layer if layer == bare else tree.changed(layer, children=getattr(found.layer, "children", None))]

    locked = {f.layer.id for f in everything if any(one.locked for one in (*f.ancestors, f.layer))}
    if any(found.layer.id in locked for found in styled):
        ctx.note("locked layers were left as they are")
    doc = tree.substitute(doc, [found for found in styled if found.layer.id not in locked], mend)
    if not layers:
        for page in (doc.page(sheet.id) for sheet in sheets if sheet.background):
            background = page.background and tree.rewrite(page.background, Color, recolor)
            doc = doc if background == page.background else doc.with_page(replace(page, background=background))
        doc = replace(doc, styles=tuple(tree.rewrite(style, Color, recolor) for style in doc.styles))
    if kit.colors:
        doc = legible(doc, kit, {found.layer.id for found in styled} - locked)
    for found in everything:
        if brand.is_logo(found.layer) and found.layer.id not in locked and not any(map(brand.is_logo, found.ancestors)):
            doc = with_logo_mended(doc, found.layer.id, kit)
            doc = made_visible(doc, found.layer.id, kit)
    return doc, changed
