"""The pictures and charts in a Word file."""

from typing import Any

from docx.oxml.parser import parse_xml

from design_tools.content.chart_recipe import MAX_VALUES, Chart, checked_chart
from design_tools.document.geometry import Box
from design_tools.errors import DesignError
from design_tools.formats.docx.styles import Element
from design_tools.formats.raster_import import import_picture
from design_tools.limits import within
from design_tools.story.manuscript import Figure

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
EMU_IN_A_PIXEL = 9525
CHARTS = {"barChart": "column", "lineChart": "line", "areaChart": "area", "pieChart": "pie", "doughnutChart": "donut"}


def figures_in(drawing: Element, part: Any) -> list[Figure]:
    about, extent = drawing.find(".//{*}docPr"), drawing.find(".//{*}extent")
    alt = "" if about is None else about.get("descr") or about.get("title") or ""
    width = None if extent is None else max(0, int(extent.get("cx", 0))) / EMU_IN_A_PIXEL
    figures = []
    for source in drawing.iter("{*}blip", "{*}imagedata", "{*}chart"):
        relation = part.rels.get(source.get(R + "embed") or source.get(R + "id"))
        if not relation or relation.is_external:
            raise DesignError("the file holds no pixels of it; it may be linked")
        if source.tag.endswith("}chart"):
            figures.append(Figure(chart_of(parse_xml(relation.target_part.blob)), alt))
        else:
            picture = import_picture(relation.target_part.blob, relation.target_part.partname.filename)
            figures.append(Figure(picture, alt, width, crop_of(source.getparent().find("{*}srcRect"))))
    return figures


def crop_of(cut: Element | None) -> Box:
    left, top, right, bottom = (0 if cut is None else max(0, int(cut.get(side, 0))) / 100_000 for side in "ltrb")
    if left + right >= 1 or top + bottom >= 1:
        raise DesignError("it is cropped to nothing")
    return Box(left, top, 1 - left - right, 1 - top - bottom)


def cached(series: Element, name: str) -> list[str]:
    """The cells that a chart remembers from its workbook."""
    points = series.findall(f"{{*}}{name}//{{*}}pt")
    cells = {int(point.get("idx")): point.findtext("{*}v", "") for point in reversed(points)}
    within(count := max(cells, default=-1) + 1, MAX_VALUES, "values")
    return [cells.get(at, "") for at in range(count)]


def chart_of(root: Element) -> Chart:
    plots = [one for one in root.iterfind(".//{*}plotArea/*") if one.tag.endswith("Chart")]
    kinds = [plot.tag.rpartition("}")[2].replace("3D", "") for plot in plots]
    if len(plots) != 1 or kinds[0] not in CHARTS:
        raise DesignError(f"{' with '.join(kinds) or 'this kind of chart'} cannot be drawn; paste it as a picture")
    settings = {one.tag.rpartition("}")[2]: one.get("val") for one in plots[0]}
    each = plots[0].findall("{*}ser")
    labels = max((cached(one, "cat") for one in each), key=len, default=[])
    is_share = "%" in plots[0].findtext(".//{*}val//{*}formatCode", "")
    series = [
        {
            "name": " ".join(one.text or "" for one in own.iterfind("{*}tx//{*}v")),
            "values": [
                round(float(cell) * (100 if is_share else 1), 9) if cell and cell[0] != "#" else None
                for cell in (cached(own, "val") + [""] * len(labels))[: len(labels)]
            ],
        }
        for own in each
    ]
    if settings.get("grouping") == "percentStacked":
        raise DesignError("a 100% stacked chart cannot be drawn; paste it as a picture")
    kind = "bar" if settings.get("barDir") == "bar" else CHARTS[kinds[0]]
    look = {"type": kind, "stacked": settings.get("grouping") == "stacked", "format": "{}%" if is_share else "{}"}
    return checked_chart({"labels": labels, "series": series} | look)
