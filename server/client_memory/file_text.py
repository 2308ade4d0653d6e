"""The text of the files that a model may lately have read: those that work opened or used, and the workspaces' own."""

import contextlib
import html
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from design_tools.document.document import Document
from design_tools.document.tree import every_layer
from design_tools.errors import DesignError
from design_tools.outcome import IN_HOME
from design_tools.storage.store import Store
from server.journal import Episode, Journal
from server.settings import Settings

EPISODES_READ, FILES_READ, FILES_LISTED, BYTES_READ = 30, 60, 5_000, 400_000
FRESH_SECONDS = 3_600
PLAIN = (".txt", ".md", ".csv", ".tsv", ".json", ".svg", ".html", ".htm", ".xml", ".eml", ".rtf", ".yaml", ".yml")
ZIPPED = (".docx", ".pptx", ".xlsx", ".odt")
UNREADABLE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError
EMBEDDED = re.compile(r"[A-Za-z0-9+/=]{200,}")
TAG = re.compile(r"<(?!!)[^<>]*>")


class FileText(NamedTuple):
    name: str
    text: str
    is_fresh: bool  # it came, or work read it, within the last hour


def file_texts(settings: Settings, journal: Journal) -> Iterator[FileText]:
    fresh = set[str]()
    with closing((store := Store(settings.home)).db):
        for episode in reversed(journal.recently_active(EPISODES_READ)):
            is_fresh = episode.active > time.time() - FRESH_SECONDS
            for name, text in of_episode(store, episode):
                fresh |= {Path(name).name} if is_fresh else set()
                yield FileText(name, f"{name}\n{text}", is_fresh)
    for path in newest_files(settings.workspaces):
        with contextlib.suppress(OSError):
            is_fresh = path.name in fresh or path.stat().st_mtime > time.time() - FRESH_SECONDS
            yield FileText(path.name, f"{path.stem}\n{text_in(path, path.name)}", is_fresh)


def of_episode(store: Store, episode: Episode) -> Iterator[tuple[str, str]]:
    def text_at(doc: str, revision: int) -> str:
        with contextlib.suppress(DesignError):  # it has been cleaned away
            return "\n".join(strings_of(store.load(store.revision(doc, revision))))
        return ""

    if episode.starter == "open_document":
        yield str(episode.arguments.get("path")), text_at(episode.doc, episode.start_revision)
    for name, digest in episode.inputs.items():
        if name.startswith(IN_HOME):
            continue
        if name.lower().endswith(PLAIN + ZIPPED):
            with contextlib.suppress(OSError):
                yield name, text_in(store.assets / digest, name)
        elif name.lower().endswith((".pdf", ".ai", ".psd", ".psb", ".zip")):  # its text is known only as layers
            yield name, text_at(episode.final_doc, episode.final_revision)
        else:
            yield name, ""


def strings_of(document: Document) -> Iterator[str]:
    yield from (document.title, document.author, document.subject, *document.keywords)
    yield from (page.name for page in document.pages)
    layers = [found.layer for found in every_layer(document)]
    for field in ("text", "name", "alt"):  # apart, since a sentence may run over several layers
        yield from filter(None, (getattr(layer, field, "") for layer in layers))


def text_in(path: Path, name: str) -> str:
    if name.lower().endswith(ZIPPED):
        with contextlib.suppress(*UNREADABLE), zipfile.ZipFile(path) as archive:
            parts = [
                part for part in archive.namelist() if re.search(r"document|slide\d|shared|content|comments", part)
            ]
            markup = " ".join(beginning(archive.open(part)) for part in parts[:100] if part.endswith(".xml"))
            return html.unescape(TAG.sub("", re.sub(r"</(?:\w:p|text:p|si)>", "\n", markup)))
        return ""
    text = EMBEDDED.sub(" ", beginning(path.open("rb")))
    # Without its tags a sentence reads on across spans; with them, attributes are read too.
    return html.unescape(f"{TAG.sub(' ', text)}\n{text}" if TAG.search(text) else text)


def beginning(file: IO[bytes]) -> str:
    with file:
        return file.read(BYTES_READ).replace(b"\0", b"").decode(errors="replace")


def newest_files(roots: tuple[Path, ...]) -> list[Path]:
    """An agent may have read these with tools of its own."""

    def files() -> Iterator[Path]:
        for root in roots:
            for folder, folders, names in os.walk(root):
                folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
                yield from (Path(folder, name) for name in names)

    dated = []
    for path in islice(files(), FILES_LISTED):
        with contextlib.suppress(OSError):
            if path.suffix.lower() in PLAIN + ZIPPED and path.is_file() and not path.is_symlink():
                dated.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(dated, reverse=True)[:FILES_READ]]
