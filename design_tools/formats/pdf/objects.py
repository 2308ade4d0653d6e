"""PDF syntax: objects, streams, shared resources and the file around them."""

import hashlib
import re
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal

from design_tools.document.geometry import Box, Matrix

HEADER = b"%PDF-1.6\n%\xe2\xe3\xcf\xd3\n"  # the newest version that PDF/X-4 allows
Category = Literal["ColorSpace", "ExtGState", "Font", "Pattern", "Shading", "XObject"]


class Raw(str):
    """Text that is already PDF syntax. A plain `str` is written as a name."""


def number(value: float, digits: int = 5) -> str:
    return f"{value:.{digits}f}".rstrip("0").rstrip(".")


def numbers(values: Iterable[float], digits: int = 5) -> str:
    return " ".join([number(value, digits) for value in values])


def concat(matrix: Matrix) -> str:
    return f"{numbers(matrix, 7)} cm\n"


def rectangle(box: Box) -> list[float]:
    return [box.x, box.y, box.right, box.bottom]


def utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def string(text: str) -> Raw:
    return Raw(f"({text})" if re.fullmatch(r"[\w :'+./-]*", text, re.ASCII) else f"<feff{utf16(text)}>")


def syntax(value: Any) -> str:
    match value:
        case Raw():
            return value
        case str():
            return "/" + re.sub(rb"[^\w+.-]", lambda odd: b"#%02X" % odd[0][0], value.encode(errors="replace")).decode()
        case bool():
            return str(value).lower()
        case int() | float():
            return number(value, 6)
        case dict():
            return f"<<{''.join([f'{syntax(k)} {syntax(v)}' for k, v in value.items() if v is not None])}>>"
    return f"[{' '.join([syntax(item) for item in value])}]"


class PdfFile:
    def __init__(self) -> None:
        self.bodies: list[bytes] = []
        self.names: dict[Hashable, str] = {}
        self.resources: dict[str, tuple[Category, Raw]] = {}
        self.resource_lists: dict[frozenset[str], Raw] = {}

    def reserve(self) -> Raw:
        self.bodies.append(b"null")
        return Raw(f"{len(self.bodies)} 0 R")

    def add(self, value: Any, data: bytes | None = None, at: Raw | None = None) -> Raw:
        """An object, or with `data` a stream whose bytes are already encoded."""
        at = at or self.reserve()
        if data is None:
            body = syntax(value).encode()
        else:
            body = b"%b\nstream\n%b\nendstream" % (syntax(value | {"Length": len(data)}).encode(), data)
        self.bodies[int(at.partition(" ")[0]) - 1] = body
        return at

    def stream(self, about: dict[str, Any], data: bytes, at: Raw | None = None) -> Raw:
        return self.add(about | {"Filter": "FlateDecode"}, zlib.compress(data), at)

    def named(self, category: Category, key: Hashable, make: Callable[[], Raw]) -> str:
        """The name by which content refers to a resource. It is written once, however many pages use it."""
        if (name := self.names.get((category, key))) is None:
            reference = make()
            name = self.names[category, key] = f"/R{len(self.resources)}"
            self.resources[name] = category, reference
        return name

    def shared(self, category: Category, value: Any) -> str:
        text = Raw(syntax(value))
        return self.named(category, text, lambda: self.add(text))

    def reference(self, name: str) -> Raw:
        return self.resources[name][1]

    def resources_of(self, content: str) -> Raw:
        if (used := frozenset(re.findall(r"/R\d+", content))) not in self.resource_lists:
            listed: dict[str, dict[str, Raw]] = {}
            for name in sorted(used):
                listed.setdefault(self.resources[name][0], {})[name[1:]] = self.reference(name)
            self.resource_lists[used] = self.add(listed)
        return self.resource_lists[used]

    def form(
        self, content: str, box: Box, group: dict[str, Any] | None = None, key: int | None = None, at: Raw | None = None
    ) -> str:
        """`key` is its place in the structure's parent tree."""

        def make() -> Raw:
            about = {"Type": "XObject", "Subtype": "Form", "BBox": rectangle(box), "Group": group, "StructParents": key}
            return self.stream(about | {"Resources": self.resources_of(content)}, content.encode(), at)

        return self.named("XObject", (content, box, str(group), key), make)

    def group(self, content: str, box: Box, key: int | None = None, at: Raw | None = None) -> str:
        """Content that is drawn on its own first, and then faded, masked or blended as a whole."""
        return self.form(content, box, {"S": "Transparency", "I": True}, key, at)

    def overprint(self) -> str:
        return self.state(OP=True, op=True, OPM=1)

    def state(self, **settings: Any) -> str:
        return f"{self.shared('ExtGState', settings)} gs\n"

    def alpha(self, opacity: float) -> str:
        return self.state(ca=round(opacity, 4), CA=round(opacity, 4)) if opacity < 1 else ""

    def soft_mask(self, grey_content: str, box: Box) -> str:
        """What follows shows as far as this content is white."""
        form = self.reference(self.form(grey_content, box, {"S": "Transparency", "CS": "DeviceGray"}))
        return self.state(SMask={"Type": "Mask", "S": "Luminosity", "G": form})

    def finish(self, catalog: Raw, info: Raw) -> bytes:
        pieces, offsets, at = [HEADER], [], len(HEADER)
        for index, body in enumerate(self.bodies, 1):
            pieces.append(b"%d 0 obj\n%b\nendobj\n" % (index, body))
            offsets.append(b"%010d 00000 n \n" % at)
            at += len(pieces[-1])
        identity = Raw(f"<{hashlib.sha256(b''.join(offsets) + self.bodies[-1]).hexdigest()[:32]}>")
        trailer = syntax({"Size": len(offsets) + 1, "Root": catalog, "Info": info, "ID": [identity, identity]})
        table = [b"xref\n0 %d\n0000000000 65535 f \n" % (len(offsets) + 1), *offsets]
        return b"".join([*pieces, *table, b"trailer\n%b\nstartxref\n%d\n%%%%EOF\n" % (trailer.encode(), at)])
