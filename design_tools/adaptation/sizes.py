"""Making and refreshing the linked pages of a design."""

from collections.abc import Hashable

from cachetools import LRUCache
from msgspec.structs import replace

from design_tools.adaptation import overrides
from design_tools.adaptation.adapting import adapt
from design_tools.adaptation.anatomy import Anatomy
from design_tools.adaptation.drawn.adapting import adapt_drawing
from design_tools.adaptation.drawn.anatomy import DrawnAnatomy, is_drawn
from design_tools.checks.scene import Scene
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.layers import Layer, Text, descendants
from design_tools.document.linking import Adaptation
from design_tools.document.presets import find_preset
from design_tools.document.units import is_physical, parse_length
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out

SHORTEST_SIDE = 16
# All sizes of a page share its analysis and the measurements of its text.
ANALYSED: LRUCache[Hashable, Anatomy] = LRUCache(4)


def anatomy_of(doc: Document, source: Page) -> Anatomy:
    def live(layer: Layer) -> Layer:  # another program's pixels of a text cannot be rewrapped
        return replace(layer, saved=None) if isinstance(layer, Text) and layer.saved else layer

    children = overrides.mapped(source.children, live)
    placed = lay_out(doc, source if children == source.children else replace(source, children=children))
    if (kept := ANALYSED.get(key := (placed, doc.fonts, doc.dpi))) is None:
        scene = Scene(doc, placed)
        drawn = DrawnAnatomy(scene) if is_drawn(scene) else None
        kept = ANALYSED[key] = drawn if drawn and not drawn.leads_with_photo else Anatomy(scene)
    return kept


def refreshed(doc: Document, page: Page, source: Page) -> Page:
    state, design = page.adaptation or Adaptation(), anatomy_of(doc, overrides.as_seen_by(page, source))
    if "background" not in state.overrides:
        page = replace(page, background=source.background)
    blank = replace(page, children=())
    result = adapt_drawing(design, blank, state) if isinstance(design, DrawnAnatomy) else adapt(design, blank, state)
    shown = {layer.id for layer in descendants(result.layers)}
    parts = [*design.items, *filter(None, [design.hero])]
    dropped = tuple(piece.name for piece in parts if not any(e.layer.id in shown for e in piece.elements))
    decoration = (piece for piece in design.decorations if design.coverage(piece) > 0.005)
    left_out = tuple(piece.name for piece in decoration if piece.elements[0].layer.id not in shown)
    made = tuple(overrides.linked(page, layer) for layer in uniquely_named(result.layers))
    state = replace(state, arrangement=result.arrangement, dropped=dropped, left_out=left_out)
    return replace(page, children=overrides.merged(page, made, source), adaptation=state)


def uniquely_named(layers: tuple[Layer, ...]) -> list[Layer]:
    """Layers from different frames may have had one name."""
    taken, named = set[str](), []
    for layer in layers:
        taken.add(name := tree.unique_name(layer.name, taken))
        named.append(layer if name == layer.name else replace(layer, name=name))
    return named


def blank_page(doc: Document, source: Page, size: str) -> Page:
    preset = find_preset(size)
    width, height = (parse_length(side, doc.dpi) for side in (preset.width, preset.height))
    if min(width, height) < SHORTEST_SIDE:
        raise DesignError(f"{size[:40]!r} is too small; each side must be at least {SHORTEST_SIDE}px")
    printed, name = is_physical(preset.width), size.strip()
    page = Page(name=name, width=width, height=height, safe_area=preset.safe_area, bleed=source.bleed * printed)
    return replace(page, linked_to=source.id, adaptation=Adaptation(medium="print" if printed else "screen"))
