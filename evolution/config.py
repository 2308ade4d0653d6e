"""The sidecar's settings: `evolution.toml` in the home, overruled by command-line options."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec

from design_tools.errors import DesignError

Role = Literal["solver", "grader", "proposer"]
Amount = Annotated[float, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]
ReplyLength = Annotated[int, msgspec.Meta(ge=16, le=21_000)]  # the SDK must stream anything longer
SET_A_MODEL = (
    "no model is set. Pass --agent claude-code or --agent codex to use your subscription, or set ANTHROPIC_API_KEY, or "
    "ANTHROPIC_BASE_URL for any Anthropic-compatible endpoint (with --model for its model's name). The MCP server "
    "needs none of them"
)


class Config(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    agent: str | None = None  # claude-code, codex or a command line; without one, the Messages API is used
    solver_model: str = "claude-sonnet-5-6"
    grader_model: str = "claude-sonnet-5-6"
    proposer_model: str = "claude-opus-5-6"
    grader: Literal["model", "checks"] = "model"  # checks: the engine's checks and the quoted copy alone
    vision: bool = True
    tools: Literal["compact", "full"] = "compact"
    max_turns: Count = 12
    turn_tokens: ReplyLength = 20_000  # the longest reply of the solver, thinking included
    answer_tokens: ReplyLength = 16_000  # and of the grader and the proposer
    timeout: Amount = 600
    job_timeout: Amount = 1_800  # for one run of an agent

    run_dollars: Amount = 30
    day_dollars: Amount = 60
    run_tokens: Amount = 20_000_000
    day_tokens: Amount = 40_000_000
    run_jobs: Amount = 350
    day_jobs: Amount = 700
    prices: dict[str, tuple[Amount, Amount]] = {}  # a model's dollars for a million tokens in, and out

    parallel: Count = 4
    batch_grading: bool = False
    review: bool = False
    only: Literal["widen", "deepen"] | None = None
    max_proposals: Annotated[int, msgspec.Meta(ge=0)] = 12  # in one round
    top_up: Annotated[int, msgspec.Meta(ge=0)] = 30  # trial rollouts that may be spent finding cases for a proposal
    round_after: Count = 10  # finished episodes that make `watch` start a round
    scheduler: str | None = None

    def model_for(self, role: Role) -> str:
        return {"solver": self.solver_model, "grader": self.grader_model, "proposer": self.proposer_model}[role]

    def chosen_model_for(self, role: Role) -> str | None:
        """None unless the user named one. An agent has its own default, and its plan may lack ours."""
        return None if (name := self.model_for(role)) == Config().model_for(role) else name

    @property
    def judging(self) -> str:
        """All that decides whether a rollout passes, apart from the bank."""
        solver = f"{self.agent or 'api'} {self.solver_model} {self.tools} {self.max_turns} {self.turn_tokens}"
        return f"{solver} {self.grader_model} {self.grader} {self.vision}"


def load_config(home: Path, **options: Any) -> Config:
    path = home / "evolution.toml"
    given = {name: value for name, value in options.items() if value is not None}
    if model := given.pop("model", None):
        given = dict.fromkeys(("solver_model", "grader_model", "proposer_model"), model) | given
    try:
        stored = msgspec.toml.decode(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        return msgspec.convert(stored | given, Config)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DesignError(f"{path} or an option is wrong: {error}") from None


class Endpoint(msgspec.Struct, frozen=True):
    url: str | None  # None is Anthropic's own
    key: str

    @classmethod
    def from_environment(cls) -> "Endpoint":
        url, key = os.environ.get("ANTHROPIC_BASE_URL") or None, os.environ.get("ANTHROPIC_API_KEY")
        if not (url or key):
            raise DesignError(SET_A_MODEL)
        return cls(url, key or "none")

    @classmethod
    def for_config(cls, config: Config) -> "Endpoint | None":
        """None if an agent is the model."""
        return None if config.agent else cls.from_environment()

    @property
    def host(self) -> str:
        return urlsplit(self.url or "https://api.anthropic.com").hostname or ""

    @property
    def is_local(self) -> bool:
        return self.host in ("127.0.0.1", "localhost", "::1")
