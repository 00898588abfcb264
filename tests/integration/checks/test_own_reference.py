"""A second implementation as the oracle of a scheme that has none."""

from unittest import mock

import pytest

from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobOptions
from pqfarm.model.schemes import KnownAnswers
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system.sandbox import Sandbox
from pqfarm_cli.arguments.references import with_references
from pqfarm_cli.arguments.selection import select
from pqfarm_cli.local.jobs import job_for
from tests.integration.checks.jobs import Outcome
from tests.support.runs import HOST, Copy, pqfarm

SCHEME = "new:novel"
OTHER_SALT = "shake256(sm, SALT_BYTES, hedge, sizeof hedge)", "shake256(sm, SALT_BYTES, hedge, 70)"
CRASHES_ON_FORGERIES = "!= 0) {\n", "!= 0) {\n        __builtin_trap();\n"
CRASHES = "    randombytes(sk, SEED_BYTES);", "    __builtin_trap();"
KEEPS_COUNT = "    shake256(pk,", "    static int calls;\n    sk[0] += calls++;\n    shake256(pk,"


@pytest.fixture
def opt(tmp_path):
    (tmp_path / ".git").mkdir()
    copy = Copy(tmp_path / "opt", "toy-signature")
    copy.prepend("sign.c", "/* Optimised. */")
    return copy


@pytest.fixture
def ref(tmp_path):
    return Copy(tmp_path / "ref", "toy-signature")


def run(opt, other=None, **manifest):
    what = str(opt.folder)
    (selected,) = with_references(select(what, SCHEME), what, other and str(other), SCHEME)
    spec, sources = job_for(selected, HOST, JobOptions(effort="quick"))
    spec = spec.model_copy(update={"scheme": spec.scheme.model_copy(update=manifest)})
    log, board = [], Board(name="local", target=HOST)
    return Outcome(
        run_job(spec, sources, board, Sandbox(), mock.Mock(log=log.append)), "".join(log)
    )


def test_a_sibling_verifies_and_the_result_says_what_vouches_for_it(opt, ref):
    result = run(opt).result
    assert (result.verified, result.reference.name) == (True, "ref")
    assert (result.reference.origin, result.reference.published) == ("sibling", "none")

    digests = {"first": result.kat.sha256_first, "all": result.kat.sha256_all}
    published = KnownAnswers(**digests, records=result.kat.records, source="the team")
    assert run(opt, known_answers=(published,)).result.reference.published == "all"
    others = (published.model_copy(update={"first": "0" * 64}),)
    said = run(opt, ref.folder, known_answers=others).said("broken-reference")
    assert said == "The reference novel/ref misses its published digest."


def test_it_finds_what_round_trips_cannot(opt, ref):
    opt.replace("sign.c", *OTHER_SALT)
    alone = run(opt, "none").result
    assert (alone.verdict, alone.verified, alone.reference) == ("pass", False, None)
    assert run(opt).problems == {"wrong-answer"}


@pytest.mark.parametrize(
    ("change", "cause"), [(CRASHES, "is broken."), (KEEPS_COUNT, "does not repeat its answers")]
)
def test_a_broken_reference_is_named_and_a_broken_sibling_is_left_out(opt, ref, change, cause):
    ref.replace("sign.c", *change)
    named, found = run(opt, ref.folder), run(opt)
    assert named.result.verdict == "error"
    assert named.said("broken-reference").startswith(f"The reference novel/ref {cause}")
    assert (found.result.verdict, found.result.verified) == ("pass", False)
    assert cause in found.said("reference-unused")


@pytest.mark.slow
def test_another_version_is_told_by_its_sizes(opt, ref):
    ref.replace("api.h", "SECRETKEYBYTES 64", "SECRETKEYBYTES 65")
    said = run(opt, ref.folder).said("broken-reference")
    assert "CRYPTO_SECRETKEYBYTES is 65, and not 64" in said


def test_a_reference_that_crashes_on_bad_input_still_verifies(opt, ref):
    ref.replace("sign.c", *CRASHES_ON_FORGERIES)
    outcome = run(opt, ref.folder)
    assert outcome.result.verified
    assert "was judged without the reference" in outcome.said("reference-unused")


def test_a_mistake_that_both_share_is_not_hidden(opt, ref):
    for copy in (opt, ref):
        copy.replace("sign.c", "HASH_BYTES) != 0", "0) != 0")
    assert run(opt, ref.folder).problems == {"accepts-bad-input"}


@pytest.mark.slow
def test_the_gate_checks_a_head_that_equals_its_base(opt, ref):
    opt.replace("sign.c", *OTHER_SALT)
    options = "--scheme", SCHEME, "--target", HOST, "--quick", "--json"
    ran = pqfarm("gate", opt.folder, "--base", opt.folder, "--reference", ref.folder, *options)
    assert ran.status == 1, ran.stderr
    assert ran.result["reference"]["origin"] == "named"
