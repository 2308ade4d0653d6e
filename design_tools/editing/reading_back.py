"""A layer as short SVG that `draw` takes back."""

import re
from pathlib import Path

from lxml import etree
from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import IDENTITY, Box, scaling
from design_tools.document.layers import Container, Group, Layer, Text, descendants, is_drawing
from design_tools.document.scaling import scaled
from design_tools.document.tree import Found
from design_tools.editing.drawings import Space, drawing_of, space_of, top_of
from design_tools.editing.text_as_typed import as_set, as_typed, drop_optical_size
from design_tools.errors import DesignError
from design_tools.formats.catalogue import writer_for
from design_tools.formats.job import Export
from design_tools.formats.svg import values
from design_tools.formats.svg.inline_markup import OF_LAYER
from design_tools.formats.svg.source import Element, by_id, parse, referred_to
from design_tools.layout.repositioning import carried, parent_matrix, pinned, resting

MOST_CHARACTERS = 15_000  # which leaves a reply room to escape the quotes
LEAST_SAVED = 120  # about the length of a reference


def read_back(doc: Document, found: Found) -> tuple[str, list[str]]:
    """The markup, and the names of the layers that it only refers to. A drawing is read as the parts that it holds."""
    space = space_of(doc, found.page, drawing_of(found))
    view, parts = space.viewport.view, [found]
    if is_drawing(found.layer):
        top = tree.find(doc, top_of(found.layer))
        assert isinstance(top.layer, Container)
        parts = [Found(top.page, (*top.ancestors, top.layer), child) for child in top.layer.children]
    layers = tuple(in_view(doc, part, space) for part in parts)
    known = {key_of(layer): layer for layer in descendants(layers)}
    page = Page(width=view.width, height=view.height, background=None, children=tuple(map(keyed, layers)))
    sheet = replace(doc, pages=(page,), title="", language="", medium="screen")
    root = parse(writer_for(Path("layer.svg"))(Export(sheet, (page,), width=200)), "the layer")
    put_in_view(root, view)
    drop_optical_size(root, [part.layer for part in parts])
    ids = by_id(root)
    elements = {element: known[key] for key, element in ids.items() if key in known}
    for element in [element for element in elements if is_unsayable(element, elements, ids)]:
        refer_to(element, elements[element])
    for element, layer in elements.items():
        describe(element, layer, doc)
    markup = shortened(root, {element: layer for element, layer in elements.items() if layer.id != found.layer.id})
    if len(markup) > MOST_CHARACTERS:
        raise DesignError(f"{found.layer.name!r} is too long to read whole; read its parts, which find_layers lists")
    return markup, [use.get("id") for use in root.iter("use") if use.get("href", "").startswith(OF_LAYER)]


def in_view(doc: Document, part: Found, space: Space) -> Layer:
    """With the view's corner at 0, 0. An even scale goes into its sizes, so that they read as they were typed."""
    here, port = resting(doc, part), space.viewport
    layer = carried(pinned(doc, part.layer, here.placed), here.placed, space.to_page.inverse() @ parent_matrix(here))
    across, down = port.view.width / port.width, port.view.height / port.height
    if abs(across / down - 1) > 1e-6:
        return Group(children=(layer,), matrix=scaling(across, down))
    return layer if abs(across - 1) < 1e-9 else scaled(as_set(layer, here.placed, doc.fonts), across)


def key_of(layer: Layer) -> str:
    return f"layer-{layer.id}"


def keyed(layer: Layer) -> Layer:
    """Named by id, so that each element that is written can be traced to its layer."""
    if isinstance(layer, Container):
        layer = replace(layer, children=tuple(map(keyed, layer.children)))
    return replace(layer, name=key_of(layer))


def is_unsayable(element: Element, layers: dict[Element, Layer], ids: dict[str, Element]) -> bool:
    """Whether its own markup holds pixels, or letters as outlines."""
    if isinstance(layers[element], Text) and next(element.iter("text"), None) is None:
        return True
    pending, seen = [element], set()
    while pending:
        if (one := pending.pop()).tag in ("image", "feImage"):
            return True
        seen.add(one)
        pending += (inner for inner in (*one, *referred_to(one, ids)) if inner not in layers and inner not in seen)
    return False


def put_in_view(root: Element, view: Box) -> None:
    etree.strip_elements(root, "style")  # the embedded fonts
    etree.strip_attributes(root, "class", "data-name")
    root.attrib.clear()
    root.set("viewBox", values.written(*view))
    if view.x or view.y:
        shifted = etree.Element("g", transform=f"translate({values.written(view.x, view.y)})")
        shifted.extend([child for child in root if child.tag != "defs"])
        root.append(shifted)


def refer_to(element: Element, layer: Layer) -> None:
    """A <use> draws the layer where it is on the page, so it undoes the transforms around it."""
    around = IDENTITY
    for outer in element.iterancestors():
        around = values.transform(outer.get("transform")) @ around
    element.clear(keep_tail=True)
    element.tag = "use"
    element.attrib.update({"id": layer.name, "href": OF_LAYER + layer.id})
    if around != IDENTITY:
        element.set("transform", f"matrix({values.written(*around.inverse())})")


def describe(element: Element, layer: Layer, doc: Document) -> None:
    element.set("id", layer.name)
    if layer.role and element.tag != "use":
        element.set("data-role", layer.role)
    if isinstance(layer, Text) and len(texts := list(element.iter("text"))) == 1:
        as_typed(texts[0], layer, doc.fonts)


def shortened(root: Element, parts: dict[Element, Layer]) -> str:
    """While it is too long, the longest part without text becomes a reference."""
    sizes = {one: len(etree.tostring(one)) for one in parts if next(one.iter("text"), None) is None}
    excess = len(markup := markup_of(root)) - MOST_CHARACTERS
    for element in sorted((one for one in sizes if sizes[one] > LEAST_SAVED), key=sizes.__getitem__, reverse=True):
        if excess > 0 and root in element.iterancestors():
            refer_to(element, parts[element])
            if (excess := excess - sizes[element] + LEAST_SAVED) <= 0:
                excess = len(markup := markup_of(root)) - MOST_CHARACTERS
    return markup if excess <= 0 else markup_of(root)


def markup_of(root: Element) -> str:
    """Without the definitions that nothing uses."""
    for defs in root.findall("defs"):
        ids = by_id(root)
        while unused := set(defs) - {target for one in root.iter() for target in referred_to(one, ids)}:
            defs[:] = [one for one in defs if one not in unused]
        if not len(defs):
            root.remove(defs)
    for text in root.xpath("//text[@space]"):
        if text.attrib.pop("space") and any("  " in part or part != part.strip() for part in text.itertext()):
            text.set("white-space", "pre")
    return re.sub(r"\n\s+", "\n", etree.tostring(root, encoding="unicode"))
