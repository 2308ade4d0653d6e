import re

import pytest

from design_tools.errors import DesignError
from server import catalogue
from server.service import Service

WORDS = "A long line of copy that nobody wants to send twice. " * 8
CALLS = [
    {"tool": "add_text", "args": {"name": "body", "text": WORDS}},
    {"tool": "add_rectangel", "args": {"name": "box", "width": 30}},
    {"tool": "add_ellipse", "args": {"name": "dot", "colour": "red"}},
    {"tool": "draw", "args": {"svg": '<g id="sun"><circle r="9"/>'}},
    {"tool": "move_layer", "args": {"layer": "sun", "dx": 5}},
    {"tool": "undo_it"},
]


async def start(service):
    return (await service.call("create_document", {"brief": "A card", "width": 300, "height": 200})).data


async def failure(service, tool, /, **arguments):
    with pytest.raises(DesignError) as caught:
        await service.call(tool, arguments)
    return str(caught.value)


def retry_in(error):
    return re.search(r'retry "(\w+)"', error)[1]


async def test_the_first_reply_has_the_real_arguments_of_what_a_design_needs(service):
    how = (await start(service))["how"]
    named = re.findall(r"(\w+)\(([\w, ]+)\)", how.partition("Fonts:")[0])
    assert {"draw", "batch", "export"} <= {tool for tool, _ in named} and "0 0 300 200" in how and "Anton" in how
    for tool, arguments in named:
        schema = catalogue.everything()[tool]["schema"]
        assert set(schema["required"]) - {"doc"} <= set(arguments.split(", ")) <= set(schema["properties"]), tool


async def test_a_failed_batch_is_retried_with_only_its_corrections_even_by_another_server(service):
    doc = (await start(service))["doc"]
    error = await failure(service, "batch", doc=doc, calls=CALLS)
    assert re.findall(r"^calls\[(\d)\]", error, re.MULTILINE) == ["1", "2", "3", "5"]
    first = [{"index": 1, "tool": "add_rectangle"}, {"index": 2, "tool": "add_ellipse", "old": "colour", "new": "fill"}]
    vague = [{"index": 0, "tool": "add_text", "old": "copy", "new": "words"}]
    assert "8 times" in await failure(service, "batch", retry=retry_in(error), calls=vague)
    key = retry_in(await failure(service, "batch", retry=retry_in(error), calls=first))
    rest = [{"index": 3, "tool": "draw", "args": {"svg": '<circle id="sun" r="9"/>'}}, {"index": 5, "tool": "skip"}]
    other = Service(service.settings, service.workers)
    boxes = (await other.call("batch", {"retry": key, "calls": rest})).data["boxes"]
    assert boxes.keys() == {"body", "box", "dot", "drawing", "sun"} and boxes["sun"] == [-4, -9, 18, 18]
    assert "has run" in await failure(service, "batch", retry=key, calls=rest)


async def test_a_typo_in_a_drawing_is_mended_without_the_drawing(service):
    doc = (await start(service))["doc"]
    error = await failure(service, "draw", doc=doc, svg=f'<text id="t" y="20">{WORDS}</txt>')
    mend = [{"index": 0, "tool": "draw", "old": "</txt>", "new": "</text>"}]
    outcome = await service.call("batch", {"retry": retry_in(error), "calls": mend, "preview": True})
    assert "t" in outcome.data["results"]["0 draw"]["ink"] and len(outcome.pictures) == 1


async def test_one_cause_is_reported_once_and_a_batch_that_began_too_early_is_kept(service):
    cause, _ = (await failure(service, "batch", calls=[{"tool": "add_ellipse"}] * 3)).splitlines()
    assert cause.startswith("calls[0] add_ellipse: doc: required") and cause.endswith("(also calls[1], calls[2])")
    error = await failure(service, "batch", calls=[{"tool": "create_document"}, CALLS[0], {"tool": "add_ellipse"}])
    assert error.count("calls[") == 1
    again = {"doc": (await start(service))["doc"], "retry": retry_in(error), "calls": []}
    assert (await service.call("batch", again)).data["boxes"].keys() == {"body", "ellipse"}


async def test_a_retry_key_follows_from_the_calls_but_two_documents_never_share_one(service):
    first, second = (await start(service))["doc"], (await start(service))["doc"]
    keys = [retry_in(await failure(service, "batch", doc=doc, calls=CALLS[:2])) for doc in (first, second)]
    mended = await service.call("batch", {"retry": keys[0], "calls": [{"index": 1, "tool": "add_rectangle"}]})
    assert keys[0] != keys[1] and mended.data["doc"] == first
    assert retry_in(await failure(service, "batch", doc=second, calls=CALLS[:2])) == keys[0]
