"""Reading .cube colour lookup tables."""

import numpy as np

from design_tools.document.adjustments import ColorLookup
from design_tools.errors import DesignError
from design_tools.limits import within
from design_tools.pixels.adjusting import CUBE_SIDE, unit_cube
from design_tools.pixels.tone_curves import Values
from design_tools.storage.assets import put_asset

LARGEST_SIDE = 65
LARGEST_FILE = 30_000_000
HOW = "export it again as a .cube file"


def read_cube(text: str) -> ColorLookup:
    """Adobe's and Resolve's forms: a 1D table, a 3D one, or the first and then the second."""
    lines = [words for line in text.splitlines() if (words := line.partition("#")[0].split())]
    header = {words[0]: words[1:] for words in lines if words[0][0].isalpha()}
    try:
        rows = np.array([words for words in lines if not words[0][0].isalpha()], float).reshape(-1, 3)
        length, side = (int(header.get(f"LUT_{kind}_SIZE", ["0"])[0]) for kind in ("1D", "3D"))
        domains = [domain(header, kind) for kind in ("1D", "3D")]
    except (ValueError, IndexError):
        raise DesignError(f"the LUT has a line that cannot be read; {HOW}") from None
    within(side, LARGEST_SIDE, "points along the LUT's side")
    if min(length, side) < 0 or 1 in (length, side) or not len(rows) or len(rows) != length + side**3:
        raise DesignError(f"the LUT's {len(rows)} rows do not match its LUT_3D_SIZE or LUT_1D_SIZE; {HOW}")
    if not (np.isfinite(rows).all() and all((high > low).all() for low, high in domains)):
        raise DesignError(f"the LUT has a value or a domain that is not valid; {HOW}")
    colors = unit_cube(CUBE_SIDE if length else side)
    if length:
        curves = zip(colors.T, *domains[0], rows[:length].T, strict=True)
        colors = np.transpose([np.interp(at, np.linspace(low, high, length), curve) for at, low, high, curve in curves])
    if side:
        low, high = domains[1]
        colors = interpolated(rows[length:].reshape(side, side, side, 3), (colors - low) / (high - low))
    return ColorLookup(table=put_asset(np.clip(colors, -1, 2).astype("<f4").tobytes()))


def domain(header: dict[str, list[str]], kind: str) -> tuple[Values, Values]:
    low, high = header.get(f"LUT_{kind}_INPUT_RANGE", ["0", "1"])
    ends = np.array([header.get("DOMAIN_MIN", [low] * 3), header.get("DOMAIN_MAX", [high] * 3)], float).reshape(2, 3)
    return np.nan_to_num(ends[0], neginf=-1e6), np.nan_to_num(ends[1], posinf=1e6)


def interpolated(cube: Values, colors: Values) -> Values:
    places = np.clip(colors[:, ::-1], 0, 1) * (len(cube) - 1)
    first = np.minimum(places.astype(int), len(cube) - 2)
    result = np.zeros(colors.shape)
    for corner in np.ndindex(2, 2, 2):
        result += np.prod(1 - np.abs(places - first - corner), 1, keepdims=True) * cube[tuple((first + corner).T)]
    return result
