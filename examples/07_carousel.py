"""A six-slide carousel with a master, page numbers, styles and a component, as PNGs, PDF and PPTX."""

from client import run, step

BRIEF = """Six-slide LinkedIn carousel for Fernhill, a houseplant shop: 'Four habits that keep a houseplant alive'. A
cover, one habit a slide (light, water, drainage, feeding), and a close: 'Bring us a leaf'. Our name and the slide
number on each. Calm greens. PNGs, a PDF and a PowerPoint deck."""

HABITS = [
    (
        "sun",
        "Follow the light",
        "If you can read there at noon without a lamp, most leafy plants will be happy.",
        "Turn the pot a quarter each week.",
    ),
    (
        "droplets",
        "Water by touch",
        "Forget the calendar. Water deeply when the top of the soil feels dry.",
        "A light pot is a thirsty pot.",
    ),
    (
        "sprout",
        "Let roots breathe",
        "Roots need air as much as water, so every pot needs a hole to drain.",
        "Empty the saucer after ten minutes.",
    ),
    (
        "flask-conical",
        "Feed in season",
        "Feed monthly while new leaves are coming, and stop when growth rests.",
        "Half strength is plenty.",
    ),
]
COLORS = {"forest": "#12352a", "leaf": "#c9e58b", "paper": "#f5f2e6", "moss": "#3f6b4a"}
SANS, SERIF = {"font": "DM Sans"}, {"font": "Fraunces", "weight": 500, "line_height": 1.0, "letter_spacing": -0.02}


def master(name, pages, ground, ink, accent):
    brand = {"page": name, "parent": "brand"}
    return [
        step("create_master", name=name, pages=pages),
        step("set_background", fill=ground, pages=[name]),
        step("add_frame", name="brand", page=name, at="top left", direction="row", spacing=14, align="center"),
        step("add_icon", icon="leaf", size=48, color=accent, **brand),
        step("add_text", name="name", text="Fernhill", size=42, color=ink, **brand, **SERIF),
        step(
            "add_text", name="address", text="fernhill.example", page=name, at="bottom left", size=30, color=ink, **SANS
        ),
    ]


def frond(page, color, **place):
    leaflets = "".join(
        f"M300 {y} q{side * reach * 0.35} {-reach * 0.55} {side * reach} {-reach * 0.5} "
        f"q{-side * reach * 0.35} {reach * 0.55} {-side * reach} {reach * 0.5} Z"
        for y, reach in ((760, 290), (640, 270), (525, 240), (415, 205), (315, 165), (225, 125), (150, 85))
        for side in (-1, 1)
    )
    d = f"{leaflets} M300 110 q-36 -55 0 -110 q36 55 0 110 Z M297 100 h6 l4 900 h-14 Z"
    return step("add_path", name="frond", d=d, fill=color, page=page, role="decoration", **place)


def cover(page, title, accent, line, action):
    words = {"page": page, "parent": "words"}
    return [
        step("add_frame", name="words", page=page, x=90, y=250, width=900, spacing=40),
        step("add_text", name="title", text=title, role="headline", size=132, color="paper", **words, **SERIF),
        step("format_span", layer=f"{page}/title", match=accent, italic=True, color="leaf"),
        step("add_text", name="line", text=line, width=580, size=40, line_height=1.35, color="paper", **words, **SANS),
        step(
            "add_button",
            name="action",
            text=action,
            icon="arrow-right",
            size=34,
            fill="leaf",
            color="forest",
            **words,
            **SANS,
        ),
    ]


def habit(page, icon, title, advice, tip):
    words = {"page": page, "parent": "words"}
    return [
        step("add_frame", name="words", page=page, at="center", width="fill", spacing=44),
        step("add_frame", name="disc", padding=64, radius=200, fill="leaf", **words),
        step("add_icon", icon=icon, size=150, line_width=1.3, color="forest", page=page, parent="disc"),
        step("add_text", name="habit", text=title, role="headline", **words),
        step("add_text", name="advice", text=advice, role="body", **words),
        step("apply_style", layers=[f"{page}/habit"], style="habit"),
        step("apply_style", layers=[f"{page}/advice"], style="advice"),
        step("place_instance", component="tip", name="try", text={"tip text": tip}, width="fill", **words),
    ]


SLIDES = [
    *(step("define_swatch", name=name, color=color) for name, color in COLORS.items()),
    step("rename_page", page=1, name="cover"),
    step("add_page", name="habit", count=4),
    step("add_page", name="close"),
    *master("dark", ["cover", "close"], "forest", "paper", "leaf"),
    *master("light", ["2-5"], "paper", "forest", "moss"),
    step("add_page_numbers", format="{page} / {pages}", at="top right", in_margin=False, size=36, **SANS),
    step("define_style", name="habit", size=112, color="forest", **SERIF),
    step("define_style", name="advice", size=48, line_height=1.35, color="forest", **SANS),
    step("add_frame", name="sample", width=900, padding="36 44", spacing=8, radius=28, fill="forest"),
    step(
        "add_text",
        name="label",
        text="Try this",
        parent="sample",
        size=26,
        weight=700,
        case="upper",
        letter_spacing=0.14,
        color="leaf",
        **SANS,
    ),
    step("add_text", name="tip text", text="Tip", parent="sample", size=42, color="paper", **SANS),
    step("create_component", layers=["sample"], name="tip"),
    step("delete_layers", layers=["sample"]),
    frond("cover", "moss", x=620, y=640, width=520, height=900, rotation=16),
    *cover(
        "cover",
        "Four habits\nthat keep a\nhouseplant alive",
        "alive",
        "No green fingers needed.\nFive minutes a week will do.",
        "Swipe",
    ),
    *(call for number, content in enumerate(HABITS, 2) for call in habit(f"habit {number - 1}", *content)),
    frond("close", "moss", x=600, y=600, width=540, height=940, rotation=-10),
    *cover(
        "close",
        "Still drooping? Bring us a leaf",
        "a leaf",
        "Our plant clinic is free, every Saturday from ten.",
        "Book a slot",
    ),
]


async def job(designer):
    doc = (await designer.create_document(brief=BRIEF, preset="linkedin-carousel", margins=90, title="Fernhill"))["doc"]
    made = await designer.batch(doc=doc, calls=[*SLIDES, step("check_design")], preview=True)
    print(list(made["results"].values())[-1], made.get("notes", ""))
    await designer.export_all(doc=doc, folder="carousel", formats=["png", "pdf", "pptx"], overwrite=True)


if __name__ == "__main__":
    run(job)
