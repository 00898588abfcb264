"""The simulator as a sandboxed process, and the events that it reports."""

import os
import subprocess
import time
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import Target
from pqfarm.model.errors import FarmError
from pqfarm_agents.drivers.events import CodeCovered, SimulatorEvent, SimulatorReady, parse_event
from pqfarm_agents.system.processes import Child, as_text, readable
from pqfarm_agents.system.sandbox import Limits, Workspace

CHIP_FILE = "chip.toml"

_LIMITS = Limits(cpu_seconds=None, processes=8)
_PATIENCE_SECONDS = 60

Event = TypeVar("Event", bound=SimulatorEvent)


class Simulator:
    def __init__(self, child: Child, serial_port: str) -> None:
        assert child.stdout
        self._child = child
        self.pid = child.pid
        self.serial_port = serial_port
        self._output = child.stdout.fileno()
        self._unfinished = b""
        self._complaints = b""

    def fileno(self) -> int:
        return self._output

    def events(self, seconds: float = 0) -> list[SimulatorEvent]:
        """All that has been reported by now, after waiting so long for the first."""
        events: list[SimulatorEvent] = []
        while readable([self._output], 0 if events else seconds):
            if not (chunk := os.read(self._output, 2**16)):
                raise FarmError(f"The simulator stopped. {as_text(self._complaints).strip()}")
            *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
            for line in lines:
                if line.startswith(b"{"):
                    events.append(parse_event(line))
                else:
                    self._complaints = (self._complaints + line + b"\n")[-2000:]
            if len(events) > 1000:  # Firmware that faults without end must not hold us here.
                break
            if events and isinstance(events[-1], CodeCovered):
                break
        return events

    def finish(self, seconds: int = _PATIENCE_SECONDS) -> CodeCovered:
        """Ends a run that was started with `--coverage`."""
        assert self._child.stdin
        self._child.stdin.close()
        return self.wait_for(CodeCovered, "ended", seconds)

    def wait_for(self, kind: type[Event], meaning: str, seconds: int) -> Event:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for event in self.events(1):
                if isinstance(event, kind):
                    return event
        raise FarmError(f"The simulator had not {meaning} after {seconds} s.")


@contextmanager
def run_simulator(
    target: Target, workspace: Workspace, arguments: Sequence[str]
) -> Iterator[Simulator]:
    if not paths.SIMULATOR.is_file():
        raise FarmError("The simulator is not built. Run scripts/setup.")
    workspace.put("pqfarm-sim", paths.SIMULATOR.read_bytes(), executable=True)
    workspace.put(CHIP_FILE, (target.folder / CHIP_FILE).read_bytes())
    with ExitStack() as stack:
        # A pty opened inside the sandbox could not be seen from here.
        board_end, our_end = os.openpty()
        stack.callback(os.close, board_end)
        stack.callback(os.close, our_end)
        tty.setraw(our_end)
        command = ["./pqfarm-sim", "--chip", CHIP_FILE, "--uart-fd", str(board_end), *arguments]
        child = stack.enter_context(
            workspace.start(
                command,
                _LIMITS,
                pass_fds=[board_end],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        )
        simulator = Simulator(child, os.ttyname(our_end))
        simulator.wait_for(SimulatorReady, "started", _PATIENCE_SECONDS)
        yield simulator
