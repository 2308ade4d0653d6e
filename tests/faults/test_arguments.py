"""Every tool, with arguments from its schema and hostile ones. `--hypothesis-profile=thorough` tries many more."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from design_tools import manifest
from design_tools.errors import DesignError
from tests.bench import Bench

TOOLS = manifest.engine_tools()
HOSTILE = st.sampled_from(
    [float("nan"), float("inf"), 1e30, -1e30, 10**30, -1, 0, "", " ", "\0", "x" * 999, [], [[]], {}, True]
)
WORDS = st.sampled_from(
    ["photo", "card", "dot", "headline", "body", "row", "date", "*", "page 1", "red", "none", "fill", "50%", "3mm",
     "center", "linear-gradient(red, blue)", "cmyk(0,0,0,100)", "photo.jpg", "logo.svg", "people.csv", "out.png",
     "a4", "مرحبا 😀", "M0 0 L9 9", "{{Name}}", "<b>&"]
)  # fmt: skip


def from_schema(schema):
    if "anyOf" in schema:
        return st.one_of(map(from_schema, schema["anyOf"]))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    match schema.get("type"):
        case "number" | "integer" as kind:
            low, high = (schema.get(key, fallback) for key, fallback in (("minimum", -100), ("maximum", 700)))
            numbers = st.integers(int(low), int(min(high, low + 800))) | st.sampled_from([low, high])
            return numbers if kind == "integer" else numbers | st.floats(low, min(high, low + 2))
        case "boolean":
            return st.booleans()
        case "array":
            return st.lists(from_schema(schema["items"]), max_size=4)
        case "object" if "properties" in schema:
            parts = {name: from_schema(part) for name, part in schema["properties"].items()}
            return st.fixed_dictionaries({name: parts.pop(name) for name in schema.get("required", [])}, optional=parts)
        case "object":
            extra = schema.get("additionalProperties")
            return st.dictionaries(WORDS, from_schema(extra if isinstance(extra, dict) else {}), max_size=2)
    return WORDS


def changes_to(schema):
    parts = [
        st.tuples(st.just(name), from_schema(part) | from_schema(part) | HOSTILE)
        for name, part in schema["properties"].items()
        if name != "doc"
    ]
    return st.lists(st.one_of(parts or [st.tuples(WORDS, HOSTILE)]), min_size=1, max_size=3).map(dict)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("fuzz")).sample()


@pytest.mark.parametrize("name", TOOLS)
def test_a_result_or_a_short_error_and_no_change(sample, name):
    tool, bench, original = TOOLS[name], sample, sample.doc
    bench.duplicate_document()
    for earlier, arguments in tool.after:
        bench.call(earlier, **arguments)
    prepared = bench.doc

    @settings(max_examples=settings().max_examples // 5)
    @given(changes_to(tool.schema))
    def attempt(changes):
        bench.duplicate_document(doc=prepared)
        before = bench.engine.store.head(bench.doc)
        try:
            bench.call(name, **tool.example | changes)
        except DesignError as error:
            assert all(len(line) < 1_500 for line in str(error).splitlines())
            assert bench.engine.store.head(bench.doc) == before
        else:
            if tool.kind != "read" and bench.doc in bench.engine.store.ids():
                bench.preview(max_size=64)
                bench.check_design()

    try:
        attempt()
    finally:
        bench.doc = original
