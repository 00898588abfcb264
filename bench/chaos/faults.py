"""The ways in which the run breaks the farm. Each lasts for as long as its block."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from bench.chaos.network import Link
from bench.lab.farm import Farm, kill, signal_family, wait_until
from pqfarm_cli.farm.child import Child

PORT = 8000
_EVERY_LINK = "0.0.0.0"  # Of the run's own namespace.


@dataclass
class Agent:
    farm: Farm
    link: Link
    replay_seconds: float | None
    child: Child = field(init=False)

    @property
    def name(self) -> str:
        return f"host-{self.link.number}"

    def start(self) -> None:
        self.child = self.farm.start_agents(
            [self.name], PORT, self.replay_seconds, self.link.farm_address, self.link.wrapper
        )


class Faults:
    def __init__(self, farm: Farm) -> None:
        self._farm = farm
        self._services = farm.services
        self._open_redis_to_agents()
        self._orchestrator = farm.start_orchestrator(PORT, _EVERY_LINK)

    def by_name(self) -> dict[str, Callable[[Agent], AbstractContextManager[None]]]:
        return {
            "kill an agent": self._killed,
            "freeze an agent": self._frozen,
            "cut a link": self._cut_off,
            "wipe Redis": self._without_redis,
            "crash PostgreSQL": self._without_postgres,
            "kill the API": self._without_api,
        }

    @contextmanager
    def _killed(self, agent: Agent) -> Iterator[None]:
        kill(agent.child)
        yield
        agent.start()

    @contextmanager
    def _frozen(self, agent: Agent) -> Iterator[None]:
        signal_family(agent.child, signal.SIGSTOP)
        yield
        signal_family(agent.child, signal.SIGCONT)

    @contextmanager
    def _cut_off(self, agent: Agent) -> Iterator[None]:
        agent.link.cut()
        yield
        agent.link.mend()

    @contextmanager
    def _without_redis(self, _: Agent) -> Iterator[None]:
        """It saves nothing, so it comes back empty."""
        kill(self._services.redis.child)
        yield
        self._services.redis.start()
        self._open_redis_to_agents()

    @contextmanager
    def _without_postgres(self, _: Agent) -> Iterator[None]:
        """SIGQUIT ends it without a checkpoint, so it must recover from its log."""
        server = self._services.postgres.child
        os.kill(server.pid, signal.SIGQUIT)
        wait_until(lambda: not server.running)
        yield
        self._services.postgres.start()

    @contextmanager
    def _without_api(self, _: Agent) -> Iterator[None]:
        kill(self._orchestrator)
        yield
        self._orchestrator = self._farm.start_orchestrator(PORT, _EVERY_LINK)

    def _open_redis_to_agents(self) -> None:
        with self._services.redis.connect() as client:
            client.config_set("bind", _EVERY_LINK)
