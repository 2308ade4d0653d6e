"""A small deck with one of everything that PowerPoint has its own way to say."""

POINTS = "Welcome everyone to the yearly meeting of the growers of the valley\nBudget\nQuestions"
ROWS = [["Crop", "Tonnes"], ["Pears", "12"], ["Plums", "7"]]
SERIES = [{"name": "=2025", "values": [12, None, 7.5]}, {"name": "2026", "values": [14, 9, 8]}]
KIT = {"navy": "#14304a", "coral": "#d9482b", "cream": "#fbf6ea"}


def meeting(bench):
    bench.save_brand_kit(name="Pier", colors=KIT, heading_font="Poppins", body_font="Arimo")
    title = {"name": "title", "x": 40, "y": 30, "width": 720, "size": 40, "role": "headline", "color": "#14304a"}
    chart = {"labels": ["=1+1", "Plums", "Figs"], "series": SERIES, "format": "${}m", "colors": ["#d9482b", "#14304a"]}
    bench.new(800, 450).run(
        ("add_page", {"name": "figures"}),
        ("create_master", {"name": "banded", "pages": [1, 2]}),
        ("set_background", {"fill": "#fbf6ea", "pages": ["banded"]}),
        (
            "add_rectangle",
            {"name": "band", "page": "banded", "width": 16, "height": 450, "x": 0, "y": 0, "fill": "#d9482b"},
        ),
        ("add_page_numbers", {"format": "{page} of {pages}", "size": 16}),
        ("add_text", title | {"text": "Agenda", "page": 1}),
        ("add_frame", {"name": "column", "page": 1, "x": 40, "y": 120, "width": 520}),
        ("add_text", {"name": "points", "parent": "column", "text": POINTS, "size": 28, "width": 520, "role": "body"}),
        ("set_list_style", {"layer": "points", "marker": "3."}),
        ("add_text", title | {"text": "Harvest", "page": 2}),
        ("add_table", {"page": 2, "rows": ROWS, "style": "filled", "x": 40, "y": 120, "width": 280, "size": 20}),
        ("add_chart", chart | {"page": 2, "x": 360, "y": 120, "width": 400, "height": 270, "size": 14}),
        ("set_speaker_notes", {"page": 2, "text": "Thank the growers.\nThen <pause>.", "skipped": False}),
        ("apply_brand_kit", {"name": "Pier"}),
    )
    return bench
