"""Runs firmware under QEMU in the sandbox: a second opinion on answers and stack."""

import re
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pqfarm.catalogue.targets import Firmware
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Counter, Platform
from pqfarm_agents.build.builder import Image
from pqfarm_agents.drivers import cortex_m
from pqfarm_agents.drivers.base import POLL_SECONDS, Driver, RunningProgram, Stopped
from pqfarm_agents.drivers.cpu_time import CpuWatch
from pqfarm_agents.session.messages import FaultReport
from pqfarm_agents.system.processes import TO_COLLECT, Child, as_text, collect, readable
from pqfarm_agents.system.sandbox import Limits

QEMU = "qemu-system-arm"

_CYCLES_A_SECOND = 100_000_000
"""Budgets and deadlines are in Cortex-M4 cycles. QEMU does several times this in a CPU second."""
_MIN_DEADLINE_SECONDS = 2.0
_ASLEEP_CHECKS = 100
_MONITOR_SECONDS = 30
_LIMITS = Limits(cpu_seconds=None, processes=16, writable=False)


class QemuDriver(Driver):
    @contextmanager
    def start(self, image: Image) -> Iterator[RunningProgram]:
        if not shutil.which(QEMU):
            raise FarmError(f"{self.target.id} needs QEMU. Install it: apt install {QEMU}")
        assert image.flat is not None
        firmware = cortex_m.firmware_of(self.target)
        with ExitStack() as stack:
            workspace = stack.enter_context(self.sandbox.workspace())
            workspace.put("firmware.bin", image.flat)
            line, their_line = map(stack.enter_context, socket.socketpair())
            monitor, their_monitor = map(stack.enter_context, socket.socketpair())
            inherited = their_line.fileno(), their_monitor.fileno()
            command = _command(firmware, *inherited)
            child = stack.enter_context(
                workspace.start(command, _LIMITS, pass_fds=inherited, **TO_COLLECT)
            )
            yield _EmulatedProgram(child, line, monitor, firmware, self.deadline_cycles)

    def platform(self, counter: Counter) -> Platform:
        platform = cortex_m.board_platform(self.target, Counter.NONE, timing_model=None)
        return platform.model_copy(update={"clock_hz": None})


def _command(firmware: Firmware, line: int, monitor: int) -> list[str]:
    return [
        *(QEMU, "-machine", str(firmware.qemu_machine), "-accel", "tcg,tb-size=128"),
        *("-nodefaults", "-display", "none", "-no-reboot"),
        *("-chardev", f"socket,id=line,fd={line}", "-serial", "chardev:line"),
        *("-chardev", f"socket,id=monitor,fd={monitor}", "-mon", "chardev=monitor"),
        *("-kernel", "firmware.bin"),
    ]


class _EmulatedProgram(RunningProgram):
    """QEMU's CPU time stands in for cycles, so that a loaded machine fails nobody."""

    def __init__(
        self,
        child: Child,
        line: socket.socket,
        monitor: socket.socket,
        firmware: Firmware,
        deadline_cycles: int,
    ) -> None:
        self._child = child
        self._line = line
        self._monitor = monitor
        self._firmware = firmware
        self._deadline_seconds = max(_MIN_DEADLINE_SECONDS, deadline_cycles / _CYCLES_A_SECOND)
        self._watch = CpuWatch(child, QEMU)
        line.settimeout(_MONITOR_SECONDS)
        monitor.settimeout(_MONITOR_SECONDS)
        self.start_clock(calls=0)

    def start_clock(self, calls: int) -> None:
        self._calls = calls
        self._allowed_seconds = self._deadline_seconds * max(1, calls)
        self._answer_by = time.monotonic() + 120 + 30 * self._allowed_seconds
        self._watch.restart()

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
        self._watch.look()
        if (
            self._watch.seconds_spent > self._allowed_seconds
            or self._watch.looks_asleep > _ASLEEP_CHECKS
        ):
            if not self._calls:
                raise FarmError("QEMU does not answer, and no operation is running.")
            limit = f"{self._allowed_seconds:g} s of CPU time"
            raise _stopped(
                FindingKind.DEADLINE,
                f"was still running at its deadline of {limit}",
                self._registers(),
            )
        if time.monotonic() > self._answer_by:
            raise FarmError("The host is too loaded: QEMU got almost no CPU time.")

    def explain(self, fault: FaultReport) -> Stopped:
        return cortex_m.explain_report(fault, self._firmware)

    def _registers(self) -> str:
        dump = b""
        with suppress(OSError):
            self._monitor.sendall(b"info registers\n")
            while b"XPSR" not in dump and (chunk := self._monitor.recv(2**16)):
                dump += chunk
        return as_text(dump)

    def _ended(self) -> Stopped | FarmError:
        finished = collect(self._child, _MONITOR_SECONDS)
        if "Lockup" in finished.output:
            return _stopped(FindingKind.FAULT, "locked the core up", finished.output)
        if finished.status == 0 and self._calls:
            return Stopped(FindingKind.FAULT, "reset the chip")
        return FarmError(f"QEMU stopped. {finished.output.strip()}")


def _stopped(kind: FindingKind, what: str, register_dump: str) -> Stopped:
    if found := re.search(r"R14=([0-9a-f]{8}) R15=([0-9a-f]{8})", register_dump):
        return Stopped(kind, what, int(found[2], 16), cortex_m.call_before(int(found[1], 16)))
    return Stopped(kind, what)
