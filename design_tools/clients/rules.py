"""A client, a rule, and the form in which a rule can be checked."""

import secrets
import time
from typing import Annotated, Literal

import msgspec
from pydantic import AfterValidator, Field, with_config
from typing_extensions import TypedDict

from design_tools.document.color import parse_color
from design_tools.document.units import parse_offset
from design_tools.errors import DesignError
from design_tools.registry import STRICT

LONGEST_RULE, LONGEST_NAME = 400, 80
NO_CLIENT = "none"
Source = Literal["chat", "studio", "command line", "sidecar"]


def valid_color(text: str) -> str:
    parse_color(text)
    return text


def valid_width(text: str) -> str:
    parse_offset(text)
    return text


Phrases = Annotated[list[Annotated[str, Field(pattern=r"\S", max_length=200)]], Field(max_length=24)]
Colors = Annotated[list[Annotated[str, AfterValidator(valid_color)]], Field(max_length=24)]
Width = Annotated[str, AfterValidator(valid_width)]


@with_config(STRICT)
class Check(TypedDict, total=False):
    fonts: Phrases
    banned_fonts: Phrases
    align: list[Literal["left", "center", "right", "justify"]]
    only: Literal["headlines", "body"]  # the text that the three above are about
    colors: Colors
    banned_colors: Colors
    no_gradients: bool
    logo_corner: Literal["top left", "top right", "bottom left", "bottom right"]
    logo_min_width: Width
    logo_max_width: Width
    required_words: Phrases
    banned_words: Phrases


class Client(msgspec.Struct, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()
    kit: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class Rule(msgspec.Struct, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: f"r{secrets.token_hex(3)}")
    client: str | None = None  # None is all of the user's work
    text: str
    check: Check = {}
    source: Source
    at: float = msgspec.field(default_factory=time.time)
    episodes: tuple[str, ...] = ()  # the work that it came from
    docs: tuple[str, ...] = ()
    private: bool = False
    waits: str = ""  # why it needs the person's own yes; until then it is given to no brief
    replaces: str | None = None  # the rule that goes when this one is in force
    history: tuple[str, ...] = ()  # such as "confirmed in the studio"

    @property
    def origin(self) -> str:
        place = {"chat": "stored from a chat", "sidecar": "noticed by the sidecar"}.get(self.source)
        day = time.strftime("%Y-%m-%d", time.localtime(self.at))
        work = f", during {'private ' * self.private}work on {', '.join(self.docs[:3])}" * bool(self.docs)
        return "; ".join([f"{place or f'written in the {self.source}'} on {day}{work}", *self.history])


class Given(msgspec.Struct, frozen=True):
    """Whose work a brief was, and the rules that came with it."""

    client: Client | None = None
    rules: tuple[Rule, ...] = ()


def name_of(client: Client | None) -> str | None:
    return client.name if client else None


def one_line(text: str, what: str, longest: int) -> str:
    line = " ".join(text.split())
    if len(line) > longest or not any(map(str.isalnum, line)):
        raise DesignError(f"{what}: give 1 to {longest} characters, with a letter or digit among them")
    return line
