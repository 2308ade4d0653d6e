"""Animating layers, timing scenes, and writing films."""

from typing import Annotated, Any, Required

from msgspec.structs import replace
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.motion import Timing, Transition, Unit
from design_tools.editing.animating import animated, with_keyframes
from design_tools.errors import DesignError
from design_tools.formats.catalogue import FILMS
from design_tools.formats.job import Export
from design_tools.formats.saving import write_film
from design_tools.limits import MAX_FRAME_SIDE, MAX_SECONDS
from design_tools.motion.easing import easing_named
from design_tools.motion.effects import effect_named
from design_tools.motion.keyframes import from_keyframes
from design_tools.motion.scenes import animations_on, film_asked_for, film_with, length_of, scene_of, scenes_of
from design_tools.motion.values import end_of
from design_tools.registry import tool
from design_tools.tools.arguments import Angle, ColorArg, LayerRef, Length, PageRef, PositionArg, Share, record
from design_tools.tools.delivery.files import Kilobytes


def easing(name: str) -> str:
    easing_named(name := name.strip().lower() if "(" in name else "-".join(name.lower().replace("_", " ").split()))
    return name


Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Duration = Annotated[float, Field(ge=0.01, le=MAX_SECONDS)]
Easing = Annotated[str, AfterValidator(easing)]
Repeat = Annotated[int, Field(ge=0, le=1000)]


@record
class Keyframe(TypedDict, total=False):
    time: Required[Seconds]
    x: Length
    y: Length
    scale: Annotated[float, Field(ge=0, le=20)]
    rotation: Angle
    opacity: Share
    color: ColorArg
    zoom: Annotated[float, Field(ge=1, le=8)]
    focus: PositionArg


def timed(ctx: Context, doc: Document, page: Page, said: dict[str, Any]) -> Reply:
    """Nothing has moved in the still design, so the reply gives times in place of boxes."""
    page = doc.page(page.id)
    scene, scenes = scene_of(doc, page), scenes_of(doc, film_with(doc, page))
    if (
        last := max((end_of(one) or one.start for one in animations_on(scene.placed)), default=0)
    ) > scene.length + 0.01:
        ctx.note(f"{page.name!r} ends at {scene.length:g} s, before its motion does at {last:.3g} s; see set_scene")
    whole = {"film_seconds": length_of(scenes)} if len(scenes) > 1 else {}
    return Reply(said | {"scene_seconds": scene.length} | whole | {"boxes": {}}, doc=doc)


@tool(
    {"layer": "headline", "effect": "float in", "by": "word"},
    words="animation motion animated entrance exit emphasis move in, typewriter kinetic type, make it move",
    kind="edit",
)
def animate(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    effect: str,
    *,
    start: Seconds | None = None,
    duration: Duration | None = None,
    easing: Easing | None = None,
    by: Unit | None = None,
    stagger: Seconds | None = None,
    repeat: Repeat | None = None,
    origin: PositionArg | None = None,
) -> Reply:
    """Effects: fade, float, slide, zoom, pop, wipe, reveal, grow, spin, drop or type, with 'in' or 'out' and perhaps a
    way ('slide in from left'); pulse, shake, wiggle, bounce, blink, bob, spin; ken burns, pull back, pan; 'none'.
    Without `start` (seconds), entrances follow in call order. A glob, or text `by` word, is staggered. `repeat` 0 is
    endless. The still design is unchanged; see it move with preview time 'all'."""
    matches = tree.in_drawing_order(doc, tree.find_all(doc, layer))
    if effect.strip().lower() == "none":
        return timed(ctx, tree.update(doc, layer, motion=()), matches[0].page, {})
    animation = effect_named(effect)
    if repeat not in (None, 1) and animation.kind != "emphasis":
        raise DesignError(f"repeat: an {animation.kind} happens once; a whole film repeats by export_animation's loops")
    if animation.effect.startswith("type") and duration and stagger is None:  # the time that all the typing takes
        letters = len("".join(getattr(matches[0].layer, "text", "").split()))
        stagger, duration = duration / max(1, letters), None
    curves = tuple(tree.changed(curve, easing=easing) for curve in animation.curves)
    given = {"duration": duration, "by": by, "stagger": stagger, "repeat": repeat, "origin": origin}
    doc = animated(doc, matches, tree.changed(animation, curves=curves, **given), start)
    first = tree.find(doc, matches[0].layer.id).layer.motion[-1]
    return timed(ctx, doc, matches[0].page, {"start": first.start})


@tool(
    {"layer": "dot", "keyframes": [{"time": 0, "x": -200, "color": "gold"}, {"time": 1.5, "x": 0, "color": "red"}]},
    words="animation timeline tween custom motion path over time",
    kind="edit",
)
def set_keyframes(
    ctx: Context,
    doc: Document,
    layer: LayerRef,
    keyframes: Annotated[list[Keyframe], Field(min_length=1, max_length=200)],
    *,
    easing: Easing = "ease-in-out",
    repeat: Repeat = 1,
    origin: PositionArg = (0.5, 0.5),
) -> Reply:
    """Animate by values at times in seconds. x, y, scale, rotation and opacity are relative to the still design; zoom
    and focus crop a photo inside its box. Easing is CSS's, or settle, glide, overshoot, bounce or step."""
    matches = tree.find_all(doc, layer)

    def keyed(found: tree.Found) -> list[Any]:
        animation = from_keyframes(keyframes, easing, min(found.page.width, found.page.height))
        return [with_keyframes(found.layer, replace(animation, repeat=repeat, origin=origin))]

    return timed(ctx, tree.substitute(doc, matches, keyed), matches[0].page, {})


@tool({"duration": 6}, words="animation video length seconds timing crossfade between pages slideshow", kind="edit")
def set_scene(
    ctx: Context,
    doc: Document,
    *,
    page: PageRef | None = None,
    duration: Seconds | None = None,
    transition: Transition | None = None,
    transition_duration: Duration | None = None,
) -> Reply:
    """Pages of one size play in turn. Set how many seconds a page lasts (0: long enough to read) and how it comes in.
    With no `page`, all of them."""
    pages = [doc.page(page)] if page is not None else [one for one in doc.pages if not one.linked_to]
    for one in pages:
        old = one.timing or doc.page(one.linked_to or one.id).timing or Timing()
        new = tree.changed(old, duration=duration, transition=transition, transition_duration=transition_duration)
        doc = doc.with_page(replace(one, timing=replace(new, duration=new.duration or None)))
    return timed(ctx, doc, pages[0], {})


@tool(
    {"path": "banner.gif", "width": 150, "fps": 5, "loops": 3},
    after=[("animate", {"layer": "dot", "effect": "pop in"})],
    words="animated GIF WebP MP4 video movie reel HTML5 ad frame rate loop",
    kind="destroy",
)
def export_animation(
    ctx: Context,
    doc: Document,
    path: str,
    *,
    page: PageRef | None = None,
    width: Annotated[int, Field(ge=2, le=MAX_FRAME_SIDE)] | None = None,
    fps: Annotated[float, Field(ge=1, le=60)] | None = None,
    loops: Repeat | None = None,
    quality: Annotated[int, Field(ge=1, le=100)] = 90,
    max_kb: Kilobytes | None = None,
    url: Annotated[str, Field(pattern=r"^https?://\S+$", max_length=2000)] | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write a gif, webp, mp4 or html banner of all scenes, of one `page`, or of one adapted size. `loops` is how many
    times it plays (0: for ever). `url` is where a click on the html leads."""
    if (target := ctx.workspace.resolve(path)).suffix.lower() not in FILMS:
        raise DesignError(f"cannot write {target.name}: the name must end in one of {' '.join(FILMS)}")
    if url and target.suffix.lower() != ".html":
        raise DesignError("url: only an .html banner can be clicked")
    job = Export(doc, film_asked_for(doc, page), width, quality=quality, progress=ctx.progress)
    job.fps, job.loops, job.url, job.max_bytes = fps, loops, url, int(1000 * (max_kb or 0)) or None
    return write_film(ctx, job, target, overwrite)
