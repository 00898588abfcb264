"""What physical and virtual Cortex-M boards have in common."""

from pqfarm.catalogue.targets import Firmware, Target
from pqfarm.model.epoch import EPOCH
from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Counter, Finding, Platform
from pqfarm_agents.drivers.base import Stopped, aborted
from pqfarm_agents.session.messages import ABORTED, OUT_OF_HEAP, FaultReport
from pqfarm_agents.system.outcomes import Skipped

EXCEPTION_FRAME_BYTES = 104

# Bits of the CFSR (ARMv7-M Architecture Reference Manual, B3.2.15).
_CAUSES = {
    0: "memory management fault: instruction fetch from an execute-never address",
    1: "memory management fault: forbidden access",
    8: "bus fault: instruction fetch from an address that holds no memory",
    9: "bus fault: access to an address where nothing answers",
    10: "bus fault: an earlier write to an address where nothing answers",
    12: "bus fault: no room on the stack for an exception frame",
    16: "usage fault: undefined instruction",
    17: "usage fault: branch to an address without the Thumb bit",
    18: "usage fault: invalid exception return",
    19: "usage fault: the coprocessor is absent or not enabled",
    24: "usage fault: unaligned access",
    25: "usage fault: division by zero",
}


def explain_report(report: FaultReport, firmware: Firmware) -> Stopped:
    if report.cause == ABORTED:
        return aborted(report)
    if report.cause == OUT_OF_HEAP:
        heap, ram = report.address - firmware.ram.origin, firmware.ram.bytes
        message = f"Its heap met its stack at {heap:,} bytes, and the board has {ram:,} in all."
        raise Skipped(Finding(kind=FindingKind.TOO_LARGE, message=message))
    cause = next((text for bit, text in _CAUSES.items() if report.cause >> bit & 1), "hard fault")
    return hard_fault(cause, report.pc, report.lr, report.sp, report.address or None, firmware)


def hard_fault(
    cause: str, pc: int, lr: int, sp: int, address: int | None, firmware: Firmware
) -> Stopped:
    # The stack grows down off the start of RAM, so that an overflow cannot pass unseen.
    if sp < firmware.ram.origin + EXCEPTION_FRAME_BYTES:
        return Stopped(FindingKind.STACK_OVERFLOW, "overflowed the stack", pc, call_before(lr))
    accessed = "" if address is None else f", address {address:#010x}"
    kind = FindingKind.UNALIGNED_ACCESS if cause == _CAUSES[24] else FindingKind.FAULT
    return Stopped(kind, f"took a hard fault ({cause}{accessed})", pc, call_before(lr))


def past_deadline(cycles: int, pc: int, lr: int) -> Stopped:
    what = f"was still running at its deadline of {cycles:,} cycles"
    return Stopped(FindingKind.DEADLINE, what, pc, call_before(lr))


def call_before(lr: int) -> int:
    return max(0, (lr & ~1) - 1)


def firmware_of(target: Target) -> Firmware:
    assert target.firmware, f"{target.id} has no [firmware] in its profile"
    return target.firmware


def board_platform(target: Target, counter: Counter, timing_model: str | None) -> Platform:
    firmware = firmware_of(target)
    flash, ram = firmware.flash, firmware.ram
    return Platform(
        target=target.id,
        source=target.source,
        cpu=firmware.cpu,
        clock_hz=firmware.clock_hz,
        memory_map=(
            f"code in {flash.bytes >> 10} KiB at {flash.origin:#010x}, "
            f"data and stack in {ram.bytes >> 10} KiB at {ram.origin:#010x}"
        ),
        timing_model=timing_model,
        counter=counter,
        epoch=EPOCH,
    )
