"""The arguments that the text tools share, and how they find their layers and words."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from design_tools.document import units
from design_tools.document.document import Document
from design_tools.document.paint import visible
from design_tools.document.type_styles import Case
from design_tools.errors import DesignError
from design_tools.text.font_names import WEIGHTS, name_key
from design_tools.tools.arguments import MEASURE, PaintArg, Size, parsed

LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}", re.ASCII | re.IGNORECASE)


class Spacing(NamedTuple):
    ems: float = 0
    pixels: float = 0

    def at(self, size: float) -> float:
        return self.ems + self.pixels / size


def spacing(value: Any, doc: Document, most_ems: float) -> Spacing:
    """A bare number is in ems while that is plausible, and in pixels beyond."""
    number, unit = units.split_length(0 if value == "normal" else value)
    if unit in ("em", "%") or (abs(number) < most_ems and not str(value).strip()[-1].isalpha()):
        return Spacing(ems=number / 100 if unit == "%" else number)
    return Spacing(pixels=units.parse_length(value, doc.dpi))


def in_ems(given: Spacing, size: float, name: str, least: float, most: float) -> float:
    if not least <= (ems := given.at(size)) <= most:
        raise DesignError(f"{name}: must come to between {least} and {most} times the size, not {ems:.3g}")
    return ems


def weight(value: Any, doc: Document) -> int:
    number = WEIGHTS.get(name_key(str(value)[:20]), value)
    if not re.fullmatch(r"(1000|[1-9]\d{0,2})(\.0)?", str(number)):
        raise DesignError("write 100 to 900, or a word such as 'light', 'medium' or 'bold'")
    return int(float(number))


def language(tag: str) -> str:
    if not LANGUAGE_TAG.fullmatch(tag := tag.replace("_", "-")):
        raise DesignError(f"{tag[:30]!r} is not a language tag; write 'de', 'pt-BR' or 'zh-Hant'")
    return tag[:3].lower() + tag[3:]


def font(name: str) -> str:
    if not name_key(name) or len(name) > 300:
        raise DesignError("write a family's name, such as 'Inter'; find_fonts lists them")
    return name.strip()


Weight = Annotated[int, parsed(weight), MEASURE]
FontArg = Annotated[str, AfterValidator(font)]
Language = Annotated[str, AfterValidator(language)]
LetterSpacing = Annotated[Spacing, parsed(lambda value, doc: spacing(value, doc, 1)), MEASURE]
LineHeight = Annotated[
    Spacing, parsed(lambda value, doc: spacing(1.2 if value == "normal" else value, doc, 5)), MEASURE
]
Axes = Annotated[dict[str, float], Field(max_length=30)]
LineCount = Annotated[int, Field(ge=1, le=1000)]
Words = Annotated[str, Field(min_length=1, max_length=5000)]
Numbers = Annotated[list[int], Field(min_length=1, max_length=5000)]


class TypeOptions(TypedDict, total=False):
    font: FontArg
    size: Size
    weight: Weight
    italic: bool
    color: PaintArg
    letter_spacing: LetterSpacing
    case: Case
    language: Language


def style_fields(given: Mapping[str, Any], size: float) -> dict[str, Any]:
    """The TextStyle fields among a tool's arguments. `size` is the present one."""
    plain = ("font", "size", "weight", "italic", "case", "language", "underline", "strikethrough")
    fields = {key: given[key] for key in plain if key in given}
    if "color" in given:
        fields["fill"] = visible(given["color"])
    if "letter_spacing" in given:
        fields["letter_spacing"] = in_ems(given["letter_spacing"], given.get("size", size), "letter_spacing", -0.5, 5)
    return fields


def require_some(*given: object) -> None:
    if not any(given):
        raise DesignError("give at least one thing to change")
