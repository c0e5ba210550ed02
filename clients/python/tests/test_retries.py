import httpx
import pytest

from patchassay import ServerUnavailable, _retries


def test_a_second_restart_gets_its_own_time(monkeypatch: pytest.MonkeyPatch) -> None:
    now = 0.0
    monkeypatch.setattr(_retries.time, "monotonic", lambda: now)
    retries = _retries.Retries("the server", 60, None)
    retries.after_error(httpx.ReadError("the first restart"))
    now = 100.0
    assert retries.after_error(httpx.ReadError("the second, after a long wait for the verdict")) > 0
    now = 161.0
    with pytest.raises(ServerUnavailable):
        retries.after_error(httpx.ConnectError("it stays away"))


def test_a_request_that_is_always_cut_is_given_up(monkeypatch: pytest.MonkeyPatch) -> None:
    now = 0.0
    monkeypatch.setattr(_retries.time, "monotonic", lambda: now)
    retries = _retries.Retries("the server", 60, None)
    with pytest.raises(ServerUnavailable):
        for _ in range(20):
            now += 30
            retries.after_error(httpx.ReadError("a gateway has cut it"))
