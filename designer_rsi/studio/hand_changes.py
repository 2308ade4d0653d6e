"""What a person changed, in words that the agent, the critic and the judges can act on."""

import math
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from operator import attrgetter

from msgspec.structs import replace

from design_tools.document import tree
from design_tools.document.color import Color
from design_tools.document.components import differences
from design_tools.document.document import Document
from design_tools.document.layers import Container, Image, Layer, Text, descendants
from design_tools.document.summary import clipped
from design_tools.layout.pages import arranged
from design_tools.layout.placed import OnPage, Placed

NAMES_SAID, WORDS_SAID = 4, 160
Chain = tuple[OnPage, ...]
position = attrgetter("x", "y", "anchor", "matrix")
extent = attrgetter("width", "height")


class Changes:
    def __init__(self, before: Document, after: Document) -> None:
        self.said = defaultdict[str, list[str]](list)  # each change, and the layers that had it
        self.names = set[str]()  # whose redrawing would lose a change
        was, now = ({page.id: page for page in doc.pages + doc.masters} for doc in (before, after))
        for key, page in (was | now).items():
            self.prefix = f"{page.name}/" if len(now) > 1 else ""
            if key not in was or key not in now:
                self.note((), page.name, "page put back" if key in now else "page removed")
            elif was[key] != page and was.get(source := page.linked_to or "") == now.get(source):  # or it only follows
                if fields := ", ".join(differences(was[key], page)):
                    self.note((), page.name, f"page's {fields} changed")
                self.compare(arranged(before, was[key]).children, arranged(after, page).children, (), (), False)

    def lines(self) -> list[str]:
        return [
            ", ".join(map(repr, names[:NAMES_SAID]))
            + f" and {len(names) - NAMES_SAID} more" * (len(names) > NAMES_SAID)
            + f": {change}"
            for change, names in self.said.items()
        ]

    def note(self, around: Chain, name: str, change: str) -> None:
        self.said[change].append(clipped(self.prefix + name, 80))
        self.names |= {name, *(outer.layer.name for outer in around)}

    def compare(self, old: tuple[Placed, ...], new: tuple[Placed, ...], was: Chain, now: Chain, scaled: bool) -> None:
        """Inside a layer that was `scaled`, new sizes and places are no news."""
        before, after = ({placed.layer.id: placed for placed in one} for one in (old, new))
        for key, placed in (before | after).items():
            if key not in before or key not in after:
                self.note(now, placed.layer.name, "put back" if key in after else "deleted")
            elif before[key].layer != placed.layer:
                first, last = within(was, before[key]), within(now, placed)
                is_scaled = not scaled and was_scaled(first.placed, placed)
                moves = [] if scaled else list(geometry(first, last, is_scaled))
                looks = list(look(first.layer, last.layer, scaled))
                if not (moves or looks or scaled) and (fields := ", ".join(differences(first.layer, last.layer))):
                    looks = [f"{fields} changed"]
                for change in moves + looks:
                    self.note(now, placed.layer.name, change)
                if moves:  # a part that is redrawn goes back to the place that it was drawn in
                    self.names |= {inner.name for inner in descendants((placed.layer,))}
                if type(first.layer) is type(last.layer):
                    self.compare(
                        first.placed.children, placed.children, (*was, first), (*now, last), scaled or is_scaled
                    )
        shared = [key for key in after if key in before]
        for at in restacked([key for key in before if key in after], shared):
            side, other = ("above", shared[at - 1]) if at else ("below", shared[1])
            self.note(now, after[shared[at]].layer.name, f"restacked {side} {clipped(after[other].layer.name, 80)!r}")


def within(around: Chain, placed: Placed) -> OnPage:
    return OnPage(placed, around[-1].matrix @ placed.matrix if around else placed.matrix, around)


def restacked(old: list[str], new: list[str]) -> list[int]:
    """The places in `new` of those that changed their order."""
    if old == new:
        return []
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [at for verb, _, _, start, end in steps if verb != "equal" for at in range(start, end)]


def was_scaled(old: Placed, new: Placed) -> bool:
    """True if all that it holds grew or shrank with it."""
    if not (old.children and old.box.area and len(old.children) == len(new.children)):
        return False
    factor = new.box.width / old.box.width
    return abs(factor - 1) > 1e-4 and all(
        math.isclose(one.bounds.width * factor, other.bounds.width, rel_tol=0.1, abs_tol=0.01)
        and one.layer != other.layer
        for one, other in zip(old.children, new.children, strict=True)
    )


def geometry(old: OnPage, new: OnPage, is_scaled: bool) -> Iterator[str]:
    first, last, box = old.layer, new.layer, f"now at {new.bounds.rounded()}"
    if first.rotation != last.rotation:
        yield f"rotated from {first.rotation:.4g}° to {last.rotation:.4g}°"
    has_new_size = old.placed.box[2:] != new.placed.box[2:]
    has_new_copy = isinstance(first, Text) and isinstance(last, Text) and first.text != last.text
    if (
        is_scaled
        or not math.isclose(first.matrix.scale, last.matrix.scale)
        or (extent(first) != extent(last) and has_new_size)
    ):
        yield f"resized from {old.bounds.rounded()} to {new.bounds.rounded()}"
    elif position(first) != position(last):
        dx, dy = (round(end - start) for start, end in zip(old.bounds.center, new.bounds.center, strict=True))
        ways = [f"{abs(dx)} px {'right' if dx > 0 else 'left'}"] * bool(dx)
        ways += [f"{abs(dy)} px {'down' if dy > 0 else 'up'}"] * bool(dy)
        if ways:
            yield box if has_new_size or has_new_copy else f"moved {' and '.join(ways)}, {box}"


def look(old: Layer, new: Layer, scaled: bool) -> Iterator[str]:
    if type(old) is not type(new) or (isinstance(old, Image) and isinstance(new, Image) and old.picture != new.picture):
        yield "given another picture"
        return
    if isinstance(old, Text) and isinstance(new, Text):
        if old.text != new.text:
            yield "retyped from {!r} to {!r}".format(*around_the_difference(old.text, new.text))
        if old.style.font != new.style.font:
            yield f"font from {clipped(old.style.font, 60)} to {clipped(new.style.font, 60)}"
        if old.style.size != new.style.size and not scaled:
            yield f"type size from {old.style.size:.4g} to {new.style.size:.4g}"
        if old.style.weight != new.style.weight:
            yield f"weight from {old.style.weight} to {new.style.weight}"
    was, now = own_colors(old), own_colors(new)
    if was != now:
        gone, come = (", ".join(sorted(one - other or one)[:4]) or "none" for one, other in ((was, now), (now, was)))
        yield f"colour from {gone} to {come}"


def around_the_difference(old: str, new: str) -> tuple[str, str]:
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = same - WORDS_SAID // 4 if same > WORDS_SAID // 2 else 0
    return "…" * bool(start) + clipped(old[start:], WORDS_SAID), "…" * bool(start) + clipped(new[start:], WORDS_SAID)


def own_colors(layer: Layer) -> set[str]:
    bare = replace(layer, children=()) if isinstance(layer, Container) else layer
    return {color.hex for color in tree.parts(bare, Color)}
