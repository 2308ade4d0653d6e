import json

import pytest

from design_tools import manifest

TOOLS = manifest.engine_tools()


@pytest.mark.parametrize("name", TOOLS)
def test_example_runs_and_does_what_its_kind_says(bench, name):
    tool = TOOLS[name]
    bench.sample()
    for earlier, arguments in tool.after:
        bench.call(earlier, **arguments)
    before = bench.doc, bench.engine.store.head(bench.doc).number, bench.document
    files = set(bench.work.rglob("*")) | set(bench.home.glob("*/*"))
    reply = bench.call(name, **tool.example)
    if tool.kind == "read":
        assert reply or bench.pictures
        assert (bench.doc, bench.engine.store.head(bench.doc).number, bench.document) == before
    else:
        gone = bench.doc not in bench.engine.store.ids()
        wrote = files != set(bench.work.rglob("*")) | set(bench.home.glob("*/*"))
        marked = not gone and bench.engine.store.head(bench.doc).checkpoint
        assert gone or wrote or marked or (bench.doc, bench.document) != (before[0], before[2])
        assert gone or bench.preview(max_size=100)


def schemas_in(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")]:
        if inner:
            yield from schemas_in(inner)


def test_schemas_are_flat_and_described():
    for tool in TOOLS.values():
        entry = manifest.entry_of(tool)
        text = json.dumps(entry["schema"])
        assert "$ref" not in text and "prefixItems" not in text, tool.name
        assert all(part.get("items") for part in schemas_in(entry["schema"]) if part.get("type") == "array"), tool.name
        assert entry["schema"]["type"] == "object" and 15 < len(entry["description"]) < 700, tool.name


def test_manifest_is_current():
    assert manifest.MANIFEST.read_text(encoding="utf-8") == manifest.derived(), "run python -m design_tools.manifest"
