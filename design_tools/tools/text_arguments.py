"""The arguments that the text tools share, and how they find their layers and words."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from design_tools.document import tree, units
from design_tools.document.addressing import instance_parts, layers_of
from design_tools.document.document import Document
from design_tools.document.layers import Container, Layer, Text
from design_tools.document.tree import Found
from design_tools.document.type_styles import Case
from design_tools.errors import DesignError
from design_tools.text.font_names import WEIGHTS, name_key
from design_tools.text.spans import Range
from design_tools.tools.arguments import MEASURE, PaintArg, Size, parsed
from design_tools.tools.placement import visible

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


def text_layers(doc: Document, references: str | Sequence[str]) -> list[Found]:
    """A group or a frame stands for the text inside it, and a threaded frame for its whole thread."""
    matches, founds = tree.find_all(doc, references), dict[str, Found]()
    for match in matches:
        inner = [match]
        if isinstance(match.layer, Container):
            inner = list(layers_of(match.page, None, (*match.ancestors, tree.opened(doc, match.layer))))
        for own in (*inner, *instance_parts(doc, (one for one in inner if one is not match))):
            if isinstance(own.layer, Text):
                story = own.layer.flow.story
                head = next(tree.every_layer(doc, story), own) if story else own
                founds[head.layer.id] = head
    if not founds:
        tree.as_kind(matches[0].layer, Text)
    return list(founds.values())


def edit_each(doc: Document, founds: Sequence[Found], change: Callable[[Found], Layer]) -> Document:
    return tree.substitute(doc, founds, lambda found: [change(found)])


def edit_text(doc: Document, references: str | Sequence[str], change: Callable[[Text], Text]) -> Document:
    return edit_each(doc, text_layers(doc, references), lambda found: change(tree.as_kind(found.layer, Text)))


def ranges_of(layer: Text, match: str | None, occurrence: int | None = None) -> list[Range]:
    """Where `match` is in the copy; all of the copy without one. Case counts only if it tells matches apart."""
    if match is None:
        return [(0, len(layer.text))]
    found = list(re.finditer(re.escape(match), layer.text)) or list(re.finditer(re.escape(match), layer.text, re.I))
    if not found:
        raise DesignError(f"{layer.name!r} does not contain {match[:60]!r}; it says {layer.text[:80]!r}")
    if occurrence and occurrence > len(found):
        raise DesignError(f"{layer.name!r} has {match[:60]!r} only {len(found)} times")
    return [one.span() for one in (found[occurrence - 1 : occurrence] if occurrence else found)]


def require_some(*given: object) -> None:
    if not any(given):
        raise DesignError("give at least one thing to change")
