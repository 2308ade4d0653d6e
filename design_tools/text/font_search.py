"""The families that can be had, and how well each answers a query."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal, NamedTuple

from design_tools.context import Context
from design_tools.text.fallback import needs_glyph
from design_tools.text.font_files import Cut, open_font
from design_tools.text.font_names import name_key
from design_tools.text.installed import characters_of, system_cuts, workspace_cuts
from design_tools.text.packaged import BY_KEY, FAMILIES, NOTO, packaged_cuts

Origin = Literal["packaged", "workspace", "system"]


class Listing(NamedTuple):
    family: str
    origin: Origin
    cuts: tuple[Cut, ...]

    @property
    def character(self) -> str:
        if self.origin != "packaged":
            return ""
        return " ".join(FAMILIES[self.family][:2]) if self.family in FAMILIES else f"sans {NOTO[self.family]}"

    def covers(self, text: str) -> bool:
        cut = self.cuts[0]
        able = open_font(cut.source, cut.index).unicodes if self.origin == "packaged" else characters_of(cut)
        return all(ord(character) in able for character in filter(needs_glyph, text))

    def summary(self) -> dict[str, Any]:
        ranges = sorted({cut.weights for cut in self.cuts})
        weights = " ".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)
        about = {"family": self.family, "weights": weights, "italic": any(cut.italic for cut in self.cuts)}
        if self.origin != "packaged":
            return about | {"source": self.origin}
        axes = open_font(self.cuts[0].source, self.cuts[0].index).axis_infos
        ranged = " ".join(f"{a.tag} {a.min_value:g}-{a.max_value:g}" for a in axes if a.tag != "wght")
        return about | {"style": self.character} | ({"axes": ranged} if ranged else {})


def listings(ctx: Context, wanted: Origin | None) -> Iterator[Listing]:
    def grouped(origin: Origin, cuts: tuple[Cut, ...]) -> Iterator[Listing]:
        for family, own in groupby(sorted(cuts, key=lambda cut: cut.family), key=lambda cut: cut.family):
            if name_key(family) not in BY_KEY and not family.startswith("."):
                yield Listing(family, origin, tuple(own))

    if wanted in (None, "workspace"):
        yield from grouped("workspace", workspace_cuts(ctx.workspace))
    if wanted in (None, "packaged"):
        yield from (Listing(family, "packaged", packaged_cuts(family)) for family in (*FAMILIES, *NOTO))
    if wanted in (None, "system"):
        yield from grouped("system", system_cuts())


def relevance(query: str, family: str, character: str) -> int:
    words = re.findall(r"\w+", re.sub("sans.serif", "sans", query.casefold()))
    own = re.findall(r"\w+", f"{family} {character}".casefold())
    named = bool(name_key(query)) and name_key(query) in name_key(family)
    shared = sum(any(mine == word or (len(word) > 4 and mine[:5] == word[:5]) for mine in own) for word in words)
    return shared + named + 9 * (name_key(query) == name_key(family))
