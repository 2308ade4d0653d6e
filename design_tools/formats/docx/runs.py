"""The words of Word paragraphs, with tracked changes accepted and fields made live."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from design_tools.document.type_styles import Field
from design_tools.formats.docx.drawings import R
from design_tools.formats.docx.styles import Element, Styles, W
from design_tools.story.manuscript import LINE_BREAK, Manuscript, Run

PAGE_BREAK = "\f"
SIGNS = {"tab": "\t", "ptab": "\t", "cr": LINE_BREAK, "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
LEFT_OUT = ("pPr", "rPr", "del", "moveFrom", "sdtPr", "Fallback", "rt")
SAFE_LINK = re.compile(r"(?!javascript:|vbscript:|file:|data:)", re.IGNORECASE)
COUNTERS: dict[str, Field] = {"fig": "figure", "abb": "figure", "ill": "figure", "tab": "table"}


@dataclass
class OpenField:
    code: str = ""
    is_showing: bool = False  # past its code, in its last result

    @property
    def words(self) -> list[str]:
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', self.code)] + ["", ""]

    @property
    def kind(self) -> str:
        return self.words[0].upper()


class RunReader:
    """A field may run over many paragraphs, so one reader goes through a whole part."""

    def __init__(self, part: Any, styles: Styles, manuscript: Manuscript) -> None:
        self.part, self.styles, self.manuscript = part, styles, manuscript
        self.fields = list[OpenField]()
        self.has_met_contents = False

    def pieces(self, parent: Element, marks: frozenset[str] = frozenset(), link: str = "") -> Iterator[Run | Element]:
        """Runs, and the elements of drawings."""
        for element in parent.iterchildren("*"):
            name = element.tag.rpartition("}")[2]
            if name == "r":
                yield from self.pieces(element, self.styles.marks(element), link)
            elif name == "fldChar" or name == "instrText":
                self.follow_field(element)
            elif name in LEFT_OUT or "hidden" in marks:
                continue
            elif name == "t":
                yield from self.words((element.text or "").replace("\n", " "), marks, link)
            elif name in SIGNS:
                yield from self.words(SIGNS[name], marks, link)
            elif name == "br":
                yield Run(PAGE_BREAK if element.get(W + "type") == "page" else LINE_BREAK)
            elif name in ("footnoteReference", "endnoteReference"):
                yield Run("0", link=f"{name.removesuffix('Reference')} {element.get(W + 'id')}", field="note")
            elif name in ("drawing", "pict", "object"):
                yield element
            elif name == "hyperlink":
                relation, anchor = self.part.rels.get(element.get(R + "id")), element.get(W + "anchor")
                address = (relation.target_ref if relation else "") + (f"#{anchor}" if anchor else "")
                yield from self.pieces(element, marks, address)
            elif name == "fldSimple":
                outer, self.fields = self.fields, [*self.fields, OpenField(element.get(W + "instr", ""), True)]
                yield from self.pieces(element, marks, link)
                self.fields = outer
            elif name == "oMath":
                self.manuscript.lose("equations are kept only as their characters; check them")
                yield Run("".join(text.text or "" for text in element.iter("{*}t")), frozenset({"italic"}))
            elif name == "sym":
                self.manuscript.lose(f"a symbol in the font {element.get(W + 'font')} is shown as □")
                yield Run("□")
            elif name == "commentReference":
                self.manuscript.lose("comments are left out")
            else:
                if name == "ins":
                    self.manuscript.lose("tracked changes were accepted")
                yield from self.pieces(element, marks, link)

    def follow_field(self, element: Element) -> None:
        step = element.get(W + "fldCharType")
        if step == "begin":
            self.fields.append(OpenField())
        elif self.fields and step is None:
            self.fields[-1].code += element.text or ""
        elif self.fields:
            self.fields[-1].is_showing = True
            if self.fields[-1].kind == "TOC" and "\\c" in self.fields[-1].words:
                self.manuscript.lose("a list of figures or tables is left out")
            else:
                self.has_met_contents |= self.fields[-1].kind == "TOC"
            if step == "end":
                self.fields.pop()

    def words(self, text: str, marks: frozenset[str], link: str) -> Iterator[Run]:
        live: Field | None = None
        for field in self.fields:
            kind, target, *rest = field.kind, *field.words[1:]
            if not field.is_showing or kind == "TOC":
                return
            if kind == "HYPERLINK":
                link = f"#{rest[0]}" if target == "\\l" else target + (f"#{rest[1]}" if rest[0] == "\\l" else "")
            elif kind in ("REF", "PAGEREF"):
                link = f"#{target}"
                live = "page" if kind == "PAGEREF" and text.isdecimal() else None
                if kind == "REF" and (found := re.fullmatch(r"((\w{3})\w*\.?\s)(\d+)", text)):
                    yield Run(found[1], marks, link)
                    text, live = found[3], COUNTERS.get(found[2].lower())
            elif kind == "SEQ" and text.isdecimal() and "\\s" not in rest:  # \s restarts it in each chapter
                live = COUNTERS.get(target[:3].lower())
        link = link if SAFE_LINK.match(link) else ""
        yield Run(text, marks - {"underline"} if link else marks, link, live)
