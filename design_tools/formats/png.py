"""A PNG encoder that works on bands of rows at once, since encoding is most of an export's time."""

import os
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import numpy.typing as npt
from PIL import Image

SIGNATURE, ZLIB_HEADER, LAST_BLOCK = b"\x89PNG\r\n\x1a\n", b"\x78\x9c", b"\x03\x00"
BAND_BYTES, WINDOW = 300_000, 32_768
SUB, UP, AVERAGE = 1, 2, 3  # PNG's filters
GRAINY = 0.35  # the share of bytes that a filter leaves changed, above which looking for repeats finds none
Rows = npt.NDArray[np.uint8]


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))


def predicted(kind: int, rows: Rows, above: Rows, step: int) -> Rows:
    if kind == UP:
        return above
    left = np.zeros_like(rows)
    left[:, step:] = rows[:, :-step]
    return left if kind == SUB else (left & above) + ((left ^ above) >> 1)


def band(rows: Rows, above: Rows, step: int) -> tuple[Rows, bytes]:
    """Filtered rows, and deflate blocks that the next band's can follow."""

    def cost(kind: int) -> int:
        errors = rows[3::8] - predicted(kind, rows[3::8], above[3::8], step)
        return int(np.minimum(np.minimum(errors, -errors), 16).sum())

    kind = min((UP, SUB, AVERAGE), key=cost)
    lines = np.full((len(rows), rows.shape[1] + 1), kind, np.uint8)
    np.subtract(rows, predicted(kind, rows, above, step), out=lines[:, 1:])
    is_grainy = np.count_nonzero(lines) > GRAINY * lines.size
    packer = zlib.compressobj(5, zlib.DEFLATED, -15, 9, zlib.Z_RLE if is_grainy else zlib.Z_DEFAULT_STRATEGY)
    return lines, packer.compress(lines.data) + packer.flush(zlib.Z_SYNC_FLUSH)


def encode_png(image: Image.Image, ppi: float) -> bytes:
    """An RGB or RGBA picture, marked as sRGB."""
    step, rows = len(image.mode), np.asarray(image).reshape(image.height, -1)
    tall = max(8, BAND_BYTES // rows.shape[1])

    def encoded(top: int) -> tuple[Rows, bytes]:
        part = rows[top : top + tall]
        above = rows[top - 1 : top - 1 + len(part)] if top else np.vstack([np.zeros_like(part[:1]), part[:-1]])
        return band(part, above, step)

    checksum, blocks = zlib.adler32(b""), []
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for lines, block in pool.map(encoded, range(0, image.height, tall)):
            checksum = zlib.adler32(lines.data, checksum)
            blocks.append(block)
    header = struct.pack(">IIBBBBB", *image.size, 8, 6 if image.mode == "RGBA" else 2, 0, 0, 0)
    density = struct.pack(">IIB", *[min(2**31 - 1, round(ppi / 0.0254))] * 2, 1)
    data = b"".join([ZLIB_HEADER, *blocks, LAST_BLOCK, struct.pack(">I", checksum)])
    chunks = (b"IHDR", header), (b"sRGB", b"\x01"), (b"pHYs", density), (b"IDAT", data), (b"IEND", b"")
    return SIGNATURE + b"".join(chunk(*one) for one in chunks)
