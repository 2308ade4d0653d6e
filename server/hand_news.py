"""Telling the agent what the person has done in the studio, and keeping it from erasing that unawares."""

import json
from typing import Any

from design_tools.errors import DesignError
from design_tools.outcome import NOTHING_APPLIED, STARTERS, SVG_ID
from server.handwork import Comment, Handwork
from server.request_briefs import unquoted

KEY = "from_the_user"
CHANGES_SAID, COMMENT_CHARACTERS = 20, 4_000
ORIENTING = (*STARTERS, "describe_document")  # a new chat begins with one, and must learn of every open comment
REWINDING = ("undo", "redo", "restore_revision")
KEEP = "They did this by hand in the studio. Keep it: read_svg before you redraw a part."
ANSWER = (
    "Do what each comment asks, then close it in a batch with resolve_comment(comment, reply). "
    "If the design was finished, call start_revision first, with the comments as its brief."
)


def take_news(handwork: Handwork, doc: str, tool: str) -> dict[str, Any]:
    """What no reply has said yet. Comments that do not fit wait for the next."""
    edits, news = handwork.untold_edits(doc), dict[str, Any]()
    waiting = [one for one in handwork.comments(doc) if not one.done and (tool in ORIENTING or not one.told)]
    comments, room = list[Comment](), COMMENT_CHARACTERS
    for comment in sorted(waiting, key=lambda one: one.told):
        if (room := room - len(comment.text) - len(comment.place) - 50) < 0 and comments:
            break
        comments.append(comment)
    if changes := [change for edit in edits for change in edit.changes]:
        more = f"and {len(changes) - CHANGES_SAID} more; see compare_revisions(before: {edits[0].before})"
        news |= {"changed": changes[:CHANGES_SAID] + [more] * (len(changes) > CHANGES_SAID), "keep": KEEP}
    if comments:
        news["comments"] = [
            {"comment": one.number, "says": one.text, **json.loads(one.place), "at": [round(one.x), round(one.y)]}
            for one in comments
        ]
        news |= {"more_comments": left} if (left := len(waiting) - len(comments)) else {}
        news["next"] = ANSWER
    if edits or comments:
        handwork.mark_told(edits, comments)
    return {KEY: news} if news else {}


def names_changed_untold(handwork: Handwork, doc: str) -> set[str]:
    return {name for edit in handwork.untold_edits(doc) for name in edit.names}


def require_no_erasure(names: set[str], tool: str, arguments: dict[str, Any]) -> None:
    """Refuses a call that would wipe out hand edits to `names`. Its error says them, so the call passes next time."""
    if names and erases(names, tool, arguments):
        raise DesignError(
            "the user has edited by hand since your last call, and this would take their edits back. "
            f"Send it again with their changes kept, or unchanged if they should go\n{NOTHING_APPLIED}"
        )


def erases(names: set[str], tool: object, arguments: object) -> bool:
    if not isinstance(given := unquoted(arguments), dict):
        return False
    if tool == "batch" and isinstance(calls := unquoted(given.get("calls")), list):
        return any(erases(names, one.get("tool"), one.get("args", {})) for one in calls if isinstance(one, dict))
    if tool == "draw":
        replaced = SVG_ID.findall(str(given.get("svg"))) if given.get("patch") else [str(given.get("name"))]
        return not names.isdisjoint(replaced)
    return tool in REWINDING
