"""A four-page brochure with one threaded, hyphenated story, then a bag label with a die line and a barcode."""

from client import run, step
from PIL import Image
from skimage import data

GREEN, CLAY, SAND, PAPER, INK = "#1f3d33", "#b4481f", "#e9c891", "#fbf6ec", "#000000"
HEADINGS = [
    "Paying before the harvest",
    "Slower drying, better coffee",
    "What changed this year",
    "Where the money goes",
    "What comes next",
]
STORY = f"""\
Twelve years ago, nine families on the eastern slope of the valley agreed to carry their cherries to one washing \
station instead of selling them at the roadside. Nobody expected much more than a fairer set of scales. Today the \
cooperative has two hundred and forty members, and its coffee is served in cafés that most of them have never seen.
The arrangement is deliberately uncomplicated. Members own the station, elect its management and decide together how \
each year’s surplus is distributed. Every delivery is weighed in public, and every contract is pinned to the wall.
{HEADINGS[0]}
Coffee pays once a year, but school fees and fertiliser do not wait. Our roasters therefore commit to quantities in \
January and advance a third of the price immediately. That single understanding has replaced the expensive borrowing \
that used to swallow a considerable part of every family’s income.
It has also changed how people farm. With money in hand, growers can afford to pick selectively, returning to the same \
tree four or five times as the fruit ripens.
{HEADINGS[1]}
The biggest improvement was also the cheapest. We moved the parchment from concrete patios to raised, shaded beds, \
where it dries for eighteen days rather than seven. The beans keep their sweetness through months of transportation, \
and our cupping scores have risen in every season since.
Water matters as much as sunlight. The station now recirculates what it uses for fermentation, and the remaining pulp \
is composted and returned to the terraces.
{HEADINGS[2]}
Late rains delayed the flowering, and for several uncomfortable weeks we expected a small crop. In the end the higher \
farms more than compensated: members delivered a record harvest, and nearly all of it qualified as speciality grade.
Forty-two of our members are now women farming under their own names, twice as many as five years ago. They asked for \
deliveries to be paid individually rather than by household, and the general assembly agreed without a vote against.
{HEADINGS[3]}
Of every hundred that a roaster pays us, seventy-eight goes directly to the grower. Eleven covers milling, transport \
and insurance, and six pays the station’s staff. The remaining five is held in a common fund, which this year repaired \
the footbridge at Two Rivers and bought a second moisture meter. Our accounts are independently examined every \
winter, and any customer may ask to read them.
The chart below shows what that patience has produced: deliveries have more than doubled in five years, on almost \
exactly the same land. None of the increase came from clearing forest. It came from pruning, composting and \
replacing old trees a few rows at a time, so that no family goes a season without a crop.
{HEADINGS[4]}
Next spring we open a nursery for forty thousand seedlings, chosen for their resistance to leaf rust and planted under \
native shade trees. A tasting laboratory follows in the autumn, so that growers can judge their own lots before any \
buyer does. Three of this year’s are listed below, and samples are free to roasters who would like to join us."""
LOTS = [
    ["Lot", "Process", "Tastes of", "Altitude", "Bags"],
    ["Cloud Ridge", "Washed", "Jasmine, peach", "1,950 m", "120"],
    ["Old Mill", "Honey", "Toffee, red apple", "1,720 m", "310"],
    ["Two Rivers", "Natural", "Cocoa, cherry", "1,540 m", "465"],
]


def text(name, copy, size, color=PAPER, **rest):
    return step("add_text", name=name, text=copy, size=size, color=color, **{"font": "DM Sans"} | rest)


def title(name, copy, size, color, **rest):
    return text(name, copy, size, color, font="Fraunces", weight=600, line_height=1.05, **rest)


def eyebrow(name, copy, color, **rest):
    return text(name, copy, "8pt", color, weight=700, case="upper", letter_spacing=0.14, **rest)


def hills(top, page_height, sun):
    """A sun behind three hills that run off the page, in millimetres."""
    x, y, size = (f"{length}mm" for length in sun)
    yield step("add_ellipse", name="sun", x=x, y=y, width=size, height=size, fill=SAND, role="decoration")
    depth = page_height - top
    for n, (fill, cycles) in enumerate(((CLAY, 1.2), ("#6f8f5c", 0.8), ("#2f5a47", 1.5))):
        y = top + n * depth * 0.26
        box = {"x": 0, "y": f"{y}mm", "width": "fill", "height": f"{page_height - y}mm", "bleed": True}
        yield step("add_wave", cycles=cycles, swing=f"{depth * 0.17}mm", fill=fill, role="decoration", **box)


def cover():
    return [
        step("set_background", fill=GREEN, pages=[1]),
        *hills(128, 210, sun=(78, 102, 52)),
        eyebrow("publisher", "Alto Verde Growers’ Cooperative", SAND, x="14mm", y="18mm"),
        title("headline", "A good year on the high slopes", "44pt", PAPER, below="publisher", gap="8mm", width="110mm"),
        text("subtitle", "Our harvest report for roasters and friends", "12pt", below="headline", gap="6mm"),
    ]


def story():
    def frame(page, top, height):
        return {"page": page, "x": "14mm", "y": f"{top}mm", "width": "120mm", "height": f"{height}mm"}

    return [
        title(
            "opening", "From nine families to two hundred and forty", "24pt", GREEN, role="subhead", **frame(2, 14, 24)
        ),
        text("story", STORY, "9.5pt", INK, font="Lora", align="justify", line_height="13.5pt", **frame(2, 41, 150)),
        text("story 2", "", "9.5pt", **frame(3, 14, 88)),
        text("story 3", "", "9.5pt", **frame(4, 14, 38)),
        step(
            "place_image",
            name="cup",
            path="cup.jpg",
            page=2,
            x="54mm",
            y="92mm",
            width="40mm",
            height="40mm",
            radius="20mm",
        ),
        step("set_alt_text", layer="cup", text="An espresso on a red saucer"),
        step("thread_text", layers=["story", "story 2", "story 3"]),
        step("set_text_columns", layer="story*", columns=2, gutter="6mm"),
        step("wrap_text_around", layer="story", around=["cup"], gap="3mm"),
        step("set_hyphenation", layer="story", language="en-GB"),
        step("format_paragraph", layer="story", paragraphs=[2, 5, 8, 11, 14], indent="4mm"),
        step(
            "format_paragraph",
            layer="story",
            paragraphs=[3, 6, 9, 12, 15],
            font="DM Sans",
            weight=700,
            color=CLAY,
            align="left",
            space_before="13.5pt",
            keep_with_next=True,
        ),
        step("set_drop_cap", layer="story", lines=3, font="Fraunces", weight=600, color=CLAY),
    ]


def figures():
    column = {"x": "14mm", "width": "120mm"}
    return [
        step(
            "add_frame",
            name="harvest",
            page=3,
            y="110mm",
            padding="7mm",
            spacing="4mm",
            fill=PAPER,
            radius="2mm",
            **column,
        ),
        title("chart title", "Green coffee delivered, in tonnes", "13pt", GREEN, parent="harvest"),
        step(
            "add_chart",
            kind="column",
            parent="harvest",
            width="fill",
            height="58mm",
            labels=[str(year) for year in range(2021, 2027)],
            series=[{"name": "Tonnes", "values": [21, 27, 34, 38, 45, 54]}],
            colors=[GREEN],
            font="DM Sans",
            size="8pt",
        ),
        title("table title", "This year’s lots", "13pt", GREEN, page=4, y="54mm", **column),
        step(
            "add_table", name="lots", rows=LOTS, page=4, y="68mm", font="DM Sans", size="10pt", accent=GREEN, **column
        ),
        step("add_rectangle", name="band", page=4, x=0, y="132mm", width="fill", height="78mm", fill=GREEN),
        title(
            "invitation", "Come and taste the harvest with us", "24pt", PAPER, page=4, x="14mm", y="146mm", width="84mm"
        ),
        text("contact", "Samples and visits\nhello@altoverde.example", "9.5pt", SAND, below="invitation", gap="8mm"),
        step("add_qr_code", data="https://altoverde.example", page=4, x="108mm", y="148mm", width="26mm", color=GREEN),
    ]


def label():
    centred = {"at": "center", "align": "center"}
    return [
        step("define_spot_color", name="Alto Gold", color=SAND),
        *hills(62, 120, sun=(46, 53, 20)),
        eyebrow("maker", "Alto Verde", "Alto Gold", y="11mm", **centred),
        title("lot", "Cloud Ridge", "30pt", PAPER, y="19mm", **centred),
        text(
            "notes",
            "Jasmine, peach and black tea\nWashed, grown at 1,950 m",
            "9pt",
            y="34mm",
            line_height=1.45,
            **centred,
        ),
        step("add_rectangle", name="panel", x="6mm", y="84mm", width="68mm", height="30mm", radius="3mm", fill="white"),
        title("weight", "250 g", "16pt", GREEN, x="10mm", y="90mm"),
        text("contents", "Whole roasted\narabica beans", "7.5pt", INK, below="weight", gap="2mm"),
        step("add_barcode", data="200123400017", x="34mm", y="87mm", width="37.3mm", height="24mm"),
        step("add_die_line", radius="6mm"),
    ]


async def job(designer):
    Image.fromarray(data.coffee()).save(designer.folder / "cup.jpg", quality=95)
    brief = "A four-page A5 harvest report for a coffee cooperative, with a photo, a chart and a table. Copy: " + STORY
    doc = (await designer.create_document(brief=brief, preset="a5", bleed="3mm", margins="14mm"))["doc"]
    calls = [
        step("add_page", count=3),
        step("set_baseline_grid", step="13.5pt", pages=[2, 3, 4]),
        step("add_page_numbers", pages=[2, 3], size="8pt", font="DM Sans", color=GREEN, at="bottom center"),
        *cover(),
        *story(),
        *figures(),
    ]
    await designer.batch(doc=doc, calls=calls, preview=True)
    assert not (await designer.check_design(doc=doc))["errors"]
    assert not (await designer.preflight(doc=doc))["errors"]
    await designer.export(doc=doc, path="harvest-report.pdf", profile="print", overwrite=True)

    brief = "An 80 x 120 mm label for a 250 g bag of Cloud Ridge coffee, with a rounded die line and an EAN-13"
    doc = (await designer.create_document(brief=brief, width="80mm", height="120mm", bleed="3mm", background=GREEN))[
        "doc"
    ]
    await designer.batch(doc=doc, calls=label(), preview=True)
    assert not (await designer.preflight(doc=doc))["errors"]
    await designer.export(doc=doc, path="label.pdf", profile="print", overwrite=True)


if __name__ == "__main__":
    run(job)
