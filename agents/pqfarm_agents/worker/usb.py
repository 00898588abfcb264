"""The ST-Link probes and serial adapters that Linux lists in sysfs."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pqfarm_agents.drivers.serial_line import is_st_link

_RAW_SERIAL_LENGTH = 12


@dataclass(frozen=True)
class UsbDevice:
    is_probe: bool
    serial: str | None
    port: str | None


def probes_and_ports(root: Path = Path("/")) -> list[UsbDevice]:
    devices = []
    for folder in sorted((root / "sys/bus/usb/devices").glob("*")):
        vendor, product = (_attribute(folder, name) for name in ("idVendor", "idProduct"))
        is_probe = is_st_link(int(vendor or "0", 16), int(product or "0", 16))
        port = _port(folder, root) if vendor else None
        if is_probe or port:
            devices.append(UsbDevice(is_probe, _serial(folder), port))
    return devices


def _attribute(folder: Path, name: str) -> str | None:
    with suppress(OSError):
        return (folder / name).read_bytes().decode(errors="replace").removesuffix("\n")
    return None


def _serial(folder: Path) -> str | None:
    """An old ST-Link/V2 gives twelve raw bytes, which OpenOCD takes in hexadecimal."""
    serial = _attribute(folder, "serial")
    if serial and len(serial) == _RAW_SERIAL_LENGTH:
        return "".join(f"{ord(character) & 0xFF:02X}" for character in serial)
    return serial if serial and serial.isascii() and serial.isalnum() else None


def _port(folder: Path, root: Path) -> str | None:
    """By a name that survives replugging, where udev has made one."""
    interfaces = f"{folder.name}:*"
    found = [*folder.glob(f"{interfaces}/tty/tty*"), *folder.glob(f"{interfaces}/ttyUSB*")]
    if not found:
        return None
    name = min(found).name
    for link in sorted((root / "dev/serial/by-id").glob("*")):
        if link.resolve().name == name:
            return f"/{link.relative_to(root)}"
    return f"/dev/{name}"
