"""Content-addressed files. Layout, rendering and exporters reach them through the call's `current_assets`."""

import hashlib
import re
from contextvars import ContextVar
from pathlib import Path

from design_tools.document.node import Asset
from design_tools.errors import DesignError
from design_tools.storage.workspace import stage

current_assets: ContextVar[Path] = ContextVar("current_assets")
ASSET = re.compile(rb'"digest":"([0-9a-f]{64})"')  # in a node's JSON


class MissingAsset(DesignError):
    def __init__(self, digest: str) -> None:
        super().__init__(f"asset {digest[:12]!r} is missing from {current_assets.get()}")
        self.digest = digest


def put_asset(data: bytes) -> Asset:
    asset = Asset(digest=hashlib.sha256(data).hexdigest())
    path = current_assets.get() / asset.digest
    if path.exists():
        path.touch()  # clean-up spares recent files, which no revision may name yet
    else:
        stage(path, data).replace(path)
    return asset


def asset_path(asset: Asset) -> Path:
    path = current_assets.get() / asset.digest
    if not (asset.digest.isalnum() and path.is_file()):
        raise MissingAsset(asset.digest)
    return path


def read_asset(asset: Asset) -> bytes:
    return asset_path(asset).read_bytes()
