"""A layer's effects, filters and retouching, as lists of steps."""

from collections.abc import Callable

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.adjustments import BaseFilter
from design_tools.document.distortions import Distortion
from design_tools.document.document import Document
from design_tools.document.effects import BaseEffect, Effect
from design_tools.document.filters import Filter
from design_tools.document.layers import Adjustment, Image, Layer
from design_tools.document.retouch import Retouch
from design_tools.errors import DesignError, unknown
from design_tools.limits import within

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
    "ChromaticAberration": "chromatic_aberration", "FilterGraph": "add_svg_filter",
}  # fmt: skip
MAX_STEPS = 200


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


def with_retouch(doc: Document, image: Image, step: Retouch) -> Document:
    within(len(image.retouch) + 1, MAX_STEPS, "retouching steps on one layer")
    return tree.update(doc, image.id, retouch=(*image.retouch, step))
