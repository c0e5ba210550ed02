import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest

from patchassay import Client, ServerUnavailable

KEEPALIVE_TIMER = "02"


def timer_of(port: int) -> str:
    """Which timer Linux runs for the loopback connection that leaves from this port."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return next(row[5] for row in rows if row[1] == f"0100007F:{port:04X}" and row[3] == "01").split(":")[0]


@pytest.mark.parametrize(
    "ask",
    [lambda client: client.verdict({}), lambda client: anyio.run(client.verdict_async, {})],
    ids=["sync", "async"],
)
def test_a_connection_that_waits_for_a_verdict_is_probed(ask: Callable[[Client], object]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        asking = threads.submit(ask, Client(f"http://127.0.0.1:{server.getsockname()[1]}", retry_seconds=0))
        connection, (_, port) = server.accept()
        with connection:
            received = b""
            while not received.endswith(b"{}"):
                received += connection.recv(4096)
            # Until the request is acknowledged, the timer for sending it again runs instead.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
            assert timer_of(port) == KEEPALIVE_TIMER
        with pytest.raises(ServerUnavailable):
            asking.result()
