import signal

import pytest

from tests.integration.harness.line import Action, Faulted
from tests.integration.harness.programs import source_line

on_the_board = pytest.mark.parametrize("board", ["stm32f4discovery"])
on_the_host = pytest.mark.parametrize("board", ["x86-64"])

GAVE_UP, HEAP_MET_STACK = 0xFFFFFFFF, 0xFFFFFFFE
STACKING_ERROR = 1 << 12
NOWHERE = 0x7000_0000


def fault_of(line, action, *arguments):
    with pytest.raises(Faulted) as caught:
        line.act(action, *arguments)
    assert caught.value.in_call
    return caught.value


def test_a_bad_read_gives_its_line_and_address(start):
    line = start("kat")
    fault = fault_of(line, Action.CRASH, NOWHERE)
    assert fault.address == NOWHERE
    assert "*(volatile int *)" in source_line(line.program, fault.pc)


def test_a_failed_assertion_gives_its_line(start):
    line = start("kat")
    fault = fault_of(line, Action.ASSERT, 0)
    assert source_line(line.program, fault.pc or fault.lr) == "assert(first == 1);"


def test_exit_is_a_fault_even_with_status_zero(start):
    line = start("kat")
    fault = fault_of(line, Action.EXIT)
    assert (fault.cause, source_line(line.program, fault.pc)) == (GAVE_UP, "exit(0);")


def test_all_the_stack_room_is_usable_and_no_more(start, board):
    line = start("kat")
    room = line.stack_room()
    assert line.act(Action.DESCEND, room - 400).returned == 0
    fault = fault_of(line, Action.DESCEND, room)
    assert fault.cause == signal.SIGSEGV if board == "x86-64" else fault.cause & STACKING_ERROR


def test_the_heap_works(start):
    line = start("stack")
    called = line.act(Action.ALLOCATE, 40_000, 40_000)
    assert called.returned == 2
    assert 40_000 < called.figures[0] < 40_400


@on_the_board
@pytest.mark.parametrize(("heap", "stack"), [(200_000, 8), (60_000, 60_000)])
def test_a_heap_that_meets_the_stack_is_reported(start, heap, stack):
    assert fault_of(start("kat"), Action.ALLOCATE, heap, stack).cause == HEAP_MET_STACK


def test_printing_leaves_the_protocol_whole(start, board):
    line = start("kat")
    assert line.act(Action.PRINT).returned == 0
    assert (line.process.stderr.readline() if board == "x86-64" else line.text) == b"data holds 7\n"


@on_the_host
def test_sigxcpu_tells_that_a_program_is_idle_and_who_called_the_system(start):
    line = start("kat")
    line.process.send_signal(signal.SIGXCPU)
    fault = Faulted(line.receive()[2])
    assert (fault.in_call, fault.cause) == (0, signal.SIGXCPU)
    assert source_line(line.program, fault.lr)
