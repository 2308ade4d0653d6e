"""A filter that a caller has typed. What a browser would pass over in silence is an error here."""

from design_tools.document.color import Color
from design_tools.document.filter_graph import SOURCES, FilterGraph, Transfer
from design_tools.document.geometry import Box, translation
from design_tools.document.node import Node
from design_tools.errors import DesignError, unknown
from design_tools.formats.rebuilding.proof import resolution_for
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.formats.svg.elements import build
from design_tools.formats.svg.filter_attributes import attribute_of, checked, plain_fields
from design_tools.formats.svg.filter_elements import KINDS, LIGHTS, NOTHING, SIDES
from design_tools.formats.svg.filters import filters_in
from design_tools.formats.svg.links import Loader
from design_tools.formats.svg.scope import Import, Scope
from design_tools.formats.svg.source import Element, by_id
from design_tools.storage.workspace import Workspace

XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'
CHILDREN = (*LIGHTS, "feMergeNode", "feFuncR", "feFuncG", "feFuncB", "feFuncA")


def typed_graphs(text: str, box: Box, workspace: Workspace) -> tuple[list[FilterGraph], list[str]]:
    """For a layer with this box, and with notes on what was left out."""
    loader, own, ids = Loader(workspace), Box(0, 0, box.width or 1, box.height or 1), {}
    if (text := text.strip()).startswith("<"):
        markup = text if "<filter" in text else f"<filter>{text}</filter>"
        root = loader.load(f"<svg {XLINK}>{markup}</svg>".encode(), "the filter", workspace.roots[0])
        if len(found := root.findall(".//filter")) != 1:
            raise DesignError(f"filter: give one <filter>, not {len(found)}")
        require_known(found[0])
        ids, text = by_id(root) | {"typed": found[0]}, "url(#typed)"
    job = Import(Typefaces(workspace, loader.notes), loader.notes, build, own, resolution_for(*own[2:]))
    if not (filters := filters_in(text, Scope(job, ids, own[2:]), lambda: own)):
        raise DesignError(f"filter: {text[:60]!r} is neither SVG nor CSS functions such as 'sepia(.6) blur(2px)'")
    if filters[0].primitives == (NOTHING,):
        raise DesignError("filter: it would draw nothing; give it primitives, and a region with a size")
    return [one.on(box, translation(box.x, box.y)) for one in filters], list(dict.fromkeys(loader.notes))


def require_known(element: Element) -> None:
    results = [str(name) for name in SOURCES]
    for part in element.iterdescendants():
        if part.tag not in (*KINDS, *CHILDREN, "title", "desc"):
            raise unknown("filter primitive", part.tag, (*KINDS, *CHILDREN))
        if kind := (KINDS | LIGHTS).get(part.tag, Transfer if part.tag.startswith("feFunc") else None):
            require_readable(part, kind)
        for name in filter(None, (part.get("in"), part.get("in2"))):
            if name not in results:
                raise unknown("earlier result", name, results)
        results += filter(None, [part.get("result")])


def require_readable(element: Element, kind: type[Node]) -> None:
    for field, wanted in plain_fields(kind).items():
        if wanted is not Color and field not in SIDES and (text := element.get(attribute_of(field))) is not None:
            checked(text, field, wanted)
