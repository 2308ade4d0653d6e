"""Dropping old revisions, and the nodes and assets that only they used."""

import time
from collections.abc import Collection

from design_tools.storage.assets import ASSET
from design_tools.storage.database import transaction
from design_tools.storage.store import Store

GRACE_SECONDS = 3_600  # a running call may have copied in an asset that no revision names yet


def clean(
    store: Store, before: float, pinned: Collection[tuple[str, int]], pinned_assets: Collection[str]
) -> dict[str, int]:
    """Of revisions made before that time, keeps heads, checkpoints and the pinned. Deleted documents go whole."""
    db = store.db
    with transaction(db):
        old = db.execute(
            "select doc, number from revisions join documents on doc = id "
            "where iif(deleted, updated < ?1, created < ?1 and number != head and checkpoint is null)",
            [before],
        )
        dropped = [revision for revision in old.fetchall() if revision not in pinned]
        db.executemany("delete from revisions where doc = ? and number = ?", dropped)
        db.execute("delete from documents where id not in (select doc from revisions)")
        for link in ("undo_to", "redo_to"):
            db.execute(
                f"update revisions set {link} = null where (doc, {link}) not in (select doc, number from revisions)"
            )
        needed, assets = set(), set(pinned_assets)
        for digest, body in store.nodes.reachable(
            root for (root,) in db.execute("select root from revisions").fetchall()
        ):
            needed.add(digest)
            assets.update(name.decode() for name in ASSET.findall(body))
        unused = [row for row in db.execute("select digest from nodes").fetchall() if row[0] not in needed]
        db.executemany("delete from nodes where digest = ?", unused)
        files = [
            f
            for f in store.assets.glob("*")
            if f.name not in assets and f.stat().st_mtime < time.time() - GRACE_SECONDS
        ]
    freed = sum(file.stat().st_size for file in files)
    for file in files:
        file.unlink(missing_ok=True)
    db.execute("vacuum")
    db.execute("pragma wal_checkpoint(truncate)")
    return {"revisions": len(dropped), "assets": len(files), "asset bytes": freed}
