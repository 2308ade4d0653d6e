"""One recipe for a folder of photos."""

import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

from msgspec.structs import replace
from PIL import Image as Pillow
from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from design_tools.context import Context, Reply
from design_tools.document import tree
from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.layers import Image
from design_tools.editing.framing import framed
from design_tools.engine import run_tool
from design_tools.errors import DesignError
from design_tools.formats.browsing import THUMBNAIL, sheet_of_thumbnails
from design_tools.formats.job import Export
from design_tools.formats.raster_import import import_picture
from design_tools.formats.saving import write_file
from design_tools.layout.pages import on_page
from design_tools.limits import MAX_FILE_BYTES, MAX_LENGTH, within
from design_tools.manifest import load_tool
from design_tools.production.photo_folders import photos_in, require_apart, result_names, some_names
from design_tools.registry import Call, tool
from design_tools.render.previews import page_picture
from design_tools.settling import describe_change
from design_tools.storage.staging import require_free
from design_tools.tools.arguments import record
from design_tools.tools.delivery.files import Kilobytes
from design_tools.tools.documents.work import BatchCall, arguments_of

PHOTO = "photo"
CROPS = ("smart_crop", "crop_image", "trim_transparent")
TILES_SHOWN, CAUSES_SHOWN = 64, 12
Side = Annotated[int, Field(ge=1, le=MAX_LENGTH)]


@record
class RecipeCall(TypedDict):
    tool: str
    args: NotRequired[Annotated[dict[str, Any] | str, WithJsonSchema({"type": "object"})]]


@tool(
    {"folder": ".", "out": "web", "calls": [{"tool": "auto_tone", "args": {"layer": PHOTO}}], "long_side": 200},
    words="bulk process whole folder of photos, every picture in a directory, action droplet, watermark them all",
    kind="destroy",
)
def apply_recipe(
    ctx: Context,
    folder: str,
    out: str,
    calls: Annotated[list[RecipeCall], Field(max_length=100)],
    *,
    width: Side | None = None,
    height: Side | None = None,
    long_side: Side | None = None,
    format: Literal["jpg", "png", "webp", "tif"] | None = None,
    quality: Annotated[int, Field(ge=1, le=100)] = 90,
    max_kb: Kilobytes | None = None,
    overwrite: bool = False,
    offset: Annotated[int, Field(ge=0)] = 0,
    max_seconds: Annotated[float, Field(ge=0)] = 45,
) -> Reply:
    """Run `calls`, as in batch, on each picture in `folder` (the layer 'photo'), save to the folder `out`, and show a
    contact sheet. First each is cropped around its subject to `width` and `height`, or shrunk to one of them or to
    `long_side`. Bad files are listed in `failed`. Past `max_seconds`, call again with `offset`: `next_offset`."""
    if long_side and (width or height):
        raise DesignError("give long_side, or width and height")
    deadline, recipe = time.monotonic() + max_seconds, [checked(at, call) for at, call in enumerate(calls)]
    photos, home = photos_in(ctx, ctx.workspace.find(folder)), ctx.workspace.resolve(out)
    if offset >= len(photos):
        raise DesignError(f"offset: the folder has only {len(photos)} pictures")
    if home.is_file():
        raise DesignError(f"out: {home} is a file; name a folder")
    targets = [home / name for name in result_names(photos, format)]
    require_apart(photos, targets)
    for target in targets[offset:]:
        require_free(target, overwrite)
    failures, remarks, tiles = dict[str, list[str]](), dict[str, list[str]](), list[tuple[str, Pillow.Image]]()
    written = 0
    for at in range(offset, len(photos)):
        ctx.progress(at - offset, len(photos) - offset)
        scratch = Context(ctx.store, ctx.workspace)  # its documents are never stored
        try:
            with closing(scratch.files):
                doc = cooked(scratch, opened(scratch, photos[at], width, height, long_side), recipe)
                job = Export(doc, doc.pages, ppi=doc.dpi, quality=quality, max_bytes=int(1000 * (max_kb or 0)) or None)
                result = scratch.files.read(write_file(scratch, job, targets[at], overwrite))
            if written < TILES_SHOWN:
                tiles.append((targets[at].name, page_picture(doc, doc.pages[0], THUMBNAIL)))
        except (DesignError, OSError) as error:
            failures.setdefault(str(error).replace("\n", "; ")[:300], []).append(photos[at].name)
        else:
            ctx.write(targets[at], result, overwrite)
            written += 1
            for note in scratch.notes:
                remarks.setdefault(note, []).append(photos[at].name)
        if time.monotonic() >= deadline:
            break
    require_apart([*photos, *ctx.workspace.read.values()], targets)  # such as the watermark's logo
    data: dict[str, Any] = {"folder": str(home), "written": written, "total": len(photos)}
    if at + 1 < len(photos):
        data["next_offset"] = at + 1
        ctx.note(f"{len(photos) - at - 1} pictures are still to do: make the same call with offset: {at + 1}")
    elif not written and not offset:
        raise DesignError("\n".join(by_cause(failures)))
    if failures:
        data |= {"failed": by_cause(failures), "failed_count": sum(map(len, failures.values()))}
    if written > TILES_SHOWN:
        ctx.note(f"the sheet has the first {TILES_SHOWN}; find_assets shows the whole folder")
    for remark in by_cause(remarks):
        ctx.note(remark)
    return Reply(data, sheet_of_thumbnails(tiles))


def checked(index: int, call: RecipeCall) -> Call:
    try:
        step, arguments = load_tool(call["tool"]), arguments_of(BatchCall(tool=call["tool"], args=call.get("args", {})))
        if "doc" not in step.parameters or step.kind == "read" or "overwrite" in step.parameters:
            raise DesignError("a recipe holds only edits; apply_recipe itself opens, saves and shows each photo")
        if "doc" in arguments:
            raise DesignError("leave out doc: each photo is a document of its own")
    except DesignError as error:
        raise DesignError(f"calls[{index}] {call['tool'][:60]}: {error}") from None
    return step.name, arguments


def opened(ctx: Context, path: Path, width: int | None, height: int | None, long_side: int | None) -> Document:
    """The picture on a page of the size that it will be saved at, so that the recipe's lengths are final pixels."""
    source = ctx.workspace.resolve(path)
    if not source.is_file():
        raise DesignError("it is not a file that can be read")
    within(source.stat().st_size, MAX_FILE_BYTES, "bytes")
    image = Image(name=PHOTO, picture=(picture := import_picture(source.read_bytes(), "it")))
    if width and height:
        image, fits = framed(image, width / height, "subject")
        if not fits:
            ctx.note("the subject does not all fit this shape")
    else:
        room = width or long_side or picture.width, height or long_side or picture.height
        scale = min(1, room[0] / picture.width, room[1] / picture.height)
        width, height = (max(1, round(side * scale)) for side in (picture.width, picture.height))
    page = Page(width=width, height=height, background=None, children=(replace(image, width=width, height=height),))
    return Document(pages=(page,))


def cooked(ctx: Context, doc: Document, recipe: list[Call]) -> Document:
    ctx.create(doc)
    for index, (name, arguments) in enumerate(recipe):
        try:
            is_cropping = name in CROPS and photo_box(ctx) == ctx.draft().document.pages[0].trim_box
            run_tool(ctx, name, arguments)
            if is_cropping and (box := photo_box(ctx)) and box != ctx.draft().document.pages[0].trim_box:
                # On whole pixels, or the picture's edge would be half clear.
                width, height = (max(1, round(side)) for side in box[2:])
                run_tool(ctx, "crop_canvas", {"box": [box.x, box.y, width, height]})
                ctx.draft().document = tree.update(ctx.draft().document, PHOTO, width=width, height=height)
        except DesignError as error:
            raise DesignError(f"calls[{index}] {name}: {error}") from None
    result = ctx.draft().document
    if len(result.pages) > 1 or ctx.files.waiting:
        raise DesignError("a recipe must leave one page, and save nothing itself")
    describe_change(ctx, Document(), result)  # for its notes, such as that a small photo was enlarged
    return result


def photo_box(ctx: Context) -> Box | None:
    doc = ctx.draft().document
    return on_page(doc, tree.find(doc, PHOTO)).bounds if PHOTO in doc.pages[0].keys else None


def by_cause(causes: dict[str, list[str]]) -> list[str]:
    return [f"{some_names(names)}: {cause}" for cause, names in list(causes.items())[:CAUSES_SHOWN]]
