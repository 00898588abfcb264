from pqfarm.model.schemes import Kind
from pqfarm.model.vectors import SingleCall, VectorSet
from pqfarm_agents.session import budgets
from pqfarm_agents.session.cases import seeded_case
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD

SEED = "5e" * 16
ON_ENTRY = "*mlen = 0;"


def verifying(valid):
    """A signature of zeros, of a message that no other check signs."""
    inputs = {"pk": bytes(32), "signature": bytes(48), "msg": b"seven b", "context": b""}
    return SingleCall(label="case 1", operation="verify", inputs=inputs, valid=valid)


def test_a_sets_seeds_and_cases_find_what_the_other_checks_miss(toy):
    message = seeded_case(Kind.SIGNATURE, bytes.fromhex(SEED)).message
    toy.replace("sign.c", ON_ENTRY, f"{ON_ENTRY} if (smlen == 55) return 0;")
    spoil = f"if (mlen == 59 && m[0] == {message[0]} && m[1] == {message[1]}) sm[0] ^= 1;"
    toy.replace("sign.c", "*smlen = CRYPTO", f"{spoil} *smlen = CRYPTO")
    assert run(toy, BOARD, "quick").result.stages["kat"] == "pass"
    added = VectorSet(name="added", seeds=(SEED,), calls=(verifying(valid=False),))
    outcome = run(toy, BOARD, "quick", vector_sets=(added,))
    assert [finding.seed for finding in outcome.findings("wrong-answer")] == [SEED]
    assert "added: In case 1, verify accepted" in outcome.said("accepts-bad-input")
    (report,) = outcome.result.vectors
    assert (report.ran, report.failed, list(report.digests)) == (2, 2, [SEED])


def test_a_set_that_the_reference_fails_too_fails_nobody(toy):
    wrong = VectorSet(name="wrong", calls=(verifying(valid=True),))
    outcome = run(toy, BOARD, "quick", vector_sets=(wrong,))
    assert outcome.result.verdict == "pass"
    assert "The reference fails it too" in outcome.said("vector-set-unused")


def test_a_set_past_the_budget_says_how_much_was_left_out(toy, monkeypatch):
    monkeypatch.setitem(vars(budgets.KNOWN_ANSWERS), "quick", (2, 0))
    large = VectorSet(name="large", seeds=(SEED,), calls=(verifying(valid=False),) * 5)
    (report,) = run(toy, BOARD, "quick", vector_sets=(large,)).result.vectors
    assert (report.ran, report.past_budget) == (2, 4)
