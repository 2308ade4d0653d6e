"""Comments that are pinned on a layer or a spot."""

import json
from pathlib import Path

from starlette.routing import Route

from design_tools.document.addressing import find, short_reference
from design_tools.document.summary import clipped
from design_tools.errors import DesignError
from design_tools.storage.store import Store
from designer_rsi.studio.endpoints import Asked, Json, in_turn
from server.handwork import Comment, Handwork
from server.journal import Journal


def comment_routes(home: Path) -> list[Route]:
    store, handwork = Store(home), Handwork(Journal(home))

    def listed(asked: Asked) -> Json:
        return {"items": [one._asdict() | {"place": json.loads(one.place)} for one in handwork.comments(asked.doc)]}

    def pin(asked: Asked) -> Json:
        """It is about the revision that the person was looking at."""
        if not (text := asked.comment.strip()):
            raise DesignError("write the comment first")
        head = store.head(asked.doc)
        document = store.load(store.revision(asked.doc, asked.revision) if asked.revision else head)
        page, place = document.page(asked.page), Json()
        if len(document.pages) > 1:
            place["page"] = clipped(page.name, 200)
        if asked.layers:
            place["layer"] = clipped(short_reference(document, find(document, asked.layers)), 200)
        comment = Comment(asked.doc, text, page.id, *asked.spot, asked.layers or None, *asked.within, json.dumps(place))
        return {"number": handwork.pin(comment)}

    def decide(asked: Asked) -> Json:
        comment = handwork.comment(asked.doc, asked.number)
        if (choice := asked.one_of("done", "open", "delete")) == "delete":
            handwork.unpin(comment)
        else:
            handwork.resolve(comment, choice == "done")
        return {}

    return in_turn(
        ("GET", "documents/{doc}/comments", listed),
        ("POST", "documents/{doc}/comments", pin),
        ("POST", "documents/{doc}/comments/{number}", decide),
    )
