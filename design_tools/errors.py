"""The one error that callers see."""

import difflib
from collections.abc import Iterable


class DesignError(ValueError):
    """A fault in the caller's input: one line for each problem, saying what to do instead."""


def unknown(kind: str, name: str, known: Iterable[str]) -> DesignError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(dict.fromkeys(known))
    near = difflib.get_close_matches(name[:100], names, n=1, cutoff=0.5)
    listed = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    hint = f"did you mean {near[0]!r}?" if near else f"choose from: {listed}" if names else "there are none"
    return DesignError(f"no {kind} {name[:100]!r}; {hint}")
