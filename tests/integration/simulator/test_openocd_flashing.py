"""The real OpenOCD, with its stock target file, against the virtual board."""

import random

import pytest

from tests.support.openocd import FLASH, openocd, program, succeed
from tests.support.virtual_board import CHIP, GREETING, Monitor, VirtualBoard


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    return Monitor(tmp_path_factory.mktemp("monitor"))


def test_flashed_firmware_runs_and_counts_as_loaded_firmware_does(monitor):
    with (
        VirtualBoard(*monitor.call_site, pty=True) as flashed,
        VirtualBoard(*monitor.call_site, "--load", monitor.elf) as loaded,
    ):
        assert "Verified OK" in succeed(flashed, program(monitor.elf))
        for board in flashed, loaded:
            assert board.read(4) == GREETING
            board.ask("c", 100_000, monitor.symbols["count_down"])
        assert flashed.event() == loaded.event()


def test_one_image_replaces_another_across_sectors(monitor, tmp_path):
    image = tmp_path / "padded.bin"
    with VirtualBoard() as board:
        for seed in range(2):
            padding = random.Random(seed).randbytes(36_001)
            image.write_bytes(monitor.flat.read_bytes().ljust(4096) + padding)
            succeed(board, program(image))
            assert board.read(4) == GREETING
            for offset in range(0, 36_000, 1000):
                expected = int.from_bytes(padding[offset : offset + 4], "little")
                assert board.ask("r", FLASH + 4096 + offset) == expected
        assert not board.has_event()


def test_the_stock_event_handlers_work_too(monitor):
    with VirtualBoard() as board:
        status, log = openocd(board, program(monitor.elf), quiet_events=())
        assert status == 0, log
        assert board.read(4) == GREETING
        assert not board.has_event()


def test_the_reset_pin_restarts_the_firmware(monitor):
    with VirtualBoard("--load", monitor.elf) as board:
        assert board.read(4) == GREETING
        succeed(board, "reset_config srst_only", "init", "reset run", "exit")
        assert board.read(4) == GREETING


def test_a_stuck_core_can_be_halted_and_located(monitor):
    with VirtualBoard("--load", monitor.elf) as board:
        board.send("j", 0, monitor.symbols["spin"])
        log = succeed(board, "init", "halt", "exit")
        assert f"pc: {monitor.symbols['spin']:#010x}" in log


def test_a_core_halted_at_its_deadline_takes_the_next_image(monitor):
    with VirtualBoard("--load", monitor.elf, *monitor.call_site, "--deadline", 1000) as board:
        assert board.read(4) == GREETING
        board.send("c", 0, monitor.symbols["spin"])
        assert board.event()["event"] == "deadline"
        succeed(board, program(monitor.elf))
        assert board.read(4) == GREETING
        assert not board.has_event()


def test_bytes_and_halfwords_keep_their_lanes():
    with VirtualBoard() as board:
        writes = ["write_memory 0x20000001 8 {1 2 3 4 5}", "mwh 0x20000006 0x0706"]
        log = succeed(board, "init", *writes, "echo [read_memory 0x20000000 32 2]", "exit")
        assert "0x3020100 0x7060504" in log


def test_a_failed_read_does_not_spoil_the_next():
    with VirtualBoard() as board:
        reads = "echo [catch {mrw 0x30000000}]:[mrw 0xE0042000]"
        assert "1:0x10076413" in openocd(board, "init", reads, "exit")[1]


def test_verifying_against_another_image_fails(monitor, tmp_path):
    other = Monitor(tmp_path, PIN_FUNCTION=6)
    with VirtualBoard("--load", monitor.elf) as board:
        status, log = openocd(board, "init", "halt", f"verify_image {other.elf}", "exit")
        assert status == 1
        assert "checksum mismatch" in log


def test_a_protected_chip_is_refused_until_it_is_unlocked(monitor, tmp_path):
    chip = tmp_path / "chip.toml"
    chip.write_text(CHIP.read_text().replace("0x0FFF_AAED", "0x0FFF_00ED"))
    with VirtualBoard(chip=chip) as board:
        status, log = openocd(board, program(monitor.elf))
        assert status == 1
        assert "stm32x device protected" in log
        succeed(board, "init", "reset halt", "stm32f2x unlock 0", "exit")
        succeed(board, program(monitor.elf))
        assert board.read(4) == GREETING
