"""Pass or fail for one design. The grader never learns which skill or arm made it."""

from typing import Any, Literal

import msgspec
from pydantic import BaseModel, Field

from design_tools.errors import DesignError
from evolution.cases import quoted_copy, words_of
from evolution.faults import Void
from evolution.grades import Grade, Shortfall
from evolution.model import Model
from server.service import Service

PASS_MARK, COMPLETENESS, AESTHETICS = 0.6, 0.7, 0.3
PICTURE_SIZE, LAYERS_SHOWN = 640, 60


class Inspection(msgspec.Struct):
    """What the engine sees in a document."""

    layers: list[dict[str, Any]]
    errors: list[dict[str, Any]]
    picture: bytes


class Requirement(BaseModel):
    requirement: str
    met: bool


class Judgement(BaseModel):
    kind: Literal["replayable", "underspecified", "conversion"]
    requirements: list[Requirement] = Field(min_length=1)
    aesthetics: float = Field(ge=0, le=10)


async def inspect(service: Service, doc: str) -> Inspection:
    calls = [
        {"tool": "describe_document"},
        {"tool": "check_design"},
        {"tool": "preview", "args": {"max_size": PICTURE_SIZE}},
    ]
    try:
        outcome = await service.workers.call(service.settings, "batch", {"doc": doc, "calls": calls})
    except DesignError as error:
        raise Void(str(error)) from error
    described, checked, _ = outcome.data["results"].values()
    errors = [finding for finding in checked["findings"] if finding["severity"] == "error"]
    return Inspection(described["layers"], errors, outcome.pictures[0])


def introduced(before: Inspection | None, after: Inspection) -> list[Shortfall]:
    inherited = {(error["rule"], error.get("layer")) for error in before.errors} if before else set()
    return [
        Shortfall(f"no {error['rule']} error in {error.get('layer')!r}", error)
        for error in after.errors
        if (error["rule"], error.get("layer")) not in inherited
    ]


def missing_copy(brief: str, before: Inspection | None, after: Inspection) -> list[Shortfall]:
    """Quoted words that were there at the start may be the ones to replace, so they are not required."""

    def shows(design: Inspection | None, copy: str) -> bool:
        text = " ".join(str(layer.get("text", "")) for layer in design.layers) if design else ""
        return f" {' '.join(words_of(copy))} " in f" {' '.join(words_of(text))} "

    absent = [
        copy for copy in quoted_copy(brief) if words_of(copy) and not shows(after, copy) and not shows(before, copy)
    ]
    return [Shortfall(f"shows the copy {copy!r}") for copy in absent]


def exhibit(brief: str, before: Inspection | None, after: Inspection) -> tuple[dict[str, Any], list[bytes]]:
    """What the grading model is shown. Layer names are left out, since a skill's names would give it away."""
    layers = [{key: layer[key] for key in ("type", "box", "text") if key in layer} for layer in after.layers]
    shown = sorted(layers, key=lambda layer: "text" not in layer)[:LAYERS_SHOWN]
    return {"brief": brief, "layers": shown}, [design.picture for design in (before, after) if design]


async def grade(
    model: Model, brief: str, before: Inspection | None, after: Inspection, owner: str, triage: bool = False
) -> Grade:
    """An error that the work introduced fails it, so a model is then asked only if `triage` needs its reading."""
    errors = introduced(before, after)
    if model.config.grader == "checks" or (errors and not triage):
        shortfalls = errors + missing_copy(brief, before, after)
        return Grade("replayable", not shortfalls, float(not shortfalls), "checks", shortfalls)
    data, pictures = exhibit(brief, before, after)
    said = await model.ask(model.config.grader_model, "grade", data, Judgement, owner, pictures)
    unmet = [Shortfall(each.requirement) for each in said.requirements if not each.met]
    score = COMPLETENESS * (1 - len(unmet) / len(said.requirements)) + AESTHETICS * said.aesthetics / 10
    kind = "replayable" if said.kind == "conversion" and not before else said.kind  # there was no file to convert
    return Grade(
        kind, score >= PASS_MARK and not errors, round(score, 3), "checks" if errors else "model", errors + unmet
    )
