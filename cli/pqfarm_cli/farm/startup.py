"""Starts the parts of a local farm, each after those that it needs."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from pqfarm.catalogue.targets import DEFAULT_TARGETS, find_target, native_architecture
from pqfarm.model.errors import BadInput
from pqfarm.wire.connection import ApiConnection
from pqfarm_cli.farm import loopback, programs
from pqfarm_cli.farm.data_folder import DataFolder
from pqfarm_cli.farm.grafana import prepare_grafana
from pqfarm_cli.farm.postgres import Postgres
from pqfarm_cli.farm.record import agent_token, prepare_record
from pqfarm_cli.farm.redis_server import RedisServer
from pqfarm_cli.farm.stop_signals import stoppable
from pqfarm_cli.farm.supervisor import Supervisor

DEFAULT_PORT = 8000
DATABASE = "pqfarm"


@dataclass(frozen=True)
class LocalFarm:
    url: str
    admin_token: str
    database_url: str
    targets: tuple[str, ...]
    workers: tuple[programs.Program, ...]
    supervisor: Supervisor
    """Call its `tend` often, from the main thread: it notices a process that died."""
    grafana_url: str | None


@contextmanager
def running_farm(
    data: DataFolder, port: int | None, warn: Callable[[str], None], lasting: bool
) -> Iterator[LocalFarm]:
    """Only a `lasting` farm gets what serves the days ahead, and outlives all but its site."""
    with ExitStack() as cleanup, stoppable():
        cleanup.enter_context(data.locked())
        listener = cleanup.enter_context(_listen(port))
        url = f"http://{loopback.HOST}:{listener.getsockname()[1]}"
        supervisor = Supervisor(cleanup, warn)

        postgres = Postgres(data.path / "postgres", data.log_file("postgres"))
        supervisor.start(postgres)
        postgres.ensure_database(DATABASE)
        database_url = postgres.url(DATABASE)
        admin_token = prepare_record(database_url, data, warn)

        redis = RedisServer(data.path / "redis", data.log_file("redis"))
        supervisor.start(redis, essential=not lasting)

        log = data.log_file("orchestrator")
        orchestrator = programs.orchestrator(listener, database_url, redis.url(), log)
        supervisor.start(orchestrator)
        targets = _runnable_targets()
        token = partial(agent_token, database_url, data, warn)
        workers = tuple(
            programs.worker(target, url, token, redis.url(), data.log_file(target))
            for target in targets
        )
        for worker in workers:
            supervisor.start(worker, essential=not lasting)

        with ApiConnection(url, admin_token) as api:
            orchestrator.child.wait_until(api.is_healthy)
        if lasting and os.environ.get("PQFARM_NIGHTLY_AT") != "off":
            log = data.log_file("scheduler")
            supervisor.start(programs.scheduler(database_url, redis.url(), log), essential=False)
        grafana = prepare_grafana(data, database_url) if lasting else None
        if grafana:
            supervisor.start(grafana, essential=False)
        data.url_file.write_text(f"{url}\n")
        grafana_url = grafana.url if grafana else None
        yield LocalFarm(url, admin_token, database_url, targets, workers, supervisor, grafana_url)


def _listen(port: int | None) -> socket.socket:
    """A port that was asked for must be free. The default one gives way to any other."""
    if port is None:
        with suppress(BadInput):
            return loopback.listen(DEFAULT_PORT)
    return loopback.listen(port or 0)


def _runnable_targets() -> tuple[str, ...]:
    return tuple(
        target.id
        for target in map(find_target, DEFAULT_TARGETS)
        if target.firmware or target.toolchain.architecture == native_architecture()
    )
