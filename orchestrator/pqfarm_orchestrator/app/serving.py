"""Runs the application under Uvicorn."""

import socket
import ssl
from pathlib import Path
from threading import Thread
from typing import Any

from fastapi import FastAPI
from uvicorn import Config, Server

from pqfarm.model.errors import BadInput, FarmError

_SETTINGS: dict[str, Any] = {
    "log_config": None,
    "access_log": False,
    "timeout_graceful_shutdown": 3,
}


def serve_plain(app: FastAPI, host: str, port: int, fd: int | None) -> None:
    # Uvicorn's own `fd` takes the socket for a Unix one, and so leaves Nagle's delay on.
    sockets = None if fd is None else [socket.socket(fileno=fd)]
    Server(Config(app, host, port, **_SETTINGS)).run(sockets)


def start_tls(app: FastAPI, host: str, port: int, certificate: Path, key: Path | None) -> None:
    """Beside the plain port, which health checks and agents on this host go on using."""
    config = Config(app, lifespan="off", ssl_certfile=certificate, ssl_keyfile=key, **_SETTINGS)
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise BadInput(f"Cannot use {certificate} with the key {key}: {error}.") from None
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    try:
        listener.bind((host, port))
    except OSError as error:
        raise FarmError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    Thread(target=Server(config).run, args=([listener],), daemon=True).start()
