"""Layer styles as effects."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from design_tools.document import effects as fx
from design_tools.document.color import WHITE
from design_tools.document.geometry import Box, Point
from design_tools.document.paint import Gradient
from design_tools.formats.psd.descriptors import BEVELS, BLEND_NAMED, MULTIPLE, POSITIONS, SIGMA_PER_SIZE, Settings
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.read_paints import fitted, paint_of, stops_of
from design_tools.formats.psd.source import Entry
from design_tools.layout.placed import Placed
from design_tools.pixels.tone_curves import spline

ORDER = ("DrSh", "OrGl", "patternFill", "GrFl", "SoFi", "ChFX", "IrGl", "IrSh", "FrFX", "ebbl")  # bottom first
STYLES = ("lmfx", "lfx2", "lfxs")
WIDEST, FARTHEST = 250, 30_000  # Photoshop's own limits


def effects_of(job: Opening, entry: Entry, placed: Placed, box: Box) -> Iterator[fx.Effect]:
    """`box` is the layer's extent as Photoshop sees it."""
    style = entry.settings(*STYLES)
    if not style and "lrFX" in entry.blocks:
        job.lose(entry, "effects from before Photoshop 6 were left out")
    for kind in ORDER:
        for settings in reversed(listed_in(style, kind)):
            if settings.get("enab") and style.get("masterFXSwitch", True):
                if settings.get("Nose") or settings.get("useTexture") or settings.get("useShape"):
                    job.lose(entry, "an effect's noise, texture or bevel contour was left out")
                yield effect_of(job, entry, kind, settings, placed, box)
            elif settings.get("present", True):
                job.notes.append("effects that were switched off were left out")


def listed_in(style: Settings, kind: str) -> list[Settings]:
    """Top first."""
    return style.get(MULTIPLE.get(kind, "")) or ([style[kind]] if kind in style else [])


def effect_of(job: Opening, entry: Entry, kind: str, settings: Settings, placed: Placed, box: Box) -> fx.Effect:
    mixing: dict[str, Any] = {"blend": blend_of(settings, "Md"), "opacity": share(settings, "Opct")}
    if kind == "ebbl":
        return bevel_of(job, settings)
    if kind == "FrFX":
        position: Any = next((ours for ours, theirs in POSITIONS.items() if theirs == settings["Styl"]), "outside")
        width = size_of(settings, "Sz")
        reach = fx.OutlineEffect(width=width, paint=WHITE, position=position).outer_width
        grown = Placed(placed.layer, placed.box.grown(reach), placed.matrix)
        # Its gradient spans the layer's saved pixels and the stroke, or one more pixel around an inner stroke.
        span = (entry.box if entry.box.area and entry.children is None else box).grown(math.ceil(reach) or 1)
        paint = fitted(paint_of(job, entry, settings, span), grown)
        is_faded = any(color.alpha < 1 for _, color in getattr(paint, "stops", ()))
        is_sheer = is_faded or mixing != {"blend": "normal", "opacity": 1}
        mixing["knocks_out"] = is_sheer and not settings.get("overprint")
        mixing["across"] = isinstance(paint, Gradient) and settings["Type"] == "shapeburst"
        return fx.OutlineEffect(width=width, paint=paint, position=position, traced=True, **mixing)
    if kind in ("patternFill", "GrFl", "SoFi"):
        return fx.Overlay(paint=fitted(paint_of(job, entry, settings, box), placed), **mixing)
    size = size_of(settings, "blur")
    spread = min(size, math.floor(size * share(settings, "Ckmt", 0) + 0.5))  # Photoshop spreads by whole pixels
    soft: dict[str, Any] = mixing | {
        "blur": round(SIGMA_PER_SIZE * (size - spread), 3),
        "spread": spread,
        "color": job.space.color(settings["Clr"]) if "Clr" in settings else WHITE,
        "contour": contour_of(settings.get("TrnS") or settings.get("MpgS") or {}),
        "outlined": False,
    }
    if kind in ("OrGl", "IrGl"):
        soft["intensity"] = 1 / max(0.01, share(settings, "Inpr", 50))
        soft["stops"] = stops_of(job.space, settings["Grad"]) if "Grad" in settings else ()
        if settings.get("GlwT") == "PrBL":  # a precise glow fades evenly with distance, from twice a soft one's start
            soft |= {"spread": (size + spread) / 2, "blur": (size - spread) / 3, "intensity": soft["intensity"] / 2}
        if kind == "OrGl":
            return fx.OuterGlow(**soft)
        return fx.InnerGlow(source="center" if settings.get("glwS") == "SrcC" else "edge", **soft)
    turn, distance = math.radians(light_of(job, settings)[0]), min(settings.get("Dstn", 0), FARTHEST)
    soft |= {"dx": round(-distance * math.cos(turn)), "dy": round(distance * math.sin(turn))}
    if kind == "ChFX":
        return fx.Satin(invert=settings.get("Invr", True), **soft)
    return fx.DropShadow(**soft) if kind == "DrSh" else fx.InnerShadow(**soft)


def blend_of(settings: Settings, key: str) -> fx.BlendMode:
    return BLEND_NAMED.get(settings.get(key, ""), "normal")


def share(settings: Settings, key: str, default: float = 100) -> float:
    return float(min(max(settings.get(key, default) / 100, 0), 1))


def size_of(settings: Settings, key: str) -> float:
    return float(min(max(settings.get(key, 0), 0), WIDEST))


def light_of(job: Opening, settings: Settings) -> tuple[float, float]:
    return job.light if settings.get("uglg") else (settings.get("lagl", 120), settings.get("Lald", 30))


def contour_of(contour: Settings) -> tuple[Point, ...]:
    points = sorted({point["Hrzn"] / 255: point["Vrtc"] / 255 for point in contour.get("Crv", [])[:64]}.items())
    if len(points) < 2 or points == [(0, 0), (1, 1)]:
        return ()
    if len(points) == 2 or any(point.get("Cnty") is False for point in contour["Crv"]):
        return tuple(points)
    at = np.linspace(0, 1, 17)
    return tuple(zip(at.tolist(), spline(points, at).clip(0, 1).round(3).tolist(), strict=True))


def bevel_of(job: Opening, settings: Settings) -> fx.Bevel:
    style: Any = next((ours for ours, theirs in BEVELS.items() if theirs == settings.get("bvlS")), "inner")
    (angle, altitude), strengths = light_of(job, settings), (share(settings, "hglO"), share(settings, "sdwO"))
    highlight, shadow = (
        replace(job.space.color(settings[key]), alpha=alpha)
        for key, alpha in zip(("hglC", "sdwC"), strengths, strict=True)
    )
    return fx.Bevel(
        size=max(0.5, size_of(settings, "blur")),
        style=style,
        technique="smooth" if settings.get("bvlT", "SfBL") == "SfBL" else "chisel",
        depth=settings.get("srgR", 100) / 100 * (-1 if settings.get("bvlD") == "Out" else 1),
        soften=SIGMA_PER_SIZE * size_of(settings, "Sftn"),
        angle=angle,
        altitude=altitude,
        highlight=highlight,
        shadow=shadow,
        blend=blend_of(settings, "sdwM"),
        highlight_blend=blend_of(settings, "hglM"),
    )
