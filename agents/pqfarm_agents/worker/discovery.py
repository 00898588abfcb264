"""Works out which boards are plugged in, and words them as an agent's file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import tomli_w

from pqfarm.catalogue.targets import Target, find_target, firmware_of, targets
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.toml_files import read_toml
from pqfarm_agents.drivers.physical import probe_of
from pqfarm_agents.drivers.simulator import CHIP_FILE
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_agents.worker.usb import UsbDevice

_DBGMCU_IDCODE = 0xE004_2000
_DEVICE_BITS = 0xFFF


@dataclass(frozen=True)
class Discovery:
    boards: list[Board]
    remarks: list[str]
    """What a person must still see to."""

    def as_toml(self) -> str:
        comments = "".join(f"# {' '.join(remark.split())}\n" for remark in self.remarks)
        tables = (
            f"[[board]]\n{tomli_w.dumps(board.model_dump(exclude_none=True))}"
            for board in self.boards
        )
        return "\n".join(filter(None, (comments, *tables)))


def identify(probe_serial: str, adapter_config: str | None = None) -> Target:
    """By the chip's device number, which each virtual twin's profile has. It halts nothing."""
    problem = "No target has a virtual twin."
    for twin in targets().values():
        if not twin.twin_of:
            continue
        board = Board(
            name="new",
            target=twin.twin_of,
            probe_serial=probe_serial,
            adapter_config=adapter_config,
        )
        try:
            with probe_of(board, Sandbox(), lambda _: None) as probe:
                device = probe.read_word(_DBGMCU_IDCODE) & _DEVICE_BITS
        except FarmError as error:
            problem = str(error)
            continue
        return _target_with(device)
    raise FarmError(problem)


def discover(devices: Sequence[UsbDevice], target_on: Callable[[str], Target]) -> Discovery:
    boards, remarks = [], []
    numbers: Counter[str] = Counter()
    for probe in (device for device in devices if device.is_probe):
        if probe.serial is None:
            remarks.append("An ST-Link gives no serial number, and is left out.")
            continue
        try:
            target = target_on(probe.serial)
        except FarmError as error:
            remarks.append(f"ST-Link {probe.serial} is left out. {error}")
            continue
        numbers[target.id] += 1
        boards.append(
            Board(
                name=f"{target.id}-{numbers[target.id]}",
                target=target.id,
                probe_serial=probe.serial,
                serial_port=probe.port if firmware_of(target).console_on_probe else None,
            )
        )
    adapters = [device.port for device in devices if device.port and not device.is_probe]
    unwired = [board for board in boards if board.serial_port is None]
    if len(unwired) == len(adapters) == 1:
        boards[boards.index(unwired[0])] = unwired[0].model_copy(
            update={"serial_port": adapters[0]}
        )
    else:
        found = ", ".join(adapters) or "none"
        remarks += [f"Give {one.name} its serial_port. Adapters found: {found}." for one in unwired]
    return Discovery(boards, remarks)


def _target_with(device: int) -> Target:
    for twin in targets().values():
        ids = read_toml(twin.folder / CHIP_FILE)["ids"] if twin.twin_of else None
        if twin.twin_of and ids and ids["device"] & _DEVICE_BITS == device:
            return find_target(twin.twin_of)
    raise FarmError(f"Its chip has the device number {device:#05x}, which no target has.")
