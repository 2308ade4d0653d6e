"""Writing a page as SVG."""

from lxml import etree

from design_tools.document.units import PER_INCH
from design_tools.formats.exporting import legal, note_layers
from design_tools.formats.flattening.flatten import flatten
from design_tools.formats.flattening.glass import with_glass_apart
from design_tools.formats.flattening.items import Where
from design_tools.formats.job import Export
from design_tools.formats.svg.sheet import XLINK, XML, Sheet, given, node
from design_tools.formats.svg.source import SVG, Element
from design_tools.formats.svg.values import written
from design_tools.formats.svg.write_abilities import SvgAbilities
from design_tools.formats.svg.write_layers import item_nodes
from design_tools.formats.svg.write_paints import painted
from design_tools.formats.svg.write_text import font_faces
from design_tools.layout.pages import lay_out


def write(job: Export) -> bytes:
    page = job.pages[0]
    sheet, box = Sheet(job, with_glass_apart(lay_out(job.doc, page))), page.trim_box
    is_physical = job.doc.medium == "print" and not job.width
    zoom, unit = (PER_INCH["mm"] / job.doc.dpi, "mm") if is_physical else ((job.width or box.width) / box.width, "")
    root = etree.Element(f"{{{SVG}}}svg", nsmap={None: SVG, "xlink": XLINK})
    sides = {"width": written(box.width * zoom) + unit, "height": written(box.height * zoom) + unit}
    given(root, {**sides, "viewBox": written(*box), f"{XML}lang": job.doc.language or None})
    items = flatten(sheet.page.children, SvgAbilities(), box)
    layers = list(item_nodes(sheet, items, Where.top(box), box))
    if page.background:
        ground = node("rect", id=sheet.new_id("background"), width=box.width, height=box.height)
        layers.insert(0, given(ground, painted(sheet, page.background, box)))
    if sheet.characters:
        sheet.defs.append(font_faces(sheet))
        job.fonts += (face.family for face in sheet.characters if not face.is_color)
    if job.doc.title:
        root.append(title := node("title"))
        title.text = legal(job.doc.title)
    root.extend([sheet.defs, *layers] if len(sheet.defs) else layers)
    etree.cleanup_namespaces(root, top_nsmap=root.nsmap)
    indent(root, 0)
    note_layers(job, sheet.rasterised, "SVG cannot express these, so they are pixels")
    note_layers(job, sheet.outlined, "browsers cannot set these as they are here, so their text is outlines")
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"


def indent(element: Element, depth: int) -> None:
    """Everywhere but inside text, where spaces would show."""
    if len(element) and etree.QName(element).localname != "text":
        element.text = "\n" + "  " * (depth + 1)
        for child in element:
            indent(child, depth + 1)
            child.tail = element.text
        element[-1].tail = "\n" + "  " * depth
