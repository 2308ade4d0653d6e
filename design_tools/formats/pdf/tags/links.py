"""Links, as annotations."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from design_tools.document.geometry import Box
from design_tools.formats.pdf.objects import PdfFile, Raw, rectangle, string
from design_tools.formats.pdf.tags.elements import Element, Sheet
from design_tools.formats.pdf.tags.marking import Parents
from design_tools.reading.links import is_address

PRINTED = 4  # of an annotation's flags
Finder = Callable[[str], tuple[Sheet, Box] | None]


def destination(sheet: Sheet, box: Box) -> list[Any]:
    """The reader's zoom is kept."""
    return [sheet.reference, "XYZ", Raw("null"), round(sheet.matrix.box(box).bottom, 2), Raw("null")]


class Links:
    def __init__(self, file: PdfFile, parents: Parents, find: Finder) -> None:
        self.file, self.parents, self.find = file, parents, find

    def action(self, target: str) -> dict[str, Any] | None:
        if is_address(target):
            address = quote(target, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
            return {"A": {"S": "URI", "URI": Raw(f"<{address.encode().hex()}>")}}
        return {"Dest": destination(*place)} if (place := self.find(target)) else None

    def annotate(self, link: Element, reference: Raw) -> list[str]:
        """The element's references to its annotations. It has none if its target is not in the file."""
        if not (action := self.action(link.target)):
            return []
        about = {"Type": "Annot", "Subtype": "Link", "F": PRINTED, "Border": [0, 0, 0], **action}
        about["Contents"], kids = string(link.words or link.target), []
        for sheet, box in link.areas:
            own = {"Rect": rectangle(sheet.matrix.box(box)), "StructParent": len(self.parents)}
            self.parents.append(reference)
            sheet.annotations.append(annotation := self.file.add(about | own))
            kids.append(f"<</Type/OBJR/Pg {sheet.reference}/Obj {annotation}>>")
        return kids
