"""The real OpenOCD and its ST-Link drivers, up to where they would talk to a probe."""

import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo
from typer.testing import CliRunner

from pqfarm.catalogue.targets import targets
from pqfarm.model.boards import Board
from pqfarm.model.errors import BadInput, FarmError
from pqfarm_agents.build.builder import Image
from pqfarm_agents.drivers import physical
from pqfarm_agents.drivers.physical import probe_of
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_agents.worker import usb
from pqfarm_cli.commands.boards import boards

PHYSICAL = [name for name, target in targets().items() if target.source == "silicon"]
ST_LINK, PL2303, FTDI = (0x0483, 0x374B), (0x067B, 0x2303), (0x0403, 0x6001)


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Whatever this machine has on its USB ports, OpenOCD sees only so many forbidden probes."""

    def preload(count):
        source, library = Path(__file__).with_name("forbidden_probe.c"), tmp_path / "libusb.so"
        command = ["gcc", "-shared", "-fPIC", f"-DPLUGGED_IN={count}", source, "-o", library]
        subprocess.run(command, check=True)
        monkeypatch.setenv("LD_PRELOAD", str(library))

    return preload


def complaint(target, interface_file=None):
    with probe_of(Board(name="new", target=target), Sandbox(), print) as probe:
        if interface_file:  # OpenOCD looks in its working folder first.
            (probe.folder / "interface").mkdir()
            (probe.folder / "interface/stlink.cfg").write_text(interface_file)
        with pytest.raises(FarmError) as caught:
            probe.flash(bytes(8))
    return str(caught.value).splitlines()[0]


@pytest.mark.parametrize("target", PHYSICAL)
@pytest.mark.parametrize("since_2024", [False, True], ids=["as installed", "as in git"])
def test_an_adapter_file_gets_as_far_as_looking_for_the_probe(plug_in, target, since_2024):
    """Since November 2024 `stlink.cfg` chooses the driver `st-link`, where 0.12 has `hla`."""
    plug_in(0)
    stock = "adapter driver st-link\n" if since_2024 else None
    assert complaint(target, stock) == "OpenOCD could not flash the board: no probe was found."


@pytest.mark.parametrize("target", PHYSICAL)
def test_a_probe_that_may_not_be_opened_is_not_called_missing(plug_in, target):
    plug_in(1)
    assert "no permission" in complaint(target)
    assert "60-pqfarm.rules" in complaint(target)


def test_discovery_does_not_ask_for_a_probe_that_is_plugged_in(plug_in, monkeypatch, capsys):
    plug_in(1)
    monkeypatch.setattr(usb, "probes_and_ports", lambda: [usb.UsbDevice(True, "066F", None)])
    ran = CliRunner().invoke(boards, ["discover"])
    assert isinstance(ran.exception, BadInput)
    said = f"{ran.output}{capsys.readouterr().err}{ran.exception}"
    assert "no permission" in said
    assert "no probe was found" not in said
    assert "Plug one in" not in said


@pytest.fixture
def default_port(monkeypatch):
    """The port that is opened for a board whose entry names none."""

    def opened(target, ports):
        listed = [ListPortInfo(device, skip_link_detection=True) for device in ports]
        for port, ids in zip(listed, ports.values(), strict=True):
            port.vid, port.pid = ids
        monkeypatch.setattr(list_ports, "comports", lambda: listed)
        monkeypatch.setattr(physical.DebugProbe, "flash", lambda *_: None)
        monkeypatch.setattr(physical, "open_line", lambda path, _: nullcontext(path))
        with (
            probe_of(Board(name="new", target=target), Sandbox(), print) as probe,
            physical.flash_and_open(Image("test", b"", b"", None), probe, None) as path,
        ):
            return path

    return opened


def test_the_default_port_is_the_one_that_reaches_the_chip(default_port):
    both = {"ttyS0": (None, None), "ttyACM0": ST_LINK, "ttyUSB0": PL2303}
    assert default_port("stm32f4discovery", both) == "ttyUSB0"
    assert default_port("nucleo-l4r5zi", both) == "ttyACM0"
    assert default_port("nucleo-l4r5zi", {"ttyUSB0": FTDI}) == "ttyUSB0"


@pytest.mark.parametrize(
    ("ports", "cause"),
    [
        ({"ttyACM0": ST_LINK}, "ST-Link's own port, ttyACM0, is not wired to the chip"),
        ({"ttyACM0": ST_LINK, "ttyUSB0": FTDI, "ttyUSB1": PL2303}, "found: ttyUSB0, ttyUSB1"),
    ],
)
def test_a_discovery_without_one_clear_adapter_is_told_so(default_port, ports, cause):
    with pytest.raises(FarmError, match=cause):
        default_port("stm32f4discovery", ports)
