"""A board's UART, real or virtual, through pyserial."""

import errno
import termios
from collections.abc import Iterator
from contextlib import contextmanager

import serial
from serial.tools import list_ports

from pqfarm.catalogue.targets import Firmware
from pqfarm.model.errors import FarmError

_ST_LINK_VENDOR = 0x0483
# As in OpenOCD's interface/stlink.cfg, less the first generation, which has no serial number.
_ST_LINK_PRODUCTS = {0x3748, 0x374B, 0x374D, 0x374E, 0x374F, 0x3752, 0x3753, 0x3754, 0x3755, 0x3757}
_WRITE_SECONDS = 30


def is_st_link(vendor: int | None, product: int | None) -> bool:
    return vendor == _ST_LINK_VENDOR and product in _ST_LINK_PRODUCTS


class SerialLine:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port

    def fileno(self) -> int:
        return self._port.fileno()

    def write(self, data: bytes) -> None:
        with _lost_as_farm_error():
            self._port.write(data)

    def read_waiting(self) -> bytes:
        with _lost_as_farm_error():
            return self._port.read(4096)


@contextmanager
def open_line(path: str, baud: int) -> Iterator[SerialLine]:
    try:
        port = serial.Serial(path, baud, timeout=0, write_timeout=_WRITE_SECONDS, exclusive=True)
    except (OSError, termios.error) as error:
        forbidden = isinstance(error, OSError) and error.errno == errno.EACCES
        advice = " Install deploy/60-pqfarm.rules, and join the group plugdev." if forbidden else ""
        raise FarmError(f"Cannot open the serial port: {error}.{advice}") from None
    with port:
        yield SerialLine(port)


def default_port(firmware: Firmware) -> str:
    """The only USB serial port that can be the chip's console."""
    on_usb = [port for port in list_ports.comports() if port.vid is not None]
    probes = [port.device for port in on_usb if is_st_link(port.vid, port.pid)]
    adapters = [port.device for port in on_usb if port.device not in probes]
    ports = probes if probes and firmware.console_on_probe else adapters
    if probes and not ports:
        raise FarmError(
            f"The ST-Link's own port, {probes[0]}, is not wired to the chip on this board. Connect "
            "a USB serial adapter, or name the board's serial port."
        )
    if len(ports) != 1:
        found = ", ".join(ports) or "none"
        raise FarmError(f"Name the board's serial port. USB serial ports found: {found}.")
    return ports[0]


@contextmanager
def _lost_as_farm_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:  # pyserial's own exceptions are among these.
        raise FarmError(f"The serial line was lost: {error}.") from None
