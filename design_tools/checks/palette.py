"""The colours that a design already has, which are the only ones that a fix may use."""

from design_tools.checks.remedies import least_contrast, legible_color
from design_tools.checks.scene import Scene
from design_tools.document.color import Color
from design_tools.document.harmony import difference
from design_tools.document.layers import Frame, Shape
from design_tools.document.memo import memoized

MOST = 40


@memoized
def palette(scene: Scene) -> list[list[Color]]:
    """The swatches and the colours of type; then the ground and the fills of the larger shapes."""
    inks = [*scene.doc.swatches, *(run.style.fill for text in scene.texts[: 5 * MOST] for run in text.runs[:MOST])]
    shapes = (here for here in scene.items[: 50 * MOST] if isinstance(here.layer, Shape | Frame))
    large = (here for here in shapes if here.bounds.area > 0.004 * scene.page.trim_box.area)
    fills = [scene.page.background, *(getattr(here.layer, "fill", None) for here in large)]
    return [
        [paint for paint in dict.fromkeys(paints) if isinstance(paint, Color) and paint.alpha == 1][:MOST]
        for paints in (inks, fills)
    ]


def legible_choices(
    scene: Scene, own: Color, backdrop: tuple[float, float], wanted: float, farthest: float
) -> list[str]:
    """As a tool takes them, best first. A design that is all greys has every grey in its palette."""
    ranks, choices = palette(scene.earlier or scene), list[Color]()
    for rank in ranks:
        legible = (color for color in rank if least_contrast(color, backdrop) >= wanted)
        choices += sorted(legible, key=lambda color: difference(color, own))[:2]
    if not choices and all(max(color.rgb) - min(color.rgb) < 8 for rank in ranks for color in (own, *rank)):
        choices.append(legible_color(own, backdrop, wanted + 0.1))
    return list(dict.fromkeys(written(color) for color in choices if difference(color, own) <= farthest))


def written(color: Color) -> str:
    """A swatch stays linked, and inks stay exact."""
    if color.swatch and color.tint == 1:
        return color.swatch
    return f"cmyk({', '.join(f'{ink:g}%' for ink in color.cmyk)})" if color.cmyk and not color.spot else color.hex
