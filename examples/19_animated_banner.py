"""An animated 300x250 GIF under 150 KB, and the same as a story video. MP4 needs the `video` extra."""

from client import run, step

BRIEF = """Animated 300x250 ad for Solstice, a rooftop music festival, as a GIF under 150 KB, and a story video of it.
Copy: 'Dance till sunrise', '21 June, Pier Four rooftop', 'Get tickets'."""
NIGHT, CREAM, SUN, CORAL, PLUM = "#1c1240", "#fff4e0", "#ffc53d", "#ff5c5c", "#8f3fbf"

BARS = "".join(
    f'<rect id="bar {n}" x="{90 + 18 * n}" y="{150 - tall / 2}" width="12" height="{tall}" rx="6" fill="{NIGHT}"/>'
    for n, tall in enumerate((26, 62, 104, 72, 116, 56, 28))
)
SUNRISE = f"""<svg viewBox="0 0 300 300">
<circle id="ring 1" cx="150" cy="150" r="150" fill="{PLUM}"/>
<circle id="ring 2" cx="150" cy="150" r="120" fill="{CORAL}"/>
<circle id="ring 3" cx="150" cy="150" r="90" fill="{SUN}"/>{BARS}</svg>"""
TYPE = {"font": "Bricolage Grotesque", "color": CREAM}

DESIGN = [
    step("draw", name="sun", svg=SUNRISE, x=152, y=104, width=136, height=136, look=False),
    step("set_role", layer="sun", role="image"),
    step(
        "add_text",
        name="logo",
        text="SOLSTICE",
        at="top left",
        size=13,
        weight=800,
        letter_spacing=0.16,
        role="logo",
        font=TYPE["font"],
        color=SUN,
    ),
    step(
        "add_text",
        name="headline",
        text="Dance till\nsunrise",
        below="logo",
        gap=8,
        size=42,
        weight=800,
        line_height=0.92,
        role="headline",
        **TYPE,
    ),
    step(
        "add_text",
        name="date",
        text="21 June,\nPier Four rooftop",
        below="headline",
        gap=12,
        size=15,
        role="subhead",
        **TYPE,
    ),
    step(
        "add_button",
        name="button",
        text="Get tickets",
        at="bottom left",
        size=15,
        font=TYPE["font"],
        fill=SUN,
        role="cta",
    ),
]
MOTION = [
    step("animate", layer="ring *", effect="pop in"),
    step("animate", layer="headline", effect="reveal", by="word", start=0.3),
    step("animate", layer="bar *", effect="grow", origin="center", stagger=0.05),
    step("animate", layer="date", effect="float in", start=0.9),
    step("animate", layer="button", effect="pop in"),
    step("animate", layer="button", effect="pulse", start=3, repeat=2),
    step("set_scene", duration=6),
]


async def job(designer):
    doc = (await designer.create_document(brief=BRIEF, width=300, height=250, margins=18, background=NIGHT))["doc"]
    built = await designer.batch(doc=doc, calls=[*DESIGN, *MOTION, step("preview", time="all")])
    story = [step("adapt_to_sizes", sizes=["instagram-story"]), step("check_design")]
    checked = await designer.batch(doc=doc, calls=[*story, step("preview", page="instagram-story", time="all")])
    files = [
        step("export_animation", path="solstice.gif", max_kb=150, loops=3, overwrite=True),
        step("export_animation", path="solstice.html", max_kb=150, loops=3, url="https://example.com", overwrite=True),
        step("export", path="solstice-story.mp4", page="instagram-story", overwrite=True),
    ]
    print(built, checked, await designer.batch(doc=doc, calls=files), sep="\n")


if __name__ == "__main__":
    run(job)
