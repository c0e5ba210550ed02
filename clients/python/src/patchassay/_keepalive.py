"""A verdict has no time limit, so only TCP keepalive notices that the server's machine has vanished.

It also keeps a gateway from forgetting a quiet connection. The options are set from httpx's trace, because a transport
of our own would turn off the environment's proxies.
"""

import socket
from typing import Any

# macOS calls the first of these TCP_KEEPALIVE.
_OPTIONS = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


def _trace(event: str, info: dict[str, Any]) -> None:
    if not event.endswith(".connect_tcp.complete"):
        return
    connection = info["return_value"].get_extra_info("socket")
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _OPTIONS.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


async def _trace_async(event: str, info: dict[str, Any]) -> None:
    _trace(event, info)


KEEPALIVE = {"trace": _trace}
KEEPALIVE_ASYNC = {"trace": _trace_async}
