import pickle
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import MappingProxyType

import pytest
from conftest import BAD_REPLY, FIX, FIXED

import patchassay
from patchassay import Client, RequestRefused, ServerUnavailable, _server


def test_cases_tasks_and_verdicts(client: Client) -> None:
    assert [case.id for case in client.cases()] == ["INVALID-1", "VALID-1"]
    assert "return name;" in client.task("valid-1").prompt
    assert "CWE-22" not in client.task("VALID-1", hints=()).prompt
    assert client.verdict({"case": "VALID-1", "patch": FIX}).reward == 1
    assert client.verdict({"case": "VALID-1", "reply": BAD_REPLY}, reward="graded").reward == 0.25
    assert client.verdict({"case": "VALID-1", "reply": "half a pair: \ud83d"}).reward == 0
    unscored = client.verdict({"case": "INVALID-1", "function": FIXED})
    assert (unscored.outcome, unscored.reward) == ("unscored", None)


def test_a_list_past_both_limits_is_sent_in_parts(client: Client) -> None:
    rows = [{"case": "VALID-1", "patch": FIX if n % 2 else "", "ignored": "x" * 50_000 * n} for n in range(12)]
    assert [one.reward for one in client.verdicts(rows)] == [0, 1] * 6


def test_it_waits_while_the_queue_is_full(client: Client) -> None:
    def judge(n: int) -> list[float | None]:
        row = {"case": "VALID-1", "function": FIXED.replace("{", "{ step%d();" % n)}
        return [one.reward for one in client.verdicts([row] * 4)]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(judge, range(3))) == [[1] * 4] * 3


@pytest.mark.parametrize(
    ("case", "size", "status", "cause"), [("NOPE", 1, 400, "NOPE"), ("VALID-1", 8_000_000, 413, "at most")]
)
def test_a_refusal_is_an_error_and_no_reward(client: Client, case: str, size: int, status: int, cause: str) -> None:
    with pytest.raises(RequestRefused, match=cause) as refused:
        client.verdict({"case": case, "patch": "x" * size})
    assert refused.value.status == status


def test_it_finds_a_server_and_leaves_it_running(client: Client, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATCHASSAY_URL", client.url)
    with patchassay.connect() as found:
        assert found.url == client.url
    assert len(client.cases()) == 2


def test_it_outlasts_a_restart_and_sends_its_token(suite: Path) -> None:
    with patchassay.connect(suite, token="sesame") as first:
        with pytest.raises(RequestRefused, match="token"):
            Client(first.url).cases()
    with pytest.raises(ServerUnavailable):
        Client(first.url, retry_seconds=0).cases()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(Client(first.url, token="sesame").verdict, {"case": "VALID-1", "patch": FIX})
        with patchassay.connect(suite, token="sesame", flags=["--port", first.url.rpartition(":")[2]]):
            assert waiting.result().reward == 1


def test_a_server_that_cannot_start_is_an_error(suite: Path) -> None:
    with pytest.raises(ServerUnavailable, match="status 2"):
        patchassay.connect(suite / "missing")


def test_it_skips_what_a_wrapper_prints(suite: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    wrapper = ["sh", "-c", 'echo; echo "> a banner"; exec "$@"', "sh", *_server.find_command()]
    monkeypatch.setenv("PATCHASSAY_COMMAND", shlex.join(wrapper))
    with patchassay.connect(suite) as wrapped:
        assert len(wrapped.cases()) == 2


def test_an_interrupted_start_leaves_no_server(suite: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    started = []

    def interrupt(process: "subprocess.Popen[bytes]") -> None:
        started.append(process)
        raise KeyboardInterrupt

    monkeypatch.setattr(_server, "_read_url", interrupt)
    with pytest.raises(KeyboardInterrupt) as kept_as_in_a_notebook:
        patchassay.connect(suite)
    assert kept_as_in_a_notebook.traceback
    assert started[0].poll() is not None


def test_a_copy_has_the_token_and_leaves_the_server_running(suite: Path) -> None:
    with patchassay.connect(suite, token="sesame") as original:
        with pickle.loads(pickle.dumps(original)) as copy:
            assert len(copy.cases()) == 2
        assert len(original.cases()) == 2


def test_it_follows_limits_that_a_restart_has_changed(suite: Path) -> None:
    rows = [{"case": "VALID-1", "patch": ""}] * 3
    with patchassay.connect(suite) as first:
        lasting = Client(first.url)
        lasting.verdicts(rows)
    with patchassay.connect(suite, flags=["--port", first.url.rpartition(":")[2], "--max-queue", "2"]):
        assert len(lasting.verdicts(rows)) == 3


def test_files_may_be_any_mapping(client: Client) -> None:
    assert client.verdict({"case": "VALID-1", "files": MappingProxyType({"index.js": FIXED})}).reward == 1


def test_a_wrong_address_or_token_is_refused_at_once(client: Client) -> None:
    with pytest.raises(ValueError, match="http://"):
        Client(client.url.removeprefix("http://"))
    with pytest.raises(ValueError, match="token") as refused:
        Client(client.url, token="sesame\n")
    assert "sesame" not in str(refused.value)


@pytest.fixture
def web_page() -> Iterator[str]:
    """The address of a server that answers every GET with HTML."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>")

    with HTTPServer(("127.0.0.1", 0), Page) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_answer_that_is_no_json_is_our_own_error(web_page: str) -> None:
    with pytest.raises(ServerUnavailable, match="<html>"):
        Client(web_page).cases()


def test_no_loopback_address_goes_through_a_proxy(suite: Path, web_page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("http_proxy", web_page)
    with patchassay.connect(suite, flags=["--host", "127.0.0.2"]) as direct:
        assert len(direct.cases()) == 2


def test_the_server_ends_when_its_starter_is_killed(suite: Path) -> None:
    program = "import os, patchassay; c = patchassay.connect('suite'); print(c.url, flush=True); os.kill(os.getpid(), 9)"
    killed = subprocess.run([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)
    assert killed.returncode == -signal.SIGKILL
    orphan = Client(killed.stdout.strip(), retry_seconds=0)
    with pytest.raises(ServerUnavailable):
        for _ in range(600):
            orphan.cases()
            time.sleep(0.1)
