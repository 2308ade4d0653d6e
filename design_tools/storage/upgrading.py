"""From format 1 to 2. At 1 a text found its stand-in when it was drawn; at 2 its document says which it is."""

import re
import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from design_tools.document.document import Document
from design_tools.document.styles import BrandKit
from design_tools.storage.nodes import digest_of, split

Holder = TypeVar("Holder", Document, BrandKit)
FONT = re.compile(rb'"(?:heading_|body_)?font"\s*:\s*("(?:[^"\\]|\\.)*")')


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
    return pinned(holder, fonts_named(msgspec.json.encode(holder)))


def pin_stand_ins(db: sqlite3.Connection) -> None:
    """Only each revision's root changes. A damaged one is left as it is, so that it does not lock away the rest."""

    def row(digest: bytes) -> tuple[bytes, bytes]:
        return db.execute("select body, links from nodes where digest = ?", [digest]).fetchone() or (b"", b"")

    @cache
    def fonts_under(digest: bytes) -> frozenset[str]:
        body, links = row(digest)
        return fonts_named(body).union(*map(fonts_under, split(links)))

    moved = {}
    for (root,) in db.execute("select distinct root from revisions").fetchall():
        body, links = row(root)
        try:
            new = msgspec.json.encode(pinned(msgspec.json.decode(body, type=Document), fonts_under(root)))
        except (msgspec.DecodeError, UnicodeError):
            continue
        if new != body:
            moved[root] = digest_of(new, links)
            db.execute("insert or ignore into nodes values (?, ?, ?)", [moved[root], new, links])
    revisions = db.execute("select root, doc, number from revisions").fetchall()
    db.executemany(
        "update revisions set root = ? where doc = ? and number = ?",
        [(moved[root], doc, number) for root, doc, number in revisions if root in moved],
    )
    db.executemany("delete from nodes where digest = ?", [(root,) for root in moved])
