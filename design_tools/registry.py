"""A tool is one typed function with a docstring. Its schema, validation and search entry derive from that."""

import contextlib
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_type_hints

import msgspec
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from design_tools.document.document import Document
from design_tools.errors import DesignError, unknown

Function = TypeVar("Function", bound=Callable[..., Any])
Call = tuple[str, dict[str, Any]]
Kind = Literal["read", "edit", "destroy"]
# Length limits are checked but not published: servers that compile a schema to a grammar choke on large ones.
UNPUBLISHED = ("title", "$defs", "description", "anyOf", "maxItems", "maxLength", "minLength")
STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class QuietSchema(GenerateJsonSchema):
    ignored_warning_kinds = {"non-serializable-default", "skipped-choice"}  # noqa: RUF012


@dataclass
class Tool:
    function: Callable[..., Any]
    example: dict[str, Any]
    after: tuple[Call, ...]
    words: str
    declared_kind: Kind | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(self.function).parameters)

    @property
    def kind(self) -> Kind:
        returns = get_type_hints(self.function)["return"]
        if not self.declared_kind and returns is not Document and getattr(returns, "__origin__", None) is not dict:
            raise TypeError(f"{self.name} must declare its kind")
        return self.declared_kind or ("edit" if returns is Document else "read")

    @cached_property
    def model(self) -> type[BaseModel]:
        fields: dict[str, tuple[Any, Any]] = {}
        for name, hint in get_type_hints(self.function, include_extras=True).items():
            parameter = self.parameters.get(name)
            if parameter and parameter.kind is parameter.VAR_KEYWORD:  # **options: Unpack[SomeTypedDict]
                options = get_type_hints(get_args(hint)[0], include_extras=True)
                fields |= {key: (kind, None) for key, kind in options.items() if key not in fields}
            elif parameter and name != "ctx" and hint is not Document:  # the engine supplies those two
                fields[name] = hint, ... if parameter.default is parameter.empty else parameter.default
        # Aliases free arguments to have names that BaseModel uses itself, such as `copy`.
        aliased: dict[str, Any] = {f"{n}_": (hint, Field(default, alias=n)) for n, (hint, default) in fields.items()}
        return create_model(self.name, __config__=STRICT, **aliased)

    @cached_property
    def schema(self) -> dict[str, Any]:
        full = self.model.model_json_schema(schema_generator=QuietSchema)
        schema: dict[str, Any] = flat(full, full.get("$defs", {}))
        if "doc" in self.parameters or self.name == "batch":
            schema["properties"] = {"doc": {"type": "string"}, **schema["properties"]}
        if "doc" in self.parameters:
            schema["required"] = list(dict.fromkeys(["doc", *schema.get("required", [])]))
        return schema

    def arguments(self, given: dict[str, Any], doc: Document | None = None) -> dict[str, Any]:
        """Checked and parsed. Units and swatches are those of `doc`. A null counts as left out."""
        given = {name: self.unquoted(name, value) for name, value in given.items() if value is not None}
        require_text(given)
        try:
            checked = self.model.model_validate(given, context=doc)
        except ValidationError as error:
            raise DesignError("\n".join(self.problems(error))) from None
        return {name[:-1]: getattr(checked, name) for name in checked.model_fields_set}

    def unquoted(self, name: str, value: Any) -> Any:
        """Some clients send lists and objects as JSON strings."""
        if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
            accepted = json.dumps(self.schema["properties"].get(name, {}))
            if '"array"' in accepted or '"object"' in accepted:
                with contextlib.suppress(ValueError, RecursionError):
                    return json.loads(value)
        return value

    def problems(self, error: ValidationError) -> list[str]:
        lines: dict[str, str] = {}
        for problem in error.errors()[:40]:
            name = str(problem["loc"][0]) if problem["loc"] else "arguments"
            where = name + "".join(f"[{step}]" for step in problem["loc"][1:] if isinstance(step, int))
            if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
                lines[where] = str(unknown("argument", name, self.schema["properties"]))
            elif problem["type"] in ("extra_forbidden", "missing"):
                key = f"{where}.{problem['loc'][-1]}" if len(problem["loc"]) > 1 else where
                lines[key] = f"{key}: {'required' if problem['type'] == 'missing' else 'unknown key'}"
            else:
                lines.setdefault(where, f"{where}: {problem['msg'].removeprefix('Value error, ')}")
        return list(lines.values())


def require_text(arguments: object) -> None:
    """JSON can carry half of a surrogate pair, which no file, font or database takes."""
    try:
        msgspec.json.encode(arguments, enc_hook=str)
    except UnicodeEncodeError:
        raise DesignError("the arguments hold half of a surrogate pair, which is not text") from None
    except RecursionError:
        raise DesignError("the arguments are nested too deeply") from None


def flat(schema: Any, definitions: dict[str, Any]) -> Any:
    """A schema that every client reads: no references, nulls, tuples or titles."""
    if "$ref" in schema:
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        return flat(definitions[schema["$ref"].rpartition("/")[2]] | rest, definitions)
    if "prefixItems" in schema:
        raise TypeError("tool arguments cannot be tuples; use a list")
    result = {key: value for key, value in schema.items() if key not in UNPUBLISHED}
    if "default" in result and (
        not isinstance(result["default"], str | int | float) or result["default"] in ("", False)
    ):
        del result["default"]
    if "anyOf" in schema:
        options = [flat(option, definitions) for option in schema["anyOf"] if option.get("type") != "null"]
        result |= options[0] if len(options) == 1 else {"anyOf": options}
    if "properties" in schema:
        result["properties"] = {name: flat(part, definitions) for name, part in schema["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            result[key] = flat(schema[key], definitions)
    return result


TOOLS: dict[str, Tool] = {}


def tool(
    example: dict[str, Any], *, after: list[Call] | None = None, words: str = "", kind: Kind | None = None
) -> Callable[[Function], Function]:
    """Registers a tool, and leaves the function callable as it is.

    `example` is a call that works on the tests' sample document once the calls in `after` have run.
    `words` are what people would search for that the name and docstring do not already say.
    `kind` follows from the return type (Document edits, dict reads) and is declared otherwise.
    """

    def register(function: Function) -> Function:
        if function.__name__ in TOOLS:
            raise TypeError(f"two tools are named {function.__name__}")
        TOOLS[function.__name__] = Tool(function, example, tuple(after or ()), words, kind)
        return function

    return register
