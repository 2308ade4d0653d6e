"""A look through a PDF's bytes for what pdfium does not tell."""

import re
import zlib
from collections.abc import Iterator

from design_tools.formats.archives import room_to_unpack
from design_tools.limits import within

ALLOWANCE, MAX_UNPACKED_BYTES = 20_000_000, 300_000_000
STREAM = re.compile(rb">>\s*stream\r?\n")
PICTURE = re.compile(rb"/Subtype\s*/Image")
LONGEST_DICTIONARY = 4_000


def streams_in(data: bytes, name: str) -> Iterator[bytes]:
    """Each stream that is not a picture, unpacked. pdfium would unpack and parse any amount."""
    room, used, at = room_to_unpack(len(data), ALLOWANCE, MAX_UNPACKED_BYTES), 0, 0
    while (found := STREAM.search(data, at)) and (at := data.find(b"endstream", found.end())) > 0:
        head = data[max(0, found.start() - LONGEST_DICTIONARY) : found.start()].rpartition(b"obj")[2]
        if PICTURE.search(head):
            continue
        body = data[found.end() : at]
        try:
            for _ in range(max(1, head.count(b"/Fl"))):
                body = zlib.decompressobj().decompress(body, room - used + 1)
                within(used := used + len(body), room, f"unpacked bytes in {name}")
        except zlib.error:
            pass  # it is stored some other way
        yield body
