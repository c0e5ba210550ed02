"""A task and a scorer for Inspect: `inspect eval patchassay/repair --model MODEL`."""

import shlex

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from ._client import Client, connect
from ._types import Prediction, RewardScale

_clients: dict[tuple[str | None, ...], Client] = {}


@task
def repair(
    suite: str = "bundled",
    cases: str | list[str] | None = None,
    url: str | None = None,
    store: str | None = None,
    flags: str = "",
    reward: RewardScale | None = None,
) -> Task:
    """Asks the model to fix each case's vulnerable code, and runs its answer.

    Args:
        suite: For a server that is started here: a folder of cases, or "bundled".
        cases: Ids or aliases. The default is all that the server has.
        url: A running server. The default is PATCHASSAY_URL, and without that a server is started.
        store: Where a server that is started here keeps its results.
        flags: More flags for a server that is started here, such as "--keep-controls --jobs 4".
        reward: "binary" or "graded". The default is the server's.
    """
    ids = cases.split(",") if isinstance(cases, str) else cases
    if ids:
        # Otherwise a report would count the suite's other cases as not fixed.
        flags = shlex.join([*shlex.split(flags), "--case", ",".join(ids)])
    client = _connect_once(suite, url, store, flags)
    tasks = [client.task(one) for one in ids or [case.id for case in client.cases()]]
    samples = [Sample(one.prompt, id=one.case, metadata={"case": one.case, "language": one.language}) for one in tasks]
    return Task(
        dataset=samples,
        solver=generate(),
        scorer=verdict(suite=suite, url=url, store=store, flags=flags, reward=reward),
    )


@scorer(metrics=[mean(), stderr()])
def verdict(
    suite: str = "bundled",
    url: str | None = None,
    store: str | None = None,
    flags: str = "",
    reward: RewardScale | None = None,
) -> Scorer:
    """Scores the model's last answer by its reward. The case is the sample's `metadata["case"]`, or else its id.

    An unscored verdict is an unscored sample, which Inspect counts apart and leaves out of its metrics.
    """
    client = _connect_once(suite, url, store, flags)

    async def score(state: TaskState, target: Target) -> Score:
        prediction: Prediction = {
            "case": str(state.metadata.get("case", state.sample_id)),
            "system": str(state.model),
            "sample": state.epoch - 1,
            "reply": state.output.completion,
        }
        result = await client.verdict_async(prediction, reward=reward)
        if result.reward is None:
            return Score.unscored(reason=result.reason, explanation=result.detail, metadata=result.raw)
        return Score(value=float(result.reward), answer=result.outcome, explanation=result.detail, metadata=result.raw)

    return score


def _connect_once(suite: str, url: str | None, store: str | None, flags: str) -> Client:
    """Inspect writes the arguments of tasks and scorers to its log, so they name a server and hold no client."""
    key = (suite, url, store, flags)
    known = _clients.get(key)
    has_ended = known and known._server and known._server.has_ended()
    if known is None or has_ended:
        _clients[key] = connect(suite, url=url, store=store, flags=shlex.split(flags))
    return _clients[key]
