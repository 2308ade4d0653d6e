"""How a finding speaks of the layer that causes it."""

from design_tools.formats.rebuilding.names import MADE_UP
from design_tools.layout.placed import OnPage


def called(here: OnPage) -> str:
    """A name such as "path 16" means nothing to whoever drew it, so the nearest group with a real name follows."""
    name = here.layer.name[:60]
    real = (one.layer.name for one in reversed(here.ancestors) if not MADE_UP.fullmatch(one.layer.name))
    group = next(real, None) if MADE_UP.fullmatch(name) else None
    return f"{name!r} in {group[:60]!r}" if group else repr(name)
