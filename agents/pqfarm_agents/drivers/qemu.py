"""Runs firmware under QEMU in the sandbox: a second opinion on answers and stack."""

import re
import shutil
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pqfarm.catalogue.targets import Firmware
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Counter, Platform
from pqfarm_agents.architectures.base import Emulator
from pqfarm_agents.architectures.faults import Stopped
from pqfarm_agents.build.builder import Image
from pqfarm_agents.drivers.base import POLL_SECONDS, BoardDriver, RunningProgram
from pqfarm_agents.drivers.cpu_time import MIN_DEADLINE_SECONDS, CpuWatch
from pqfarm_agents.system.processes import TO_COLLECT, Child, as_text, collect, readable
from pqfarm_agents.system.sandbox import Limits

_CYCLES_A_SECOND = 100_000_000
"""Budgets and deadlines are in Cortex-M4 cycles. QEMU does several times this in a CPU second."""
_ASLEEP_CHECKS = 100
_MONITOR_SECONDS = 30
_LIMITS = Limits(cpu_seconds=None, processes=16, writable=False)


class QemuDriver(BoardDriver):
    @property
    def emulator(self) -> Emulator:
        assert self.architecture.emulator, f"QEMU cannot run {self.target.id}"
        return self.architecture.emulator

    @contextmanager
    def start(self, image: Image) -> Iterator[RunningProgram]:
        if not shutil.which(qemu := self.emulator.program):
            raise FarmError(f"{self.target.id} needs QEMU. Install it: apt install {qemu}")
        assert image.flat is not None
        with ExitStack() as stack:
            workspace = stack.enter_context(self.sandbox.workspace({"firmware.bin": image.flat}))
            line, their_line = map(stack.enter_context, socket.socketpair())
            monitor, their_monitor = map(stack.enter_context, socket.socketpair())
            inherited = their_line.fileno(), their_monitor.fileno()
            command = [qemu, *_arguments(self.firmware, *inherited)]
            child = stack.enter_context(
                workspace.start(command, _LIMITS, pass_fds=inherited, **TO_COLLECT)
            )
            yield _EmulatedProgram(self, child, line, monitor)

    def platform(self, counter: Counter) -> Platform:
        return super().platform(Counter.NONE).model_copy(update={"clock_hz": None})


def _arguments(firmware: Firmware, line: int, monitor: int) -> list[str]:
    return [
        *("-machine", str(firmware.qemu_machine), "-accel", "tcg,tb-size=128"),
        *("-nodefaults", "-display", "none", "-no-reboot"),
        *("-chardev", f"socket,id=line,fd={line}", "-serial", "chardev:line"),
        *("-chardev", f"socket,id=monitor,fd={monitor}", "-mon", "chardev=monitor"),
        *("-kernel", "firmware.bin"),
    ]


class _EmulatedProgram(RunningProgram):
    """QEMU's CPU time stands in for cycles, so that a loaded machine fails nobody."""

    def __init__(
        self, driver: QemuDriver, child: Child, line: socket.socket, monitor: socket.socket
    ) -> None:
        super().__init__(driver)
        self._child = child
        self._line = line
        self._monitor = monitor
        self._registers = re.compile(driver.emulator.registers)
        deadline = max(MIN_DEADLINE_SECONDS, driver.deadline_cycles / _CYCLES_A_SECOND)
        self._watch = CpuWatch(child, driver.emulator.program, deadline)
        self._calls = 0
        line.settimeout(_MONITOR_SECONDS)
        monitor.settimeout(_MONITOR_SECONDS)

    def start_clock(self, calls: int) -> None:
        self._calls = calls
        self._watch.restart(calls)

    def send(self, data: bytes) -> None:
        # A program that does not read its commands is found out by `check_progress`.
        with suppress(TimeoutError):
            self._line.sendall(data)

    def receive(self) -> bytes:
        return self._line.recv(2**16) if readable([self._line.fileno()], POLL_SECONDS) else b""

    def spent_cycles(self) -> int:
        return round(self._watch.total_seconds() * _CYCLES_A_SECOND)

    def check_progress(self) -> None:
        if self._child.poll() is not None:
            raise self._ended()
        if self._watch.is_overdue() or self._watch.looks_asleep > _ASLEEP_CHECKS:
            if not self._calls:
                raise FarmError("QEMU does not answer, and no operation is running.")
            overdue = self._driver.architecture.past_deadline(self._watch.limit)
            raise self._placed(overdue, self._dump_registers())
        self._watch.require_not_starved("QEMU")

    def _dump_registers(self) -> str:
        dump = ""
        with suppress(OSError):
            self._monitor.sendall(b"info registers\n")
            while not self._registers.search(dump) and (chunk := self._monitor.recv(2**16)):
                dump += as_text(chunk)
        return dump

    def _ended(self) -> Stopped | FarmError:
        finished = collect(self._child, _MONITOR_SECONDS)
        if "Lockup" in finished.output:
            return self._placed(Stopped(FindingKind.FAULT, "locked the core up"), finished.output)
        if finished.status == 0 and self._calls:
            return Stopped(FindingKind.FAULT, "reset the chip")
        return FarmError(f"QEMU stopped. {finished.output.strip()}")

    def _placed(self, stopped: Stopped, register_dump: str) -> Stopped:
        if found := self._registers.search(register_dump):
            stopped.pc = int(found["pc"], 16)
            stopped.caller = self._driver.architecture.call_before(int(found["lr"], 16))
        return stopped
