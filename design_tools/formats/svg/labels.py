"""Layer names, as editors hide them in attributes."""

import re

from design_tools.formats.svg.source import Element


def label_of(element: Element) -> str:
    if label := element.get("data-name", "").strip():
        return str(label)
    name = element.get("id", "")
    if re.search(r"_x[0-9A-F]{2,4}_|_\d+_$", name):  # Illustrator: spaces as underscores, and the rest escaped
        name = re.sub(r"_\d+_$", "", name)
        return re.sub(
            r"_x([0-7][0-9A-F]|00[0-9A-F]{2})_|_", lambda c: chr(int(c[1], 16)) if c[1] else " ", name
        ).strip()
    return str(name or element.findtext("title", "").strip())
