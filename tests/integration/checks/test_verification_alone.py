"""Jobs that only verify, and references that do."""

import shutil

import pytest

from pqfarm.model.findings import FindingKind
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, TESTS, Copy, pqfarm

TOY = "toy-signature"
COMPARISON = "memcmp(tag, sm + SALT_BYTES, HASH_BYTES) != 0"
FITTED = """
int crypto_sign_fitted(uint8_t *pk, uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                       int flaw, unsigned position)"""


@pytest.fixture
def toy(tmp_path):
    return Copy(tmp_path / "toy", TOY)


@pytest.fixture
def toy_with_a_verifier_for_reference(tmp_path, monkeypatch, toy):
    family = shutil.copytree(TESTS / "fixtures/schemes" / TOY, tmp_path / "schemes/toy")
    manifest = family / "manifest.toml"
    manifest.write_text(f"reference_only_verifies = true\n{manifest.read_text()}")
    with (family / "ref/api.h").open("a") as header, (family / "ref/sign.c").open("a") as source:
        header.write(f"{FITTED};")
        source.write(f"{FITTED} {{ uint8_t sk[64]; crypto_sign_keypair(pk, sk);")
        source.write("return crypto_sign(sm, smlen, m, mlen, sk); }")
    monkeypatch.setenv("PQFARM_SCHEME_PATH", str(family.parent))
    return toy


def test_signing_is_neither_linked_nor_run(toy):
    toy.replace("sign.c", "    randombytes(sk, SEED_BYTES);", "void absent(void); absent();")
    toy.replace("sign.c", "    uint8_t hedge[", "__builtin_trap(); uint8_t hedge[")
    result = toy.run(BOARD, "--only", "verify", "--quick").result
    assert (result["verdict"], result["verified"], result["only"]) == ("pass", True, "verify")
    assert list(result["operations"]) == ["verify"]
    assert result["sizes"]["secret_key"] == 64


def test_a_verifier_gets_every_check_that_applies_to_it(toy, monkeypatch):
    monkeypatch.setenv("PQFARM_SOAK_LIMIT", "100")
    outcome = run(toy, HOST, only="verify")
    assert outcome.result.verified, outcome.log
    assert outcome.result.labels == {"sanitizers": "clean"}
    for said in (
        "Calls on bad input",
        "Opened in place",
        "The longest message: 65,837",
        "odd addresses: all together, and 3 alone",
        "Records: 100.",
        "Soak: valid signatures on fresh seeds: 25. Altered ones: 75.",
    ):
        assert said in outcome.log


def test_a_lax_verifier_fails(toy):
    toy.replace("sign.c", COMPARISON, "memcmp(tag, sm + SALT_BYTES, 8) != 0 && smlen % 2")
    assert FindingKind.ACCEPTS_BAD_INPUT in run(toy, HOST, "quick", only="verify").problems


@pytest.mark.slow
def test_a_verifier_that_refuses_one_length_fails(toy):
    toy.replace("sign.c", COMPARISON, f"smlen == CRYPTO_BYTES + 112 || {COMPARISON}")
    said = run(toy, HOST, only="verify").said(FindingKind.ROUND_TRIP)
    assert "a message of 112 bytes, which was validly signed" in said


@pytest.mark.slow
def test_the_soak_finds_a_rare_acceptance_and_its_seed_replays_it(toy, whole_soak):
    # A tag's bytes 8 and 9 both zeroed is no single flip, so only the soak writes that.
    toy.replace("sign.c", COMPARISON, f"{COMPARISON} && (sm[24] | sm[25] || !sm[0] || !sm[1])")
    (found,) = run(toy, HOST, only="verify").findings(FindingKind.ACCEPTS_BAD_INPUT)
    assert "written from byte" in found.message
    again = run(toy, HOST, only="verify", seeds=(found.seed,))
    (replayed,) = again.findings(FindingKind.ACCEPTS_BAD_INPUT)
    assert replayed.seed == found.seed
    assert replayed.message.partition(". ")[0] == found.message.partition(". ")[0]


def test_with_no_reference_there_is_nothing_to_verify(toy):
    outcome = run(toy, HOST, "quick", with_reference=False, only="verify")
    assert outcome.result.verdict == "skip"
    assert "no reference to make signatures" in outcome.said(FindingKind.NO_SIGNATURES)


def test_a_kem_is_refused():
    ran = pqfarm("run", "ml-kem-512/ref", "--only", "verify")
    assert ran.status == 2
    assert "ml-kem-512 is a KEM" in ran.stderr


@pytest.mark.slow
def test_the_gate_compares_verification_alone(toy):
    toy.replace(
        "sign.c", "    uint8_t hedge[", "for (volatile int i = 0; i < 9999; i++); uint8_t hedge["
    )
    gate = "gate", toy.folder, "--scheme", TOY, "--base", f"{TOY}/ref", "--target", BOARD, "--quick"
    assert pqfarm(*gate, "--only", "verify").status == 0
    toy.replace("sign.c", "    *mlen = 0;", "*mlen = 0; for (volatile int i = 0; i < 9999; i++);")
    ran = pqfarm(*gate, "--only", "verify")
    assert ran.status == 1
    assert "verify" in ran.stdout


def test_a_signer_is_verified_by_a_reference_that_cannot_sign(toy_with_a_verifier_for_reference):
    toy = toy_with_a_verifier_for_reference
    toy.replace("sign.c", "shake256(sm, SALT_BYTES,", "shake128(sm, SALT_BYTES,")  # As it may.
    result = run(toy, HOST, "quick").result
    assert (result.verified, len(result.operations)) == (True, 3)


def test_a_signer_that_agrees_only_with_itself_fails(toy_with_a_verifier_for_reference):
    toy = toy_with_a_verifier_for_reference
    toy.replace("sign.c", "HASH_BYTES, m, mlen);", "HASH_BYTES, m, mlen == 66 ? 65 : mlen);")
    said = run(toy, HOST, "quick").said(FindingKind.WRONG_ANSWER)
    assert said == "In record 1, the reference refuses what sign made."


def test_a_folder_that_has_only_a_verifier_needs_no_option(tmp_path):
    Copy(tmp_path / "boot", "falcon-512")
    (tmp_path / "boot/pqfarm.toml").unlink()
    result = pqfarm("run", tmp_path / "boot", "--target", HOST, "--quick", "--json").result
    assert (result["scheme"], result["verified"], result["only"]) == ("falcon-512", True, "verify")


@pytest.mark.parametrize("only", ["", pytest.param('only = "verify"', marks=pytest.mark.slow)])
def test_a_verifier_under_its_own_name_is_stated_and_reads_flash(tmp_path, only):
    boot = Copy(tmp_path, "falcon-padded-512")
    (tmp_path / "api.h").rename(tmp_path / "falcon.h")
    boot.replace("verify.c", '"api.h"', '"falcon.h"')
    (tmp_path / "boot.h").write_text(
        "int boot_image_is_signed(const void *key, const void *sig, const void *image, int n);"
    )
    with (tmp_path / "verify.c").open("a") as source:
        source.write(
            "int boot_image_is_signed(const void *k, const void *s, const void *image, int n) {"
            "return crypto_sign_verify(s, CRYPTO_BYTES, image, n, k) == 0; }"
        )
    (tmp_path / "pqfarm.toml").write_text(
        f'version = 1\nscheme = "falcon-padded-512"\n{only}\n[api]\nheader = "boot.h"\n'
        'verify_detached = "!boot_image_is_signed(pk, sig, m, mlen)"'
    )
    outcome = run(boot, BOARD, "quick", message_lengths=(150_000,))
    assert (outcome.result.verified, outcome.result.only) == (True, "verify"), outcome.log
    assert outcome.result.messages[0].in_flash


@pytest.mark.slow
def test_detached_verification_is_checked_though_the_reference_cannot_sign(tmp_path):
    falcon = Copy(tmp_path, "falcon-512")
    falcon.replace("params.h", "DETACHED_HEADER (0x30", "DETACHED_HEADER (0x20")
    said = run(falcon, HOST).said(FindingKind.WRONG_RETURN)
    assert said == "crypto_sign_verify refused a valid signature by the reference."
