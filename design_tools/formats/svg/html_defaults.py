"""How a browser styles HTML before any style sheet does."""

from design_tools.formats.svg.source import Element

BLOCK, BOLD, ITALIC = "display:block;", "font-weight:bold;", "font-style:italic;"
HEADINGS = {
    "h1": (2, 0.67),
    "h2": (1.5, 0.83),
    "h3": (1.17, 1),
    "h4": (1, 1.33),
    "h5": (0.83, 1.67),
    "h6": (0.67, 2.33),
}
STYLES = {
    **dict.fromkeys(("html", "div", "section", "article", "header", "footer", "li", "tbody", "thead", "tfoot"), BLOCK),
    **dict.fromkeys(("head", "style", "script", "title", "template"), "display:none"),
    **{tag: f"{BLOCK}{BOLD}font-size:{size}em;margin:{gap}em 0" for tag, (size, gap) in HEADINGS.items()},
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em", "cite"), ITALIC),
    **dict.fromkeys(("u", "ins"), "text-decoration:underline"),
    **dict.fromkeys(("s", "strike", "del"), "text-decoration:line-through"),
    **dict.fromkeys(("code", "tt", "kbd"), "font-family:monospace"),
    **dict.fromkeys(("ul", "ol"), f"{BLOCK}margin:1em 0;padding-left:40px"),
    "a": "color:#00e;text-decoration:underline",
    "blockquote": f"{BLOCK}margin:1em 40px",
    "body": f"{BLOCK}margin:8px",
    "center": f"{BLOCK}text-align:center",
    "hr": f"{BLOCK}margin:.5em 0;height:1px;background:gray",
    "p": f"{BLOCK}margin:1em 0",
    "pre": f"{BLOCK}margin:1em 0;font-family:monospace;white-space:pre",
    "small": "font-size:smaller",
    "sub": "font-size:smaller;baseline-shift:-.25em",
    "sup": "font-size:smaller;baseline-shift:.45em",
    "table": "display:table",
    "td": "display:table-cell;vertical-align:middle;padding:1px",
    "th": f"display:table-cell;vertical-align:middle;padding:1px;{BOLD}text-align:center",
    "tr": "display:table-row",
}
FONT_SIZES = {"1": 10, "2": 13, "3": 16, "4": 18, "5": 24, "6": 32, "7": 48}
ATTRIBUTES = {"face": "font-family", "align": "text-align", "bgcolor": "background-color"}


def default_style(element: Element) -> str:
    style = [STYLES.get(element.tag, "")]
    style += [f"{name}:{element.get(old)[:200]}" for old, name in ATTRIBUTES.items() if old in element.attrib]
    if element.tag == "font" and element.get("size") in FONT_SIZES:
        style.append(f"font-size:{FONT_SIZES[element.get('size')]}px")
    if element.tag in ("td", "th") and element.xpath("ancestor::table[1][@border > 0]"):
        style.append("border:1px solid gray")
    return ";".join(style)
