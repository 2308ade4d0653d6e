"""A 1080x1350 post for a coffee roaster: photo, SVG logo, headline, date and a call-to-action pill."""

from client import run, step
from PIL import Image
from skimage import data

BRIEF = """Instagram post, 1080x1350, for Ember & Oak Roasters, with our photo (espresso.jpg) and logo (logo.svg).
Copy: 'Taste the new harvest', 'Six coffees, cupped side by side with our roasters.', 'Saturday 14 March',
'10 am at the roastery', 'Save a seat'. Warm and crafted."""

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 330 72">
  <circle cx="36" cy="36" r="35" fill="#e8743b"/>
  <g transform="rotate(32 36 36)">
    <ellipse cx="36" cy="36" rx="15" ry="22" fill="#23120b"/>
    <path d="M36 13 C28 28 44 44 36 59" fill="none" stroke="#e8743b" stroke-width="3.5"/>
  </g>
  <text x="88" y="49" font-family="Fraunces" font-weight="600" font-size="37" fill="#f8ecdc">Ember &amp; Oak</text>
</svg>"""
ROAST, CREAM, EMBER = "#23120b", "#f8ecdc", "#f08a4e"
SANS = {"font": "DM Sans", "color": CREAM}

LAYERS = [
    step("add_frame", name="post", at="top", width="fill", height="fill", justify="space-between", align="stretch"),
    step("import_file", name="logo", path="logo.svg", parent="post", width=330, role="logo"),
    step("add_frame", name="message", parent="post", spacing=18),
    step(
        "add_text",
        name="headline",
        text="Taste the\nnew harvest",
        parent="message",
        role="headline",
        font="Fraunces",
        size=148,
        weight=500,
        line_height=0.96,
        letter_spacing=-0.02,
        color=CREAM,
    ),
    step("format_span", layer="headline", match="new harvest", italic=True, color=EMBER),
    step(
        "add_text",
        name="line",
        text="Six coffees, cupped side by side with our roasters.",
        parent="message",
        size=36,
        **SANS,
    ),
    step(
        "place_image",
        name="photo",
        path="espresso.jpg",
        parent="post",
        width="fill",
        height=540,
        radius="28",
        focus="50% 30%",
    ),
    step("set_alt_text", layer="photo", text="An espresso in a red cup on a wooden table"),
    step("add_frame", name="footer", parent="post", direction="row", justify="space-between", align="center"),
    step("add_frame", name="when", parent="footer", spacing=2),
    step("add_text", name="date", text="Saturday 14 March", parent="when", size=42, weight=700, **SANS),
    step("add_text", name="time", text="10 am at the roastery", parent="when", size=32, **SANS),
    step(
        "add_button",
        name="cta",
        text="Save a seat",
        parent="footer",
        role="cta",
        icon="arrow-right",
        font="DM Sans",
        size=36,
        fill=EMBER,
        color=ROAST,
    ),
]


async def job(designer):
    Image.fromarray(data.coffee()).save(designer.folder / "espresso.jpg", quality=95)
    (designer.folder / "logo.svg").write_text(LOGO, encoding="utf-8")
    post = await designer.create_document(brief=BRIEF, preset="instagram-portrait", margins="72 90", background=ROAST)
    made = await designer.batch(doc=post["doc"], calls=[*LAYERS, step("check_design")], preview=True)
    print(*made["results"].values(), made.get("notes", ""))
    await designer.export(doc=post["doc"], path="coffee-post.png", overwrite=True)


if __name__ == "__main__":
    run(job)
