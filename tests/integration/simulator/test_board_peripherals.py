"""The model refuses what the chip would refuse."""

import pytest

from tests.support.virtual_board import GREETING, Monitor, VirtualBoard

RCC_CR, RCC_PLLCFGR, RCC_AHB2ENR = 0x40023800, 0x40023804, 0x40023834
RCC_AHB1RSTR, RCC_AHB1ENR = 0x40023810, 0x40023830
GPIOD_MODER, GPIOD_IDR, GPIOD_BSRR = 0x40020C00, 0x40020C10, 0x40020C18
RNG_CR, RNG_SR, RNG_DR = 0x50060800, 0x50060804, 0x50060808
FLASH_KEYR, FLASH_SR, FLASH_CR = 0x40023C04, 0x40023C0C, 0x40023C10
SECTOR_1, SECTOR_2 = 0x08004000, 0x08008000
ERASED = 0xFFFFFFFF


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    return Monitor(tmp_path_factory.mktemp("monitor"))


@pytest.fixture
def board(monitor):
    with VirtualBoard("--load", monitor.elf) as board:
        assert board.read(4) == GREETING
        yield board


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"GPIO_CLOCK": 0}, "PA2 in alternate function 7"),
        ({"PIN_FUNCTION": 8}, "PA2 in alternate function 7"),
        ({"PARITY": 1}, "without parity"),
    ],
)
def test_a_console_set_up_wrongly_is_silent_and_a_warning_says_why(tmp_path, mistake, cause):
    with VirtualBoard("--load", Monitor(tmp_path, **mistake).elf) as board:
        assert cause in board.event()["cause"]
        assert board.is_silent()


def test_a_uart_without_its_clock_is_silent(tmp_path):
    with VirtualBoard("--load", Monitor(tmp_path, USART_CLOCK=0).elf) as board:
        assert board.is_silent()


def test_the_baud_rate_must_be_close(monitor):
    with VirtualBoard("--load", monitor.elf, "--baud", 113_000) as board:
        assert board.read(4) == GREETING
    with VirtualBoard("--load", monitor.elf, "--baud", 110_000) as board:
        assert "115384 baud and the host to 110000" in board.event()["cause"]
        assert board.is_silent()


def test_too_few_wait_states_are_a_fault(tmp_path):
    with VirtualBoard("--load", Monitor(tmp_path, WAIT_STATES=4).elf) as board:
        event = board.event()
        assert event["event"] == "fault"
        assert "168 MHz needs 5 flash wait states, not 4" in event["cause"]
        assert board.is_silent()


def test_the_clock_in_use_can_be_neither_stopped_nor_retuned(board):
    pll = board.ask("r", RCC_PLLCFGR)
    board.ask("w", RCC_CR, 0)
    board.ask("w", RCC_PLLCFGR, 0)
    assert board.ask("r", RCC_CR) == 0x03030000
    assert board.ask("r", RCC_PLLCFGR) == pll


def test_a_port_works_only_with_its_clock_and_forgets_on_reset(board):
    board.ask("w", GPIOD_MODER, 1)
    board.ask("w", RCC_AHB1ENR, 0b1001)
    assert board.ask("r", GPIOD_MODER) == 0
    board.ask("w", GPIOD_MODER, 1)
    board.ask("w", GPIOD_BSRR, 0b11)
    assert board.ask("r", GPIOD_IDR) == 1
    board.ask("w", RCC_AHB1RSTR, 0b1000)
    board.ask("w", RCC_AHB1RSTR, 0)
    assert board.ask("r", GPIOD_MODER) == 0


def test_random_numbers_come_once_the_generator_is_on(board):
    board.ask("w", RCC_AHB2ENR, 1 << 6)
    assert board.ask("r", RNG_SR) == 0
    board.ask("w", RNG_CR, 1 << 2)
    assert board.ask("r", RNG_SR) == 1
    assert len({board.ask("r", RNG_DR) for _ in range(50)}) == 50


def test_the_chip_identifies_itself(board):
    assert board.ask("r", 0xE0042000) == 0x10076413
    assert board.ask("r", 0x1FFF7A20) >> 16 == 1024
    assert board.ask("r", 0x1FFF7A10) == 1


def test_a_peripheral_that_is_not_modelled_faults(board):
    board.send("r", 0x40000000)
    assert board.event()["address"] == 0x40000000


def test_locked_flash_keeps_its_contents(board):
    board.ask("w", FLASH_CR, 0x201)
    board.ask("w", SECTOR_1, 0)
    assert board.ask("r", SECTOR_1) == ERASED
    assert board.ask("r", FLASH_SR) == 1 << 7


def test_programming_clears_bits_and_erasing_sets_one_sector(board):
    board.ask("w", FLASH_KEYR, 0x45670123)
    board.ask("w", FLASH_KEYR, 0xCDEF89AB)
    board.ask("w", FLASH_CR, 0x201)
    for address, value in [(SECTOR_2 - 4, 0x0FF0), (SECTOR_2 - 4, 0x00FF), (SECTOR_2, 7)]:
        board.ask("w", address, value)
    assert board.ask("r", SECTOR_2 - 4) == 0x00F0
    board.ask("w", FLASH_CR, 0x1020A)
    assert [board.ask("r", SECTOR_2 - 4), board.ask("r", SECTOR_2)] == [ERASED, 7]


def test_a_wrong_flash_key_is_a_bus_fault(board):
    board.send("w", FLASH_KEYR, 1)
    assert board.event()["address"] == FLASH_KEYR
