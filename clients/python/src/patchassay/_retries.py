import random
import time

import httpx

from ._errors import RequestRefused, ServerUnavailable
from ._server import Server

_SECONDS_AT_WORK = 2
# A gateway that cuts every long request looks like one restart after another.
_MOST_RESTARTS = 5


class Retries:
    """Decides, for one request, how long to wait before the next try. It raises when there is to be none."""

    def __init__(self, url: str, seconds: float, server: Server | None) -> None:
        self._url = url
        self._seconds = seconds
        self._server = server
        self._failing_since: float | None = None
        self._last_failure = time.monotonic()
        self._restarts = 0

    def after_error(self, error: httpx.TransportError) -> float:
        if self._server and self._server.has_ended():
            raise ServerUnavailable("the server that this client started has ended") from error
        was_connected = not isinstance(error, (httpx.ConnectError, httpx.ConnectTimeout))
        was_at_work = was_connected and time.monotonic() - self._last_failure > _SECONDS_AT_WORK
        if was_at_work and self._restarts < _MOST_RESTARTS:
            # The server had come back and was at work, so this is a new failure.
            self._restarts += 1
            self._failing_since = None
        self._last_failure = time.monotonic()
        self._require_time_left(str(error) or type(error).__name__)
        return _spread(0.25)

    def after_refusal(self, response: httpx.Response) -> float:
        status = response.status_code
        if status == 429:
            # A full queue is a server at work, so this wait has no limit.
            self._failing_since = None
        elif status in (502, 503, 504):
            self._require_time_left(_read_cause(response))
        elif status >= 500:
            raise ServerUnavailable(f"{self._url} failed: {_read_cause(response)}")
        else:
            raise RequestRefused(status, _read_cause(response))
        stated = response.headers.get("Retry-After", "")
        return _spread(int(stated) if stated.isdigit() else 1)

    def _require_time_left(self, cause: str) -> None:
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        if now - self._failing_since >= self._seconds:
            raise ServerUnavailable(f"{self._url} gives no answer: {cause}")


def _spread(seconds: float) -> float:
    """So that many clients do not all come back at once. It leaves the caller's seeded generator alone."""
    return seconds * random.SystemRandom().uniform(1, 1.5)


def _read_cause(response: httpx.Response) -> str:
    try:
        return str(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        return response.text[:200]
