"""GIF. A frame holds only the pixels that changed, and is written as soon as the next one differs."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import GifImagePlugin, Image

from design_tools.errors import DesignError
from design_tools.formats.films.fitting import Attempt, durations, fitted
from design_tools.formats.films.palette import Palette
from design_tools.formats.job import Export
from design_tools.motion.filmstrip import telling_moments
from design_tools.render.surface import Plane, is_opaque, to_pillow

FPS, FASTEST = 25, 50  # browsers slow down any frame that is shorter than 20 ms
LEAVE, CLEAR = 1, 2  # what becomes of a frame when the next one shows


@dataclass
class Piece:
    ways: tuple[Plane, ...]  # to say the same thing; the one that packs smallest is written
    at: tuple[int, int]
    milliseconds: int


def pieces(job: Export, attempt: Attempt, palette: Palette, is_clear: bool) -> Iterator[Piece]:
    """A pixel that is nearly right is left alone while things move, and put right once it comes to rest."""
    reel, fps, quality = attempt
    (wide, tall), unchanged = reel.size, len(palette.colors)
    slack, dither = max(0, (90 - quality) // 5), 8 if quality >= 45 else 0
    shown, before = np.full((tall, wide), unchanged, np.uint8), np.zeros((tall, wide), "<u4")
    owed, waiting = np.ones((tall, wide), bool), None
    colors = np.concatenate([palette.colors.astype(np.int16), [[-999] * 3]])
    for frame, milliseconds in zip(reel.frames(fps, job.progress), durations(reel, fps, 10), strict=True):
        moving = (packed := frame.pixels.view("<u4")[..., 0]) != before
        rows, columns = np.nonzero(moving | owed)
        before, wanted = packed.copy(), frame.pixels[rows, columns]
        if is_clear and len(rows):
            wanted = np.asarray(to_pillow(wanted[None]).convert("RGBA"))[0]
        new = np.where(wanted[:, 3] > 127, palette.indexes(wanted[:, :3], rows, columns, dither), np.uint8(unchanged))
        old = shown[rows, columns]
        is_near = (np.abs(colors[old] - colors[new]).max(axis=1) <= slack) & moving[rows, columns]
        owed[rows, columns] = is_near & (new != old)
        rows, columns, new = (part[(new != old) & ~is_near] for part in (rows, columns, new))
        if waiting and not len(new):
            waiting.milliseconds += milliseconds
            continue
        if waiting:
            yield waiting
        shown[rows, columns] = new
        if is_clear or not waiting:
            waiting = Piece((shown.copy(),), (0, 0), milliseconds)
            continue
        left, top = int(columns.min()), int(rows.min())
        changes = np.full((rows.max() + 1 - top, columns.max() + 1 - left), unchanged, np.uint8)
        changes[rows - top, columns - left] = new
        whole = shown[top : top + len(changes), left : left + changes.shape[1]].copy()
        waiting = Piece((changes, whole), (left, top), milliseconds)
    if waiting:
        yield waiting


def encode(job: Export, attempt: Attempt) -> bytes | None:
    reel, _, quality = attempt
    palette = Palette(reel, 255 if quality >= 45 else 127 if quality >= 30 else 63 if quality >= 20 else 31)
    is_clear = not all(is_opaque(reel.frame(time).pixels) for time in telling_moments(reel.scenes))
    screen = Image.new("P", (reel.size[0], reel.size[1]))
    screen.putpalette(palette.colors.tobytes() + bytes(3))
    screen.info["version"] = b"89a"
    plays = job.loops or 0  # the file counts the repeats after the first, and 0 is for ever
    file = io.BytesIO()
    file.writelines(GifImagePlugin.getheader(screen, info={} if plays == 1 else {"loop": max(0, plays - 1)})[0])
    for piece in pieces(job, attempt, palette, is_clear):
        options = {"duration": max(20, piece.milliseconds), "transparency": len(palette.colors)}
        options["disposal"] = CLEAR if is_clear else LEAVE
        ways = (GifImagePlugin.getdata(Image.fromarray(way), piece.at, **options) for way in piece.ways)
        file.write(min((b"".join(way) for way in ways), key=len))
        if job.max_bytes and file.tell() >= job.max_bytes:
            return None
    return file.getvalue() + b";"


def write(job: Export) -> bytes:
    if (job.fps or 0) > FASTEST:
        raise DesignError(f"fps: a GIF plays at most {FASTEST} frames a second")
    return fitted(job, FPS, lambda attempt: encode(job, attempt))
