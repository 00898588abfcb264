"""The STM32L4R5's model refuses what the chip would refuse."""

import pytest

from tests.support.openocd import L4_TARGET, openocd, program, succeed
from tests.support.virtual_board import GREETING, L4_CHIP, Monitor, VirtualBoard

RCC_CR, RCC_PLLCFGR, RCC_AHB2RSTR, RCC_AHB2ENR = 0x40021000, 0x4002100C, 0x4002102C, 0x4002104C
RCC_CRRCR, PWR_CR1, LPUART_BRR = 0x40021098, 0x40007000, 0x4000800C
GPIOD_MODER, PORT_D, PORT_G = 0x48000C00, 1 << 3, 1 << 6
RNG_CR, RNG_SR, RNG_DR = 0x50060800, 0x50060804, 0x50060808
FLASH_KEYR, FLASH_SR, FLASH_CR = 0x40022008, 0x40022010, 0x40022014
PROGERR, PGAERR, PGSERR = 1 << 3, 1 << 5, 1 << 7
PEMPTY = 1 << 17
PAGE_2, PAGE_3 = 0x08002000, 0x08003000
ERASED = ALL_ANALOG = 0xFFFFFFFF


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    return Monitor(tmp_path_factory.mktemp("monitor"), STM32L4R5=1)


def start(monitor, *arguments):
    return VirtualBoard("--load", monitor.elf, *monitor.call_site, *arguments, chip=L4_CHIP)


@pytest.fixture
def board(monitor):
    with start(monitor) as board:
        assert board.read(4) == GREETING
        yield board


@pytest.mark.parametrize(
    ("mistake", "event", "cause"),
    [
        ({"GPIO_CLOCK": 0}, "warning", "PG7 in alternate function 8"),
        ({"PIN_FUNCTION": 7}, "warning", "PG7 in alternate function 8"),
        ({"PORT_SUPPLY": 0}, "warning", "PG7 in alternate function 8"),
        ({"PARITY": 1}, "warning", "without parity"),
        ({"WAIT_STATES": 4}, "fault", "120 MHz needs 5 flash wait states, not 4"),
    ],
)
def test_a_chip_set_up_wrongly_is_silent_and_an_event_says_why(tmp_path, mistake, event, cause):
    with start(Monitor(tmp_path, STM32L4R5=1, **mistake)) as board:
        found = board.event()
        assert found["event"] == event
        assert cause in found["cause"]
        assert board.is_silent()


def test_a_uart_without_its_clock_is_silent(tmp_path):
    with start(Monitor(tmp_path, STM32L4R5=1, USART_CLOCK=0)) as board:
        assert board.is_silent()


def test_a_wrong_baud_rate_is_silent(monitor):
    with start(monitor, "--baud", 38_400) as board:
        assert "115200 baud and the host to 38400" in board.event()["cause"]
        assert board.is_silent()


def test_the_low_voltage_range_cannot_carry_a_fast_clock(board):
    board.send("w", PWR_CR1, 2 << 9)
    assert "120 MHz is past the limit of 26" in board.event()["cause"]


def test_what_is_in_use_can_be_neither_stopped_nor_retuned(board):
    before = [board.ask("r", register) for register in (RCC_PLLCFGR, LPUART_BRR)]
    for register in RCC_CR, RCC_PLLCFGR, LPUART_BRR:
        board.ask("w", register, 0)
    assert board.ask("r", RCC_CR) == 0x03000500
    assert [board.ask("r", register) for register in (RCC_PLLCFGR, LPUART_BRR)] == before


def test_a_port_works_only_with_its_clock_and_forgets_on_reset(board):
    board.ask("w", GPIOD_MODER, 1)
    assert board.ask("r", GPIOD_MODER) == 0
    board.ask("w", RCC_AHB2ENR, PORT_G | PORT_D)
    assert board.ask("r", GPIOD_MODER) == ALL_ANALOG
    board.ask("w", GPIOD_MODER, 1)
    assert board.ask("r", GPIOD_MODER) == 1
    board.ask("w", RCC_AHB2RSTR, PORT_D)
    board.ask("w", RCC_AHB2RSTR, 0)
    assert board.ask("r", GPIOD_MODER) == ALL_ANALOG


def test_random_numbers_need_the_48_mhz_clock(board):
    board.ask("w", RCC_AHB2ENR, PORT_G | 1 << 18)
    board.ask("w", RNG_CR, 1 << 2)
    assert board.ask("r", RNG_SR) == 0b100010
    board.ask("w", RCC_CRRCR, 1)
    assert board.ask("r", RNG_SR) == 1
    assert len({board.ask("r", RNG_DR) for _ in range(50)}) == 50


def test_the_uart_wakes_a_sleeping_core(board):
    board.send("s", 1, 2)
    assert board.is_silent()
    board.send("r", 0xE0042000)
    assert [board.answer(), board.answer()] == [3, 0x10036470]


def test_only_sram3_makes_a_load_wait(board, monitor):
    def cycles(address):
        board.ask("c", address, monitor.symbols["load"])
        return board.event()["cycles"]

    assert cycles(0x20040000) - 1 == cycles(0x20000000) == cycles(0x20030000)


def test_locked_flash_keeps_its_contents(board):
    board.ask("w", FLASH_CR, 1)
    board.ask("w", PAGE_2, 0)
    assert [board.ask("r", PAGE_2), board.ask("r", FLASH_SR)] == [ERASED, PGSERR]


def test_flash_takes_aligned_double_words_once_between_erasures(board):
    def status_after(address, low, high):
        board.ask("w", FLASH_SR, PROGERR | PGAERR | PGSERR)
        board.ask("w", address, low)
        board.ask("w", address + 4, high)
        return board.ask("r", FLASH_SR)

    board.ask("w", FLASH_KEYR, 0x45670123)
    board.ask("w", FLASH_KEYR, 0xCDEF89AB)
    board.ask("w", FLASH_CR, 1)
    assert [status_after(PAGE_3 - 8, 3, 5), status_after(PAGE_3, 7, 9)] == [0, 0]
    assert status_after(PAGE_3 - 8, 1, 1) == PROGERR
    assert board.ask("r", PAGE_3 - 8) == 3
    assert status_after(PAGE_2 + 4, 1, 1) == PGAERR
    board.ask("w", FLASH_CR, 1 << 16 | 2 << 3 | 2)
    assert [board.ask("r", PAGE_3 - 8), board.ask("r", PAGE_3)] == [ERASED, 7]


def test_openocd_unlocks_a_protected_chip_and_flashes_it(monitor, tmp_path):
    chip = tmp_path / "chip.toml"
    chip.write_text(L4_CHIP.read_text().replace("0xFFEF_F8AA", "0xFFEF_F800"))
    with VirtualBoard(chip=chip) as board:
        status, log = openocd(board, program(monitor.elf), target=L4_TARGET)
        assert status == 1
        assert "Programming Failed" in log
        succeed(board, "init", "reset halt", "stm32l4x unlock 0", "exit", target=L4_TARGET)
        toggle = "init", f"mww {FLASH_SR} {PEMPTY}"
        assert "Verified OK" in succeed(board, *toggle, program(monitor.elf), target=L4_TARGET)
        assert board.read(4) == GREETING


def test_a_chip_that_was_blank_at_power_on_boots_its_rom_until_pempty_is_toggled(monitor):
    def toggle_and_reset():
        succeed(board, "init", f"mww {FLASH_SR} {PEMPTY}", "reset run", "exit", target=L4_TARGET)

    def assert_in_rom():
        log = succeed(board, "init", "halt", "exit", target=L4_TARGET)
        assert "pc: 0x1fff00" in log
        assert board.is_silent(0)

    with VirtualBoard(chip=L4_CHIP) as board:
        assert "Verified OK" in succeed(board, program(monitor.elf), target=L4_TARGET)
        assert_in_rom()
        toggle_and_reset()
        assert board.read(4) == GREETING
        assert board.ask("r", FLASH_SR) == 0
        board.ask("w", FLASH_SR, PEMPTY)
        assert board.ask("r", FLASH_SR) == PEMPTY
        succeed(board, "init", "reset run", "exit", target=L4_TARGET)
        assert_in_rom()


def test_a_noisy_console_flips_one_bit_in_every_nth_byte(monitor):
    with start(monitor, "--corrupt-output", 3, "--corrupt-input", 11) as board:
        assert board.read(4) == b"heno"
        board.send("r", PAGE_2)
        assert board.read(4) == b"\xff\xfb\xff\xff"
        # The 11th byte is the lowest of this address, which then names the next half-word.
        board.send("r", 0xE0042000)
        assert board.read(2) == bytes([0x03 ^ 8, 0x10])
