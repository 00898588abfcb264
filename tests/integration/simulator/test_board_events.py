"""The simulator's events and its console."""

import time

import pytest

from tests.support.virtual_board import GREETING, Monitor, VirtualBoard

AIRCR, SYSTEM_RESET = 0xE000ED0C, 0x05FA0004
USART_STATUS = 0x40004400
NOWHERE = 0x30000000


@pytest.fixture(scope="module")
def monitor(tmp_path_factory):
    return Monitor(tmp_path_factory.mktemp("monitor"))


def start(monitor, *arguments, **options):
    return VirtualBoard("--load", monitor.elf, *monitor.call_site, *arguments, **options)


@pytest.fixture
def board(monitor):
    with start(monitor) as board:
        assert board.read(4) == GREETING
        yield board


def test_a_call_is_reported_before_the_bytes_that_follow_it(board, monitor):
    board.ask("c", 1000, monitor.symbols["count_down"])
    assert board.has_event()
    call = board.event()
    assert (call["event"], call["instructions"], call["stack_bytes"]) == ("call", 2002, 0)
    assert call["cycles"] > call["instructions"]


def test_a_call_costs_the_same_from_either_format_and_at_any_pace(board, monitor):
    board.ask("c", 200_000, monitor.symbols["count_down"])
    with VirtualBoard("--load", monitor.flat, *monitor.call_site, pty=True) as other:
        assert other.read(4) == GREETING
        time.sleep(0.1)
        other.ask("c", 200_000, monitor.symbols["count_down"])
        assert other.event() == board.event()


def test_a_stack_that_overflows_faults(board, monitor):
    board.send("c", 100_000, monitor.symbols["use_stack"])
    fault = board.event()
    assert fault["event"] == "fault"
    assert fault["address"] == fault["sp"] < 0x20000000


def test_extra_stack_lets_an_overflow_be_measured(monitor):
    with start(monitor, "--extra-stack", 99_999) as board:
        board.send("c", 100_000, monitor.symbols["use_stack"])
        assert board.event()["stack_bytes"] == 100_000


def test_a_fault_names_its_place_and_then_the_handler_runs(board, monitor):
    board.send("c", NOWHERE, monitor.symbols["load"])
    fault = board.event()
    assert "bus fault" in fault["cause"]
    assert (fault["pc"], fault["address"]) == (monitor.symbols["load"], NOWHERE)
    assert fault["lr"] == monitor.symbols["call_end"] | 1
    assert fault["in_call"]
    assert board.read(4) == b"oops"


def test_a_lockup_is_reported(board, monitor):
    board.send("c", 0, monitor.symbols["lock_up"])
    while (event := board.event())["event"] == "fault":
        pass
    assert (event["event"], event["in_call"]) == ("lockup", True)


def test_erased_flash_waits_quietly():
    with VirtualBoard() as board:
        assert board.is_silent()
        assert not board.has_event()


def test_a_reset_is_reported_and_the_firmware_starts_again(board):
    board.send("w", AIRCR, SYSTEM_RESET)
    assert board.event() == {"event": "reset", "in_call": False}
    assert board.read(4) == GREETING


@pytest.mark.parametrize("operation", ["spin", "sleep", "poll"])
def test_an_endless_call_ends_at_the_deadline(monitor, operation):
    with start(monitor, "--deadline", 2_000_000) as board:
        board.send("c", USART_STATUS, monitor.symbols[operation])
        event = board.event()
        assert event["event"] == "deadline"
        assert 2_000_000 < event["cycles"] < 2_500_000
        assert 0 <= event["pc"] - monitor.symbols[operation] <= 2


def test_the_deadline_is_exact_and_is_for_each_call(board, monitor):
    operation = monitor.symbols["count_down"]
    board.ask("c", 300_000, operation)
    call = board.event()
    with start(monitor, "--deadline", call["cycles"]) as limited:
        assert limited.read(4) == GREETING
        for _ in range(3):
            limited.ask("c", 300_000, operation)
            assert limited.event() == call
        limited.send("c", 300_001, operation)
        assert limited.event()["event"] == "deadline"
        assert limited.is_silent()


@pytest.mark.parametrize("pty", [False, True])
def test_output_waits_for_a_slow_reader(monitor, pty):
    with start(monitor, pty=pty) as board:
        board.send("b", 256 * 2000)
        time.sleep(0.2)
        assert board.read(4 + 256 * 2000) == GREETING + bytes(range(256)) * 2000


def test_input_sent_in_one_burst_is_all_answered(board):
    board.console.write(b"".join(b"+" + n.to_bytes(8, "little") for n in range(10_000)))
    assert [board.answer() for _ in range(10_000)] == list(range(10_000))


def test_input_wakes_a_sleeping_core(board):
    board.send("s")
    assert board.is_silent()
    board.send("+", 2, 3)
    assert [board.answer(), board.answer()] == [0, 5]


@pytest.mark.parametrize("state", ["polling", "sleep", "spin", "console closed"])
@pytest.mark.parametrize("pty", [False, True])
def test_an_idle_board_leaves_the_host_alone(monitor, state, pty):
    with start(monitor, pty=pty) as board:
        assert board.read(4) == GREETING
        if state == "console closed":
            board.console.close()
        elif state != "polling":
            board.send("j", 0, monitor.symbols[state])
        before = board.cpu_seconds()
        time.sleep(0.4)
        assert board.cpu_seconds() - before < 0.08
