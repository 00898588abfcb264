"""What only fresh seeds show, and how randomness is drawn."""

import random
from itertools import count, islice

import pytest

from pqfarm.model.schemes import Kind
from pqfarm_agents.measurements.stored_answers import is_proven, is_suspect
from pqfarm_agents.session.cases import fixed_cases
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD

DRAW = "randombytes(hedge + CRYPTO_SECRETKEYBYTES, SALT_BYTES);"
IN_HALVES = "randombytes(hedge + 64, 8); randombytes(hedge + 72, 8);"


def test_other_sizes_of_request_are_named_as_the_only_difference(toy):
    toy.replace("sign.c", DRAW, IN_HALVES)
    said = run(toy, BOARD, "quick").said("wrong-answer")
    assert "sign asks randombytes for 8 + 8 bytes, and the reference for 16 bytes" in said
    assert "That is the only difference" in said


def test_other_sizes_do_not_excuse_a_real_mistake(toy):
    toy.replace("sign.c", DRAW, f"{IN_HALVES} hedge[0] ^= 1;")
    said = run(toy, BOARD, "quick").said("wrong-answer")
    assert "8 + 8 bytes" in said
    assert "only difference" not in said


def test_code_that_is_quick_only_on_the_timed_seeds_fails(toy):
    timed = islice(fixed_cases(Kind.SIGNATURE, "timed"), 100)
    known = " || ".join(f"start == {int.from_bytes(one.message[:4], 'little')}u" for one in timed)
    work = f"if (!({known})) for (volatile int i = 0; i < 2000; i++) {{}}"
    toy.replace(
        "sign.c", DRAW, f"uint32_t start = 0; if (mlen > 3) memcpy(&start, m, 4); {work} {DRAW}"
    )
    outcome = run(toy, BOARD)
    assert (outcome.result.stages["kat"], outcome.result.stages["speed"]) == ("pass", "fail")
    assert "sign is quicker on the timed seeds" in outcome.said("stored-answers")


@pytest.mark.parametrize(
    ("fresh", "fixed", "suspect"),
    [
        ([1_010], [1_000, 1_001, 999], False),
        ([1_100], [1_000, 1_001, 999], True),
        ([1_000], [10, 1_000, 1_000], True),
        ([9_000, 1_900], [1_000, 3_000, 8_000], False),
    ],
)
def test_fresh_counts_are_compared_with_the_timed_ones(fresh, fixed, suspect):
    assert is_suspect(fresh, fixed) is suspect


def test_knowing_which_attempt_will_be_accepted_is_told_from_luck():
    chance = random.Random(204)

    def signing(attempts):
        return 900_000 + 1_000_000 * attempts + chance.randrange(2_000)

    def honest(seeds):
        """One attempt in five is accepted, as in ML-DSA-65."""
        return [signing(next(n for n in count(1) if chance.random() < 0.2)) for _ in range(seeds)]

    assert not any(is_proven(honest(96), honest(100)) for _ in range(50))
    assert is_proven(honest(96), [signing(1) for _ in range(100)])
