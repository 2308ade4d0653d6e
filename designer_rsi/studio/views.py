"""What the studio asks of the engine. Each view reads one stored revision, and changes nothing."""

import io
from typing import Any

from design_tools.checks.design import check_page
from design_tools.checks.findings import Finding
from design_tools.checks.for_client import ForClient
from design_tools.checks.motion import check_motion
from design_tools.context import Context, Reply
from design_tools.directions.advice import compared
from design_tools.directions.choosing import drawn_options
from design_tools.directions.features import features_of
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text
from design_tools.document.summary import clipped
from design_tools.editing.history import as_it_was
from design_tools.layout.pages import lay_out
from design_tools.layout.placed import OnPage, PlacedPage
from design_tools.registry import tool
from design_tools.render.page import render_page
from design_tools.render.surface import to_pillow
from design_tools.tools.delivery.files import Profile, export, package_document
from design_tools.tools.review.directions import export_directions


def stored(ctx: Context, doc: Document, revision: int) -> Document:
    return as_it_was(ctx, doc, ctx.store.revision(ctx.draft().id, revision))


def laid_out(doc: Document, page: int) -> PlacedPage:
    return lay_out(doc, doc.page(page))


@tool({}, kind="read")
def view_picture(ctx: Context, doc: Document, revision: int, page: int, size: int) -> Reply:
    return picture_of(laid_out(stored(ctx, doc, revision), page), size)


def picture_of(placed: PlacedPage, size: int) -> Reply:
    picture = to_pillow(render_page(placed, size / max(placed.page.width, placed.page.height)))
    if picture.mode == "RGB":
        picture.save(data := io.BytesIO(), "JPEG", quality=93, subsampling=0)  # subsampling smears coloured type
    else:
        picture.save(data := io.BytesIO(), "PNG", compress_level=1)
    return Reply(pictures=[data.getvalue()])


def layer_row(here: OnPage) -> dict[str, Any]:
    layer = here.layer
    row = {
        "id": layer.id,
        "name": clipped(layer.name, 200),
        "type": layer.type,
        "depth": len(here.ancestors),
        "box": [round(value, 2) for value in here.bounds],
        "hidden": not all(one.layer.visible for one in (*here.ancestors, here)),
        "locked": layer.locked,
        "role": layer.role,
    }
    if isinstance(layer, Text):
        size = here.placed.text.size if here.placed.text else layer.style.size
        row |= {"text": clipped(layer.text, 300), "font": f"{clipped(layer.style.font, 60)}, {size:.4g} px"}
    return row


@tool({})
def view_layers(
    ctx: Context, doc: Document, revision: int, page: int, search: str, offset: int, limit: int, layers: str
) -> dict[str, Any]:
    """As design programs list them: under their parent, top first, but in reading order within a stack or grid.
    `chosen_at` is where the layer with the id `layers` is in the whole list."""
    rows = list(laid_out(stored(ctx, doc, revision), page).walk(hidden=True))
    flowing = {id(here) for here in rows if here.ancestors and getattr(here.ancestors[-1].layer, "flow", None)}
    rank = {id(here): order if id(here) in flowing else -order for order, here in enumerate(rows)}
    rows.sort(key=lambda here: [rank[id(one)] for one in (*here.ancestors, here)])
    if search:
        rows = [one for one in rows if search in f"{one.layer.name}\n{getattr(one.layer, 'text', '')}".casefold()]
    chosen = next(({"chosen_at": at} for at, here in enumerate(rows) if here.layer.id == layers), {})
    return {"total": len(rows), "items": [layer_row(here) for here in rows[offset : offset + limit]]} | chosen


def findings_on(ctx: Context, doc: Document, page: Page, brief: str) -> list[Finding]:
    return [*ForClient(ctx, doc, brief).findings(page, check_page(doc, page, brief)), *check_motion(doc, page.id)]


@tool({})
def view_findings(
    ctx: Context, doc: Document, revision: int, page: int, offset: int, limit: int, brief: str
) -> dict[str, Any]:
    """Errors first, each with its layer's box."""
    placed = laid_out(doc := stored(ctx, doc, revision), page)
    findings = sorted(findings_on(ctx, doc, doc.page(page), brief), key=lambda finding: finding.severity != "error")
    layers = {here.layer.id: here for here in placed.walk(hidden=True)}
    items = [
        {"number": number, "rule": finding.rule, "severity": finding.severity, "message": finding.message[:400]}
        | {"layer": layer_row(layers[finding.layer]) if finding.layer in layers else None}
        for number, finding in enumerate(findings[offset : offset + limit], offset + 1)
    ]
    return {"total": len(findings), "errors": sum(one.severity == "error" for one in findings), "items": items}


@tool({})
def view_tallies(ctx: Context, doc: Document, revision: int, offset: int, limit: int, brief: str) -> dict[str, Any]:
    """The errors and warnings of each page, by its number."""
    doc, tallies = stored(ctx, doc, revision), dict[str, Any]()
    for number, page in enumerate(doc.pages[offset : offset + limit], offset + 1):
        ctx.progress(len(tallies), limit)
        severities = [finding.severity for finding in findings_on(ctx, doc, page, brief)]
        tallies[str(number)] = {"errors": severities.count("error"), "warnings": severities.count("warning")}
    return tallies


@tool({})
def view_download(
    ctx: Context,
    doc: Document,
    revision: int,
    path: str,
    page: int | None = None,
    profile: Profile = "screen",
    directions: bool = False,
) -> dict[str, Any]:
    doc = stored(ctx, doc, revision)
    if directions:
        return export_directions(ctx, doc, path)
    if path.endswith(".zip"):
        return package_document(ctx, doc, path)
    return export(ctx, doc, path, page=page, profile=profile)


@tool({})
def view_directions(ctx: Context, doc: Document, revision: int) -> dict[str, Any]:
    """What is too alike, without the remedies, which are for a model; and each direction's colours and typefaces."""
    options = drawn_options(doc := stored(ctx, doc, revision))
    _, too_alike, local = compared(ctx, doc, options, None, remedies=False)
    seen = {option.page.id: features_of(lay_out(doc, option.page)) for option in options}
    pages = {key: {"colors": [c.hex for c, _ in one.palette], "fonts": one.families[:3]} for key, one in seen.items()}
    return {"too_alike": too_alike + local, "pages": pages}
