"""Finding what belongs together in a flat design, and what each part is for."""

import itertools
import re
from collections.abc import Callable, Iterable

from design_tools.adaptation.elements import SMALL, Piece, joined
from design_tools.document.geometry import Box
from design_tools.document.layers import Frame, Shape, descendants

MOST_SHAPES, MOST_TEXTS = 250, 80
NAMES = {
    "logo": r"logo|wordmark|\bbrand\b",
    "cta": r"\bcta\b|button|\bbtn\b|call.to.action",
    "legal": r"legal|terms|disclaimer|fine.?print|small.?print|copyright|credit",
    "subhead": r"sub.?(head|title)|tagline|strap",
    "headline": r"headline|^title|^heading",
}
LEGAL_COPY = re.compile(r"^\*|©|\bterms\b|T&Cs?|conditions apply|rights reserved", re.IGNORECASE)
ACTION = re.compile(
    r"(shop|buy|book|get|order|join|sign|learn|register|download|start|try|apply|reserve|visit|subscribe|donate|rsvp"
    r"|find|discover|explore|read|watch|listen|call|claim|save|see)\b|[\w.-]+\.[a-z]{2,}(/\S*)?$",
    re.IGNORECASE,
)


def share_inside(inner: Box, outer: Box) -> float:
    return inner.grown(0.5).overlap(outer).area / inner.grown(0.5).area


def level_with(one: Box, other: Box) -> bool:
    return min(one.bottom, other.bottom) - max(one.y, other.y) > 0.5 * min(one.height, other.height)


def declared_role(piece: Piece) -> str | None:
    layers = list(descendants(tuple(element.layer for element in piece.elements)))
    holders = [parent.layer for text in piece.texts for parent in text.here.ancestors]
    if role := next((layer.role for layer in layers if layer.role), None):
        return role
    if role := next((layer.role for layer in holders if layer.role in ("legal", "detail", "body", "subhead")), None):
        return role
    names = [element.layer.name.lower().replace("_", " ").replace("-", " ") for element in piece.elements]
    return next((role for role, pattern in NAMES.items() if any(re.search(pattern, name) for name in names)), None)


def leading(pieces: list[Piece]) -> Piece | None:
    """The headline."""
    worded = [piece for piece in pieces if piece.texts]
    named = [piece for piece in worded if declared_role(piece) == "headline"]
    unclaimed = [piece for piece in worded if not declared_role(piece)]
    return max(named or unclaimed or worded, key=lambda piece: piece.size, default=None)


def manageable(pieces: list[Piece]) -> list[Piece]:
    """On a crowded page, the lesser shapes count as one drawing and the lesser texts as one block."""
    shapes = sorted((p for p in pieces if not p.texts), key=lambda p: (declared_role(p) != "logo", -p.box.area))
    texts = sorted((piece for piece in pieces if piece.texts), key=lambda piece: -piece.size)
    if len(shapes) > MOST_SHAPES:
        shapes = [*shapes[:12], joined(shapes[12:])]
    return shapes + (texts if len(texts) <= MOST_TEXTS else [*texts[:2], joined(texts[2:])])


def merge(pieces: list[Piece], members_of: Callable[[Piece, list[Piece]], list[Piece]]) -> list[Piece]:
    """Lets each piece, largest first, take in the others that belong with it."""
    left = list(pieces)
    for piece in sorted(pieces, key=lambda piece: -piece.box.area):
        if piece in left and (members := members_of(piece, [other for other in left if other is not piece])):
            left = [other for other in left if other is not piece and other not in members]
            left.append(joined([piece, *members]))
    return left


def group(pieces: list[Piece], page: Box) -> list[Piece]:
    headline = leading(pieces)

    def on_plate(plate: Piece, others: list[Piece]) -> list[Piece]:
        layer, box = plate.elements[0].layer, plate.box
        if plate.texts or box.area > SMALL * page.area or box.width > 0.95 * page.width or layer.filters:
            return []
        held = [o for o in others if share_inside(o.box, box) > 0.8 and o.elements[0].order > plate.elements[0].order]
        lettered = sum(other.box.area for other in held if other.texts)
        offset = max((abs(o.box.center[1] - box.center[1]) / box.height for o in held if o.texts), default=0)
        fitted = lettered > 0.08 * box.area and (len(held) > 1 or offset < 0.25) and share_inside(box, page) > 0.8
        return held if fitted and (headline not in held or lettered > 0.4 * box.area) else []

    def overprinted(text: Piece, others: list[Piece]) -> list[Piece]:
        """A copy that serves as a shadow, or a script word across a headline."""
        over = [o for o in others if text.texts and o.texts and share_inside(o.box, text.box) > 0.4]
        return [other for other in over if other.size > 0.45 * text.size]

    def with_icon(text: Piece, others: list[Piece]) -> list[Piece]:
        if not text.text or text is headline or text.characters > 60:
            return []
        size, box = text.size, text.box
        beside = [o for o in others if not o.texts and level_with(o.box, box) and 0 <= box.x - o.box.right < 1.5 * size]
        icons = [o for o in beside if max(o.box.height, o.box.width) < 4 * size]
        return icons + [o for o in others if o not in icons and any(share_inside(o.box, i.box) > 0.8 for i in icons)]

    def one_logo(part: Piece, others: list[Piece]) -> list[Piece]:
        if declared_role(part) != "logo":
            return []
        near = part.box.grown(0.7 * min(part.box.width, part.box.height))
        return [o for o in others if declared_role(o) == "logo" and o.box.overlap(near).area]

    def one_list(line: Piece, others: list[Piece]) -> list[Piece]:
        """Lines that each have a bullet or an icon stay or go together."""
        members, last = list[Piece](), line
        alike = [o for o in others if abs(o.size - line.size) < 0.5 and abs(o.box.x - line.box.x) < 0.5 * line.size]
        for other in sorted(alike, key=lambda other: abs(other.box.y - line.box.y)):
            listed = all(len(p.elements) == 2 and not is_plated(p) and not declared_role(p) for p in (line, other))
            if listed and other.box.grown(1.5 * line.size).overlap(last.box).area:
                members.append(other)
                last = joined([line, *members])
        return members

    def one_sentence(line: Piece, others: list[Piece]) -> list[Piece]:
        """A sentence that has a layer for each line is never cut short."""
        alike = [
            o for o in others if line.text and o.text and o.text.style == line.text.style and headline not in (o, line)
        ]
        near = [
            o for o in alike if o.box.grown(0.9 * line.size).overlap(line.box).area and not level_with(o.box, line.box)
        ]
        return [
            o
            for o in near
            if max(o, line, key=lambda p: p.box.y).texts[0].words[:1].islower() and o.size < 0.6 * (headline or o).size
        ]

    for rule in (on_plate, overprinted, with_icon, one_logo, one_list, one_sentence):
        pieces = merge(pieces, rule)
    return tables(pieces)


def rows_of(pieces: list[Piece], level: Callable[[Iterable[bool]], bool] = all) -> list[list[Piece]]:
    """With `any`, a row may hold two lines that stand beside one button."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.y):
        if rows and level(level_with(piece.box, other.box) for other in rows[-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.box.x) for row in rows]


def tables(pieces: list[Piece]) -> list[Piece]:
    """Price lists and rows of figures lose their sense when they are restacked, so each stays whole."""
    headline = leading(pieces)
    rows = rows_of([p for p in pieces if p.texts and p is not headline and declared_role(p) not in ("cta", "logo")])
    for count, run in itertools.groupby(rows, len):
        block = list(run)
        cells = [piece for row in block for piece in row]
        area = joined(cells).box
        regular = len({round(piece.size) for piece in cells}) <= 2 and count > 1 and len(block) > 1
        if regular and not (headline and headline.box.overlap(area).area):
            cells += [p for p in pieces if not p.texts and share_inside(p.box, area.grown(cells[0].size)) > 0.9]
            pieces = [*(piece for piece in pieces if piece not in cells), joined(cells)]
    return pieces


def clusters(pieces: list[Piece]) -> list[Piece]:
    """Overlapping shapes, as the drawings that they make."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        touched = [g for g in groups if any(piece.box.grown(1).overlap(other.box).area for other in g)]
        groups = [*(g for g in groups if g not in touched), [piece, *itertools.chain(*touched)]]
    return [joined(members) for members in groups]


def is_code(piece: Piece) -> bool:
    layers = descendants(tuple(element.layer for element in piece.elements))
    return any(isinstance(layer, Frame) and re.search('"(qr|barcode)"', layer.recipe) for layer in layers)


def is_plated(piece: Piece) -> bool:
    layer = piece.elements[0].layer
    backed = isinstance(layer, Shape | Frame) and bool(layer.fill or layer.stroke)
    return backed and all(share_inside(text.ink, piece.elements[0].box) > 0.8 for text in piece.texts)


def assign_roles(pieces: list[Piece], page: Box) -> None:
    """For the pieces that have copy."""
    headline = leading(pieces)
    for piece in pieces:
        piece.role = "headline" if piece is headline else declared_role(piece) or ""
    rest = sorted((piece for piece in pieces if not piece.role), key=lambda piece: -piece.size)
    buttons = [p for p in rest if is_plated(p) and len(p.texts) == 1 and p.box.width > 1.6 * p.box.height]
    asking = [p for p in rest if p.characters < 32 and ACTION.match(p.texts[0].words)]
    below = [p for p in buttons if headline and p.box.y > headline.box.y and (len(buttons) == 1 or p in asking)]
    if (asked := below or asking) and not any(piece.role == "cta" for piece in pieces):
        max(asked, key=lambda piece: piece.box.y).role = "cta"
    for piece in (piece for piece in rest if not piece.role):
        words, top = " ".join(text.words for text in piece.texts), piece.box.bottom < 0.16 * page.height
        first = piece.box.y <= min(other.box.y for other in pieces) and not re.search(r"\d", words)
        parts = [other for other in pieces if other.role == "headline"]
        touching = any(part.box.grown(0.8 * part.size).overlap(piece.box).area for part in parts)
        if headline and piece.size > 0.8 * headline.size and touching and len(parts) < 4 and len(words) < 40:
            piece.role = "headline"
        elif LEGAL_COPY.search(words):
            piece.role = "legal"
        elif (top or first) and len(piece.elements) > 1 and not is_plated(piece) and len(words) < 30:
            piece.role = "logo"
        elif len(words) > 90:
            piece.role = "body"
        elif is_plated(piece) or re.search(r"\d", words) or any(other.role == "subhead" for other in pieces):
            piece.role = "detail"
        else:
            piece.role = "subhead" if headline and piece.box.y > headline.box.y else "detail"
