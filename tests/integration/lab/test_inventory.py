"""An agent's file, as people write it and as `pqfarm boards discover` does."""

import pytest
import tomli_w

from pqfarm.catalogue.targets import find_target
from pqfarm.model.errors import BadInput, FarmError
from pqfarm_agents.worker.board_file import boards_of_targets, read_boards, require_distinct
from pqfarm_agents.worker.discovery import discover, identify
from pqfarm_agents.worker.usb import probes_and_ports
from tests.support.runs import pqfarm

F4 = '[[board]]\nname = "f4"\ntarget = "stm32f4discovery"\n'
NUCLEO_SERIAL = "0669FF555052836687031442"


def plug_in(root, place, ids, serial, tty=None):
    device = root / "sys/bus/usb/devices" / place
    (device / f"{place}:1.0" / (tty or "")).mkdir(parents=True)
    for name, value in zip(
        ("idVendor", "idProduct", "serial"), (*ids.split(":"), serial), strict=True
    ):
        (device / name).write_text(f"{value}\n")


@pytest.fixture
def read(tmp_path):
    def read_and_check(text, encoding="utf-8"):
        (tmp_path / "boards.toml").write_bytes(text.encode(encoding))
        boards = read_boards(tmp_path / "boards.toml")
        require_distinct(boards)
        return boards

    return read_and_check


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(read, encoding):
    typed = '[board]\r\nname = "F4 "\r\ntarget = " STM32F4Discovery"\r\npower_cycle = ""'
    assert read(typed, encoding) == read(F4)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", r"no \[\[board\]\]"),
        ("board = [1]", r"no \[\[board\]\]"),
        (F4.replace("board]", "boards]"), "'boards' is not a"),
        (F4 + 'serial_prot = "x"', "board 1: Unknown key .* nearest are: serial_port"),
        (F4.replace("f4disc", "f5disc"), "nearest are: stm32f4discovery"),
        (F4 + 'probe_serial = "a [exec b]"', "probe_serial"),
        (F4 + 'power_cycle = "hub \'1"', "not a command"),
        (F4 + 'adapter_config = "lost.cfg"', "no file .*lost.cfg"),
        (F4 + "core = 1", "core is for a host"),
        (F4 + F4, "Two boards have the name"),
        (F4 + F4.replace('"f4"', '"other"'), "f4 needs a probe_serial"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(read, text, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(text)


def test_a_repeated_target_makes_several_boards_but_not_on_one_core():
    require_distinct(boards_of_targets(["virtual-stm32f4discovery"] * 2))
    with pytest.raises(BadInput, match="needs a core"):
        require_distinct(boards_of_targets(["x86-64"] * 2))


def test_discovery_writes_a_file_that_an_agent_reads(tmp_path, read):
    plug_in(tmp_path, "1-1", "0483:374b", NUCLEO_SERIAL, "tty/ttyACM0")
    plug_in(tmp_path, "1-2", "0483:3748", "H\xffo\x06PwQH\x11\n\x13\x87")
    plug_in(tmp_path, "1-3", "0403:6001", "A50285BI", "ttyUSB0")
    plug_in(tmp_path, "1-4", "046d:c077", "a mouse")
    plug_in(tmp_path, "1-5", "0483:374e", "UNPOWERED", "tty/ttyACM1")
    (tmp_path / "dev/serial/by-id").mkdir(parents=True)
    (tmp_path / "dev/serial/by-id/usb-STLink-if02").symlink_to("../../ttyACM0")

    def target_on(serial):
        if serial == "UNPOWERED":
            raise FarmError("The chip\ndoes not answer.")
        return find_target("nucleo-l476rg" if serial == NUCLEO_SERIAL else "stm32f4discovery")

    text = discover(probes_and_ports(tmp_path), target_on).as_toml()
    assert text.startswith("# ST-Link UNPOWERED is left out. The chip does not answer.\n")
    assert [(one.name, one.probe_serial, one.serial_port) for one in read(text)] == [
        ("nucleo-l476rg-1", NUCLEO_SERIAL, "/dev/serial/by-id/usb-STLink-if02"),
        ("stm32f4discovery-1", "48FF6F0650775148110A1387", "/dev/ttyUSB0"),
    ]


def test_a_chip_is_known_by_what_openocd_reads_from_it(rig):
    assert identify("any", rig.board.adapter_config).id == "stm32f4discovery"


def test_checking_a_file_of_boards(rig, tmp_path):
    listed = [rig.board.model_dump(exclude_none=True), {"name": "cpu", "target": "x86-64"}]
    (tmp_path / "boards.toml").write_text(tomli_w.dumps({"board": listed}))
    rig.spoil("no probe")
    ran = pqfarm("boards", "check", tmp_path / "boards.toml")
    assert ran.status == 3
    assert "bench: bad after reset. OpenOCD could not reset the board: no probe" in ran.stdout
    assert "cpu: good" in ran.stdout
