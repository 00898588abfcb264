"""How much CPU time a sandboxed program takes over a command, where that stands in for cycles."""

import time

import psutil

from pqfarm_agents.system.processes import Child


def _cpu_clock(pid: int) -> int:
    """As clock_getcpuclockid gives it. It counts nanoseconds, where /proc counts hundredths."""
    return ~pid << 3 | 2


class CpuWatch:
    def __init__(self, launcher: Child, name: str, with_children: bool = False) -> None:
        """`name` is that of the program itself, below bubblewrap's two processes."""
        self._launcher = launcher
        self._name = name
        self._with_children = with_children
        self._children: list[psutil.Process] = []
        self._found: psutil.Process | None = None
        self.restart()

    def restart(self) -> None:
        """Costs nothing: most commands are answered before the first look."""
        self._seconds_at_first_look: float | None = None
        self.seconds_spent = 0.0
        self.looks_asleep = 0

    def look(self) -> None:
        self._children = []
        total = self.total_seconds()
        if self._seconds_at_first_look is None:
            self._seconds_at_first_look = total
        self.seconds_spent = total - self._seconds_at_first_look
        self.looks_asleep = self.looks_asleep + 1 if self._is_asleep() else 0

    def total_seconds(self) -> float:
        try:
            family = self.process(), *self.children()
            ended = [one.cpu_times() for one in family] if self._with_children else []
            seconds = sum(time.clock_gettime(_cpu_clock(one.pid)) for one in family)
        except (psutil.Error, OSError):
            self._children = []
            return 0.0
        return seconds + sum(times.children_user + times.children_system for times in ended)

    def forget_children(self) -> None:
        self._children = []

    def children(self) -> list[psutil.Process]:
        """Finding them is slow, so they are kept until the next look."""
        if self._with_children and not self._children:
            self._children = self.process().children(recursive=True)
        return self._children

    def process(self) -> psutil.Process:
        if self._found is None:
            launcher = psutil.Process(self._launcher.pid)
            family = [launcher, *launcher.children(recursive=True)]
            self._found = next((one for one in family if one.name() == self._name), None)
        if self._found is None:
            raise psutil.NoSuchProcess(self._launcher.pid)
        return self._found

    def _is_asleep(self) -> bool:
        try:
            family = self.process(), *self.children()
            threads = [psutil.Process(thread.id) for one in family for thread in one.threads()]
            return all(thread.status() == psutil.STATUS_SLEEPING for thread in threads)
        except psutil.Error:
            return False
