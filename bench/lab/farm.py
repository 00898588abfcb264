"""PostgreSQL, Redis, orchestrators and agents, as processes of the benchmark's own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import text

from bench.lab.recording import OPTIONS, SCHEME, Recording
from bench.rig.costs import PQFARM
from bench.rig.jobs import BOARD, reference
from pqfarm.model.errors import FarmError
from pqfarm.model.jobs import JobOptions
from pqfarm.wire.submissions import SubmissionRequest, SubmittedImplementation
from pqfarm_cli.farm.child import Child
from pqfarm_cli.farm.loopback import HOST, free_port
from pqfarm_cli.farm.postgres import Postgres
from pqfarm_cli.farm.redis_server import RedisServer
from pqfarm_cli.remote.client import Client
from pqfarm_orchestrator.app.listeners import LISTENERS
from pqfarm_orchestrator.identity.tokens import issue_token
from pqfarm_orchestrator.storage.database import Database
from pqfarm_orchestrator.storage.migrate import migrate
from pqfarm_orchestrator.storage.tables.accounts import Scope

WITHOUT_RIGHTS = ("setpriv", "--inh-caps=-all", "--ambient-caps=-all", "--")
"""bubblewrap refuses to run with those that make network namespaces."""

_PATIENCE_SECONDS = 1_800


def wait_until(condition: Callable[[], object], pause: float = 0.1) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise FarmError(f"The farm had not got there after {_PATIENCE_SECONDS} s.")
        time.sleep(pause)


def family_of(child: Child) -> list[psutil.Process]:
    with suppress(psutil.Error):
        parent = psutil.Process(child.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def signal_family(child: Child, number: signal.Signals) -> None:
    for process in family_of(child):
        with suppress(psutil.Error):
            process.send_signal(number)


def kill(child: Child) -> None:
    if child.running:
        signal_family(child, signal.SIGKILL)
    child.stop()


@dataclass
class Services:
    """Several farms may share them."""

    folder: Path
    postgres: Postgres
    redis: RedisServer
    farms: int = 0

    @cached_property
    def recording(self) -> Recording:
        return Recording.model_validate_json(self.recording_file.read_bytes())

    @cached_property
    def recording_file(self) -> Path:
        command = [*WITHOUT_RIGHTS, sys.executable, "-m", "bench.lab.recording"]
        recorded = subprocess.check_output(command, timeout=_PATIENCE_SECONDS)
        (self.folder / "recording.json").write_bytes(recorded)
        return self.folder / "recording.json"


@contextmanager
def running_services(durable: bool = True) -> Iterator[Services]:
    with ExitStack() as owner:
        folder = Path(owner.enter_context(tempfile.TemporaryDirectory(prefix="pqfarm-bench-")))
        postgres = Postgres(folder / "postgres", folder / "postgres.log", durable=durable)
        redis = RedisServer(folder / "redis", folder / "redis.log")
        for service in (postgres, redis):
            service.start()
            owner.callback(service.stop)
        yield Services(folder, postgres, redis)


@dataclass
class Farm:
    services: Services
    database: Database
    settings: dict[str, str]
    folder: Path
    owner: ExitStack
    tokens: dict[str, str] = field(default_factory=dict)
    children: list[Child] = field(default_factory=list)

    def token(self, name: str, scope: Scope = Scope.AGENT) -> str:
        if name not in self.tokens:
            with self.database.transaction() as session:
                self.tokens[name] = issue_token(session, name, scope)
        return self.tokens[name]

    def client(self, port: int, name: str = "admin", scope: Scope = Scope.ADMIN) -> Client:
        return self.owner.enter_context(Client(f"http://{HOST}:{port}", self.token(name, scope)))

    def start_orchestrator(self, port: int, host: str = HOST) -> Child:
        serve = ["-m", "pqfarm_orchestrator", "serve", "--host", host, "--port", str(port)]
        child = self._start("orchestrator", [sys.executable, *serve], self.settings)
        child.wait_until(self.client(port).is_healthy, _PATIENCE_SECONDS)
        return child

    def serve(self) -> int:
        """Starts an orchestrator on a free port, and returns the port."""
        self.start_orchestrator(port := free_port())
        return port

    def serve_with(self, agents: Sequence[str], replay_seconds: float) -> int:
        """Also starts these agents, and waits for their boards."""
        self.start_agents(agents, port := self.serve(), replay_seconds)
        self.await_boards(len(agents))
        return port

    def start_agents(
        self,
        names: Sequence[str],
        port: int,
        replay_seconds: float | None,
        host: str = HOST,
        wrapper: Sequence[str] = (),
    ) -> Child:
        """Each has a token and a board. Without `replay_seconds`, one real `pqfarm agent`."""
        command = [str(PQFARM), "agent", "--target", BOARD]
        if replay_seconds is not None:
            arguments = str(self.services.recording_file), str(replay_seconds), *names
            command = [sys.executable, "-m", "bench.lab.replaying_agents", *arguments]
        settings = {
            "PQFARM_URL": f"http://{host}:{port}",
            "PQFARM_TOKEN": " ".join(map(self.token, names)),
            "PQFARM_REDIS_URL": self.settings["PQFARM_REDIS_URL"].replace(HOST, host),
        }
        return self._start(f"agent-{names[0]}", [*wrapper, *command], settings)

    def await_boards(self, count: int) -> None:
        def all_are_good() -> bool:
            for child in self.children:
                child.check()
            return bool(self.value("SELECT count(*) FROM boards WHERE health = 'good'") >= count)

        wait_until(all_are_good)

    def results(self) -> int:
        return int(self.value("SELECT count(*) FROM results"))

    def await_results(self, count: int, pause: float = 0.1) -> None:
        wait_until(lambda: self.results() >= count, pause)

    def value(self, statement: str) -> Any:
        return self.rows(statement)[0][0]

    def rows(self, statement: str) -> Sequence[Any]:
        with self.database.transaction() as session:
            return session.execute(text(statement)).all()

    def accepted_by_job(self) -> Counter[int]:
        """How often an agent was told that its pass counted, going by the agents' own logs."""
        logs = (log.read_text() for log in self.folder.glob("agent-*.log"))
        lines = (line for log in logs for line in log.splitlines() if "verdict is pass." in line)
        return Counter(json.loads(line)["job_id"] for line in lines)

    def _start(self, name: str, command: Sequence[str], settings: dict[str, str]) -> Child:
        environment = {**os.environ, "no_proxy": "*", **settings}
        child = Child(name, command, log=self.folder / f"{name}.log", environment=environment)
        self.owner.callback(kill, child)
        self.children.append(child)
        return child


@contextmanager
def empty_farm(services: Services, lease_seconds: float = 30) -> Iterator[Farm]:
    services.farms += 1
    name = f"farm_{services.farms}"
    services.postgres.ensure_database(name)
    url = services.postgres.url(name)
    migrate(url)
    settings = {
        "PQFARM_DATABASE_URL": url,
        "PQFARM_REDIS_URL": services.redis.url(services.farms),
        "PQFARM_LEASE_SECONDS": str(lease_seconds),
    }
    (services.folder / name).mkdir()
    with closing(Database(url, LISTENERS)) as database, ExitStack() as owner:
        yield Farm(services, database, settings, services.folder / name, owner)


def batch(
    client: Client, jobs: int, priority: int = 0, options: JobOptions = OPTIONS
) -> SubmissionRequest:
    """The same sources under so many names. It uploads them, as `client`."""
    stored = client.upload(reference(SCHEME).tree)
    names = (
        SubmittedImplementation(scheme=SCHEME, name=f"copy-{number}", source_hash=stored.hash)
        for number in range(jobs)
    )
    return SubmissionRequest(
        implementations=tuple(names), targets=(BOARD,), options=options, priority=priority
    )
