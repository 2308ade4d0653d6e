"""Documents as content-addressed rows, so that an edit writes only the nodes on its way to the root."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace

from design_tools.document.document import Document, Page
from design_tools.document.layers import Container, Layer
from design_tools.document.memo import Memo
from design_tools.document.siblings import first_difference
from design_tools.storage.database import Damaged

Stored = Document | Page | Layer
Row = tuple[bytes, bytes, bytes]  # digest, JSON body, the digests that it refers to

DIGEST = 16
CHUNK = 64 * DIGEST  # lists of children are stored in pieces, so that a long one is not rewritten whole
LOADED_BYTES, NODE_BYTES = 100_000_000, 1_000
GROWTH = 4  # decoded values take about this many times the room of their JSON
decoder = msgspec.json.Decoder(Stored)
LINKS, CHUNKS = Memo[list[bytes]](), Memo[list[bytes]]()  # the digests of a stored node's children, and of their pieces


def digest_of(body: bytes, links: bytes) -> bytes:
    return hashlib.blake2b(body + links, digest_size=DIGEST).digest()


def split(links: bytes, size: int = DIGEST) -> list[bytes]:
    return [links[at : at + size] for at in range(0, len(links), size)]


def branches(node: Stored | None) -> tuple[Any, ...]:
    if isinstance(node, Document):
        return node.pages
    return node.children if isinstance(node, Page | Container) else ()


def with_branches(node: Stored, children: tuple[Any, ...]) -> Stored:
    return replace(node, pages=children) if isinstance(node, Document) else replace(node, children=children)


def encode(node: Stored, stored: Stored | None, rows: list[Row]) -> bytes:
    """The node's digest. Adds to `rows` whatever it does not share with `stored`, its earlier version."""
    children, old_links = branches(node), (stored and LINKS.get(stored)) or []
    earlier = branches(stored) if old_links else ()
    start = first_difference(earlier, children, min(len(earlier), len(children)))
    known = dict(zip(map(id, earlier[start:]), old_links[start:], strict=True))
    added: list[Any] = list(map(known.get, map(id, children[start:])))
    if None in added:
        by_id = {child.id: child for child in earlier[start:]}
        pairs = zip(added, children[start:], strict=True)
        added = [link or encode(child, by_id.get(child.id), rows) for link, child in pairs]
    links = LINKS.keep(node, old_links[:start] + added)
    digests = ((stored and CHUNKS.get(stored)) or [])[: start * DIGEST // CHUNK]
    chunks, old_chunks = (split(b"".join(one[len(digests) * CHUNK // DIGEST :]), CHUNK) for one in (links, old_links))
    fresh, unchanged = [digest_of(b"", chunk) for chunk in chunks], set(old_chunks)
    rows += [(digest, b"", chunk) for digest, chunk in zip(fresh, chunks, strict=True) if chunk not in unchanged]
    digests = CHUNKS.keep(node, digests + fresh)
    body = msgspec.json.encode(with_branches(node, ()) if children else node)
    rows.append((digest_of(body, b"".join(digests)), body, b"".join(digests)))
    return rows[-1][0]


class Nodes:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        # Revisions that are loaded from the same rows then share nodes, and so their layout and pixels.
        self.loaded: LRUCache[bytes, tuple[Stored, int]] = LRUCache(LOADED_BYTES, getsizeof=itemgetter(1))

    def save(self, document: Document, stored: Document | None) -> bytes:
        rows: list[Row] = []
        root = encode(document, stored, rows)
        self.db.executemany("insert or ignore into nodes values (?, ?, ?)", rows)
        return root

    def row(self, digest: bytes) -> tuple[bytes, bytes]:
        body, links = self.db.execute("select body, links from nodes where digest = ?", [digest]).fetchone() or (0, 0)
        if not (isinstance(body, bytes) and isinstance(links, bytes) and digest_of(body, links) == digest):
            raise Damaged("a row of documents.db is missing or damaged")
        return body, links

    def load(self, digest: bytes) -> Stored:
        if kept := self.loaded.get(digest):
            return kept[0]
        body, chunks = self.row(digest)
        node: Stored = decoder.decode(body)
        if links := [link for chunk in split(chunks) for link in split(self.row(chunk)[1])]:
            node = with_branches(node, tuple(map(self.load, links)))
            LINKS.keep(node, links)
        self.loaded[digest] = node, min(LOADED_BYTES, NODE_BYTES + GROWTH * (len(body) + DIGEST * len(links)))
        return node

    def reachable(self, roots: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """The digest and body of every row that these roots need."""
        waiting = list(seen := set(roots))
        while waiting:
            body, links = self.row(digest := waiting.pop())
            yield digest, body
            fresh = set(split(links)) - seen
            seen |= fresh
            waiting += fresh
