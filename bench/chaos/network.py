"""A network namespace for the farm, one for each agent, and a link from each to the farm's.

The machine's own network is never touched: the run moves into a new namespace first.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.lab.farm import WITHOUT_RIGHTS, wait_until
from pqfarm_agents.system.processes import owned

_LEFT_BEHIND = "PQFARM_CHAOS_OUTER_NAMESPACE"


def move_into_own_namespace() -> None:
    """Starts this program again there, unless that has been done."""
    here = _namespace_of("self")
    if os.environ.get(_LEFT_BEHIND, here) == here:
        rights = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
        command = ["unshare", "--net", *rights, sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, {**os.environ, _LEFT_BEHIND: here})
    _ip("link set dev lo up")


@dataclass(frozen=True)
class Link:
    number: int
    holder: int
    """The process that keeps the agent's namespace alive while the agent is dead."""

    @property
    def farm_address(self) -> str:
        return f"10.77.{self.number}.1"

    @property
    def entering(self) -> list[str]:
        return ["nsenter", f"--net=/proc/{self.holder}/ns/net"]

    @property
    def wrapper(self) -> list[str]:
        return [*self.entering, *WITHOUT_RIGHTS]

    def cut(self) -> None:
        _ip(f"link set dev farm{self.number} down")

    def mend(self) -> None:
        _ip(f"link set dev farm{self.number} up")


@contextmanager
def linked_namespace(number: int) -> Iterator[Link]:
    with owned(["unshare", "--net", "sleep", "infinity"]) as holder:
        wait_until(lambda: _namespace_of(holder.pid) != _namespace_of("self"), pause=0.01)
        link = Link(number, holder.pid)
        _ip(f"link add name farm{number} type veth peer name agent netns {holder.pid}")
        _ip(f"address add {link.farm_address}/24 dev farm{number}")
        _ip(f"address add 10.77.{number}.2/24 dev agent", *link.entering)
        _ip("link set dev agent up", *link.entering)
        link.mend()
        yield link


def _namespace_of(process: int | str) -> str:
    return str(Path(f"/proc/{process}/ns/net").readlink())


def _ip(arguments: str, *wrapper: str) -> None:
    path = f"{os.environ['PATH']}:/usr/sbin:/sbin"
    command = [*wrapper, "ip", *arguments.split()]
    subprocess.run(command, check=True, timeout=60, env={**os.environ, "PATH": path})
