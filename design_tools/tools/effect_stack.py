"""Adding to, editing and removing from a layer's effects, filters and adjustments."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from design_tools.document import tree
from design_tools.document.adjustments import BaseFilter
from design_tools.document.distortions import Distortion
from design_tools.document.document import Document
from design_tools.document.effects import BaseEffect, BlendMode, Effect
from design_tools.document.filters import Filter
from design_tools.document.layers import Adjustment, Layer
from design_tools.errors import DesignError, unknown
from design_tools.limits import within
from design_tools.manifest import load_tool
from design_tools.registry import tool
from design_tools.tools.arguments import Distance, LayerRef, Length, Share, Size

Step = Effect | Filter | Distortion
MOST_STEPS = 32
# Each of these tools' arguments is named and valued like the field that it sets, so edit_effect can check by it.
MAKERS = {
    "DropShadow": "add_drop_shadow", "InnerShadow": "add_inner_shadow", "OuterGlow": "add_outer_glow",
    "InnerGlow": "add_inner_glow", "LongShadow": "add_long_shadow", "OutlineEffect": "add_outline",
    "Bevel": "add_bevel", "Overlay": "add_overlay", "Satin": "add_satin", "BackdropBlur": "add_backdrop_blur",
    "Reflection": "add_reflection", "Perspective": "set_perspective", "Warp": "warp_layer", "Envelope": "warp_layer",
    "BrightnessContrast": "adjust_brightness_contrast", "Exposure": "adjust_exposure", "Levels": "adjust_levels",
    "Curves": "adjust_curves", "HueSaturation": "adjust_hue_saturation", "Vibrance": "adjust_vibrance",
    "WhiteBalance": "adjust_white_balance", "ColorBalance": "adjust_color_balance", "PhotoFilter": "add_photo_filter",
    "SelectiveColor": "adjust_selective_color", "ShadowsHighlights": "adjust_shadows_highlights",
    "ChannelMixer": "mix_channels", "BlackAndWhite": "black_and_white", "GradientMap": "gradient_map",
    "Invert": "invert_colors", "Posterize": "posterize", "Threshold": "threshold", "AutoTone": "auto_tone",
    "ColorLookup": "apply_lut", "MatchColor": "match_color", "GaussianBlur": "gaussian_blur",
    "MotionBlur": "motion_blur", "RadialBlur": "radial_blur", "TiltShift": "tilt_shift", "Sharpen": "sharpen",
    "ReduceNoise": "reduce_noise", "Grain": "add_grain", "Vignette": "add_vignette", "Pixelate": "pixelate",
    "Halftone": "halftone", "Dither": "dither", "FindEdges": "find_edges", "Emboss": "emboss", "Displace": "displace",
    "ChromaticAberration": "chromatic_aberration",
}  # fmt: skip


def between(low: float, high: float) -> AfterValidator:
    def check(pixels: float) -> float:
        if not low <= pixels <= high:
            raise DesignError(f"must be from {low:g} to {high:g} px")
        return pixels

    return AfterValidator(check)


Radius = Annotated[Distance, between(0, 1000)]
Reach = Annotated[Distance, between(0, 5000)]
Shift = Annotated[Length, between(-5000, 5000)]
Cell = Annotated[Size, between(0.25, 1000)]
Percent = Annotated[float, Field(ge=0, le=100)]
Slider = Annotated[float, Field(ge=-100, le=100)]
Level = Annotated[float, Field(ge=0, le=255)]
Seed = Annotated[int, Field(ge=0, le=1_000_000)]


def with_step(doc: Document, layer: str, step: Step) -> Document:
    def add(old: Layer) -> Layer:
        within(len(steps_of(old)) + 1, MOST_STEPS, f"effects and filters on {old.name!r}")
        if isinstance(step, BaseFilter):
            return replace(old, filters=(*old.filters, step))
        if isinstance(old, Adjustment):
            raise DesignError(f"{old.name!r} is an adjustment layer, which takes only adjustments and filters")
        return (
            replace(old, effects=(*old.effects, step))
            if isinstance(step, BaseEffect)
            else replace(old, distortion=step)
        )

    return tree.edit(doc, layer, add)


def steps_of(layer: Layer) -> list[Step]:
    return [*layer.filters, *([layer.distortion] if layer.distortion else []), *layer.effects]


def maker_of(step: Step) -> str:
    return MAKERS[type(step).__name__]


def is_called(step: Step, name: str) -> bool:
    """By its tool, with or without the verb, or by the kind that describe_layer shows."""
    maker = maker_of(step)
    names = maker, maker.removeprefix("add_").removeprefix("adjust_"), type(step).__name__
    return "".join(filter(str.isalnum, name.lower())) in [one.lower().replace("_", "") for one in names]


def with_one_changed(layer: Layer, name: str, index: int | None, change: Callable[[Step], Step | None]) -> Layer:
    steps = steps_of(layer)
    places = [at for at, step in enumerate(steps) if is_called(step, name)]
    if not places:
        raise unknown(f"effect on {layer.name!r} called", name, map(maker_of, steps))
    if (index or 1) > len(places):
        raise DesignError(f"index: {layer.name!r} has only {len(places)} of {name!r}")
    at = places[index - 1 if index else -1]
    steps[at : at + 1] = [changed] if (changed := change(steps[at])) else []
    return replace(
        layer,
        filters=tuple(step for step in steps if isinstance(step, BaseFilter)),
        effects=tuple(step for step in steps if isinstance(step, BaseEffect)),
        distortion=next((step for step in steps if isinstance(step, Distortion)), None),
    )


Index = Annotated[int, Field(ge=1, le=MOST_STEPS)]
SHADOWED = [("add_drop_shadow", {"layer": "card"})]


@tool(
    {"layer": "card", "effect": "drop_shadow", "settings": {"blur": 24}},
    after=SHADOWED,
    words="change tweak softer stronger weaker fade existing shadow filter adjustment blend, reduce increase, less "
    "more, too strong",
)
def edit_effect(
    doc: Document,
    layer: LayerRef,
    effect: str,
    *,
    settings: dict[str, Any] | None = None,
    opacity: Share | None = None,
    blend: BlendMode | None = None,
    index: Index | None = None,
) -> Document:
    """Change an effect, filter, adjustment or warp. `effect` is the tool that made it, and `settings` are that tool's
    arguments. `opacity` fades it. `index` picks among several of a kind (default: the last)."""
    if not settings and opacity is None and blend is None:
        raise DesignError("give settings, opacity or blend")

    def change(step: Step) -> Step:
        fields, maker = step.__struct_fields__, load_tool(maker_of(step))
        given = {name: value for name, value in (settings or {}).items() if value is not None}
        editable = [name for name in maker.parameters if name in fields and maker.name != "set_perspective"]
        for name in given.keys() - editable:
            raise unknown(f"editable setting of {maker.name} called", name, editable)
        checked = maker.arguments(maker.example | given, doc)
        values = {name: checked[name] for name in given}
        for name, field, value in (("opacity", "strength", opacity), ("blend", "blend", blend)):
            if value is not None:
                if name not in fields and field not in fields:
                    raise DesignError(f"{name}: {maker.name} has none")
                values[name if name in fields else field] = value
        return replace(step, **values)

    return tree.edit(doc, layer, lambda old: with_one_changed(old, effect, index, change))


@tool(
    {"layer": "card", "effect": "drop_shadow"},
    after=SHADOWED,
    words="delete clear reset shadow blur filter unwarp, no more, turn off, without glow",
)
def remove_effect(doc: Document, layer: LayerRef, effect: str, *, index: Index | None = None) -> Document:
    """Take an effect, filter, adjustment or warp off a layer. `effect` is the tool that made it, or "all"."""
    if effect == "all":
        return tree.edit(doc, layer, lambda old: replace(old, effects=(), filters=(), distortion=None))
    return tree.edit(doc, layer, lambda old: with_one_changed(old, effect, index, lambda _: None))
