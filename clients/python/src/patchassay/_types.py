from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict, TypeVar

Outcome = Literal["correct", "divergent", "over-fix", "ineffective", "error", "unscored"]
RewardScale = Literal["binary", "graded"]


class _NamesCase(TypedDict):
    case: str


class Prediction(_NamesCase, total=False):
    """Give one of `patch`, `function`, `files` and `reply`, which is a model's whole answer to the case's task."""

    system: str
    sample: int
    patch: str
    function: str
    files: Mapping[str, str]
    reply: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    raw: dict[str, Any] = field(repr=False, compare=False)
    """The server's JSON, with the fields that this package does not know."""


@dataclass(frozen=True, kw_only=True)
class Verdict(Answer):
    case: str
    system: str
    sample: int
    outcome: Outcome
    reason: str
    reward: float | None
    """None when the outcome is `unscored`, which is no fault of the patch's. Do not count it as 0."""
    phases: dict[str, Literal["pass", "fail", "not-run"]]
    flags: list[str]
    repairs: list[str]
    detail: str
    cached: bool


@dataclass(frozen=True, kw_only=True)
class Case(Answer):
    id: str
    aliases: list[str]
    language: str
    cwe: list[str]
    description: str | None = None


@dataclass(frozen=True, kw_only=True)
class Task(Answer):
    case: str
    language: str
    prompt: str
    code: str
    files: dict[str, str]


A = TypeVar("A", bound=Answer)


def read_answer(kind: type[A], raw: dict[str, Any]) -> A:
    known = {one.name: raw[one.name] for one in fields(kind) if one.name in raw}
    return kind(**known, raw=raw)
