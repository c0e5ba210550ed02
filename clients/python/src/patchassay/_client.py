import ipaddress
import json
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal
from urllib.parse import quote

import anyio
import httpx

from ._errors import ServerUnavailable
from ._keepalive import KEEPALIVE, KEEPALIVE_ASYNC
from ._retries import Retries
from ._server import Server
from ._types import Case, Prediction, RewardScale, Task, Verdict, read_answer

AnyPrediction = Prediction | Mapping[str, Any]

_VERDICTS = "/v1/verdicts"
_MOST_IN_A_REQUEST = 256


class Client:
    """Talks to one server, from any number of threads and forked processes.

    It waits while the server's queue is full, and for `retry_seconds` while the server is away, as in a restart.
    """

    def __init__(self, url: str, *, token: str | None = None, retry_seconds: float = 60) -> None:
        self.url = url.rstrip("/")
        address = httpx.URL(self.url)
        if address.scheme not in ("http", "https"):
            raise ValueError(f"the server's address must start with http:// or https://, unlike {url!r}")
        self._retry_seconds = retry_seconds
        self._server: Server | None = None
        token = token or os.environ.get("PATCHASSAY_TOKEN")
        if token and not re.fullmatch(r"[!-~]+", token):
            # Otherwise httpx quotes the token in its error.
            raise ValueError("the token must be printable ASCII without spaces or line breaks")
        self._token = token
        self._settings: dict[str, Any] = {
            "base_url": self.url,
            "headers": {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {})},
            # A case's first verdict waits for its preparation, which can take many minutes.
            "timeout": httpx.Timeout(None, connect=10),
            "limits": httpx.Limits(max_connections=None),
            "verify": httpx.create_ssl_context(),
            # A proxy cannot reach this machine's loopback.
            "trust_env": not _is_this_machine(address.host),
        }
        self._pools: dict[int, httpx.Client] = {}

    def cases(self) -> list[Case]:
        return [read_answer(Case, raw) for raw in self._send("GET", "/v1/cases")]

    def task(self, case: str, *, hints: Sequence[Literal["cwe", "description"]] = ("cwe", "description")) -> Task:
        """A prompt with the case's vulnerable code."""
        path = f"/v1/cases/{quote(case, safe='')}/task"
        return read_answer(Task, self._send("GET", path, params={"hints": ",".join(hints) or "none"}))

    def verdict(self, prediction: AnyPrediction, *, reward: RewardScale | None = None) -> Verdict:
        raw = self._send("POST", _VERDICTS, params=_reward_query(reward), content=_encode(prediction))
        return read_answer(Verdict, raw)

    def verdicts(self, predictions: Iterable[AnyPrediction], *, reward: RewardScale | None = None) -> list[Verdict]:
        """In the order of the predictions. A long list is sent in parts that fit the server's limits."""
        verdicts: list[Verdict] = []
        for body in self._split(predictions):
            answers = self._send("POST", _VERDICTS, params=_reward_query(reward), content=body)
            verdicts.extend(read_answer(Verdict, raw) for raw in answers)
        return verdicts

    async def verdict_async(self, prediction: AnyPrediction, *, reward: RewardScale | None = None) -> Verdict:
        """Cancelling the call cancels the server's work."""
        retries = Retries(self.url, self._retry_seconds, self._server)
        request: dict[str, Any] = {"params": _reward_query(reward), "content": _encode(prediction)}
        # A pool of connections belongs to one event loop, and a client may outlive several.
        async with httpx.AsyncClient(**self._settings) as http:
            while True:
                try:
                    response = await http.post(_VERDICTS, extensions=KEEPALIVE_ASYNC, **request)
                except httpx.TransportError as error:
                    await anyio.sleep(retries.after_error(error))
                    continue
                if response.is_success:
                    return read_answer(Verdict, self._read_json(response))
                await anyio.sleep(retries.after_refusal(response))

    def close(self) -> None:
        """Also stops the server, if `connect` started it."""
        self._http.close()
        if self._server:
            self._server.stop()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[], "Client"], tuple[()]]:
        """A copy talks to the same server, and never stops it."""
        return partial(Client, self.url, token=self._token, retry_seconds=self._retry_seconds), ()

    @property
    def _http(self) -> httpx.Client:
        """One for each process, because forked ones that share a connection read each other's verdicts."""
        process = os.getpid()
        return self._pools.get(process) or self._pools.setdefault(process, httpx.Client(**self._settings))

    def _send(self, method: str, path: str, **request: Any) -> Any:
        retries = Retries(self.url, self._retry_seconds, self._server)
        while True:
            try:
                response = self._http.request(method, path, extensions=KEEPALIVE, **request)
            except httpx.TransportError as error:
                time.sleep(retries.after_error(error))
                continue
            if response.is_success:
                return self._read_json(response)
            time.sleep(retries.after_refusal(response))

    def _read_json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError as error:
            raise ServerUnavailable(f"{self.url} answers with no JSON: {response.text[:200]!r}") from error

    def _split(self, predictions: Iterable[AnyPrediction]) -> Iterator[bytes]:
        # Asked each time, because a restart may change them.
        limits = self._send("GET", "/v1/health")
        most = min(limits["maxQueue"], _MOST_IN_A_REQUEST)
        rows: list[bytes] = []
        size = 1
        for row in map(_encode, predictions):
            is_full = len(rows) == most or size + len(row) + 1 > limits["maxBodyBytes"]
            if rows and is_full:
                yield _as_list(rows)
                rows = []
                size = 1
            rows.append(row)
            size += len(row) + 1
        if rows:
            yield _as_list(rows)


def connect(
    suite: str | os.PathLike[str] = "bundled",
    *,
    url: str | None = None,
    token: str | None = None,
    store: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
    retry_seconds: float = 60,
) -> Client:
    """Finds the server at `url` or PATCHASSAY_URL. Without either, it starts `patchassay serve SUITE FLAGS`.

    `suite`, `store` and `flags` apply only to a server that it starts.
    """
    url = url or os.environ.get("PATCHASSAY_URL")
    if url:
        return Client(url, token=token, retry_seconds=retry_seconds)
    store_flags = [] if store is None else ["--store", os.fspath(store)]
    server = Server([*store_flags, *flags, "--", os.fspath(suite)], token)
    client = Client(server.url, token=token, retry_seconds=retry_seconds)
    client._server = server
    return client


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    # A server that listens on every interface gives 0.0.0.0 as its address.
    return address.is_loopback or address.is_unspecified


def _encode(prediction: AnyPrediction) -> bytes:
    row = {name: dict(value) if isinstance(value, Mapping) else value for name, value in prediction.items()}
    # As ASCII, because a model's text may hold half of a surrogate pair, which UTF-8 cannot.
    return json.dumps(row).encode()


def _as_list(rows: Sequence[bytes]) -> bytes:
    return b"[" + b",".join(rows) + b"]"


def _reward_query(reward: RewardScale | None) -> dict[str, str]:
    return {"reward": reward} if reward else {}
