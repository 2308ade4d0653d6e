"""The design that a manuscript gets when it is given none."""

from msgspec.structs import replace

from design_tools.content.look import UNSNAPPED
from design_tools.document.arrangement import Anchor, Stack
from design_tools.document.color import WHITE, mixed
from design_tools.document.document import Document, Page
from design_tools.document.layers import Frame, Layer, Shape, Text, new_id
from design_tools.document.presets import page_size
from design_tools.layout.pages import SECTION
from design_tools.story.frames import Membership, column_frames
from design_tools.story.manuscript import ListItem, Manuscript, Passage, Run, plain
from design_tools.story.reflow import reflowed
from design_tools.story.setting import Setter
from design_tools.story.theme import ACCENT, INK, WARM, Theme, body_size, theme_of
from design_tools.text.spans import restyled

FRONT = ("title", "subtitle", "byline")
LONG, CHAPTER = 7_000, 3_500  # characters that earn a cover and contents, and a section its own page
MEASURE = 38.5  # ems, which is about 75 letters
CONTENTS = {
    "de": "Inhalt", "fr": "Sommaire", "es": "Índice", "it": "Indice", "pt": "Índice", "nl": "Inhoud",
    "sv": "Innehåll", "da": "Indhold", "pl": "Spis treści", "ru": "Содержание", "ar": "المحتويات", "he": "תוכן",
    "ja": "目次", "zh": "目录", "ko": "목차",
}  # fmt: skip


def contents_heading(language: str) -> Passage:
    return Passage("contents heading", [Run(CONTENTS.get(language[:2].lower(), "Contents"))])


def passages(manuscript: Manuscript, *styles: str) -> list[Passage]:
    return [part for part in manuscript.parts if isinstance(part, Passage) and part.style in styles]


def with_title_block(manuscript: Manuscript) -> None:
    """A lone first-level heading at the very start is the title, and the others then move up a level."""
    about, parts, tops = manuscript.about, manuscript.parts, passages(manuscript, "heading 1")
    is_opened = bool(tops) and tops[0] is parts[0] and not passages(manuscript, "title")
    if is_opened and (tops[0].text == about.get("title") or (len(tops) == 1 and "title" not in about)):
        tops[0].style = "title"
    elif "title" in about and not passages(manuscript, "title"):
        parts.insert(0, Passage("title", [Run(about["title"])]))
    headings = passages(manuscript, *(f"heading {level}" for level in range(1, 7)))
    levels = sorted({heading.style for heading in headings})
    for heading in headings:
        heading.style = f"heading {levels.index(heading.style) + 1}"
    byline = "  ·  ".join(about[key] for key in ("author", "date") if key in about)
    at = len(passages(manuscript, "title")[:1])
    parts[at:at] = [Passage(s, [Run(w)]) for s, w in (("subtitle", about.get("subtitle")), ("byline", byline)) if w]


def wanted(manuscript: Manuscript, key: str, otherwise: bool) -> bool:
    return manuscript.about[key].lower() in ("true", "yes") if key in manuscript.about else otherwise


def report_of(manuscript: Manuscript) -> Document:
    with_title_block(manuscript)
    about, parts = manuscript.about, manuscript.parts
    length = sum(len(plain(part.runs)) for part in parts if isinstance(part, Passage | ListItem))
    titles, sections = passages(manuscript, "title"), passages(manuscript, "heading 1")
    front = next((at for at, part in enumerate(parts) if getattr(part, "style", "") not in FRONT), len(parts))
    has_cover = 0 < front < len(parts) and wanted(manuscript, "cover", length > LONG)
    if not passages(manuscript, "contents heading") and wanted(manuscript, "toc", length > LONG and len(sections) > 2):
        parts.insert(front, contents_heading(about.get("lang", "")))
    opening = parts[front : front + 2]
    if has_cover and len(opening) == 2 and opening[0] in passages(manuscript, "contents heading"):
        opening[1].starts_page = True
    doc = Document(
        title=" ".join(titles[0].text.split())[:500] if titles else "",
        author=about.get("author") or about.get("creator", ""),
        language=about.get("lang", ""),
        medium="print",
        swatches=(replace(INK, swatch="ink"), replace(ACCENT, swatch="accent"), replace(WARM, swatch="second accent")),
    )
    width, height = manuscript.page_size or page_size(about.get("papersize", "a4").lower(), None, None, doc.dpi)[:2]
    page = Page(name="report", width=width, height=height)
    side = round(max(width * 0.11, (width - MEASURE * body_size(doc, page)) / 2))
    page = replace(page, margins=(round(height * 0.1), side, round(height * 0.105), side))
    theme = theme_of(doc, page)
    if length > LONG and length / max(1, len(sections)) > CHAPTER:
        for name in ("heading 1", "contents heading"):
            chapter = replace(theme.styles[name], size=2.4 * theme.look.size, space_after=2.4 * theme.look.size)
            theme.styles[name] = replace(chapter, starts_page=name == "heading 1")
    master = replace(page, children=furniture(page, theme))
    (frame,) = column_frames(page, Membership(new_id(), first=True))
    setter = Setter(manuscript, doc, theme, page.column_boxes[0].width)
    blocks, doc = setter.blocks(), replace(doc, fonts=setter.fonts)
    pages = [cover(page, theme, blocks[:front])] if has_cover else []
    frame = replace(frame, children=tuple(blocks[front * has_cover :]))
    pages.append(
        replace(page, id=new_id(), name=f"page {len(pages) + 1}", master=master.id, children=(frame,), section="")
    )
    doc = replace(doc, pages=tuple(pages), masters=(master,), styles=tuple(theme.styles.values()))
    return reflowed(Document(), doc, manuscript.lose)


def furniture(page: Page, theme: Theme) -> tuple[Layer, ...]:
    model, em = replace(theme.text("running head"), role="decoration", width=None), theme.look.size
    head = replace(model, name="running head", text=SECTION, width="fill", min_size=model.style.size * 0.8)
    head = replace(head, anchor=Anchor(x=0, y=0, dy=-3.4 * em), flow=replace(UNSNAPPED, max_lines=1))
    folio = replace(model, id=new_id(), name="page number", text="{page}", folio=True)
    return head, replace(folio, anchor=Anchor(x=1, y=1, dy=page.margins[2] / 2))


def cover(page: Page, theme: Theme, front: list[Layer]) -> Page:
    """The title stands at the foot of a field of colour, and the byline on the paper below."""
    look, side, edge = theme.look, page.margins[3], round(page.height * 0.68)
    scale = page.width / 794

    def enlarged(text: Text) -> Text:
        size = (56 if len(text.text) < 50 else 42) if text.style_name == "title" else 21
        fill = WHITE if text.style_name == "title" else mixed(look.accent, WHITE, 0.85)
        return restyled(text, size=round(size * scale), fill=fill)

    texts = [one for one in front if isinstance(one, Text)]
    field = Frame(
        name="cover field",
        width="fill",
        height=edge,
        fill=look.accent,
        bleeds=True,
        flow=Stack(justify="end", gap=1.4 * look.size),
        padding=(side, side * 0.7, side * 0.6, side),
        children=tuple(enlarged(text) for text in texts if text.style_name != "byline"),
    )
    rule = Shape(name="cover rule", x=side, y=edge + side * 0.6, width=3 * look.size, height=2, fill=look.accent)
    bylines = (
        replace(restyled(text, size=look.size, fill=look.ink), x=side, y=edge + side * 0.6 + 1.4 * look.size)
        for text in texts
        if text.style_name == "byline"
    )
    children = (field, replace(rule, role="decoration"), *bylines)
    return replace(page, id=new_id(), name="cover", numbered=False, children=children)
