"""H.264 in MP4, as social networks and phones take it: 4:2:0, BT.709, a constant frame rate, and the index first."""

import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

from design_tools.errors import DesignError
from design_tools.formats.films.fitting import reel_of, too_large
from design_tools.formats.job import Export
from design_tools.limits import MAX_FRAMES, MAX_SECONDS, within
from design_tools.motion.reel import Reel, on_white
from design_tools.render.surface import Pixels, is_opaque

FPS = 30
SHARES_OF_CAP = (0.9, 0.7, 0.45)
BT709, LIMITED = 1, 1  # H.273's numbers, and FFmpeg's for levels from 16 to 235


def encode(job: Export, reel: Reel, rate: dict[str, str]) -> bytes:
    import av

    fps, plays = job.fps or FPS, job.loops or 1
    within(reel.length * plays, MAX_SECONDS, "seconds")
    within(count := reel.count(fps) * plays, MAX_FRAMES, "frames")
    with tempfile.TemporaryDirectory() as folder:  # moving the index to the front takes a real file
        path = Path(folder) / "film.mp4"
        with av.open(str(path), mode="w", options={"movflags": "+faststart"}) as file, ThreadPoolExecutor(1) as encoder:
            stream = file.add_stream("libx264", Fraction(fps).limit_denominator(1001), {"preset": "superfast", **rate})
            codec = stream.codec_context
            codec.width, codec.height = reel.size
            codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
            codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range = BT709, BT709, BT709, LIMITED
            latest, converter = list[av.VideoFrame](), av.video.reformatter.VideoReformatter()

            def add(number: int, pixels: Pixels | None) -> None:
                if pixels is not None:
                    picture = av.VideoFrame.from_numpy_buffer(on_white(pixels), "rgba")
                    latest[:] = [
                        converter.reformat(picture, format="yuv420p", dst_colorspace=BT709, dst_color_range=LIMITED)
                    ]
                latest[0].pts = number
                file.mux(stream.encode(latest[0]))

            adding: Future[None] | None = None
            frames = (frame for _ in range(plays) for frame in reel.frames(fps, lambda done, total: None))
            for number, frame in enumerate(frames):  # one frame is drawn while the one before is encoded
                job.progress(number, count)
                pixels = frame.pixels.copy() if frame.is_new else None
                if adding:
                    adding.result()
                adding = encoder.submit(add, number, pixels)
            if adding:
                adding.result()
            file.mux(stream.encode(None))
        return path.read_bytes()


def write(job: Export) -> bytes:
    if not find_spec("av"):
        raise DesignError("MP4 needs the video extra: pip install 'designer-rsi[video]'; gif, webp and html do not")
    reel = reel_of(job, multiple=2)
    if not is_opaque(reel.frame(0).pixels):
        job.notes.append("MP4 has no transparency, so the background is white")
    data = encode(job, reel, {"crf": str(round(45 - 0.29 * job.quality))})
    if not job.max_bytes or len(data) <= job.max_bytes:
        return data
    for share in SHARES_OF_CAP:
        bits = max(1000, int(8 * share * job.max_bytes / (reel.length * (job.loops or 1))))
        if len(data := encode(job, reel, {"b": str(bits), "preset": "veryfast"})) <= job.max_bytes:
            job.notes.append(f"to fit the size cap, it has {bits / 1000:,.0f} kilobits a second")
            return data
    raise too_large(job)
