"""The content of an HTML element: runs of paragraphs, and the boxes between them."""

from design_tools.formats.svg import values
from design_tools.formats.svg.characters import Chain
from design_tools.formats.svg.css_rules import SIDES
from design_tools.formats.svg.paragraphs import Copy, Paragraph
from design_tools.formats.svg.scope import Scope
from design_tools.formats.svg.source import Element

NOT_TEXT = ("img", "svg", "math", "canvas", "video", "iframe", "input", "select", "object", "embed")
SIZES = ("width", "height", "max-width", *(f"{edge}-{side}" for edge in ("margin", "padding") for side in SIDES))
PAINTS = ("background-image", "border", "backdrop-filter", "opacity")
Item = list[Paragraph] | tuple[Element, Scope]


def display_of(element: Element) -> str:
    return str(element.get("display", "inline"))


def is_row(element: Element) -> bool:
    is_flex = display_of(element).endswith("flex") and not element.get("flex-direction", "").startswith("column")
    return is_flex or holds_cells(element)


def holds_cells(element: Element) -> bool:
    return display_of(element) in ("table", "table-row") and element.find("*[@display='table-cell']") is not None


def is_bare(element: Element) -> bool:
    """It only starts a new paragraph, so that its words can share a layer with those around."""
    ground = values.color(element.get("background-color", "none"))
    is_sized = any((values.quantity(element.get(name)) or (0,))[0] for name in SIZES)
    is_painted = (ground and ground.alpha) or any(element.get(name, "none") != "none" for name in PAINTS)
    return display_of(element) in ("block", "list-item") and not (is_sized or is_painted)


def is_in_a_line(element: Element) -> bool:
    """An inline box beside other words is read as part of them."""
    if (display := display_of(element)) == "inline":
        return True
    parent = element.getparent()
    beside = [parent.text or "", *(one.tail or "" for one in parent)]
    beside += (text for one in parent if one is not element and display_of(one) == "inline" for text in one.itertext())
    return display.startswith("inline") and bool("".join(beside).strip())


def items_in(element: Element, scope: Scope) -> list[Item]:
    items: list[Item] = []
    copy, has_items = Copy(), display_of(element).endswith("flex")

    def flush(block: Chain) -> None:
        copy.end(block)
        if copy.paragraphs:
            items.append(copy.paragraphs)
            copy.paragraphs = []

    def add(text: str | None, chain: Chain, block: Chain) -> None:
        if chain[-1][1].font_size * scope.matrix.scale >= 0.01:
            copy.add(text, chain, block)

    def read(chain: Chain, block: Chain) -> None:
        parent, around = chain[-1]
        if parent.tag == "li":
            copy.marker = "1." if parent.getparent().tag == "ol" else "•"
        add(parent.text, chain, block)
        for child in parent:
            link = child, around.styled(child)
            if display_of(child) == "none":
                pass
            elif child.tag in NOT_TEXT:
                scope.job.notes.append(f"left out, as not supported: <{child.tag}> in <foreignObject>")
            elif child.tag == "br":
                copy.end(block, even_if_empty=link[1].font_size * scope.matrix.scale >= 0.01)
            elif has_items and parent is element:
                flush(block)
                items.append(link)
            elif is_in_a_line(child):
                read((*chain, link), block)
            elif is_bare(child):
                copy.end(block)
                read(own := (link,), own)
                copy.end(own)
            else:
                flush(block)
                items.append(link)
            add(child.tail, chain, block)

    read(whole := ((element, scope),), whole)
    flush(whole)
    return items
