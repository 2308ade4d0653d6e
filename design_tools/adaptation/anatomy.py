"""What a design is made of: its ground, its picture, its message and its decoration."""

from functools import cached_property

from design_tools.adaptation import grouping
from design_tools.adaptation.elements import Dismantler, Element, Piece, box_to_box, joined
from design_tools.adaptation.grouping import declared_role, share_inside
from design_tools.checks.scene import Scene
from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.geometry import Box, union
from design_tools.document.layers import Container, Image, Shape, Text
from design_tools.document.masks import WHOLE
from design_tools.document.paint import Gradient
from design_tools.pixels.subject import find_subject
from design_tools.render.images import picture_box

DEEPEST_BAND = 0.56  # of the page
PLAIN = ("rectangle", "ellipse")


class Anatomy:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.doc, self.page, self.trim = scene, scene.doc, scene.page, scene.page.trim_box
        self.pieces = pieces = grouping.group(grouping.manageable(Dismantler(scene).pieces()), self.trim)
        self.items = [piece for piece in pieces if piece.texts and not all(text.layer.folio for text in piece.texts)]
        grouping.assign_roles(self.items, self.trim)
        self.headline = max((p for p in self.items if p.role == "headline"), key=lambda p: p.size, default=None)
        self.art = sorted((piece for piece in pieces if not piece.texts), key=lambda piece: piece.elements[0].order)
        self.items += self.take_marks()
        self.hero = self.take_photo()
        self.borders = self.take([piece for piece in self.art if self.is_border(piece)])
        self.panel = self.take_panel()
        self.overlay = self.is_overlay()
        self.scrims = self.take([piece for piece in self.art if self.overlay and self.is_scrim(piece)])
        self.grounds = self.take([piece for piece in self.art if self.is_ground(piece)])
        self.hero = self.with_trimmings(self.hero) if self.hero else self.take_drawing()
        self.items += self.take_rules()
        self.riders = [item for item in self.items if self.rides(item)]
        self.decorations = self.art
        self.rows = grouping.rows_of(self.items, any)

    def take(self, pieces: list[Piece]) -> list[Piece]:
        self.art = [piece for piece in self.art if piece not in pieces]
        return pieces

    def coverage(self, piece: Piece) -> float:
        return piece.box.overlap(self.trim).area / self.trim.area

    def edges_touched(self, box: Box) -> tuple[bool, bool, bool, bool]:
        return box.y < 2, box.right > self.trim.right - 2, box.bottom > self.trim.bottom - 2, box.x < 2

    def take_marks(self) -> list[Piece]:
        """Logos, codes and buttons that have no live text."""
        marks: list[Piece] = []
        for piece in self.art:
            layer, role = piece.elements[0].layer, declared_role(piece)
            top_or_foot = not 0.15 < piece.box.center[1] / self.trim.height < 0.85
            drawn = isinstance(layer, Image | Container) and self.trim.grown(-8).contains(piece.box)
            has_logo = any(one.role == "logo" for one in (*self.items, *marks)) or "logo" in map(
                declared_role, self.art
            )
            if grouping.is_code(piece):
                piece.role = "code"
            elif role in ("logo", "cta", "headline", "subhead", "body", "detail", "legal"):
                piece.role = role or ""
            elif not role and not has_logo and drawn and top_or_foot and 0.001 < self.coverage(piece) < 0.04:
                piece.role = "logo"
            else:
                continue
            marks.append(piece)
        return self.take(marks)

    def take_photo(self) -> Piece | None:
        pictures = [p for p in self.art if any(isinstance(e.layer, Image) for e in p.elements)]
        pictures = [p for p in pictures if declared_role(p) != "decoration" and self.coverage(p) > 0.025]
        pictures = [p for p in pictures if p.elements[0].layer.opacity > 0.45 and p.elements[0].layer.blend == "normal"]
        pictures += [p for p in self.art if declared_role(p) == "image" and p not in pictures]
        backdrops = [p for p in pictures if self.coverage(p) > 0.9 and p.elements[0].is_photo]
        # Over a backdrop photo, another picture is the subject, unless it is that same photo's cut-out.
        subjects = [p for p in pictures if p not in backdrops and self.coverage(p) > 0.06]
        subjects = [p for p in subjects if not any(p.elements[0].bounds == b.box for b in backdrops)]
        chosen = subjects if backdrops and subjects else pictures
        return joined(self.take(chosen)) if chosen else None

    @cached_property
    def photo(self) -> Element | None:
        """The hero's main picture, if the hero can be cropped."""
        main = max(self.hero.elements, key=lambda e: (isinstance(e.layer, Image), e.box.area)) if self.hero else None
        return main if main and main.is_photo and not main.layer.clipped else None

    @cached_property
    def subject(self) -> Box:
        """In the photo's unit square. A focal point that was set outranks the one found."""
        layer = self.photo.layer if self.photo else None
        if not isinstance(layer, Image):
            return Box(0, 0, 1, 1)
        if layer.focus != (0.5, 0.5):
            return Box(layer.focus[0] - 0.15, layer.focus[1] - 0.15, 0.3, 0.3)
        box, found = Box(0, 0, *self.photo.bounds[2:]) if self.photo else WHOLE, find_subject(layer)

        # What the designer cropped away is not the subject.
        shown = found.overlap(box_to_box(picture_box(layer, box), WHOLE).box(box))
        if is_figure(found):  # but a head is never cut, and has room above it
            shown = shown._replace(y=found.y - 0.1 * found.height, height=1.1 * found.height)
        return shown if shown.area else found

    @property
    def bleeds(self) -> bool:
        return self.overlay or (bool(self.photo) and sum(self.edges_touched(self.hero_box)) >= 2)

    @cached_property
    def hero_box(self) -> Box:
        elements = self.hero.elements if self.hero else []
        return union(e.box for e in elements if not e.layer.clipped and (e.is_box or not self.photo)).overlap(self.trim)

    def is_border(self, piece: Piece) -> bool:
        element = piece.elements[0]
        if not (element.is_box and isinstance(element.layer, Shape)) or len(piece.elements) > 1:
            return False
        inset = not any(self.edges_touched(piece.box)) and self.coverage(piece) > (0.72 if element.layer.fill else 0.55)
        return inset and all(share_inside(item.box, piece.box) > 0.5 for item in self.items)

    def take_panel(self) -> Element | None:
        """The band or card that the headline sits on."""
        for piece in reversed(self.art):
            element = piece.elements[0]
            layer, lead = element.layer, self.headline
            if not (lead and isinstance(layer, Shape) and layer.fill and element.order < lead.elements[0].order):
                continue
            band = sum(self.edges_touched(piece.box)) >= 3
            dense = least_alpha(layer) > (0.85 if band else 0.4) and not layer.filters and len(piece.elements) == 1
            if dense and (element.is_box or band) and share_inside(lead.box, piece.box) > 0.95:
                return None if self.coverage(piece) > 0.9 else self.take([piece])[0].elements[0]
        return None

    @cached_property
    def on_header(self) -> list[Piece]:
        """With no picture, the part of the message that is on a band of its own, across the head or the foot."""
        panel = self.panel
        if self.hero or not panel or self.has_card or panel.box.width < self.trim.width - 4:
            return []
        held = [item for item in self.items if share_inside(item.box, panel.box) > 0.5]
        return held if len(held) < len(self.items) else []

    def trims_panel(self, piece: Piece) -> bool:
        """True of a wave or a stripe along the panel's edge."""
        box, panel = piece.box, self.panel
        edges = (panel.box.y, panel.box.bottom) if panel and not self.has_card else ()
        return (
            box.width >= self.trim.width - 4
            and any(2 < at < self.trim.bottom - 2 and box.y - 2 <= at <= box.bottom + 2 for at in edges)
            and self.coverage(piece) < 0.15
        )

    @property
    def has_card(self) -> bool:
        return self.panel is not None and sum(self.edges_touched(self.panel.box)) < 3

    @property
    def fades(self) -> bool:
        """True when a photo that cannot fill a page should melt into the ground, as it does under a scrim."""
        return self.overlay and not self.panel

    @property
    def has_hero_between(self) -> bool:
        """False when the picture stands beside the words."""
        words, box = self.headline.box if self.headline else self.trim, self.hero_box
        shared = min(words.right, box.right) - max(words.x, box.x)
        return bool(self.hero) and not self.overlay and shared > 0.3 * min(words.width, box.width)

    def is_overlay(self) -> bool:
        """True when the words are set over a photo that fills the page."""
        filled = self.photo is not None and self.photo.box.overlap(self.trim).area > 0.75 * self.trim.area
        over = not self.headline or (self.photo is not None and share_inside(self.headline.box, self.photo.box) > 0.5)
        return filled and over and (not self.panel or self.has_card)

    def is_scrim(self, piece: Piece) -> bool:
        layer = piece.elements[0].layer
        if not (isinstance(layer, Shape) and piece.elements[0].is_box and self.photo):
            return False
        shading = isinstance(layer.fill, Gradient) or self.coverage(piece) < 0.9
        wide = sum(self.edges_touched(piece.box)) >= 2 and piece.elements[0].order > self.photo.order
        return bool(layer.fill) and shading and wide and least_alpha(layer) < 0.9

    def is_ground(self, piece: Piece) -> bool:
        element = piece.elements[0]
        round_glow = isinstance(element.layer, Shape) and element.layer.form == "ellipse"
        return self.coverage(piece) > 0.9 and not round_glow

    def with_trimmings(self, hero: Piece) -> Piece:
        """Adds a picture's frame, tint or backing shape to it."""
        if self.overlay:
            return hero
        around = hero.box.grown(0.08 * min(hero.box.width, hero.box.height))
        spanning = [p for p in self.art if sum(self.edges_touched(p.box)) >= 3 and not self.photo]
        close = [p for p in self.art if share_inside(p.box, around) > (0.7 if self.photo else 0.4)]
        close = [p for p in close if p not in spanning and (self.photo or share_inside(p.box, self.trim) > 0.85)]
        return joined([hero, *self.take(close)])

    def take_drawing(self) -> Piece | None:
        """With no photo, a big drawing that stands clear of the words takes its place."""
        loose = [p for p in self.art if share_inside(p.box, self.trim) > 0.85 and sum(self.edges_touched(p.box)) < 2]
        loose = [p for p in loose if not self.band_under(p.box, 0.05)]  # a sun on the horizon is part of the scenery
        loose = [p for p in loose if not p.elements[0].layer.filters and not isinstance(p.elements[0].layer, Text)]
        drawings = [d for d in grouping.clusters(loose) if self.coverage(d) > 0.06]
        drawings = [d for d in drawings if not any(self.edges_touched(d.box))]  # else it hangs from that edge
        drawings = [
            d
            for d in drawings
            if all(share_inside(i.box, d.box) < 0.3 for i in self.items if i.text or i is self.headline)
        ]
        drawings = [d for d in drawings if len(d.elements) > 1 or getattr(d.elements[0].layer, "form", "") not in PLAIN]
        if drawing := max(drawings, key=self.coverage, default=None):
            self.take([piece for piece in loose if piece.elements[0] in drawing.elements])
        return drawing

    def band_under(self, box: Box, share: float) -> Piece | None:
        """The topmost strip along the head or the foot of the page that holds this share of a box."""
        for piece in reversed(self.art):
            top, right, bottom, left = self.edges_touched(piece.box)
            if (
                left
                and right
                and top != bottom
                and self.coverage(piece) < DEEPEST_BAND
                and share_inside(box, piece.box) > share
            ):
                return piece
        return None

    def take_rules(self) -> list[Piece]:
        """Short lines and small ornaments that stand between the lines of the message."""
        rules: list[Piece] = []
        for piece in self.art:
            box, worded = piece.box, [item for item in self.items if item.texts]
            thin = box.height < 0.02 * self.scene.short_side and box.width > 3 * box.height
            small = max(box.width, box.height) < 0.14 * self.scene.short_side
            reach = 0.09 * self.scene.short_side
            near = [i for i in worded if max(i.box.y - box.bottom, box.y - i.box.bottom) < reach]
            lined = [i for i in near if min(abs(i.box.x - box.x), abs(i.box.center[0] - box.center[0])) < 0.12 * reach]
            clear = not any(grouping.level_with(box, item.box) for item in (*worded, *rules))
            if (thin or small) and lined and clear and not any(self.edges_touched(box)):
                piece.role = "rule"
                rules.append(piece)
        return self.take(rules)

    def rides(self, item: Piece) -> bool:
        """True of a logo or a sticker that sits on the picture while the words do not, or of a line on a band."""
        if item.role not in ("headline", "rule") and self.band_under(item.box, 0.95):
            return True
        if not self.hero or self.overlay or item.role in ("headline", "cta"):
            return False
        if item.role == "logo":
            return bool(self.photo) and share_inside(item.box, self.hero_box) > 0.9
        return bool(item.texts) and grouping.is_plated(item) and share_inside(item.box, self.hero_box) > 0.25

    @cached_property
    def message_box(self) -> Box:
        return union(item.box for item in self.items if item not in self.riders and item.role not in ("logo", "legal"))

    @cached_property
    def subject_hidden(self) -> float:
        """How much of the subject the source's own words lie on."""
        if not (self.photo and isinstance(self.photo.layer, Image)):
            return 0
        box = self.photo.bounds
        whole = picture_box(self.photo.layer, Box(0, 0, box.width, box.height)).moved(box.x, box.y)
        subject = box_to_box(WHOLE, whole).box(self.subject).overlap(self.trim)
        return share_inside(subject, self.panel.box if self.panel else self.message_box)

    @cached_property
    def align(self) -> float:
        """0 for a design that is ranged left, 0.5 for a centred one, 1 for one ranged right."""
        votes, lead = dict.fromkeys((0.0, 0.5, 1.0), 0.0), self.headline
        if not lead:
            return 0.5
        tolerance = 0.012 * self.trim.width
        for item in self.items:
            gaps = {s: abs(item.box.x + s * item.box.width - lead.box.x - s * lead.box.width) for s in (0, 0.5, 1)}
            if item is not lead and gaps[nearest := min(gaps, key=gaps.__getitem__)] < tolerance:
                votes[nearest] += 1
        start = float(lead.texts[0].runs[0].right_to_left)
        shares = {"left": 0, "center": 0.5, "right": 1, "end": 1 - start}
        stated = shares.get(lead.texts[0].layer.paragraph.align, start)
        votes[stated] += 1.5 if stated else 0.4
        votes[0.5] += 0.5 * (abs(lead.box.center[0] - self.trim.center[0]) < tolerance / 2)
        return max(votes, key=votes.__getitem__)

    @cached_property
    def margin(self) -> float:
        """As a share of the page's short side."""
        box = union(item.box for item in self.items)
        least = min(box.x, self.trim.right - box.right, box.y, self.trim.bottom - box.bottom)
        return min(0.085, max(0.055, least / min(self.trim.width, self.trim.height)))


def is_figure(subject: Box) -> bool:
    """True of a subject that rises from the foot of the picture, as a person or a tower does. Its top matters most."""
    return subject.bottom > 0.93


def least_alpha(shape: Shape) -> float:
    return shape.opacity * min((color.alpha for color in tree.parts(shape.fill, Color)), default=1)
