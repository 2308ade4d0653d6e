"""Masters as slide layouts, which hold what their slides share."""

from dataclasses import dataclass, field
from typing import Any

from lxml import etree
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.parts.slide import SlideLayoutPart

from design_tools.formats.exporting import legal
from design_tools.formats.pptx.drawing import Element, Holder, Slide, tag
from design_tools.formats.pptx.placeholders import holder_shapes, inherit, pattern_from

FIRST_ID = 2**31 + 1  # layouts are numbered on from the slide master
EMPTY = (
    f'<p:sldLayout {nsdecls("a", "p", "r")} preserve="1" userDrawn="1"><p:cSld><p:spTree><p:nvGrpSpPr>'
    '<p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/></p:spTree></p:cSld>'
    "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>"
)


def new_layout(master: Any, name: str) -> Any:
    """python-pptx cannot add one."""
    listed, root = master.element.get_or_add_sldLayoutIdLst(), parse_xml(EMPTY)
    root.find(qn("p:cSld")).set("name", legal(name))
    path = PackURI(f"/ppt/slideLayouts/slideLayout{len(listed) + 1}.xml")
    part = SlideLayoutPart(path, CONTENT_TYPE.PML_SLIDE_LAYOUT, master.part.package, root)
    part.relate_to(master.part, RELATIONSHIP_TYPE.SLIDE_MASTER)
    entry = tag("p:sldLayoutId", id=FIRST_ID + len(listed))
    entry.set(qn("r:id"), master.part.relate_to(part, RELATIONSHIP_TYPE.SLIDE_LAYOUT))
    listed.append(entry)
    return part.slide_layout


@dataclass
class Layout:
    sheet: Any  # python-pptx's
    slide: Slide  # what it is drawn with
    patterns: dict[Holder, Element] = field(default_factory=dict)

    def adopt(self, tree: Element) -> None:
        """Gives the layout each placeholder of a slide that it lacks."""
        for holder, shape in holder_shapes(tree).items():
            if holder not in self.patterns:
                self.slide.count += 1
                self.patterns[holder] = pattern = pattern_from(shape, holder)
                pattern[0][0].set("id", str(self.slide.count))
                self.sheet.element.cSld.spTree.append(parse_xml(etree.tostring(pattern)))  # as python-pptx's classes
            if self.slide.theme.is_chosen:
                inherit(shape, self.patterns[holder])


def fit_master(master: Any, across: float, down: float) -> None:
    """Stretches the template's placeholders to the deck's size."""
    for holder in master.placeholders:
        holder.left, holder.width = round(holder.left * across), round(holder.width * across)
        holder.top, holder.height = round(holder.top * down), round(holder.height * down)
    for tint in list(master.element.iter(qn("a:tint"))):  # LibreOffice would fade our own colours by it too
        tint.getparent().remove(tint)
