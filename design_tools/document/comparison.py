"""What differs between two revisions of a document."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from design_tools.document.components import differences
from design_tools.document.document import Document
from design_tools.document.layers import Text
from design_tools.document.summary import clipped
from design_tools.document.tree import every_layer


def changes(old: Document, new: Document) -> Iterator[dict[str, Any]]:
    if settings := [name for name in differences(old, new) if name not in ("pages", "masters")]:
        yield {"document": settings}
    was, now = ({page.id: page for page in one.pages + one.masters} for one in (old, new))
    if [key for key in was if key in now] != [key for key in now if key in was]:
        yield {"document": ["page order"]}
    for key, page in (was | now).items():
        if key not in was or key not in now:
            yield {"page": page.name, "change": "added" if key in now else "removed"}
        elif fields := list(differences(was[key], page)):
            yield {"page": page.name, "change": fields}
    before, after = ({found.layer.id: found for found in every_layer(one)} for one in (old, new))
    shared = (before.keys() & after.keys()) | (was.keys() & now.keys())
    below = [
        {upper: lower for lower, upper in pairwise(kept)}
        for kept in ([key for key in one if key in before and key in after] for one in (before, after))
    ]
    for key, found in (before | after).items():
        entry: dict[str, Any] = {"layer": clipped(found.path, 200)}
        if key not in before or key not in after:
            if found.parent.id in shared:  # what came or went with its parent is not listed again
                yield entry | {"change": "added" if key in after else "removed"}
            continue
        first, last = before[key].layer, found.layer
        fields = list(differences(first, last)) if type(first) is type(last) else ["type"]
        fields += (
            ["parent"]
            if before[key].parent.id != found.parent.id
            else ["order"] * (below[0].get(key) != below[1].get(key))
        )
        if isinstance(first, Text) and isinstance(last, Text) and "text" in fields:
            entry |= {"was": clipped(first.text, 200), "now": clipped(last.text, 200)}
        if fields:
            yield entry | {"change": fields}
