"""The named styles of a story. A document's own win, and the rest follow its body text and its brand."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from design_tools.content.look import LINING_FIGURES, UNSNAPPED, Look
from design_tools.document.color import WHITE, Color, contrast_ratio, legible_on, parse_color
from design_tools.document.document import Document, Page
from design_tools.document.layers import Text, new_id
from design_tools.document.luminance import AA
from design_tools.document.styles import Style
from design_tools.document.type_styles import Hyphenation, ParagraphStyle, TabStop, TextStyle
from design_tools.document.units import Percent
from design_tools.editing.styles import styled
from design_tools.story.frames import frames_on
from design_tools.text.optical_size import optical_scale

BODY_FONT, HEADING_FONT, LABEL_FONT, CODE_FONT = "Lora", "Fraunces", "Inter", "JetBrains Mono"
INK, ACCENT, WARM = map(parse_color, ("#1d232b", "#14506b", "#c9772e"))
CONTENTS_LEVELS = ("contents 1", "contents 2")
INSETS = {"quote": 1.3, "code": 0.9, "contents 2": 1}  # in ems of the body text


def body_size(doc: Document, page: Page) -> float:
    """10.5 pt on paper, a little less on small pages, and in proportion on a screen."""
    if size := next((style.size for style in doc.styles if style.name == "body"), None):
        return size
    short, point = min(page.width, page.height), doc.dpi / 72
    if doc.medium == "print":
        return point * (9.5 if short < 480 * point else 10.5)
    return max(14, round(short / 45))


def default_styles(look: Look, body: str, heading: str) -> list[Style]:
    em, ink, accent, muted, label = look.size, look.ink, look.accent, look.muted, look.font

    def text(name: str, font: str, size: float, leading: float, before: float, after: float, **own: Any) -> Style:
        usual: dict[str, Any] = {
            "fill": ink,
            "weight": 400,
            "italic": False,
            "keep_with_next": False,
            "starts_page": False,
        }
        usual |= {"space_before": round(before * em, 2), "space_after": round(after * em, 2)}
        return Style(name=name, font=font, size=round(size * em, 2), line_height=leading, **usual | own)

    held: dict[str, Any] = {"keep_with_next": True, "weight": 600}
    return [
        text("title", heading, 2.7, 1.1, 0, 0.7, **held, fill=accent),
        text("subtitle", body, 1.3, 1.35, 0, 1.2, fill=muted),
        text("byline", label, 0.86, 1.4, 0, 2.6, fill=muted),
        text("heading 1", heading, 2, 1.15, 2.8, 1, **held, fill=accent),
        text("heading 2", heading, 1.3, 1.25, 1.9, 0.5, **held),
        text("heading 3", label, 0.96, 1.35, 1.5, 0.3, **held, fill=accent),
        *(text(f"heading {level}", body, 1, 1.4, 1.2, 0.2, **held, italic=level > 4) for level in (4, 5, 6)),
        text("body", body, 1, 1.55, 0, 0.8),
        text("list", body, 1, 1.55, 0, 0.9),
        text("quote", body, 1.1, 1.5, 1.4, 1.4, italic=True, fill=accent),
        text("code", CODE_FONT, 0.82, 1.5, 1.6, 1.7),
        text("caption", label, 0.82, 1.4, 0.8, 1.9, fill=muted),
        text("table text", label, 0.84, 1.3, 0, 0),
        text("footnote", label, 0.76, 1.4, 0, 0, fill=muted),
        text("contents heading", heading, 2, 1.15, 2.8, 1.4, **held, fill=accent),
        text("contents 1", label, 1, 1.35, 1.4, 0.45, weight=600),
        text("contents 2", label, 0.93, 1.35, 0, 0.45),
        text("running head", label, 0.76, 1.2, 0, 0, fill=muted),
        Style(name="link", fill=accent),
        Style(name="quote rule", fill=accent),
        Style(name="code panel", fill=look.faded(0.05)),
        Style(name="footnote rule", fill=look.faded(0.45)),
    ]


@dataclass
class Theme:
    look: Look
    styles: dict[str, Style]
    worn: dict[str, TextStyle]  # what most text of each style has now, after a change of brand or font

    def text(self, name: str) -> Text:
        """An empty paragraph."""
        em, language = self.look.size, self.look.doc.language
        paragraph = ParagraphStyle(inset=INSETS.get(name, 0) * em, balance=name in ("title", "subtitle"))
        style = TextStyle(language=language, optical_scale=self.look.optical_scale)
        if name in ("body", "list") and language:
            paragraph = replace(paragraph, hyphenation=Hyphenation(shortest_word=8, capitalized=False))
        elif name in CONTENTS_LEVELS:
            stop = TabStop(at=Percent(value=100), align="end", leader="." * (name != CONTENTS_LEVELS[0]))
            paragraph, style = replace(paragraph, tabs=(stop,)), replace(style, features=LINING_FIGURES)
        elif name == "code":
            paragraph, style = replace(paragraph, direction="ltr"), replace(style, features=(("calt", 0),))
        blank = Text(id=new_id(), text="", width="fill", style=style, paragraph=paragraph, flow=UNSNAPPED)
        text = styled(blank, self.styles[name])
        assert isinstance(text, Text)
        return replace(text, style=self.worn[name]) if name in self.worn else text


def theme_of(doc: Document, page: Page, like: TextStyle | None = None) -> Theme:
    """`like` is the body text of a layout that has no style for it."""
    own, kit = {style.name: style for style in doc.styles}, doc.brand
    ground = page.background if isinstance(page.background, Color) else WHITE
    body = own.get("body") or like

    def first_legible(*paints: object) -> Color:
        colors = (paint for paint in paints if isinstance(paint, Color))
        return next((color for color in colors if contrast_ratio(color, ground) >= AA), legible_on(ground))

    ink = first_legible(body and body.fill, *(color for color in doc.swatches if color.swatch == "ink"), INK)
    font = (body and body.font) or (kit and kit.body_font)
    size = (body and body.size) or body_size(doc, page)
    label_font = (own["caption"].font if "caption" in own else font) or LABEL_FONT
    look = Look(doc, ground, ink, ink, label_font, size, optical_scale(doc, page))
    hues = filter(look.stands_out, (*(kit.colors if kit else ()), *doc.swatches))
    look = look._replace(accent=first_legible("link" in own and own["link"].fill, *hues, ACCENT, ink))
    defaults = default_styles(look, font or BODY_FONT, (kit and kit.heading_font) or font or HEADING_FONT)
    blocks = (block for sheet in doc.pages for frame in frames_on(sheet) for block in frame.children)
    used = Counter((block.style_name, block.style) for block in blocks if isinstance(block, Text))
    worn = {name: style for (name, style), _ in reversed(used.most_common()) if name}
    return Theme(look, {style.name: style for style in defaults} | own, worn)
