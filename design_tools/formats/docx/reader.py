"""A Word file as a manuscript."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.parser import parse_xml

from design_tools.content.tables import MAX_COLUMNS, CellAlign
from design_tools.errors import DesignError
from design_tools.formats.archives import refuse_zip_bomb
from design_tools.formats.docx.drawings import figures_in
from design_tools.formats.docx.runs import PAGE_BREAK, RunReader
from design_tools.formats.docx.styles import Element, Styles, W, is_on, value
from design_tools.limits import within
from design_tools.story.manuscript import (
    LANGUAGE_TAG,
    LINE_BREAK,
    MAX_PARTS,
    ListItem,
    Manuscript,
    Part,
    Passage,
    Rule,
    Run,
    Table,
    joined,
    trimmed,
)
from design_tools.story.report import contents_heading

ALLOWANCE, MAX_UNPACKED_BYTES, MAX_MARKUP_BYTES = 20_000_000, 500_000_000, 60_000_000
DAMAGE = (
    zipfile.BadZipFile, zlib.error, OpcError, LookupError, ValueError, TypeError, SyntaxError, AttributeError,
    EOFError, RuntimeError,
)  # fmt: skip
OFFICE = "{urn:schemas-microsoft-com:office:office}"
TWIPS_IN_A_PIXEL, SIDES = 15, range(300, 4_000)
ALIGNS: dict[str | None, CellAlign] = {"center": "center", "right": "right", "end": "right"}


def read_docx(data: bytes, name: str) -> Manuscript:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            markup = sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml"))
            within(markup, MAX_MARKUP_BYTES, f"bytes of text and formatting in {name}")
            refuse_zip_bomb(archive, name, ALLOWANCE, MAX_UNPACKED_BYTES)
        document = docx.Document(io.BytesIO(data))
        within(sum(1 for _ in document.element.iter(W + "p")), 3 * MAX_PARTS, f"paragraphs in {name}")
        return Reader(document).read()
    except DesignError:
        raise
    except DAMAGE:
        raise DesignError(f"{name} is damaged, has a password or is no DOCX; save a plain copy as .docx") from None


def children(parent: Element, *names: str) -> Iterator[Element]:
    """Content controls and the like are looked through."""
    for child in parent.iterchildren("*"):
        if child.tag.removeprefix(W) in names:
            yield child
        elif child.tag.removeprefix(W) in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from children(child, *names)


def merged(runs: list[Run]) -> list[Run]:
    """Word cuts text into runs wherever it was once edited."""
    groups = (list(group) for _, group in groupby(runs, key=lambda run: run[1:]))
    return trimmed([group[0]._replace(text="".join(run.text for run in group)) for group in groups])


class Reader:
    def __init__(self, document: Any) -> None:
        self.document, self.manuscript = document, Manuscript()
        numbering = next((parse_xml(part.blob) for part in self.related("numbering")), None)
        self.styles = Styles(document.styles.element, numbering)
        self.runs = RunReader(document.part, self.styles, self.manuscript)
        self.anchors, self.starts_page, self.has_contents = list[str](), False, False

    def related(self, kind: str) -> list[Any]:
        relations = self.document.part.rels.values()
        return [one.target_part for one in relations if one.reltype.endswith(f"/{kind}") and not one.is_external]

    def read(self) -> Manuscript:
        manuscript, body = self.manuscript, self.document.element.body
        language = value(self.document.styles.element, "docDefaults/rPrDefault/rPr/lang") or ""
        about = {
            "creator": self.document.core_properties.author,
            "lang": language * bool(LANGUAGE_TAG.fullmatch(language)),
        }
        manuscript.about = {key: words for key, words in about.items() if words}
        width, height = (float(value(body, "sectPr/pgSz", side) or 0) / TWIPS_IN_A_PIXEL for side in "wh")
        manuscript.page_size = (width, height) if int(width) in SIDES and int(height) in SIDES else None
        self.blocks(body)
        for kind in ("footnote", "endnote"):
            for part in self.related(f"{kind}s"):
                self.runs = RunReader(part, self.styles, manuscript)
                for note in parse_xml(part.blob).iter(W + kind):
                    if note.get(W + "type", "normal") == "normal":
                        manuscript.footnotes[f"{kind} {note.get(W + 'id')}"] = self.lines(note)
        if any(key.startswith("endnote") for key in manuscript.footnotes):
            manuscript.lose("endnotes became footnotes")
        margins = (parse_xml(part.blob) for kind in ("header", "footer") for part in self.related(kind))
        if any(any(map(str.isalpha, text.text or "")) for root in margins for text in root.iter(W + "t")):
            manuscript.lose("the file's headers and footers are left out")
        return manuscript

    def add(self, part: Part) -> None:
        part.anchors, part.starts_page, self.anchors, self.starts_page = self.anchors, self.starts_page, [], False
        self.manuscript.parts.append(part)

    def blocks(self, parent: Element) -> None:
        for element in children(parent, "p", "tbl", "bookmarkStart", "altChunk"):
            self.anchors += [mark.get(W + "name") for mark in element.iter(W + "bookmarkStart")]
            if element.tag == W + "p":
                self.paragraph(element)
            elif element.tag == W + "tbl":
                self.table(element)
            elif element.tag == W + "altChunk":
                self.manuscript.lose("an embedded document is left out; open the file in Word and save it again")

    def paragraph(self, paragraph: Element) -> None:
        role, pieces = self.styles.role(paragraph), list(self.runs.pieces(paragraph))
        if self.runs.has_met_contents and not self.has_contents:
            self.has_contents, last = True, self.manuscript.parts[-1:]
            heading = contents_heading(self.manuscript.about.get("lang", ""))
            if last and isinstance(last[0], Passage) and heading.text.lower() in last[0].text[:20].lower():
                last[0].style = heading.style
            elif not any(isinstance(one, Passage) and one.style == heading.style for one in self.manuscript.parts):
                self.add(heading)
        self.starts_page |= is_on(self.styles.setting(paragraph, "pageBreakBefore"))
        is_deleted = not pieces and value(paragraph, "pPr/rPr/del") is not None
        label, runs = None if is_deleted else self.styles.label(paragraph), list[Run]()
        for piece in [*pieces, None]:
            if isinstance(piece, Run) and piece.text != PAGE_BREAK:
                runs.append(piece)
                continue
            if words := runs if role == "code" and runs else merged(runs):
                if label and role in ("body", "quote"):
                    self.add(ListItem(words, label.depth, label.marker, label.number))
                    label = label._replace(marker="")
                else:
                    self.passage(role, [Run(f"{label.shown}\u2002"), *words] if label and label.shown else words)
            runs = []
            if isinstance(piece, Run):
                self.starts_page = True
            elif piece is not None:
                self.drawing(piece)
        if paragraph.find(f"{W}pPr/{W}sectPr") is not None:
            following = paragraph.xpath("following::w:sectPr[1]")
            self.starts_page |= bool(following) and value(following[0], "type") != "continuous"

    def passage(self, role: str, runs: list[Run]) -> None:
        last = self.manuscript.parts[-1:]
        if role == "code" and last and isinstance(last[0], Passage) and last[0].style == role:
            last[0].runs += [Run(LINE_BREAK), *(Run(run.text) for run in runs)]
            return
        if role.startswith("heading"):
            runs = [run._replace(text=run.text.replace("\t", "\u2002")) for run in runs]
        if role == "caption" and (numbers := [at for at, run in enumerate(runs) if run.field and not run.link]):
            runs = [
                run._replace(marks=frozenset({"label"})) if at <= numbers[0] else run for at, run in enumerate(runs)
            ]
        self.add(Passage(role, [Run(run.text) for run in runs] if role == "code" else runs))

    def drawing(self, drawing: Element) -> None:
        if boxes := list(drawing.iter(W + "txbxContent")):
            self.manuscript.lose("text boxes became paragraphs")
            for box in boxes:
                self.blocks(box)
            return
        if drawing.find(f".//*[@{OFFICE}hr]") is not None:
            self.add(Rule())
            return
        about = drawing.find(".//{*}docPr")
        name = "a drawing" if about is None else repr(about.get("name", "")[:40])
        try:
            if not (figures := figures_in(drawing, self.runs.part)):
                raise DesignError("shapes and diagrams are not read; paste it as a picture")
        except DesignError as error:
            self.manuscript.lose(f"{name} is left out: {error}")
            return
        for figure in figures:
            self.add(figure)

    def lines(self, holder: Element) -> list[Run]:
        """A cell's or a note's paragraphs."""
        lines = []
        for element in children(holder, "p", "tbl"):
            if element.tag == W + "tbl":
                self.manuscript.lose("a table inside a table or a note is kept only as its words")
                lines += [self.lines(cell) for row in children(element, "tr") for cell in children(row, "tc")]
                continue
            pieces, label = list(self.runs.pieces(element)), self.styles.label(element)
            if not all(isinstance(piece, Run) for piece in pieces):
                self.manuscript.lose("pictures inside tables and notes are left out")
            runs = merged([piece for piece in pieces if isinstance(piece, Run) and piece.text != PAGE_BREAK])
            lines.append([Run(f"{label.shown or label.marker} "), *runs] if label and runs else runs)
        return joined(lines)

    def table(self, element: Element) -> None:
        rows = [row for row in children(element, "tr") if value(row, "trPr/del") is None]
        cells = [list(children(row, "tc")) for row in rows]
        if max(map(len, cells), default=0) < 2 or (len(rows) == 1 and element.find(f".//{W}drawing") is not None):
            for cell in (cell for row in cells for cell in row):  # it only frames or arranges its content
                self.blocks(cell)
            return
        table = Table([], aligns=[ALIGNS.get(value(cell, "p/pPr/jc")) for cell in cells[-1]])
        for row, own in zip(rows, cells, strict=True):
            table.rows.append([[] for _ in range(min(MAX_COLUMNS, int(value(row, "trPr/gridBefore") or 0)))])
            for cell in own:
                if (span := int(value(cell, "tcPr/gridSpan") or 1)) > 1 or value(cell, "tcPr/vMerge"):
                    self.manuscript.lose("merged cells were split, with their words in the first")
                table.rows[-1] += [self.lines(cell), *([] for _ in range(min(MAX_COLUMNS, span - 1)))]
        is_bold = all("bold" in run.marks for cell in table.rows[0] for run in cell)
        is_styled = value(element, "tblPr/tblLook", "firstRow") not in ("0", "false")
        table.header = is_bold or is_styled or is_on(value(rows[0], "trPr/tblHeader"))
        self.add(table)
