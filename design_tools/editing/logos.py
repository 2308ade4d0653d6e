"""Placing a kit's logo in the version that shows on its ground. Its colours are never changed."""

import math

from msgspec.structs import replace

from design_tools.checks import brand
from design_tools.checks.logo_ground import MOST_LOST, lost_share
from design_tools.document import tree
from design_tools.document.arrangement import Anchor, Stack
from design_tools.document.color import BLACK, WHITE
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Point, translation
from design_tools.document.layers import Frame, Image, Layer, Shape, Text, descendants
from design_tools.document.scaling import scaled
from design_tools.document.styles import BrandKit, LogoVersion
from design_tools.editing.placement import add_layer
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from design_tools.layout.place import place, scope_of
from design_tools.layout.repositioning import carried, pinned, resting

PLATE = "plate"


def artwork_of(logo: Layer) -> list[object]:
    """What stays the same when a logo is scaled."""
    parts = [
        one for one in (logo, *descendants(getattr(logo, "children", ()))) if isinstance(one, Shape | Image | Text)
    ]
    return [
        one.picture.asset
        if isinstance(one, Image)
        else (one.text, one.style.fill)
        if isinstance(one, Text)
        else (getattr(one.form, "verbs", one.form), one.fill)
        for one in parts
    ]


def version_of(logo: Layer, kit: BrandKit | None) -> LogoVersion | None:
    """None for somebody else's logo, such as a sponsor's."""
    return next((name for name, own in (kit.logos if kit else {}).items() if artwork_of(own) == artwork_of(logo)), None)


def edge_gap(page: Page) -> float:
    return 0 if any(page.margins) else 0.05 * min(page.width, page.height)


def at_width(doc: Document, logo: Layer, width: float) -> Layer:
    return scaled(logo, width / (place(logo, None, None, scope_of(doc)).bounds.width or 1))


def with_new_logo(doc: Document, kit: BrandKit, page: Page, at: Point, width: float | None) -> tuple[Document, str]:
    """The document, and the logo's id."""
    if not (own := next(iter(kit.logos.values()), None)):
        raise DesignError(f"the kit {kit.name!r} has no logo; give one to save_brand_kit")
    box, short = place(own, None, None, scope_of(doc)).bounds, min(page.width, page.height)
    usual = min(0.13 * short * math.sqrt(box.width / (box.height or 1)), short / 3)
    (logo,) = tree.with_fresh_ids((at_width(doc, own, width or max(brand.least_logo_width(kit, doc), usual)),))
    return add_layer(doc, logo, {"at": at, "gap": edge_gap(page), "page": page.id}), logo.id


def redrawn(doc: Document, key: str, artwork: Layer | None = None, width: float | None = None) -> Document:
    """The logo as another version or at another width, in the same place and under the same id."""
    found = tree.find(doc, key)
    old, here = found.layer, resting(doc, found)
    was = here.placed.bounds
    if artwork:
        (new,) = tree.with_fresh_ids((at_width(doc, artwork, here.placed.box.width * here.placed.matrix.scale),))
        kept = ("id", "name", "role", "rotation", "opacity", "item", "alt", "link")
        new = replace(new, **{field: getattr(old, field) for field in kept})
    else:
        new = pinned(doc, old, here.placed)
    new = scaled(new, width / here.bounds.width) if width and here.bounds.width else new
    placed = place(new, None, None, scope_of(doc))
    # The side that is nearest the page's edge stays put.
    x, y = (min(2, max(0, int(3 * here.bounds.center[n] / found.page.trim_box[n + 2]))) / 2 for n in (0, 1))
    now = placed.bounds
    shift = translation(was.x - now.x + x * (was.width - now.width), was.y - now.y + y * (was.height - now.height))
    return tree.splice(doc, found, [replace(carried(pinned(doc, new, placed), placed, shift), anchor=old.anchor)])


def moved_to(doc: Document, key: str, at: Point) -> Document:
    """A logo inside a drawing is lifted out, since only a page's own layers can keep to its corners."""
    found = tree.find(doc, key)
    logo = replace(found.layer, anchor=Anchor(gap=edge_gap(found.page), x=at[0], y=at[1]), item=None)
    if not found.ancestors:
        return tree.splice(doc, found, [logo])
    zoom = resting(doc, found).ancestors[-1].matrix.scale
    doc = tree.splice(doc, found, [])
    name = tree.unique_name(logo.name, doc.page(found.page.id).keys)
    return tree.insert(doc, replace(scaled(logo, zoom), name=name, anchor=logo.anchor), None, found.page.id)


def off_plate(doc: Document, key: str) -> Document:
    found = tree.find(doc, key)
    plate = found.parent
    if not (isinstance(plate, Frame) and plate.name.startswith(PLATE) and len(plate.children) == 1):
        return doc
    here = resting(doc, found)
    logo = carried(pinned(doc, found.layer, here.placed), here.placed, here.ancestors[-1].placed.matrix)
    return tree.splice(doc, tree.find(doc, plate.id), [replace(logo, anchor=plate.anchor, item=plate.item)])


def on_plates(doc: Document, key: str, kit: BrandKit | None) -> list[Document]:
    """With the kit's lightest and darkest colours behind it, and then white and black."""
    found = tree.find(doc, key)
    placed, logo = resting(doc, found).placed, found.layer
    box, own = placed.bounds, sorted(kit.colors if kit else (), key=lambda color: color.luminance)
    space = 0.35 * min(box.width, box.height)
    plate = Frame(
        name=tree.unique_name(PLATE, found.page.keys),
        x=box.x - space,
        y=box.y - space,
        anchor=logo.anchor,
        item=logo.item,
        flow=Stack(),
        padding=(space, space, space, space),
        radius=(space / 2, space / 2, space / 2, space / 2),
        children=(replace(pinned(doc, logo, placed), item=None),),
    )
    return [tree.splice(doc, found, [replace(plate, fill=fill)]) for fill in (*own[-1:], *own[:1], WHITE, BLACK)]


def loss(doc: Document, key: str) -> float:
    """The worst over the pages that show it, since a master's logo is on many."""
    home = tree.find(doc, key).page
    pages = [page for page in doc.pages if home.id in (page.id, page.master)] or [home]
    placed = [lay_out(doc, page) for page in pages[:24]]
    return max((lost_share(p, here) for p in placed for here in p.walk() if here.layer.id == key), default=0)


def made_visible(doc: Document, key: str, kit: BrandKit | None, version: LogoVersion | None = None) -> Document:
    """The first of the kit's versions that shows, or else the logo on a plate. One that shows already is left."""
    versions, bare = kit.logos if kit else {}, off_plate(doc, key)
    if version and version not in versions:
        raise DesignError(f"version: the kit has {', '.join(versions) or 'no logo'}; save_brand_kit takes others")
    if not version and loss(bare, key) <= MOST_LOST:
        return bare
    names = [version] if version else list(versions) if version_of(tree.find(doc, key).layer, kit) else []
    swapped = [redrawn(bare, key, versions[name]) for name in names] or [bare]
    trials = (*swapped, *on_plates(swapped[0], key, kit))
    return next((one for one in trials if loss(one, key) <= MOST_LOST), swapped[0] if version else doc)
