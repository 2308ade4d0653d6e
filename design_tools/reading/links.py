"""Where a link may lead."""

import re

ADDRESS = re.compile(r"(?:https?://|mailto:|tel:)\S.*", re.IGNORECASE)  # nothing that runs a script or opens a file


def is_address(target: str) -> bool:
    return bool(ADDRESS.fullmatch(target))
