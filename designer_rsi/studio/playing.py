"""What the studio's player asks of the engine: how long a page's film is, and one frame of it."""

import io
from typing import Any

from design_tools.context import Context, Reply
from design_tools.document.document import Document
from design_tools.motion.filmstrip import moment_picture
from design_tools.motion.scenes import film_with, is_animated, length_of, scenes_of
from design_tools.registry import tool
from design_tools.render.previews import on_checkerboard
from designer_rsi.studio.views import stored


@tool({})
def view_film(ctx: Context, doc: Document, revision: int, page: int) -> dict[str, Any]:
    doc = stored(ctx, doc, revision)
    pages = film_with(doc, doc.page(page))
    return {"seconds": length_of(scenes_of(doc, pages)) if any(is_animated(doc, one) for one in pages) else 0}


@tool({}, kind="read")
def view_frame(ctx: Context, doc: Document, revision: int, page: int, size: int, milliseconds: int) -> Reply:
    doc = stored(ctx, doc, revision)
    picture = moment_picture(scenes_of(doc, film_with(doc, doc.page(page))), milliseconds / 1000, size)
    on_checkerboard(picture).save(data := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return Reply(pictures=[data.getvalue()])
