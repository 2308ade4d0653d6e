"""Every tool, with arguments from its schema and hostile ones. `--hypothesis-profile=thorough` tries many more."""

import shutil

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from design_tools import manifest, registry
from design_tools.errors import DesignError
from server import catalogue
from server.handwork import Comment, Handwork
from server.service import Service
from server.settings import Settings
from server.workers import Workers
from tests.bench import Bench

TOOLS, IS_THOROUGH = manifest.engine_tools(), settings().max_examples > 100
HOSTILE = [
    float("nan"),
    float("inf"),
    1e30,
    -1e30,
    10**30,
    -1,
    0,
    "",
    " ",
    "\0",
    "\ud800",
    "x" * 999,
    [],
    [[]],
    {},
    True,
]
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
        st.tuples(st.just(name), from_schema(part) | from_schema(part) | st.sampled_from(HOSTILE))
        for name, part in schema["properties"].items()
        if name != "doc"
    ]
    return st.lists(st.one_of(parts or [st.tuples(WORDS, WORDS)]), min_size=1, max_size=3).map(dict)


def is_short(error):
    return all(len(line) < 1_500 for line in str(error).splitlines())


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("fuzz")).sample()
    return bench, bench.doc


def prepared(sample, tool):
    """A copy of the sample on which the tool's example works, with an edit to undo."""
    bench, original = sample
    for shelf in ("brand-kits", "templates"):
        shutil.rmtree(bench.home / shelf, ignore_errors=True)
    bench.duplicate_document(doc=original)
    bench.set_metadata(title="A copy")
    for earlier, arguments in tool.after:
        bench.call(earlier, **arguments)
    return bench


@pytest.mark.parametrize("name", TOOLS)
def test_a_result_or_a_short_error_and_no_change(sample, name):
    tool, untouched = TOOLS[name], []

    @seed(name)
    @settings(max_examples=60 if IS_THOROUGH else 6)
    @given(changes_to(tool.schema))
    def attempt(changes):
        bench = untouched.pop() if untouched else prepared(sample, tool)
        before = bench.engine.store.head(bench.doc)
        try:
            bench.call(name, **tool.example | changes)
        except DesignError as error:
            assert is_short(error) and bench.engine.store.head(bench.doc) == before
            untouched.append(bench)
        else:
            if tool.kind != "read" and bench.doc in bench.engine.store.ids():
                bench.preview(max_size=64)
                if IS_THOROUGH:
                    bench.check_design()

    attempt()


@pytest.mark.parametrize(
    "arguments", [{"text": "a\ud800"}, {"text": "a", "doc": "\udfff"}, {"text": "a", "at": ["\ud800"]}]
)
def test_half_a_surrogate_pair_is_refused(bench, arguments):
    assert "surrogate" in bench.new().refusal("add_text", **arguments)
    assert "surrogate" in bench.refusal("delete_layers", layers='["\\ud800"]')


async def test_the_servers_own_tools_take_any_argument(tmp_path):
    with Workers() as workers:
        service = Service(Settings(tmp_path / "home", (tmp_path,)), workers)
        doc = (await service.call("create_document", {"brief": "A test", "width": 9, "height": 9})).data["doc"]
        Handwork(service.journal).pin(Comment(doc, "Bolder", "page", 1, 1))
        for name in catalogue.SKILL_TOOLS:
            entry = catalogue.everything()[name]
            names = registry.TOOLS[name].schema["properties"]
            example = entry["example"] | ({"doc": doc} if "doc" in names else {})
            assert (await service.call(name, example)).data
            for changes in (
                {key: value} for key in {*names, "doc"} for value in [*HOSTILE, "../x", 'a" OR (', "---\n"]
            ):
                try:
                    await service.call(name, example | changes)
                except DesignError as error:
                    assert is_short(error)
