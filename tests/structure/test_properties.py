"""Random edits, some of which are refused, on a small design."""

import random

import pytest

from design_tools.document import tree
from design_tools.document.document import Document
from design_tools.document.layers import Group, Shape, descendants
from design_tools.errors import DesignError
from design_tools.layout.pages import lay_out
from tests.bench import Bench

NAMES = ["a", "b", "c", "list", "item", "group", "a 2", "part 2", "list/*"]
START = [
    ("add_rectangle", {"name": "a", "x": 20, "y": 20, "width": "20%", "height": 30}),
    ("add_text", {"name": "b", "text": "Words", "below": "a", "size": 14}),
    ("add_ellipse", {"name": "c", "at": "bottom right", "width": 30, "height": 30, "bleed": True}),
    ("add_frame", {"name": "list", "x": 100, "y": 60, "padding": 4, "fill": "gold"}),
    ("add_rectangle", {"name": "item", "parent": "list", "width": 20, "height": 20}),
]
SEEDS = range(8)


def any_edit(dice):
    one, other, amount = dice.choice(NAMES), dice.choice(NAMES), dice.randint(1, 60)
    return dice.choice(
        [
            ("move_layer", {"layer": one, dice.choice(["x", "dy"]): amount}),
            ("resize_layer", {"layer": one, "width": dice.choice([amount, "fill", "hug", "50%"])}),
            ("scale_layer", {"layer": one, "factor": amount / 30}),
            ("rotate_layer", {"layer": one, "angle": amount}),
            ("duplicate_layer", {"layer": one}),
            ("delete_layers", {"layers": [one]}),
            ("group_layers", {"layers": [one, other]}),
            ("ungroup", {"layer": one}),
            ("move_into", {"layers": [one], "parent": dice.choice([other, None])}),
            ("anchor_layer", {"layer": one, "to": other}),
            ("reorder_layer", {"layer": one, "to": "back"}),
            ("set_grid_layout", {"layer": one, "columns": 2}),
            ("set_stack_layout", {"layer": one, "direction": dice.choice(["row", "free"])}),
            ("create_component", {"layers": [one], "name": "part"}),
            ("place_instance", {"component": "part", "parent": dice.choice([other, None])}),
            ("create_master", {"name": "base", "layers": [one]}),
            ("repeat_grid", {"layer": one, "columns": 2}),
            ("add_page_numbers", {}),
            ("add_page", {}),
        ]
    )


def started(bench):
    bench.new(bleed=5).run(*START)
    return bench


def edit(bench, dice):
    tool, arguments = any_edit(dice)
    before = bench.document
    try:
        bench.call(tool, **arguments)
    except DesignError:
        assert bench.document == before
    ids = [layer.id for page in bench.document.pages + bench.document.masters for layer in descendants(page.children)]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_and_redo_walk_a_list_of_states(bench, seed):
    dice = random.Random(seed)
    states, at = [started(bench).document], 0
    for _ in range(60):
        move = dice.randint(-2, 2) if dice.random() < 0.4 else 0
        if move and 0 <= at + move < len(states):
            bench.call("undo" if move < 0 else "redo", steps=abs(move))
            at += move
        else:
            edit(bench, dice)
            if bench.document != states[at]:
                states, at = [*states[: at + 1], bench.document], at + 1
        assert bench.document == states[at]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_batch_is_applied_whole_or_not_at_all(bench, seed):
    dice = random.Random(seed)
    started(bench)
    for _ in range(15):
        before, calls = bench.document, [any_edit(dice) for _ in range(dice.randint(1, 3))]
        spoiled = [{"tool": tool, "args": args} for tool, args in calls]
        spoiled.insert(dice.randint(0, len(calls)), {"tool": "ungroup", "args": {"layer": "nowhere"}})
        bench.refusal("batch", calls=spoiled)
        try:
            bench.run(*calls)
        except DesignError:
            assert bench.document == before
        if bench.document != before:
            bench.undo()
            assert bench.document == before
            bench.redo()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fresh_engine_opens_an_equal_document(bench, tmp_path, seed):
    dice = random.Random(seed)
    started(bench)
    for _ in range(40):
        edit(bench, dice)
    again = Bench(tmp_path)
    again.doc = bench.doc
    assert again.document == bench.document
    # The fresh engine has no cached layout, so this also shows that no cache was stale.
    warm, cold = (
        [(here.layer.id, here.bounds) for page in doc.pages for here in lay_out(doc, page).walk()]
        for doc in (bench.document, again.document)
    )
    assert warm == cold


def test_keys_that_follow_edits_equal_those_indexed_afresh():
    chance, doc = random.Random(3), Document()

    def layer(depth):
        name = chance.choice("abcdefghijklmnopqrstuvwxyz")
        inner = tuple(layer(depth - 1) for _ in range(chance.randrange(3) if depth else 0))
        return Group(name=name, children=inner) if inner else Shape(name=name)

    parent = Group(children=tuple(layer(2) for _ in range(12)))
    for _ in range(300):
        assert parent.keys == {key for part in descendants(parent.children) for key in (part.id, part.name)}
        children, at = list(parent.children), chance.randint(0, len(parent.children))
        children[at : at + chance.randrange(3)] = [layer(2) for _ in range(chance.randrange(3))]
        parent = tree.holding(doc, parent, tuple(children))
