"""A reward function and its data set for TRL's GRPOTrainer. This module does not import TRL."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, Protocol

from ._client import Client
from ._types import Prediction, RewardScale

Completion = str | Sequence[Mapping[str, Any]]


class RewardFunction(Protocol):
    def __call__(self, *, completions: Sequence[Completion], **columns: Any) -> list[float | None]: ...


def dataset_rows(client: Client, cases: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """For `Dataset.from_list`: each case's task as a conversation, and the `case` column that the reward needs."""
    ids = [case.id for case in client.cases()] if cases is None else cases
    tasks = [client.task(one) for one in ids]
    return [{"prompt": [{"role": "user", "content": task.prompt}], "case": task.case} for task in tasks]


def reward_function(
    client: Client,
    *,
    system: str = "trl",
    reward: RewardScale | None = None,
    unscored: Literal["none", "mean"] = "none",
) -> RewardFunction:
    """Rewards each completion by its verdict. The store keeps them all as samples of `system`.

    An unscored completion gets None, and TRL then gives it no advantage. But beside another reward function, TRL adds
    None up as 0. Then pass `unscored="mean"`, which gives it the mean reward of its case's other completions.
    """
    if unscored not in ("none", "mean"):
        raise ValueError(f'unscored must be "none" or "mean", not {unscored!r}')
    return _Reward(client, system, reward, unscored)


@dataclass(eq=False)
class _Reward:
    """No closure, because TRL's asynchronous trainer pickles it for another process."""

    client: Client
    system: str
    reward: RewardScale | None
    unscored: Literal["none", "mean"]

    def __post_init__(self) -> None:
        # TRL names its metrics after this.
        self.__name__ = "patchassay_reward"

    def __call__(self, *, completions: Sequence[Completion], **columns: Any) -> list[float | None]:
        if "case" not in columns:
            raise ValueError('the data set needs a "case" column with the ids of the cases, as dataset_rows makes it')
        cases = columns["case"]
        predictions: list[Prediction] = [
            {"case": case, "system": self.system, "reply": _answer_text(completion)}
            for case, completion in zip(cases, completions, strict=True)
        ]
        verdicts = self.client.verdicts(predictions, reward=self.reward)
        rewards = [None if one.reward is None else float(one.reward) for one in verdicts]
        if log_metric := columns.get("log_metric"):
            log_metric("patchassay/unscored", rewards.count(None) / max(1, len(rewards)))
        return _fill_with_means(cases, rewards) if self.unscored == "mean" else rewards


def _answer_text(completion: Completion) -> str:
    if isinstance(completion, str):
        return completion
    answers = [message.get("content") for message in completion if message.get("role", "assistant") == "assistant"]
    content = answers[-1] if answers else None
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _fill_with_means(cases: Sequence[str], rewards: Sequence[float | None]) -> list[float | None]:
    """Where a whole case is unscored, None stays, and favours none of its completions."""
    scored: dict[str, list[float]] = defaultdict(list)
    for case, reward in zip(cases, rewards, strict=True):
        if reward is not None:
            scored[case].append(reward)
    means = {case: fmean(own) for case, own in scored.items()}
    return [means.get(case) if reward is None else reward for case, reward in zip(cases, rewards, strict=True)]
