"""A file's layers are saved as they last stood. Its layer comps are told as the layers to show and hide."""

from collections.abc import Iterator, Sequence

from design_tools.document.layers import Layer, descendants
from design_tools.formats.psd.descriptors import Settings, plain
from design_tools.formats.psd.source import Entry

MOST_COMPS, MOST_NAMED = 4, 6
VISIBILITY = 1  # among the things that a comp captures; the others are position and appearance


def comp_notes(comps: list[Settings], entries: Sequence[Entry], layers: tuple[Layer, ...]) -> Iterator[str]:
    """`entries` are all the file's, and `layers` have their final names."""
    names = {layer.id: layer.name for layer in descendants(layers)}
    for comp in comps[:MOST_COMPS]:
        captured, changes = comp.get("capturedInfo", VISIBILITY), []
        for verb, is_shown in (("shows", True), ("hides", False)):
            switched = [
                repr(names[entry.id])
                for entry in entries
                if entry.id in names and entry.record.flags.visible != is_shown == shown_in(comp, entry)
            ]
            more = f" and {len(switched) - MOST_NAMED} more" * (len(switched) > MOST_NAMED)
            changes += [f"{verb} {', '.join(switched[:MOST_NAMED])}{more}"] * bool(switched and captured & VISIBILITY)
        rest = "; its positions and styles were left out" * bool(captured & ~VISIBILITY)
        yield f"layer comp {comp.get('Nm', '')[:40]!r} {' and '.join(changes) or 'shows the same layers'}{rest}"
    if len(comps) > MOST_COMPS:
        yield f"{len(comps) - MOST_COMPS} more layer comps were left out"


def shown_in(comp: Settings, entry: Entry) -> bool | None:
    """A layer lists its states in turn, and each repeats only what has changed."""
    metadata = (plain(item.data) for item in entry.blocks.get("shmd", ()) if getattr(item, "key", None) == b"cmls")
    is_shown = True
    for state in next((one for one in metadata if isinstance(one, dict)), {}).get("layerSettings", ()):
        is_shown = state.get("enab", is_shown)
        if comp.get("compID") in state.get("compList", ()):
            return bool(is_shown)
    return None
