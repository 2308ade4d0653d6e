"""Nodes as short, plain values for a reply."""

import json
from collections.abc import Iterable
from typing import Any

import msgspec

from design_tools.document.color import Color
from design_tools.document.document import Document
from design_tools.document.filter_graph import FilterGraph
from design_tools.document.geometry import Outline
from design_tools.document.layers import Text, descendants
from design_tools.document.motion import Animation
from design_tools.document.node import Asset, Node
from design_tools.document.paint import Picture
from design_tools.document.units import Percent

PAGE_CHARACTERS = 16_000  # of a list, which leaves room for the rest of a reply
ITEMS_SHOWN = 12


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def caption(document: Document) -> str:
    """Its title, or else the largest words on its first page."""
    texts = (layer for layer in descendants(document.pages[0].children) if isinstance(layer, Text))
    return clipped(document.title or max(texts, key=lambda text: text.style.size, default=Text(text="")).text, 60)


def summary(value: Any, items: int = ITEMS_SHOWN) -> Any:
    """Defaults are left out, and long lists are cut to `items`."""
    match value:
        case Color():
            return value.swatch or (f"cmyk({', '.join(f'{ink:g}' for ink in value.cmyk)})" if value.cmyk else value.hex)
        case Percent():
            return f"{value.value:g}%"
        case Outline():
            return f"path of {len(value.verbs)} segments"
        case Picture():
            return f"{value.width}x{value.height} picture"
        case Asset():
            return value.digest[:12]
        case FilterGraph():
            steps = enumerate(value.primitives[: 3 * items], 1)
            own = {f"{number} {type(step).__name__}": summary(step, 2 * items) for number, step in steps}
            faded = {"strength": value.strength} if value.strength < 1 else {}
            return {"FilterGraph": own | faded | ({"more": rest} if (rest := len(value.primitives) - len(own)) else {})}
        case Animation():
            return f"{value.effect} at {value.start:g} s" + (f" by {value.by}" if value.by else "")
        case Node():
            fields = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
            own = {field.name: summary(part, items) for field, part in fields if part != field.default}
            is_one_of_many = type(value).__module__.endswith(("effects", "filters", "adjustments", "distortions"))
            return {type(value).__name__: own} if is_one_of_many else own
        case tuple():
            return [summary(part, items) for part in value[:items]] + ["…"] * (len(value) > items)
        case float():
            return round(value, 3)
        case str():
            return clipped(value, 30 * items)
    return value


def one_page(key: str, entries: Iterable[Any], offset: int, most: int = PAGE_CHARACTERS) -> dict[str, Any]:
    """As many entries as a reply has room for, and the `next` offset if more remain. `entries` starts at `offset`."""
    shown: list[Any] = []
    for entry in entries:
        if (most := most - len(json.dumps(entry, separators=(",", ":"))) - 1) < 0 and shown:
            return {key: shown, "next": offset + len(shown)}
        shown.append(entry)
    return {key: shown}
