"""Animated WebP."""

from collections.abc import Iterator

from PIL import Image

from design_tools.formats.films.fitting import Attempt, durations, fitted
from design_tools.formats.job import Export
from design_tools.formats.raster_writer import encoded
from design_tools.motion.reel import Frame
from design_tools.render.surface import to_pillow

FPS = 25
LARGE = 500_000  # pixels; the encoder's closer search takes too long on a larger frame


class Unrolling(Image.Image):
    """A sequence whose frames are drawn as Pillow asks for them, so that they are never all in memory."""

    def __init__(self, frames: Iterator[Frame], count: int) -> None:
        super().__init__()
        self.frames, self.n_frames, self.number = frames, count, -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self.number:
            picture, self.number = to_pillow(next(self.frames).pixels), frame
            self.im, self._mode, self._size = picture.im, picture.mode, picture.size

    def tell(self) -> int:
        return self.number


def encode(job: Export, attempt: Attempt) -> bytes:
    reel, fps, quality = attempt
    frames = Unrolling(reel.frames(fps, job.progress), reel.count(fps))
    timing = {"duration": durations(reel, fps, 1), "loop": job.loops or 0, "kmin": 0, "kmax": 0}  # no key frames
    packing = {"quality": quality, "lossless": quality == 100, "method": 1 if reel.view.area > LARGE else 4}
    return encoded(frames, "WEBP", save_all=True, **timing, **packing)


def write(job: Export) -> bytes:
    return fitted(job, FPS, lambda attempt: encode(job, attempt))
