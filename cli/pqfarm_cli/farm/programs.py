"""The farm's own programs, started just as they are on machines of their own."""

import os
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pqfarm_cli.farm.child import Child
from pqfarm_cli.farm.loopback import HOST

_CREDENTIALS = ("PQFARM_DATABASE_URL", "PQFARM_TOKEN")


@dataclass
class Program:
    name: str
    arguments: Sequence[str]
    settings: Mapping[str, str]
    log: Path
    pass_fds: Sequence[int] = ()
    token: Callable[[], str] | None = None
    """Asked at each start, since the last one may have been revoked."""
    child: Child = field(init=False)

    def start(self) -> None:
        inherited = {name: value for name, value in os.environ.items() if name not in _CREDENTIALS}
        token = {"PQFARM_TOKEN": self.token()} if self.token else {}
        self.child = Child(
            self.name,
            [sys.executable, "-P", "-m", *self.arguments],  # -P: import nothing from the cwd.
            log=self.log,
            environment={**inherited, "no_proxy": HOST, "NO_PROXY": HOST, **self.settings, **token},
            pass_fds=self.pass_fds,
        )

    def stop(self) -> None:
        self.child.stop()


def orchestrator(listener: socket.socket, database_url: str, redis_url: str, log: Path) -> Program:
    return Program(
        "The orchestrator",
        ["pqfarm_orchestrator", "serve", "--fd", str(listener.fileno())],
        {"PQFARM_DATABASE_URL": database_url, "PQFARM_REDIS_URL": redis_url},
        log,
        pass_fds=[listener.fileno()],
    )


def scheduler(database_url: str, redis_url: str, log: Path) -> Program:
    settings = {"PQFARM_DATABASE_URL": database_url, "PQFARM_REDIS_URL": redis_url}
    return Program("The nightly scheduler", ["pqfarm_orchestrator", "beat"], settings, log)


def worker(target: str, url: str, token: Callable[[], str], redis_url: str, log: Path) -> Program:
    return Program(
        f"The worker for {target}",
        ["pqfarm_agents.worker", "--board", f"local-{target}", "--target", target],
        {"PQFARM_URL": url, "PQFARM_REDIS_URL": redis_url},
        log,
        token=token,
    )
