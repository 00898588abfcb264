"""Where GDB connects. OpenOCD runs any command for its client, so only our own user gets in."""

import os
import socket
import sys
from pathlib import Path

from pqfarm.model.errors import BadInput

_LOOPBACK = "127.0.0.1"
_ESTABLISHED = "01"


class GdbListener:
    def __init__(self, private_folder: Path, port: int | None) -> None:
        """Without a port it is a Unix socket, which the folder keeps from everyone else."""
        if port is None:
            self.address = str(private_folder / "gdb")
            self._socket = _listen_at(self.address)
        else:
            self._socket = _listen_on(port)
            self.address = f"{_LOOPBACK}:{self._socket.getsockname()[1]}"

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def accept(self) -> socket.socket | None:
        """Another user's connection is closed unread."""
        connection, peer = self._socket.accept()
        if connection.family == socket.AF_UNIX:
            return connection
        if _user_of(peer, connection.getsockname()) == os.geteuid():
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return connection
        connection.close()
        return None


def _listen_at(path: str) -> socket.socket:
    try:
        return socket.create_server(path, family=socket.AF_UNIX)
    except OSError as error:
        raise BadInput(f"Cannot listen at {path}: {error}. Use --port instead.") from None


def _listen_on(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError:
        raise BadInput("The port is taken. Give another with --port; 0 finds one.") from None


def _user_of(peer: tuple[str, int], ours: tuple[str, int]) -> int | None:
    """From the kernel's tables, in which a socket that has been closed counts as root's."""
    for table, prefix in ((Path("/proc/net/tcp"), ""), (Path("/proc/net/tcp6"), "::ffff:")):
        wanted = [_as_listed(prefix + host, port) for host, port in (peer, ours)] + [_ESTABLISHED]
        for line in table.read_text().splitlines() if table.exists() else ():
            if (columns := line.split())[1:4] == wanted:
                return int(columns[7])
    return None


def _as_listed(host: str, port: int) -> str:
    packed = socket.inet_pton(socket.AF_INET6 if ":" in host else socket.AF_INET, host)
    words = (int.from_bytes(packed[at : at + 4], sys.byteorder) for at in range(0, len(packed), 4))
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"
