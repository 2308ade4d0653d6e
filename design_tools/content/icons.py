"""The Lucide icons, read from the database that python-lucide ships."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

from design_tools.document.color import BLACK
from design_tools.document.geometry import Box, Outline
from design_tools.document.paint import Stroke
from design_tools.errors import DesignError, unknown
from design_tools.vector.booleans import stroked, united
from design_tools.vector.outlines import outline_in
from design_tools.vector.path_data import parse_path

GRID = Box(0, 0, 24, 24)


def query(sql: str, *values: str) -> list[tuple[str, ...]]:
    path = Path(str(distribution("python-lucide").locate_file("lucide/data/lucide-icons.db")))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        return database.execute(sql, values).fetchall()


def stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower())]


@cache
def word_index() -> dict[str, dict[str, float]]:
    """For each word, how well it describes each icon. A word counts for less in a longer phrase."""
    index: dict[str, dict[str, float]] = defaultdict(dict)
    for weight, source in (
        (1, "category from icon_categories"),
        (3, "tag from icon_tags"),
        (4, "alias from icon_aliases"),
        (5, "name from icons"),
    ):
        for name, phrase in query(f"select name, {source}"):
            for word in (words := stems(phrase)):
                index[word][name] = max(index[word].get(name, 0), weight * (1 + 1 / len(words)) / 2)
    return dict(index)


def search_icons(words: str) -> list[str]:
    """Best first."""
    scores: dict[str, float] = defaultdict(float)
    for word in stems(words[:200]):
        for name, score in word_index().get(word, {}).items():
            scores[name] += score
    return sorted(scores, key=lambda name: (-scores[name] + 0.4 * name.count("-"), name))


@lru_cache(512)
def icon_outline(name: str, line_width: float = 2) -> Outline:
    """The icon's strokes as one area, so that it scales and takes a fill like any shape."""
    from fontTools.svgLib.path.shapes import PathBuilder

    key = "-".join(re.findall(r"[a-z0-9]+", name[:100].lower()))
    rows = query("select svg from icons where name in (?1, (select name from icon_aliases where alias = ?1))", key)
    if not rows:
        if near := search_icons(key)[:5]:
            raise DesignError(f"no icon {name[:100]!r}; try {', '.join(near)}, or find_icons")
        raise unknown("icon", key, (row[0] for row in query("select name from icons")))
    pen, areas = Stroke(paint=BLACK, width=line_width, cap="round", join="round"), []
    for element in ElementTree.fromstring(rows[0][0]):
        builder = PathBuilder()
        builder.add_path_from_element(element)
        path = parse_path(builder.paths[0])
        areas += [stroked(path, pen), path] if element.get("fill", "none") != "none" else [stroked(path, pen)]
    return outline_in(united(areas), GRID)
