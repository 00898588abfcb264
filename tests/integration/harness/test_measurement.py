import json
import re

import pytest

from tests.integration.harness.line import MESSAGE, SIGNED_MESSAGE, Action

on_the_board = pytest.mark.parametrize("board", ["stm32f4discovery"])

SYSTICK_PERIOD = 2**24


def next_call_event(line):
    return next(e for e in map(json.loads, line.process.stdout) if e["event"] == "call")


def spin(line, turns, skipped=0):
    """The firmware's count, and the simulator's."""
    [count] = line.act(Action.SPIN, turns, skipped).figures
    return count, next_call_event(line)["cycles"]


@on_the_board
def test_the_count_is_right_wherever_a_wrap_falls_near_the_end_of_a_call(start):
    line = start("speed")
    base, simulated = spin(line, 1)
    constant = base - simulated
    assert abs(constant) <= 2
    per_turn = spin(line, 2)[0] - base

    for wanted in range(SYSTICK_PERIOD - 8, SYSTICK_PERIOD + 3):
        turns, skipped = divmod(base - wanted, per_turn)
        count, simulated = spin(line, 1 - turns, skipped)
        # The one interrupt may fall inside the count but just after the call's end.
        assert wanted <= count < wanted + 60
        assert 0 <= count - constant - simulated < 60


@on_the_board
def test_several_wraps_add_up_and_leave_nothing_for_the_next_call(start):
    line = start("speed")
    short = spin(line, 100)
    count, simulated = spin(line, SYSTICK_PERIOD)
    assert simulated > 2 * SYSTICK_PERIOD
    assert count - simulated == short[0] - short[1]
    assert spin(line, 100) == short


def test_the_stack_figure_grows_with_the_frame(start):
    line = start("stack")
    [deep] = line.act(Action.DESCEND, 50_000).figures
    [shallow] = line.act(Action.DESCEND, 2_000).figures
    assert deep - shallow == 48_000
    assert 2_000 < shallow < 2_400


def test_stray_writes_are_placed(start):
    line = start("test")
    room = 12 + 1024  # the message, and CRYPTO_BYTES
    assert line.act(Action.POKE, room - 1, 0).violations == []
    assert line.act(Action.POKE, room, 0).violations == [(SIGNED_MESSAGE, 0, room)]
    assert line.act(Action.POKE, -1, 0).violations == [(SIGNED_MESSAGE, 0, -1)]
    assert line.act(Action.POKE, 5, 1).violations == [(MESSAGE, 1, 0)]
    assert line.act(Action.POKE, 600, 1).violations == [(MESSAGE, 0, 600)]


@on_the_board
def test_the_linker_says_by_how_much_ram_is_too_small(programs, board):
    def overflow(max_message):
        errors = programs(board).link("kat", "too-large", max_message).stderr
        return int(re.search(r"region `RAM' overflowed by (\d+) bytes", errors)[1])

    # Three buffers hold a message.
    assert overflow(64_000) - overflow(48_000) == 3 * 16_000
