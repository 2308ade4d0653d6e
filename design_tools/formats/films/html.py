"""An HTML5 banner in one file: each cel is a picture, and CSS moves it. Only the click needs a script."""

import base64
import html
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from design_tools.document.geometry import Matrix, Point, scaling, translation
from design_tools.formats.films import webp
from design_tools.formats.films.fitting import fitted, reel_of, too_large
from design_tools.formats.job import Export
from design_tools.formats.raster_writer import encoded
from design_tools.motion.cels import Cel, Holder, Redrawn, Sprite, cels_of
from design_tools.motion.posing import ABSENT, Pose
from design_tools.motion.reel import Reel
from design_tools.motion.scenes import crossing, texts_on
from design_tools.motion.values import Moment
from design_tools.render.surface import to_pillow

SAMPLES_A_SECOND = 60
PACKINGS = ((2, 1), (2, 0.8), (1.5, 0.8), (1, 0.9), (1, 0.6), (1, 0.3))  # pixels to the unit, and share of the quality
MATRIX_SLACK, EDGE_SLACK, OPACITY_SLACK = (0.002,) * 4 + (0.15,) * 2, (0.2,) * 4, (0.006,)
PAGE = """<!DOCTYPE html>
<html{language}><head><meta charset="utf-8"><meta name="ad.size" content="width={width},height={height}">
<meta name="viewport" content="width={width}"><title>{title}</title>
<script>var clickTag = {url};</script>
<style>body{{margin:0}}a{{display:block;position:relative;overflow:hidden;width:{width}px;height:{height}px}}
a div{{position:absolute;left:0;top:0;width:{page.width:g}px;height:{page.height:g}px;transform-origin:0 0;
animation:{seconds:g}s linear {plays} both}}img{{position:absolute;transform-origin:0 0}}
@media (prefers-reduced-motion:reduce){{a div{{animation-duration:0s;animation-iteration-count:1}}}}
{rules}</style></head>
<body><a href="#" aria-label="{label}" onclick="if(window.clickTag)window.open(window.clickTag);return false">
<div style="transform:scale({scale:g})">{body}</div></a></body></html>
"""


def picture(data: bytes, onto_page: Matrix, more: str = "") -> str:
    """Placed by a transform, since browsers round `left` and `top` to whole pixels."""
    place = f"transform:matrix({','.join(f'{value:.6g}' for value in onto_page)})"
    return f'<img alt="" style="{place}{more}" src="data:image/webp;base64,{base64.b64encode(data).decode()}">'


def needed(values: Sequence[Sequence[float]], slack: Sequence[float]) -> list[int]:
    """The samples that straight lines must pass through to stay this close to the rest."""
    rows, kept, spans = np.array(values) / slack, {0, len(values) - 1}, [(0, len(values) - 1)]
    while spans:
        first, last = spans.pop()
        errors = np.abs(rows[first : last + 1] - np.linspace(rows[first], rows[last], last + 1 - first)).max(axis=1)
        if errors.max() > 1:
            kept.add(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    return sorted(kept)


def numbers(values: Sequence[float], unit: str = "") -> list[str]:
    return [f"{round(value, 3) + 0:g}{unit}" for value in values]


class Banner:
    def __init__(self, reel: Reel, density: float, quality: int) -> None:
        self.reel, self.device, self.quality = reel, scaling(density, density) @ reel.device, quality
        self.page = reel.scenes[0].placed.page.trim_box
        self.times = np.linspace(0, reel.length, reel.count(SAMPLES_A_SECOND / 2) * 2 + 1).tolist()
        self.rules, self.names = list[str](), (f"k{number}" for number in count())

    def keyed(
        self, values: Sequence[Sequence[float]], slack: Sequence[float], css: Callable[[Sequence[float]], str]
    ) -> str:
        """The name of a new rule that passes through these values."""
        steps = (f"{100 * at / (len(values) - 1):.5g}%{{{css(values[at])}}}" for at in needed(values, slack))
        self.rules.append(f"@keyframes {(name := next(self.names))}{{{''.join(steps)}}}")
        return name

    def moved(self, matrices: Sequence[Matrix], centre: Point) -> list[str]:
        to, back = translation(*centre), translation(-centre[0], -centre[1])
        if all(matrix == Matrix() for matrix in matrices):
            return []
        values = [back @ matrix @ to for matrix in matrices]
        return [self.keyed(values, MATRIX_SLACK, lambda one: f"transform:matrix({','.join(numbers(one))})")]

    def held(self, poses: list[Pose], centre: Point, inside: str, blend: str = "") -> str:
        shown = [at for at, pose in enumerate(poses) if pose.opacity]
        if not shown:
            return ""
        # While it is absent it waits where it is next seen, so that it does not fly there.
        seen = [poses[shown[min(at, len(shown) - 1)]] for at in np.searchsorted(shown, range(len(poses)))]
        names = self.moved([pose.move for pose in seen], centre)
        if any(pose.opacity < 1 for pose in poses):
            names.append(
                self.keyed([(pose.opacity,) for pose in poses], OPACITY_SLACK, lambda one: f"opacity:{one[0]:.3g}")
            )
        if any(pose.window for pose in seen):
            page, corners = self.page, " ".join(numbers(seen[0].radius, "px"))
            windows = (pose.window or page.grown(max(page[2:])) for pose in seen)
            insets = [(box.y, page.width - box.right, page.height - box.bottom, box.x) for box in windows]
            names.append(
                self.keyed(
                    insets, EDGE_SLACK, lambda one: f"clip-path:inset({' '.join(numbers(one, 'px'))} round {corners})"
                )
            )
        if inner := self.moved([pose.inner for pose in seen], (0, 0)):
            inside = f'<div style="animation-name:{inner[0]}">{inside}</div>'
        origin = " ".join(numbers(centre, "px"))
        return (
            f'<div style="transform-origin:{origin};animation-name:{",".join(names) or "none"}{blend}">{inside}</div>'
        )

    def sprite(self, sprite: Sprite) -> str:
        patch = sprite.patch(self.device)
        image = to_pillow(patch.pixels)
        if not (used := image.convert("RGBA").getbbox()):
            return ""
        left, top, right, bottom = used
        image = image.crop((left, top, right, bottom))
        onto_page = self.device.inverse() @ translation(patch.x + left, patch.y + top)
        lossy, exact = encoded(image, "WEBP", quality=self.quality), encoded(image, "WEBP", lossless=True, method=1)
        return picture(exact if len(exact) < 1.3 * len(lossy) else lossy, onto_page, blend_of(sprite))

    def cels(self, cels: Sequence[Cel], moments: Sequence[Moment]) -> Iterator[str]:
        for cel in cels:
            if isinstance(cel, Holder):
                inside = "".join(self.cels(cel.cels, moments))
                yield self.held(
                    [cel.pose(now) for now in moments], cel.centre, inside, "".join(map(blend_of, cel.cels))
                )
            elif isinstance(cel, Sprite):
                yield self.sprite(cel)

    def scenes(self, job: Export, cut_up: Sequence[Sequence[Cel]]) -> Iterator[str]:
        scenes = self.reel.scenes
        for number, (scene, cels) in enumerate(zip(scenes, cut_up, strict=True)):
            job.progress(number, len(scenes))
            following, poses = scenes[number + 1] if number + 1 < len(scenes) else None, []
            for time in self.times:
                if following and time >= following.start:
                    is_gone = time - following.start > following.lead_in + 1 / SAMPLES_A_SECOND
                    poses.append(
                        ABSENT
                        if is_gone
                        else crossing(following, min(time - following.start, following.lead_in - 1e-6))[0]
                    )
                else:
                    poses.append(crossing(scene, time - scene.start)[1] if time >= scene.start else ABSENT)
            moments = [Moment(min(max(0, time - scene.start), scene.length), scene.length) for time in self.times]
            inside = f'<div style="overflow:hidden;isolation:isolate">{"".join(self.cels(cels, moments))}</div>'
            yield self.held(poses, (0, 0), inside)


def blend_of(cel: Cel) -> str:
    return f";mix-blend-mode:{cel.blend}" if isinstance(cel, Sprite) and cel.blend != "normal" else ""


def page_of(job: Export, reel: Reel, body: str, rules: Sequence[str] = ()) -> bytes:
    words = (getattr(here.layer, "text", "") for scene in reel.scenes for here, _ in texts_on(scene.placed))
    return PAGE.format(
        language=f' lang="{html.escape(job.doc.language)}"' if job.doc.language else "",
        width=reel.size[0],
        height=reel.size[1],
        page=job.pages[0],
        scale=reel.device.a,
        title=html.escape(job.doc.title or "Banner"),
        label=html.escape(" ".join(" ".join(words).split())),
        url=json.dumps(job.url or "").replace("<", "\\u003c"),
        seconds=reel.length,
        plays=job.loops or "infinite",
        rules="\n".join(rules),
        body=body,
    ).encode()


def write(job: Export) -> bytes:
    reel = reel_of(job)
    cut_up = [cels_of(scene.placed) for scene in reel.scenes]
    if names := [cel.group.layer.name for cels in cut_up for cel in cels if isinstance(cel, Redrawn)]:
        job.notes.append(f"CSS cannot move {names[0]!r} as it is drawn, so the banner holds an animated picture")
        whole = reel.device.inverse()
        return fitted(job, webp.FPS, lambda attempt: page_of(job, reel, picture(webp.encode(job, attempt), whole)))
    for density, share in PACKINGS:
        banner = Banner(reel, density, quality := max(1, round(job.quality * share)))
        data = page_of(job, reel, "".join(banner.scenes(job, cut_up)), banner.rules)
        if len(data) <= (job.max_bytes or len(data)):
            if (density, share) != PACKINGS[0]:
                job.notes.append(f"to fit the size cap, pictures are {density:g}x at quality {quality}")
            return data
    raise too_large(job)
