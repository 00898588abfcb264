"""A measured call gains nothing from earlier ones, and a doubtful count is not ranked."""

from functools import cache
from itertools import islice

import pytest

from bench.kept_state import edits
from bench.kept_state.__main__ import run as run_edited
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.catalogue.targets import find_target
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions, Via
from pqfarm.model.operations import Operation
from pqfarm.model.results import Effort
from pqfarm.model.schemes import Kind
from pqfarm.model.sources import read_folder
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.choice import driver_for
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import fixed_cases
from pqfarm_agents.session.client import connect
from pqfarm_agents.system.sandbox import Sandbox
from tests.integration.checks.jobs import run
from tests.integration.hosts.templates import Template
from tests.support.runs import BOARD, HOST

KEYPAIR = "    randombytes(sk, SEED_BYTES);\n"
SPIN = "for (volatile int i = 0; i < 100000; i++) {}"

PLACES = {
    "bss": "static volatile int at; MARK(at);",
    "data": "static volatile int at = 7; MARK(at);",
    "another section": 'static volatile int at __attribute__((section(".bss.own"))); MARK(at);',
    "the stack": "volatile int frame[2000]; MARK(frame[0]);",
    "the output": "MARK(*(volatile int *)pk);",
    "the output's guard": "MARK(((volatile int *)pk)[-2]);",
}
FREED_BLOCK = "volatile int *block = malloc(4000); MARK(block[500]); free((void *)block);"
ON_A_BOARD = {
    "the harness's section": (
        'static volatile int at __attribute__((section(".bss.pqfarm_state"))); MARK(at);'
    ),
    "a register": (
        'int at; __asm__ volatile("vmov %0, s9" : "=r"(at)); MARK(at);'
        '__asm__ volatile("vmov s9, %0" : : "r"(at));'
    ),
}
ON_A_HOST = {
    "the thread": "static _Thread_local volatile int at; MARK(at);",
    "a large block": "static volatile int *at; at = at ? at : malloc(1 << 20); MARK(at[9999]);",
    "a mapping": "MARK(*(volatile int *)mapped());",
    "the C library": 'int at = getenv("KEPT") ? MARKER : 0; MARK(at); setenv("KEPT", "", 1);',
    "a register": (
        'int at; __asm__ volatile("movd %%mm5, %0" : "=r"(at)); MARK(at);'
        '__asm__ volatile("movd %0, %%mm5; emms" : : "r"(at));'
    ),
}
MARKING = """
#include <stdlib.h>
#define MARKER 0x6B657074
#define MARK(place) (found |= (place == MARKER) << bit, place = MARKER)
#ifdef __linux__
#include <sys/mman.h>
static void *mapped(void) {
    mmap((void *)0x200000000, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    return (void *)0x200000000;
}
#endif
"""


@pytest.mark.parametrize("target", [BOARD, HOST])
def test_nothing_is_left_of_the_last_call(toy, target):
    places = PLACES | (ON_A_HOST if target == HOST else ON_A_BOARD) | {"the heap": FREED_BLOCK}
    marks = "".join(f"{{ enum {{ bit = {n} }}; {c} }}\n" for n, c in enumerate(places.values()))
    toy.prepend("sign.c", MARKING)
    toy.replace("sign.c", KEYPAIR, f"int found = 0;\n{marks} return found;\n")
    scheme, tree = find_scheme(toy.scheme).scheme, read_folder(toy.folder)
    built = build(scheme, tree, find_target(target), JobOptions(), Sandbox())
    driver = driver_for(Board(name="local", target=target), Via.DIRECT, Sandbox(), 10**8, print)

    def found_again(program, repeats=1):
        with connect(driver, built.image(program)) as harness:
            harness.call(Operation.KEYPAIR)
            found = harness.call(Operation.KEYPAIR, repeats).reply.returned
        return [name for bit, name in enumerate(places) if found >> bit & 1]

    assert found_again(Program.KAT) == list(places)
    assert found_again(Program.SPEED) == found_again(Program.SPEED, repeats=3) == []
    assert found_again(Program.STACK) == []


@cache
def on_the_board(edit):
    result = run_edited(edit(find_scheme("ml-kem-768").load("ref").tree), BOARD, Effort.QUICK)
    assert result.verdict == "pass", result.findings
    return result


def added_by(edit):
    """Cycles, by operation."""
    plain, edited = on_the_board(unedited).operations, on_the_board(edit).operations
    return {name: edited[name].samples[0] - plain[name].samples[0] for name in plain}


def unedited(tree):
    return tree


@pytest.mark.parametrize("edit", [edits.with_the_last_answer, edits.MATRIX_IN_STATIC_MEMORY])
def test_code_that_keeps_state_passes_at_its_true_cost(edit):
    assert min(added_by(edit).values()) >= 0


def test_an_exchange_that_serves_every_stage_is_at_its_true_cost_too(monkeypatch):
    monkeypatch.setitem(vars(budgets.SPEED), "quick", (1, 0))
    figures = on_the_board.__wrapped__(edits.with_the_last_answer).operations
    assert figures["decaps"].cycles.median > figures["encaps"].cycles.median


def test_a_table_is_paid_for_on_every_first_call_or_once_in_a_constructor():
    each_time = added_by(edits.TABLE_ON_THE_FIRST_CALL)["encaps"]
    assert each_time > 5 * edits.TABLE_STEPS
    assert on_the_board(edits.TABLE_ON_THE_FIRST_CALL).constructor_cycles == 0
    assert added_by(edits.TABLE_IN_A_CONSTRUCTOR)["encaps"] < 100
    once = on_the_board(edits.TABLE_IN_A_CONSTRUCTOR).constructor_cycles
    assert once == pytest.approx(each_time, rel=0.1)


def test_a_host_counts_constructors_and_times_seeds_that_the_code_cannot_know(toy):
    assert run(toy, HOST, "quick").result.constructor_cycles == 0
    timed = islice(fixed_cases(Kind.SIGNATURE, "timed"), 100)
    known = " || ".join(f"start == {int.from_bytes(one.message[:4], 'little')}u" for one in timed)
    told = f'uint32_t start = 0; if (mlen > 3) memcpy(&start, m, 4); if ({known}) puts("KNOWN");'
    toy.replace("sign.c", "    memcpy(hedge, sk,", f"{told}\n    memcpy(hedge, sk,")
    toy.prepend("sign.c", f"#include <stdio.h>\n__attribute__((constructor)) void f() {{{SPIN}}}")
    outcome = run(toy, HOST)
    assert outcome.result.constructor_cycles > 10_000
    assert outcome.result.host.yardstick > 0
    # The stack, which comes after, is still measured on them.
    timing, _, stack = outcome.log.partition("Fresh seeds timed")
    assert ("KNOWN" in timing, "KNOWN" in stack) == (False, True)


def test_a_check_that_is_skipped_in_fresh_memory_fails(toy):
    skipping = "static int calls; if (calls++ && memcmp(tag,"
    toy.replace("sign.c", "if (memcmp(tag,", skipping)
    outcome = run(toy, BOARD)
    assert outcome.findings("accepts-bad-input")[0].stage == "speed"


@pytest.mark.parametrize(
    ("planted", "reason"),
    [
        ("syscall(9, 0x200000000L, 4096L, 3L, 0x100022L, -1L, 0L);", "leaves memory mapped"),
        ('close(creat("/tmp/kept", 0600));', "leaves files in /tmp"),
        (
            'static volatile int at __attribute__((section("pqfarm_state"))); at++;',
            "uses the harness's own pqfarm_state",
        ),
    ],
    ids=["a mapping", "a file", "the harness"],
)
def test_state_that_a_restart_cannot_undo_is_not_ranked(toy, planted, reason):
    toy.prepend("sign.c", "#include <fcntl.h>\n#include <unistd.h>")
    toy.replace("sign.c", KEYPAIR, f"{planted}\n{KEYPAIR}")
    outcome = run(toy, HOST)
    assert (outcome.result.verdict, outcome.result.doubt) == ("pass", "unconfirmed")
    assert reason in outcome.said("unconfirmed-timing")


def test_an_adapter_is_new_for_each_call_and_its_own_clock_is_checked(tmp_path):
    module = Template("python", tmp_path).append(
        "adapter.py",
        """
import __main__, itertools
__main__.perf_counter_ns = itertools.count().__next__
plain_keypair, plain_encaps, made = keypair, encaps, []

def keypair(random):
    made.append(1)
    return plain_keypair(random)

def encaps(public_key, random):
    print("USED" if made else "NEW", flush=True)
    return plain_encaps(public_key, random)
""",
    )
    module.scheme = None
    outcome = run(module, HOST)
    assert (outcome.result.verdict, outcome.result.doubt) == ("pass", "unconfirmed")
    assert "but the agent saw it take" in outcome.said("unconfirmed-timing")
    checking, _, timing = outcome.log.rpartition("SHA-256 of all")
    assert ("USED" in checking, "USED" in timing, "NEW" in timing) == (True, False, True)
    assert outcome.result.constructor_cycles > 0
    assert outcome.result.platform.counter == "rdtsc"
