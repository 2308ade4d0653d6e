import numpy as np
import pytest

from design_tools.motion.effects import effects
from design_tools.motion.posing import at
from design_tools.motion.values import Moment
from design_tools.render.page import render_page
from tests.motion.films import BLUE, RED, WHITE, frame, ink, reel, square

RESTING = (80, 80, 120, 120)


def test_every_entrance_starts_unseen_and_ends_at_rest_and_every_exit_the_reverse(bench):
    square(bench.new())
    for name, effect in effects().items():
        if effect.kind != "emphasis" and not effect.by:
            bench.animate(layer="square", effect="none")
            bench.animate(layer="square", effect=name, start=1, duration=1)
            seen = [ink(frame(bench, time)) for time in (0.9, 2)]
            assert seen[:: 1 if effect.kind == "entrance" else -1] == [None, RESTING], name


@pytest.mark.parametrize(
    ("effect", "halfway"),
    [
        ("slide in from left", (20, 80, 60, 120)),
        ("slide in up", (80, 140, 120, 180)),
        ("slide out to right", (140, 80, 180, 120)),
        ("wipe in", (80, 80, 100, 120)),
        ("wipe out down", (80, 100, 120, 120)),
        ("grow", (80, 100, 120, 120)),
        ("reveal", (80, 100, 120, 120)),
    ],
)
def test_an_effect_goes_the_way_that_it_says(bench, effect, halfway):
    square(bench.new()).animate(layer="square", effect=effect, start=0, duration=2, easing="linear")
    assert ink(frame(bench, 1)) == halfway


def test_keyframes_are_relative_to_the_still_and_ease_as_in_css(bench):
    keys = [{"time": 1}, {"time": 3, "x": 60, "scale": 2, "rotation": 180, "color": "blue"}]
    square(bench.new(), width=20).set_keyframes(layer="square", keyframes=keys, easing="linear")
    assert ink(frame(bench, 0.5)) == (80, 80, 100, 120) and ink(frame(bench, 2)) == (90, 85, 150, 115)
    assert frame(bench, 2)[100, 120] == pytest.approx([128, 0, 128], abs=1)
    assert frame(bench, 3)[100, 150].tolist() == BLUE
    bench.animate(layer="square", effect="none")
    bench.set_keyframes(layer="square", keyframes=[{"time": 2, "x": 100}], easing="ease")
    assert ink(frame(bench, 1))[0] == 160  # CSS's ease is 0.8024 at half time


def test_a_layer_can_leave_and_come_back_and_a_new_entrance_replaces_the_old(bench):
    square(bench.new())
    for effect, start in (("slide in", 0.5), ("fade in", 0), ("fade out", 2), ("pop in", 4)):
        bench.animate(layer="square", effect=effect, start=start)
    assert [one.effect for one in bench.layer("square").motion] == ["fade in", "fade out", "pop in"]
    assert [ink(frame(bench, time)) for time in (0, 1.5, 3, 5)] == [None, RESTING, None, RESTING]


def test_an_endless_emphasis_ends_its_scene_where_it_began(bench):
    square(bench.new()).run(
        ("animate", {"layer": "square", "effect": "spin", "duration": 3}), ("set_scene", {"duration": 4})
    )
    assert ink(frame(bench, 0.5)) == (72, 72, 128, 128) and ink(frame(bench, 4)) == RESTING


def test_left_alone_entrances_follow_each_other_and_the_scene_lasts_to_be_read(bench):
    square(square(square(bench.new(), "a 1"), "a 2"), "b")
    bench.animate(layer="a *", effect="fade in")
    assert bench.animate(layer="b", effect="fade in")["scene_seconds"] == 3.1
    assert [bench.layer(name).motion[0].start for name in ("a 1", "a 2", "b")] == [0.1, 0.22, 0.47]
    assert bench.animate(layer="b", effect="pulse")["start"] == 1.47


@pytest.mark.parametrize(("text", "is_from_left"), [("one two three", True), ("مرحبا بكم جميعا", False)])
def test_words_arrive_in_reading_order_and_add_up_to_the_still(bench, text, is_from_left):
    bench.new(300, 80).add_text(name="line", text=text, x=20, y=10, size=30, color="linear-gradient(90deg, red, blue)")
    still = bench.pixels()[..., :3]
    bench.animate(layer="line", effect="fade in", by="word", start=0, duration=0.5, stagger=1)
    (left, _, right, _), (first, _, last, _) = ink(still), ink(frame(bench, 0.9))
    assert (first == left, last == right) == (is_from_left, not is_from_left) and last - first < (right - left) / 2
    assert np.abs(frame(bench, 3) - still).max() <= 3


def test_stills_and_layout_know_nothing_of_motion(bench):
    before, findings = bench.sample().pixels(), bench.check_design()
    bench.animate(layer="date", effect="slide in")
    bench.animate(layer="photo", effect="ken burns")
    assert (bench.pixels() == before).all() and bench.check_design() == findings
    x, y, width, height = bench.box("venue").rounded()
    assert (frame(bench, 0)[y : y + height, x : x + width] == before[y : y + height, x : x + width, :3]).all()


EXTRAS = [
    [],
    [("set_blend_mode", {"layer": "dot", "mode": "multiply"}), ("add_drop_shadow", {"layer": "headline"})],
    [("set_blend_mode", {"layer": "dot", "mode": "hue"}), ("set_opacity", {"layer": "row", "opacity": 0.5})],
]


@pytest.mark.parametrize("extras", EXTRAS)
def test_moved_cels_look_like_the_whole_page_drawn_afresh(bench, extras):
    moves = {"photo": "ken burns", "card": "spin in", "dot": "slide in", "row": "fade in", "venue": "wipe in"}
    calls = [("animate", {"layer": name, "effect": effect, "start": 0}) for name, effect in moves.items()]
    bench.sample().run(*extras, *calls, ("animate", {"layer": "headline", "effect": "reveal", "by": "letter"}))
    film = reel(bench)
    for time in (0.1, 0.3, 0.55, 3):
        kept, scene = film.frame(time).pixels.astype(int), film.scenes[0]
        error = np.abs(kept - render_page(at(scene.placed, Moment(time, scene.length))))
        assert error.mean() < 1.5 and (error > 100).mean() < 1e-4
        assert np.abs(kept - reel(bench).frame(time).pixels).max() <= 16  # nothing stale is left


def test_parts_of_a_drawing_move_in_page_units_and_keep_moving_when_it_is_drawn_again(bench):
    svg = '<svg viewBox="0 0 20 20"><g transform="rotate(90 10 10)">'
    svg += '<rect id="part" x="8" y="8" width="4" height="4" fill="{}"/></g></svg>'
    bench.new().draw(svg=svg.format("red"), name="art", look=False)
    bench.set_keyframes(layer="part", keyframes=[{"time": 1, "x": 50}])
    bench.draw(svg=svg.format("blue"), name="art", look=False)
    assert ink(frame(bench, 1)) == (130, 80, 170, 120) and frame(bench, 1)[100, 150].tolist() == BLUE


def test_other_sizes_take_the_motion_even_of_a_group_that_they_take_apart(bench):
    bench.new(300, 250).add_text(name="headline", text="Big sale", x=20, y=40, size=48)
    bench.add_text(name="line", text="Ends on Sunday", x=20, y=110, size=20)
    bench.group_layers(layers=["headline", "line"], name="words")
    bench.adapt_to_sizes(sizes=["728x90"])
    bench.run(("animate", {"layer": "words", "effect": "fade in", "start": 1}), ("set_scene", {"duration": 4}))
    assert ink(frame(bench, 0.9, "728x90")) is None and reel(bench, "728x90").length == 4
    assert ink(frame(bench, 2, "728x90")) == (resting := ink(bench.pixels(page="728x90")))
    bench.animate(layer="words", effect="grow right", start=0, duration=2, easing="linear")
    left, _, right, _ = ink(frame(bench, 1, "728x90"))
    assert right - left == pytest.approx((resting[2] - resting[0]) / 2, abs=2)  # as one, from one edge


@pytest.mark.parametrize(
    ("transition", "sides"),
    [("cut", [BLUE, BLUE]), ("push left", [RED, BLUE]), ("wipe", [BLUE, RED]), ("fade", [[127, 0, 128]] * 2)],
)
def test_pages_are_scenes(bench, transition, sides):
    bench.new(background="red").add_page(background="blue")
    assert bench.set_scene(duration=2, transition=transition, transition_duration=1)["film_seconds"] == 4
    assert np.abs(frame(bench, 2.5)[100, [5, 195]] - sides).max() <= 2
    assert [frame(bench, time)[0, 0].tolist() for time in (1.9, 3)] == [RED, BLUE]


def test_preview_shows_a_moment_or_a_filmstrip(bench):
    square(bench.new()).animate(layer="square", effect="fade in", start=1)
    bench.preview(time=0.5, max_size=200)
    assert list(bench.pictures[0].getpixel((100, 100))) == WHITE
    assert bench.preview(time="all")["seconds"] == 3.6 and max(bench.pictures[0].size) > 800
    assert "3.6 s" in bench.refusal("preview", time=9)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"effect": "fdae in"}, "did you mean 'fade in'"),
        ({"effect": "fade in", "easing": "cubic-bezier(2,0,0,1)"}, "x1 and x2"),
        ({"effect": "fade in", "by": "word"}, "no text"),
        ({"effect": "fade in", "repeat": 3}, "happens once"),
        ({"effect": "fade in", "start": 500}, "120"),
    ],
)
def test_bad_input_is_explained(bench, arguments, said):
    assert said in square(bench.new()).refusal("animate", layer="square", **arguments)


def rules(bench):
    return [one for one in bench.check_design()["findings"] if one["rule"] in ("too-brief", "flashing")]


def test_text_that_goes_too_soon_is_found_and_the_fix_clears_it(bench):
    bench.new(400, 200).add_text(
        name="offer", text="Half price on every bike until the end of June", x=20, y=20, width=360
    )
    bench.animate(layer="offer", effect="float in", by="word", start=1)
    assert rules(bench) == []
    bench.set_scene(duration=2)
    (finding,) = rules(bench)
    assert (finding["layer"], finding["severity"]) == ("offer", "error")
    bench.call(finding["fix"]["tool"], **finding["fix"]["args"])
    assert rules(bench) == []


@pytest.mark.parametrize(
    ("side", "seconds", "colors", "flashes"),
    [
        (200, 0.25, ("black", "white"), True),
        (200, 0.4, ("black", "white"), False),
        (100, 0.25, ("black", "white"), False),
        (200, 0.25, ("#eee", "white"), False),
        (200, 0.25, ("red", "#7f7f7f"), True),  # the same luminance
    ],
)
def test_flashing_is_judged_by_rate_area_and_colour(bench, side, seconds, colors, flashes):
    square(bench.new(300, 250, background=colors[1]), x=0, y=0, width=side, height=side, fill=colors[0])
    bench.animate(layer="square", effect="blink", duration=seconds, repeat=0, easing="step")
    bench.set_scene(duration=2)
    assert bool(rules(bench)) == flashes
