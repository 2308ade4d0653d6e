"""Finding the variable fonts that Skia draws wrongly."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from design_tools.text.font_files import Source, open_font

OWN_PEAK, OWN_REGION, LOW_BITS = 0x8000, 0x4000, 0x0FFF


@lru_cache(256)
def reuses_peaks(source: Source, index: int) -> bool:
    """Whether glyphs give one shared peak different regions.

    Skia's FreeType keeps one scalar for each peak, so there a letter's weight depends on what was drawn before it.
    """
    peaks = set(shared_peaks(open_font(source, index).reference_table("gvar").data))
    return len(peaks) > len(dict(peaks))


def shared_peaks(gvar: bytes) -> Iterator[tuple[int, bytes]]:
    """Each use of a shared peak in a gvar table, with its region if that is spelled out."""

    def number(at: int, size: int = 2) -> int:
        return int.from_bytes(gvar[at : at + size])

    point, base, is_long = 2 * number(4), number(16, 4), number(14) & 1
    starts = [base + (number(20 + 4 * n, 4) if is_long else 2 * number(20 + 2 * n)) for n in range(number(12) + 1)]
    reached = 0
    for start, end in pairwise(starts):
        if not reached <= start < end <= len(gvar):
            continue
        at, reached = start + 4, end
        for _ in range(min(number(start) & LOW_BITS, (end - start) // 4)):
            flags = number(at + 2)
            region = at + 4 + (point if flags & OWN_PEAK else 0)
            at = region + (2 * point if flags & OWN_REGION else 0)
            if at <= end and not flags & OWN_PEAK:
                yield flags & LOW_BITS, gvar[region:at]
