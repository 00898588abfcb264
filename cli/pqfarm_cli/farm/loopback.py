"""Ports on the loopback interface, the only one that the local farm listens on."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress

from pqfarm.model.errors import BadInput, FarmError
from pqfarm_cli.farm.child import Child

HOST = "127.0.0.1"
_TRIES = 3


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise BadInput(f"Cannot use port {port}: {reason}. Choose another with --port.") from None


def start_server(launch: Callable[[int], Child], ready: Callable[[], bool], port: int) -> Child:
    """A server that had a port keeps it, so that its clients find it again. Port 0 is none yet."""
    # Another program may take a free port before the server binds it.
    for _ in range(0 if port else _TRIES - 1):
        with suppress(FarmError):
            return _once_ready(launch(free_port()), ready)
    return _once_ready(launch(port or free_port()), ready)


def _once_ready(server: Child, ready: Callable[[], bool]) -> Child:
    try:
        server.wait_until(ready)
    except BaseException:
        server.stop()
        raise
    return server
