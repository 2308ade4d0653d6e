"""A copy of a PDF whose fonts tell pdfium all that the file knows of their names and letters."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pypdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pypdf.generic import DecodedStreamObject, IndirectObject, NameObject

from design_tools.formats.pdf_import.sheet import DEEPEST_FORM
from design_tools.formats.pdf_import.unicode_maps import Doubt, Font, as_stream, entry, repairs, stated_map
from design_tools.text.font_names import WEIGHTS, split_name

MARKS = range(0xEA00, 0xF000)  # private-use characters, by which doubtful codes come back from pdfium
WEIGHT_WORDS = {weight: word for word, weight in WEIGHTS.items()} | {400: "regular"}


def fonts_of(holder: Any, owner: Any, seen: set[int], depth: int = 0) -> Iterator[tuple[Font, Any]]:
    """Each font of a page or form, with the numbered object that it is written in."""

    def step(value: Any, owner: Any, key: str) -> tuple[Any, Any]:
        found = entry(value, key, {})
        is_numbered = isinstance(value, dict) and isinstance(dict.get(value, key), IndirectObject)
        return found if isinstance(found, dict) else {}, found if is_numbered else owner

    if id(holder) in seen or depth > DEEPEST_FORM:
        return
    seen.add(id(holder))
    resources = step(holder, owner, "/Resources")
    fonts, forms = step(*resources, "/Font"), step(*resources, "/XObject")
    yield from (step(*fonts, key) for key in fonts[0])
    for key in forms[0]:
        yield from fonts_of(*step(*forms, key), seen, depth + 1)


def type_3_name(font: Font) -> str:
    """pdfium reads only BaseFont, which these lack. Skia names a variable font after its default weight."""
    descriptor = entry(font, "/FontDescriptor")
    name, weight = str(entry(descriptor, "/FontName", "/"))[1:], entry(descriptor, "/FontWeight")
    if not (name and isinstance(weight, int | float)):
        return name
    family, _, italic = split_name(name)
    word = WEIGHT_WORDS[min(max(int(round(weight, -2)), 100), 900)].title()
    slant = "Italic" if italic or entry(descriptor, "/ItalicAngle") else ""
    return f"{entry(descriptor, '/FontFamily', family)}-{word}{slant}"


class Update:
    """Changed objects, to be added to the end of a file."""

    def __init__(self, data: bytes) -> None:
        self.data, self.reader = data, pypdf.PdfReader(io.BytesIO(data))
        self.objects: dict[int, Any] = {}
        self.size = int(entry(self.reader.trailer, "/Size"))
        self.marks: dict[tuple[int, Doubt], str] = {}

    def mend_fonts(self) -> None:
        is_changed, seen = dict[int, bool](), set[int]()
        for page in self.reader.pages:
            for font, owner in fonts_of(page, page, seen):
                if id(font) not in is_changed:
                    is_changed[id(font)] = False
                    with suppress(Exception):  # a damaged font fails in many ways, and pdfium may still draw it
                        is_changed[id(font)] = self.mend(font)
                if is_changed[id(font)]:
                    self.objects[owner.indirect_reference.idnum] = owner

    def mend(self, font: Font) -> bool:
        if name := entry(font, "/Subtype") == "/Type3" and type_3_name(font):
            font[NameObject("/BaseFont")] = NameObject(f"/{name}")
        stated, is_counted = stated_map(font)
        texts = {code: self.marked(code, text) for code, text in repairs(font, stated).items()}
        if texts or not is_counted:
            self.objects[self.size] = stream = DecodedStreamObject()
            stream.set_data(as_stream(stated | texts, "/DescendantFonts" in font))
            font[NameObject("/ToUnicode")] = IndirectObject(self.size, 0, self.reader)
            self.size += 1
        return bool(name or texts or not is_counted)

    def marked(self, code: int, text: str | Doubt) -> str:
        if isinstance(text, str):
            return text
        if len(self.marks) < len(MARKS):
            self.marks.setdefault((code, text), chr(MARKS[len(self.marks)]))
        return self.marks.get((code, text), "\ufffd")

    def written(self) -> bytes:
        file, table = io.BytesIO(), ["xref\n0 1\n0000000000 65535 f \n"]
        file.write(self.data)
        for number, changed in sorted(self.objects.items()):
            table.append(f"{number} 1\n{file.tell():010} 00000 n \n")
            file.write(b"%d 0 obj\n" % number)
            changed.write_to_stream(file)
            file.write(b"\nendobj\n")
        root, earlier = self.reader.trailer.raw_get("/Root").idnum, int(self.data.rsplit(maxsplit=2)[1])
        table.append(f"trailer<</Size {self.size}/Root {root} 0 R/Prev {earlier}>>\nstartxref\n{file.tell()}\n%%EOF\n")
        return file.getvalue() + "".join(table).encode()


def with_legible_fonts(pdf: pdfium.PdfDocument) -> tuple[bytes | None, dict[str, Doubt]]:
    """The copy, if the file needs one, and the doubt that each mark in its text stands for."""
    try:
        pdf.save(plain := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)  # decrypted, with one sound table of objects
        update = Update(plain.getvalue())
        update.mend_fonts()
        copy = update.written() if update.objects else None
    except Exception:  # pypdf has no one error for a damaged file; the letters are then as pdfium reads them
        return None, {}
    return copy, {mark: doubt for (_, doubt), mark in update.marks.items()}
