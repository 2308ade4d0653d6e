"""Price lists. Every line sits on one grid of baselines, so that lists side by side line up."""

from itertools import pairwise
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field
from typing_extensions import TypedDict

from design_tools.content.look import LINING_FIGURES, UNSNAPPED, Look
from design_tools.document.arrangement import Stack
from design_tools.document.geometry import Outline
from design_tools.document.layers import Frame, Layer, Shape, Text
from design_tools.document.paint import Stroke
from design_tools.document.type_styles import ParagraphStyle, TextStyle

Words = Annotated[str, Field(max_length=2_000)]


class Entry(TypedDict, total=False):
    heading: Words
    name: Words
    price: Words
    description: Words


class PriceList:
    def __init__(self, name: str, look: Look, heading_font: str | None, step: float, width: float) -> None:
        self.name, self.look, self.step, self.width = name, look, step, width
        self.item = look.style(weight=600)
        self.price = replace(self.item, features=LINING_FIGURES)
        self.description = look.style(0.88, fill=look.muted)
        self.heading = look.style(1.45, font=heading_font or look.font, weight=600, fill=look.accent)

    def text(self, name: str, words: str, style: TextStyle, lines: int = 1) -> Text:
        paragraph = ParagraphStyle(line_height=lines * self.step / style.size)
        return Text(name=name, text=words, style=style, paragraph=paragraph, flow=UNSNAPPED)

    def baseline(self, style: TextStyle, lines: int = 1) -> float:
        return self.look.measured("H", style, None, lines * self.step / style.size).lines[0].baseline

    def on_grid(self, name: str, words: str, style: TextStyle, lines: int) -> tuple[Text, float]:
        """The text, and how far down it must move for its baseline to meet the grid."""
        drop = (self.baseline(self.item) - self.baseline(style, lines)) % self.step
        return replace(self.text(name, words, style, lines), width="fill"), drop

    def leader(self, name: str, price_width: float) -> Shape:
        """Drawn from the right and in step with the list's edge, so that the dots of all rows form columns."""
        dot = self.look.size * 0.11
        line = Outline(verbs="ML", points=((100, dot / 2), (0, dot / 2)), width=100, height=dot)
        pitch = dot * 3.4
        stroke = Stroke(paint=self.look.muted, width=dot, cap="round", dash=(0, pitch), dash_offset=price_width % pitch)
        return Shape(name=name, form=line, width="fill", height=dot, stroke=stroke)

    def priced(self, name: str, entry: Entry, leaders: bool) -> Layer:
        title, gap = self.text(f"{name} name", entry.get("name", ""), self.item), self.look.size * 0.35
        if not entry.get("price"):
            return replace(title, width="fill")
        price = self.text(f"{name} price", entry["price"], self.price)
        price_width = self.look.measured(price.text, self.price).width
        fits = self.look.measured(title.text, self.item).width + price_width + 4 * gap < self.width
        parts = (
            (title, self.leader(f"{name} leader", price_width)) if leaders and fits else (replace(title, width="fill"),)
        )
        flow = Stack(direction="row", gap=gap, align="baseline")
        return Frame(name=f"{name} line", width="fill", flow=flow, children=(*parts, price))

    def rows(self, entries: list[Entry], leaders: bool) -> tuple[Layer, ...]:
        rows: list[Layer] = []
        for number, (entry, following) in enumerate(pairwise([*entries, Entry()]), 1):
            name, above, below, gap = f"{self.name} {number}", 0.0, 0.0, 0.0
            if entry.get("heading"):
                heading, drop = self.on_grid(f"{name} heading", entry["heading"], self.heading, 2)
                padding = (drop, 0, self.step - drop, 0)
                rows.append(
                    Frame(name=f"{name} head", width="fill", flow=Stack(), padding=padding, children=(heading,))
                )
            parts = [self.priced(name, entry, leaders)] if entry.get("name") or entry.get("price") else []
            if entry.get("description"):
                description, drop = self.on_grid(f"{name} description", entry["description"], self.description, 1)
                above, gap = (0, drop) if parts else (drop, 0)
                parts.append(description)
                below = self.step - drop
            elif following.get("heading"):
                below = self.step
            if parts:
                padding = (above, 0, below if following else 0, 0)
                rows.append(
                    Frame(
                        name=f"{name} item", width="fill", flow=Stack(gap=gap), padding=padding, children=tuple(parts)
                    )
                )
        return tuple(rows)
