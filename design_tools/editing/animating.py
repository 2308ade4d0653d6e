"""Giving layers animations, with the timing that a caller leaves out."""

from collections.abc import Sequence

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.addressing import outermost
from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Layer, Text, descendants
from design_tools.document.motion import Animation
from design_tools.document.tree import Found, Layers
from design_tools.errors import DesignError
from design_tools.motion.scenes import animations_on, read_by, scene_of, settled_by
from design_tools.motion.values import end_of

FIRST_BEAT, NEXT_BEAT, PAUSE = 0.1, 0.25, 0.4  # seconds
STAGGER, LONGEST_STAGGER = 0.12, 1.2


def gives_way(old: Animation, new: Animation, motion: Sequence[Animation]) -> bool:
    """A second entrance replaces the first, unless the layer leaves between them. So it is with exits."""
    if old.kind != new.kind:
        return False
    first, last = sorted((old, new), key=lambda one: one.start)
    if new.kind == "emphasis":
        return old.effect == new.effect and last.start < (end_of(first) or last.start + 1)
    other = "exit" if new.kind == "entrance" else "entrance"
    return not any(one.kind == other and first.start < one.start < last.start for one in motion)


def with_animation(layer: Layer, new: Animation) -> Layer:
    return replace(layer, motion=(*(old for old in layer.motion if not gives_way(old, new, layer.motion)), new))


def with_keyframes(layer: Layer, new: Animation) -> Layer:
    """They replace the earlier keyframes of the same properties."""
    given, motion = {curve.of for curve in new.curves}, []
    for old in layer.motion:
        if old.kind == "keyframes":
            curves = tuple(curve for curve in old.curves if curve.of not in given)
            old = replace(old, curves=curves, colors=None if new.colors else old.colors)
        if old.kind != "keyframes" or old.curves or old.colors:
            motion.append(old)
    return replace(layer, motion=(*motion, new))


def usual_start(doc: Document, page: Page, animation: Animation, layer: Layer) -> float:
    """Entrances overlap in the order given. An emphasis waits for them, and an exit for the reader."""
    own = [one.start for one in layer.motion if one.kind == animation.kind != "emphasis"]
    if own and not (animation.kind == "entrance" and any(one.kind == "exit" for one in layer.motion[-1:])):
        return own[-1]  # it replaces that one
    if end_of(animation) is None:
        return 0
    scene = scene_of(doc, page)
    others = animations_on(scene.placed)
    starts = [one.start for one in others if one.kind == animation.kind]
    if animation.kind == "entrance":
        return max(starts) + NEXT_BEAT if starts else max(FIRST_BEAT, 0.75 * scene.lead_in)
    if animation.kind == "emphasis":
        return settled_by(others) + PAUSE
    if length := scene.timing.duration:
        return max(0, length - (end_of(animation) or 0) - FIRST_BEAT)
    return min(starts) if starts else max([read_by(scene.placed, scene.lead_in), *(end_of(one) or 0 for one in others)])


def animated(doc: Document, matches: list[Found], animation: Animation, start: float | None) -> Document:
    """Several layers take turns, in the order of `matches`. Each page starts its own count."""
    starts: dict[str, float] = {}
    for page in {found.page.id: found.page for found in matches}.values():
        layers = [found.layer for found in outermost(matches) if found.page.id == page.id]
        if animation.by and not any(isinstance(one, Text) for one in descendants(tuple(layers))):
            raise DesignError(f"{layers[0].name!r} has no text to move by {animation.by}; a glob staggers layers")
        usual = min(STAGGER, LONGEST_STAGGER / len(layers)) * (end_of(animation) is not None)
        step = usual if animation.stagger is None or animation.by else animation.stagger
        first = usual_start(doc, page, animation, layers[0]) if start is None else start
        starts |= {layer.id: round(first + turn * step, 3) for turn, layer in enumerate(layers)}
    animation = animation if animation.by else replace(animation, stagger=None)
    return tree.substitute(
        doc,
        outermost(matches),
        lambda found: [with_animation(found.layer, replace(animation, start=starts[found.layer.id]))],
    )


def moving_like(layers: Layers, old: Layer) -> Layers:
    """Each layer with the motion of the one in `old` whose id it has taken."""
    motions = {layer.id: layer.motion for layer in descendants((old,)) if layer.motion}

    def moving(layer: Layer) -> Layer:
        if isinstance(layer, Container):
            layer = replace(layer, children=tuple(map(moving, layer.children)))
        return replace(layer, motion=motions.get(layer.id, ()))

    return tuple(map(moving, layers)) if motions else layers
