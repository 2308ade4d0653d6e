"""A Markdown file as a manuscript."""

import re
import shlex
from base64 import b64decode
from collections import Counter
from pathlib import Path
from typing import Any, get_args
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from design_tools.content.chart_recipe import ChartKind, checked_chart
from design_tools.content.chart_tables import from_table
from design_tools.errors import DesignError
from design_tools.formats.catalogue import reader_for
from design_tools.formats.markdown.inline import runs_and_images
from design_tools.formats.raster_import import import_picture
from design_tools.formats.tables import parse_rows
from design_tools.limits import within
from design_tools.storage.workspace import Workspace
from design_tools.story.manuscript import (
    BULLETS,
    LANGUAGE_TAG,
    LINE_BREAK,
    MAX_CHARACTERS,
    MAX_PARTS,
    Figure,
    ListItem,
    Manuscript,
    Part,
    Passage,
    Rule,
    Run,
    Table,
    joined,
    plain,
    slug,
    trimmed,
)
from design_tools.story.report import contents_heading

ABOUT = ("title", "subtitle", "author", "date", "lang", "papersize", "toc", "cover")
CAPTION = re.compile(r"(Figure|Table): +")
ANCHOR = re.compile(r"\s*\{#([\w:.-]+)\}$")
TASKS = {"[ ] ": "☐", "[x] ": "☑", "[X] ": "☑"}
COMMENT = re.compile(r"(?:\s*<!--(?:(?!-->).)*-->)+\s*", re.DOTALL)
DEEPEST = 40


def read_markdown(data: bytes, path: Path, workspace: Workspace) -> Manuscript:
    within(len(data), MAX_CHARACTERS, f"bytes in {path.name}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise DesignError(f"{path.name} is not UTF-8 text; save it as UTF-8")
    within(text.count("\n"), 3 * MAX_PARTS, f"lines in {path.name}")
    within(len(re.findall(r"\n\r?\n\S", text)), MAX_PARTS, f"paragraphs in {path.name}")
    parser = MarkdownIt("commonmark", {"typographer": True, "maxNesting": DEEPEST})
    parser.enable(["table", "strikethrough", "smartquotes"]).use(footnote_plugin).use(front_matter_plugin)
    seen: dict[str, Any] = {}
    manuscript = Reader(parser, path, workspace).read(parser.parse(text.lstrip("\r\n"), seen))
    for label, number in seen.get("footnotes", {}).get("refs", {}).items():
        if number < 0:
            manuscript.lose(f"the footnote [^{label[1:40]}] is left out, since nothing calls it")
    return manuscript


class Reader:
    def __init__(self, parser: MarkdownIt, path: Path, workspace: Workspace) -> None:
        self.parser, self.path, self.workspace, self.manuscript = parser, path, workspace, Manuscript()
        self.open = list[Token]()  # the blocks around the token being read
        self.numbers = list[int]()  # of each open list's current item
        self.is_new_item = self.starts_page = False
        self.slugs = Counter[str]()

    def read(self, tokens: list[Token]) -> Manuscript:
        for token in tokens:
            if token.level >= DEEPEST - 1:
                raise DesignError(f"{self.path.name} nests its lists or quotes too deeply")
            if token.nesting > 0:
                self.begin(token)
            elif token.nesting < 0:
                self.numbers = self.numbers[:-1] if self.open.pop().tag in ("ul", "ol") else self.numbers
            elif token.type == "inline":
                self.paragraph(token.children or [])
            elif token.type in ("fence", "code_block"):
                self.code(token)
            elif token.type == "html_block":
                self.markup(token)
            elif token.type == "hr":
                self.add(Rule())
            elif token.type == "front_matter":
                self.front_matter(token.content)
        return self.manuscript

    def add(self, part: Part) -> None:
        part.starts_page, self.starts_page = self.starts_page, False
        self.manuscript.parts.append(part)

    def inside(self, kind: str) -> Token | None:
        return next((token for token in reversed(self.open) if token.type.endswith(f"{kind}_open")), None)

    def begin(self, token: Token) -> None:
        self.open.append(token)
        if token.tag in ("ul", "ol"):
            self.numbers.append(int(token.attrs.get("start", 1)) - 1)
        elif token.tag == "li":
            self.numbers[-1] += 1
            self.is_new_item = True
        elif token.tag == "table" and not self.inside("footnote"):
            self.table = Table([])
            self.add(self.table)
        elif token.tag == "tr" and not self.inside("footnote"):
            self.table.rows.append([])

    def front_matter(self, source: str) -> None:
        try:
            given = yaml.load(source[:20_000], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            cause = getattr(error, "problem", "nested too deeply")
            raise DesignError(f"the front matter of {self.path.name} is not YAML ({cause}); quote its values") from None
        if not isinstance(given, dict):  # it was text between two rules
            self.read(self.parser.parse(source))
            return
        for key, value in given.items():
            key = {"authors": "author", "language": "lang"}.get(key.lower(), key.lower())
            names = (
                [one.get("name") if isinstance(one, dict) else one for one in value]
                if isinstance(value, list)
                else [value]
            )
            words = " ".join(", ".join(one for one in names if isinstance(one, str)).split())
            if key in ABOUT and words and (key != "lang" or LANGUAGE_TAG.fullmatch(words)):
                self.manuscript.about[key] = words

    def markup(self, token: Token) -> None:
        if re.search(r"(page-)?break-(before|after)|<!--\s*(page ?break|newpage)", token.content):
            self.starts_page = True
        if COMMENT.fullmatch(token.content) or re.match(r"\s*<(style|script)", token.content):
            return
        if re.search(r"</?(table|ul|ol|h\d)\b", token.content):
            self.manuscript.lose(f"line {(token.map or [0])[0] + 1}: HTML structure is kept only as its words")
        source = re.sub(r"</(tr|li|h\d)>", "<br>", token.content)
        source = re.sub(r"(</?(table|t[rdh]|thead|tbody|[uo]l|li|h\d)\b[^<>]*>\s*)+", " ", source)
        self.paragraph(self.parser.parseInline(source)[0].children or [])

    def paragraph(self, tokens: list[Token]) -> None:
        pieces, runs = list(runs_and_images(tokens)), list[Run]()
        is_alone = sum(isinstance(one, Token) or bool(one.text.strip()) for one in pieces) == 1
        for piece in pieces:
            if isinstance(piece, Run):
                runs.append(piece)
            elif self.inside("table") or self.inside("footnote") or self.inside("heading"):
                self.manuscript.lose(f"the picture {str(piece.attrs.get('src'))[:60]}: only its description is kept")
                runs.append(Run(piece.content))
            else:
                self.words(trimmed(runs))
                runs = []
                self.picture(piece, is_alone)
        self.words(trimmed(runs))

    def words(self, runs: list[Run]) -> None:
        text, notes = plain(runs), self.manuscript.footnotes
        if note := self.inside("footnote"):
            key = str(note.meta["id"])
            notes[key] = joined([notes.get(key, []), [run for run in runs if run.field != "note"]])
        elif self.inside("table"):
            self.table.rows[-1].append(runs)
            if len(self.table.rows) == 1:
                align: Any = str(self.open[-1].attrs.get("style", "")).removeprefix("text-align:")
                self.table.aligns.append(align or None)
        elif not runs:
            return
        elif heading := self.inside("heading"):
            runs, anchors = without_anchor(runs)
            name = slug(plain(runs))
            anchors.append(f"{name}-{self.slugs[name]}" if self.slugs[name] else name)
            self.slugs[name] += 1
            self.add(Passage(f"heading {heading.tag[1]}", runs, anchors=anchors))
        elif around := self.inside("list"):
            self.item(runs, around)
        elif text.lower() in ("[toc]", "[[toc]]", "[[_toc_]]", "\\tableofcontents"):
            self.add(contents_heading(self.manuscript.about.get("lang", "")))
        elif text in ("\\newpage", "\\pagebreak"):
            self.starts_page = True
        elif not ((found := CAPTION.match(runs[0].text)) and self.captions(found, runs)):
            self.add(Passage("quote" if self.inside("blockquote") else "body", runs))

    def item(self, runs: list[Run], around: Token) -> None:
        depth = len(self.numbers) - 1
        marker = f"1{around.markup}" if around.tag == "ol" else BULLETS[depth % len(BULLETS)]
        if self.is_new_item and runs[0].text[:4] in TASKS:
            marker, runs = TASKS[runs[0].text[:4]], [runs[0]._replace(text=runs[0].text[4:]), *runs[1:]]
        self.add(ListItem(runs, depth, marker if self.is_new_item else "", self.numbers[-1]))
        self.is_new_item = False

    def captions(self, found: re.Match[str], runs: list[Run]) -> bool:
        """A table's caption goes above it, whichever side it was written on."""
        runs, anchors = without_anchor([runs[0]._replace(text=runs[0].text[found.end() :]), *runs[1:]])
        parts, caption = self.manuscript.parts, caption_of(found[1], runs, anchors)
        if found[1] == "Figure" and not (parts and isinstance(parts[-1], Figure)):
            return False
        has_one = len(parts) > 1 and isinstance(parts[-2], Passage) and parts[-2].style == "caption"
        has_one = has_one and any(run.field == "table" for run in getattr(parts[-2], "runs", ()))
        if found[1] == "Table" and parts and isinstance(parts[-1], Table) and not has_one:
            caption.starts_page = parts[-1].starts_page
            parts.insert(-1, caption)
        else:
            self.add(caption)
        return True

    def picture(self, token: Token, is_alone: bool) -> None:
        source, title = unquote(str(token.attrs.get("src", ""))), str(token.attrs.get("title", ""))
        alt = "".join(child.content for child in token.children or ()) or token.content
        width = str(token.attrs.get("width", ""))
        try:
            if source.startswith("data:"):
                content: Any = import_picture(embedded_bytes(source), "a picture in the text")
            else:
                path = self.workspace.existing(
                    source if "://" in source else self.path.parent / source.replace("\\", "/")
                )
                is_drawing = path.suffix.lower() in (".svg", ".pdf")
                data = path.read_bytes()
                content = (
                    reader_for(path)(data, path, self.workspace).document
                    if is_drawing
                    else import_picture(data, path.name)
                )
        except DesignError as error:
            self.manuscript.lose(f"the picture {source[:60]} is left out: {str(error).partition('. A picture')[0]}")
            self.add(Passage("body", [Run(f"[{alt or source[:60]}]", frozenset({"italic"}))]))
            return
        self.add(Figure(content, alt or title, float(width) if width.isdecimal() else None))
        if title and is_alone:
            self.add(caption_of("Figure", [Run(title)], []))

    def code(self, token: Token) -> None:
        lines = token.content.rstrip("\n").expandtabs(4).replace("\n", LINE_BREAK)
        if self.inside("footnote"):
            self.words([Run(lines, frozenset({"code"}))])
        elif token.info.split()[:1] == ["chart"]:
            try:
                self.add(self.chart(token))
            except (DesignError, ValueError) as error:
                raise DesignError(f"the chart at line {(token.map or [0])[0] + 1}: {error}") from None
        elif lines.strip():
            self.add(Passage("code", [Run(lines)]))

    def chart(self, token: Token) -> Figure:
        recipe: dict[str, Any] = {"type": "column"}
        for word in shlex.split(token.info)[1:]:
            key, _, value = word.partition("=")
            if word in get_args(ChartKind):
                recipe["type"] = word
            elif word == "stacked" or (key in ("format", "alt", "decimal") and value):
                recipe[key] = value or True
            else:
                raise DesignError(
                    f"{word!r} is none of {', '.join(get_args(ChartKind))}, stacked, format=, decimal=, alt="
                )
        data = from_table(
            parse_rows(token.content, self.manuscript.losses), recipe.get("decimal"), None, self.manuscript.lose
        )
        return Figure(checked_chart(data | recipe), recipe.get("alt", ""))


def embedded_bytes(address: str) -> bytes:
    try:
        return b64decode(address.partition(",")[2])
    except ValueError:
        raise DesignError("its data is damaged") from None


def without_anchor(runs: list[Run]) -> tuple[list[Run], list[str]]:
    if found := ANCHOR.search(runs[-1].text[-200:]):
        return [*runs[:-1], runs[-1]._replace(text=runs[-1].text[: -len(found[0])])], [found[1]]
    return runs, []


def caption_of(kind: str, runs: list[Run], anchors: list[str]) -> Passage:
    label = frozenset({"label"})
    number = Run("0", label, field="table" if kind == "Table" else "figure")
    return Passage("caption", [Run(f"{kind} ", label), number, Run("\u2002"), *runs], anchors=anchors)
