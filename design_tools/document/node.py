"""The base of everything that a document stores."""

import msgspec


class Node(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True, dict=True, tag_field="is"):
    """Immutable and hashable by content, so a node is its own cache key.

    Class names, field names and defaults are the stored format: changing one needs a migration.
    """


class Asset(Node, frozen=True, kw_only=True):
    """Bytes that were copied into the home, named by their SHA-256."""

    digest: str
