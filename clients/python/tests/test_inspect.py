import json
import subprocess
import sys
from pathlib import Path

from conftest import BAD_REPLY, GOOD_REPLY
from inspect_ai import eval
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from patchassay import Client
from patchassay._server import find_command
from patchassay.inspect import _connect_once, repair


def say(text: str) -> ModelOutput:
    output = ModelOutput.from_content("mockllm", text)
    # Otherwise the mock model downloads a tokenizer to count with.
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output


def test_an_unscored_sample_stays_out_of_the_mean(suite: Path) -> None:
    replies = iter([GOOD_REPLY, GOOD_REPLY, BAD_REPLY, BAD_REPLY])
    model = get_model("mockllm/model", custom_outputs=lambda *_: say(next(replies)))
    [log] = eval(repair(suite=str(suite), store="inspected"), model=model, epochs=2, max_samples=1, display="none")

    assert log.status == "success" and log.results and log.samples
    outcomes = {(one.id, one.epoch): one.scores["verdict"].metadata["outcome"] for one in log.samples}
    assert sorted(outcomes.values()) == ["correct", "ineffective", "unscored", "unscored"]
    [score] = log.results.scores
    assert (score.metrics["mean"].value, score.scored_samples, score.unscored_samples) == (0.5, 1, 1)

    show = [*find_command(), "show", "VALID-1", "mockllm/model", "--sample", "1", "--store", "inspected", "--json"]
    assert json.loads(subprocess.check_output(show))["outcome"] == outcomes["VALID-1", 2]


def test_a_new_task_replaces_a_server_that_has_ended(suite: Path) -> None:
    _connect_once(str(suite), None, "replaced", "")._server.stop()
    assert len(repair(suite=str(suite), store="replaced").dataset) == 2


def test_the_command_line_finds_the_task_by_its_name(client: Client, tmp_path: Path) -> None:
    inspect = Path(sys.executable).with_name("inspect")
    arguments = ["-T", f"url={client.url}", "-T", "cases=VALID-1", "--log-dir", str(tmp_path), "--display", "none"]
    subprocess.run([inspect, "eval", "patchassay/repair", "--model", "mockllm/model", *arguments], check=True)

    log = read_eval_log(next(tmp_path.glob("*.eval")))
    assert log.status == "success" and log.samples
    assert [(one.id, one.scores["verdict"].value) for one in log.samples] == [("VALID-1", 0)]

    again = ["--scorer", "patchassay/verdict", "-S", f"url={client.url}", "--action", "overwrite", "--overwrite"]
    subprocess.run([inspect, "score", log.location, *again, "--display", "none"], check=True)
