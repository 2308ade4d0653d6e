"""A size to adapt to, and the measures that follow from it."""

import math
from functools import cached_property

from design_tools.adaptation.anatomy import DEEPEST_BAND, Anatomy
from design_tools.adaptation.elements import Piece
from design_tools.adaptation.grouping import share_inside
from design_tools.adaptation.tones import is_faint
from design_tools.checks.polish import smallest_size
from design_tools.document.document import Page
from design_tools.document.geometry import Box


class Target:
    def __init__(self, design: Anatomy, page: Page, squeeze: float = 1, bare_bands: bool = False) -> None:
        """A `squeeze` under 1 is a last resort: it gives up margins, bands and the least legible size.

        With `bare_bands`, the words on a band join the rest, and the band is only a trim.
        """
        self.bare_bands = bare_bands
        self.squeeze = squeeze
        self.design, self.page, self.trim = design, page, page.trim_box
        self.aspect, self.short_side = page.width / page.height, min(page.width, page.height)
        self.across, self.down = page.width / design.trim.width, page.height / design.trim.height
        self.scale = math.sqrt(self.across * self.down)
        self.printed = bool(page.adaptation and page.adaptation.medium == "print")
        # On a small banner the type must take a larger share of the room than it does on a poster.
        self.smallness = 0 if self.printed else min(1, max(0, (700 - math.sqrt(self.trim.area)) / 400))
        least = smallest_size(design.doc, page)
        self.least_size = least * (1.12 if self.printed else 1.35 - 0.2 * self.smallness)
        if self.short_side <= 60 and not self.printed:
            self.least_size = least
        self.least_size *= squeeze
        margin = design.margin * self.short_side**0.7 * max(page.width, page.height) ** 0.3
        self.margin = max(squeeze * min(margin, 0.115 * self.short_side), 3.5 * design.doc.dpi / 25.4 * self.printed)
        self.art_scale = min(self.scale, 2.2 * min(self.across, self.down))

    def border_box(self, border: Piece) -> Box:
        box, source = border.box, self.design.trim
        factor = min(self.scale, 1.1 * self.short_side / min(source.width, source.height))
        sides = box.y, source.right - box.right, source.bottom - box.bottom, box.x
        top, right, bottom, left = (side * factor for side in sides)
        return self.trim.inset((top, right, bottom, left))

    def band_box(self, piece: Piece) -> Box | None:
        """Where decoration goes that runs from edge to edge."""
        top, right, bottom, left = self.design.edges_touched(box := piece.box)
        source, trim = self.design.trim, self.trim
        if not (left and right) and not (top and bottom):
            return None
        x, width, y, height = box.x * self.across, box.width * self.across, box.y * self.down, box.height * self.down
        if top != bottom and left and right:
            factor = min(self.scale, self.down * (1.1 if self.aspect < 1.5 else 0.8 if self.aspect < 2.8 else 0.45))
            deepest = max(
                (p.box.height for p in self.design.decorations if self.design.band_under(p.box, 0.99)),
                default=box.height,
            )
            factor = min(factor, 0.16 * trim.height / deepest) if self.bare_bands else factor
            factor *= self.squeeze**4
            height = box.height * factor
            y = box.y * factor if top else trim.bottom - (source.bottom - box.y) * factor
            y, height = y - self.lift(top) * bottom, height + self.lift(top)
        elif left != right:
            factor = min(self.scale, self.across * (1.1 if self.aspect > 0.5 else 0.5)) * self.squeeze**4
            width = box.width * factor
            x = box.x * factor if left else trim.right - (source.right - box.x) * factor
        return Box(x, y, width, height)

    def on_band(self, top: bool) -> list[Piece]:
        design = self.design
        seated = (rider for rider in design.riders if design.band_under(rider.box, 0.95) and not self.bare_bands)
        return [rider for rider in seated if (rider.box.y < design.trim.height / 2) == top]

    def lift(self, top: bool) -> float:
        """How much deeper a band must be for its words to clear the platform's own buttons."""
        clear = [rider.box.y if top else self.design.trim.bottom - rider.box.bottom for rider in self.on_band(top)]
        return max(0, self.page.safe_area[0 if top else 2] - 0.8 * min(clear, default=math.inf) * self.scale)

    @cached_property
    def field(self) -> Box:
        """The page, less its border and any solid bands along its edges."""
        field = self.trim
        for border in self.design.borders:
            field = field.overlap(self.border_box(border))
        for piece in self.design.decorations:
            band, touched = self.band_box(piece), self.design.edges_touched(piece.box)
            if not band or sum(touched) != 3 or self.design.coverage(piece) > DEEPEST_BAND:
                continue
            if is_faint(self.design, piece) and not any(
                self.design.band_under(r.box, 0.95) for r in self.design.riders
            ):
                continue
            lead = self.design.headline
            if not (lead and share_inside(lead.box, piece.box) > 0.3):
                depths = band.bottom, self.trim.right - band.x, self.trim.bottom - band.y, band.right
                top, right, bottom, left = (depths[side] * (not touched[(side + 2) % 4]) for side in range(4))
                field = field.overlap(self.trim.inset((top, right, bottom, left)))
        return field

    @cached_property
    def room(self) -> Box:
        """Where words may go."""
        inside = self.field.grown(-self.margin * 0.7).overlap(self.trim.grown(-self.margin))
        if self.design.borders:
            inside = self.field.grown(-self.margin * 0.85)
        return inside.overlap(self.trim.inset(self.page.safe_area))

    def to_bleed(self, box: Box) -> Box:
        """Carries the sides that touch the page's edge on into the bleed."""
        trim, bleed = self.trim, self.page.bleed
        near = box.y < 1, box.right > trim.right - 1, box.bottom > trim.bottom - 1, box.x < 1
        top, right, bottom, left = (-bleed * touches for touches in near)
        return box.inset((top, right, bottom, left))
