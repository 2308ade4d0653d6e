from tests.designs import shape, text


def test_every_text_in_a_pile_has_its_error_and_the_top_one_has_none(bench):
    calls = [("add_button", {"name": f"b{n}", "text": "Order now", "x": 50 + n, "y": 50 + n / 4}) for n in range(70)]
    bench.new(600, 600).run(*calls)
    first = bench.check_design()
    pages = [first, *(bench.check_design(offset=offset) for offset in (25, 50))]
    hidden = {f["layer"] for reply in pages for f in reply["findings"] if f["rule"] == "covered"}
    assert hidden == {f"b{n} label" for n in range(69)} and first["errors"] == 69


def test_a_text_shows_through_many_layers_that_hide_little(bench):
    rings = [shape("ellipse", f"r{n}", 20 - n, 20 - n, 500 + n, 300 + n, "none", stroke="#000") for n in range(12)]
    bench.new(600, 600).run(text("t", "Hello there", 160, 150, 32, "#000"), *rings)
    assert bench.check_design()["errors"] == 0


def test_a_long_page_reports_progress(bench):
    bench.new(600, 600).run(*(text(f"t{n}", "Hello", 60, 60 + 40 * n, 20, "#000") for n in range(5)))
    steps = []
    bench.engine.call("check_design", {"doc": bench.doc}, lambda done, total: steps.append(done / total))
    assert steps == sorted(steps) and len(set(steps)) >= 5 and steps[-1] < 1


def test_a_crowded_page_keeps_its_names_and_its_look(bench):
    dots = [shape("ellipse", f"d{n}", n * 2, 0, 2, 2, "#888") for n in range(280)]
    bench.new(600, 600).run(shape("rectangle", "dark", 0, 300, 600, 300, "#111"), *dots)
    for name, y in (("up", 100), ("down", 400)):
        bench.add_button(name=name, text="Go", stroke="#777", x=100, y=y)
    assert bench.layer("up label").style.fill.luminance < 0.2 < bench.layer("down label").style.fill.luminance
    assert "already" in bench.refusal("add_ellipse", name="d279")
    bench.run(("delete_layers", {"layers": ["d279"]}), ("add_ellipse", {"name": "d279", "x": 7, "y": 9}))
    assert bench.box("d279")[:2] == (7, 9)
