"""An A5 menu in two columns, with dotted leaders and shared baselines, checked and written as PDF/X-4."""

from client import run, step

BRIEF = """A5 dinner menu for Salt & Sorrel, a harbour restaurant. Two columns with dotted leaders to the prices and
shared baselines. Deep green and cream, 3 mm bleed, press-ready PDF/X-4."""

LEFT = {
    "To begin": [
        ("Rock oysters", "9.50", "Three, with sorrel vinegar"),
        ("Charred leeks", "8.00", "Hazelnuts, curd, brown butter"),
        ("Potted crab", "11.00", "Pickled cucumber, rye toast"),
        ("Beetroot tartare", "8.50", "Horseradish, dill, crisp capers"),
    ],
    "On the side": [
        ("New potatoes", "4.50", "Seaweed butter"),
        ("Bitter leaves", "4.50", "Mustard and honey"),
        ("Warm sourdough", "4.00", "Baked here each morning"),
    ],
}
RIGHT = {
    "From the grill": [
        ("Day-boat hake", "22.00", "Mussels, cider, samphire"),
        ("Whole plaice", "24.00", "Shrimps, lemon, parsley"),
        ("Salt-marsh lamb", "26.00", "Peas, mint, anchovy"),
        ("Roast celeriac", "18.00", "Barley, apple, wild mushrooms"),
    ],
    "To finish": [
        ("Burnt cream", "7.50", "Poached rhubarb, shortbread"),
        ("Chocolate tart", "8.00", "Sea salt, crème fraîche"),
        ("Island cheeses", "10.00", "Oatcakes and quince"),
    ],
}
SERIF, CENTRED = "Fraunces", {"x": 0, "width": "100%", "align": "center"}
CAPITALS = {"font": "DM Sans", "size": "7.5pt", "weight": 600, "case": "upper", "letter_spacing": "0.22em"}


def column(name, courses):
    items = []
    for heading, dishes in courses.items():
        items.append({"heading": heading})
        items += [{"name": dish, "price": price, "description": about} for dish, price, about in dishes]
    look = {"font": "DM Sans", "heading_font": SERIF, "size": "9.5pt", "color": "Ink", "accent": "Rust"}
    return step("add_price_list", name=name, parent="courses", items=items, width="57mm", **look)


async def job(designer):
    page = {"preset": "a5", "bleed": "3mm", "margins": "12mm", "background": "cmyk(2, 3, 10, 0)"}
    doc = (await designer.create_document(brief=BRIEF, title="Salt & Sorrel dinner menu", **page))["doc"]
    await designer.batch(
        doc=doc,
        calls=[
            step("define_swatch", name="Kelp", color="cmyk(88, 42, 68, 48)"),
            step("define_swatch", name="Rust", color="cmyk(15, 78, 90, 18)"),
            step("define_swatch", name="Cream", color="cmyk(2, 3, 10, 0)"),
            step("define_swatch", name="Gold", color="cmyk(5, 22, 60, 0)"),
            step("define_swatch", name="Ink", color="cmyk(0, 0, 0, 100)"),
            step("add_rectangle", name="sea", x=0, y=0, width="100%", height="52mm", fill="Kelp", bleed=True),
            step(
                "add_wave",
                name="shore",
                x="-4mm",
                y="49mm",
                width="156mm",
                height="4mm",
                cycles=13,
                swing="2mm",
                solid="bottom",
                fill="Cream",
            ),
            step("add_icon", name="mark", icon="shell", size="8mm", color="Gold", line_width=1.4, at="top"),
            step(
                "add_text",
                name="name",
                text="Salt & Sorrel",
                y="22mm",
                font=SERIF,
                size="34pt",
                color="Cream",
                **CENTRED,
            ),
            step(
                "add_text", name="tag", text="Harbour kitchen · Dinner", y="38mm", color="Gold", **CAPITALS, **CENTRED
            ),
            step("add_frame", name="courses", x="12mm", y="62mm", direction="row", spacing="10mm", align="start"),
            column("left", LEFT),
            column("right", RIGHT),
            step(
                "add_line",
                name="rule",
                start=["12mm", "187mm"],
                end=["136mm", "187mm"],
                stroke="Rust",
                stroke_width="0.5pt",
            ),
            step(
                "add_text",
                name="footer",
                text="Please tell us about any allergies.\n4 Ropewalk Quay · Wednesday to Sunday from 6 pm",
                font="DM Sans",
                size="8pt",
                line_height=1.5,
                color="Ink",
                align="center",
                at="bottom",
            ),
        ],
    )
    print(await designer.batch(doc=doc, calls=[step("preflight"), step("check_design"), step("soft_proof")]))
    await designer.export(doc=doc, path="menu.pdf", profile="print", marks=True, overwrite=True)


if __name__ == "__main__":
    run(job)
