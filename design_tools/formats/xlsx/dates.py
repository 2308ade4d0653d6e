"""A count of days as the date, time or duration that a section of its format writes."""

import locale
import re
from datetime import datetime, timedelta
from functools import lru_cache

from icu4py.messageformat import MessageFormat

from design_tools.formats.xlsx.codes import DATE_PART, ELAPSED, Section, literal

SECONDS = {"h": 3600, "m": 60, "s": 1}
CALENDARS = {3: "japanese", 4: "roc", 6: "islamic-tbla", 7: "buddhist", 8: "hebrew", 0x17: "islamic-umalqura"}
SYSTEM_DATE = ("F800", "x-sysdate")  # saved with dd, and shown without the zero
ERAS = {"ja": "japanese", "zh_TW": "roc"}


def language_and_calendar(tag: str) -> tuple[str, str]:
    """From [$-de-DE], or from hexadecimal: a Windows language in the last four digits, and a calendar before it."""
    if not re.fullmatch(r"[\da-fA-F]{1,8}", tag):
        named = re.match(r"[a-z]{2,3}(-[A-Z][a-zA-Z]+)*", tag)
        return named[0].replace("-", "_") if named else "en", "gregorian"
    number = int(tag, 16)
    return locale.windows_locale.get(number & 0xFFFF, "en"), CALENDARS.get(number >> 16 & 0x1F, "gregorian")


@lru_cache(4096)
def by_icu(pattern: str, noon: datetime, language: str, calendar: str) -> str:
    writer = MessageFormat(f"{{day,date,{pattern}}}", f"{language}@calendar={calendar};numbers=latn")
    return writer.format({"day": noon})


def day_part(token: str, day: datetime, section: Section) -> str:
    language, calendar = language_and_calendar(section.locale)
    letter, size = token[0], len(token)
    if letter in "ge":
        calendar = ERAS.get(language) or ERAS.get(language[:2], calendar)
    if calendar == "gregorian" and (letter in "ye" or (letter in "md" and size < 3)):
        number = {"m": day.month, "d": day.day}.get(letter, day.year if size > 2 or letter == "e" else day.year % 100)
        return str(number).zfill(2 if letter == "y" else size)
    # Slavic months change their ending beside a day.
    month = "M" if any(each.lower() in ("d", "dd") for each in section.tokens) else "L"
    pattern = {
        "m": month * (size if size < 6 else 4),
        "d": "d" * size if size < 3 else "E" * min(size, 4),
        "a": "E" * min(size, 4),
        "g": "GGGGG" if size == 1 else "G",
        "e": "y" * min(size, 2),
    }.get(letter, "y" if size > 2 else "yy")
    if letter == "g" and calendar == "gregorian":
        return ""
    if calendar == "gregorian" and letter != "b":  # the same names, from a year that every system's clock can hold
        day = datetime(2024, day.month, 1) if letter == "m" else datetime(2024, 1, 1 + day.weekday())
    name = by_icu(pattern, day.replace(hour=12), language, "buddhist" if letter == "b" else calendar)
    return name[:1] if token == "gg" else name


def shown_date(days: float, section: Section, is_1904: bool) -> str:
    tokens = [token.lower() for token in section.tokens]
    parts = [at for at, token in enumerate(tokens) if DATE_PART.fullmatch(token)]
    letters = [" ", *(tokens[at].strip("[")[0] for at in parts), " "]
    minutes = {at for index, at in enumerate(parts) if letters[index] == "h" or letters[index + 2] == "s"}
    decimals = [at for at, token in enumerate(tokens) if token == "0" and "." in tokens[:at] and "s" in letters]
    seconds, ticks = divmod(int(abs(days) * 86_400 * 10 ** len(decimals) + 0.5), 10 ** len(decimals))
    count = seconds // 86_400
    # Excel counts a 29 February 1900 that never was.
    day = (datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30 + (count < 60))) + timedelta(count)
    hour, is_twelve = seconds // 3600 % 24, bool({"am/pm", "a/p", "上午/下午"} & set(tokens))
    clock = {"h": (hour % 12 or 12) if is_twelve else hour, "m": seconds // 60 % 60, "s": seconds % 60}

    def piece(at: int, token: str) -> str:
        if ELAPSED.fullmatch(token):
            return str(seconds // SECONDS[token[1]]).zfill(len(token) - 2)
        if token in ("am/pm", "a/p", "上午/下午"):
            morning, afternoon = (section.tokens[at] if token == "a/p" else token.upper()).split("/")
            return afternoon if hour >= 12 else morning
        if at in decimals:
            return str(ticks).zfill(len(decimals))[decimals.index(at)]
        if at not in parts:
            return "" if token in ("b1", "b2") else literal(section.tokens[at])
        if token[0] in "hs" or (token in ("m", "mm") and at in minutes):
            return str(clock[token[0]]).zfill(min(2, len(token)))
        if token in ("d", "dd") and not count and not is_1904:  # a duration of under a day
            return "0" * len(token)
        return day_part("d" if token == "dd" and section.locale in SYSTEM_DATE else token, day, section)

    return "-" * (days < 0) + "".join(piece(at, token) for at, token in enumerate(tokens))
