"""Templates and brand kits: named archives in the home, each with its own copy of its pictures and fonts."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from design_tools.context import Context
from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.node import Asset
from design_tools.document.styles import BrandKit
from design_tools.errors import DesignError, unknown
from design_tools.outcome import IN_HOME
from design_tools.storage.assets import put_asset, read_asset
from design_tools.storage.shelf_names import DAMAGED, saved_names, saved_path
from design_tools.storage.upgrading import from_format_1

Saved = TypeVar("Saved", Document, BrandKit)
FORMAT = 2


@dataclass
class Shelf(Generic[Saved]):
    noun: str
    kind: type[Saved]

    def folder(self, ctx: Context) -> Path:
        return ctx.store.assets.parent / f"{self.noun.replace(' ', '-')}s"

    def path(self, ctx: Context, name: str) -> Path:
        return saved_path(self.folder(ctx), name)

    def names(self, ctx: Context) -> list[str]:
        return saved_names(self.folder(ctx), ctx.note)

    def save(self, ctx: Context, name: str, value: Saved, overwrite: bool) -> None:
        """Staged, as an export is, so that a batch that fails saves nothing."""
        path, data = self.path(ctx, name), io.BytesIO()
        if not overwrite and (path.exists() or path in ctx.files):
            raise DesignError(f"there is already a {self.noun} {name!r}; pass overwrite: true, or choose another name")
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("about.json", json.dumps({"format": FORMAT, "name": name}))
            archive.writestr("content.json", msgspec.json.encode(value), zipfile.ZIP_DEFLATED)
            for asset in set(tree.parts(value, Asset)):
                archive.writestr(f"assets/{asset.digest}", read_asset(asset))
        ctx.files.add(path, data.getvalue(), overwrite)

    def load(self, ctx: Context, name: str) -> Saved:
        source: Path | io.BytesIO
        if (source := (path := self.path(ctx, name))) in ctx.files:
            source = io.BytesIO(ctx.files.read(path))
        elif path.exists():
            ctx.workspace.read[f"{IN_HOME}{path.parent.name}/{path.name}"] = path  # so that a replay has it too
        else:
            raise unknown(self.noun, name, self.names(ctx))
        try:
            with zipfile.ZipFile(source) as archive:
                if (version := json.loads(archive.read("about.json"))["format"]) > FORMAT:
                    raise DesignError(f"{self.noun} {name!r} was saved by a newer designer-rsi; upgrade to use it")
                value = msgspec.json.decode(archive.read("content.json"), type=self.kind)
                for asset in set(tree.parts(value, Asset)):
                    put_asset(archive.read(f"assets/{asset.digest}"))
        except DAMAGED:
            raise DesignError(f"{path} is damaged; save the {self.noun} again with overwrite: true") from None
        return from_format_1(value) if version == 1 else value


TEMPLATES = Shelf("template", Document)
BRAND_KITS = Shelf("brand kit", BrandKit)
