"""The simulator as a sandboxed process, and the events that it reports."""

import os
import subprocess
import time
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from pqfarm.catalogue import paths
from pqfarm.catalogue.targets import Target
from pqfarm.model.errors import FarmError
from pqfarm_agents.drivers.events import SimulatorEvent, SimulatorReady, parse_event
from pqfarm_agents.system.processes import Child, as_text, readable
from pqfarm_agents.system.sandbox import Limits, Workspace

CHIP_FILE = "chip.toml"

_LIMITS = Limits(cpu_seconds=None, processes=8)
_START_SECONDS = 60


class Simulator:
    def __init__(self, child: Child, serial_port: str) -> None:
        assert child.stdout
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
        return events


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
        _wait_until_ready(simulator)
        yield simulator


def _wait_until_ready(simulator: Simulator) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not any(isinstance(event, SimulatorReady) for event in simulator.events(1)):
        if time.monotonic() > deadline:
            raise FarmError(f"The simulator had not started after {_START_SECONDS} s.")
