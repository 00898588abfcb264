"""Code that draws its own randomness. Each mistake here survives its own round trip."""

import pytest

from pqfarm.reports.table import Row
from tests.integration.hosts.templates import only_finding

HASHED = "__import__('hashlib').sha256({}).digest()"


@pytest.fixture
def kem(template):
    module = template("python").append("pqfarm.toml", 'randomness = "own"')
    return module.replace("adapter.py", "random(32)", "__import__('os').urandom(32)")


@pytest.fixture
def signer(template):
    program = template("executable").append("pqfarm.toml", 'randomness = "own"')
    return program.replace(
        "adapter.js", "keypair(seed) {", "keypair(_, seed = crypto.randomBytes(32)) {"
    )


def with_longer_keys(kem):
    kem.append("pqfarm.toml", "sizes = { secret_key = 40 }")
    kem.replace("adapter.py", "BASE), secret_key", "BASE), secret_key + bytes(8)")
    return kem.replace("adapter.py", "multiply(secret_key, c", "multiply(secret_key[:32], c")


def test_right_code_is_verified_and_says_how(kem, signer):
    for result in (kem.run(), with_longer_keys(kem).run(), signer.run(message_lengths=(5_000,))):
        assert (result.verdict, result.verified, result.kat) == ("pass", True, None), result
        assert (result.labels["checked"], Row.of(result).checked) == ("by-exchange", "by exchange")
        assert result.labels["constant-time"] == "not-checked"


def test_without_saying_so_it_fails_the_known_answers(kem):
    kem.replace("pqfarm.toml", 'randomness = "own"', "")
    assert only_finding(kem.run(), "fail").kind == "wrong-answer"


def test_a_kem_that_agrees_only_with_itself_fails(kem):
    kem.replace(
        "adapter.py", "return shared_secret if", f"return {HASHED.format('shared_secret')} if"
    )
    assert "decaps did not find the shared secret" in only_finding(kem.run(), "fail").message


def test_a_kem_that_is_wrong_only_towards_the_reference_fails(kem):
    kem.append("adapter.py", "made, honest = set(), keypair")
    kem.append(
        "adapter.py", "def keypair(r):\n    made.add((keys := honest(r))[0])\n    return keys"
    )
    kem.replace(
        "adapter.py",
        "ephemeral, public_key)",
        "ephemeral, public_key if public_key in made else BASE)",
    )
    assert "the reference did not find" in only_finding(kem.run(), "fail").message


def test_a_kem_with_keys_of_its_own_form_must_still_notice_a_flip(kem):
    with_longer_keys(kem).append("adapter.py", "seen, honest = {}, decaps")
    lenient = "    return seen.setdefault((key, sent[:31]), honest(key, sent))"
    kem.append("adapter.py", f"def decaps(key, sent):\n{lenient}")
    assert only_finding(kem.run(), "fail").kind == "accepts-bad-input"


def test_a_signer_that_agrees_only_with_itself_fails(signer):
    signer.replace(
        "adapter.js", "sign(null, message,", "sign(null, Buffer.from(message).reverse(),"
    )
    signer.replace(
        "adapter.js", "verify(null, message,", "verify(null, Buffer.from(message).reverse(),"
    )
    assert "the reference did not accept" in only_finding(signer.run(), "fail").message


def test_a_verifier_that_accepts_anything_fails(signer):
    signer.replace("adapter.js", "[message] : null", "[message] : [message]")
    assert {one.kind for one in signer.run().findings} == {"accepts-bad-input"}


def test_seeds_are_not_silently_dropped(kem):
    result = kem.run(seeds=("1" * 32,))
    assert (result.verdict, [one.kind for one in result.findings]) == (
        "pass",
        ["vector-set-unused"],
    )
