"""Writing the structure tree, without the elements of which nothing was drawn."""

from typing import Any

from design_tools.formats.pdf.objects import PdfFile, Raw, string, syntax
from design_tools.formats.pdf.tags.elements import Element, Sheet, Slot
from design_tools.formats.pdf.tags.links import Links
from design_tools.formats.pdf.tags.marking import Parents

KEYS_IN_A_BRANCH = 500
GRID = ("TR", "TH", "TD")  # an empty one keeps the others in their places


class TreeWriter:
    def __init__(self, file: PdfFile, parents: Parents, links: Links | None, outlined: bool) -> None:
        self.file, self.parents, self.links, self.outlined = file, parents, links, outlined
        self.notes: list[tuple[Raw, Raw]] = []  # each one's ID and element

    def write(self, document: Element) -> Raw:
        root = self.file.reserve()
        about: dict[str, Any] = {"Type": "StructTreeRoot", "K": self.element(document, root, None)}
        about["IDTree"] = {"Names": [part for note in self.notes for part in note]} if self.notes else None
        return self.file.add(
            about | {"ParentTree": self.parent_tree(), "ParentTreeNextKey": len(self.parents)}, at=root
        )

    def element(self, element: Element, parent: Raw, sheet: Sheet | None) -> Raw:
        reference, tag, kids = self.file.reserve(), element.tag, list[str]()
        for kid in element.kids:
            if isinstance(kid, Slot):
                if self.outlined and kid.words and kid.marks:
                    spelled = Element("Span", [Slot(kid.sheet, "", kid.marks)], {"ActualText": string(kid.words)})
                    kids.append(self.element(spelled, reference, kid.sheet))
                    kid.parent = kids[-1]
                else:
                    kid.parent = reference
                    kids += marks_of(kid, sheet)
            elif (first := first_sheet(kid)) or kid.tag in GRID:
                kids.append(self.element(kid, reference, first))
        if tag == "Note":
            element.about["ID"] = string(f"note {len(self.notes) + 1:06}")  # in the order that a name tree needs
            self.notes.append((element.about["ID"], reference))
        elif tag == "Link":
            annotations = self.links.annotate(element, reference) if self.links else []
            tag, kids = "Link" if annotations else "Span", kids + annotations
        page, about = f"/Pg {sheet.reference}" if sheet else "", syntax(element.about)[2:-2] if element.about else ""
        return self.file.add(
            Raw(f"<</Type/StructElem/S/{tag}/P {parent}{page}/K[{' '.join(kids)}]{about}>>"), at=reference
        )

    def parent_tree(self) -> Raw:
        entries = [
            f"{key} {one}" if isinstance(one, Raw) else f"{key}[{' '.join([slot.parent for slot in one])}]"
            for key, one in enumerate(self.parents)
        ]
        branches = []
        for first in range(0, len(entries), KEYS_IN_A_BRANCH):
            own = entries[first : first + KEYS_IN_A_BRANCH]
            branches.append(self.file.add({"Limits": [first, first + len(own) - 1], "Nums": [Raw("\n".join(own))]}))
        return self.file.add({"Kids": branches} if branches else {"Nums": []})


def first_sheet(element: Element) -> Sheet | None:
    return next((slot.sheet for slot in element.slots() if slot.marks), None)


def marks_of(slot: Slot, sheet: Sheet | None) -> list[str]:
    """A bare number is enough on the element's own page."""
    return [
        f"<</Type/MCR/Pg {slot.sheet.reference}{f'/Stm {form}' if form else ''}/MCID {number}>>"
        if form or slot.sheet is not sheet
        else str(number)
        for form, number in slot.marks
    ]
