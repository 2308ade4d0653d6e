"""A number as a section of its format writes it, with a decimal point and commas between thousands."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from design_tools.formats.xlsx.codes import SLOTS, literal

WIDE = Context(prec=1200)  # holds any double, however it is scaled
GENERAL_DIGITS = 10


def shown_number(value: float, tokens: Sequence[str], is_negative: bool) -> str:
    tokens, thousands = without_scaling(tokens)
    amount = Decimal(f"{abs(value):.15g}").scaleb(2 * tokens.count("%") - 3 * thousands)
    slots = slots_in(tokens)
    exponent = next((at for at, token in enumerate(tokens) if token.upper() in ("E+", "E-")), None)
    if not slots:
        text = "".join(general(amount) if token.lower() == "general" else literal(token) for token in tokens)
    elif exponent is not None:
        text = scientific(amount, tokens[:exponent], tokens[exponent], tokens[exponent + 1 :])
    elif bar := next((at for at in range(slots[0], len(tokens) - 1) if is_bar(tokens, at)), None):
        text = fraction(amount, tokens[:bar], tokens[bar + 1 :])
        is_negative = is_negative and bool(re.match(r"[^/]*[1-9]", text))
    else:
        text, is_negative = fixed(amount, tokens), is_negative and bool(rounded(amount, places_in(tokens)))
    return "-" + text.lstrip() if is_negative and text else text


def slots_in(tokens: Sequence[str]) -> list[int]:
    return [at for at, token in enumerate(tokens) if token in SLOTS]


def without_scaling(tokens: Sequence[str]) -> tuple[list[str], int]:
    """Each comma that follows a digit, and leads to no other, divides by a thousand."""
    kept: list[str] = []
    thousands = 0
    for at, token in enumerate(tokens):
        following = next((each for each in tokens[at:] if each != ","), "")
        if token == "," and kept and kept[-1] in (*SLOTS, ".") and following not in SLOTS:
            thousands += 1
        else:
            kept.append(token)
    return kept, thousands


def point_in(tokens: Sequence[str]) -> int:
    return tokens.index(".") if "." in tokens else len(tokens)


def places_in(tokens: Sequence[str]) -> int:
    return len(slots_in(tokens[point_in(tokens) :]))


def rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, WIDE)


def general(amount: Decimal) -> str:
    """Excel shows ten digits. A longer whole number is kept, since it is a barcode or a telephone number."""
    if amount and not -9 <= amount.adjusted() < 16:
        return re.sub(r"\.?0*E", "E", f"{float(amount):.5E}")
    places = max(0, GENERAL_DIGITS - 1 - max(0, amount.adjusted()))
    return f"{rounded(amount, places).normalize():f}"


def whole(digits: str, tokens: Sequence[str]) -> str:
    """Fills the slots from the right, so that 000-0000 lays out a telephone number. The first takes what is left."""
    slots = slots_in(tokens)
    if not slots:
        return "".join(map(literal, tokens)) + digits
    commas = {at for at in range(slots[0], slots[-1]) if tokens[at] == "," and tokens[at - 1] in SLOTS}
    pieces = ["" if at in commas else literal(token) for at, token in enumerate(tokens)]
    left, count = list(digits), 0
    for at in reversed(slots):
        pieces[at] = ""
        for _ in range(max(1, len(left)) if at == slots[0] else 1):
            if digit := left.pop() if left else "0" * (tokens[at] == "0"):
                pieces[at] = digit + "," * bool(commas and count and count % 3 == 0) + pieces[at]
                count += 1
    return "".join(pieces)


def fixed(amount: Decimal, tokens: Sequence[str]) -> str:
    point = point_in(tokens)
    units, _, decimals = f"{rounded(amount, places_in(tokens)):f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    tail = (next(digits, "0" * (token == "0")) if token in SLOTS else literal(token) for token in tokens[point:])
    return whole(units.lstrip("0"), tokens[:point]) + "".join(tail)


def scientific(amount: Decimal, mantissa: Sequence[str], mark: str, exponent: Sequence[str]) -> str:
    """With several slots before the point, the power is a multiple of their count, as engineers write it."""
    width = len(slots_in(mantissa[: point_in(mantissa)]))
    step = max(1, width)
    power = (amount.adjusted() + (not width)) // step * step if amount else 0
    if rounded(amount.scaleb(-power), places_in(mantissa)) >= 10**width:
        power += step
    sign = "-" if power < 0 else mark[1].strip("-")
    return fixed(amount.scaleb(-power), mantissa) + mark[0] + sign + whole(str(abs(power)), exponent)


def is_bar(tokens: Sequence[str], at: int) -> bool:
    return tokens[at] == "/" and tokens[at - 1] in SLOTS and (tokens[at + 1] in SLOTS or tokens[at + 1].isdecimal())


def fraction(amount: Decimal, above: Sequence[str], below: Sequence[str]) -> str:
    """The denominator is the one written, or else the best that fits its slots."""
    start = max((at + 1 for at, token in enumerate(above) if token not in SLOTS), default=0)
    end = next((at for at, token in enumerate(below) if token not in SLOTS and not token.isdecimal()), len(below))
    lead, written, tail = above[:start], "".join(below[:end]), "".join(map(literal, below[end:]))
    if given := re.match(r"[1-9]\d*", written):
        denominator = int(given[0])
    else:
        denominator = Fraction(amount).limit_denominator(10**end - 1).denominator
    numerator = math.floor(Fraction(amount) * denominator + Fraction(1, 2))
    if not (slots := slots_in(lead)):
        return f"{whole('', lead)}{whole(str(numerator), above[start:])}/{denominator}{tail}"
    units, numerator = divmod(numerator, denominator)
    if not numerator:
        return whole(str(units), lead[: slots[-1] + 1]) + tail
    before = whole(str(units or ""), lead[: slots[-1] + 1])
    gap = "".join(map(literal, lead[slots[-1] + 1 :])) if before[-1:].isdigit() else ""
    return f"{before}{gap}{whole(str(numerator), above[start:])}/{denominator}{tail}"
