"""Posters whose idea, layout, type and colour can each be changed alone."""

MOTIFS = {
    "sun": "<circle r='70' fill='{accent}'/>",
    "bars": "<path d='M-70-70h20v140h-20zM-10-10h20v80h-20zM50 30h20v40h-20z' fill='{accent}'/>",
}
LAYOUTS = {"stacked": ("200 150", 200, 350), "cornered": ("310 410", 130, 70)}
PALETTES = {"night": ("#14213d", "#fca311", "#ffffff"), "mint": ("#d8f3dc", "#d00070", "#1b4332")}
FIRST = {"idea": "sun", "layout": "stacked", "type": "Fraunces", "colour": "night"}
SECOND = {"idea": "bars", "layout": "cornered", "type": "Anton", "colour": "mint"}


def poster(look, copy="Late Lido"):
    (ground, accent, ink), (place, x, y) = PALETTES[look["colour"]], LAYOUTS[look["layout"]]
    return (
        f"<rect width='400' height='500' fill='{ground}'/>"
        f"<g transform='translate({place})'>{MOTIFS[look['idea']].format(accent=accent)}</g>"
        f"<text id='title' x='{x}' y='{y}' text-anchor='middle' font-family='{look['type']}' font-size='48' "
        f"fill='{ink}'>{copy}</text>"
    )


def offering(*looks, ideas=("Evening glow", "Falling levels", "Quiet water", "Last train")):
    calls = []
    for name, idea, look in zip(("Glow", "Levels", "Water", "Train"), ideas, looks, strict=False):
        calls += [
            ("add_direction", {"name": name, "idea": idea}),
            ("draw", {"page": name, "svg": poster(look), "look": False}),
        ]
    return calls
