"""From format 1 to 2, keeping the look.

At 1 a text found its stand-in when it was drawn; at 2 its document says which it is. At 1 some gradients were drawn
with their stops elsewhere than they said; at 2 they say where they were drawn.
"""

import re
import sqlite3
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from design_tools.document.document import Document
from design_tools.document.paint import Gradient, Stop
from design_tools.document.styles import BrandKit
from design_tools.document.tree import rewrite
from design_tools.storage.nodes import decoder, digest_of, split

Holder = TypeVar("Holder", Document, BrandKit)
FONT = re.compile(rb'"(?:heading_|body_)?font"\s*:\s*("(?:[^"\\]|\\.)*")')
SAME_STEP = 1 / 4096  # Skia's tolerance


def as_drawn(gradient: Gradient) -> Gradient:
    """Stops at even steps that fell short of an end, such as 50% and 100%, were spread from end to end."""
    places, last = [min(1, max(0, stop.at)) for stop in gradient.stops], len(gradient.stops) - 1
    if last < 1 or (places[0], places[-1]) == (0, 1):
        return gradient
    places = [0] * (places[0] > 0) + places + [1] * (gradient.stops[-1].at != 1)
    if any(abs(after - before - places[1]) > SAME_STEP for before, after in pairwise(places)):
        return gradient
    return replace(gradient, stops=tuple(Stop(n / last, stop.color) for n, stop in enumerate(gradient.stops)))


def fonts_named(content: bytes) -> frozenset[str]:
    """In a node's JSON. Searching it is far quicker than decoding every layer of every revision."""
    return frozenset(msgspec.json.decode(name, type=str) for name in set(FONT.findall(content)))


def pinned(holder: Holder, named: Iterable[str]) -> Holder:
    from design_tools.text.stand_ins import with_stand_ins  # only an upgrade needs the font tables here

    if isinstance(holder, Document) and holder.brand:
        holder = replace(holder, brand=from_format_1(holder.brand))
    return replace(holder, fonts=with_stand_ins(holder.fonts, sorted(named), release=1))


def from_format_1(holder: Holder) -> Holder:
    """For a template, a brand kit or a package. Its file stays as it is."""
    return pinned(rewrite(holder, Gradient, as_drawn), fonts_named(msgspec.json.encode(holder)))


def pin_looks(db: sqlite3.Connection) -> None:
    """A damaged row is left as it is, so that it does not lock away the rest."""
    moved: dict[bytes, bytes] = {}

    def row(digest: bytes) -> tuple[bytes, bytes]:
        return db.execute("select body, links from nodes where digest = ?", [digest]).fetchone() or (b"", b"")

    @cache
    def fonts_under(digest: bytes) -> frozenset[str]:
        body, links = row(digest)
        return fonts_named(body).union(*map(fonts_under, split(links)))

    @cache
    def upgraded(digest: bytes, is_root: bool = False) -> bytes:
        body, links = row(digest)
        if digest_of(body, links) != digest:
            return digest
        if is_root or b'"stops"' in body:
            try:
                node = rewrite(stored := decoder.decode(body), Gradient, as_drawn)
            except (msgspec.DecodeError, UnicodeError):
                return digest
            node = pinned(node, fonts_under(digest)) if isinstance(node, Document) else node
            body = body if node is stored else msgspec.json.encode(node)
        if (new := digest_of(body, links := b"".join(map(upgraded, split(links))))) != digest:
            moved[digest] = new
            db.execute("insert or ignore into nodes values (?, ?, ?)", [new, body, links])
        return new

    revisions = db.execute("select root, doc, number from revisions").fetchall()
    db.executemany(
        "update revisions set root = ? where doc = ? and number = ?",
        [(upgraded(root, True), doc, number) for root, doc, number in revisions],
    )
    db.executemany("delete from nodes where digest = ?", [(digest,) for digest in moved.keys() - moved.values()])
