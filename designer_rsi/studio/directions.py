"""Documents that hold directions, the user's pick among them, and how often the judge agrees with such picks."""

from pathlib import Path

import anyio
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from design_tools.directions.choosing import options_of
from design_tools.errors import DesignError
from design_tools.outcome import Outcome
from design_tools.storage.store import Store
from designer_rsi.studio.endpoints import Asked, Json, asked_in, in_turn, json_response
from designer_rsi.studio.looking import Looking
from evolution.gate.picks import agreement
from evolution.records import Records
from server.client_memory.briefing import follow
from server.journal import Journal
from server.picks import latest_pick, log_choices


class Directions:
    def __init__(self, home: Path, looking: Looking) -> None:
        self.store, self.journal, self.records, self.looking = Store(home), Journal(home), Records(home), looking
        self.picks, self.picking = Journal(home), anyio.Lock()  # picks are written outside the readers' turn

    def routes(self) -> list[Route]:
        return [
            *in_turn(
                ("GET", "options", self.listed),
                ("GET", "options/{doc}", lambda asked: self.card(asked.doc)),
                ("GET", "agreement", lambda asked: agreement(self.journal, self.store, self.records)),
            ),
            Route("/api/options/{doc}/pick", self.pick, methods=["POST"]),
            Route("/api/options/{doc}/{revision}/likeness", self.looking.view("directions")),
        ]

    def listed(self, asked: Asked) -> Json:
        return asked.window(self.store.with_directions(), self.card)

    def card(self, doc: str) -> Json:
        try:
            document = self.store.load(head := self.store.head(doc))
        except DesignError:
            raise DesignError("this document has been deleted, or its address is wrong") from None
        directions = [
            {"letter": letter, "idea": idea, "number": document.places[page.id] + 1}
            | {"id": page.id, "name": page.name, "width": page.width, "height": page.height}
            for letter, page, idea in options_of(document)
        ]
        return {
            "doc": doc,
            "title": document.title or "Untitled",
            "revision": head.number,
            "changed": head.created,
            "private": document.private,
            "directions": directions,
            "pick": latest_pick(self.journal, doc),
        }

    async def pick(self, request: Request) -> Response:
        """It names the revision that the user was looking at, since an agent may have redrawn the direction since."""
        asked = await asked_in(request)
        async with self.picking:
            if self.looking.store.head(asked.doc).number != asked.revision:
                raise DesignError("the directions have just changed; look again, and then pick")
            arguments = {"doc": asked.doc, "name": asked.page_id, "comment": asked.comment.strip()}
            outcome = await self.looking.workers.call(self.looking.settings, "pick_direction", arguments)
            await anyio.to_thread.run_sync(self.record, outcome, asked.doc)
        return json_response({"doc": outcome.data["doc"]})

    def record(self, outcome: Outcome, doc: str) -> None:
        follow(self.looking.settings, outcome, doc, None)
        log_choices(self.picks, outcome, "studio")
