"""A client's PowerPoint deck restyled to its brand, and handed back as a deck that they can go on editing."""

import pptx
from client import run, step
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Inches

BRIEF = "Put our harvest review on the Orchard Row brand. The board must still be able to edit it in PowerPoint."
COLORS = {"bark": "#22301f", "plum": "#7a2e4d", "pear": "#8a9a2b", "cream": "#faf5e8"}
POINTS = ["Yield rose by a fifth, though the spring was the wettest in ten years", "Pears led", "Two new buyers signed"]
ROWS = [["Crop", "Tonnes", "Change"], ["Pears", "412", "+31%"], ["Plums", "268", "+12%"], ["Quince", "54", "-4%"]]


def clients_deck(path):
    """In Office's own theme, as it would arrive."""
    deck = pptx.Presentation()

    def slide(layout, title):
        new = deck.slides.add_slide(deck.slide_layouts[layout])
        new.shapes.title.text = title
        return new

    slide(0, "Harvest review").placeholders[1].text = "For the board of Orchard Row"
    year = slide(1, "The year in brief")
    year.placeholders[1].text = "\n".join(POINTS)
    year.notes_slide.notes_text_frame.text = "Thank the pickers by name."
    for number, words in enumerate(("Pick", "Press", "Deliver")):
        year.shapes.add_shape(
            MSO_SHAPE.CHEVRON, Inches(0.6 + 2.9 * number), Inches(5), Inches(3), Inches(1)
        ).text = words
    table = slide(5, "Crop by crop").shapes.add_table(4, 3, Inches(1), Inches(2), Inches(8), Inches(2.6)).table
    for row, cells in zip(table.rows, ROWS, strict=True):
        for cell, words in zip(row.cells, cells, strict=True):
            cell.text = words
    data = CategoryChartData()
    data.categories = ["Pears", "Plums", "Quince"]
    data.add_series("Last year", [315, 239, 56])
    data.add_series("This year", [412, 268, 54])
    place = Inches(1), Inches(1.8), Inches(8), Inches(5)
    slide(5, "Tonnes picked").shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)
    deck.save(path)


async def job(designer):
    clients_deck(designer.folder / "review.pptx")
    opened = await designer.open_document(path="review.pptx", brief=BRIEF)
    print(opened.get("flattened", "nothing was lost"))
    await designer.save_brand_kit(name="Orchard Row", colors=COLORS, heading_font="Lora", body_font="Poppins")
    calls = [
        step("apply_brand_kit", name="Orchard Row"),
        step("set_fill", layer="Chevron * shape", fill="plum"),
        step("set_fill", layer="Chevron * text", fill="cream"),
        step("edit_chart", layer="Chart 2", show_values=True),
        step("add_page_numbers", pages=["2-4"], size=16, color="plum", font="Poppins"),
    ]
    await designer.batch(doc=opened["doc"], calls=calls, preview=True)
    print(await designer.export(doc=opened["doc"], path="review-on-brand.pptx", overwrite=True))


if __name__ == "__main__":
    run(job)
